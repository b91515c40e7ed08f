"""Equations under sums, products and linear maps."""

from __future__ import annotations

from functools import reduce

from derive.kernel import functions, selectors, sums
from derive.kernel.facts import Fact, equation, require
from derive.kernel.polynomials import Letter, Polynomial, eye, single, substituted, total, trace
from derive.language import Shape, Size

_FUNCTIONS: dict[str, functions.Function] = {
    "pinv": functions.pseudo_inverse,
    "root": functions.root,
    "det": functions.determinant,
    "log": functions.log,
    "exp": functions.exp,
}


def combination(rows: Size, cols: Size, *multiples: tuple[Polynomial, Fact, Polynomial]) -> Fact:
    """From each r = 0: Σ u·r·v = 0."""
    return equation(total(Shape(rows, cols), (left * fact.zero * right for left, fact, right in multiples)))


def transposed(fact: Fact) -> Fact:
    """From r = 0: rᵀ = 0."""
    return equation(fact.zero.T)


def traced(fact: Fact) -> Fact:
    """The trace keeps the sign."""
    return Fact(fact.sign, trace(fact.value))


def instance(fact: Fact, index: Letter, position: Letter) -> Fact:
    """What holds for every index holds at a position."""
    require(selectors.is_free_index(index), "only a free index has instances")
    require(selectors.is_unit(position), "an index stands for a unit vector")
    return Fact(fact.sign, substituted(fact.value, {index: single(position)}))


def summed(fact: Fact, *indices: Letter) -> Fact:
    """A sum over free indices keeps the sign."""
    require(all(map(selectors.is_free_index, indices)), "a sum runs over free indices")
    require(len(set(indices)) == len(indices), "a sum runs over each index once")
    return Fact(fact.sign, sums.summed(fact.value, indices))


def merged(value: Polynomial) -> Fact:
    """Products and traces distribute over sums."""
    return equation(value, sums.flattened(value))


def partition(*parts: Size) -> Fact:
    """The blocks of the identity add up to it."""
    size = reduce(Size.plus, parts)
    blocks = (selectors.injection(parts, place) for place in range(len(parts)))
    return equation(total(Shape(size, size), (block * block.T for block in blocks)), eye(size))


def congruence(function: str, argument: Polynomial, difference: Fact) -> Fact:
    """From r = 0: f(p) = f(p − r)."""
    require(function in _FUNCTIONS, f"{function} is not a function")
    return equation(_FUNCTIONS[function](argument), _FUNCTIONS[function](argument - difference.zero))


def power_congruence(base: Polynomial, difference: Fact, size: Size) -> Fact:
    """From r = 0: pⁿ⁻¹ = (p − r)ⁿ⁻¹."""
    return equation(functions.power_below(base, size), functions.power_below(base - difference.zero, size))
