"""Finding the positions of a game, a tier at a time. `enumerator.py` has what they all do.

sorting   merges sorted runs of keys; `tier_group`, `bitset` and `lookahead` help it
dense     sets a bit for each slot of the game's own dense tables
hashing   numbers positions with a `hash_index`, and keeps their arcs in `adjacency` blocks
recorded  takes them as a graph, or the interpreter, has numbered them
"""
