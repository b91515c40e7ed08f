"""Constant matrices that pick out entries and blocks. Indices, blocks, ⊗ and vec all reduce to them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial, reduce
from itertools import count
from typing import cast

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    _letter,
    _LetterKind,
    constant,
    eye,
    from_size,
    required_sizes,
    single,
    substituted,
    total,
)
from derive.kernel.core.sealing import memoized
from derive.language import ONE, Shape, ShapeError, Size

MAX_WRITTEN_OUT = 12


def index(name: str, size: Size, *, pinned: bool = False) -> Letter:
    """The unit vector eᵢ. A fact holds for every i, unless i is pinned: then it is one unknown position."""
    if size == ONE or type(name) is not str:
        raise ShapeError("an index needs a name, and a size other than 1")
    return _letter(_PINNED if pinned else _INDEX, name, Shape(size, ONE), (), ())


def fresh_indices(sizes: Iterable[Size], taken: Iterable[Letter], prefix: str = "#") -> tuple[Letter, ...]:
    used = {part.label for part in taken}
    names = (name for serial in count() if (name := f"{prefix}{serial}") not in used)
    return tuple(index(name, size) for size, name in zip(sizes, names, strict=False))


def fresh_units(
    sizes: Iterable[Size], taken: Iterable[Letter]
) -> tuple[list[Polynomial], tuple[Letter, ...]]:
    """A unit vector for each size, and the new indices among them: in size 1 the vector is the number 1."""
    sizes = list(sizes)
    indices = fresh_indices((size for size in sizes if size != ONE), taken)
    unused = iter(indices)
    return [constant(1) if size == ONE else single(next(unused)) for size in sizes], indices


@memoized(1 << 10)
def unit(position: int | str, size: Size) -> Polynomial:
    """The unit vector at a position counted from 1, or at the "last"."""
    if position != "last" and not (isinstance(position, int) and 1 <= position <= (size.literal or position)):
        raise ShapeError(f"size {size} has no position {position}")
    return constant(1) if size == ONE else single(_letter(_UNIT, position, Shape(size, ONE), (), ()))


def unit_at(position: Size, size: Size) -> Polynomial:
    """The unit vector at a whole number, such as n − 1. At one outside the size, it is the nearest one."""
    if position.literal is not None or position == size:
        return unit("last" if position.literal is None else position.literal, size)
    return constant(1) if size == ONE else single(_letter(_UNIT, position, Shape(size, ONE), (), ()))


def units(size: Size) -> list[Polynomial]:
    """All the unit vectors of a literal size."""
    if size.literal is None:
        raise ShapeError(f"the size {size} is not a number")
    return [unit(position, size) for position in range(1, size.literal + 1)]


def is_small(size: Size) -> bool:
    return size.literal is not None and size.literal <= MAX_WRITTEN_OUT


def ones(size: Size) -> Polynomial:
    shape = Shape(size, ONE)
    return total(shape, units(size)) if is_small(size) else single(_letter(_ONES, "1", shape, (), ()))


@memoized(1 << 10)
def injection(parts: tuple[Size, ...], place: int) -> Polynomial:
    """The columns of the identity that belong to one part of a partition; `place` counts from 0."""
    size, part = reduce(Size.plus, parts), parts[place]
    if len(parts) == 1:
        return eye(size)
    if all(map(is_small, (size, *parts))):
        offset = sum(earlier.literal or 0 for earlier in parts[:place])
        pairs = zip(units(size)[offset:], units(part), strict=False)
        return total(Shape(size, part), (row * col.T for row, col in pairs))
    return single(_letter(_BLOCK, (parts, place % len(parts)), Shape(size, part), (), ()))


@memoized(1 << 10)
def stack(position: Polynomial, size: Size) -> Polynomial:
    """eᵢ ⊗ I, for a unit vector eᵢ."""
    if position.shape.is_scalar or size == ONE:
        return position * eye(size)
    (vector,) = position.letters()
    if position != single(vector.base) or not is_unit(vector):
        raise ShapeError("only a unit vector can be stacked")
    if isinstance(vector.label, int) and (count := position.shape.rows.literal):
        return injection((size,) * count, vector.label - 1)
    return single(_letter(_STACK, "", Shape(position.shape.rows.times(size), size), (position,), ()))


def block_sizes(block: Letter) -> tuple[Size, ...]:
    """The partition that an `injection` belongs to."""
    return cast(tuple[tuple[Size, ...], int], block.label)[0]


def is_free_index(part: Letter) -> bool:
    """The column eᵢ, for an i that ranges over every position."""
    return part.kind == "index" and part.base is part


def is_unit(part: Letter) -> bool:
    return part.kind in ("index", "pinned", "unit")


def _contraction(a: Letter, b: Letter) -> Polynomial | None:
    """The scalar c, if aᵀb = cI by the kinds of a and b."""
    if a.kind == b.kind == "ones":
        return from_size(a.shape.rows)
    if a == b:
        return constant(1)
    if "ones" in (a.kind, b.kind) and (is_unit(a) or is_unit(b)):
        return constant(1)
    if a.kind == b.kind == "unit" and isinstance(a.label, int) and isinstance(b.label, int):
        return constant(0)
    if a.kind == b.kind == "block" and block_sizes(a) == block_sizes(b):
        return constant(0)
    if a.kind == b.kind == "stack" and a.shape == b.shape:
        return a.arguments[0].T * b.arguments[0]
    return None


def _sizes_of_unit(part: Letter) -> dict[str, frozenset[Size]]:
    """Position k needs a size of at least k."""
    spare = part.shape.rows.plus(Size.of(1 - part.label if isinstance(part.label, int) else 0))
    return {"required_sizes": part.required_sizes | required_sizes(spare)}


_selector = partial(_LetterKind, contraction=_contraction)
_INDEX = _selector("index", overrides=lambda part: {"leaves": frozenset([part])})
_PINNED = _selector("pinned", overrides=_INDEX.overrides)
_UNIT = _selector("unit", overrides=_sizes_of_unit)
_ONES = _selector("ones")
_BLOCK = _selector(
    "block",
    overrides=lambda part: {"required_sizes": part.required_sizes | required_sizes(*block_sizes(part))},
)
_STACK = _selector("stack", lambda old, values: stack(substituted(old.arguments[0], values), old.shape.cols))
