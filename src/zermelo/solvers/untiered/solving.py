"""From the rules to the table."""

from zermelo.runtime import memory
from zermelo.runtime.work import Work
from zermelo.solvers.untiered.chart import chart
from zermelo.solvers.untiered.settling import settle
from zermelo.solvers.untiered.sorting import in_order
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.table import MoverCounts, Table, Tier
from zermelo.store.values import Values


def solve_untiered(stepper: CompiledStepper, work: Work) -> Table:
    game = chart(stepper, work)
    memory.give_back()
    values = Values(game.payoffs[1:])
    has_arcs = any(len(strip.states) for layer in game.layers for strip in layer)
    work.begin("solving", len(game.keys))
    columns = [*settle(game, values, work)]
    counts, keys = MoverCounts.of(columns[0], game.notes), game.keys
    del game
    memory.give_back()
    index, (codes, distances) = in_order(keys, columns, work)
    tier = Tier(0, index, {0} if has_arcs else set(), {"codes": codes, "distances": distances})
    tier.counts, tier.longest = counts, int(distances.max())
    return Table(stepper.codec, values, [tier])
