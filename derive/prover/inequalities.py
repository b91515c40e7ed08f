"""Sources of nonnegative polynomials. Each classical inequality is derived here from squares."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations, islice, permutations

from derive.kernel.expectations import expectation
from derive.kernel.functions import pseudo_inverse, root
from derive.kernel.polynomials import (
    Polynomial,
    Word,
    eye,
    flipped,
    single,
    spelt,
    surface,
)
from derive.language import ONE
from derive.prover import projections, signs
from derive.prover.forms import partition_of, sides
from derive.prover.inverses import is_invertible
from derive.prover.lemmas import Lemma, infer
from derive.prover.search import PAIRS_BY_EFFORT, Search

MAX_DIFFERENCES = 300
MAX_FACTORS = 6
MAX_PRODUCTS = 30


def of_projections(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The projections that pseudo-inverses make, and their traces, which bound ranks."""
    if all(part.kind == "dimension" for part in goal.letters()) and not search.open_signs[1:]:
        # Sizes are compared through the ranks of the rectangular symbols that the equations are about.
        for part in [part for rule in search.system.rules for part in rule.word if part.kind == "symbol"]:
            if not part.shape.is_square and search.first_time("rank", part.base):
                search.explore(pseudo_inverse(single(part)).letters())
                search.system.complete(PAIRS_BY_EFFORT[1])
    for inverse in search.known("pinv"):
        (matrix,) = inverse.arguments
        if matrix.shape.is_scalar or is_invertible(search, matrix):
            continue
        for projection in projections.made_by(matrix):
            is_new = projection not in search.signs and search.first_time("projection", projection)
            if is_new and (lemma := projections.projection_sign(search, projection)):
                search.signs[projection] = lemma
            if lemma := search.signs.get(projection):
                yield from (lemma, infer("traced", lemma))


