"""Take one or two stones, and move again after two. All positions have one text."""

import zermelo


class Mute(zermelo.Game):
    def start(self):
        return 5, 0

    def turn(self, p):
        return p[1]

    def moves(self, p):
        stones, turn = p
        if stones >= 1:
            yield "one", (stones - 1, 1 - turn)
        if stones >= 2:
            yield "two", (stones - 2, turn)

    def payoff(self, p):
        return None if p[0] else (7 if p[1] else -3)

    def show(self, p):
        return "some stones"
