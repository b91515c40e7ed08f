"""The top level of a display as a row of operands, relation signs and breaks, with its layout gone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from derive.reader import limits
from derive.reader.latex import DISPLAY_ENVIRONMENTS
from derive.reader.signs import ARROWS, LIMIT_ARROWS, Sign, is_sign, marked, sign_of
from derive.reader.tokens import Token, spell, without_comments

Unit = list[Token]  # one token, a group in braces, or an environment


class LayoutError(ValueError):
    """The display is past a limit."""


class Gap(Enum):
    ROW = auto()
    COLUMN = auto()
    SPACE = auto()
    COMMA = auto()
    WORDS = auto()
    ARROW = auto()


class Break(NamedTuple):
    gap: Gap
    tokens: Unit
    words: str = ""


@dataclass(frozen=True)
class Operand:
    tokens: Unit
    text: str  # the first token, or a sized bracket without its size


Item = Operand | Sign | Break


def _commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


_DROPPED = _commands(
    "nonumber notag qedhere displaybreak allowdisplaybreaks hline IEEEnonumber IEEEyesnumber numberthis small"
    " footnotesize scriptsize normalsize large Large LARGE huge Huge pause nobreak centering"
) | {"$"}
_DROPPED_WITH_ARGUMENT = _commands(
    "label tag color phantom hphantom vphantom vspace footnote marginnote marginpar require noalign"
)
_WRAPPERS = _commands("boxed Aboxed fbox bbox smash mathclap mathrlap mathllap")
_COLOURED = _commands("textcolor colorbox mathcolor")
_LAYOUT_WRAPPERS = _commands("mathrel mathbin displaylines eqalign shoveleft shoveright lefteqn")
_FONTS = _commands("mathbf boldsymbol bm pmb")
_OVER = _commands("overset stackrel underset")
_THIN = _commands(", ; : ! enspace thinspace space") | {"\\ ", "~"}
_WIDE = _commands("quad qquad hfill hspace")
TEXTS = _commands("text textrm textit textbf textsf texttt textnormal textup emph mbox hbox")
_SIZES = re.compile(r"\\(left|right|middle|[bB]igg?[lrm]?)")
_ROWS = re.compile(rf"{DISPLAY_ENVIRONMENTS}|aligned|alignedat|gathered|split|multlined|subequations")
_TABLES = re.compile(r"d?array|matrix|[dr]?cases")
_WITH_COLUMNS = re.compile(r"x?alignat\*?|alignedat|d?array|IEEEeqnarray\*?|empheq")
_CONNECTIVES = (
    "and|or|so|then|thus|hence|therefore|where|with|for|if|iff|when|whenever|since|because|as|by|using|from"
    r"|implies|but|while|provided|assuming|given|otherwise|let|subject|such|i\.e\.?|s\.t\.?"
)
_CONNECTIVE = re.compile(rf"[,;.]? ?({_CONNECTIVES})(?![\w.])", re.IGNORECASE)
_BARE_WORD = re.compile(r"(and|where|with|since|for|if|s\.t\.)(?![a-zA-Z(_^])")
_CAPTION = 30  # items
OPERATORS = _commands("times cdot pm mp otimes circ odot") | set("+-*/")
_OPENINGS = _commands("{ langle lbrace lbrack") | set("([")
_CLOSINGS = _commands("} rangle rbrace rbrack") | set(")]")


def units(tokens: Sequence[Token]) -> list[Unit]:
    """Group the tokens. A brace or an environment that is never closed stays a single token."""
    ends: dict[int, int] = {}
    braces: list[int] = []
    environments: list[int] = []
    for index, token in enumerate(tokens):
        if token.text in ("{", r"\begin"):
            (braces if token.text == "{" else environments).append(index)
            if len(braces) + len(environments) > limits.NESTING:
                raise LayoutError(f"the display is nested more than {limits.NESTING} deep")
        elif token.text == "}" and braces:
            ends[braces.pop()] = index
        elif token.text == r"\end" and environments:
            name = range(index, min(index + 40, len(tokens)))
            ends[environments.pop()] = next((i for i in name if tokens[i].text == "}"), index)
    found, index = [], 0
    while index < len(tokens):
        end = ends.get(index, index) + 1
        found.append(list(tokens[index:end]))
        index = end
    return found


def _inside(unit: Unit) -> Unit:
    return unit[1:-1] if unit[0].text == "{" and len(unit) > 1 else unit


def _has_sign(tokens: Unit) -> bool:
    return any(is_sign(unit[0].text) for unit in units(tokens))


def _plain(tokens: Unit) -> str:
    return " ".join(spell(Token(" ", t.span) if t.text in _THIN else t for t in tokens).split())


class Pieces:
    """`items` holds the result. `hides_sign` tells whether an equation was left inside something unknown."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        if len(tokens) > limits.DISPLAY_TOKENS:
            raise LayoutError(f"the display is longer than {limits.DISPLAY_TOKENS:,} characters")
        self.items: list[Item] = []
        self.labels: list[str] = []
        self.hides_sign = False
        self._rest = units(without_comments(tokens))[::-1]
        self._thin_spaces = 0
        self._takes_argument = False
        while self._rest:
            self._take(self._rest.pop())
        self.items = _hide_bracketed(_angle_brackets(self.items))

    def _peek(self) -> str:
        return next((unit[0].text for unit in reversed(self._rest) if unit[0].text != " "), "")

    def _argument(self) -> Unit:
        while self._rest:
            if (unit := self._rest.pop())[0].text != " ":
                return unit
        return []

    def _skip_options(self) -> None:
        if self._rest and self._rest[-1][0].text == "*":
            self._rest.pop()
        ahead = spell(unit[0] for unit in self._rest[:-40:-1])
        if re.match(r"\[([tbc]|-?[\d.]+ ?(pt|e[mx]|[cm]m|in|\\\w+)[^\]]*|(left|box)=[^\]]*)\]", ahead):
            while self._rest.pop()[0].text != "]":
                pass

    def _unwrap(self, tokens: Unit) -> None:
        self._rest += units(tokens)[::-1]

    def _last(self, back: int = 1) -> Item | None:
        solid = (
            item for item in reversed(self.items) if not (isinstance(item, Operand) and item.text == " ")
        )
        return next((item for count, item in enumerate(solid, 1) if count == back), None)

    def _take(self, unit: Unit) -> None:
        text = unit[0].text
        if text == " " or text in _THIN:
            self._thin_spaces += text not in (" ", r"\!", r"\,")
            if self._thin_spaces == 2 and text != " ":
                self.items.append(Break(Gap.SPACE, unit))
            elif self.items and isinstance(self.items[-1], Operand):
                self.items.append(Operand([Token(" ", unit[0].span)], " "))
            return
        is_argument, self._takes_argument, self._thin_spaces = self._takes_argument, False, 0
        if not (
            self._mark(unit) or self._container(unit, is_argument) or self._break(unit) or self._sign(unit)
        ):
            if text in "^_" or _SIZES.fullmatch(text):
                unit = unit + self._argument()
                text = text if text in ("^", "_", r"\left", r"\right") else unit[-1].text
            else:
                self._takes_argument = text[0] == "\\" or (is_argument and text == "{")
                self.hides_sign |= text == "{" and any(part[0].text == "=" for part in units(_inside(unit)))
            self.items.append(Operand(unit, text))

    def _mark(self, unit: Unit) -> bool:
        text = unit[0].text
        if text in _DROPPED_WITH_ARGUMENT:
            self._skip_options()
            argument = self._argument()
            if text in (r"\label", r"\tag") and argument:
                self.labels.append(_plain(_inside(argument)))
            return True
        is_empty = text == "{" and len(unit) == 2 and self._peek() not in ("^", "_", "'")
        return text in _DROPPED or (is_empty and not self._takes_group())

    def _takes_group(self) -> bool:
        last = self._last()
        return isinstance(last, Operand) and last.text in (r"\frac", r"\sqrt")

    def _container(self, unit: Unit, is_argument: bool) -> bool:
        """Open what only arranges or decorates the signs inside it."""
        text = unit[0].text
        if text == r"\begin":
            return self._environment(unit)
        if text == r"\end":  # of an environment that began in another display
            return bool(self._argument())
        if text == "{" and len(unit) > 1:
            if opens := (_has_sign(unit[1:-1]) and (not is_argument or len(unit) == 3)):
                self._unwrap(unit[1:-1])
            return opens
        if text not in _WRAPPERS | _COLOURED | _LAYOUT_WRAPPERS | _FONTS:
            return False
        self._skip_options()
        taken = [self._argument() for _ in range(1 + (text in _COLOURED))]
        content = _inside(taken[-1]) if taken[-1] else []
        if text in _FONTS and _has_sign(content):
            self._unwrap(_spread(unit[0], content))
        elif text in _LAYOUT_WRAPPERS or _has_sign(content) or any(t.text == r"\begin" for t in content[:2]):
            self._unwrap(content)
        else:
            self.items.append(Operand([unit[0], *(token for part in taken for token in part)], text))
        return True

    def _environment(self, unit: Unit) -> bool:
        is_closed = len(unit) > 1
        last = max((i for i, token in enumerate(unit) if token.text == r"\end"), default=0)
        parts = units(unit[1:last]) if is_closed else self._rest[-1:]
        name = _plain(_inside(parts[0])) if parts else ""
        body = [token for part in parts[1:] for token in part]
        before = self._last()
        in_brackets = isinstance(before, Operand) and before.text in (r"\left", *_OPENINGS)
        starts_row = not isinstance(self._last(1 + in_brackets), Operand | Sign)
        has_sign = _has_sign(body)
        is_system = has_sign and starts_row and (in_brackets or name.endswith("cases"))
        is_table = bool(_TABLES.fullmatch(name)) and has_sign and starts_row
        if not (is_system or is_table or (_ROWS.fullmatch(name) and not in_brackets)):
            self.hides_sign |= has_sign and starts_row
            return False
        if is_system:
            self._open_system(unit, in_brackets)
        if is_closed:
            self._rest.append([Token("\\\\", unit[-1].span)])
            self._unwrap(body)
        else:
            self._rest.pop()
        self._skip_options()
        if _WITH_COLUMNS.fullmatch(name):
            self._argument()
        return True

    def _open_system(self, unit: Unit, in_brackets: bool) -> None:
        if in_brackets:
            while isinstance(item := self.items.pop(), Operand) and item.text == " ":
                pass
            if self._peek() == r"\right":
                self._argument(), self._argument()
        self.items.append(Break(Gap.WORDS, unit[:1], "system"))

    def _break(self, unit: Unit) -> bool:
        text = unit[0].text
        if text in ("\\\\", *_WIDE):
            self._skip_options()
            if text == r"\hspace":
                self._argument()
            self.items.append(Break(Gap.ROW if text == "\\\\" else Gap.SPACE, unit))
        elif text == "(" and self._opens_remark():
            self.items += [Break(Gap.SPACE, unit), Operand(unit, text)]
        elif text == "&":
            self.items.append(Break(Gap.COLUMN, unit))
        elif text == "?" and isinstance(self._last(), Sign):
            return False  # it asks for the side that is missing
        elif text in ",;" or (text in ".:?" and self._ends_phrase(text)):
            self.items.append(Break(Gap.COMMA, unit))
        elif text in (r"\intertext", r"\shortintertext"):
            row = Break(Gap.ROW, unit)
            self.items += [row, Break(Gap.WORDS, unit, _plain(self._argument())[1:-1]), row]
        elif text in ARROWS or text in LIMIT_ARROWS:
            self.items.append(Break(Gap.ARROW, unit, text))
        elif text in (r"\forall", r"\because"):
            self.items.append(Break(Gap.WORDS, unit, "for all" if text == r"\forall" else "because"))
        elif text == ":" and self._peek() != "=" and self._follows_caption():
            self.items.append(Break(Gap.WORDS, unit, "hypothesis" if self._follows_hypothesis() else ""))
        else:
            return self._words(unit)
        return True

    def _opens_remark(self) -> bool:
        """Whether words follow the bracket, as in `(\\text{since } A = B)`."""
        ahead = [unit for unit in self._rest[:-5:-1] if unit[0].text != " "]
        return (
            len(ahead) > 1
            and ahead[0][0].text in TEXTS
            and bool(_CONNECTIVE.match(_plain(_inside(ahead[1]))))
        )

    def _ends_phrase(self, text: str) -> bool:
        if text == "." and isinstance(last := self._last(), Operand) and last.text == ".":
            return False
        ahead = (unit[0].text for unit in reversed(self._rest) if unit[0].text not in (" ", *_THIN))
        following = next(ahead, "\\\\")
        return following in ("\\\\", "&", r"\end", *_WIDE, *TEXTS, *_DROPPED, *_DROPPED_WITH_ARGUMENT)

    def _follows_hypothesis(self) -> bool:
        letter, script = self._last(2), self._last()
        is_scripted = isinstance(script, Operand) and script.text == "_"
        return is_scripted and isinstance(letter, Operand) and "H" in spell(letter.tokens)

    def _follows_caption(self) -> bool:
        for item in self.items[:-_CAPTION:-1]:
            if isinstance(item, Sign) or (isinstance(item, Break) and item.gap is Gap.ROW):
                break
            if isinstance(item, Break) or item.text in TEXTS:
                return True
        return self._follows_hypothesis()

    def _words(self, unit: Unit) -> bool:
        """Text is a name or a term where an operand is due, and otherwise words between formulas."""
        text, last = unit[0].text, self._last()
        if text in "awsfi" and isinstance(last, Break):
            if bare := _BARE_WORD.match("".join(part[0].text for part in [unit, *self._rest[:-7:-1]])):
                del self._rest[len(self._rest) - len(bare[1]) + 1 :]
                self.items.append(Break(Gap.WORDS, unit, bare[1]))
            return bool(bare)
        if text not in TEXTS and text != r"\mathrm":
            return False
        argument = self._argument()
        content = _inside(argument) if argument else []
        words, following = _plain(content), self._peek()
        is_due = isinstance(last, Sign) or (isinstance(last, Operand) and last.text in OPERATORS)
        is_used = is_sign(following) or following in ("&", "_", "^", "(", "[", r"\left", *OPERATORS)
        is_phrase = " " in words or (text != r"\mathrm" and bool(content) and content[0].text == " ")
        if words in (".", ",", ";"):
            self.items.append(Break(Gap.COMMA, unit + argument))
        elif not words:
            self.items.append(Break(Gap.SPACE, unit + argument))
        elif not is_due and (_CONNECTIVE.match(words) or words[0] in "([" or (is_phrase and not is_used)):
            self.items.append(Break(Gap.WORDS, unit + argument, words))
        else:
            self.items.append(Operand(unit + argument, text))
        return True

    def _sign(self, unit: Unit) -> bool:
        text = unit[0].text
        if text in _OVER:
            mark, base = self._argument(), self._argument()
            inner = Pieces(_inside(base)).items if base else []
            if len(inner) == 1 and isinstance(inner[0], Sign):
                self.items.append(marked(inner[0], unit + mark + base, _plain(mark)))
            elif len(inner) == 1 and isinstance(inner[0], Break):
                self.items.append(inner[0])
            else:
                self.items.append(Operand(unit + mark + base, text))
            return True
        if not is_sign(text) and text not in (":", r"\not", "!"):
            return False
        pair = text + (
            self._peek() if text in (":", r"\not") else "".join(u[0].text for u in self._rest[-1:])
        )
        if pair == "=>":
            self.items.append(Break(Gap.ARROW, unit + self._argument(), r"\Rightarrow"))
        elif pair != text and is_sign(pair):
            self.items.append(sign_of(pair, unit + self._argument()))
        elif is_sign(text):
            self.items.append(sign_of(text, unit))
        else:
            return False
        if self._peek() in ("^", "_") and isinstance(sign := self.items[-1], Sign):
            mark = self._argument() + self._argument()
            self.items[-1] = marked(sign, sign.tokens + mark, _plain(mark[1:]))
        return True


