"""Alpha-beta with a null window: which side of a cut is a position's score on?

The answer is a bound beyond the cut. A position at the horizon counts as 0, or as its estimate, and
an answer that rests on one is not *sure*. No answer depends on the path that led to the position:
a repetition is searched on like anything else. So what the table calls sure holds by every path.
"""

from zermelo.keys.boxing import GOES_ON
from zermelo.runtime.jit import inline, kernel
from zermelo.runtime.primitives import unwrapped
from zermelo.searchers.table.ordering import (
    best_move,
    learn,
    list_moves,
    next_move,
    rank_by_mobility,
)
from zermelo.searchers.table.scale import (
    INFINITY,
    SUMS_ROUNDED,
    Score,
    added,
    cut_after,
    delayed,
    exceeds,
    opposite,
)
from zermelo.searchers.table.stack import (
    ASK,
    BEST_DISTANCE,
    BEST_VALUE,
    BUSY_MARKS,
    CHOOSE,
    COUNTED,
    CUT_DISTANCE,
    CUT_VALUE,
    CUTTER,
    DISTANCE,
    DONE,
    DRAFT,
    END,
    ENTER,
    FIRST,
    FLAGS,
    HASH,
    HELD,
    IS_PUBLISHED,
    IS_SURE,
    KEY,
    LEAVES,
    NEXT,
    NODES,
    NODES_BEFORE,
    NUMBER,
    OPEN,
    PATH_MARKS,
    PHASE,
    PLY,
    QUESTION,
    QUESTION_KEY,
    REPEATS,
    RETURN,
    REWARD,
    ROW,
    SIDE,
    SIGN,
    STEP,
    STORED,
    SURELY,
    VALUE,
    Stack,
    Terms,
    cut_at,
    recall_row,
    row_words,
)
from zermelo.searchers.table.stepping import Stepped, best_case, count_moves, ordinal_met, step
from zermelo.searchers.table.transposition import (
    MISSED,
    SURE,
    Entries,
    details_of,
    hash_of,
    remember,
)

_CHECK_EVERY = 512  # nodes, between looks at what the other threads have answered
_MOVES_A_NODE = 256  # counting so many is taken to last as long as a node


@kernel
def walk(stack: Stack, entries: Entries, terms: Terms, stepped: Stepped, last_node: int) -> None:
    _walk(unwrapped(stack), unwrapped(entries), unwrapped(terms), unwrapped(stepped), last_node)


@inline
def _walk(stack: Stack, entries: Entries, terms: Terms, stepped: Stepped, last_node: int) -> None:
    state = stack.state
    state[COUNTED] = 0
    state[HELD] = -1  # the batch may have been used since the last call
    ply, phase, next_check = state[PLY], state[PHASE], state[NODES] + _CHECK_EVERY
    while True:
        if phase == ASK:
            if state[QUESTION] == len(stack.questions):
                phase = DONE
                break
            phase = _ask(stack, entries)
        if phase == ENTER:
            if state[NODES] + state[COUNTED] // _MOVES_A_NODE >= last_node:
                break
            if terms.is_shared and state[NODES] >= next_check:
                next_check = state[NODES] + _CHECK_EVERY
                ply = _catch_up(stack, entries, terms, ply)
            phase = _enter(stack, entries, terms, ply)
        if phase == STEP:
            if not step(stack, entries, stepped, stack.plies[ply, ROW], stack.plies[ply, DRAFT]):
                break
            phase = OPEN
        if phase == OPEN:
            if stack.plies[ply, FIRST] + stepped.first[1] * row_words(entries) > len(stack.moves):
                break
            phase = _open(stack, entries, terms, stepped, ply)
        while phase == RETURN and ply:
            ply -= 1
            phase = _take(stack, entries, terms, ply)
        if phase == RETURN:
            phase = _reply(stack, entries)
            continue
        _descend(stack, entries, terms, ply)
        ply, phase = ply + 1, ENTER
    state[PLY], state[PHASE] = ply, phase


@inline
def _ask(stack: Stack, entries: Entries) -> int:
    """Put the next question's position at the root."""
    questions, moves, plies, at = stack.questions, stack.moves, stack.plies, stack.state[QUESTION]
    for word in range(len(entries.width)):
        moves[KEY + word] = questions[at, QUESTION_KEY + word]
    moves[SIGN], moves[HASH] = 1, hash_of(entries, moves, KEY)
    plies[0, CUT_VALUE], plies[0, CUT_DISTANCE] = questions[at, 0], questions[at, 1]
    plies[0, DRAFT], plies[0, ROW], plies[0, FIRST] = questions[at, 2], 0, row_words(entries)
    return ENTER


