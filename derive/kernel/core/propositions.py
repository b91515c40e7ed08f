"""What the axioms take and give. A proposition is meant almost surely, and for every value of its indices.

Anyone may write a proposition down, and none counts as true: a certificate cannot hold one.
"""

from __future__ import annotations

from typing import Literal, NamedTuple

from derive.kernel.core.polynomials import Letter, Polynomial
from derive.language import Law

Sign = Literal["=", "≥", ">"]


class Rejected(Exception):
    """The certificate does not prove the claim."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


class Proposition(NamedTuple):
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


class Normal(NamedTuple):
    """The entries of `symbol` are jointly normal, and Cov(Xᵢⱼ, Xₖₗ) = rowsᵢₖ · colsⱼₗ."""

    symbol: Letter
    mean: Polynomial
    rows: Polynomial
    cols: Polynomial


class HasLaw(NamedTuple):
    """The scalar has the unfolded law, whose parameters are not random."""

    value: Polynomial
    law: Law


class IndependentEntries(NamedTuple):
    """The entries of `symbol` are independent and have one law."""

    symbol: Letter


class IndependentSymbols(NamedTuple):
    symbols: frozenset[Letter]


class IndependentGroups(NamedTuple):
    """The symbols on the left, together, are independent of those on the right once `given` are known."""

    left: frozenset[Letter]
    right: frozenset[Letter]
    given: frozenset[Letter]


class Integrates(NamedTuple):
    """`body` is absolutely integrable as `point` runs through its domain, and the integral is `value`."""

    body: Polynomial
    point: Letter
    value: Polynomial


Fact = (
    Proposition | Integrates | Normal | HasLaw | IndependentEntries | IndependentGroups | IndependentSymbols
)