def of_statements(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """Traces, diagonal blocks and Schur complements of what is stated, and the order of inverses."""
    for lemma in list(search.orders):
        matrix = lemma.value
        if not matrix.shape.is_scalar:
            yield infer("traced", lemma)
        yield from _of_blocks(search, lemma)
        if all(sides(matrix)):
            yield inverses_reversed(search, lemma, *sides(matrix))
    inverses = [part.arguments[0] for part in search.within(goal, "pinv") if part.shape.is_square]
    for larger, smaller in islice(permutations(inverses, 2), 12):
        if larger.shape == smaller.shape and (gap := signs.nonnegative(search, larger - smaller)):
            yield inverses_reversed(search, gap, larger, smaller)


def _of_blocks(search: Search, lemma: Lemma) -> Iterator[Lemma]:
    matrix = lemma.value
    for p, q in permutations(partition_of(matrix), 2):
        for factor in (q, q - p * pseudo_inverse(p.T * matrix * p) * (p.T * matrix * q)):
            if lemma.is_strict and (unit := search.reduces(q.T * factor - eye(q.shape.cols))):
                yield infer("strict_sandwich", lemma, factor, q.T, unit)
            else:
                yield infer("sandwich", lemma, factor)


def inverses_reversed(search: Search, gap: Lemma, larger: Polynomial, smaller: Polynomial) -> Lemma | None:
    """From A ≥ B > 0: B⁻¹ − A⁻¹ = (A⁻¹ − B⁻¹)B(A⁻¹ − B⁻¹) + A⁻¹(A − B)A⁻¹ ≥ 0."""
    if not (sign := signs.positive(search, smaller)):
        return None
    a, b = pseudo_inverse(larger), pseudo_inverse(smaller)
    search.learn(infer("invertible", infer("added", gap, sign)))
    squares = infer("added", infer("sandwich", sign, a - b), infer("sandwich", gap, a))
    return signs.restated(search, squares, b - a, 1)


def variances(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """E (u − Eu)(u − Eu)ᵀ ≥ 0, for each u whose square has a moment in sight."""
    for moment in search.known("E"):
        core, *given = moment.arguments
        atoms, word = core.monomial
        half = spelt(atoms[::2]) * spelt(word[: len(word) // 2])
        if half * half.T == core:
            centred = (half - expectation(half, given)).T
            lemma = infer("expected", signs.square(centred), tuple(given))
            yield from (lemma, infer("traced", lemma))


def weighted_projections(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """For G = (uᵀWu + R)⁺ with W > 0 and R ≥ 0: N = W⁻¹ − uGuᵀ is NWN + uGRGuᵀ."""
    for inverse in search.within(goal, "pinv"):
        (matrix,) = inverse.arguments
        for (atoms, word), c in matrix.terms.items() if matrix.shape.rows == matrix.shape.cols != ONE else ():
            half = len(word) // 2
            u = spelt(word[len(word) - half :], matrix.shape.rows)
            if flipped(word[:half]) != word[len(word) - half :]:
                continue
            middle = (spelt(atoms) * spelt(word[half : len(word) - half], u.shape.rows)).scaled(c)
            weight = signs.positive(search, middle)
            if weight and (rest := signs.nonnegative(search, matrix - u.T * middle * u)):
                gap = pseudo_inverse(middle) - u * single(inverse) * u.T
                parts = infer("sandwich", weight, gap), infer("sandwich", rest, single(inverse) * u.T)
                yield signs.restated(search, infer("added", *parts), gap, 1)


def nested_ranges(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The squared difference of two projections, whose trace compares two ranks."""
    inverses = [part.arguments[0] for part in search.within(goal, "pinv") if not part.shape.is_scalar]
    onto = [p for m in inverses[:4] if not is_invertible(search, m) for p in projections.made_by(m)[2:]]
    for first, second in combinations(onto, 2):
        if first.shape == second.shape:
            lemma = signs.square(first - second)
            yield from (lemma, infer("traced", lemma))


def of_roots(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Roots keep the order."""
    for larger, smaller in islice(permutations(search.within(goal, "root"), 2), 6):
        (p,), (q,) = larger.arguments, smaller.arguments
        if (
            p.shape == q.shape
            and (gap := signs.nonnegative(search, p - q, strictly=True))
            and (sign := signs.nonnegative(search, q))
        ):
            yield infer("root_monotone", sign, gap)


def commuting_products(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """PQ = √P Q √P ≥ 0, for nonnegative P and Q that commute."""
    squares = [
        single(part)
        for part in dict.fromkeys(surface(goal))
        if part.shape.is_square and not part.shape.is_scalar
    ]
    gaps = [a - b for a, b in permutations(squares[:3], 2) if a.shape == b.shape]
    ordered = (lemma for lemma in of_statements(search, goal) if lemma and search.normal(lemma.value) in gaps)
    known = [
        *search.orders[:MAX_FACTORS],
        *filter(None, (signs.nonnegative(search, p) for p in squares)),
        *ordered,
    ]
    for first, second in islice(combinations(known, 2), MAX_PRODUCTS):
        p, q = first.value, second.value
        if p.shape != q.shape or len(p.terms) * len(q.terms) > MAX_PRODUCTS:
            continue
        if p.shape.is_scalar:
            if min(len(p.terms), len(q.terms)) > 1 or p.random():
                lemma = infer("scaled", first, second)
                yield from [lemma, infer("expected", lemma, ())] if p.random() else [lemma]
        elif commute := search.reduces(p * q - q * p):
            moved = infer("root_commutes", first, first, q, commute).times(root(p))
            squared = infer("root_squared", first).times(right=q)
            yield infer("added", infer("sandwich", second, root(p)), moved, -squared)


def tangents(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """log x ≤ x − 1, at arguments of logarithms, their ratios and reciprocals, and at exponentials."""
    arguments = [part.arguments[0] for part in search.within(goal, "log")]
    arguments += [single(part) for part in search.within(goal, "exp")]
    arguments += dets if len(dets := [single(part) for part in search.within(goal, "det")]) > 1 else []
    matrices = [part.arguments[0] for part in search.within(goal, "det")] if arguments else []
    points = [*arguments, *map(pseudo_inverse, arguments), *matrices]
    points += [a * pseudo_inverse(b) for a, b in islice(permutations(arguments, 2), 12)]
    products = [(pseudo_inverse(a), b) for a, b in islice(permutations(matrices, 2), 6) if a.shape == b.shape]
    for matrix in matrices:
        for (atoms, word), c in matrix.terms.items() if len(matrix.terms) == 1 else ():
            if len(word) > 1 and word[0].shape.is_square:
                products.append((single(word[0]), (spelt(atoms) * spelt(word[1:])).scaled(c)))
    for point in points:
        if sign := signs.positive(search, point, 1):
            tangent = infer("log_tangent", sign)
            yield from [tangent, infer("expected", tangent, ())] if point.random() else [tangent]
    for left, right in products:
        # AB has the eigenvalues of √A B √A.
        outer, inner = signs.positive(search, left), signs.positive(search, right)
        if outer and inner:
            half = root(left)
            unit = infer("two_sided", half, pseudo_inverse(half), infer("invertible", signs.root_sign(outer)))
            search.learn(
                infer("det_product", half, half)
                - infer("congruence", "det", half * half, infer("root_squared", outer))
            )
            yield infer("log_tangent", infer("strict_sandwich", inner, half, pseudo_inverse(half), unit))


def differences(search: Search, goal: Polynomial, longest: int) -> Iterator[Lemma]:
    """(au + bv)ᵀW(au + bv) for short words u and v in the goal's letters, and each weight W in sight."""
    stated = (part for rule in search.system.rules for part in rule.word if part.kind == "symbol")
    letters = [*surface(goal), *(stated if longest > 1 else ())]
    parts = list(dict.fromkeys(side for part in letters for side in (part, part.T)))
    words: list[Word] = [(), *((part,) for part in parts)]
    if longest > 1:
        words += [(a, b) for a in parts for b in parts if a.shape.cols == b.shape.rows != ONE]
    weights = [*map(signs.one, dict.fromkeys(part.shape.rows for part in parts)), *search.orders]
    weights += filter(None, (signs.nonnegative(search, single(p)) for p in parts if p.shape.is_square))
    multiples = ((1, -1), (1, 1), (1, -2), (2, -1)) if longest == 1 else ((1, -1),)

    def squares(weight: Lemma) -> Iterator[Lemma]:
        size = weight.value.shape.rows
        forms = dict.fromkeys(search.normal(spelt(word, size)) for word in words)
        factors = [form for form in forms if form and form.shape.rows == size]
        pairs = (pair for pair in combinations(factors, 2) if pair[0].shape == pair[1].shape)
        mixed = (u.scaled(a) + v.scaled(b) for u, v in pairs for a, b in multiples)
        plain = (
            signs.sandwiched(search, weight, w, strictly=True)
            for w in words
            if spelt(w, size).shape.rows == size
        )
        return chain(plain, (infer("sandwich", weight, factor) for factor in mixed))

    for lemma in islice(chain.from_iterable(map(squares, weights)), MAX_DIFFERENCES):
        lemma = infer("traced", lemma) if goal.shape.is_scalar else lemma
        if lemma.value.shape == goal.shape:
            search.settled(lemma.value)
            yield lemma
