"""The endings of Awari: sow the stones of one of your six pits, and capture twos and threes.

Sowing skips the pit that it began from. If the last stone leaves two or three in an opponent's pit,
those are captured, and so are the twos and threes just before it on that side. You must leave the
opponent a stone if any move does. A player with no stone to move loses those that are left.

Stones can go round for ever, and nobody gets those. A capture cannot be undone, so no cycle scores.
"""

import zermelo

SIDE = 6


def sown(pits, start):
    """The pits after a move, and how many stones it captures."""
    after, pit = list(pits), start
    hand, after[start] = after[start], 0
    while hand:
        pit = (pit + 1) % (2 * SIDE)
        if pit != start:
            after[pit] += 1
            hand -= 1
    captured = 0
    while pit >= SIDE and after[pit] in (2, 3):
        captured += after[pit]
        after[pit] = 0
        pit -= 1
    return after, captured


class Awari(zermelo.Symmetries, zermelo.Game):
    """A position is the player to move, and the pits, beginning with that player's own."""

    def __init__(self, stones=8):
        self.stones = stones

    def start(self):
        return 0, tuple(len(range(pit, self.stones, 2 * SIDE)) for pit in range(2 * SIDE))

    def positions(self):
        """Every way to put each stone in a pit, or off the board."""
        pits = [0] * (2 * SIDE)
        while True:
            yield 0, tuple(pits)
            pit = 0
            if sum(pits) == self.stones:  # carry, as an odometer does
                while pit < 2 * SIDE - 1 and not pits[pit]:
                    pit += 1
                if pit == 2 * SIDE - 1:
                    return
                pits[pit], pit = 0, pit + 1
            pits[pit] += 1

    def turn(self, p):
        return p[0]

    def stuck(self, p):
        return sum(p[1]) * self.loss(p)

    def moves(self, p):
        player, pits = p
        plays = [(start, *sown(pits, start)) for start in range(SIDE) if pits[start]]
        can_feed = any(any(after[SIDE:]) for _, after, _ in plays)
        for start, after, captured in plays:
            if any(after[SIDE:]) or not can_feed:
                turned = tuple(after[(pit + SIDE) % (2 * SIDE)] for pit in range(2 * SIDE))
                yield start + 1, (1 - player, turned), -captured if player else captured

    def images(self, p):
        return p, (1 - p[0], p[1])

    def canonical(self, p):
        return 0, p[1]

    def tier(self, p):
        return -sum(p[1])

    def limits(self):
        return (0, (0,) * (2 * SIDE)), (1, (self.stones,) * (2 * SIDE))
