"""Statements: what an author assumes, and what a step claims. With random symbols they hold almost surely."""

from __future__ import annotations

from derive.language.errors import LanguageError, ShapeError, Unsupported
from derive.language.node import Node, as_term
from derive.language.shapes import Size
from derive.language.terms import Operand, Symbol, Term, beside, require_square

SCALAR_ORDERS = ("≤", "<", "≥", ">")
LOEWNER_ORDERS = ("⪯", "≺", "⪰", "≻")
SIGNS = ("=", "≠", *SCALAR_ORDERS, *LOEWNER_ORDERS)
PROPERTIES = (
    "symmetric",
    "positive definite",
    "positive semidefinite",
    "invertible",
    "orthogonal",
    "idempotent",
    "diagonal",
)


class Statement(Node):
    def __bool__(self) -> bool:
        # Otherwise Python would read a < b < c as b < c alone.
        raise TypeError("a statement has no truth value until it is checked; write a chain as two statements")


class Relation(Statement):
    """The Loewner order includes that the difference is symmetric. Matrices are unequal if any entry is."""

    lhs: Term
    sign: str
    rhs: Term

    def _check(self) -> None:
        if self.sign not in SIGNS:
            raise LanguageError(f"the sign must be one of {' '.join(SIGNS)}")
        if self.lhs.shape != self.rhs.shape:
            raise ShapeError(f"cannot compare {self.lhs.shape} with {self.rhs.shape}")
        if self.sign in LOEWNER_ORDERS:
            require_square(self.lhs, f"the order {self.sign}")
        if self.sign in SCALAR_ORDERS and not self.lhs.shape.is_scalar:
            raise Unsupported(f"{self.sign} between matrices is ambiguous; write ⪯, or compare entries")

    @property
    def is_order(self) -> bool:
        return self.sign not in "=≠"

    @property
    def is_strict(self) -> bool:
        return self.sign in "<>≺≻"

    @property
    def descending(self) -> tuple[Term, Term]:
        """The two sides, the larger one first."""
        return (self.rhs, self.lhs) if self.sign in "≤<⪯≺" else (self.lhs, self.rhs)


class Property(Statement):
    of: Term
    quality: str

    def _check(self) -> None:
        if self.quality not in PROPERTIES:
            raise LanguageError(f"the property must be one of: {', '.join(PROPERTIES)}")
        require_square(self.of, f"being {self.quality}")


class Random(Statement):
    """The symbol has any law that the other statements allow."""

    of: Symbol

    def _check(self) -> None:
        if not isinstance(self.of, Symbol):
            raise Unsupported(f"only a plain symbol can be declared random, not {self.of}")


class IID(Random):
    """The entries are independent and have one law."""


class Gaussian(Statement):
    """The column is normal, degenerate or not. This includes that the covariance is positive semidefinite."""

    of: Term
    mean: Term
    covariance: Term

    def _check(self) -> None:
        if not self.of.shape.is_column:
            raise ShapeError(f"a normal law needs a scalar or a column, not {self.of.shape}")
        _check_moments(self.of.shape.rows, self.mean, self.covariance)


class GaussianRows(Statement):
    """The rows are independent and normal. `mean` is a column."""

    of: Term
    mean: Term
    covariance: Term

    def _check(self) -> None:
        _check_moments(self.of.shape.cols, self.mean, self.covariance)


class Independent(Statement):
    """The terms are mutually independent."""

    terms: tuple[Term, ...]

    def _check(self) -> None:
        if len(set(self.terms)) != len(self.terms) or len(self.terms) < 2:
            raise LanguageError("independence is stated of two or more different symbols")


class Integrable(Statement):
    """The term has a mean. This is only ever a proviso, and tells the judges nothing."""

    of: Term


def relation(lhs: Operand, sign: str, rhs: Operand) -> Relation:
    """A relation in which a side that is the number 0 takes the shape of the other."""
    left = beside(as_term(rhs), lhs)
    return Relation(left, sign, beside(left, rhs))


def _check_moments(size: Size, mean: Term, covariance: Term) -> None:
    if not mean.shape.is_column or mean.shape.rows != size or covariance.shape != (size, size):
        raise ShapeError(f"mean {mean.shape} and covariance {covariance.shape} do not fit size {size}")
