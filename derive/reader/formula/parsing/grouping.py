"""Pairing brackets and bars."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Item, ItemKind, Items, extent, group, join, texts
from derive.reader.formula.parsing.vocabulary import BRACKETS, EVALUATION, OPERATORS
from derive.reader.limits import FORMULA_NESTING
from derive.reader.tokens import Span

HALF_OPEN = ("(]", "[)")  # the texts of such intervals, which are read only after ∈
_BARS = ("|", r"\|")
_DELIMITERS = frozenset({*BRACKETS, *BRACKETS.values(), *_BARS, "||", r"\mid", "."})
_OPERAND_ENDS = (r"\dots", r"\infty", "!")


def too_deep(span: Span) -> Unreadable:
    return Unreadable(
        f"the formula is nested more than {FORMULA_NESTING} deep", span, "name some of its parts"
    )


@dataclass
class _OpenBracket:
    opener: Item
    items: list[Item] = field(default_factory=list)


def grouped(items: Sequence[Item]) -> Items:
    r"""Nest what stands between brackets. A bar without a partner becomes `\mid`."""
    written = texts(items)
    if _DELIMITERS.isdisjoint(written):
        return tuple(items)
    joined = _doubled(items) if "|" in written or "." in written else list(items)
    try:
        return _nested(joined, items[0].span)
    except Unreadable:
        if "||" not in texts(joined):
            raise
    # In ||a| - |b|| the double bars are single ones.
    halved = [
        half for item in joined for half in ([replace(item, text="|")] * 2 if item.text == "||" else [item])
    ]
    if r"\mid" in texts(found := _nested(halved, items[0].span)):
        raise Unreadable("these bars do not pair up", extent(items), r"write \lVert and \rVert")
    return found


def _nested(items: list[Item], start: Span) -> Items:
    stack = [_OpenBracket(Item(ItemKind.SIGN, "", start))]
    waiting = items[::-1]
    while waiting:
        item, top = waiting.pop(), stack[-1]
        if (text := item.text) not in _DELIMITERS or item.kind is not ItemKind.SIGN:
            top.items.append(item)
            continue
        if text == r"\mid" and (top.opener.side == "mid" or not _ends_operand(top.items)):
            item, text = replace(item, text="|", side="mid"), "|"  # here it can only be a bracket
        if text == "||":
            halves = [replace(item, text="|")] * 2
            is_two = top.opener.text == "|" and _ends_operand(top.items)
            waiting += halves if is_two else [replace(item, text=r"\|")]
        elif text in _BARS and item.side == "middle":
            top.items.append(replace(item, text=r"\mid"))
        elif text in _BARS and _closes(item, top):
            _close(stack, item)
        elif text in ("|", r"\mid") and _starts_with_subscript(texts(waiting[:-3:-1])):
            top.items.append(replace(item, text=EVALUATION))
        elif text in _BARS and item.side == "right":
            top.items.append(replace(item, text=r"\mid"))
        elif text in BRACKETS or text in _BARS or (text == "." and item.side == "left"):
            stack.append(_OpenBracket(item))
            if len(stack) > FORMULA_NESTING:
                raise too_deep(item.span)
        elif text in BRACKETS.values():
            _release(stack, r"\|")
            if stack[-1].opener.text + text in HALF_OPEN and texts(stack[-2].items[-1:]) == (r"\in",):
                stack[-1].opener = replace(stack[-1].opener, text=stack[-1].opener.text + text)
            elif BRACKETS.get(stack[-1].opener.text) != text:
                raise Unreadable(f"this {text} has no partner", item.span, "pair the brackets")
            _close(stack, item)
        elif (text, item.side, top.opener.text, *texts(top.items)) == (".", "right", r"\{", r"\matrix"):
            span = join(stack.pop().opener.span, item.span)
            stack[-1].items.append(Item(ItemKind.COMMAND, r"\left\{", span, (*top.items, item)))
        elif not (text == "." and item.side):
            top.items.append(item)
    _release(stack)
    if len(stack) > 1:
        opener = stack[-1].opener
        raise Unreadable(f"this {opener.text} is never closed", opener.span, "pair the brackets")
    if _depth(stack[0].items) > FORMULA_NESTING:
        raise too_deep(start)
    return tuple(stack[0].items)


def _starts_with_subscript(following: tuple[str, ...]) -> bool:
    return following[:1] == ("_",) or following == ("^", "_")


def _doubled(items: Sequence[Item]) -> list[Item]:
    r"""`\left|\left|` is one double bar. An empty `\left.` is kept only for the bar of an evaluation."""
    sides = [item for item in items if item.kind is ItemKind.SIGN and item.side in ("left", "right")]
    unmatched: list[Item] = []
    needed = set()
    for item in sides:
        if item.side == "left":
            unmatched.append(item)
        elif unmatched and (opener := unmatched.pop()).text == "." and item.text == "|":
            needed.add(opener)
    found: list[Item] = []
    for item in items:
        is_bar = item.kind is ItemKind.SIGN and item.text == "|"
        last = found[-1] if found else None
        if is_bar and last and (last.kind, last.text, last.side) == (ItemKind.SIGN, "|", item.side):
            found[-1] = replace(last, text=r"\|" if item.side else "||", span=join(last.span, item.span))
        elif (item.text, item.side) != (".", "left") or item in needed:
            found.append(item)
    return found


def _closes(bar: Item, top: _OpenBracket) -> bool:
    if top.opener.text == ".":
        return bar.side == "right"
    if top.opener.text != bar.text or bar.side == "left":
        return False
    return bar.side == "right" or (top.opener.side != "left" and _ends_operand(top.items))


def _ends_operand(items: list[Item]) -> bool:
    if not items or items[-1].text in OPERATORS:
        return False
    return items[-1].kind is not ItemKind.SIGN or items[-1].text in _OPERAND_ENDS


def _close(stack: list[_OpenBracket], closer: Item) -> None:
    top = stack.pop()
    span = join(top.opener.span, closer.span)
    if top.opener.text == ".":
        stack[-1].items += [group(tuple(top.items), span, "("), replace(closer, text=EVALUATION)]
    else:
        stack[-1].items.append(Item(ItemKind.GROUP, top.opener.text, span, (*top.items,), gap=top.opener.gap))


def _release(stack: list[_OpenBracket], *more: str) -> None:
    r"""Turn the bars that are still open into `\mid`, as in `p(x | z)` and `KL(q \| p)`."""
    while stack[-1].opener.text == "|" or (stack[-1].opener.text in more and _ends_operand(stack[-2].items)):
        top = stack.pop()
        stack[-1].items += [replace(top.opener, text=r"\mid"), *top.items]


def _depth(items: Sequence[Item]) -> int:
    return max([1 + _depth(item.items) for item in items if item.items], default=0)
