"""The same as `claims.follow_in_python`, on batches of keys."""

import numpy as np

from zermelo.keys.arrays import Keys
from zermelo.keys.boxing import GOES_ON, Boxes, distinct_boxes
from zermelo.keys.codec import keys_of, positions_of
from zermelo.model.types import Payoff
from zermelo.proof.claims import End, Play
from zermelo.proof.scoring import Paid, worst_total
from zermelo.runtime.jit import Array, kernel
from zermelo.runtime.work import Work, pieces
from zermelo.steppers.batch import with_arcs
from zermelo.steppers.stepper import Stepper
from zermelo.store.following import FollowingStepper
from zermelo.store.key_rows import KeyRows
from zermelo.store.proof import Proof, Strategy


def follow_in_batches(whole: Stepper, proof: Proof, strategy: Strategy, work: Work) -> Play:
    """Breadth first, so the rows are in order of their fewest plies."""
    stepper = FollowingStepper(whole, proof.rules, strategy, work)
    rows, layers = KeyRows(whole.codec.words, work), [0]
    rows.add(keys_of(whole.codec, [proof.rules.start]))
    degrees, targets, ends, boxes, scoring, rewards = (list[Array]() for _ in range(6))
    arcs = 0

    def step(keys: Keys) -> tuple[Array, Array, Keys, Array]:
        batch = stepper.step_whole(keys)
        if len(layers) - 2 == strategy.horizon:
            batch = with_arcs(batch, np.zeros(len(batch.sign), bool))
        else:
            batch = stepper.follow(keys, batch)
        return batch.payoff.copy(), np.diff(batch.first).astype(np.int32), batch.keys, batch.reward

    while (row := layers[-1]) < len(rows):
        layer = rows.keys[row:]
        layers.append(len(rows))
        parts = [layer[piece] for piece in pieces(len(layer), stepper.batch_size)]
        for wave in pieces(len(parts), 4 * work.threads):
            for payoffs, degree, successors, given in work.map(step, parts[wave]):
                scoring.append(arcs + np.flatnonzero(given != GOES_ON))
                rewards.append(given[given != GOES_ON])
                arcs += len(successors)
                found = np.flatnonzero(payoffs != GOES_ON)
                ends.append(row + found)
                boxes.append(payoffs[found])
                degrees.append(degree)
                targets.append(
                    rows.add(successors).astype(np.min_scalar_type(max(len(rows), 1 << 16)))
                )
                row += len(payoffs)
                work.advance(len(payoffs))

    work.require(sum(part.nbytes for part in targets) + 32 * len(rows))
    first = np.append(0, np.cumsum(np.concatenate(degrees)))
    if any((on_arcs := _paid(scoring, rewards, whole.boxes)).numbers):
        graph, at_ends = (first, np.concatenate(targets)), _paid(ends, boxes, whole.boxes)
        total, stop = worst_total(*graph, on_arcs, at_ends, strategy.side, compiles=True)
        (position,) = positions_of(whole.codec, rows.keys[stop : stop + 1])
        return Play({total: End(position, 0, 0)}, False, len(rows), True)
    ways_in, latest, ready = np.zeros(len(rows), np.int32), np.zeros(len(rows), np.int32), first * 0
    ordered = _longest_paths(first, np.concatenate(targets), ways_in, latest, ready)
    end_rows, end_boxes, paid = np.concatenate(ends), np.concatenate(boxes), dict[Payoff, End]()
    order = np.argsort(end_boxes, kind="stable")
    starts = np.searchsorted(end_boxes[order], distinct := distinct_boxes(end_boxes))
    for box, alike in zip(distinct.tolist(), np.split(end_rows[order], starts[1:])):
        (position,) = positions_of(whole.codec, rows.keys[alike[:1]])
        end = End(
            position, int(np.searchsorted(layers, alike[0], "right")) - 1, int(latest[alike].max())
        )
        other = paid.setdefault(payoff := whole.boxes.payoff(box), end)  # 1 and 1.0 are two boxes
        paid[payoff] = End(position, min(end.soonest, other.soonest), max(end.latest, other.latest))
    return Play(paid, ordered < len(rows), len(rows))


def _paid(items: list[Array], parts: list[Array], boxes: Boxes) -> Paid:
    distinct = distinct_boxes(column := np.concatenate(parts))
    numbers = list(map(boxes.payoff, distinct.tolist()))
    return Paid(np.concatenate(items), distinct.searchsorted(column), numbers)


@kernel
def _longest_paths(
    first: Array, targets: Array, ways_in: Array, latest: Array, ready: Array
) -> int:
    """Returns how many rows it could put in topological order."""
    for target in targets:
        ways_in[target] += 1
    done, count = 0, int(ways_in[0] == 0)
    while done < count:
        row = ready[done]
        done += 1
        for arc in range(first[row], first[row + 1]):
            target = targets[arc]
            ways_in[target] -= 1
            latest[target] = max(latest[target], latest[row] + 1)
            if not ways_in[target]:
                ready[count] = target
                count += 1
    return count
