"""The triangle inequality, for any number of vectors, for a sum over an index and for a mean.

To bound ‖u‖, multiply by it: ‖u‖² is a sum of inner products ⟨u, v⟩, and each is at most ‖u‖‖v‖.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derive import language as L
from derive.kernel import Polynomial, lower, root, trace
from derive.prover.engine.forms import terms_of, without
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.inequalities import cone
from derive.prover.tactics.inequalities.gram import gram_matrix, nonnegative_minor

MAX_NORMS = 8


def by_inner_products(search: Search, claim: L.Claim, goal: Polynomial) -> Lemma | None:
    """For the goal S − c‖u‖, with one norm that has a minus sign."""
    negative = [t for t in terms_of(goal) if t.terms[t.monomial] < 0 and search.within(t, "root")]
    if len(negative) != 1 or not goal.shape.is_scalar:
        return None
    smaller, vectors = -negative[0], _written_vectors(claim)
    for u in vectors if vectors[1:] else ():
        length = root(trace(u.T * u))
        if len(length) != 1 or without(smaller.monomial[0], length.monomial[0]) is None:
            continue
        bounds = [each for v in vectors if v != u for side in (v, -v) for each in _bounds(u, side)]
        larger = goal + smaller
        product = cone.combination(search, smaller * goal, False, 0, bounds)
        if product and (sign := signs.nonnegative(search, larger)):
            # S² − (c‖u‖)² = (S − c‖u‖)² + 2c‖u‖(S − c‖u‖)
            return _unsquared(sign, smaller, infer("added", signs.square(goal), product, product))
    return None


def _written_vectors(claim: L.Claim) -> list[Polynomial]:
    found = []
    for statement in (claim.statement, *(each for each in claim.given if isinstance(each, L.Relation))):
        with suppress(L.Unsupported):
            norms = (part for part in claim.unfold(statement).parts if isinstance(part, L.Norm))
            found += [lower(norm.of, claim.random) for norm in norms]
    return [*dict.fromkeys(found)][:MAX_NORMS]


def _bounds(u: Polynomial, v: Polynomial) -> Iterator[Lemma]:
    """‖u‖‖v‖ ≥ ⟨u, v⟩, also summed over the indices of v and averaged over its outcomes."""
    if u.shape != v.shape:
        return
    first, second = (infer("traced", signs.square(each)) for each in (u, v))
    lengths = infer("scaled", signs.root_sign(first), signs.root_sign(second))
    squares = infer("root_squared", first).times(root(second.value) ** 2)
    squares += infer("root_squared", second).times(first.value)
    minor = nonnegative_minor(gram_matrix(signs.one(u.shape.rows), u, v))
    inner = trace(u.T * v)
    if (gap := infer("added", minor, squares)).value != lengths.value**2 - inner**2:
        return
    yield (bound := _unsquared(lengths, inner, gap))
    if indices := sorted(leaf for leaf in v.leaves() - u.leaves() if leaf.kind == "index"):
        yield infer("summed", bound, *indices)
    if v.random() and not u.random():
        yield infer("expected", bound, ())


def _unsquared(sign: Lemma, smaller: Polynomial, gap: Lemma) -> Lemma:
    """From a ≥ 0 and a² − b² ≥ 0: a − b ≥ 0."""
    ordered = infer("loewner_heinz", signs.square(smaller), gap)
    return infer("added", ordered, infer("root_bound", smaller), -infer("root_of_square", sign))
