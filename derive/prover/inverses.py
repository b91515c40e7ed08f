"""Inverses and pseudo-inverses: their equations, when they are true inverses, and guesses at them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from derive.kernel.functions import pseudo_inverse
from derive.kernel.polynomials import Letter, Polynomial, Word, eye, single, spelt, trace
from derive.kernel.selectors import fresh_units
from derive.kernel.sums import flattened, kronecker, opened, summed
from derive.language import SCALAR
from derive.prover import signs
from derive.prover.lemmas import Lemma, infer
from derive.prover.ordering import leading, weight
from derive.prover.rewriting import Rule, without
from derive.prover.search import Search


def invertibility(matrix: Polynomial) -> Polynomial:
    return matrix * pseudo_inverse(matrix) - eye(matrix.shape.rows)


def is_invertible(search: Search, matrix: Polynomial) -> bool:
    return matrix.shape.is_square and search.reduces(invertibility(matrix)) is not None


def both_sides(matrix: Polynomial, lemma: Lemma) -> Iterator[Lemma]:
    """From the lemma that AA⁺ = I."""
    yield lemma
    yield infer("two_sided", matrix, pseudo_inverse(matrix), lemma)


def defining_equations(search: Search, inverse: Letter) -> Iterator[Lemma]:
    (matrix,) = inverse.arguments
    if matrix.shape.is_square:
        if lemma := search.reduces(invertibility(matrix)):
            yield from both_sides(matrix, lemma)
        elif lemma := signs.nonzero(search, matrix):
            yield from both_sides(matrix, lemma)
            return
    yield from (infer("penrose", matrix, which) for which in range(4))


def congruent(search: Search, inverse: Letter) -> Iterator[Lemma]:
    """The inverse of a symmetric matrix is symmetric, and equal matrices have equal inverses."""
    (matrix,) = inverse.arguments
    if inverse.T is not inverse and matrix.shape.is_square and (lemma := search.reduces(matrix.T - matrix)):
        yield infer("congruence", "pinv", matrix.T, lemma)
    rest, lemma = search.normal(matrix)
    if rest is not matrix and (len(rest.terms) <= len(matrix.terms) or not is_invertible(search, matrix)):
        yield infer("congruence", "pinv", matrix, lemma)


def shown_invertible(search: Search, goal: Polynomial) -> Lemma | None:
    """If the goal is AA⁺ − I, as every proviso about an inverse is, look at the sign of A."""
    for inverse in sorted(search.within(goal, "pinv"), key=weight, reverse=True)[:1]:
        (matrix,) = inverse.arguments
        for side in (matrix, -matrix) if matrix.shape.is_square else ():
            with search.budget.side_trip(search.budget.left // 4):
                if search.normal(goal)[0] == search.normal(invertibility(matrix))[0] and (
                    sign := signs.positive(search, side, 2)
                ):
                    search.learn(infer("invertible", sign))
                    return search.vanishes(goal)
    return None


def full_rank(search: Search, inverse: Letter) -> Iterator[Lemma | None]:
    """A projection whose trace is zero is zero. This is what a stated rank says."""
    (matrix,) = inverse.arguments
    if matrix.shape.is_scalar or (
        is_invertible(search, matrix) and not search.first_time("regular", inverse)
    ):
        return
    for side in signs.projections(matrix):
        if search.reduces(trace(side)) and not search.reduces(side):
            yield signs.zero_by_trace(search, signs.projection_sign(search, side))
    if matrix.shape.is_square and (lemma := search.reduces(invertibility(matrix))):
        yield from both_sides(matrix, lemma)


def rotated(search: Search, rule: Rule) -> Iterator[Lemma]:
    """A square one-sided inverse is two-sided: from A·B = I, where A is the first letter of each word."""
    value = rule.lemma.value
    if not rule.word or not value.shape.is_square or not rule.word[0].shape.is_square:
        return
    constant = value.terms.get(((), ()))
    words = {m: c for m, c in value.terms.items() if m != ((), ())}
    if constant and all(word[:1] == rule.word[:1] for _, word in words):
        lemma = rule.lemma.scaled(-1 / Fraction(constant))
        rest = Polynomial(
            value.shape, {(a, w[1:]): c for (a, w), c in (lemma.value + eye(value.shape.rows)).terms.items()}
        )
        yield infer("two_sided", single(rule.word[0]), rest, lemma)


def nonzero_coefficients(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """A rule c·m = … applies to m itself once c is shown not to be zero."""
    for rule in list(search.system.rules):
        value = rule.lemma.value
        main: Word = () if rule.word or not rule.atoms else (max(rule.atoms, key=weight),)
        multiples = {
            (others, ()): c
            for (atoms, word), c in value.terms.items()
            if word == rule.word and (others := without(atoms, main)) is not None
        }
        coefficient = Polynomial(SCALAR, dict(multiples.items()))
        is_relevant = any(part in (*main, *rule.word[:1]) for part in goal.letters())
        if (
            is_relevant
            and any(coefficient.letters())
            and search.first_time("nonzero", coefficient, len(search.known("pinv")))
        ):
            yield signs.nonzero(search, coefficient, 1)


def definite_arguments(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """What a sum of nonnegative matrices sends to zero, each of them does; it may be invertible too."""
    for inverse in search.within(goal, "pinv"):
        (matrix,) = inverse.arguments
        if (
            not matrix.shape.is_square
            or is_invertible(search, matrix)
            or not search.first_time("kernel", inverse)
        ):
            continue
        lemma = signs.nonnegative(search, matrix, strictly=True, effort=1)
        if lemma and lemma.is_strict:
            yield from both_sides(matrix, infer("invertible", lemma))
        elif lemma:
            null = eye(matrix.shape.rows) - single(inverse) * matrix
            for monomial, c in matrix.terms.items():
                term = Polynomial(matrix.shape, {monomial: c})
                part, others = signs.nonnegative(search, term), signs.nonnegative(search, matrix - term)
                if part and others:
                    yield signs.null_space(search, part, others, null)


def of_gram_matrices(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """Try (uᵀu)⁺ = u⁺u⁺ᵀ, which ties a Gram matrix to the range of its factor."""
    for inverse in search.known("pinv"):
        (matrix,) = inverse.arguments
        word = next(iter(matrix.terms))[1]
        half = spelt(word[len(word) // 2 :])
        if (
            word
            and half.T.shape.cols == half.shape.rows
            and matrix == half.T * half
            and not is_invertible(search, matrix)
            and search.first_time("gram", inverse)
        ):
            yield verified(search, matrix, pseudo_inverse(half) * pseudo_inverse(half).T, 1)


def guessed(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """The inverse of a diagonal matrix or a Kronecker product is guessed from its form, and then checked."""
    for inverse in search.within(goal, "pinv"):
        (matrix,) = inverse.arguments
        if matrix.shape.is_scalar or not search.first_time("guessed", inverse):
            continue
        if search.within(matrix, "sum"):
            merged = search.settled(flattened(matrix))[0]
            for candidate in (
                *_of_kronecker(merged),
                *_of_kronecker(flattened(matrix)),
                *_of_diagonal(matrix),
            ):
                if lemma := verified(search, matrix, candidate, 1):
                    yield lemma
                    break


def _of_diagonal(matrix: Polynomial) -> Iterator[Polynomial]:
    if matrix.shape.is_square:
        (position,), indices = fresh_units([matrix.shape.rows], matrix.leaves())
        entry = flattened(position.T * matrix * position)
        yield summed(pseudo_inverse(entry) * (position * position.T), indices)


def _of_kronecker(matrix: Polynomial) -> Iterator[Polynomial]:
    return (kronecker(*map(pseudo_inverse, factors)) for factors in kronecker_factors(matrix))


def kronecker_factors(matrix: Polynomial) -> Iterator[tuple[Polynomial, Polynomial]]:
    """A and B, if the matrix is written as A ⊗ B."""
    if len(matrix.terms) != 1 or [part.kind for part in matrix.monomial[1]] != ["sum"]:
        return
    outside, (part,) = matrix.monomial
    body, indices = opened(part.base, ())
    atoms, word = (body if part.base is part else body.T).monomial
    if len(word) > 1 and word[0].kind == word[-1].kind == "stack":
        row, col = word[0].base.arguments[0], word[-1].base.arguments[0]
        left = summed(spelt(outside + atoms) * (row * col.T), indices).scaled(matrix.terms[matrix.monomial])
        yield left, spelt(word[1:-1], word[0].shape.cols)


def verified(search: Search, matrix: Polynomial, candidate: Polynomial, effort: int) -> Lemma | None:
    """The lemma that the candidate is the matrix's pseudo-inverse."""
    a, b = matrix, candidate
    if a.shape.is_square and (lemma := search.vanishes(a * b - eye(a.shape.rows), effort)):
        other = infer("two_sided", a, b, lemma)
        conditions = [lemma.times(right=a), lemma.times(b), lemma.T - lemma, other.T - other]
        return infer("unique_pseudo_inverse", a, b, *conditions)
    conditions = []
    for condition in (a * b * a - a, b * a * b - b, (a * b).T - a * b, (b * a).T - b * a):
        if not (lemma := search.vanishes(condition, effort)):
            return None
        conditions.append(lemma)
    return infer("unique_pseudo_inverse", a, b, *conditions)


