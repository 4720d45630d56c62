"""Bounds for a tier of a game with chance, given those of the later tiers."""

import math
from fractions import Fraction

import numpy as np

from zermelo.keys.boxing import GOES_ON, distinct_boxes
from zermelo.model.errors import ZermeloError
from zermelo.model.types import LARGEST_WITH_CHANCE, Payoff
from zermelo.runtime.jit import Array
from zermelo.runtime.work import Work
from zermelo.solvers.methods.backward_pass import BackwardPass
from zermelo.solvers.methods.chance.iteration import Network, back_up_all, tighten
from zermelo.steppers.batch import Batch
from zermelo.store.found import Found
from zermelo.store.table import Tier


class ChanceTiers:
    def __init__(
        self, backward: BackwardPass, tolerance: float, patience: float, work: Work
    ) -> None:
        self._backward, self._patience, self._work = backward, patience, work
        cyclic = sum(number in tier.leads_to for number, tier in enumerate(backward.table.tiers))
        self._allowance = 0.5 * tolerance / max(cyclic, 1)  # the rest is for the tolls
        ends = [(_below(payoff), _below(-Fraction(payoff))) for payoff in backward.payoffs]
        self._end_bounds = np.array(ends).reshape(-1, 2)
        self._worst = self._end_bounds.min(initial=0)

    def solve(self, tier: Tier, has_cycles: bool) -> None:
        size, work = len(tier.index), self._work
        work.require(16 * size)
        lower, upper = np.empty((2, size))

        def sweep(rows: slice, batch: Batch, founds: list[Found]) -> None:
            back_up_all(net := self._network(tier, batch, founds, False))
            lower[rows], upper[rows] = _split(net)
            work.advance(len(net.turn))

        if has_cycles:
            net = self._joined(
                self._backward.visit(
                    tier, lambda _, batch, founds: self._network(tier, batch, founds, True)
                )
            )
            work.require(70 * size + sum(array.nbytes for array in net))
            tighten(net, self._allowance, self._patience, work)
            lower[:], upper[:] = _split(net)
        else:
            self._backward.visit(tier, sweep)
        tier.columns.update(lower=lower, upper=upper)

    def _network(self, tier: Tier, batch: Batch, founds: list[Found], may_stay: bool) -> Network:
        """One batch. Its exits follow the tier's positions if arcs may stay, or else its own."""
        size = len(tier.index) if may_stay else len(batch.turn)
        targets, exits, numbered = np.empty(len(batch.keys), np.int64), [], size
        for found in founds:
            if found.tier is tier:
                targets[found.places] = found.rows
                continue
            targets[found.places] = np.arange(numbered, numbered + len(found.rows))
            exits.append(np.column_stack([found.column("lower"), -found.column("upper")]))
            numbered += len(found.rows)
        own = np.full((len(batch.turn), 2), self._worst)
        ends, places = self._backward.ends(batch)
        own[ends] = self._end_bounds[places]
        arcs = (2 * targets + (batch.sign < 0)).astype(np.uint32)
        bounds = np.concatenate([own, *exits]).reshape(-1)
        self._work.advance()
        return Network(batch.turn.copy(), batch.first.copy(), arcs, self._chances(batch), bounds)

    def _joined(self, parts: list[Network]) -> Network:
        size = sum(len(part.turn) for part in parts)
        if sum(len(part.bounds) for part in parts) >= 2**31:
            raise ZermeloError("A tier with chance and cycles may have at most 2**30 positions.")
        self._work.require(sum(array.nbytes for part in parts for array in part))
        arcs = exits = 0
        for part in parts:
            part.arcs[part.arcs >= 2 * size] += exits
            part.first[:] += arcs
            arcs, exits = arcs + len(part.arcs), exits + len(part.bounds) - 2 * len(part.turn)
        own = [part.bounds[: 2 * len(part.turn)] for part in parts]
        return Network(
            np.concatenate([part.turn for part in parts]),
            np.concatenate([[0], *(part.first[1:] for part in parts)]),
            np.concatenate([part.arcs for part in parts]),
            np.concatenate([part.chances for part in parts]),
            np.concatenate([*own, *(part.bounds[2 * len(part.turn) :] for part in parts)]),
        )

    def _chances(self, batch: Batch) -> Array:
        """Each arc's share of its position's weight; 0 where a player moves."""
        boxes = distinct_boxes(batch.weight)
        weights = [self._backward.stepper.boxes.payoff(box) for box in boxes.tolist()]
        if not all(
            Fraction(1, LARGEST_WITH_CHANCE) <= weight <= LARGEST_WITH_CHANCE for weight in weights
        ):
            raise ZermeloError("A weight must be from 1e-100 to 1e100, unless it is 0.")
        chances, arcs = np.zeros(len(batch.weight)), np.flatnonzero(batch.weight != GOES_ON)
        chances[arcs] = np.array(weights, float)[boxes.searchsorted(batch.weight[arcs])]
        owners = np.arange(len(batch.turn)).repeat(np.diff(batch.first))[arcs]
        chances[arcs] /= np.bincount(owners, chances[arcs])[owners]
        return chances


def _split(net: Network) -> tuple[Array, Array]:
    own = net.bounds[: 2 * len(net.turn)]
    return own[::2] + 0.0, 0.0 - own[1::2]  # never a negative zero


def _below(payoff: Payoff) -> float:
    """The greatest float that is not more than the payoff."""
    if abs(exact := Fraction(payoff)) > LARGEST_WITH_CHANCE:
        raise ZermeloError("In a game with chance, a payoff must be from -1e100 to 1e100.")
    return float(exact) if float(exact) <= exact else math.nextafter(float(exact), -math.inf)
