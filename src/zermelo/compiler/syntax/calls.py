"""Calls: of the user's functions, of idioms, and of classes."""

import ast
import functools
import inspect
from collections.abc import Hashable
from types import (
    BuiltinMethodType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    MethodWrapperType,
)
from typing import Any

from zermelo.compiler.core import static_types
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases, each_variant, switch
from zermelo.compiler.core.values import (
    NONE,
    Closure,
    Const,
    Method,
    Opaque,
    Pick,
    Stream,
    Tuple,
    Value,
    class_of,
    classes_of,
    describe,
)
from zermelo.compiler.operations import access, caching, iteration
from zermelo.compiler.operations.inheritance import as_built_in, built_in_of, misleads_rewrites
from zermelo.compiler.operations.iteration import Body, new_stream
from zermelo.compiler.operations.rewrites import IDIOMS, Builtin, Idiom, idiom_for
from zermelo.compiler.operations.special import is_users, member, special
from zermelo.compiler.syntax import recursion, scopes
from zermelo.compiler.syntax.functions import Callee, unsupported_arguments
from zermelo.compiler.syntax.generators import in_this_frame
from zermelo.compiler.syntax.walk import compiles, evaluate
from zermelo.model.introspection import CachedFunction

Keywords = dict[str, Value]


@compiles(ast.Call)
def _call(c: Context, node: ast.Call) -> Value:
    def with_arguments(function: Value) -> Value:
        arguments: list[Value] = []
        for argument in node.args:
            if isinstance(argument, ast.Starred):
                arguments += _spread(c, evaluate(c, argument.value))
            else:
                arguments.append(evaluate(c, argument))
        keywords: Keywords = {}
        for keyword in node.keywords:
            value = evaluate(c, keyword.value)
            keywords |= {keyword.arg: value} if keyword.arg else _spread_keywords(c, value)
        return call(c, function, arguments, keywords)

    if not isinstance(node.func, ast.Attribute):
        return with_arguments(evaluate(c, node.func))
    receiver, name = evaluate(c, node.func.value), scopes.mangled(c, node.func.attr)
    return each_variant(c, [receiver], lambda one: with_arguments(access.method(c, one, name)))


def call(c: Context, function: Value, arguments: list[Value], keywords: Keywords) -> Value:
    if isinstance(function, Opaque) and function.is_text:
        for argument in arguments:
            if isinstance(argument, Stream):
                iteration.iterate(c, argument, lambda item: None)  # it may have effects
        return function
    return cases(c, [function], lambda plain: _call_plain(c, plain, arguments, keywords))


def _call_plain(c: Context, function: Value, arguments: list[Value], keywords: Keywords) -> Value:
    match function:
        case Method(captured=(inner, *given)):
            return call(c, inner, [*given, *arguments], keywords)
        case Closure():
            return _call_python(c, function, arguments, keywords)
        case Const():
            return _call_constant(c, function.obj, arguments, keywords)
        case Pick():
            paths = [
                functools.partial(_call_constant, c, option, arguments, keywords)
                for option in function.options.constants
            ]
            return switch(c, function.ir, paths)
    if method := special(function, "__call__"):
        return call(c, method, [function, *arguments], keywords)
    raise c.raises(f"it calls {describe(function)}")


