"""From polynomials back to terms. It is not trusted: a closed form counts only once it is proved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from derive import language as L
from derive.kernel import Letter, Monomial, Polynomial, Rational, Word, flipped, junctions, lower, open_sum
from derive.prover.engine.budget import WORK, Exhausted, Meter
from derive.prover.engine.ordering import rank
from derive.prover.engine.search import Search
from derive.prover.premises import search_for
from derive.prover.tactics.equations.inverses import is_invertible

_FUNCTIONS: dict[str, Callable[[L.Term], L.Term]] = {
    "root": L.Root,
    "det": L.Determinant,
    "log": L.Log,
    "exp": L.Exp,
}
_UNITS = ("index", "pinned", "unit")


def closed_form(
    term: L.Term, given: tuple[L.Statement, ...], work: int = WORK, meter: Meter | None = None
) -> L.Term:
    """The term's normal form under the statements, in their base symbols, or else Unsupported."""
    claim = L.Claim(L.relation(term, "=", 0), given)
    search = search_for(claim, work, meter)
    value = lower(claim.unfold(term), claim.random)
    with suppress(Exhausted), search.budget.at_most(work // 2):
        search.vanishes(value, 1)
        if search.laws and search.within(search.normal(value), "E"):
            search.vanishes(value, 2)
    try:
        return reify(search.settled(value, widely=True), search)
    except Exhausted:
        raise L.TooLarge("the search for a closed form ran out of budget") from None


def reify(polynomial: Polynomial, search: Search) -> L.Term:
    """`search` tells an inverse from a pseudo-inverse."""
    ordered = sorted(polynomial.terms.items(), key=lambda item: (item[1] > 0, rank(item[0])), reverse=True)
    terms = tuple(_term(monomial, c, polynomial.shape, search) for monomial, c in ordered)
    return L.Sum(terms) if len(terms) > 1 else terms[0] if terms else L.zeros(polynomial.shape)


def _term(monomial: Monomial, c: Rational, shape: L.Shape, search: Search) -> L.Term:
    atoms, word = monomial
    above: list[L.Term] = [L.number(abs(c.numerator))] * (abs(c.numerator) != 1)
    below: list[L.Term] = [L.number(c.denominator)] * (c.denominator != 1)
    for atom, times in Counter(atoms).items():
        factor = _letter(atom, search)
        side, factor = (below, factor.of) if isinstance(factor, L.Inverse) else (above, factor)
        side.append(factor if times == 1 else L.Power(factor, L.number(times)))
    factors = [L.Quotient(_product(above), _product(below))] if below else above
    matrices = [_letter(part, search) for part in word] or [L.identity(shape.rows)] * (not shape.is_scalar)
    term = _product([*factors, *matrices])
    return L.Negative(term) if c < 0 else term


def _product(factors: list[L.Term]) -> L.Term:
    return L.Product(tuple(factors)) if len(factors) > 1 else factors[0] if factors else L.number(1)


def _letter(part: Letter, search: Search) -> L.Term:
    if part.kind == "pinv":
        return _inverse(part, search)
    if part.base is not part:
        return _letter(part.base, search).T
    rows, cols = map(L.size_term, part.shape)
    label = cast(Any, part.label)
    match part.kind:
        case "symbol":
            (name, tag), _ = label
            return L.Symbol(name, rows, cols, tag)
        case "dimension":
            return L.Dimension(label)
        case "pi":
            return L.Pi()
        case "ones":
            return L.Ones(rows, cols)
        case kind if kind in _UNITS:
            return L.Column("e", L.Identity(rows), _position(part))
        case "tr" if junctions(part.word)[:1] == [0] and {part.word[0].kind, part.word[-1].kind} & {*_UNITS}:
            return _entry(part.word, search)
        case "tr":
            product = _product([_letter(inner, search) for inner in part.word])
            return product if junctions(part.word) else L.Trace(product)
        case "sum":
            body, indices = open_sum(part, ())
            term = reify(body, search)
            for index in indices:
                term = L.IndexedSum(term, cast(L.Index, _position(index)))
            return term
    arguments = tuple(reify(argument, search) for argument in part.arguments)
    match part.kind:
        case "E":
            return L.Expectation(arguments[0], arguments[1:])
        case "power":
            return L.Power(arguments[0], L.size_term(label) - 1)
        case kind if kind in _FUNCTIONS:
            return _FUNCTIONS[kind](*arguments)
    raise L.Unsupported(f"the normal form holds a {part.kind} matrix, which has no written form")


def _inverse(part: Letter, search: Search) -> L.Term:
    """M⁻¹ or ((Mᵀ)⁻¹)ᵀ, whichever needs fewer transposes: the kernel has one letter for both."""
    (matrix,) = part.arguments
    search.explore([part])
    inverse = L.Inverse if is_invertible(search, matrix) else L.PseudoInverse
    if part.T is part:
        return inverse(reify(matrix, search))
    own, other = (matrix, matrix.T) if part.base is part else (matrix.T, matrix)
    ways = inverse(reify(other, search)).T, inverse(reify(own, search))
    return min(ways, key=lambda way: sum(isinstance(inner, L.Transpose) for inner in way.parts))


def _entry(word: Word, search: Search) -> L.Term:
    """eᵢᵀ A eⱼ, eᵢᵀ v or vᵀ eᵢ."""
    first, *rest = word if word[0].kind in _UNITS else flipped(word)
    col = _position(rest.pop()) if len(rest) > 1 and rest[-1].kind in _UNITS else L.number(1)
    matrix, row = _product([_letter(part, search) for part in rest]), _position(first.base)
    return L.Entry(matrix.of, col, row) if isinstance(matrix, L.Transpose) else L.Entry(matrix, row, col)


def _position(unit: Letter) -> L.Term:
    size = L.size_term(unit.shape.rows)
    if unit.kind == "unit":
        return L.number(unit.label) if isinstance(unit.label, int) else size
    name = str(unit.label)
    return L.Index(f"k_{{{int(name[1:]) + 1}}}" if name.startswith("#") else name, size)
