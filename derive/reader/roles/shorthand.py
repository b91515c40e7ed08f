"""Sums that mean more than they say: a model's scalar intercept, and a closing `+ const`."""

import re
from collections.abc import Sequence

from derive.reader.formula import FormulaError, Link, Scope
from derive.reader.tokens import Token, spell, tokenize

_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_CONSTANT = re.compile(
    r"\+ ?(\\(text\w*|mathrm|mbox|operatorname) ?\{ ?)?const(ants?)?\.? ?\}?", re.IGNORECASE
)


def with_intercept(link: Link, scope: Scope) -> Link:
    """`y = a + bx + ε` with 𝟏 after `a`, if that is the only scalar in a sum that gives a column."""
    first, rest = _first_term(link.rhs)
    target = scope.target(link.lhs) if link.sign == "=" and first and rest else None
    if not (target and target.declared):
        return link
    try:
        whole, intercept, others = (scope.term(side).shape for side in (link.lhs, first, rest))
    except FormulaError:
        return link
    if whole.is_scalar or not (whole.is_column and intercept.is_scalar and others == whole):
        return link
    ones = [Token(token.text, first[-1].span) for token in tokenize(r"\mathbf{1}")]
    return link._replace(rhs=[*first, *ones, *rest])


def _first_term(side: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token]]:
    depth = 0
    for at, token in enumerate(side):
        depth += _DEPTHS.get(token.text, 0)
        if token.text == "+" and not depth:
            return side[:at], side[at:]
    return side, ()


def without_constants(link: Link) -> Link:
    """If the sides are equal without `+ const`, they are equal up to a constant too."""
    return Link(_without_constant(link.lhs), link.sign, _without_constant(link.rhs))


def _without_constant(side: Sequence[Token]) -> Sequence[Token]:
    plus = max((at for at, token in enumerate(side) if token.text == "+"), default=0)
    return side[:plus] if plus and _CONSTANT.fullmatch(spell(side[plus:])) else side
