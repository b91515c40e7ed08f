"""The squares that the author wrote. Multiplying out would hide them, so they are recorded first."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, pairwise, permutations

from derive import language as L
from derive.kernel import (
    Polynomial,
    Random,
    diagonal_matrix,
    expectation,
    fresh_units,
    index,
    kronecker,
    lower,
    product,
    pseudo_inverse,
    root,
)
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.inequalities.gram import gram_matrix, nonnegative_minor

MAX_FACTORS = 9
MAX_PAIRS = 6


def record_squares(search: Search, statement: L.Statement, random: Random) -> None:
    shown: dict[L.Node, Lemma] = {}
    for part in statement.parts:
        match part:
            case L.Inner(left, right):
                lemma = _sandwich(search, [lower(f, random) for f in (left.T, *_factors(right))])
                lemma = lemma and infer("traced", lemma)
            case L.Norm(of):
                lemma = infer("traced", signs.square(lower(of, random)))
                search.signs[lemma.value], lemma = lemma, None
            case L.Product() if part.shape.is_square:
                lemma = _sandwich(search, [lower(f, random) for f in _factors(part) if not f.shape.is_scalar])
            case L.Power(base, L.Number(k)) if k % 2 == 0 and base.shape.is_scalar:
                lemma = _sandwich(search, [lower(base, random) ** int(k / 2)] * 2)
            case L.Expectation(of, given) if of in shown:
                lemma = infer("expected", shown[of], tuple(lower(term, random) for term in given))
            case L.Trace(of) if of in shown:
                lemma = infer("traced", shown[of])
            case L.IndexedSum(body, L.Index() as i) if body in shown and i.extent != L.ONE:
                lemma = infer("summed", shown[body], index(i.name, i.extent))
            case L.Kronecker(left, right) | L.Hadamard(left, right) if (
                part.shape.is_square and left.shape.is_square
            ):
                lemma = _entrywise(search, part, lower(left, random), lower(right, random))
                lemma = signs.restated(search, lemma, lower(part, random), 1)
            case _:
                lemma = None
        if lemma:
            shown[part] = lemma
    search.inequalities += [*shown.values(), *_between_random_vectors(statement, random)]


def _entrywise(search: Search, term: L.Term, left: Polynomial, right: Polynomial) -> Lemma | None:
    """A ⊗ B is the square of √A ⊗ √B, and A ∘ B is Σₖ DₖBDₖ, where Dₖ holds column k of √A."""
    if not signs.nonnegative(search, left) or not (second := signs.nonnegative(search, right)):
        return None
    if isinstance(term, L.Kronecker):
        return signs.square(kronecker(root(left), root(right)))
    (col,), indices = fresh_units([left.shape.cols], left.leaves() | right.leaves())
    return infer("summed", infer("sandwich", second, diagonal_matrix(root(left) * col)), *indices)


def _between_random_vectors(statement: L.Statement, random: Random) -> Iterator[Lemma]:
    """For u and v in written moments: the mean squares of u − v, and of u less its best multiple of v."""
    vectors, has_inverse = [], any(isinstance(part, L.Inverse | L.PseudoInverse) for part in statement.parts)
    for part in statement.parts:
        match part:
            case L.Expectation(L.Product((left, L.Transpose(right))), ()) if (
                left.shape.is_column and right.shape.is_column
            ):
                vectors += [lower(left, random), lower(right, random)]
            case L.Expectation(L.Inner(left, _) | L.Power(left, L.Number(2)), ()) if left.shape.is_column:
                vectors.append(lower(left, random))
    for u, v in islice(permutations(dict.fromkeys(vectors), 2), MAX_PAIRS):
        if u.shape == v.shape:
            gap = infer("expected", signs.square((u - v).T), ())
            yield from (gap, infer("traced", gap))
        if u.shape.is_scalar and v.shape.is_scalar:
            yield nonnegative_minor(infer("expected", gram_matrix(signs.one(), u, v), ()))
        elif has_inverse:
            best = expectation(u * v.T) * pseudo_inverse(expectation(v * v.T))
            yield infer("expected", signs.square((u - best * v).T), ())


def _factors(term: L.Term) -> list[L.Term]:
    return list(term.factors) if isinstance(term, L.Product) else [term]


def _sandwich(search: Search, factors: list[Polynomial]) -> Lemma | None:
    """The sign of the product, if it is uᵀWu with u a sum."""
    is_chain = all(a.shape.cols == b.shape.rows for a, b in pairwise(factors))
    for start in range(len(factors) - 1, 0, -1) if is_chain and len(factors) <= MAX_FACTORS else ():
        left = product(*factors[:start]).T
        for end in range(start, len(factors)) if len(left) > 1 else ():
            if left == product(*factors[end:]):
                if start == end:
                    return signs.square(left)
                if weight := signs.nonnegative(search, product(*factors[start:end]), effort=1):
                    return infer("sandwich", weight, left)
    return None
