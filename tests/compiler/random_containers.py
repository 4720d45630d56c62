"""Random uses of lists, sets, dicts and deques that change while something is reading them."""

from itertools import product
from textwrap import indent

from tests.compiler.random_functions import Writer, forms_in

CASES = 4
INPUTS = list(product(range(CASES), [-1, 0, 1, 8], [0, 1, 2]))

HEAD = """
import itertools
from collections import Counter, defaultdict, deque

def function(case, a, b):
    row, seen, table, queue = [a, b, 1], {a, b, 9}, {a: 1, 2: b}, deque([b, a])
    counts, log = defaultdict(int), []
"""
TAIL = "    return row, seen, table, queue, dict(counts), log\n"


# <i> is an int, <e> an int that changes something, <g> any iterable of ints, and <c> a container.
FORMS = {
    "i": forms_in("""
        <e> ; <e> ; len(<c>) ; int(<i> in <c>) ; sum(<c>) ; table.get(<i>, 0) ; <i> + <i>
    """),
    "e": forms_in("""
        len(row) < 6 and row.append(<i>) or 0 ; row.pop() if row else 0 ; row.reverse() or 1
        row.insert(0, row.pop()) or 0 ; seen.add(<i>) or 2 ; seen.discard(<i>) or 0 ; counts[<i>]
        table.setdefault(<i> % 4, 3) ; table.pop(<i>, 0) ; table.update([(2, <i>)]) or 1
        queue.append(<i>) or 0 ; queue.popleft() if queue else 0 ; queue.append(queue.pop()) or 1
    """),
    "g": forms_in("""
        (n + <i> for n in <g>) ; (n for n in <g> if n + 1 not in <c>)
        (m + n for m, n in zip(<g>, <g>)) ; (m + n for m, n in enumerate(<g>)) ; map(abs, <g>)
        filter(None, <g>) ; itertools.chain(<g>, <g>) ; itertools.islice(<g>, 2) ; sorted(<g>)
        itertools.accumulate(<g>) ; (m - n for m, n in itertools.pairwise(<g>)) ; list(<g>)
        (m + n for m, n in itertools.product(<g>, <g>)) ; (m + n for m, n in table.items())
        (<e> for _ in <g>) ; iter(<g>)
    """),
}
FORMS["c"] = ["row", "seen", "table", "queue", "counts"]
LEAVES = {
    **FORMS,
    "i": ["a", "b", "1", "2"],
    "g": forms_in("""
        row ; seen ; table ; queue ; counts ; (0, 1, 2) ; table.values() ; table.keys()
        reversed(row) ; reversed(table) ; reversed(queue)
    """),
}
STATEMENTS = [
    *["for item in <g>:\n    log.append(item)\n    <e>\n    if len(log) > 5:\n        break"] * 6,
    *["items = <g>\n<e>\nlog.extend(items)"] * 6,
    *forms_in("""
        seen.update(<g>) ; seen.difference_update(<g>) ; seen.intersection_update(<g>)
        seen = seen.union(<g>) ; seen = seen.intersection(<g>) ; seen = seen.difference(<g>)
        log.append(seen.isdisjoint(<g>)) ; log.append(seen.issubset(<g>)) ; seen = set(<g>)
        log.append(seen.issuperset(<g>)) ; table.update((n % 4, <i>) for n in <g>)
        table = {n: <i> for n in <g>} ; table = dict.fromkeys(<g>, <i>) ; table = Counter(<g>)
        row.extend(itertools.islice(<g>, 4)) ; queue.extend(itertools.islice(<g>, 4))
        row[:1] = <g> ; row[<i> % 2] = <i> ; row[-1] += <i> ; table[<i>] = <i> ; counts[<i>] += <i>
        row.sort(key=lambda n: <i> - n) ; log.append(max(<g>, key=lambda n: <i> - n, default=0))
        log.append(sum(<g>, <i>)) ; log.append(any(<g>)) ; log.append(<i> in <g>) ; a, *log = <g>
        log = [*<g>, <i>, *<g>] ; log = row + [<i>] + row ; log.append(min(<g>, default=<i>))
    """),
]


def source(seed):
    writer, text = Writer(seed, FORMS, LEAVES), HEAD
    for case in range(CASES):
        statement = writer.fill(writer.random.choice(STATEMENTS), 2)
        text += f"    if case == {case}:\n{indent(statement, ' ' * 8)}\n"
    return text + TAIL
