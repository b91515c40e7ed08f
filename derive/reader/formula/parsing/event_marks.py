"""How to tell an event from a term, and the P of a probability from a symbol P."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from derive.reader.formula.parsing.items import Item, ItemKind, Items, split, texts, unbraced
from derive.reader.formula.parsing.names import Name, name_at, transposes
from derive.reader.formula.parsing.vocabulary import BOLD, SIGNS

PROBABILITIES = frozenset({"P", "Pr", "Prob", r"\mathbb{P}"})
INDICATORS = ("1", "I", r"\mathbb{I}")
BRACKETS = ("(", "[", r"\{")
UNIONS = (r"\cup", r"\vee", r"\lor")
INTERSECTIONS = (",", r"\cap", r"\wedge", r"\land")
DIFFERENCES = (r"\setminus", r"\backslash")
NEGATIONS = (r"\neg", r"\lnot")
COMPLEMENTS = (("c",), ("C",), (r"\complement",))
RELATIONS = (*SIGNS, r"\in", r"\notin")
_SET_SIGNS = frozenset({*UNIONS, *INTERSECTIONS[1:], *DIFFERENCES, *NEGATIONS, r"\bigcup", r"\bigcap"})
_OF_ARRAYS = (r"\|", r"\langle", r"\cdot", r"\det", "tr", "trace", "rank")
_USUAL_LETTERS = frozenset("ABCEF") | {rf"\mathcal{{{letter}}}" for letter in "ABE"}


def is_usual_name(name: Name) -> bool:
    return name.letter in _USUAL_LETTERS and not name.is_bold and name.head.kind is ItemKind.LETTER


def is_event(items: Items, names_event: Callable[[Name], bool]) -> bool:
    """By a sign in it, or as a list of the names of events."""
    items = unbraced(items)
    if any(item.kind is ItemKind.SIGN and item.text in (*RELATIONS, *_SET_SIGNS) for item in items):
        return True
    if items and items[0].text in ("(", r"\{") and items[0].kind is ItemKind.GROUP:
        return all(map(is_complement, items[1:])) and is_event(items[0].items, names_event)
    parts = split(items, ",")
    if parts[1:]:
        return all(is_event(part, names_event) for part in parts)
    if len(items) > 1 and texts(items[-1:]) == ("^",) and is_complement(items[-1]):
        return lone_name(items[:-1]) is not None
    if len(items) == 1 and items[0].text == r"\bar":
        return is_event(items[0].items, names_event)
    name = lone_name(items)
    return name is not None and names_event(name)


def is_indicated(head: Item, subscript: Item) -> bool:
    """Whether the subscript is the event of an indicator."""
    return head.text in INDICATORS and is_event(subscript.items, lambda _: False)


def orders_scalars(event: Items) -> bool:
    """Whether it has an order, and nothing that makes a scalar of a vector or a matrix."""

    def is_plain(items: Items) -> bool:
        marks = (item.font == BOLD or item.text in _OF_ARRAYS or transposes(item) for item in items)
        return not any(marks) and all(is_plain(item.items) for item in items)

    return any(item.text in ("<", ">", r"\le", r"\ge") for item in event) and is_plain(event)


def is_complement(script: Item) -> bool:
    return script.text == "^" and texts(unbraced(script.items)) in COMPLEMENTS


def lone_name(items: Items) -> Name | None:
    if not items or items[0].kind not in (ItemKind.LETTER, ItemKind.WORD, ItemKind.ACCENT):
        return None
    name, scripts, end = name_at(items, 0, lambda _: False, lambda _: False)
    return name if end == len(items) and not scripts else None


def argument_of(following: Items) -> Items:
    """What stands in the bracket after a P and its subscript, before any bar."""
    bracket = following[texts(following[:1]) == ("_",) :][:1]
    is_bracket = bool(bracket) and bracket[0].kind is ItemKind.GROUP and bracket[0].text in BRACKETS
    return split(bracket[0].items, r"\mid")[0] if is_bracket else ()


def probabilities_in(items: Items) -> Iterator[Items]:
    """The event of each probability, at any depth."""
    for at, item in enumerate(items):
        if item.text in (*PROBABILITIES, "probability"):
            if is_event(argument := argument_of(items[at + 1 : at + 3]), is_usual_name):
                yield argument
        elif item.items and item.kind is not ItemKind.SCRIPT:
            yield from probabilities_in(item.items)


def event_names(items: Items) -> Iterator[Name]:
    """The names that stand for whole events in this one."""
    for part in split(unbraced(items), ",", r"\mid", *_SET_SIGNS):
        part = part[next((at for at, i in enumerate(part) if i.kind is not ItemKind.SCRIPT), len(part)) :]
        part = part[: len(part) - any(map(is_complement, part[-1:]))]
        if len(part) == 1 and part[0].text in ("(", r"\bar"):
            yield from event_names(part[0].items)
        elif (name := lone_name(part)) and name.letter != r"\Omega":
            yield name
