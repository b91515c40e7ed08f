"""Monte Carlo, for expectations that no finite sum gives. It can raise a suspicion, and never refutes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from derive import language as L
from verify.numeric.arithmetic import Value
from verify.numeric.choices import Style
from verify.numeric.duals import Duals
from verify.numeric.errors import Inexact, NeedsSampling, NoAnswer
from verify.numeric.exact import Truth
from verify.numeric.examples import MAX_EXAMPLE_WORK, Draw, Topic
from verify.numeric.expectations import outcomes
from verify.numeric.floats import FLOATS
from verify.numeric.laws import Law, Rule
from verify.numeric.rounding import TOLERANCE, lopsided
from verify.numeric.scope import Scope, Space
from verify.numeric.trials import Trial
from verify.numeric.truth import all_hold, indices_of

Array: TypeAlias = NDArray[np.float64]
Noise: TypeAlias = "Callable[[np.random.Generator, tuple[int, ...]], Array]"

BATCHES = 20
_SAMPLES = 600  # in a batch
_SHAPES = (
    (12, 2),
    (3, 2),
    (16, 3),
    (2, 12),
    (12, 1),
    (3, 16),
)  # an inverse has light tails only far from square
_EXAMPLES = 3
_MAX_ENTRIES = 400  # of one sample
_FIRST_ALARM, _SECOND_ALARM = 3.5, 6.0  # in standard errors; the second run is fresh and longer
_HEAVY_TAIL = 0.3  # the share of the variance that one sample may typically hold


class DrawnLaw(Law):
    """A law that is known only by a way to draw from it."""

    def __init__(self, symbol: L.Symbol, shape: tuple[int, int], draw: Noise) -> None:
        super().__init__({symbol: shape}, [])
        self.draw = draw

    def rule(self, degree: float) -> Rule:
        raise NeedsSampling


class Sampler:
    """`counts` are the numbers of samples for an expectation, for one that is nested in it, and so on."""

    def __init__(self, generator: np.random.Generator, counts: Sequence[int]) -> None:
        self.generator, self.counts = generator, counts
        self.shares: list[float] = []
        self._floats: dict[Law, list[tuple[Array, Array]]] = {}

    def __call__(self, scope: Scope, term: L.Expectation, laws: Sequence[Law]) -> Value:
        known = (scope[variable] for variable in scope.inputs[term] if isinstance(variable, L.Symbol))
        outer = np.broadcast_shapes(*(array.shape[:-2] for value in known for array in _arrays(value)))
        if len(outer) >= len(self.counts):
            raise Inexact("sampled expectations are nested too deep")
        shape = (self.counts[len(outer)], *outer)
        values = {symbol: value for law in laws for symbol, value in self._draw(law, shape).items()}
        arithmetic = scope.arithmetic
        while isinstance(arithmetic, Duals):
            values, arithmetic = {s: (value, None) for s, value in values.items()}, arithmetic.base
        return self._mean(scope.bind(values)[term.of], len(shape) + 2)

    def _draw(self, law: Law, shape: tuple[int, ...]) -> dict[L.Symbol, Value]:
        if isinstance(law, DrawnLaw):
            return {s: law.draw(self.generator, (*shape, *size)) for s, size in law.shapes.items()}
        if law not in self._floats:
            self._floats[law] = [_mean_and_factor(part.mean, part.directions) for part in law.parts]
        picks = self.generator.choice(len(law.parts), shape, p=[float(part.weight) for part in law.parts])
        columns = np.empty((*shape, law.parts[0].mean.nrows()))
        for k, (mean, factor) in enumerate(self._floats[law]):
            chosen = picks == k
            columns[chosen] = mean + self.generator.standard_normal((chosen.sum(), len(factor))) @ factor
        return {
            symbol: columns[..., law.places[symbol].start : law.places[symbol].stop].reshape(*shape, c, r).mT
            for symbol, (r, c) in law.shapes.items()
        }

    def _mean(self, value: Value, axes: int) -> Value:
        if isinstance(value, tuple):
            return tuple(None if part is None else self._mean(part, axes) for part in value)
        if value.ndim < axes:
            return value
        mean = value.mean(axis=0)
        squares = ((value - mean) ** 2).reshape(len(value), -1).sum(axis=1)
        self.shares.append(float(squares.max() / squares.sum()) if squares.any() else 0.0)
        return mean


def _arrays(value: Value) -> Iterator[Array]:
    if isinstance(value, tuple):
        yield from (array for part in value if part is not None for array in _arrays(part))
    else:
        yield value


def _mean_and_factor(mean: Value, directions: Sequence[tuple[Value, Value]]) -> tuple[Array, Array]:
    rows = [FLOATS.constant(column)[:, 0] * float(variance) ** 0.5 for variance, column in directions]
    return FLOATS.constant(mean)[:, 0], np.array(rows).reshape(len(rows), mean.nrows())


def batches(space: Space, values: Mapping[L.Symbol, Array], sampler: Sampler) -> Iterator[Scope]:
    """Independent repetitions. Their spread gives the error of any function of expectations."""
    for _ in range(BATCHES):
        yield Scope(Space(space.sizes, space.inputs, space.laws, sampler), FLOATS, values)


def standard_error(estimates: Array) -> Array:
    error: Array = estimates.std(axis=0, ddof=1) / np.sqrt(len(estimates))
    return error


def sample(trial: Trial, topic: Topic, seed: int) -> tuple[int, bool]:
    """In how many examples the samples were trustworthy, and whether they disagree with the claim."""
    relation, count = trial.relation, 0
    if relation is None or relation.sign == "≠":
        return 0, False
    for k, (large, small) in enumerate(_SHAPES):
        sizes = topic.sizes_near(lopsided(topic, large, small))
        if sizes is None or topic.cost(dict(sizes)) + trial.cost(dict(sizes)) > MAX_EXAMPLE_WORK / 5:
            continue
        examples = (topic.example(sizes, Draw(f"{seed} samples {k} {j}", Style(width=2))) for j in range(4))
        exact = next((example for example in examples if isinstance(example, Scope)), None)
        if exact is None or sum(np.prod(exact.space.shape(s)) for s in topic.random) > _MAX_ENTRIES:
            continue
        generator = np.random.default_rng([abs(seed), k])
        try:
            if all_hold(exact, filter(_is_exact_condition, trial.provisos)) < Truth.NEARLY_TRUE:
                continue
            values = {symbol: FLOATS.constant(exact[symbol]) for symbol in topic.fixed}
            alarms = _deviations(exact.space, values, relation, Sampler(generator, [_SAMPLES])) > _FIRST_ALARM
            if alarms.any():
                again = _deviations(exact.space, values, relation, Sampler(generator, [4 * _SAMPLES]))
                if (again[alarms] > _SECOND_ALARM).any():
                    return count + 1, True
        except (NoAnswer, OverflowError, np.linalg.LinAlgError):
            continue
        if (count := count + 1) == _EXAMPLES:
            break
    return count, False


def _is_exact_condition(proviso: L.Statement) -> bool:
    """The others are met if the samples can be evaluated."""
    return not any(isinstance(part, L.Expectation) for part in proviso.parts)


def _deviations(
    space: Space, values: Mapping[L.Symbol, Array], relation: L.Relation, sampler: Sampler
) -> Array:
    """How far the relation is from holding, in standard errors."""
    larger, smaller = relation.descending
    sides = []
    with np.errstate(all="ignore"):
        for scope in batches(space, values, sampler):
            cases = (o for at in scope.at_each(indices_of(relation)) for o in [*outcomes(at, relation)][:2])
            sides.append([(case[larger], case[smaller]) for case in cases])
    both: Array = np.array(sides)  # batch, case, side, row, column
    if not np.isfinite(both).all() or np.median(sampler.shares or [0]) > _HEAVY_TAIL:
        raise Inexact("the samples have heavy tails")
    gaps = both[:, :, 0] - both[:, :, 1]
    if relation.is_order:  # along the direction that is worst on average
        worst = np.linalg.eigh(gaps.mean(axis=0)).eigenvectors[..., :1]
        gaps = worst.mT @ gaps @ worst
    shortfall = -gaps.mean(axis=0) if relation.is_order else np.abs(gaps.mean(axis=0))
    deviations: Array = shortfall / (standard_error(gaps) + TOLERANCE * (1 + np.abs(both).max()))
    return deviations