@inline
def _reply(stack: Stack, entries: Entries) -> int:
    """The answer takes the question's place."""
    questions, state = stack.questions, stack.state
    at, row = state[QUESTION], state[CUTTER]
    questions[at, 0], questions[at, 1] = state[VALUE], state[DISTANCE]
    questions[at, 2], questions[at, 3] = state[SURELY], -1
    if row >= 0:
        questions[at, 3], questions[at, 4] = stack.moves[row + NUMBER], stack.moves[row + SIGN]
        for word in range(len(entries.width)):
            questions[at, QUESTION_KEY + word] = stack.moves[row + KEY + word]
    state[QUESTION] = at + 1
    return ASK


@inline
def _answer(stack: Stack, score: Score, is_sure: bool) -> int:
    stack.state[VALUE], stack.state[DISTANCE], stack.state[SURELY] = score[0], score[1], is_sure
    return RETURN


@inline
def _enter(stack: Stack, entries: Entries, terms: Terms, ply: int) -> int:
    plies, row = stack.plies, stack.plies[ply, ROW]
    stack.state[NODES] += 1
    stack.state[CUTTER] = -1
    score, draft, move = recall_row(
        stack, entries, terms, row, cut_at(stack, ply), plies[ply, DRAFT]
    )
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
def _open(stack: Stack, entries: Entries, terms: Terms, stepped: Stepped, ply: int) -> int:
    """Answer for a position that has just been stepped, if that takes no search."""
    cut, state = cut_at(stack, ply), stack.state
    if stepped.payoff[0] != GOES_ON:
        state[LEAVES] += 1
        return _answer(stack, (ordinal_met(stack, terms, stepped.payoff[0]), 0), True)
    if ply and not terms.estimates:
        for side in (1, -1):
            best = best_case(stack, terms, stepped, side)
            if exceeds(opposite(cut, side), best):
                state[LEAVES] += 1
                return _answer(stack, opposite(best, side), True)
    if not stack.plies[ply, DRAFT]:
        state[LEAVES] += 1
        ordinal = ordinal_met(stack, terms, stepped.hints[0]) if terms.estimates else 0
        return _answer(stack, (ordinal, 0), False)
    list_moves(stack, entries, terms, stepped, ply)
    # While the table's entries are being prefetched, step the move that is most likely to be next.
    if not terms.method.mobility:
        step(stack, entries, stepped, best_move(stack, entries, ply), stack.plies[ply, DRAFT] - 1)
    phase = _sift(stack, entries, terms, ply)
    if phase == CHOOSE and terms.method.mobility and stepped.address:
        return _look_ahead(stack, entries, terms, stepped, ply)
    return phase


@inline
def _look_ahead(stack: Stack, entries: Entries, terms: Terms, stepped: Stepped, ply: int) -> int:
    """Count the replies to each move that is left. One that ends the game may make the cut."""
    plies, side = stack.plies, stack.plies[ply, SIDE]
    for row in range(plies[ply, FIRST], plies[ply, END], row_words(entries)):
        replies = count_moves(stack, stepped, stack.moves_address + 8 * (row + KEY))
        stack.state[COUNTED] += replies
        if replies:
            rank_by_mobility(stack, stepped, ply, row, replies)
            continue
        score = _before(stack, ply, row, (ordinal_met(stack, terms, stepped.payoff[0]), 0))
        if exceeds(opposite(score, side), opposite(cut_at(stack, ply), side)):
            stack.state[LEAVES] += 1
            return _close(stack, entries, terms, ply, score, True, row)
    return CHOOSE


@inline
def _sift(stack: Stack, entries: Entries, terms: Terms, ply: int) -> int:
    """Ask the table about every move before any is searched, and keep those it knows nothing of."""
    plies, moves, size = stack.plies, stack.moves, row_words(entries)
    own, side = cut_at(stack, ply), plies[ply, SIDE]
    kept, cutter, cutting = plies[ply, FIRST], -1, (0, 0)
    plies[ply, BEST_VALUE], plies[ply, BEST_DISTANCE] = -INFINITY, 0
    plies[ply, IS_SURE], plies[ply, IS_PUBLISHED] = 1, 0
    for row in range(plies[ply, FIRST], plies[ply, END], size):
        cut = cut_after(own, moves[row + REWARD], moves[row + SIGN])
        score, draft, _ = recall_row(stack, entries, terms, row, cut, plies[ply, DRAFT] - 1)
        if draft == MISSED:
            for word in range(size if kept < row and cutter < 0 else 0):
                moves[kept + word] = moves[row + word]
            kept += size
            continue
        score = _before(stack, ply, row, score)
        if not exceeds(opposite(score, side), opposite(own, side)):
            _note(stack, ply, opposite(score, side), draft == SURE)
        elif draft == SURE:
            return _close(stack, entries, terms, ply, score, True, row)
        else:  # a sure cut may follow
            cutter, cutting = row, score
    if cutter >= 0:
        return _close(stack, entries, terms, ply, cutting, False, cutter)
    plies[ply, END] = kept
    return _go_on(stack, entries, terms, ply)


