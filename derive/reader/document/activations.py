"""A sentence that names a function, as "σ is the sigmoid" does. It becomes the definition in signs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derive.reader.prose.lexicon import Word
from derive.reader.prose.pieces import Formula, Piece
from derive.reader.tokens import spell, tokens_at

_FUNCTIONS = {
    "logistic sigmoid|sigmoid|logistic|expit|inverse logit": "sigmoid",
    "relu|rectified linear unit|rectified linear|rectifier": "ReLU",
    "hyperbolic tangent|tanh": "tanh",
    "softplus": "softplus",
    "softmax": "softmax",
    "log sum exp|logsumexp": "logsumexp",
}
_NAME = "(?P<name>" + "|".join(_FUNCTIONS) + ")"
_MANNER = r"(?:(?:standard|usual|(?:element|entry|component|coordinate|point) ?wise) )*"
_KIND = r"(?: activation| nonlinearity| link)?(?: function| map)?"
_VERB = r"(?:is|be|being|denotes?|denoting|for)"
_APPLIED = r"(?:(?: ,)? (?:applied|acting|taken) (?:\w+ ?wise|(?:to|on) (?:each|every) \w+|\w+ by \w+))?"
_END = r"(?= [,.;:)]| and\b| then\b| where\b| with\b| !|$)"
_WORDINGS = (
    re.compile(rf"@(?P<at>\d+) {_VERB} (?:the |a )?{_MANNER}{_NAME}{_KIND}{_APPLIED}{_END}"),
    re.compile(rf"(?:the |a )?{_MANNER}{_NAME}{_KIND} @(?P<at>\d+){_APPLIED}{_END}"),
    re.compile(rf"by @(?P<at>\d+) the {_MANNER}{_NAME}{_KIND}{_APPLIED}{_END}"),
)
_HEAD = re.compile(
    r"(\\(?:sigma|phi|varphi|psi|rho|varsigma|Lambda)|[afghsS])(?:\((?:\\cdot|\\?[a-zA-Z]+)\))?"
)
_CUES = frozenset(word for names in _FUNCTIONS for word in re.split("[| ]", names)) - {
    "linear",
    "unit",
    "sum",
}


def with_named_functions(pieces: list[Piece]) -> list[Piece]:
    if not any(isinstance(piece, Word) and piece.text.split("-")[0] in _CUES for piece in pieces):
        return pieces
    spelled = [_spelled(piece, at) for at, piece in enumerate(pieces)]
    for found in (found for wording in _WORDINGS for found in wording.finditer(" ".join(spelled))):
        subject = pieces[int(found["at"])]
        head = isinstance(subject, Formula) and _HEAD.fullmatch(spell(subject.tokens).replace(" ", ""))
        if not (head and isinstance(subject, Formula) and subject.span) or _is_defined(head[1], pieces):
            continue
        name = next(name for names, name in _FUNCTIONS.items() if found["name"] in names.split("|"))
        text = rf"{head[1]}(\varkappa) := \operatorname{{{name}}}(\varkappa)"
        first, last = (_piece_at(spelled, place) for place in (found.start(), found.end() - 1))
        definition = replace(subject, tokens=tuple(tokens_at(text, subject.span)))
        return with_named_functions([*pieces[:first], definition, *pieces[last + 1 :]])
    return pieces


def _spelled(piece: Piece, at: int) -> str:
    if isinstance(piece, Word):
        return piece.text.replace("-", " ")
    return "!" if isinstance(piece, Formula) and piece.is_display else f"@{at}"


def _piece_at(spelled: Sequence[str], place: int) -> int:
    return next(at for at in range(len(spelled)) if len(" ".join(spelled[: at + 1])) > place)


def _is_defined(letter: str, pieces: Sequence[Piece]) -> bool:
    """Whether the sentence gives a formula for it. That counts, and not its name."""
    start = re.compile(re.escape(letter) + r"\(\\?[a-zA-Z]+\)(?:$|:?=|\\coloneqq|\\triangleq|\\equiv)")
    formulas = (piece for piece in pieces if isinstance(piece, Formula) and piece.is_relation)
    return any(start.match(spell(formula.tokens).replace(" ", "")) for formula in formulas)
