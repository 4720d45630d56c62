"""How the kernel has a position stepped by the compiled rules, and reads what they say of it."""

from typing import NamedTuple

from zermelo.compiler.batches import FULL, Frame
from zermelo.compiler.scan import COUNTING
from zermelo.keys.boxing import GOES_ON
from zermelo.model.guided import NO_DISTANCE
from zermelo.runtime.jit import Array, inline
from zermelo.runtime.primitives import call_native
from zermelo.searchers.table.scale import (
    FLOATS_MET,
    REWARDS_MET,
    SOMEDAY,
    Score,
    delayed,
    exceeds,
    is_float,
    ordinal_of_box,
)
from zermelo.searchers.table.stack import FLAGS, HELD, KEY, Stack, Terms
from zermelo.searchers.table.transposition import Entries

_CAPACITY = int(Frame.CAPACITY)


class Stepped(NamedTuple):
    """A batch of one position, and the native function that fills it. Its address may be 0."""

    turn: Array
    payoff: Array
    hints: Array
    first: Array
    keys: Array
    sign: Array
    priority: Array
    reward: Array
    frame: Array
    frame_address: int
    address: int


@inline
def step(stack: Stack, entries: Entries, stepped: Stepped, row: int, draft: int) -> bool:
    """Says whether the batch now holds the position in this row of the moves.

    At the horizon it stops at the first move: it is enough to know that there is one.
    """
    if not stepped.address:
        return False
    state, moves, is_held = stack.state, stack.moves, stack.state[HELD] == draft
    for word in range(len(entries.width)):
        is_held &= stack.held[word] == moves[row + KEY + word]
        stack.held[word] = moves[row + KEY + word]
    if is_held:
        return True
    stepped.frame[_CAPACITY] = len(stepped.sign) * (draft > 0)
    stepped.first[1] = 0
    key = stack.moves_address + 8 * (row + KEY)
    accepted = call_native(stepped.address, stepped.frame_address, key, 1)
    is_held = accepted == 1 or (accepted == FULL and not draft)
    state[HELD] = draft if is_held else -1
    return is_held


@inline
def count_moves(stack: Stack, stepped: Stepped, key_address: int) -> int:
    """0 at an end, whose payoff is then in the batch. -1 if native code cannot tell."""
    stepped.frame[_CAPACITY], stack.state[HELD] = COUNTING, -1
    accepted = call_native(stepped.address, stepped.frame_address, key_address, 1)
    return int(stepped.priority[0]) if accepted == FULL else accepted - 1


@inline
def ordinal_met(stack: Stack, terms: Terms, box: int) -> int:
    if is_float(box):
        stack.state[FLAGS] |= FLOATS_MET
    return ordinal_of_box(box, terms.listed)


@inline
def reward_met(stack: Stack, terms: Terms, stepped: Stepped, arc: int) -> int:
    if not len(stepped.reward) or stepped.reward[arc] == GOES_ON:
        return 0
    stack.state[FLAGS] |= REWARDS_MET
    return ordinal_met(stack, terms, stepped.reward[arc])


@inline
def best_case(stack: Stack, terms: Terms, stepped: Stepped, side: int) -> Score:
    """The most that one side can hope for at a position that is not an end, from that side."""
    best = delayed((terms.ceiling if side > 0 else -terms.floor, 0), 1)
    box, distance = stepped.hints[1 + side], stepped.hints[2 + side]
    if box == GOES_ON:
        return best
    ordinal = side * ordinal_met(stack, terms, box)
    if distance == NO_DISTANCE:
        distance = 1 if ordinal > 0 else SOMEDAY
    hinted = delayed((ordinal, 0), distance)
    return hinted if exceeds(best, hinted) else best
