"""Every error that a user can cause."""

import difflib
from collections.abc import Iterable


class ZermeloError(Exception):
    """Bad input: rules that cannot run, a bad option, or a file that is malformed."""


class VerificationError(ZermeloError):
    """A check found a fault."""


class StaleError(VerificationError):
    """What was stored earlier does not follow from the rules as they are now."""


class TurnError(ValueError):
    """`win` or `loss` was told something other than a player by `turn`."""


class ResourceError(ZermeloError):
    """The work ran out of memory or disk."""


class UnknownPositionError(ZermeloError, KeyError):
    """A position was asked about that the solution, or the strategy, does not hold."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put it in quotes


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known name nearest to a misspelt one, or nothing."""
    spellings = {option.lower(): option for option in known}
    matches = difflib.get_close_matches(name.lower(), spellings, n=1, cutoff=0.5)
    return f" Did you mean {spellings[matches[0]]}?" if matches else ""


def fault(origin: str, line: int, problem: str) -> ZermeloError:
    """An error at a line of a file. The line is 0 where the source has none."""
    return ZermeloError(f"{origin}{f':{line}' if line else ''}: {problem}")


def quoted(value: object) -> str:
    """A name or a cell, for a message."""
    text = str(value)
    return f'"{text}"' if len(text) <= 100 else f'"{text[:97]}..."'


def rules_changed(consequence: str = "") -> ZermeloError:
    """For a solution whose rules now give other moves."""
    subject = f"{consequence}, because the" if consequence else "The"
    return ZermeloError(
        f"{subject} rules no longer give the moves that they gave while the game was solved. They "
        "must depend on the position alone."
    )


class DamageError(ZermeloError):
    """What was stored is not what was read, whatever the rules are."""


class UnsteadyRulesError(ZermeloError):
    """A position has other moves, or another payoff, than it had when it was found."""


def rules_unsteady() -> ZermeloError:
    return UnsteadyRulesError(
        "The rules gave two different answers for one position. They must depend on the "
        "position alone: no random numbers, and no state that changes."
    )
