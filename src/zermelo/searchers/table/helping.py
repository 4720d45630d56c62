"""Sharing a search out on a Dask cluster.

The search goes on here as ever. Once a large position's first move has failed, the rest will
probably all be needed, so workers take them from the far end. Their answers go into the table.
Nothing waits for a worker, so one that is lost costs only its own work.
"""

import threading
import time
from contextlib import ExitStack
from functools import cached_property
from typing import Any, NamedTuple

import cloudpickle
import distributed
import numpy as np

from zermelo.keys import arrays
from zermelo.keys.layout import Layout
from zermelo.model.errors import ZermeloError
from zermelo.model.game import Game
from zermelo.model.guided import GuidedRules
from zermelo.model.rules import Rules
from zermelo.model.types import Payoff, Position
from zermelo.runtime import jit
from zermelo.runtime.work import Work
from zermelo.searchers.scanners import Scanners
from zermelo.searchers.table import stack
from zermelo.searchers.table.inquiry import Inquiry
from zermelo.searchers.table.methods import Method
from zermelo.searchers.table.scale import Score, cut_after
from zermelo.searchers.table.team import Team
from zermelo.searchers.table.transposition import SURE, details_of
from zermelo.searchers.table.walker import Answer, Commons, Pausing, Walker
from zermelo.solvers.external.cluster.executor import Cluster
from zermelo.solvers.external.cluster.payload import Payload, pickled
from zermelo.solvers.external.cluster.remote import demand_release
from zermelo.steppers.payoffs import possible_payoffs

# At a position, before its other moves are worth sending: with compiled rules, and without.
_LEAST_NODES, _LEAST_INTERPRETED = 300_000, 10_000
_SECONDS = 3.0  # of one task. A worker keeps its table, so the next task goes on from there


class _Spec(NamedTuple):
    game: Game
    start: Position
    symmetry: bool
    trust: bool
    hooks: bool


class _Question(NamedTuple):
    key: int
    cut: Score
    draft: int


class _Reply(NamedTuple):
    answer: Answer | None  # None if the time ran out
    nodes: int
    payoffs: list[Payoff]
    flags: int
    worker: str


class Helpers:
    def __init__(self, cluster: Cluster, rules: GuidedRules, hooks: bool) -> None:
        self._cluster = cluster
        self._spec = _Spec(rules.given, rules.start, rules.symmetric, rules.trust, hooks)
        self._commons: Commons | None = None
        self._running: dict[_Question, Any] = {}
        self._answered: set[_Question] = set()

    @cached_property
    def _payload(self) -> Payload:
        return Payload.of(self._spec)

    def tend(self, team: Team, inquiry: Inquiry) -> None:
        """Between rounds: take in the answers, and keep every worker busy."""
        commons, codec = team.commons, team.commons.scanner.codec
        if commons is not self._commons:  # the keys have changed
            self._commons, self._running, self._answered = commons, {}, set()
        least = _LEAST_NODES if isinstance(codec, Layout) else _LEAST_INTERPRETED
        wanted = list(dict.fromkeys(q for one in team.walkers for q in _questions(one, least)))
        for question, future in list(self._running.items()):
            if future.done():
                del self._running[question]
                if reply := self._reply(future):
                    inquiry.nodes += reply.nodes
                    commons.scale.meet(reply.payoffs, reply.flags)
                    if reply.answer:
                        self._answered.add(question)
                        commons.table.take(_entry(question, reply.answer, codec.words))
                    elif question in wanted:
                        self._send(question, commons, reply.worker)
        fresh = [q for q in wanted if q not in self._running and q not in self._answered]
        for question in fresh[: max(2 * self._cluster.size - len(self._running), 0)]:
            self._send(question, commons)

    def _send(self, question: _Question, commons: Commons, near: str | None = None) -> None:
        # The position's classes are not on a worker until it has opened the payload.
        position = pickled(commons.scanner.codec.position(question.key))
        self._running[question] = self._cluster.submit(
            _help, self._payload, position, question, commons.method, near=near
        )

    def _reply(self, future: Any) -> _Reply | None:
        try:
            return future.result()  # type: ignore[no-any-return]
        except ModuleNotFoundError as error:
            raise ZermeloError(
                f"A worker lacks the module {error.name}. Install it there."
            ) from error
        except (distributed.KilledWorker, distributed.CancelledError, OSError):
            return None


