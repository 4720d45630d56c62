"""A report in words and tables, the same for the terminal and for the page."""

from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from zermelo.model.json_numbers import nearest_number
from zermelo.model.text import counted, value_text
from zermelo.model.types import FIRST, PLAYER_NAMES, Payoff, negated
from zermelo.tools.convention import sentences
from zermelo.tools.phrases import decimal, value_or_range, who_wins
from zermelo.tools.report.rates import RANDOM
from zermelo.tools.report.records import Measures, Odds, Opening, Puzzle, Rates, Variant

_OPENINGS_SHOWN = 100
_LONGEST_FRACTION = 24  # characters
_NONE = "-"
_COLUMNS = {
    "value": "what the first player is paid, if both play best",
    "after it": "who then wins, and in how many more plies, which are single moves",
    "chances": "the first player's chance of winning, with a draw counted as half",
    "probability": "how likely the outcome is",
    "first errs": "how often the first player moves at random, and not best",
    "second errs": "the same for the second player",
    "first wins": "the share of games that the first player wins; then those drawn, and those lost",
    "endless": "the share of games that never end",
    "payoff": "what the first player is paid on average",
    "plies": "the average number of single moves in a game",
    "within": "how far off each share may be",
    "distance": "the plies to the end, if both play best",
    "positions": "how many were solved",
    "drawn": "the share of those that are draws",
    "moves": "how many a player has on average",
    "only move": "the share of choices where just one move keeps the value",
    "win": "the share of games that the first player wins; then those drawn, and those lost",
}

Row = tuple[str, ...]


class Grid(NamedTuple):
    """A row with too few cells has a last one that runs to the end."""

    head: Row
    rows: list[Row]
    align: str  # a < or a > for each column

    @property
    def key(self) -> dict[str, str]:
        """What its columns mean."""
        return {name: _COLUMNS[name] for name in self.head if name in _COLUMNS}


def verdict(report: Measures) -> str:
    read = sentences(report.convention, report.unreachable) if report.convention else []
    return " ".join([_outcome(report), *read])


def _outcome(report: Measures) -> str:
    if not report.chance:
        return f"With best play, {_result(report, report.value, report.distance)}."
    shown, first = value_or_range(report.value, *report.bounds), _name(report, FIRST)
    span = "from " * (len(shown) > 1)
    expected = span + " to ".join(map(number, shown))
    if not report.wins:
        return f"With best play, {first} expects {expected}."
    chances = span + " to ".join(map(winning_chance, shown))
    return f"With best play, {first}'s chance of winning is {chances}, counting a draw as half."


def openings(report: Measures) -> Grid:
    by_chance = bool(report.openings) and report.openings[0].probability is not None

    def row(opening: Opening) -> Row:
        cells = [opening.move, shown_value(report, opening.value)]
        cells += [winning_chance(opening.value)] if report.wins else []
        if opening.probability is not None:
            return *cells, percent(opening.probability)
        if report.chance:
            return tuple(cells)
        return *cells, _result(report, *opening[1:3]).removeprefix("the ").removeprefix("it is a ")

    rows = list(map(row, report.openings[:_OPENINGS_SHOWN]))
    if (more := len(report.openings) - len(rows)) > 0:
        rows.append((f"... and {more:,} more, which --json lists",))
    head = ["outcome" if by_chance else "move", "value", *["chances"] * report.wins]
    head += ["probability"] if by_chance else ["after it"] * (not report.chance)
    return Grid(
        tuple(head), rows, "".join("<" if n in (head[0], "after it") else ">" for n in head)
    )


def sides(report: Measures) -> list[str]:
    return [f"{report.sides[0]} is the first player."] if report.sides else []


def positions(report: Measures) -> list[str]:
    size = counted(report.positions, "position") + ", up to symmetry" * report.symmetry
    text = [f"{size}. The game is over at {report.ends:,} of them."]
    if report.mover_counts:
        won, drawn, lost = (f"{n:,} ({_share(n, report.positions)})" for n in report.mover_counts)
        text.append(f"For the player to move, {won} are won, {drawn} drawn and {lost} lost.")
    return text


