"""The one place where the attributes of nodes, arcs and graphs become a game."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar

from zermelo.formats.graph_files.clues import is_missing
from zermelo.formats.graph_files.extras import Extras
from zermelo.formats.graph_files.finishing import finish
from zermelo.formats.graph_files.legend import Legend
from zermelo.formats.reading import finite
from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.graph import NONE, Graph
from zermelo.model.errors import fault, quoted
from zermelo.model.types import CHANCE

T = TypeVar("T")
Attributes: TypeAlias = Iterable[tuple[Any, Any]]

_OF_NODES, _OF_ARCS = {"player", "payoff"}, {"probability", "move", "swaps"}
_WORDS = {*_OF_NODES, *_OF_ARCS, "label", "start"}
UNDIRECTED = "is undirected, so it does not say which way a move goes."


class AttributedGraph:
    """Give it the defaults, then every node, then every arc. A line is 0 where there are none."""

    def __init__(self, origin: str, legend: Legend) -> None:
        self._origin, self._legend = origin, legend
        self._builder, self._extras = GraphBuilder(origin), Extras(legend, _WORDS)
        self._node_default: dict[str, Any] = {}
        self._arc_default: dict[str, Any] = {}
        self._chance: set[int] = set()
        self._bare: dict[int, tuple[Hashable, int]] = {}  # those that a default payoff may end

    def defaults(self, of_nodes: Attributes, of_arcs: Attributes) -> None:
        """A default payoff is for nodes without moves, and a default probability for chance."""
        self._node_default = self._given(of_nodes, 0, lambda: "the nodes' default")
        self._arc_default = self._given(of_arcs, 0, lambda: "the arcs' default")

    def node(self, name: Hashable, attributes: Attributes, line: int = 0) -> None:
        def subject() -> str:
            return quoted(name)

        if name in self._builder:
            problem = "is the name of two nodes. Keep one, or rename one."
            raise fault(self._origin, line, f"{subject()} {problem}")
        if not isinstance(name, str) and is_missing(name):
            problem = "is a missing value, not a node. Drop the rows that have no target."
            raise fault(self._origin, line, f"{subject()} {problem}")
        node, given = self._builder.node(name, line), self._given(attributes, line, subject)
        self._keep_extras(self._node_default | given, _OF_NODES, line, node)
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
        given, default = self._given(attributes, line, subject), self._arc_default
        for word, node in (("player", tail), ("payoff", head)):
            if word in given:
                problem = f"has a {word}. Put it on the node {quoted(node)}."
                raise fault(self._origin, line, f"{subject()} {problem}")
        if str(given.get("swaps")).strip().lower() == "true":
            problem = "swaps the sides, which a graph cannot. Export it without symmetry."
            raise fault(self._origin, line, f"{subject()} {problem}")
        named = given if "move" in given or "label" in given else default
        if (move := named.get("move", named.get("label"))) is not None:
            move = self._read(_hashable, "move", move, line, subject)
        usual = default.get("probability") if source in self._chance else None
        if (probability := given.get("probability", usual)) is not None:
            probability = self._read(finite, "probability", probability, line, subject)
        arc = self._builder.arc(source, target, line, move, probability)
        self._keep_extras(default | given, _OF_ARCS, line, source, arc)
        self._bare.pop(source, None)

    def finish(self, attributes: Attributes, line: int = 0) -> Graph:
        """`attributes` are those of the graph itself."""
        for node, (name, its_line) in self._bare.items():
            usual = self._node_default["payoff"]
            payoff = self._read(finite, "payoff", usual, its_line, quoted(name).__str__)
            self._builder.payoff(node, payoff, its_line)
        given = self._given(attributes, line, lambda: "the graph")
        self._keep_extras(given, {"start"}, line)
        if (start := given.get("start")) is not None and self._legend.start is None:
            start = self._read(_hashable, "start", start, line, lambda: "the graph")
            if isinstance(start, str) and start not in self._builder:
                start = start.strip()
            self._builder.start = self._listed(start, line, lambda: "the start")
        return finish(
            self._builder.draft(), self._extras.all(), self._legend, self._extras.of_graph
        )

    def _listed(self, name: Hashable, line: int, subject: Callable[[], str]) -> int:
        if name not in self._builder:
            problem = f"names {quoted(name)}, which is not among the nodes. Check how it is spelt."
            raise fault(self._origin, line, f"{subject()} {problem}")
        return self._builder.node(name)

    def _given(
        self, attributes: Attributes, line: int, subject: Callable[[], str]
    ) -> dict[str, Any]:
        """The attributes that are not empty, in lower case."""
        given: dict[str, Any] = {}
        for word, value in _flattened(attributes):
            if word not in self._extras:
                continue
            if is_missing(value) and not (
                word == "start" and isinstance(value, str) and value in self._builder
            ):
                continue
            if word in _WORDS and str(given.get(word, value)) != str(value):
                both = f"{quoted(given[word])} and {quoted(value)}"
                raise fault(self._origin, line, f"{subject()} has {word} twice: {both}. Keep one.")
            given[word] = value
        return given

    def _keep_extras(
        self, given: dict[str, Any], read: set[str], line: int, node: int = NONE, arc: int = NONE
    ) -> None:
        for word, value in given.items():
            if word not in read:
                self._extras.add(word, value, line, node, arc)

    def _read(
        self, parse: Callable[[Any], T], word: str, value: Any, line: int, who: Callable[[], str]
    ) -> T:
        try:
            return parse(value)
        except ValueError as error:
            problem = f"{who()} has the {word} {quoted(value)}, which {error}."
            raise fault(self._origin, line, problem) from None


def _flattened(attributes: Attributes) -> Iterator[tuple[str, Any]]:
    """Some programs nest a node's attributes. The payoff in data is called data.payoff."""
    for key, value in attributes:
        word = str(key).strip().lower()
        if isinstance(value, Mapping) and word not in _WORDS:
            yield from ((f"{word}.{inner}".lower(), held) for inner, held in value.items())
        else:
            yield word, value


def _hashable(value: object) -> Hashable:
    try:
        hash(value)
    except TypeError:
        raise ValueError("is not hashable. Use text, a number or a tuple") from None
    return value
