"""A polynomial times a normal curve, over a whole space."""

from __future__ import annotations

from collections.abc import Callable

from derive.kernel import Letter, Polynomial, exp, from_terms, from_word, pseudo_inverse, single
from derive.prover.engine.forms import sole_letter
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.tactics.integrals.pointwise import HALF, ONE, Pointwise, at, coefficients, grouped, over

ByHalves = Callable[[Polynomial], Lemma | None]  # the integral over the line, from those over its halves


def by_completing_the_square(
    pointwise: Pointwise, body: Polynomial, exponent: Polynomial, by_halves: ByHalves
) -> Lemma | None:
    """Each term of the body has the factor exp(exponent). Its top is moved to 0."""
    search, point = pointwise.search, pointwise.point
    if (form := _quadratic(exponent, point)) is None:
        return None
    precision, x = search.saturated(form[0]), single(point)
    if not (sign := pointwise.positive_constant(precision)):
        return None
    search.learn(sign)
    search.learn(infer("invertible", sign))
    mean = search.saturated(pseudo_inverse(precision) * form[1])
    moved, top = at(exponent, point, x + mean), search.saturated(at(exponent, point, mean))
    square = (x.T * precision * x).scaled(-HALF)
    if (height := sole_letter(exp(moved))) is None or not (same := search.equal(moved, top + square, 2)):
        return None
    completed = infer("congruence", "exp", moved, same) + infer("exp_sum", top, square)
    polynomial, multiples = over(at(body, point, x + mean), height), []
    for monomial, factor in grouped(polynomial, point).items():
        term = from_terms(body.shape, {monomial: 1})
        if not (known := _moment(pointwise, sign, term) or by_halves(term * exp(square))):
            return None
        multiples.append((factor * exp(top), known, ONE))
    centred = infer(
        "integral_congruence", pointwise.summed(body, multiples), completed.times(right=polynomial)
    )
    return pointwise.restated(infer("integral_shifted", centred, -mean), body)


def _moment(pointwise: Pointwise, precision: Lemma, term: Polynomial) -> Lemma | None:
    """The integral of a monomial of degree at most 2 against the centred curve."""
    point, (atoms, word) = pointwise.point, term.monomial
    x = single(point)

    def moment(order: int, left: Polynomial = ONE, right: Polynomial = ONE) -> Lemma:
        known = infer("normal_integral", point, precision, order)
        return pointwise.summed(left * (ONE, x, x * x.T)[order] * right, [(left, known, right)])

    if places := [k for k, part in enumerate(word) if point in part.leaves]:
        left, own, right = word[: places[0]], word[places[0] : places[-1] + 1], word[places[-1] + 1 :]
        if atoms or own not in ((point,), (point.T,), (point, point.T)):
            return None
        if own != (point.T,):
            return moment(len(own), from_word(left), from_word(right))
        known = infer("integral_transposed", moment(1, from_word(right).T))
        return pointwise.summed(term, [(from_word(left), known, ONE)])
    if len(atoms) > 2:
        return None
    if atoms.count(point) == len(atoms):
        known = moment(len(atoms))
    elif point.shape.is_scalar or (form := _quadratic(from_word(atoms), point)) is None:
        return None
    elif form[0]:  # xᵀWx = tr Wxxᵀ
        known = infer("integral_trace", moment(2, form[0].scaled(-HALF)))
    else:
        known = moment(1, form[1].T)
    return pointwise.summed(term, [(ONE, known, from_terms(term.shape, {((), word): 1}))])


def _quadratic(value: Polynomial, point: Letter) -> tuple[Polynomial, Polynomial] | None:
    """A and b, if the value is a constant plus bᵀx − xᵀAx/2 with a symmetric A."""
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
        elif rows:
            return None
    return square, row
