"""Plans for `solve` and `search`, so that a small game can take the path of a large one."""

from zermelo.solvers.plan import Plan

COMPILED, INTERPRETED = Plan("compiled"), Plan("interpreted")
UNMOVES = Plan("compiled", solver="unmoves")  # wherever the game has them
