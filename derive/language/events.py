"""Events: a relation between terms, an event with a name, and their complements, unions and intersections."""

from __future__ import annotations

from typing import TypeAlias

from derive.language.binder import Binder
from derive.language.errors import ShapeError, Unsupported
from derive.language.node import Node
from derive.language.ops.indexed import Counter, Index
from derive.language.terms import LOEWNER_ORDERS, Relation, Term
from derive.language.types import EventType


class SetOfOutcomes(Node):
    """An event that is no relation. Unlike a statement, it is never assumed or claimed."""

    @property
    def type(self) -> EventType:
        return EventType()

    def __bool__(self) -> bool:
        raise TypeError("an event has no truth value; combine events with &, | and ~")

    def __and__(self, other: Event) -> Intersection:
        return Intersection((*(self.events if isinstance(self, Intersection) else (self,)), other))

    def __rand__(self, other: Event) -> Intersection:
        return Intersection((other, self))

    def __or__(self, other: Event) -> Union:
        return Union((*(self.events if isinstance(self, Union) else (self,)), other))

    def __ror__(self, other: Event) -> Union:
        return Union((other, self))

    def __invert__(self) -> Complement:
        return Complement(self)


Event: TypeAlias = SetOfOutcomes | Relation


def require_events(*events: object) -> None:
    for event in events:
        if not isinstance(event, Event) or (isinstance(event, Relation) and event.sign in LOEWNER_ORDERS):
            raise Unsupported(f"{event} is no event; write an equation, or an order between scalars")


class NamedEvent(SetOfOutcomes):
    """Any event. It occurs where the random scalar of its name is positive."""

    of: Term

    def _check(self) -> None:
        if not self.of.shape.is_scalar:
            raise ShapeError(f"an event is named by a scalar, not by {self.of.shape}")


class Complement(SetOfOutcomes):
    of: Event

    def _check(self) -> None:
        require_events(self.of)


class Junction(SetOfOutcomes):
    events: tuple[Event, ...]

    def _check(self) -> None:
        if len(self.events) < 2:
            raise Unsupported("a union or an intersection takes two or more events")
        require_events(*self.events)


class Union(Junction):
    pass


class Intersection(Junction):
    pass


class IndexedJunction(SetOfOutcomes, Binder[Event, Index | Counter]):
    def _check(self) -> None:
        if not isinstance(self.variable, Index | Counter):
            raise Unsupported(f"a union or an intersection runs over an index, not over {self.variable}")
        require_events(self.body)


class IndexedUnion(IndexedJunction):
    pass


class IndexedIntersection(IndexedJunction):
    pass
