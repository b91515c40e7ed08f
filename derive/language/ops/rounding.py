"""`x ≈ 0.667`, as an equation that holds to the digits shown."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from derive.language.errors import LanguageError, ShapeError
from derive.language.operator import DISCONTINUOUS, Operator, everywhere, irregular
from derive.language.ops.matrices import Block
from derive.language.signatures import signature
from derive.language.terms import Number, Relation, Statement, Term

ABOUT = "≈"
_NEARLY_ONE = Fraction(999_999, 1_000_000)  # 0.6 is no truncation of 0.7


class Rounded(Term):
    """`of`, with the entry of `like` in the place of each entry that is a rounding or truncation of it.

    `digits` are the numerals of `of` row by row, such as "0.500 1.5E-3". With none, `of` is a computation
    from rounded numbers, and only its exact value agrees. `sign` is the one that was written.
    """

    of: Term
    like: Term
    digits: str
    sign: str = ABOUT

    operator = Operator(
        name="rounded",
        spelling=irregular(),
        signature=signature("m×n, m×n → m×n", "cannot compare {} with {}"),
        domain=everywhere,
        smoothness=DISCONTINUOUS,
    )

    def _check(self) -> None:
        rows, cols = self.shape
        if self.digits and len(self.numerals) != (rows.literal or 0) * (cols.literal or 0):
            raise ShapeError(f"{self.shape} does not have {len(self.numerals)} entries")

    @property
    def numerals(self) -> list[Decimal]:
        return list(map(as_numeral, self.digits.split()))

    @property
    def units(self) -> list[Fraction]:
        """The value of the last digit of each entry. A whole number among decimals is as fine as they are."""
        units = [Fraction(10) ** int(numeral.as_tuple().exponent) for numeral in self.numerals]
        coarsest = max((unit for unit in units if unit < 1), default=Fraction(1))
        return [coarsest if unit == 1 else unit for unit in units]

    @property
    def bounds(self) -> list[tuple[Fraction, Fraction]]:
        """The least and the greatest value that each entry stands for."""
        units = self.units
        return [
            _bounds(numeral, unit, min(units)) for numeral, unit in zip(self.numerals, units, strict=True)
        ]


def _bounds(numeral: Decimal, unit: Fraction, finest: Fraction) -> tuple[Fraction, Fraction]:
    value = abs(Fraction(numeral))
    inward = outward = unit / 2
    if not value:
        inward = outward = min(unit, Fraction(1, 10)) / 2
    elif unit == 1 and value % 10 == 0:  # 200 may have one digit that counts, or three
        inward = outward = min(last_nonzero_unit(value) / 2, value / 10)
    elif value >= 10 * unit and unit == finest:  # with one digit, 0.29 would pass for 0.2
        outward = unit * _NEARLY_ONE
    return (value - inward, value + outward) if numeral >= 0 else (-value - outward, inward - value)


def last_nonzero_unit(whole: Fraction) -> Fraction:
    digits = str(abs(whole.numerator))
    return Fraction(10) ** (len(digits) - len(digits.rstrip("0") or "0"))


def as_numeral(text: str) -> Decimal:
    try:
        Number(numeral := Decimal(text))  # which refuses infinite and huge ones
    except InvalidOperation:
        raise LanguageError(f"{text!r} is no decimal number") from None
    if abs(int(numeral.as_tuple().exponent)) > 1_000:
        raise LanguageError("a decimal number has more than 1,000 places")
    return numeral


def decimal_places(value: Fraction) -> int:
    """0 for a number such as 1/3, which is no decimal."""
    return next((k for k in range(30) if 10**k % value.denominator == 0), 0)


def may_be_rounded(value: Fraction) -> bool:
    """Whether a number looks like 0.67 or 14.2, and unlike the 0.1, 2.5, 0.95 or 0.999 that one chooses."""
    places = decimal_places(value)
    digits = str(abs(value.numerator) * 10**places // value.denominator)
    is_chosen = digits.lstrip("9") in ("", "5", "75") or digits in ("125", "375", "625", "875")
    is_long = len(digits) > 2 or (len(digits) == 2 and places > 1 and digits[-1] != "5")
    return places > 0 and is_long and not is_chosen


def to_digits(term: Term, rows: Sequence[Sequence[str]], sign: str = ABOUT) -> Relation:
    grid = tuple(tuple(Number(as_numeral(text)) for text in row) for row in rows)
    shown = grid[0][0] if term.shape.is_scalar and len(grid) == len(grid[0]) == 1 else Block(grid)
    return Relation(term, "=", Rounded(shown, term, " ".join(text for row in rows for text in row), sign))


def rounded_in(statement: Statement) -> Rounded | None:
    """The right side, if the statement is of the form that `to_digits` makes."""
    match statement:
        case Relation(lhs, "=", Rounded() as rounded) if rounded.like is lhs:
            return rounded
    return None
