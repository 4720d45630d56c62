"""Text that is made from numbers: f-strings, `str`, `format` and `%`.

Most such text is only a move's label, and is left unmade. If the rules read any, each int becomes
a Pick among those that it could be, so that its text is looked up in a table.
"""

import ast
import operator
import re
import string
from collections.abc import Callable, Sequence
from typing import Any

from zermelo.compiler.core import static_types
from zermelo.compiler.core.bailouts import Cause
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import cases_or_opaque
from zermelo.compiler.core.values import Bool, Const, Int, Options, Pick, Tuple, Value, class_of
from zermelo.compiler.operations import numbers, sequences
from zermelo.compiler.operations.folding import fold
from zermelo.compiler.operations.operators import TEXT
from zermelo.compiler.operations.rewrites import primitive
from zermelo.compiler.syntax.walk import compiles, evaluate

_FEW = 128  # an int that is known to be one of so many needs no test
_CONVERTERS: dict[str | None, Callable[[Any], Any]] = {"r": repr, "s": str, "a": ascii}


def _text_of(c: Context, function: Callable[..., str], *values: Value) -> Value:
    def plain(*values: Value) -> Value:
        return fold(c, function, [_as_pick(c, value, function) for value in values]) or TEXT

    if not c.facts.reads_text:
        return fold(c, function, values) or TEXT
    return cases_or_opaque(c, values, plain)


def _as_pick(c: Context, value: Value, function: Callable[..., str]) -> Value:
    if not isinstance(value, Int | Bool):
        return value
    number, c.tests_class_of_int = numbers.integer_of(c, value), c.place()
    options = range(number.low, number.high + 1)
    if number.high - number.low >= _FEW:
        options = range(_FEW) if function is chr else c.widths.numerals
        options = range(max(options[0], number.low), min(options[-1], number.high) + 1) or options
    fits = c.b.within(number, options[0], options[-1])
    c.require(fits, "a number that is written as text is too long", Cause.NUMERAL)
    place = c.b.sub(number.narrowed(options[0], options[-1]), c.integer(options[0]))
    return Pick(Options(list(map(value.cls, options))), place)


def _joined(c: Context, parts: Sequence[Value]) -> Value:
    def plain(*parts: Value) -> Value:
        pieces = [sequences.contents(c, part) for part in parts]
        return sequences.make(c, sequences.joined(c, pieces), str)

    if not all(class_of(part) is str for part in parts) and not c.facts.reads_text:
        return TEXT
    is_few = sum(isinstance(part, Pick) for part in parts) < 2 or not c.facts.reads_text
    return (fold(c, _concatenated, parts) if is_few else None) or cases_or_opaque(c, parts, plain)


def _field(c: Context, value: Value, conversion: str | None, spec: Value) -> Value:
    if class_of(value) is str and conversion in (None, "s") and spec == Const(""):
        return value
    if not (isinstance(value, Const) or c.facts.reads_text):
        return TEXT
    return _text_of(c, _format, value, Const(conversion), spec)


def _making_text(function: Any) -> None:
    def make(c: Context, *arguments: Value) -> Value:
        if function is str and len(arguments) == 1 and class_of(arguments[0]) is str:
            return arguments[0]
        return _text_of(c, function, *arguments)

    primitive(function)(make)


for _function in (str, repr, format, chr, bin, hex):
    _making_text(_function)


@compiles(ast.JoinedStr)
def _f_string(c: Context, node: ast.JoinedStr) -> Value:
    return _joined(c, [evaluate(c, part) for part in node.values])


@compiles(ast.FormattedValue)
def _formatted(c: Context, node: ast.FormattedValue) -> Value:
    value = evaluate(c, node.value)
    spec = evaluate(c, node.format_spec) if node.format_spec else Const("")
    return _field(c, value, chr(node.conversion) if node.conversion > 0 else None, spec)


@primitive((str, "format"))
def format_(c: Context, template: Value, /, *arguments: Value, **named: Value) -> Value:
    if not (isinstance(template, Const) and c.facts.reads_text):
        return (None if named else fold(c, str.format, [template, *arguments])) or TEXT
    given = named | {str(place): value for place, value in enumerate(arguments)}
    fields, parts = list(string.Formatter().parse(template.obj)), list[Value]()
    is_counted = all(not name for _, name, _, _ in fields)
    for place, (literal, name, spec, conversion) in enumerate(fields):
        parts.append(Const(literal))
        if name is not None:
            count = sum(field[1] is not None for field in fields[:place])
            if (key := str(count) if is_counted else name) not in given or "{" in (spec or ""):
                return TEXT
            parts.append(_field(c, given[key], conversion, Const(spec)))
    return _joined(c, parts)


@primitive((str, operator.mod))
def percent(c: Context, template: Value, given: Value) -> Value:
    if not (isinstance(template, Const) and c.facts.reads_text):
        return TEXT
    row = static_types.opened(given)
    values = row.items if isinstance(row, Tuple) and issubclass(row.cls, tuple) else (given,)
    literals = re.split(pattern := r"%[-+ 0]?\d*[dis]", template.obj)
    if len(literals) != len(values) + 1 or "%" in "".join(literals):
        return TEXT
    parts: list[Value] = [Const(literals[0])]
    for spec, value, literal in zip(re.findall(pattern, template.obj), values, literals[1:]):
        is_whole = spec == "%s" and class_of(value) is str
        parts += [value if is_whole else _text_of(c, _percent, Const(spec), value), Const(literal)]
    return _joined(c, parts)


def _concatenated(*texts: str) -> str:
    return "".join(texts)


def _format(constant: Any, conversion: str | None, spec: str) -> str:
    return format(_CONVERTERS[conversion](constant) if conversion else constant, spec)


def _percent(spec: str, constant: Any) -> str:
    return spec % (constant,)
