"""The one place where the attributes of nodes, arcs and graphs become a game."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from itertools import count
from typing import Any, TypeAlias, TypeVar

from zermelo.formats.graph_files.assigning import hashable
from zermelo.formats.graph_files.clues import is_missing
from zermelo.formats.graph_files.extras import Extras, Kept
from zermelo.formats.graph_files.finishing import finish
from zermelo.formats.graph_files.legend import Legend
from zermelo.formats.reading import finite
from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.graph import NONE, Graph
from zermelo.model.errors import fault, quoted
from zermelo.model.types import CHANCE

T = TypeVar("T")
Attributes: TypeAlias = Iterable[tuple[Any, Any]]
Uses: TypeAlias = Callable[[Any], tuple[str | None, Kept | None]]

_OF_NODES, _OF_ARCS = {"player", "payoff"}, {"probability", "move", "swaps"}
_WORDS = {*_OF_NODES, *_OF_ARCS, "label", "start"}
UNDIRECTED = "is undirected, so it does not say which way a move goes."


class AttributedGraph:
    """Give it the defaults, then every node, then every arc. A line is 0 where there are none."""

    def __init__(self, origin: str, legend: Legend) -> None:
        self._origin, self._legend = origin, legend
        self._builder, self._extras = GraphBuilder(origin), Extras(legend)
        self._of_nodes, self._of_arcs, self._of_graph = (
            cache(partial(self._uses, of_arcs)) for of_arcs in (False, True, None)
        )
        self._arc_numbers = count()
        self._usual_of_nodes: Attributes = ()  # the defaults that are extras
        self._usual_of_arcs: Attributes = ()
        self._node_default: dict[str, Any] = {}
        self._arc_default: dict[str, Any] = {}
        self._chance: set[int] = set()
        self._bare: dict[int, tuple[Hashable, int]] = {}  # those that a default payoff may end

    def defaults(self, of_nodes: Attributes, of_arcs: Attributes) -> None:
        """A default payoff is for nodes without moves, and a default probability for chance."""
        of_nodes, of_arcs = list(of_nodes), list(of_arcs)
        self._node_default = self._given(of_nodes, 0, lambda: "the nodes' default", self._of_graph)
        self._arc_default = self._given(of_arcs, 0, lambda: "the arcs' default", self._of_graph)
        self._usual_of_nodes, self._usual_of_arcs = (
            [(key, value) for key, value in pairs if _word(key) not in _WORDS]
            for pairs in (of_nodes, of_arcs)
        )

    def node(self, name: Hashable, attributes: Attributes, line: int = 0) -> None:
        def subject() -> str:
            return quoted(name)

        if name in self._builder:
            problem = "is the name of two nodes. Keep one, or rename one."
            raise fault(self._origin, line, f"{subject()} {problem}")
        if not isinstance(name, (str, int, tuple)) and is_missing(name):
            problem = "is a missing value, not a node. Drop the rows that have no target."
            raise fault(self._origin, line, f"{subject()} {problem}")
        if self._usual_of_nodes:
            attributes = _over(attributes, self._usual_of_nodes)
        node = self._builder.node(name, line)
        given = self._given(attributes, line, subject, self._of_nodes, node)
        if "probability" in given:
            problem = "has a probability. Put it on the arc that leads here."
            raise fault(self._origin, line, f"{subject()} {problem}")
        if (player := given.get("player", self._node_default.get("player"))) is not None:
            owner = self._read(self._legend.player, "player", player, line, subject)
            self._builder.owner(node, owner, line)
            if owner == CHANCE:
                self._chance.add(node)
        if "payoff" in given:
            payoff = self._read(finite, "payoff", given["payoff"], line, subject)
            self._builder.payoff(node, payoff, line)
        elif "payoff" in self._node_default:
            self._bare[node] = name, line

    def arc(self, tail: Hashable, head: Hashable, attributes: Attributes, line: int = 0) -> None:
        def subject() -> str:
            return f"the arc from {quoted(tail)} to {quoted(head)}"

        source, target = self._listed(tail, line, subject), self._listed(head, line, subject)
        if self._usual_of_arcs:
            attributes = _over(attributes, self._usual_of_arcs)
        given = self._given(attributes, line, subject, self._of_arcs, next(self._arc_numbers))
        self._bare.pop(source, None)
        if not (default := self._arc_default) and not given:
            self._builder.arc(source, target, line)
            return
        for word, node in (("player", tail), ("payoff", head)):
            if word in given:
                problem = f"has a {word}. Put it on the node {quoted(node)}."
                raise fault(self._origin, line, f"{subject()} {problem}")
        if str(given.get("swaps")).strip().lower() == "true":
            problem = "swaps the sides, which a graph cannot. Export it without symmetry."
            raise fault(self._origin, line, f"{subject()} {problem}")
        named = given if "move" in given or "label" in given else default
        if (move := named.get("move", named.get("label"))) is not None:
            move = self._read(hashable, "move", move, line, subject)
        usual = default.get("probability") if source in self._chance else None
        if (probability := given.get("probability", usual)) is not None:
            probability = self._read(finite, "probability", probability, line, subject)
        self._builder.arc(source, target, line, move, probability)

    def finish(self, attributes: Attributes, line: int = 0) -> Graph:
        """`attributes` are those of the graph itself."""
        for node, (name, its_line) in self._bare.items():
            usual = self._node_default["payoff"]
            payoff = self._read(finite, "payoff", usual, its_line, quoted(name).__str__)
            self._builder.payoff(node, payoff, its_line)
        attributes = list(attributes)
        given = self._given(attributes, line, lambda: "the graph", self._of_graph)
        if (start := given.get("start")) is not None and self._legend.start is None:
            start = self._read(hashable, "start", start, line, lambda: "the graph")
            if isinstance(start, str) and start not in self._builder:
                start = start.strip()
            self._builder.start = self._listed(start, line, lambda: "the start")
        draft = self._builder.draft()
        settings = [(_word(key), value, line) for key, value in attributes if _word(key) != "start"]
        return finish(draft, self._extras.all(draft), self._legend, settings)

    def _listed(self, name: Hashable, line: int, subject: Callable[[], str]) -> int:
        if (node := self._builder.find(name)) is None:
            problem = f"names {quoted(name)}, which is not among the nodes. Check how it is spelt."
            raise fault(self._origin, line, f"{subject()} {problem}")
        return node

    def _uses(self, of_arcs: bool | None, key: Any) -> tuple[str | None, Kept | None]:
        """The word of ours that a key is, and where it is kept as an extra. A label is both."""
        word = _word(key)
        is_ours = word in _WORDS and (word == "label" or word not in self._legend.ignored)
        is_extra = word not in (_OF_ARCS if of_arcs else _OF_NODES)
        kept = self._extras.list_for(key, of_arcs) if is_extra and of_arcs is not None else None
        return word if is_ours else None, kept

    def _given(
        self,
        attributes: Attributes,
        line: int,
        subject: Callable[[], str],
        uses: Uses,
        place: int = NONE,
    ) -> dict[str, Any]:
        """Our attributes that are not empty. The extras are kept for the node or arc `place`."""
        given: dict[str, Any] = {}
        for key, value in attributes:
            word, kept = uses(key)
            if kept is not None:
                kept += place, line, value
            if not word or (is_missing(value) and not (word == "start" and self._is_name(value))):
                continue
            if word in given and str(given[word]) != str(value):
                both = f"{quoted(given[word])} and {quoted(value)}"
                raise fault(self._origin, line, f"{subject()} has {word} twice: {both}. Keep one.")
            given[word] = value
        return given

    def _is_name(self, value: object) -> bool:
        return isinstance(value, str) and value in self._builder

    def _read(
        self, parse: Callable[[Any], T], word: str, value: Any, line: int, who: Callable[[], str]
    ) -> T:
        try:
            return parse(value)
        except ValueError as error:
            problem = f"{who()} has the {word} {quoted(value)}, which {error}."
            raise fault(self._origin, line, problem) from None


def _word(key: object) -> str:
    return str(key).strip().lower()


def _over(attributes: Attributes, defaults: Attributes) -> Attributes:
    own = list(attributes)
    keys = {key for key, _ in own}
    return own + [(key, value) for key, value in defaults if key not in keys]
