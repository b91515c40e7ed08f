"""Equations under sums, products and linear maps."""

from functools import reduce

from derive.kernel.core.polynomials import Letter, Polynomial, eye, single, substituted, total, trace
from derive.kernel.core.propositions import Proposition, equation, require
from derive.kernel.theories import entrywise, functions, selectors, special, spectra, sums
from derive.kernel.theories.indicators import unit_step
from derive.language import Shape, Size

_FUNCTIONS: dict[str, functions.Function] = {
    "pinv": functions.pseudo_inverse,
    "root": functions.root,
    "det": functions.determinant,
    "log": functions.log,
    "exp": functions.exp,
    "rgamma": special.reciprocal_gamma,
    "cdf": special.normal_cdf,
    "step": unit_step,
    "sin": entrywise.sine,
    "cos": entrywise.cosine,
    "arctan": entrywise.arctangent,
    "largest": entrywise.largest,
    "eig": spectra.eigenvalues,
    "expm": spectra.matrix_exp,
    "logm": spectra.matrix_log,
}


def combination(
    rows: Size, cols: Size, *multiples: tuple[Polynomial, Proposition, Polynomial]
) -> Proposition:
    """From each r = 0: Σ u·r·v = 0."""
    return equation(total(Shape(rows, cols), (left * fact.zero * right for left, fact, right in multiples)))


def transposed(fact: Proposition) -> Proposition:
    """From r = 0: rᵀ = 0."""
    return equation(fact.zero.T)


def traced(fact: Proposition) -> Proposition:
    """The trace keeps the sign."""
    return Proposition(fact.sign, trace(fact.value))


def instance(fact: Proposition, index: Letter, position: Letter) -> Proposition:
    """What holds for every index holds at a position."""
    require(selectors.is_free_index(index), "only a free index has instances")
    require(selectors.is_unit(position), "an index stands for a unit vector")
    return Proposition(fact.sign, substituted(fact.value, {index: single(position)}))


def summed(fact: Proposition, *indices: Letter) -> Proposition:
    """A sum over free indices keeps the sign."""
    require(all(map(selectors.is_free_index, indices)), "a sum runs over free indices")
    require(len(set(indices)) == len(indices), "a sum runs over each index once")
    return Proposition(fact.sign, sums.summed(fact.value, indices))


def merged(value: Polynomial) -> Proposition:
    """Products and traces distribute over sums."""
    return equation(value, sums.flattened(value))


def partition(*parts: Size) -> Proposition:
    """The blocks of the identity add up to it."""
    size = reduce(Size.plus, parts)
    blocks = (selectors.injection(parts, place) for place in range(len(parts)))
    return equation(total(Shape(size, size), (block * block.T for block in blocks)), eye(size))


def congruence(function: str, argument: Polynomial, difference: Proposition) -> Proposition:
    """From r = 0: f(p) = f(p − r)."""
    require(function in _FUNCTIONS, f"{function} is not a function")
    return equation(_FUNCTIONS[function](argument), _FUNCTIONS[function](argument - difference.zero))


def power_congruence(base: Polynomial, difference: Proposition, size: Size) -> Proposition:
    """From r = 0: pⁿ⁻¹ = (p − r)ⁿ⁻¹."""
    return equation(
        functions.power_minus_one(base, size), functions.power_minus_one(base - difference.zero, size)
    )
