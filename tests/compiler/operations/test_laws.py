"""Values that break the laws of equality, hashing or order."""

from collections import namedtuple

from tests.compiler.harness import SMALL, check, check_bails_out

Pair = namedtuple("Pair", "x y")
NAN = float("nan")


class Loose(Pair):
    """Equal ones may hash apart."""

    __hash__ = tuple.__hash__

    def __eq__(self, other):
        return self.x == other.x


class Hand(Pair):
    """Rock, paper, scissors."""

    def __lt__(self, other):
        return (other.x - self.x) % 3 == 1


def test_a_key_whose_hash_disagrees_with_its_equality_is_refused():
    table = {Loose(1, 0): 5}
    check_bails_out(lambda a: len({Loose(1, a), Loose(1, 0)}), SMALL, saying="used as a key")
    check_bails_out(lambda a: table.get(Loose(1, a)), SMALL, saying="used as a key")
    check_bails_out(lambda a: Loose(1, a) in {Loose(1, 0), 2}, SMALL, saying="used as a key")


def test_sets_are_sorted_only_where_their_order_is_total():
    check(lambda a: sorted([{a, 7, 8}, {a}, {a, 7}]), SMALL)
    check_bails_out(lambda a: sorted([{a, 1}, {2}, {a}, {1}]), SMALL, saying="order is not total")


def test_an_order_that_goes_round_is_not_sorted():
    check_bails_out(
        lambda a: sorted([Hand(a, 0), Hand(a + 1, 0), Hand(a + 2, 0)]), SMALL, saying="not total"
    )


def test_the_greatest_of_a_set_is_refused_where_the_sets_order_would_decide():
    check_bails_out(lambda a: max({Hand(a, 0), Hand(a + 1, 0)}), SMALL, saying="order")
    check_bails_out(lambda a: max(n > 0 or n + 1 for n in {a, 0}), SMALL, saying="order")


def test_a_container_finds_by_identity_what_does_not_equal_itself():
    check_bails_out(lambda a: [x in [x] for x in [NAN * a]], SMALL, saying="does not equal itself")


def test_a_record_whose_attributes_cannot_be_read_is_still_a_key():
    class Sealed(Pair):
        __getattribute__ = None

    sealed = Sealed(1, 0)
    check(lambda a: len({sealed, (a, 0)}), SMALL)
