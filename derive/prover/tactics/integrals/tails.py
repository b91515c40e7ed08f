"""Integrals of tail probabilities: the mean comes out, and the indicator cuts off the range."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import Letter, Polynomial, expectation, mapped, pseudo_inverse, single, unit_step
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.tactics import signs
from derive.prover.tactics.integrals.pieces import Integrand
from derive.prover.tactics.integrals.pointwise import ONE, ZERO, Pointwise, coefficients


def of_tail(
    pointwise: Pointwise, body: Polynomial, solve: Callable[[Integrand], Lemma | None]
) -> Lemma | None:
    """For f(w)·P(Z > w) over the half line, or f(w)·P(Z ≥ w), with f ≥ 0 and Z ≥ 0."""
    search, point = pointwise.search, pointwise.point

    def opened(part: Letter) -> Polynomial | None:
        return part.arguments[0] if part.kind == "E" and point in part.leaves else None

    inside = mapped(body, opened)
    steps = [part for part in search.within(inside, "step") if point in part.leaves]
    linear = coefficients(steps[0].arguments[0], point) if len(steps) == 1 else None
    if not linear or len(linear) != 2 or inside == body or expectation(inside) != body:
        return None
    end = -linear[0] * pseudo_inverse(linear[1])
    is_closed = single(steps[0]) != unit_step(end - single(point))
    weight = mapped(inside, lambda part: (ZERO if is_closed else ONE) if part == steps[0] else None)
    bound, sign = (signs.nonnegative(search, each, effort=2) for each in (end, inside))
    if not (bound and sign and (known := solve(Integrand(weight, point, ZERO, end)))):
        return None
    cut = pointwise.restated(infer("integral_truncated", weight, point, bound, known, is_closed), inside)
    return cut and infer("integral_expected", cut, sign)
