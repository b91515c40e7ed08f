"""Laws with a given mean and covariance, and laws that extend another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from math import prod
from operator import add
from typing import TypeAlias

from derive.language import Symbol
from verify.numeric.arithmetic import Matrix
from verify.numeric.choices import Choices, Seeded
from verify.numeric.errors import Stuck
from verify.numeric.exact import EXACT, Rational, directions, is_positive, is_zero, matrix, rational, scalar
from verify.numeric.families import unimodular
from verify.numeric.laws import Law, Part, independent, merged, normal, require_few

_MAX_MIXED = 4  # above this many directions, extra points and mixing cost more than they show
_ONE = rational(1)

# The law of a new symbol, given the value of the earlier ones as one column.
Kernel: TypeAlias = Callable[[Matrix, Choices], Sequence[Part]]


def finite(choices: Choices, mean: Matrix, covariance: Matrix) -> list[Part]:
    """Skewed or symmetric, with directions that are uncorrelated and may or may not be independent."""
    if is_zero(covariance):
        return [Part(_ONE, mean)]
    size = mean.nrows()
    if 1 < size <= _MAX_MIXED and choices.one_in(2):
        mixing = unimodular(choices, size)
        inverse = mixing.inv()
        axes = [(v, mixing * c) for v, c in directions(inverse * covariance * inverse.transpose())]
    else:
        axes = directions(covariance)
    if 1 < len(axes) <= _MAX_MIXED and choices.one_in(4):
        step = choices.nonzero(1, 2)[0]
        combined = independent([_staircase([(v, scalar(1))], [step], scalar(0)) for v, _ in axes])
        basis = EXACT.block([[column for _, column in axes]])
        return [Part(part.weight, mean + basis * part.mean) for part in combined]
    if 0 < len(axes) <= _MAX_MIXED and choices.one_in(2):  # more points than the rank needs
        variance, column = axes.pop(0)
        axes = [(variance / 2, column), *axes, (variance / 2, column)]
    parts = _staircase(axes, choices.nonzero(len(axes), 2), mean)
    if len(axes) <= _MAX_MIXED and choices.one_in(5):
        return mirrored(parts, mean)
    return parts


def _staircase(axes: Sequence[tuple[Rational, Matrix]], steps: Sequence[int], mean: Matrix) -> list[Part]:
    """One point more than axes. Along each, either stop far out, or step back and go on with the next."""
    parts, mass = [], _ONE
    for (variance, column), step in zip(axes, steps, strict=True):
        stop = variance / (mass * step)
        weight = mass * step / (stop + step)
        parts.append(Part(weight, mean + column * stop))
        mass, mean = mass - weight, mean - column * step
    return [*parts, Part(mass, mean)]


def mirrored(parts: Sequence[Part], centre: Matrix) -> list[Part]:
    return merged(Part(p.weight / 2, point) for p in parts for point in (p.mean, centre * 2 - p.mean))


def identical(choices: Choices, mean: Matrix, covariance: Matrix) -> list[Part]:
    """Independent entries with one law."""
    size, centre, variance = mean.nrows(), EXACT.entry(mean, 0, 0), EXACT.entry(covariance, 0, 0)
    if size <= _MAX_MIXED:
        entry = finite(choices, centre, variance)
    else:
        entry = _staircase(directions(variance), choices.nonzero(len(directions(variance)), 2), centre)
    return independent([merged(entry)] * size)


def entangled(laws: Sequence[Law]) -> Law:
    """Any two of three finite laws stay independent, but the three are not."""
    # Moving mass between the first two points of each law, with alternating signs, keeps every pair's law.
    shift = prod(min(part.weight for part in law.parts[:2]) for law in laws)
    signs = product(*([1, -1] + [0] * (len(law.parts) - 2) for law in laws))
    joint = Law.joint(laws)
    parts = (part.weighted(part.weight + shift * prod(s)) for part, s in zip(joint.parts, signs, strict=True))
    return Law(joint.shapes, [part for part in parts if part.weight])


def regression(
    choices: Choices, parent: Law, variance: Matrix, stated: Matrix, is_free: Sequence[bool], is_twisted: bool
) -> list[tuple[Matrix, Matrix]]:
    """Equally likely pairs of a gain on the parent and a residual covariance.

    The covariance with the parent is `stated`, and anything in the columns that are free. A twist makes the
    symbol depend on the parent beyond its covariance: uncorrelated normal variables need not be independent.
    """
    spread, size = parent.covariance, variance.nrows()
    precision = EXACT.pseudo_inverse(spread)

    def drawn() -> Matrix:
        return variance * matrix(size, len(is_free), choices.signed(size * len(is_free), 1)) * spread

    free = EXACT.hadamard(drawn(), matrix([[int(flag) for flag in is_free]] * size))
    twists = [twist := drawn(), -twist] if is_twisted else [stated * 0]
    for halvings in (*range(12), 16, 24, 40):
        crosses = [stated + (free + twist) / 2**halvings for twist in twists]
        pairs = [(c * precision, variance - c * precision * c.transpose()) for c in crosses]
        if all(is_positive(residual, strictly=False) for _, residual in pairs):
            return pairs
    residual = variance - stated * precision * stated.transpose()
    if not is_positive(residual, strictly=False):
        raise Stuck
    return [(stated * precision, residual)]


def extended(choices: Choices, parent: Law, symbol: Symbol, shape: tuple[int, int], kernel: Kernel) -> Law:
    """Over a normal part of the parent, the kernel is taken to shift in proportion."""
    parts: list[Part] = []
    for part in parent.parts:
        if not part.directions:
            parts += map(part.beside, kernel(part.mean, choices))
        else:
            seed = str(choices.below(1000))
            points = [part.mean, *(part.mean + column for _, column in part.directions)]
            results = [kernel(point, Seeded(seed, choices.style)) for point in points]
            if len(set(map(len, results))) > 1:
                raise Stuck
            parts += (_following(part, *branch) for branch in zip(*results, strict=True))
        require_few(len(parts))
    return Law({**parent.shapes, symbol: shape}, merged(parts))


def _following(parent: Part, centre: Part, *moved: Part) -> Part:
    own = Part(parent.weight, parent.mean).beside(centre)
    columns = (
        (variance, EXACT.block([[column], [shifted.mean - centre.mean]]))
        for (variance, column), shifted in zip(parent.directions, moved, strict=True)
    )
    return normal(own.weight, own.mean, reduce(add, (c * v * c.transpose() for v, c in columns), own.spread))
