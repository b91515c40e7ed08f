"""Statements in words, such as `A is symmetric` and `rows of X are i.i.d. N(0, Σ)`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise

from derive.language.statements import PROPERTIES
from derive.reader.formula.alone import first_reading
from derive.reader.formula.drafting import facts
from derive.reader.formula.drafting.session import present
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.cleaning import items_of, require_short, salvaged
from derive.reader.formula.parsing.items import MAX_TOKENS, Items, leaves, numeral, split, texts
from derive.reader.formula.parsing.vocabulary import FONTS, GAPS, INDEX_LETTERS, OPERATORS, UPRIGHT
from derive.reader.formula.results import Origin
from derive.reader.formula.stating import declaring, forms, supposing
from derive.reader.formula.stating.heads import is_part, names_in
from derive.reader.formula.table import Table
from derive.reader.tokens import Span, Token, span_of

_IID = r"i\.? ?i\.? ?d\.?"
_ALIKE = rf"(?:{_IID}|independent(?:,| and)? identically distributed\.?)"
_PARTS_OF = r" ?(?:the )?(?P<which>rows|columns|entries) of "
_IDENTICAL = re.compile(rf"(?:{_PARTS_OF})?(?P<subject>.+?) are {_ALIKE},?(?: ?\\sim)?(?P<law>.*)")
_UNCORRELATED = re.compile(r" ?(?:the )?entries of (?P<subject>.+?) are uncorrelated\.?")
_ABOUT_PARTS = re.compile(rf"{_PARTS_OF}(?P<subject>.+?) are .+")
_SLICES = re.compile(r"(?P<subject>.+?) (?:is|are) the (?P<which>row|column)s? of (?P<other>.+)")
_INDEPENDENT_OF = re.compile(r"(?P<subject>.+?) is independent (?:of|from) (?P<other>.+)")
_QUALITIES = re.compile(r"(?P<subject>.+?) (?:is|are|has|have) (?P<words>[a-zA-Z][a-zA-Z ,.-]*)")
# Every hypothesis holds for each value of its indices, and almost surely.
_NEEDLESS = re.compile(
    r",? ?(?:(?:\\forall|for (?:all|every|each)) ?[ijkl](?:, ?[ijkl])*| almost surely| a\. ?s)\.?$"
)
_TRAILING_WORD = re.compile(r"(?<=[\w})\]|] )[a-z]{3,}(?![^ ,.])")
_PROSE = re.compile(rf"(?<![^ ])(?:[a-z-]{{3,}}|is|of|an|to|in|{_IID})(?![^ ,.])|(?<=is )a ")
_AND = re.compile(",? and ")
_PUNCTUATION = re.compile("[-,.]")
# Read as a product of letters, each of these would make a statement that its author never made.
_LINKS = (
    "is|are|has|have|of|and|for|or|if|iff|not|the|all|any|each|every|some|then|when|where|with|such|given|"
    "unless|let|assume|suppose|Let|Assume|Suppose|The"
)
_LINK = re.compile(rf"(?<![^ ])(?:{_LINKS})(?![^ ,.])")
_MAY_HAVE_WORDS = re.compile(rf"(?:{_LINKS}| [a-z]{{3,}}|a\. ?s)\b|\\forall|\$")
_KEYWORD = re.compile(r"\b(is|are|has|have|of|and|for|surely|a\. ?s)\b")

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
_ARTICLES = ("a", "an", "and", "of")
_FILLERS = (*_ARTICLES, "matrix", "matrices", "vector", "vectors", "variable", "variables")
_WORDS = (*PROPERTIES, *facts.RANKS, "skew symmetric", "random", *_JOINT, *_SYNONYMS, *_SIGNED, *_FILLERS)
_WORD = re.compile(" ?({})(?![a-z])".format("|".join(sorted(_WORDS, key=len, reverse=True))))


class _Sentence:
    """The tokens of a statement as text, in which words can be matched and formulas cut out."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self._tokens = _with_bare_words(tokens)
        parts = [" " if token.text in GAPS else token.text for token in self._tokens]
        parts = ["" if part == before == " " else part for before, part in pairwise(["", *parts])]
        self._starts = [0, *accumulate(map(len, parts))]
        self.text = _NEEDLESS.sub("", "".join(parts).rstrip())

    def tokens(self, start: int, end: int) -> list[Token]:
        return [token for token, at in zip(self._tokens, self._starts, strict=False) if start <= at < end]

    def items(self, start: int, end: int) -> Items:
        if word := _LINK.search(self.text, start, end):
            raise self.unread(word)
        return _unpunctuated(items_of(self.tokens(start, end)))

    def unread(self, word: re.Match[str]) -> Unreadable:
        place, help = span_of(self.tokens(*word.span())), "state one thing at a time, of symbols or formulas"
        return Unreadable(f"the word `{word[0]}` is not read here", place, help)

    def around(self, words: re.Pattern[str], start: int, end: int) -> list[tuple[int, int]]:
        """The stretches of text that these words leave."""
        cuts = [start, *(at for word in words.finditer(self.text, start, end) for at in word.span()), end]
        return list(zip(cuts[::2], cuts[1::2], strict=True))

    def listed(self, match: re.Match[str], group: str = "subject") -> list[Items]:
        stretches = self.around(_AND, *match.span(group))
        found = [part for stretch in stretches for part in split(self.items(*stretch), ",")]
        if not all(found):
            raise Unreadable("a symbol is missing in this list", self.span)
        return found

    def pair(self, match: re.Match[str]) -> tuple[Items, Items] | None:
        """The subject and the other party, unless either is a list."""
        (subject, *more), (other, *others) = self.listed(match), self.listed(match, "other")
        return None if more or others else (subject, other)

    @property
    def span(self) -> Span:
        return span_of(self._tokens)


