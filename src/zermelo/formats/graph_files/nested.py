"""Nested lists, such as [[3, 12, 8], [2, 4, 6]]: trees whose levels alternate."""

import re
from dataclasses import dataclass
from typing import Any

from zermelo.formats.reading import finite
from zermelo.graphs.builder import GraphBuilder
from zermelo.graphs.graph import Graph
from zermelo.model.errors import ZermeloError, fault, quoted

MAX_DEPTH = 2000
MAX_NODES = 10_000_000
MAX_NAME_CHARACTERS = 500_000_000  # of all names together: each spells out its whole path

_ORIGIN = "nested list"
_TOO_DEEP = f"the lists are nested deeper than the limit of {MAX_DEPTH:,}."
_TOO_MANY = f"the tree has more nodes than the limit of {MAX_NODES:,}."
_CLOSERS = {"[": "]", "(": ")"}
_TOKEN = re.compile(r"[\[\](),\n]|[^\[\](),\s][^\[\](),\r\n]*")
_LEADING_ZERO = re.compile(r"0\d")


def from_text(text: str, origin: str, min_first: bool = False) -> Graph:
    if text.count(",") - text.count("]") > MAX_NODES:
        raise fault(origin, 0, _TOO_MANY)
    tree, lines = _parsed(text, origin)
    return _built(tree, origin, min_first, lines if "\n" in text else [])


def from_list(tree: Any, min_first: bool = False) -> Graph:
    """`tree` is a number, or a list or tuple of trees."""
    return _built(tree, _ORIGIN, min_first, [])


def _parsed(text: str, origin: str) -> tuple[Any, list[int]]:
    """The lists, with text for their numbers, and each node's line in the order written."""
    lists: list[list[Any]] = [[]]
    closers: list[str] = []
    lines: list[int] = []
    line, after_item = 1, False

    def error(problem: str) -> ZermeloError:
        column = match.start() - text.rfind("\n", 0, match.start())
        return fault(origin, line * ("\n" in text), f"at column {column}, {problem}")

    for match in _TOKEN.finditer(text):
        if (token := match[0].rstrip(" \t")) == "\n":
            line += 1
        elif after_item and not closers:
            raise error(f"{quoted(token)} comes after the end of the tree. Check the brackets.")
        elif token == ",":
            if not after_item:
                raise error("a number or a list is missing before the comma.")
            after_item = False
        elif token in "])":
            if not closers or closers.pop() != token:
                raise error(f"{quoted(token)} has no bracket to match it.")
            lists.pop()
            after_item = True
        elif after_item:
            raise error(f"a comma is missing before {quoted(token)}.")
        elif token in _CLOSERS:
            if len(closers) == MAX_DEPTH:
                raise error(_TOO_DEEP)
            lists[-1].append(inner := list[Any]())
            lists.append(inner)
            closers.append(_CLOSERS[token])
            lines.append(line)
        elif token.startswith(("`", "//", "/*", "#")):
            raise error(f"{quoted(token)} is a comment or a code fence. Take it away.")
        elif _LEADING_ZERO.match(token):
            raise error(f"{quoted(token)} starts with 0. Write 1,000 as 1000, and 1,05 as 1.05.")
        else:
            lists[-1].append(token.strip("\"'"))
            lines.append(line)
            after_item = True
    if closers:
        raise error(f"the text ends with a list still open. A {closers[-1]} is missing.")
    if not lists[0]:
        raise fault(origin, 0, "it is empty, so there is no game.")
    return lists[0][0], lines


@dataclass
class _Size:
    nodes: int = 1
    characters: int = 0  # of the paths from this node
    depth: int = 0


def _check_size(tree: Any, origin: str) -> None:
    """A list that occurs twice is measured once, so this is quick even if the tree is vast."""
    sizes: dict[int, _Size] = {}
    leaf, stack = _Size(), [(tree, iter(tree))]
    while stack:
        branch, rest = stack[-1]
        child = next((c for c in rest if isinstance(c, list | tuple) and id(c) not in sizes), None)
        if child is not None:
            if len(stack) == MAX_DEPTH:
                raise fault(origin, 0, f"{_TOO_DEEP} Does a list hold itself?")
            stack.append((child, iter(child)))
            continue
        size = sizes[id(stack.pop()[0])] = _Size()
        for index, item in enumerate(branch):
            below = sizes.get(id(item), leaf)
            size.nodes += below.nodes
            size.characters += below.characters + below.nodes * (len(str(index)) + 1)
            size.depth = max(size.depth, below.depth + 1)
        if size.depth > MAX_DEPTH or size.nodes > MAX_NODES:
            raise fault(origin, 0, _TOO_DEEP if size.depth > MAX_DEPTH else _TOO_MANY)
        if size.characters > MAX_NAME_CHARACTERS:
            problem = f"the nodes' names would pass the limit of {MAX_NAME_CHARACTERS:,} characters"
            raise fault(origin, 0, f"{problem}. Write so large and deep a tree as CSV.")


def _built(tree: Any, origin: str, min_first: bool, lines: list[int]) -> Graph:
    if isinstance(tree, list | tuple):
        _check_size(tree, origin)
    builder, line_of_next = GraphBuilder(origin), iter(lines)
    pending = [(tree, "root", int(min_first), -1, 0)]
    while pending:
        item, name, owner, parent, move = pending.pop()
        node = builder.node(name, line := next(line_of_next, 0))
        builder.owner(node, owner, line)
        if node:
            builder.arc(parent, node, line, move)
        if not isinstance(item, list | tuple):
            try:
                builder.payoff(node, finite(item), line)
            except ValueError as error:
                problem = f"{quoted(name)} has the payoff {quoted(item)}, which {error}."
                raise fault(origin, line, problem) from None
        elif not item:
            problem = "is an empty list, with no move and no payoff. Put a number there."
            raise fault(origin, line, f"{quoted(name)} {problem}")
        else:
            path = f"{name}." if node else ""
            for index in reversed(range(len(item))):
                pending.append((item[index], f"{path}{index}", 1 - owner, node, index))
    return builder.finish()
