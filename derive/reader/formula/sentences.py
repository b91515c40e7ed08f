"""The forms that a statement can have."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise

from derive.language.statements import PROPERTIES
from derive.reader.formula import declaring, scripts
from derive.reader.formula.choices import Chooser
from derive.reader.formula.cleaning import items_of, require_short, salvaged
from derive.reader.formula.drafts import Session
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.items import MAX_TOKENS, Item, Items, Kind, extent, split, texts, unbraced, written
from derive.reader.formula.results import Origin
from derive.reader.formula.syntax import Syntax
from derive.reader.formula.table import Table
from derive.reader.formula.vocabulary import FONTS, GAPS, SIGNS, UPRIGHT
from derive.reader.tokens import Token, span_of

_IID = r"(?:i\.? ?i\.? ?d\.?)"
_VERB = r" (?:is|are|has|have) "
_SLICES = re.compile(r"(?P<subject>.+?) (?:is|are) the (?P<which>row|column)s? of (?P<matrix>.+)")
_PARTS = re.compile(
    rf" ?(?:the )?(?P<which>rows|columns|entries) of (?P<subject>.+?) are {_IID},?(?P<law>.*)"
)
_UNCORRELATED = re.compile(r" ?(?:the )?entries of (?P<subject>.+?) are uncorrelated\.?")
_INDEPENDENT_OF = re.compile(r"(?P<subject>.+?) (?:is|are) independent (?:of|from) (?P<other>.+)")
_QUALITIES = re.compile(rf"(?P<subject>.+?){_VERB}(?P<words>[a-zA-Z][a-zA-Z ,.-]*)")
_PROSE = re.compile(rf"(?<![^ ])(?:[a-z-]{{3,}}|is|of|an|to|in|{_IID})(?![^ ,.])|(?<=is )a ")
_SYNONYMS = {
    "positive semi definite": "positive semidefinite",
    "nonnegative definite": "positive semidefinite",
    "non negative definite": "positive semidefinite",
    "psd": "positive semidefinite",
    "spd": "positive definite",
    "pd": "positive definite",
    "non singular": "invertible",
    "nonsingular": "invertible",
    "iid": "i.i.d.",
    "mutually independent": "independent",
    "non negative": "nonnegative",
    "non zero": "nonzero",
    "antisymmetric": "skew symmetric",
}
_SIGNED = {
    "positive": ">",
    "negative": "<",
    "nonnegative": "≥",
    "nonzero": "≠",
    "negative definite": "≺",
    "negative semidefinite": "⪯",
}
_OTHERS = (
    "random",
    "independent",
    "uncorrelated",
    "i.i.d.",
    "skew symmetric",
    "full rank",
    "full row rank",
    "full column rank",
)
_FILLERS = ("a", "an", "and", "of", "matrix", "matrices", "vector", "vectors", "variable", "variables")
_KNOWN = sorted((*PROPERTIES, *_SYNONYMS, *_SIGNED, *_OTHERS, *_FILLERS), key=len, reverse=True)
_NORMAL = (r"\mathcal{N}", "N", r"\mathscr{N}", "Normal", "MVN")


class Sentence:
    """The tokens of a statement as text, in which words can be matched and formulas cut out."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = _with_bare_words(tokens)
        parts = [" " if token.text in GAPS else token.text for token in self.tokens]
        parts = ["" if part == before == " " else part for before, part in pairwise(["", *parts])]
        self.text = "".join(parts).rstrip()
        self._starts = [0, *accumulate(map(len, parts))]

    def between(self, start: int, end: int) -> list[Token]:
        return [token for token, at in zip(self.tokens, self._starts, strict=False) if start <= at < end]

    def items(self, start: int = 0, end: int | None = None) -> Items:
        found = items_of(self.between(start, len(self.text) if end is None else end))
        return found[:-1] if texts(found[-1:]) in ((".",), (",",), (";",)) else found

    def subjects(self, match: re.Match[str], group: str = "subject") -> list[Items]:
        start, end = match.span(group)
        cuts = [
            start,
            *(start + at for word in re.finditer(",? and ", match[group]) for at in word.span()),
            end,
        ]
        found = [
            part for a, b in zip(cuts[::2], cuts[1::2], strict=True) for part in split(self.items(a, b), ",")
        ]
        if not all(found):
            raise Unreadable("a symbol is missing in this list", span_of(self.tokens))
        return found