def _call_constant(c: Context, target: Any, arguments: list[Value], keywords: Keywords) -> Value:
    if isinstance(target, Builtin):
        return _call_idiom(c, IDIOMS[target.key], arguments, keywords)
    if callable(target) and isinstance(target, Hashable) and (idiom := _idiom_of(target)):
        return _call_idiom(c, idiom, arguments, keywords)
    if is_users(target):
        return _call_python(c, target, arguments, keywords)
    if isinstance(target, CachedFunction):
        return caching.call_cached(c, Const(target.__wrapped__), arguments, keywords)
    if type(target) is functools.partial:
        given = {name: Const(value) for name, value in target.keywords.items()}
        arguments = [*map(Const, target.args), *arguments]
        return _call_constant(c, target.func, arguments, given | keywords)
    if isinstance(target, MethodType) and is_users(inspect.unwrap(target.__func__)):
        return _call_constant(c, target.__func__, [Const(target.__self__), *arguments], keywords)
    if isinstance(target, MethodType | BuiltinMethodType | MethodWrapperType) and (
        bound := _built_in_method(c, Const(target.__self__), target)
    ):
        return call(c, bound, arguments, keywords)
    is_unbound = isinstance(target, MethodDescriptorType) and arguments  # such as str.upper
    if is_unbound and (bound := _built_in_method(c, arguments[0], target)):
        return call(c, bound, arguments[1:], keywords)
    idiom = IDIOMS[idiom_for(type(target), "call")]
    return _call_idiom(c, idiom, [Const(target), *arguments], keywords)


def _built_in_method(c: Context, receiver: Value, target: Any) -> Value | None:
    """The idiom for a method that the rules hold already, as they do with `super().count`."""
    cls, name = class_of(receiver), getattr(target, "__name__", "")
    if name == "_replace" and access.is_named_tuples(target, name):
        return Method((Const(Builtin((tuple, name))), receiver))
    own = member(built_in_of(cls), name)
    is_bound = isinstance(receiver, Const) and hasattr(own, "__get__") and own is not target
    if target != (own.__get__(receiver.obj, cls) if is_bound else own):  # type: ignore[attr-defined]
        return None
    return access.idiom_method(as_built_in(c, receiver), name)


def _idiom_of(target: Hashable) -> Idiom | None:
    try:
        return IDIOMS.get(target)
    except TypeError:  # a frozen dataclass that holds a list, say
        return None


def _call_idiom(c: Context, idiom: Idiom, arguments: list[Value], keywords: Keywords) -> Value:
    function: Any = idiom.function
    if idiom.signature is None:
        return _call_python(c, function, arguments, keywords)
    try:
        idiom.signature.bind(c, *arguments, **keywords)
    except TypeError:
        raise unsupported_arguments(c, function.__name__) from None
    return function(c, *arguments, **keywords) or NONE


def _call_python(
    c: Context, function: FunctionType | Closure, arguments: list[Value], keywords: Keywords
) -> Value:
    callee = Callee.of(c, function)
    bound, site = callee.bind(c, arguments, keywords), c.site()
    if callee.source.is_ours:
        for cls in (cls for value in bound.values() for cls in classes_of(value)):
            if misleads_rewrites(cls):
                reason = f"a built-in is given {cls.__name__}, which overrides special methods"
                raise c.bail_out(reason, f"Give it a plain {built_in_of(cls).__name__}")

    def run(on_yield: Body | None, *values: Value) -> Value:
        consume, given = on_yield and in_this_frame(c, on_yield), dict(zip(bound, values))
        if root := recursion.outermost_call(c, callee):
            return recursion.call_recursively(c, callee, given, root.path, consume)
        return callee.inline(c, given, site, consume)

    values = tuple(bound.values())
    if not scopes.is_generator(callee.node):
        return run(None, *values)
    pure = callee.source.is_ours and all(map(iteration.is_steady, values))
    stream = Stream(values, run, pure, all(iteration.is_ordered(c, value) for value in values))
    return new_stream(c, iteration.watching(c, stream) if callee.source.is_ours else stream)


def _spread(c: Context, value: Value) -> list[Value]:
    items = static_types.opened(iteration.collect(c, value))
    if not isinstance(items, Tuple):
        reason = "* in a call is given a sequence whose length is not known beforehand"
        raise c.bail_out(reason, "Unpack it into names first, or pass it whole")
    return list(items.items)


def _spread_keywords(c: Context, value: Value) -> Keywords:
    if not isinstance(value, Const) or type(value.obj) is not dict:
        raise c.bail_out("** in a call is given a dict that is not constant", "Name each argument")
    return {name: Const(constant) for name, constant in value.obj.items()}
