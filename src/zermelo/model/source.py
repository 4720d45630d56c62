"""Find the syntax tree of a function, and make sure that it is the function that runs.

The file may have been edited since it was imported, and a line may hold several lambdas. So each
candidate is compiled again, and counts only if that gives the function's own bytecode.
"""

import __future__

import ast
import copy
import inspect
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from operator import attrgetter
from types import CellType, CodeType, FunctionType
from typing import Any

FunctionNode = ast.FunctionDef | ast.Lambda

_KINDS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_GENERATOR | inspect.CO_COROUTINE
_BYTECODE = attrgetter(
    "co_code", "co_exceptiontable", "co_names", "co_varnames", "co_cellvars", "co_freevars",
    "co_argcount", "co_posonlyargcount", "co_kwonlyargcount",
)  # fmt: skip


@dataclass(frozen=True)
class Source:
    function: FunctionType
    node: FunctionNode
    lines: list[str]

    @property
    def filename(self) -> str:
        return self.function.__code__.co_filename

    @property
    def is_ours(self) -> bool:
        module = self.function.__module__ or ""
        return module.startswith(("zermelo.compiler.", "zermelo.model."))

    @property
    def class_name(self) -> str:
        """Of the class that it was written in, which private names are prefixed with."""
        return _class_name(self.function.__code__.co_qualname)

    def line(self, number: int) -> str:
        return self.lines[number - 1].strip() if 0 < number <= len(self.lines) else ""


def source_of(function: FunctionType) -> Source | None:
    code = function.__code__
    linecache.getlines(code.co_filename, function.__globals__)
    found = _find(code, code.co_filename)
    return found and Source(function, *found)


@lru_cache(4096)
def _find(code: CodeType, filename: str) -> tuple[FunctionNode, list[str]] | None:
    for text in _texts(code, filename):
        candidates = _definitions(text, code.co_name == "<lambda>").get(code.co_name, [])
        for node in sorted(candidates, key=lambda n: abs(_first_line(n) - code.co_firstlineno)):
            # A call to an imported name's method has other bytecode, unless it is in a notebook.
            if any(_compiles_to(node, code, imports) for imports in (_imports(text), [])):
                return node, text.split("\n")
    return None


def _texts(code: CodeType, filename: str) -> Iterator[str]:
    yield (cached := "".join(linecache.getlines(filename)))
    linecache.checkcache(filename)
    if (fresh := "".join(linecache.getlines(filename))) != cached:
        yield fresh
    if filename == "<string>" and "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]
    if filename.startswith("<"):  # from Python 3.13, the prompt keeps what was typed
        # `inspect` looks there only for a function, and one whose module is loaded.
        typed = FunctionType(code, {"__name__": __name__}, closure=_cells(code))
        with suppress(OSError):
            yield "".join(inspect.findsource(typed)[0])


def _cells(code: CodeType) -> tuple[CellType, ...]:
    return tuple(CellType() for _ in code.co_freevars)


@lru_cache(64)
def _parsed(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (RecursionError, SyntaxError, ValueError):
        return ast.parse("")


@lru_cache(64)
def _imports(text: str) -> list[ast.stmt]:
    """A statement that imports each name that the module itself does."""
    statements = _statements(_parsed(text), into_scopes=False)
    found = (node for node in statements if isinstance(node, ast.Import | ast.ImportFrom))
    names = {(alias.asname or alias.name).partition(".")[0] for one in found for alias in one.names}
    return ast.parse("".join(f"import {name}\n" for name in names - {"*"})).body


@lru_cache(64)
def _definitions(text: str, with_lambdas: bool) -> dict[str, list[FunctionNode]]:
    found: dict[str, list[FunctionNode]] = {}
    for node in (ast.walk if with_lambdas else _statements)(_parsed(text)):
        if isinstance(node, FunctionNode):
            found.setdefault(getattr(node, "name", "<lambda>"), []).append(node)
    return found


def _statements(node: ast.AST, into_scopes: bool = True) -> Iterator[ast.AST]:
    """Most nodes are expressions, and no `def` is inside one."""
    for part in ("body", "handlers", "cases", "orelse", "finalbody"):
        for inner in getattr(node, part, ()):
            yield inner
            if into_scopes or not isinstance(inner, ast.FunctionDef | ast.ClassDef):
                yield from _statements(inner, into_scopes)


def _first_line(node: FunctionNode) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _compiles_to(node: FunctionNode, code: CodeType, imports: list[ast.stmt]) -> bool:
    """Whether the definition, in surroundings like those of `code`, is the same program."""
    module: Any = ast.parse(f"class {_class_name(code.co_qualname) or '_'}:\n def outer(): pass")
    outer = module.body[0].body[0]
    outer.args.args = [ast.copy_location(ast.arg(name), outer) for name in code.co_freevars]
    outer.body = [_bare(node)]
    module.body += imports
    flags = code.co_flags & __future__.annotations.compiler_flag
    try:
        with warnings.catch_warnings(action="ignore"):
            again = compile(module, "<rules>", "exec", flags, dont_inherit=True)
    except (RecursionError, SyntaxError, TypeError, ValueError):
        return False
    for _ in range(3):  # into the class, the outer function, and the definition
        (again,) = (inner for inner in again.co_consts if isinstance(inner, CodeType))
    return bool(_exact(again) == _exact(code))


def _exact(value: Any) -> Any:
    """Tells 1 from 1.0 and True, and 0.0 from -0.0. Of code, it leaves out names and lines."""
    if isinstance(value, CodeType):
        return _BYTECODE(value), value.co_flags & _KINDS, _exact(value.co_consts)
    if isinstance(value, tuple | frozenset):
        return type(value)(map(_exact, value))
    return type(value), value if isinstance(value, int) else repr(value)


def _bare(node: FunctionNode) -> ast.stmt:
    """The definition without what runs outside it, and under a name that its body cannot use."""
    bare: Any = copy.copy(node)
    bare.args = signature = copy.deepcopy(node.args)
    signature.defaults, signature.kw_defaults = [], [None] * len(signature.kwonlyargs)
    if isinstance(bare, ast.Lambda):
        return ast.copy_location(ast.Expr(bare), bare)
    for parameter in ast.iter_child_nodes(signature):
        vars(parameter)["annotation"] = None
    bare.name, bare.decorator_list, bare.returns, bare.type_params = "<bare>", [], None, []
    return bare  # type: ignore[no-any-return]


@lru_cache(4096)
def _class_name(qualified_name: str) -> str:
    scopes = qualified_name.split(".")
    pairs = zip(scopes[-2::-1], scopes[:0:-1])
    return next((a for a, b in pairs if b != "<locals>" and a.isidentifier()), "")
