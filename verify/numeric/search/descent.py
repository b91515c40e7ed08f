"""A false inequality may fail only in a narrow region. Walk downhill from the examples that came closest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from derive import language as L
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.evaluation.truth import all_hold
from verify.numeric.generation.choices import Choices, Seeded
from verify.numeric.generation.components import Solution
from verify.numeric.generation.examples import Subsystem
from verify.numeric.numbers.arithmetic import Matrix, Value
from verify.numeric.numbers.exact import EXACT, Truth, eye, is_exact, rational, unit
from verify.numeric.numbers.floats import FLOATS
from verify.numeric.search.trials import Trial

_LARGEST = 3
_TIGHT = 1e-12  # an example with equality shows no way down
_STEPS_FROM_ONE_START = 60
_ONE_IN = 4  # of the walks goes on
_MAX_BITS = 200
_SCALES = (0, 0, 1, 1, 2, 2, 3, 4, 6, -1, -3)  # a step has about the size 2^-scale

_Move: TypeAlias = Callable[[Matrix], Matrix]


class _Walker(NamedTuple):
    margin: float
    system: Subsystem
    example: Scope

    @property
    def has_arrived(self) -> bool:
        return self.margin == -inf


def descend(
    trial: Trial, starts: Sequence[tuple[Subsystem, Scope]], steps: int, seed: str
) -> tuple[Subsystem, Scope] | None:
    """Where the claim fails, if so many steps find it. The walks that fell furthest get as many again."""
    choices, length = Seeded(seed), _STEPS_FROM_ONE_START
    walkers = _closest(trial, starts)[: steps // length]
    for _ in range(2):
        ends = []
        for walker in walkers:
            if (end := _walk(trial, walker, length, choices)).has_arrived:
                return end.system, end.example
            ends.append((end.margin / walker.margin, end))
        walkers = [end for _, end in sorted(ends, key=itemgetter(0))[: len(ends) // _ONE_IN]]
        length *= _ONE_IN
    return None


def _closest(trial: Trial, starts: Sequence[tuple[Subsystem, Scope]]) -> list[_Walker]:
    """The closest of each size first: an inequality is often tight, yet true, at size 1."""
    by_size: dict[tuple[int, ...], list[_Walker]] = {}
    for system, example in starts:
        sizes = tuple(example.space.sizes.values())
        if (
            system.fixed
            and max(sizes, default=1) <= _LARGEST
            and _TIGHT < (margin := _margin(trial, example)) < inf
        ):
            by_size.setdefault(sizes, []).append(_Walker(margin, system, example))
    ranked = (pair for group in by_size.values() for pair in enumerate(sorted(group, key=itemgetter(0))))
    return [walker for _, walker in sorted(ranked, key=lambda pair: (pair[0], pair[1].margin))]


def _walk(trial: Trial, walker: _Walker, steps: int, choices: Choices) -> _Walker:
    """A move is repeated for as long as it leads down."""
    while steps > 0:
        symbol = choices.pick(walker.system.fixed)
        for move in _moves(walker.example[symbol], choices):
            start = walker
            while (steps := steps - 1) >= 0 and (lower := _moved(trial, walker, symbol, move)):
                if (walker := lower).has_arrived:
                    return walker
            if walker is not start:
                break
    return walker


def _moved(trial: Trial, walker: _Walker, symbol: L.Symbol, move: _Move) -> _Walker | None:
    """The walker after the move, if the statements still hold and the inequality is closer to failing."""
    system, space, value = walker.system, walker.example.space, walker.example[symbol]
    if not is_exact(value) or max(x.height_bits() for x in value.entries()) > _MAX_BITS:
        return None
    moved = Solution({s: walker.example[s] for s in system.fixed} | {symbol: move(value)}, space.laws)
    example = system.assemble(space.sizes, [moved])
    try:
        if all_hold(example, system.statements) is not Truth.TRUE:
            return None
    except NoAnswer:
        return None
    margin = _margin(trial, example)
    if margin <= _TIGHT and (where := trial.refuted_by(system, space.sizes, [moved])):
        return _Walker(-inf, system, where)
    return _Walker(margin, system, example) if _TIGHT < margin < walker.margin else None


def _moves(value: Value, choices: Choices) -> tuple[_Move, _Move]:
    """One move, and its opposite. A congruence keeps symmetry, definiteness and rank."""
    rows, cols = EXACT.shape(value)
    length = rational(2) ** -choices.pick(_SCALES)
    step = unit(rows, cols, choices.below(rows), choices.below(cols)) * length
    if choices.one_in(4):
        return lambda a: a * (1 + length), lambda a: a / (1 + length)
    if rows == cols > 1 and is_exact(value) and value == value.transpose() and choices.below(4):
        up, down = eye(rows) + step, eye(rows) - step
        return lambda a: up * a * up.transpose(), lambda a: down * a * down.transpose()
    return lambda a: a + step, lambda a: a - step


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
