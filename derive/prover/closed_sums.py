"""The value of a geometric or telescoping sum, as a lemma. A bound on one seldom follows by induction."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derive import language as L
from derive.kernel import goal
from derive.language import Claim, Term
from derive.language.terms import Sized

MAX_PIECES = 8


def values(claim: Claim) -> Iterator[L.Relation]:
    for series in (part for part in claim.statement.parts if isinstance(part, L.IndexedSum)):
        with suppress(L.LanguageError):
            value = None if L.free_indices(series) else _geometric(series) or _telescoped(series, claim)
            if value is not None:
                yield L.relation(series, "=", value)


def changes_with_end(series: L.Series) -> bool:
    """Whether its terms hold the n of its range, other than as a size. Then induction cannot just add one."""

    def numbers(node: L.Node) -> Iterator[L.Node]:
        is_closed = isinstance(node, L.Running | Sized)
        yield from (
            [node] if is_closed or not node.children else (n for c in node.children for n in numbers(c))
        )

    return not {*L.dimensions_of(series.variable.stop)}.isdisjoint(numbers(series.body))


def term_by_term(claim: Claim) -> Iterator[tuple[L.IndexedSum, Term]]:
    """For an equation between two such sums: the sum of their differences, and what telescopes in it.

    If one has a first term more, the others are compared from the end.
    """
    step = claim.statement
    if not isinstance(step, L.Relation) or step.sign != "=" or not step.lhs.shape.is_scalar:
        return
    sides = [[p for p in side.parts if isinstance(p, L.IndexedSum)] for side in (step.lhs, step.rhs)]
    if any(len(sums) != 1 or L.free_indices(sums[0]) for sums in sides) or sides[0] == sides[1]:
        return
    if not any(changes_with_end(sums[0]) for sums in sides):
        return

    def length(series: L.Series) -> Term:
        return series.variable.stop - series.variable.start + 1

    def term(side: Term, series: L.Series, at: Term) -> Term:
        """What the side gains by the term at this place of the sum, counted from 1."""
        value = L.substitute(series.body, {series.variable: series.variable.start - 1 + at})
        return L.replace(side, {series: value}) - L.replace(side, {series: L.zeros(series.shape)})

    pairs = [(step.lhs, sides[0][0]), (step.rhs, sides[1][0])]
    more = L.as_size(length(pairs[0][1]) - length(pairs[1][1])).literal
    if more in (-1, 0, 1):
        longer, shorter = pairs[::-1] if more < 0 else pairs
        k = L.fresh(L.Counter("k", L.number(1), length(shorter[1])), step)
        difference = L.IndexedSum(term(*longer, k) - term(*shorter, k), k)
        yield from [(difference, -term(*longer, k))] if more else []
        yield difference, L.number(0)


def _geometric(series: L.IndexedSum) -> Term | None:
    """Σₖ c rᵏ = (c rᵃ − c rᵇ⁺¹)/(1 − r) for k from a to b, and the like for an exponent that falls."""
    over, body = series.variable, series.body
    powers = [p for p in body.parts if isinstance(p, L.Power) and over in L.free_indices(p.exponent)]
    if len(powers) != 1 or not (power := powers[0]).shape.is_scalar or not L.is_integer(power.exponent):
        return None
    at_one, at_zero = (L.substitute(power.exponent, {over: L.number(value)}) for value in (1, 0))
    slope = L.as_size(at_one - at_zero).literal
    if not slope or L.free_indices(L.replace(body, {power: power.base})):
        return None
    ends = (over.start, over.stop + 1) if slope > 0 else (over.stop, over.start - 1)
    largest, beyond = (L.substitute(body, {over: end}) for end in ends)
    return (largest - beyond) / (1 - (power.base if abs(slope) == 1 else power.base ** abs(slope)))


def _telescoped(series: L.IndexedSum, claim: Claim) -> Term | None:
    """Σₖ (aₖ − aₖ₊₁ + bₖ) = a₁ − aₙ₊₁ + Σₖ bₖ."""
    over, anywhere = series.variable, L.Dimension("the position")
    pieces, found = list(_pieces(series.body, series.variable)), list[Term]()
    for piece in pieces[:MAX_PIECES]:
        later = L.substitute(piece, {over: anywhere + 1})
        for other in pieces[:MAX_PIECES] if piece in pieces and over in L.free_indices(piece) else ():
            both = L.relation(later + L.substitute(other, {over: anywhere}), "=", 0)
            if other is not piece and not goal(Claim(both, claim.given)).value:
                found += (L.substitute(piece, {over: over.start}), L.substitute(other, {over: over.stop}))
                pieces = [each for each in pieces if each is not piece and each is not other]
                break
    rest = [L.IndexedSum(L.Sum(tuple(pieces)), over)] if pieces else []
    return L.Sum((*found, *rest)) if found else None


def _pieces(term: Term, over: L.Running) -> Iterator[Term]:
    """Its summands, with a factor that does not change multiplied in."""
    changing = [child for child in term.children if over in L.free_indices(child)]
    is_linear = isinstance(term, L.Negative | L.Product) or (
        isinstance(term, L.Quotient) and changing == [term.numerator]
    )
    if isinstance(term, L.Sum):
        yield from (piece for part in term.terms for piece in _pieces(part, over))
    elif is_linear and len(changing) == 1 and isinstance(inner := changing[0], Term):
        yield from (L.replace(term, {inner: piece}) for piece in _pieces(inner, over))
    else:
        yield term
