"""The `match` statement."""

import ast
import operator
from collections.abc import Sequence
from functools import partial

from zermelo.compiler.core import tables
from zermelo.compiler.core.context import Context
from zermelo.compiler.core.flow import JoinPoint, branch, cases
from zermelo.compiler.core.values import Const, Scalar, Value, class_of
from zermelo.compiler.operations import access, comparison, iteration, sequences
from zermelo.compiler.operations.inheritance import CONTAINING, as_built_in
from zermelo.compiler.operations.operators import boolean, truth
from zermelo.compiler.syntax import scopes
from zermelo.compiler.syntax.expressions import condition
from zermelo.compiler.syntax.walk import compiles, evaluate, execute

Captures = dict[str, Value]

_UNKNOWN = "this pattern is not compiled", "Write it with if and elif"
_MATCHED_WHOLE = (bool, int, float, str, tuple, list)  # as in `case int(n)`


@compiles(ast.Match)
def _match(c: Context, node: ast.Match) -> None:
    after = JoinPoint(c)

    def attempt(case: ast.match_case, subject: Value, failed: JoinPoint) -> None:
        for name, value in _captures(c, case.pattern, subject, failed).items():
            scopes.write(c, name, value)
        if case.guard:
            _demand(c, condition(c, case.guard), failed)
        execute(c, case.body)

    def whole() -> None:
        subject = evaluate(c, node.subject)
        for case in node.cases:
            failed = JoinPoint(c)
            after.follow(partial(attempt, case, subject, failed))
            failed.open()

    after.follow(whole)
    after.open()


def _demand(c: Context, holds: Scalar, failed: JoinPoint) -> None:
    def fail() -> None:
        raise failed.arrive()

    branch(c, holds, lambda: None, fail)


def _captures(c: Context, pattern: ast.pattern, subject: Value, failed: JoinPoint) -> Captures:
    """Go on if the subject matches, with the names that the pattern binds."""
    inner: list[tuple[ast.pattern, Value]] = []
    found: Captures = {}
    match pattern:
        case ast.MatchValue():
            equal = comparison.compare(c, operator.eq, subject, evaluate(c, pattern.value))
            _demand(c, truth(c, equal), failed)
        case ast.MatchSingleton():
            _demand(c, truth(c, comparison.identical(c, subject, Const(pattern.value))), failed)
        case ast.MatchAs() | ast.MatchStar():
            inner = [(nested, subject)] if (nested := getattr(pattern, "pattern", None)) else []
            found = {pattern.name: subject} if pattern.name else {}
        case ast.MatchOr():
            found = _either(c, pattern, subject, failed)
        case ast.MatchSequence():
            inner = list(zip(pattern.patterns, _items(c, pattern, subject, failed)))
        case ast.MatchClass():
            nested_patterns = [*pattern.patterns, *pattern.kwd_patterns]
            inner = list(zip(nested_patterns, _fields(c, pattern, subject, failed)))
        case _:
            raise c.bail_out(*_UNKNOWN)
    for nested, value in inner:
        found |= _captures(c, nested, value, failed)
    return found


def _either(c: Context, pattern: ast.MatchOr, subject: Value, failed: JoinPoint) -> Captures:
    matched = JoinPoint(c)
    names = sorted({name for inner in ast.walk(pattern) if (name := getattr(inner, "name", ""))})

    def attempt(option: ast.pattern, otherwise: JoinPoint) -> Value:
        found = _captures(c, option, subject, otherwise)
        return sequences.make(c, [found[name] for name in names])

    def whole() -> Value:
        for option in pattern.patterns[:-1]:
            otherwise = JoinPoint(c)
            matched.follow(partial(attempt, option, otherwise))
            otherwise.open()
        return attempt(pattern.patterns[-1], failed)

    matched.follow(whole)
    return dict(zip(names, iteration.unpack(c, matched.open(), len(names))))


def _items(
    c: Context, pattern: ast.MatchSequence, subject: Value, failed: JoinPoint
) -> list[Value]:
    count = len(pattern.patterns)
    star = next((i for i, p in enumerate(pattern.patterns) if isinstance(p, ast.MatchStar)), None)

    def fits(value: Value) -> Value:
        if tables.is_mixed(value):
            return cases(c, [tables.by_class(c, value)], fits)
        cls = class_of(value) or object
        if not issubclass(cls, Sequence) or issubclass(cls, str | bytes | bytearray):
            return Const(False)
        value = as_built_in(c, value, *CONTAINING)
        if not sequences.is_sequence(value):
            raise c.bail_out(*_UNKNOWN)
        low, high = (count, count) if star is None else (count - 1, 1 << 62)
        return boolean(c.b.within(sequences.length(c, value), low, high))

    _demand(c, truth(c, cases(c, [subject], fits)), failed)
    shape = (count, None) if star is None else (star, count - star - 1)
    return iteration.unpack(c, subject, *shape)


def _fields(c: Context, pattern: ast.MatchClass, subject: Value, failed: JoinPoint) -> list[Value]:
    cls, count = evaluate(c, pattern.cls), len(pattern.patterns)
    if not isinstance(cls, Const):
        raise c.bail_out(*_UNKNOWN)
    _demand(c, truth(c, c.call(Const(isinstance), [subject, cls])), failed)
    whole = [subject] if count and cls.obj in _MATCHED_WHOLE else []
    names = getattr(cls.obj, "__match_args__", ())[:count]
    if len(whole) + len(names) < count:
        raise c.raises("the pattern has too many fields")
    return whole + [access.attribute(c, subject, name) for name in (*names, *pattern.kwd_attrs)]
