"""Solving a game without `tier` or chance, running its rules just once at each position.

`state_graph` numbers the positions as it meets them, and keeps their arcs. `passes` finds the
values. `sorting` puts them in the order of their keys, as every solution has them.
"""
