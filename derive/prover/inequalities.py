"""Sources of nonnegative polynomials. Each classical inequality is derived here from squares."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations
from typing import cast

from derive.kernel.expectations import expectation
from derive.kernel.functions import pseudo_inverse, root
from derive.kernel.polynomials import (
    Letter,
    Polynomial,
    Word,
    eye,
    flipped,
    junctions,
    single,
    spelt,
    surface,
)
from derive.kernel.selectors import fresh_units, injection, units
from derive.language import Size
from derive.prover import signs
from derive.prover.inverses import is_invertible
from derive.prover.lemmas import Lemma, infer
from derive.prover.search import Search
from derive.prover.traces import spellings

MAX_DIFFERENCES = 300


def projections(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The projections that pseudo-inverses make, and their traces, which bound ranks."""
    for inverse in search.known("pinv"):
        (matrix,) = inverse.arguments
        if matrix.shape.is_scalar or is_invertible(search, matrix):
            continue
        for projection in signs.projections(matrix):
            is_new = projection not in search.signs and search.first_time("projection", projection)
            if is_new and (lemma := signs.projection_sign(search, projection)):
                search.signs[projection] = lemma
            if lemma := search.signs.get(projection):
                yield from (lemma, infer("traced", lemma))


def of_statements(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """Traces, diagonal blocks and Schur complements of what is stated, and the order of inverses."""
    for lemma in list(search.orders):
        matrix = lemma.value
        if not matrix.shape.is_scalar:
            yield infer("traced", lemma)
        for block in [part for part in matrix.letters() if part.kind == "block"][:1]:
            parts = cast(tuple[tuple[Size, ...], int], block.label)[0]
            for p, q in permutations([injection(parts, place) for place in range(len(parts))], 2):
                if p.shape.rows == matrix.shape.rows:
                    for factor in (q, q - p * pseudo_inverse(p.T * matrix * p) * (p.T * matrix * q)):
                        unit = search.reduces(q.T * factor - eye(q.shape.cols))
                        is_strict = lemma.is_strict and unit
                        yield (
                            infer("strict_sandwich", lemma, factor, q.T, unit)
                            if is_strict
                            else infer("sandwich", lemma, factor)
                        )
        if all(signs.sides(matrix)):
            yield inverses_reversed(search, lemma, *signs.sides(matrix))
    inverses = [part.arguments[0] for part in search.within(goal, "pinv") if part.shape.is_square]
    for larger, smaller in islice(permutations(inverses, 2), 12):
        if larger.shape == smaller.shape and (gap := signs.nonnegative(search, larger - smaller)):
            yield inverses_reversed(search, gap, larger, smaller)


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


def eigenvalues(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """P ≤ (tr P)I, for each nonnegative P whose trace is in the goal."""
    for atom in dict.fromkeys(part for part in goal.letters() if part.word):
        for word in spellings(atom):
            half = len(word) // 2
            matrix = spelt(word[half:]) * spelt(word[:half]) if junctions(word) else spelt(word)
            if sign := signs.nonnegative(search, matrix):
                yield infer("below_trace", sign)


def cauchy_schwarz(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """⟨u, v⟩² ≤ ⟨u, u⟩⟨v, v⟩, since a Gram matrix has no negative determinant."""
    rooted = (atoms for part in search.within(goal, "root") for atoms, _ in part.arguments[0].terms)
    squared = (
        atom for atoms in (*(a for a, _ in goal.terms), *rooted) for atom in atoms if atoms.count(atom) > 1
    )
    for atom in dict.fromkeys(squared):
        for gram in _gram_matrices(search, atom):
            yield infer("added", infer("det_sign", gram), -infer("det_expanded", gram.value))


def _gram_matrices(search: Search, atom: Letter) -> Iterator[Lemma]:
    first, second = (unit.T for unit in units(Size.of(2)))
    if atom.kind == "E":
        core, *given = atom.arguments
        atoms = core.monomial[0]
        for cut in range(len(atoms)):
            gram = signs.square(spelt(atoms[:cut]) * first + spelt(atoms[cut:]) * second)
            yield infer("expected", gram, tuple(given))
        for gram in _gram_matrices(search, atoms[0]) if len(atoms) == 1 else ():
            yield infer("expected", gram, tuple(given))
    for word in spellings(atom)[:1] if atom.word else ():
        (col,), indices = fresh_units([word[-1].shape.cols], atom.leaves)
        for cut in range(bool(junctions(word)), len(word)):
            size = word[cut].shape.rows
            u, v = spelt(flipped(word[:cut]), size) * col, spelt(word[cut:]) * col
            pairs = [(signs.one(size), v)]
            if word[cut].shape.is_square and (middle := signs.nonnegative(search, single(word[cut]))):
                pairs.append((middle, spelt(word[cut + 1 :], size) * col))
            definite = [
                lemma for lemma in search.orders if lemma.is_strict and lemma.value.shape.rows == size
            ]
            pairs += [(lemma, pseudo_inverse(lemma.value) * v) for lemma in definite]
            for weight, other in pairs:
                yield infer("summed", infer("sandwich", weight, u * first + other * second), *indices)
            for lemma in definite:
                swapped = pseudo_inverse(lemma.value) * u * first + v * second
                yield infer("summed", infer("sandwich", lemma, swapped), *indices)


def tangents(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """log x ≤ x − 1, at arguments of logarithms, their ratios and reciprocals, and at exponentials."""
    arguments = [part.arguments[0] for part in search.within(goal, "log")]
    arguments += [single(part) for part in search.within(goal, "exp")]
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
            yield infer("log_tangent", sign)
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


def differences(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """(u − cv)ᵀW(u − cv) for short words u and v in the goal's letters, and each weight W in sight."""
    parts = list(dict.fromkeys(p for part in surface(goal) for p in (part, part.T) if not part.meets))
    words: list[Word] = [(), *((part,) for part in parts)]
    words += [
        (a, b)
        for a in parts
        for b in parts
        if a.shape.cols == b.shape.rows and a.shape.rows == b.shape.rows and not a.shape.is_scalar
    ]
    weights = [
        *search.orders,
        *filter(None, (signs.nonnegative(search, single(p)) for p in parts if p.shape.is_square)),
    ]
    weights = [*(signs.one(size) for size in dict.fromkeys(part.shape.rows for part in parts)), *weights]

    def all_squares() -> Iterator[Lemma]:
        for longest in (1, 2):
            for weight in weights:
                size = weight.value.shape.rows
                forms = (search.normal(spelt(word, size))[0] for word in words if len(word) <= longest)
                factors = [form for form in dict.fromkeys(forms) if form and form.shape.rows == size]
                yield from (infer("sandwich", weight, u) for u in factors if longest == 2)
                for u, v in combinations(factors, 2):
                    for a, b in ((1, -1), (1, 1), (1, -2), (2, -1)) if longest == 1 else ((1, -1),):
                        if u.shape == v.shape:
                            yield infer("sandwich", weight, u.scaled(a) + v.scaled(b))

    for lemma in islice(all_squares(), MAX_DIFFERENCES):
        yield infer("traced", lemma) if goal.shape.is_scalar else lemma
