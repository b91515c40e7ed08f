"""The chains of relations in a display, told apart from each other and from side remarks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from derive.reader.layout.flattening import TEXTS
from derive.reader.layout.items import OPERATORS, Break, Gap, Item, Operand
from derive.reader.layout.signs import ARROWS, BACKWARD_ARROWS, LIMIT_ARROWS, Force, Sign
from derive.reader.tokens import Token, spell

_REASON = re.compile(r"\W*(since|because|as|by|using|from|due|recall|note|use)\b", re.IGNORECASE)
_QUALIFIER = re.compile(
    r"\W*(?:only )?(if|iff|when|whenever|provided|assuming|otherwise|at|under"
    r"|for some|for(?! (all|any|each|every)))\b",
    re.IGNORECASE,
)
_RANGE = re.compile(
    r"[a-z](,[a-z])*(=|\\in)(\\?[{\[])?[01]?,?.*(dots|\.\.|,[23]|\[\w\]).*|"
    r"[01]\\leq?[ijk](\\leq?\w)?|[ijk]\\leq?[mnpdN]"
)
_ANY_REAL = re.compile(r"[^=<>]*\\in\\math(bb|bf)\{?[RNZ]\}?(\^.*)?")
_REMARK = re.compile(
    r"[(\[]([\w.*†]{1,4}|\\(star|ast|dagger))[)\]]|(\\left)?[(\[].*(\\text|\\mbox|ref\{|=|\\because).*"
    r"|\(\w\\times\w\)|\|(\\cdot|[-+:]).*"
    r"|\\((black)?square|Box|checkmark|qed|(eq)?ref\{.*|.?dots)"
)
BROKEN = "a part of the formula may stand elsewhere in the display"
NO_PREMISE = "what it follows from was not read"


@dataclass
class Chain:
    """`sides[i] signs[i] sides[i + 1]`. An empty first side goes on from the display before."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Sign] = field(default_factory=list)
    follows_arrow: bool = False
    words: str = ""  # what the display says just before it
    is_aside: bool = False  # it shares its row with a chain that came first
    doubts: list[str] = field(default_factory=list)  # why a failure may be a fault of our reading
    # The text beside and between its rows, with formulas between $, and the first sign that it bears on.
    remarks: list[tuple[int, str]] = field(default_factory=list)
    restriction: str = ""  # the doubt about each sign from here on

    def restrict(self, doubt: str, count: int) -> None:
        """Cast doubt on the last few signs, and on those to come."""
        start = -max(1, count)
        self.signs[start:] = [replace(sign, doubt=doubt) for sign in self.signs[start:]]
        self.restriction = doubt

    def extend(self, items: Sequence[Operand | Sign]) -> None:
        for position, item in enumerate(items):
            side = self.sides[-1]
            if isinstance(item, Sign):
                if side or position > 0 or not self.signs:  # a row may repeat the sign that ended the last
                    self.signs.append(replace(item, doubt=item.doubt or self.restriction))
                    self.sides.append([])
                elif item.text == self.signs[-1].text:
                    self.signs[-1] = replace(self.signs[-1], tokens=item.tokens)
            elif position == 0 and side and side[-1].text == item.text and item.text in OPERATORS:
                self.doubts += [BROKEN] if item.text == "-" else []
            elif position == 0 and spell(side[-2:] + item.tokens) == r"\right.\left.":
                del side[-2:]
            else:
                side += item.tokens

    @property
    def is_unfinished(self) -> bool:
        side = self.sides[-1]
        if not side:
            return bool(self.signs)
        is_script = len(side) > 1 and side[-2].text in "^_"
        return side[-1].text in OPERATORS and not is_script