def _spread(font: Token, content: Unit) -> Unit:
    """`\\mathbf{a = b}` as `\\mathbf{a} = \\mathbf{b}`."""
    opening, closing = [font, Token("{", font.span)], [Token("}", content[-1].span)]
    tokens = list(opening)
    for unit in units(content):
        end, start = [Token("}", unit[0].span)], [Token(t.text, unit[0].span) for t in opening]
        tokens += [*end, *unit, *start] if is_sign(unit[0].text) else unit
    return tokens + closing


def _angle_brackets(items: list[Item]) -> list[Item]:
    """Read `<x, y>` as brackets where the two signs cannot both be comparisons."""
    solid = [
        index for index, item in enumerate(items) if not (isinstance(item, Operand) and item.text == " ")
    ]

    def is_value(position: int) -> bool:
        item = items[solid[position]] if 0 <= position < len(solid) else None
        return isinstance(item, Operand) and item.text not in OPERATORS

    opening, has_comma = None, False
    for position, index in enumerate(solid):
        item = items[index]
        if isinstance(item, Sign) and item.text == ">" and opening is not None:
            if has_comma or not (is_value(opening - 1) and is_value(position + 1)):
                for place, text in ((solid[opening], r"\langle"), (index, r"\rangle")):
                    items[place] = Operand([Token(text, items[place].tokens[0].span)], text)
            opening = None
        elif isinstance(item, Sign):
            opening, has_comma = position if item.text == "<" else None, False
        elif isinstance(item, Break):
            opening, has_comma = opening if item.gap is Gap.COMMA else None, True
    return items


