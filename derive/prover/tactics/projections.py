"""Projections, and the equations that follow from signs, such as N = 0 from NᵀN = 0."""

from __future__ import annotations

from typing import NamedTuple

from derive.kernel import Polynomial, eye, pseudo_inverse, root, single
from derive.language import ONE
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics.signs import square
from derive.session import cached


class Projection(NamedTuple):
    """An orthogonal projection P, with the lemma that PᵀP = P."""

    value: Polynomial
    squared: Lemma

    @staticmethod
    def onto(matrix: Polynomial) -> Projection:
        inverse = pseudo_inverse(matrix)
        return Projection(matrix * inverse, fixes_range(matrix).times(right=inverse))

    @property
    def complement(self) -> Projection:
        return Projection(eye(self.value.shape.rows) - self.value, self.squared.T)

    @property
    def sign(self) -> Lemma:
        return infer("added", square(self.value), -self.squared)

    def bound(self, matrix: Polynomial, kept: Lemma) -> Lemma:
        """From PᵀC = C: tr P − rank C = ‖P − CC⁺‖² ≥ 0."""
        own = Projection.onto(matrix)
        crossed = kept.times(right=pseudo_inverse(matrix)).scaled(2)
        gap = square(self.value - own.value)
        return infer("added", infer("traced", gap), infer("traced", crossed - self.squared - own.squared))

    def extended(self, matrix: Polynomial) -> tuple[Projection, Lemma, Lemma]:
        """T, onto the range of P and that of (I − P)C, with the lemmas that TᵀP = P and TᵀC = C."""
        outside = self.complement.value * matrix
        more, apart = Projection.onto(outside), -self.squared.T.times(right=matrix)
        crossed = apart.times(right=pseudo_inverse(outside))
        own = self.squared + crossed.T
        both = Projection(self.value + more.value, own + crossed + more.squared)
        return both, own, own.times(right=matrix) + apart + fixes_range(outside)


def fixes_range(matrix: Polynomial) -> Lemma:
    """(AA⁺)ᵀA = A."""
    return infer("penrose", matrix, 2).times(right=matrix) + infer("penrose", matrix, 0)


@cached(1 << 8)
def of_matrix(matrix: Polynomial) -> tuple[Projection, ...]:
    """The projections onto the two null spaces of the matrix, then those onto its two ranges."""
    onto = Projection.onto(matrix.sorted()), Projection.onto(pseudo_inverse(matrix))
    return *(projection.complement for projection in onto), *onto


def orthonormal(search: Search) -> list[Polynomial]:
    """The known symbols that are not square, and whose columns are known to be orthonormal."""
    symbols = [part for part in search.known("symbol") if not part.shape.is_square]
    bases = (single(side) for part in symbols for side in (part, part.T) if side.shape.rows != ONE)
    return [basis for basis in bases if not search.normal(basis.T * basis - eye(basis.shape.cols))]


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
