"""The value of a geometric or telescoping sum, as a lemma. A bound on one seldom follows by induction."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derive import language as L
from derive.kernel import goal
from derive.language import Claim, Term

MAX_PIECES = 8


def values(claim: Claim) -> Iterator[L.Relation]:
    for series in (part for part in claim.statement.parts if isinstance(part, L.IndexedSum)):
        with suppress(L.LanguageError):
            value = None if L.free_indices(series) else _geometric(series) or _telescoped(series, claim)
            if value is not None:
                yield L.relation(series, "=", value)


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
