"""Where a derivative does not commute with an expectation.

The derivative of (w − t)/|w − t| in t is 0 wherever it exists, yet its mean over w changes with t, because
the place of the jump moves through the values of w. A kink, such as that of |w − t|, does no harm until it
is divided by or differentiated.
"""

from __future__ import annotations

from collections.abc import Iterable

from derive.language.binding import free_symbols
from derive.language.node import Node
from derive.language.operator import Linearity
from derive.language.ops.calculus import Derivative
from derive.language.ops.elementary import Log
from derive.language.ops.functions import At
from derive.language.ops.indexed import IndexedProduct
from derive.language.ops.matrices import Determinant
from derive.language.ops.moments import Expectation
from derive.language.terms import Inverse, Power, Property, Relation, Symbol, Term, is_whole


def may_jump(derivative: Derivative, random: Iterable[Symbol]) -> bool:
    """Whether an unfolded derivative is of the mean of something that may jump at a random, moving place."""
    moving, by_chance = {derivative.variable}, set(random)
    for part in reversed(derivative.parts):  # outermost first
        for group in (moving, by_chance):
            if isinstance(part, At) and not group.isdisjoint(free_symbols(part.value)):
                group.add(part.variable)

    def slides(part: Node) -> bool:
        symbols = free_symbols(part.base if isinstance(part, Power) else part)
        return not moving.isdisjoint(symbols) and not by_chance.isdisjoint(symbols)

    inside = derivative.body.parts
    averaged = {part for mean in inside if isinstance(mean, Expectation) for part in mean.of.parts}
    sliding = [part for part in averaged if isinstance(part, Term) and slides(part)]
    kinks, poles = set(filter(_has_kink, sliding)), set(filter(_has_pole, sliding))
    return (
        any(not part.operator.smoothness.is_continuous for part in sliding)
        or any(not kinks.isdisjoint(part.parts) for part in inside if isinstance(part, Derivative))
        or any(not kinks.isdisjoint(pole.parts) for pole in poles)
        or any(not poles.isdisjoint(part.parts) for part in sliding if not _keeps_poles(part))
    )


def is_smooth(part: Node) -> bool:
    """Whether the node's own operator has neither a jump nor a kink in its domain."""
    return not isinstance(part, Term) or (part.operator.smoothness.is_continuous and not _has_kink(part))


def _has_kink(part: Term) -> bool:
    return bool(list(part.operator.smoothness.differentiable_where(part)))


def _has_pole(part: Term) -> bool:
    """Its domain leaves out its own boundary, as x ≠ 0 and x > 0 do."""
    return any(
        (isinstance(limit, Relation) and (limit.sign == "≠" or limit.is_strict))
        or (isinstance(limit, Property) and limit.quality in ("invertible", "positive definite"))
        for limit in part.operator.domain(part)
    )


def _keeps_poles(part: Term) -> bool:
    """Any other operator may turn a pole into a jump, as in 1/(1 + exp(1/x)) and x√(1/x²)."""
    return (
        part.operator.linearity is not Linearity.NONE
        or isinstance(part, Inverse | Determinant | IndexedProduct | Log | Expectation | At | Derivative)
        or (isinstance(part, Power) and is_whole(part.exponent))
    )
