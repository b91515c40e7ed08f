"""From a failing example to a smaller one: smaller sizes, then simpler choices, then rounder entries."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from verify.numeric.errors import Divergent, NoAnswer
from verify.numeric.evaluation.dependence import Sizes
from verify.numeric.evaluation.scope import Scope
from verify.numeric.generation.choices import Choices, Recorded, Replayed, Seeded, ValueStyle
from verify.numeric.generation.components import Solution
from verify.numeric.generation.examples import Draw, Subsystem
from verify.numeric.generation.sizes import is_allowed
from verify.numeric.numbers.arithmetic import Matrix
from verify.numeric.numbers.exact import EXACT, Rational, as_rational, eye, matrix, require_exact
from verify.numeric.search.trials import Trial

_WORK = 100_000
_REPLAYS = 30  # for each component
_ROUNDINGS = 120
_STYLES = (
    ValueStyle(width=1),
    ValueStyle("special", 1),
    ValueStyle(width=2),
    ValueStyle("identity"),
    ValueStyle("special", 2),
)
_ROUNDS = 2


class _Failure(NamedTuple):
    where: Scope
    sources: Sequence[Recorded]  # one for each component, like the solutions
    solutions: Sequence[Solution]
    complexity: int


def shrink(trial: Trial, system: Subsystem, sizes: Sizes, draw: Draw) -> Scope | None:
    """Where the simplest example that we can find fails. None unless the one given is a refutation."""
    shrinker = _Shrinker(trial, system)
    best = shrinker.attempt(sizes, [draw.choices(part) for part in system.parts])
    if best is None:
        return None
    return tidy(trial, system, shrinker.simplest(shrinker.smallest(best, draw)).where)


def tidy(trial: Trial, system: Subsystem, where: Scope) -> Scope:
    """Round the entries of a failing example one at a time, for as long as it stays a counterexample."""
    sizes, values = where.space.sizes, {symbol: where[symbol] for symbol in system.fixed}
    tries = min(_ROUNDINGS, int(_WORK / trial.cost(sizes) / 4))
    for symbol in system.fixed:
        for position in [None, *product(*map(range, where.space.shape(symbol)))]:
            for value in [*_rounder(values[symbol], position), None]:
                if (tries := tries - 1) < 0:
                    return where
                if value is None:
                    break
                if found := trial.refuted_by(
                    system, sizes, [Solution(values | {symbol: value}, where.space.laws)]
                ):
                    where, values[symbol] = found, value
                    break
    return where


def _rounder(value: Matrix, position: tuple[int, ...] | None) -> Iterator[Matrix]:
    """Simpler values of one entry and its mirror image, or of the whole."""
    rows, cols = EXACT.shape(value)
    if position is None:
        largest = max(map(abs, value.entries())) or 1
        wholes = (matrix(rows, cols), eye(rows, cols), value / largest, matrix(value.numer_denom()[0]))
        yield from (whole for whole in wholes if _ink(whole.entries()) < _ink(value.entries()))
        return
    entry = Fraction(int(value[position].p), int(value[position].q))
    nearby = (entry.limit_denominator(q) for q in (1, 2, 4, 10, 100))
    for simple in dict.fromkeys([*map(Fraction, (0, 1, -1, 2)), *nearby]):
        rounded = matrix(value)
        rounded[position] = as_rational(simple)
        if value == value.transpose():
            rounded[position[::-1]] = rounded[position]
        if _ink([rounded[position]]) < _ink([value[position]]):
            yield rounded


class _Shrinker:
    def __init__(self, trial: Trial, system: Subsystem) -> None:
        self.trial, self.system, self.work = trial, system, 0.0

    def attempt(
        self, sizes: Sizes, sources: Sequence[Recorded], best: _Failure | None = None
    ) -> _Failure | None:
        """A failure that is simpler than `best`, whose solutions are kept where the source is the same."""
        trial, system = self.trial, self.system
        self.work += trial.cost(sizes) + system.cost(sizes)

        def solution(k: int, source: Choices) -> Solution:
            is_kept = best is not None and source is best.sources[k]
            return best.solutions[k] if best and is_kept else system.parts[k].propose(sizes, source)

        try:
            solutions = [solution(k, source) for k, source in enumerate(sources)]
            complexity = sum(map(_complexity, solutions))
            if best is not None and complexity >= best.complexity:
                return None
        except (NoAnswer, Divergent):
            return None
        where = trial.refuted_by(system, sizes, solutions)
        return None if where is None else _Failure(where, sources, solutions, complexity)

    def _fresh(self, seed: str, styles: Sequence[ValueStyle]) -> Iterator[list[Seeded]]:
        for k, style in enumerate(styles):
            if self.work < _WORK:
                yield [Draw(f"{seed} {k}", style).choices(part) for part in self.system.parts]

    def smallest(self, best: _Failure, draw: Draw) -> _Failure:
        tried: list[Sizes] = []
        styles = (*_STYLES, draw.style) * _ROUNDS
        while smaller := next((s for s in _smaller(best.where.space.sizes) if s not in tried), None):
            tried.append(smaller)
            if all(is_allowed(smaller, condition) for condition in self.system.conditions):
                attempts = (self.attempt(smaller, sources) for sources in self._fresh(draw.seed, styles))
                best = next(filter(None, attempts), best)
        return best

    def simplest(self, best: _Failure) -> _Failure:
        sizes, self.work = best.where.space.sizes, 0
        for sources in self._fresh("simple", _STYLES):
            best = self.attempt(sizes, sources, best) or best
        for k in range(len(best.sources)):
            best = self._replayed(best, k)
        return best

    def _replayed(self, best: _Failure, k: int) -> _Failure:
        """With lower choices for component k."""
        replays = 0
        for place, position in islice(_places(best.sources[k].record), 3 * _REPLAYS):
            for record in _lowered(best.sources[k].record, place, position):
                if (replays := replays + 1) > _REPLAYS or self.work > _WORK:
                    return best
                sources = [*best.sources[:k], Replayed(record, best.sources[k].style), *best.sources[k + 1 :]]
                if found := self.attempt(best.where.space.sizes, sources, best):
                    best = found
                    break
        return best


def _smaller(sizes: Sizes) -> Iterator[Sizes]:
    """The smallest first."""
    largest = max(sizes.values(), default=1)
    for cap in sorted({1, 2, largest // 2, largest - 1} - {0}):
        if cap < largest:
            yield {name: min(size, cap) for name, size in sizes.items()}
    for name, size in sizes.items():
        yield from ({**sizes, name: lower} for lower in sorted({1, size // 2, size - 1}) if 0 < lower < size)


def _places(record: Sequence[Sequence[int]]) -> Iterator[tuple[int, int | None]]:
    """Whole draws first, then their single numbers."""
    yield from ((place, None) for place in range(len(record)))
    yield from ((place, k) for place, drawn in enumerate(record) if len(drawn) > 1 for k in range(len(drawn)))


def _lowered(
    record: Sequence[Sequence[int]], place: int, position: int | None
) -> Iterator[list[Sequence[int]]]:
    if place < len(record):
        for low in (0, 1, 2):
            drawn = [min(x, low) if position in (None, k) else x for k, x in enumerate(record[place])]
            if drawn != record[place]:
                yield [*record[:place], drawn, *record[place + 1 :]]


def _complexity(solution: Solution) -> int:
    numbers = [x for value in solution.values.values() for x in require_exact(value).entries()]
    for law in dict.fromkeys(solution.laws.values()):
        for part in law.parts:
            numbers += [
                part.weight,
                *part.mean.entries(),
                *(part.spread.entries() if part.directions else ()),
            ]
    return _ink(numbers)


def _ink(numbers: Sequence[Rational]) -> int:
    return sum(1 + 2 * (x.p.bit_length() + 2 * x.q.bit_length() - 2) + (x < 0) for x in numbers)
