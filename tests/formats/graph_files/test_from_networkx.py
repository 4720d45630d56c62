from decimal import Decimal

import networkx as nx
import numpy as np
import pytest

from tests.support.attributed_graphs import random_game, view, view_of_networkx
from zermelo import ZermeloError
from zermelo.formats.graph_files.from_networkx import convert


def one_move(node=(), arc=(), end=(), **own):
    game = nx.DiGraph(**own)
    game.add_nodes_from([("a", dict(node)), ("b", dict(end))])
    game.add_edges_from([("a", "b", dict(arc))])
    return game


def test_random_games_are_converted_whole():
    for game in map(random_game, range(50)):
        assert view(convert(game)) == view_of_networkx(game)


def test_nodes_stay_the_users_objects_and_the_first_is_the_start():
    graph = convert(nx.DiGraph([((0, 1), 7), (7, "7")]))
    assert (graph.names, graph.start, graph.alternating) == ([(0, 1), 7, "7"], 0, True)


@pytest.mark.parametrize(
    ("given", "kept"), [(0.1, 0.1), (np.float32(2), 2.0), (np.int8(3), 3), (".1", Decimal(".1"))]
)
def test_a_number_keeps_its_kind(given, kept):
    (number,) = convert(one_move({"Player": " MIN"}, end={"PAYOFF": given})).numbers
    assert (number, type(number)) == (kept, type(kept))


@pytest.mark.parametrize("payoff", [True, np.True_, np.inf, Decimal("sNaN"), 1j, [1], "x"])
def test_a_payoff_must_be_a_finite_number(payoff):
    with pytest.raises(ZermeloError, match=r'"b" has the payoff .* not a (finite )?number'):
        convert(one_move(end={"payoff": payoff}))


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (nx.Graph([(1, 2)]), "undirected"),
        (nx.DiGraph(), "no node"),
        (one_move(start="c"), 'the start names "c"'),
        (one_move(start=["a"]), "not hashable"),
        (one_move({"player": 1}), "not a player"),
        (one_move({"player": "max", "Player": "min"}), "player twice"),
        (one_move(arc={"payoff": 1}), 'Put it on the node "b"'),
        (one_move(arc={"player": "min"}), 'Put it on the node "a"'),
        (one_move(end={"probability": 1}), "Put it on the arc"),
        (one_move(end={"start": True}), "meant to mark the start"),
    ],
)
def test_what_would_be_misread_is_refused(game, message):
    with pytest.raises(ZermeloError, match=message):
        convert(game)
