"""The value of a limit or an infinite sum, as the right side of a repair."""

from contextlib import suppress

from derive import language as L
from derive.kernel import Certificate, outer_limits
from derive.prover import QUICK_WORK, GaveUp, limits, prove
from verify.judge import meter


def with_limits_taken(term: L.Term, claim: L.Claim) -> L.Term | None:
    def quickly(condition: L.Claim) -> Certificate | None:
        with suppress(GaveUp):
            return prove(condition, QUICK_WORK, meter)
        return None

    unfolded = claim.unfold(term)
    values = {limit: limits.value(limit, claim.given, quickly) for limit in outer_limits(unfolded)}
    found = {limit: value for limit, value in values.items() if value is not None}
    return L.replace(unfolded, found) if values and len(found) == len(values) else None
