"""The parts of min, sup, argmin and the like: the objective, and what is written of the variable."""

from typing import NamedTuple

from derive.reader.formula.parsing.items import Item, ItemKind, Items, split, texts, unbraced, written
from derive.reader.formula.parsing.vocabulary import OPTIMA, SIGNS

_KINDS = {
    "min": "least value",
    "max": "greatest value",
    "inf": "infimum",
    "sup": "supremum",
    **dict.fromkeys(("argmin", "arginf"), "argmin"),
    **dict.fromkeys(("argmax", "argsup"), "argmax"),
}
_SUCH_THAT = (":", r"\colon", r"\mid", "|")
_SEPARATORS = (",", ";", r"\\", *_SUCH_THAT)
_JOINING = ("s.t.", "st", "subjectto", "suchthat", "and", "with")
IN_SET = " in "  # in the tag of a variable, before the name of its set
UNREAD = "?"  # in the place of constraints that the text gives in words


class WrittenOptimum(NamedTuple):
    kind: str  # the name of the operator
    body: Items
    below: list[Items]  # the variable, its set and the constraints, in any order
    is_partial: bool  # the text has further constraints, which were not read
    space: str = ""  # the name of a set of which nothing is known


def is_optimum(items: Items) -> bool:
    return bool(items) and items[0].text in OPTIMA


def written_optimum(items: Items) -> WrittenOptimum | None:
    r"""Also `\min \{f : c\}`. A last factor `\{: c\}` holds the constraints that follow "subject to"."""
    start = next((at for at, i in enumerate(items) if i.text not in (*OPTIMA, "_")), len(items))
    kind = _KINDS.get("".join(item.text.lstrip("\\") for item in items[:start] if item.text != "_"))
    below = [part for item in items[:start] if item.text == "_" for part in _listed(item.items)]
    body, is_partial = items[start:], False
    if body and body[-1].text == r"\{" and texts(body[-1].items[:1]) == (":",):
        is_partial = texts(body[-1].items) == (":", UNREAD)
        body, below = body[:-1], below + ([] if is_partial else _listed(body[-1].items[1:]))
    if texts(unbraced(body)) == (r"\{",):
        objective, *conditions = split(unbraced(body)[0].items, *_SUCH_THAT)
        if conditions and any(text in (*SIGNS, r"\in") for text in texts(conditions[0])):
            body, below = objective, below + [part for each in conditions for part in _listed(each)]
    return WrittenOptimum(kind, body, below, is_partial) if kind and body else None


def _listed(items: Items) -> list[Items]:
    items, found, at = unbraced(items), list[Item](), 0
    while at < len(items):
        lengths = (
            n for n in (4, 2, 1) if written(items[at : at + n], plain=True).replace(" ", "") in _JOINING
        )
        length = next(lengths, 0) if items[at].font or items[at].kind is ItemKind.WORD else 0
        found.append(Item(ItemKind.SIGN, ",", items[at].span) if length else items[at])
        at += length or 1
    return [part for part in split(tuple(found), *_SEPARATORS) if part]
