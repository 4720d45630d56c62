"""What the page is told of a game and of a position, whether it is served or exported."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from zermelo.api.solution import Solution, SolvedMove
from zermelo.formats.text import value_text
from zermelo.graphs.game import GraphGame
from zermelo.model.blame import move_text
from zermelo.model.presenter import Presenter
from zermelo.model.types import CHANCE, PLAYER_NAMES, Payoff, Position

Record = dict[str, Any]

_CLOSE = 2e-9  # bounds further apart are shown as a range
_LONGEST_FRACTION = 15  # characters


class Records:
    """Numbers travel as text, because JavaScript would round a long one."""

    def __init__(self, title: str, solution: Solution) -> None:
        self.title, self.solution, self.rules = title, solution, Presenter(solution._rules)

    def game(self) -> Record:
        table, has_chance = self.solution._table, self.rules.has_chance
        wins = table.payoffs_are_wins if has_chance else table.values.ascending == [-1, 0, 1]
        return {
            "title": self.title,
            "positions": len(self.solution),
            "symmetric": self.rules.symmetric,
            "chance": has_chance,
            "scored": not wins,
            "graph": isinstance(self.solution.game, GraphGame),
        }

    def summary(self, p: Position) -> Record:
        """Enough of a position to list a move that leads to it."""
        value = self.solution.value(p)
        summary = {"text": self.rules.show(p), "sign": (value > 0) - (value < 0)}
        if not self.rules.has_chance:
            return summary | {"value": value_text(value), "distance": self.solution.distance(p)}
        lower, upper = map(float, self.solution.bounds(p))
        ends = [value] if upper - lower <= _CLOSE else [lower, upper]
        return summary | {
            "sign": (lower > 0) - (upper < 0),
            "value": " to ".join(map(_rounded, ends)),
            "expected": [round(float(end), 9) for end in ends],
        }

    def detail(self, p: Position, link: Callable[[int, Position], Any]) -> Record:
        """The rest. `link` says where a move leads, from its place in the rules' order."""
        expansion, moves = self.rules.expand(p), self.solution.moves(p)
        places: dict[tuple[str, Position], list[int]] = {}
        for place, (move, successor) in enumerate(expansion.moves):
            places.setdefault((move_text(move), successor), []).append(place)
        weights = [Fraction(weight) for weight in expansion.weights]
        total, listed = sum(weights), []
        for solved in moves:
            label = move_text(solved.move)
            place = places[label, solved.position].pop(0)
            record = {"label": label, "place": place, "to": link(place, solved.position)}
            if (spelling := self.rules.spell(p, solved.move)) != label:
                record["spelling"] = spelling
            if expansion.turn == CHANCE:
                share = weights[place] / total
                record |= {"probability": float(share), "odds": _rounded(share)}
            else:
                record["grade"] = self._grade(solved, moves[0])
            listed.append(record)
        board = self.rules.board_record(p, [move for move, _ in expansion.moves])
        return {
            "turn": PLAYER_NAMES[expansion.turn] if moves else None,
            "board": board,
            "drawing": None if board else "\n".join(self.rules.draw(p)).rstrip("\n"),
            "moves": listed,
        }

    def _grade(self, move: SolvedMove, best: SolvedMove) -> str:
        """Any run of `best` moves earns the value. One that only `keeps` it may go in circles."""
        if self.rules.has_chance:
            (a, b), (c, d) = (self.solution.bounds(m.position) for m in (move, best))
            return "best" if move is best else "keeps" if a <= d and c <= b else "worse"
        if move.value != best.value:
            return "worse"
        return "best" if move.distance == best.distance else "keeps"


def _rounded(number: Payoff) -> str:
    if isinstance(number, Fraction):
        exact = value_text(number)
        return exact if len(exact) <= _LONGEST_FRACTION else f"{float(number):.6g}"
    return f"{round(float(number), 9) + 0.0:.6g}"
