"""Statements."""

import ast
import importlib
import operator

from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch, cases, each_variant, loop, needed
from zermelo.compiler.core.values import (
    NONE,
    UNBOUND,
    Const,
    Opaque,
    Value,
    class_of,
    classes_of,
    describe,
)
from zermelo.compiler.operations import access, iteration, operators
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.rewrites import idiom_for
from zermelo.compiler.operations.special import defines
from zermelo.compiler.syntax import scopes
from zermelo.compiler.syntax.expressions import OPERATORS, condition, slice_bounds
from zermelo.compiler.syntax.walk import compiles, evaluate, execute


def assign(c: Context, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            scopes.write(c, target.id, value)
        case ast.Tuple(elts=targets) | ast.List(elts=targets):
            star = next((i for i, t in enumerate(targets) if isinstance(t, ast.Starred)), None)
            shape = (len(targets), None) if star is None else (star, len(targets) - star - 1)
            for inner, item in zip(targets, iteration.unpack(c, value, *shape)):
                assign(c, inner.value if isinstance(inner, ast.Starred) else inner, item)
        case ast.Subscript(slice=ast.Slice() as bounds):
            _set_slice(c, evaluate(c, target.value), slice_bounds(c, bounds), value)
        case ast.Subscript():
            access.set_item(c, evaluate(c, target.value), evaluate(c, target.slice), value)
        case ast.Attribute():
            access.set_attribute(
                c, evaluate(c, target.value), scopes.mangled(c, target.attr), value
            )


def _set_slice(c: Context, container: Value, bounds: list[Value], value: Value) -> None:
    def plain(container: Value) -> None:
        operators.by_idiom(c, "set slice", [container, *bounds, value], "assigning to a slice")

    cases(c, [container], plain)


@compiles(ast.Expr)
def _expression(c: Context, node: ast.Expr) -> None:
    evaluate(c, node.value)


@compiles(ast.Pass, ast.Global, ast.Nonlocal)
def _nothing(c: Context, node: ast.stmt) -> None:
    pass


@compiles(ast.Assign, ast.AnnAssign)
def _assign(c: Context, node: ast.Assign | ast.AnnAssign) -> None:
    if node.value:
        value = evaluate(c, node.value)
        for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
            assign(c, target, value)


@compiles(ast.AugAssign)
def _update(c: Context, node: ast.AugAssign) -> None:
    op, target = OPERATORS[type(node.op)], node.target

    def updated(old: Value) -> Value:
        operand = evaluate(c, node.value)

        def plain(old: Value) -> Value:
            if isinstance(old, Opaque) and not old.is_text:  # it may be a list with other names
                raise needed(c, old)
            name = f"__i{op.__name__.rstrip('_')}__"
            if not any(defines(cls, name) for cls in classes_of(old)):
                return operators.binary(c, op, old, operand)
            # Python asks the operand for __radd__ before it lets a list extend itself.
            is_reflected = class_of(old) is list and any(
                defines(cls, "__radd__") for cls in classes_of(operand)
            )
            if not idiom_for(class_of(old), name) or (op is operator.add and is_reflected):
                reason = f"{operators.SYMBOLS[op]}= changes {describe(old)} in place"
                raise c.bail_out(reason, f"Write x = x {operators.SYMBOLS[op]} y")
            return operators.by_idiom(c, name, [old, operand], "changing in place")

        return each_variant(c, [old], plain)

    if isinstance(target, ast.Name):
        scopes.write(c, target.id, updated(scopes.read(c, target.id)))
    elif isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice):
        container, index = evaluate(c, target.value), evaluate(c, target.slice)
        access.set_item(c, container, index, updated(access.subscript(c, container, index)))
    elif isinstance(target, ast.Subscript):
        container, bounds = evaluate(c, target.value), slice_bounds(c, target.slice)  # type: ignore[arg-type]
        _set_slice(c, container, bounds, updated(access.sliced(c, container, *bounds)))
    else:
        owner, name = evaluate(c, target.value), scopes.mangled(c, target.attr)
        access.set_attribute(c, owner, name, updated(access.attribute(c, owner, name)))


@compiles(ast.Delete)
def _delete(c: Context, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name):
            scopes.read(c, target.id)
            scopes.write(c, target.id, UNBOUND)
        elif isinstance(target, ast.Subscript):
            container = evaluate(c, target.value)
            if isinstance(target.slice, ast.Slice):
                operands = [container, *slice_bounds(c, target.slice), Const(())]
                operators.by_idiom(c, "set slice", operands, "deleting a slice")
            else:
                operands = [container, evaluate(c, target.slice)]
                operators.by_idiom(c, operator.delitem, operands, "del")
        else:
            raise c.bail_out("it deletes an attribute", "Set it to None")


@compiles(ast.If)
def _if(c: Context, node: ast.If) -> None:
    test = condition(c, node.test)
    branch(c, test, lambda: execute(c, node.body), lambda: execute(c, node.orelse))


@compiles(ast.For)
def _for(c: Context, node: ast.For) -> None:
    items, after = evaluate(c, node.iter), JoinPoint(c)

    def each(item: Value) -> None:
        assign(c, node.target, item)
        _round(c, node.body, after)

    def whole() -> None:
        iteration.iterate(c, items, each)
        execute(c, node.orelse)

    after.follow(whole)
    after.open()


@compiles(ast.While)
def _while(c: Context, node: ast.While) -> None:
    exhausted, after = JoinPoint(c), JoinPoint(c)

    def leave() -> None:
        raise exhausted.arrive()

    def once() -> None:
        branch(c, condition(c, node.test), lambda: None, leave)
        c.burn_fuel()
        _round(c, node.body, after)

    def whole() -> None:
        loop(c, once)
        exhausted.open()
        execute(c, node.orelse)

    after.follow(whole)
    after.open()


def _round(c: Context, body: list[ast.stmt], after: JoinPoint) -> None:
    loops, end = scopes.current(c).loops, JoinPoint(c)
    loops.append((after, end))
    try:
        end.follow(lambda: execute(c, body))
    finally:
        loops.pop()
    end.open()


@compiles(ast.Break, ast.Continue)
def _jump(c: Context, node: ast.Break | ast.Continue) -> None:
    raise scopes.current(c).loops[-1][isinstance(node, ast.Continue)].arrive()


@compiles(ast.Return)
def _return(c: Context, node: ast.Return) -> None:
    raise scopes.current(c).on_return.arrive(evaluate(c, node.value) if node.value else NONE)


@compiles(ast.Assert)
def _assert(c: Context, node: ast.Assert) -> None:
    if __debug__:
        c.require(condition(c, node.test), "an assertion fails")


@compiles(ast.Import, ast.ImportFrom)
def _import(c: Context, node: ast.Import | ast.ImportFrom) -> None:
    package = scopes.current(c).source.function.__globals__.get("__package__")

    def imported(alias: ast.alias) -> object:
        if isinstance(node, ast.ImportFrom):
            origin = "." * node.level + (node.module or "")
            return getattr(importlib.import_module(origin, package), alias.name)
        return importlib.import_module(alias.name) if alias.asname else __import__(alias.name)

    for alias in node.names:
        value = fold(c, imported, [Const(alias)]) or NONE
        scopes.write(c, (alias.asname or alias.name).partition(".")[0], value)
