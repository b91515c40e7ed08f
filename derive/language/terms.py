"""Terms: the leaves, and the arithmetic that Python's operators spell."""

from __future__ import annotations

import numbers
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias

import sympy

from derive.language.errors import LanguageError, ShapeError, TooLarge, Unsupported
from derive.language.node import Node, as_term, per_node
from derive.language.shapes import ONE, SCALAR, Shape, Size

if TYPE_CHECKING:
    from derive.language.statements import Relation

MAX_POWER = 1_000
MAX_NUMBER_BITS = 10_000
MAX_SIZE = 1_000

Operand: TypeAlias = "Term | int | float | Fraction | sympy.Basic"


class Term(Node):
    """A scalar, vector or matrix, exactly as it was written."""

    __array_ufunc__ = None  # NumPy numbers defer to our operators

    def _check(self) -> None:
        self.__dict__["shape"] = self._shape()

    def _shape(self) -> Shape:
        return SCALAR

    if TYPE_CHECKING:

        @property
        def shape(self) -> Shape: ...

    @property
    def T(self) -> Term:
        return Transpose(self)

    @property
    def I(self) -> Term:  # noqa: E743
        return Inverse(self)

    def __add__(self, other: Operand) -> Term:
        earlier = self.terms if isinstance(self, Sum) else (self,)
        return Sum((*earlier, beside(self, other)))

    def __radd__(self, other: Operand) -> Term:
        return beside(self, other) + self

    def __sub__(self, other: Operand) -> Term:
        return self + Negative(beside(self, other))

    def __rsub__(self, other: Operand) -> Term:
        return beside(self, other) - self

    def __neg__(self) -> Term:
        return Negative(self)

    def __pos__(self) -> Term:
        return self

    def __mul__(self, other: Operand) -> Term:
        earlier = self.factors if isinstance(self, Product) else (self,)
        return Product((*earlier, as_term(other)))

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: Operand) -> Term:
        return Quotient(self, as_term(other))

    def __rtruediv__(self, other: Operand) -> Term:
        return Quotient(as_term(other), self)

    def __pow__(self, exponent: Operand) -> Term:
        return power(self, as_term(exponent))

    def __rpow__(self, base: Operand) -> Term:
        return power(as_term(base), self)

    def __abs__(self) -> Term:
        from derive.language.operators import Norm

        return Norm(require_scalar(self, "an absolute value"))

    def __getitem__(self, at: Operand | tuple[Operand, Operand]) -> Term:
        """An entry, counted from 1 as on the blackboard: `y[i]`, `A[1, 2]`."""
        from derive.language.indexed import Entry

        if not isinstance(at, tuple) and ONE in self.shape:
            at = (at, 1) if self.shape.is_column else (1, at)
        if not isinstance(at, tuple) or len(at) != 2:
            raise ShapeError(f"an entry of a {self.shape} matrix needs two indices")
        row, col = at
        return Entry(self, as_term(row), as_term(col))

    def __iter__(self) -> NoReturn:
        raise TypeError("a term is not a sequence")

    def _ordered(self, scalar_sign: str, loewner_sign: str, other: Operand) -> Relation:
        from derive.language.statements import relation

        return relation(self, scalar_sign if self.shape.is_scalar else loewner_sign, other)

    def __le__(self, other: Operand) -> Relation:
        return self._ordered("≤", "⪯", other)

    def __lt__(self, other: Operand) -> Relation:
        return self._ordered("<", "≺", other)

    def __ge__(self, other: Operand) -> Relation:
        return self._ordered("≥", "⪰", other)

    def __gt__(self, other: Operand) -> Relation:
        return self._ordered(">", "≻", other)


