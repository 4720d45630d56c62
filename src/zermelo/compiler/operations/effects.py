"""Make sure that some code changes nothing, so that it may run in another order than Python's."""

from collections.abc import Callable
from typing import TypeVar

from zermelo.compiler.core.context import Context, Items
from zermelo.compiler.core.flow import is_unchanged

T = TypeVar("T")


def without_effects(c: Context, compile_it: Callable[[], T], reason: str, advice: str) -> T:
    """Bail out if it sets a variable that was there before, or changes a list it did not make."""
    before = {key: value for key, value in c.variables.items() if not isinstance(key, Items)}
    made, changed = len(c.lists_made), len(c.lists_changed)
    result = compile_it()
    running = set(c.frames())
    own = {key for key in c.variables if isinstance(key, tuple) and key[0] in running}
    kept = all(is_unchanged(c.variables.get(key), value) for key, value in before.items())
    if not kept or own - before.keys() or set(c.lists_changed[changed:]) - set(c.lists_made[made:]):
        raise c.bail_out(reason, advice)
    return result
