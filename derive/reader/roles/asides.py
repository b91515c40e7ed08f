"""Relations that stand beside a display's steps: in its sentences, its remarks and under its braces."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from derive.reader.formula import Link
from derive.reader.layout.chaining import chains_of
from derive.reader.layout.chains import Chain
from derive.reader.layout.flattening import Flattened
from derive.reader.layout.items import LayoutError, units
from derive.reader.layout.signs import Force
from derive.reader.roles.cues import Wording, inline_formulas, is_hedged
from derive.reader.tokens import Token, spell, tokenize

_BRACES = (r"\underbrace", r"\overbrace")
_PROPERTIES = {
    "symmetric": r"({0})^\top = {0}",
    "idempotent": r"({0})^2 = {0}",
    "orthogonal": r"({0})^\top ({0}) = I",
    "positive definite": r"{0} \succ 0",
    "positive semidefinite": r"{0} \succeq 0",
}
_PROPERTY = "|".join(_PROPERTIES)
_SAID_OF = (  # "$A$ is symmetric", and "for symmetric $A$"
    re.compile(rf"\$(?P<subject>[^$]+)\$ (?:is )?(?P<property>{_PROPERTY})"),
    re.compile(rf"(?<![\w-])(?P<property>{_PROPERTY}) \$(?P<subject>[^$]+)\$"),
)


class Use(Enum):
    SUPPOSED = auto()  # "if AB = BA, then": the steps are checked under it
    NAMING = auto()  # "where C = AB": so are they, if its left side is a free symbol
    OFFERED = auto()  # "since AB = BA": it can excuse a step, and proves nothing


class Aside(NamedTuple):
    link: Link
    use: Use
    start: int = 0  # the first sign of the chain that it bears on
    is_displayed: bool = False  # it stands in the display itself, so no directive overrules it


def lone_relation(chain: Chain) -> list[Link]:
    """The one link of a chain that has no other, unless that only gives a shape."""
    return _relations(chain) if all(sign.force is Force.SILENT for sign in chain.signs[1:]) else []


def _relations(chain: Chain) -> list[Link]:
    return [
        Link(lhs, "=" if sign.force is Force.DEFINES else sign.text, rhs)
        for lhs, sign, rhs in zip(chain.sides, chain.signs, chain.sides[1:], strict=False)
        if lhs and rhs and sign.force in (Force.CLAIMS, Force.DEMANDS, Force.DEFINES)
    ]


def in_wording(wording: Wording) -> list[Aside]:
    groups = ((wording.supposed, Use.SUPPOSED), (wording.naming, Use.NAMING), (wording.offered, Use.OFFERED))
    return [Aside(link, use) for formulas, use in groups for link in _links(formulas, lone_relation)]


def in_chain(chain: Chain) -> Iterator[Aside]:
    is_unsure = any(is_hedged(remark.text) for remark in chain.remarks if remark.restricts)
    for remark in chain.remarks:
        use = Use.SUPPOSED if remark.restricts and not is_unsure else Use.OFFERED
        for link in _links([*inline_formulas(remark.text), *_properties(remark.text)], _relations):
            yield Aside(link, use, remark.start, is_displayed=True)
    for index, side in enumerate(chain.sides):
        for link in _links(_braced_claims(side), lone_relation):
            yield Aside(link, Use.OFFERED, index, is_displayed=True)


def _properties(text: str) -> Iterator[str]:
    for match in (match for pattern in _SAID_OF for match in pattern.finditer(text)):
        yield _PROPERTIES[match["property"]].format(match["subject"])


def _braced_claims(side: Sequence[Token]) -> Iterator[str]:
    """`\\underbrace{a}_{=0}` says that a = 0."""
    if any(token.text in _BRACES for token in side):
        parts = [spell(unit) for unit in units(side) if unit[0].text != " "]
        for brace, term, _, label in zip(parts, parts[1:], parts[2:], parts[3:], strict=False):
            if brace in _BRACES:
                yield f"{term} = {label.replace('=', '', 1)}"


def _links(formulas: Iterable[str], links_of: Callable[[Chain], list[Link]]) -> Iterator[Link]:
    for formula in (formula for formula in formulas if "dots" not in formula):
        with suppress(LayoutError):
            for chain in chains_of(Flattened(tokenize(formula)).items):
                yield from links_of(chain)