def subject_of(tokens: Sequence[Token]) -> Items:
    """The formulas of a statement that was refused, without its words."""
    sentence = Sentence(tokens[:MAX_TOKENS])
    cuts = [at for word in _PROSE.finditer(sentence.text) for at in word.span()]
    cuts = [0, *cuts, len(sentence.text)]
    return tuple(
        item for a, b in zip(cuts[::2], cuts[1::2], strict=True) for item in salvaged(sentence.between(a, b))
    )


def _with_bare_words(tokens: Sequence[Token]) -> list[Token]:
    r"""`X \text{ is symmetric}` and `$X$ is symmetric` as `X is symmetric`."""
    found, written_out, at = [], [token.text for token in tokens], 0
    while at < len(tokens):
        if (
            FONTS.get(written_out[at]) == UPRIGHT
            and written_out[at + 1 : at + 2] == ["{"]
            and "}" in written_out[at:]
        ):
            end = written_out.index("}", at)
            if re.search(r"\b(is|are|has|have|of|and)\b", "".join(written_out[at + 2 : end])):
                space = Token(" ", tokens[at].span)
                found += [space, *tokens[at + 2 : end], space]
                at = end + 1
                continue
        found += [tokens[at]] if written_out[at] != "$" else []
        at += 1
    return found


def stated(table: Table, tokens: Sequence[Token], origin: Origin) -> Table:
    require_short(tokens)
    sentence = Sentence(tokens)
    if match := _PARTS.fullmatch(sentence.text):
        law = sentence.items(*match.span("law"))
        law = law[texts(law[:1]) == (r"\sim",) :]
        if not law and match["which"] != "entries":
            raise Unreadable(f"{match['which']} can only be i.i.d. with a normal law", span_of(tokens))
        for subject in sentence.subjects(match):
            form, moments = (match["which"], _normal(law)) if law else ("i.i.d.", ())
            table = declaring.suppose(table, form, (subject, *moments), origin)
        return table
    if match := _UNCORRELATED.fullmatch(sentence.text):
        for subject in sentence.subjects(match):
            table = declaring.suppose(table, "uncorrelated entries", (subject,), origin)
        return table
    if match := _SLICES.fullmatch(sentence.text):
        subject, matrix = sentence.subjects(match)[0], sentence.subjects(match, "matrix")
        if len(matrix) == len(sentence.subjects(match)) == 1:
            return declaring.slices(table, subject, match["which"] + "s", matrix[0], origin)
    if match := _INDEPENDENT_OF.fullmatch(sentence.text):
        parts = (*sentence.subjects(match), *sentence.subjects(match, "other"))
        if len(parts) == 2:
            return declaring.suppose(table, "independent", parts, origin)
    if match := _QUALITIES.fullmatch(sentence.text):
        for quality in _qualities(match["words"], tokens):
            table = _quality(table, sentence.subjects(match), quality, origin)
        return table
    return _formula(table, sentence.items(), origin)


def _qualities(words: str, tokens: Sequence[Token]) -> list[str]:
    rest, found = " ".join(re.sub(r"[-,]", " ", words.lower().replace(".", "")).split()) + " ", []
    while rest.strip():
        word = next((known for known in _KNOWN if rest.startswith(known + " ")), None)
        if word is None:
            known = ", ".join((*PROPERTIES, "random", "independent"))
            raise Unreadable(
                f"the property `{words.strip()}` is not known", span_of(tokens), f"known are: {known}"
            )
        found += [_SYNONYMS.get(word, word)] if word not in _FILLERS else []
        rest = rest[len(word) + 1 :]
    if not found:
        raise Unreadable("no property is named", span_of(tokens))
    return found


