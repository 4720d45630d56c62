"""Find the syntax tree of a function, and make sure that it is the function that runs.

The file may have been edited since it was imported, a line may hold several lambdas, and where
Python kept no source the tree is rebuilt from the bytecode. So each candidate is compiled again,
and counts only if that gives the same program as the function's own bytecode.
"""

import __future__

import ast
import copy
import linecache
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from zermelo.compiler.decompiler.equivalence import same_program

FunctionNode = ast.FunctionDef | ast.Lambda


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
    for text in _texts(filename):
        candidates = _definitions(text, code.co_name == "<lambda>").get(code.co_name, [])
        for node in sorted(candidates, key=lambda n: abs(_first_line(n) - code.co_firstlineno)):
            if _compiles_to(node, code):
                return node, text.split("\n")
    from zermelo.compiler.decompiler.functions import decompile
    from zermelo.compiler.decompiler.text import lines_of

    if (rebuilt := decompile(code)) and _compiles_to(rebuilt, code):
        return rebuilt, lines_of(rebuilt)
    return None


def _texts(filename: str) -> Iterator[str]:
    yield (cached := "".join(linecache.getlines(filename)))
    linecache.checkcache(filename)
    if (fresh := "".join(linecache.getlines(filename))) != cached:
        yield fresh
    if filename == "<string>" and "-c" in sys.orig_argv[:-1]:
        yield sys.orig_argv[sys.orig_argv.index("-c") + 1]


@lru_cache(64)
def _definitions(text: str, with_lambdas: bool) -> dict[str, list[FunctionNode]]:
    found: dict[str, list[FunctionNode]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (RecursionError, SyntaxError, ValueError):
        return found
    for node in ast.walk(tree) if with_lambdas else _statements(tree):
        if isinstance(node, FunctionNode):
            found.setdefault(getattr(node, "name", "<lambda>"), []).append(node)
    return found


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Most nodes are expressions, and no `def` is inside one."""
    for part in ("body", "handlers", "cases", "orelse", "finalbody"):
        for inner in getattr(node, part, ()):
            yield inner
            yield from _statements(inner)


def _first_line(node: FunctionNode) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _compiles_to(node: FunctionNode, code: CodeType) -> bool:
    """Whether the definition, in surroundings like those of `code`, is the same program."""
    module: Any = ast.parse(f"class {_class_name(code.co_qualname) or '_'}:\n def outer(): pass")
    outer = module.body[0].body[0]
    outer.args.args = [ast.copy_location(ast.arg(name), outer) for name in code.co_freevars]
    outer.body = [_bare(node)]
    flags = code.co_flags & __future__.annotations.compiler_flag
    try:
        with warnings.catch_warnings(action="ignore"):
            again = compile(module, "<rules>", "exec", flags, dont_inherit=True)
    except (RecursionError, SyntaxError, TypeError, ValueError):
        return False
    for _ in range(3):  # into the class, the outer function, and the definition
        (again,) = (inner for inner in again.co_consts if isinstance(inner, CodeType))
    return same_program(again, code)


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
