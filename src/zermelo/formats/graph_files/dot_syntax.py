"""The DOT language: which nodes and arcs a text makes, and their attributes. No games here."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from zermelo.formats.graph_files.dot_tokens import END, FIGURE, STRING, WORD, quoted, tokens
from zermelo.model.errors import ZermeloError, fault

MAX_NESTING = 100
MAX_ARCS = 20_000_000  # {a b c} -> {d e f} multiplies, so a small file can ask for very many


class Setting(NamedTuple):
    name: str  # in lower case
    value: str
    line: int


Defaults = dict[str, Setting]  # shared by many, so never changed


class Node(NamedTuple):
    name: str
    line: int
    defaults: Defaults  # as they stood when it was first named
    settings: list[Setting]  # its own, in order


class Arc(NamedTuple):
    source: int
    target: int
    line: int
    settings: Defaults


class Digraph(NamedTuple):
    nodes: list[Node]
    arcs: list[Arc]
    settings: list[Setting]  # of the graph and of its subgraphs


@dataclass
class _Subgraph:
    """What lasts when it is closed: one with a name can be opened again."""

    members: set[int] = field(default_factory=set)
    defaults: dict[str, Defaults] = field(default_factory=lambda: {"node": {}, "edge": {}})
    children: dict[str, "_Subgraph"] = field(default_factory=dict)


@dataclass
class _Scope:
    """An open pair of braces."""

    subgraph: _Subgraph
    defaults: dict[str, Defaults]  # its own, over those that it inherits
    chain: list[list[int] | set[int]] = field(default_factory=list)  # of the statement under way
    line: int = 0  # of that statement's last arrow


def parse(
    text: str, origin: str, wanted: Callable[[str], bool], watch: Callable[[], None] = lambda: None
) -> Digraph:
    """Only the `wanted` attributes are kept. `watch` is called now and then."""
    return _Parser(text, origin, wanted, watch).digraph()


class _Parser:
    def __init__(
        self, text: str, origin: str, wanted: Callable[[str], bool], watch: Callable[[], None]
    ) -> None:
        self._origin, self._wanted, self._watch = origin, wanted, watch
        self._tokens = tokens(text, origin)
        self._kind, self._text, self._line = next(self._tokens)
        self._graph = Digraph([], [], [])
        self._scopes = [_Scope(_Subgraph(), {"node": {}, "edge": {}})]
        self._nodes: dict[str, int] = {}
        self._merged: dict[tuple[int, int, str], int] = {}
        self._arcs_stated = 0
        self._strict = False

    def digraph(self) -> Digraph:
        if self._kind == END:
            raise ZermeloError(f"{self._origin} is empty, so there is no game.")
        self._strict = self._accept("strict")
        if self._kind == "graph":
            raise self._undirected()
        self._expect("digraph")
        if self._kind != "{":
            self._name('"{"')
        self._expect("{")
        while self._scopes:
            self._statement()
        self._accept(";")
        if self._kind in ("strict", "graph", "digraph"):
            raise self._fault("a second graph starts here. Keep one game in a file.")
        if self._kind != END:
            raise self._unexpected("the end of the file")
        return self._graph

    def _statement(self) -> None:
        """Read on to the end of a statement, or to the next opening brace."""
        kind, line = self._kind, self._line
        if kind in (WORD, STRING, FIGURE):
            name = self._name()
            if self._accept("="):
                self._graph.settings.extend(self._setting(name, line))
            else:
                self._chain(self._node_list(name, line))
        elif kind in ("subgraph", "{"):
            self._open()
        elif kind in ("graph", "node", "edge"):
            self._take()
            if self._kind != "[":
                raise self._unexpected(f'"[" after the keyword {kind} (as a name, it needs quotes)')
            self._set_defaults(kind, self._settings())
        elif self._accept("}"):
            closed = self._scopes.pop()
            if self._scopes:
                self._chain(closed.subgraph.members)
        elif not self._accept(";"):
            raise self._undirected() if kind == "--" else self._unexpected('a statement or "}"')

    def _open(self) -> None:
        if len(self._scopes) > MAX_NESTING:
            raise self._fault(f"subgraphs are nested deeper than the limit of {MAX_NESTING}.")
        outer, subgraph = self._scopes[-1], _Subgraph()
        if self._accept("subgraph") and self._kind != "{":
            subgraph = outer.subgraph.children.setdefault(self._name('"{"'), subgraph)
        self._expect("{")
        defaults = {kind: outer.defaults[kind] | own for kind, own in subgraph.defaults.items()}
        self._scopes.append(_Scope(subgraph, defaults))

    def _set_defaults(self, kind: str, settings: list[Setting]) -> None:
        if kind == "graph":
            self._graph.settings.extend(settings)
            return
        scope = self._scopes[-1]
        for defaults in (scope.defaults, scope.subgraph.defaults):
            defaults[kind] = defaults[kind] | {setting.name: setting for setting in settings}

    def _chain(self, nodes: list[int] | set[int]) -> None:
        """Go on from these nodes: a list as it was written, or a subgraph's members."""
        scope = self._scopes[-1]
        scope.chain.append(nodes)
        while self._kind == "->":
            scope.line = line = self._line
            self._take()
            if self._kind in ("subgraph", "{"):
                self._open()  # the chain goes on when that closes
                return
            scope.chain.append(self._node_list(self._name('a node after "->"'), line))
        chain, scope.chain = scope.chain, []
        settings = self._settings() if self._kind == "[" else []
        if len(chain) > 1:
            for sources, targets in pairwise(chain):
                self._join(sources, targets, settings)
        elif isinstance(nodes, list):
            for node in nodes:
                self._graph.nodes[node].settings.extend(settings)
        elif settings:
            name, _, line = settings[0]
            problem = f"{name} after a subgraph reaches no node. Start it with node [{name}=...]."
            raise fault(self._origin, line, problem)

    def _join(
        self, sources: Collection[int], targets: Collection[int], settings: list[Setting]
    ) -> None:
        scope, arcs = self._scopes[-1], self._graph.arcs
        if not sources or not targets:
            return
        self._arcs_stated += len(sources) * len(targets)
        if self._arcs_stated > MAX_ARCS:
            raise self._fault(f"there are more arcs than the limit of {MAX_ARCS:,}.")
        own = {setting.name: setting for setting in settings}
        key = own.pop("key").value if "key" in own else None
        full = scope.defaults["edge"] | own if own else scope.defaults["edge"]
        for source, target in product(_in_order(sources), _in_order(targets)):
            if self._strict or key is not None:  # to state such an arc again is to amend it
                identity = (source, target, "" if self._strict else key or "")
                if (old := self._merged.setdefault(identity, len(arcs))) < len(arcs):
                    arcs[old] = arcs[old]._replace(settings=arcs[old].settings | own)
                    continue
            arcs.append(Arc(source, target, scope.line, full))
            if not len(arcs) % 4096:
                self._watch()

    def _node_list(self, name: str, line: int) -> list[int]:
        nodes = [self._node(name, line)]
        while self._kind == ",":
            self._take()
            nodes.append(self._node(self._name('a node after ","'), line))
        return nodes

    def _node(self, name: str, line: int) -> int:
        """The node just named. Its port says only where to draw an arc."""
        if self._kind == ":":
            for _ in ("port", "compass point"):
                if self._accept(":"):
                    self._name('a port after ":"')
        nodes, scopes = self._graph.nodes, self._scopes
        if (node := self._nodes.setdefault(name, len(nodes))) == len(nodes):
            nodes.append(Node(name, line, scopes[-1].defaults["node"], []))
            if not node % 4096:
                self._watch()
        for scope in scopes[1:]:
            scope.subgraph.members.add(node)
        return node

    def _settings(self) -> list[Setting]:
        settings = []
        while self._accept("["):
            while not self._accept("]"):
                line, name = self._line, self._name('an attribute or "]"')
                if not self._accept("="):
                    raise self._unexpected(f'"=" after the attribute {quoted(name)}')
                settings += self._setting(name, line)
                if self._kind in (",", ";"):
                    self._take()
        return settings

    def _setting(self, name: str, line: int) -> list[Setting]:
        value = self._take() if self._kind == FIGURE else self._name('a value after "="')
        name = name.strip().lower()
        return [Setting(name, value, line)] if self._wanted(name) or name == "key" else []

    def _name(self, expected: str = "a name") -> str:
        if self._kind == WORD:
            return self._take()
        if self._kind == FIGURE:
            raise self._fault(f"{quoted(self._text)} is not one name in DOT. Put it in quotes.")
        if self._kind != STRING:
            raise self._unexpected(expected)
        parts = [self._take()]
        while self._accept("+"):
            if self._kind != STRING:
                raise self._unexpected('a quoted string after "+"')
            parts.append(self._take())
        return "".join(parts)

    def _take(self) -> str:
        text = self._text
        self._kind, self._text, self._line = next(self._tokens)
        return text

    def _accept(self, kind: str) -> bool:
        if self._kind != kind:
            return False
        self._take()
        return True

    def _expect(self, kind: str) -> None:
        if not self._accept(kind):
            raise self._unexpected(f'"{kind}"')

    def _unexpected(self, expected: str) -> ZermeloError:
        found = "the end of the file" if self._kind == END else quoted(self._text)
        return self._fault(f"expected {expected}, but found {found}.")

    def _undirected(self) -> ZermeloError:
        return self._fault(
            'this is undirected, but a move has a direction. Write "digraph", and a -> b for '
            "each move."
        )

    def _fault(self, problem: str) -> ZermeloError:
        return fault(self._origin, self._line, problem)


def _in_order(nodes: Collection[int]) -> Collection[int]:
    return sorted(nodes) if isinstance(nodes, set) else nodes
