"""The least and greatest values of a scalar, and the points at which they are taken."""

from __future__ import annotations

from typing import ClassVar

from derive.language.binder import Binder
from derive.language.errors import LanguageError
from derive.language.node import Node, per_node
from derive.language.operator import DISCONTINUOUS, Operator, Precedence, binder, everywhere
from derive.language.ops.indexed import Index
from derive.language.shapes import SCALAR, Shape
from derive.language.signatures import Unifier
from derive.language.terms import Property, Relation, Statement, Symbol, Term


def _operator(name: str, spelt: str, *, is_point: bool = False) -> Operator:
    def shape(unifier: Unifier, body: Shape, variable: Shape, *where: object) -> Shape:
        unifier.equate(body, SCALAR, "an objective needs a scalar (1×1), not {}", body)
        return variable if is_point else SCALAR

    return Operator(
        name=name,
        # A point is bracketed beside other terms, which would read as part of its objective.
        spelling=binder(spelt, "\\" + spelt.replace("arg", "arg\\"))._replace(
            precedence=Precedence.SUM if is_point else Precedence.OPEN
        ),
        signature=shape,
        domain=everywhere,  # that an optimum exists is never assumed
        smoothness=DISCONTINUOUS,
    )


class Optimum(Term, Binder[Term, Symbol]):
    """The variable ranges over the feasible points: those that meet `where`, and where the body is defined.

    A value may be infinite. A min is judged as an inf, and a max as a sup.
    """

    sense: ClassVar[int]  # 1 if the body is minimised, and −1 if it is maximised

    @property
    def cost(self) -> Term:
        """What is minimised."""
        return self.body if self.sense > 0 else -self.body

    @property
    def constraints(self) -> tuple[Statement, ...]:
        """Without "for all i", as a free index means every position."""
        return tuple(map(_at_every_position, self.where))

    def _check(self) -> None:
        if not isinstance(self.variable, Symbol):
            raise LanguageError(f"an optimum is taken over a plain symbol, not over {self.variable}")
        if not all(isinstance(each, Relation | Property) for each in self.constraints):
            raise LanguageError("a constraint is a relation or a property")


class Infimum(Optimum):
    sense = 1
    operator = _operator("infimum", "inf")


class Supremum(Optimum):
    sense = -1
    operator = _operator("supremum", "sup")


class LeastValue(Optimum):
    sense = 1
    operator = _operator("least value", "min")


class GreatestValue(Optimum):
    sense = -1
    operator = _operator("greatest value", "max")


class Optimiser(Optimum):
    """The one best point. An equation between two of these says that their sets of best points are equal."""


class ArgMin(Optimiser):
    sense = 1
    operator = _operator("argmin", "argmin", is_point=True)


class ArgMax(Optimiser):
    sense = -1
    operator = _operator("argmax", "argmax", is_point=True)


def _at_every_position(statement: Statement) -> Statement:
    while isinstance(statement, Binder) and isinstance(statement.variable, Index) and not statement.where:
        statement = statement.body
    return statement


@per_node
def outer_optima(node: Node) -> tuple[Optimum, ...]:
    """Those that lie in no other."""
    if isinstance(node, Optimum):
        return (node,)
    return tuple(dict.fromkeys(each for child in node.children for each in outer_optima(child)))
