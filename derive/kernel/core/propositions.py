"""What the rules take and give. A fact holds almost surely, and for every value of its free indices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from derive.kernel.core.polynomials import Letter, Polynomial

Sign = Literal["=", "≥", ">"]


class Rejected(Exception):
    """The certificate does not prove the claim."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


@dataclass(frozen=True, slots=True)
class Proposition:
    """`value` is zero, or it is symmetric and positive semidefinite (≥) or definite (>)."""

    sign: Sign
    value: Polynomial

    @property
    def zero(self) -> Polynomial:
        require(self.sign == "=", "an equation is needed")
        return self.value

    @property
    def nonnegative(self) -> Polynomial:
        require(self.value.shape.is_square, "an order needs a square matrix")
        return self.value

    @property
    def positive(self) -> Polynomial:
        require(self.sign == ">", "a strict inequality is needed")
        return self.value


def equation(left: Polynomial, right: Polynomial | None = None) -> Proposition:
    return Proposition("=", left if right is None else left - right)


@dataclass(frozen=True, slots=True)
class Normal:
    """The entries of `symbol` are jointly normal, and Cov(Xᵢⱼ, Xₖₗ) = rowsᵢₖ · colsⱼₗ."""

    symbol: Letter
    mean: Polynomial
    rows: Polynomial
    cols: Polynomial


@dataclass(frozen=True, slots=True)
class IndependentEntries:
    """The entries of `symbol` are independent and have one law."""

    symbol: Letter


@dataclass(frozen=True, slots=True)
class IndependentSymbols:
    symbols: frozenset[Letter]


Knowledge = Proposition | Normal | IndependentEntries | IndependentSymbols
