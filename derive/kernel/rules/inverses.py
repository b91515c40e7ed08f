"""The pseudo-inverse is the one matrix that meets Penrose's four conditions."""

from __future__ import annotations

from derive.kernel.facts import Fact, equation, require
from derive.kernel.functions import pseudo_inverse
from derive.kernel.polynomials import Polynomial, eye


def _conditions(a: Polynomial, b: Polynomial) -> list[Polynomial]:
    require(a.shape == b.shape.T, "a pseudo-inverse has the transposed shape")
    return [a * b * a - a, b * a * b - b, (a * b).T - a * b, (b * a).T - b * a]


def penrose(matrix: Polynomial, which: int) -> Fact:
    """AA⁺A = A, A⁺AA⁺ = A⁺, and AA⁺ and A⁺A are symmetric."""
    return equation(_conditions(matrix, pseudo_inverse(matrix))[which])


def unique_pseudo_inverse(matrix: Polynomial, candidate: Polynomial, *conditions: Fact) -> Fact:
    """What meets the four conditions is A⁺."""
    require([fact.zero for fact in conditions] == _conditions(matrix, candidate), "a condition is not met")
    return equation(pseudo_inverse(matrix), candidate)


def two_sided(left: Polynomial, right: Polynomial, fact: Fact) -> Fact:
    """For square A and B, from AB = I: BA = I."""
    identity = eye(left.shape.rows)
    require(left.shape == right.shape == identity.shape, "only square inverses are two-sided")
    require(fact.zero == left * right - identity, "the product is not the identity")
    return equation(right * left, identity)
