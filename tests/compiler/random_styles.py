"""Random code in the styles that people bring: sets, objects, arrays, text, caches and `try`."""

from itertools import product
from textwrap import indent

from tests.compiler.random_functions import Writer, forms_in

CASES = 3
INPUTS = list(product(range(CASES), [-1, 0, 1, 2, 8], [0, 1, 3]))

HEAD = """
import copy, heapq, math
import numpy as np

MEMO, TABLE = {}, {0: 5, 2: 1, 8: 3}
GRID = np.array([[1, 0, 2], [0, 3, 1]])

class Box:
    spare = 4

    def __init__(self, n, row):
        self.n, self.row = n, row

    def bump(self, n):
        self.n += n
        self.row[n % 2] = self.n
        return self.n

class Crate(Box):
    def __init__(self, n, inner):
        super().__init__(n, [n, 1])
        self.inner = inner

    def bump(self, n):
        return super().bump(n) + self.inner.bump(1)

def square(n):
    if n not in MEMO:
        MEMO[n] = n * n if n < 2 else square(n - 1) + 2 * n - 1
    return MEMO[n]

def function(case, a, b):
    total, flag, x, log, row = 0, False, 1, [], [a, b, 0, 1]
"""
# In each: <i> is an int, <s> a set, <o> an object, <m> a matrix, <v> a vector and <t> some text.
INTS = "<i> + <i> ; <i> % 3 ; a ; b"


def _style(start, end, statements, leaves, **forms):
    leaves = {"i": ["a", "b", "x", "0", "1", "2"]} | {k: forms_in(v) for k, v in leaves.items()}
    forms = {name: forms_in(text) for name, text in forms.items()}
    return start, end, statements, leaves | forms | {"i": forms["i"] + forms_in(INTS)}, leaves


