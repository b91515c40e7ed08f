"""Letters for functions of a polynomial. Each function is total, so that a letter always has a value.

An inverse or reciprocal is the pseudo-inverse, with 0⁺ = 0. The root of a matrix that is not positive
semidefinite is 0, and so is the logarithm of a number that is not positive. The axioms say when more holds.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import reduce
from operator import and_
from typing import cast

from derive.kernel.core.polynomials import (
    Letter,
    Polynomial,
    Rational,
    Word,
    _letter,
    _LetterKind,
    constant,
    eye,
    from_terms,
    from_word,
    product,
    single,
    substituted,
    transposed_word,
    zero,
)
from derive.kernel.core.sealing import memoized
from derive.language import SCALAR, Shape, ShapeError, Size

Function = Callable[[Polynomial], Polynomial]


def has_symmetric_argument(part: Letter) -> bool:
    return part.arguments[0] == part.arguments[0].T


def _function(
    name: str, function: Function, is_symmetric: Callable[[Letter], bool] = has_symmetric_argument
) -> _LetterKind:
    """The kind of letter for f(p). A substitution calls `function` again, to simplify."""
    return _LetterKind(
        name, lambda old, values: function(substituted(old.arguments[0], values)), is_symmetric
    )


def _applied(
    kind: _LetterKind, argument: Polynomial, shape: Shape = SCALAR, label: Hashable = ""
) -> Polynomial:
    return single(_letter(kind, label, shape, (argument,), ()))


def up_to_transpose(argument: Polynomial, make: Function) -> Polynomial:
    """For f(Mᵀ) = f(M)ᵀ: make the letter of just one of M and Mᵀ, always the same."""
    other = argument.T
    return make(other).T if hash(other) < hash(argument) else make(argument)


def content(polynomial: Polynomial) -> tuple[Rational, Word, Polynomial]:
    """The number and the atoms that factor out, and what is left, whose leading coefficient is 1."""
    if len(polynomial) == 1:
        (((atoms, word), number),) = polynomial.terms.items()
        return number, atoms, from_word(word, polynomial.shape.rows)
    common = reduce(and_, (Counter(atoms) for atoms, _ in polynomial.terms))
    rest = {
        (tuple(sorted((Counter(atoms) - common).elements())), word): c
        for (atoms, word), c in polynomial.terms.items()
    }
    number = rest[max(rest, key=lambda m: (len(m[1]), min(m[1], transposed_word(m[1])), m[0]))]
    return number, tuple(common.elements()), from_terms(polynomial.shape, rest).scaled(1 / Fraction(number))


@memoized(1 << 12)
def pseudo_inverse(matrix: Polynomial) -> Polynomial:
    if not matrix:
        return zero(matrix.shape.T)

    def of_factor(factor: Polynomial) -> Polynomial:
        first = next(factor.letters(), None)
        if first is None:  # the identity
            return factor
        if first.kind == "pinv" and factor == single(first):  # A⁺⁺ = A
            return first.arguments[0] if first.base is first else first.arguments[0].T
        return up_to_transpose(factor, lambda m: _applied(_PSEUDO_INVERSE, m, m.shape.T))

    number, atoms, rest = content(matrix)
    return product(*map(of_factor, (*map(single, atoms), rest))).scaled(1 / Fraction(number))


def root(matrix: Polynomial) -> Polynomial:
    if not _square(matrix) or matrix == eye(matrix.shape.rows):
        return matrix
    return _applied(_ROOT, matrix, matrix.shape)


@memoized(1 << 10)
def determinant(matrix: Polynomial) -> Polynomial:
    if _square(matrix).shape.is_scalar:
        return matrix
    if not matrix or matrix == eye(matrix.shape.rows):
        return constant(1 if matrix else 0)
    return up_to_transpose(matrix, lambda m: _applied(_DETERMINANT, m))


def adjugate(matrix: Polynomial) -> Polynomial:
    if _square(matrix).shape.is_scalar:
        return constant(1)
    return up_to_transpose(matrix, lambda m: _applied(_ADJUGATE, m, m.shape))


def log(scalar: Polynomial) -> Polynomial:
    return constant(0) if _scalar(scalar) == constant(1) else _applied(_LOG, scalar)


def exp(scalar: Polynomial) -> Polynomial:
    return _applied(_EXP, scalar) if _scalar(scalar) else constant(1)


def pi() -> Polynomial:
    return single(_letter(_PI, "π", SCALAR, (), ()))


def whole_power(base: Polynomial, exponent: Size) -> Polynomial:
    """Exact for any base when the exponent is at least 0 by its form, and otherwise for an invertible base.

    For a product of dimensions m, the letter is base^(m − 1), whose exponent is never negative.
    """
    # For example, A^(2n − 3) = (Aⁿ⁻¹)² A⁻¹.
    parts = [(power_minus_one(base, Size([(names, 1)])), multiple) for names, multiple in exponent if names]
    parts.append((_square(base), sum(multiple for _, multiple in exponent)))
    return product(*((part if k >= 0 else pseudo_inverse(part)) ** abs(k) for part, k in parts))


@memoized(1 << 10)
def power_minus_one(base: Polynomial, size: Size) -> Polynomial:
    """base^(size − 1)."""

    def make(part: Polynomial) -> Polynomial:
        return part if part == eye(part.shape.rows) else _applied(_POWER, part, part.shape, size)

    if not _square(base):
        return make(base)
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


def _rebuilt_power(old: Letter, values: Mapping[Letter, Polynomial]) -> Polynomial:
    return power_minus_one(substituted(old.arguments[0], values), cast(Size, old.label))


_PSEUDO_INVERSE = _function("pinv", pseudo_inverse)
_ROOT = _function("root", root, is_symmetric=lambda _: True)
_DETERMINANT = _function("det", determinant)
_ADJUGATE = _function("adj", adjugate)
_LOG = _function("log", log)
_EXP = _function("exp", exp)
_POWER = _LetterKind("power", _rebuilt_power, has_symmetric_argument)
_PI = _LetterKind("pi")
