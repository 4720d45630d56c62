"""Built-in functions, methods and turns of phrase, each a small rewrite.

Importing a module registers its idioms. To add one, see `operations/rewrites.py`.
"""

from zermelo.compiler.idioms import (  # noqa: F401
    classes,
    combinatorics,
    conversions,
    copies,
    deques,
    dicts,
    formatting,
    fractions,
    freezing,
    heaps,
    iterators,
    list_methods,
    lookups,
    maths,
    reductions,
    sequence_methods,
    sets,
    splice,
    summing,
    text,
    zipping,
)
from zermelo.compiler.idioms.arrays import elementwise, indexing, making, reducing  # noqa: F401
