"""Fallbacks for goal = 0: clear an inverse, bound the goal on both sides, or show that its square is zero."""

from __future__ import annotations

from itertools import islice

from derive.kernel import Polynomial, eye, pseudo_inverse, single, trace
from derive.prover.engine.forms import left_factors
from derive.prover.engine.lemmas import Lemma, infer, trivial
from derive.prover.engine.ordering import leading, weight
from derive.prover.engine.search import Search
from derive.prover.tactics import projections, signs
from derive.prover.tactics.equations.inverses import is_invertible

MAX_SQUARED_TERMS = 8


def by_cancelling(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """Multiply by the matrix or scalar whose inverse is heaviest in the goal, which clears that inverse."""
    word = leading(goal)[1]
    choices = [(word[0], True), (word[-1], False)] if word else []
    atoms = sorted((part for part in goal.letters() if part.shape.is_scalar), key=weight, reverse=True)
    choices += [(atom, True) for atom in atoms]
    for part, on_left in choices:
        matrix = pseudo_inverse(single(part))
        if part.kind != "pinv" or len(matrix) == 1 or not is_invertible(search, matrix):
            continue
        product = matrix * goal if on_left else goal * matrix
        if lemma := search.vanishes(product, effort) or _cancelled_further(search, product):
            undone = lemma.times(single(part)) if on_left else lemma.times(right=single(part))
            one = single(part) * matrix if on_left else matrix * single(part)
            unit = search.reduces(one - eye(matrix.shape.rows))
            return unit and undone - (unit.times(right=goal) if on_left else unit.times(goal))
        break
    return None


def _cancelled_further(search: Search, goal: Polynomial) -> Lemma | None:
    step = search.rewritten(goal)
    found = by_cancelling(search, step.rest, 0) if search.first_time("cancelled", step.rest) else None
    return found and step.lemma + found


def by_bounds(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """A difference of sizes, or of largest entries, is zero if it is both ≥ 0 and ≤ 0."""
    kinds = {part.kind for part in goal.letters()}
    if not goal.shape.is_scalar or not (kinds <= {"dimension"} or "largest" in kinds):
        return None
    effort = 2 if "largest" in kinds else 1
    above = signs.nonnegative(search, goal, effort=effort)
    below = above and signs.nonnegative(search, -goal, effort=effort)
    return below and infer("vanishing", above, below)


def by_vanishing_square(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """A real matrix with NᵀN = 0 is zero, and so is PN if P ≥ 0 and NᵀPN = 0."""
    if len(goal) > MAX_SQUARED_TERMS or not search.first_time("square", goal, effort):
        return None
    for side in dict.fromkeys((goal, goal.T)):
        square = side.T * side
        if lemma := search.vanishes(square) or search.vanishes(trace(square)):
            found = projections.zero_by_square(side, infer("traced", lemma))
            return found if side is goal else found.T
        for left, rest in islice(left_factors(side), 1):
            sign = signs.nonnegative(search, left) if left.shape.is_square else None
            if null := sign and projections.null_space(search, sign, rest, trivial((rest.T * rest).shape)):
                return null if side is goal else null.T
    return None
