"""The types of value. Each owns its columns, and the recurrence that fills them in.

Ranks      without chance: the rank of a payoff among all the game's payoffs, and a distance
Sums       without chance, with rewards: a whole number of units, and a distance
Fractions  with chance: an exact sum of payoffs, each times its probability
Intervals  with chance: a proved bound on each side, in floats

The verifier reads the columns through these classes, and has recurrences of its own.
"""
