"""A label may be anything, and is not worked out."""

import json
from dataclasses import dataclass

import pytest
import zermelo
from tests.compiler.harness import ROWS, SMALL, check, check_bails_out, check_game, game_bailouts
from zermelo.compiler.core.widths import Widths
from zermelo.compiler.step import emit_step
from zermelo.keys.boxing import Boxes
from zermelo.keys.layout import Layout
from zermelo.model.rules import Rules


@dataclass
class Move:
    count: int


LABELS = {
    "a number": lambda n: n,
    "an f-string": lambda n: f"take {n:>2}",
    "pieces of text": lambda n: "abc"[n % 3] + str(n) + chr(97 + n).upper(),
    "a format": lambda n: "%d" % n + "{}".format(n),  # noqa: UP031, UP032
    "a join": lambda n: "-".join(str(i) for i in range(n)) + ",".join(map(str, (n, n))),
    "mixed kinds": lambda n: "pass" if n == 1 else (n, f"{n}") if n == 2 else None,
    "a list": lambda n: [n] * n,
    "a dict": lambda n: {"take": n},
    "an object": lambda n: Move(n),
    "a library's text": lambda n: json.dumps(n),
}


class Heap(zermelo.Game):
    def __init__(self, label=None):
        self.label = label

    def start(self):
        return 9, 0

    def turn(self, p):
        return p[1]

    def stuck(self, p):
        return self.loss(p)

    def moves(self, p):
        for n in range(1, min(p[0], 3) + 1):
            yield self.label(n), (p[0] - n, 1 - p[1])


class Listed(Heap):
    def moves(self, p):
        return [(self.label(n), (p[0] - n, 1 - p[1])) for n in range(1, min(p[0], 3) + 1)]


class Appended(Heap):
    def moves(self, p):
        found = [("stay", p)] if p[0] == 5 else []
        for n in range(1, min(p[0], 3) + 1):
            found.append((self.label(n), (p[0] - n, 1 - p[1])))
        return found


@pytest.mark.parametrize("label", LABELS.values(), ids=LABELS)
@pytest.mark.parametrize("style", [Heap, Listed, Appended])
def test_a_label_of_any_kind(style, label):
    check_game(style(label))


def test_a_yielded_label_adds_no_code():
    def code(label):
        return emit_step(Rules(Heap(label)), Layout().holding([(9, 1)]), Boxes(), Widths()).text

    assert len({code(label) for label in LABELS.values()}) == 1


def test_a_label_built_up_in_a_variable():
    class Built(Heap):
        def moves(self, p):
            name = "take"
            for n in range(1, min(p[0], 3) + 1):
                name += f" {n}"
                yield name.strip()[1:], (p[0] - n, 1 - p[1])

    check_game(Built())


def test_a_label_that_changes_a_list_is_worked_out():
    class Popped(Heap):
        def moves(self, p):
            left = list(range(p[0]))
            while left:
                yield f"{left.pop()}", (len(left), 1 - p[1])

    check_game(Popped())


def test_text_that_is_added_to_still_has_its_effects():
    def popped(row):
        items, name = [*row, 1], f"{len(row)}"
        name += str(items.pop())
        name.join(str(items.pop()) for _ in row[:1])
        return items

    check(popped, ROWS)


def test_a_first_item_that_was_put_off_is_refused_where_it_is_used():
    def pair(n):
        return json.dumps(n), n

    check(lambda n: pair(n)[1], SMALL)
    check_bails_out(lambda n: len(pair(n)[0]), SMALL, saying="return json.dumps(n), n")


def test_a_label_in_try_is_worked_out_since_it_may_raise():
    class Tried(Heap):
        def moves(self, p):
            for n in range(1, min(p[0], 3) + 1):
                try:
                    yield "abc"[n], (p[0] - n, 1 - p[1])
                except IndexError:
                    return

    assert not any(game_bailouts(Tried()))
