"""The value of an integral: cut the range at kinks, and fit each term to a known integral."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from math import isqrt
from typing import NamedTuple, cast

from derive.kernel import (
    HALF_LINE,
    SPACE,
    UNIT_INTERVAL,
    Integrates,
    Letter,
    Limit,
    Polynomial,
    Rejected,
    Word,
    constant,
    domain_of,
    exp,
    fresh_point,
    from_terms,
    from_word,
    integral,
    log,
    on_range,
    opened,
    position,
    pseudo_inverse,
    range_point,
    single,
    slope,
    substituted,
    total,
)
from derive.language import SCALAR
from derive.prover.engine.forms import sole_letter
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.integrals.antiderivatives import antiderivative
from derive.prover.tactics.integrals.pointwise import (
    HALF,
    ONE,
    ZERO,
    Pointwise,
    at,
    coefficients,
    grouped,
    learn_bounds,
    over,
    reciprocal,
    sign_on_range,
)

MAX_DEPTH = 6  # of cuts of the range
_STANDARD: dict[str, tuple[Limit, Limit]] = {
    SPACE: (None, None),
    HALF_LINE: (ZERO, None),
    UNIT_INTERVAL: (ZERO, ONE),
}


class _Range(NamedTuple):
    body: Polynomial
    x: Letter
    lower: Limit
    upper: Limit


def of_integral(search: Search, part: Letter) -> Iterator[Lemma]:
    """Its value, or that it exists."""
    is_stated = part.kind == "convergence" and search.reduces(single(part) - ONE)
    if not is_stated and (lemma := _evaluated(search, part)):
        yield lemma


def _evaluated(search: Search, part: Letter) -> Lemma | None:
    whole = _Range(*opened(part))
    with search.budget.at_most(search.budget.left * 3 // 4):
        solver = _Solver(search, range_point(*whole), 0)
        if known := solver.solved(whole) or solver.from_others(whole):
            return infer("integral_value", part, known)
    return None


def _body(known: Lemma) -> Polynomial:
    return cast(Integrates, known.fact).body


class _Solver:
    """Each method gives a lemma that says what an integral over the point's domain is, or else None."""

    def __init__(self, search: Search, point: Letter, depth: int) -> None:
        self.search, self.point, self.depth = search, point, depth
        learn_bounds(search, point)

    def solved(self, whole: _Range) -> Lemma | None:
        body = on_range(*whole, self.point)
        if not body:
            return self._sum(body, [])
        if self.depth > MAX_DEPTH:
            return None
        if (kink := _kink(self.search, whole)) is not None:
            return self._around_kink(whole, *kink)
        inner = self._pointwise().simplified(body)
        if any(self.point in each.leaves for each in self.search.within(body, "integral")):
            standard = _Range(body - inner.value, self.point, *_STANDARD[domain_of(self.point)])
            known = self._deeper(self.point).solved(standard) if inner.value else None
            return known and infer("integral_congruence", known, inner)
        if domain_of(self.point) == UNIT_INTERVAL:
            return self._by_antiderivative(whole) or self._in_logarithms(body)
        found = self._term_by_term(body, inner)
        if found is None and domain_of(self.point) == SPACE and self.point.shape.is_scalar:
            return self._cut(whole, ZERO)
        return found

    def from_others(self, whole: _Range) -> Lemma | None:
        """From integrals that are known to exist, whatever they are."""
        existing = [
            (part, fact)
            for part in self.search.known("convergence")
            if _Range(*opened(part)) != whole and (fact := self.search.reduces(single(part) - ONE))
        ]
        parts = {
            opened(part)[2:]: infer("convergent", part, range_point(*opened(part)), fact)
            for part, fact in existing
            if at(opened(part)[0], opened(part)[1], single(whole.x)) == whole.body
            if opened(part)[1].shape == whole.x.shape
        } if whole.x.shape.is_scalar else {}  # fmt: skip
        for (lower, middle), first in parts.items():
            if lower == whole.lower and middle is not None and (second := parts.get((middle, whole.upper))):
                return infer("integral_joined", _letter(whole), self.point, middle, first, second)
        known = [law for law in self.search.laws if isinstance(law.fact, Integrates)]
        known = [law for law in known if cast(Integrates, law.fact).point == self.point]
        for part, fact in existing:
            with suppress(Rejected):  # it runs over another domain
                known.append(infer("convergent", part, self.point, fact))
        return self._eliminated(on_range(*whole, self.point), sorted(known, key=lambda k: len(_body(k))))

    def _eliminated(self, body: Polynomial, known: list[Lemma]) -> Lemma | None:
        """Take away a multiple of each known integrand. What is left must be zero, or have a closed form."""
        multiples, rest = [], body
        for lemma in known:
            own = grouped(_body(lemma), self.point) if _body(lemma).shape == body.shape else {}
            ours = grouped(rest, self.point)
            lead = max(own, key=lambda monomial: (len(monomial[0]), monomial), default=None)
            if lead in ours and lead is not None and (ratio := _ratio(self.search, ours[lead], own[lead])):
                multiples.append((ratio, lemma, ONE))
                rest -= ratio * _body(lemma)
        if not multiples:
            return None
        if found := self._restated(self._sum(body, multiples), body):
            return found
        last = self._deeper(self.point).solved(_Range(rest, self.point, *_STANDARD[domain_of(self.point)]))
        return last and self._sum(body, [*multiples, (ONE, last, ONE)])

    def _deeper(self, point: Letter) -> _Solver:
        return _Solver(self.search, point, self.depth + 1)

    def _pointwise(
        self, *, in_logarithms: bool = False, known: dict[Letter, Lemma] | None = None
    ) -> Pointwise:
        return Pointwise(self.search, self.point, _evaluated, in_logarithms=in_logarithms, known=known)

    def _sum(self, like: Polynomial, multiples: Iterable[tuple[Polynomial, Lemma, Polynomial]]) -> Lemma:
        return infer("integral_linearity", *like.shape, self.point, *multiples)

    def _restated(
        self, known: Lemma | None, body: Polynomial, pointwise: Pointwise | None = None
    ) -> Lemma | None:
        gap = known and (pointwise or self._pointwise()).vanishes(body - _body(known))
        return gap and infer("integral_congruence", known, gap)

    def _cut(self, whole: _Range, middle: Polynomial) -> Lemma | None:
        parts = []
        for piece in (whole._replace(upper=middle), whole._replace(lower=middle)):
            if not (known := self._deeper(range_point(*piece)).solved(piece)):
                return None
            parts.append(known)
        return infer("integral_joined", _letter(whole), self.point, middle, *parts)

    def _around_kink(self, whole: _Range, kink: Letter, inside: Polynomial) -> Lemma | None:
        """|g| is ±g where the linear function g keeps its sign."""
        place = position(self.point, whole.lower, whole.upper)
        for side in (inside, -inside) if domain_of(self.point) != SPACE else ():
            if sign := sign_on_range(self.search, at(side, whole.x, place), self.point):
                plain = substituted(whole.body, {kink: side, whole.x: single(whole.x)})
                known = self._deeper(self.point).solved(whole._replace(body=plain))
                moved = sole_letter(at(single(kink), whole.x, place))
                roots = {moved: infer("root_of_square", sign)} if moved else {}
                return self._restated(known, on_range(*whole, self.point), self._pointwise(known=roots))
        start, rate = coefficients(inside, whole.x) or ()
        middle = -start * pseudo_inverse(rate)
        return None if middle in (whole.lower, whole.upper) else self._cut(whole, middle)

    def _by_antiderivative(self, whole: _Range) -> Lemma | None:
        body, x, lower, upper = whole
        if (guess := antiderivative(body, x)) is None or lower is None or upper is None:
            return None
        facts = []
        for part in slope(guess, x)[1]:
            values = [at(part.arguments[0], x, p) for p in (lower, position(self.point, lower, upper), upper)]
            for flip in (1, -1)[: 1 + (part.kind == "pinv")]:
                found = [sign_on_range(self.search, value.scaled(flip), self.point) for value in values]
                if all(lemma and lemma.is_strict for lemma in found):
                    facts += found
                    self.search.learn(found[1])
                    break
            else:
                return None
        known = infer("fundamental_theorem", guess, x, lower, upper, self.point, *facts)
        return self._restated(known, on_range(*whole, self.point))

    def _term_by_term(self, body: Polynomial, merged: Lemma) -> Lemma | None:
        """Terms that have the same exponential go together."""
        groups: dict[Word, Polynomial] = {}
        for (atoms, word), c in (body - merged.value).terms.items():
            key = tuple(atom for atom in atoms if atom.kind == "exp" and self.point in atom.leaves)
            term = from_terms(body.shape, {(atoms, word): c})
            groups[key] = groups[key] + term if key in groups else term
        multiples = []
        for key, group in groups.items():
            exponent = key[0].arguments[0] if key else ZERO
            is_whole = domain_of(self.point) == SPACE
            if not (known := self._normal(group, exponent) if is_whole else self._half_line(group, exponent)):
                return None
            multiples.append((ONE, known, ONE))
        return infer("integral_congruence", self._sum(body, multiples), merged)

    def _half_line(self, body: Polynomial, exponent: Polynomial) -> Lemma | None:
        """A normal curve whose top is not at the end is cut at its top."""
        powers = coefficients(exponent, self.point) or []
        if len(powers) != 3 or not powers[1]:
            return self._in_logarithms(body)
        top, x = powers[1] * pseudo_inverse(powers[2].scaled(-2)), fresh_point(SPACE, SCALAR, body.leaves())
        centred = _Range(at(body, self.point, single(x) + top), x, -top, None)
        return self._restated(self._cut(centred, ZERO), body) if self.depth < MAX_DEPTH else None

    def _in_logarithms(self, body: Polynomial) -> Lemma | None:
        """Each term must be a gamma integrand on the half line, or a beta integrand on the unit interval."""
        pointwise = self._pointwise(in_logarithms=True)
        lemma, multiples = pointwise.simplified(body), []
        for (atoms, word), factor in grouped(body - lemma.value, self.point).items():
            if [atom.kind for atom in atoms] not in ([], ["exp"]) or any(
                self.point in p.leaves for p in word
            ):
                return None
            powers = (
                {a: c for (a, _), c in grouped(atoms[0].arguments[0], self.point).items()} if atoms else {}
            )
            known = self._gamma(powers) if domain_of(self.point) == HALF_LINE else self._beta(powers)
            if not (known := known and self._fitted(known, from_word(atoms), pointwise)):
                return None
            multiples.append((factor, known, from_terms(body.shape, {((), word): 1})))
        return infer("integral_congruence", self._sum(body, multiples), lemma)

    def _positive(self, value: Polynomial) -> Lemma | None:
        return signs.positive(self.search, value, 1) or signs.positive(self.search, value, 2)

    def _gamma(self, powers: dict[Word, Polynomial]) -> Lemma | None:
        """For the exponent a·log w − c·exp(k·log w)."""
        logarithm = log(single(self.point)).monomial[0]
        degree = powers.pop(logarithm, ZERO)
        if [[atom.kind for atom in atoms] for atoms in powers] != [["exp"]]:
            return None
        (((stretched,), rate),) = powers.items()
        inner = grouped(stretched.arguments[0], self.point)
        if list(inner) != [(logarithm, ())]:
            return None
        k = inner[logarithm, ()]
        shape, power = self._positive((degree + ONE) * pseudo_inverse(k)), self._positive(k)
        if not (shape and power and (sign := self._positive(-rate))):
            return None
        self.search.learn(infer("exp_of_log", sign))
        return infer("integral_stretched", infer("gamma_integral", self.point, shape), log(-rate), power)

    def _beta(self, powers: dict[Word, Polynomial]) -> Lemma | None:
        t = single(self.point)
        shapes = [self._positive(powers.pop(log(base).monomial[0], ZERO) + ONE) for base in (t, ONE - t)]
        return infer("beta_integral", self.point, *shapes) if all(shapes) and not powers else None

    def _fitted(self, known: Lemma, body: Polynomial, pointwise: Pointwise) -> Lemma | None:
        """The known integrand must be a constant multiple of the body, which is one exponential."""
        plain = pointwise.simplified(_body(known))
        groups = grouped(_body(known) - plain.value, self.point)
        if len(groups) != 1:
            return None
        (((atoms, _), factor),) = groups.items()
        exponents = [
            total(SCALAR, (atom.arguments[0] for atom in each)) for each in (body.monomial[0], atoms)
        ]
        same = self.search.equal(*exponents, effort=2)
        inverse = reciprocal(self.search, factor)
        if not same or inverse is None or not (unit := self.search.vanishes(factor * inverse - ONE)):
            return None
        scaled = self._sum(body, [(inverse, infer("integral_congruence", known, -plain), ONE)])
        gap = infer("congruence", "exp", exponents[0], same) - unit.times(from_word(atoms))
        return infer("integral_congruence", scaled, gap)

    def _normal(self, body: Polynomial, exponent: Polynomial) -> Lemma | None:
        """Complete the square, and move the top to 0."""
        if (form := _quadratic(exponent, self.point)) is None:
            return None
        precision, x = self.search.saturated(form[0]), single(self.point)
        if not (sign := self._positive(precision)):
            return None
        self.search.learn(sign)
        mean = pseudo_inverse(precision) * form[1]
        centred, moved = at(body, self.point, x + mean), at(exponent, self.point, x + mean)
        top, square = at(exponent, self.point, mean), (x.T * precision * x).scaled(-HALF)
        if not (same := self.search.equal(moved, top + square, 2)):
            return None
        # exp(moved) = exp(top)·exp(square)
        completed = infer("congruence", "exp", moved, same) + infer("exp_sum", top, square)
        height = sole_letter(exp(moved))
        if height is None:
            return None
        polynomial = over(centred, height)
        multiples = []
        for monomial, factor in grouped(polynomial, self.point).items():
            if not (known := self._moment(sign, from_terms(body.shape, {monomial: 1}), exp(square))):
                return None
            multiples.append((factor * exp(top), known, ONE))
        known = infer("integral_congruence", self._sum(body, multiples), completed.times(right=polynomial))
        return self._restated(infer("integral_shifted", known, -mean), body)

    def _moment(self, precision: Lemma, monomial: Polynomial, height: Polynomial) -> Lemma | None:
        """Of a centred normal curve of this height. Above the second, it is taken on each half line."""
        point, (atoms, word) = self.point, monomial.monomial

        def moment(order: int) -> Lemma:
            return infer("normal_integral", point, precision, order)

        places = [k for k, part in enumerate(word) if point in part.leaves]
        if places:  # u·x, or u·xxᵀ·v
            start, order = places[0], len(places)
            if atoms or word[start : start + order] != (point, point.T)[:order] or order > 2:
                return None
            return self._sum(
                monomial, [(from_word(word[:start]), moment(order), from_word(word[start + order :]))]
            )
        fixed = from_terms(monomial.shape, {((), word): 1})
        if atoms.count(point) == len(atoms):
            known = (
                moment(len(atoms))
                if len(atoms) <= 2
                else self._cut(_Range(from_word(atoms) * height, point, None, None), ZERO)
            )
            return known and self._sum(monomial, [(ONE, known, fixed)])
        forms = [_quadratic(single(atom), point) for atom in atoms]
        if len(forms) > 2 or not all(forms) or point.shape.is_scalar:
            return None
        (square, row), *others = filter(None, forms)
        if not square and not others:
            known = self._sum(ONE, [(row.T, moment(1), ONE)])
        elif others and (square or others[0][0]):
            return None
        else:
            weight = row * others[0][1].T if others else square.scaled(-HALF)
            known = infer("integral_trace", self._sum(weight, [(weight, moment(2), ONE)]))
        return self._sum(monomial, [(ONE, known, fixed)])


