"""The exact values of a Markov chain, by sparse Gaussian elimination."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

Row = dict[int, Fraction]  # the probability of each next state


def chain_values(
    rows: dict[int, Row], rewards: dict[int, Fraction], spend: Callable[[Fraction, int], None]
) -> dict[int, Fraction]:
    """Solve value = reward + row . value. A state that is never left is worth 0.

    The arguments are used up. States are removed in the order given, and `spend` is told of the
    work: a number of operations, on fractions of about the size given.
    """
    users: defaultdict[int, set[int]] = defaultdict(set)
    for state, row in rows.items():
        for following in row:
            users[following].add(state)
    for state, row in rows.items():
        if stay := row.pop(state, Fraction(0)):
            scale = 1 / (1 - stay) if stay < 1 else Fraction(0)
            rewards[state] *= scale
            row.update({following: chance * scale for following, chance in row.items()})
        for following in row:
            users[following].discard(state)
        for user in sorted(users.pop(state, set()) - {state}):
            through = (theirs := rows[user]).pop(state)
            rewards[user] += through * rewards[state]
            for following, chance in row.items():
                theirs[following] = theirs.get(following, 0) + through * chance
                users[following].add(user)
            spend(through, len(row))
            spend(rewards[user], 1)
    values: dict[int, Fraction] = {}
    for state, row in reversed(rows.items()):
        values[state] = sum((chance * values[s] for s, chance in row.items()), rewards[state])
        spend(values[state], len(row))
    return values
