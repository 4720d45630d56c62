"""`board[:i] + (piece,) + board[i + 1:]` changes one cell, and keeps the board in registers."""

import ast

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import LONGEST_TUPLE, Const, Int, Tuple, Value
from zermelo.compiler.operations import sequences
from zermelo.compiler.operations.inheritance import as_built_in
from zermelo.compiler.syntax.walk import evaluate, shortcut


@shortcut(ast.BinOp)
def _splice(c: Context, node: ast.BinOp) -> Value | None:
    match node:
        case ast.BinOp(
            ast.BinOp(ast.Subscript(row, ast.Slice(None, ast.expr() as at, None)), ast.Add(), new),
            ast.Add(),
            ast.Subscript(
                same, ast.Slice(ast.BinOp(again, ast.Add(), ast.Constant(1)), None, None)
            ),
        ) if _are_same(row, same) and _are_same(at, again):
            mark = c.mark()
            if result := _with_item(c, evaluate(c, row), evaluate(c, at), evaluate(c, new)):
                return result
            c.rollback(mark)
    return None


def _are_same(a: ast.expr, b: ast.expr) -> bool:
    has_effects = any(isinstance(inner, ast.Call | ast.NamedExpr) for inner in ast.walk(a))
    return ast.dump(a) == ast.dump(b) and not has_effects


def _with_item(c: Context, row: Value, at: Value, new: Value) -> Value | None:
    row, new = as_built_in(c, row, "__getitem__"), as_built_in(c, new, "__radd__")
    cls = sequences.kind_of(row)
    if cls and isinstance(row, Const) and len(row.obj) <= LONGEST_TUPLE:
        row = sequences.contents(c, row)
    if not (isinstance(row, Tuple) and isinstance(at, Int) and cls in (tuple, str)):
        return None
    if sequences.kind_of(new) is not cls:
        return None
    if sequences.length(c, new).known != 1:
        return None
    inside = c.b.within(at.ir, 0, len(row.items) - 1)
    c.require(inside, "in x[:i] + (v,) + x[i + 1:], i is outside x", "Use a list, and assign to it")
    item = sequences.item(c, new, c.integer(0))
    items = static_types.replaced(c, row.items, at.ir.narrowed(0, len(row.items) - 1), item)
    return sequences.make(c, items, cls or tuple)
