"""What else to try when a solve does not fit in memory.

Any command may have begun the solve, so each piece of advice names the command that it is for.
"""

from zermelo.graphs.game import GraphGame
from zermelo.model.rules import Rules

_ON_DISK = (
    " `zermelo solve --workdir DIR -o FILE` holds only a few tiers in memory, and saves a file "
    "that the other commands open."
)
_SEARCH = " For one position's value, `zermelo search` needs no table of them all."
_LOOK_AHEAD = " For an estimate of one position's value, use `zermelo search --depth N`."


def other_ways(rules: Rules, may_spill: bool) -> str:
    if isinstance(rules.game, GraphGame):
        return ""
    return _ON_DISK * may_spill + (_LOOK_AHEAD if rules.has_chance else _SEARCH)
