"""The words that bear on densities and constants."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.reader.formula.cues import EVERY_LETTER, Cues
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.probability.notation import LAW_LETTERS, leading_name
from derive.reader.prose.lexicon import Word
from derive.reader.prose.pieces import Formula, Piece, is_display

_LIST = r"(@\d+(?:(?: ,| and| or)+ @\d+)*)"
_FREE = r"free of|independent of|not (?:depend(?:ing)? (?:up)?on|involv\w+|contain\w*)|with respect to"
_VARIABLES = re.compile(
    rf"(?:as (?:a )?functions? of|(?:const\w*|terms?|factors?|everything|all|@\d+)(?: \w+){{0,5}} (?:{_FREE})"
    rf"|constant in|only(?: \w+){{0,4}} (?:depend\w* on|involv\w+|contain\w*)) {_LIST}"
)
_CONSTANT = re.compile(r"\bconstants?\b|not depend")
_ARBITRARY = re.compile(
    r"\b(any|arbitrary|every)( ,| \w+){0,4} (joint|distributions?|densit(y|ies)|laws?|mass functions?)\b"
    r"|no (further |other )?(conditional )?independence"
)
_STRUCTURED = re.compile(r"markov|graphical|network|i\.i\.d|\biid|\buniform\b|\bflat\b|mean field")
_SYMMETRY = re.compile(
    r"uniform|\bflat\b|improper|informative|symmetric|equal(ly)? (likely|prior|probab)|determini"
)
_FACTORISED = re.compile(r"independen|factori[sz]")
DENSITY = r"densit|\bp\.?[dm]\.?f|mass function"
_PROBABILITY = re.compile(
    rf"{DENSITY}|probabil|distribut|\blaws?\b|posterior|\bprior|likelihood|bayes|\bjoint|marginal|entrop"
    r"|divergence|random|latent|\belbo|variational"
)
_UNNORMALISED = re.compile(
    r"\b(un|non) ?normali[sz]|\bimproper|\bsub ?(probability|stochastic)|total mass|\bsigned\b"
    r"|(\bnot|n't|\bwithout|\bno longer|\bnever)( \w+){0,3} "
    r"(normali[sz](ed|able)|(sum|integrat|add)\w*( up)? to)"
    r"|\bnot( \w+){0,2} (an? )?(probability|density|distribution)"
)
_OTHER = r"(?:function|polynomial|weight|measure|kernel|sequence|potential|intensit|curve|signal|mapping)\w*"
# The words that say what some formulas are: after a verb, or in front of them.
_DESCRIPTIONS = (
    re.compile(
        rf"(?P<of>{_LIST}) (?:be|is|are|denotes?) "
        r"(?P<words>(?:(?!let |then |where |and an? )[^@ ]+ ?){1,9})"
    ),
    re.compile(rf"(?P<words>(?:[^@ ,]+ ){{1,4}})(?P<of>{_LIST})"),
)
_APPROXIMATE = re.compile(
    r"approximately|approximation|roughly|neglect|tempting|mistake|wrong|incorrect|not true"
)
_TOPIC = re.compile(
    r"posterior|(?:(?:average|mean|normali[sz]ed|expected|marginal|profile|negative) )*(?:log ?)?likelihood"
)
_ROLE = re.compile(
    r"(?<!inverse )\b(rate|scale|standard deviation|precision|variance|covariance)s?"
    rf"(?: parameters?| matrix)? {_LIST}"
)
_INDEPENDENT = re.compile(r"(?<!not )independent(ly)?\b(?! of)|i\.i\.d|\biid|random sample")
_VALUES = {
    "discrete": r"discrete|finite set|finitely many|mass function|\bpmf",
    "continuous": r"continuous|differential entropy|\bdensit|\bpdf",
}


def numbered(pieces: Sequence[Piece]) -> str:
    """With @3 for the formula that is the third piece."""
    parts = (p.text if isinstance(p, Word) else f"@{at}" for at, p in enumerate(pieces))
    return " ".join(parts)


def cues_after(earlier: Cues, pieces: Sequence[Piece]) -> Cues:
    """What is said of the laws lasts. What is said of a constant reaches only into the next sentence."""
    text = numbered(pieces)
    named = (pieces[int(at)] for found in _VARIABLES.findall(text) for at in re.findall(r"\d+", found))
    variables = tuple(
        s for each in named if isinstance(each, Formula) and is_inline(each) for s in each.subjects
    )
    is_carried = not earlier.is_spent
    values = [kind for kind, pattern in _VALUES.items() if re.search(pattern, text)]
    return replace(
        earlier,
        variables=variables or (earlier.variables if is_carried else ()),
        has_constant=bool(_CONSTANT.search(text)) or (earlier.has_constant and is_carried),
        is_spent=not (variables or _CONSTANT.search(text)) or any(is_display(piece) for piece in pieces),
        is_approximate=bool(_APPROXIMATE.search(text)),
        topic=["", *_TOPIC.findall(text)][-1],
        is_probabilistic=earlier.is_probabilistic or bool(_PROBABILITY.search(text)),
        has_density=earlier.has_density or bool(re.search(rf"{DENSITY}|posterior|\bprior|likelihood", text)),
        unnormalised=unnormalised(earlier.unnormalised, pieces),
        is_arbitrary=not _STRUCTURED.search(text)
        and bool(_ARBITRARY.search(text) or (earlier.is_arbitrary and not _FACTORISED.search(text))),
        roles=earlier.roles.union(
            (role, name) for role, found in _ROLE.findall(text) for name in _names(pieces, found)
        ),
        has_symmetry=earlier.has_symmetry or bool(_SYMMETRY.search(text)),
        is_independent=earlier.is_independent or bool(_INDEPENDENT.search(text)),
        values=values[0] if len(values) == 1 else "" if values else earlier.values,
        has_entropy=earlier.has_entropy or "entrop" in text or "mutual information" in text,
        unit=next((unit for unit in ("nats", "bits") if f"in {unit}" in text), earlier.unit),
    )


def cues_in_section(earlier: Cues) -> Cues:
    """What lasts past a heading."""
    return Cues(
        is_probabilistic=earlier.is_probabilistic,
        has_density=earlier.has_density,
        unnormalised=earlier.unnormalised - {EVERY_LETTER},
        has_entropy=earlier.has_entropy,
        unit=earlier.unit,
    )


def unnormalised(earlier: frozenset[str], pieces: Sequence[Piece]) -> frozenset[str]:
    """The letters that may be no densities after this sentence. A denial is of the nearest one, or of all."""
    text, letters = numbered(pieces), set(earlier)
    for found in (found for pattern in _DESCRIPTIONS for found in pattern.finditer(text) if "@" in text):
        named = set(_names(pieces, found["of"], of_laws=True)).intersection(LAW_LETTERS)
        if _PROBABILITY.search(found["words"]):
            letters -= named
        elif re.search(_OTHER, found["words"]):
            letters |= named
    for denial in _UNNORMALISED.finditer(text):
        near = sorted(re.finditer(r"@\d+", text), key=lambda at: abs(at.start() - denial.start()))
        names = (name for at in near for name in _names(pieces, at[0], of_laws=True))
        letters.add(next(names, EVERY_LETTER))
    return frozenset(letters)


def _names(pieces: Sequence[Piece], places: str, *, of_laws: bool = False) -> Iterator[str]:
    """The name at the start of each of these formulas. Of a law only the letter counts, with its accent."""
    for piece in (pieces[int(at)] for at in re.findall(r"\d+", places)):
        for subject in piece.subjects if isinstance(piece, Formula) and not piece.is_display else ():
            name, _ = leading_name(salvaged(subject)) or (None, ())
            if name and not of_laws:
                yield name.key
            elif name and name.core.text in LAW_LETTERS:
                yield name.stem.key


def is_inline(piece: Piece) -> bool:
    return isinstance(piece, Formula) and not piece.is_display and bool(piece.subjects)
