"""A claim with each integral as an unknown. If that holds, so does the claim, whatever the integrals are."""

from __future__ import annotations

from derive import language as L
from derive.language import Claim, Node

_KINDS = (L.Integral,)
# Under these a part takes many values, so that no one unknown can stand for it.
_VARYING = (L.Binder, L.Derivative, L.Moment, L.At, L.Function)


def with_unknowns(claim: Claim) -> tuple[Claim, dict[L.Symbol, L.Term]] | None:
    """The claim, and the term that each unknown stands for. None if there is no such term."""
    if not any(isinstance(part, _KINDS) for node in (claim.statement, *claim.given) for part in node.parts):
        return None
    unknowns: dict[L.Term, L.Symbol] = {}

    def visit(node: Node) -> Node:
        if (
            isinstance(node, _KINDS)
            and not L.free_indices(node)
            and not {*L.free_symbols(node)} & {*claim.random}
        ):
            rows, cols = map(L.size_term, node.shape)
            return unknowns.setdefault(node, L.Symbol("J", rows, cols, f"unknown {len(unknowns)}"))
        return node if isinstance(node, _VARYING) else node.map(visit)

    given = tuple(statement.map(visit) for statement in claim.given)
    has_motion = any(isinstance(part, L.Derivative | L.Limit) for part in claim.statement.parts)
    if has_motion and unknowns:  # a hypothesis may tie a symbol to the variable through an integral
        return None
    statement = claim.statement.map(visit)
    return (
        (Claim(statement, given), {symbol: term for term, symbol in unknowns.items()}) if unknowns else None
    )