@dataclass
class _Part:
    """What stands between two runs of breaks."""

    breaks: list[Break]
    items: list[Operand | Sign]
    is_aligned: bool = False  # it has a & beside its first sign

    def has(self, *gaps: Gap) -> bool:
        return any(each.gap in gaps for each in self.breaks)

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
        return " ".join(each.words for each in self.breaks if each.gap is Gap.WORDS)

    @property
    def text(self) -> str:
        return spell(token for item in self.items for token in item.tokens).replace(" ", "")

    @property
    def is_remark(self) -> bool:
        is_text = all(isinstance(item, Operand) and item.text in (*TEXTS, " ") for item in self.items)
        return not self.signs and (is_text or bool(_REMARK.fullmatch(self.text)))


def _parts(items: Sequence[Item]) -> Iterator[_Part]:
    part = _Part([], [])
    row_has_sign = False
    for index, item in enumerate(items):
        if not isinstance(item, Break):
            if part.items or not (isinstance(item, Operand) and item.text == " "):
                part.items.append(item)
            row_has_sign |= isinstance(item, Sign)
            continue
        while part.items and part.items[-1].text == " ":
            part.items.pop()
        if item.gap is Gap.COLUMN and part.items:
            precedes_sign = any(isinstance(other, Sign) for other in items[index + 1 : index + 2])
            if precedes_sign or isinstance(part.items[-1], Sign) or not row_has_sign:
                part.is_aligned |= len(part.signs) <= (not precedes_sign)
                continue
        if part.items:
            yield part
            part = _Part([], [])
        if item.gap is Gap.ROW:
            # Breaks on either side of the end of a row belong to different rows.
            if part.breaks:
                yield part
            part, row_has_sign = _Part([], []), False
        part.breaks.append(item)
    while part.items and part.items[-1].text == " ":
        part.items.pop()
    yield part


def _without_caption_signs(items: Sequence[Item]) -> list[Item]:
    """In `a =& \\text{reason} \\\\ =& b` the first sign only announces the second."""
    solid = [item for item in items if not (isinstance(item, Operand) and item.text == " ")]
    marks = "".join(map(_mark, solid))
    found = (solid[slice(*match.span())] for match in re.finditer(r"(?<=o)=&+t(?=/&*=)", marks))
    dropped = {id(item) for run in found for item in run if not isinstance(item, Break)}
    return [item for item in items if id(item) not in dropped]


def _mark(item: Item) -> str:
    if isinstance(item, Break):
        return {Gap.COLUMN: "&", Gap.ROW: "/", Gap.WORDS: "t"}.get(item.gap, " ")
    return "=" if isinstance(item, Sign) else "t" if item.text in TEXTS else "o"


def _joined_lists(parts: Iterator[_Part]) -> list[_Part]:
    """Keep `i = 1, \\dots, n` and `A, B \\succ 0` in one piece: a comma parts only whole relations."""
    joined: list[_Part] = []
    for part in parts:
        is_comma = [each.gap for each in part.breaks] == [Gap.COMMA] and part.breaks[0].tokens[0].text == ","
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


