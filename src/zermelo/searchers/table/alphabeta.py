"""Alpha-beta with a null window: which side of a cut is a position's score on?

The answer is a bound beyond the cut. A position at the horizon counts as 0, or as its estimate, and
an answer that rests on one is not *sure*. No answer depends on the path that led to the position:
a repetition is searched on like anything else. So what the table calls sure holds by every path.

The stack is explicit, so that the kernel can return at any moment and be called again.
"""

from typing import NamedTuple

from zermelo.compiler.batches import FULL, Slot
from zermelo.keys.tickets import GOES_ON
from zermelo.model.guided import NO_DISTANCE
from zermelo.runtime.jit import Array, call_native, inline, kernel, unwrapped
from zermelo.searchers.table.facts import (
    MISSED,
    SURE,
    Facts,
    details_of,
    hash_of,
    look_ahead,
    recall,
    remember,
)
from zermelo.searchers.table.ordering import FIRST_OF_ALL, PUT_OFF, learn, place_in_history, rank
from zermelo.searchers.table.scale import (
    INFINITY,
    SOMEDAY,
    Score,
    delayed,
    exceeds,
    is_float,
    level_of_ticket,
    opposite,
)

MAX_PLY = 4096
PATH_MARKS, BUSY_MARKS = 1 << 10, 1 << 12
_CHECK_EVERY, _SORTED_MOVES = 512, 24
_CAPACITY = int(Slot.CAPACITY)

# A row of `Stack.plies`. The best score so far is from the mover's side.
CUT_LEVEL, CUT_PACE, DRAFT, ROW, FIRST, NEXT, END, SIDE = range(8)
BEST_LEVEL, BEST_PACE, IS_SURE, NODES_BEFORE, IS_PUBLISHED = range(8, PLY_WORDS := 13)
# A row of `Stack.moves`. Its key follows.
RANK, SIGN, HASH, NUMBER, HISTORY = range(KEY := 5)
# `Stack.state`.
PLY, PHASE, NODES, LEAVES, STORED, LEVEL, PACE, SURELY, CHOSEN, REPEATS, FLOATS = range(
    STATE_WORDS := 11
)
# Phases. A call returns in ENTER if its time is up, and in STEP if it needs a position stepped.
ENTER, STEP, OPEN, CHOOSE, RETURN, DONE = range(6)


class Stack(NamedTuple):
    """One thread's."""

    state: Array
    plies: Array
    moves: Array  # flat: the root's row, then each ply's moves
    moves_address: int
    history: Array
    path: Array  # by a position's hash: the last ply that had it


class Terms(NamedTuple):
    """What all the threads go by."""

    estimates: bool
    floor: int  # the levels of the least and the greatest payoff
    ceiling: int
    listed: Array
    busy: Array  # hashes of the positions that some thread has long been searching
    is_shared: bool


class Stepped(NamedTuple):
    """A batch of one position, and the native function that fills it. Its address may be 0."""

    turn: Array
    row: Array
    first: Array
    keys: Array
    sign: Array
    weight: Array
    frame: Array
    frame_address: int
    address: int


@kernel
def walk(stack: Stack, facts: Facts, terms: Terms, stepped: Stepped, last_node: int) -> None:
    _walk(unwrapped(stack), unwrapped(facts), unwrapped(terms), unwrapped(stepped), last_node)


@inline
def _walk(stack: Stack, facts: Facts, terms: Terms, stepped: Stepped, last_node: int) -> None:
    state = stack.state
    ply, phase, next_check = state[PLY], state[PHASE], state[NODES] + _CHECK_EVERY
    while True:
        if phase == ENTER:
            if state[NODES] >= last_node:
                break
            if terms.is_shared and state[NODES] >= next_check:
                next_check = state[NODES] + _CHECK_EVERY
                ply = _catch_up(stack, facts, terms, ply)
            phase = _enter(stack, facts, terms, ply)
        if phase == STEP:
            if not _step(stack, stepped, ply):
                break
            phase = OPEN
        if phase == OPEN:
            if stack.plies[ply, FIRST] + stepped.first[1] * _row_words(facts) > len(stack.moves):
                break
            phase = _open(stack, facts, terms, stepped, ply)
        while phase == RETURN and ply:
            ply -= 1
            phase = _take(stack, facts, terms, ply)
        if phase == RETURN:
            phase = DONE
            break
        _descend(stack, facts, terms, ply)
        ply, phase = ply + 1, ENTER
    state[PLY], state[PHASE] = ply, phase


