"""Where a derivative does not commute with an expectation.

The derivative of (w − t)/|w − t| in t is 0 wherever it exists, yet its mean over w changes with t, because
the place of the jump moves through the values of w. A kink, such as that of |w − t|, does no harm until it
is divided by or differentiated.
"""

from __future__ import annotations

from collections.abc import Iterable

from derive.language.binding import free_symbols
from derive.language.calculus import Derivative
from derive.language.definitions import At
from derive.language.moments import Expectation
from derive.language.node import Node
from derive.language.operators import Exp, Log, Norm
from derive.language.terms import Inverse, Power, Root, Symbol, constant_value, is_whole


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
    kinks = {part for part in averaged if _has_kink(part) and slides(part)}
    poles = {part for part in averaged if _has_pole(part) and slides(part)}
    return (
        any(not kinks.isdisjoint(part.parts) for part in inside if isinstance(part, Derivative))
        or any(not kinks.isdisjoint(pole.parts) for pole in poles)
        or any(not poles.isdisjoint(part.parts) for part in averaged if isinstance(part, Exp))
    )


def _has_kink(part: Node) -> bool:
    return isinstance(part, Norm | Root) or (isinstance(part, Power) and not is_whole(part.exponent))


def _has_pole(part: Node) -> bool:
    if isinstance(part, Power) and not is_whole(part.exponent):
        exponent = constant_value(part.exponent)
        return exponent is None or exponent < 0
    return isinstance(part, Inverse | Log)
