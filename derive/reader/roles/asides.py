"""Relations that stand beside a display's steps: in its sentences, its remarks and under its braces."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from derive.reader.formula import Link
from derive.reader.layout.chaining import chains_of
from derive.reader.layout.chains import Chain
from derive.reader.layout.flattening import Flattened
from derive.reader.layout.items import LayoutError, units
from derive.reader.layout.signs import Force
from derive.reader.roles.cues import Wording, inline_formulas
from derive.reader.tokens import spell, tokenize

_BRACES = (r"\underbrace", r"\overbrace")


class Use(Enum):
    SUPPOSED = auto()  # "if AB = BA, then": the steps are checked under it
    NAMING = auto()  # "where C = AB": so are they, if its left side is a free symbol
    OFFERED = auto()  # "since AB = BA": it can excuse a step, and proves nothing


class Aside(NamedTuple):
    link: Link
    use: Use
    start: int = 0  # the first sign of the chain that it bears on


def lone_relation(chain: Chain) -> list[Link]:
    """The one link of a chain that has no other, unless that only gives a shape."""
    if not (chain.signs and all(chain.sides)) or any(s.force is not Force.SILENT for s in chain.signs[1:]):
        return []
    sign, lhs, rhs = chain.signs[0], chain.sides[0], chain.sides[1]
    text = {Force.CLAIMS: sign.text, Force.DEMANDS: sign.text, Force.DEFINES: "="}.get(sign.force)
    return [Link(lhs, text, rhs)] if text else []


def in_wording(wording: Wording) -> list[Aside]:
    return [
        *_asides(wording.supposed, Use.SUPPOSED),
        *_asides(wording.naming, Use.NAMING),
        *_asides(wording.offered, Use.OFFERED),
    ]


def in_chain(chain: Chain) -> Iterator[Aside]:
    for remark in chain.remarks:
        use = Use.SUPPOSED if remark.restricts else Use.OFFERED
        yield from _asides(inline_formulas(remark.text), use, remark.start)
    for index, side in enumerate(chain.sides):
        if any(token.text in _BRACES for token in side):
            parts = [spell(unit) for unit in units(side) if unit[0].text != " "]
            for brace, term, _, label in zip(parts, parts[1:], parts[2:], parts[3:], strict=False):
                if brace in _BRACES:  # \underbrace{a}_{=0} says that a = 0
                    yield from _asides([f"{term} = {label.replace('=', '', 1)}"], Use.OFFERED, index)


def _asides(formulas: Iterable[str], use: Use, start: int = 0) -> Iterator[Aside]:
    for formula in formulas:
        with suppress(LayoutError):
            for chain in () if "dots" in formula else chains_of(Flattened(tokenize(formula)).items):
                yield from (Aside(link, use, start) for link in lone_relation(chain))