def _unpunctuated(items: Items) -> Items:
    return items[:-1] if items and items[-1].text in (".", ",", ";") else items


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


def stated(table: Table, tokens: Sequence[Token], origin: Origin) -> None:
    """Enter a statement in any of its forms."""
    require_short(tokens)
    if not _MAY_HAVE_WORDS.search("".join([token.text for token in tokens])):
        forms.stated(table, _unpunctuated(items_of(tokens)), origin)
    elif not _stated_in_words(table, sentence := _Sentence(tokens), origin):
        for word in _TRAILING_WORD.finditer(sentence.text):
            if not _is_formula(table, word[0]):
                raise sentence.unread(word)
        forms.stated(table, sentence.items(0, len(sentence.text)), origin)


def _is_formula(table: Table, letters: str) -> bool:
    """Whether a run of letters is a name, an operator or a product of declared symbols."""
    return letters in table.words or letters in OPERATORS or all(table.meanings[letter] for letter in letters)


def _stated_in_words(table: Table, sentence: _Sentence, origin: Origin) -> bool:
    """Whether it is one of the known sentences, which has then been entered."""
    text = sentence.text
    if match := _IDENTICAL.fullmatch(text):
        law, which = sentence.items(*match.span("law")), match["which"] or "each"
        forms.identically_distributed(table, sentence.listed(match), which, law, origin)
    elif match := _UNCORRELATED.fullmatch(text):
        _qualified(table, sentence.listed(match), "uncorrelated entries", origin)
    elif match := _ABOUT_PARTS.fullmatch(text):
        raise _unread_about_parts(match["which"], match["subject"], sentence.span)
    elif (match := _SLICES.fullmatch(text)) and (pair := sentence.pair(match)):
        declaring.name_slices(table, *pair, origin, are_rows=match["which"] == "row")
    elif (match := _INDEPENDENT_OF.fullmatch(text)) and (pair := sentence.pair(match)):
        _qualified(table, list(pair), "independent", origin)
    elif match := _QUALITIES.fullmatch(text):
        for quality in _qualities(match["words"], sentence.span):
            _qualified(table, sentence.listed(match), quality, origin)
    return match is not None


def _unread_about_parts(which: str, whole: str, span: Span) -> Unreadable:
    """Independent parts with different laws are beyond the language."""
    help = f"if they are independent and share one law, write `{which} of {whole} are i.i.d.`"
    if which == "entries":
        help += f"; if their laws differ, `entries of {whole} are uncorrelated` may be enough"
    return Unreadable(f"this statement about {which} is not read", span, help)


def _qualities(written: str, span: Span) -> list[str]:
    words = " ".join(_PUNCTUATION.sub(" ", written.lower()).split())
    qualities = [_SYNONYMS.get(word, word) for word in _WORD.findall(words) if word not in _FILLERS]
    if _WORD.sub("", words) or not qualities or words.rpartition(" ")[2] in _ARTICLES:  # "independent of A"
        known = ", ".join((*PROPERTIES, "random", "independent"))
        raise Unreadable(f"the property `{words}` is not known", span, f"known are: {known}")
    return qualities


def _differ_by_index(table: Table, subjects: list[Items]) -> bool:
    """Whether two are like x_i and x_j. The author leaves out i = j, and a free index would not."""
    patterns = [
        tuple("?" if leaf.text in INDEX_LETTERS else leaf.text for leaf in leaves(subject))
        for subject in subjects
        if any(is_part(table, name) for name in names_in(table, subject))
    ]
    return any("?" in pattern and patterns.count(pattern) > 1 for pattern in patterns)


def _is_vector(table: Table, subject: Items) -> bool:
    shape = first_reading(table, subject).shape
    return shape.is_column and not shape.is_scalar


def _qualified(table: Table, subjects: list[Items], quality: str, origin: Origin) -> None:
    if quality in _JOINT and len(subjects) < 2:
        raise Unreadable(f"`{quality}` is said of two or more symbols", origin.span)
    if quality in _JOINT and _differ_by_index(table, subjects):
        is_entry = texts(subjects[0][1:]) == ("_",) and present(table).read(subjects[0]).role == "entry"
        if quality != "uncorrelated" or len(subjects) > 2 or not is_entry:
            raise Unreadable("a statement about pairs of different entries is not read", origin.span)
        subjects, quality = [subjects[0][:-1]], "uncorrelated entries"
    if quality == "orthogonal" and subjects[1:] and all(_is_vector(table, each) for each in subjects):
        quality = "perpendicular"
    at_a_time = {"independent": len(subjects), "uncorrelated": 2, "perpendicular": 2}.get(quality, 1)
    for parts in combinations(subjects, at_a_time):
        if quality == "random":
            supposing.declare_random(table, parts[0], origin)
        elif quality in _SIGNED:
            supposing.suppose(table, _SIGNED[quality], (*parts, numeral("0", parts[0][0].span)), origin)
        else:
            supposing.suppose(table, quality, parts, origin)
