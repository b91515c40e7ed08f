"""The value of an integral: cut the range at kinks, and hand each piece to the method that fits."""

from __future__ import annotations

from collections.abc import Iterator

from derive.kernel import (
    HALF_LINE,
    SPACE,
    UNIT_INTERVAL,
    Letter,
    Polynomial,
    Word,
    domain_of,
    exp,
    fresh_point,
    from_terms,
    on_range,
    opened,
    position,
    pseudo_inverse,
    range_point,
    single,
    substituted,
)
from derive.language import SCALAR
from derive.prover.engine.forms import sole_letter
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.engine.search import Search
from derive.prover.tactics.integrals import antiderivatives, euler, linearity, normal, tails
from derive.prover.tactics.integrals.pieces import Integrand, kink
from derive.prover.tactics.integrals.pointwise import (
    ONE,
    ZERO,
    Pointwise,
    at,
    coefficients,
    learn_bounds,
    sign_on_range,
)

MAX_DEPTH = 6  # of cuts of the range


def of_integral(search: Search, part: Letter) -> Iterator[Lemma]:
    """Its value, or that it exists."""
    is_stated = part.kind == "convergence" and search.reduces(single(part) - ONE)
    if not is_stated and (lemma := _evaluated(search, part)):
        yield lemma


def _evaluated(search: Search, part: Letter) -> Lemma | None:
    whole = Integrand(*opened(part))
    with search.budget.at_most(search.budget.left * 3 // 4):
        integrator = _Integrator(search, range_point(*whole), 0)
        if known := integrator.solved(whole) or integrator.from_others(whole):
            return infer("integral_value", part, known)
    return None


class _Integrator:
    """Each method gives a lemma that says what an integral over the point's domain is, or else None."""

    def __init__(self, search: Search, point: Letter, depth: int) -> None:
        self.search, self.point, self.depth, self.domain = search, point, depth, domain_of(point)
        self.pointwise = Pointwise(search, point, _evaluated)
        learn_bounds(search, point)

    def solved(self, whole: Integrand) -> Lemma | None:
        body = on_range(*whole, self.point)
        if not body or self.depth > MAX_DEPTH:
            return None if body else self.pointwise.summed(body, [])
        if found := kink(self.search, whole):
            return self._around_kink(whole, *found)
        plain = self.pointwise.simplified(body)
        if any(self.point in each.leaves for each in self.search.within(body, "integral")):
            known = self._on_domain(body - plain.value) if plain.value else None
            return known and infer("integral_congruence", known, plain)
        if self.domain == UNIT_INTERVAL:
            known = self.pointwise.restated(antiderivatives.of_elementary(self.pointwise, whole), body)
            return known or self._in_logarithms(body) or self._in_exponentials(body)
        if known := self._term_by_term(body, plain):
            return known
        if self.domain == HALF_LINE:
            return tails.of_tail(self.pointwise, body, self._piece) or self._in_exponentials(body)
        return self._cut(whole, ZERO) if whole.x.shape.is_scalar else None

    def from_others(self, whole: Integrand) -> Lemma | None:
        """Take away multiples of other integrands. What is left must be zero, or have a closed form."""
        pointwise, body = self.pointwise, on_range(*whole, self.point)
        if joined := linearity.from_parts_of_range(pointwise, whole):
            return joined
        known = [*linearity.others(pointwise, whole), *antiderivatives.of_derivatives(pointwise, whole)]
        multiples, rest = linearity.eliminated(pointwise, body - pointwise.simplified(body).value, known)
        if not multiples:
            return None
        if found := pointwise.restated(pointwise.summed(body, multiples), body):
            return found
        last = self._on_domain(rest)
        return last and pointwise.restated(pointwise.summed(body, [*multiples, (ONE, last, ONE)]), body)

    def _deeper(self, point: Letter) -> _Integrator:
        return _Integrator(self.search, point, self.depth + 1)

    def _on_domain(self, body: Polynomial) -> Lemma | None:
        return self._deeper(self.point).solved(Integrand.on_domain(body, self.point))

    def _piece(self, piece: Integrand) -> Lemma | None:
        return self._deeper(range_point(*piece)).solved(piece)

    def _in_logarithms(self, body: Polynomial) -> Lemma | None:
        return euler.by_gamma_or_beta(
            Pointwise(self.search, self.point, _evaluated, in_logarithms=True), body
        )

    def _in_exponentials(self, body: Polynomial) -> Lemma | None:
        """Substitute u = log w over the half line, or u = −log t over the unit interval."""
        if not any(part.arguments[0] == single(self.point) for part in self.search.within(body, "log")):
            return None
        is_line = self.domain == HALF_LINE
        u = fresh_point(SPACE if is_line else HALF_LINE, SCALAR, body.leaves())
        place = exp(single(u) if is_line else -single(u))
        known = self._deeper(u).solved(Integrand.on_domain(place * at(body, self.point, place), u))
        pointwise = Pointwise(self.search, self.point, _evaluated, in_logarithms=True)
        return known and pointwise.restated(infer("integral_in_logarithm", known, self.point), body)

    def _cut(self, whole: Integrand, middle: Polynomial) -> Lemma | None:
        first = self._piece(whole._replace(upper=middle))
        second = first and self._piece(whole._replace(lower=middle))
        return second and infer("integral_joined", whole.letter, self.point, middle, first, second)

    def _around_kink(self, whole: Integrand, bars: Letter, inside: Polynomial) -> Lemma | None:
        """|g| is ±g, and step(g) is 1 or 0, where the linear function g keeps its sign."""
        place = position(self.point, whole.lower, whole.upper)
        for side in (inside, -inside) if self.domain != SPACE else ():
            sign = sign_on_range(self.search, at(side, whole.x, place), self.point)
            value, rule = (ONE, "step_one") if side is inside else (ZERO, "step_zero")
            value, rule = (value, rule) if bars.kind == "step" else (side, "root_of_square")
            if sign and (sign.is_strict or rule != "step_one"):
                plain = substituted(whole.body, {bars: value, whole.x: single(whole.x)})
                known = self._deeper(self.point).solved(whole._replace(body=plain))
                pointwise = Pointwise(self.search, self.point, _evaluated)
                if moved := sole_letter(at(single(bars), whole.x, place)):
                    pointwise.known[moved] = infer(rule, sign)
                return pointwise.restated(known, on_range(*whole, self.point))
        start = at(inside, whole.x, ZERO)
        middle = -start * pseudo_inverse(at(inside, whole.x, ONE) - start)
        return None if middle in (whole.lower, whole.upper) else self._cut(whole, middle)

    def _term_by_term(self, body: Polynomial, plain: Lemma) -> Lemma | None:
        """Terms that have the same exponential go together."""
        groups: dict[Word, Polynomial] = {}
        for (atoms, word), c in (body - plain.value).terms.items():
            key = tuple(atom for atom in atoms if atom.kind == "exp" and self.point in atom.leaves)
            term = from_terms(body.shape, {(atoms, word): c})
            groups[key] = groups[key] + term if key in groups else term
        method, multiples = self._half_line if self.domain == HALF_LINE else self._space, []
        for key, group in groups.items():
            if not (known := method(group, key[0].arguments[0] if key else ZERO)):
                return None
            multiples.append((ONE, known, ONE))
        return infer("integral_congruence", self.pointwise.summed(body, multiples), plain)

    def _space(self, body: Polynomial, exponent: Polynomial) -> Lemma | None:
        def by_halves(term: Polynomial) -> Lemma | None:
            is_line = self.point.shape.is_scalar
            return self._cut(Integrand.on_domain(term, self.point), ZERO) if is_line else None

        return normal.by_completing_the_square(self.pointwise, body, exponent, by_halves)

    def _half_line(self, body: Polynomial, exponent: Polynomial) -> Lemma | None:
        """A normal curve whose top is not at the end is cut at its top."""
        powers = coefficients(exponent, self.point) or []
        if len(powers) != 3 or not powers[1]:
            return self._in_logarithms(body)
        top, x = powers[1] * pseudo_inverse(powers[2].scaled(-2)), fresh_point(SPACE, SCALAR, body.leaves())
        centred = Integrand(at(body, self.point, single(x) + top), x, -top, None)
        return self.pointwise.restated(self._cut(centred, ZERO), body)
