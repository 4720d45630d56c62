"""A call of a Python function is compiled in place, for the arguments that it has there."""

import ast
from dataclasses import dataclass
from types import FunctionType

from zermelo.compiler.core.bailouts import DeadEnd
from zermelo.compiler.core.context import Context, Frame
from zermelo.compiler.core.flow import JoinPoint
from zermelo.compiler.core.values import Closure, Const, Site, Value, is_data
from zermelo.compiler.operations import sequences
from zermelo.compiler.operations.iteration import Body
from zermelo.compiler.syntax import scopes
from zermelo.compiler.syntax.walk import compiles, evaluate, execute
from zermelo.model.source import FunctionNode, Source, source_of

_NO_KEYWORDS = Const({})


@dataclass
class Callee:
    node: FunctionNode
    source: Source
    defaults: dict[str, Value]
    enclosing: Frame | None = None

    @classmethod
    def of(cls, c: Context, function: FunctionType | Closure) -> "Callee":
        if isinstance(function, Closure):
            defaults = dict(zip(function.defaulted, function.captured))
            return cls(function.node, function.frame.source, defaults, function.frame)
        if (source := source_of(function)) is None:
            raise c.bail_out(
                f"the source of {function.__qualname__}() cannot be found, or has changed since "
                "it was loaded",
                "Put the rules in a file, and load it again",
            )
        given = function.__defaults__ or ()
        names = _positional(source.node)[::-1]
        constants = {**dict(zip(names, given[::-1])), **(function.__kwdefaults__ or {})}
        return cls(source.node, source, {name: Const(value) for name, value in constants.items()})

    def bind(
        self, c: Context, arguments: list[Value], keywords: dict[str, Value]
    ) -> dict[str, Value]:
        """The value of each parameter."""
        signature, names = self.node.args, _positional(self.node)
        bound = dict(zip(names, arguments))
        named = [argument.arg for argument in signature.args + signature.kwonlyargs]
        fits = all(name in named and name not in bound for name in keywords)
        bound = self.defaults | bound | keywords
        fits &= all(name in bound for name in names + named)
        if not fits or (len(arguments) > len(names) and not signature.vararg):
            name = getattr(self.node, "name", "lambda")
            if self.source.is_ours:
                raise unsupported_arguments(c, name)
            if signature.kwarg:
                raise c.bail_out(f"**{signature.kwarg.arg} is not compiled", "Name each parameter")
            raise c.raises(f"{name}() is given the wrong arguments")
        if signature.kwarg:
            bound[signature.kwarg.arg] = _NO_KEYWORDS
        if signature.vararg:
            bound[signature.vararg.arg] = sequences.make(c, arguments[len(names) :])
        return dict(sorted(bound.items()))

    def inline(
        self, c: Context, bound: dict[str, Value], site: Site, on_yield: Body | None = None
    ) -> Value:
        names, returned = scopes.local_names(self.node), JoinPoint(c)
        frame = Frame(self.node, self.source, names, c.frame, site, self.enclosing)
        frame.on_return, frame.on_yield = returned, on_yield
        c.variables |= {(frame, name): value for name, value in bound.items()}
        body = self.node.body
        with c.inside(frame):
            returned.follow(
                lambda: execute(c, body) if isinstance(body, list) else evaluate(c, body)
            )
        result = returned.open()
        if is_data(result):  # otherwise it may be a closure or a generator that still reads them
            scopes.forget(c, frame)
        return result


def unsupported_arguments(c: Context, idiom: str) -> DeadEnd:
    reason = f"{idiom.strip('_')}() is not compiled with these arguments"
    return c.bail_out(reason, "Leave out the optional ones, and do their part in a line of its own")


@compiles(ast.Lambda)
def _lambda(c: Context, node: FunctionNode) -> Value:
    signature, names = node.args, _positional(node)
    pairs = [
        *zip(names[len(names) - len(signature.defaults) :], signature.defaults),
        *zip((argument.arg for argument in signature.kwonlyargs), signature.kw_defaults),
    ]
    defaults = {name: evaluate(c, value) for name, value in pairs if value}
    return Closure(tuple(defaults.values()), node, c.frame, tuple(defaults))


@compiles(ast.FunctionDef)
def _define(c: Context, node: ast.FunctionDef) -> None:
    hidden = {parameter.name for parameter in getattr(node, "type_params", ())}
    inside = (part for statement in node.body for part in ast.walk(statement))
    if hidden and any(isinstance(part, ast.Name) and part.id in hidden for part in inside):
        raise c.bail_out(f"{node.name}() names a type parameter", "Define it outside the function")
    decorators = [evaluate(c, decorator) for decorator in node.decorator_list]
    function = _lambda(c, node)
    for decorator in reversed(decorators):
        function = c.call(decorator, [function])
    scopes.write(c, node.name, function)


def _positional(node: FunctionNode) -> list[str]:
    return [argument.arg for argument in node.args.posonlyargs + node.args.args]
