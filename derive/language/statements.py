"""Statements about laws, and "for all". Relations and properties are in `terms`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from derive.language.binder import Binder
from derive.language.errors import LanguageError, ShapeError, Unsupported
from derive.language.laws import Law
from derive.language.ops.indexed import Index
from derive.language.shapes import Size
from derive.language.terms import Relation, Statement, Symbol, Term


class ForAll(Statement, Binder[Statement, Index | Symbol]):
    def _check(self) -> None:
        if not isinstance(self.body, Statement) or not isinstance(self.variable, Index | Symbol):
            raise LanguageError('"for all" takes a statement, and an index or a plain symbol')

    @classmethod
    def over(cls, symbols: Sequence[Symbol], body: Statement, where: tuple[Statement, ...] = ()) -> ForAll:
        """For all of several symbols. The innermost quantifier holds the conditions."""
        inner = cls(body, symbols[-1], where)
        return cls.over(symbols[:-1], inner) if symbols[1:] else inner

    @property
    def opened(self) -> tuple[tuple[Index | Symbol, ...], Statement, tuple[Statement, ...]]:
        """The variables of nested quantifiers, the statement inside them, and all the conditions."""
        if not isinstance(self.body, ForAll):
            return (self.variable,), self.body, self.where
        variables, body, where = self.body.opened
        if any(each is self.variable or any(each in w.parts for w in self.where) for each in variables):
            return (self.variable,), self.body, self.where  # the inner one hides a symbol of the outer one
        return (self.variable, *variables), body, (*self.where, *where)


class FunctionProperty(Statement):
    """What a word such as "convex" says of a function."""

    @property
    def consequences(self) -> tuple[ForAll, ...]:
        """What then holds at all points. The kernel takes these on trust."""
        return ()


def universals(statements: Iterable[Statement]) -> dict[ForAll, Statement]:
    """What the statements say of all points, each with the statement that says it."""
    found: dict[ForAll, Statement] = {}
    for statement in statements:
        if isinstance(statement, FunctionProperty):
            found |= dict.fromkeys(statement.consequences, statement)
        elif isinstance(statement, ForAll):
            found[statement] = statement
    return found


class Random(Statement):
    """The symbol has any law that the other statements allow."""

    of: Symbol

    def _check(self) -> None:
        if not isinstance(self.of, Symbol):
            raise Unsupported(f"only a plain symbol can be declared random, not {self.of}")


class IID(Random):
    """The entries are independent and have one law."""


class UncorrelatedSample(Random):
    """The columns are uncorrelated, and have one mean and one variance, as those of an i.i.d. sample do."""


class TwoSided(Statement):
    """A statement that can end a chain, as a relation can: it has two sides and a sign."""

    is_order = is_strict = False

    @property
    def sign(self) -> str:
        return "~"

    @property
    def lhs(self) -> Term:
        return cast(Term, self.children[0])

    @property
    def rhs(self) -> Term | Law:
        return cast("Term | Law", self.children[1])


class Gaussian(TwoSided):
    """The column is normal, degenerate or not. This includes that the covariance is positive semidefinite."""

    of: Term
    mean: Term
    covariance: Term

    def _check(self) -> None:
        if not self.of.shape.is_column:
            raise ShapeError(f"a normal law needs a scalar or a column, not {self.of.shape}")
        _check_moments(self.of.shape.rows, self.mean, self.covariance)

    @property
    def rhs(self) -> Law:
        return Law("normal", (self.mean, self.covariance))


class GaussianRows(Statement):
    """The rows are independent and normal. `mean` is a column."""

    of: Term
    mean: Term
    covariance: Term

    def _check(self) -> None:
        _check_moments(self.of.shape.cols, self.mean, self.covariance)


class Distributed(TwoSided):
    """The term has a named law. The normal one, which may be degenerate, is stated by `Gaussian`."""

    of: Term
    law: Law

    def _check(self) -> None:
        if self.law.family == "normal":
            raise LanguageError("a normal law is stated by `gaussian`")
        if self.of.shape != self.law.type:
            raise ShapeError(f"the term is {self.of.shape}, and the law's values are {self.law.type}")


def has_law(of: Term, law: Law) -> Gaussian | Distributed:
    return Gaussian(of, *law.parameters) if law.family == "normal" else Distributed(of, law)


class Independent(TwoSided):
    """The terms are mutually independent."""

    terms: tuple[Term, ...]

    def _check(self) -> None:
        if len(set(self.terms)) != len(self.terms) or len(self.terms) < 2:
            raise LanguageError("independence is stated of two or more different symbols")

    @property
    def sign(self) -> str:
        return "⫫"


def as_link(statement: Statement) -> Relation | TwoSided | None:
    """The statement, if it is one sign between two sides."""
    if isinstance(statement, Independent) and statement.terms[2:]:
        return None
    return statement if isinstance(statement, Relation | TwoSided) else None


class Integrable(Statement):
    """The term has a mean. This is only ever a proviso, and tells the judges nothing."""

    of: Term


def _check_moments(size: Size, mean: Term, covariance: Term) -> None:
    if not mean.shape.is_column or mean.shape.rows != size or covariance.shape != (size, size):
        raise ShapeError(f"mean {mean.shape} and covariance {covariance.shape} do not fit size {size}")
