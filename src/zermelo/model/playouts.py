"""Seeded random play, to learn what a game's positions look like."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from zermelo.model.random_play import MOST_ORIGINS, MOVES_A_POSITION, random_play
from zermelo.model.rules import Rules
from zermelo.model.types import Position

_GUESSED_FROM = 3000
VERY_MANY = 2000


def playouts(rules: Rules, origins: Sequence[Position], most_moves: int) -> Iterator[Position]:
    """The positions of random games from the origins, each with its representative."""
    return random_play(
        origins,
        lambda p: rules.expand(p).moves,
        lambda p: rules.arc_to(p).representative,
        most_moves,
    )


def sample_positions(rules: Rules, count: int, origins: Sequence[Position] = ()) -> list[Position]:
    """The distinct positions among `count` met in random play. The solver reaches them all."""
    return list(dict.fromkeys(_met(rules, count, origins)))


def guess_arcs(rules: Rules) -> float:
    """Seldom more than the game has. Chao's estimate, from how often random play repeats itself."""
    visits = Counter(_met(rules, _GUESSED_FROM, ())[1::2])
    times = Counter(visits.values())
    positions = len(visits) + times[1] * (times[1] - 1) / (2 * times[2] + 2)
    return positions * mean_degree(rules, list(visits))


def mean_degree(rules: Rules, sample: Sequence[Position]) -> float:
    """It is never 0. One position with very many moves counts for less than those it leads to."""
    chosen = sample[:: len(sample) // 200 + 1]
    degrees = [len(rules.expand(p).moves) for p in chosen]
    if (most := max(degrees)) > VERY_MANY:
        moves = rules.expand(chosen[place := degrees.index(most)]).moves
        degrees[place : place + 1] = [len(rules.expand(q).moves) for _, q in moves[:: most // 8]]
    return (sum(degrees) + 1) / len(degrees)


def _met(rules: Rules, count: int, origins: Sequence[Position]) -> list[Position]:
    origins = origins or list(islice(rules.roots(), MOST_ORIGINS))
    return list(islice(playouts(rules, origins, count * MOVES_A_POSITION), count))
