"""The state of one pass over the rules, and the facts that passes hand on to each other."""

import ast
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from zermelo.compiler.core.bailouts import Place
from zermelo.compiler.core.code import Code, Mark
from zermelo.compiler.core.values import Options, Scalar, Site, Value, children, parts
from zermelo.compiler.core.widths import Widths
from zermelo.model.source import Source

Variables = dict[Hashable, Value]


@dataclass(eq=False)
class ListFacts:
    element: Value | None = None  # a type
    lengths: set[int | None] = field(default_factory=set)  # None for one that is not known
    needs_memory: bool = False  # if not, a board's items are only ever in registers
    counts_removals: bool = False  # a dict or a deque, which may lose no item during a loop over it
    is_shuffled: bool = False  # its items may be in another order than Python has them
    changes_in_recursion: bool = False
    member: type | None = None  # of a set that is a bit mask: the class of what it holds
    is_listed: bool = False  # a set that cannot be one

    def make_listed(self) -> None:
        if not self.is_listed:
            self.is_listed, self.element, self.lengths = True, None, {None}


@dataclass
class OrderFacts:
    """What the rounds of one loop over a set do. See `operations/unordered.py`."""

    spoilt: set[Hashable] = field(default_factory=set)  # the names of variables
    uses: dict[ListFacts, set[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Items:
    """The key of a variable that holds a copy of a list's items, in registers."""

    header: Scalar
    facts: ListFacts


@dataclass
class Facts:
    """What can only be learnt after the code that needs it was emitted, such as what a list will
    come to hold. A pass that learns anything is thrown away. Facts only grow, so passes end.
    """

    lists: dict[Site, ListFacts] = field(default_factory=dict)  # those that are changed
    frozen: set[Site] = field(default_factory=set)  # of lists that must not be changed
    attributes: dict[type, list[str]] = field(default_factory=dict)  # of each ordinary class
    instances: dict[Site, type] = field(default_factory=dict)
    orders: dict[Site, OrderFacts] = field(default_factory=dict)
    caches: dict[int, tuple[Any, Any]] = field(default_factory=dict)  # by id, each with a copy
    notes_addresses: set[Site] = field(default_factory=set)  # see `idioms/aliases.py`
    reads_text: bool = False  # if not, text that is made at run time is only ever a label
    reads_labels: bool = False
    maybe_unbound: set[tuple[ast.AST, str]] = field(default_factory=set)
    signatures: dict[Hashable, Value] = field(default_factory=dict)  # of recursive functions
    learnt: bool = False
    # A constant that is worked out must be the same object in every pass.
    folded: dict[Hashable, Any] = field(default_factory=dict)
    dict_sites: dict[int, Site] = field(default_factory=dict)  # of dicts that the rules made
    sites: dict[Hashable, int] = field(default_factory=dict)
    steps: int = 0  # nodes compiled, in all passes
    # These only save time.
    loops: dict[Site, dict[Hashable, Value]] = field(default_factory=dict)
    forgotten: dict[Site, set[ListFacts]] = field(default_factory=dict)  # at the top of a loop
    not_unrolled: set[Site] = field(default_factory=set)
    options: dict[int, tuple[Any, Options]] = field(default_factory=dict)
    # By a row's id: the rows that it is laid out with, and its place among them.
    interleaved: dict[int, tuple[Sequence[Any], int]] = field(default_factory=dict)
    reads_interleaved: bool = False
    has_rewards: bool = False  # whether some move has one

    def forget_stale(self) -> None:
        """An item's type may still show, as left alone, a list since found to change."""
        for facts in self.lists.values():
            inside = parts(facts.element) if facts.element else ()
            if any(self.lists.keys() & getattr(part, "sites", ()) for part in inside):
                facts.element = None
        for site, cls in self.instances.items():  # its class may since have gained attributes
            facts = self.lists[site]
            if facts.element and len(children(facts.element)) != len(self.attributes[cls]):
                facts.element = None


@dataclass(eq=False)
class Frame:
    """One call of a function, or one comprehension. Its variables are keyed by (frame, name)."""

    node: ast.AST
    source: Source
    names: frozenset[str]  # its locals
    caller: "Frame | None"
    path: Site  # the calls that led here
    enclosing: "Frame | None" = None
    at: Any = None  # the node being compiled
    on_return: Any = None
    on_yield: Callable[[Value], object] | None = None
    loops: list[tuple[Any, Any]] = field(default_factory=list)  # for break, and continue
    tries: list[list[tuple[Any, Any]]] = field(default_factory=list)  # classes, and their handlers


class Context(Code):
    def __init__(self, widths: Widths, facts: Facts, caller: Callable[..., Value]) -> None:
        super().__init__(widths.int_bits)
        self.widths, self.facts = widths, facts
        self.variables: Variables = {}
        self.frame: Frame | None = None
        self.spills: dict[Hashable, tuple[Value, Value, Scalar]] = {}  # tuples in memory
        self.words: dict[Hashable, Any] = {}  # those that are already put together
        self.outlined: dict[Hashable, str] = {}  # the names of recursive functions
        self.lists_made: list[Site] = []
        self.unordered: list[Any] = []  # the loops over sets that this code is inside
        self.shuffles_arcs = False
        self._apart: tuple[Hashable, ...] = ()
        self.tests_class_of_int: Place | None = None  # where the rules could tell True from 1
        self.blurs_classes = False  # whether a True that is packed may come back as 1
        self.failed_at: Place | None = None  # where an exception left the user's code
        self._caller = caller

    def call(self, function: Value, arguments: Sequence[Value], /, **keywords: Value) -> Value:
        """Compile a call. Operations use this for rewrites, and for a user's special methods."""
        return self._caller(self, function, list(arguments), keywords)

    def site(self, *detail: Hashable) -> Site:
        """A number, so that sets of sites, and so the code, come out the same in each process."""
        where = (self.frame.path, self.frame.at, *detail) if self.frame else detail
        return self.facts.sites.setdefault((where, self._apart), len(self.facts.sites) + 1)

    @contextmanager
    def apart(self, detail: Hashable) -> Iterator[None]:
        """For a primitive that makes several lists: these have sites of their own."""
        outer, self._apart = self._apart, (*self._apart, detail)
        try:
            yield
        finally:
            self._apart = outer

    def learn(self, known: set[Any], fact: Hashable) -> None:
        self.facts.learnt |= fact not in known
        known.add(fact)

    def frames(self) -> Iterator[Frame]:
        """The calls that are running, the innermost first."""
        frame = self.frame
        while frame:
            yield frame
            frame = frame.caller

    def is_in_rewrite(self) -> bool:
        return self.frame is not None and self.frame.source.is_ours

    def is_in_try(self) -> bool:
        return any(frame.tries for frame in self.frames())

    def place(self) -> Place | None:
        if (frame := next((f for f in self.frames() if not f.source.is_ours), None)) is None:
            return None
        line = getattr(frame.at or frame.node, "lineno", 0)
        return Place(frame.source.filename, line, frame.source.line(line))

    @contextmanager
    def inside(self, frame: Frame | None) -> Iterator[None]:
        outer, self.frame = self.frame, frame
        at = outer and outer.at
        try:
            yield
        finally:
            self.frame = outer
            if outer:
                outer.at = at

    def forget_items(self, of: ListFacts | None = None) -> None:
        """What some lists, or all, were known to hold. See `lists.known_items`."""
        for key in [key for key in self.variables if isinstance(key, Items)]:
            if of is None or key.facts is of:
                del self.variables[key]

    def mark(self) -> Mark:
        mark, variables = super().mark(), dict(self.variables)
        self.on_rollback(lambda: setattr(self, "variables", variables))
        return mark
