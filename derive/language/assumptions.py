"""SymPy's assumptions as statements. Each keeps SymPy's meaning, or is refused."""

from __future__ import annotations

from collections.abc import Sequence

import sympy

from derive.language.binding import dimensions_of
from derive.language.errors import Unsupported
from derive.language.terms import Property, Statement, Symbol, Term, number, relation

# Strongest first.
_SIGNS = {
    "zero": "=",
    "positive": ">",
    "negative": "<",
    "nonnegative": "≥",
    "nonpositive": "≤",
    "nonzero": "≠",
}
_PROPERTIES = ("symmetric", "invertible", "orthogonal", "diagonal")
# A symbol carries SymPy's assumptions in its tag, so that they reach the claim through any expression.
_ASSUMED = "assumed:"


def qualities_of(symbol: sympy.Symbol) -> tuple[str, ...]:
    """Its sign, and "integer". A symbol is real unless it says otherwise, so `zero=False` is "nonzero"."""
    if not symbol.is_commutative:
        raise Unsupported(f"{symbol} is not a real number; for a matrix, use a MatrixSymbol")
    if symbol.is_real is False:
        raise Unsupported(f"{symbol} is not a real number, and every scalar here is one")
    if not symbol.is_real and symbol.is_complex:
        raise Unsupported(f"{symbol} may be complex, and every scalar here is real; give it real=True")
    if not symbol.is_real and symbol.is_extended_real:
        raise Unsupported(f"{symbol} may be infinite, and every scalar here is real; give it finite=True")
    facts = sympy.Dummy(**symbol.assumptions0 | {"real": True}).assumptions0
    qualities = [sign for sign in _SIGNS if facts.get(sign)][:1]
    qualities += ["integer"] if facts.get("integer") and not facts.get("zero") else []
    kept = sympy.Dummy(real=True, **dict.fromkeys(qualities, True)).assumptions0
    if lost := sorted(facts.keys() - kept.keys()):
        words = " and ".join(filter(facts.get, lost)) or f"not {lost[0]}"
        raise Unsupported(f"that {symbol} is {words} cannot be stated; a scalar is any real number of a sign")
    return tuple(qualities)


def scalar_with(name: str, tag: str, qualities: Sequence[str]) -> Symbol:
    return Symbol(name, number(1), number(1), _ASSUMED + " ".join([tag, *qualities]) if qualities else tag)


def split_assumptions(nodes: Sequence[Statement | Term]) -> tuple[dict[Symbol, Term], tuple[Statement, ...]]:
    """Splits `Symbol("a", positive=True)` into the plain symbol a and the statement a > 0."""
    dimensions = {dimension.name for dimension in dimensions_of(*nodes)}
    plain: dict[Symbol, Term] = {}
    stated: list[Statement] = []
    for symbol in (part for node in nodes for part in node.parts if isinstance(part, Symbol)):
        if symbol.tag.startswith(_ASSUMED):
            tag, *qualities = symbol.tag.removeprefix(_ASSUMED).split(" ")
            plain[symbol] = Symbol(symbol.name, symbol.rows, symbol.cols, tag)
            if "integer" in qualities and symbol.name not in dimensions:
                raise Unsupported(f"the integer {symbol} must be a dimension: make it positive too")
            stated += [relation(plain[symbol], _SIGNS[q], 0) for q in qualities if q in _SIGNS]
    if len(set(plain.values())) < len(plain):
        twice = next(each for each in plain.values() if list(plain.values()).count(each) > 1)
        raise Unsupported(f"two different SymPy symbols are both written {twice}; rename one")
    return plain, tuple(dict.fromkeys(stated))


def predicate(name: str, of: Term) -> Statement:
    """What `Q.name(of)` says."""
    if name == "positive_definite":  # xᵀAx > 0, which SymPy also says of [[1, 1], [−1, 1]]
        Property(of, "positive definite")  # raises unless it is square
        return Property(of + of.T, "positive definite")
    if name in _PROPERTIES:
        return Property(of, name)
    if name in _SIGNS:
        return relation(of, _SIGNS[name], 0)
    known = ", ".join((*_PROPERTIES, "positive_definite", *_SIGNS))
    raise Unsupported(f"Q.{name} cannot be stated; the predicates that can are {known}")


def definite(of: Term, others: Sequence[Statement]) -> tuple[Statement, ...]:
    """`Q.positive_definite` as hypotheses. For a symmetric matrix it is our own, stronger property."""
    if Property(of, "symmetric") in others or Property(of, "diagonal") in others:
        return (Property(of, "positive definite"),)
    return predicate("positive_definite", of), Property(of, "invertible")
