"""Chess endings of up to five men, and the whole game."""

from zermelo.games.chess._rules import Chess
from zermelo.games.chess._whole import WholeChess

__all__ = ["Chess", "WholeChess"]
