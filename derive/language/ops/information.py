"""The entropy of a named law and the divergence of two, in nats. Each is defined by its sum or integral."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeAlias

from derive.language.errors import ShapeError, Unsupported
from derive.language.laws import Law
from derive.language.operator import SMOOTH, Operator, irregular
from derive.language.ops.elementary import Exp, Log
from derive.language.ops.indexed import Index, IndexedSum
from derive.language.ops.integrals import Convergent, Integral
from derive.language.signatures import always_scalar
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

# It is handed the function that gives a law's log-density at the point.
_Body: TypeAlias = Callable[[Callable[[Law], Term]], Term]
# The others have no finite sum, or tails under which a divergence may be infinite.
_CHECKED = ("normal", "Bernoulli", "categorical", "uniform", "exponential", "gamma", "beta", "Laplace")


def _domain(measure: Entropy | Divergence) -> Iterator[Statement]:
    """A mass must be positive, since its logarithm is taken."""
    for law in measure.laws:
        yield from (*law.conditions, *(mass > 0 for mass in _masses(law)))
    if measure.operator.definition and isinstance(mean := measure.operator.definition(measure), Integral):
        yield Convergent(mean)


class Entropy(Term):
    """−E log p(x). For a continuous law it is the differential entropy."""

    family: str
    parameters: tuple[Term, ...]

    operator = Operator(
        name="entropy",
        spelling=irregular(),
        signature=always_scalar,
        domain=_domain,
        smoothness=SMOOTH,
        definition=lambda entropy: _mean(entropy.laws[0], lambda log_density: -log_density(*entropy.laws)),
    )

    def _check(self) -> None:
        _require_checked(*self.laws)

    @property
    def laws(self) -> tuple[Law]:
        return (Law(self.family, self.parameters),)


def _divergence(divergence: Divergence) -> Term:
    law, other = divergence.laws
    return _mean(law, lambda log_density: log_density(law) - log_density(other))


class Divergence(Term):
    """KL(p ‖ q) = E_p log(p/q)."""

    family: str
    parameters: tuple[Term, ...]
    other_family: str
    other_parameters: tuple[Term, ...]

    operator = Operator(
        name="divergence",
        spelling=irregular(),
        signature=always_scalar,
        domain=_domain,
        smoothness=SMOOTH,
        definition=_divergence,
    )

    def _check(self) -> None:
        law, other = self.laws
        _require_checked(law, other)
        if law.type != other.type:
            raise ShapeError(f"one law's values are {law.type}, and the other's {other.type}")
        if law.support != other.support:
            raise Unsupported("a divergence is checked only between laws with the same support")

    @property
    def laws(self) -> tuple[Law, Law]:
        return Law(self.family, self.parameters), Law(self.other_family, self.other_parameters)


def _require_checked(*laws: Law) -> None:
    for law in laws:
        if law.family not in _CHECKED:
            raise Unsupported(f"the entropy and the divergence of the {law.family} law are not checked")


def _masses(law: Law) -> list[Term]:
    first = law.parameters[0]
    if law.family == "categorical":
        return [first[_class_of(law)]]
    return [first, number(1) - first] if law.family == "Bernoulli" else []


def _class_of(law: Law) -> Index:
    return Index(r"\mathrm{class}'", size_term(law.type.rows))


def _mean(law: Law, body: _Body) -> Term:
    def weighted(at: int) -> Term:
        return _masses(law)[at] * body(lambda of: Log(_masses(of)[at]))

    if law.family == "Bernoulli":
        return weighted(0) + weighted(1)
    if law.family == "categorical":
        return IndexedSum(weighted(0), _class_of(law))
    x = Symbol(r"\xi", size_term(law.type.rows), number(1), "averaged")
    return Integral.between(law.density(x) * body(lambda of: logarithm(of.density(x))), x, *law.support[:2])


def logarithm(density: Term) -> Term:
    """Taken factor by factor, so that the normal one is a polynomial in the point."""
    match density:
        case Exp(of):
            return of
        case Product(factors):
            return Sum(tuple(map(logarithm, factors)))
        case Quotient(numerator, denominator):
            return logarithm(numerator) - logarithm(denominator)
        case Root(of):
            return Log(of) / 2
        case Power(base, exponent):
            return exponent * Log(base)
    return Log(density)
