"""Sizes and shapes. Two sizes are equal only if they agree for all values of the dimensions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

_Monomial = tuple[str, ...]


class Size(tuple[tuple[_Monomial, int], ...]):
    """A polynomial in the names of dimensions, such as 3, n, n + m or n·d."""

    __slots__ = ()

    @staticmethod
    def of(value: int | str) -> Size:
        """A number, or the dimension of this name."""
        return Size([((value,), 1)] if isinstance(value, str) else [((), value)] if value else [])

    @staticmethod
    def _collect(parts: Iterable[tuple[_Monomial, int]]) -> Size:
        totals: dict[_Monomial, int] = {}
        for names, multiple in parts:
            totals[names] = totals.get(names, 0) + multiple
        kept = (part for part in totals.items() if part[1])
        return Size(sorted(kept, key=lambda part: (part[1] < 0, -len(part[0]), part[0])))

    def plus(self, other: Size) -> Size:
        return Size._collect([*self, *other])

    def times(self, other: Size) -> Size:
        return Size._collect((tuple(sorted(a + b)), j * k) for a, j in self for b, k in other)

    def split(self, name: str) -> tuple[Size, Size]:
        """a and b with size = a·name + b, where b does not hold the name."""
        held = ((names, names.index(name), k) for names, k in self if name in names)
        slope = Size._collect((names[:at] + names[at + 1 :], k) for names, at, k in held)
        return slope, Size._collect(part for part in self if name not in part[0])

    @property
    def literal(self) -> int | None:
        """The size as a number, if it depends on no dimension."""
        return None if self.names else sum(multiple for _, multiple in self)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for names, _ in self for name in names))

    @property
    def is_positive(self) -> bool:
        """At least 1, whatever the dimensions are."""
        return all(k > 0 for names, k in self if names) and sum(k for _, k in self) >= 1

    def at(self, dimensions: Mapping[str, int]) -> int:
        total = 0
        for names, multiple in self:  # a plain loop, as every generated example comes through here
            for name in names:
                multiple *= dimensions[name]
            total += multiple
        return total

    def __str__(self) -> str:
        signed = ""
        for names, multiple in self:
            digits = "" if names and abs(multiple) == 1 else abs(multiple)
            signed += f" {'-' if multiple < 0 else '+'} {digits}{'·'.join(names)}"
        return signed.removeprefix(" + ").strip() or "0"

    __repr__ = __str__


ONE = Size.of(1)


class Shape(NamedTuple):
    """A vector is a column, and a 1×1 matrix is a scalar."""

    rows: Size
    cols: Size

    @property
    def T(self) -> Shape:
        return Shape(self.cols, self.rows)

    @property
    def is_scalar(self) -> bool:
        return self == SCALAR

    @property
    def is_column(self) -> bool:
        return self.cols == ONE

    @property
    def is_square(self) -> bool:
        return self.rows == self.cols

    def __str__(self) -> str:
        return "×".join(f"({size})" if len(size) > 1 else str(size) for size in self)


SCALAR = Shape(ONE, ONE)
