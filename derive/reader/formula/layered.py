"""A dictionary that is cheap to copy, as each step of a long document keeps its own table of symbols."""

from __future__ import annotations

from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

_FEW = 32


class Layered(dict[K, V]):
    """Recent entries, on top of older ones that all copies share. A missing key gives the default.

    Only `[]`, `copy` and `whole` see both layers. Copying n entries costs about √n.
    """

    __slots__ = ("_default", "_older")

    def __init__(self, default: V, older: dict[K, V] | None = None) -> None:
        self._default, self._older = default, older or {}

    def __missing__(self, key: K) -> V:
        return self._older.get(key, self._default)

    def whole(self) -> dict[K, V]:
        """All entries, in the order in which their keys came."""
        return {**self._older, **self}

    def copy(self) -> Layered[K, V]:
        if len(self) > _FEW and len(self) ** 2 > len(self._older):
            return Layered(self._default, self.whole())
        twin = Layered(self._default, self._older)
        twin.update(self)
        return twin
