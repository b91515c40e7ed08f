"""A number that stands alone on one side holds to the digits shown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

from derive import language as L
from derive.language.ops import rounding
from derive.reader.doubts import UNSTATED, Doubt
from derive.reader.formula.claims import Sides
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import (
    ItemKind,
    Items,
    extent,
    numeral,
    split,
    texts,
    unbraced,
    written,
)
from derive.reader.formula.parsing.names import transposes
from derive.reader.formula.results import Reading

ABOUT_SIGNS = (r"\approx", r"\simeq", r"\approxeq", r"\thickapprox", r"\cong")

_NUMBER = re.compile(r"([-+]?[\d.]+)(?:(?:\\times|\\cdot|\*)10\^\{?([-+]?\d{1,3})\}?)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_ONE_DIGIT = Doubt(UNSTATED, "only if it is rounded to one digit")


def as_one_number(side: Items) -> Items:
    r"""The side with one numeral for `1.414\dots` or `1,048,576`. Inside a formula a comma parts a list."""
    if texts(side[1:2]) == (",",) and _THOUSANDS.fullmatch(digits := "".join(texts(side))):
        return numeral(digits.replace(",", ""), extent(side))
    is_cut = texts(side[-1:]) == (r"\dots",) and side[1:] and side[-2].kind is ItemKind.NUMERAL
    return side[:-1] if is_cut and "." in side[-2].text else side


def numerals(side: Items) -> list[str]:
    """The entries row by row, if the side is only a number, or a vector or matrix of numbers."""
    side = unbraced(as_one_number(side))
    if found := _NUMBER.fullmatch(written(side).replace(" ", "")):
        is_plain = found[1].count(".") < 2 and found[1].strip("+-.") and not any(item.font for item in side)
        return [found[1] + (f"E{found[2]}" if found[2] else "")] if is_plain else []
    is_transposed = len(side) == 2 and transposes(side[1])
    if len(side) != 1 + is_transposed:
        return []
    if side[0].text == r"\matrix":
        rows = [[cell.items for cell in row.items] for row in side[0].items]
    elif side[0].text in ("(", "[") and side[0].kind is ItemKind.GROUP:
        rows = [split(row, ",") for row in split(side[0].items, ";")]
    else:
        return []
    if len(rows) == len(rows[0]) == 1:
        return numerals((*rows[0][0], *side[1:]))
    columns = zip(*rows, strict=False)
    cells = [numerals(cell) for row in (columns if is_transposed else rows) for cell in row]
    return [cell[0] for cell in cells] if all(len(cell) == 1 for cell in cells) else []


def approximate(step: Sides, read: Callable[[Sides], Sequence[Reading]]) -> tuple[Reading, ...]:
    """The readings of `x ≈ 0.67`."""
    exact = read(step._replace(sign="="))
    if not (found := tuple(_to_digits(step, exact, rounding.ABOUT))):
        raise Unreadable("the numbers do not have the shape of what they approximate")
    return found


def in_worked_example(step: Sides, exact: Sequence[Reading]) -> Iterator[Reading]:
    """`2/3 = 0.67`, and `1/√2 = 1/1.414`. The second is never proved, but raises no alarm."""
    shown = max(numerals(step.lhs), numerals(step.rhs), key=lambda side: "." in "".join(side))
    if "." in "".join(shown):
        is_coarse = all(len(each.partition("E")[0].replace(".", "").lstrip("+-0")) < 2 for each in shown)
        for reading in _to_digits(step, exact, "="):
            yield replace(reading, doubts=(*reading.doubts, *[_ONE_DIGIT] * is_coarse), is_shorthand=True)
        return
    for reading in exact:
        if reading.claim and isinstance(equation := reading.claim.statement, L.Relation):
            numbers = (part.value for part in equation.parts if isinstance(part, L.Number))
            if not L.free_symbols(equation) and any(map(rounding.may_be_rounded, numbers)):
                yield replace(_rounded(reading, equation.lhs, equation.rhs, "", "="), is_shorthand=True)


def _to_digits(step: Sides, exact: Iterable[Reading], sign: str) -> Iterator[Reading]:
    """Of two numerals, the coarser one is the rounded one."""
    left, right = numerals(step.lhs), numerals(step.rhs)
    is_left = bool(left) and (not right or _unit(left) > _unit(right))
    if sign == "=" and left and right and "." not in "".join(left if is_left else right):
        is_left = not is_left  # 2.4 = 2 is false
    for reading in exact:
        if reading.claim and isinstance(equation := reading.claim.statement, L.Relation):
            like, shown = (equation.rhs, equation.lhs) if is_left else (equation.lhs, equation.rhs)
            digits = left if is_left else right
            if (shown.shape.rows.literal or 0) * (shown.shape.cols.literal or 0) == len(digits):
                yield _rounded(reading, like, shown, " ".join(digits), sign)
                for base, rebased in _in_other_bases(step, like):
                    found = _rounded(reading, rebased, shown, " ".join(digits), sign)
                    doubt = Doubt(UNSTATED, f"only if log is to base {base}")
                    yield replace(found, doubts=(*found.doubts, doubt))


def _in_other_bases(step: Sides, term: L.Term) -> Iterator[tuple[int, L.Term]]:
    """In an identity the base of log seldom matters. In a number it does."""

    def rebased(node: L.Node, base: int) -> L.Node:
        inner = node.map(lambda child: rebased(child, base))
        return inner / L.Log(L.number(base)) if isinstance(inner, L.Log) else inner

    is_said = re.search(r"(?<![a-z])ln|log_", written(step.lhs + step.rhs))
    if not is_said and any(isinstance(part, L.Log) for part in term.parts):
        yield from ((base, cast(L.Term, rebased(term, base))) for base in (2, 10))


def _unit(digits: Sequence[str]) -> int:
    try:
        return min(int(rounding.as_numeral(each).as_tuple().exponent) for each in digits)
    except L.LanguageError as error:
        raise Unreadable(str(error)) from None


def _rounded(reading: Reading, like: L.Term, shown: L.Term, digits: str, sign: str) -> Reading:
    given = reading.claim.given if reading.claim else ()
    claim = L.Claim(L.Relation(like, "=", L.Rounded(shown, like, digits, sign)), given)
    choices = {"decimal": "decimals to the digits shown"} if sign == "=" else {}
    return replace(reading, claim=claim, choices={**reading.choices, **choices})