@inline
def _row_words(facts: Facts) -> int:
    return KEY + len(facts.width)


@inline
def _cut(stack: Stack, ply: int) -> Score:
    return stack.plies[ply, CUT_LEVEL], stack.plies[ply, CUT_PACE]


@inline
def _answer(stack: Stack, score: Score, is_sure: bool) -> int:
    stack.state[LEVEL], stack.state[PACE], stack.state[SURELY] = score[0], score[1], is_sure
    return RETURN


@inline
def _recall(
    stack: Stack, facts: Facts, terms: Terms, row: int, cut: Score, draft: int
) -> tuple[Score, int, int]:
    """An estimate takes no deeper fact, so that it is just what minimax would give."""
    drafts = draft, draft if terms.estimates else SURE
    return recall(facts, stack.moves[row + HASH], stack.moves, row + KEY, cut, drafts)


@inline
def _enter(stack: Stack, facts: Facts, terms: Terms, ply: int) -> int:
    plies, row = stack.plies, stack.plies[ply, ROW]
    stack.state[NODES] += 1
    score, draft, move = _recall(stack, facts, terms, row, _cut(stack, ply), plies[ply, DRAFT])
    if draft != MISSED and ply:  # the root must name its move
        return _answer(stack, score, draft == SURE)
    hashed = stack.moves[row + HASH]
    earlier = stack.path[hashed & PATH_MARKS - 1]
    if earlier < ply and stack.moves[plies[earlier, ROW] + HASH] == hashed:
        stack.state[REPEATS] = 1
    stack.path[hashed & PATH_MARKS - 1] = ply
    plies[ply, NEXT], plies[ply, NODES_BEFORE] = move, stack.state[NODES]
    return STEP


@inline
def _step(stack: Stack, stepped: Stepped, ply: int) -> bool:
    """At the horizon, stop at the first move: it is enough to know that there is one."""
    if not stepped.address:
        return False
    wants_moves = stack.plies[ply, DRAFT] > 0
    stepped.frame[_CAPACITY] = len(stepped.sign) * wants_moves
    stepped.first[1] = 0
    key = stack.moves_address + 8 * (stack.plies[ply, ROW] + KEY)
    accepted = call_native(stepped.address, stepped.frame_address, key, 1)
    return accepted == 1 or (accepted == FULL and not wants_moves)


@inline
def _level(stack: Stack, terms: Terms, ticket: int) -> int:
    if is_float(ticket):
        stack.state[FLOATS] = 1
    return level_of_ticket(ticket, terms.listed)


@inline
def _best_case(stack: Stack, terms: Terms, stepped: Stepped, side: int) -> Score:
    """The most that one side can hope for at a position that is not an end, from that side."""
    best = delayed((terms.ceiling if side > 0 else -terms.floor, 0), 1)
    ticket, distance = stepped.row[2 + side], stepped.row[3 + side]
    if ticket == GOES_ON:
        return best
    level = side * _level(stack, terms, ticket)
    if distance == NO_DISTANCE:
        distance = 1 if level > 0 else SOMEDAY
    hinted = delayed((level, 0), distance)
    return hinted if exceeds(best, hinted) else best


