"""Small random rules, as source text, built from the idioms that compile."""

import random
import re
from textwrap import indent

from tests.compiler import random_classes

PRELUDE = (
    random_classes.PRELUDE
    + """
import zermelo

FULL = 2**64 - 1
RAGGED = [[3], [], [1, 4, 1], [5, 9], [2, 6, 5, 3]]
PAIRS = [(2, -7), (1, 8), (-2, 8), (1, 8), (0, 4)]
BY_INT = {0: 5, 1: -3, 4: 2, -2: 7, 10**9: 1}
BY_PAIR = {(0, 1): 4, (2, 2): -1, (1, -1): 3, (3, 0): 2}
PRIMES = {2, 3, 5, 7, 11}
GRID = np.arange(15).reshape(5, 3) * 7 % 11

class Side(enum.Enum):
    LEFT = 1
    RIGHT = -2

class Point(namedtuple("Point", "x y")):
    # overrides of self.y
    pass

@dataclasses.dataclass(frozen=True)
class State:
    cells: tuple
    marks: tuple
    point: Point
    side: Side
    flag: bool
    # overrides of self.cells[0] % 3

    @property
    def weight(self):
        return sum(self.cells) + self.flag

def halvings(n):
    return 0 if n <= 1 else 1 + halvings(n // 2)

def both_ways(items):
    yield from items
    for item in reversed(items):
        yield -item

class Base(zermelo.Game):
    table = (4, -1, 0, 9, 2)

    def start(self):
        return State((0, 0, 0, 0), ("X", None, "O"), Point(0, 0), Side.LEFT, False)

    def turn(self, p):
        return 0 if p.side is Side.LEFT else 1

    def scaled(self, n, by=3):
        return n * by

    def payoff(self, p):
        try:
            return self.outcome(p)[0] % 1_000_003 if p.flag else None
        except (ArithmeticError, LookupError, ValueError):
            return 0.5

    def moves(self, p):
        try:
            number, row = self.outcome(p)
        except (ArithmeticError, LookupError, ValueError):
            number, row = 0, ()
        for i, item in enumerate(row[:3]):
            cells = p.cells[:i] + (item % 7 - 2,) + p.cells[i + 1 :]
            yield f"{i}:{item}", dataclasses.replace(p, cells=cells)
        yield None, dataclasses.replace(p, point=p.point._replace(y=number % 5), flag=True)

class Random(Base):
    def outcome(self, p):
        a, b = p.point
        row, items = p.cells, [a]
"""
)

