"""Bringing an integrand to the form c·p(x)·exp(s(x)), with a lemma that holds at every point of the range."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from typing import cast

from derive.kernel import (
    HALF_LINE,
    SPACE,
    UNIT_INTERVAL,
    Integrates,
    Letter,
    Monomial,
    Polynomial,
    constant,
    content,
    domain_of,
    exp,
    from_terms,
    from_word,
    log,
    pseudo_inverse,
    single,
    substituted,
)
from derive.language import SCALAR
from derive.prover.engine.forms import sole_letter, terms_of, without
from derive.prover.engine.lemmas import Lemma, combined, infer, trivial
from derive.prover.engine.ordering import eliminating
from derive.prover.engine.rewriting import RewriteSystem
from derive.prover.engine.search import Search, inside
from derive.prover.tactics import signs

ZERO, ONE = constant(0), constant(1)
HALF = Fraction(1, 2)


def body_of(known: Lemma) -> Polynomial:
    return cast(Integrates, known.fact).body


def grouped(value: Polynomial, point: Letter) -> dict[Monomial, Polynomial]:
    """The constant scalar before each product of what varies with the point. A word counts as varying."""
    groups: dict[Monomial, Polynomial] = {}
    for (atoms, word), c in value.terms.items():
        key = tuple(atom for atom in atoms if point in atom.leaves), word
        fixed = tuple(atom for atom in atoms if point not in atom.leaves)
        groups[key] = groups.get(key, ZERO) + from_terms(SCALAR, {(fixed, ()): c})
    return groups


def coefficients(value: Polynomial, point: Letter) -> list[Polynomial] | None:
    """Those of a scalar polynomial in the point, from the constant up. None if it is no polynomial."""
    groups = grouped(value, point)
    if any(word or atoms.count(point) < len(atoms) for atoms, word in groups):
        return None
    degree = max((len(atoms) for atoms, _ in groups), default=0)
    return [groups.get(((point,) * k, ()), ZERO) for k in range(degree + 1)]


def over(term: Polynomial, *factors: Letter) -> Polynomial:
    """Each monomial without these atoms, which it must have."""
    return from_terms(term.shape, {(without(a, factors) or (), w): c for (a, w), c in term.terms.items()})


def sign_on_range(search: Search, value: Polynomial, point: Letter) -> Lemma | None:
    """That the value is nonnegative at every point, and positive if that can be shown."""
    sign = partial(signs.nonnegative, search, strictly=True, effort=1)
    linear = coefficients(value, point)
    if linear is None or len(linear) != 2 or domain_of(point) == SPACE:
        return sign(value)
    start, slope = linear
    above = infer("point_bounds", point, False)
    if domain_of(point) == HALF_LINE:
        first, second = sign(start), sign(slope)
        return first and second and infer("added", first, infer("scaled", second, above))
    first, second, below = sign(start), sign(start + slope), infer("point_bounds", point, True)
    return first and second and infer("added", infer("scaled", first, below), infer("scaled", second, above))


def learn_bounds(search: Search, point: Letter) -> None:
    if domain_of(point) != SPACE and search.first_time("bounds", point):
        search.learn(infer("point_bounds", point, False))
        search.learn(infer("point_bounds", point, True) if domain_of(point) == UNIT_INTERVAL else None)


class Pointwise:
    """Lemmas about one point. A private method shows that its argument less a simpler form is zero.

    Exponentials are merged. `in_logarithms` also writes each positive factor g as exp(log g).
    """

    def __init__(
        self,
        search: Search,
        point: Letter,
        evaluate: Callable[[Search, Letter], Lemma | None] = lambda *_: None,  # an inner integral
        *,
        in_logarithms: bool = False,
    ) -> None:
        self.search, self.point, self.evaluate, self.in_logarithms = search, point, evaluate, in_logarithms
        self.known: dict[Letter, Lemma | None] = {}  # what each letter is rewritten by

    def summed(self, like: Polynomial, multiples: Iterable[tuple[Polynomial, Lemma, Polynomial]]) -> Lemma:
        return infer("integral_linearity", *like.shape, self.point, *multiples)

    def restated(self, known: Lemma | None, body: Polynomial) -> Lemma | None:
        """The same integral, of an equal body."""
        gap = known and self.vanishes(body - body_of(known))
        return gap and infer("integral_congruence", known, gap)

    def positive_constant(self, value: Polynomial) -> Lemma | None:
        return signs.positive(self.search, value, 1) or signs.positive(self.search, value, 2)

    def simplified(self, value: Polynomial) -> Lemma:
        first = self._cancelled(value)
        return combined(value.shape, (first, *map(self._term, terms_of(value - first.value))))

    def vanishes(self, value: Polynomial) -> Lemma | None:
        if not value:
            return trivial(value.shape)
        self.search.explore(self._constants(value))
        lemmas = [self.simplified(value)]
        rest = value - lemmas[0].value
        for monomial, factor in grouped(rest, self.point).items():
            if not (zero := self.search.vanishes(factor, 1)):
                whole = self.search.vanishes(rest, 1)
                return whole and lemmas[0] + whole
            lemmas.append(zero.times(right=from_terms(value.shape, {monomial: 1})))
        return combined(value.shape, lemmas)

    def _constants(self, value: Polynomial) -> list[Letter]:
        found = list(dict.fromkeys(value.letters()))
        for part in found:  # which grows
            found += [p for p in inside(part) if p not in found] if self.point in part.leaves else []
        return [part for part in found if self.point not in part.leaves and part.kind in ("pinv", "root")]

    def _positive(self, value: Polynomial) -> Lemma | None:
        lemma = sign_on_range(self.search, value, self.point)
        return lemma if lemma and lemma.is_strict else None

    def _signed(self, value: Polynomial) -> Lemma | None:
        return self._positive(value) or self._positive(-value)

    def _cancelled(self, value: Polynomial) -> Lemma:
        """(1 − t)/(1 − t) must go before the terms are taken one by one."""
        system = RewriteSystem(self.search.budget, eliminating(frozenset()))
        for part in dict.fromkeys(value.letters()):
            is_open = part.kind == "pinv" and part.shape.is_scalar and self.point in part.leaves
            if is_open and (sign := self._signed(part.arguments[0])):
                system.add(infer("invertible", sign))
        return system.rewritten(value).lemma if system.rules else trivial(value.shape)

    def _term(self, term: Polynomial) -> Lemma:
        self.search.budget.spend(4)
        atoms = [atom for atom in term.monomial[0] if self.point in atom.leaves]
        exponentials = [atom for atom in atoms if atom.kind == "exp"]
        step = next((rule.times(right=over(term, a)) for a in atoms if (rule := self._rule(a))), None)
        step = step or self._in_word(term)
        if step is None and exponentials[1:]:
            pair = exponentials[:2]
            step = -infer("exp_sum", *(each.arguments[0] for each in pair)).times(right=over(term, *pair))
        return step + self.simplified(term - step.value) if step else trivial(term.shape)

    def _in_word(self, term: Polynomial) -> Lemma | None:
        """For an abstract function whose values are matrices."""
        (atoms, word), c = term.monomial, term.terms[term.monomial]
        for k, part in enumerate(word):
            if part.kind == "application" and self.point in part.leaves and (rule := self._rule(part.base)):
                before = from_word((*atoms, *word[:k])).scaled(c)
                return (rule if part.base is part else rule.T).times(before, from_word(word[k + 1 :]))
        return None

    def _rule(self, atom: Letter) -> Lemma | None:
        if atom not in self.known:
            lemma = self._first_rule(atom)
            self.known[atom] = lemma if lemma and lemma.value else None
        return self.known[atom]

    def _first_rule(self, atom: Letter) -> Lemma | None:
        if atom == self.point:
            return self._as_exponential(single(atom))
        if atom.kind == "integral":
            return self.evaluate(self.search, atom)
        if atom.kind == "application":
            return infer("application_congruence", atom, *map(self._in_normal_form, atom.arguments))
        if atom.kind == "exp":
            return self._exponential(*atom.arguments)
        if atom.kind not in ("pinv", "root", "power", "log"):
            return None
        (of,) = atom.arguments
        if (part := sole_letter(of)) and part.kind == "exp" and atom.kind in ("pinv", "log"):
            (exponent,) = part.arguments
            if atom.kind == "log":
                return infer("log_of_exp", exponent)
            unit = infer("invertible", infer("exp_sign", exponent))
            return infer("exp_sum", exponent, -exponent).times(single(atom)) + unit.times(exp(-exponent))
        if not self.in_logarithms:
            return self._logarithm(of) if atom.kind == "log" and self.search.within(of, "exp") else None
        if atom.kind in ("pinv", "log") and part and part != self.point and (inner := self._rule(part)):
            return infer("congruence", atom.kind, of, inner)
        if atom.kind == "log":
            return self._logarithm(of)
        if atom.kind == "power":
            return self._power(atom)
        if not (base := self._as_exponential(of)):
            return None
        if atom.kind == "pinv":
            return infer("congruence", "pinv", of, base)
        if not self._positive(of):
            return None
        half = log(of).scaled(HALF)
        squared = infer("congruence", "root", of, base + infer("exp_sum", half, half))
        return squared + infer("root_of_square", infer("exp_sign", half))

    def _as_exponential(self, value: Polynomial) -> Lemma | None:
        sign = self._signed(value) if self.in_logarithms else None
        return sign and infer("exp_of_log", sign).scaled(-1 if sign.value == value else 1)

    def _power(self, atom: Letter) -> Lemma | None:
        """The kernel writes (1 − t)ⁿ as (−1)ⁿ(t − 1)ⁿ."""
        (base,), minus = atom.arguments, constant(-1)
        if not (sign := self._signed(base)):
            return None
        lemma = infer("power_as_exp", sign, atom.label)
        if sign.value == base:
            return lemma
        self.search.learn(square := infer("power_product", minus, minus, atom.label))
        alternating = single(next(square.value.letters()))
        return lemma.times(alternating) + square.times(single(atom))

    def _logarithm(self, value: Polynomial) -> Lemma | None:
        signed, atoms, _ = content(value)
        number = abs(Fraction(signed))
        pairs = [(single(atom), over(value, atom)) for atom in dict.fromkeys(atoms)]
        for factor, rest in [(constant(number), value.scaled(1 / number)), *pairs]:
            first = ONE not in (factor, rest) and self._positive(factor)
            if first and (second := self._positive(rest)):
                return infer("log_product", first, second)
        return None

    def _exponential(self, exponent: Polynomial) -> Lemma | None:
        inner = self.simplified(exponent)
        if not inner.value:
            inner = self._in_normal_form(exponent - grouped(exponent, self.point).get(((), ()), ZERO))
        if inner.value:
            return infer("congruence", "exp", exponent, inner)
        fixed = grouped(exponent, self.point).get(((), ()))
        return infer("exp_sum", fixed, exponent - fixed) if fixed else None

    def _in_normal_form(self, value: Polynomial) -> Lemma:
        """With each coefficient rewritten, so that equal arguments give one letter."""
        lemmas = []
        for monomial, factor in grouped(value, self.point).items():
            self.search.explore(part for part in factor.letters() if part.kind in ("pinv", "root"))
            lemmas.append(
                self.search.rewritten(factor).lemma.times(right=from_terms(value.shape, {monomial: 1}))
            )
        return combined(value.shape, lemmas)


def at(value: Polynomial, x: Letter, place: Polynomial) -> Polynomial:
    return substituted(value, {x: place})


def reciprocal(search: Search, value: Polynomial) -> Polynomial | None:
    """If the value is shown not to be zero."""
    inverse = pseudo_inverse(value)
    return inverse if search.vanishes(value * inverse - ONE, 1) else None
