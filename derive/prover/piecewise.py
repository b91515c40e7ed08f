"""Claims with cases, maxima, signs and absolute values, which are proved on each side of each kink."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from derive import language as L
from derive.kernel import (
    Certificate,
    Letter,
    Polynomial,
    Reduction,
    Rejected,
    goal,
    is_fixed,
    single,
    subgoals,
)
from derive.language import Claim, Term
from derive.prover import events
from derive.prover.engine.budget import Exhausted, Meter
from derive.prover.engine.search import Search
from derive.prover.premises import search_for
from derive.prover.reification import Reifier
from derive.prover.tactics import signs
from derive.prover.tactics.kinks import under_bars

MAX_SPLITS = 7  # on the way to one case
CASE_WORK = 5_000

_PIECEWISE = L.Cases | L.Maximum | L.Minimum | L.Sign | L.Rectifier
Prover = Callable[[Claim, int], Certificate | None]


def applies(claim: Claim) -> bool:
    return isinstance(claim.statement, L.Relation) and any(
        isinstance(part, _PIECEWISE) or (isinstance(part, L.Norm) and part.of.shape.is_scalar)
        for part in claim.statement.parts
    )


def by_cases(claim: Claim, directly: Prover, meter: Meter | None) -> Certificate | None:
    """`directly` is the search without this rule. None at once if there is no kink to split at."""
    statement = claim.unfold(claim.statement)
    if any(isinstance(part, L.Expectation | L.Integral | L.Limit) for part in statement.parts):
        return None
    return events.pointwise(claim, directly, partial(_split, directly=directly, meter=meter, depth=0))


def _split(claim: Claim, directly: Prover, meter: Meter | None, depth: int) -> Certificate | None:
    kink = _open_kink(claim, meter) if depth < MAX_SPLITS else None
    if kink is None:
        return directly(claim, CASE_WORK) if depth else None
    with suppress(L.LanguageError, Rejected):
        *provisos, above, below = subgoals(claim, "dichotomy", (kink,))
        proofs = []
        for each in (*provisos, above, below):
            is_case = each is above or each is below
            proof = _split(each, directly, meter, depth + 1) if is_case else directly(each, CASE_WORK)
            if not proof:
                return None
            proofs.append(proof)
        return Reduction("dichotomy", (kink,), tuple(proofs))
    return None


def _open_kink(claim: Claim, meter: Meter | None) -> Term | None:
    """The innermost a of a step or an absolute value that is left in the goal."""
    with suppress(Exhausted, L.LanguageError):
        search = search_for(claim, CASE_WORK, meter)
        try:
            rest = search.saturated(goal(claim).value)
            letters = (part for kind in ("step", "root", "pinv") for part in search.within(rest, kind))
            for part in sorted(letters, key=lambda part: part.height):
                if (value := _undecided(search, part)) and _is_plain(search, value):
                    term = Reifier(search).sorted_term(value)
                    if is_fixed(term, claim.random):
                        return term
        finally:
            search.budget.report()
    return None


def _is_plain(search: Search, value: Polynomial) -> bool:
    return not any(leaf.kind in ("index", "pinned") for leaf in value.leaves())


def _undecided(search: Search, part: Letter) -> Polynomial | None:
    """What to split on. The a⁺ of a sign is left where a ≥ 0 is known, and a > 0 is not."""
    value = under_bars(part) if part.kind == "root" else part.arguments[0]
    if not value or not value.shape.is_scalar:
        return None
    sides = [signs.nonnegative(search, side, strictly=True) for side in (value, -value)]
    if all(sides) or any(side and side.is_strict for side in sides):
        return None
    if part.kind != "pinv":
        return None if sides[1] else value
    is_open = any(sides) and search.normal(single(part) * value) == single(part) * value
    return (value if sides[0] else -value) if is_open else None
