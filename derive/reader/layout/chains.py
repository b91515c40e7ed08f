"""A chain of relations, with the remarks beside it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derive.reader.layout.items import OPERATORS, Operand
from derive.reader.layout.signs import Arrow, Sign
from derive.reader.tokens import Token, spell

BROKEN = "a part of the formula may stand elsewhere in the display"
NO_PREMISE = "what it follows from was not read"
ONE_OF_TWO = "it is one of two alternatives"


class Remark(NamedTuple):
    """Text beside or between the rows of a chain."""

    start: int  # the first sign that it bears on
    text: str  # with formulas between dollar signs
    restricts: bool = False  # "if A = I", where "since A = I" would give a reason


@dataclass
class RelationChain:
    """`sides[i] signs[i] sides[i + 1]`. An empty first side continues the previous display."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Sign] = field(default_factory=list)
    arrow: Arrow | None = None  # the arrow before it
    words: str = ""  # what the display says just before it
    is_beside: bool = False  # it shares its row with a chain that came first
    is_piece: bool = False  # its neighbour gives the same name a value in another case
    doubts: list[str] = field(default_factory=list)  # reasons why its layout may have been misread
    remarks: list[Remark] = field(default_factory=list)

    def extend(self, items: Sequence[Operand | Sign]) -> None:
        for position, item in enumerate(items):
            side = self.sides[-1]
            if isinstance(item, Sign):
                if side or position > 0 or not self.signs:  # a row may repeat the sign that ended the last
                    self.signs.append(item)
                    self.sides.append([])
                elif item.text == self.signs[-1].text:
                    self.signs[-1] = replace(self.signs[-1], tokens=item.tokens, labels=item.labels)
            elif position == 0 and side and side[-1].text == item.text and item.text in OPERATORS:
                self.doubts += [BROKEN] if item.text == "-" else []
            elif position == 0 and spell(side[-2:] + item.tokens) == r"\right.\left.":
                del side[-2:]
            else:
                side += item.tokens

    @property
    def is_empty(self) -> bool:
        return self.sides == [[]]

    @property
    def is_consequence(self) -> bool:
        return self.arrow in (Arrow.IMPLIES, Arrow.IFF, Arrow.THEREFORE)

    @property
    def is_unfinished(self) -> bool:
        side = self.sides[-1]
        if not side:
            return bool(self.signs)
        is_script = len(side) > 1 and side[-2].text in "^_"
        return side[-1].text in OPERATORS and not is_script


def may_be_one(first: RelationChain, second: RelationChain) -> None:
    """Note that the second chain may be the continuation of the first one's last side."""
    first.doubts.append(BROKEN)
    second.doubts.append(BROKEN)