class _Builder:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self._main: Chain | None = None  # what a row that starts with a sign goes on with
        self._current: Chain | None = None  # None after a remark
        self._columns: list[Chain] = []  # the chains that stand side by side
        self._column = self._row_signs = 0
        self._is_row_start = self._is_punctuated = True
        self._is_aligned = False  # whether the rows so far have a & beside their sign
        self._carried: list[Break] = []  # words and arrows that wait for their formula

    @property
    def ends_in_arrow(self) -> bool:
        return any(each.gap is Gap.ARROW for each in self._carried)

    def add(self, part: _Part) -> None:
        if part.has(Gap.ROW):
            self._is_row_start, self._column, self._row_signs = True, 0, 0
        if not part.items:
            self._trailing(part)
            return
        part.breaks = self._carried + part.breaks
        arrow = next((each for each in part.breaks if each.gap is Gap.ARROW), None)
        if arrow:
            self._after_arrow(part, arrow)
        elif self._is_row_start:
            self._start_row(part)
        else:
            self._within_row(part)
        self._is_row_start, self._is_punctuated, self._carried = False, False, []
        self._row_signs += len(part.signs)
        self._is_aligned |= part.is_aligned or (part.starts_with_sign and part.has(Gap.COLUMN))

    def _trailing(self, part: _Part) -> None:
        self._is_punctuated |= part.has(Gap.COMMA)
        self._carried += [
            each
            for each in part.breaks
            if each.gap is Gap.ARROW
            or (each.gap is Gap.WORDS and (self._is_row_start or each.words.endswith((":", " to", "that"))))
        ]
        if not self._is_row_start:
            self._remark(part)

    def _open(self, part: _Part, *, is_aside: bool = False, follows_arrow: bool = False) -> Chain:
        chain = Chain(follows_arrow=follows_arrow, words=part.words, is_aside=is_aside)
        chain.extend(part.items)
        self.chains.append(chain)
        self._current = chain
        if is_aside:
            self._columns.append(chain)
        else:
            self._main, self._columns = chain, [chain]
        return chain

    def _go_on(self, chain: Chain | None, part: _Part) -> None:
        if chain is None:
            self._open(part)
        else:
            chain.remarks.append((len(chain.signs), part.words))
            chain.extend(part.items)
            self._current = chain

    def _after_arrow(self, part: _Part, arrow: Break) -> None:
        before = self._current
        is_plain = arrow.words in LIMIT_ARROWS and not self._is_row_start
        if part.starts_with_sign:
            self._go_on(self._main, part)
        elif is_plain and not (part.signs and before and before.signs):
            if before:  # a limit, or the arrow of a map
                before.extend(
                    [Sign(r"\to", Force.UNSUPPORTED if before.signs else Force.SILENT, arrow.tokens)]
                )
                before.extend(part.items)
        else:
            is_in_words = self._main is not None and not self._main.signs  # as in "A is definite ⇔ ..."
            chain = self._open(part, follows_arrow=True)
            chain.doubts += [NO_PREMISE] * is_in_words
            if arrow.words in BACKWARD_ARROWS:
                chain.words = "if"
            elif arrow.words not in ARROWS and is_plain and not part.has(Gap.SPACE, Gap.COLUMN):
                chain.doubts.append("the arrow before it may be a limit")

    def _start_row(self, part: _Part) -> None:
        main = self._main
        is_indented = part.has(Gap.COLUMN, Gap.SPACE)
        if part.starts_with_sign or (main and main.is_unfinished) or part.text.startswith(r"\left."):
            is_apart = part.text.startswith(r"\left.") and main and spell(main.sides[-1][-2:]) != r"\right."
            self._go_on(None if is_apart else main, part)
        elif main is None or part.has(Gap.WORDS) or self._is_punctuated:
            if main and part.first in OPERATORS and not part.signs:
                self._go_on(main, part)
            elif not (main and (part.is_remark or (_REASON.match(part.words) and is_indented))):
                self._open(part)
        elif part.is_remark:
            self._remark(part)
        elif part.first in OPERATORS and (part.first != "-" or not part.signs or not main.signs):
            self._go_on(main, part)
        elif part.first == "-" and not part.is_aligned:
            self._negative_row(part, main)
        else:
            chain = self._open(part)
            if not part.signs and main.signs and (is_indented or part.first in ("(", "[", r"\left")):
                main.doubts.append(BROKEN)
                chain.doubts.append(BROKEN)
            elif not main.signs and not part.is_aligned:
                chain.doubts.append(BROKEN)

    def _negative_row(self, part: _Part, main: Chain) -> None:
        """A row such as `-b = c` may be a new equation, or the rest of a sum."""
        if part.has(Gap.SPACE) or (part.has(Gap.COLUMN) and self._is_aligned):
            self._go_on(main, part)
            return
        chain = self._open(part)
        if spell(main.sides[-1]).strip() != "0":
            main.doubts.append(BROKEN)
            chain.doubts.append(BROKEN)

    def _within_row(self, part: _Part) -> None:
        current = self._current
        is_parted = part.has(Gap.COMMA, Gap.WORDS)
        is_operator = part.first in OPERATORS and (part.first != "-" or not part.signs)
        if part.starts_with_sign:
            self._column += sum(each.gap is Gap.COLUMN for each in part.breaks) > 1 and len(self._columns) > 1
            beside = self._columns[self._column] if 0 < self._column < len(self._columns) else None
            self._go_on(beside or current or self._main, part)
        elif current and not is_parted and (current.is_unfinished or is_operator):
            self._go_on(current, part)
        elif not part.signs:
            if current and not is_parted and not part.has(Gap.COLUMN) and not part.is_remark:
                self._go_on(current, part)
                current.doubts.append(BROKEN)
            else:
                self._remark(part)
        elif not (self._main and self._main.signs):
            # What came first was a caption, a quantifier or a function to be minimised.
            caption = spell(self._main.sides[0]).strip() if self._main else ""
            chain = self._open(part)
            if not is_parted and not _REMARK.fullmatch(caption) and not caption.startswith(r"\text"):
                chain.doubts.append(BROKEN)
        elif self._is_side_remark(part):
            self._remark(part)
        else:
            self._open(part, is_aside=True)

    def _is_side_remark(self, part: _Part) -> bool:
        if _REASON.match(part.words) or _QUALIFIER.match(part.words) or part.words.startswith("for a"):
            return True
        if part.has(Gap.COLUMN) and not part.is_aligned and not part.has(Gap.COMMA, Gap.WORDS):
            return True
        sign = part.signs[0]
        left = part.items[: part.items.index(sign)]
        is_bound = sign.text not in ("=", ":=", r"\sim") and not any(item.text in OPERATORS for item in left)
        return bool(_RANGE.fullmatch(part.text)) or (is_bound and sum(item.text != " " for item in left) <= 4)

    def _remark(self, part: _Part) -> None:
        """A remark is no step. One that restricts the claim keeps the claim from being refuted."""
        chain = self._current or self._main
        self._current = None
        if chain is None or not chain.signs:
            return
        shown = spell(token for item in part.items for token in item.tokens)
        remark = f"{part.words} {shown}".strip()
        formula = shown[1:-1] if shown[:1] + shown[-1:] in ("()", "[]") else shown
        formula = shown if "$" in shown or not shown else f"${formula}$"
        chain.remarks.append((len(chain.signs) - max(1, self._row_signs), f"{part.words} {formula}"))
        is_free = bool(_RANGE.fullmatch(part.text) or _ANY_REAL.fullmatch(part.text))
        is_reason = bool(_REASON.match(part.words)) or (part.has(Gap.COLUMN) and not part.words)
        is_index = part.words == "for" and not part.signs
        restricts = _QUALIFIER.match(part.words) or (part.signs and not is_reason)
        is_set_off = part.has(Gap.SPACE, Gap.COLUMN, Gap.COMMA, Gap.ROW) or _REASON.match(part.words)
        if shown and not is_set_off and not restricts and not part.words.startswith("for"):
            chain.doubts.append(BROKEN)
        elif restricts and not is_free and not is_index:
            chain.restrict(f'it is claimed only with the remark "{remark}"', self._row_signs)
        elif remark and not is_free:
            chain.signs[-1] = replace(chain.signs[-1], reason=remark)


def chains_of(items: Sequence[Item]) -> list[Chain]:
    """The chains in order. One with no sign is a bare formula, which the next display may go on from."""
    builder = _Builder()
    for part in _joined_lists(_parts(_without_caption_signs(items))):
        builder.add(part)
    if builder.ends_in_arrow:
        builder.chains.append(Chain(follows_arrow=True))
    for chain in builder.chains:
        for side in chain.sides:
            while side and side[-1].text == " ":
                side.pop()
            while side and side[0].text == " ":
                del side[0]
    return builder.chains
