"""Exact linear programming: a vector as a nonnegative combination of others."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from itertools import count

from derive.kernel import Rational, normalized
from derive.prover.engine.budget import SearchBudget

Vector = Mapping[Hashable, Rational]
_TARGET = -1


def cone_weights(
    columns: Sequence[Vector], target: Vector, budget: SearchBudget
) -> dict[int, Rational] | None:
    """Positive weights, by the number of the column, that add the columns up to the target."""
    rows: dict[Hashable, dict[int, Rational]] = {key: {_TARGET: value} for key, value in target.items()}
    for number in _usable(columns, target):
        for key, value in columns[number].items():
            rows.setdefault(key, {})[number] = value
    tableau = [{k: -v for k, v in row.items()} if row.get(_TARGET, 0) < 0 else row for row in rows.values()]
    # Phase one: each row starts with an artificial variable, and `cost` is the sum of those rows.
    cost: dict[int, Rational] = {}
    for row in tableau:
        _subtract(cost, row, -1)
    basis = [_TARGET - 1 - place for place in range(len(tableau))]
    for pivots in count():
        if not cost.get(_TARGET):
            break
        if not (helpful := [k for k, v in cost.items() if k != _TARGET and v > 0]):
            return None
        # Short columns keep the tableau sparse. Bland's rule takes over, since it cannot cycle.
        entering = min(helpful, key=lambda k: (-cost[k] / len(columns[k]) if pivots < len(tableau) else 0, k))
        ratios = (
            (Fraction(row.get(_TARGET, 0)) / row[entering], basis[place], place)
            for place, row in enumerate(tableau)
            if row.get(entering, 0) > 0
        )
        *_, place = min(ratios)
        scale = 1 / Fraction(tableau[place][entering])
        pivot = tableau[place] = {k: normalized(v * scale) for k, v in tableau[place].items()}
        basis[place] = entering
        for row in (*tableau, cost):
            if row is not pivot and entering in row:
                budget.spend(1 + len(pivot) // 4)
                _subtract(row, pivot, row[entering])
    return {k: row[_TARGET] for k, row in zip(basis, tableau, strict=True) if k >= 0 and _TARGET in row}


def _usable(columns: Sequence[Vector], target: Vector) -> list[int]:
    """Leave out the columns with an entry that nothing could cancel."""
    kept = list(range(len(columns)))
    while True:
        offered = Counter((key, value > 0) for number in kept for key, value in columns[number].items())
        offered.update((key, value < 0) for key, value in target.items())
        usable = [k for k in kept if all(offered[key, value < 0] for key, value in columns[k].items())]
        if len(usable) == len(kept):
            return kept
        kept = usable


def _subtract(row: dict[int, Rational], other: Mapping[int, Rational], factor: Rational) -> None:
    for key, value in other.items():
        if result := row.get(key, 0) - factor * value:
            row[key] = normalized(result)
        else:
            del row[key]
