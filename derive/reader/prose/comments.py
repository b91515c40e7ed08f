"""`verify:` statements. They have no dollar signs, and the grammar must read every word of them."""

import re
from collections.abc import Callable, Iterator, Sequence

from derive.reader.layout.items import TEXTS
from derive.reader.prose.descriptions import Phrases
from derive.reader.prose.function_classes import FunctionWords
from derive.reader.prose.hypotheses import IN_SIGNS, Hypothesis
from derive.reader.prose.lexicon import Tag, Word, words_in
from derive.reader.prose.pieces import Formula, Piece, Tokens, outside_brackets, trimmed
from derive.reader.tokens import Span, Token, span_of

_SPACES = (" ", "~", "\\ ", r"\;", r"\quad", r"\qquad", "$")
_WORD = re.compile(r"(?<![^ ,])(?:(?:[a-z]\. ?){2,}(?:d\b)?|[A-Za-z][a-z-]+|[A-Z]{3}|a)(?![^ ,.])")
_ALWAYS_WORD = re.compile(
    "is|of|if|or|and|the|let|assume|suppose|rows|columns|entries|lipschitz|smooth|strongly"
)
_BEFORE_A_CLASS = re.compile("-(?=smooth|strongly|Lipschitz)")
_IN_TEXT = re.compile(r"\b(is|are|has|have|of|and|for|if|surely|a\. ?s)\b")
_MAY_HAVE_WORDS = re.compile(r"(?<![\\\w])[A-Za-z][a-z]+\b|a\. ?s|\\forall|\$")
# Every hypothesis holds for each value of its indices, and almost surely.
_NEEDLESS = re.compile(
    r",? *(?:(?:\\forall|for (?:all|every|each)) *[ijkl](?:, ?[ijkl])*| almost surely| a\. ?s)\.? *$"
)


class UnreadWords(ValueError):
    def __init__(self, words: str, span: Span) -> None:
        super().__init__(words)
        self.words, self.span = words, span


def read_statement(tokens: Sequence[Token], is_formula: Callable[[str], bool]) -> list[Hypothesis]:
    """`is_formula` tells a name or a product of letters from a word. Raises `UnreadWords`."""
    pieces = FunctionWords(is_told=True).rewritten(list(_pieces(tokens, is_formula)), [tuple(tokens)])
    if not any(isinstance(piece, Word) for piece in pieces):
        return [Hypothesis(IN_SIGNS, (formula_tokens(pieces),))]
    phrases = Phrases(pieces)
    found: list[Hypothesis] = []
    unread = [piece.text for piece in phrases.skipped if isinstance(piece, Word) and not _is_glue(piece)]
    for each in phrases.descriptions:
        found += (Hypothesis(IN_SIGNS, (f.tokens,)) for f in each.formulas if f.is_relation)
        is_joint = all(hypothesis.form == "independent" for hypothesis in each.guessed)
        found += each.sure + (each.guessed if is_joint else [])
        unread += [
            *each.unread,
            *each.unread_predicate,
            *(k for k in each.kinds if k in ("complex", "square")),
        ]
        if not (each.sure or each.guessed or each.kinds or all(f.is_relation for f in each.formulas)):
            unread.append(next(piece.text for piece in pieces if isinstance(piece, Word)))
    if unread:
        raise UnreadWords(unread[0], span_of(tokens))
    return found


def _is_glue(word: Word) -> bool:
    return word.tag in (Tag.AND, Tag.SLICES) or word.text in ("the", "of", ",")


def formulas_in(tokens: Sequence[Token]) -> Tokens:
    """A statement without its words."""
    return formula_tokens(list(_pieces(tokens, lambda letters: False)))


def formula_tokens(pieces: Sequence[Piece]) -> Tokens:
    return tuple(token for piece in pieces if isinstance(piece, Formula) for token in piece.tokens)


def _pieces(tokens: Sequence[Token], is_formula: Callable[[str], bool]) -> Iterator[Piece]:
    if not _MAY_HAVE_WORDS.search("".join([token.text for token in tokens])):
        yield Formula(trimmed(tokens))
        return
    tokens = _with_bare_words(tokens)
    # One character a token, so that a match in the text is a run of tokens.
    outside = set(outside_brackets(tokens))
    letters = [" " if t.text in _SPACES else t.text for t in tokens]
    if needless := _NEEDLESS.search("".join(letters)):
        while len("".join(letters)) > needless.start():
            letters.pop()
    text = "".join(each if len(each) == 1 and at in outside else "#" for at, each in enumerate(letters))
    text = _BEFORE_A_CLASS.sub(" ", text)
    runs: list[list[int]] = []
    for match in _WORD.finditer(text):
        word, is_next = match[0], bool(runs) and not text[runs[-1][1] : match.start()].strip(" ,")
        if word == "a":
            is_word = text[: match.start()].endswith(("is ", "has ", "be "))
        elif (word == "at" and "subgradient" in text) or is_next or _ALWAYS_WORD.fullmatch(word.lower()):
            is_word = True
        else:  # "at" and "abc" may be products, and a first word may be a new name
            is_word = match.start() > 0 and word.islower() and len(word) > 2 and not is_formula(word)
        if is_word and is_next:
            runs[-1][1] = match.end()
        elif is_word:
            runs.append(list(match.span()))
    start = 0
    for first, last in (*runs, (len(text), len(text))):
        written = (
            t for t, c in zip(tokens[start:first], text[start:first], strict=True) if t.text + c != "- "
        )
        if formula := trimmed([token for token in written if token.text != "$"]):
            yield Formula(formula)
        yield from words_in(text[first:last].replace(". ", "."))
        start = last


def _with_bare_words(tokens: Sequence[Token]) -> list[Token]:
    r"""`X \text{ is symmetric}` as `X is symmetric`."""
    found: list[Token] = []
    opened = 0
    for token in tokens:
        if token.text == "}" and opened and _IN_TEXT.search("".join(t.text for t in found[opened:])):
            space = Token(" ", token.span)
            found[opened - 2 :] = [space, *found[opened:], space]
        else:
            found.append(token)
        if token.text in ("{", "}"):
            is_text = token.text == "{" and len(found) > 1 and found[-2].text in (*TEXTS, r"\mathrm")
            opened = len(found) if is_text else 0
    return found
