"""The source of every random decision. Generators are written so that choosing 0 gives the simplest value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from hashlib import shake_128
from struct import unpack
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
    style: ValueStyle

    @abstractmethod
    def several(self, count: int, bound: int) -> list[int]:
        """`count` whole numbers from 0 up to, and without, `bound`."""

    def below(self, bound: int) -> int:
        return self.several(1, bound)[0] if bound > 1 else 0

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_in(self, count: int) -> bool:
        return self.below(count) == count - 1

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


class Recorded(Choices):
    """The choices are recorded, so that they can be made smaller and replayed."""

    record: list[list[int]]

    def one_in(self, count: int) -> bool:
        if not (is_hit := super().one_in(count)):
            self.record[-1] = [0]  # all misses are alike, so none is worth making smaller
        return is_hit


class Seeded(Recorded):
    """Read off a hash of the seed, as seeding a `Random` takes longer than drawing most examples."""

    def __init__(self, seed: str, style: ValueStyle = ValueStyle()) -> None:  # noqa: B008
        self.style, self.record = style, []
        self._seed, self._used = seed, 0
        self._numbers: tuple[int, ...] = ()

    def several(self, count: int, bound: int) -> list[int]:
        start, end = self._used, self._used + count
        if end > len(self._numbers):  # a longer digest starts like a shorter one
            length = 2 * end + 16
            seed = self._seed.encode(errors="surrogatepass")  # a name may hold bytes that are not UTF-8
            self._numbers = unpack(f"<{length}H", shake_128(seed).digest(2 * length))
        self._used = end
        self.record.append(drawn := [number % bound for number in self._numbers[start:end]])
        return drawn


class Replayed(Recorded):
    """Follows a record as far as it fits, and chooses 0 beyond."""

    def __init__(self, record: Sequence[Sequence[int]], style: ValueStyle) -> None:
        self.style, self.record, self._rest = style, [], iter(record)

    def several(self, count: int, bound: int) -> list[int]:
        drawn = [min(k, bound - 1) for k in next(self._rest, ())][:count]
        self.record.append(drawn := drawn + [0] * (count - len(drawn)))
        return drawn
