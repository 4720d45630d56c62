"""What every format with columns or attributes does last, in the same way and the same words."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from zermelo.formats import reading
from zermelo.formats.graph_files import ignored
from zermelo.formats.graph_files.assigning import assigned, reward_extras, with_rewards
from zermelo.formats.graph_files.extras import Extra
from zermelo.formats.graph_files.legend import REWARD, Legend
from zermelo.formats.graph_files.lookalikes import refuse_lookalikes
from zermelo.graphs.draft import Draft
from zermelo.graphs.graph import NONE, Graph
from zermelo.model.types import Payoff


def finish(
    draft: Draft,
    extras: Sequence[Extra],
    legend: Legend,
    settings: Iterable[tuple[str, Any, int]] = (),
    number: Callable[[Any], Payoff] = reading.finite,
) -> Graph:
    """`settings` are the graph's own extras, and `number` reads a number as the format has them."""
    if not draft.names:
        return draft.finish()  # which refuses it
    draft = assigned(draft, extras, legend, number)
    refuse_lookalikes(draft)
    for extra in (rewards := reward_extras(draft, extras, legend)):
        draft = with_rewards(draft, extra, legend, number)
    unread = [extra for extra in extras if extra.name not in legend.names.values()]
    unread = [e for e in unread if not (rewards and e.name == REWARD and (e.arcs != NONE).any())]
    ignored.refuse_meaningful(draft, unread, legend)
    ignored.refuse_settings(draft, settings, legend)
    ignored.refuse_telling_names(draft, legend)
    return draft.finish()
