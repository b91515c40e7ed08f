"""Sources of nonnegative polynomials. Each classical inequality is derived here from squares."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations, islice, permutations

from derive.kernel import Polynomial, expectation, eye, from_word, outer_letters, pseudo_inverse, root, single
from derive.prover.engine.forms import as_sandwich, sides, terms_of
from derive.prover.engine.lemmas import Lemma, infer, with_mean
from derive.prover.engine.search import Search
from derive.prover.tactics import projections, signs

MAX_PAIRS = 12
MAX_FACTORS = 6
MAX_PRODUCTS = 30


def of_statements(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """The trace of each stated inequality, and the order of the inverses of its sides."""
    for lemma in list(search.inequalities):
        if not lemma.value.shape.is_scalar:
            yield infer("traced", lemma)
        if all(sides(lemma.value)):
            yield inverses_reversed(search, lemma, *sides(lemma.value))


def compressions(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Each stated inequality on the span of orthonormal columns, and on its complement."""
    for basis in projections.orthonormal(search):
        for lemma in search.inequalities[:MAX_FACTORS]:
            if lemma.value.shape.rows == basis.shape.rows:
                inside = signs.sandwiched(search, lemma, basis.monomial[1], strictly=True)
                outside = infer("sandwich", lemma, eye(basis.shape.rows) - basis * basis.T)
                yield from (inside, outside, infer("traced", inside), infer("traced", outside))


