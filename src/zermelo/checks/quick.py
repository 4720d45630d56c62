"""The checks that `solve` runs first, so that most mistakes are told at once."""

from zermelo.checks.budget import Budget
from zermelo.checks.catalogue import Gravity
from zermelo.checks.examination import Examination
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules

_STEPS, _SECONDS = 20_000, 0.15


class QuickCheckError(VerificationError):
    """It names the cause, and a line of play that shows it."""


def check_quickly(rules: Rules) -> None:
    """Raises VerificationError for a fault that can make an answer wrong."""
    examination = Examination(rules, Budget(_STEPS, _SECONDS), Gravity.WRONG, Gravity.WRONG)
    examination.run()
    if faults := examination.faults(Budget(4 * _STEPS, 4 * _SECONDS)):
        raise QuickCheckError(str(faults[0]))