@inline
def _open(stack: Stack, facts: Facts, terms: Terms, stepped: Stepped, ply: int) -> int:
    """Answer for a position that has just been stepped, if that takes no search."""
    cut, state = _cut(stack, ply), stack.state
    if stepped.row[0] != GOES_ON:
        state[LEAVES] += 1
        return _answer(stack, (_level(stack, terms, stepped.row[0]), 0), True)
    if ply and not terms.estimates:
        for side in (1, -1):
            best = _best_case(stack, terms, stepped, side)
            if exceeds(opposite(cut, side), best):
                state[LEAVES] += 1
                return _answer(stack, opposite(best, side), True)
    if not stack.plies[ply, DRAFT]:
        state[LEAVES] += 1
        level = _level(stack, terms, stepped.row[1]) if terms.estimates else 0
        return _answer(stack, (level, 0), False)
    _list_moves(stack, facts, stepped, ply)
    return _sift(stack, facts, terms, ply)


@inline
def _list_moves(stack: Stack, facts: Facts, stepped: Stepped, ply: int) -> None:
    plies, moves, width = stack.plies, stack.moves, len(facts.width)
    side, favourite, row = 1 - 2 * stepped.turn[0], plies[ply, NEXT], plies[ply, FIRST]
    for arc in range(stepped.first[1]):
        hashed = hash_of(facts, stepped.keys, arc * width)
        look_ahead(facts, hashed)
        weight = stepped.weight[arc]
        moves[row + RANK] = (
            FIRST_OF_ALL if arc + 1 == favourite else rank(stack.history, weight, side)
        )
        moves[row + SIGN], moves[row + HASH] = stepped.sign[arc], hashed
        moves[row + NUMBER], moves[row + HISTORY] = arc, place_in_history(weight, side)
        for word in range(width):
            moves[row + KEY + word] = stepped.keys[arc * width + word]
        row += _row_words(facts)
    plies[ply, NEXT], plies[ply, END], plies[ply, SIDE] = plies[ply, FIRST], row, side
    plies[ply, BEST_LEVEL], plies[ply, BEST_PACE] = -INFINITY, 0
    plies[ply, IS_SURE], plies[ply, IS_PUBLISHED] = 1, 0


@inline
def _sift(stack: Stack, facts: Facts, terms: Terms, ply: int) -> int:
    """Ask the table about every move before any is searched, and keep those it knows nothing of."""
    plies, moves, size = stack.plies, stack.moves, _row_words(facts)
    later, side = delayed(_cut(stack, ply), -1), plies[ply, SIDE]
    kept, cutter, cutting = plies[ply, FIRST], -1, (0, 0)
    for row in range(plies[ply, FIRST], plies[ply, END], size):
        sign = moves[row + SIGN]
        cut = opposite(later, sign)
        score, draft, _ = _recall(stack, facts, terms, row, cut, plies[ply, DRAFT] - 1)
        if draft == MISSED:
            for word in range(size if kept < row and cutter < 0 else 0):
                moves[kept + word] = moves[row + word]
            kept += size
        elif not exceeds(opposite(score, sign * side), opposite(later, side)):
            _note(stack, ply, delayed(opposite(score, sign * side), 1), draft == SURE)
        elif draft == SURE:
            return _close(stack, facts, terms, ply, delayed(opposite(score, sign), 1), True, row)
        else:  # a sure cut may follow
            cutter, cutting = row, delayed(opposite(score, sign), 1)
    if cutter >= 0:
        return _close(stack, facts, terms, ply, cutting, False, cutter)
    plies[ply, END] = kept
    return _go_on(stack, facts, terms, ply)


@inline
def _note(stack: Stack, ply: int, own: Score, is_sure: bool) -> None:
    plies = stack.plies
    if exceeds(own, (plies[ply, BEST_LEVEL], plies[ply, BEST_PACE])):
        plies[ply, BEST_LEVEL], plies[ply, BEST_PACE] = own
    plies[ply, IS_SURE] &= is_sure


@inline
def _go_on(stack: Stack, facts: Facts, terms: Terms, ply: int) -> int:
    plies = stack.plies
    if plies[ply, NEXT] < plies[ply, END]:
        return CHOOSE
    best = opposite((plies[ply, BEST_LEVEL], plies[ply, BEST_PACE]), plies[ply, SIDE])
    return _close(stack, facts, terms, ply, best, plies[ply, IS_SURE] > 0, -1)


