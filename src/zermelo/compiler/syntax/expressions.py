"""Expressions."""

import ast
import operator
from collections.abc import Sequence

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import branch, cases
from zermelo.compiler.core.values import NONE, Const, Scalar, Tuple, Value
from zermelo.compiler.operations import access, comparison, iteration, laws, operators, sequences
from zermelo.compiler.operations.numbers import Operator
from zermelo.compiler.operations.operators import boolean, truth
from zermelo.compiler.syntax import scopes
from zermelo.compiler.syntax.walk import compiles, evaluate

OPERATORS: dict[type, Operator] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.MatMult: operator.matmul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def condition(c: Context, node: ast.expr) -> Scalar:
    """An expression of which only the truth matters."""
    if not isinstance(node, ast.BoolOp):
        return truth(c, evaluate(c, node))
    first, *rest = node.values
    tail = rest[0] if len(rest) == 1 else ast.BoolOp(node.op, rest)
    is_and = isinstance(node.op, ast.And)
    paths = [lambda: boolean(condition(c, tail)), lambda: Const(not is_and)]
    return truth(c, branch(c, condition(c, first), *(paths if is_and else paths[::-1])))


def displayed(c: Context, nodes: Sequence[ast.expr], cls: type = tuple) -> Value:
    """The items of `(a, *b, c)` and its like."""
    pieces: list[Value] = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            pieces.append(iteration.collect(c, evaluate(c, node.value)))
        else:
            pieces.append(Tuple((evaluate(c, node),)))
    return cases(c, pieces, lambda *plain: sequences.make(c, sequences.joined(c, plain), cls))


def slice_bounds(c: Context, node: ast.Slice) -> list[Value]:
    return [evaluate(c, part) if part else NONE for part in (node.lower, node.upper, node.step)]


@compiles(ast.Constant)
def _constant(c: Context, node: ast.Constant) -> Value:
    return Const(node.value)


@compiles(ast.Name)
def _name(c: Context, node: ast.Name) -> Value:
    return scopes.read(c, node.id)


@compiles(ast.NamedExpr)
def _walrus(c: Context, node: ast.NamedExpr) -> Value:
    scopes.write(c, node.target.id, value := evaluate(c, node.value))
    return value


@compiles(ast.Attribute)
def _attribute(c: Context, node: ast.Attribute) -> Value:
    return access.attribute(c, evaluate(c, node.value), scopes.mangled(c, node.attr))


@compiles(ast.Subscript)
def _subscript(c: Context, node: ast.Subscript) -> Value:
    container = evaluate(c, node.value)
    if not isinstance(node.slice, ast.Slice):
        return access.subscript(c, container, evaluate(c, node.slice))
    return access.sliced(c, container, *slice_bounds(c, node.slice))


@compiles(ast.Slice)
def _slice(c: Context, node: ast.Slice) -> Value:
    """One among several indexes."""
    return access.slice_of(c, *slice_bounds(c, node))


@compiles(ast.Tuple, ast.List)
def _display(c: Context, node: ast.Tuple | ast.List) -> Value:
    return displayed(c, node.elts, tuple if isinstance(node, ast.Tuple) else list)


@compiles(ast.Set)
def _set(c: Context, node: ast.Set) -> Value:
    return c.call(Const(set), [displayed(c, node.elts)])


@compiles(ast.UnaryOp)
def _unary(c: Context, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return boolean(c.b.not_(condition(c, node.operand)))
    return operators.unary(c, OPERATORS[type(node.op)], evaluate(c, node.operand))


@compiles(ast.BinOp)
def _binary(c: Context, node: ast.BinOp) -> Value:
    left, right = evaluate(c, node.left), evaluate(c, node.right)
    return operators.binary(c, OPERATORS[type(node.op)], left, right)


@compiles(ast.BoolOp)
def _and_or(c: Context, node: ast.BoolOp) -> Value:
    def chain(nodes: list[ast.expr]) -> Value:
        value = evaluate(c, nodes[0])
        if len(nodes) == 1:
            return value
        paths = [lambda: chain(nodes[1:]), lambda: value]
        return branch(c, truth(c, value), *(paths if is_and else paths[::-1]))

    is_and = isinstance(node.op, ast.And)
    return chain(node.values)


@compiles(ast.IfExp)
def _if(c: Context, node: ast.IfExp) -> Value:
    test = condition(c, node.test)
    return branch(c, test, lambda: evaluate(c, node.body), lambda: evaluate(c, node.orelse))


@compiles(ast.Compare)
def _compare(c: Context, node: ast.Compare) -> Value:
    def chain(left: Value, place: int) -> Value:
        op, operand = node.ops[place], node.comparators[place]
        if isinstance(op, ast.In | ast.NotIn) and isinstance(operand, ast.Set):
            right = displayed(c, operand.elts)  # only membership matters
            for key in (left, right):
                laws.demand_key(c, key)
        else:
            right = evaluate(c, operand)
        result = _comparison(c, op, left, right)
        if place + 1 == len(node.ops):
            return result
        return branch(c, truth(c, result), lambda: chain(right, place + 1), lambda: result)

    return chain(evaluate(c, node.left), 0)


def _comparison(c: Context, op: ast.cmpop, left: Value, right: Value) -> Value:
    if type(op) in OPERATORS:
        return comparison.compare(c, OPERATORS[type(op)], left, right)
    if isinstance(op, ast.Is | ast.IsNot):
        holds = truth(c, comparison.identical(c, left, right))
    else:
        holds = truth(c, access.contains(c, right, left))
    return boolean(holds if isinstance(op, ast.Is | ast.In) else c.b.not_(holds))
