"""The inner, Kronecker and Hadamard products, and norms."""

from __future__ import annotations

import sympy

from derive.language.operator import SMOOTH, Linearity, Operator, everywhere, infix, irregular, smooth_where
from derive.language.signatures import always_scalar, signature
from derive.language.terms import Root, Term, nonnegative, relation


class Inner(Term):
    """⟨A, B⟩ = tr(AᵀB)."""

    left: Term
    right: Term

    operator = Operator(
        name="inner",
        spelling=irregular(),
        signature=signature("m×n, m×n → 1×1", "cannot take the inner product of {} and {}"),
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.MULTILINEAR,
    )


class Kronecker(Term):
    left: Term
    right: Term

    operator = Operator(
        name="kronecker",
        spelling=infix("⊗", r"\otimes"),
        signature=signature("m×n, p×q → mp×nq"),
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.MULTILINEAR,
        sympy=sympy.KroneckerProduct,
    )


class Hadamard(Term):
    left: Term
    right: Term

    operator = Operator(
        name="hadamard",
        spelling=infix("∘", r"\circ"),
        signature=signature("m×n, m×n → m×n", "cannot multiply {} and {} entry by entry"),
        domain=everywhere,
        smoothness=SMOOTH,
        linearity=Linearity.MULTILINEAR,
        sympy=sympy.HadamardProduct,
    )


class Norm(Term):
    """The absolute value of a scalar, the Euclidean norm of a vector, the Frobenius norm of a matrix."""

    of: Term

    operator = Operator(
        name="norm",
        spelling=irregular(),
        signature=always_scalar,
        domain=everywhere,
        smoothness=smooth_where(lambda norm: [relation(norm, "≠", 0)]),
    )

    @property
    def squared(self) -> Term:
        return Inner(self.of, self.of)


class WeightedNorm(Term):
    """‖v‖_A, whose square is vᵀAv for any square A."""

    of: Term
    weight: Term

    operator = Operator(
        name="weighted norm",
        spelling=irregular(),
        signature=signature("n×1, n×n → 1×1", "cannot weigh the norm of {} by {}"),
        domain=lambda norm: nonnegative(norm.squared),
        smoothness=smooth_where(lambda norm: [relation(norm, "≠", 0)]),
        definition=lambda norm: Root(norm.squared),
    )

    @property
    def squared(self) -> Term:
        return Inner(self.of, self.weight * self.of)
