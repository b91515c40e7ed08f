"""Drawn matrices, moved in exact arithmetic to a wanted scale and condition number."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor, inf, log10
from typing import TypeAlias

import numpy as np

from verify.numeric.generation.choices import Choices
from verify.numeric.generation.families import orthonormal
from verify.numeric.numbers.arithmetic import Matrix
from verify.numeric.numbers.exact import EXACT, as_rational, diagonal_matrix, eye, is_exact, is_zero
from verify.numeric.numbers.floats import FLOATS

Range: TypeAlias = "tuple[float, float] | None"

_LARGEST = 1e100


@dataclass(frozen=True)
class Ranges:
    """`scale` bounds the largest entry, and `condition` the ratio of the nonzero singular values."""

    scale: Range
    condition: Range

    def __post_init__(self) -> None:
        for name, bounds, least in ("scale", self.scale, 1 / _LARGEST), ("condition", self.condition, 1):
            match bounds:
                case None:
                    continue
                case (int() | float() as low, int() | float() as high) if least <= low <= high <= _LARGEST:
                    continue
            raise ValueError(f"{name} is None, or (low, high) with {least:g} <= low <= high <= {_LARGEST:g}")

    def adjust(self, choices: Choices, value: Matrix, qualities: frozenset[str]) -> Matrix:
        """A value of the same rank and qualities."""
        if qualities & {"orthogonal", "idempotent"} or not is_exact(value) or is_zero(value):
            return value
        if self.condition and "positive" not in qualities and (rank := value.rank()) > 1:
            low, high = self.condition
            if choices.below(3) or not low <= _condition(value, rank) <= high:
                value = _with_spectrum(choices, value, qualities, _spectrum(choices, rank, low, high))
        if self.scale:
            largest = max(map(abs, value.entries()))
            value = value * as_rational(_factor(choices, Fraction(str(largest)), *self.scale))
        return value


def _condition(value: Matrix, rank: int) -> float:
    singular = np.linalg.svd(FLOATS.constant(value), compute_uv=False)
    return float(singular[0] / singular[rank - 1]) if singular[rank - 1] else inf


def _factor(choices: Choices, size: Fraction, low: float, high: float) -> Fraction:
    """A decimal of two digits that takes `size` into the range. Its exponent shrinks towards 0."""
    least, most = Fraction(str(low)) / size, Fraction(str(high)) / size
    digits = Fraction(10 + choices.below(90), 10) if choices.one_in(2) else Fraction(1)
    exponents = range(floor(log10(least)) - 1, ceil(log10(most)) + 1)
    factors = (digits * Fraction(10) ** exponent for exponent in sorted(exponents, key=abs))
    fitting = [factor for factor in factors if least <= factor <= most] or [min(max(digits, least), most)]
    # More weight near 1, where different symbols have the same scale, and at both ends, where clamps act.
    extra = len(fitting) // 3
    return choices.pick([*fitting[:1] * extra, *fitting, *[min(fitting), max(fitting)] * (extra // 2)])


def _spectrum(choices: Choices, rank: int, low: float, high: float) -> list[Fraction]:
    """Singular values from 1 down, whose ratio lies in the range."""
    condition = _factor(choices, Fraction(1), low, high)
    between = [_factor(choices, Fraction(1), 1, float(condition)) for _ in range(rank - 2)]
    return [1 / min(ratio, condition) for ratio in sorted([Fraction(1), *between, condition])]


def _with_spectrum(
    choices: Choices, value: Matrix, qualities: frozenset[str], spectrum: list[Fraction]
) -> Matrix:
    (rows, cols), rank = EXACT.shape(value), len(spectrum)
    signs = [1] * rank if "semidefinite" in qualities else choices.nonzero(rank, 1)
    weights = [as_rational(sign * weight) for sign, weight in zip(signs, spectrum, strict=True)]
    if "diagonal" in qualities:
        return diagonal_matrix(choices.shuffled(weights + [0] * (min(rows, cols) - rank)), rows, cols)
    left = orthonormal(choices, rows, rank, rank)
    if "symmetric" in qualities:
        right = left
    elif rank == cols and choices.one_in(4):  # columns in different units
        right = eye(cols)
    else:
        right = orthonormal(choices, cols, rank, rank)
    return left * diagonal_matrix(weights, rank, rank) * right.transpose()
