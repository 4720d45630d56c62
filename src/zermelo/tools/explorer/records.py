"""What the page is told of a game and of a position, whether it is served or exported."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from zermelo.api.solution import Solution
from zermelo.graphs.game import GraphGame
from zermelo.model.boards.pieces import paint_of
from zermelo.model.numbers import probabilities
from zermelo.model.presenter import Presenter
from zermelo.model.text import printable, printable_lines, value_text
from zermelo.model.types import CHANCE, PLAYER_NAMES, Move, Payoff, Position
from zermelo.model.variants.base import base_of
from zermelo.store.solved import SolvedMove
from zermelo.tools.duplicate_labels import duplicate_labels, label_of
from zermelo.tools.phrases import decimal, value_or_range

Record = dict[str, Any]

_LONGEST_FRACTION = 15  # characters
_COMMENTS = {"announce": "announcement", "ending": "ending", "explain": "explanation"}


class Records:
    """Numbers travel as text, because JavaScript would round a long one."""

    def __init__(self, title: str, solution: Solution) -> None:
        self.title, self.solution, self.rules = title, solution, Presenter(solution.core.rules)
        self._is_graph = isinstance(base_of(solution.game), GraphGame)

    def game(self) -> Record:
        table, has_chance = self.solution.core.table, self.rules.has_chance
        prover, sides = self.solution.core.prover, self.rules.sides()
        wins = table.payoffs_are_wins if has_chance else not table.is_scored
        return {
            "title": printable(self.title),
            "positions": len(self.solution),
            "symmetric": self.rules.symmetric,
            "chance": has_chance,
            "scored": not wins,
            "rewards": table.has_rewards,
            "graph": self._is_graph,
            "prover": None if prover is None else PLAYER_NAMES[prover],
            "sides": sides
            and [{"name": printable(name), "colour": _colour(name)} for name in sides],
        }

    def summary(self, p: Position) -> Record:
        """Enough of a position to list a move that leads to it."""
        summary = {"text": printable(self.rules.show(p)), **self._worth(p, 0)}
        if distance := summary.get("distance"):
            summary |= self._comment("announce", p, distance)
        return summary

    def _comment(self, method: str, p: Position, *more: Any) -> Record:
        text = self.rules.comment(method, p, *more)
        return {_COMMENTS[method]: printable(text)} if text else {}

    def _worth(self, p: Position, reward: Payoff) -> Record:
        value = self.solution.core.worth(p, reward) if reward else self.solution.value(p)
        summary: Record = {"sign": (value > 0) - (value < 0)}
        if not self.rules.has_chance:
            return summary | {"value": value_text(value), "distance": self.solution.distance(p)}
        lower, upper = self._bounds(p, reward)
        ends = value_or_range(value, lower, upper)
        return summary | {
            "sign": (lower > 0) - (upper < 0),
            "value": " to ".join(map(_rounded, ends)),
            "expected": [round(float(end), 9) for end in ends],
        }

    def _bounds(self, p: Position, reward: Payoff) -> list[float]:
        return [float(bound) + float(reward) for bound in self.solution.bounds(p)]

    def detail(
        self,
        p: Position,
        link: Callable[[int, Position], Any],
        only: tuple[Move, Position] | None = None,
    ) -> Record:
        """The rest. `link` says where a move leads, from its place in the rules' order."""
        expansion, moves = self.rules.expand(p), self.solution.moves(p)
        if only:
            label = label_of(only[0])
            moves = [next(m for m in moves if (label_of(m.move), m.position) == (label, only[1]))]
        places: dict[tuple[str, Position], list[int]] = {}
        for place, (move, successor) in enumerate(expansion.moves):
            places.setdefault((label_of(move), successor), []).append(place)
        shares, listed = probabilities(expansion.weights), []
        shared, ties = duplicate_labels(expansion.moves), 0
        if self.solution.core.table.has_rewards:
            ties = len(self.solution.core.moves(p, only_best=True))
        for rank, solved in enumerate(moves):
            label = label_of(solved.move)
            place = places[label, solved.position].pop(0)
            suffix = shared[label][solved.position] if label in shared else ""
            record = {"label": label + suffix, "place": place, "to": link(place, solved.position)}
            if (spelling := printable(self.rules.spell(p, solved.move))) != label:
                record["spelling"] = spelling + suffix
            record |= self._comment("explain", p, solved.move)
            if solved.reward:
                record["reward"] = float(solved.reward)
                record["worth"] = self._worth(solved.position, solved.reward)
            if expansion.turn == CHANCE:
                record |= {"probability": float(shares[place]), "odds": _rounded(shares[place])}
            else:
                record["grade"] = self._grade(solved, moves[0], rank < ties if ties else None)
            listed.append(record)
        board = self._board(p, [only] if only else expansion.moves, shared)
        is_rolled = expansion.turn == CHANCE and not self._is_graph
        return {
            "turn": PLAYER_NAMES[expansion.turn] if moves else None,
            "board": board,
            "drawing": None if board else self._drawing(p),
            "moves": listed,
            **({"roller": PLAYER_NAMES[self.rules.turn(p)]} if is_rolled else {}),
            **({} if moves else self._comment("ending", p)),
        }

    def _drawing(self, p: Position) -> str:
        return printable_lines("\n".join(self.rules.draw(p)).rstrip("\n"))

    def _board(
        self,
        p: Position,
        moves: Sequence[tuple[Move, Position]],
        shared: dict[str, dict[Position, str]],
    ) -> Record | None:
        """The page finds a clicked move by its label, so that must be as `detail` gives it."""
        if (board := self.rules.board_record(p, [move for move, _ in moves])) is None:
            return None
        board |= {
            key: _escaped(board[key]) for key in ("moves", "marks", "caption") if key in board
        }
        if shared and board["moves"]:
            board["moves"] = [entry for entry in board["moves"] if entry[0] not in shared]
            for move, successor in moves:
                label = label_of(move)
                if label in shared and (own := self.rules.board_record(p, [move])):
                    suffix = shared[label][successor]
                    spelling = printable(self.rules.spell(p, move))
                    board["moves"].append([label + suffix, own["moves"][0][1], spelling + suffix])
        return board

    def _grade(self, move: SolvedMove, best: SolvedMove, is_tied: bool | None) -> str:
        """Any run of `best` moves earns the value. One that only `keeps` it may go in circles."""
        if self.rules.has_chance:
            (a, b), (c, d) = (self._bounds(m.position, m.reward) for m in (move, best))
            return "best" if move is best else "keeps" if a <= d and c <= b else "worse"
        if move.value != best.value:
            return "worse"
        return "best" if is_tied is not False and move.distance == best.distance else "keeps"


def _colour(name: str) -> str | None:
    return paint.fill if (paint := paint_of(name.lower())) else None


def _escaped(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: _escaped(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return list(map(_escaped, item))
    return printable(item) if isinstance(item, str) else item


def _rounded(number: Payoff) -> str:
    if isinstance(number, Fraction):
        exact = value_text(number)
        return exact if len(exact) <= _LONGEST_FRACTION else f"{float(number):.10g}"
    return decimal(number)
