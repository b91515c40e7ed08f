"""The one binder, for sums, products, limits and "for all"."""

from __future__ import annotations

from typing import Generic, TypeVar

from derive.language.node import Node
from derive.language.terms import Statement, Term

Body = TypeVar("Body", bound=Node)
Bound = TypeVar("Bound", bound=Term)


class Binder(Node, Generic[Body, Bound]):
    """`body`, as `variable` ranges over its domain. The variable is bound in the body and in `where`.

    The domain is all the values of the variable's type that meet the statements in `where`: an index of size
    n with `i < j` ranges over 1, …, j − 1. The judges know such a domain only for "for all".
    """

    body: Body
    variable: Bound
    where: tuple[Statement, ...] = ()
