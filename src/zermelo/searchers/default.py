"""The default search: `table`, or `chance` where there is chance; then `confirming`."""

import math
import time
from collections.abc import Iterator
from functools import cache
from itertools import compress

from zermelo.checks.quick import check_quickly
from zermelo.graphs.game import GraphGame
from zermelo.model.errors import ZermeloError
from zermelo.model.guided import GuidedRules
from zermelo.model.rules import Rules
from zermelo.model.types import Position
from zermelo.runtime.work import Work
from zermelo.searchers.chance import ChanceSearch
from zermelo.searchers.confirming import Confirmer, Prover
from zermelo.searchers.reachable import Reachable
from zermelo.searchers.result import Limits, SearchResult
from zermelo.searchers.table.search import TableSearch


def search_each(
    rules: Rules, positions: list[Position], limits: Limits, hooks: bool, work: Work
) -> Iterator[SearchResult | ZermeloError]:
    """An answer for each position in turn. After a stop, only for those that were begun."""
    if not positions:
        return
    rules = rules if hooks else rules.without_tables()
    if not isinstance(rules.game, GraphGame):
        check_quickly(_guided(rules.trusting(), positions[0], hooks))
    must_prove = rules.symmetric and not rules.trust
    searches_once = limits.depth is not None or limits.seconds or limits.workdir or limits.cluster
    if limits.proves or (must_prove and searches_once):  # a proof is of the unreduced game
        rules, must_prove = rules.unreduced(), False
    guided, reachable = _guided(rules, positions[0], hooks), Reachable(rules, limits.stop, work)
    seconds = (limits.seconds or math.inf) * len(positions)
    kind = ChanceSearch if rules.has_chance else TableSearch
    used = rules.symmetric, guided.prunes, guided.bounded
    names = ("canonical", "candidates", "bounds")[: 1 if rules.has_chance else 3]
    trusted = list(compress(names, used))
    confirmer = Confirmer(rules, _prover(rules, positions[0], hooks, limits, work), limits, work)
    work.begin("searching")
    with guided.watched(work.advance):
        began = time.monotonic()
        for answer in kind(guided, limits, seconds, reachable, work).answers(positions):
            if isinstance(answer, SearchResult) and rules.expand(answer.position).moves:
                answer = answer._replace(trusted=list(dict.fromkeys([*trusted, *answer.trusted])))
                answer = answer._replace(trusted=[]) if answer.proof else answer
                if must_prove:
                    answer = confirmer.confirmed(answer, time.monotonic() - began)
            yield answer
            began = time.monotonic()


def _guided(rules: Rules, start: Position, hooks: bool) -> GuidedRules:
    return GuidedRules(rules.rooted_at(start).without_tables(), hooks)  # it may be outside them


def _prover(rules: Rules, start: Position, hooks: bool, limits: Limits, work: Work) -> Prover:
    """A search of the unreduced game, which is set up only if it is needed."""

    @cache
    def search() -> TableSearch:
        plain = rules.unreduced()
        reachable = Reachable(plain, limits.stop, work)
        return TableSearch(_guided(plain, start, hooks), limits, math.inf, reachable, work)

    return lambda position, seconds: None if rules.has_chance else search().prove(position, seconds)
