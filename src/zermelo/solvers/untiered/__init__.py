"""Solving a game without `tier` or chance, running its rules just once at each position.

`chart` numbers the positions as it meets them, and keeps their arcs. `settling` finds the values.
`sorting` puts them in the order of their keys, as every solution has them.
"""
