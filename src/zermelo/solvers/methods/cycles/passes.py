"""The values of a large tier: by passes while they pay, and then by retrograde analysis.

A pass drops each arc that leads to a settled position, and keeps the best of them. It settles a
position that has no arcs left, or whose best is as good as any arc could yet prove. That bar comes
from the pass before:

    Take the unsettled position with the greatest absolute score. Its best move leads to a settled
    position. Either the last pass saw that move, and it favours the mover; or that pass settled a
    position that one of its moves leads to. So the last pass has met a score at least as great.

When a pass meets no such score, the positions that are left are worth 0.

Passes need no arcs turned round, and any number of threads share one: a position's score is a
single word, and it is right whenever it is read. Only the scores must be in memory. The arcs are
kept in parts, which a workspace may hold on disk and share out. A part that there is no room for is
stepped again in the next pass. Passes go from the last row to the first, so one is enough for a
hashed game in which each arc leads a layer on.
"""

from collections.abc import Callable
from itertools import count, product
from typing import Any

import numpy as np

from zermelo.keys.arrays import signed
from zermelo.keys.boxing import GOES_ON
from zermelo.model.types import FIRST
from zermelo.runtime import malloc
from zermelo.runtime.jit import Array
from zermelo.runtime.work import pieces
from zermelo.solvers.enumerate.adjacency import AdjacencyBlock
from zermelo.solvers.enumerate.hashing import StateGraph, exit_codes
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.cycles.passer import Done, Job, Part, Passer
from zermelo.solvers.methods.cycles.retrograde import BYTES_A_SEED, Retrograde, RetrogradeSolver
from zermelo.solvers.methods.cycles.unsettled import NEVER, Tally, Unsettled
from zermelo.solvers.methods.tier_solver import TierSolver
from zermelo.store.bitmap import Bitmap
from zermelo.store.index import BLOCK
from zermelo.store.ordering import in_order
from zermelo.store.tier import MoverCounts, Tier
from zermelo.store.values.scores import UNKNOWN, longest_of
from zermelo.store.workspace import Kept

# The most of the positions and arcs that two passes may leave. The second figure holds where
# retrograde analysis would need more memory than the passes have.
_WORTH_GOING_ON = 0.7, 0.9
_LITTLE_MEMORY = 1 << 27
_WORTH_A_PASS = 1 << 12  # positions and arcs
_FEWEST_TO_GLANCE_AT = 1 << 20  # positions
_WORTH_A_GLANCE = 0.15  # the share of a sample that it must settle
_PARTS_SAMPLED = 16
_PART, _PART_ON_DISK = 1 << 19, 1 << 21  # positions and arcs
_BYTES_IN_HAND = 24  # for each of those, while a thread works on the part
_WAVE = 16  # jobs for each thread, between two chances to make a checkpoint
_PIECE = 1 << 17
_TIDY_AFTER = 64  # jobs
_LARGE = 1 << 24  # positions, whose index is closed as soon as it has served
_SHORT_OF_MEMORY = (
    "Memory is short, so moves are made again in each pass. It would be faster with --workdir, or "
    "with a higher --memory."
)


class PassesSolver(TierSolver):
    @staticmethod
    def bytes_needed(positions: int, arcs: int) -> int:
        """Arcs are stored only as far as there is room."""
        return 27 * positions // 10

    def solve(self, tier: Tier) -> None:
        graph = tier.index if isinstance(tier.index, StateGraph) else None
        passes = _Passes(self.backward, tier, len(graph.layers) if graph else 0)
        if graph:
            passes.begin_with(graph)
        else:
            passes.begin()
        passes.finish()
        self.work.step = ""
        tally, size, work = passes.total, len(tier.index), self.work
        tier.counts = MoverCounts(tally.won, size - tally.won - tally.lost, tally.lost)
        tier.longest = tally.longest
        lazy = passes.passer.scores.columns(self.values.column_types(tier.longest))
        if self.backward.space.is_durable:  # they go straight to a file
            tier.columns.update(zip(self.values.columns, lazy))
            return
        columns = [*self.values.new_columns(size, tier.longest, work).values()]
        copies = product(zip(columns, lazy), pieces(size, _PIECE))
        work.map(lambda job: np.copyto(job[0][0][job[1]], job[0][1][job[1]]), copies)
        del passes, lazy, copies
        malloc.give_back()
        if graph:
            tier.index, columns = in_order(graph.keys, columns, work)
        tier.columns.update(zip(self.values.columns, columns))


