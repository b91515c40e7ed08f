"""A false inequality may fail only in a narrow region. Walk downhill from the examples that came closest."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

import numpy as np

from derive import language as L
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.evaluation.truth import all_hold
from verify.numeric.generation.choices import Choices, Seeded
from verify.numeric.generation.components import Solution
from verify.numeric.generation.examples import Topic
from verify.numeric.numbers.arithmetic import Matrix, Value
from verify.numeric.numbers.exact import EXACT, Truth, eye, matrix, rational, unit
from verify.numeric.numbers.floats import FLOATS
from verify.numeric.search.trials import Trial

_LARGEST = 3
_TIGHT = 1e-12  # an example with equality shows no way down
_STEPS_FROM_ONE_START = 60
_MAX_BITS = 200
_SCALES = (0, 0, 1, 1, 2, 2, 3, 4, 6, -1, -3)  # a step has about the size 2^-scale


def descend(
    trial: Trial, starts: Sequence[tuple[Topic, Scope]], steps: int, seed: str
) -> tuple[Topic, Scope] | None:
    """Where the claim fails, if a walk of so many steps finds such a place."""
    choices = Seeded(seed)
    small = [(t, s) for t, s in starts if t.fixed and max(s.space.sizes.values(), default=1) <= _LARGEST]
    by_size: dict[tuple[int, ...], list[tuple[float, Topic, Scope]]] = {}
    for topic, scope in small:
        if _TIGHT < (margin := _margin(trial, scope)) < inf:
            by_size.setdefault(tuple(scope.space.sizes.values()), []).append((margin, topic, scope))
    # The closest of each size first: an inequality is often tight, yet true, at size 1.
    ranked = [
        (k, *start) for group in by_size.values() for k, start in enumerate(sorted(group, key=lambda s: s[0]))
    ]
    for _, margin, topic, scope in sorted(ranked, key=lambda s: s[:2])[: steps // _STEPS_FROM_ONE_START]:
        if (where := _walk(trial, topic, scope, margin, choices)) is not None:
            return topic, where
    return None


def _walk(trial: Trial, topic: Topic, scope: Scope, margin: float, choices: Choices) -> Scope | None:
    sizes, laws = scope.space.sizes, scope.space.laws
    values = {symbol: scope[symbol] for symbol in topic.fixed}
    steps = 0
    while steps < _STEPS_FROM_ONE_START:
        symbol = choices.pick(topic.fixed)
        for value in _moves(values[symbol], choices):
            steps += 1
            moved = Solution({**values, symbol: value}, laws)
            example = topic.assemble(sizes, [moved])
            try:
                if all_hold(example, topic.statements) is not Truth.TRUE:
                    continue
            except NoAnswer:
                continue
            closer = _margin(trial, example)
            if closer <= _TIGHT and (where := trial.refuted_by(topic, sizes, [moved])):
                return where
            if _TIGHT < closer < margin:
                values[symbol], margin = value, closer
                break
    return None


def _moves(value: Value, choices: Choices) -> Iterator[Matrix]:
    """One step, and its opposite. A congruence keeps symmetry, definiteness and rank."""
    rows, cols = EXACT.shape(value)
    if type(value) is not matrix or max(x.height_bits() for x in value.entries()) > _MAX_BITS:
        yield value
        return
    step = unit(rows, cols, choices.below(rows), choices.below(cols)) * rational(2) ** -choices.pick(_SCALES)
    if choices.one_in(4):
        factor = 1 + sum(step.entries())
        yield from (value * factor, value / factor)
    elif rows == cols > 1 and value == value.transpose() and choices.below(4):
        yield from (change * value * change.transpose() for change in (eye(rows) + step, eye(rows) - step))
    else:
        yield from (value + step, value - step)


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
