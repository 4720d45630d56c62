"""Refuse a graph if something that would be ignored looks like part of the game.

Where a graph names no player, turns alternate, and a dead end with no payoff loses. So to pass over
the players, payoffs or probabilities would give no error: it would give another game.
"""

from zermelo.formats.graph_files.ignored.columns import refuse_meaningful
from zermelo.formats.graph_files.ignored.names import refuse_telling_names
from zermelo.formats.graph_files.ignored.settings import refuse_settings

__all__ = ["refuse_meaningful", "refuse_settings", "refuse_telling_names"]
