"""Expectations, variances and covariances.

Each conditions on the terms in `given`. A subscript, as in E_ε, goes in `over`: it conditions on the
step's other random symbols, except those that the subscript is defined from.
"""

from __future__ import annotations

from derive.language.operator import SMOOTH, Operator, Precedence, everywhere, prefix
from derive.language.signatures import same_shape, signature
from derive.language.terms import Negative, Product, Sum, Term

_NOT_A_COLUMN = "a variance or covariance needs scalars or columns, not {}"


class Expectation(Term):
    """It is linear only in what is not random, so each judge has its own rule for that."""

    of: Term
    given: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    operator = Operator(
        name="expectation",
        spelling=prefix("E", r"\mathbb{E}", r"\mathbb{E}", Precedence.FACTOR),
        signature=same_shape,
        domain=everywhere,  # a law that is left open has the moments that a step needs
        smoothness=SMOOTH,  # unless `may_jump`
    )


class Variance(Term):
    """Of a vector, its covariance matrix."""

    of: Term
    given: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    operator = Operator(
        name="variance",
        spelling=prefix("Var", r"\operatorname{Var}", r"Var var \mathbb{V}", Precedence.FACTOR),
        signature=signature("n×1 → n×n", _NOT_A_COLUMN),
        domain=everywhere,
        smoothness=SMOOTH,
        definition=lambda var: Covariance(var.of, var.of, var.given, var.over),
    )


def _mean_of_centred(cov: Covariance) -> Term:
    x, z = (Sum((term, Negative(Expectation(term, cov.given, cov.over)))) for term in (cov.left, cov.right))
    return Expectation(Product((x, z.T)), cov.given, cov.over)


class Covariance(Term):
    """E[(x − Ex)(z − Ez)ᵀ]."""

    left: Term
    right: Term
    given: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    operator = Operator(
        name="covariance",
        spelling=prefix("Cov", r"\operatorname{Cov}", "Cov cov", Precedence.FACTOR),
        signature=signature("m×1, n×1 → m×n", _NOT_A_COLUMN + " and {}"),
        domain=everywhere,
        smoothness=SMOOTH,
        definition=_mean_of_centred,
    )


Moment = Expectation | Variance | Covariance
