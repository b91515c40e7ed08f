"""The readings of `a = b + O(h²)`, and of a ≈ whose right side is a Taylor polynomial."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from derive import language as L
from derive.reader.doubts import AMBIGUITY, GAP, Doubt
from derive.reader.formula.claims import Sides
from derive.reader.formula.cues import Cues
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Items, extent, numeral, texts
from derive.reader.formula.parsing.lexer import items_of
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.results import Reading
from derive.reader.formula.table import Table

_KINDS = {"O": "O", r"\mathcal{O}": "O", r"\mathscr{O}": "O", "o": "o"}
_USUALLY_SMALL = ("h", r"\epsilon", r"\varepsilon", r"\delta", r"\eta", r"\gamma", r"\alpha", r"\tau")

# Reads a step, and each further formula as a premise that says nothing: g = g.
Read = Callable[[Sides, Sequence[Items]], Sequence[Reading]]


class _Split(NamedTuple):
    rest: Items
    order: Items = ()
    kind: str = ""


def _side(table: Table, items: Items) -> _Split:
    *rest, letter, bracket = items if items[1:] else (*items, *items)
    is_last = bracket.text in ("(", "[") and bracket.items and texts(rest[-1:]) in ((), ("+",), ("-",))
    if not (letter.text in _KINDS and is_last):
        return _Split(items)
    lexicon = Lexicon(table, table.now)
    if (name := lexicon.lone_name((letter,))) and lexicon.is_known(name):
        return _Split(items)
    return _Split(tuple(rest[:-1]) or numeral("0", letter.span), bracket.items, _KINDS[letter.text])


def has_remainder(table: Table, step: Sides) -> bool:
    return step.sign == "=" and bool(_side(table, step.rhs).kind)


def with_remainder(table: Table, step: Sides, cues: Cues, read: Read) -> tuple[Reading, ...]:
    sides = [_side(table, step.lhs), _side(table, step.rhs)]
    found = []
    for reading in read(
        Sides(sides[0].rest, "=", sides[1].rest), [each.order for each in sides if each.kind]
    ):
        if reading.claim is None or not isinstance(equation := reading.claim.statement, L.Relation):
            found.append(reading)
            continue
        orders = _further(reading.claim)
        lhs = L.UpTo(equation.lhs, orders[0], sides[0].kind) if sides[0].kind else equation.lhs
        found.append(_claiming(reading, lhs, L.UpTo(equation.rhs, orders[-1], sides[1].kind), step, cues))
    return tuple(found)


def is_cut_series(step: Sides, cues: Cues) -> bool:
    """Whether it is a = b + ⋯ in a symbol that is said to be small. The dots are then the higher powers."""
    *rest, last = texts(step.rhs) or ("",)
    ends_in_dots = last == r"\dots" and last not in rest and rest[1:] and rest[-1] in ("+", "-")
    return bool(step.sign in ("=", r"\approx") and cues.small and ends_in_dots)


def taylor(step: Sides, cues: Cues, read: Read) -> tuple[Reading, ...]:
    """A polynomial of degree k is claimed up to o(hᵏ)."""
    found = []
    for reading in read(step._replace(sign="="), [items_of(cues.small)] if cues.small else []):
        if reading.claim and isinstance(equation := reading.claim.statement, L.Relation):
            offset = _further(reading.claim)[0] if cues.small else _offset(equation)
            if offset and (order := _last_order(equation.rhs, offset)):
                remainder = L.UpTo(equation.rhs, order, "o")
                claimed = _claiming(reading, equation.lhs, remainder, step, cues)
                doubt = Doubt(GAP, "the approximation may be no Taylor polynomial")
                found.append(replace(claimed, doubts=(*claimed.doubts, doubt)))
    if not found:
        raise Unreadable(f"the relation {step.sign} is checked only beside a number or a Taylor polynomial")
    return tuple(found)


def _last_order(polynomial: L.Term, offset: L.Term) -> L.Term | None:
    """The size of its highest terms. In several scalars, `offset` is the sum of their squares."""
    if isinstance(offset, L.Sum) and all(isinstance(each, L.Power) for each in offset.terms):
        variables = [x for each in offset.terms for x in L.free_symbols(each)[:1]]
        size: L.Term = L.Root(offset)
    else:
        variables, size = [*L.free_symbols(offset)[:1]], offset if offset.shape.is_scalar else L.Norm(offset)
    degree = _degree(polynomial, *variables)
    return None if not degree else size**degree if degree > 1 else size


def _is_idle(statement: L.Statement) -> bool:
    return isinstance(statement, L.Relation) and statement.lhs is statement.rhs


def _further(claim: L.Claim) -> list[L.Term]:
    return [each.lhs for each in claim.given if isinstance(each, L.Relation) and _is_idle(each)]


def _claiming(reading: Reading, lhs: L.Term, rhs: L.UpTo, step: Sides, cues: Cues) -> Reading:
    assert reading.claim is not None
    try:
        centres, degree = rhs.smallness
    except L.Unsupported as error:
        raise Unreadable(str(error), extent(step.rhs)) from None
    names = {each.name for each in centres if isinstance(each, L.Symbol | L.Dimension)}
    is_small = bool(cues.small) or not names.isdisjoint(_USUALLY_SMALL)
    if (cues.is_large and not cues.small) if degree > 0 else is_small:
        raise Unreadable("orders of growth are not checked", extent(step.rhs))
    if not any(each in lhs.parts for each in centres):
        raise Unreadable("the left side does not show how it depends on the variable", extent(step.lhs))
    doubts = [*_doubts(lhs, rhs)]
    if degree > 0 and not (is_small or cues.is_expansion or any(centres.values()) or _has_function(lhs)):
        # Only a Taylor polynomial has lower powers than its remainder.
        shown = [_degree(rhs.of, each) for each in centres if isinstance(each, L.Symbol)]
        if not all(each and each < degree + (rhs.kind == "o") for each in shown):
            raise Unreadable("orders of growth are not checked", extent(step.rhs))
        doubts.append(Doubt(AMBIGUITY, f"the text does not say that {min(names)} tends to 0"))
    claim = L.Claim(L.Relation(lhs, "=", rhs), tuple(s for s in reading.claim.given if not _is_idle(s)))
    return replace(reading, claim=claim, doubts=(*reading.doubts, *doubts))


def _has_function(term: L.Term) -> bool:
    return any(isinstance(part, L.Application) for part in term.parts)


def _doubts(lhs: L.Term, rhs: L.UpTo) -> Iterator[Doubt]:
    """In y₁ − y₀ = hf + O(h²), the y₁ changes with h."""
    for symbol in {*L.free_symbols(lhs)} ^ {*L.free_symbols(rhs.of)}:
        if symbol not in rhs.smallness.centres:
            yield Doubt(GAP, "a symbol on one side only may change with the variable of the remainder")


def _offset(equation: L.Relation) -> L.Term | None:
    """The h of f(x + h), or the y − x of f(y), where the right side has f and its derivatives only at x."""
    moved = {part.arguments[0] for part in equation.lhs.parts if isinstance(part, L.Application)}
    bases = {part.arguments[0] for part in equation.rhs.parts if isinstance(part, L.Application)}
    if len(bases) != 1 or len(moved - bases) != 1:
        return None
    (base,), (point,) = bases, moved - bases
    if isinstance(point, L.Symbol):
        return point - base
    new = [each for each in L.free_symbols(point) if each not in L.free_symbols(base)]
    # In x − ηg and in x + td, it is the scalar that is small.
    new = [each for each in new if each.shape.is_scalar] if new[1:] else new
    return new[0] if len(new) == 1 else None


def _degree(term: L.Term, *variables: L.Symbol) -> int | None:
    """As a polynomial. None if it is written as none."""
    if {*variables}.isdisjoint(L.free_symbols(term)):
        return 0
    if term in variables:
        return 1
    if isinstance(term, L.Power):
        power, base = L.constant_value(term.exponent), term.base
        is_square = isinstance(base, L.Norm) and power == 2
        degree = _degree(base.of if isinstance(base, L.Norm) and is_square else base, *variables)
        return degree * int(power) if degree and power and power > 0 and power.denominator == 1 else None
    if term.operator.definition:
        return _degree(term.operator.definition(term), *variables)
    degrees = [_degree(child, *variables) for child in term.children if isinstance(child, L.Term)]
    known = [each for each in degrees if each is not None]
    if term.operator.linearity is L.Linearity.NONE or len(known) < len(degrees):
        return None
    return sum(known) if term.operator.linearity is L.Linearity.MULTILINEAR else max(known)
