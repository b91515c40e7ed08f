"""Monte Carlo estimates of the expectations that no finite sum gives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from derive import language as L
from verify.numeric.errors import Inexact, NeedsSampling
from verify.numeric.evaluation.laws import Rule, SymbolLaw
from verify.numeric.evaluation.scope import Scope, Space
from verify.numeric.numbers.arithmetic import Value
from verify.numeric.numbers.duals import Duals
from verify.numeric.numbers.floats import FLOATS

Array: TypeAlias = NDArray[np.float64]
Noise: TypeAlias = "Callable[[np.random.Generator, tuple[int, ...]], Array]"

BATCHES = 20


class DrawnLaw(SymbolLaw):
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
        self._floats: dict[SymbolLaw, list[tuple[Array, Array]]] = {}

    def __call__(self, scope: Scope, term: L.Expectation, laws: Sequence[SymbolLaw]) -> Value:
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

    def _draw(self, law: SymbolLaw, shape: tuple[int, ...]) -> dict[L.Symbol, Value]:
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
