"""Solving a game without `tier` or chance, running its rules just once at each position.

`state_graph` numbers the positions as it meets them, and keeps their arcs. `passes` finds the
values. `sorting` puts them in the order of their keys, as every solution has them.
"""

from zermelo.runtime import memory
from zermelo.runtime.work import Work
from zermelo.solvers.enumerate.hashing import find_state_graph
from zermelo.solvers.methods.cycles.passes import settle
from zermelo.steppers.compiled import CompiledStepper
from zermelo.store.ordering import in_order
from zermelo.store.table import MoverCounts, Table, Tier
from zermelo.store.values import Values


def solve_untiered(stepper: CompiledStepper, work: Work) -> Table:
    game = find_state_graph(stepper, work)
    memory.give_back()
    values = Values(game.payoffs[1:])
    has_arcs = any(len(block.states) for layer in game.layers for block in layer)
    work.begin("solving", len(game.keys))
    columns = [*settle(game, values, work)]
    counts, keys = MoverCounts.of(columns[0], game.notes), game.keys
    del game
    memory.give_back()
    index, (codes, distances) = in_order(keys, columns, work)
    tier = Tier(0, index, {0} if has_arcs else set(), {"codes": codes, "distances": distances})
    tier.counts, tier.longest = counts, int(distances.max())
    return Table(stepper.codec, values, [tier])
