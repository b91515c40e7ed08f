"""Constant matrices that pick out entries and blocks. Indices, blocks, ⊗ and vec all reduce to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import count
from typing import cast

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    constant,
    demands,
    eye,
    from_size,
    letter,
    single,
    substituted,
    total,
)
from derive.language import ONE, Shape, ShapeError, Size

MAX_WRITTEN_OUT = 12


def _selector(kind: str, label: object, shape: Shape, *arguments: Polynomial) -> Letter:
    def finish(new: Letter) -> None:
        new.meets = _meeting
        if kind in ("index", "pinned"):
            new.leaves = frozenset([new])
        if kind == "unit" and isinstance(label, int):  # position k needs a size of at least k
            new.demands |= demands(shape.rows.plus(Size.of(1 - label)))
        if kind == "block":
            new.demands |= demands(*cast(tuple[tuple[Size, ...], int], label)[0])

    def build(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
        return stack(substituted(old.arguments[0], values), old.shape.cols)

    return letter(kind, label, shape, arguments, build if arguments else None, finish=finish)


def index(name: str, size: Size, *, pinned: bool = False) -> Letter:
    """The unit vector eᵢ. A fact holds for every i, unless i is pinned: then it is one unknown position."""
    if size == ONE:
        raise ShapeError("an index needs a size other than 1")
    return _selector("pinned" if pinned else "index", name, Shape(size, ONE))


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


def unit(position: int | str, size: Size) -> Polynomial:
    """The unit vector at a position counted from 1, or at the "last"."""
    if position != "last" and not (isinstance(position, int) and 1 <= position <= (size.literal or position)):
        raise ShapeError(f"size {size} has no position {position}")
    return constant(1) if size == ONE else single(_selector("unit", position, Shape(size, ONE)))


def units(size: Size) -> list[Polynomial]:
    """All the unit vectors of a literal size."""
    if size.literal is None:
        raise ShapeError(f"the size {size} is not a number")
    return [unit(position, size) for position in range(1, size.literal + 1)]


def is_small(size: Size) -> bool:
    return size.literal is not None and size.literal <= MAX_WRITTEN_OUT


def ones(size: Size) -> Polynomial:
    shape = Shape(size, ONE)
    return total(shape, units(size)) if is_small(size) else single(_selector("ones", "1", shape))


def injection(parts: tuple[Size, ...], place: int) -> Polynomial:
    """The columns of the identity that belong to one part of a partition; `place` counts from 0."""
    size, part = reduce(Size.plus, parts), parts[place]
    if len(parts) == 1:
        return eye(size)
    if all(map(is_small, (size, *parts))):
        offset = sum(earlier.literal or 0 for earlier in parts[:place])
        pairs = zip(units(size)[offset:], units(part), strict=False)
        return total(Shape(size, part), (row * col.T for row, col in pairs))
    return single(_selector("block", (parts, place % len(parts)), Shape(size, part)))


def stack(position: Polynomial, size: Size) -> Polynomial:
    """eᵢ ⊗ I, for a unit vector eᵢ."""
    if position.shape.is_scalar or size == ONE:
        return position * eye(size)
    (vector,) = position.letters()
    if position != single(vector) or not is_unit(vector):
        raise ShapeError("only a unit vector can be stacked")
    if isinstance(vector.label, int) and (count := position.shape.rows.literal):
        return injection((size,) * count, vector.label - 1)
    return single(_selector("stack", "", Shape(position.shape.rows.times(size), size), position))


def is_free_index(part: Letter) -> bool:
    """The column eᵢ, for an i that ranges over every position."""
    return part.kind == "index" and part.base is part


def is_unit(part: Letter) -> bool:
    return part.kind in ("index", "pinned", "unit")


def _meeting(a: Letter, b: Letter) -> Polynomial | None:
    """The scalar c, if aᵀb is plainly cI."""
    if a.kind == b.kind == "ones":
        return from_size(a.shape.rows)
    if a is b:
        return constant(1)
    if "ones" in (a.kind, b.kind) and (is_unit(a) or is_unit(b)):
        return constant(1)
    if a.kind == b.kind == "unit" and "last" not in (a.label, b.label):
        return constant(0)
    if a.kind == b.kind == "block" and cast(tuple[object], a.label)[0] == cast(tuple[object], b.label)[0]:
        return constant(0)
    if a.kind == b.kind == "stack" and a.shape == b.shape:
        return a.arguments[0].T * b.arguments[0]
    return None