# In each form, {i} is an int, {b} a truth value, {t} a tuple of ints, and {v} a new loop variable.
# {I} and {B} may use that variable.
FORMS = {
    "i": """
        ({i} + {i}) ; ({i} - {i}) ; ({i} * {i}) ; ({i} // {i}) ; ({i} % {i}) ; ({i} // 3)
        ({i} & {i}) ; ({i} | {i}) ; ({i} ^ {i}) ; (-{i}) ; (~{i}) ; abs({i}) ; ({i} % 4) ** 3
        ({i} << {i} % 9) ; ({i} >> {i} % 70) ; ({i} << 60 & FULL) ; ({i}).bit_count()
        ({i}).bit_length() ; divmod({i}, 3)[{i} % 2] ; int({b}) ; ({i} + bool({b}))
        ({i} if {b} else {i}) ; ({i} or {i}) ; ({i} and {i}) ; min({i}, {i}) ; max({i}, {i}, {i})
        len({t}) ; sum({t}) ; {t}.count({i}) ; ({t} + ({i}, 0)).index(0) ; ({t} + (1,))[-1]
        p.cells[{i} % 8 - 4] ; max({t}, default={i}) ; min({t} + (9,), key=lambda {v}: {I})
        sum({I} for {v} in {t} if {B}) ; max([{I} for {v} in {t}] + [0])
        sum(i * {v} for i, {v} in enumerate({t}, 1)) ; next(({I} for {v} in {t} if {B}), -1)
        sum(x * y for x, y in zip({t}, {t})) ; self.table[{i} % 5] ; len(RAGGED[{i} % 5])
        PAIRS[{i} % 5][{i} % 2] ; BY_INT.get({i}, {i}) ; BY_PAIR.get(({i}, {i}), 0)
        int(GRID[{i} % 5, {i} % 3]) ; int(GRID[{i} % 5][-1] * 3) ; p.side.value ; p.weight
        halvings({i} % 99) ; self.scaled({i}) ; self.scaled({i}, by={i}) ; p.marks.count(None)
        Point({i}, {i})._replace(x={i}).y ; min(Point({i}, {i}), p.point).x ; len(set({t}))
    """,
    "b": """
        ({i} < {i}) ; ({i} == {i}) ; ({i} != {i}) ; ({i} <= {i} < {i}) ; (not {b}) ; p.flag
        ({b} and {b}) ; ({b} or {b}) ; ({i} in {t}) ; ({i} not in PRIMES) ; ({i} in BY_INT)
        ({t} < {t}) ; ({t} == {t}) ; ({t} >= {t}) ; any({B} for {v} in {t}) ; bool(items)
        all({B} for {v} in {t}) ; (p.marks[{i} % 3] == "X") ; (p.marks[{i} % 3] is None)
        ("O" in p.marks) ; (p.side == Side.RIGHT) ; ({i} in range(1, {i} % 9, 2)) ; (not {t})
        (({i}, {i}) in PAIRS) ; ({i} / 2 > {i})
    """,
    "t": """
        ({i}, {i}) ; ({i},) ; ({t} + {t}) ; {t}[{i} % 4 :] ; {t}[: {i} % 6 - 3] ; {t}[::-1]
        {t}[1:3] ; {t}[{i} % 3 :: 2] ; (*{t}, {i}) ; tuple({I} for {v} in {t})
        tuple([{v} for {v} in {t} if {B}]) ; tuple(sorted({t})) ; tuple(reversed({t}))
        tuple(sorted({t}, key=lambda {v}: {I}, reverse=True)) ; tuple(range({i} % 4))
        tuple(RAGGED[{i} % 5]) ; PAIRS[{i} % 5] ; ({t} if {b} else {t}) ; min({t}, {t})
        tuple(both_ways({t})) ; (({i},) * ({i} % 3)) ; tuple(sorted(set({t})))
    """,
}
LEAVES = {
    "i": ["a", "b", "p.cells[0]", "p.cells[-1]", "p.point.x", "0", "1", "2", "(-3)", "len(items)"],
    "b": ["p.flag", "(a < b)"],
    "t": ["row", "p.cells", "tuple(items)"],
}
# {S} is a block of statements.
STATEMENTS = [
    "a = {i} % 97", "b += {i} % 11", "a, b = b, {i} % 13", "row = {t}[:6]", "items.append({i} % 9)",
    "items.extend({t}[:2])", "items = list({t}[:5])", "items = items[1:] + [b]",
    "copy = list(p.cells); copy[{i} % 4] = {i} % 9; row = tuple(copy)",
    "alias = items; alias += [a]", "a, *items = {t}[:4] + (1,); a %= 97", "items.sort()",
    "if items:\n    items[0], items[-1] = items[-1], items[0]", "if items:\n    b = items.pop()",
    "if {b}:\n{S}", "if {b}:\n{S}\nelse:\n{S}", "for {v} in {t}[:3]:\n    a = {I} % 97\n{S}",
    "for {v} in {t}[:4]:\n    if {B}:\n        break\n{S}\nelse:\n    b -= 1",
    "for {v} in range(3):\n    if {B}:\n        continue\n{S}",
    "{v} = {i} % 8\nwhile {v}:\n    {v} &= {v} - 1\n{S}", "if {b}:\n    return {i}, {t}",
]  # fmt: skip


class _Writer:
    def __init__(self, seed):
        self.random, self.variables = random.Random(seed), 0

    def expression(self, kind, depth, names):
        if depth <= 0 or self.random.random() < 0.15:
            return self.random.choice(LEAVES[kind] + (3 * names if kind == "i" else []))
        forms = [form.strip() for line in FORMS[kind].split("\n") for form in line.split(";")]
        return f"({self.fill(self.random.choice([f for f in forms if f]), depth - 1, names)})"

    def block(self, count, depth, names):
        forms = [form for form in STATEMENTS if depth or "{S}" not in form]
        lines = [self.fill(self.random.choice(forms), 2, names, depth - 1) for _ in range(count)]
        return "\n".join(f"    {line}" for text in lines for line in text.split("\n"))

    def fill(self, form, depth, names, block_depth=0):
        self.variables += 1
        variable, (text, *holes) = f"v{self.variables}", form.split("{")
        for hole in holes:
            kind, rest = hole[0], hole[2:]
            if kind == "v":
                text += variable
            elif kind == "S":
                text += self.block(self.random.randint(1, 2), block_depth, names)
            else:
                text += self.expression(kind.lower(), depth, names + [variable] * kind.isupper())
            text += rest
        return text


def source(seed, overrides=0):
    """With that many random methods in each class of a position."""
    writer = _Writer(seed)
    body = writer.block(3, 2, []) + writer.fill("\n    return {i} + a - b, {t} + row", 3, [])

    def methods(mark):
        lines = random_classes.overrides(writer.random, mark[1], overrides)
        return indent("\n".join(lines), "    ")

    prelude = re.sub(r"    # overrides of (.*)", methods, PRELUDE)
    return prelude + "".join(f"    {line}\n" for line in body.split("\n"))


def positions(module, seed, count):
    pick = random.Random(seed)
    return [
        module.State(
            tuple(pick.randint(-2, 4) for _ in range(4)),
            tuple(pick.choice(["X", "O", None]) for _ in range(3)),
            module.Point(pick.randint(-3, 9), pick.randint(0, 4)),
            pick.choice(list(module.Side)),
            pick.random() < 0.5,
        )
        for _ in range(count)
    ]