def of_inverses(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """Inversion reverses the order, and it is convex: B⁻¹ ≥ 2A⁻¹ − A⁻¹BA⁻¹."""
    matrices = [part.arguments[0] for part in search.within(goal, "pinv") if part.shape.is_square]
    if len(matrices) < 2:
        return
    # An inverse is a letter only up to its sign.
    definite = [s for m in matrices if (s := signs.positive(search, m, 1) or signs.positive(search, -m, 1))]
    for first, second in islice(permutations(definite, 2), MAX_PAIRS):
        larger, smaller = first.value, second.value
        if larger.shape != smaller.shape:
            continue
        # A difference of inverses, as in a Riccati equation, needs this tactic again.
        is_nested = all(search.within(side, "pinv") for side in sides(larger - smaller))
        if gap := signs.try_nonnegative(search, larger - smaller, 2 if is_nested else 1):
            yield inverses_reversed(search, gap, larger, smaller)
        elif not larger.shape.is_scalar or smaller.random():
            yield from with_mean(infer("sandwich", second, pseudo_inverse(larger) - pseudo_inverse(smaller)))


def inverses_reversed(search: Search, gap: Lemma, larger: Polynomial, smaller: Polynomial) -> Lemma | None:
    """From A ≥ B > 0: B⁻¹ − A⁻¹ = (A⁻¹ − B⁻¹)B(A⁻¹ − B⁻¹) + A⁻¹(A − B)A⁻¹ ≥ 0."""
    if not (sign := signs.positive(search, smaller, 1)):
        return None
    a, b = pseudo_inverse(larger), pseudo_inverse(smaller)
    search.learn(infer("invertible", infer("added", gap, sign)))
    squares = infer("added", infer("sandwich", sign, a - b), infer("sandwich", gap, a))
    return signs.restated(search, squares, b - a, 1)


def variances(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """E (u − Eu)(u − Eu)ᵀ ≥ 0, for each u for which E uuᵀ is a known letter."""
    for moment in search.known("E"):
        core, *given = moment.arguments
        atoms, word = core.monomial
        half = from_word(atoms[::2]) * from_word(word[: len(word) // 2])
        if half * half.T == core:
            centred = (half - expectation(half, given)).T
            lemma = infer("expected", signs.square(centred), tuple(given))
            yield from (lemma, infer("traced", lemma))


def weighted_projections(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    """Bounds on each inverse G = (uᵀWu + R)⁺ in the goal, where W ≥ 0 and R ≥ 0."""
    for inverse in search.within(goal, "pinv"):
        (matrix,) = inverse.arguments
        for term in terms_of(matrix) if matrix.shape.is_square else ():
            middle, u = as_sandwich(term)
            weight = None if u.shape.is_scalar else signs.nonnegative(search, middle, strictly=True)
            if weight and (rest := signs.nonnegative(search, matrix - term, strictly=True)):
                parts = u, weight, rest, single(inverse)
                yield from (
                    _definite_hat(search, *parts) if weight.is_strict else [_semidefinite_hat(search, *parts)]
                )


def _definite_hat(
    search: Search, u: Polynomial, weight: Lemma, rest: Lemma, inverse: Polynomial
) -> Iterator[Lemma | None]:
    """With W > 0: N = W⁻¹ − uGuᵀ is NWN + uGRGuᵀ, and W⁻¹ − 4uGRGuᵀ is a square too."""
    w, hat = weight.value, u * inverse * u.T
    gap = pseudo_inverse(w) - hat
    squares = infer("added", infer("sandwich", weight, gap), infer("sandwich", rest, inverse * u.T))
    bound = signs.restated(search, squares, gap, 1)
    if rest.value:
        yield infer("sandwich", weight, gap - hat)
    if bound and rest.is_strict:
        # By Woodbury's identity N has an inverse, so it is definite.
        undo = infer("added", weight, infer("sandwich", signs.of_inverse(rest), u.T * w))
        if unit := search.vanishes(undo.value * gap - eye(w.shape.rows), 1):
            bound = (
                signs.restated(search, infer("strict_sandwich", undo, gap, undo.value, unit), gap) or bound
            )
    yield bound


def _semidefinite_hat(
    search: Search, u: Polynomial, weight: Lemma, rest: Lemma, inverse: Polynomial
) -> Lemma | None:
    """With K = GuᵀW: W − WuK = (I − uK)ᵀW(I − uK) + KᵀRK, which is Joseph's form."""
    gain = inverse * u.T * weight.value
    kept = eye(u.shape.rows) - u * gain
    squares = infer("added", infer("sandwich", weight, kept), infer("sandwich", rest, gain))
    return signs.restated(search, squares, weight.value * kept, 1)


def of_roots(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Roots keep the order."""
    for larger, smaller in islice(permutations(search.within(goal, "root"), 2), MAX_PAIRS // 2):
        (p,), (q,) = larger.arguments, smaller.arguments
        if (
            p.shape == q.shape
            and (gap := signs.nonnegative(search, p - q, strictly=True))
            and (sign := signs.nonnegative(search, q))
        ):
            yield infer("loewner_heinz", sign, gap)


def commuting_products(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """PQ = √P Q √P ≥ 0, for nonnegative P and Q that commute."""
    squares = [
        single(part)
        for part in dict.fromkeys(outer_letters(goal))
        if part.shape.is_square and not part.shape.is_scalar
    ]
    gaps = [a - b for a, b in permutations(squares[:3], 2) if a.shape == b.shape]
    ordered = (
        lemma
        for lemma in chain(of_statements(search, goal), of_inverses(search, goal))
        if lemma and search.normal(lemma.value) in gaps
    )
    known = [
        *search.inequalities[:MAX_FACTORS],
        *filter(None, (signs.nonnegative(search, p) for p in squares)),
        *ordered,
    ]
    for first, second in islice(combinations(known, 2), MAX_PRODUCTS):
        p, q = first.value, second.value
        if p.shape != q.shape or len(p) * len(q) > MAX_PRODUCTS:
            continue
        if p.shape.is_scalar:
            if min(len(p), len(q)) > 1 or p.random():
                yield from with_mean(infer("scaled", first, second))
        elif commute := search.reduces(p * q - q * p):
            moved = infer("root_commutes", first, first, q, commute).times(root(p))
            squared = infer("root_squared", first).times(right=q)
            yield infer("added", infer("sandwich", second, root(p)), moved, -squared)
