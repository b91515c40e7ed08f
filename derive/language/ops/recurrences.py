"""Sequences that are defined by a recurrence. A member carries the whole recurrence, as a definition does."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from derive.language.binder import Binder
from derive.language.errors import LanguageError, ShapeError, Unsupported
from derive.language.node import Node
from derive.language.operator import SMOOTH, Operator, everywhere, irregular
from derive.language.ops.indexed import Counter
from derive.language.ops.moments import Moment
from derive.language.signatures import same_shape
from derive.language.terms import Number, Statement, Sum, Term, constant_value, is_at_least, number, relation


class Previous(Term):
    """In an update, the member of `name` from `lag` updates ago. It has the shape of `like`.

    `position` holds the counter of the recurrence, so that the term is seen to change with it.
    """

    name: str
    position: Term
    lag: Number
    like: Term

    operator = Operator(
        name="previous", spelling=irregular(), signature=same_shape, domain=everywhere, smoothness=SMOOTH
    )

    def _operand_types(self) -> Sequence[Any]:
        return [self.like.shape]


class Update(Node):
    """At each value k of the counter, `step` is the member at k + `shift`. `starts` are those before."""

    name: str
    shift: Number
    step: Term
    starts: tuple[Term, ...]

    def _check(self) -> None:
        if not self.starts:
            raise LanguageError(f"the recurrence for {self.name} needs a start")
        for start in self.starts:
            if start.shape != self.step.shape:
                raise ShapeError(f"{self.name} starts as {start.shape}, and its update is {self.step.shape}")


class Recurrence(Node):
    """Updates that are made together. `name` is the sequence that is asked for."""

    name: str
    updates: tuple[Update, ...]

    def update(self, name: str) -> Update:
        for each in self.updates:
            if each.name == name:
                return each
        raise LanguageError(f"the recurrence has no update for {name}")


def _has_begun(iterate: Iterate) -> Iterator[Statement]:
    if not is_at_least(iterate.position - iterate.first, 0):
        yield relation(iterate.position, "≥", iterate.first)


class Iterate(Term, Binder[Recurrence, Counter]):
    """The member after an update for each value of the counter. Below the counter's range it is a start."""

    operator = Operator(
        name="iterate", spelling=irregular(), signature=same_shape, domain=_has_begun, smoothness=SMOOTH
    )

    def _operand_types(self) -> Sequence[Any]:
        return [self.update.step.shape]

    def _check(self) -> None:
        if len({each.name for each in self.body.updates}) < len(self.body.updates):
            raise LanguageError("a recurrence has one update for each sequence")
        for part in self.previous:
            update = self.body.update(part.name)
            if part.shape != update.step.shape or part.lag.value not in range(1, len(update.starts) + 1):
                raise ShapeError(f"an earlier member of {part.name} does not fit its starts")
            if self.variable not in part.position.parts:
                raise LanguageError(f"{part} is used outside its own recurrence")
        # An expectation could not tell that an earlier member is random.
        for moment in (part for part in self.body.parts if isinstance(part, Moment)):
            if not set(self.previous).isdisjoint(moment.parts):
                raise Unsupported("an update cannot take the mean of an earlier member")

    @property
    def name(self) -> str:
        return self.body.name

    @property
    def update(self) -> Update:
        return self.body.update(self.body.name)

    @property
    def position(self) -> Term:
        return moved(self.variable.stop, int(self.update.shift.value))

    @property
    def first(self) -> Term:
        """The position of the first start."""
        return moved(self.variable.start, int(self.update.shift.value) - len(self.update.starts))

    @property
    def previous(self) -> tuple[Previous, ...]:
        """The earlier members that its own updates use. Those of an iterate inside them are left out."""
        found: dict[Node, None] = {}

        def visit(node: Node) -> None:
            if node not in found and not isinstance(node, Iterate):
                found[node] = None
                for child in node.children:
                    visit(child)

        if "_previous" not in self.__dict__:
            visit(self.body)
            self.__dict__["_previous"] = tuple(part for part in found if isinstance(part, Previous))
        result: tuple[Previous, ...] = self.__dict__["_previous"]
        return result


class Reached(Iterate):
    """A member without provisos, such as an earlier one in the proviso of a later one.

    It equals the member wherever that is defined. Otherwise the provisos of provisos would never end.
    """

    operator = Operator(
        name="reached",
        spelling=irregular(),
        signature=same_shape,
        domain=everywhere,
        smoothness=SMOOTH,
        definition=lambda reached: Iterate(*reached.fields),
    )


def moved(position: Term, shift: int) -> Term:
    """position + shift, with one number at its end: k − 1 moved by 1 is k."""
    if (value := constant_value(position)) is not None:
        return number(value + shift)
    if isinstance(position, Sum) and (last := constant_value(position.terms[-1])) is not None:
        rest = position.terms[:-1]
        return moved(Sum(rest) if rest[1:] else rest[0], shift + int(last))
    return position if not shift else position + shift if shift > 0 else position - -shift
