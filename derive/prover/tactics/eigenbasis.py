"""Proofs in an orthonormal basis of eigenvectors, where a claim about matrices becomes one about numbers.

With u the i-th vector, Mu = mu gives f(M)u = f(m)u. A matrix is zero if it takes each u to zero, and a
trace is a sum over i.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from derive.kernel import (
    Letter,
    Polynomial,
    determinant,
    eigenvalues,
    eigenvectors,
    eye,
    from_size,
    from_terms,
    from_word,
    index,
    is_unit,
    junctions,
    open_sum,
    outer_letters,
    pseudo_inverse,
    single,
    substituted,
    summed,
    trace,
)
from derive.language import SCALAR
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.spectra import symmetry

MAX_BASES = 3
_FUNCTIONS = ("pinv", "root", "power", "expm", "logm", "det")


def by_eigenbasis(search: Search, goal: Polynomial) -> Lemma | None:
    """A lemma that the goal is zero."""
    for basis in _bases(search, goal):
        with search.budget.at_most(search.budget.left // 3):
            if lemma := _Basis(search, basis, goal).vanishing(goal):
                return lemma
    return _by_bounds(search, goal)


def sign_in_eigenbasis(search: Search, goal: Polynomial) -> Lemma | None:
    """A lemma that the goal is nonnegative."""
    for basis in _bases(search, goal):
        with search.budget.at_most(search.budget.left // 4):
            if lemma := _Basis(search, basis, goal).sign(goal):
                return lemma
    return None


def _by_bounds(search: Search, goal: Polynomial) -> Lemma | None:
    """An equation between extreme eigenvalues is two inequalities."""
    if goal.shape.is_scalar and search.within(goal, "eig"):
        with search.budget.at_most(search.budget.left // 2):
            above = signs.nonnegative(search, goal, effort=2)
            below = above and signs.nonnegative(search, -goal, effort=2)
            return below and infer("vanishing", above, below)
    return None


def _bases(search: Search, goal: Polynomial) -> list[Polynomial]:
    """Those that the goal speaks of: by eigenvalues, or by an orthogonal matrix beside a diagonal one."""
    spectra = [part for kind in ("eig", "logm") for part in search.within(goal, kind)]
    if not spectra and not (search.known("sum") or search.within(goal, "sum")):
        return []
    if not spectra:  # a stated equation may give a matrix its factors
        rest = search.normal(goal)
        spectra = search.within(rest, "eig")
        symbols = dict.fromkeys(part for each in (goal, rest) for part in search.within(each, "symbol"))
        squares = (single(part) for part in symbols if part.shape.is_square and not part.shape.is_scalar)
        stated = [each for each in squares if not search.normal(each.T * each - eye(each.shape.rows))]
    else:
        stated = []
    own = [eigenvectors(part.arguments[0]) for part in spectra if symmetry(search, part.arguments[0])]
    return [*dict.fromkeys([*own, *stated])][:MAX_BASES]


class _Basis:
    def __init__(self, search: Search, basis: Polynomial, goal: Polynomial) -> None:
        self._search, self._basis, self._size = search, basis, basis.shape.rows
        self._index = index(f"#basis of {self._size}", self._size)
        self._position = single(self._index)
        self._vector = basis * self._position
        search.explore([self._index])
        letter = next(basis.letters())
        if letter.kind == "basis":
            (matrix,) = letter.arguments
            search.explore(eigenvalues(matrix).letters())
            if symmetric := symmetry(search, matrix):
                self._learn(infer("eigenvector", matrix, symmetric, self._position))
        rest = search.saturated(goal)
        for part in dict.fromkeys([*search.known("sum"), *search.within(rest, "sum")]):
            for side in dict.fromkeys((part, part.T)) if part.shape == basis.shape else ():
                self._learn(infer("merged", single(side) * self._position))
        letters = (part for each in (goal, rest) for kind in _FUNCTIONS for part in search.within(each, kind))
        for part in sorted(set(letters)):  # inner ones first
            if part.arguments[0].shape == basis.shape:
                for vector in (self._position, self._vector):
                    self._of_function(part, vector)

    def _learn(self, lemma: Lemma) -> None:
        self._search.learn(lemma)
        self._search.learn(lemma.T)

    def _value(self, matrix: Polynomial, vector: Polynomial) -> tuple[Polynomial, Lemma] | None:
        """The number m with Mu = mu, and that lemma."""
        image, word = self._search.saturated(matrix * vector), vector.monomial[1]
        if any(own != word for _, own in image.terms):
            return None
        value = from_terms(SCALAR, {(atoms, ()): c for (atoms, _), c in image.terms.items()})
        lemma = self._search.reduces(matrix * vector - value * vector)
        return (value, lemma) if lemma else None

    def _of_function(self, part: Letter, vector: Polynomial) -> None:
        search, (matrix,) = self._search, part.arguments
        if not (found := self._value(matrix, vector)):
            return
        value, lemma = found
        if part.kind == "det":
            search.learn(self._determinant(matrix, lemma) if vector == self._vector else None)
        elif part.kind in ("root", "logm"):
            is_strict = part.kind == "logm"
            left, right = (
                signs.nonnegative(search, m, strictly=is_strict, effort=1) for m in (matrix, value)
            )
            if part.kind == "root" and left and right:
                self._learn(infer("root_commutes", left, right, vector, lemma))
            elif signs.suffices(left, True) and signs.suffices(right, True):
                self._learn(infer("logm_commutes", left, vector, right, lemma))
        elif turned := search.reduces(matrix.T * vector - value * vector):
            for side, own, other in ((matrix, lemma, turned), (matrix.T, turned, lemma)):
                more = {"pinv": (other,), "power": (part.label,), "expm": ()}[part.kind]
                rule = {"pinv": "inverse_commutes", "power": "powers_commute", "expm": "expm_commutes"}
                self._learn(infer(rule[part.kind], side, vector, value, own, *more))

    def _determinant(self, matrix: Polynomial, eigenvector: Lemma) -> Lemma | None:
        """From MQ = QD: det M = det D."""
        basis, own = self._basis, determinant(self._basis)
        moved = infer("summed", eigenvector.times(right=self._position.T), self._index)
        value = cast(tuple[Polynomial, Lemma], self._value(matrix, self._vector))[0]
        diagonal = summed(value * self._position * self._position.T, [self._index])
        if not (orthogonal := self._search.reduces(basis.T * basis - eye(self._size))):
            return None
        scaled = infer("congruence", "det", matrix * basis, moved) + infer("det_product", basis, diagonal)
        scaled -= infer("det_product", matrix, basis)
        unit = infer("congruence", "det", basis.T * basis, orthogonal) - infer("det_product", basis.T, basis)
        return scaled.times(own) - unit.times(determinant(matrix) - determinant(diagonal))

    def vanishing(self, goal: Polynomial) -> Lemma | None:
        search, vector = self._search, self._vector
        if lemma := search.vanishes(goal):
            return lemma
        rest = search.normal(goal)
        if goal.shape.is_scalar:
            if search.within(rest, "det") and (lemma := search.vanishes(goal, 1)):
                return lemma
            each = search.vanishes(self._summand(search.normal(goal)), 1)
        elif rest.shape.cols == self._size:
            each = search.vanishes(rest * vector, 1)
            each = each and each.times(right=vector.T)
        elif rest.shape.rows == self._size:
            each = search.vanishes(vector.T * rest, 1)
            each = each and each.times(vector)
        else:
            return None
        whole = each and infer("summed", each, self._index)
        gap = whole and search.vanishes(goal - whole.value, 1)
        return whole and gap and whole + gap

    def sign(self, goal: Polynomial) -> Lemma | None:
        search, rest = self._search, self._search.saturated(goal)
        if goal.shape.is_scalar:
            each = self._sign(search.saturated(summand := self._summand(rest)))
            each = signs.restated(search, each, summand)
        elif goal.shape == self._basis.shape and (found := self._value(rest, self._vector)):
            each = self._sign(found[0])
            each = each and infer("scaled", each, signs.square(self._vector.T))
            each = signs.restated(search, each, rest * self._vector * self._vector.T)
        else:
            return None
        return signs.restated(search, each and infer("summed", each, self._index), goal, 1)

    def _sign(self, value: Polynomial) -> Lemma | None:
        """The square of a coordinate is set apart, so that what is left is about eigenvalues alone."""
        for atom in dict.fromkeys(value.letters()):
            if atom.word and all(atoms.count(atom) == 2 for atoms, _ in value.terms):
                terms = {
                    (tuple(a for a in atoms if a != atom), ()): c for (atoms, _), c in value.terms.items()
                }
                inner = self._sign(from_terms(SCALAR, terms))
                return inner and infer("scaled", signs.square(single(atom)), inner)
        return signs.nonnegative(self._search, value, effort=2)

    def _summand(self, scalar: Polynomial) -> Polynomial:
        """A polynomial whose sum over the basis is the scalar."""

        def of_term(term: Polynomial) -> Polynomial:
            atoms = term.monomial[0]
            ways = [
                (atom.kind == "dimension", self._roughness(way), from_word(atoms[:k] + atoms[k + 1 :]) * way)
                for k, atom in enumerate(atoms)
                for way in self._ways(atom)
            ]
            return (
                min(ways, key=lambda way: way[:2])[2]
                if ways
                else term * pseudo_inverse(from_size(self._size))
            )

        return scalar.linear(SCALAR, of_term)

    def _ways(self, atom: Letter) -> Iterator[Polynomial]:
        if single(atom) == from_size(self._size):
            yield from_word(())
        elif atom.kind == "sum":
            body, own = open_sum(atom, [self._index])
            if [part.shape.rows for part in own] == [self._size]:
                yield substituted(body, {own[0]: self._position})
        elif not any(map(is_unit, atom.word)):
            for cut in (cut for cut, part in enumerate(atom.word) if part.shape.rows == self._size):
                before, after = from_word(atom.word[:cut], self._size), from_word(atom.word[cut:])
                for vector in (self._vector, self._position):
                    yield trace(before * vector * vector.T * after)

    def _roughness(self, way: Polynomial) -> int:
        """How many matrices other than the basis are left in it."""
        left = outer_letters(self._search.saturated(way))
        others = [part for part in left if not junctions((part,)) and single(part) != self._basis]
        return sum(not part.shape.is_scalar for part in others)
