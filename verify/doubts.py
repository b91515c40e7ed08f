"""Steps on which both judges would agree, and could both be wrong about what the author means."""

from __future__ import annotations

from collections.abc import Iterator

from derive.language import (
    Claim,
    Derivative,
    Dimension,
    Expectation,
    Index,
    Limit,
    Node,
    Relation,
    Symbol,
    free_symbols,
    may_jump,
)
from derive.language.printing import text
from derive.language.terms import Sized


def doubt_about(claim: Claim) -> str:
    """Why the claim must stay unchecked, if it must."""
    for part in claim.unfold(claim.statement).parts:
        if isinstance(part, Derivative | Limit):
            doubts = _of_derivative(part, claim) if isinstance(part, Derivative) else _of_limit(part, claim)
            if doubt := next(doubts, ""):
                return doubt
    return ""


def _of_derivative(derivative: Derivative, claim: Claim) -> Iterator[str]:
    def ties_variable_to_chance(node: Node) -> bool:
        symbols = free_symbols(node)
        return derivative.variable in symbols and any(symbol in claim.random for symbol in symbols)

    means = [part for part in derivative.body.parts if isinstance(part, Expectation)]
    for statement in filter(ties_variable_to_chance, claim.given if means else ()):
        yield (
            f"the derivative of an expectation in {text(derivative.variable)} may or may not vary the law "
            f"'{text(statement)}'; define the random symbol from centred noise instead"
        )
    if may_jump(derivative, claim.random):
        yield "a derivative cannot be taken inside an expectation across a jump, such as that of x/|x|"


def _of_limit(limit: Limit, claim: Claim) -> Iterator[str]:
    """A limit holds all else fixed, which an equation or a law in the growing dimension does not allow."""
    tied: set[Node] = {limit.dimension}
    binding = [s for s in claim.given if not isinstance(s, Relation) or s.sign == "="]
    for _ in binding:
        for statement in binding:
            values = set(_values(statement))
            tied |= values if values & tied else set()
    for moving in (value for value in _values(limit.body) if value in tied and value is not limit.dimension):
        yield f"the statements tie {text(moving)} to {text(limit.dimension)}; write it out inside the limit"


def _values(node: Node) -> Iterator[Symbol | Dimension]:
    """The symbols, and the dimensions that stand as numbers and not as sizes."""
    if isinstance(node, Symbol | Dimension):
        yield node
    elif not isinstance(node, Sized | Index):
        yield from dict.fromkeys(value for child in node.children for value in _values(child))
