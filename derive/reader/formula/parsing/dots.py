"""Dots, in lists."""

from collections.abc import Sequence
from dataclasses import replace

from derive.reader.formula.parsing.items import ItemKind, Items, texts, unbraced
from derive.reader.formula.parsing.names import HEADS

DOTS = r"\dots"


def general_member(listed: Sequence[Items]) -> Items:
    """x_i for the list x_1, …, x_n. Empty for any other list."""
    first = listed[0]
    if (DOTS,) not in map(texts, listed[1:]) or len(first) != 2 or first[0].kind not in HEADS:
        return ()
    head, script = first
    inside = unbraced(script.items)
    is_alike = all(texts(each) in ((DOTS,), texts(first)) for each in listed)
    if script.text != "_" or texts(inside) not in (("0",), ("1",)) or not is_alike:
        return ()
    return head, replace(script, items=(replace(inside[0], kind=ItemKind.LETTER, text="i"),))
