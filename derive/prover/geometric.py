"""The value of a geometric sum, as a lemma. A bound on such a sum seldom follows by its own induction."""

from __future__ import annotations

from derive import language as L
from derive.language import Statement, Term


def closed_form(series: L.IndexedSum) -> Statement | None:
    """(1 − r) Σₖ c rᵏ = c rᵃ − c rᵇ⁺¹ for k from a to b, and the like for an exponent that falls."""
    over = series.variable
    powers = [p for p in series.body.parts if isinstance(p, L.Power) and over in L.free_indices(p.exponent)]
    if len(powers) != 1 or L.free_indices(series) or not powers[0].shape.is_scalar:
        return None
    (power,) = powers
    if L.free_indices(L.replace(series.body, {power: power.base})) or not L.is_integer(power.exponent):
        return None
    slope = L.as_size(_at(power.exponent, over, L.number(1)) - _at(power.exponent, over, L.number(0))).literal
    if not slope:
        return None
    ratio = power.base ** abs(slope)
    largest, beyond = (over.start, over.stop + 1) if slope > 0 else (over.stop, over.start - 1)
    return L.relation(
        (1 - ratio) * series, "=", _at(series.body, over, largest) - _at(series.body, over, beyond)
    )


def _at(term: Term, over: L.Running, value: Term) -> Term:
    return L.substitute(term, {over: value})
