"""Statements about what is known given something else: measurability, and conditional independence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import cast

from derive.language.errors import LanguageError, Unsupported
from derive.language.node import Node
from derive.language.ops.moments import Moment
from derive.language.statements import Independent, Random
from derive.language.terms import Statement, Symbol, Term


class IsEvent(Random):
    """The symbol names an event, or each of its entries does. Examples give it only the values 0 and 1."""


class IndependentGiven(Statement):
    """The terms on the left, together, are independent of those on the right once `given` are known."""

    left: tuple[Term, ...]
    right: tuple[Term, ...]
    given: tuple[Term, ...] = ()

    def _check(self) -> None:
        if not self.left or not self.right:
            raise LanguageError("independence is stated of two terms or lists of terms")


class Measurable(Statement):
    """`of` is known given `to`. The judges need no rule for it, as `with_measurables` writes it out."""

    of: Term
    to: Symbol

    def _check(self) -> None:
        if not isinstance(self.to, Symbol):
            raise Unsupported(f"a term is measurable with respect to a plain symbol, not to {self.to}")


def with_measurables(nodes: Sequence[Statement]) -> tuple[Statement, ...]:
    """Wherever F is a condition or is independent of something, so is all that is measurable for F.

    The first node is the claim, which states nothing.
    """
    stated = [each for each in nodes[1:] if isinstance(each, Measurable)]

    def closed(terms: Sequence[Term]) -> tuple[Term, ...]:
        found = list(terms)
        for term in found:  # which grows
            found += dict.fromkeys(each.of for each in stated if each.to is term and each.of not in found)
        return tuple(found)

    @cache
    def visit(node: Node) -> Node:
        match node:
            case Measurable():
                return node
            case Independent((left, right)) if closed([left, right])[2:]:
                return IndependentGiven(closed([left]), closed([right]))
            case Independent(terms) if closed(terms) != terms:
                raise Unsupported("independence from the past is stated of one term at a time")
            case IndependentGiven():
                return IndependentGiven(*map(closed, node.fields))
        node = node.map(visit)
        return (
            type(node)(*node.fields[:-2], closed(node.given), node.over) if isinstance(node, Moment) else node
        )

    return tuple(cast(Statement, visit(node)) for node in nodes) if stated else tuple(nodes)
