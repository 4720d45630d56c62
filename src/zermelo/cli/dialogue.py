"""What `zermelo play` reads, and what it says."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice

from zermelo.cli import output
from zermelo.cli.views.solution import position_lines
from zermelo.model.errors import ZermeloError, nearest, quoted
from zermelo.model.numbers import plus
from zermelo.model.text import value_text
from zermelo.model.types import PLAYER_NAMES, Move, Payoff, Position
from zermelo.store.solved import SolvedMove
from zermelo.tools.duplicate_labels import duplicate_labels, label_of
from zermelo.tools.phrases import who_wins
from zermelo.tools.play.session import PlaySession

_PROMPT = "> "
_MOST_REPLIES = 200  # in a row: play may go on for ever with no move of the person's
_PLIES_SHOWN, _MOVES_SHOWN = 100, 40
_HELP = [
    ("MOVE", "make a move, by its label or as it is spelt"),
    ("hint", "every move with its value and distance, best first"),
    ("line", "the best line from here"),
    ("best", "make a best move"),
    ("undo", "take back your last move, and the replies to it"),
    ("go POSITION", "go to a position; with none, to the start"),
    ("side SIDE", "play first, second or both from now on"),
    ("quit", "stop"),
]
SIDES = {"first": (0,), "second": (1,), "both": (0, 1)}


class Dialogue:
    def __init__(self, session: PlaySession) -> None:
        self._session, self._rules, self._solution = session, session.rules, session.solution
        self._has_rewards = session.solution.core.table.has_rewards
        self._plain: dict[str, Callable[[], None]] = {
            "hint": self._hint,
            "line": self._line,
            "best": self._best,
            "undo": self._undo,
            "help": self._help,
        }
        self._with_text: dict[str, Callable[[str], None]] = {"go": self._go, "side": self._side}

    def run(self, title: str) -> None:
        output.result(f"{title}: {self._role()}. Type a move, or hint, undo, help or quit.")
        self._play_on()
        for text in filter(None, _typed()):
            try:
                if not self._obey(text):
                    return
            except ZermeloError as error:  # a slip of the finger should not cost the game
                output.error(str(error))

    def _obey(self, text: str) -> bool:
        """Whether to go on. A move comes before a command of the same name, which needs a /."""
        word, _, rest = text.removeprefix("/").partition(" ")
        if (move := self._read(text)) is not None:
            self._make(move)
        elif (word := word.lower()) in self._with_text:
            self._with_text[word](rest.strip())
        elif word in self._plain and not rest:
            self._plain[word]()
        elif word in ("quit", "exit") and not rest:
            return False
        else:
            raise self._not_understood(text)
        return True

    def _read(self, text: str) -> SolvedMove | None:
        """The move that is meant. One that shares its label needs its number too."""
        session, suffix = self._session, None
        move = session.read(text)
        if move is None and (numbered := re.fullmatch(r"(.*)(\(\d+\))", text)):
            move, suffix = session.read(numbered[1].rstrip()), f" {numbered[2]}"
        if move is None:
            return None
        label = label_of(move.move)
        if not (suffixes := self._duplicate_labels(session.position).get(label)):
            return None if suffix else move
        for rival in session.moves:
            if label_of(rival.move) == label and suffixes[rival.position] == suffix:
                return rival
        ways = (f"{label}{own} leads to {self._rules.describe(q)}" for q, own in suffixes.items())
        raise ZermeloError(f"{quoted(text)} names no one move: {', '.join(ways)}. Type one.")

    def _duplicate_labels(self, p: Position) -> dict[str, dict[Position, str]]:
        return duplicate_labels(self._rules.expand(p).moves)

    def _names(self, p: Position, moves: Iterable[tuple[Move, Position]]) -> list[str]:
        shared = self._duplicate_labels(p)
        return [self._rules.spell(p, m) + shared.get(label_of(m), {}).get(q, "") for m, q in moves]

    def _name(self, p: Position, move: SolvedMove) -> str:
        return self._names(p, [(move.move, move.position)])[0]

    def _not_understood(self, text: str) -> ZermeloError:
        if not self._session.moves:
            return ZermeloError(f"The game is over, and {quoted(text)} is no command. Type help.")
        moves = self._session.choices() if self._session.is_persons_turn else []
        offer = nearest(text[:100], [*moves, *self._plain, *self._with_text, "quit"])
        return ZermeloError(
            f"{quoted(text)} is neither a move here nor a command.{offer} Type help for a list."
        )

    def _make(self, move: SolvedMove) -> None:
        self._announce(self._session.position, move)
        self._session.go(move.position, plus(self._session.score, move.reward))
        self._play_on()

    def _play_on(self) -> None:
        """Chance and the opponent move, until it is the person's turn."""
        session = self._session
        for _ in range(_MOST_REPLIES):
            if session.is_persons_turn or not session.moves:
                break
            self._announce(session.position, session.reply())
        self._show()

    def _announce(self, p: Position, move: SolvedMove) -> None:
        spelling, player = self._name(p, move), PLAYER_NAMES[self._rules.turn(p)]
        pays = f" That pays the first player {value_text(move.reward)}." * bool(move.reward)
        if move.probability is None:
            output.result(f"The {player} player plays {spelling}.{pays}")
        else:
            odds = _odds(Fraction(move.probability))
            gift = f"Chance gives the {player} player {spelling}"
            output.result(f"{gift}, with probability {odds}.{pays}")

    def _show(self) -> None:
        session, p = self._session, self._session.position
        if not session.moves:
            state = f"The game is over: {self._ending(p, session.score)}. Type undo, go or quit."
        elif session.is_persons_turn:
            moves = self._names(p, self._rules.expand(p).moves)
            more = f" and {len(moves) - _MOVES_SHOWN:,} more" * (len(moves) > _MOVES_SHOWN)
            listed = ", ".join(moves[:_MOVES_SHOWN])
            state = f"The {PLAYER_NAMES[self._rules.turn(p)]} player to move: {listed}{more}"
        else:
            state = "Play may go on for ever with no move of yours. Type best to let it go on."
        score = [
            f"Paid to the first player so far: {value_text(session.score)}"
        ] * self._has_rewards
        output.result("", *self._rules.draw(p), f"Position: {self._rules.show(p)}", *score, state)

    def _ending(self, p: Position, score: Payoff) -> str:
        if not (payoff := plus(score, self._rules.expand(p).payoff or 0)):
            return "it is a draw"
        return f"the {who_wins(payoff, self._has_rewards or payoff not in (1, -1))}"

    def _role(self) -> str:
        first, *others = self._session.sides
        return "you play both sides" if others else f"you are the {PLAYER_NAMES[first]} player"

    def _hint(self) -> None:
        p = self._session.position
        output.result(*position_lines(self._solution, p))
        shared = self._duplicate_labels(p)
        if alike := [
            (m.move, m.position) for m in self._session.moves if label_of(m.move) in shared
        ]:
            names = ", ".join(self._names(p, alike))
            output.result(f"In that order, the moves that share a label are {names}.")

    def _line(self) -> None:
        p = self._session.position
        line = list(islice(self._solution.best_line(p), _PLIES_SHOWN))
        met = [p, *(move.position for move in line)]
        if not (following := self._solution.moves(met[-1])):
            score = reduce(plus, (move.reward for move in line), self._session.score)
            ending = f"the game is over: {self._ending(met[-1], score)}"
        elif following[0].probability is not None:
            ending = "chance moves"
        elif met[-1] in met[:-1]:
            ending = "play repeats for ever, which pays " + (
                "no more" if self._has_rewards else "0"
            )
        else:
            ending = "it goes on"
        spelt = ", ".join(self._name(before, m) for before, m in zip(met, line))
        output.result(f"A best line: {spelt}. Then {ending}." if line else f"Here {ending}.")

    def _best(self) -> None:
        if self._session.is_persons_turn:
            self._make(self._session.moves[0])
        else:
            self._play_on()

    def _undo(self) -> None:
        self._session.undo()
        self._play_on()

    def _go(self, text: str) -> None:
        self._session.go(self._session.held(text) if text else self._session.start)
        self._play_on()

    def _side(self, text: str) -> None:
        self._session.sides = sides_of(text)
        output.result(f"Now {self._role()}.")
        self._play_on()

    def _help(self) -> None:
        note = "If a move has the name of a command, write the command with a slash: /undo."
        output.result(*output.columns(_HELP, "<<"), note)


def sides_of(text: str) -> tuple[int, ...]:
    if text.lower() not in SIDES:
        raise ZermeloError(f"The side is first, second or both, not {quoted(text)}.")
    return SIDES[text.lower()]


def _odds(probability: Fraction) -> str:
    simple = probability.limit_denominator(1000)
    return str(simple) if float(simple) == float(probability) else f"{float(probability):.6g}"


def _typed() -> Iterator[str]:
    """Each line of input. Piped lines are echoed, so that the output reads like a terminal's."""
    if sys.stdin is None:
        return
    if not sys.stdin.isatty():
        for line in sys.stdin.buffer:
            text = line.decode(sys.stdin.encoding, "replace").removeprefix("\ufeff").strip()
            output.result(_PROMPT + text)
            yield text
        return
    with suppress(EOFError):
        while True:
            yield input(_PROMPT).strip()
    output.result("")
