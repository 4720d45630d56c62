"""The solver has no use for a move's label, so a label may be anything, and costs nothing."""

import ast
from functools import lru_cache

from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.values import NONE, Opaque, Value, can_change, is_data
from zermelo.compiler.operations import sequences
from zermelo.compiler.syntax import scopes
from zermelo.compiler.syntax.walk import evaluate, shortcut

_LABEL = Opaque(
    "the rules read a move's label, which compiled code skips", "Assign it to a variable first"
)
_READERS = {"abs", "chr", "divmod", "len", "list", "repr", "sorted", "str", "sum", "tuple"}


@shortcut(ast.Yield)
def _yield_move(c: Context, node: ast.Yield) -> Value | None:
    """In `moves` and `outcomes` themselves, `yield label, position` skips the label."""
    frame, pair = scopes.current(c), node.value
    if not (frame.on_yield and isinstance(pair, ast.Tuple) and _gives_moves(c)):
        return None
    if c.facts.reads_labels or not _can_skip_first(c, pair):
        return None
    frame.on_yield(sequences.make(c, [_LABEL, *_rest(c, pair)]))
    return NONE


def _gives_moves(c: Context) -> bool:
    """Whether this is the method that was asked, or the user's own behind one that thaws."""
    own, *callers = c.frames()
    if (name := getattr(own.node, "name", "")) == "positions":  # a position may be a pair
        return False
    is_named = name in ("moves", "outcomes") and not own.source.is_ours
    return not callers or (is_named and all(caller.source.is_ours for caller in callers))


@shortcut(ast.Tuple)
def _pair(c: Context, node: ast.Tuple) -> Value | None:
    """Elsewhere any pair may be a move, so its first item is put off if it does not compile."""
    if not node.elts or isinstance(node.elts[0], ast.Name) or not _can_skip_first(c, node):
        return None
    mark = c.mark()
    try:
        first = evaluate(c, node.elts[0])
    except DeadEnd:
        if (bailout := c.last_bailout) is None or not isinstance(bailout.remedy, str):
            raise
        c.rollback(mark)
        first = Opaque(bailout.reason, bailout.remedy, bailout.place)
    return sequences.make(c, [first, *_rest(c, node)])


def _rest(c: Context, node: ast.Tuple) -> list[Value]:
    """The position, and any weight and reward."""
    return [evaluate(c, item) for item in node.elts[1:]]


def _can_skip_first(c: Context, node: ast.Tuple) -> bool:
    """Whether it is a pair whose first item can be left out with no effect on the rest."""
    if (found := _names_in_label(node)) is None or c.is_in_try():
        return False
    names, only_reads = found
    values = [c.variables.get((scopes.owner_of(c.frame, name), name), NONE) for name in names]
    return all(map(is_data, values)) and (only_reads or not any(map(can_change, values)))


@lru_cache(4096)
def _names_in_label(node: ast.Tuple) -> tuple[list[str], bool] | None:
    """The names in a pair's first item, and whether each call in it only reads its arguments."""
    if len(node.elts) not in (2, 3, 4) or any(isinstance(item, ast.Starred) for item in node.elts):
        return None
    inside = list(ast.walk(node.elts[0]))
    if any(isinstance(inner, ast.NamedExpr | ast.Yield | ast.YieldFrom) for inner in inside):
        return None
    names = [inner.id for inner in inside if isinstance(inner, ast.Name)]
    return names, all(_only_reads(inner) for inner in inside if isinstance(inner, ast.Call))


def _only_reads(call: ast.Call) -> bool:
    match call:
        case ast.Call(ast.Name("map"), [ast.Name("str" | "repr"), _]):
            return True
        case ast.Call(ast.Name(name), keywords=[]):
            return name in _READERS
        case ast.Call(ast.Attribute(ast.Constant())):  # such as "-".join(...)
            return True
    return False
