"""The ways to go about a search. None is best for every game, so `racing` chooses among them."""

from typing import NamedTuple


class Method(NamedTuple):
    """All but the first field are about the order of moves. See `ordering`."""

    deepens: bool = True  # or else it follows each line to its end at once
    mobility: bool = False
    worth: int = 0  # a weight
    policy: bool = False


# A cut at the horizon says little about a move, so a policy is learnt only from whole lines.
METHODS = [
    Method(worth=16),
    Method(mobility=True, worth=8),
    Method(deepens=False, worth=4, policy=True),
    Method(deepens=False, worth=16, policy=True),
    Method(deepens=False, mobility=True, worth=8, policy=True),
]
