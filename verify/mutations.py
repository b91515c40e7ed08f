"""The slips that people make, applied to a claim one at a time. A mutant may still be true: judge it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from itertools import count
from typing import Any

from derive import language as L
from derive.language import Claim, LanguageError, Node, Statement, Term


class Slip(StrEnum):
    SIGN = "sign"
    FACTOR = "factor"
    DIMENSION = "dimension"
    TRANSPOSE = "transpose"
    STATEMENT = "statement"


@dataclass(frozen=True)
class Mutant:
    """`claim` is None if the slip leaves shapes that do not fit; `clash` then says which."""

    slip: Slip
    description: str
    claim: Claim | None
    clash: str = ""


@dataclass(frozen=True)
class Site:
    """One occurrence of a subterm. `put(new)` is the whole with this occurrence replaced, and may clash."""

    term: Term
    parent: Node
    put: Callable[[Term], Any]


def sites(node: Node) -> Iterator[Site]:
    """Every written occurrence, outermost first, from the left. The body of a name is not written there."""
    if isinstance(node, L.Symbol | L.Index | L.Column | L.Defined):
        return
    for position, child in enumerate(node.children):
        if isinstance(child, Term):
            put = partial(_with_child, node, position)
            yield Site(child, node, put)
            yield from (replace(site, put=partial(_then, site.put, put)) for site in sites(child))


def mutants(claim: Claim, dropping: Iterable[Statement] | None = None) -> Iterator[Mutant]:
    """Each slip at each place, then each of `dropping` left out: by default, every given statement."""
    dimensions = L.dimensions_of(claim.statement, *claim.given)
    seen = {claim.statement}
    for site in sites(claim.statement):
        for slip, wrong in _slips(site, dimensions):
            description = f"{wrong} in the place of {site.term}"
            try:
                statement = site.put(wrong)
            except L.ShapeError as clash:
                yield Mutant(slip, description, None, str(clash))
            except LanguageError:
                continue  # such as a position that is no index: nobody writes that
            else:
                if statement not in seen:
                    seen.add(statement)
                    yield Mutant(slip, description, replace(claim, statement=statement))
    for dropped in claim.given if dropping is None else dropping:
        given = tuple(statement for statement in claim.given if statement is not dropped)
        yield Mutant(Slip.STATEMENT, f"without {dropped}", replace(claim, given=given))


def _slips(site: Site, dimensions: Sequence[L.Dimension]) -> Iterator[tuple[Slip, Term]]:
    term, parent = site.term, site.parent
    if isinstance(parent, L.Sum | L.Relation) and term is not L.zeros(term.shape):
        yield Slip.SIGN, term.of if isinstance(term, L.Negative) else -term
        yield Slip.FACTOR, -_doubled(term.of) if isinstance(term, L.Negative) else _doubled(term)
    if isinstance(term, L.Dimension):
        yield from ((Slip.DIMENSION, other) for other in dimensions if other is not term)
    if isinstance(term, L.Transpose):
        yield Slip.TRANSPOSE, term.of
    elif (
        isinstance(term, L.Symbol | L.Defined | L.Column)
        and not term.shape.is_scalar
        and not isinstance(parent, L.Transpose)
    ):
        yield Slip.TRANSPOSE, term.T


def _doubled(term: Term) -> Term:
    """With the 2 where an author would have put it."""
    match term:
        case L.Number(value):
            return L.number(2 * value)
        case L.Quotient(numerator, denominator):
            return _doubled(numerator) / denominator
        case L.Product((L.Number() | L.Quotient() as first, *rest)):
            return L.Product((_doubled(first), *rest))
        case L.Product(factors):
            return L.Product((L.number(2), *factors))
    return L.number(2) * term


def _with_child(node: Node, position: int, new: Term) -> Node:
    positions = count()
    return node.map(lambda child: new if next(positions) == position else child)


def _then(inner: Callable[[Term], Any], outer: Callable[[Term], Any], new: Term) -> Any:
    return outer(inner(new))
