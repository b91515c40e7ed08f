"""Recognising Leibniz's notation: the fractions ∂f/∂x and df/dx."""

from dataclasses import replace

from derive.reader.formula.parsing.items import Item, ItemKind, Items, texts, unbraced
from derive.reader.formula.parsing.names import HEADS


def spelled_out(items: Items) -> Items:
    r"""The items, with a leading `\mathrm{dx}` split into two letters."""
    items = unbraced(items)
    if items and items[0].kind is ItemKind.WORD and items[0].text.startswith("d") and len(items[0].text) == 2:
        return (
            *(replace(items[0], kind=ItemKind.LETTER, text=letter) for letter in items[0].text),
            *items[1:],
        )
    return items


def halves(fraction: Item) -> tuple[Items, Items]:
    """The numerator and the denominator. For ∂f/x, the missing ∂ is added."""
    top, bottom = (spelled_out(part.items) for part in fraction.items)
    is_lone = bottom and bottom[0].kind in HEADS and all(part.text == "_" for part in bottom[1:])
    return top, (top[0], *bottom) if is_lone and texts(top[:1]) == (r"\partial",) else bottom


def is_derivative_fraction(item: Item) -> bool:
    if item.text != r"\frac" or item.kind is not ItemKind.COMMAND:
        return False
    top, bottom = halves(item)
    if not all(
        texts(part[:1]) in ((r"\partial",), ("d",), (r"\delta",)) and texts(part[1:2]) != ("_",)
        for part in (top, bottom)
    ):
        return False
    kinds = {part.kind for part in bottom[1:] if part.text != r"\partial"}
    return ItemKind.SIGN not in kinds and bool(kinds - {ItemKind.SCRIPT})
