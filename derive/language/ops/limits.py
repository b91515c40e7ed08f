"""Limits, and infinite sums as the limits of their partial sums."""

from __future__ import annotations

from derive.language.binder import Binder
from derive.language.errors import LanguageError, Unsupported
from derive.language.node import Node, per_node
from derive.language.operator import DISCONTINUOUS, Operator, binder, everywhere
from derive.language.ops.indexed import Counter, IndexedSum
from derive.language.signatures import same_shape
from derive.language.terms import Dimension, Relation, Symbol, Term

INFINITY = Dimension(r"\infty")  # the end of a partial sum; it is always bound
SIDES = (">", "<", "≠")


class Limit(Term, Binder[Term, Dimension | Symbol]):
    """The finite limit, entry by entry, with every other symbol held fixed.

    `where` is `x > a`, `x < a` or `x ≠ a` for a limit at a. With none, the variable grows without bound.
    """

    operator = Operator(
        name="limit",
        spelling=binder("lim", r"\lim"),
        signature=same_shape,
        domain=everywhere,  # neither judge gives a value to a limit that does not exist
        smoothness=DISCONTINUOUS,  # nx² / (1 + nx²) tends to 1, but to 0 at x = 0
    )

    @classmethod
    def at(cls, body: Term, variable: Symbol, point: Term, side: str = "≠") -> Limit:
        return cls(body, variable, (Relation(variable, side, point),))

    @classmethod
    def of_series(cls, body: Term, counter: Counter) -> Limit:
        return cls(IndexedSum(body, counter), INFINITY)

    @property
    def approach(self) -> Relation | None:
        return next((each for each in self.where if isinstance(each, Relation)), None)

    @property
    def series(self) -> tuple[Term, Counter] | None:
        """The term and the counter, if this is the limit of the partial sums of one series."""
        match self.body:
            case IndexedSum(body, over, ()) if over.stop is self.variable:
                is_fixed = self.variable not in over.start.parts and not moves(body, self.variable, over)
                return (body, over) if is_fixed else None
        return None

    def _check(self) -> None:
        variable, approach = self.variable, self.approach
        if not isinstance(variable, Dimension | Symbol) or not variable.shape.is_scalar:
            raise LanguageError(f"a limit is taken in a dimension or a scalar symbol, not in {variable}")
        if self.where and (approach is None or self.where[1:] or not isinstance(variable, Symbol)):
            raise LanguageError("only a scalar symbol can tend to a point")
        if approach is not None and (approach.lhs is not variable or approach.sign not in SIDES):
            raise LanguageError("a point is approached from above, from below or from both sides")
        if approach is not None and variable in approach.rhs.parts:
            raise Unsupported(f"{variable} cannot tend to a point that holds it")
        for part in self.body.parts if isinstance(variable, Dimension) else ():
            if isinstance(part, Term) and any(variable.name in size.names for size in part.shape):
                raise Unsupported(f"the limit holds a {part.shape} term, which grows with {variable}")


def moves(node: Node, variable: Term, *fixed: Node) -> bool:
    """Whether the variable of a limit occurs in the node, outside `fixed` and outside another limit in it."""
    if node in fixed or variable not in _parts(node):
        return False
    if isinstance(node, Limit) and node.variable is variable:
        return False
    return node is variable or any(moves(child, variable, *fixed) for child in node.children)


@per_node
def _parts(node: Node) -> frozenset[Node]:
    return frozenset(node.parts)
