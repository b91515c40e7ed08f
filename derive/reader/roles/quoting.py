"""Formulas in the author's own words, for messages."""

import re
from collections.abc import Sequence

from derive.reader.formula import Link, Origin
from derive.reader.tokens import Span, Token, span_of, spell


def written(side: Sequence[Token]) -> str:
    """A side as it stands in the source, unless layout or a macro's brace lies within it."""
    if not side:
        return ""
    text = span_of(side).text
    is_spread = re.search(r"&|\\\\|%|\\label|\$", text) and not any(t.text == r"\begin" for t in side)
    return spell(side) if is_spread or text.count("{") != text.count("}") else text


def origin_of(link: Link, span: Span | None = None) -> Origin:
    return Origin(f"{written(link.lhs)} {link.sign} {written(link.rhs)}", span)
