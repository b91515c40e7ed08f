"""The unit step, and the mean of a function of steps along one normal direction, by Φ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from derive import language as L
from derive.language.node import per_node
from verify.numeric.errors import Inexact, NeedsSampling
from verify.numeric.evaluation.laws import Law, Part
from verify.numeric.evaluation.scope import Scope
from verify.numeric.numbers.arithmetic import Matrix, ScalarFunction, Value
from verify.numeric.numbers.exact import EXACT, eye, is_exact, scalar
from verify.numeric.numbers.special import NORMAL_CDF


def _is_positive(number: Value) -> int:
    if not (number > 0 or number <= 0):
        raise Inexact("it cannot be told whether an event occurs")
    return int(number > 0)


STEP = ScalarFunction(_is_positive, _is_positive, lambda x: float(x > 0))  # type: ignore[arg-type]


def unit_step(scope: Scope, term: L.UnitStep) -> Value:
    if scope.arithmetic is EXACT:
        return scalar(_is_positive(scope[term.of][0, 0]))
    return scope.arithmetic.apply(STEP, scope[term.of])


@per_node
def steps_in(node: L.Node) -> tuple[L.UnitStep, ...]:
    """The outermost ones, unless they are under a binder or an expectation."""
    if isinstance(node, L.UnitStep):
        return (node,)
    if isinstance(node, L.Binder | L.Expectation | L.At | L.Derivative):
        return ()
    return tuple(dict.fromkeys(step for child in node.children for step in steps_in(child)))


def mean_by_intervals(scope: Scope, term: L.Term, laws: Sequence[Law]) -> Value:
    """Raises NeedsSampling unless the normal variables act only through steps in one linear form of them."""
    steps, normal = steps_in(term), [symbol for law in laws for symbol in law.continuous]
    if not steps or scope.arithmetic is not EXACT or not all(law.parts for law in laws):
        raise NeedsSampling("an expectation is not a polynomial in its normal variables")
    rest = L.replace(term, dict.fromkeys(steps, L.number(1)))
    is_affine = all(scope.inputs.degree(step.of, normal, scope.space.sizes) <= 1 for step in steps)
    has_inner_mean = any(isinstance(part, L.Expectation) and part.given for part in term.parts)
    if not is_affine or has_inner_mean or not scope.inputs[rest].isdisjoint(normal):
        raise NeedsSampling("an event is not linear in its normal variables")
    law = Law.joint(laws)
    shares = [
        EXACT.multiply(scope.bind(law.outcome(point))[term], mass) * part.weight
        for part in law.parts
        for mass, point in _intervals(scope, law, part, steps)
    ]
    return sum(shares[1:], shares[0])


def _intervals(
    scope: Scope, law: Law, part: Part, steps: Sequence[L.UnitStep]
) -> Iterator[tuple[Value, Matrix]]:
    """The probability of each interval in which no step changes, and an outcome in it."""

    def arguments(point: Matrix) -> list[Value]:
        inner = scope.bind(law.outcome(point))
        return [inner[step.of] for step in steps]

    def slopes(column: Matrix) -> list[Value]:
        return [moved - still for moved, still in zip(arguments(part.mean + column), centres, strict=True)]

    centres = arguments(part.mean)
    rows = [slopes(column) for _, column in part.directions]
    if not all(is_exact(value) for values in (centres, *rows) for value in values):
        raise NeedsSampling("the boundary of an event is irrational")
    rank = EXACT.block(rows).rank() if rows else 0
    if rank > 1:
        raise NeedsSampling("an event is bounded in more than one normal direction")
    if not rank:
        yield eye(1), part.mean
        return
    row, (_, column) = next(
        pair for pair in zip(rows, part.directions, strict=True) if any(x[0, 0] for x in pair[0])
    )
    first = next(k for k, slope in enumerate(row) if slope[0, 0])
    # In units of `column`, which moves the steps by `row`.
    variance = sum(
        v * (each[first][0, 0] / row[first][0, 0]) ** 2
        for (v, _), each in zip(part.directions, rows, strict=True)
    )
    cuts = sorted(
        {-centre[0, 0] / slope[0, 0] for centre, slope in zip(centres, row, strict=True) if slope[0, 0]}
    )
    precision = EXACT.inverse(EXACT.root(scalar(variance)))
    below = [scalar(0), *(EXACT.apply(NORMAL_CDF, precision * cut) for cut in cuts), eye(1)]
    inside = [cuts[0] - 1, *((a + b) / 2 for a, b in pairwise(cuts)), cuts[-1] + 1]
    for (low, high), at in zip(pairwise(below), inside, strict=True):
        yield high - low, part.mean + column * at
