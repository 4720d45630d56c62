"""Generators and comprehensions. The code that uses an item is compiled at the yield."""

import ast
from dataclasses import dataclass

from zermelo.compiler.core.context import Context, Frame
from zermelo.compiler.core.flow import branch
from zermelo.compiler.core.values import NONE, Const, Opaque, Stream, Value
from zermelo.compiler.operations import sequences
from zermelo.compiler.operations.iteration import (
    Body,
    is_ordered,
    iterate,
    new_stream,
    watching,
)
from zermelo.compiler.syntax import scopes
from zermelo.compiler.syntax.expressions import condition
from zermelo.compiler.syntax.statements import assign
from zermelo.compiler.syntax.walk import compiles, evaluate

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp

_MADE_BY = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}


def in_this_frame(c: Context, body: Body) -> Body:
    """The body, to be compiled in the present frame wherever it is called from."""
    frame, at = c.frame, c.frame and c.frame.at

    def resume(item: Value) -> None:
        with c.inside(frame):
            if frame:
                frame.at = at
            body(item)

    return resume


@compiles(ast.Yield)
def _yield(c: Context, node: ast.Yield) -> Value:
    _consumer(c)(evaluate(c, node.value) if node.value else NONE)
    return NONE


@compiles(ast.YieldFrom)
def _yield_from(c: Context, node: ast.YieldFrom) -> Value:
    iterate(c, evaluate(c, node.value), _consumer(c))
    return Opaque("the result of `yield from` is not compiled", "Work it out in a call of its own")


@compiles(*scopes.COMPREHENSIONS)
def _comprehension(c: Context, node: Comprehension) -> Value:
    outer, path = scopes.current(c), c.site()
    first = evaluate(c, node.generators[0].iter)  # Python evaluates this one at once

    def run(body: Body, items: Value) -> None:
        consume = in_this_frame(c, body)
        frame = Frame(node, outer.source, scopes.local_names(node), c.frame, path, outer, node)
        with c.inside(frame):
            _Clauses(c, node, consume).run(0, items)
        scopes.forget(c, frame)

    stream = new_stream(c, watching(c, Stream((first,), run, ordered=is_ordered(c, first))))
    if isinstance(node, ast.GeneratorExp):
        return stream
    return c.call(Const(_MADE_BY[type(node)]), [stream])


@dataclass
class _Clauses:
    """The loops and the tests of one comprehension."""

    c: Context
    node: Comprehension
    consume: Body

    def run(self, depth: int, items: Value) -> None:
        clause = self.node.generators[depth]

        def each(item: Value) -> None:
            assign(self.c, clause.target, item)
            self._passing(depth, clause.ifs)

        scopes.current(self.c).at = clause.iter
        iterate(self.c, items, each)

    def _passing(self, depth: int, tests: list[ast.expr]) -> None:
        c, node = self.c, self.node
        if tests:
            holds = condition(c, tests[0])
            branch(c, holds, lambda: self._passing(depth, tests[1:]))
        elif depth + 1 < len(node.generators):
            self.run(depth + 1, evaluate(c, node.generators[depth + 1].iter))
        elif isinstance(node, ast.DictComp):
            pair = [evaluate(c, part) for part in (node.key, node.value)]
            self.consume(sequences.make(c, pair))
        else:
            self.consume(evaluate(c, node.elt))


def _consumer(c: Context) -> Body:
    on_yield = scopes.current(c).on_yield
    assert on_yield is not None
    return on_yield