def _questions(walker: Walker, least_nodes: int) -> list[_Question]:
    """Nearest to the root first."""
    questions = []
    for fork in walker.path():
        if fork.failed and fork.nodes > least_nodes and fork.draft > 1:
            rows = fork.waiting[np.argsort(fork.waiting[:, stack.RANK])]
            keys = arrays.to_ints(np.ascontiguousarray(rows[:, stack.KEY :]).view(np.uint64))
            moves = rows[:, [stack.REWARD, stack.SIGN]].tolist()
            cuts = (cut_after(fork.cut, reward, sign) for reward, sign in moves)
            questions += [_Question(key, cut, fork.draft - 1) for key, cut in zip(keys, cuts)]
    return questions


def _entry(question: _Question, answer: Answer, words: int) -> Any:
    draft, effort = SURE if answer.is_sure else question.draft, _LEAST_NODES.bit_length() + 8
    details = details_of(answer.score, question.cut, draft, effort, 0)
    return np.append(
        arrays.from_ints([question.key], words).view(np.int64), [[answer.score[0], details]], 1
    )


class _Helper:
    """On a worker."""

    def __init__(self, payload: Payload, work: Work) -> None:
        self.spec, is_sure = payload.opened()
        if not is_sure:
            raise ZermeloError(
                "A worker's rules may differ from these, since they read a file or the "
                "environment. Read that in __init__, or leave out --cluster."
            )
        game, start, symmetry, trust, hooks = self.spec
        rules = GuidedRules(Rules(game, symmetry, start, False, trust).rooted_at(start), hooks)
        self.work, scanners = work, Scanners(rules, np.inf, "compiled", work)
        scanners.compile([start])
        self._answer: Answer | None = None
        self._team = Team(scanners, possible_payoffs(game) or [], self._ask, work)

    def reply(self, position: Position, question: _Question, method: Method) -> _Reply:
        team, deadline = self._team, time.monotonic() + _SECONDS
        rules = team.commons.scanner.rules
        self._question, self._answer = question, None
        team.add([inquiry := Inquiry(position, rules.turn(position))])
        team.adopt(method, self.spec.start)
        while not inquiry.is_over and time.monotonic() < deadline:
            team.round(deadline, lambda: inquiry.is_over)
        inquiry.is_over, scale = True, team.commons.scale
        if inquiry.error:
            raise inquiry.error
        address = distributed.get_worker().address
        return _Reply(self._answer, inquiry.nodes, scale.met(), scale.flags, address)

    def _ask(self, inquiry: Inquiry, walker: Walker) -> Pausing[None]:
        self._answer = yield from walker.ask(inquiry.position, *self._question[1:])


_lock = threading.Lock()  # one task at a time: each has threads of its own
_current: dict[str, tuple[_Helper, ExitStack]] = {}  # by its payload's token


def _help(
    payload: Payload,
    position: bytes,
    question: _Question,
    method: Method,
    release: str,
    threads: int | None,
    limit: int | None,
) -> _Reply:
    with _lock:
        if payload.token not in _current:
            demand_release(release)
            while _current:
                _current.popitem()[1][1].close()
            with ExitStack() as exits:
                helper = _Helper(payload, exits.enter_context(Work(threads, limit)))
                _current[payload.token] = helper, exits.pop_all()
        helper = _current[payload.token][0]
        jit.follow(helper.work.policy)  # Dask may run each task on another thread
        return helper.reply(cloudpickle.loads(position), question, method)
