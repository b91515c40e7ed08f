"""Letters for functions of a polynomial. Each function is total, so that a letter always has a value.

An inverse or reciprocal is the pseudo-inverse, with 0⁺ = 0. The root of a matrix that is not positive
semidefinite is 0, and so is the logarithm of a number that is not positive. The rules say when more holds.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import lru_cache, reduce
from operator import and_

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    Rational,
    Word,
    constant,
    eye,
    flipped,
    letter,
    product,
    single,
    substituted,
    zero,
)
from derive.language import SCALAR, Shape, ShapeError, Size

Function = Callable[[Polynomial], Polynomial]


def _applied(
    kind: str,
    function: Function,
    argument: Polynomial,
    shape: Shape = SCALAR,
    *,
    label: Hashable = "",
    symmetric: bool = False,
) -> Polynomial:
    """The letter for `function` of the argument. A substitution calls `function` again, to simplify."""

    def build(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
        return function(substituted(old.arguments[0], values))

    return single(letter(kind, label, shape, (argument,), build, symmetric=symmetric))


def up_to_transpose(argument: Polynomial, make: Callable[[Polynomial, bool], Polynomial]) -> Polynomial:
    """For f(Mᵀ) = f(M)ᵀ: make the letter of one of M and Mᵀ, always the same, and say if they are equal."""
    other = argument.T
    if hash(other) < hash(argument):
        return make(other, False).T
    return make(argument, other == argument)


def content(polynomial: Polynomial) -> tuple[Rational, Word, Polynomial]:
    """The number and the atoms that factor out, and what is left, whose leading coefficient is 1."""
    common = reduce(and_, (Counter(atoms) for atoms, _ in polynomial.terms))
    rest = {
        (tuple(sorted((Counter(atoms) - common).elements())), word): c
        for (atoms, word), c in polynomial.terms.items()
    }
    number = rest[max(rest, key=lambda m: (len(m[1]), min(m[1], flipped(m[1])), m[0]))]
    return number, tuple(common.elements()), Polynomial(polynomial.shape, rest).scaled(1 / Fraction(number))


@lru_cache(maxsize=1 << 12)
def pseudo_inverse(matrix: Polynomial) -> Polynomial:
    if not matrix:
        return zero(matrix.shape.T)

    def of_factor(factor: Polynomial) -> Polynomial:
        first = next(factor.letters(), None)
        if first is None:  # the identity
            return factor
        if first.kind == "pinv" and factor == single(first):  # A⁺⁺ = A
            return first.arguments[0] if first.base is first else first.arguments[0].T
        return up_to_transpose(
            factor, lambda m, same: _applied("pinv", pseudo_inverse, m, m.shape.T, symmetric=same)
        )

    number, atoms, rest = content(matrix)
    return product(*map(of_factor, (*map(single, atoms), rest))).scaled(1 / Fraction(number))


def root(matrix: Polynomial) -> Polynomial:
    if not _square(matrix) or matrix == eye(matrix.shape.rows):
        return matrix
    return _applied("root", root, matrix, matrix.shape, symmetric=True)


def determinant(matrix: Polynomial) -> Polynomial:
    if _square(matrix).shape.is_scalar:
        return matrix
    if not matrix or matrix == eye(matrix.shape.rows):
        return constant(1 if matrix else 0)
    return up_to_transpose(matrix, lambda m, _: _applied("det", determinant, m))


def adjugate(matrix: Polynomial) -> Polynomial:
    if _square(matrix).shape.is_scalar:
        return constant(1)
    return up_to_transpose(matrix, lambda m, same: _applied("adj", adjugate, m, m.shape, symmetric=same))


def log(scalar: Polynomial) -> Polynomial:
    return constant(0) if _scalar(scalar) == constant(1) else _applied("log", log, scalar)


def exp(scalar: Polynomial) -> Polynomial:
    return _applied("exp", exp, scalar) if _scalar(scalar) else constant(1)


def pi() -> Polynomial:
    return single(letter("pi", "π", SCALAR))


def whole_power(base: Polynomial, exponent: Size) -> Polynomial:
    """Exact for any base when the exponent is plainly at least 0, and otherwise for an invertible base.

    For a product of dimensions m, the letter is base^(m − 1), whose exponent is never negative.
    """
    # For example, A^(2n − 3) = (Aⁿ⁻¹)² A⁻¹.
    parts = [(power_below(base, Size([(names, 1)])), multiple) for names, multiple in exponent if names]
    parts.append((_square(base), sum(multiple for _, multiple in exponent)))
    return product(*((part if k >= 0 else pseudo_inverse(part)) ** abs(k) for part, k in parts))


def power_below(base: Polynomial, size: Size) -> Polynomial:
    """base^(size − 1)."""

    def again(other: Polynomial) -> Polynomial:
        return power_below(other, size)

    def make(part: Polynomial, symmetric: bool) -> Polynomial:
        if part == eye(part.shape.rows):
            return part
        return _applied("power", again, part, part.shape, label=size, symmetric=symmetric)

    if not _square(base):
        return make(base, True)
    number, atoms, rest = content(base)
    return product(*(up_to_transpose(part, make) for part in (constant(number), *map(single, atoms), rest)))


def real_power(base: Polynomial, exponent: Polynomial) -> Polynomial:
    """Exact for a positive base, and for a zero base with a positive exponent."""
    return base * pseudo_inverse(base) * exp(exponent * log(base))


def _square(matrix: Polynomial) -> Polynomial:
    if not matrix.shape.is_square:
        raise ShapeError(f"a square matrix is needed, not {matrix.shape}")
    return matrix


def _scalar(value: Polynomial) -> Polynomial:
    if not value.shape.is_scalar:
        raise ShapeError(f"a scalar is needed, not {value.shape}")
    return value
