"""The limit of a term, from its expansion in powers of some u that falls to 0.

The rules are those of sums and products, the Taylor series of 1/x, √x, log, exp, sin and abstract
functions, the continuity of the other smooth ones, and that rⁿ and e⁻ⁿ fall faster than any power,
and log n grows more slowly.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction
from functools import partial, reduce
from itertools import count
from math import factorial, inf, prod
from typing import NamedTuple

from derive import language as L
from derive.kernel.theories.lowering import lower
from derive.language import Statement, Term
from derive.language.ops.limits import moves
from derive.session import stop_if_cancelled

_ZERO, _SLOW, _FAST = Fraction(0), Fraction(1, 1000), Fraction(1000)
_MOST_FACTORS = 12


class PowerSeries(NamedTuple):
    """Σ c·uᵖ over the items p: c, and a rest that is O(u^error)."""

    terms: dict[Fraction, Term]
    error: Fraction | float = inf

    @property
    def lowest(self) -> Fraction | float:
        return min(self.terms, default=self.error)


class LimitRules:
    """Of unfolded terms. The results hold if the `conditions` do, and then the terms are defined near 0.

    `order` is how many terms are kept. The inverses in `singular` are expanded as resolvents.
    """

    def __init__(self, claim: L.Claim, order: int, singular: Collection[Term] = ()) -> None:
        self.conditions: dict[Statement, None] = {}
        self._random, self._order, self._singular = claim.random, order, singular
        self._given = claim.given
        self._smooth = {*claim.given, *claim.provisos}

    def limit(self, limit: L.Limit) -> Term:
        approach, values = limit.approach, []
        for side in [1] if approach is None else {">": [1], "<": [-1]}.get(approach.sign, [1, -1]):
            start = (
                [(Fraction(-1), L.number(1))]
                if approach is None
                else [(_ZERO, approach.rhs), (Fraction(1), L.number(side))]
            )
            self._variable, self._known = limit.variable, {limit.variable: self._collected(start)}
            found = self[limit.body]
            is_bound = isinstance(limit, L.Excess)
            _need(found.error > 0 or (is_bound and found.error == 0), limit)
            self._require(*(L.relation(c, "=", 0) for p, c in found.terms.items() if p < 0))
            zero = L.zeros(limit.shape)
            values.append(zero if is_bound else found.terms.get(_ZERO, zero))
        self._require(*(L.relation(values[0], "=", other) for other in values[1:] if other is not values[0]))
        return values[0]

    def __getitem__(self, term: Term) -> PowerSeries:
        if term not in self._known:
            stop_if_cancelled()
            self._known[term] = self._of(term) if moves(term, self._variable) else self._constant(term)
        return self._known[term]

    def _require(self, *conditions: Statement) -> None:
        self.conditions |= dict.fromkeys(conditions)

    def _constant(self, term: Term) -> PowerSeries:
        return self._collected([(_ZERO, term)])

    def _collected(
        self, terms: Iterable[tuple[Fraction, Term]], error: Fraction | float = inf
    ) -> PowerSeries:
        alike: dict[Fraction, list[Term]] = {}
        for power, coefficient in terms:
            alike.setdefault(power, []).append(coefficient)
        kept: dict[Fraction, Term] = {}
        for power in sorted(p for p in alike if p < error):
            if len(kept) > self._order:
                return PowerSeries(kept, power)
            total = L.Sum(tuple(alike[power])) if alike[power][1:] else alike[power][0]
            if value := lower(L.unfold(total, self._random), self._random).terms:
                is_number = total.shape.is_scalar and list(value) == [((), ())]
                kept[power] = L.number(value[(), ()]) if is_number else total
        return PowerSeries(kept, error)

    def _plus(self, a: PowerSeries, b: PowerSeries) -> PowerSeries:
        return self._collected((*a.terms.items(), *b.terms.items()), min(a.error, b.error))

    def _times(
        self, a: PowerSeries, b: PowerSeries, times: Callable[[Term, Term], Term] | None = None
    ) -> PowerSeries:
        terms = ((p + q, (times or _product)(x, y)) for p, x in a.terms.items() for q, y in b.terms.items())
        return self._collected(terms, min(a.error + b.lowest, b.error + a.lowest))

    def _taylor(self, coefficient: Callable[[int], Fraction], small: PowerSeries, one: Term) -> PowerSeries:
        _need(small.lowest > 0, one)
        total, power = PowerSeries({}), self._constant(one)
        for k in range(self._order + 1):
            total = self._plus(total, self._times(self._constant(L.number(coefficient(k))), power))
            power = self._times(power, small)
        return self._plus(total, PowerSeries({}, power.lowest))

    def _factored(self, term: Term, sign: str) -> tuple[Fraction, Term, PowerSeries]:
        """p, c and ε with term = uᵖ·c·(1 + ε), where c is invertible (≠) or positive (>)."""
        found = self[term]
        _need(found.terms, term)
        (power, lead), *rest = found.terms.items()
        self._require(L.relation(lead, sign, 0) if lead.shape.is_scalar else L.Property(lead, "invertible"))
        return (
            power,
            lead,
            self._times(PowerSeries({-power: L.Inverse(lead)}), PowerSeries(dict(rest), found.error)),
        )

    def _of(self, term: Term) -> PowerSeries:
        one = L.identity(term.shape.rows)
        match term:
            case L.Sum(terms):
                return reduce(self._plus, map(self.__getitem__, terms))
            case L.Product(factors):
                return reduce(self._times, map(self.__getitem__, factors))
            case L.Inner(left, right):
                return self._times(self[left], self[right], L.Inner)
            case L.Norm(of):
                return self[L.Root(L.Inner(of, of))] if self[of].terms else self[of]
            case L.Negative(of) | L.Transpose(of) | L.Trace(of):
                return self._collected(
                    ((p, type(term)(c)) for p, c in self[of].terms.items()), self[of].error
                )
            case L.Inverse(of) if term in self._singular:
                return self._resolvent(self[of], one)
            case L.Inverse(of):
                power, lead, small = self._factored(of, "≠")
                geometric = self._taylor(lambda k: Fraction((-1) ** k), small, one)
                return self._times(geometric, PowerSeries({-power: L.Inverse(lead)}))
            case L.Root(of) if of.shape.is_scalar:
                return self._real_power(of, Fraction(1, 2))
            case L.Power(base, L.Number(times)) if times in range(_MOST_FACTORS):
                return reduce(self._times, [self[base]] * int(times), self._constant(one))
            case L.Power(base, L.Number(exponent)) if base.shape.is_scalar:
                return self._real_power(base, exponent)
            case L.Power(base, exponent) if self[exponent].lowest <= -1 and not moves(base, self._variable):
                return self._geometric(base, exponent)
            case L.Power(base, exponent) if base.shape.is_scalar:
                return self[L.Exp(L.Product((exponent, L.Log(base))))]
            case L.Log(of):
                power, lead, small = self._factored(of, ">")
                rest = self._taylor(lambda k: Fraction((-1) ** (k + 1), k) if k else _ZERO, small, one)
                return PowerSeries({}, -_SLOW) if power else self._plus(self._constant(L.Log(lead)), rest)
            case L.Exp(of) if self[of].lowest < 0:
                self._factored(-of, ">")
                return PowerSeries({}, _FAST)
            case L.Exp(of):
                level, small = self._level(of)
                rest = self._taylor(lambda k: Fraction(1, factorial(k)), small, one)
                return self._times(self._constant(L.Exp(level)), rest)
            case L.Sine(of) | L.Cosine(of):
                level, small = self._level(of)
                cosine, sine = (self._taylor(partial(_of_wave, parity), small, one) for parity in (0, 1))
                is_sine = isinstance(term, L.Sine)
                if _ZERO not in self[of].terms:
                    return sine if is_sine else cosine
                slope = L.Cosine(level) if is_sine else -L.Sine(level)
                return self._plus(
                    self._times(self._constant(type(term)(level)), cosine),
                    self._times(self._constant(slope), sine),
                )
            case L.Determinant(of) if (
                isinstance(self[of].terms.get(_ZERO), L.Identity) and self[of].lowest == 0
            ):
                small = self._level(of)[1]  # det(I + ε) = 1 + tr ε + O(ε²)
                traces = ((p, L.Trace(c)) for p, c in small.terms.items())
                return self._collected([(_ZERO, one), *traces], min(small.error, 2 * small.lowest))
            case L.Application(function, (argument,)):
                return self._of_function(function, argument)
            case L.Determinant(of) | L.NormalCdf(of) | L.ReciprocalGamma(of):
                level, small = self._level(of)
                return self._plus(self._constant(type(term)(level)), PowerSeries({}, small.lowest))
        raise L.Unsupported(f"the prover knows no limit of {term}")

    def _of_function(self, function: L.AbstractFunction | L.Differentiated, argument: Term) -> PowerSeries:
        """Taylor's theorem: with m continuous derivatives, the terms below the m-th leave O(εᵐ)."""
        level, small = self._level(argument)
        total, power = PowerSeries({}), self._constant(L.number(1))
        _need(L.Differentiable(function) in self._smooth and argument.shape.is_column, argument)
        for k in count():
            value = self._constant(function(level) / factorial(k))
            if argument.shape.is_scalar or not k:
                term, power = self._times(power, value), self._times(power, small)
            else:  # Jε or ∇fᵀε, and then εᵀ∇²f ε
                is_gradient = isinstance(function, L.Differentiated) and function.of.type.result.is_scalar
                term = self._times(value, small, L.Inner if is_gradient else None)
                term = self._times(small, term, L.Inner) if k == 2 else term
            total = self._plus(total, term)
            is_matrix = not (argument.shape.is_scalar or function.type.result.is_column)
            if is_matrix or L.Differentiable(function := L.Differentiated(function)) not in self._smooth:
                break
        return self._plus(total, PowerSeries({}, (k + 1) * small.lowest))

    def _level(self, term: Term) -> tuple[Term, PowerSeries]:
        """c and ε with term = c + ε, where ε tends to 0."""
        found = self[term]
        small = PowerSeries({p: c for p, c in found.terms.items() if p}, found.error)
        _need(small.lowest > 0, term)
        return found.terms.get(_ZERO, L.zeros(term.shape)), small

    def _real_power(self, base: Term, exponent: Fraction) -> PowerSeries:
        power, lead, small = self._factored(base, ">")

        def binomial(k: int) -> Fraction:
            return prod((exponent - j for j in range(k)), start=Fraction(1, factorial(k)))

        head = self._collected([(power * exponent, lead if lead is L.number(1) else lead**exponent)])
        return self._times(head, self._taylor(binomial, small, L.number(1)))

    def _geometric(self, base: Term, exponent: Term) -> PowerSeries:
        if (L.constant_value(self._factored(exponent, "≠")[1]) or 0) < 0:
            base, exponent = L.Inverse(base), -exponent
        self._factored(exponent, ">")
        if L.is_integer(exponent) and (not base.shape.is_scalar or (L.Norm(base) < 1) in self._given):
            self._require(L.Norm(base) < 1)
        else:
            _need(base.shape.is_scalar, base)
            self._require(base < 1, base > (-1 if L.is_integer(exponent) else 0))
        return PowerSeries({}, _FAST)

    def _resolvent(self, of: PowerSeries, one: Term) -> PowerSeries:
        """(S + δ)⁻¹ = δ⁻¹(I − SS⁺) + Σ (−δS⁺)ᵏ S⁺, for S symmetric and δ invertible, if they commute."""
        _need(len(of.terms) == 2 and of.lowest == 0 and of.error == inf, one)
        (_, matrix), (power, shift) = of.terms.items()
        inverse = L.PseudoInverse(matrix)
        self._require(L.Property(matrix, "symmetric"), L.Property(shift, "invertible"))
        self._require(L.relation(_product(matrix, shift), "=", _product(shift, matrix)))
        regular = self._taylor(
            lambda k: Fraction((-1) ** k), PowerSeries({power: _product(shift, inverse)}), one
        )
        pole = PowerSeries({-power: _product(L.Inverse(shift), one - _product(matrix, inverse))})
        return self._plus(pole, self._times(regular, self._constant(inverse)))


def _of_wave(parity: int, k: int) -> Fraction:
    """The Taylor coefficients of the cosine, and with parity 1 those of the sine."""
    return Fraction((-1) ** (k // 2) * (k % 2 == parity), factorial(k))


def _product(left: Term, right: Term) -> Term:
    factors = [factor for factor in (left, right) if factor is not L.number(1)]
    return L.Product((left, right)) if factors[1:] else (*factors, left)[0]


def _need(condition: object, term: Term) -> None:
    if not condition:
        raise L.Unsupported(f"the prover could not expand {term} far enough")