def _letter(whole: _Range) -> Letter:
    return next(integral(*whole).letters())


def _ratio(search: Search, ours: Polynomial, theirs: Polynomial) -> Polynomial | None:
    """Without a division where the one is plainly a multiple of the other."""
    (atoms, _), c = max(theirs.terms.items())
    with suppress(ValueError):
        shared = {m: d for m, d in ours.terms.items() if all(m[0].count(a) >= atoms.count(a) for a in atoms)}
        if (ratio := over(from_terms(SCALAR, shared), *atoms).scaled(1 / Fraction(c))) * theirs == ours:
            return ratio
    inverse = reciprocal(search, theirs)
    return inverse and ours * inverse


def _quadratic(value: Polynomial, point: Letter) -> tuple[Polynomial, Polynomial] | None:
    """A and b, if the value is bᵀx − xᵀAx/2 with a symmetric A."""
    x = single(point)
    if point.shape.is_scalar:
        powers = coefficients(value, point)
        return (powers[2].scaled(-2), powers[1]) if powers and len(powers) == 3 else None
    square, row = x * x.T - x * x.T, x - x
    for (atoms, _), factor in grouped(value, point).items():
        rows = []
        for atom in atoms:
            word = atom.word if atom.word[-1:] == (point,) else tuple(part.T for part in atom.word[::-1])
            is_square = word[:1] == (point.T,)
            if word[-1:] != (point,) or any(point in part.leaves for part in word[is_square:-1]):
                return None
            rows += [x.T, from_word(word[1:-1], point.shape.rows)] if is_square else [from_word(word[:-1])]
        if len(rows) == 1:
            row += factor * rows[0].T
        elif len(rows) == 2:
            weight = factor * (rows[1] if len(atoms) == 1 else rows[0].T * rows[1])
            square -= weight + weight.T
        else:
            return None
    return square, row


def _kink(search: Search, whole: _Range) -> tuple[Letter, Polynomial] | None:
    """An absolute value, and the linear function under it."""
    x = whole.x
    for part in reversed(search.within(whole.body, "root")):
        powers = coefficients(part.arguments[0], x) if part.shape.is_scalar and x in part.leaves else None
        if powers and len(powers) == 3 and (rate := _square_root(powers[2])):
            (atoms, _), c = max(rate.terms.items())
            with suppress(ValueError):
                inside = rate * single(x) + over(powers[1], *atoms).scaled(HALF / c)
                if inside * inside == part.arguments[0]:
                    return part, inside
    return None


def _square_root(value: Polynomial) -> Polynomial | None:
    """Of one monomial that is plainly a square."""
    if len(value) != 1 or (c := Fraction(value.terms[value.monomial])) < 0:
        return None
    half = constant(Fraction(isqrt(c.numerator), isqrt(c.denominator))) * from_word(value.monomial[0][::2])
    return half if half * half == value else None
