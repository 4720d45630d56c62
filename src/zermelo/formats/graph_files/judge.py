"""Whether one ignored column or attribute looks like players, payoffs, probabilities or a start."""

from functools import cached_property

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.extras import Extra
from zermelo.formats.graph_files.legend import Legend
from zermelo.formats.graph_files.sample import Sample
from zermelo.formats.reading import PLAYERS
from zermelo.graphs.draft import Draft, first_true
from zermelo.graphs.graph import NONE
from zermelo.model.errors import ZermeloError, fault, quoted
from zermelo.model.types import CHANCE, FIRST, PLAYER_NAMES, SECOND
from zermelo.runtime.jit import Array

_ROUNDING = 0.011  # three times 0.33 is near enough to 1
_NOTHING = np.zeros(0, bool)
_NUMBERED_PLAYERS = ({0, 1}, {1, 2}, {-1, 1})
_PAIRS = ({"true", "false"}, {"yes", "no"}, {"alice", "bob"}, {"me", "you"}, {"us", "them"})


class Judge:
    """Each test gives a mask of the items that look like its role."""

    def __init__(self, draft: Draft, extra: Extra, legend: Legend) -> None:
        self._draft, self._extra, self._legend = draft, extra, legend
        self._name, self._nodes, self._heads = extra.name, extra.nodes, extra.heads(draft)
        self._on_arcs = extra.arcs != NONE
        self._is_caption = extra.name in clues.CAPTIONS
        self._names_moves = extra.name in clues.MOVE_NAMES and bool(self._on_arcs.any())

    def objection(self) -> ZermeloError | None:
        if not len(self._nodes) or (self._name == "value" and self._is_solved()):
            return None
        tests = {
            "player": self._players,
            "probability": self._probabilities,
            "payoff": self._payoffs,
            "start": self._start,
        }
        if self._name in clues.MEASURES:
            tests = {"player": self._plain_players, "payoff": self._plain_payoffs}
        for role in sorted(tests, key=lambda role: not clues.suggests(self._name, role)):
            if (item := first_true(tests[role]())) is not None:
                return self._fault(role, item)
        return None

    def _plain_players(self) -> Array:
        return self._players() if (self._sides(False) != NONE).all() else _NOTHING

    def _plain_payoffs(self) -> Array:
        """Only the ends have it, and they differ. In a column, the other rows may have 0."""
        draft = self._draft
        ends, inner = draft.dead_ends[self._heads], ~draft.ends[self._heads]
        if not ends.any() or (self._on_arcs.any() and draft.ends[draft.arcs.targets].all()):
            return _NOTHING
        if inner.any() and not (self._on_arcs[inner] & (self._numbers[inner] == 0)).all():
            return _NOTHING
        if (results := self._results(ends, inner)).any():
            return results
        return _only_if(len(np.unique(self._numbers[ends])) > 1, ends & self._numeric)

    def _payoffs(self) -> Array:
        draft, name, heads = self._draft, self._name, self._heads
        if clues.misspells(name, "payoff") and self._numeric.any():
            return self._numeric
        inner = ~draft.ends[heads]
        paid: Array = inner & self._numeric & (self._numbers != 0)
        if name == "reward" and paid.any():
            return paid
        if not (ends := draft.dead_ends[heads]).any():
            return _NOTHING
        if (results := self._results(ends, inner)).any():
            return results
        numeric = self._numeric & ~self._repeats_name
        last, before = self._numbers[ends & numeric], self._numbers[inner & numeric]
        uniform = len(np.unique(np.concatenate([last, before]))) == 1
        if clues.suggests(name, "payoff"):
            if name == "value" and uniform and len(before):  # d3's width for a link
                return _NOTHING
            return ends
        if 2 * len(last) < ends.sum() or (name == "weight" and uniform):
            return _NOTHING
        if not len(before):  # where every move ends the game, they may well be numbered
            goes_on = not draft.ends[draft.arcs.targets].all()
            return _only_if(goes_on or not self._names_moves, ends & numeric)
        if self._names_moves or len(np.unique(last)) == 1 or self._is_of_moves():
            return _NOTHING
        filler = len(np.unique(before)) == 1 and (name == "weight" or not self._is_caption)
        signed = last.min() < 0  # as no size, count or serial number is
        return _only_if(filler or signed or self._is_backed_up(), ends & numeric)

    def _results(self, ends: Array, inner: Array) -> Array:
        """Words such as "win" at the ends. In a caption, one such may only spell out the rule."""
        said = self._extra.each(lambda value: clues.is_result(value) or clues.side(value) != NONE)
        results: Array = ends & said & (not (said & inner).any() and not self._names_moves)
        if self._is_caption and len(np.unique(self._extra.cells[results])) < 2:
            results &= self._extra.each(clues.is_draw)
        if results.any() or inner.any() or self._is_caption or self._names_moves:
            return results
        words = set(self._extra.each(clues.plain)[ends].tolist())
        return _only_if(len(words) > 1 and words <= clues.BRIEF_RESULTS, ends)

    def _is_of_moves(self) -> bool:
        """Whether arcs to one end differ, or every fork repeats the same numbers, as in Nim."""
        if not (self._on_arcs & self._numeric).all():
            return False
        draft, numbers = self._draft, self._numbers
        by_node = np.zeros(len(draft.names))
        by_node[self._heads] = numbers
        if ((by_node[self._heads] != numbers) & draft.dead_ends[self._heads]).any():
            return len(np.unique(numbers[~draft.ends[self._heads]])) > 1
        order = np.argsort(self._nodes, kind="stable")
        places = np.arange(len(order)) - self._nodes[order].searchsorted(self._nodes[order])
        by_place = np.zeros(places.max() + 1)
        by_place[places] = numbers[order]
        return bool((places == 1).sum() > 2 and (by_place[places] == numbers[order]).all())

    def _is_solved(self) -> bool:
        """Whether it is each node's value to the mover, as `to_networkx` gives that."""
        draft, (sources, targets) = self._draft, self._draft.arcs[:2]
        if not draft.alternating or self._on_arcs.any() or not self._numeric.all():
            return False
        by_node = np.full(len(draft.names), np.inf)
        by_node[self._nodes] = self._numbers
        negamax = np.where(draft.dead_ends | (draft.degrees > 0), -1.0, 0.0)
        np.maximum.at(negamax, sources, -by_node[targets])
        return bool((negamax == by_node).all())

    def _is_backed_up(self) -> bool:
        """Whether each node with moves has the number of one of its successors."""
        draft = self._draft
        by_node = np.full(len(draft.names), np.nan)
        by_node[self._heads] = self._numbers
        numbered = (draft.degrees > 0) & ~np.isnan(by_node)
        return bool(draft.backs_up(by_node)[numbered].all())

    def _players(self) -> Array:
        draft, name = self._draft, self._name
        if clues.misspells(name, "player") and (self._sides(True) != NONE).any():
            return self._extra.each(lambda value: clues.any_side(value) != NONE)
        unowned: Array = (draft.owners_stated == NONE) & (draft.degrees > 0)
        if not (items := unowned.take(self._nodes)).any():
            return _NOTHING
        sides = self._sides(name in clues.COLOURS or name == "shape" or not self._is_caption)[items]
        nodes, cells = self._nodes[items], self._extra.cells[items]
        by_node = np.full(len(draft.names), NONE)
        by_node[nodes] = cells
        is_per_node = (by_node[nodes] == cells).all()
        is_whole = is_per_node and (by_node[unowned] != NONE).all()
        if name == "shape" and is_whole and self._is_pair_of_shapes(items, by_node):
            return items
        if self._is_caption or self._names_moves:
            if not is_per_node or (sides == NONE).any():
                return _NOTHING
            if name in clues.COLOURS and not (is_whole and {FIRST, SECOND} <= set(sides.tolist())):
                return _NOTHING
            if name == "shape" and SECOND not in sides:
                return _NOTHING
            by_node[nodes] = sides
            return _only_if(by_node[draft.start] > FIRST or not self._alternates(by_node), items)
        if 2 * (sides != NONE).sum() >= len(sides) and (is_per_node or self._has_player_words):
            return items
        if clues.suggests(name, "player"):
            return _only_if(is_per_node, items)
        return _only_if(is_whole and self._is_pair(cells, by_node), items)

    @property
    def _has_player_words(self) -> bool:
        return bool((self._sides(False) != NONE).any())

    def _is_pair(self, cells: Array, by_node: Array) -> bool:
        """Whether two values divide the nodes that have moves, as players would."""
        if len(used := np.unique(cells)) != 2:
            return False
        if self._numeric.all():
            if (numbers := set(self._numbers.tolist())) not in _NUMBERED_PLAYERS:
                return False
            starts = (self._numbers[self._nodes == self._draft.start] == 1).any()
            return 0 in numbers or not (starts and self._alternates(by_node))  # 0 may be either
        words = {clues.plain(self._extra.values[cell]) for cell in used}
        if words in _PAIRS or all(len(word) <= 2 for word in words):
            return True
        return (by_node != NONE).sum() > 2 and not self._alternates(by_node)

    def _is_pair_of_shapes(self, items: Array, by_node: Array) -> bool:
        """Boxes and circles are the players in the literature, but may also mark who wins."""
        shapes = self._extra.each(clues.plain)[items]
        others = shapes[self._nodes[items] != self._draft.start]
        is_pair = len(set(shapes.tolist())) == len(set(others.tolist())) == 2
        return is_pair and not self._draft.dead_ends.any() and not self._alternates(by_node)

    def _alternates(self, by_node: Array) -> bool:
        """Whether it agrees with taking turns, so that nothing is lost by ignoring it."""
        if isinstance(self._draft, Sample):  # the rest of the graph may not
            return False
        before, after = by_node[self._draft.arcs.sources], by_node[self._draft.arcs.targets]
        return not ((before == after) & (before != NONE)).any()

    def _sides(self, drawn_too: bool) -> Array:
        return self._extra.each(clues.any_side if drawn_too else clues.side)

    def _probabilities(self) -> Array:
        draft, name, numbers = self._draft, self._name, self._numbers
        if name == "chance" and not self._on_arcs.any() and self._extra.each(clues.is_true).any():
            unowned: Array = draft.owners_stated[self._nodes] != CHANCE
            return self._extra.each(clues.is_true) & unowned
        sources, size = draft.arcs.sources, len(draft.names)
        by_node, by_arc = np.full(size, np.nan), np.full(len(sources), np.nan)
        by_node[self._nodes[~self._on_arcs]] = numbers[~self._on_arcs]
        by_arc[self._extra.arcs[self._on_arcs]] = numbers[self._on_arcs]
        if not self._on_arcs.any():  # each outcome may carry its own
            by_arc = by_node[draft.arcs.targets]
        forks = draft.degrees > 1
        forks[sources[draft.arcs.probabilities != NONE]] = False

        def forks_with(arcs: Array) -> Array:
            return forks & (np.bincount(sources[arcs], minlength=size) > 0)

        is_named = clues.means(name, "probability") or (
            draft.alternating and clues.suggests(name, "probability")
        )
        if is_named:
            found = forks_with(~np.isnan(by_arc))
        else:
            total: Array = np.bincount(sources, by_arc, size)
            if 2 * (abs(total - 100) <= 1).sum() > forks_with(by_arc > 1).sum():  # percentages
                by_arc, total = by_arc / 100, total / 100
            shared = forks_with((by_arc > 0) & (by_arc < 1))
            found = shared & (abs(total - 1) <= _ROUNDING) & ~forks_with(by_arc < 0)
            if 2 * found.sum() <= shared.sum():  # a few may add up to 1 by luck
                return _NOTHING
            owners = draft.owners_stated[found]
            if (found == forks).all() and np.isin(owners, (FIRST, SECOND)).all():
                return _NOTHING  # how often each move is played, where the players are not in doubt
        outcomes = np.zeros(size, bool)
        outcomes[draft.arcs.targets[found[sources]]] = True
        return self._numeric & np.where(self._on_arcs, found[self._nodes], outcomes[self._nodes])

    def _start(self) -> Array:
        if self._legend.start is not None or not clues.suggests(self._name, "start"):
            return _NOTHING
        marked = self._extra.each(clues.is_true)
        only_one = len(np.unique(self._nodes[marked])) == 1
        return _only_if(only_one, marked & (self._nodes != self._draft.start))

    @cached_property
    def _numbers(self) -> Array:
        return self._extra.each(clues.number)

    @cached_property
    def _numeric(self) -> Array:
        return np.isfinite(self._numbers)

    @cached_property
    def _repeats_name(self) -> Array:
        """Gephi and Graphviz label each node with its name."""
        names, values = self._draft.names, self._extra.values
        repeats = np.zeros(len(self._heads), bool)
        for item in np.flatnonzero(self._numeric & self._is_caption).tolist():
            repeats[item] = str(values[self._extra.cells[item]]) == str(names[self._heads[item]])
        return repeats

    def _fault(self, role: str, item: int) -> ZermeloError:
        draft, extra, legend = self._draft, self._extra, self._legend
        node = draft.names[(self._heads if role == "payoff" else self._nodes)[item]]
        line = int(extra.lines[item])
        example = f"{quoted(node)} has {quoted(extra.values[extra.cells[item]])}"
        if role == "start":
            cure = legend.advise(start=node)
        elif role == "probability" and not self._on_arcs[item]:
            cure = "make chance the player, and give each of its arcs a probability"
        elif role == "payoff" and not self._numeric[item]:
            cure = "give each end a payoff, which is a number"
        else:
            cure = legend.advise(**{role: extra.name}, **self._unknown_players(role))
        meant = "mark the start" if role == "start" else f"be {role}"
        return fault(
            draft.origin,
            extra.header_line or line,
            f"is {extra.title} meant to {meant}? In it, {example}"
            f"{f' on line {line}' * bool(extra.header_line)}. If so, {cure}. If it means nothing, "
            f"{legend.advise(ignore=extra.name)}.",
        )

    def _unknown_players(self, role: str) -> dict[str, str]:
        """A keyword for each word that we would not read as a player."""
        if role != "player":
            return {}
        cells = self._extra.cells[self._draft.degrees[self._nodes] > 0]
        _, firsts = np.unique(cells, return_index=True)
        words = [str(self._extra.values[cell]) for cell in cells[np.sort(firsts)[:3]]]
        sides = {word: clues.any_side(word) for word in words}
        free = [side for side in (FIRST, SECOND, CHANCE) if side not in sides.values()]
        for word in sorted(words, key=clues.number) if self._numeric.all() else words:
            sides[word] = free.pop(0) if sides[word] == NONE else sides[word]
        unread = {word: side for word, side in sides.items() if clues.plain(word) not in PLAYERS}
        return {PLAYER_NAMES[side]: word for word, side in unread.items()}


def _only_if(condition: object, items: Array) -> Array:
    return items if condition else _NOTHING
