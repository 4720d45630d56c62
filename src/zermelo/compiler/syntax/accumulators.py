"""Statements that add to a sum, a maximum or a flag. A loop may run those in any order."""

import ast
from collections.abc import Hashable
from functools import lru_cache

from zermelo.compiler.core.context import Frame
from zermelo.compiler.core.values import Const

_SUMS = {
    ast.Add: "+",
    ast.Sub: "+",
    ast.Mult: "*",
    ast.BitOr: "|",
    ast.BitAnd: "&",
    ast.BitXor: "^",
}
_EXTREMES = {ast.Gt: "max", ast.GtE: "max", ast.Lt: "min", ast.LtE: "min"}


def role_of(frame: Frame, name: str) -> Hashable:
    """What the present use of a variable is part of, or None. For a flag, that is its constant."""
    own, role = _roles(frame.node).get(frame.at, (None, None))
    is_hidden = role in ("max", "min") and role in {
        *frame.names,
        *frame.source.function.__globals__,
    }
    return role if own == name and not is_hidden else None


@lru_cache(4096)
def _roles(function: ast.AST) -> dict[ast.AST, tuple[str, Hashable]]:
    """By the statement that sets a variable, and the name in it that reads that."""
    found: dict[ast.AST, tuple[str, Hashable]] = {}
    for node in ast.walk(function):
        match node:
            case ast.AugAssign(ast.Name(name), op) if type(op) in _SUMS:
                found[node] = name, _SUMS[type(op)]
            case ast.Assign([ast.Name(name)], ast.Constant(constant)):
                found[node] = name, Const(constant)
            case ast.Assign([ast.Name(name)], ast.BinOp(ast.Name() as old, op)) if (
                old.id == name and type(op) in _SUMS
            ):
                found[node] = found[old] = name, _SUMS[type(op)]
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Name("max" | "min" as how), [_, _] as pair, [])
            ):
                for old in (one for one in pair if isinstance(one, ast.Name) and one.id == name):
                    found[node] = found[old] = name, how
            case ast.If(
                ast.Compare(ast.Name(new), [test], [ast.Name() as old]),
                [ast.Assign([ast.Name(name)], ast.Name(given)) as statement],
                [],
            ) if (old.id, given) == (name, new) and type(test) in _EXTREMES:
                found[statement] = found[old] = name, _EXTREMES[type(test)]
    return found