def lengths(report: Measures) -> list[str]:
    text = []
    if report.lengths:
        shortest, longest = report.lengths
        if shortest is None:
            text.append("No game ever ends.")
        elif longest is None:
            text.append(f"A game takes at least {counted(shortest, 'ply')}, and may never end.")
        else:
            least = f"from {shortest:,} to " if shortest < longest else ""
            text.append(f"A game takes {least}{counted(longest, 'ply')}.")
    if report.distances and (slowest := max(max(d, default=0) for d in report.distances.values())):
        text.append(f"The longest forced win, from any position, takes {counted(slowest, 'ply')}.")
    return text


def choices(report: Measures) -> list[str]:
    if report.mean_branching is None:
        return ["Neither player ever has a move."]
    mean, most = report.mean_branching, max(report.branching)
    text = [f"A player has {mean:.2f} moves on average, and at most {most:,}."]
    if total := report.choices.positions:
        critical, only = (f"{n:,} ({_share(n, total)})" for n in report.choices[1:])
        text.append(f"There is a choice at {counted(total, 'position')}.")
        text.append(f"At {critical} some move gives up value. At {only} only one move keeps it.")
    return text


def odds(report: Measures) -> Grid:
    head = ("first errs", "second errs", "first wins", "draw", "second wins", "endless", "payoff")
    rows = [
        (
            *map(rate, each.error_rates),
            *(percent(chance) for chance in (each.win, each.draw, each.loss, each.endless)),
            _payoff(each.payoff) if report.scored else _rounded(each.payoff, 4),
            _NONE if each.plies is None else f"{Decimal(_rounded(each.plies, 2)):,.2f}",
            _within(each),
        )
        for each in report.odds
    ]
    return Grid((*head, "plies", "within"), rows, ">" * 9)


def odds_remarks(report: Measures) -> list[str]:
    text = ["A player who errs picks among all moves alike, so 100% is random play."]
    if games := next((each.games for each in report.odds), None):
        text.append(f"Each row is from {games:,} games, and its error holds with 95% confidence.")
    if (random := odds_at(report, RANDOM)) and not random.error:
        win, draw, loss = texts = list(map(value_text, (random.win, random.draw, random.loss)))
        if max(map(len, texts)) <= _LONGEST_FRACTION:
            text.append(f"In random play the first player wins {win}, draws {draw}, loses {loss}.")
    return text


def puzzles_remark(report: Measures) -> str:
    if report.chance:
        why = "Each is a close decision, where the wrong move still costs much."
    elif report.distances is None:
        why = "In each, one move is far better than the rest."
    else:
        why = "In each, just one move keeps the value, and it takes longest to see why."
    return f"These are the hardest positions, with the hardest first. {why}"


def task(report: Measures, puzzle: Puzzle) -> str:
    player = PLAYER_NAMES.index(puzzle.player)
    name, worth = _name(report, player), negated(puzzle.value) if player else puzzle.value
    mover = f"{name if report.sides else name.capitalize()} has {puzzle.moves:,} moves."
    if report.distances is None or worth < 0:
        return f"{mover} Only one is best."
    if not worth:
        return f"{mover} Only one draws."
    margin = f" by {value_text(worth)}" if report.scored else ""
    return f"{mover} Only one wins{margin}, in {counted(puzzle.depth or 0, 'ply')}."


def answer(report: Measures, puzzle: Puzzle) -> str:
    player = PLAYER_NAMES.index(puzzle.player)

    def then(value: Payoff) -> str:
        name, own = _name(report, player), negated(value) if player else value
        if report.wins:
            return f"{name}'s chance of winning is {winning_chance(own)}"
        if report.distances is None:
            return f"{name} expects {shown_value(report, own)}"
        return _result(report, value, None)

    best, other = then(puzzle.value), then(puzzle.next_best)
    return f"After {puzzle.answer}, {best}. After the next best, {other}."


