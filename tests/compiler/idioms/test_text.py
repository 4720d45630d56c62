"""Boards of letters."""

from itertools import product

import pytest
from tests.compiler.harness import SMALL, check, check_bails_out

BOARDS = ["".join(letters) for letters in product("Xo.", repeat=3)]
STRIPS = ["", "X", *BOARDS, "XX.XX"]
PARTS = ["", "X", "XX", "o."]
each_kind = pytest.mark.parametrize("texts", [BOARDS, STRIPS], ids=["fixed", "varying"])


@each_kind
def test_a_string_is_a_sequence(texts):
    check(lambda s, i: (len(s), list(s), s[::-1], s[i:] + "o", s == "X.o", s[i]), texts, SMALL)


@each_kind
def test_searching(texts):
    def each(s, part):
        return part in s, s.count(part), s.find(part), s.rfind(part), s.endswith(part)

    check(each, texts, PARTS)


@each_kind
def test_searching_from_a_place(texts):
    def each(s, part, i):
        return s.startswith(part, i), s.startswith(("o", "..")), s.find(part, i), s.index(part, i)

    check(each, texts, PARTS, SMALL)


@each_kind
def test_replace(texts):
    check(lambda s, a, b: (s.replace(a, b), s.replace(a, b, 1)), texts, PARTS[1:], PARTS)


@each_kind
def test_changing_each_letter(texts):
    swap = str.maketrans("Xo", "oX", ".")
    check(lambda s: (s.upper(), s.lower(), s.swapcase(), s.translate(swap)), texts)


@each_kind
def test_joining(texts):
    def each(s, i):
        cells = list(s)
        cells[i] = "o"
        return "".join(cells), "/".join([s, "ab"]), f"{s[:i]}X{s[i + 1 :]}"

    check(each, texts, SMALL)


def test_methods_of_one_letter():
    def each(letter):
        return letter.isupper(), ord(letter), letter in "Xx", letter.lower(), str.upper(letter)

    check(each, "Xo.")


def test_none_among_letters():
    check(
        lambda cell, s: (cell == s, cell and cell + s, cell and s in cell),
        [None, "X", "Xo."],
        STRIPS,
    )


def test_other_text_is_only_a_label():
    check_bails_out(lambda n: len(str([n])), SMALL, saying="other than an int or a string")
    check_bails_out(lambda s: s.strip(".") == "X", BOARDS, saying="str.strip() is not compiled")


def test_an_f_string_of_constants():
    width = 3
    check(lambda n: f"{width:02}{'a'!r:>{width}}"[n], SMALL)
