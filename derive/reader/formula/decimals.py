"""A decimal that stands alone on one side may hold only to the digits shown."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from derive import language as L
from derive.reader.formula.claims import Sides
from derive.reader.formula.parsing.items import ItemKind, Items, texts
from derive.reader.formula.results import Reading

ABOUT = r"\approx"


def _places(side: Items) -> int:
    *sign, last = side
    return (
        len(last.text.partition(".")[2])
        if last.kind is ItemKind.NUMERAL and texts(sign) in ((), ("-",))
        else 0
    )


def has_decimal(step: Sides) -> bool:
    return bool(_places(step.lhs) or _places(step.rhs))


def rounded(step: Sides, exact: Iterable[Reading]) -> Iterator[Reading]:
    """Read `x = 0.67` as "x is 0.67 when rounded or truncated". So 2/3 is both 0.67 and 0.66."""
    is_left = 0 < _places(step.lhs) < (_places(step.rhs) or _places(step.lhs) + 1)
    decimal = step.lhs if is_left else step.rhs
    unit = Fraction(1, 10 ** _places(decimal))
    middle = (Fraction(decimal[-1].text) + unit / 4) * (-1 if decimal[1:] else 1)
    for reading in exact:
        if reading.claim and isinstance(equation := reading.claim.statement, L.Relation):
            error = (equation.rhs if is_left else equation.lhs) - middle
            claim = L.Claim(L.Relation(abs(error), "≤", L.number(unit * 3 / 4)), reading.claim.given)
            yield replace(reading, claim=claim, choices={**reading.choices, "decimal": "the digits shown"})
        elif step.sign == ABOUT:
            yield reading