_ROUNDS = forms_in("""
    total += x ; total += <i> ; total = max(total, x) ; total = total * 2 + x ; flag = True
    log.append(x) ; row[x % 4] = 7 ; row[x % 4] = x ; row[x % 4] += 1 ; row[0] = <i> ; b = x
    other.add(<i>) ; other.discard(<i>) ; other.add(len(other)) ; seen.discard(x) ; table[x] = <i>
    total += row[x % 4] ; total += len(log) ; table[x % 2] = x ; total |= x ; total -= 1
""") + [
    "if <i> > 1:\n    break",
    "if <i> > 1:\n    flag = True\n    break",
    "if <i> > 1:\n    return 5",
    "if <i> > 1:\n    return x",
    "if <i> > 1:\n    continue",
    "if x > total:\n    total = x",
    "row[1] += x\ntotal += row[1]\nrow[1] -= x",
    "row.append(x)\ntotal += sum(row)\nrow.pop()",
    "row.append(row.pop() + x)",
    "mine = [x]\nmine.append(<i>)\ntotal += mine[1]",
    "for y in <s>:\n    total += x * y",
    "for y in <s>:\n    if y > x:\n        break\nelse:\n    total += 1",
]
SETS = _style(
    "seen, other, table = {8, a + 1, b, 17}, {b + 8, 0}, {}",
    "sorted(seen), sorted(other), sorted(table.items()), sorted(log), row, total, flag",
    [
        *(f"for x in <s>:\n{indent(one, '    ')}\nx = 1" for one in _ROUNDS),
        *(f"for x in <s>:\n{indent(one, '    ')}\n    <r>\nx = 1" for one in _ROUNDS),
        *forms_in("""
            log = [<i> for x in <s>] ; total = list(<s>)[0] ; total = next(iter(<s>), 0)
            seen = set(<s>) ; other |= set(<s>) ; other -= set(<s>) ; seen ^= set(<s>)
            total = other.pop() ; flag = set(<s>) <= set(<s>) ; flag = list(<s>) == []
            total = log[-1] ; total = list(table)[0] ; total = max(<s>, key=lambda n: n % 2)
            flag = frozenset(<s>) in {frozenset({0, 8}), frozenset()} ; log.remove(<i>)
            total = sum(n * m for n, m in enumerate(<s>)) ; log = log + list(<s>)
            total = len({(n % 3, n % 2) for n in <s>} - {(a, b)})
        """),
    ],
    {"s": "seen ; other ; {a, 8} ; list(seen)", "r": "a"},
    s="""
        set(<s>) | set(<s>) ; set(<s>) & other ; seen - set(<s>) ; frozenset(<s>) ; log[:] ; table
        {n + <i> for n in <s>} ; [n for n in <s> if n != <i>] ; (n // 2 for n in <s>)
    """,
    i="len(seen) ; int(<i> in <s>) ; sum(<s>) ; min(<s>, default=0) ; any(n > 8 for n in <s>) + 0",
    r="log.append(a) ; other.add(3) ; row.reverse()",
)
OBJECTS = _style(
    "box = Box(a, [b, 2]); crate = Crate(b, box); other = Box(0, row)",
    "[(o.n, o.row, o.spare) for o in (box, crate, crate.inner, other)], row, log, total",
    forms_in("""
        <o>.n = <i> ; <o>.n += <i> ; <o>.row[<i> % 2] = <i> ; <o>.row = <o>.row ; other = <o>
        box = <o> ; crate.inner = other ; <o>.spare = <i> ; log.append(<o> is <o>) ; <o>.extra = 1
        box, other = copy.deepcopy((<o>, <o>)) ; crate = copy.deepcopy(crate) ; <o>.row.append(3)
        log.append(hasattr(<o>, "inner")) ; total = getattr(<o>, "extra", <i>) ; <o>.bump(<i>)
    """)
    + [
        "for one in [<o>, <o>][: <i>]:\n    one.bump(<i>)",
        "for _ in range(<i> % 3):\n    other = copy.copy(<o>)\n    other.bump(1)",
        "try:\n    total = <o>.inner.n\nexcept AttributeError:\n    total = -5",
    ],
    {"o": "box ; crate ; other ; crate.inner"},
    o="""
        copy.copy(<o>) ; copy.deepcopy(<o>) ; <o> if <i> else <o> ; Box(<i>, <o>.row)
        Crate(<i>, <o>) ; [<o>, <o>][<i> % 2] ; type(other)(<i>, [0, 0]) if a else box
    """,
    i="<o>.n ; <o>.bump(<i>) ; <o>.row[0] ; <o>.spare ; len(<o>.row)",
)
ARRAYS = _style(
    "m = np.array([[a, b, 0], [1, 0, b], [a, 2, 1]], <d>); v = m[1]; w = np.zeros(3, <d>)",
    "m, v, w, log",
    forms_in("""
        m[<i>, <i>] = <i> ; <m>[<i> % 3] = <v> ; <v>[<i>] = <i> ; m[:, <i>] = <v> ; v = <v>
        w = <v> ; m = <m> ; v += <v> ; m[<m> > 0] = <i> ; m[<i> :, :2] = <i> ; <v>[::-1] = <v>
        log.append(<v>) ; log.append(<m>) ; m[1:] *= 2 ; <m>.fill(<i>) ; <m>.ravel()[<i>] = 7
        log.append(np.argwhere(<m>).tolist()) ; log.append(<m>[<m> != 0].tolist()) ; <m>.T[0, 1] = 5
        m[np.where(<m> == 0)] = <i> ; log.append(<m>[<i> : <i>].sum()) ; log.append(<v>.tolist())
        log.append(np.array_equal(<m>, <m>)) ; log.append(<i> in <m>) ; log.append(<v> @ <v>)
        log.append([int(n) for n in np.nonzero(<m>)[1]]) ; log.append(np.hstack((<v>, <v>)))
    """),
    {"m": "m ; m.T", "v": "v ; w ; GRID[b % 2]", "d": "int ; float ; np.int8 ; np.float32 ; bool"},
    m="""
        np.rot90(<m>) ; np.rot90(<m>, b) ; np.fliplr(<m>) ; np.flipud(<m>) ; <m>.copy() ; -<m>
        <m> * <i> ; <m> + <v> ; <m> == <m> ; np.where(<m>, <i>, <v>) ; np.diag(<v>) ; abs(<m>)
        <m>[::-1] ; np.roll(<m>, 1) ; np.copy(<m>) ; <m>.astype(int) ; np.array([<v>, <v>, <v>])
        np.maximum(<m>, <i>) ; np.logical_not(<m>) ; <m>.flatten().reshape(3, 3) ; <m> / 2
    """,
    v="""
        <m>[<i>] ; <m>[:, <i>] ; np.diag(<m>) ; <m>.sum(axis=0) ; <m>.any(1) ; <v> - <v> ; <v> > <i>
        <m>.max(axis=1) ; np.full(3, <i>) ; <v>[[2, 0, b % 2]] ; <m>.argmin(0) ; np.sign(<v>)
    """,
    i="int(<m>.sum()) ; int(np.trace(<m>)) ; np.count_nonzero(<m>) + 0 ; int(<v>.all()) ; len(<v>)",
)
TEXT = _style(
    "heap = [b, 2, a]",
    "log, heap, total",
    forms_in("""
        log.append(<t>) ; log.append(<t>.split(",")) ; log.append(<t>.split()) ; total = <i>
        log.append(<t> == <t>) ; log.append([int(n) for n in <t>.split(",")]) ; heapq.heapify(heap)
        heapq.heappush(heap, <i>) ; log.append(heapq.heappop(heap)) ; log.append(<t>[1:])
    """)
    + [
        f"try:\n    total = {look}\n    log.append(1)\nexcept {caught}:\n    total = -<i>\n"
        "else:\n    log.append(2)"
        for look in ("TABLE[<i>]", "row[<i>]", "row.index(<i>)", "int(<t>)", "{a: 1}[<i>]", "<i>")
        for caught in ("KeyError", "LookupError", "(IndexError, ValueError)")
    ],
    {"t": "str(a) ; f'{a},{b}' ; 'xy'[b % 2]"},
    t="""
        str(<i>) ; f"{a + 7:02d} {b}" ; "%d,%s" % (<i>, <t>) ; "{},{}".format(<i>, <t>) ; <t> + <t>
        ",".join([<t>, <t>]) ; chr(97 + <i>) ; "-".join(map(str, (<i>, <i>)))
    """,
    i="""
        len(<t>) ; int(str(<i>)) ; square(<i>) ; math.comb(5, <i>) ; math.factorial(<i> % 4)
        row[<i>] ; TABLE[<i>] ; ord(<t>[0]) - 40
    """,
)
STYLES = SETS, OBJECTS, ARRAYS, TEXT


def source(seed):
    start, end, statements, forms, leaves = STYLES[seed // 10 % len(STYLES)]
    writer = Writer(seed, forms, leaves)
    text = f"{HEAD}    {writer.fill(start, 0)}\n"
    for case in range(CASES):
        chosen = (writer.fill(writer.random.choice(statements), 2) for _ in range(2))
        text += f"    if case == {case}:\n{indent(chr(10).join(chosen), ' ' * 8)}\n"
        text += f"        return {end}\n"
    return text
