"""Expectations, variances and covariances.

Each conditions on the terms in `given`. A subscript, as in E_ε, goes in `over`: it conditions on the
step's other random symbols, except those that the subscript is defined from. An event that has
occurred is an `Observed` among the conditions.
"""

from __future__ import annotations

from collections.abc import Iterator

from derive.language.events import Intersection
from derive.language.operator import SMOOTH, Operator, Precedence, prefix
from derive.language.ops.indicators import Indicator, Observed
from derive.language.signatures import same_shape, signature
from derive.language.terms import Negative, Product, Statement, Sum, Term, invertible

_NOT_A_COLUMN = "a variance or covariance needs scalars or columns, not {}"


def probability_of_condition(moment: Moment) -> Probability | None:
    """Of the events that the moment is given, under its other conditions."""
    events = tuple(each.of.event for each in moment.given if isinstance(each, Observed))
    if not events:
        return None
    others = tuple(each for each in moment.given if not isinstance(each, Observed))
    return Probability(Indicator(Intersection(events) if events[1:] else events[0]), others, moment.over)


def _possible(moment: Moment) -> Iterator[Statement]:
    if (chance := probability_of_condition(moment)) is not None:
        yield from invertible(chance)


class Expectation(Term):
    """It is linear only in what is not random, so each judge has its own rule for that."""

    of: Term
    given: tuple[Term, ...] = ()
    over: tuple[Term, ...] = ()

    operator = Operator(
        name="expectation",
        spelling=prefix("E", r"\mathbb{E}", r"\mathbb{E}", Precedence.FACTOR),
        signature=same_shape,
        domain=_possible,  # a law that is left open has the moments that a step needs
        smoothness=SMOOTH,  # unless `may_jump`
    )


class Probability(Expectation):
    """The expectation of an indicator."""

    operator = Operator(
        name="probability",
        spelling=prefix("P", r"\mathbb{P}", read=""),
        signature=same_shape,
        domain=_possible,
        smoothness=SMOOTH,
        definition=lambda probability: Expectation(*probability.fields),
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
        domain=_possible,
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
        domain=_possible,
        smoothness=SMOOTH,
        definition=_mean_of_centred,
    )


Moment = Expectation | Variance | Covariance
