"""Looking inside a solution, faster than one position at a time."""

from zermelo.keys import arrays


def stored(solution):
    """Each stored position with its Tier and its row."""
    table = solution.core.table
    for tier in table.tiers:
        for row, key in enumerate(arrays.to_ints(tier.index.read(slice(0, len(tier.index))))):
            yield table.codec.position(key), tier, row


def entries(solution):
    """A dict of each stored position to its (value, distance)."""
    value, found = solution.core.table.values.value, {}
    for position, tier, row in stored(solution):
        code = int(tier.codes[row])
        found[position] = value(code), int(tier.distances[row]) if code else None
    assert len(found) == len(solution), "a position is stored twice"
    return found


def answers(solution, positions):
    """The same through the public methods, as a list."""
    return [(solution.value(p), solution.distance(p)) for p in positions]
