"""A false inequality may fail only in a narrow region. Hypothesis targets it from the closest examples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, product
from math import inf
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from hypothesis import strategies as st, target

from derive import language as L
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.evaluation.truth import all_hold
from verify.numeric.generation.components import Solution
from verify.numeric.generation.draws import Draw
from verify.numeric.generation.examples import Subsystem
from verify.numeric.generation.runner import StopRun, run
from verify.numeric.numbers.arithmetic import Matrix
from verify.numeric.numbers.exact import EXACT, Rational, Truth, eye, is_exact, length, rational, unit
from verify.numeric.numbers.floats import FLOATS
from verify.numeric.search.minimal import FailingExample
from verify.numeric.search.trials import Trial

_LARGEST = 3
_TIGHT = 1e-12  # an example with equality shows no way down
_CASES = 60  # in one run of Hypothesis
_CONTINUED = 4  # one start in so many gets so many more runs
_MOVES = 4  # in one run
_MAX_BITS = 200
# From 1/200 to 8, each a fifth more than the last. Hypothesis climbs by adding to a position in this list.
_STEPS = [rational(0), *(rational((4 + k % 4) << k // 4, 1024) for k in range(1, 45))]
_POSITIONS = st.integers(1 - len(_STEPS), len(_STEPS) - 1)


class _Point(NamedTuple):
    margin: float  # -inf where the claim fails
    system: Subsystem
    example: Scope


class _Move(NamedTuple):
    symbol: L.Symbol
    entry: tuple[int, int] | None = None  # None scales the whole
    is_congruence: bool = False  # which keeps symmetry, definiteness and rank

    def applied(self, value: Matrix, position: int) -> Matrix:
        step: Rational = _STEPS[abs(position)]
        if self.entry is None:
            return value * (1 + step) if position > 0 else value / (1 + step)
        change = unit(*EXACT.shape(value), *self.entry) * (step if position > 0 else -step)
        if not self.is_congruence:
            return value + change
        basis = eye(value.nrows()) + change
        return basis * value * basis.transpose()


def targeted(
    trial: Trial, starts: Sequence[tuple[Subsystem, Scope]], cases: int, seed: int
) -> FailingExample | None:
    """A counterexample, if so many test cases find one. The starts that fell furthest get as many again."""
    draws = (Draw(seed, f"targeting {k}") for k in count())
    points = _closest(trial, starts)[: cases // _CASES]
    for runs in (1, _CONTINUED):
        ends = []
        for start in points:
            end = start
            for _ in range(runs):
                if (end := _lowest_near(trial, end, next(draws))).margin == -inf:
                    return FailingExample(end.system, end.example)
            ends.append((end.margin / start.margin, end))
        points = [end for _, end in sorted(ends, key=itemgetter(0))[: len(ends) // _CONTINUED]]
    return None


def _closest(trial: Trial, starts: Sequence[tuple[Subsystem, Scope]]) -> list[_Point]:
    """The closest of each size first: an inequality is often tight, yet true, at size 1."""
    by_size: dict[tuple[int, ...], list[_Point]] = {}
    for system, example in starts:
        sizes = tuple(example.space.sizes.values())
        is_small = system.fixed and max(sizes, default=1) <= _LARGEST
        if is_small and _TIGHT < (margin := _margin(trial, example)) < inf:
            by_size.setdefault(sizes, []).append(_Point(margin, system, example))
    ranked = (pair for group in by_size.values() for pair in enumerate(sorted(group, key=itemgetter(0))))
    return [point for _, point in sorted(ranked, key=lambda pair: (pair[0], pair[1].margin))]


def _lowest_near(trial: Trial, start: _Point, draw: Draw) -> _Point:
    """One run, in which Hypothesis draws how far to go along each of a few moves."""
    moves = draw.generate("moves", lambda choices: choices.shuffled(list(_moves(start))))[:_MOVES]
    points, positions = [start], st.tuples(*[_POSITIONS] * len(moves))

    def test(drawn: st.DrawFn) -> None:
        values = {symbol: start.example[symbol] for symbol in start.system.fixed}
        for move, position in zip(moves, drawn(positions), strict=True):
            values[move.symbol] = move.applied(values[move.symbol], position)
        if point := _point_at(trial, start, Solution(values, start.example.space.laws)):
            points.append(point)
            if point.margin == -inf:
                raise StopRun
            target(-point.margin)

    if moves:
        run(test, f"{draw.seed} {draw.name}", _CASES)
    return min(points, key=itemgetter(0))


def _moves(point: _Point) -> Iterator[_Move]:
    for symbol in point.system.fixed:
        if is_exact(value := point.example[symbol]) and length(value) <= _MAX_BITS:
            rows, cols = EXACT.shape(value)
            is_stated = any(symbol in part.symbols and part.statements for part in point.system.parts)
            is_congruence = is_stated and rows == cols > 1 and value == value.transpose()
            yield _Move(symbol)
            yield from (_Move(symbol, entry, is_congruence) for entry in product(range(rows), range(cols)))
            yield from (_Move(symbol, (k, k)) for k in range(rows * is_congruence))


def _point_at(trial: Trial, start: _Point, moved: Solution) -> _Point | None:
    """None if a statement is broken, or the margin tells nothing."""
    system, sizes = start.system, start.example.space.sizes
    example = system.assemble(sizes, [moved])
    try:
        if all_hold(example, system.statements) is not Truth.TRUE:
            return None
    except NoAnswer:
        return None
    margin = _margin(trial, example)
    if margin <= _TIGHT and (where := trial.refuted_by(system, sizes, [moved])):
        return _Point(-inf, system, where)
    return _Point(margin, system, example) if _TIGHT < margin < inf else None


def _margin(trial: Trial, example: Scope) -> float:
    """How far the inequality is from failing, against the size of its sides or of their terms."""
    statement = trial.relation
    try:
        if statement is None or (result := trial.run(example)) is None:
            return inf
        larger, smaller = statement.descending
        terms = [
            term for side in (larger, smaller) for term in (side.terms if isinstance(side, L.Sum) else [side])
        ]
        scale = sum(np.abs(FLOATS.constant(result.where[term])).max() for term in terms)
        gap = FLOATS.constant(result.where[larger] - result.where[smaller])
        if not 0 < scale < inf:
            return inf
        return float(
            np.linalg.eigvalsh(gap)[0] / (scale if len(terms) > 2 or _has_two_sides(statement) else 1)
        )
    except (ArithmeticError, np.linalg.LinAlgError):
        return inf


def _has_two_sides(relation: L.Relation) -> bool:
    return L.zeros(relation.lhs.shape) not in (relation.lhs, relation.rhs)
