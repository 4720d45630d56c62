"""The checks that `solve` runs first, so that most mistakes are told at once."""

from zermelo.checks.budget import Budget
from zermelo.checks.catalogue import UNSTEADY, Gravity
from zermelo.checks.examination import Examination
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules

_STEPS, _SECONDS = 20_000, 0.15


class QuickCheckError(VerificationError):
    """It names the cause, and a line of play that shows it."""


class UnsteadyError(QuickCheckError):
    """One position got two answers, or else two equal positions did."""


def check_quickly(rules: Rules) -> None:
    """Raises VerificationError for a fault that can make an answer wrong."""
    examination = Examination(rules, Budget(_STEPS, _SECONDS), Gravity.WRONG, Gravity.WRONG)
    examination.run()
    if faults := examination.faults(Budget(4 * _STEPS, 4 * _SECONDS)):
        kind = UnsteadyError if faults[0].check == UNSTEADY.name else QuickCheckError
        raise kind(str(faults[0]))
