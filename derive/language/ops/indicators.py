"""The indicator of an event. Every one is defined by the unit step, which is all that the judges know."""

from __future__ import annotations

from functools import reduce
from operator import mul

from derive.language.errors import Unsupported
from derive.language.events import (
    Complement,
    Event,
    IndexedIntersection,
    IndexedUnion,
    Intersection,
    NamedEvent,
    Union,
    require_events,
)
from derive.language.operator import DISCONTINUOUS, SMOOTH, Operator, everywhere, irregular, prefix
from derive.language.ops.indexed import IndexedSum
from derive.language.ops.products import Norm
from derive.language.signatures import always_scalar, same_shape, scalar
from derive.language.terms import Relation, Term, number


class UnitStep(Term):
    """1 for a positive number, and otherwise 0."""

    of: Term

    operator = Operator(
        name="unit step",
        spelling=prefix("step", r"\operatorname{step}", read=""),
        signature=scalar("a unit step"),
        domain=everywhere,
        smoothness=DISCONTINUOUS,
    )


def _exceeds(larger: Term, smaller: Term) -> Term:
    """An absolute value is taken apart, so that the steps stay linear."""
    match larger, smaller:
        case Norm(of), _ if of.shape.is_scalar:
            return number(1) - (number(1) - _exceeds(of, smaller)) * (number(1) - _exceeds(-of, smaller))
        case _, Norm(of) if of.shape.is_scalar:
            return _exceeds(larger, of) * _exceeds(larger, -of)
    return UnitStep(larger - smaller)


def _by_steps(event: Event) -> Term:
    match event:
        case Relation(lhs, "≠", rhs) if lhs.shape.is_scalar:
            return UnitStep(lhs - rhs) + UnitStep(rhs - lhs)
        case Relation(lhs, "≠", rhs):
            return UnitStep(Norm(lhs - rhs) ** 2)
        case Relation(lhs, "=", rhs):
            return number(1) - _by_steps(Relation(lhs, "≠", rhs))
        case Relation():
            larger, smaller = event.descending
            return _exceeds(larger, smaller) if event.is_strict else number(1) - _exceeds(smaller, larger)
        case NamedEvent(of):
            return UnitStep(of)
        case Complement(of):
            return number(1) - _by_steps(of)
        case Intersection(events):
            return reduce(mul, map(_by_steps, events))
        case Union(events):
            return number(1) - reduce(mul, (number(1) - _by_steps(each) for each in events))
        case IndexedUnion(body, index, where):
            return UnitStep(IndexedSum(_by_steps(body), index, where))
        case IndexedIntersection(body, index, where):
            return number(1) - UnitStep(IndexedSum(number(1) - _by_steps(body), index, where))
    raise TypeError(f"a {type(event).__name__} has no indicator")


class Indicator(Term):
    event: Event

    operator = Operator(
        name="indicator",
        spelling=irregular(),
        signature=always_scalar,
        domain=everywhere,
        smoothness=DISCONTINUOUS,
        definition=lambda indicator: _by_steps(indicator.event),
    )

    def _check(self) -> None:
        require_events(self.event)


class Observed(Term):
    """Among the conditions of a moment: the event has occurred. A plain indicator there would be 0 or 1."""

    of: Indicator

    operator = Operator(
        name="observed",
        spelling=irregular(),
        signature=same_shape,
        domain=everywhere,
        smoothness=SMOOTH,
        definition=lambda observed: observed.of,
    )

    def _check(self) -> None:
        if not isinstance(self.of, Indicator):
            raise Unsupported(f"only an event can be observed, not {self.of}")
