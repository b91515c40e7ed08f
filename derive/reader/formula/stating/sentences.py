"""Statements in words, such as `A is symmetric` and `rows of X are i.i.d. N(0, Σ)`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise

from derive.language.statements import PROPERTIES
from derive.reader.formula.drafting import facts
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.cleaning import items_of, require_short, salvaged
from derive.reader.formula.parsing.items import MAX_TOKENS, Items, numeral, split, texts
from derive.reader.formula.parsing.vocabulary import FONTS, GAPS, UPRIGHT
from derive.reader.formula.results import Origin
from derive.reader.formula.stating import declaring, forms, supposing
from derive.reader.formula.table import Table
from derive.reader.tokens import Token, span_of

_IID = r"i\.? ?i\.? ?d\.?"
_PARTS_OF = r" ?(?:the )?(?P<which>rows|columns|entries) of "
_IDENTICAL = re.compile(rf"(?:{_PARTS_OF})?(?P<subject>.+?) are {_IID},?(?: ?\\sim)?(?P<law>.*)")
_UNCORRELATED = re.compile(r" ?(?:the )?entries of (?P<subject>.+?) are uncorrelated\.?")
_SLICES = re.compile(r"(?P<subject>.+?) (?:is|are) the (?P<which>row|column)s? of (?P<matrix>.+)")
_INDEPENDENT_OF = re.compile(r"(?P<subject>.+?) is independent (?:of|from) (?P<other>.+)")
_QUALITIES = re.compile(r"(?P<subject>.+?) (?:is|are|has|have) (?P<words>[a-zA-Z][a-zA-Z ,.-]*)")
_FOR_EVERY_INDEX = re.compile(r",? ?(?:\\forall|for (?:all|every|each)) ?[ijkl](?:, ?[ijkl])*\.?$")
_PROSE = re.compile(rf"(?<![^ ])(?:[a-z-]{{3,}}|is|of|an|to|in|{_IID})(?![^ ,.])|(?<=is )a ")
_KEYWORD = re.compile(r"\b(is|are|has|have|of|and|for)\b")

_SYNONYMS = {
    "positive semi definite": "positive semidefinite",
    "nonnegative definite": "positive semidefinite",
    "non negative definite": "positive semidefinite",
    "psd": "positive semidefinite",
    "spd": "positive definite",
    "non singular": "invertible",
    "nonsingular": "invertible",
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
_JOINT = ("independent", "uncorrelated")
_FILLERS = ("a", "an", "and", "of", "matrix", "matrices", "vector", "vectors", "variable", "variables")
_WORDS = (*PROPERTIES, *facts.RANKS, "skew symmetric", "random", *_JOINT, *_SYNONYMS, *_SIGNED, *_FILLERS)
_WORD = re.compile(" ?({})(?![a-z])".format("|".join(sorted(_WORDS, key=len, reverse=True))))


class _Sentence:
    """The tokens of a statement as text, in which words can be matched and formulas cut out."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = _with_bare_words(tokens)
        parts = [" " if token.text in GAPS else token.text for token in self._tokens]
        parts = ["" if part == before == " " else part for before, part in pairwise(["", *parts])]
        self._starts = [0, *accumulate(map(len, parts))]
        self.text = _FOR_EVERY_INDEX.sub("", "".join(parts).rstrip())

    def tokens(self, start: int, end: int) -> list[Token]:
        return [token for token, at in zip(self._tokens, self._starts, strict=False) if start <= at < end]

    def items(self, start: int, end: int) -> Items:
        found = items_of(self.tokens(start, end))
        return found[:-1] if texts(found[-1:]) in ((".",), (",",), (";",)) else found

    def around(self, words: re.Pattern[str], start: int, end: int) -> list[tuple[int, int]]:
        """The stretches of text that these words leave."""
        cuts = [start, *(at for word in words.finditer(self.text, start, end) for at in word.span()), end]
        return list(zip(cuts[::2], cuts[1::2], strict=True))

    def listed(self, match: re.Match[str], group: str = "subject") -> list[Items]:
        stretches = self.around(re.compile(",? and "), *match.span(group))
        found = [part for stretch in stretches for part in split(self.items(*stretch), ",")]
        if not all(found):
            raise Unreadable("a symbol is missing in this list", span_of(self._tokens))
        return found


def _with_bare_words(tokens: Sequence[Token]) -> list[Token]:
    r"""`X \text{ is symmetric}` and `$X$ is symmetric` as `X is symmetric`."""
    found: list[Token] = []
    opened = 0
    for token in tokens:
        if token.text == "}" and opened and _KEYWORD.search("".join(t.text for t in found[opened:])):
            space = Token(" ", token.span)
            found[opened - 2 :] = [space, *found[opened:], space]
        elif token.text != "$":
            found.append(token)
        if token.text in ("{", "}"):
            is_text = token.text == "{" and len(found) > 1 and FONTS.get(found[-2].text) == UPRIGHT
            opened = len(found) if is_text else 0
    return found


def formulas_of(tokens: Sequence[Token]) -> Items:
    """What can be made out in a statement that was refused, without its words."""
    sentence = _Sentence(tokens[:MAX_TOKENS])
    stretches = sentence.around(_PROSE, 0, len(sentence.text))
    return tuple(item for stretch in stretches for item in salvaged(sentence.tokens(*stretch)))


def stated(table: Table, tokens: Sequence[Token], origin: Origin) -> Table:
    require_short(tokens)
    sentence = _Sentence(tokens)
    if match := _IDENTICAL.fullmatch(sentence.text):
        law = sentence.items(*match.span("law"))
        return forms.identically_distributed(
            table, sentence.listed(match), match["which"] or "each", law, origin
        )
    if match := _UNCORRELATED.fullmatch(sentence.text):
        return _qualified(table, sentence.listed(match), "uncorrelated entries", origin)
    if match := _SLICES.fullmatch(sentence.text):
        (subject, *more), (matrix, *others) = sentence.listed(match), sentence.listed(match, "matrix")
        if not more and not others:
            return declaring.name_slices(table, subject, matrix, origin, are_rows=match["which"] == "row")
    if match := _INDEPENDENT_OF.fullmatch(sentence.text):
        pair = sentence.listed(match) + sentence.listed(match, "other")
        if len(pair) == 2:
            return _qualified(table, pair, "independent", origin)
    if match := _QUALITIES.fullmatch(sentence.text):
        words = " ".join(re.sub("[-,.]", " ", match["words"].lower()).split())
        qualities = [_SYNONYMS.get(word, word) for word in _WORD.findall(words) if word not in _FILLERS]
        if _WORD.sub("", words) or not qualities:
            known = ", ".join((*PROPERTIES, "random", "independent"))
            raise Unreadable(f"the property `{words}` is not known", span_of(tokens), f"known are: {known}")
        for quality in qualities:
            table = _qualified(table, sentence.listed(match), quality, origin)
        return table
    return forms.stated(table, sentence.items(0, len(sentence.text)), origin)


def _qualified(table: Table, subjects: list[Items], quality: str, origin: Origin) -> Table:
    if quality in _JOINT and len(subjects) < 2:
        raise Unreadable(f"`{quality}` is said of two or more symbols", origin.span)
    for parts in combinations(subjects, {"independent": len(subjects), "uncorrelated": 2}.get(quality, 1)):
        if quality == "random":
            table = supposing.declare_random(table, parts[0], origin)
        elif quality in _SIGNED:
            table = supposing.suppose(
                table, _SIGNED[quality], (*parts, numeral("0", parts[0][0].span)), origin
            )
        else:
            table = supposing.suppose(table, quality, parts, origin)
    return table
