"""Ways to take a polynomial apart."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

from derive.kernel import Letter, Polynomial, Word, from_terms, from_word, injection, single
from derive.language import Shape, Size


def terms_of(polynomial: Polynomial) -> list[Polynomial]:
    return [from_terms(polynomial.shape, {monomial: c}) for monomial, c in polynomial.terms.items()]


def scale_of(term: Polynomial) -> Polynomial:
    """The number and the atoms of one term: 2aAB gives 2a."""
    return from_word(term.monomial[0]).scaled(term.terms[term.monomial])


def cancelled(polynomial: Polynomial) -> Polynomial:
    """With a/a struck out. That is equal to the polynomial only where no denominator is 0."""

    def of_term(term: Polynomial) -> Polynomial:
        atoms, word = term.monomial
        for atom in filter(_is_reciprocal, atoms):
            pair = (atom, sole_letter(atom.arguments[0]) or atom)
            if pair[1] != atom and (rest := without(atoms, pair)) is not None:
                atoms = rest
        return from_terms(term.shape, {(atoms, word): 1})

    has_reciprocal = any(map(_is_reciprocal, polynomial.letters()))
    return polynomial.linear(polynomial.shape, of_term) if has_reciprocal else polynomial


def _is_reciprocal(part: Letter) -> bool:
    return part.kind == "pinv" and part.shape.is_scalar


def sides(polynomial: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The terms with a plus sign, and those with a minus sign."""
    plus = from_terms(polynomial.shape, {m: c for m, c in polynomial.terms.items() if c > 0})
    return plus, plus - polynomial


def sole_letter(polynomial: Polynomial) -> Letter | None:
    """The letter that the polynomial is, if it is one."""
    first = next(polynomial.letters(), None)
    return first if first is not None and polynomial == single(first) else None


def is_letter(polynomial: Polynomial, kind: str) -> bool:
    return (part := sole_letter(polynomial)) is not None and part.kind == kind


def left_factors(matrix: Polynomial) -> Iterator[tuple[Polynomial, Polynomial]]:
    """Each way to write the matrix as a word times a polynomial, the shortest word first."""
    words = [word for _, word in matrix.terms]
    for length in range(1, min(map(len, words), default=0) + 1):
        start = words[0][:length]
        if any(word[:length] != start for word in words):
            return
        shape = Shape(start[-1].shape.cols, matrix.shape.cols)
        yield from_word(start), from_terms(shape, {(a, w[length:]): c for (a, w), c in matrix.terms.items()})


def as_sandwich(term: Polynomial) -> tuple[Polynomial, Polynomial]:
    """W and the longest word u such that a square term is uᵀWu. In a scalar, u is a vector if possible."""
    atoms, word = term.monomial
    for atom in atoms if term.shape.is_scalar else ():
        if atom.word and atom.word[-1] == atom.word[0].T and atom.word[-1].shape.is_column:
            atoms, word = without(atoms, (atom,)) or (), atom.word
            break
    depth = 0
    while depth < len(word) // 2 and word[-1 - depth] == word[depth].T:
        depth += 1
    u = from_word(word[len(word) - depth :], term.shape.rows)
    middle = from_word(atoms) * from_word(word[depth : len(word) - depth], u.shape.rows)
    return middle.scaled(term.terms[term.monomial]), u


def gram_factor(matrix: Polynomial) -> Polynomial | None:
    """u, if the matrix is written as uᵀu."""
    return next((right for left, right in left_factors(matrix) if left == right.T), None)


def partition_of(matrix: Polynomial) -> list[Polynomial]:
    """The blocks of the identity in which the rows of a block matrix are written; none for any other."""
    for part in matrix.letters():
        if part.kind == "block" and part.base.shape.rows == matrix.shape.rows:
            sizes = cast(tuple[tuple[Size, ...], int], part.label)[0]
            return [injection(sizes, place) for place in range(len(sizes))]
    return []


def without(atoms: Word, taken: Word) -> Word | None:
    """The multiset difference, if `taken` is part of `atoms`."""
    if not taken:
        return atoms
    rest = list(atoms)
    for atom in taken:
        if atom not in rest:
            return None
        rest.remove(atom)
    return tuple(rest)


def occurrences(part: Word, word: Word) -> Iterator[int]:
    return (k for k in range(len(word) - len(part) + 1) if word[k : k + len(part)] == part)
