"""`compare_table`: each row's cells in turn."""

import re
import unicodedata
from collections import Counter
from contextlib import suppress
from copy import copy
from os import PathLike
from pathlib import Path

from zermelo.api.solution import Solution
from zermelo.formats import reading
from zermelo.formats.reading import MISSING
from zermelo.formats.table import CHANCE_COLUMNS, COLUMNS, from_cell
from zermelo.formats.table_reader import TableRow, open_table, other_columns, table_rows
from zermelo.model.blame import move_text
from zermelo.model.errors import UnknownPositionError, ZermeloError, quoted
from zermelo.model.notation import plain_spaces
from zermelo.model.text import value_text
from zermelo.model.types import CHANCE, FIRST, PLAYER_NAMES, Payoff, Position, SecondAt, negated
from zermelo.runtime.progress import ProgressOption, working
from zermelo.runtime.work import Work
from zermelo.store.solved import SolvedMove
from zermelo.tools.comparing.circling import StatedStrategy
from zermelo.tools.comparing.other_moves import OtherColumns
from zermelo.tools.comparing.ranks import RANKS, Ranks
from zermelo.tools.comparing.records import Comparison, Fault
from zermelo.tools.comparing.values import StatedValues

_OPTIONAL = ("player", "distance", "move")
_NONE = {*MISSING, "None", "none", "null", "-"}  # at an end, in place of a move


def compare_table(
    path: str | PathLike[str],
    solution: Solution,
    relative: bool = False,
    *,
    memory: int | str | None = None,
    progress: ProgressOption = False,
) -> Comparison:
    """`relative` says that the values are from the mover's side.

    Raises ZermeloError if a row's position or value cannot be read.
    """
    with working(1, memory, progress) as work:
        return _Comparer(Path(path), solution, relative, work).compare()


