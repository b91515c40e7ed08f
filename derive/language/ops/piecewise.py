"""A term that is given by cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from derive.language.operator import DISCONTINUOUS, Operator, irregular
from derive.language.ops.indicators import Indicator, UnitStep
from derive.language.shapes import SCALAR, Shape
from derive.language.signatures import Unifier
from derive.language.terms import Ones, Property, Relation, Statement, Term, identity, relation, size_term


def _shape(unifier: Unifier, condition: Shape, value: Shape, otherwise: Sequence[Shape]) -> Shape:
    unifier.equate(condition, SCALAR, "the condition of a case is 0 or 1, not {}", condition)
    for other in otherwise:
        unifier.equate(value, other, "one case is {} and another is {}", value, other)
    return value


def _covered(cases: Cases) -> Iterator[Statement]:
    if not cases.otherwise:
        event = cases.condition.event if isinstance(cases.condition, Indicator) else None
        yield event if isinstance(event, Relation) and event.is_order else cases.condition > 0


class Cases(Term):
    """`value` where the indicator `condition` is 1, and elsewhere `otherwise`, which holds at most one term.

    A case need only be defined where it applies. The provisos of a derivative keep off the boundaries.
    """

    condition: Term
    value: Term
    otherwise: tuple[Term, ...] = ()

    operator = Operator(
        name="cases", spelling=irregular(), signature=_shape, domain=_covered, smoothness=DISCONTINUOUS
    )

    @property
    def blended(self) -> Term:
        """Equal to it wherever every case has a value."""
        if not self.otherwise:
            return self.value
        return self.condition * self.value + (1 - self.condition) * self.otherwise[0]

    @property
    def boundaries(self) -> list[Relation]:
        """Where these hold, the condition does not change nearby."""
        parts = self.condition.parts
        sides = [(part.lhs, part.rhs) for part in parts if isinstance(part, Relation)]
        steps = [part.of for part in parts if isinstance(part, UnitStep)]
        return [relation(lhs, "≠", rhs) for lhs, rhs in (*sides, *((of, 0) for of in steps))]

    def guarded(self, of_value: Iterable[Statement], of_others: Iterable[Statement]) -> Iterator[Statement]:
        """The provisos of the two sides, each made to hold by itself where its side does not apply."""
        yield from (self._guard(each, 1) if self.otherwise else each for each in of_value)
        yield from (self._guard(each, -1) for each in of_others)

    def _guard(self, proviso: Statement, side: int) -> Statement:
        def either(term: Term, harmless: Term) -> Term:
            first, second = (term, harmless)[::side]
            return Cases(self.condition, first, (second,))

        match proviso:
            case Property(of, quality):
                return Property(either(of, identity(of.shape.rows)), quality)
            case Relation(lhs, sign, rhs) if lhs.shape.is_scalar and sign != "=":
                larger, smaller = proviso.descending
                gap = larger if smaller is rhs is relation(lhs, "=", 0).rhs else larger - smaller
                sign = sign if sign == "≠" else ">" if proviso.is_strict else "≥"
                return relation(either(gap, identity(SCALAR.rows)), sign, 0)
            case Relation(lhs, "≠", rhs):
                return relation(either(lhs - rhs, Ones(*map(size_term, lhs.shape))), "≠", 0)
        return proviso
