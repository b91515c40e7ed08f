"""Projections, and the equations that follow from signs: only zero has a square that vanishes."""

from __future__ import annotations

from derive.kernel.functions import pseudo_inverse, root
from derive.kernel.polynomials import (
    Polynomial,
    eye,
    single,
    trace,
)
from derive.language import ONE
from derive.prover.lemmas import Lemma, infer
from derive.prover.search import Search
from derive.prover.signs import restated, square


def made_by(matrix: Polynomial) -> list[Polynomial]:
    """Those on the two null spaces of the matrix, then those on its two ranges."""
    onto = [matrix * pseudo_inverse(matrix), pseudo_inverse(matrix) * matrix]
    return [*(eye(p.shape.rows) - p for p in onto), *onto]


def orthonormal(search: Search) -> list[Polynomial]:
    """The symbols in sight that are not square, and whose columns are known to be orthonormal."""
    symbols = [part for part in search.known("symbol") if not part.shape.is_square]
    bases = (single(side) for part in symbols for side in (part, part.T) if side.shape.rows != ONE)
    return [basis for basis in bases if not search.normal(basis.T * basis - eye(basis.shape.cols))]


def projection_sign(search: Search, projection: Polynomial) -> Lemma | None:
    return restated(search, square(projection), projection, 1)


def zero_by_trace(search: Search, sign: Lemma | None, traced: Lemma | None = None) -> Lemma | None:
    traced = traced or (sign and search.vanishes(trace(sign.value)))
    return sign and traced and infer("vanishing", sign, -traced)


def zero_by_square(side: Polynomial, traced: Lemma) -> Lemma:
    """From tr NᵀN = 0: N = 0, since N = N⁺ᵀ NᵀN."""
    gram = infer("vanishing", square(side), -traced)
    return (
        gram.times(pseudo_inverse(side).T)
        - infer("penrose", side, 2).times(right=side)
        - infer("penrose", side, 0)
    )


def null_space(search: Search, part: Lemma, null: Polynomial, rest: Lemma) -> Lemma | None:
    """From P ≥ 0, R ≥ 0 and NᵀPN + R = 0: PN = 0."""
    own = infer("sandwich", part, null)
    if not (whole := search.vanishes(own.value + rest.value)):
        return None
    vanished = infer("vanishing", own, infer("traced", infer("added", rest, -whole)))
    squared, half = infer("root_squared", part), root(part.value)
    side = zero_by_square(half * null, infer("traced", vanished + squared.times(null.T, null)))
    return side.times(half) - squared.times(right=null)
