"""Mill: Three, Six and Nine Men's Morris."""

from zermelo.games.mill._rules import Mill

__all__ = ["Mill"]
