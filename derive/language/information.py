"""The entropy of a named law and the divergence of two, as expectations."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from derive.language.errors import Unsupported
from derive.language.laws import Law
from derive.language.ops.elementary import Exp, Log
from derive.language.ops.indexed import Index, IndexedSum
from derive.language.ops.moments import Expectation
from derive.language.statements import Gaussian
from derive.language.terms import (
    Power,
    Product,
    Quotient,
    Root,
    Statement,
    Sum,
    Symbol,
    Term,
    number,
    size_term,
)


class Average(NamedTuple):
    term: Term
    given: tuple[Statement, ...]  # what it takes for granted: the laws' conditions, and that of a new symbol


def entropy(law: Law, tag: str) -> Average:
    """In nats. `tag` tells its random symbol from all others."""
    return _average(law, tag, lambda log_density: -log_density(law))


def divergence(law: Law, other: Law, tag: str) -> Average:
    """KL(law ‖ other), in nats."""
    if law.support != other.support or law.type != other.type:
        raise Unsupported("a divergence is checked only between laws with the same support")
    term, given = _average(law, tag, lambda log_density: log_density(law) - log_density(other))
    return Average(term, (*given, *other.conditions))


def _average(law: Law, tag: str, body: Callable[[Callable[[Law], Term]], Term]) -> Average:
    """`body` is handed the function that gives a law's log-density at the point."""
    rows = size_term(law.type.rows)
    if law.family == "Bernoulli":
        masses = (lambda of: of.parameters[0], lambda of: 1 - of.parameters[0])
        return Average(Sum(tuple(_weighted(mass, law, body) for mass in masses)), law.conditions)
    if law.family == "categorical":
        k = Index(r"\mathrm{class}'", rows)
        return Average(IndexedSum(_weighted(lambda of: of.parameters[0][k], law, body), k), law.conditions)
    if law.family != "normal":
        raise Unsupported(f"the entropy and the divergence of the {law.family} law are not checked")
    x = Symbol(r"\xi", rows, number(1), tag)
    mean = Expectation(body(lambda of: _logarithm(of.density(x))))
    return Average(mean, (Gaussian(x, *law.parameters), *law.conditions))


def _weighted(mass: Callable[[Law], Term], law: Law, body: Callable[[Callable[[Law], Term]], Term]) -> Term:
    return mass(law) * body(lambda of: Log(mass(of)))


def _logarithm(density: Term) -> Term:
    """Taken factor by factor, so that the normal one is a polynomial in the point."""
    match density:
        case Exp(of):
            return of
        case Product(factors):
            return Sum(tuple(map(_logarithm, factors)))
        case Quotient(numerator, denominator):
            return _logarithm(numerator) - _logarithm(denominator)
        case Root(of):
            return Log(of) / 2
        case Power(base, exponent):
            return exponent * Log(base)
    return Log(density)
