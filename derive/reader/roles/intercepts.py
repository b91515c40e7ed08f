"""A supposed model such as `y = a + bx + ε`, in which the scalar `a` is added to each entry."""

from collections.abc import Sequence

from derive.reader.formula import FormulaError, Link, Scope
from derive.reader.tokens import Token, tokenize

_DEPTHS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def with_intercept(link: Link, scope: Scope) -> Link:
    """With 𝟏 after the first term, if that is the only scalar in a sum that gives a column its value."""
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