@inline
def _descend(stack: Stack, facts: Facts, terms: Terms, ply: int) -> None:
    """Take the best move that is left. One that another thread is searching waits till last."""
    plies, moves, size = stack.plies, stack.moves, _row_words(facts)
    row, end = plies[ply, NEXT], plies[ply, END]
    while True:
        best = row
        for other in range(row + size, min(end, row + _SORTED_MOVES * size), size):
            best = other if moves[other + RANK] > moves[best + RANK] else best
        if not terms.is_shared or row == plies[ply, FIRST] or moves[best + RANK] == PUT_OFF:
            break
        if terms.busy[moves[best + HASH] & BUSY_MARKS - 1] != moves[best + HASH]:
            break
        moves[best + RANK] = PUT_OFF
    for word in range(size if best > row else 0):
        moves[row + word], moves[best + word] = moves[best + word], moves[row + word]
    plies[ply, NEXT] = row + size
    cut = opposite(delayed(_cut(stack, ply), -1), moves[row + SIGN])
    plies[ply + 1, CUT_LEVEL], plies[ply + 1, CUT_PACE] = cut
    plies[ply + 1, DRAFT] = plies[ply, DRAFT] - 1
    plies[ply + 1, ROW], plies[ply + 1, FIRST] = row, end


@inline
def _take(stack: Stack, facts: Facts, terms: Terms, ply: int) -> int:
    """Take in the answer for the move just searched."""
    state, row, side = stack.state, stack.plies[ply + 1, ROW], stack.plies[ply, SIDE]
    score = delayed(opposite((state[LEVEL], state[PACE]), stack.moves[row + SIGN]), 1)
    if not exceeds(opposite(score, side), opposite(_cut(stack, ply), side)):
        _note(stack, ply, opposite(score, side), state[SURELY] > 0)
        return _go_on(stack, facts, terms, ply)
    reward = _effort(stack, ply) ** 2
    learn(stack.history, stack.moves[row + HISTORY], reward)
    for failed in range(stack.plies[ply, FIRST], row, _row_words(facts)):
        learn(stack.history, stack.moves[failed + HISTORY], -reward)
    return _close(stack, facts, terms, ply, score, state[SURELY] > 0, row)


@inline
def _effort(stack: Stack, ply: int) -> int:
    nodes, bits = stack.state[NODES] - stack.plies[ply, NODES_BEFORE], 1
    while nodes >> bits:
        bits += 1
    return bits


@inline
def _close(
    stack: Stack, facts: Facts, terms: Terms, ply: int, score: Score, is_sure: bool, cutter: int
) -> int:
    plies, row = stack.plies, stack.plies[ply, ROW]
    draft = SURE if is_sure and not terms.estimates else plies[ply, DRAFT]
    move = stack.moves[cutter + NUMBER] if cutter >= 0 else -1
    details = details_of(score, _cut(stack, ply), draft, _effort(stack, ply), move + 1)
    remember(facts, stack.moves[row + HASH], stack.moves, row + KEY, score[0], details)
    if plies[ply, IS_PUBLISHED]:
        terms.busy[stack.moves[row + HASH] & BUSY_MARKS - 1] = 0
    stack.state[STORED] += 1
    stack.state[CHOSEN] = move
    return _answer(stack, score, is_sure)


@inline
def _catch_up(stack: Stack, facts: Facts, terms: Terms, last: int) -> int:
    """Tell the other threads what this one is in. Returns the first ply that they have answered."""
    plies, first = stack.plies, last
    for ply in range(1, last):
        row, hashed = plies[ply, ROW], stack.moves[plies[ply, ROW] + HASH]
        if first == last:
            _, draft, _ = _recall(stack, facts, terms, row, _cut(stack, ply), plies[ply, DRAFT])
            first = last if draft == MISSED else ply
        if first <= ply or not plies[ply, IS_PUBLISHED]:
            terms.busy[hashed & BUSY_MARKS - 1] = hashed * (ply < first)
            plies[ply, IS_PUBLISHED] = 1
    return first
