"""Splitting a display into segments at row ends, columns, wide spaces, commas and words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derive.reader.layout.items import TEXTS, Break, BreakKind, Item, Operand
from derive.reader.layout.signs import Sign
from derive.reader.tokens import spell

# An equation number, a bracketed reason, a shape, an operation on both sides, or a closing mark.
REMARK = re.compile(
    r"[(\[]([\w.*†]{1,4}|\\(star|ast|dagger))[)\]]|(\\left)?[(\[].*(\\text|\\mbox|ref\{|=|\\because).*"
    r"|\(\w\\times\w\)|\|(\\cdot|[-+:]).*"
    r"|\\((black)?square|Box|checkmark|qed|(eq)?ref\{.*|.?dots)"
)


@dataclass
class Segment:
    """A run of operands and signs, with the breaks before it."""

    breaks: list[Break]
    items: list[Operand | Sign]
    is_aligned: bool = False  # it has a & beside its first sign

    def trim(self) -> None:
        while self.items and self.items[-1].text == " ":
            self.items.pop()

    def has(self, *kinds: BreakKind) -> bool:
        return any(each.kind in kinds for each in self.breaks)

    @property
    def signs(self) -> list[Sign]:
        return [item for item in self.items if isinstance(item, Sign)]

    @property
    def first(self) -> str:
        return self.items[0].text if self.items and isinstance(self.items[0], Operand) else ""

    @property
    def starts_with_sign(self) -> bool:
        return bool(self.items) and isinstance(self.items[0], Sign)

    @property
    def words(self) -> str:
        return " ".join(each.words for each in self.breaks if each.kind is BreakKind.WORDS)

    @property
    def text(self) -> str:
        return spell(token for item in self.items for token in item.tokens).replace(" ", "")

    @property
    def is_remark(self) -> bool:
        is_text = all(isinstance(item, Operand) and item.text in (*TEXTS, " ") for item in self.items)
        return not self.signs and (is_text or bool(REMARK.fullmatch(self.text)))


def _segments(items: Sequence[Item]) -> Iterator[Segment]:
    part = Segment([], [])
    row_has_sign = False
    for index, item in enumerate(items):
        if not isinstance(item, Break):
            if part.items or not (isinstance(item, Operand) and item.text == " "):
                part.items.append(item)
            row_has_sign |= isinstance(item, Sign)
            continue
        part.trim()
        if item.kind is BreakKind.COLUMN and part.items:
            precedes_sign = any(isinstance(other, Sign) for other in items[index + 1 : index + 2])
            if precedes_sign or isinstance(part.items[-1], Sign) or not row_has_sign:
                part.is_aligned |= len(part.signs) <= (not precedes_sign)
                continue
        if part.items:
            yield part
            part = Segment([], [])
        if item.kind is BreakKind.ROW:
            # Breaks on either side of the end of a row belong to different rows.
            if part.breaks:
                yield part
            part, row_has_sign = Segment([], []), False
        part.breaks.append(item)
    part.trim()
    yield part


def _without_caption_signs(items: Sequence[Item]) -> list[Item]:
    r"""Drop the first sign and the text of `a =& \text{reason} \\ =& b`."""
    solid = [item for item in items if not (isinstance(item, Operand) and item.text == " ")]
    marks = "".join(map(_mark, solid))
    found = (solid[slice(*match.span())] for match in re.finditer(r"(?<=o)=&+t(?=/&*=)", marks))
    dropped = {id(item) for run in found for item in run if not isinstance(item, Break)}
    return [item for item in items if id(item) not in dropped]


def _mark(item: Item) -> str:
    """One character for each kind of item, so that a pattern can find a layout."""
    if isinstance(item, Break):
        return {BreakKind.COLUMN: "&", BreakKind.ROW: "/", BreakKind.WORDS: "t"}.get(item.kind, " ")
    return "=" if isinstance(item, Sign) else "t" if item.text in TEXTS else "o"


def _joined_lists(parts: Iterator[Segment]) -> list[Segment]:
    r"""Rejoin `i = 1, \dots, n` and `A, B \succ 0`: a comma separates only whole relations."""
    joined: list[Segment] = []
    for part in parts:
        is_comma = [(each.kind, each.tokens[0].text) for each in part.breaks] == [(BreakKind.COMMA, ",")]
        is_item = bool(joined and joined[-1].items and part.items) and not part.starts_with_sign
        if (
            is_comma
            and is_item
            and not (part.signs and joined[-1].signs)
            and (not part.is_remark or "dots" in part.text)
        ):
            joined[-1].items += [Operand(part.breaks[0].tokens, ","), *part.items]
        else:
            joined.append(part)
    return joined


def segments_of(items: Sequence[Item]) -> list[Segment]:
    return _joined_lists(_segments(_without_caption_signs(items)))
