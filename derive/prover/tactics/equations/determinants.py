"""Equations between determinants: factor the matrix, and move a low-rank update to its smaller side."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from derive.kernel import (
    MAX_EXPANDED,
    Letter,
    Polynomial,
    constant,
    content,
    determinant,
    eye,
    flattened,
    fresh_units,
    from_terms,
    multiplied,
    product,
    pseudo_inverse,
    single,
)
from derive.language import SCALAR
from derive.prover.engine.forms import is_letter, left_factors, partition_of, terms_of
from derive.prover.engine.lemmas import Lemma, infer, trivial
from derive.prover.engine.ordering import rank
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.inverse_formulas import kronecker_factors
from derive.prover.tactics.equations.inverses import invertibility, is_invertible

MAX_DETERMINANTS = 40


def factored(search: Search, det: Letter) -> Iterator[Lemma]:
    """Take out a scalar and a square factor, expand a small matrix, and split a Kronecker product."""
    (matrix,) = det.arguments
    number, atoms, rest = content(matrix)
    if rest.terms[min(rest.terms, key=rank)] < 0:  # D − CA⁻¹B stays as it is, and so keeps its sign
        number, rest = -number, -rest
    if rest != matrix:
        yield infer("det_scaled", from_terms(SCALAR, {(tuple(sorted(atoms)), ()): number}), rest)
    elif (matrix.shape.rows.literal or MAX_EXPANDED + 1) <= MAX_EXPANDED:
        yield infer("det_expanded", matrix)
    for side in (rest, rest.T):
        for left, right in left_factors(side):
            if left.shape.is_square and right != eye(right.shape.rows):
                yield infer("det_product", left, right)
                return
    for left, right in kronecker_factors(matrix):
        if left.shape.is_square:
            yield infer("det_kronecker", left, right)


def of_inverses(search: Search, det: Letter) -> Iterator[Lemma | None]:
    """det A · det A⁻¹ = 1, for a letter det A⁻¹."""
    if is_letter(det.arguments[0], "pinv"):
        yield from _reciprocal(search, det.arguments[0])


def _reciprocal(search: Search, matrix: Polynomial) -> Iterator[Lemma]:
    if lemma := search.reduces(invertibility(matrix)):
        yield reciprocal_rule(matrix, lemma)


def of_adjugate(search: Search, adjugate: Letter) -> Iterator[Lemma]:
    (matrix,) = adjugate.arguments
    lemma, inverse = infer("det_adjugate", matrix), pseudo_inverse(matrix)
    if unit := search.reduces(inverse * matrix - eye(matrix.shape.rows)):
        yield lemma.times(inverse) - unit.times(right=single(adjugate))
    else:
        yield from (lemma, infer("det_adjugate", matrix.T))


def of_diagonal(search: Search, det: Letter) -> Iterator[Lemma]:
    """A product of positive entries is the exponential of a sum."""
    (matrix,) = det.arguments
    if any(part.kind == "sum" for part in matrix.letters()):
        (position,), (index,) = fresh_units([matrix.shape.rows], det.leaves)
        entry = flattened(position.T * matrix * position)
        search.explore([index])
        if multiplied(entry, index) == single(det) and (sign := signs.positive(search, entry)):
            yield infer("product_as_exp", sign, index)


def invertible_or_singular(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """det A · (AA⁺ − I) = 0, which ties a determinant to an inverse."""
    wanted = {part.base for part in goal.letters()}
    for det in search.known("det")[:MAX_DETERMINANTS]:
        (matrix,) = det.arguments
        has_inverse = not wanted.isdisjoint(part.base for part in pseudo_inverse(matrix).letters())
        if search.first_time("regular or zero", det) and (
            len(matrix) == 1 or det in goal.letters() or has_inverse
        ):
            singular = infer("det_singular", matrix)
            yield from (singular, infer("traced", singular))
        if det in search.within(goal, "det"):
            yield from _reciprocal(search, matrix)


def of_rules(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The determinant of both sides of a rule about square matrices."""
    wanted = {part.base for det in search.within(goal, "det") for part in det.arguments[0].letters()}
    for rule in list(search.system.rules):
        is_square = rule.word and all(part.shape.is_square for part in rule.word)
        if is_square and len(rule.tail) == 1 and any(part.base in wanted for part in rule.word):
            lead = from_terms(rule.lemma.value.shape, {(rule.atoms, rule.word): 1})
            if len(rule.word) <= 3 and search.first_time("det of rule", rule):
                yield infer("congruence", "det", lead, rule.lemma)


