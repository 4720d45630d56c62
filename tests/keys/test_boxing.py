import sys
from decimal import Decimal
from fractions import Fraction

from hypothesis import example, given
from hypothesis import strategies as st

from zermelo.keys.boxing import GOES_ON, INT_LIMIT, Boxes

finite = {"allow_nan": False, "allow_infinity": False}
payoffs = st.integers() | st.floats(**finite) | st.fractions() | st.decimals(**finite, places=3)


@given(st.lists(payoffs))
@example([side * (INT_LIMIT + n) for side in (1, -1) for n in (-1, 0, 1)])
@example([sys.float_info.max, -sys.float_info.max, 5e-324, -5e-324, 0.0, -0.0])
@example([1, 1.0, Fraction(1), Decimal(1), -1, 0])
def test_a_box_gives_back_its_payoff_and_the_type(given_payoffs):
    boxes = Boxes()
    issued = [boxes.box(payoff) for payoff in given_payoffs]
    assert all(-(2**63) <= box < 2**63 and box != GOES_ON for box in issued)
    assert [boxes.box(payoff) for payoff in given_payoffs] == issued
    returned = map(boxes.payoff, issued)
    assert [(type(p), p) for p in returned] == [(type(p), p) for p in given_payoffs]


def test_no_payoff_means_that_the_game_goes_on():
    assert Boxes().box(None) == GOES_ON