def comparison(variants: list[Variant]) -> Grid:
    rates = compared_rates(variants)

    def row(variant: Variant) -> Row:
        if (report := variant.report) is None:
            return variant.label, f"Error: {variant.error}"
        counts, played = report.mover_counts, odds_at(report, rates)
        return (
            variant.label,
            shown_value(report, report.value),
            _NONE if report.distance is None else f"{report.distance:,}",
            f"{report.positions:,}",
            _share(counts.drawn, report.positions) if counts else _NONE,
            _NONE if report.mean_branching is None else f"{report.mean_branching:.2f}",
            _share(report.choices.only_move, report.choices.positions),
            *(map(percent, played[1:5]) if played else [_NONE] * 4),
        )

    head = ("variant", "value", "distance", "positions", "drawn", "moves", "only move")
    return Grid((*head, "win", "draw", "loss", "endless"), list(map(row, variants)), "<" + ">" * 10)


def comparison_remarks(variants: list[Variant]) -> list[str]:
    rates = compared_rates(variants)
    text = [f"The shares of games are those {playing(rates)}."] if rates else []
    if any(v.report and v.report.symmetry for v in variants):
        text.append("Positions are counted up to symmetry.")
    for variant in variants:
        if (played := variant.report and odds_at(variant.report, rates)) and played.error > 5e-5:
            text.append(f"{variant.label}: the odds are within {_within(played)} only.")
    return text


def variant_notes(variants: list[Variant]) -> list[str]:
    return [f"{v.label}: {note}" for v in variants if v.report for note in v.report.notes]


def compared_rates(variants: list[Variant]) -> Rates | None:
    """Random play if it was asked for, and else the first rates that were."""
    rates = [each.error_rates for v in variants if v.report for each in v.report.odds]
    return RANDOM if RANDOM in rates else next(iter(rates), None)


def playing(rates: Rates) -> str:
    if rates == RANDOM:
        return "in random play"
    return f"when the first player errs at {rate(rates[0])} and the second at {rate(rates[1])}"


def odds_at(report: Measures, rates: Rates | None) -> Odds | None:
    return next((each for each in report.odds if each.error_rates == rates), None)


def rate(share: Fraction) -> str:
    return f"{float(share) * 100:.6g}%"


def percent(chance: Payoff) -> str:
    """What is rare is not shown as impossible."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    text = f"{float(chance):.2%}"
    return "<0.01%" if text == "0.00%" else ">99.99%" if text == "100.00%" else text


def winning_chance(value: Payoff) -> str:
    return percent((value + 1) / 2)


def rough(value: Payoff) -> str:
    """For the end of a scale."""
    top, bottom = value.as_integer_ratio()
    near = Decimal(top) / bottom
    return f"{near:,.0f}" if 1000 <= near < 10**12 else f"{near:.4g}"


def number(value: Payoff) -> str:
    is_short = isinstance(value, Fraction) and len(value_text(value)) <= _LONGEST_FRACTION
    return value_text(value) if is_short else decimal(value)


def shown_value(report: Measures, value: Payoff) -> str:
    return number(value) if report.chance else value_text(value)


def _within(odds: Odds) -> str:
    return f"±{odds.error:.2%}" if odds.games else f"{odds.error:.1e}" if odds.error else "exact"


def _rounded(value: Payoff, places: int) -> str:
    """Through Decimal, because a payoff may be too large for a float."""
    top, bottom = value.as_integer_ratio()
    near = Decimal(top) / bottom
    return f"{near:z.{places}f}" if abs(near) < 10**9 else f"{near:.{places}e}"


def _payoff(value: Payoff) -> str:
    """Scores come in any size, so it is significant digits that count."""
    near = nearest_number(value)
    return value_text(near) if isinstance(near, int) else f"{near + 0.0:.10g}"


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else _NONE


def _name(report: Measures, player: int) -> str:
    return report.sides[player] if report.sides else f"the {PLAYER_NAMES[player]} player"


def _result(report: Measures, value: Payoff, distance: int | None) -> str:
    if not value:
        return "it is a draw"
    return who_wins(value, bool(report.scored), distance, _name(report, value < 0))
