"""One ignored column or attribute, as the tests see it. Each gives a mask of its items."""

from functools import cached_property

import numpy as np

from zermelo.formats.graph_files import clues
from zermelo.formats.graph_files.extras import Extra
from zermelo.graphs.draft import Draft
from zermelo.graphs.graph import NONE
from zermelo.runtime.jit import Array

NOTHING = np.zeros(0, bool)


class Evidence:
    def __init__(self, draft: Draft, extra: Extra) -> None:
        self.draft, self.extra = draft, extra
        self.name, self.nodes, self.heads = extra.name, extra.nodes, extra.heads(draft)
        self.on_arcs = extra.arcs != NONE
        self.is_caption = extra.name in clues.CAPTIONS
        self.names_moves = extra.name in clues.MOVE_NAMES and bool(self.on_arcs.any())

    @cached_property
    def numbers(self) -> Array:
        return self.extra.each(clues.number)

    @cached_property
    def numeric(self) -> Array:
        return np.isfinite(self.numbers)


def only_if(condition: object, items: Array) -> Array:
    return items if condition else NOTHING