class Number(Term):
    """An exact rational. A float stands for the decimal that prints it."""

    value: Fraction

    @staticmethod
    def accepts(value: object) -> bool:
        kinds = numbers.Real | Decimal | sympy.Rational | sympy.Float
        return isinstance(value, kinds) and not isinstance(value, bool)

    @classmethod
    def _canonical(cls, *fields: Any) -> tuple[Any, ...]:
        (value,) = fields
        if isinstance(value, numbers.Rational):
            value = Fraction(int(value.numerator), int(value.denominator))
        elif not (digits := Decimal(str(value))).is_finite():
            raise Unsupported(f"{value} is not a real number")
        elif digits and abs(digits.adjusted()) > MAX_NUMBER_BITS:  # before 1e999999999 is multiplied out
            raise TooLarge(f"a number has more than {MAX_NUMBER_BITS} digits")
        else:
            value = Fraction(digits)
        if max(abs(value.numerator), value.denominator).bit_length() > MAX_NUMBER_BITS:
            raise TooLarge(f"a number has more than {MAX_NUMBER_BITS} bits")
        return (value,)


class Pi(Term):
    """The constant π."""


class Dimension(Term):
    """Any positive integer that the statements allow."""

    name: str
    is_symbol = True


class Sized(Term):
    """A leaf whose shape is written in two of its fields, `rows` and `cols`."""

    @classmethod
    def _canonical(cls, *fields: Any) -> tuple[Any, ...]:
        return tuple(size_term(size_of(f)) if isinstance(f, Term) else f for f in fields)

    def _shape(self) -> Shape:
        return Shape(size_of(self.rows), size_of(self.cols))


class Symbol(Sized):
    """A named real scalar, vector or matrix. The name is LaTeX; `tag` tells apart re-bindings of one name."""

    name: str
    rows: Term
    cols: Term
    tag: str = ""
    is_symbol = True


class Zeros(Sized):
    rows: Term
    cols: Term


class Ones(Sized):
    rows: Term
    cols: Term


class Identity(Sized):
    size: Term

    def _shape(self) -> Shape:
        return Shape(size_of(self.size), size_of(self.size))


class Sum(Term):
    terms: tuple[Term, ...]

    def _shape(self) -> Shape:
        first, *rest = self.terms
        for term in rest:
            if term.shape != first.shape:
                raise ShapeError(f"cannot add {first.shape} and {term.shape}")
        return first.shape


class Negative(Term):
    of: Term

    def _shape(self) -> Shape:
        return self.of.shape


class Product(Term):
    """Multiplied from the left. A scalar, or a product so far that is 1×1, scales the other factor."""

    factors: tuple[Term, ...]

    def _shape(self) -> Shape:
        return reduce(product_shape, (factor.shape for factor in self.factors))


class Quotient(Term):
    numerator: Term
    denominator: Term

    def _shape(self) -> Shape:
        if not self.denominator.shape.is_scalar:
            raise ShapeError(f"cannot divide {self.numerator.shape} by {self.denominator.shape}")
        return self.numerator.shape


class Power(Term):
    """A scalar to any power, or a square matrix to an integer or half-integer one."""

    base: Term
    exponent: Term

    def _shape(self) -> Shape:
        require_square(self.base, "a power")
        value = constant_value(require_scalar(self.exponent, "an exponent"))
        if value is not None and max(abs(value.numerator), value.denominator) > MAX_POWER:
            raise TooLarge(f"an exponent is above {MAX_POWER}")
        is_half_integer = is_whole(self.exponent) or (value is not None and value.denominator <= 2)
        if not self.base.shape.is_scalar and not is_half_integer:
            raise Unsupported("the power of a matrix must be an integer, a dimension or half an integer")
        constant_value(self)  # refuses towers such as 9^(9^9) before anyone computes them
        return self.base.shape


class Inverse(Term):
    of: Term

    def _shape(self) -> Shape:
        return require_square(self.of, "an inverse").shape


class Root(Term):
    """The square root that is positive semidefinite."""

    of: Term

    def _shape(self) -> Shape:
        return require_square(self.of, "a square root").shape


class Transpose(Term):
    of: Term

    def _shape(self) -> Shape:
        return self.of.shape.T


def product_shape(left: Shape, right: Shape) -> Shape:
    if left == SCALAR:
        return right
    if right == SCALAR:
        return left
    if left.cols != right.rows:
        raise ShapeError(f"cannot multiply {left} by {right}")
    return Shape(left.rows, right.cols)


