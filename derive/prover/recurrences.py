"""What to try first on a claim about the members of a recurrence."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from derive import language as L
from derive.kernel import with_value
from derive.language import Claim

Plan = tuple[str, tuple[L.Node, ...]]  # a rule that reduces a claim, and its arguments


def plans(claim: Claim) -> Iterator[Plan]:
    statement = claim.statement
    members = [p for p in statement.parts if isinstance(p, L.Iterate) and L.is_whole(p.position)]
    members = [each for each in members if len(L.dimensions_of(each.position)) == 1]
    if not members:
        return
    with suppress(L.LanguageError):
        if backward := _backward_sum(statement):
            yield "reversal", (backward,)
        if (product := _without_inverse(claim)) is not None:
            yield "lemma", (product,)
        elif (sign := _sign(members[0], claim)) is None or sign is statement:
            yield from _inductions(claim, members)
        elif (plain := _without_provisos(statement)) is not statement:
            yield "lemma", (plain,)
            yield from _inductions(claim, members)
        elif isinstance(statement, L.Relation) and statement.sign == "=":
            yield from _inductions(claim, members, sign)
        elif sign not in claim.given:
            yield "lemma", (sign,)
            yield from _inductions(claim, members, sign) if isinstance(statement, L.Relation) else ()


def _inductions(claim: Claim, members: list[L.Iterate], *invariants: L.Statement) -> Iterator[Plan]:
    """From where the earliest member is a start, so that the step writes out one update and not two."""
    (over,) = L.dimensions_of(members[0].position)
    gaps = (L.as_size(each.position - each.first).split(over.name) for each in members)
    firsts = [-rest.literal for slope, rest in gaps if slope == L.ONE and rest.literal is not None]
    if not firsts:
        return
    order = max(len(update.starts) for each in members for update in each.body.updates)
    later = [with_value(claim.statement, over, over + ahead) for ahead in range(1, order)]
    yield "induction", (over, L.number(max(firsts)), *invariants, *later)


def _sign(member: L.Iterate, claim: Claim) -> L.Statement | None:
    """An update that divides by its own members, as Riccati's does, is defined since they stay positive."""
    divisors = (part.of for part in claim.unfold(member).parts if isinstance(part, L.Inverse))
    if not member.shape.is_square or not any(isinstance(p, L.Previous) for d in divisors for p in d.parts):
        return None
    signed: list[L.Statement] = [
        s for s in claim.given if isinstance(s, L.Property) and s.quality.startswith("positive")
    ]
    signed += (s for s in claim.given if isinstance(s, L.Relation) and s.is_order)
    if not {*L.free_symbols(*member.update.starts)} <= {*L.free_symbols(*signed)}:
        return None
    return L.Property(L.Reached(*member.fields), "positive definite")


def _without_provisos(statement: L.Statement) -> L.Statement:
    members = (part for part in statement.parts if isinstance(part, L.Iterate))
    return L.replace(statement, {each: L.Reached(*each.fields) for each in members})


def _backward_sum(statement: L.Statement) -> L.Series | None:
    """In Σₖ Aᵏuₜ₋ₖ the newest term is the first. An induction adds the last."""
    for series in (p for p in statement.parts if isinstance(p, L.IndexedSum) and not L.free_indices(p)):
        powers = (part.exponent for part in series.body.parts if isinstance(part, L.Power))
        if any(_grows(exponent, series.variable) for exponent in powers) and not _is_forward(series):
            return series
    return None


def _is_forward(series: L.Series) -> bool:
    picks = (part for part in series.body.parts if isinstance(part, L.Entry | L.Column | L.Iterate))
    positions = (at for p in picks for at in ([p.position] if isinstance(p, L.Iterate) else p.children[1:]))
    return any(_grows(position, series.variable) for position in positions)


def _grows(integer: L.Node, over: L.Running) -> bool:
    if not isinstance(integer, L.Term) or not L.is_integer(integer) or L.free_indices(integer) != (over,):
        return False
    after, before = (L.substitute(integer, {over: L.number(value)}) for value in (1, 0))
    return L.is_at_least(after - before, 1)


def _without_inverse(claim: Claim) -> L.Statement | None:
    """BPₖ = I for Pₖ⁻¹ = B. Then the step need not show that the next member has an inverse."""
    if isinstance(step := claim.statement, L.Relation) and step.sign == "=":
        for side, other in (step.descending, step.descending[::-1]):
            if isinstance(inverse := L.unfold(side, claim.random), L.Inverse) and not side.shape.is_scalar:
                of = side.of if isinstance(side, L.Inverse) else inverse.of
                product = L.relation(other * of, "=", L.identity(side.shape.rows))
                if isinstance(of, L.Iterate) and product not in claim.given:
                    return product
    return None