class _Comparer:
    def __init__(self, path: Path, solution: Solution, relative: bool, work: Work) -> None:
        self._solution, self._rules = solution, solution.core.rules
        self._relative, self._work = relative, work
        work.begin("reading the table")
        self._sheet = sheet = open_table(path, work)
        cells = {row.value for row in table_rows(copy(sheet), work)}  # a pipe cannot be read twice
        self._ours = set(sheet.header) >= set(COLUMNS)
        self._values = StatedValues(sheet, cells, solution.core.table)
        self._strategy = StatedStrategy(solution, self._values.ties)
        self._ranks, self._others = Ranks(self._rules, self._values), OtherColumns(sheet)
        self._has_ranks = self._rules.has_chance and not sheet.columns.keys().isdisjoint(RANKS)
        self._faults: list[Fault] = []
        self._covered: set[Position] = set()
        self._understood: Counter[str] = Counter()  # cells that fit our convention, less the rest
        self._legal: set[str] = set()  # every move of the positions so far
        self._illegal: list[Fault] = []
        self._fits: Counter[bool] = Counter()  # values that are right, by `relative`

    def compare(self) -> Comparison:
        self._work.begin("comparing the table")
        sheet, rows = self._sheet, 0
        for row in table_rows(sheet, self._work):
            self._check(row)
            self._work.advance()
            rows += 1
        if not rows:
            raise sheet.fault(sheet.header_line, "there is a header but no row to check.")
        self._others.refuse_moves()
        self._judge_notation()
        present = [column for column in _OPTIONAL if column in sheet.columns]
        unchecked = [c for c in present if not self._ours and self._understood[c] < 0]
        found = self._faults + self._strategy.circling(self._work)
        found += self._ranks.faults(self._work)
        present += [c for c in CHANCE_COLUMNS if c in sheet.columns and self._rules.has_chance]
        faults = [f for f in found if f.column not in unchecked]
        return Comparison(
            sheet.path,
            self._relative,
            rows,
            sorted(faults, key=lambda fault: fault.line),
            sum(not isinstance(position, SecondAt) for position in self._covered),
            len(self._solution),
            ["value", *(column for column in present if column not in unchecked)],
            unchecked,
            list(other_columns(sheet).values()),
            self._fits[not self._relative] > max(self._fits[self._relative], rows / 2),
        )

    def _judge_notation(self) -> None:
        """A move that is legal elsewhere is in our notation, and is simply wrong."""
        self._understood["move"] += sum(1 if f.given in self._legal else -1 for f in self._illegal)
        sheet = self._sheet
        if self._understood["move"] >= 0 or self._ours:
            return
        if (word := sheet.header[sheet.columns["move"]]) != "move":
            line, position, _, given, right = self._illegal[0]
            raise sheet.fault(
                line,
                f"the column {quoted(word)} cannot be checked, as most of it is not written as the "
                f"game writes moves: {quoted(position)} has {quoted(given)}, and one of its moves "
                f"is {quoted(right)}. Write them in that way, or take the column away.",
            )

    def _check(self, row: TableRow) -> None:
        position = self._position(row)
        try:
            value = self._solution.value(position)
        except UnknownPositionError:
            self._faults.append(_fault(row, "position", ""))
            return
        self._covered.add(self._representative(position))
        for column in self._values.false_bounds(row, value):
            self._faults.append(_fault(row, column, value_text(value)))
        turn = self._rules.expand(position).turn
        for_mover = value if self._rules.turn(position) == FIRST else negated(value)
        for relative, right in ((False, value), (True, for_mover)):
            self._fits[relative] += (fits := self._values.states(row, right))
            if relative == self._relative and not fits:
                self._faults.append(_fault(row, "value", value_text(right)))
        if player := row.player.strip().lower():
            self._understood["player"] += 1 if player in reading.PLAYERS else -1
            if reading.PLAYERS.get(player) != turn:
                self._faults.append(_fault(row, "player", PLAYER_NAMES[turn]))
        if self._ours or (value and row.distance.strip()):
            self._check_distance(row, position)
        if self._ours or row.move.strip():
            self._check_move(row, position, value, self._values.is_positive(for_mover))
        if self._others and turn != CHANCE and (moves := self._solution.moves(position)):
            self._others.add(row, {move_text(move.move) for move in moves})
        if self._has_ranks:
            self._ranks.add(row, position, _tidy(row.position))

    def _position(self, row: TableRow) -> Position:
        tidy = _tidy(row.position)
        if (text := from_cell(row.position)) != tidy:
            with suppress(ZermeloError):  # its spaces may be part of a name
                self._solution.value(position := self._rules.parse(text))
                return position
        try:
            return self._rules.parse(tidy)
        except ZermeloError as error:
            with suppress(ZermeloError):  # then it is sound as it stands, but is never reached
                return self._rules.parse(text)
            raise self._sheet.fault(row.line, str(error)) from None

    def _check_distance(self, row: TableRow, position: Position) -> None:
        distance, text = self._solution.distance(position), row.distance.strip()
        try:
            fits = (self._values.numerals.read(text) if text else None) == distance
        except ValueError:
            fits = False
        if distance:  # every convention agrees at an end
            self._understood["distance"] += 1 if fits else -1
        if not fits:
            right = "" if distance is None else str(distance)
            self._faults.append(_fault(row, "distance", right))

    def _check_move(self, row: TableRow, position: Position, value: Payoff, favoured: bool) -> None:
        moves = [move for move in self._solution.moves(position) if move.probability is None]
        named = _named(row.move, moves)
        if not moves and row.move.strip() in _NONE:
            return
        if not (named or self._ours) and row.move.strip() in MISSING:
            return
        self._legal.update(move_text(move.move) for move in moves)
        fault = _fault(row, "move", move_text(moves[0].move) if moves else "")
        if named:
            self._understood["move"] += 1
        elif moves:
            self._illegal.append(fault)
        if not named or not all(self._values.keeps(move.value, value) for move in named):
            self._faults.append(fault)
        elif favoured:
            here, there = map(self._representative, (position, named[0].position))
            if named[0] is moves[0] or named[0].distance == moves[0].distance is not None:
                self._strategy.add_best(here, there)
            else:
                self._strategy.add_slow(here, there, fault)

    def _representative(self, position: Position) -> Position:
        return self._rules.arc_to(position).representative


def _named(cell: str, moves: list[SolvedMove]) -> list[SolvedMove]:
    """The cell's one move, or else all that it lists, best first. None if any is not legal."""
    named = [move for move in moves if move_text(move.move) == from_cell(cell)]
    if named := named or [move for move in moves if _tidy(move_text(move.move)) == _tidy(cell)]:
        return named[:1]
    # pandas writes 3.0 for 3 in a column with gaps, and a list as ['a1', 'b2']
    parts = {part.removesuffix(".0") for part in re.findall(r"[^\s,;|'\"\[\]]+", _tidy(cell))}
    named = [move for move in moves if move_text(move.move) in parts]
    return named if parts == {move_text(move.move) for move in named} else []


def _fault(row: TableRow, column: str, right: str) -> Fault:
    return Fault(row.line, _tidy(row.position), column, getattr(row, column).strip(), right)


def _tidy(cell: str) -> str:
    return from_cell(plain_spaces(unicodedata.normalize("NFC", cell)).strip())
