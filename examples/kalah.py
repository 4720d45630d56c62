"""Kalah: sow the seeds of one of your houses round the board, and gather the most in your store.

A last seed in your store earns another turn. A last seed in an empty house of yours, if it faces
some seeds, goes to your store with them. When one side is bare, each player stores what is left on
their own side. Each seed that is stored is a reward, so a value is the lead still to come.

The README of another solver, condeDeveloper/kalah on GitHub, has a table of leads for these rules.
"""

import zermelo


class Kalah(zermelo.Symmetries, zermelo.Game):
    """A position is the player to move, and the houses, beginning with that player's own."""

    def __init__(self, houses=4, seeds=2):
        self.houses, self.seeds = houses, seeds

    def start(self):
        return 0, (self.seeds,) * (2 * self.houses)

    def turn(self, p):
        return p[0]

    def payoff(self, p):
        mine, theirs = sum(p[1][: self.houses]), sum(p[1][self.houses :])
        return None if mine and theirs else (mine - theirs) * self.win(p)

    def moves(self, p):
        player, houses = p
        n = self.houses
        for house in range(n):
            if not houses[house]:
                continue
            pits, pit = [*houses[:n], 0, *houses[n:]], house  # the mover's store is in the middle
            hand, pits[house] = pits[house], 0
            while hand:
                pit = 0 if pit == 2 * n else pit + 1
                pits[pit] += 1
                hand -= 1
            if pit < n and pits[pit] == 1 and pits[2 * n - pit]:
                pits[n] += 1 + pits[2 * n - pit]
                pits[pit] = pits[2 * n - pit] = 0
            mine, theirs = tuple(pits[:n]), tuple(pits[n + 1 :])
            after = (player, mine + theirs) if pit == n else (1 - player, theirs + mine)
            yield house + 1, after, pits[n] * self.win(p)

    def images(self, p):
        return p, (1 - p[0], p[1])

    def canonical(self, p):
        return 0, p[1]

    def tier(self, p):
        return -sum(p[1])

    def limits(self):
        pits = 2 * self.houses
        return (0, (0,) * pits), (1, (min(pits * self.seeds, 31),) * pits)
