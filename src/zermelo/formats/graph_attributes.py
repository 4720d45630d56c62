"""The attributes of a solved game's networkx graph, fit both for Python and for files."""

from typing import Any

_PLAIN = (str, int, float, bool)


class Attributes(dict[str, Any]):
    """Looking one up gives the game's own object, or None.

    networkx's writers of GraphML and GEXF take neither. They read `items`, so that leaves out None,
    and gives as text whatever is not a plain number.
    """

    def items(self) -> Any:
        return {
            name: value if type(value) in _PLAIN else str(value)
            for name, value in super().items()
            if value is not None
        }.items()

    def copy(self) -> "Attributes":
        return Attributes(self)

    def __reduce__(self) -> tuple[Any, ...]:
        """Or else pickle and deepcopy would go by `items`."""
        return Attributes, (dict(self),)
