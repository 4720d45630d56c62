"""What a function's code names, and its text without what cannot change its answers."""

import ast
import dis
import re
from functools import lru_cache
from itertools import takewhile
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from zermelo.model.introspection import codes_in
from zermelo.model.source import source_of

_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_ATTRIBUTE = ("LOAD_ATTR", "LOAD_METHOD")
_NO_EFFECT = ("annotation", "ctx", "kind", "returns", "type_comment", "type_params")


class Mentions(NamedTuple):
    names: frozenset[str]  # of globals and attributes alike
    paths: list[tuple[str, ...]]  # each global that it reads, with the attributes after it
    imports: list[tuple[str, tuple[str, ...], int]]  # the module, the names taken, and the level


@lru_cache(4096)
def mentions(code: CodeType) -> Mentions:
    names, paths, imports = set[str](), set(), []
    for inner in codes_in(code):
        names.update(inner.co_names)
        steps = [step for step in dis.get_instructions(inner) if step.opname != "EXTENDED_ARG"]
        for at, step in enumerate(steps):
            if step.opname in _GLOBAL:
                dotted = takewhile(lambda after: after.opname in _ATTRIBUTE, steps[at + 1 : at + 5])
                paths.add((step.argval, *(after.argval for after in dotted)))
            elif step.opname == "IMPORT_NAME":
                imports.append((step.argval, steps[at - 1].argval or (), steps[at - 2].argval))
            elif step.opname == "MATCH_CLASS":  # the attributes that the pattern reads
                names.update(re.findall(r"\w+", str(steps[at - 1].argval)))
    return Mentions(frozenset(names), sorted(paths), imports)


def syntax(function: FunctionType) -> str:
    """The same under any Python, if its source can be found. Its defaults are left out."""
    if (source := source_of(function)) is None:
        return bytecode(function)
    given, code = source.node.args, function.__code__
    arguments = given.posonlyargs, given.args, given.vararg, given.kwonlyargs, given.kwarg
    # The class that it was written in gives its private names their meaning.
    private = sorted(name for name in mentions(code).names if re.fullmatch(r"_\w+__\w*[^_]", name))
    return repr([*map(_bare, (*arguments, source.node.body)), private])


def bytecode(function: FunctionType) -> str:
    """Quick to find, but it differs from one Python to the next."""
    parts = []
    for code in codes_in(function.__code__):
        plain = (c for c in code.co_consts if not isinstance(c, CodeType))
        constants = [sorted(map(repr, c)) if isinstance(c, frozenset) else _bare(c) for c in plain]
        signature = code.co_argcount, code.co_kwonlyargcount, code.co_varnames, code.co_freevars
        parts.append((code.co_code, code.co_exceptiontable, code.co_names, constants, signature))
    return repr(parts)


def _bare(node: Any) -> Any:
    """Not `ast.dump` or `ast.unparse`, whose text each version of Python changes."""
    if isinstance(node, list):
        return [_bare(item) for item in node if not _is_idle(item)]
    if isinstance(node, ast.AST):
        fields = sorted((name, _bare(value)) for name, value in ast.iter_fields(node))
        kept = (item for item in fields if item[0] not in _NO_EFFECT and item[1] not in (None, []))
        return type(node).__name__, *kept
    return ("int", hex(node)) if type(node) is int else node  # a long one has no decimal text


def _is_idle(node: Any) -> bool:
    """A docstring, or `pass`."""
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)
