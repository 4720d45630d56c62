"""The theory of game trees: four model trees, and the defenses and conspiracy numbers of any.

Each function gives a record. That of a model tree holds the tree itself, as `game`.
"""

from zermelo.trees.analysis import analyse
from zermelo.trees.capture_tree import capture
from zermelo.trees.minimal_tree import minimal
from zermelo.trees.ordered_tree import ordered
from zermelo.trees.random_tree import random

__all__ = ["analyse", "capture", "minimal", "ordered", "random"]
