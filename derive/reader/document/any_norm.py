"""Steps about a norm that the text leaves open. They are read with the Euclidean one, which can refute."""

import re
from collections.abc import Iterator, Sequence

from derive.reader.document.facts import Facts
from derive.reader.document.model import DocumentStep, Form
from derive.reader.doubts import MISREADING, UNSTATED, Doubt
from derive.reader.prose.pieces import Piece, words_of
from derive.reader.tokens import spell

_BAR = r"(?:\\\||\\[lr]?Vert\b)"
_SIGN = rf"\${_BAR} ?\\cdot ?{_BAR}\$"
_OPEN = r"(?:any|an?|some|every)(?: arbitrary| general| fixed| given)? norm"
_ANY = re.compile(rf"{_SIGN} (?:be|is|denotes?) {_OPEN}|\b{_OPEN} {_SIGN}")
_EUCLIDEAN = re.compile(rf"{_SIGN}.*(?:euclidean|inner product)|euclidean.*{_SIGN}")
_ANOTHER = re.compile(
    rf"{_SIGN} (?:be|is|denotes?|for) the "
    r"(?:\$(?:\\ell|l|L)[_^]\{?(?:1|p|\\infty)\}?\$|sup|max(?:imum)?) norm"
)
_SIZING = re.compile(r"\\(?:[bB]igg?[lr]?|left|right)\b| ")
_ONE_NORM = re.compile(rf"{_BAR}(?:(?!{_BAR}).)+{_BAR}(?:\^\{{?\d\}}?)?")
_OF_A_LETTER = re.compile(rf"{_BAR}\\?[a-z]+(?:_\{{?\w\}}?)?{_BAR}(?!_)")
_PRODUCT = re.compile(r"\\(?:langle|top|cdot|nabla)|[A-Z]|'")


def is_left_open(pieces: Sequence[Piece], *, before: bool) -> bool:
    """Whether the plain norm is any norm after this sentence."""
    if not any(getattr(piece, "text", "") == "norm" for piece in pieces):
        return before
    text = words_of(pieces)
    return not _EUCLIDEAN.search(text) and (before or bool(_ANY.search(text)))


def is_another(pieces: Sequence[Piece], *, before: bool) -> bool:
    """Whether the plain norm is a named one other than the Euclidean after this sentence."""
    if not any(getattr(piece, "text", "") == "norm" for piece in pieces):
        return before
    text = words_of(pieces)
    return bool(_ANOTHER.search(text)) or (before and not _EUCLIDEAN.search(text))


def _sides(step: DocumentStep) -> list[str]:
    return [
        _SIZING.sub("", re.sub(r"\\[lr]?Vert\b", r"\\|", spell(side)))
        for side in (step.link.lhs, step.link.rhs)
    ]


def _has_plain_norm(sides: list[str]) -> bool:
    plain = (found for side in sides for found in re.finditer(rf"{_BAR}.+?{_BAR}(_)?", side))
    return any(not found[1] for found in plain)


def misreadings(step: DocumentStep) -> Iterator[Doubt]:
    if _has_plain_norm(_sides(step)):
        yield Doubt(MISREADING, "the norm with no subscript is not the Euclidean one")


def doubts(step: DocumentStep, facts: Facts) -> Iterator[Doubt]:
    if _has_plain_norm(sides := _sides(step)) and not _is_worst_on_a_line(step, sides, facts):
        yield Doubt(UNSTATED, "the norm may be any norm, and only the Euclidean one was checked")


def _is_worst_on_a_line(step: DocumentStep, sides: list[str], facts: Facts) -> bool:
    """The norm of a sum of free vectors, bounded by their norms. That is worst on a line, as any norm is."""
    if step.link.sign not in (r"\le", r"\ge") or any(map(_PRODUCT.search, sides)):
        return False
    smaller, larger = sides if step.link.sign == r"\le" else sides[::-1]
    is_free = all(
        fact.form is Form.SHAPE or fact.step is step or len(fact.names.symbols) < 2
        for name in step.names.symbols
        for fact in facts.symbols[name].facts
    )
    return (
        is_free and bool(_ONE_NORM.fullmatch(smaller)) and not re.search(_BAR, _OF_A_LETTER.sub("", larger))
    )
