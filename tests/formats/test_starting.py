import pytest

from zermelo.formats.starting import open_at
from zermelo.runtime.work import Work

QUEEN = "4k3/8/8/8/8/8/8/Q3K3 w - -"


@pytest.mark.parametrize(
    ("game", "position", "title"),
    [
        ("chess", QUEEN, "chess material=KQvK"),
        ("chess", "4k3/8/8/8/8/8/8/4K3 w - -", "chess"),
        ("chess material=KPvK", QUEEN, "chess material=KPvK"),
        ("chess material=KNvK", QUEEN, "chess material=KNvK"),
        ("checkers", "B:W18-20:B1,2", "checkers pieces=5"),
    ],
)
def test_a_position_chooses_the_tables_unless_they_were_given(game, position, title):
    name, *parameters = game.split()
    assert open_at(name, parameters, position, Work()).title == title
