"""Names: which frame each belongs to, and reading and writing them."""

import ast
import builtins
from collections import ChainMap
from functools import lru_cache

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context, Frame
from zermelo.compiler.core.values import UNBOUND, Const, Value
from zermelo.compiler.syntax.accumulators import role_of

COMPREHENSIONS = (ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)


def current(c: Context) -> Frame:
    assert c.frame is not None
    return c.frame


@lru_cache(4096)
def own_nodes(function: ast.AST) -> list[ast.AST]:
    """The nodes of a function's body, without those of functions and loop variables inside it."""
    body = getattr(function, "body", [])
    nodes = list(body) if isinstance(body, list) else [body]
    for node in nodes:
        if isinstance(node, ast.comprehension):
            nodes += [node.iter, *node.ifs]
        elif not isinstance(node, ast.FunctionDef | ast.Lambda | ast.ClassDef | ast.Name):
            nodes += ast.iter_child_nodes(node)
    return nodes


@lru_cache(4096)
def local_names(node: ast.AST) -> frozenset[str]:
    if isinstance(node, COMPREHENSIONS):
        targets = [name for clause in node.generators for name in ast.walk(clause.target)]
        return frozenset(name.id for name in targets if isinstance(name, ast.Name))
    assert isinstance(node, ast.FunctionDef | ast.Lambda)
    names = {arg.arg for arg in ast.iter_child_nodes(node.args) if isinstance(arg, ast.arg)}
    outer: set[str] = set()
    for inner in own_nodes(node):
        match inner:
            case ast.Name(ctx=ast.Store() | ast.Del()):
                names.add(inner.id)
            case ast.alias():
                names.add((inner.asname or inner.name).partition(".")[0])
            case ast.Global() | ast.Nonlocal():
                outer.update(inner.names)
            case _ if isinstance(name := getattr(inner, "name", None), str):
                names.add(name)
    return frozenset(names - outer)


@lru_cache(4096)
def is_generator(node: ast.AST) -> bool:
    return any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in own_nodes(node))


def mangled(c: Context, name: str) -> str:
    owner = current(c).source.class_name.lstrip("_")
    private = name.startswith("__") and not name.endswith("__") and owner
    return f"_{owner}{name}" if private else name


@lru_cache(4096)
def global_names(node: ast.AST) -> frozenset[str]:
    declared = (inner.names for inner in own_nodes(node) if isinstance(inner, ast.Global))
    return frozenset(name for names in declared for name in names)


def owner_of(frame: Frame | None, name: str) -> Frame | None:
    """The frame whose variable this is, as seen from `frame`. None if it is no local."""
    while frame and name not in frame.names:
        frame = None if name in global_names(frame.node) else frame.enclosing
    return frame


def read(c: Context, name: str) -> Value:
    if (frame := owner_of(c.frame, name)) is None:
        return _read_constant(c, mangled(c, name))
    unbound = f"{name} may not have been set"
    _note_use(c, frame, name)
    if (value := c.variables.get((frame, name), UNBOUND)) is UNBOUND:
        c.facts.learnt |= (frame.node, name) not in c.facts.maybe_unbound
        c.facts.maybe_unbound.add((frame.node, name))
        raise c.raises(unbound)
    c.require(static_types.is_bound(c, value), unbound)
    return static_types.bound(c, value)


def write(c: Context, name: str, value: Value) -> None:
    if (frame := owner_of(c.frame, name)) is None:
        raise c.bail_out(
            f"it sets {name}, which outlives the call", "Pass it and return it instead"
        )
    _note_use(c, frame, name)
    c.variables[frame, name] = value


def _note_use(c: Context, owner: Frame, name: str) -> None:
    for loop in c.unordered:
        loop.note_variable((owner, name), role_of(current(c), name))


def forget(c: Context, frame: Frame) -> None:
    for name in frame.names:
        c.variables.pop((frame, name), None)


def _read_constant(c: Context, name: str) -> Value:
    function = current(c).source.function
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or ()))
    try:
        if name in cells:
            return Const(cells[name].cell_contents)
        return Const(ChainMap(function.__globals__, vars(builtins))[name])
    except (KeyError, ValueError):
        raise c.raises(f"{name} is not defined") from None
