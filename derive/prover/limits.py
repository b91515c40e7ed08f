"""Proofs about limits and infinite sums: how far to expand, and which sum telescopes with which tail."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import islice
from math import comb, factorial
from operator import mul
from typing import NamedTuple

from derive import language as L
from derive.kernel import Reduction, outer_limits, subgoals
from derive.language import Claim, Term
from derive.prover.worked_numbers import Prover, reduced

_ORDERS = (1, 2, 4, 6)
_MOST_DEGREE = 4

_Rule = tuple[str, tuple[Term, ...]]  # a reduction, and its arguments after the limit


def by_value(claim: Claim, prove: Prover) -> Reduction | None:
    """Give the first limit its value. The others remain in the claim that is left."""
    if not any(isinstance(part, L.Limit | L.UpTo) for part in claim.statement.parts):
        return None
    with suppress(L.LanguageError):
        for limit in islice(outer_limits(claim.unfold(claim.statement)), 1):
            for rule, arguments in _rules(limit):
                if found := reduced(rule, (limit, *arguments), claim, prove):
                    return found
            if limit.series and isinstance(step := claim.statement, L.Relation) and step.is_order:
                # Such a tail bounds any series whose terms fall like 1/k².
                half, counter = Fraction(1, 2), limit.series[1]
                tail = step.descending[0] * (counter.start - half) / (counter - half)
                return reduced("comparison", (tail,), claim, prove)
    return None


def value(limit: L.Limit, given: tuple[L.Statement, ...], prove: Prover) -> Term | None:
    """The value of an unfolded limit, if a rule gives one whose side conditions can be shown."""
    claim = Claim(L.relation(limit, "=", 0), given)
    for rule, arguments in _rules(limit):
        with suppress(L.LanguageError):
            *conditions, rest = subgoals(claim, rule, (limit, *arguments))
            if all(map(prove, conditions)) and isinstance(rest.statement, L.Relation):
                found = rest.statement.lhs
                inner = {each: value(each, given, prove) or each for each in outer_limits(found)}
                return L.replace(found, inner)
    return None


def _rules(limit: L.Limit) -> Iterator[_Rule]:
    with suppress(L.LanguageError):
        yield from _series_rules(*limit.series) if limit.series else _expansions(limit)


def _expansions(limit: L.Limit) -> Iterator[_Rule]:
    inverses = [part for part in limit.parts if isinstance(part, L.Inverse) and limit.variable in part.parts]
    singular = [part for part in inverses if not part.shape.is_scalar and isinstance(part.of, L.Sum)]
    for order in map(L.number, _ORDERS if isinstance(limit, L.Excess) else _ORDERS[:-1]):
        yield "expansion", (order,)
        yield from [("expansion", (order, *singular))] * (bool(singular) and order.value < 4)


class _Factors(NamedTuple):
    powers: list[tuple[Term, Term]]  # each base, with an exponent that is linear in the counter
    gammas: list[Term]  # the arguments of each 1/Γ
    rest: list[Term]


def _series_rules(body: Term, counter: L.Counter) -> Iterator[_Rule]:
    found = _Factors([], [], [])
    _sort(body, counter, found)
    degree = sum(_degree(factor, counter) for factor in found.rest)
    ratios = [_step(base, exponent, counter) for base, exponent in found.powers]
    ratio = reduce(mul, ratios) if ratios else L.number(1)
    if degree <= _MOST_DEGREE and ratios and not found.gammas:
        yield "telescoping", (_geometric_tail(body, counter, ratio, int(degree)),)
    elif degree <= _MOST_DEGREE and len(found.gammas) == 1 and body.shape.is_scalar:
        yield from _exponential(found, counter, ratio, int(degree))
    elif isinstance(body, L.Sum) and len(body.terms) == 2:
        yield "telescoping", body.terms[:1]
    else:
        yield from (("telescoping", (tail,)) for tail in _rational_tail(body, counter))


def _sort(term: Term, counter: L.Counter, found: _Factors) -> None:
    match term:
        case _ if counter not in term.parts:
            found.rest.append(term)
        case L.Product(factors):
            for factor in factors:
                _sort(factor, counter, found)
        case L.Inverse(L.Inverse(of)):
            _sort(of, counter, found)
        case L.Power(base, exponent) if counter not in base.parts:
            found.powers.append((base, exponent))
        case L.Inverse(L.Power(base, exponent)) if counter not in base.parts:
            found.powers.append((L.Inverse(base), exponent))
        case L.Exp(of):
            found.powers.append((L.Exp(_at(of, counter, 1) - _at(of, counter, 0)), counter))
            found.rest.append(L.Exp(_at(of, counter, 0)))
        case L.ReciprocalGamma(of):
            found.gammas.append(of)
        case _:
            found.rest.append(term)


def _degree(term: Term, counter: L.Counter) -> float:
    match term:
        case _ if counter not in term.parts or term is counter:
            return term is counter
        case L.Sum(parts) | L.Product(parts):
            degrees = [_degree(part, counter) for part in parts]
            return max(degrees) if isinstance(term, L.Sum) else sum(degrees)
        case L.Negative(of):
            return _degree(of, counter)
        case L.Power(base, L.Number(count)) if count.denominator == 1:
            return _degree(base, counter) * int(count)
    return float("inf")


def _at(term: Term, counter: L.Counter, value: Term | int) -> Term:
    return L.substitute(term, {counter: L.as_term(value)})


def _step(base: Term, exponent: Term, counter: L.Counter) -> Term:
    slope = L.as_size(_at(exponent, counter, 1) - _at(exponent, counter, 0))
    return base if slope == L.ONE else base ** L.size_term(slope)


def _geometric_tail(body: Term, counter: L.Counter, ratio: Term, degree: int) -> Term:
    """Σⱼ (E − r)ʲ aₖ / (1 − r)ʲ⁺¹, where E shifts k. It ends because (E − r) lowers the degree."""
    inverse = L.Inverse(L.identity(ratio.shape.rows) - ratio)
    is_left = ratio.shape.is_scalar or not isinstance(body, L.Product) or _leads(body, counter)
    parts = []
    for j in range(degree + 1):
        for i in range(j + 1):
            factor = reduce(
                mul, [inverse] * j + [-ratio] * (j - i) + [L.number(comb(j, i))] * (0 < i < j), inverse
            )
            member = _at(body, counter, counter + i) if i else body
            parts.append(L.Product((factor, member) if is_left else (member, factor)))
    return L.Sum(tuple(parts))


def _leads(product: L.Product, counter: L.Counter) -> bool:
    """Whether the first matrix in it is the power."""
    return counter in next(factor for factor in product.factors if not factor.shape.is_scalar).parts


def _exponential(found: _Factors, counter: L.Counter, x: Term, degree: int) -> Iterator[_Rule]:
    """With m! for the factorial, the weights are the differences of the polynomial at m = 0."""
    start = L.as_size(_at(found.gammas[0], counter, counter.start) - 1).literal
    if start is not None and start >= 0:
        zero = L.size_term(L.as_size(counter.start - start))
        levels = [base ** L.size_term(L.as_size(_at(power, counter, zero))) for base, power in found.powers]
        rest = reduce(mul, found.rest, L.number(1))
        values = [reduce(mul, levels, _at(rest, counter, zero + i)) for i in range(degree + 1)]
        weights = (
            L.Sum(
                tuple(Fraction((-1) ** (j - i) * comb(j, i), factorial(j)) * values[i] for i in range(j + 1))
            )
            for j in range(degree + 1)
        )
        yield "exponential_series", (x, L.number(start), *weights)


def _rational_tail(body: Term, counter: L.Counter) -> Iterator[Term]:
    """Tₖ = (ak + b) aₖ, as for 1/(k(k + 1)). Two values of k give a and b."""

    def value(term: L.Node) -> Fraction | None:
        def as_quotient(node: L.Node) -> L.Node:
            inner = node.map(as_quotient)
            return L.Quotient(L.number(1), inner.of) if isinstance(inner, L.Inverse) else inner

        return L.constant_value(L.as_term(as_quotient(term)))

    u, v, w = (value(_at(body, counter, k)) for k in (20, 21, 22))
    if u and v and w and (determinant := (20 * u - 21 * v) * (v - w) - (21 * v - 22 * w) * (u - v)):
        a = (u * (v - w) - v * (u - v)) / determinant
        b = ((20 * u - 21 * v) * v - (21 * v - 22 * w) * u) / determinant
        if max(a.denominator, b.denominator) < 100:
            yield L.Product((a * counter + b, body))
