"""Inequalities between ranks. A rank is the trace of a projection, so each one is the trace of a square."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from derive.kernel import Polynomial, eye, outer_letters, pseudo_inverse, single, trace
from derive.prover.engine.forms import gram_factor, left_factors, terms_of
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import PAIRS_BY_EFFORT, Search
from derive.prover.tactics import projections, signs
from derive.prover.tactics.equations.inverses import is_invertible
from derive.prover.tactics.projections import Projection, fixes_range

MAX_MATRICES = 10
MAX_RANGES = 4


def of_projections(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The projections that pseudo-inverses make, and their traces, which bound ranks."""
    if all(part.kind == "dimension" for part in goal.letters()) and len(search.sign_goals) <= 1:
        # Sizes are compared through the ranks of the rectangular symbols that the equations are about.
        for part in [part for rule in search.system.rules for part in rule.word if part.kind == "symbol"]:
            if not part.shape.is_square and search.first_time("rank", part.base):
                search.explore(pseudo_inverse(single(part)).letters())
                search.system.complete(PAIRS_BY_EFFORT[1])
    for projection in _known_projections(search):
        if projection.value not in search.signs:
            search.signs[projection.value] = projection.sign
        lemma = search.signs[projection.value]
        yield from (lemma, infer("traced", lemma))


def _known_projections(search: Search) -> Iterator[Projection]:
    """Those of pseudo-inverses, the matrices I − X(XᵀX)⁻¹Xᵀ, and those of orthonormal columns."""
    hats = [basis * basis.T for basis in projections.orthonormal(search)]
    for inverse in search.known("pinv"):
        (matrix,) = inverse.arguments
        if not matrix.shape.is_scalar and not is_invertible(search, matrix):
            yield from projections.of_matrix(matrix)
        elif not matrix.shape.is_scalar and (u := gram_factor(matrix)):
            hats.append(u * single(inverse) * u.T)
    for hat in hats:
        if squared := search.reduces(hat.T * hat - hat):
            yield Projection(hat, squared).complement


def nested_ranges(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The squared difference of two projections, whose trace compares two ranks."""
    inverses = [part.arguments[0] for part in search.within(goal, "pinv") if not part.shape.is_scalar]
    onto = [
        p.value
        for m in inverses[:MAX_RANGES]
        if not is_invertible(search, m)
        for p in projections.of_matrix(m)[2:]
    ]
    for first, second in combinations(onto, 2):
        if first.shape == second.shape:
            lemma = signs.square(first - second)
            yield from (lemma, infer("traced", lemma))


def of_parts(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The rank of a product against those of its factors, and of a sum against those of its terms."""
    matrices = _ranked(goal)
    ranked = [side for matrix in matrices for side in (matrix, matrix.T)]
    for a, b in permutations(ranked, 2):
        if a.shape.cols == b.shape.rows and search.normal(a * b) != a * b:
            yield _sylvester(a, b)
        if a.shape == b.shape and (a - b in ranked or b - a in ranked):
            yield _of_terms(b, a - b)
    for matrix in matrices:  # which grows, by the parts of each
        parts: list[Polynomial] = []
        splits = [*left_factors(matrix), *((b.T, a.T) for a, b in left_factors(matrix.T))]
        for left, right in dict.fromkeys(splits):
            if right != eye(right.shape.rows) and left != eye(left.shape.rows):
                yield from (_of_factor(left, right), _of_factor(right.T, left.T), _sylvester(left, right))
                parts += [left, right]
        if not splits and len(matrix) > 1:
            first = terms_of(matrix)[0]
            yield _of_terms(first, matrix - first)
            parts += [first, matrix - first]
        for side in (matrix, matrix.T):
            yield _of_factor(eye(side.shape.rows), side)
        matrices += [part for part in parts if part not in matrices][: MAX_MATRICES - len(matrices)]


def _ranked(goal: Polynomial) -> list[Polynomial]:
    """The matrices whose ranks are in the goal."""
    arguments = dict.fromkeys(part.arguments[0] for part in outer_letters(goal) if part.kind == "pinv")
    atoms = set(goal.letters())
    ranked = (m for m in arguments if atoms.issuperset(trace(m * pseudo_inverse(m)).letters()))
    return [matrix for matrix in ranked if not matrix.shape.is_scalar][:MAX_MATRICES]


def _of_factor(left: Polynomial, right: Polynomial) -> Lemma:
    """rank AB ≤ rank A."""
    return Projection.onto(left).bound(left * right, fixes_range(left).times(right=right))


def _of_terms(first: Polynomial, second: Polynomial) -> Lemma:
    """rank(A + B) ≤ rank A + rank (I − AA⁺)B ≤ rank A + rank B."""
    own = Projection.onto(first)
    both, keeps_own, keeps_second = own.extended(second)
    keeps_first = keeps_own.times(right=first) + infer("penrose", first, 0).times(both.complement.value.T)
    bound = both.bound(first + second, keeps_first + keeps_second)
    return infer("added", bound, _of_factor(second.T, own.complement.value.T))


def _sylvester(left: Polynomial, right: Polynomial) -> Lemma:
    """rank B ≤ (n − rank A) + rank A⁺AB ≤ n − rank A + rank AB."""
    inverse = pseudo_inverse(left)
    both, _, keeps_right = Projection.onto(inverse).complement.extended(right)
    return infer("added", both.bound(right, keeps_right), _of_factor((left * right).T, inverse.T))
