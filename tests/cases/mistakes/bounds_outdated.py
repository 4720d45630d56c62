# The Race of docs/reference/search.md, with one house rule added, which bounds() forgets.
import zermelo


class Race(zermelo.SearchHooks, zermelo.Game):
    """Count 1 to 9 in turn; whoever says 100 wins. From `foot` a ladder leads to `top`."""

    def __init__(self, foot=30, top=90):
        self.foot, self.top = foot, top

    def start(self):
        return 0, 0

    def turn(self, p):
        return p[1]

    def payoff(self, p):
        return self.loss(p) if p[0] == 100 else None

    def moves(self, p):
        for step in range(1, min(9, 100 - p[0]) + 1):
            yield step, (p[0] + step, 1 - p[1])
        if p[0] == self.foot:
            yield "ladder", (self.top, 1 - p[1])

    def bounds(self, p):
        # The known theorem: a multiple of 10 is lost, 2 plies a ten. It forgets the ladder.
        if p[0] % 10 == 0:
            exact = self.loss(p), (100 - p[0]) // 5
            return exact, exact
        return None, None
