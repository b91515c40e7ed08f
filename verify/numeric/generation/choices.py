"""The decisions of the generators, which Hypothesis makes. Choosing 0 gives the simplest value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from verify.numeric.numbers.arithmetic import Matrix

T = TypeVar("T")
Kind: TypeAlias = Literal["generic", "special", "identity", "ones", "shift", "extreme", "ill-conditioned"]


class ValueStyle(NamedTuple):
    """`kind` says which values to prefer. Entries are whole numbers up to `width`, times `scale`."""

    kind: Kind = "generic"
    width: int = 3
    scale: Fraction | int = 1
    theme: int | None = None  # picks a family that special values tend to share
    # Applied to each matrix that is drawn, to change its scale or conditioning. It is given the qualities and
    # should keep them and the rank. If the result breaks a statement, a plain value is drawn in its place.
    adjust: Callable[[Choices, Matrix, frozenset[str]], Matrix] | None = None


class Choices(ABC):
    def __init__(self, style: ValueStyle) -> None:
        self.style = style
        self.made: list[int] = []

    @abstractmethod
    def _choose(self, count: int, bound: int) -> list[int]: ...

    def several(self, count: int, bound: int) -> list[int]:
        """`count` whole numbers from 0 up to, and without, `bound`."""
        chosen = self._choose(count, bound) if count else []
        self.made += chosen
        return chosen

    def below(self, bound: int) -> int:
        return self.several(1, bound)[0] if bound > 1 else 0

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_in(self, count: int) -> bool:
        if not (is_hit := self.below(count) == count - 1):
            self.made[-1] = 0  # all misses are alike, so none is worth shrinking
        return is_hit

    def rarity(self) -> int:
        """A factor for a rare event or a narrow gap: 1, except in some special examples."""
        return self.pick((1, 1, 1, 30, 1000, 10**9)) if self.style.kind == "special" else 1

    def shuffled(self, items: Sequence[T]) -> list[T]:
        rest = list(items)
        return [rest.pop(self.below(len(rest))) for _ in items]

    def signed(self, count: int, width: int | None = None) -> list[int]:
        """In order of simplicity: 0, 1, −1, 2, −2 and so on."""
        drawn = self.several(count, 2 * (width or self.style.width) + 1)
        return [(k + 1) // 2 if k % 2 else -k // 2 for k in drawn]

    def nonzero(self, count: int, width: int | None = None) -> list[int]:
        drawn = self.several(count, 2 * (width or self.style.width))
        return [-(k + 1) // 2 if k % 2 else k // 2 + 1 for k in drawn]


class FixedChoices(Choices):
    """Choices that were made before, followed by zeros."""

    def __init__(self, numbers: Sequence[int], style: ValueStyle) -> None:
        super().__init__(style)
        self._numbers = numbers

    def _choose(self, count: int, bound: int) -> list[int]:
        given = self._numbers[len(self.made) : len(self.made) + count]
        return [number % bound for number in given] + [0] * (count - len(given))
