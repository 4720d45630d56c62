"""The gallery's Gobblet Gobblers, as if its author had not thought of tiers."""

import runpy
from pathlib import Path

import zermelo

Tiered = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "gobblet.py"))["Gobblet"]


class Untiered(Tiered):
    tier = zermelo.Game.tier
