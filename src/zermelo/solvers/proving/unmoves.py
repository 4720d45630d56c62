"""Proving a table that was solved with `unmoves`, by the moves alone."""

from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules
from zermelo.proof.certificate import UnprovedError, check_certificate
from zermelo.runtime.work import Work
from zermelo.steppers.for_codec import stepper_for
from zermelo.store.table import Table
from zermelo.store.trust import uses_unmoves


def check_unmoves(table: Table, rules: Rules, work: Work) -> None:
    if not uses_unmoves(table, rules):
        return
    try:
        check_certificate(table, rules, stepper_for(rules, table.codec, work), work)
    except UnprovedError as error:
        raise VerificationError(
            f"{rules.name}.unmoves() and moves() disagree about the moves from position "
            f"{rules.describe(error.position)}. Fix unmoves(), or solve with --no-hooks."
        ) from error
