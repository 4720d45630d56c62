"""Chess endings of up to five men."""

from zermelo.games.chess._rules import Chess

__all__ = ["Chess"]