def solved_for(goal: Polynomial, kind: str) -> Iterator[tuple[Letter, Polynomial]]:
    """Each letter of a kind that is a term of the goal, with the value that makes the goal zero."""
    for monomial, c in goal.terms.items():
        atoms, word = monomial
        part = (
            word[0] if len(word) == 1 else max(atoms, key=weight) if atoms and goal.shape.is_scalar else None
        )
        if part is not None and part.kind == kind:
            scale = Polynomial(SCALAR, {(without(atoms, (part,) if not word else ()) or (), ()): c})
            value = -(pseudo_inverse(scale) * (goal - Polynomial(goal.shape, {monomial: c})))
            if all(other.base is not part.base for other in value.letters()):
                yield part.base, value if part.base is part else value.T


def by_uniqueness(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """To show A⁺ = B, show that B does what an inverse must."""
    for inverse, candidate in sorted(solved_for(goal, "pinv"), key=lambda found: -weight(found[0]))[:2]:
        if not goal.shape.is_scalar and (lemma := verified(search, inverse.arguments[0], candidate, effort)):
            search.learn(lemma)
            return search.vanishes(goal)
    return None


def by_cancelling(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """Multiply by the matrix or scalar whose inverse is heaviest in the goal, which clears that inverse."""
    word = leading(goal)[1]
    choices = [(word[0], True), (word[-1], False)] if word else []
    choices += [
        (atom, True)
        for atom in sorted(dict.fromkeys(goal.letters()), key=weight, reverse=True)
        if atom.shape.is_scalar
    ]
    for part, on_left in choices:
        matrix = pseudo_inverse(single(part))
        if part.kind != "pinv" or len(matrix.terms) == 1 or not is_invertible(search, matrix):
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
    rest, lemma = search.normal(goal)
    found = by_cancelling(search, rest, 0) if search.first_time("cancelled", rest) else None
    return found and lemma + found


def by_its_square(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """A real matrix with NᵀN = 0 is zero."""
    if len(goal.terms) > 8 or not search.first_time("square", goal, effort):
        return None
    for side in dict.fromkeys((goal, goal.T)):
        square = side.T * side
        if lemma := search.vanishes(square) or search.vanishes(trace(square)):
            found = signs.zero_by_square(side, infer("traced", lemma))
            return found if side is goal else found.T
        first = {word[:1] for _, word in side.terms}
        if len(first) == 1 and (head := first.pop()) and head[0].shape.is_square:
            rest = Polynomial(side.shape, {(atoms, word[1:]): c for (atoms, word), c in side.terms.items()})
            sign = signs.nonnegative(search, spelt(head))
            if null := sign and signs.null_space(search, sign, infer("combination", *sign.value.shape), rest):
                return null if side is goal else null.T
    return None
