"""What an expansion lacks, as the right side of a repair."""

from derive import language as L
from derive.language.ops.orders import as_limit, remainder_of
from verify.judge import with_limits_taken


def last_gap(step: L.Relation, claim: L.Claim) -> L.Term | None:
    """What an expansion lacks in the last order that it claims, if the lower orders are right."""
    remainder = remainder_of(step)
    if remainder is None or isinstance(step.lhs, L.UpTo) or (degree := remainder.smallness.degree) <= 0:
        return None
    if remainder.kind == "O":
        if degree <= 1:
            return None
        remainder = L.UpTo(remainder.of, remainder.order ** L.number((degree - 1) / degree), "o")
    return with_limits_taken(as_limit(L.Relation(claim.unfold(step.lhs), "=", remainder)).lhs, claim)
