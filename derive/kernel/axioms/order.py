"""The Loewner order, of which the order of the reals is the 1×1 case."""

from derive.kernel.core.polynomials import Polynomial, Rational, constant, eye, from_size, total, trace
from derive.kernel.core.propositions import Proposition, Sign, equation, require
from derive.kernel.theories.functions import pseudo_inverse
from derive.language import Size


def positive_number(value: Rational, size: Size) -> Proposition:
    """cI > 0 for a number c > 0."""
    require(value > 0, "the number is not positive")
    return Proposition(">", eye(size).scaled(value))


def dimension(name: str) -> Proposition:
    """n ≥ 1."""
    return Proposition("≥", from_size(Size.of(name)) - constant(1))


def whole(fact: Proposition) -> Proposition:
    """A positive integer is at least 1."""
    value = fact.positive
    require(all(c.denominator == 1 for c in value.terms.values()), "a coefficient is not whole")
    require(all(part.kind == "dimension" for part in value.letters()), "only dimensions are whole")
    return Proposition("≥", value - constant(1))


def added(first: Proposition, *others: Proposition) -> Proposition:
    """A sum of nonnegative matrices and zeros is nonnegative, and positive if one of them is."""
    sign: Sign = ">" if any(fact.sign == ">" for fact in (first, *others)) else "≥"
    return Proposition(sign, total(first.value.shape, (fact.nonnegative for fact in (first, *others))))


def scaled(scalar: Proposition, matrix: Proposition) -> Proposition:
    """From c ≥ 0 and P ≥ 0: cP ≥ 0, strictly if both are strict."""
    require(scalar.value.shape.is_scalar, "only a scalar can scale an inequality")
    return Proposition(
        ">" if scalar.sign == matrix.sign == ">" else "≥", scalar.nonnegative * matrix.nonnegative
    )


def sandwich(fact: Proposition, factor: Polynomial) -> Proposition:
    """From P ≥ 0: NᵀPN ≥ 0."""
    return Proposition("≥", factor.T * fact.nonnegative * factor)


def strict_sandwich(
    fact: Proposition, factor: Polynomial, inverse: Polynomial, injective: Proposition
) -> Proposition:
    """From P > 0 and LN = I: NᵀPN > 0."""
    require(inverse.shape == factor.shape.T, "a left inverse has the transposed shape")
    require(injective.zero == inverse * factor - eye(factor.shape.cols), "the factor has no left inverse")
    return Proposition(">", factor.T * fact.positive * factor)


def symmetric(fact: Proposition) -> Proposition:
    """From P ≥ 0: Pᵀ = P."""
    return equation(fact.nonnegative.T, fact.value)


def invertible(fact: Proposition) -> Proposition:
    """From P > 0: PP⁺ = I."""
    return equation(fact.positive * pseudo_inverse(fact.value), eye(fact.value.shape.rows))


def definite(fact: Proposition, inverse: Proposition) -> Proposition:
    """From P ≥ 0 and PP⁺ = I: P > 0."""
    require(inverse == invertible(Proposition(">", fact.nonnegative)), "the matrix is not shown invertible")
    return Proposition(">", fact.value)


def vanishing(fact: Proposition, bound: Proposition) -> Proposition:
    """From P ≥ 0 and −tr P ≥ 0: P = 0."""
    require(bound.nonnegative == -trace(fact.nonnegative), "the trace is not shown to be at most zero")
    return equation(fact.value)


def below_trace(fact: Proposition) -> Proposition:
    """From P ≥ 0: P ≤ (tr P)I, as no eigenvalue exceeds their sum."""
    return Proposition("≥", trace(fact.nonnegative) * eye(fact.value.shape.rows) - fact.value)
