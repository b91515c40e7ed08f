"""What must hold for a term to be defined. Provisos are collected before anything cancels."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

from derive.language.binding import free_indices, free_symbols, fresh, instantiate, substitute
from derive.language.calculus import Derivative
from derive.language.definitions import At, Call
from derive.language.indexed import Column, Entry, Index, IndexedProduct, IndexedSum
from derive.language.moments import Moment
from derive.language.node import Node, per_node
from derive.language.operators import Inner, Log, Norm, WeightedNorm
from derive.language.shapes import Size
from derive.language.statements import Property, Relation, Statement, relation
from derive.language.terms import (
    Dimension,
    Inverse,
    Number,
    Pi,
    Power,
    Product,
    Quotient,
    Root,
    Sized,
    Sum,
    Symbol,
    Term,
    as_size,
    constant_value,
    is_whole,
    size_term,
)


@per_node
def provisos(node: Node) -> tuple[Statement, ...]:
    """In the author's own symbols, inner ones first.

    An index that a proviso shares with the node is the same position. Any other means every position.
    """
    return tuple(dict.fromkeys([*_inherited(node), *_own(node)]))


def without_repeats(found: Sequence[Statement]) -> tuple[Statement, ...]:
    """Of those that say the same, as `ns² ≠ 0` and `s ≠ 0` do, only the shortest."""
    shortest = {_essence(proviso): proviso for proviso in sorted(found, key=lambda p: -len(p.parts))}
    return tuple(proviso for proviso in found if proviso in shortest.values())


def _essence(proviso: Statement) -> Hashable:
    """Without the factors that are plainly positive, nor a power that makes no difference."""
    match proviso:
        case Property(term, condition) | Relation(term, condition, Number(0)):
            factors = term.factors if isinstance(term, Product) else (term,)
            factors = tuple(factor for factor in factors if not _is_plainly_positive(factor))
            if condition == "≠":
                factors = tuple(_base_of(factor) for factor in factors)
            return (condition, factors) if condition in ("≠", ">", "≥", "invertible") else proviso
    return proviso


def _base_of(term: Term) -> Term:
    return term.base if isinstance(term, Power) and (constant_value(term.exponent) or 0) > 0 else term


def _inherited(node: Node) -> Iterator[Statement]:
    match node:
        case Call(_, arguments):
            for part in (*arguments, instantiate(node)):
                yield from provisos(part)
        case At(body, variable, value):
            yield from provisos(value)
            yield from (_where(proviso, variable, value) for proviso in provisos(body))
        case IndexedSum(body, index) | IndexedProduct(body, index):
            yield from (_at_every(index, proviso) for proviso in provisos(body))
        case Power(Norm() | WeightedNorm() as norm, _) if _is_even(node):
            for part in norm.children:
                yield from provisos(part)
        case _:
            for child in node.children:
                yield from provisos(child)


def _where(proviso: Statement, variable: Symbol, value: Term) -> Statement:
    """The value stays outside an expectation, which would otherwise average it."""

    def side_where(side: Term) -> Term:
        is_averaged = variable in free_symbols(*moments_in(side))
        return At(side, variable, value) if is_averaged else substitute(side, {variable: value})

    return proviso.map(side_where)


def moments_in(*nodes: Node) -> list[Moment]:
    return [part for node in nodes for part in node.parts if isinstance(part, Moment)]


def _at_every(index: Index, proviso: Statement) -> Statement:
    """A bound index must not be mistaken for a free one of the same name elsewhere in the step."""
    renamed = Index(f"{{{index.name}}}", index.size)
    if renamed in free_indices(proviso):
        renamed = fresh(renamed, proviso)
    return substitute(proviso, {index: renamed})


def _own(node: Node) -> Iterator[Statement]:
    match node:
        case Inverse(of) | Quotient(_, of):
            yield from _invertible(of)
        case Root(of):
            yield from _nonnegative(of)
        case WeightedNorm(of, weight):
            yield from _nonnegative(Inner(of, weight * of))
        case Log(of):
            yield from _positive(of)
        case Power():
            yield from _power(node)
        case Derivative(body, variable):
            yield from _smooth(body, variable)
        case Entry(of, row, col):
            yield from _within(row, of.shape.rows)
            yield from _within(col, of.shape.cols)
        case Column(_, of, col):
            yield from _within(col, of.shape.cols)
        case Sized():
            yield from _existing(*node.shape)
        case IndexedSum(_, index) | IndexedProduct(_, index):
            yield from _existing(index.extent)


def _existing(*sizes: Size) -> Iterator[Statement]:
    """A size such as n − d must be at least 1."""
    return (relation(size_term(size), "≥", 1) for size in sizes if not size.is_positive)


def _power(power: Power) -> Iterator[Statement]:
    base, value = power.base, constant_value(power.exponent)
    if value is not None:
        if value.denominator > 1:
            yield from _nonnegative(base)
        if value < 0:
            yield from _invertible(base)
    elif not is_whole(power.exponent):
        yield from _positive(base)
    elif not as_size(power.exponent).plus(Size.of(1)).is_positive:
        yield from _invertible(base)


@lru_cache(maxsize=1 << 12)
def _smooth(node: Node, variable: Symbol) -> tuple[Statement, ...]:
    """What else it takes for the node to have a derivative: roots and norms have none at zero."""
    return tuple(dict.fromkeys(_away_from_kinks(node, variable))) if variable in free_symbols(node) else ()


def _away_from_kinks(node: Node, variable: Symbol) -> Iterator[Statement]:
    children = node.children
    match node:
        case Call():
            children = (instantiate(node),)
        case At(body, inner, value):
            # By the chain rule, the variable acts on the body both directly and through the value.
            direct = _smooth(body, variable) if variable is not inner else ()
            through = _smooth(body, inner) if variable in free_symbols(value) else ()
            yield from (_where(proviso, inner, value) for proviso in (*direct, *through))
            children = (value,)
        case IndexedSum(body, index) | IndexedProduct(body, index):
            yield from (_at_every(index, proviso) for proviso in _smooth(body, variable))
            children = ()
        case Power(Norm() | WeightedNorm() as norm, _) if _is_even(node):
            children = norm.children
        case Norm() | WeightedNorm():
            yield relation(node, "≠", 0)
        case Root(of):
            yield from _invertible(of)
        case Power(base, exponent) if not is_whole(exponent):
            yield from _invertible(base)
    for child in children:
        yield from _smooth(child, variable)


def _within(position: Term, size: Size) -> Iterator[Statement]:
    if isinstance(position, Number) and not size.plus(Size.of(1 - int(position.value))).is_positive:
        yield relation(size_term(size), "≥", position)


def _invertible(term: Term) -> Iterator[Statement]:
    if not _is_plainly_positive(term) and not constant_value(term):
        yield relation(term, "≠", 0) if term.shape.is_scalar else Property(term, "invertible")


def _nonnegative(term: Term) -> Iterator[Statement]:
    if not _is_plainly_positive(term):
        yield relation(term, "≥", 0) if term.shape.is_scalar else Property(term, "positive semidefinite")


def _positive(term: Term) -> Iterator[Statement]:
    if not _is_plainly_positive(term):
        yield relation(term, ">", 0)


@per_node
def _is_plainly_positive(term: Node) -> bool:
    """Positive by its form alone, like 2n, so that no reader would think of it as a condition."""
    if isinstance(term, Sum | Product | Quotient | Root):
        return all(map(_is_plainly_positive, term.children))
    if isinstance(term, Power):
        return _is_plainly_positive(term.base)
    return isinstance(term, Dimension | Pi) or (isinstance(term, Number) and term.value > 0)


def _is_even(power: Power) -> bool:
    value = constant_value(power.exponent)
    return value is not None and value > 0 and value % 2 == 0