def _hide_bracketed(items: list[Item]) -> list[Item]:
    """Signs and commas inside a pair of brackets belong to the formula. An unpaired bracket hides nothing."""
    change = [0] * (len(items) + 1)
    openings: list[int] = []
    for index, item in enumerate(items):
        if isinstance(item, Operand):
            if item.text in _OPENINGS or item.text == r"\left":
                openings.append(index)
            elif (item.text in _CLOSINGS or item.text == r"\right") and openings:
                change[openings.pop()] += 1
                change[index] -= 1
        elif isinstance(item, Sign):
            beside = [other for other in items[max(0, index - 1) : index + 2] if isinstance(other, Break)]
            if any(other.gap in (Gap.ROW, Gap.COLUMN) for other in beside):
                openings.clear()
    shown: list[Item] = []
    depth = 0
    for item, step in zip(items, change, strict=False):
        depth += step
        if depth == 0 or isinstance(item, Operand):
            shown.append(item)
        elif isinstance(item, Sign) or item.gap not in (Gap.ROW, Gap.COLUMN):
            is_space = isinstance(item, Break) and item.gap is Gap.SPACE
            tokens = [Token(r"\quad", item.tokens[0].span)] if is_space else item.tokens
            shown.append(Operand(tokens, tokens[0].text))
    return shown
