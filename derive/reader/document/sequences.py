"""Which equations of a document define a sequence, and which facts a member of one brings with it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto

from derive.reader.document.names import Names, stem
from derive.reader.prose.lexicon import Signal, Word
from derive.reader.prose.pieces import Formula, Piece, says, words_of
from derive.reader.tokens import spell

_SCRIPT = r"(?:.*?_\{{?|.*\^\{{?\(){0}(?:(?:,|\\mid ?|\|)[^{{}}()]*)?\)?\}}?(?:\^.*)?"
_MEMBER = re.compile(_SCRIPT.format(r"(?P<at>-?\d+|[A-Za-z](?:[-+]\w+)*)"))
_TIME = re.compile(r"(?P<letter>[a-z])(?P<shift>[-+]\d+)?")
_FROM = re.compile(
    r"(?:\\forall)?(?P<letter>[a-z])(?:(?:\\geq?(?:slant)?|>)\d|(?:=|\\in\\)\d,.*|\\in\\mathbb.*)"
)
_STARTING = re.compile("start|initiali[sz]")
_SHIFTED = re.compile(r"[_^]\{\(?[a-z] ?[-+] ?1")
_ASSUMING = re.compile("assum|suppos|induct|hypothes")
_POSITION = re.compile(r"(?:_\{?|\^\{\()([a-z](?: ?[-+] ?\d)?)(?![a-z])")
_INDUCTION = re.compile(
    r"induct\w* (hypothes|assum|step)|(assum|suppos)\w*[^$]* induct|induct[^$]* (assum|suppos)"
)
_ONE_INDEX = re.compile(
    r"\b(?:fix|fixed|some|particular|certain|holds for|true for)(?: an?| integer| index)* \$([a-z])(?![a-z_])"
    r"|\$([a-z])\$ be such that"
)
_DEFINING = re.compile(r"\b(defin|for (all|every|each)\b)")
_SCHEDULE = re.compile(r"steps?|stepsizes?|sizes?|rates?|weights|schedule")  # "uses the steps γ_k = …"
_UPDATING = re.compile(r"updat|iterat|recur|evolv|propagat")


class Introduction(Enum):
    """What the words around an equation would make of it, if it is about a sequence."""

    NONE = auto()
    NAME = auto()  # "write …", "… is the mean", "the update …"
    START = auto()  # "starting from …", or a sentence with a recurrence
    RANGE = auto()  # "… for t ≥ 1"
    SUPPOSED = auto()  # "assume …", which may be for one index only
    ONCE = auto()  # "fix k and let …", or the hypothesis of an induction


def position_in(name: str) -> str:
    """t+1 of x_{t+1} and 0 of x^{(0)}. Empty if the name is no member of a sequence."""
    found = _MEMBER.fullmatch(name) if "_" in name or "(" in name else None
    return found["at"] if found else ""


def time_of(subject: str, names: Names) -> str:
    """The t of an equation that gives x_t or x_{t+1} for every t. Empty for any other equation."""
    if not (found := _TIME.fullmatch(position_in(subject))) or len(names.sides) < 2:
        return ""
    letter = found["letter"]
    is_counted = letter in names.sides[1] or any(letter in position_in(name) for name in names.sides[1])
    return letter if is_counted and (letter in "kmnst" or is_recursive(subject, names)) else ""


def is_recursive(subject: str, names: Names) -> bool:
    at = position_in(subject)
    others = (position_in(name) for name in names.sides[1] if stem(name) == stem(subject))
    return at[:1].isalpha() and any(other[:1] == at[0] and other != at for other in others)


def is_range_of(letter: str, text: str) -> bool:
    """Whether the text only says where the time starts, as "for all k ≥ 0" does."""
    bare = re.sub(r"[${} ]|\\[,; ]", "", re.sub(r"\\(q?quad|text)|\b(for|all|every|each|any)\b", "", text))
    found = _FROM.fullmatch(bare.strip("().,"))
    return found is not None and found["letter"] == letter


def _may_recur(formula: Formula) -> bool:
    """x_{k+1} = 2x_k does, and a_{n-1} = (n − 1)² does not. Of a display, only the first side is known."""
    text = spell(formula.tokens)
    return bool(_SHIFTED.search(text)) and (formula.is_display or len({*_POSITION.findall(text)}) > 1)


def _is_for_one_index(pieces: Sequence[Piece], formula: Formula) -> bool:
    words, letters = words_of(pieces), {at[0] for at in _POSITION.findall(spell(formula.tokens))}
    if _DEFINING.search(words) or r"\sum" in spell(formula.tokens):
        return False
    return bool(letters and _INDUCTION.search(words)) or not letters.isdisjoint(
        map("".join, _ONE_INDEX.findall(words))
    )


def introduces(pieces: Sequence[Piece], formula: Formula, previous: Sequence[Piece]) -> Introduction:
    at = pieces.index(formula)
    before, after = (
        [p.text for p in pieces[max(0, at - 10) : at] if isinstance(p, Word)],
        pieces[at + 1 : at + 6],
    )
    if _is_for_one_index(pieces, formula):
        return Introduction.ONCE
    is_hedged = any(isinstance(p, Word) and p.signals & (Signal.HEDGE | Signal.LOOSE) for p in pieces)
    if is_hedged or any(says(piece, "if", "when", "whenever", "provided") for piece in pieces):
        return Introduction.SUPPOSED
    is_assumed = any(isinstance(p, Word) and _ASSUMING.search(p.text) for p in pieces[:at])
    is_assumed |= "induct" in words_of(previous) and not (
        formula.is_display or r"\sum" in spell(formula.tokens)
    )
    if is_assumed and not _may_recur(formula):
        return Introduction.SUPPOSED
    is_updated = any(map(_UPDATING.match, before))
    if formula.is_display:
        return Introduction.NAME if is_updated else Introduction.NONE
    has_update = any(
        isinstance(p, Formula) and p.is_relation and _SHIFTED.search(spell(p.tokens)) for p in pieces
    )
    if any(map(_STARTING.match, before[-4:])) or (has_update and (is_updated or "consider" in before)):
        return Introduction.START
    is_named = len(after) > 1 and says(after[0], "is", "be", "denotes") and says(after[1], "the")
    is_named |= any(map(_SCHEDULE.fullmatch, before[-2:])) and not {"use", "uses"}.isdisjoint(before)
    if is_named or is_updated or not {"write", "writing"}.isdisjoint(before):
        return Introduction.NAME
    rest = [p for p in after if not says(p, ",", "for", "all", "every", "each", "any", "(")]
    bound = spell(rest[0].tokens) if rest and isinstance(rest[0], Formula) else ""
    return Introduction.RANGE if any(is_range_of(letter, bound) for letter in bound) else Introduction.NONE