def _quality(table: Table, subjects: list[Items], quality: str, origin: Origin) -> Table:
    if quality == "independent":
        return declaring.suppose(table, quality, subjects, origin)
    if quality in ("uncorrelated", "i.i.d.") and (len(subjects) > 1) != (quality == "uncorrelated"):
        raise Unreadable(f"this use of `{quality}` is not read", extent(subjects[0]))
    for parts in combinations(subjects, 2 if quality == "uncorrelated" else 1):
        span = extent(parts[0])
        if quality == "random":
            table = declaring.declare_random(table, parts[0], origin)
        elif quality in _SIGNED:
            table = declaring.suppose(table, _SIGNED[quality], (*parts, _numeral("0", parts[0])), origin)
        elif quality == "skew symmetric":
            bracket = Item(Kind.GROUP, "(", span, parts[0])
            sides = (
                (bracket, Item(Kind.SCRIPT, "^", span, (Item(Kind.SIGN, r"\top", span),))),
                (Item(Kind.SIGN, "-", span), bracket),
            )
            table = declaring.suppose(table, "=", sides, origin)
        else:
            table = declaring.suppose(table, quality, parts, origin)
    return table


def _numeral(text: str, beside: Items) -> Items:
    return (Item(Kind.NUMERAL, text, extent(beside)),)


def _formula(table: Table, items: Items, origin: Origin) -> Table:
    signs = [
        item
        for item in items
        if item.kind is Kind.SIGN and item.text in (*SIGNS, ":=", r"\in", r"\sim", r"\perp")
    ]
    parts = split(items, *texts(signs))
    if texts(signs) == (r"\perp", r"\perp") and not parts[1]:
        signs, parts = signs[:1], parts[::2]
    if not signs or not all(parts):
        place = extent(items) if items else origin.span
        raise Unreadable(
            "this is no statement", place, r"write, say, `X \in \mathbb{R}^{n \times d}` or `A is symmetric`"
        )
    match texts(signs):
        case (":=",):
            return defined(table, parts[0], parts[1], origin, is_explicit=True)
        case (":=", r"\in"):
            return defined(
                _membership(table, [parts[0]], parts[2], origin).later(),
                parts[0],
                parts[1],
                origin,
                is_explicit=True,
            )
        case (r"\in",):
            return _membership(table, split(parts[0], ","), parts[1], origin)
        case (r"\sim",):
            return _law(table, split(parts[0], ","), parts[1], origin)
        case (r"\perp",) if len(items) > len(parts[0]) + len(parts[1]) + 1:
            return declaring.suppose(table, "independent", parts, origin)
    if not all(sign.text in SIGNS for sign in signs):
        raise Unreadable("this statement is not read", extent(items), "state one thing at a time")
    lists = [split(part, ",") for part in parts]
    if (
        not all(map(all, lists))
        or (len(signs) > 1 and any(len(each) > 1 for each in lists[1:-1]) and "=" in texts(signs))
        or any(len(a) > 1 < len(b) for a, b in pairwise(lists))
    ):
        raise Unreadable("this statement is not read", extent(items), "state one thing at a time")
    if (
        len(signs) > 1
        and any(len(each) > 1 for each in lists[1:-1])
        and any(part[0].kind is Kind.NUMERAL for each in lists[1:-1] for part in each)
    ):
        raise Unreadable("this statement is not read", extent(items), "state one thing at a time")
    for sign, (lefts, rights) in zip(signs, pairwise(lists), strict=True):
        for left in lefts:
            for right in rights:
                table = declaring.suppose(table.later(), SIGNS[sign.text], (left, right), origin)
    return table


def defined(table: Table, lhs: Items, rhs: Items, origin: Origin, *, is_explicit: bool) -> Table:
    head = declaring.head_of(table, lhs) or declaring.head_of(table, lhs, is_explicit=is_explicit)
    if head is None:
        return declaring.suppose(table, "=", (lhs, rhs), origin)
    if (
        not head[1]
        and declaring.is_part(table, head[0])
        and head[0].below[:1]
        and head[0].below[0].text in "ij"
    ):
        return declaring.suppose(table, "=", (lhs, rhs), origin)
    is_new_function = is_explicit and texts(lhs[-1:]) == ("(",) and not head[1]
    head = (declaring.head_of(table, lhs, is_explicit=True) or head) if is_new_function else head
    return declaring.define(
        table, head, rhs, origin, old=None if is_explicit else table.meaning(head[0], table.now)
    )


