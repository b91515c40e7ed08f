"""A claim at one outcome and one position, where what varies with them is a fixed unknown."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import TypeVar, cast

from derive import language as L
from derive.kernel.core.propositions import require
from derive.language import Claim, Statement, Term

N = TypeVar("N", bound=L.Node)


def is_fixed(node: L.Node, random: Collection[L.Symbol]) -> bool:
    """Whether an unfolded node has one value: it has no free index, and is random only under a plain mean."""

    @cache
    def varies(part: L.Node) -> bool:
        inside = part.given if isinstance(part, L.Expectation) else part.children
        return part in random or any(map(varies, inside))

    return not L.free_indices(node) and not varies(node)


def at_one_outcome(claim: Claim, terms: Sequence[Term]) -> tuple[Statement, dict[Statement, Statement]]:
    """With a new symbol for each term: the claim, and each known relation that then has one value.

    The dictionary leads from such a relation to the statement or proviso that it comes from.
    """
    indices = L.free_indices(*terms)
    require({*indices} <= {*L.free_indices(claim.statement)}, "a term has an index that the claim has not")
    values: dict[L.Node, Term] = {}
    for term in terms:
        new = L.Symbol("u", *map(L.size_term, term.shape))
        values[term] = L.fresh(new, claim.statement, *claim.given, *terms, *values.values())
    statement = replaced(claim.unfold(claim.statement), values)
    require(is_fixed(statement, claim.random), "the claim still varies")
    known = {each: each for each in (*claim.given, *claim.provisos)}
    for each in claim.given:  # it holds at every position, whatever the name of its index
        match L.free_indices(each), indices:
            case (L.Index() as own,), (L.Index() as other,) if own.size is other.size:
                known[L.substitute(each, {own: other})] = each
    found = {}
    for each, source in known.items():
        if isinstance(each, L.Relation | L.Property):
            copy = replaced(unfolded := claim.unfold(each), values)
            if copy is not unfolded and is_fixed(copy, claim.random):
                found[copy] = source
    return statement, found


def replaced(node: N, values: Mapping[L.Node, Term]) -> N:
    """Nothing is replaced where its symbols or indices mean something else than outside."""
    variables = {variable for term in values for variable in L.free_variables(term)}

    @cache
    def visit(part: L.Node) -> L.Node:
        if part in values:
            return values[part]
        if isinstance(part, L.Power) and (L.is_integer(part.exponent) or isinstance(part.exponent, L.Number)):
            return L.Power(
                cast(Term, visit(part.base)), part.exponent
            )  # any other power asks more of its base
        is_open = isinstance(part, L.Series) and part.variable not in variables
        is_closed = isinstance(part, L.Expectation | L.Binder | L.At | L.Derivative | L.Sized | L.Running)
        return part if is_closed and not is_open else part.map(visit)

    return cast(N, visit(node))
