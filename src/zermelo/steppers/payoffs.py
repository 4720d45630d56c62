"""The payoffs that a game can pay, read from its `payoff` and `stuck` without playing it.

A search that has found a win must know that no greater one exists, or it has to look everywhere.

The compiler cannot serve here: it knows only what is paid where its code does not bail out, and for
the positions that fit a key's layout. This reads every `return`, whatever leads to it.
"""

import ast
import operator
from collections.abc import Callable
from itertools import product
from types import FunctionType
from typing import Any

from zermelo.graphs.game import GraphGame
from zermelo.model.game import Game
from zermelo.model.numbers import as_payoff
from zermelo.model.rewards import gives_rewards
from zermelo.model.source import source_of
from zermelo.model.types import Payoff
from zermelo.model.variants.base import Variant

_MOST_NUMBERS, _DEEPEST_CALL = 64, 8
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}


def possible_payoffs(game: Game) -> list[Payoff] | None:
    """In ascending order, with 0, and perhaps some that are never paid. None if it is not plain.

    With rewards a value need not be a payoff, so then too it is None.
    """
    if isinstance(game, Variant):
        inner = None if game.has_rewards else possible_payoffs(game.game)
        return inner and sorted({0, *game.payoffs(inner)})
    if isinstance(game, GraphGame):
        graph = game.graph
        paid = [graph.numbers[place] for place in set(graph.payoffs.tolist()) if place >= 0]
        stuck = ((graph.payoffs < 0) & (graph.first[1:] == graph.first[:-1])).any()
        return None if len(graph.rewards) else sorted({0, *paid, *((-1, 1) if stuck else ())})
    if gives_rewards(game) is not False:
        return None
    try:
        given = _Method(game, "payoff", 0).results() | _Method(game, "stuck", 0).results()
        return sorted({0, *(as_payoff(number) or 0 for number in given)})
    except (TypeError, ValueError):
        return None


class _Method:
    """Raises ValueError wherever it cannot be sure."""

    def __init__(self, game: Game, name: str, depth: int) -> None:
        method: Any = getattr(game, name, None)
        function = getattr(method, "__func__", None)
        is_plain = isinstance(function, FunctionType) and method.__self__ is game
        if not is_plain or depth > _DEEPEST_CALL or not (source := source_of(function)):  # type: ignore[arg-type]
            raise ValueError(name)
        self._game, self._depth, self._node = game, depth, source.node
        self._globals, code = source.function.__globals__, source.function.__code__
        self._locals = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self._self = code.co_varnames[0] if code.co_argcount else None

    def results(self) -> set[Any]:
        if isinstance(self._node, ast.Lambda):
            return self._numbers(self._node.body)
        returns = [n.value for n in ast.walk(self._node) if isinstance(n, ast.Return) and n.value]
        return {None}.union(*map(self._numbers, returns))

    def _numbers(self, node: ast.expr) -> set[Any]:
        match node:
            case ast.Constant(number):
                return {number}
            case ast.Name(name) if name.isupper() and name not in self._locals:
                return {self._globals.get(name, name)}
            case ast.IfExp(body=chosen, orelse=other):
                return self._numbers(chosen) | self._numbers(other)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return self._combined(op, operand)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return self._combined(op, left, right)
            case ast.Call(ast.Attribute(ast.Name(owner), name)) if owner == self._self:
                if name == "turn":
                    return {0, 1}
                return _Method(self._game, name, self._depth + 1).results()
        raise ValueError(node)

    def _combined(self, op: ast.AST, *operands: ast.expr) -> set[Any]:
        choices = product(*(self._numbers(operand) - {None} for operand in operands))
        numbers = {_OPERATORS[type(op)](*choice) for choice in choices}
        if len(numbers) > _MOST_NUMBERS:
            raise ValueError(op)
        return numbers
