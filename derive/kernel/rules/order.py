"""The Loewner order, of which the order of the reals is the 1×1 case."""

from __future__ import annotations

from derive.kernel.facts import Fact, Sign, equation, require
from derive.kernel.functions import pseudo_inverse
from derive.kernel.polynomials import Polynomial, Rational, constant, counted, eye, total, trace
from derive.language import Size


def positive_number(value: Rational, size: Size) -> Fact:
    """cI > 0 for a number c > 0."""
    require(value > 0, "the number is not positive")
    return Fact(">", eye(size).scaled(value))


def dimension(name: str) -> Fact:
    """n ≥ 1."""
    return Fact("≥", counted(Size.of(name)) - constant(1))


def whole(fact: Fact) -> Fact:
    """A positive integer is at least 1."""
    value = fact.positive
    require(all(c.denominator == 1 for c in value.terms.values()), "a coefficient is not whole")
    require(all(part.kind == "dimension" for part in value.letters()), "only dimensions are whole")
    return Fact("≥", value - constant(1))


def added(first: Fact, *others: Fact) -> Fact:
    """A sum of nonnegative matrices and zeros is nonnegative, and positive if one of them is."""
    sign: Sign = ">" if any(fact.sign == ">" for fact in (first, *others)) else "≥"
    return Fact(sign, total(first.value.shape, (fact.nonnegative for fact in (first, *others))))


def scaled(scalar: Fact, matrix: Fact) -> Fact:
    """From c ≥ 0 and P ≥ 0: cP ≥ 0, strictly if both are strict."""
    require(scalar.value.shape.is_scalar, "only a scalar can scale an inequality")
    return Fact(">" if scalar.sign == matrix.sign == ">" else "≥", scalar.nonnegative * matrix.nonnegative)


def sandwich(fact: Fact, factor: Polynomial) -> Fact:
    """From P ≥ 0: NᵀPN ≥ 0."""
    return Fact("≥", factor.T * fact.nonnegative * factor)


def strict_sandwich(fact: Fact, factor: Polynomial, inverse: Polynomial, injective: Fact) -> Fact:
    """From P > 0 and LN = I: NᵀPN > 0."""
    require(inverse.shape == factor.shape.T, "a left inverse has the transposed shape")
    require(injective.zero == inverse * factor - eye(factor.shape.cols), "the factor has no left inverse")
    return Fact(">", factor.T * fact.positive * factor)


def symmetric(fact: Fact) -> Fact:
    """From P ≥ 0: Pᵀ = P."""
    return equation(fact.nonnegative.T, fact.value)


def invertible(fact: Fact) -> Fact:
    """From P > 0: PP⁺ = I."""
    return equation(fact.positive * pseudo_inverse(fact.value), eye(fact.value.shape.rows))


def definite(fact: Fact, inverse: Fact) -> Fact:
    """From P ≥ 0 and PP⁺ = I: P > 0."""
    require(inverse == invertible(Fact(">", fact.nonnegative)), "the matrix is not shown invertible")
    return Fact(">", fact.value)


def vanishing(fact: Fact, bound: Fact) -> Fact:
    """From P ≥ 0 and −tr P ≥ 0: P = 0."""
    require(bound.nonnegative == -trace(fact.nonnegative), "the trace is not shown to be at most zero")
    return equation(fact.value)


def below_trace(fact: Fact) -> Fact:
    """From P ≥ 0: P ≤ (tr P)I, as no eigenvalue exceeds their sum."""
    return Fact("≥", trace(fact.nonnegative) * eye(fact.value.shape.rows) - fact.value)
