"""Sums whose terms change with their last index, as those with C(n, k) do, by Zeilberger's method.

It finds c and G with F(n + 1, k) − c F(n, k) = G(k + 1) − G(k). SymPy only suggests them: the kernel checks.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

import sympy

from derive import language as L
from derive.language import Term

MAX_DEGREE = 4  # of the polynomial in G
MAX_SHIFT = 4
MAX_PARAMETERS = 5


class _HypergeometricFactor(NamedTuple):
    """`base` to the power `of`, or with no base the factorial of `of`; and that to the power `times`."""

    base: Term | None
    of: Term
    times: int


def certificate(earlier: L.IndexedSum, later: L.IndexedSum) -> tuple[L.IndexedSum, Term] | None:
    """A sum of the later term less c times the earlier one, and its G."""
    k = earlier.variable
    following = L.substitute(later.body, {later.variable: k})
    (old, old_core), (new, core) = _parts(earlier.body), _parts(following)
    if not any(isinstance(part, L.Binomial | L.Factorial) for part in core.parts):
        return None
    atoms: dict[Term, Any] = {}
    x, before, after = (_rational(term, atoms, k) for term in (k, old, new))
    along_n = _quotient(old_core, core, atoms, k)
    along_k = _quotient(L.substitute(core, {k: k + 1}), core, atoms, k)
    if len(atoms) > MAX_PARAMETERS:
        return None
    c, *q = unknowns = sympy.symbols(f"c q:{MAX_DEGREE + 1}", cls=sympy.Dummy)
    for degree in range(1, MAX_DEGREE + 1):
        guess = sympy.Add(*(each * x**power for power, each in enumerate(q[: degree + 1])))
        rest = after - c * before * along_n - guess.subs(x, x + 1) * along_k + guess
        equations = sympy.Poly(sympy.numer(sympy.together(rest)), x).coeffs()
        for solution in sympy.linsolve(equations, unknowns[: degree + 2]):
            values = dict(
                zip(unknowns, (value.subs(dict.fromkeys(unknowns, 0)) for value in solution), strict=False)
            )
            terms = {symbol: term for term, symbol in atoms.items()}
            ratio, polynomial = (_term(sympy.factor(each), terms) for each in (values[c], guess.subs(values)))
            return L.IndexedSum(following - ratio * earlier.body, k), polynomial * core
    return None


def _parts(term: Term) -> tuple[Term, Term]:
    """The factors that are rational in the whole numbers, and the others."""
    split: tuple[list[Term], list[Term]] = ([L.number(1)], [L.number(1)])
    for factor in term.factors if isinstance(term, L.Product) else (term,):
        is_special = (isinstance(part, L.Binomial | L.Factorial) or _is_power(part) for part in factor.parts)
        split[any(is_special)].append(factor)
    return L.Product(tuple(split[0])), L.Product(tuple(split[1]))


def _is_power(term: L.Node) -> bool:
    return isinstance(term, L.Power) and L.constant_value(term.exponent) is None


def _factors(term: Term, times: int = 1) -> Iterator[_HypergeometricFactor]:
    match term:
        case L.Product(factors):
            yield from (each for factor in factors for each in _factors(factor, times))
        case L.Quotient(top, bottom):
            yield from (*_factors(top, times), *_factors(bottom, -times))
        case L.Binomial(top, bottom):
            yield from (
                _HypergeometricFactor(None, of, n * times)
                for of, n in ((top, 1), (bottom, -1), (top - bottom, -1))
            )
        case L.Factorial(of):
            yield _HypergeometricFactor(None, of, times)
        case L.Power(base, exponent) if _is_power(term):
            yield _HypergeometricFactor(base, exponent, times)
        case L.Power(base, L.Number(value)) if value.denominator == 1:
            yield from _factors(base, times * int(value))
        case _:
            yield _HypergeometricFactor(term, L.number(1), times)


def _quotient(top: Term, bottom: Term, atoms: dict[Term, Any], k: L.Running) -> Any:
    """Of two terms that differ only by a shift of their whole numbers."""
    result = sympy.Integer(1)
    for ours, theirs in zip(_factors(top), _factors(bottom), strict=False):
        high, low = (_rational(each.of, atoms, k) for each in (ours, theirs))
        if not (shift := sympy.expand(high - low)).is_Integer or abs(shift) > MAX_SHIFT:
            raise L.Unsupported("the terms of this sum are not hypergeometric")
        if ours.base is None or theirs.base is None:
            steps = prod(low + j for j in range(1, shift + 1)) / sympy.sympify(
                prod(low - j for j in range(-shift))
            )
        else:
            steps = _rational(ours.base, atoms, k) ** shift
            steps *= _rational(ours.base, atoms, k) / _rational(theirs.base, atoms, k)
        result *= steps**ours.times
    return result


def _rational(term: Term, atoms: dict[Term, Any], k: L.Running) -> Any:
    if (value := L.constant_value(term)) is not None:
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(term, L.Natural):
        return _rational(term.successor, atoms, k) - 1
    if not term.shape.is_scalar:
        raise L.Unsupported("only a sum of scalars is hypergeometric")
    is_small = isinstance(term, L.Power) and L.constant_value(term.exponent) in range(MAX_DEGREE + 1)
    if is_small or isinstance(term, L.Sum | L.Product | L.Negative | L.Quotient):
        kinds = {L.Sum: sympy.Add, L.Product: sympy.Mul, L.Power: sympy.Pow}
        parts = [_rational(child, atoms, k) for child in term.children if isinstance(child, Term)]
        return -parts[0] if isinstance(term, L.Negative) else kinds.get(type(term), _divided)(*parts)
    if term is not k and k in L.free_indices(term):
        raise L.Unsupported("the terms of this sum are not hypergeometric")
    return atoms.setdefault(term, sympy.Dummy())


def _divided(top: Any, bottom: Any) -> Any:
    return top / bottom


def _term(value: Any, terms: dict[Any, Term]) -> Term:
    if value.is_Rational:
        return L.number(Fraction(value.p, value.q))
    if value.is_Pow:
        return L.power(_term(value.base, terms), L.number(int(value.exp)))
    if value.is_Add or value.is_Mul:
        return (L.Sum if value.is_Add else L.Product)(tuple(_term(each, terms) for each in value.args))
    if value not in terms:
        raise L.Unsupported("the sum has a pole")
    return terms[value]
