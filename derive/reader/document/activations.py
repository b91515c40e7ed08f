"""The wordings of classifiers and networks, put into signs: "σ is the sigmoid", "y is one-hot"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from derive.reader.prose.lexicon import Tag, Word, words_in
from derive.reader.prose.pieces import Formula, Piece, says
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
_END = (
    r"(?= [,.;:)]| and\b| then\b| where\b| with\b| !|$)"
    r"(?! , (?:such as|e\.g\.|for example|or)\s)"
    r"(?!(?: ,)? with (?:\S+ ){0,2}(?:temperature|slope|gain|scale))"
)
_VARIANT = re.compile(
    r"\b(leaky|hard|shifted|scaled|parametric|clipped|smooth(ed)?|tempered|gumbel|squared?|log|inverse"
    r"|bipolar|generali[sz]ed|gated|noisy|masked|(derivative|inverse|logarithm) of) $"
)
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


_VECTOR = r"(?:column )?vector"
_OF_ENTRIES = rf"{_VECTOR} (?:of|with|whose) (?P<sign>nonnegative |non negative |positive )?\w+"
_SUMS = r"(?:that |which )?(?:sums?|summing|adds?|adding)(?: up)? to (?:one|1|@one)"
_HOT = rf"(?P<hot>one hot)(?: encoded)?(?: label| target)?(?: {_VECTOR})?"
_SIMPLEX = rf"(?P<simplex>probability {_VECTOR}|{_VECTOR} of probabilities)"
_VECTORS = tuple(
    re.compile(wording + _END)
    for wording in (
        rf"@(?P<at>\d+) (?:is|be) (?:an? |the )?(?:{_HOT}|{_SIMPLEX}|{_OF_ENTRIES} {_SUMS})",
        rf"@(?P<at>\d+) (?:is|be) (?:an arbitrary|any) (?P<free>){_OF_ENTRIES}(?: , with any sum)?",
        rf"(?:an? |the |any )?(?:{_HOT}|{_SIMPLEX}) @(?P<at>\d+)",
        rf"@(?P<at>\d+) (?:has entries|whose entries|with entries|have entries) {_SUMS}",
    )
)
_LOOSE = re.compile(r"\b(un ?normali[sz]ed|sub|smoothed|soft|scaled|signed|approximate(ly)?|nearly|almost) $")
_SUBJECT = re.compile(r"\\?[a-z]+|\\(?:mathbf|bm|boldsymbol) ?\{?\\?[a-z]+\}?")
# These say what a symbol is used for, and put no condition on it.
_ROLES = re.compile(r"logits?|scores?|frequency|pre ?activations?|activations|input|residual")


def with_named_vectors(pieces: list[Piece]) -> list[Piece]:
    pieces = [_without_role(pieces, at) for at in range(len(pieces))]
    if not any(isinstance(piece, Word) and piece.text in ("vector", "hot", "entries") for piece in pieces):
        return pieces
    spelled = [_spelled(piece, at) for at, piece in enumerate(pieces)]
    for found in (found for wording in _VECTORS for found in wording.finditer(" ".join(spelled))):
        subject, said = (
            pieces[int(found["at"])],
            {k: v for k, v in found.groupdict().items() if v is not None},
        )
        if not isinstance(subject, Formula) or not subject.span or subject.sign not in ("", r"\in"):
            continue
        if len(subject.subjects) != 1 or not _SUBJECT.fullmatch(name := spell(subject.subjects[0]).strip()):
            continue
        if _LOOSE.search(found.string[: found.start()]):
            continue
        facts = [rf"\mathbf{{1}}^\top {name} = 1"] * ("free" not in said)
        facts += [f"{name}_i^2 = {name}_i"] * ("hot" in said)
        if said.keys() & {"hot", "simplex", "sign"}:
            facts.append(f"{name}_i > 0" if said.get("sign") == "positive " else rf"{name}_i \ge 0")
        written: list[Piece] = [subject] * subject.is_relation
        for fact in facts:
            written += [
                *words_in("and" * bool(written)),
                replace(subject, tokens=tuple(tokens_at(fact, subject.span))),
            ]
        first, last = (_piece_at(spelled, place) for place in (found.start(), found.end() - 1))
        return with_named_vectors([*pieces[:first], *written, *pieces[last + 1 :]])
    return pieces


def _without_role(pieces: Sequence[Piece], at: int) -> Piece:
    """A noun that only names the next formula. That of a label or a probability may hide its range."""
    word, rest = pieces[at], pieces[at + 1 : at + 3]
    if not (isinstance(word, Word) and word.tag is Tag.UNKNOWN and rest):
        return word
    if (
        word.text == "class"
        and isinstance(rest[0], Word)
        and rest[0].text in ("probabilities", "label", "labels")
    ):
        return word._replace(tag=Tag.FILLER) if _without_role(pieces, at + 1) is not rest[0] else word
    if not isinstance(formula := rest[0], Formula):
        return word
    if word.text in ("score", "residual") and at and says(pieces[at - 1], "real"):
        return word._replace(tag=Tag.NOUN, meaning="scalar")
    is_listed = word.text in ("label", "labels") and r"\{" in spell(formula.tokens)
    is_computed = word.text == "probabilities" and formula.is_display and at and says(pieces[at - 1], "class")
    is_role = _ROLES.fullmatch(word.text) and formula.sign == r"\in"
    return word._replace(tag=Tag.FILLER) if is_listed or is_computed or is_role else word


def with_named_functions(pieces: list[Piece]) -> list[Piece]:
    if not any(isinstance(piece, Word) and piece.text.split("-")[0] in _CUES for piece in pieces):
        return pieces
    spelled = [_spelled(piece, at) for at, piece in enumerate(pieces)]
    for found in (found for wording in _WORDINGS for found in wording.finditer(" ".join(spelled))):
        subject = pieces[int(found["at"])]
        head = isinstance(subject, Formula) and _HEAD.fullmatch(spell(subject.tokens).replace(" ", ""))
        if not (head and isinstance(subject, Formula) and subject.span) or _is_defined(head[1], pieces):
            continue
        if found.re is _WORDINGS[1] and _VARIANT.search(found.string[: found.start()]):
            continue
        name = next(name for names, name in _FUNCTIONS.items() if found["name"] in names.split("|"))
        text = rf"{head[1]}(\varkappa) := \operatorname{{{name}}}(\varkappa)"
        first, last = (_piece_at(spelled, place) for place in (found.start(), found.end() - 1))
        definition = replace(subject, tokens=tuple(tokens_at(text, subject.span)))
        return with_named_functions([*pieces[:first], definition, *pieces[last + 1 :]])
    return pieces


def needed_earlier(named: Sequence[Piece], unnamed: Sequence[Piece]) -> list[Formula]:
    """In "μ = σ(t), where σ is the sigmoid", the definition of σ must come before that of μ."""
    formulas = [piece for piece in named if isinstance(piece, Formula)] if named is not unnamed else []
    return [
        formula
        for at, formula in enumerate(formulas)
        if formula not in unnamed
        and any(formula.tokens[0].text == token.text for each in formulas[:at] for token in each.tokens)
    ]


def _spelled(piece: Piece, at: int) -> str:
    if isinstance(piece, Word):
        return piece.text.replace("-", " ")
    if isinstance(piece, Formula) and len(piece.tokens) == 1 and piece.tokens[0].text == "1":
        return "@one"
    return "!" if isinstance(piece, Formula) and piece.is_display else f"@{at}"


def _piece_at(spelled: Sequence[str], place: int) -> int:
    return next(at for at in range(len(spelled)) if len(" ".join(spelled[: at + 1])) > place)


def _is_defined(letter: str, pieces: Sequence[Piece]) -> bool:
    """Whether the sentence gives a formula for it. That counts, and not its name."""
    start = re.compile(re.escape(letter) + r"\(\\?[a-zA-Z]+\)(?:$|:?=|\\coloneqq|\\triangleq|\\equiv)")
    formulas = (piece for piece in pieces if isinstance(piece, Formula) and piece.is_relation)
    return any(start.match(spell(formula.tokens).replace(" ", "")) for formula in formulas)
