"""Laws with a given mean and covariance."""

from __future__ import annotations

from collections.abc import Sequence

from verify.numeric.evaluation.laws import Part, independent, merged
from verify.numeric.generation.choices import Choices
from verify.numeric.generation.families import unimodular
from verify.numeric.numbers.arithmetic import Matrix
from verify.numeric.numbers.exact import EXACT, Rational, directions, is_exact, is_zero, rational, scalar

_MAX_MIXED = 4  # above this many directions, extra points and mixing cost more than they show
_ONE = rational(1)
# Values and their odds. The variance is 1, and all but the first have a normal fourth moment.
_STANDARD = (
    {1: 1, -1: 1},
    {0: 3, -1: 2, 2: 1},
    {0: 6, 1: 2, -1: 2, 2: 1, -2: 1},
    {-2: 9, -1: 25, 0: 50, 1: 30, 2: 5, 3: 1},  # its third moment vanishes, and its fifth does not
)
_MAX_STANDARD_POINTS = 125


def finite(choices: Choices, mean: Matrix, covariance: Matrix) -> list[Part]:
    """Skewed or symmetric, with directions that are uncorrelated and may or may not be independent."""
    if is_zero(covariance):
        return [Part(_ONE, mean)]
    size = mean.nrows()
    if size == 1 and choices.one_in(3) and (standard := _standard(choices, mean, covariance, 1)):
        return standard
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
    odds = choices.rarity()
    parts = _staircase(axes, [rational(step, odds) for step in choices.nonzero(len(axes), 2)], mean)
    if len(axes) <= _MAX_MIXED and choices.one_in(5):
        return mirrored(parts, mean)
    return parts


def _standard(choices: Choices, mean: Matrix, variance: Matrix, copies: int) -> list[Part]:
    """A scalar law with higher moments that authors often assume; none if the deviation is irrational."""
    if not is_exact(deviation := EXACT.root(variance)):
        return []
    law = choices.pick(
        [law for law in _STANDARD if len(law) ** copies <= _MAX_STANDARD_POINTS] or _STANDARD[:1]
    )
    return [Part(rational(odds, sum(law.values())), mean + deviation * x) for x, odds in law.items()]


def _staircase(
    axes: Sequence[tuple[Rational, Matrix]], steps: Sequence[Rational], mean: Matrix
) -> list[Part]:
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
    if choices.one_in(2) and (standard := _standard(choices, centre, variance, size)):
        entry = standard
    elif size <= _MAX_MIXED:
        entry = finite(choices, centre, variance)
    else:
        entry = _staircase(directions(variance), choices.nonzero(len(directions(variance)), 2), centre)
    return independent([merged(entry)] * size)