def _law(table: Table, subjects: list[Items], law: Items, origin: Origin) -> Table:
    is_iid = (
        law[0].kind is Kind.SCRIPT and "iid" in written(law[0].items, plain=True).replace(".", "").lower()
    )
    moments = _normal(law[1:] if is_iid else law)
    if not all(subjects):
        raise Unreadable("a symbol is missing in this list", extent(law))
    for subject in subjects:
        table = declaring.suppose(table, "each" if is_iid else "normal", (subject, *moments), origin)
    return declaring.suppose(table, "independent", subjects, origin) if is_iid and subjects[1:] else table


def _normal(law: Items) -> tuple[Items, ...]:
    law = tuple(item for item in law if item.text != "_")
    moments = split(law[-1].items, ",", ";") if law else []
    if "".join(texts(law[:-1])) not in _NORMAL or len(moments) != 2 or not all(moments):
        raise Unreadable(
            "only normal laws are read", extent(law) if law else None, "state the moments that the steps need"
        )
    return tuple(moments)


def _membership(table: Table, subjects: list[Items], space: Items, origin: Origin) -> Table:
    sizes, bounds, is_whole = _space(table, space)
    for subject in subjects:
        is_square = texts(subject[-1:]) == ("^",) and texts(subject[-1].items) == ("2",) and not sizes
        head = declaring.head_of(table, subject[:-1] if is_square else subject, is_explicit=True)
        if (
            head is None
            and texts(subject[-1:]) == ("'",)
            and (head := declaring.head_of(table, subject[:-1], is_explicit=True))
        ):
            head = head[0].with_script(subject[-1]), head[1]
        if head is None or head[1]:
            raise Unreadable("only a symbol can be given a shape", extent(subject or space))
        table = declaring.declare(table, head[0], sizes, origin, is_whole=is_whole)
        for sign, bound in bounds:
            table = declaring.suppose(table, sign, (subject, bound) if bound else (subject,), origin)
    return table


def _space(table: Table, space: Items) -> tuple[tuple[Syntax, ...], list[tuple[str, Items]], bool]:
    """The sizes of a set's members, what else is true of them, and whether they are dimensions."""
    first, marks = space[0], list(space[1:])
    if (
        first.kind is Kind.GROUP
        and first.text in "(["
        and not marks
        and len(ends := split(first.items, ",")) == 2
    ):
        signs = ("≥", "≤") if first.text == "[" else (">", "<")
        return (
            (),
            [(sign, end) for sign, end in zip(signs, ends, strict=True) if r"\infty" not in texts(end)],
            False,
        )
    letter = first.text.removeprefix(r"\mathbb{").removesuffix("}").replace(r"\Re", "R")
    below = "".join(texts(scripts.take_subscript(marks)))
    above = unbraced(marks[0].items) if marks else ()
    if texts(above) == ("+",):
        below, above = "+", ()
    order = {"": "", "+": "≥", r"\ge0": "≥", "++": ">", ">0": ">"}.get(below)
    if texts(marks) in ((), ("^",)) and order is not None:
        sizes = scripts.sizes(Session(table, Chooser()).context(table.now).parser(), above)
        zero = _numeral("0", space)
        if letter == "R" and not (order and sizes):
            return sizes, [(order, zero)] if order else [], False
        if letter == "S" and len(sizes) == 1:
            return sizes * 2, [{"": ("symmetric", ()), "≥": ("⪰", zero), ">": ("≻", zero)}[order]], False
        if not sizes and (letter == "N" or (letter == "Z" and below in ("+", ">0", "++"))):
            return (), [], True
    raise Unreadable(
        "this set is not read", extent(space), r"write \mathbb{R}, \mathbb{R}^n or \mathbb{R}^{n \times d}"
    )
