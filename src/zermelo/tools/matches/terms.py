"""Reading a match's terms, as people type them or pass them from Python."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import product
from typing import Any

from zermelo.formats import options
from zermelo.model.errors import ZermeloError
from zermelo.model.text import value_text
from zermelo.tools.matches import elo
from zermelo.tools.matches.plan import (
    BLACK,
    CHALLENGER,
    CHAMPION,
    WHITE,
    ByColour,
    Chances,
    Order,
    Score,
    Stage,
    Styles,
)

MAX_GAMES = 100_000
MAX_WINS = 100
MAX_PATTERN = 64
_COLOURS = {"w": WHITE, WHITE: WHITE, "b": BLACK, BLACK: BLACK}
_FLOAT_SLACK = 1e-14  # 1/3 as a float, thrice, is not quite 1


def _fraction(value: Any, option: str) -> Fraction:
    """A comma may stand for the decimal point."""
    if isinstance(value, str):
        value = re.sub(r"^(\s*\d+),(\d+\s*%?\s*)$", r"\1.\2", value)
    return options.fraction(value, option)


def proportion(value: Any, option: str) -> Fraction:
    if not 0 <= (found := _fraction(value, option)) < 1:
        raise ZermeloError(f"{option} must be from 0 to below 1, as in 0.6 or 60%: not {value}.")
    return found


def _parts(value: Any) -> list[Any]:
    """Semicolons or spaces may part the numbers, which leaves commas free for decimals."""
    if not isinstance(value, str):
        return list(value) if isinstance(value, Iterable) else [value]
    text = re.sub(r"\s*([/%])", r"\1", value.strip(" ()[]")).replace("/ ", "/")
    if ";" in text:
        return text.split(";")
    spaced = text.split()
    if len(spaced) > 1 and not any(part.strip(",") != part for part in spaced):
        return spaced
    return text.split(",")


def chances(value: Any, option: str) -> Chances:
    if len(parts := _parts(value)) != 3:
        raise ZermeloError(
            f'{option} takes the chances of a win, a draw and a loss, as in 0.3,0.5,0.2: "{value}" '
            f"has {len(parts)} parts, not 3."
        )
    found = [_fraction(part, option) for part in parts]
    total = sum(found, Fraction(0))
    slack = _FLOAT_SLACK * any(isinstance(part, float) for part in parts)
    if min(found) < 0 or abs(total - 1) > slack:
        fault = "include a negative chance, and add up to" if min(found) < 0 else "add up to"
        hint = " Write percentages with %, as in 30%." * (total == 100)
        raise ZermeloError(
            f"{option}: {', '.join(str(part).strip() for part in parts)} {fault} {_plain(total)}. "
            f"Chances must be from 0 to 1 and add up to 1.{hint}"
        )
    return Chances(*(chance / total for chance in found))


def _plain(value: Fraction) -> str:
    if abs(value) < 1e9 and Fraction(text := f"{float(value):.15g}") == value:
        return text
    return value_text(value)


def by_colour(white: Any, black: Any, where: str = "--") -> ByColour:
    if white is None or black is None:
        raise ZermeloError(
            f"{where}{WHITE if white is None else BLACK} is missing. Give the champion's chances "
            "of a win, a draw and a loss with each colour, as in 0.3,0.5,0.2."
        )
    return {WHITE: chances(white, where + WHITE), BLACK: chances(black, where + BLACK)}


def rated(ratings: Any, draw_rate: Any, advantage: Any) -> ByColour:
    if len(parts := _parts(ratings)) != 2:
        raise ZermeloError(
            f"--elo takes two ratings, the champion's first, as in 2740,2700: not {ratings}."
        )
    champion, challenger = (_fraction(part, "--elo") for part in parts)
    edge = _fraction(elo.WHITE_ADVANTAGE if advantage is None else advantage, "--advantage")
    if max(abs(champion), abs(challenger), abs(edge)) > elo.MAX_RATING:
        raise ZermeloError(f"--elo and --advantage stop at {elo.MAX_RATING:,} points.")
    rate = None if draw_rate is None else proportion(draw_rate, "--draw-rate")
    return elo.from_ratings(float(champion - challenger), rate, float(edge))


def colour(value: Any, option: str) -> str:
    if (found := _COLOURS.get(str(value).strip().lower())) is None:
        raise ZermeloError(f'{option} must be white or black: not "{value}".')
    return found


def order(first: Any, pattern: Any) -> Order | None:
    """None if neither is stated."""
    if pattern is None:
        if first is None:
            return None
        return Order() if colour(first, "--first") == WHITE else Order().swapped()
    words = re.findall(r"white|black|[^\s,'\[\]()-]", str(pattern).lower())
    if not 0 < len(words) <= MAX_PATTERN or not set(words) <= set(_COLOURS):
        raise ZermeloError(
            f'--order takes 1 to {MAX_PATTERN} of the letters W and B, as in WBBW: not "{pattern}".'
        )
    found = Order(tuple(_COLOURS[word] for word in words))
    if first is not None and colour(first, "--first") != found.colour(0):
        raise ZermeloError(f"--first {first} contradicts --order {pattern}. Leave out one of them.")
    return found


def score(value: Any, drawn: Any, stage: Stage) -> Score:
    """Points, or in a race wins."""
    if drawn is not None and stage.kind != "race":
        raise ZermeloError("--drawn goes with --first-to. With --games, --score counts the draws.")
    ours, theirs = (Fraction(0), Fraction(0)) if value is None else _two_scores(value)
    refusal = f"The match cannot reach the score {_plain(ours)}-{_plain(theirs)}"
    if min(ours, theirs) < 0:
        raise ZermeloError(f"{refusal}: a score is never negative.")
    if stage.kind == "race":
        if ours % 1 or theirs % 1:
            raise ZermeloError(f"{refusal}: with --first-to it counts wins. Put draws in --drawn.")
        if max(ours, theirs) > stage.size or ours == theirs == stage.size:
            raise ZermeloError(f"{refusal}: it ends when one player has {stage.size} wins.")
        return Score(int(ours), options.count(drawn or 0, "--drawn", 0, MAX_GAMES), int(theirs))
    played = ours + theirs
    if 2 * ours % 1 or played % 1:
        raise ZermeloError(
            f"{refusal}: points come in halves and add up to the games played, and these add up "
            f"to {_plain(played)}."
        )
    if played > stage.size:
        raise ZermeloError(f"{refusal}: that takes {played} games, and it has {stage.size}.")
    lead = int(ours - theirs)
    return Score(max(lead, 0), int(played) - abs(lead), max(-lead, 0))


def _two_scores(value: Any) -> tuple[Fraction, Fraction]:
    parts = re.split("[-:\u2010-\u2015\u2212]", value) if isinstance(value, str) else _parts(value)
    if len(parts) != 2:
        raise ZermeloError(
            f'--score takes two scores, the champion\'s first, as in 3.5-2.5: not "{value}".'
        )
    halves = (re.sub(r"^(\d*)\s*(?:½|(?<!\d)1/2)$", r"0\1.5", str(part).strip()) for part in parts)
    ours, theirs = (_fraction(half, "--score") for half in halves)
    return ours, theirs


def tiebreak(value: Any, usual: ByColour | None) -> Stage:
    """A number of games, `sudden-death` or `armageddon`, and then any name=value settings."""
    where = f'--tiebreak "{value}"'
    kind, *pairs = re.split(r"\s+(\w+)\s*=\s*", str(value).strip().lower())
    settings = dict(zip(pairs[::2], pairs[1::2]))
    if set(settings) - {WHITE, BLACK, "first"} or 2 * len(settings) < len(pairs):
        raise ZermeloError(f"{where}: the settings are white=, black= and first=, once each.")
    orders: tuple[Order, ...] = (Order(), Order().swapped())
    if "first" in settings:
        orders = (orders[colour(settings["first"], f"{where}: first") == BLACK],)
    if WHITE in settings or BLACK in settings:
        if kind == "armageddon" and len(orders) == 1:  # only one colour is ever played
            settings = {orders[0].colour(1): "0,1,0", **settings}
        usual = by_colour(settings.get(WHITE), settings.get(BLACK), f"{where}: ")
    if re.fullmatch(r"sudden[-_ ]?death", kind):
        return Stage("sudden death", "race", 1, usual, orders)
    if kind == "armageddon":
        return Stage("Armageddon", "armageddon", 1, usual, orders)
    if not (sized := re.fullmatch(r"(\d+)(?: (rapid|blitz))?(?: games?)?", kind)):
        raise ZermeloError(
            f'{where}: a stage is a number of games (4, "4 rapid"), sudden-death or armageddon.'
        )
    size = options.count(sized[1], where, 1, MAX_GAMES)
    name = " ".join(filter(None, [str(size), sized[2], "games" if size > 1 else "game"]))
    return Stage(name, "games", size, usual, orders)


def styles(values: Any, chooses_first: Any) -> Styles:
    """From a mapping of names to chances, or texts such as `bold/solid=W,D,L:W,D,L`."""
    if isinstance(values, Mapping):
        named = [("/".join(k) if isinstance(k, tuple) else str(k), v) for k, v in values.items()]
    else:
        named = [(name, v) for name, _, v in (str(text).rpartition("=") for text in listed(values))]
    table: dict[tuple[str, str], ByColour] = {}
    for name, value in named:
        ours, _, theirs = (part.strip() for part in name.partition("/"))
        if not ours + theirs:
            raise ZermeloError(f'--style "{value}" needs a name, as in bold=0.45,0,0.55.')
        if (ours, theirs) in table:
            raise ZermeloError(f"--style {name} is given twice.")
        both = value.split(":") if isinstance(value, str) else _parts(value)
        white, black = both if len(both) == 2 else (value, value)
        table[ours, theirs] = by_colour(white, black, f"--style {name} with ")
    champion, challenger = (tuple(dict.fromkeys(names)) for names in zip(*table))
    if any("" in names and len(names) > 1 for names in (champion, challenger)):
        raise ZermeloError(
            "Name every style alike: as CHAMPION, /CHALLENGER or CHAMPION/CHALLENGER."
        )
    if missing := ["/".join(pair) for pair in product(champion, challenger) if pair not in table]:
        raise ZermeloError(f"Every pair of styles needs its chances. Add {', '.join(missing)}.")
    chooser = str(chooses_first or CHAMPION).lower()
    if chooser not in (CHAMPION, CHALLENGER, WHITE, BLACK):
        raise ZermeloError(
            f'--chooses-first must be champion, challenger, white or black: not "{chooses_first}".'
        )
    return Styles(champion, challenger, table, chooser)


def listed(values: Any) -> list[Any]:
    """One value stands for a list of one."""
    if values is None:
        return []
    return [values] if isinstance(values, str) or not isinstance(values, Iterable) else [*values]
