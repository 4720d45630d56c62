"""The proof of a search's answer, from its transposition table or from a solution."""

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.codec import keys_of, positions_of
from zermelo.model.errors import VerificationError
from zermelo.model.rules import Rules
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.searchers.result import SearchResult
from zermelo.searchers.table.extraction import Extraction
from zermelo.searchers.table.inquiry import Inquiry
from zermelo.searchers.table.scale import ZERO, Score, delayed, ordinal_of
from zermelo.searchers.table.stack import MAX_PLY
from zermelo.searchers.table.team import Team
from zermelo.steppers.compiled import CompiledStepper
from zermelo.steppers.interpreted import InterpretedStepper
from zermelo.steppers.scanning import CompiledScanner, OpenNumbering
from zermelo.steppers.stepper import Stepper
from zermelo.store.proof import Proof
from zermelo.store.solved import Solved


def proof_from_table(
    rules: Rules, team: Team, inquiry: Inquiry, result: SearchResult, has_rewards: bool, work: Work
) -> Proof:
    """`rules` are the plain ones, from the position that was searched."""

    def oracle(keys: Keys, cuts: Array) -> Keys:
        successors, left = keys.copy(), np.arange(len(keys))
        # "Within so many plies?" is its own horizon, if no payoff is greater.
        is_bounded = cuts[0, 0] and cuts[0, 0] in team.commons.range
        draft = MAX_PLY if is_bounded else max(inquiry.horizon, 1)
        while len(left):
            answers = team.ask_each(keys[left], cuts[left], draft)
            is_found = answers.is_sure & (answers.arc >= 0)
            if (answers.is_sure & ~is_found).any() or (draft == MAX_PLY and not is_found.all()):
                (p,) = positions_of(team.scanners.current.codec, keys[left[~is_found][:1]])
                raise VerificationError(
                    f"No move keeps the search's claim at position {rules.describe(p)}."
                    + " A hook must be wrong: leave out --trust." * rules.trust
                )
            successors[left[is_found]] = answers.keys[is_found]
            left, draft = left[~is_found], min(2 * draft, MAX_PLY)
        return successors

    def extract() -> Proof:
        scanner = team.scanners.current
        stepper: Stepper = scanner
        if scanner.rules.prunes:
            stepper = InterpretedStepper(rules, scanner.codec, scanner.boxes)
            if isinstance(scanner, CompiledScanner):
                stepper = CompiledStepper(rules, scanner.codec, work, boxes=scanner.boxes)
        score = inquiry.low if inquiry.low > ZERO else inquiry.high
        extraction = Extraction(rules, stepper, oracle, work, has_rewards)
        return _extracted(extraction, result, inquiry.winner_only, score, inquiry.repeats)

    return team.with_steady_keys(extract, inquiry.position)


def proof_from_solution(
    rules: Rules, solved: Solved, result: SearchResult, winner_only: bool, work: Work
) -> Proof:
    stepper = InterpretedStepper(rules, codec := OpenNumbering())

    def oracle(keys: Keys, cuts: Array) -> Keys:
        return keys_of(codec, [solved.moves(p)[0].position for p in positions_of(codec, keys)])

    score = delayed((ordinal_of(result.value), 0), result.distance or 0)
    extraction = Extraction(rules, stepper, oracle, work, shares=not solved.table.has_rewards)
    return _extracted(extraction, result, winner_only, score, True)


def _extracted(
    extraction: Extraction, result: SearchResult, winner_only: bool, score: Score, may_circle: bool
) -> Proof:
    if winner_only and score[0]:
        return extraction.of_win(1 if score[0] > 0 else -1, score, may_circle)
    return extraction.of_value(result.bounds[0], result.distance)
