"""What the words around a step say of an expansion: which symbol is small, or that something grows."""

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.reader.document.model import DocumentStep
from derive.reader.formula.cues import Cues
from derive.reader.formula.decimals import ABOUT_SIGNS
from derive.reader.tokens import spell, tokens_at

_NAME = r"(?:\\(?:mathbf|boldsymbol|bm) ?\{\\?[a-zA-Z]+\}|[a-zA-Z]|\\(?!to\b|infty)[a-zA-Z]+)"
_SIZE = rf"(?:\\?\||\\l[vV]ert)? ?({_NAME}) ?(?:\\?\||\\r[vV]ert)?"
_SMALL = re.compile(
    rf"small (?:values of |angles? |steps? )?\${_SIZE}(?: ?(?:>|\\neq?) ?0)?\$"
    rf"|\${_SIZE}\$ (?:is |be )?(?:sufficiently |very )?small\b"
    rf"|\${_SIZE} ?(?:\\ll ?1|\\(?:to|rightarrow|downarrow|approx) ?0(?:\^\{{?\+\}}?)?)\$"
    rf"|order in \${_SIZE}\$|(?:around|about|near) \$({_NAME}) ?= ?0\$"
    rf"|\${_SIZE}\$ (?:near|close to) (?:zero|\$0\$)"
)
_AROUND = re.compile(rf"(?:around|about|near) \$({_NAME}) ?= ?([^$=]{{1,12}})\$")
_TENDS = re.compile(rf"\$({_NAME}) ?\\(?:to|rightarrow) ?([1-9a-z][^$]{{0,8}})\$")
_UNIFORM = re.compile(r"uniformly (?:in|over|for)\b")
_POINT = re.compile(r"(?:around|about|at) (?:the point )?\$(?:\(([^$()]+)\) ?= ?)?\(([^$()]+)\)\$")
_CALL = re.compile(r"\\?[a-zA-Z]+ ?\(([^()]+)\)")
_EXPANSION = re.compile(
    r"taylor|maclaurin|expan[sd]|lineari[sz]"
    r"|(first|second|third) order|quadratic (approx|model)"
)
_LARGE = re.compile(r"\\infty|\blarge\b|\\gg\b|complexity|\bcost|operations|\btime\b|flops")
_REMAINDER = re.compile(r"(?<![a-zA-Z])[Oo]\}? ?(\\\w+)? ?[(\[]")


def with_expansion(step: DocumentStep, words: str) -> Cues:
    """The step's cues. `words` are those of its sentence and the one before, and its remarks."""
    right = spell(step.link.rhs)
    if step.link.sign not in ABOUT_SIGNS and not (_REMAINDER.search(right) or right.strip().endswith("dots")):
        return step.cues
    named = [next(filter(None, found.groups())) for found in _SMALL.finditer(words)]
    named += (f"{found[1]} - {found[2]}" for found in _AROUND.finditer(words) if not named)
    text = spell((*step.link.lhs, *step.link.rhs))
    own = {name for name in named if name.split(" - ")[0] in text}
    packed = text.replace(" ", "")
    is_elsewhere = any(x in text and f"{x}-{at}" not in packed for x, at in _TENDS.findall(words))
    if _UNIFORM.search(words) or (is_elsewhere and not own):  # this is no expansion at 0 with all else fixed
        return replace(step.cues, is_large=True)
    own = own or {*_distances(step, words)}
    return replace(
        step.cues,
        small=tuple(tokens_at(own.pop(), step.span)) if len(own) == 1 else (),
        is_expansion=bool(_EXPANSION.search(words)),
        is_large=bool(_LARGE.search(words)),
    )


def _distances(step: DocumentStep, words: str) -> Iterator[str]:
    """The squared distance of the arguments of f(x, y) from the point that it is expanded about."""
    call = _CALL.fullmatch(spell(step.link.lhs).strip())
    if not (call and _EXPANSION.search(words)):
        return
    for point in _POINT.finditer(words):
        names, centres = ([*map(str.strip, each.split(","))] for each in (point[1] or call[1], point[2]))
        if len(names) == len(centres) > 1 and all(re.fullmatch(rf"{_NAME}(_\{{?\d\}}?)?", x) for x in names):
            pairs = zip(names, centres, strict=True)
            yield " + ".join(f"{x}^2" if a == "0" else f"({x} - ({a}))^2" for x, a in pairs)


def is_taylor(step: DocumentStep) -> bool:
    """Whether a ≈ may claim a Taylor polynomial."""
    has_slope = step.has_derivative or "'" in spell(step.link.rhs)
    return step.link.sign in ABOUT_SIGNS and bool(step.cues.small or (step.cues.is_expansion and has_slope))
