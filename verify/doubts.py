"""Steps on which both judges would agree, and could both be wrong about what the author means."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive import language as L
from derive.language.printing import text
from derive.language.provisos import moments_in
from derive.language.terms import Sized
from verify.numeric.generation.sizes import size_conditions

_JUMP = "a derivative cannot be taken inside an expectation across a jump, such as that of x/|x|"


class OtherReading(NamedTuple):
    claim: L.Claim
    doubt: str


def doubt_about(claim: L.Claim) -> str:
    """Why the claim must stay unchecked, if it must."""
    return next(_doubts(claim), "")


def with_moving_symbols(claim: L.Claim) -> OtherReading | None:
    """A derivative in a holds b fixed. Given b = a², the author may mean that b moves with a."""
    statement = claim.unfold(claim.statement)
    derivatives = [part for part in statement.parts if isinstance(part, L.Derivative)]
    equations = [s for s in claim.given if derivatives and isinstance(s, L.Relation) and s.sign == "="]
    moved = {}
    for derivative in derivatives:
        formulas = _formulas_in(derivative.variable, equations, claim)
        if (body := L.substitute(derivative.body, formulas)) is not derivative.body:
            moved[derivative] = type(derivative)(body, derivative.variable)
    if not moved:
        return None
    held = (s for old, new in moved.items() for s in L.free_symbols(old) if s not in L.free_symbols(new))
    names = " and ".join(map(text, dict.fromkeys(held)))
    doubt = f"the step fails with {names} held fixed under the derivative; define what should move"
    return OtherReading(L.Claim(L.replace(statement, moved), claim.given), doubt)


def _formulas_in(
    variable: L.Symbol, equations: Sequence[L.Relation], claim: L.Claim
) -> dict[L.Symbol, L.Term]:
    """Each symbol that the equations give in terms of the variable, directly or through one another."""
    formulas: dict[L.Symbol, L.Term] = {}
    sides = [pair for equation in equations for pair in (equation.descending, equation.descending[::-1])]
    for _ in equations:
        known = len(formulas)
        for symbol, formula in sides:
            if isinstance(symbol, L.Symbol) and symbol is not variable and symbol not in formulas:
                inside = L.free_symbols(written_out := L.substitute(claim.unfold(formula), formulas))
                if variable in inside and symbol not in inside:
                    formulas[symbol] = written_out
        if len(formulas) == known:
            break
    return formulas


def _doubts(claim: L.Claim) -> Iterator[str]:
    for variable, value, body in _bindings(claim.statement):
        if value is not variable and variable not in claim.random:
            yield from _of_law(variable, body, claim)
    for part in claim.unfold(claim.statement).parts:
        if isinstance(part, L.Derivative):
            yield from _of_law(part.variable, part.body, claim)
            if L.may_jump(part, claim.random):
                yield _JUMP
        elif isinstance(part, L.Limit):
            yield from _of_limit(part, claim)


def _bindings(statement: L.Statement) -> Iterator[tuple[L.Symbol, L.Term, L.Term]]:
    """Each variable that is given a value, with the value and the term that it is put in."""
    for part in statement.parts:
        if isinstance(part, L.At):
            yield part.variable, part.value, part.body
        elif isinstance(part, L.Call):
            for parameter, argument in zip(part.function.parameters, part.arguments, strict=True):
                yield parameter, argument, part.function.body


def _of_law(variable: L.Symbol, body: L.Term, claim: L.Claim) -> Iterator[str]:
    """The judges hold every law fixed when a variable moves, though a law may be stated in it."""
    if not moments_in(body):
        return
    for statement in claim.given:
        symbols = L.free_symbols(statement)
        if variable in symbols and any(symbol in claim.random for symbol in symbols):
            yield (
                f"a change of {text(variable)} in an expectation may or may not vary the law "
                f"'{text(statement)}'; define the random symbol from centred noise instead"
            )


def _of_limit(limit: L.Limit, claim: L.Claim) -> Iterator[str]:
    """A limit holds all else fixed, which an equation, a law or a bound on the dimension does not allow."""
    implied = (condition for s in claim.given for condition in size_conditions(claim.unfold(s)))
    binding = [s for s in (*claim.given, *implied) if not _lets_grow(s, limit.dimension)]
    tied: set[L.Node] = {limit.dimension}
    for _ in binding:
        for statement in binding:
            values = set(_values(statement))
            tied |= values if values & tied else set()
    for moving in (value for value in _values(limit.body) if value in tied and value is not limit.dimension):
        yield f"the statements tie {text(moving)} to {text(limit.dimension)}; write it out inside the limit"


def _lets_grow(statement: L.Statement, dimension: L.Dimension) -> bool:
    """Whether it is an inequality that stays true as the dimension grows and all else stays."""
    if not isinstance(statement, L.Relation) or statement.sign == "=":
        return False
    larger, smaller = statement.descending
    return not statement.is_order or _trends(larger - smaller, dimension) <= {1}


def _trends(term: L.Term, dimension: L.Dimension) -> set[int]:
    """The ways in which the term may go as the dimension grows: 1 for up, and −1 for down."""
    match term:
        case _ if dimension not in _values(term):
            return set()
        case L.Dimension():
            return {1}
        case L.Negative(of):
            return {-trend for trend in _trends(of, dimension)}
        case L.Sum(terms):
            return {trend for summand in terms for trend in _trends(summand, dimension)}
        case L.Product((L.Number(), of)) | L.Quotient(of, L.Number()):
            return _trends(of, dimension)
    return {1, -1}


def _values(node: L.Node) -> Iterator[L.Symbol | L.Dimension]:
    """The symbols, and the dimensions that stand as numbers and not as sizes."""
    if isinstance(node, L.Symbol | L.Dimension):
        yield node
    elif not isinstance(node, Sized | L.Index):
        yield from dict.fromkeys(value for child in node.children for value in _values(child))
