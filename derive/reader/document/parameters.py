"""Parameters that the text introduces in passing: "with rate λ > 0", "for real a and b", ∫ cf = 1."""

import re
from collections.abc import Iterator, Sequence

from derive.reader.document.facts import Facts
from derive.reader.document.model import DocumentStep
from derive.reader.document.names import Names
from derive.reader.document.text import Passage
from derive.reader.doubts import AMBIGUITY, Doubt
from derive.reader.formula import Usage
from derive.reader.prose.hypotheses import Hypothesis
from derive.reader.prose.lexicon import Mood, Signal, Tag
from derive.reader.prose.pieces import Formula, Piece, has_tag, says
from derive.reader.prose.sentences import Sentence, Stance
from derive.reader.tokens import spell

_BOUND = re.compile(r"[^<>=]+(>|\\geq?(slant)?)[\d./]+")
_SMALL_LETTER = re.compile(r"([a-z]|\\[a-z]+)(_\{?\d\}?)?")
_NAMING = (Tag.UNKNOWN, Tag.MEASURE, Tag.NOUN, Tag.ARTICLE, Tag.FILLER, Tag.QUALITY)
_NORMALISERS = frozenset("cCkKAZN")
_LONGEST_NAME = 4  # words, as in "a known standard deviation"


def parameter_bounds(sentence: Sentence, facts: Facts) -> dict[Formula, Stance]:
    """Each bound on a new symbol in "with scale b > 0 and shape k > 1". Nothing could have shown it."""
    found = {}
    for formula, stance in sentence.relations() if Signal.HEDGE not in sentence.signals else ():
        is_bound = not formula.is_display and _BOUND.fullmatch(spell(formula.tokens).replace(" ", ""))
        is_named = is_bound and _follows_with(sentence.pieces[: sentence.pieces.index(formula)])
        if is_named and stance.mood is Mood.PLAIN and _is_new(formula, facts):
            found[formula] = Stance(Mood.CHOOSING, is_sure=True)
    return found


def _follows_with(before: Sequence[Piece]) -> bool:
    words = 0
    for piece in reversed(before):
        if says(piece, "with", "having", "has", "of"):
            return words > 0
        if has_tag(piece, *_NAMING) and words < _LONGEST_NAME:
            words += 1
        elif isinstance(piece, Formula) or says(piece, "and", ","):
            words = 0
        else:
            return False
    return False


def _is_new(formula: Formula, facts: Facts) -> bool:
    names = Names.of(facts.scope, *formula.subjects).usage
    return _is_open(formula, facts) and all(facts.symbols[name].region is None for name in names)


def _is_open(formula: Formula, facts: Facts) -> bool:
    """Small letters with no shape and no value so far."""
    is_plain = all(_SMALL_LETTER.fullmatch(spell(subject).strip()) for subject in formula.subjects)
    names = Names.of(facts.scope, *formula.subjects).usage
    return is_plain and not any(
        facts.symbols.shape_of(name) or facts.symbols.value_of(name) for name in names
    )


def real_numbers(passage: Passage, facts: Facts) -> Iterator[tuple[Formula, Hypothesis]]:
    """The symbols after "real", unless the sentence writes some array: "for real x, xᵀx ≥ 0"."""
    is_listed = False
    for piece in passage.pieces:
        if not isinstance(piece, Formula):
            is_listed = says(piece, "real") or (is_listed and says(piece, ",", "and"))
        elif (
            is_listed and not piece.is_relation and _is_open(piece, facts) and not _has_array(passage, facts)
        ):
            yield from ((piece, Hypothesis.of(rf"{spell(each)} \in \mathbb{{R}}")) for each in piece.subjects)
        else:
            is_listed = False


def _has_array(passage: Passage, facts: Facts) -> bool:
    inline = (piece.tokens for piece in passage.pieces if isinstance(piece, Formula))
    shown = (side for each in passage.displays.values() for chain in each.chains for side in chain.sides)
    usage = Names.of(facts.scope, *inline, *shown).usage
    is_marked = any(Usage.ARRAY in how | facts.symbols[name].usage for name, how in usage.items())
    return is_marked or not passage.displays


def normalising(step: DocumentStep) -> Iterator[Doubt]:
    """In ∫ cx dx = c/2 = 1, the last sign says what the constant c is."""
    lhs, sign, rhs = step.link
    if sign == "=" and not step.is_literal and "1" in (spell(lhs).strip(), spell(rhs).strip()):
        has_integral = any(token.text == r"\int" for token in (*step.first.link.lhs, *rhs))
        for name in sorted(step.names.symbols & _NORMALISERS) if has_integral else ():
            if not re.search(rf"[-+] ?{name}", spell((*lhs, *rhs))):  # as a shift, it scales nothing
                yield Doubt(AMBIGUITY, f"it may be the condition that fixes {name}")