def power(base: Term, exponent: Term) -> Term:
    """`base` to the power, by the node that a reader would name: an inverse, a root, or a power."""
    value = constant_value(exponent)
    if value == -1:
        return Inverse(base)
    return Root(base) if value == Fraction(1, 2) else Power(base, exponent)


def beside(term: Term, other: Operand) -> Term:
    """`other` as a term to add to or compare with `term`: the number 0 takes its shape."""
    other = as_term(other)
    return zeros(term.shape) if isinstance(other, Number) and other.value == 0 else other


def zeros(shape: Shape) -> Term:
    return number(0) if shape.is_scalar else Zeros(size_term(shape.rows), size_term(shape.cols))


def identity(size: Size) -> Term:
    return number(1) if size == ONE else Identity(size_term(size))


@lru_cache(maxsize=1 << 10)
def number(value: int | Fraction) -> Number:
    return Number(Fraction(value))


def require_square(term: Term, what: str) -> Term:
    if not term.shape.is_square:
        raise ShapeError(f"{what} needs a square matrix, not {term.shape}")
    return term


def require_scalar(term: Term, what: str) -> Term:
    if not term.shape.is_scalar:
        raise ShapeError(f"{what} needs a scalar (1×1), not {term.shape}")
    return term


@per_node
def constant_value(term: Term) -> Fraction | None:
    """The value of plain arithmetic on numbers, such as the exponent -1/2."""
    if isinstance(term, Number):
        return term.value
    if not isinstance(term, Negative | Sum | Product | Quotient | Power):
        return None
    values = []
    for child in term.children:
        if not isinstance(child, Term) or (value := constant_value(child)) is None:
            return None
        values.append(value)
    match term, values:
        case Negative(), [value]:
            return -value
        case Sum(), _:
            return sum(values, Fraction(0))
        case Product(), _:
            return reduce(lambda a, b: number(a * b).value, values)
        case Quotient(), [top, bottom] if bottom:
            return top / bottom
        case Power(), [base, exponent] if exponent.denominator == 1 and (base or exponent >= 0):
            return number(base**exponent.numerator).value
    return None


@per_node
def is_whole(term: Term) -> bool:
    """Whether the term is an integer by its form: a polynomial in dimensions, with whole coefficients."""
    if (value := constant_value(term)) is not None:
        return value.denominator == 1
    if isinstance(term, Negative | Sum | Product):
        return all(isinstance(child, Term) and is_whole(child) for child in term.children)
    return isinstance(term, Dimension)


@per_node
def as_size(term: Term) -> Size:
    """A whole term as a polynomial in dimensions."""
    match term:
        case Dimension(name):
            return Size.of(name)
        case _ if (value := constant_value(term)) is not None and value.denominator == 1:
            return Size.of(value.numerator)
        case Negative(of):
            return Size.of(-1).times(as_size(of))
        case Sum(terms):
            return reduce(Size.plus, map(as_size, terms))
        case Product(factors):
            return reduce(Size.times, map(as_size, factors))
        case Power(base, Number(exponent)) if exponent in range(1, 5):
            return reduce(Size.times, [as_size(base)] * int(exponent))
    raise LanguageError(f"a size is built from dimensions and whole numbers, unlike {term}")


@per_node
def size_of(term: Term) -> Size:
    """As `as_size`, for a term that is meant as the size of a matrix."""
    size = as_size(term)
    if all(multiple < 0 for _, multiple in size):
        raise ShapeError(f"a size must be positive, unlike {size}")
    if any(abs(multiple) > MAX_SIZE for _, multiple in size):
        raise TooLarge(f"a size is above {MAX_SIZE}; give it a name such as n instead")
    return size


@lru_cache(maxsize=1 << 10)
def size_term(size: Size) -> Term:
    """The one way in which a size is written as a term."""

    def monomial(names: tuple[str, ...], multiple: int) -> Term:
        factors: list[Term] = [] if names and abs(multiple) == 1 else [number(abs(multiple))]
        factors += map(Dimension, names)
        term = factors[0] if len(factors) == 1 else Product(tuple(factors))
        return Negative(term) if multiple < 0 else term

    terms = tuple(monomial(*part) for part in size) or (number(0),)
    return terms[0] if len(terms) == 1 else Sum(terms)
