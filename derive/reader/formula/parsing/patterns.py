"""The pattern in a run with dots: which whole numbers change from term to term, and by how much."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple, TypeAlias

from derive.language import ONE, Size
from derive.reader.formula.parsing.items import Item, ItemKind, Items, group, numeral, texts, written
from derive.reader.tokens import Span

Path: TypeAlias = tuple[int, ...]  # to some items inside a term; a last place of −1 means all of them
_LARGEST_SHOWN = 8  # of the whole numbers behind a leading term such as 16


class _Variation(NamedTuple):
    ours: Size
    theirs: Size
    is_subscript: bool


class Pattern(NamedTuple):
    """`term` for `letter` from `first` to `last` stands for the terms `start` to `stop` of the run."""

    term: Items
    letter: Item
    first: Items  # empty if all terms are the same, so that nothing says how many there are
    last: Items
    start: int
    stop: int


def pattern(run: Sequence[Items], gap: int, letter: Item, *, needs_two: bool = True) -> Pattern | None:
    """The dots are at `gap`. With `needs_two`, a bare number as in 1 … n needs a shown step."""
    if not 0 < gap < len(run) - 1 or (slots := _slots(run[gap - 1], model := run[gap + 1])) is None:
        return None

    if _hides_power(run[gap - 1], model):
        return None

    def values(term: Items) -> dict[Path, Size] | None:
        found = _slots(term, model)
        if found is None or not found.keys() <= slots.keys():
            return None
        return {at: found[at].ours if at in found else slot.theirs for at, slot in slots.items()}

    steps = {at: -1 if _falls(_less(slot.theirs, slot.ours)) else 1 for at, slot in slots.items()}
    earlier = values(run[gap - 2]) if gap > 1 else None
    if earlier and all(shown := [_less(slots[at].ours, earlier[at]).literal for at in slots]):
        steps = {at: step or 0 for at, step in zip(slots, shown, strict=True)}
    elif earlier or any(_is_bare(at, slot, needs_two=needs_two) for at, slot in slots.items()):
        return None
    counts = {_divided(_less(slot.theirs, slot.ours), steps[at]) for at, slot in slots.items()}
    count = counts.pop() if counts else ONE
    if counts or count is None or _falls(count) or not count:
        return None

    def fits(at: int, distance: Size) -> bool:
        expected = {
            path: slot.ours.plus(distance.times(Size.of(steps[path]))) for path, slot in slots.items()
        }
        return values(run[at]) == expected

    start, stop = gap - 1, gap + 1
    while start and fits(start - 1, Size.of(start - gap)):
        start -= 1
    while stop + 1 < len(run) and fits(stop + 1, count.plus(Size.of(stop - gap))):
        stop += 1
    if not slots:
        return Pattern(model, letter, (), (), start, stop + 1)
    # The letter takes the values of a subscript where it can, so that x₁, …, xₙ is xₖ and not xₖ₊₁.
    rising = [
        slot for at, slot in slots.items() if steps[at] == 1 and (slot.is_subscript or not slot.ours.names)
    ]
    origin = max(rising, key=lambda slot: slot.is_subscript).ours if rising else Size.of(gap - start)
    offset, term, span = _less(Size.of(letter.text), origin), model, letter.span
    for at, slot in slots.items():
        term = _put(term, at, _spelled(slot.ours.plus(offset.times(Size.of(steps[at]))), span))
    ends = (origin.plus(Size.of(start + 1 - gap)), origin.plus(count).plus(Size.of(stop - gap - 1)))
    return Pattern(term, letter, _spelled(ends[0], span), _spelled(ends[1], span), start, stop + 1)


def _hides_power(term: Items, model: Items) -> bool:
    """1 + 2 + … + 2ⁿ and 1 + … + n² may also go in steps of 1. Only a 4 or a 9 shows the powers."""
    if len(term) == 1 and term[0].text in ("1", "2"):
        return texts(model[1:]) == ("^",)
    return any(
        _hides_power(a.items, b.items) for a, b in zip(term, model, strict=False) if a.items and b.items
    )


def _is_bare(at: Path, slot: _Variation, *, needs_two: bool) -> bool:
    """Whether one term before the dots is too little: 2 … 2n may go in steps of 1 or 2, and a … z in none."""
    if slot.is_subscript:
        return False
    change = _less(slot.theirs, slot.ours)
    is_stranger = bool(slot.ours.names) and {*slot.ours.names}.isdisjoint(slot.theirs.names)
    is_plain = bool(change.names) and all(abs(multiple) == 1 for names, multiple in change if names)
    return is_stranger or not is_plain or (needs_two and len(at) == 1 and not slot.ours.names)


def _slots(ours: Items, theirs: Items, path: Path = (), script: str = "") -> dict[Path, _Variation] | None:
    """The whole numbers in which two terms differ. None if they differ in more."""
    if written(ours, plain=True) == written(theirs, plain=True):
        return {}
    if len(theirs) == 1 and texts(ours) == texts(theirs) == ("{",):
        return _slots(ours[0].items, theirs[0].items, (*path, 0), script)
    if script == "_" and len(ours) == 1 and len(theirs) == 2 == len(ours[0].text) and ours[0].text.isdigit():
        ours = tuple(replace(ours[0], text=digit) for digit in ours[0].text)  # a₁₁ beside a₁ₙ
    ours = _as_power(ours, theirs)
    a, b = _polynomial(ours), _polynomial(theirs)
    is_run = len(ours) == len(theirs) > 1 and {"+", "-"}.isdisjoint(texts((*ours, *theirs)))
    if a is not None and b is not None and not is_run and not (len(b) == 1 and theirs[1:] and not path):
        return {(*path, -1): _Variation(a, b, script == "_")} if a != b else {}
    ours = _aligned(ours, theirs)
    found: dict[Path, _Variation] = {}
    for at, (x, y) in enumerate(zip(ours, theirs, strict=False)):
        if x.items and y.items and (x.kind, x.text) == (y.kind, y.text):
            inner = _slots(x.items, y.items, (*path, at), x.text if x.kind is ItemKind.SCRIPT else "")
        elif written((x,), plain=True) == written((y,), plain=True):
            continue
        else:
            a, b = _polynomial((x,)), _polynomial((y,))
            inner = None if a is None or b is None else {(*path, at): _Variation(a, b, script == "_")}
        if inner is None:
            return None
        found |= inner
    return found if len(ours) == len(theirs) else None


def _as_power(ours: Items, theirs: Items) -> Items:
    """4 as 2², beside 2ⁿ or n²."""
    if len(ours) != 1 or not ours[0].text.isdigit() or texts(theirs[1:]) != ("^",):
        return ours
    (base, script), span = theirs, ours[0].span
    exponent = "".join(texts(script.items))
    for k in range(_LARGEST_SHOWN) if len(base.text + exponent) < _LARGEST_SHOWN else ():
        if base.text.isdigit() and int(base.text) ** k == int(ours[0].text):
            return base, replace(script, items=numeral(str(k), span))
        if exponent.isdigit() and len(exponent) == 1 and k ** int(exponent) == int(ours[0].text):
            return *numeral(str(k), span), script
    return ours


def _aligned(ours: Items, theirs: Items) -> Items:
    """With the exponent of x¹ written out, and without the dot of 1·2 beside n(n + 1)."""
    found = [item for item in ours if item.text != r"\cdot" or r"\cdot" in texts(theirs)]
    for at, item in enumerate(theirs):
        if item.text == "^" and 0 < at <= len(found) < len(theirs) and texts(found[at : at + 1]) != ("^",):
            found.insert(at, replace(item, items=numeral("1", item.span)))
    return tuple(found)


def _put(term: Items, path: Path, value: Items) -> Items:
    at, *rest = path
    if at < 0:
        return value
    if rest:
        item = replace(term[at], items=_put(term[at].items, tuple(rest), value))
    else:
        item = group(value, term[at].span, "(") if value[1:] else value[0]
    return (*term[:at], item, *term[at + 1 :])


def _polynomial(items: Items) -> Size | None:
    total, factors, sign = Size(), list[Size](), 1
    for item in items:
        if item.text in ("+", "-"):
            total = total.plus(reduce(Size.times, factors, Size.of(sign))) if factors else total
            factors, sign = [], -1 if item.text == "-" else 1
        elif item.kind is ItemKind.LETTER and not item.font:
            factors.append(Size.of(item.text))
        elif item.text.isdigit() and not item.font:
            factors.append(Size.of(int(item.text)))
        elif item.text in ("(", "{") and len(items) == 1:
            return _polynomial(item.items)
        else:
            return None
    return total.plus(reduce(Size.times, factors, Size.of(sign))) if factors else None


def _spelled(size: Size, span: Span) -> Items:
    found: list[Item] = []
    for names, multiple in size:
        found += [Item(ItemKind.SIGN, "-" if multiple < 0 else "+", span)] * (multiple < 0 or bool(found))
        found += () if names and abs(multiple) == 1 else numeral(str(abs(multiple)), span)
        found += (Item(ItemKind.LETTER, name, span) for name in names)
    return tuple(found) or numeral("0", span)


def _less(size: Size, other: Size) -> Size:
    return size.plus(other.times(Size.of(-1)))


def _falls(change: Size) -> bool:
    return all(multiple < 0 for names, multiple in change if names or not change.names)


def _divided(size: Size, step: int) -> Size | None:
    if any(multiple % step for _, multiple in size):
        return None
    return Size().plus(Size((names, multiple // step) for names, multiple in size))
