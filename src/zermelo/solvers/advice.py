"""What else to try when a solve does not fit in memory.

Any command may have begun the solve, so each piece of advice names the command that it is for.
"""

from zermelo.graphs.game import GraphGame
from zermelo.model.rules import Rules

_ON_DISK = (
    " `zermelo solve --workdir DIR -o FILE` keeps most of its work on disk, and saves a file "
    "that the other commands open."
)
_SEARCH = " For one position's value, `zermelo search` does not have to store the whole game."
_LOOK_AHEAD = " For an estimate of one position's value, use `zermelo search --depth N`."


def if_out_of_memory(rules: Rules, on_disk: bool) -> str:
    if isinstance(rules.game, GraphGame):
        return ""
    advice = " If the game should be small, look for a field that grows without end."
    if on_disk:
        advice = " The work so far is kept. A tier with cycles needs about 3 bytes a position."
        advice = " The work so far is kept." if rules.has_chance else advice
    if not rules.tiered:
        advice += " A tier() method lets the solver hold far less."
    if not (rules.symmetric or on_disk):
        advice += " Symmetry, through canonical(), cuts the number of positions."
    return advice


def other_ways(rules: Rules, may_spill: bool) -> str:
    if isinstance(rules.game, GraphGame):
        return ""
    return _ON_DISK * may_spill + (_LOOK_AHEAD if rules.has_chance else _SEARCH)
