"""The equations of inverses and pseudo-inverses, and when a pseudo-inverse is an inverse."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from derive.kernel import (
    Letter,
    Monomial,
    Polynomial,
    Rational,
    Word,
    eye,
    from_terms,
    outer_letters,
    pseudo_inverse,
    single,
    trace,
)
from derive.language import SCALAR
from derive.prover.engine.forms import as_sandwich, left_factors, partition_of, terms_of, without
from derive.prover.engine.lemmas import Lemma, infer, trivial
from derive.prover.engine.ordering import weight
from derive.prover.engine.rewriting import Rule
from derive.prover.engine.search import Search
from derive.prover.tactics import projections, signs
from derive.session import cached


@cached(1 << 10)
def invertibility(matrix: Polynomial) -> Polynomial:
    """AA⁺ − I, which is zero exactly if A is invertible."""
    return matrix.sorted() * pseudo_inverse(matrix) - eye(matrix.shape.rows)


def is_invertible(search: Search, matrix: Polynomial) -> bool:
    return matrix.shape.is_square and not search.normal(invertibility(matrix))


def left_and_right(matrix: Polynomial, lemma: Lemma) -> Iterator[Lemma]:
    """From the lemma that AA⁺ = I."""
    yield lemma
    yield infer("two_sided", matrix, pseudo_inverse(matrix), lemma)


def defining_equations(search: Search, inverse: Letter) -> Iterator[Lemma]:
    (matrix,) = inverse.arguments
    is_square = matrix.shape.is_square
    if is_square and (lemma := search.reduces(invertibility(matrix)) or signs.nonzero(search, matrix)):
        yield from left_and_right(matrix, lemma)
    else:
        yield from (infer("penrose", matrix, which) for which in range(4))


def congruent(search: Search, inverse: Letter) -> Iterator[Lemma]:
    """The inverse of a symmetric matrix is symmetric, and equal matrices have equal inverses."""
    (matrix,) = inverse.arguments
    if inverse.T is not inverse and matrix.shape.is_square and (lemma := search.reduces(matrix.T - matrix)):
        yield infer("congruence", "pinv", matrix.T, lemma)
    step = search.rewritten(matrix)
    if step.uses and (len(step.rest) <= len(matrix) or not is_invertible(search, matrix)):
        yield infer("congruence", "pinv", matrix, step.lemma)


def shown_invertible(search: Search, goal: Polynomial) -> Lemma | None:
    """If the goal is AA⁺ − I, as every proviso about an inverse is, look at the sign of A."""
    inverse = max(search.within(goal, "pinv"), key=weight, default=None)
    if inverse is None or not inverse.shape.is_square or inverse.shape != goal.shape:
        return None
    (matrix,) = inverse.arguments
    for side in (matrix, -matrix) if search.reduces(goal - invertibility(matrix)) else ():
        with search.budget.at_most(search.budget.left // 4):
            if sign := signs.positive(search, side, 2):
                search.learn(infer("invertible", sign))
                return search.vanishes(goal)
    return None


def full_rank(search: Search, inverse: Letter) -> Iterator[Lemma | None]:
    """A projection whose trace is zero is zero. So rank X = d gives X⁺X = I."""
    (matrix,) = inverse.arguments
    is_nonsingular = is_invertible(search, matrix)
    if matrix.shape.is_scalar or (is_nonsingular and not search.first_time("regular", inverse)):
        return
    for side in () if is_nonsingular else projections.of_matrix(matrix):
        if (traced := search.reduces(trace(side.value))) and search.normal(side.value):
            yield infer("vanishing", side.sign, -traced)
    if matrix.shape.is_square and (lemma := search.reduces(invertibility(matrix))):
        yield from left_and_right(matrix, lemma)


def two_sided_inverses(search: Search, rule: Rule) -> Iterator[Lemma]:
    """A square one-sided inverse is two-sided: from A·B = I, where A is the first letter of each word."""
    value = rule.lemma.value
    if constant := value.terms.get(((), ())):
        lemma = rule.lemma.scaled(-1 / Fraction(constant))
        for left, right in islice(left_factors(lemma.value + eye(value.shape.rows)), 1):
            if left.shape.is_square:
                yield infer("two_sided", left, right, lemma)


def nonzero_coefficients(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """A rule c·m = … applies to m itself once c is shown not to be zero."""
    wanted = {*goal.letters(), *outer_letters(goal)}
    for rule in list(search.system.rules):
        value = rule.lemma.value
        main: Word = () if rule.word or not rule.atoms else (max(rule.atoms, key=weight),)
        multiples: dict[Monomial, Rational] = {
            (others, ()): c
            for (atoms, word), c in value.terms.items()
            if word == rule.word and (others := without(atoms, main)) is not None
        }
        coefficient = from_terms(SCALAR, multiples)
        is_relevant = any(coefficient.letters()) and any(part.base in wanted for part in main + rule.word)
        if is_relevant and search.first_time("nonzero", coefficient, len(search.known("pinv"))):
            yield signs.nonzero(search, coefficient, 1)


def definite_arguments(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """A sum of nonnegative matrices is definite, or else each of them vanishes on its null space."""
    for inverse in search.within(goal, "pinv"):
        (matrix,) = inverse.arguments
        may_be_singular = matrix.shape.is_square and not is_invertible(search, matrix)
        if not may_be_singular or not search.first_time("kernel", inverse):
            continue
        lemma = signs.nonnegative(search, matrix, strictly=True, effort=1)
        if lemma and lemma.is_strict:
            yield from left_and_right(matrix, infer("invertible", lemma))
        elif lemma:
            null = eye(matrix.shape.rows) - single(inverse) * matrix
            for term in terms_of(matrix):
                middle, u = as_sandwich(term)
                part, others = signs.nonnegative(search, middle), signs.nonnegative(search, matrix - term)
                if part and others:
                    yield projections.null_space(search, part, u * null, infer("sandwich", others, null))


def null_spaces_of_blocks(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """In a nonnegative block matrix, a block column vanishes on the null space of its diagonal block."""
    for lemma in search.inequalities[:]:
        for selector in partition_of(lemma.value) if not lemma.is_strict else ():
            block = selector.T * lemma.value * selector
            if search.first_time("null space", lemma, selector):
                null = selector * (eye(block.shape.rows) - pseudo_inverse(block) * block)
                yield projections.null_space(search, lemma, null, trivial(block.shape))


def of_symbols(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """A = AA⁺A lets a trace be rotated even where the author wrote no inverse."""
    for part in dict.fromkeys(inner.base for atom in goal.letters() for inner in atom.word):
        if part.kind == "symbol" and part.shape.is_square:
            yield infer("penrose", single(part), 0)
