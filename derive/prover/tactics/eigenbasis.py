"""Proofs in an orthonormal basis of eigenvectors, where a claim about matrices becomes one about numbers.

With u the i-th vector, Mu = mu gives f(M)u = f(m)u. A matrix is zero if it takes each u to zero, and a
trace is a sum over i.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

import sympy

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
    product,
    pseudo_inverse,
    root,
    single,
    substituted,
    summed,
    total,
    trace,
)
from derive.language import ONE, SCALAR
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.ordering import weight
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.spectra import ends, extremes, quotient, rayleigh, symmetry

MAX_BASES = 3
SIGN_WORK = 30_000
MAX_FACTORED = 24  # terms
_FUNCTIONS = ("pinv", "root", "power", "expm", "logm", "det")


def by_eigenbasis(search: Search, goal: Polynomial) -> Lemma | None:
    """A lemma that the goal is zero."""
    bases = _bases(search, goal)
    if bases and not search.known("eig"):  # a matrix may have stated factors that the step does not need
        with search.budget.at_most(search.budget.left // 3):
            if lemma := search.vanishes(goal, 2):
                return lemma
    for basis in bases:
        with search.budget.at_most(search.budget.left * 2 // 3):
            if lemma := _Basis(search, basis, goal).vanishing(goal):
                return lemma
    return _by_bounds(search, goal)


def sign_in_eigenbasis(search: Search, goal: Polynomial) -> Lemma | None:
    """A lemma that the goal is nonnegative."""
    if search.within(goal, "eig"):
        search.saturated(goal)
    for basis in _bases(search, goal)[:1]:
        with search.budget.at_most(min(SIGN_WORK, search.budget.left * 4 // 5)):
            if lemma := _Basis(search, basis, goal).sign(goal):
                return lemma
    return None


def _by_bounds(search: Search, goal: Polynomial) -> Lemma | None:
    """An equation between extreme eigenvalues is two inequalities."""
    if goal.shape.is_scalar and search.known("eig") and any(extremes(search, goal)):
        with search.budget.at_most(search.budget.left // 3):
            above = signs.nonnegative(search, goal, effort=1)
            below = above and signs.nonnegative(search, -goal, effort=1)
            return below and infer("vanishing", above, below)
    return None


def _bases(search: Search, goal: Polynomial) -> list[Polynomial]:
    """Those that the goal speaks of: by eigenvalues, or by an orthogonal matrix beside a diagonal one."""
    bounded = [*_between_multiples(search)]
    if not bounded and not any(part.kind in ("eig", "logm", "sum") for part in search.letters):
        return []
    sides = (goal, search.normal(goal))  # a stated equation may give a matrix its factors
    symbols = dict.fromkeys(part for side in sides for part in search.within(side, "symbol"))
    squares = [single(part) for part in symbols if part.shape.is_square and not part.shape.is_scalar]
    frames = _frames(search, goal)
    # Between oblong factors, as those of a compact SVD are, the unit vectors serve.
    stated = [each for each in frames if each.shape.is_square] or [
        eye(each.shape.cols) for each in frames[:1]
    ]
    spectra = [part for side in sides for kind in ("eig", "logm") for part in search.within(side, kind)]
    spectra += [part for part in search.known("eig") if part.leaves <= {*symbols}]
    matrices = [part.arguments[0] for part in sorted(spectra, key=weight)]
    if len(squares) == 1 and (matrices or squares[0] in bounded):  # the others may be functions of it
        matrices.insert(0, squares[0])
    own = [eigenvectors(matrix) for matrix in dict.fromkeys(matrices) if symmetry(search, matrix)]
    return [*own, *stated][:MAX_BASES]


def _between_multiples(search: Search) -> Iterator[Polynomial]:
    """The matrices A with stated bounds μI ⪯ A ⪯ LI."""
    bounds = [lemma.value for lemma in search.inequalities if len(lemma.value) == 2]
    words = [(word, c > 0) for each in bounds for (_, word), c in each.terms.items() if len(word) == 1]
    yield from (from_word(word) for word, is_above in words if is_above and (word, False) in words)


def _frames(search: Search, goal: Polynomial) -> list[Polynomial]:
    """The symbols in the goal that have orthonormal columns."""
    symbols = (part for side in (goal, search.normal(goal)) for part in search.within(side, "symbol"))
    arrays = [single(part) for part in dict.fromkeys(symbols) if ONE not in part.shape]
    return [each for each in arrays if not search.normal(each.T * each - eye(each.shape.cols))]


def _by_factors(search: Search, value: Polynomial) -> Lemma | None:
    """The sign of a scalar from those of its factors, such as a − b and a + b in a² − b²."""
    atoms = list(dict.fromkeys(value.letters()))
    if not 1 < len(value) <= MAX_FACTORED or not atoms:
        return None
    powers = {tuple(map(own.count, atoms)): c for (own, _), c in value.terms.items()}
    number, factors = sympy.Poly.from_dict(
        powers, sympy.symbols(f"x:{len(atoms)}"), domain="QQ"
    ).factor_list()
    lemma, is_positive = infer("positive_number", abs(Fraction(str(number))), ONE), bool(number > 0)
    for factor, times in factors:
        monomials = (
            (product(*(single(atom) ** k for atom, k in zip(atoms, own, strict=True))), Fraction(str(c)))
            for own, c in factor.terms()
        )
        part = total(SCALAR, (monomial.scaled(c) for monomial, c in monomials))
        lemma = infer("scaled", lemma, signs.square(part ** (times // 2)))
        if times % 2:
            tries = (
                signs.nonnegative(search, side, effort=effort) for effort in (0, 1) for side in (part, -part)
            )
            if not (sign := next(filter(None, tries), None)):
                return None
            lemma, is_positive = infer("scaled", lemma, sign), is_positive == (sign.value == part)
    return lemma if is_positive else None


class _Basis:
    def __init__(self, search: Search, basis: Polynomial, goal: Polynomial) -> None:
        self._search, self._basis, self._size = search, basis, basis.shape.rows
        self._index = index(f"#basis of {self._size}", self._size)
        self._position = single(self._index)
        self._vector = basis * self._position
        search.explore([self._index])
        for letter in (letter for letter in basis.letters() if letter.kind == "basis"):
            (matrix,) = letter.arguments
            search.explore(eigenvalues(matrix).letters())
            if symmetric := symmetry(search, matrix):
                self._learn(infer("eigenvector", matrix, symmetric, self._position))
                for end in (0, 1):
                    search.learn(infer("eigenvalue_order", matrix, symmetric, self._position, end))
        for bound in [each for each in search.inequalities if each.value.shape == basis.shape]:
            if not search.within(bound.value, "eig") and (found := self._value(bound.value, self._vector)):
                search.learn(signs.restated(search, infer("sandwich", bound, self._vector), found[0]))
        rest = search.saturated(goal)
        for part in dict.fromkeys([*search.known("sum"), *search.within(rest, "sum")]):
            for side in dict.fromkeys((part, part.T)) if part.shape == basis.shape else ():
                self._learn(infer("merged", single(side) * self._position))
        letters = (part for each in (goal, rest) for kind in _FUNCTIONS for part in search.within(each, kind))
        for part in sorted(set(letters)):  # inner ones first
            if part.arguments[0].shape == basis.shape:
                for vector in dict.fromkeys((self._position, self._vector)):
                    self._of_function(part, vector)

    def _map_extremes(self, goal: Polynomial) -> None:
        for matrix, symmetric, end in [*extremes(self._search, goal)]:
            if matrix.shape == self._basis.shape:
                self._search.learn(self._of_extreme(matrix, symmetric, end))

    def _above_norm(self, goal: Polynomial) -> Lemma | None:
        """t − √λ₁(M) ≥ 0, from t ≥ 0 and t²I − M ≥ 0."""
        search = self._search
        for matrix, symmetric, _ in [each for each in extremes(search, goal) if each[2] == 0][:1]:
            top = ends(matrix)[0].T * eigenvalues(matrix)
            bound, is_fitting = goal + root(top), matrix.shape == self._basis.shape
            if len(bound) > len(goal) or not is_fitting or not (found := self._value(matrix, self._vector)):
                continue
            if gap := self._matrix_sign(bound**2 * eye(self._size) - matrix, bound**2 - found[0]):
                seen = infer("sandwich", gap, eigenvectors(matrix) * ends(matrix)[0])
                below = infer("added", seen, quotient(matrix, symmetric, ends(matrix)[0]))
                squares = signs.restated(search, below, bound**2 - top)
                own, sign = signs.nonnegative(search, top), signs.nonnegative(search, bound, effort=1)
                if squares and own and sign:
                    return infer(
                        "added", infer("loewner_heinz", own, squares), -infer("root_of_square", sign)
                    )
        return None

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
        search = self._search
        self._map_extremes(goal)
        if lemma := search.vanishes(goal):
            return lemma
        rest = search.normal(goal)
        if goal.shape.is_scalar:
            if not any(True for atom in rest.letters() for _ in self._ways(atom)):
                return search.vanishes(goal, 1)
            if search.within(rest, "det") and (lemma := search.vanishes(goal, 1)):
                return lemma
            each = search.vanishes(self._summand(search.normal(goal)), 1)
            return self._added_up(goal, each)
        for frame in dict.fromkeys((self._basis, *_frames(search, goal))):
            vector = frame * self._position if frame.shape.cols == self._size else None
            if vector and rest.shape.cols == frame.shape.rows:
                each = search.vanishes(rest * vector, 1)
                lemma = self._added_up(goal, each and each.times(right=vector.T))
            elif vector and rest.shape.rows == frame.shape.rows:
                each = search.vanishes(vector.T * rest, 1)
                lemma = self._added_up(goal, each and each.times(vector))
            if lemma:
                return lemma
        return None

    def _added_up(self, goal: Polynomial, each: Lemma | None) -> Lemma | None:
        whole = each and infer("summed", each, self._index)
        gap = whole and self._search.vanishes(goal - whole.value, 1)
        return whole and gap and whole + gap

    def sign(self, goal: Polynomial) -> Lemma | None:
        if goal.shape.is_scalar and (lemma := self._above_norm(goal)):
            return lemma
        self._map_extremes(goal)
        search, rest = self._search, self._search.saturated(goal)
        if not goal.shape.is_scalar:
            found = self._value(goal, self._vector) if goal.shape == self._basis.shape else None
            return found and self._matrix_sign(goal, found[0])
        if not any(True for atom in rest.letters() for _ in self._ways(atom)):
            return signs.restated(search, self._sign(rest), goal)
        summand = self._summand(rest)
        each = signs.restated(search, self._sign(search.saturated(summand)), summand)
        return signs.restated(search, each and infer("summed", each, self._index), goal, 1)

    def _sign(self, value: Polynomial) -> Lemma | None:
        search = self._search
        if lemma := signs.nonnegative(search, value) or _by_factors(search, value):
            return lemma
        for atom in dict.fromkeys(value.letters()):  # clear the denominators, one at a time
            if atom.kind == "pinv" and (sign := signs.positive(search, single(atom))):
                inner = self._sign(cleared := search.saturated(atom.arguments[0] * value))
                is_cleared = inner and inner.value == cleared
                return signs.restated(search, infer("scaled", sign, inner), value) if is_cleared else None
        return signs.nonnegative(search, value, effort=1)

    def _of_extreme(self, matrix: Polynomial, symmetric: Lemma, end: int) -> Lemma | None:
        """If Mu = m(λ)u and m is monotone, an extreme eigenvalue of M is m at one end of the spectrum."""
        search, side = self._search, (1, -1)[end]
        if eigenvectors(matrix) == self._basis or not (found := self._value(matrix, self._vector)):
            return None
        value, lemma = found
        for position in ends(matrix)[::side]:
            extreme = substituted(value, {self._index: position})
            gap = (extreme * eye(self._size) - matrix).scaled(side)
            if not (bound := self._matrix_sign(gap, (extreme - value).scaled(side))):
                continue
            own, vector = ends(matrix)[end], self._basis * position
            wanted = (extreme - own.T * eigenvalues(matrix)).scaled(side)
            seen = infer("sandwich", bound, eigenvectors(matrix) * own)
            above = infer("added", seen, quotient(matrix, symmetric, own).scaled(side))
            there = infer("instance", lemma, self._index, *position.letters()).times(vector.T).scaled(side)
            below = infer("added", infer("sandwich", rayleigh(matrix, symmetric, end), vector), there)
            first, second = signs.restated(search, above, wanted), signs.restated(search, below, -wanted)
            return first and second and infer("vanishing", first, second)
        return None

    def _matrix_sign(self, matrix: Polynomial, value: Polynomial) -> Lemma | None:
        """The sign of M, where Mu = mu."""
        search, vector = self._search, self._vector
        each = signs.restated(search, self._sign(search.saturated(value)), value)
        each = each and infer("scaled", each, signs.square(vector.T))
        each = signs.restated(search, each, matrix * vector * vector.T)
        return signs.restated(search, each and infer("summed", each, self._index), matrix)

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
                for vector in (self._vector, self._position)[:: -1 if self._is_diagonal(atom) else 1]:
                    yield trace(before * vector * vector.T * after)

    def _is_diagonal(self, atom: Letter) -> bool:
        """Whether it is made of the columns that fill diagonal matrices, which need no change of basis."""
        diagonals = (single(part) for part in self._search.known("sum") if part.shape == self._basis.shape)
        entries = {part for each in diagonals for part in self._search.within(each, "symbol")}
        return all(part.kind in ("eig", "ones", "sum") or part.base in entries for part in atom.word)

    def _roughness(self, way: Polynomial) -> int:
        """How many matrices other than the basis are left in it."""
        left = outer_letters(self._search.saturated(way))
        others = [part for part in left if not junctions((part,)) and single(part) != self._basis]
        return sum(not part.shape.is_scalar for part in others)
