"""Whether a game's moves give rewards, read from the source of `moves` and `outcomes`.

A search stops at a win if it knows that no payoff is greater. A reward that it has not met yet
could make that false, so it must be sure that there is none.
"""

import ast
import builtins
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from zermelo.model.game import Game
from zermelo.model.methods import defines
from zermelo.model.source import source_of
from zermelo.model.variants.base import Variant

Lengths = set[int | None]  # of the rows that something may give. None stands for any

_DEEPEST_CALL = 8
_PASSING_ON = {"list", "tuple", "set", "sorted", "reversed", "iter"}


def gives_rewards(game: Game) -> bool | None:
    """None if that is not plain."""
    if isinstance(game, Variant):
        return game.has_rewards or gives_rewards(game.game)
    verdicts = set[bool | None]()
    for name, fields in (("moves", 2), ("outcomes", 3)):
        lengths = _rows_of(getattr(game, name), 0) if defines(game, name) else set()
        verdicts |= {None if length is None else length == fields + 1 for length in lengths}
    return True if True in verdicts else None if None in verdicts else False


def _rows_of(callee: Any, depth: int) -> Lengths:
    function = getattr(callee, "__func__", callee)
    function = (
        getattr(function, "__wrapped__", function) if hasattr(function, "cache_info") else function
    )
    is_plain = isinstance(function, FunctionType) and depth <= _DEEPEST_CALL
    if not is_plain or not (source := source_of(function)):
        return {None}
    return _Function(source.node, source.function, getattr(callee, "__self__", None), depth).rows()


class _Function:
    def __init__(self, node: Any, function: FunctionType, owner: Any, depth: int) -> None:
        self._node, self._function, self._owner, self._depth = node, function, owner, depth
        code = function.__code__
        self._locals = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self._self = code.co_varnames[0] if owner is not None and code.co_argcount else None
        self._inside = list(_own_nodes(node))
        self._open: set[str] = set()  # the names that are being followed

    def rows(self) -> Lengths:
        if isinstance(self._node, ast.Lambda):
            return self._rows(self._node.body)
        found: Lengths = set()
        for node in self._inside:
            if isinstance(node, ast.Yield):
                found |= self._row(node.value)
            elif isinstance(node, ast.YieldFrom | ast.Return):
                found |= self._rows(node.value)
        return found

    def _row(self, node: ast.expr | None) -> Lengths:
        match node:
            case ast.Tuple(items) | ast.List(items):
                return {None if any(isinstance(i, ast.Starred) for i in items) else len(items)}
            case ast.IfExp(body=chosen, orelse=other):
                return self._row(chosen) | self._row(other)
            case ast.Starred(rows):
                return self._rows(rows)
            case ast.Call(maker) if hasattr(cls := self._object(maker), "_fields"):
                return {len(cls._fields)}
        return {None}

    def _rows(self, node: ast.expr | None) -> Lengths:
        match node:
            case None | ast.Constant(None):
                return set()
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return set().union(*map(self._row, items))
            case ast.ListComp(row) | ast.GeneratorExp(row) | ast.SetComp(row):
                return self._row(row)
            case ast.IfExp(body=one, orelse=other) | ast.BinOp(one, ast.Add(), other):
                return self._rows(one) | self._rows(other)
            case ast.BoolOp(values=parts):
                return set().union(*map(self._rows, parts))
            case ast.Name(name):
                return self._list(name)
            case ast.Call(ast.Attribute(attr="items"), []):
                return {2}
            case ast.Call(callee, arguments):
                return self._called(self._object(callee), arguments)
        return {None}

    def _called(self, callee: Any, arguments: list[ast.expr]) -> Lengths:
        if any(callee is getattr(builtins, name) for name in _PASSING_ON):
            return self._rows(arguments[0]) if arguments else set()
        if callee is zip or callee is enumerate:
            return self._row(ast.Tuple(arguments)) if callee is zip else {2}
        return _rows_of(callee, self._depth + 1)

    def _list(self, name: str) -> Lengths:
        """A local one. Any use of it that is not understood might put a row in."""
        if name in self._open:
            return set()
        self._open.add(name)
        found, uses = Lengths(), 0
        for node in self._inside:
            match node:
                case ast.Assign([ast.Name(own)], rows) | ast.AugAssign(ast.Name(own), _, rows) if (
                    own == name
                ):
                    found, uses = found | self._rows(rows), uses + 1
                case ast.AnnAssign(ast.Name(own), _, rows) if own == name:
                    found, uses = found | self._rows(rows), uses + 1
                case ast.Call(ast.Attribute(ast.Name(own), method), arguments) if own == name:
                    adds = self._rows if method in ("extend", "update") else self._row
                    is_harmless = method in ("sort", "reverse") or not arguments
                    found, uses = found | (set() if is_harmless else adds(arguments[-1])), uses + 1
                case _:
                    uses += sum(getattr(part, "id", "") == name for part in self._only_read(node))
        self._open.discard(name)
        met = sum(isinstance(node, ast.Name) and node.id == name for node in ast.walk(self._node))
        code = self._function.__code__
        is_own = name in self._locals - {*code.co_varnames[: code.co_argcount], *code.co_freevars}
        return found if is_own and uses == met else {None}

    def _only_read(self, node: ast.AST) -> list[Any]:
        match node:
            case ast.Return(value) | ast.YieldFrom(value) | ast.UnaryOp(_, value) | ast.If(value):
                return [value]
            case ast.IfExp(test, chosen, other):
                return [test, chosen, other]
            case ast.BinOp(left, _, right):
                return [left, right]
            case ast.BoolOp(_, parts):
                return parts
            case ast.Call(ast.Name(callee), parts) if (
                callee in {*_PASSING_ON, "len"} - self._locals
            ):
                return parts
        return []

    def _object(self, node: ast.expr) -> Any:
        """What a name or an attribute stands for, if the game's own making has settled that."""
        match node:
            case ast.Name(name) if name == self._self:
                return self._owner
            case ast.Name(name) if name not in self._locals:
                return self._function.__globals__.get(name, getattr(builtins, name, None))
            case ast.Call(ast.Name("super"), []) if (
                "__class__" in self._function.__code__.co_freevars
            ):
                cells = dict(
                    zip(self._function.__code__.co_freevars, self._function.__closure__ or ())
                )
                return super(cells["__class__"].cell_contents, self._owner)
            case ast.Attribute(holder, name) if (found := self._object(holder)) is not None:
                return (
                    None
                    if isinstance(getattr(type(found), name, None), property)
                    else getattr(found, name, None)
                )
        return None


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """But for those of the functions inside it."""
    for node in ast.iter_child_nodes(function):
        yield node
        if not isinstance(node, ast.FunctionDef | ast.Lambda):
            yield from _own_nodes(node)