@inline
def _before(stack: Stack, ply: int, row: int, theirs: Score) -> Score:
    """The score of a move, from that of its target. Rounding never takes it across the cut."""
    score, reward = opposite(theirs, stack.moves[row + SIGN]), stack.moves[row + REWARD]
    if not reward:
        return delayed(score, 1)
    (total, is_rounded), cut = added(score[0], reward), cut_at(stack, ply)
    is_above, score = exceeds(score, cut_after(cut, reward, 1)), delayed((total, 0), 1)
    if exceeds(score, cut) != is_above:
        score, is_rounded = (cut[0], cut[1] + 2 * is_above - 1), True
    stack.state[FLAGS] |= SUMS_ROUNDED * is_rounded
    return score


@inline
def _note(stack: Stack, ply: int, own: Score, is_sure: bool) -> None:
    plies = stack.plies
    if exceeds(own, (plies[ply, BEST_VALUE], plies[ply, BEST_DISTANCE])):
        plies[ply, BEST_VALUE], plies[ply, BEST_DISTANCE] = own
    plies[ply, IS_SURE] &= is_sure


@inline
def _go_on(stack: Stack, entries: Entries, terms: Terms, ply: int) -> int:
    plies = stack.plies
    if plies[ply, NEXT] < plies[ply, END]:
        return CHOOSE
    best = opposite((plies[ply, BEST_VALUE], plies[ply, BEST_DISTANCE]), plies[ply, SIDE])
    return _close(stack, entries, terms, ply, best, plies[ply, IS_SURE] > 0, -1)


@inline
def _descend(stack: Stack, entries: Entries, terms: Terms, ply: int) -> None:
    plies, row = stack.plies, next_move(stack, entries, terms, ply)
    cut = cut_after(cut_at(stack, ply), stack.moves[row + REWARD], stack.moves[row + SIGN])
    plies[ply + 1, CUT_VALUE], plies[ply + 1, CUT_DISTANCE] = cut
    plies[ply + 1, DRAFT] = plies[ply, DRAFT] - 1
    plies[ply + 1, ROW], plies[ply + 1, FIRST] = row, plies[ply, END]


@inline
def _take(stack: Stack, entries: Entries, terms: Terms, ply: int) -> int:
    """Take in the answer for the move just searched."""
    state, row, side = stack.state, stack.plies[ply + 1, ROW], stack.plies[ply, SIDE]
    score = _before(stack, ply, row, (state[VALUE], state[DISTANCE]))
    if not exceeds(opposite(score, side), opposite(cut_at(stack, ply), side)):
        _note(stack, ply, opposite(score, side), state[SURELY] > 0)
        return _go_on(stack, entries, terms, ply)
    learn(stack, entries, terms, ply, row, _effort(stack, ply) ** 2)
    return _close(stack, entries, terms, ply, score, state[SURELY] > 0, row)


@inline
def _effort(stack: Stack, ply: int) -> int:
    nodes, bits = stack.state[NODES] - stack.plies[ply, NODES_BEFORE], 1
    while nodes >> bits:
        bits += 1
    return bits


@inline
def _close(
    stack: Stack, entries: Entries, terms: Terms, ply: int, score: Score, is_sure: bool, cutter: int
) -> int:
    plies, row = stack.plies, stack.plies[ply, ROW]
    draft = SURE if is_sure and not terms.estimates else plies[ply, DRAFT]
    move = stack.moves[cutter + NUMBER] if cutter >= 0 else -1
    details = details_of(score, cut_at(stack, ply), draft, _effort(stack, ply), move + 1)
    remember(entries, stack.moves[row + HASH], stack.moves, row + KEY, score[0], details)
    if plies[ply, IS_PUBLISHED]:
        terms.busy[stack.moves[row + HASH] & BUSY_MARKS - 1] = 0
    stack.state[STORED] += 1
    stack.state[CUTTER] = cutter
    return _answer(stack, score, is_sure)


@inline
def _catch_up(stack: Stack, entries: Entries, terms: Terms, last: int) -> int:
    """Tell the other threads what this one is in. Returns the first ply that they have answered."""
    plies, first = stack.plies, last
    for ply in range(1, last):
        row, hashed = plies[ply, ROW], stack.moves[plies[ply, ROW] + HASH]
        if first == last:
            _, draft, _ = recall_row(
                stack, entries, terms, row, cut_at(stack, ply), plies[ply, DRAFT]
            )
            first = last if draft == MISSED else ply
        if first <= ply or not plies[ply, IS_PUBLISHED]:
            terms.busy[hashed & BUSY_MARKS - 1] = hashed * (ply < first)
            plies[ply, IS_PUBLISHED] = 1
    return first