class _Passes:
    def __init__(self, backward: BackwardPass, tier: Tier, longest: int) -> None:
        self._backward, self._tier = backward, tier
        self._space, self._work = backward.space, backward.work
        malloc.give_back()
        self.passer = Passer(backward, tier, longest)
        self._ahead: list[Part] = []  # in order, those that this pass has still to go over
        self._behind: list[Part] = []
        self.total, self._this_pass = Tally(), Tally()
        self._bar = self.passer.greatest - 1  # no move can beat a win at once
        self._sizes: list[int] = []  # of what each pass has left
        self._news: list[Kept] = []
        self._is_glancing, self._jobs_done = False, count(1)

    def begin(self) -> None:
        """From a checkpoint, or else with a glance at every position."""
        space, size = self._space, len(self._tier.index)
        if state := space.restore("passes"):
            self._go_on_from(*state)
        else:
            if not space.is_shared:
                self.passer.prepare()  # the parts must fit in the memory that the index leaves
            rows = int(4 * self._part_size() / (1 + space.stepper.degree))  # few arcs are stored
            rows = min(rows, -(-size // (2 * space.threads)))
            rows = rows // BLOCK * BLOCK or rows or 1
            self._ahead = [Part(at.start, at.stop, at.stop - at.start) for at in pieces(size, rows)]
        is_untouched = not (self._behind or self._sizes or any(self._this_pass)) and any(
            not p.kept for p in self._ahead
        )
        if is_untouched and size >= _FEWEST_TO_GLANCE_AT:
            self._glance()

    def begin_with(self, graph: StateGraph) -> None:
        """The first pass, a layer at a time. It empties the graph."""
        passer, notes = self.passer, graph.notes
        codes = exit_codes(graph.payoffs, self._backward.table.values) << 32
        codes[:2] = UNKNOWN
        by_end = passer.scores.narrow(codes)
        by_exit = passer.scores.narrow(np.where(codes == UNKNOWN, codes, codes - np.sign(codes)))

        def settle_ends(at: slice) -> Tally:
            own = notes[at].take(ends := np.flatnonzero(notes[at] > 1))
            rows, turns = (at.start + ends).astype(passer.row_type), (own & 1).astype(np.uint32)
            known = Unsettled(rows, turns, by_end.take(own >> 1 << 1), rows[:0])
            return passer.after_pass(known, passer.greatest)[1]

        def first_pass(block: AdjacencyBlock) -> Done:
            (states, arcs), at = block.opened(), block.numbers
            rows = (at.start + np.flatnonzero(notes[at] < 2)).astype(passer.row_type)
            some = Unsettled(
                rows, states, by_exit.take(block.exits), arcs.astype(rows.dtype, copy=False)
            )
            rest, tally = passer.after_pass(some, self._bar)
            return self._counted(Done(passer.stored(at.start, at.stop, rest), tally, [], set()))

        self._bar -= 1  # since every end is settled first
        for tally in self._work.map(settle_ends, pieces(len(notes), _PIECE)):
            self.total = self.total.plus(tally)
        while graph.layers:
            layer = sorted(graph.layers.pop(), key=lambda block: block.numbers.start)
            self._take_in(self._work.drain(first_pass, layer))
        graph.notes = notes[:0].copy()

    def finish(self) -> None:
        while True:
            self._go_over_all(Passer.go_over)
            this_pass = self._this_pass
            self._begin_pass(this_pass.reach - 1)
            self._sizes.append(sum(part.positions + part.arcs for part in self._ahead))
            unsettled = sum(part.positions for part in self._ahead)
            self._work.step = f", {unsettled:,} unsettled after pass {len(self._sizes):,}"
            if all(part.is_stored for part in self._ahead):
                self._close_index()
            elif len(self._sizes) == 3:
                self._work.note = _SHORT_OF_MEMORY
            if not (self._ahead and this_pass.reach):
                return
            if this_pass.lacks_room:
                self.passer.scores.widen(2 * self.passer.scores.width)
            if self._is_retrograde_better():
                return self._by_retrograde()

    def _begin_pass(self, bar: int) -> None:
        self._ahead = sorted([*self._ahead, *self._behind], key=lambda part: part.start)
        self._behind, self._bar, self._this_pass = [], bar, Tally()

    def _glance(self) -> None:
        """If a sample shows that it pays."""
        index, passer = self._tier.index, self.passer
        starts = np.linspace(0, len(index), 64, endpoint=False, dtype=int).tolist()
        blocks = (index.read(slice(at, min(at + 1024, len(index)))) for at in starts)
        sample = np.concatenate([keys[::16] for keys in blocks])
        if (glance := passer.glance_at(sample, True)) is None:
            return
        ends = np.count_nonzero(glance.payoff != GOES_ON)
        wins = np.count_nonzero(glance.winner == np.where(glance.turn == FIRST, 1, -1))
        tries_all = bool(wins > _WORTH_A_GLANCE * (len(sample) - ends))
        if tries_all or ends > _WORTH_A_GLANCE * len(sample):
            self._behind = [part for part in self._ahead if part.kept]  # before a checkpoint
            self._ahead = [part for part in self._ahead if part.kept is None]
            is_whole, self._is_glancing = not self._behind, True
            self._go_over_all(Passer.glance, tries_all)
            self._is_glancing = False
            self._begin_pass(self._this_pass.reach - 1 if is_whole else self._bar)

    def _go_over_all(
        self, function: Callable[[Passer, Job], Done], tries_all: bool = False
    ) -> None:
        space, passer = self._space, self.passer
        if not (self._is_glancing or space.is_shared or all(p.is_stored for p in self._ahead)):
            passer.prepare()  # on all threads
        while self._ahead:
            news, width = tuple(self._news) if space.is_shared else (), passer.scores.width
            groups = self._next_groups(
                _WAVE * space.threads if space.is_durable else len(self._ahead)
            )
            jobs = [Job(group, self._bar, width, news, tries_all, NEVER) for group in groups]
            self._take_in(space.map(function, passer, jobs, self._counted))
            space.save("passes", self._state)

    def _next_groups(self, most_groups: int) -> list[list[Part]]:
        """From the last. Stored parts that have shrunk are joined."""
        groups, most, size = list[list[Part]](), self._part_size(), 0
        while self._ahead:
            part = self._ahead[-1]
            size += part.positions + part.arcs
            if not (groups and size <= most and part.is_stored and groups[-1][0].is_stored):
                if len(groups) == most_groups:
                    break
                groups.append([])
                size = part.positions + part.arcs
            groups[-1].insert(0, self._ahead.pop())
        return groups

    def _part_size(self) -> int:
        return self._work.share(_PART_ON_DISK if self._space.is_durable else _PART, _BYTES_IN_HAND)

    def _counted(self, done: Done) -> Done:
        """The first pass is most of the work, so progress is in the rows that it has been over."""
        if next(self._jobs_done) % _TIDY_AFTER == 0:
            malloc.give_back()  # a part is often freed by another thread than the one that made it
        if not self._sizes and not (self._is_glancing and done.part.positions):
            self._work.advance(done.part.stop - done.part.start)
        return done

    def _take_in(self, results: list[Done]) -> None:
        for done in results:
            self._behind += [done.part] * bool(done.part.positions)
            self._this_pass, self.total = (
                self._this_pass.plus(done.tally),
                self.total.plus(done.tally),
            )
            self._tier.leads_to |= done.leads_to
        if news := [array for done in results if done.tally.settled for array in done.news]:
            self._news.append(self._space.keep(news))
            if self._space.is_shared:
                self.passer.hear(news)

    def _close_index(self) -> None:
        if len(self._tier.index) >= _LARGE or self._tier is self._backward.table.tiers[0]:
            self._backward.lookup.close()

    def _is_retrograde_better(self) -> bool:
        """Wins and losses take turns, so passes are judged in pairs."""
        parts, sizes = self._ahead, self._sizes
        if sizes[-1] < _WORTH_A_PASS:
            return True
        positions, arcs = sum(p.positions for p in parts), sum(p.arcs for p in parts)
        needed = (
            RetrogradeSolver.bytes_needed(3 * positions // 2, arcs) + len(self._tier.index) // 2
        )
        raises_peak = needed > max(4 * sizes[0], _LITTLE_MEMORY)
        if len(sizes) < 3 or sizes[-1] <= _WORTH_GOING_ON[raises_peak] * sizes[-3]:
            return False
        freed = 4 * sum(
            part.arcs for part in parts if part.is_stored and not self._space.is_durable
        )
        room = self._work.spare() + freed - 5 * needed // 4
        return room > 0 and room > BYTES_A_SEED * positions * self._share_with_exits()

    def _share_with_exits(self) -> float:
        """Of the unsettled positions, by a sample. Each would be a seed of retrograde analysis."""
        sample = self._ahead[:: len(self._ahead) // _PARTS_SAMPLED + 1]
        offers = (self._exits(next(self.passer.opened(part))) for part in sample)
        shares = [np.mean((exits != UNKNOWN) & (exits != 0)) for exits in offers]
        return float(np.average(shares, weights=[part.positions for part in sample]))

    def _exits(self, some: Unsettled) -> Array:
        """A move that is worse for its player than any still to be solved needs no offer."""
        exits, reach = self.passer.scores.full(some.best), self._bar + 1
        is_worst = np.where(some.states & 1 == FIRST, exits < -reach, exits > reach)
        exits[is_worst & (some.states > 1)] = UNKNOWN
        return exits

    def _by_retrograde(self) -> None:
        """The positions that are left are numbered in the order of their rows."""
        passer, scores, work = self.passer, self.passer.scores, self._work
        bits = np.zeros(-(-len(scores.array) // 32), np.uint32)
        for at in pieces(len(scores.array), 8 * _PIECE):
            marks = np.packbits(scores.array[at] == scores.scale.unknown, bitorder="little")
            bits.view(np.uint8)[at.start // 8 :][: len(marks)] = marks
        rest = Bitmap.of(0, bits)
        finder, analysis = rest.open(work), Retrograde(len(rest), work)

        def add(part: Part) -> None:
            for some in passer.opened(part):
                rows, states, _, arcs = left = passer.after_pass(some, NEVER)[0]
                first = np.concatenate([[0], np.cumsum(states >> 1, dtype=np.int64)])
                turn, sign = (states & 1).astype(np.uint8), 1 - 2 * (arcs & 1).astype(np.int8)
                targets = finder.rows((arcs >> 1).astype(np.uint64).reshape(-1, 1))
                analysis.add(rest.row(int(rows[0])), turn, first, sign, targets, self._exits(left))

        work.drain(add, self._ahead)
        self._close_index()
        malloc.give_back()
        outcome = analysis.solve()
        scores.make_room(longest := longest_of(outcome.step_sizes))

        by_number = np.zeros(len(rest), scores.array.dtype)

        def write(piece: slice) -> Tally:
            numbers, full = outcome.scores(piece)
            by_number[numbers] = scores.narrow(full)
            won = int(np.count_nonzero((full > 0) == (outcome.turns.take(numbers) == FIRST)))
            return Tally(len(full), won, len(full) - won, longest)

        def spread(piece: slice) -> None:
            scores.array[signed(rest.read(piece))] = by_number[piece]

        for tally in work.map(write, pieces(len(outcome.entries), _PIECE)):
            self.total = self.total.plus(tally)
        work.map(spread, pieces(len(rest), _PIECE))

    def _state(self) -> list[Any]:
        """A glance that is cut short is like a first pass that has not begun."""
        parts, this_pass = [self._ahead, self._behind], self._this_pass
        if self._is_glancing:
            parts, this_pass = [[*self._ahead, *self._behind], []], Tally()
        facts = [self._bar, self._sizes, self.passer.scores.width, sorted(self._tier.leads_to)]
        return [*parts, self.total, this_pass, self._news, *facts]

    def _go_on_from(self, ahead: Any, behind: Any, total: Any, this_pass: Any, *rest: Any) -> None:
        self._ahead, self._behind = (sorted(map(Part._make, some)) for some in (ahead, behind))
        self.total, self._this_pass = Tally(*total), Tally(*this_pass)
        self._news, self._bar, self._sizes, width, leads_to = rest
        self._tier.leads_to.update(leads_to)
        self.passer.catch_up(width, self._news)
        left = sum(part.stop - part.start for part in self._ahead) * (not self._sizes)
        self._work.skip(len(self._tier.index) - left)
