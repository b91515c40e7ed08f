"""Equations between square roots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, permutations
from math import isqrt

from sympy import factorint

from derive.kernel import (
    Letter,
    Polynomial,
    constant,
    content,
    from_word,
    product,
    pseudo_inverse,
    root,
    single,
)
from derive.prover.engine.forms import is_letter, sides
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.inverse_formulas import solved_for
from derive.prover.tactics.equations.inverses import left_and_right

MAX_TRIAL_DIVISOR = 1_000


def of_root(search: Search, part: Letter) -> Iterator[Lemma | None]:
    (matrix,) = part.arguments
    if not (sign := signs.nonnegative(search, matrix, effort=1)):
        return
    yield infer("root_squared", sign)
    if sign.is_strict and not matrix.shape.is_scalar:
        yield from left_and_right(single(part), infer("invertible", signs.root_sign(sign)))
    for candidate in _root_candidates(search, matrix):
        if candidate != single(part):
            yield verified_root(search, matrix, candidate, 0)


def _root_candidates(search: Search, matrix: Polynomial) -> Iterator[Polynomial]:
    """The root taken factor by factor."""
    number, atoms, rest = content(matrix)
    if number < 0:
        return
    whole = number.numerator * number.denominator
    outside = product(*(constant(p ** (k // 2)) for p, k in prime_factors(whole).items()))
    inside = [constant(p) for p, k in prime_factors(whole).items() if k % 2]
    pairs, odd = [], []
    for atom, times in Counter(atoms).items():
        is_signed = signs.nonnegative(search, single(atom))
        pairs += [single(atom) if is_signed else root(single(atom) ** 2)] * (times // 2)
        odd += [single(atom)] * (times % 2)
    word = rest.monomial[1] if len(rest) == 1 else ()
    half = word[: len(word) // 2]
    last = from_word(half) if word and word == half + half else _root_of_factor(rest)
    scale = outside.scaled(Fraction(1, number.denominator))
    yield product(scale, *pairs, *map(_root_of_factor, inside + odd), last)


def _root_of_factor(factor: Polynomial) -> Polynomial:
    return pseudo_inverse(root(pseudo_inverse(factor))) if is_letter(factor, "pinv") else root(factor)


def prime_factors(whole: int) -> dict[int, int]:
    if isqrt(whole) ** 2 == whole and whole > MAX_TRIAL_DIVISOR:
        return {p: 2 * k for p, k in prime_factors(isqrt(whole)).items()}
    options = {"limit": MAX_TRIAL_DIVISOR, "use_rho": False, "use_pm1": False, "use_ecm": False}
    return {int(p): int(k) for p, k in factorint(whole, **options).items()}


def verified_root(search: Search, matrix: Polynomial, candidate: Polynomial, effort: int) -> Lemma | None:
    """The lemma that the candidate is the root: it is nonnegative, and its square is the matrix."""
    squares = search.equal(matrix, candidate**2, effort)
    sign = squares and signs.nonnegative(search, candidate, effort=effort + 1)
    return sign and infer("congruence", "root", matrix, squares) + infer("root_of_square", sign)


def commuting_roots(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Move a root through a short word that its matrix moves through."""
    roots = [part for part in search.within(goal, "root") if not part.shape.is_scalar]
    letters = [[single(side)] for part in search.letters for side in dict.fromkeys((part, part.T))]
    pairs = [[single(a), single(b)] for a, b in permutations(roots, 2) if a.shape == b.shape]
    for first, second in combinations_with_replacement(roots[:4], 2):
        (p,), (q,) = first.arguments, second.arguments
        for word in letters if first is second else letters + pairs:
            between = product(*word)
            if between.shape != (p.shape.rows, q.shape.rows) or between == single(first):
                continue
            lemma = search.reduces(p * between - between * q)
            if lemma and (left := signs.nonnegative(search, p)) and (right := signs.nonnegative(search, q)):
                moved = infer("root_commutes", left, right, between, lemma)
                yield moved
                if first is not second:
                    yield infer("traced", moved.times(right=product(*map(pseudo_inverse, word[::-1]))))


def guessed_roots(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    for part in search.within(goal, "root"):
        (matrix,) = part.arguments
        if not search.reduces(single(part) ** 2 - matrix) and search.first_time("radicand", part):
            sign = signs.nonnegative(search, matrix, effort=2)
            yield sign and infer("root_squared", sign)
        for candidate in _root_candidates(search, matrix):
            if candidate != single(part) and search.first_time("root", part):
                yield verified_root(search, matrix, candidate, 1)


def by_root_uniqueness(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    for part, candidate in list(solved_for(goal, "root"))[:2]:
        if lemma := verified_root(search, part.arguments[0], candidate, effort):
            search.learn(lemma)
            return search.vanishes(goal)
    return None


def by_squaring(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """Nonnegative sides with equal squares are equal."""
    if not goal.shape.is_square or not any(part.kind in ("root", "exp") for part in goal.letters()):
        return None
    left, right = sides(goal)
    squares = search.equal(left**2, right**2, effort)
    first = squares and signs.nonnegative(search, left, effort=1)
    second = first and signs.nonnegative(search, right, effort=1)
    if not (squares and first and second):
        return None
    roots = infer("congruence", "root", left**2, squares)
    return roots - infer("root_of_square", first) + infer("root_of_square", second)
