"""The jobs of `passes`, as any process does them. Each has its own copy of the tier's scores."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from zermelo.runtime.jit import Array
from zermelo.runtime.work import pieces
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.cycles.unsettled import NEVER, Tally, Unsettled
from zermelo.steppers.batch import Glance
from zermelo.store.index import BLOCK
from zermelo.store.tier import Tier
from zermelo.store.values.narrow import NarrowScores
from zermelo.store.values.ranks import Ranks
from zermelo.store.values.scores import UNKNOWN, score_of
from zermelo.store.workspace import Kept


class Part(NamedTuple):
    """The unsettled positions in a range of rows. Unless `is_stored`, they must be stepped."""

    start: int
    stop: int
    positions: int
    arcs: int = 0
    is_stored: bool = False
    kept: Kept | None = None  # their rows, and the rest of an Unsettled; None for all the rows


class Job(NamedTuple):
    parts: list[Part]  # which follow one another, and become one
    bar: int  # as a full score
    width: int  # of a narrow score
    news: Sequence[Kept] = ()  # of every score so far, for a process that may have missed some
    tries_all: bool = False  # of a position's moves, in a glance
    room: int = 0  # bytes for the arcs of a part that is not yet stored


class Done(NamedTuple):
    part: Part
    tally: Tally
    news: list[Array]  # on disk: the part's start, some of its rows, and their scores
    leads_to: set[int]


class Passer:
    def __init__(self, backward: BackwardPass, tier: Tier, longest: int = 0) -> None:
        """There will be room at once for distances up to `longest`."""
        self._backward, self._space, self._tier = backward, backward.space, tier
        values = backward.table.values
        assert isinstance(values, Ranks)
        # A dense tier does not know in advance which later ones it leads to.
        later = backward.table.tiers[backward.table.tier_number(tier.low) + 1 :]
        longest = max(longest, *(other.longest + 1 for other in later), 0)
        self._values, self.greatest = values, score_of(values.greatest_code, 0)
        self.scores = NarrowScores(len(tier.index), values.greatest_code, longest, backward.work)
        self.row_type = np.dtype(np.uint32 if len(tier.index) < 2**31 else np.int64)
        self._lock, self._heard, self._is_prepared = threading.Lock(), 0, False

    def prepare(self) -> None:
        """Before a part is stepped."""
        with self._lock:
            if not self._is_prepared:
                self._backward.prepare(self._tier)
            self._is_prepared = True

    def catch_up(self, width: int, news: Sequence[Kept]) -> None:
        with self._lock:
            self.scores.widen(width)
            for kept in news[self._heard :]:
                self.hear(kept.read())
            self._heard = max(self._heard, len(news))

    def hear(self, news: Sequence[Array]) -> None:
        for start, rows, scores in zip(news[::3], news[1::3], news[2::3]):
            self.scores.array[self._rows(int(start[0]), rows)] = self.scores.up_to_date(scores)

    def glance_at(self, keys: Array, tries_all: bool) -> Glance | None:
        stepper, payoffs = self._backward.stepper, self._values.ascending
        first_wins, second_wins = map(stepper.boxes.box, (payoffs[-1], payoffs[0]))
        return stepper.glance(keys, (first_wins, second_wins), tries_all)

    def glance(self, job: Job) -> Done:
        """Settle the ends, and the positions that the greatest payoff decides in one ply."""
        self.catch_up(job.width, ())
        (part,), tally, left, reach = job.parts, Tally(), list[Array](), self.greatest - 1
        by_winner = np.array([UNKNOWN, reach, -reach] if self.greatest else [UNKNOWN] * 3)
        for rows, keys in self._batches(all_rows := self._rows_of(part), BLOCK):
            glance = self.glance_at(keys, job.tries_all)
            reach = reach if glance and glance.has_every_end else self.greatest
            if glance is None:
                left.append(rows)
                continue
            best = by_winner.take(glance.winner)
            self._values.score_ends(glance, self._backward.ends, best)
            at = np.flatnonzero(is_known := best != UNKNOWN)
            turns, best = glance.turn.take(at).astype(np.uint32), self.scores.narrow(best.take(at))
            tally = tally.plus(
                self.after_pass(Unsettled(rows.take(at), turns, best, rows[:0]), 1)[1]
            )
            left.append(rows.compress(~is_known))
        tally = tally._replace(reach=reach)
        rest = self._unstored(part.start, part.stop, np.concatenate(left[::-1]))
        return self._done(rest, tally, all_rows)

    def go_over(self, job: Job) -> Done:
        """It empties the job's list, so that a part is freed once it is used."""
        self.catch_up(job.width, job.news)
        start, stop, is_stored = job.parts[0].start, job.parts[-1].stop, job.parts[0].is_stored
        tally, rests, before = Tally(), list[Unsettled](), list[Array]()
        while job.parts:
            for some in self.opened(job.parts.pop()):
                before += [some.rows.copy()] if self._space.is_durable else []
                rest, more = self.after_pass(some, job.bar)
                rests.append(rest if is_stored else rest._replace(arcs=rest.arcs.copy()))
                tally = tally.plus(more)
        rest = Unsettled.joined(rests[::-1])
        rests.clear()
        if is_stored or (rest.arcs.nbytes <= job.room and self._space.has_room(rest.arcs.nbytes)):
            part = self.stored(start, stop, rest)
        else:
            part = self._unstored(start, stop, rest.rows)._replace(arcs=len(rest.arcs))
        return self._done(part, tally, np.concatenate([rest.rows[:0], *before[::-1]]))

    def after_pass(self, some: Unsettled, bar: int) -> tuple[Unsettled, Tally]:
        """The bar and the tally's reach are full scores."""
        scores, scale = self.scores, self.scores.scale
        if bar != NEVER:
            code, distance = -(-bar >> 32), -bar & 0xFFFFFFFF
            bar = max((code << scale.bits) - min(distance, (1 << scale.bits) - 1), 1)
        rest, tally = some.after_pass(scores.array, scale, bar)
        self._space.work.advance()
        code, distance = -(-tally.reach >> scale.bits), -tally.reach & (1 << scale.bits) - 1
        return rest, tally._replace(reach=score_of(code, distance))

    def opened(self, part: Part) -> Iterator[Unsettled]:
        """Some positions at a time, from the last."""
        if part.is_stored and part.kept:
            rows, states, best, arcs = part.kept.read()
            rows, best = self._rows(part.start, rows), self.scores.up_to_date(best)
            yield Unsettled(rows, states.astype(np.uint32), best, arcs)
            return
        self.prepare()
        for rows, keys in self._batches(self._rows_of(part), self._backward.batch_size):
            batch, targets, best = self._backward.exits(self._tier, keys)
            yield Unsettled.of(rows.copy(), batch, targets, self.scores.narrow(best))

    def stored(self, start: int, stop: int, some: Unsettled) -> Part:
        rows, states, best, arcs = some
        states = states.astype(np.min_scalar_type(states.max(initial=0)))
        arrays = _packed(start, stop, rows), states, _tidy(best), _tidy(arcs)
        kept = self._space.keep(arrays) if len(rows) else None
        return Part(start, stop, len(rows), len(arcs), True, kept)

    def _unstored(self, start: int, stop: int, rows: Array) -> Part:
        kept = self._space.keep([_packed(start, stop, rows)]) if len(rows) else None
        return Part(start, stop, len(rows), kept=kept)

    def _done(self, part: Part, tally: Tally, before: Array) -> Done:
        news = []
        if self._space.is_durable:
            rows = before.compress(self.scores.array.take(before) != self.scores.scale.unknown)
            news = [
                np.array([part.start]),
                _packed(part.start, part.stop, rows),
                self.scores.array.take(rows),
            ]
        return Done(part, tally, news, set(self._tier.leads_to))

    def _batches(self, rows: Array, size: int) -> Iterator[tuple[Array, Array]]:
        """Rows with their keys, from the last. Each block of keys is read about once."""
        for many in reversed(pieces(len(rows), 4 * BLOCK)):
            some, parts = rows[many], list[Array]()
            for group in np.split(some, np.flatnonzero(np.diff(some // (4 * BLOCK))) + 1):
                first, last = int(group[0]), int(group[-1])
                keys = self._tier.index.read(slice(first, last + 1))
                parts.append(keys if len(keys) == len(group) else keys.take(group - first, axis=0))
            keys = np.concatenate(parts)
            yield from ((some[at], keys[at]) for at in reversed(pieces(len(some), size)))

    def _rows_of(self, part: Part) -> Array:
        if part.kept is None:
            return np.arange(part.start, part.stop, dtype=self.row_type)
        return self._rows(part.start, part.kept.read()[0])

    def _rows(self, start: int, packed: Array) -> Array:
        if packed.itemsize > 1:
            return packed.copy()
        rows = np.flatnonzero(np.unpackbits(packed).view(bool)).astype(self.row_type)
        rows += start
        return rows


def _packed(start: int, stop: int, rows: Array) -> Array:
    """As bits, if that is smaller."""
    if 32 * len(rows) < stop - start:
        return rows.copy()
    marks = np.zeros(stop - start, bool)
    marks[rows - start] = True
    return np.packbits(marks)


def _tidy(array: Array) -> Array:
    """A view is copied once that frees a fair share of its memory."""
    whole = array.base if isinstance(array.base, np.ndarray) else array
    return array.copy() if 6 * array.nbytes < 5 * whole.nbytes else array