def of_products(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """det A · det B = det AB, where multiplying out a sum may simplify it."""
    for atoms, _ in goal.terms:
        for first, second in combinations([atom.arguments[0] for atom in atoms if atom.kind == "det"], 2):
            if first.shape == second.shape and max(len(first), len(second)) > 1:
                for left, right in ((first, second), (second, first), (first, second.T), (first.T, second)):
                    yield infer("det_product", left, right)


def by_determinant_lemma(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """det(A + UV) = det A · det(I + VA⁻¹U), for each term A that is invertible."""
    for det in search.within(goal, "det") + search.known("det")[:MAX_DETERMINANTS]:
        (matrix,) = det.arguments
        if len(matrix) == 1 or not search.first_time("updated", det):
            continue
        if selectors := partition_of(matrix):
            yield from _by_blocks(search, matrix, selectors)
        else:
            yield from _by_sylvester(matrix)
            yield from _by_pivots(search, matrix)


def _by_sylvester(matrix: Polynomial) -> Iterator[Lemma | None]:
    """From cI + UV to cI + VU."""
    if scalar := from_terms(SCALAR, {m: c for m, c in matrix.terms.items() if not m[1]}):
        for side in (matrix, matrix.T):
            update = side - scalar * eye(matrix.shape.rows)
            yield from (_sylvester(scalar, left, right) for left, right in left_factors(update))


def _by_pivots(search: Search, matrix: Polynomial) -> Iterator[Lemma | None]:
    """From A + B to A(I + A⁻¹B), unless a term is the identity already."""
    if ((), ()) in matrix.terms:
        return
    identity = eye(matrix.shape.rows)
    for pivot in terms_of(matrix):
        letters = [single(part) for part in pivot.letters()]
        search.explore(part for factor in letters for part in pseudo_inverse(factor).letters())
        if all(is_invertible(search, factor) for factor in letters):
            factors = [constant(pivot.terms[pivot.monomial]), *letters[::-1], identity]
            inverse = product(*map(pseudo_inverse, factors))
            yield _as_product(search, matrix, [pivot, identity + inverse * (matrix - pivot)])


def _sylvester(scalar: Polynomial, left: Polynomial, right: Polynomial) -> Lemma | None:
    return infer("sylvester", scalar, left, right) if all(size.is_positive for size in left.shape) else None


def _by_blocks(search: Search, matrix: Polynomial, selectors: list[Polynomial]) -> Iterator[Lemma | None]:
    """Schur's factorisation, in which each factor is I + UV with U a block of the identity."""
    identity = eye(matrix.shape.rows)

    def factorisation(*updates: tuple[Polynomial, Polynomial]) -> Iterator[Lemma | None]:
        yield _as_product(search, matrix, [identity + u * v for u, v in updates])
        yield from (_sylvester(product(), u, v) for u, v in updates)

    def on_diagonal(selector: Polynomial, block: Polynomial) -> tuple[Polynomial, Polynomial]:
        return selector, (block - eye(block.shape.rows)) * selector.T

    def row(selector: Polynomial) -> tuple[Polynomial, Polynomial]:
        return selector, selector.T * (matrix - identity)

    for order in (selectors, selectors[::-1]):
        if all(not search.normal(later.T * matrix * first) for first, later in combinations(order, 2)):
            yield from factorisation(*map(row, order[::-1]))
            return
    for p, q in permutations(selectors) if len(selectors) == 2 else ():
        a, b, c, d = (left.T * matrix * right for left in (p, q) for right in (p, q))
        search.explore(pseudo_inverse(a).letters())
        if is_invertible(search, a):
            inverse = pseudo_inverse(a)
            middle = on_diagonal(p, a), on_diagonal(q, d - c * inverse * b)
            yield from factorisation((q, c * inverse * p.T), *middle, (p, inverse * b * q.T))
        elif a.shape == d.shape and a + b == c + d:
            # Equal row sums: adding one block column to the other makes the matrix triangular.
            triangular = on_diagonal(q, d - b), (p, b * q.T), on_diagonal(p, a + b)
            yield from factorisation((q, p.T), *triangular, (q, -p.T))


def _as_product(search: Search, matrix: Polynomial, factors: Sequence[Polynomial]) -> Lemma | None:
    same = search.equal(matrix, product(*factors))
    return same and infer("congruence", "det", matrix, same) + product_rule(*factors)


def product_rule(*factors: Polynomial) -> Lemma:
    """The determinant of the product is the product of the determinants."""
    lemma, done = trivial(SCALAR), product()
    for place, factor in enumerate(factors[:-1]):
        lemma += infer("det_product", factor, product(*factors[place + 1 :])).times(done)
        done *= determinant(factor)
    return lemma


def reciprocal_rule(matrix: Polynomial, regular: Lemma) -> Lemma:
    """From AA⁺ = I: det A · det A⁺ = 1."""
    inverse = pseudo_inverse(matrix)
    return infer("congruence", "det", matrix * inverse, regular) - product_rule(matrix, inverse)
