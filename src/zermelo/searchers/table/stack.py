"""What a thread's search holds in arrays, so that its kernel can return at any moment and go on."""

from typing import NamedTuple

from zermelo.runtime.jit import Array, inline
from zermelo.searchers.table.methods import Method
from zermelo.searchers.table.scale import Score
from zermelo.searchers.table.transposition import SURE, Entries, recall

MAX_PLY = 4096
PATH_MARKS, BUSY_MARKS = 1 << 10, 1 << 12

# A row of `Stack.plies`. The best score so far is from the mover's side.
CUT_VALUE, CUT_DISTANCE, DRAFT, ROW, FIRST, NEXT, END, SIDE = range(8)
BEST_VALUE, BEST_DISTANCE, IS_SURE, NODES_BEFORE, IS_PUBLISHED = range(8, PLY_WORDS := 13)
# A row of `Stack.moves`. Its key follows.
RANK, SIGN, HASH, NUMBER, HISTORY, REWARD = range(KEY := 6)
# A row of `Stack.questions` is a cut's two words, a draft, two spare words and a key. Its answer is
# a score, whether that is sure, and the number, the sign and the key of the arc that made the cut.
QUESTION_KEY = 5
# `Stack.state`. CUTTER is a row of the moves. HELD is the draft of the position last stepped.
# COUNTED is how many moves `mobility` has counted in this call.
PLY, PHASE, QUESTION, NODES, LEAVES, STORED, VALUE, DISTANCE, SURELY = range(9)
CUTTER, REPEATS, FLAGS, HELD, COUNTED = range(9, STATE_WORDS := 14)
# Phases. A call returns in ENTER if its time is up, and in STEP if it needs a position stepped.
ASK, ENTER, STEP, OPEN, CHOOSE, RETURN, DONE = range(7)


class Stack(NamedTuple):
    """One thread's."""

    state: Array
    plies: Array
    moves: Array  # flat: the root's row, then each ply's moves
    moves_address: int
    history: Array
    policy: Array
    path: Array  # by a position's hash: the last ply that had it
    held: Array  # the key of the position last stepped
    questions: Array


class Terms(NamedTuple):
    """What all the threads go by."""

    estimates: bool
    floor: int  # the ordinals of the least and the greatest payoff
    ceiling: int
    listed: Array
    busy: Array  # hashes of the positions that some thread has long been searching
    is_shared: bool
    method: Method
    worths: Array  # see `learning`


@inline
def row_words(entries: Entries) -> int:
    return KEY + len(entries.width)


@inline
def cut_at(stack: Stack, ply: int) -> Score:
    return stack.plies[ply, CUT_VALUE], stack.plies[ply, CUT_DISTANCE]


@inline
def recall_row(
    stack: Stack, entries: Entries, terms: Terms, row: int, cut: Score, draft: int
) -> tuple[Score, int, int]:
    """An estimate takes no deeper entry, so that it is just what minimax would give."""
    drafts = draft, draft if terms.estimates else SURE
    return recall(entries, stack.moves[row + HASH], stack.moves, row + KEY, cut, drafts)
