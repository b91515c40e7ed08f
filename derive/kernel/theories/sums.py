"""Sums over indices. Σ eᵢeᵢᵀ = I removes an index that occurs linearly; any other sum becomes a letter."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from math import prod
from typing import cast

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    _letter,
    _LetterKind,
    eye,
    from_size,
    from_terms,
    from_word,
    junctions,
    mapped,
    outer_letters,
    product,
    single,
    substituted,
    total,
    trace,
    transposed_word,
)
from derive.kernel.core.sealing import memoized
from derive.kernel.theories.functions import determinant
from derive.kernel.theories.selectors import fresh_indices, fresh_units, is_small, is_unit, ones, stack, units

MAX_UNROLLED = 300  # terms, when sums over literal sizes are written out
MAX_TIES = 2  # orders of indices that `_canonically_named` follows at once


def summed(body: Polynomial, indices: Sequence[Letter]) -> Polynomial:
    return body.linear(body.shape, lambda term: _summed(term, tuple(indices))) if indices else body


@memoized(1 << 12)
def _summed(term: Polynomial, indices: tuple[Letter, ...]) -> Polynomial:
    """Remove an index if possible, else write a small one out, else make letters."""
    for i in indices:
        if (simpler := _eliminated(term, i)) is not None:
            return summed(simpler, [other for other in indices if other != i])
    small = [i for i in indices if is_small(i.shape.rows)]
    if small and prod(i.shape.rows.literal or 0 for i in small) <= MAX_UNROLLED:
        cases = (substituted(term, {small[0]: position}) for position in units(small[0].shape.rows))
        return summed(total(term.shape, cases), [other for other in indices if other != small[0]])
    return product(*(_sum_letter(factor, own) for factor, own in _components(term, indices)))


def _eliminated(term: Polynomial, i: Letter) -> Polynomial | None:
    """The sum of one monomial over i, if that can be written with no sum."""
    atoms, word = term.monomial
    occurrences = [part for part in outer_letters(term) if i in part.leaves]
    if not occurrences:
        return from_size(i.shape.rows) * term
    if occurrences == [i]:  # Σ eᵢ = 1
        return substituted(term, {i: ones(i.shape.rows)})
    for place, atom in enumerate(atoms):
        spelling = atom.word if atom.word[:1] == (i.T,) else transposed_word(atom.word)
        if spelling[:1] != (i.T,):
            continue
        # The term is eᵢᵀ·column times the rest.
        rest, column = from_terms(term.shape, {(atoms[:place] + atoms[place + 1 :], word): 1}), spelling[1:]
        if occurrences == [i, i] and column[-1] == i:  # Σ eᵢᵀAeᵢ = tr A
            return rest * trace(from_word(column[:-1]))
        # Σ (eᵢᵀx) f(eᵢ) = f(x), if f is linear or x is another unit vector.
        if occurrences == [i, i] or is_unit(column[0]):
            return substituted(rest, {i: from_word(column)})
    for place, (part, following) in enumerate(pairwise(word)):
        is_position = part == i or part.kind == "stack"
        if (
            is_position and following == part.T and occurrences == [part, part]
        ):  # Σ eᵢeᵢᵀ = I, and so for eᵢ ⊗ I
            before, after = (
                from_word(word[:place], term.shape.rows),
                from_word(word[place + 2 :], term.shape.cols),
            )
            return from_word(atoms) * before * after
    return None


def _components(term: Polynomial, indices: tuple[Letter, ...]) -> list[tuple[Polynomial, list[Letter]]]:
    """The monomial as a product of factors that share no index, each with its indices."""
    atoms, word = term.monomial
    cut = next(iter(junctions(word)), 0)
    sides = [from_word(word[:cut], term.shape.rows), from_word(word[cut:], term.shape.cols)]
    groups: list[tuple[Polynomial, frozenset[Letter]]] = []
    for factor in [*map(single, atoms), *sides]:
        own = factor.leaves().intersection(indices)
        linked = [group for group in groups if group[1] & own]
        groups = [group for group in groups if not group[1] & own]
        groups.append((product(*(g[0] for g in linked), factor), own.union(*(g[1] for g in linked))))
    return [(factor, [i for i in indices if i in own]) for factor, own in groups]


def _sum_letter(term: Polynomial, indices: list[Letter]) -> Polynomial:
    """The sum as a letter. The ends of the word that hold no index stay outside."""
    if not indices:
        return term
    atoms, word = term.monomial
    places = [place for place, part in enumerate(word) if not part.leaves.isdisjoint(indices)]
    start, end = (places[0], places[-1] + 1) if places else (0, 0)
    core = from_word(atoms) * from_word(word[start:end])
    body, names = _canonically_named(core, indices)
    other, other_names = (body, names) if core.shape.is_scalar else _canonically_named(core.T, indices)
    if hash(other) < hash(body):  # a sum and its transpose share a letter
        middle = single(_letter(_SUM, other_names, other.shape, (other,), ()).T)
    else:
        middle = single(_letter(_SUM, names, body.shape, (body,), ()))
    return from_word(word[:start], term.shape.rows) * middle * from_word(word[end:], term.shape.cols)


def _canonically_named(body: Polynomial, indices: list[Letter]) -> tuple[Polynomial, tuple[Letter, ...]]:
    """Rename the indices in an order read off the body, so that sums that differ only in names are equal."""
    free = body.leaves().difference(indices)
    anonymous = {i: fresh_indices([i.shape.rows], free, "?")[0] for i in indices}

    @cache
    def renamed(order: tuple[Letter, ...]) -> tuple[Polynomial, tuple[Letter, ...]]:
        names = fresh_indices((i.shape.rows for i in order), free, "@")
        renaming = anonymous | dict(zip(order, names, strict=True))
        return substituted(body, {old: single(new) for old, new in renaming.items()}), names

    # Each round names the index that gives the least hash, with all unnamed indices given one name.
    orders: list[tuple[Letter, ...]] = [()]
    for _ in indices:
        hashes = {
            (*order, i): hash(renamed((*order, i))) for order in orders for i in indices if i not in order
        }
        orders = [order for order, value in hashes.items() if value == min(hashes.values())][:MAX_TIES]
    return renamed(orders[0])


def _bound_indices(part: Letter) -> tuple[Letter, ...]:
    return cast(tuple[Letter, ...], part.label)


def _rebuilt(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
    inside, own = open_sum(old, [*values, *(leaf for value in values.values() for leaf in value.leaves())])
    return summed(substituted(inside, values), own)


def _is_symmetric(part: Letter) -> bool:
    """Whether the body equals its transpose once the indices are renamed, as in Σ aᵢ²aⱼ² eᵢeⱼᵀ."""
    (body,), own = part.arguments, _bound_indices(part)
    return body.shape.is_square and (body == body.T or _canonically_named(body.T, list(own)) == (body, own))


_SUM = _LetterKind(
    "sum", _rebuilt, _is_symmetric, lambda s: {"leaves": s.leaves.difference(_bound_indices(s))}
)


def open_sum(part: Letter, taken: Iterable[Letter]) -> tuple[Polynomial, tuple[Letter, ...]]:
    """The body of a sum letter, with new indices in the place of its own."""
    own = _bound_indices(part)
    indices = fresh_indices((i.shape.rows for i in own), [*taken, *part.leaves])
    return substituted(part.arguments[0], dict(zip(own, map(single, indices), strict=True))), indices


def open_sums(
    term: Polynomial, wanted: Iterable[Letter], taken: Sequence[Letter]
) -> tuple[Polynomial, tuple[Letter, ...]]:
    """Open the `wanted` sum letters of one monomial. Summing over the indices gives its value back."""
    indices: list[Letter] = []
    sums = {part for part in wanted if part.kind == "sum"}

    def image(part: Letter) -> Polynomial | None:
        if part not in sums:
            return None
        body, own = open_sum(part, [*taken, *term.leaves(), *indices])
        indices.extend(own)
        return body

    return (mapped(term, image) if sums else term), tuple(indices)


def flattened(polynomial: Polynomial) -> Polynomial:
    """The same value, with all the sums of each monomial merged, so that indices can be eliminated."""

    def merged(term: Polynomial, indices: tuple[Letter, ...] = ()) -> Polynomial:
        # Indices that have dropped out of the term are still summed over, so their names stay taken.
        inside, new = open_sums(term, outer_letters(term), indices)
        if not new:
            return summed(term, indices)
        return inside.linear(term.shape, lambda part: merged(part, indices + new))

    return polynomial.linear(polynomial.shape, merged)


def multiplied(body: Polynomial, i: Letter) -> Polynomial:
    """The product of a scalar over an index, which is the determinant of a diagonal matrix."""
    if is_small(i.shape.rows):
        return product(*(substituted(body, {i: position}) for position in units(i.shape.rows)))
    return determinant(summed(body * single(i) * single(i).T, [i]))


def kronecker(left: Polynomial, right: Polynomial) -> Polynomial:
    """Σ Aᵢⱼ (eᵢ ⊗ I) B (eⱼ ⊗ I)ᵀ."""
    (row, col), indices = fresh_units(left.shape, left.leaves() | right.leaves())
    placed = stack(row, right.shape.rows) * right * stack(col, right.shape.cols).T
    return summed(row.T * left * col * placed, indices)


def hadamard(left: Polynomial, right: Polynomial) -> Polynomial:
    (row, col), indices = fresh_units(left.shape, left.leaves() | right.leaves())
    return summed((row.T * left * col) * (row.T * right * col) * (row * col.T), indices)


def stacked_columns(matrix: Polynomial) -> Polynomial:
    (col,), indices = fresh_units([matrix.shape.cols], matrix.leaves())
    return summed(stack(col, matrix.shape.rows) * (matrix * col), indices)


def diagonal_matrix(vector: Polynomial) -> Polynomial:
    (position,), indices = fresh_units([vector.shape.rows], vector.leaves())
    return summed(position.T * vector * (position * position.T), indices)


def diagonal_part(matrix: Polynomial) -> Polynomial:
    """With zeros off the diagonal."""
    return hadamard(matrix, eye(matrix.shape.rows))


def diagonal_vector(matrix: Polynomial) -> Polynomial:
    return flattened(diagonal_part(matrix) * ones(matrix.shape.rows))
