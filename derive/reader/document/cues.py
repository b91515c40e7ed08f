"""The words that bear on densities and constants, and the laws that the prose gives in words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.reader.formula.cues import Cues
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.parsing.named_laws import written_law
from derive.reader.prose.hypotheses import Hypothesis
from derive.reader.prose.lexicon import Word
from derive.reader.prose.pieces import Formula, Piece
from derive.reader.tokens import spell

_LIST = r"(@\d+(?:(?: ,| and| or)+ @\d+)*)"
_FREE = r"free of|independent of|not (?:depend(?:ing)? (?:up)?on|involv\w+|contain\w*)|with respect to"
_VARIABLES = re.compile(
    rf"(?:as (?:a )?functions? of|(?:const\w*|terms?|factors?|everything|all|@\d+)(?: \w+){{0,5}} (?:{_FREE})"
    rf"|constant in|only(?: \w+){{0,4}} (?:depend\w* on|involv\w+|contain\w*)) {_LIST}"
)
_CONSTANT = re.compile(r"\bconstants?\b|not depend")
_ARBITRARY = re.compile(
    r"\b(any|arbitrary|every)( ,| \w+){0,3} (joint|distributions?|densit(y|ies)|laws?)\b|no independence"
)
_STRUCTURED = re.compile(r"(?<!no )independen|markov|factori[sz]|graphical|network|i\.i\.d|\biid")
_INDEPENDENT = re.compile(r"(?<!not )independent(ly)?\b(?! of)|i\.i\.d|\biid|random sample")
_VALUES = {
    "discrete": r"discrete|finite set|finitely many|mass function|\bpmf",
    "continuous": r"continuous|differential entropy|\bdensit|\bpdf",
}
_LAW, _OF = r"(?:an? |the )?(?:conjugate )?@(?P<law>\d+)", r"@(?P<of>\d+)"
_ON = r"prior (?:distribution )?(?:on|for|over|to|of) (?:[a-z]+ ){0,3}"
_PRIORS = (
    re.compile(rf"\b(?:place|put|assume|use|take|choose|with|assign|adopt|consider) {_LAW} {_ON}{_OF}"),
    re.compile(rf"{_OF} (?:has|have|an?|is given) {_LAW} prior\b"),
    re.compile(rf"\b{_ON}{_OF} (?:is|be) {_LAW}"),
)
_GIVEN = r"(?:, )?(?:given|conditional(?:ly)? on) @(\d+)\b(?! and @| , @)"
_INDEPENDENCES = (
    re.compile(rf"@(\d+) and @(\d+) (?:are|be) (?:conditionally )?independent {_GIVEN}"),
    re.compile(rf"@(\d+) (?:is|be) (?:conditionally )?independent of @(\d+) {_GIVEN}"),
)
_HEDGED = re.compile(
    r"\b(not|no|if|unless|when|whether|instead|would|could|might|then|hence|thus|therefore|so)\b"
)


def _text(pieces: Sequence[Piece]) -> str:
    """With @3 for the formula that is the third piece."""
    parts = (p.text if isinstance(p, Word) else f"@{at}" for at, p in enumerate(pieces))
    return " ".join(parts)


def cues_after(earlier: Cues, pieces: Sequence[Piece]) -> Cues:
    """What is said of the laws lasts. What is said of a constant reaches only into the next sentence."""
    text = _text(pieces)
    named = (pieces[int(at)] for found in _VARIABLES.findall(text) for at in re.findall(r"\d+", found))
    variables = tuple(each.subjects[0] if each.sign else each.tokens for each in named if _is_inline(each))
    is_carried = not earlier.is_spent
    values = [kind for kind, pattern in _VALUES.items() if re.search(pattern, text)]
    return replace(
        earlier,
        variables=variables or (earlier.variables if is_carried else ()),
        has_constant=bool(_CONSTANT.search(text)) or (earlier.has_constant and is_carried),
        is_spent=not (variables or _CONSTANT.search(text)) or any(_is_display(piece) for piece in pieces),
        is_arbitrary=(earlier.is_arbitrary or bool(_ARBITRARY.search(text))) and not _STRUCTURED.search(text),
        is_independent=earlier.is_independent or bool(_INDEPENDENT.search(text)),
        values=values[0] if len(values) == 1 else "" if values else earlier.values,
        has_entropy=earlier.has_entropy or "entrop" in text or "mutual information" in text,
        unit=next((unit for unit in ("nats", "bits") if f"in {unit}" in text), earlier.unit),
    )


def _is_inline(piece: Piece) -> bool:
    return isinstance(piece, Formula) and not piece.is_display and bool(piece.subjects)


def _is_display(piece: Piece) -> bool:
    return isinstance(piece, Formula) and piece.is_display


def worded_laws(pieces: Sequence[Piece]) -> Iterator[tuple[Formula, Hypothesis, bool]]:
    """Each with its last formula, and whether it is sure: "Place a Beta(a, b) prior on θ"."""
    text = _text(pieces)
    if "prior" not in text and "independent" not in text:
        return
    for found in (found for pattern in (*_PRIORS, *_INDEPENDENCES) for found in pattern.finditer(text)):
        formulas = [piece for at in found.groups() if isinstance(piece := pieces[int(at)], Formula)]
        if len(formulas) < len(found.groups()) or not all(map(_is_inline, formulas)):
            continue
        if found.re in _PRIORS:
            law, of = formulas if found.start("law") < found.start("of") else formulas[::-1]
            if not written_law(salvaged(law.tokens)) or of.subjects[1:]:
                continue
            statement = rf"{spell(of.subjects[0])} \sim {spell(law.tokens)}"
        else:
            statement = r"{} \perp\perp {} \mid {}".format(*(spell(each.tokens) for each in formulas))
        yield formulas[-1], Hypothesis.of(statement), not _HEDGED.search(text[: found.start()])
