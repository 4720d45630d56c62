"""Random functions that lean on what a compiler gets wrong: aliases, closures, lazy generators,
the order of effects, and variables that change their kind.
"""

import random
import re
from itertools import product

INPUTS = list(product([-2, 0, 1, 3, 4], [0, 1, 2], [(), (2,), (1, 0, 3)]))

TEMPLATE = """
from collections import deque
from typing import NamedTuple

TABLE = [None, 2, (1, 2), "ab", True, 0.5, (3,)]
WORDS = {0: "x", 1: "yz", 3: ""}

class Pair(NamedTuple):
    left: object
    right: int

def push(items, n):
    items.append(n)
    return len(items)

def down(n):
    if n > 0:
        yield from down(n - 2)
        yield n

def function(a, b, row):
    u, v, w, x, y = [a], [1, b], [None], None, (a, b)
    seen, table, queue = {a}, {0: 1}, deque(row)

    def bump(n=1):
        nonlocal a
        a = (a + n) % 7
        return a

    def noisy(items):
        nonlocal b
        for item in items[:3]:
            b = (b + 1) % 5
            yield item + a

<body>
    u.append(9)
    return a, b, row, u, v, w, x, y, seen, table, queue
"""

# <i> is an int, <b> a truth value, <l> a list of ints, <g> any iterable of ints, <x> anything.
FORMS = {
    "i": [
        *("<i> + <i>", "<i> - <i>", "<i> * <i> % 5", "<i> if <b> else <i>", "<i> or <i>"),
        *("bump()", "bump(<i>)", "push(<l>, <i>)", "len(<l>)", "sum(<g>)", "(a := <i> % 6)"),
        *("next(iter(<g>), <i>)", "max(<g>, default=<i>)", "(<l> + [0])[-1]", "len(seen)"),
        *("u.pop() if u else 0", "table.get(<i>, <i>)", "(lambda n=<i>: n + a)()", "int(<b>)"),
        *("(bump if <b> else abs)(<i>)", "(<i>, <i>, <i>)[<i> % 3]", "w.count(<x>)"),
        *("queue.popleft() if queue else 1", "Pair(<x>, <i>).right"),
    ],
    "b": [
        *("<i> < <i>", "<x> == <x>", "not <x>", "<b> and <b>", "<b> or <b>", "x is None"),
        *("<i> in <g>", "<l> < <l>", "any(n > <i> for n in <g>)", "<i> in seen", "<x> in w"),
        *("<i> <= <i> < <i>", "isinstance(<x>, tuple)"),
    ],
    "l": [
        *("[<i>, <i>]", "list(<g>)[:5]", "<l>[:<i>]", "<l> if <b> else <l>", "sorted(<g>)[:5]"),
        *("[n + <i> for n in <g> if <b>][:4]", "(<l>, <l>)[<i> % 2]", "[*<g>, <i>][-4:]"),
        *("<l> or <l>", "[]"),
    ],
    "g": [
        *("<l>[:4]", "noisy(<l>)", "(n * <i> % 5 for n in <g>)", "range(<i> % 4)", "down(<i> % 6)"),
        *("<g> if <b> else <g>", "reversed(<l>[:3])", "map(bump, <g>)", "sorted(seen)[:3]"),
        *("(m + n for m, n in zip(<l>[:3], <g>))", "(m for m, _ in enumerate(<g>))"),
    ],
    "x": [
        *("<i>", "<b>", "TABLE[<i> % 7]", "<x> if <b> else <x>", "<x> or <x>", "(<i>, <b>)"),
        *("tuple(<g>)", "WORDS.get(<i>)", "Pair(None, <i>)", "<i> / 2", "'abc'[<i> % 3 :]"),
        "(<x>, <x>)[<i> % 2]",
    ],
}
LEAVES = {
    "i": ["a", "b", "0", "1", "2"],
    "b": ["a > b", "b", "u"],
    "l": ["u", "v", "u", "v", "[a]"],
    "g": ["row", "u[:3]", "(a, 1)"],
    "x": ["x", "y", "None", "a", "'a'", "row", "w[-1]"],
}
SIMPLE = [
    *(
        "a = <i> % 9",
        "b += <i> % 3",
        "u = <l>",
        "v = <l>",
        "u, v = v, u",
        "x = <x>",
        "x, y = y, <x>",
    ),
    *("<l>.append(<i>)", "<l>.extend(<g>)", "u += [<i>]", "w.append(<x>)", "w[<i> % len(w)] = <x>"),
    *("<l>.sort()", "<l>.insert(<i>, <i>)", "if v: v[<i> % 1] = <i>", "seen.add(<i>)"),
    *(
        "table[<i> % 4] = <i>",
        "queue.append(<i>)",
        "row = tuple(<g>)[:3]",
        "if <b>: return Pair(<x>, u)",
    ),
]
IN_LOOPS = ["if <b>: break", "if <b>: continue"]
COMPOUND = ["if <b>:", "for b in <g>:", "for _ in (0, 1):", "for _ in range(<i> % 3):"]


def forms_in(text):
    """They are set apart by new lines and by semicolons."""
    return [form.strip() for form in re.split("[;\n]", text) if form.strip()]


class Writer:
    def __init__(self, seed, forms=FORMS, leaves=LEAVES):
        self.random, self.forms, self.leaves = random.Random(seed), forms, leaves

    def fill(self, form, depth):
        def expression(hole):
            choices = (self.forms if self.random.random() < 0.3 * depth else self.leaves)[hole[1]]
            return f"({self.fill(self.random.choice(choices), depth - 1)})"

        text = re.sub(r"<([a-z])>", expression, form)
        # Python allows no walrus in a comprehension's iterable, and a lambda would keep it.
        return text.replace("a := ", "") if " for " in form or "lambda" in form else text

    def block(self, count, indent, in_loop=False):
        for _ in range(count):
            if indent < 3 and self.random.random() < 0.35:
                head = self.random.choice(COMPOUND)
                yield "    " * indent + self.fill(head, 2)
                yield from self.block(2, indent + 1, in_loop or head.startswith("for"))
                if self.random.random() < 0.3:
                    yield "    " * indent + "else:"
                    yield from self.block(1, indent + 1, in_loop)
            else:
                yield "    " * indent + self.fill(
                    self.random.choice(SIMPLE + IN_LOOPS * in_loop), 3
                )


def source(seed):
    return TEMPLATE.replace("<body>", "\n".join(Writer(seed).block(3, 1)))
