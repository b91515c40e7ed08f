"""The gamma function with its kin, the normal distribution function, and the larger of two numbers."""

from __future__ import annotations

from collections.abc import Iterator

import sympy

from derive.language.operator import (
    SMOOTH,
    Operator,
    Precedence,
    everywhere,
    irregular,
    prefix,
    smooth_where,
)
from derive.language.signatures import scalar, signature
from derive.language.terms import Inverse, Statement, Term, as_size, is_whole, positive, relation


class ReciprocalGamma(Term):
    """1/Γ. Unlike Γ it has no poles, so it defines the others: it makes (n choose n + 1) zero."""

    of: Term

    operator = Operator(
        name="reciprocal gamma",
        spelling=prefix("Γ⁻¹", r"\operatorname{rgamma}", read=""),
        signature=scalar("the gamma function"),
        domain=everywhere,
        smoothness=SMOOTH,
    )


class Gamma(Term):
    of: Term

    operator = Operator(
        name="gamma",
        spelling=prefix("Γ", r"\Gamma", read=""),  # the reader tells it from a symbol Γ
        signature=scalar("the gamma function"),
        domain=lambda gamma: positive(gamma.of),
        smoothness=SMOOTH,
        definition=lambda gamma: Inverse(ReciprocalGamma(gamma.of)),
        sympy=sympy.gamma,
    )


def _has_factorial(term: Term) -> Iterator[Statement]:
    if not is_whole(term):
        yield relation(term, ">", -1)
    elif not as_size(term + 1).is_positive:
        yield relation(term, "≥", 0)


class Factorial(Term):
    of: Term

    operator = Operator(
        name="factorial",
        spelling=irregular(Precedence.FACTOR),
        signature=scalar("a factorial"),
        domain=lambda factorial: _has_factorial(factorial.of),
        smoothness=SMOOTH,
        definition=lambda factorial: Gamma(factorial.of + 1),
        sympy=sympy.factorial,
    )


def _by_factorials(binomial: Binomial) -> Term:
    n, k = binomial.top, binomial.bottom
    return Factorial(n) * ReciprocalGamma(k + 1) * ReciprocalGamma(n - k + 1)


class Binomial(Term):
    top: Term
    bottom: Term

    operator = Operator(
        name="binomial",
        spelling=irregular(),
        signature=signature("1×1, 1×1 → 1×1", "a binomial coefficient needs scalars, not {} and {}"),
        domain=lambda binomial: _has_factorial(binomial.top),
        smoothness=SMOOTH,
        definition=_by_factorials,
        sympy=sympy.binomial,
    )


class BetaFunction(Term):
    left: Term
    right: Term

    operator = Operator(
        name="beta function",
        spelling=prefix("B", r"\mathrm{B}", read=""),
        signature=signature("1×1, 1×1 → 1×1", "the beta function needs scalars, not {} and {}"),
        domain=lambda beta: (*positive(beta.left), *positive(beta.right)),
        smoothness=SMOOTH,
        definition=lambda beta: (
            Gamma(beta.left) * Gamma(beta.right) * ReciprocalGamma(beta.left + beta.right)
        ),
        sympy=sympy.beta,
    )


class NormalCdf(Term):
    """Φ, the distribution function of the standard normal law."""

    of: Term

    operator = Operator(
        name="normal distribution function",
        spelling=prefix("Φ", r"\Phi", read=""),
        signature=scalar("the normal distribution function"),
        domain=everywhere,
        smoothness=SMOOTH,
    )


class Maximum(Term):
    left: Term
    right: Term

    operator = Operator(
        name="maximum",
        spelling=prefix("max", r"\max", read=""),
        signature=signature("1×1, 1×1 → 1×1", "a maximum needs scalars, not {} and {}"),
        domain=everywhere,
        smoothness=smooth_where(lambda pair: [relation(pair.left, "≠", pair.right)]),
        definition=lambda pair: (pair.left + pair.right + abs(pair.left - pair.right)) / 2,
        sympy=sympy.Max,
    )


class Minimum(Term):
    left: Term
    right: Term

    operator = Operator(
        name="minimum",
        spelling=prefix("min", r"\min", read=""),
        signature=signature("1×1, 1×1 → 1×1", "a minimum needs scalars, not {} and {}"),
        domain=everywhere,
        smoothness=smooth_where(lambda pair: [relation(pair.left, "≠", pair.right)]),
        definition=lambda pair: (pair.left + pair.right - abs(pair.left - pair.right)) / 2,
        sympy=sympy.Min,
    )
