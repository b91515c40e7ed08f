"""Integrands that a substitution of a power makes those of Γ or B."""

from __future__ import annotations

from derive.kernel import (
    HALF_LINE,
    Polynomial,
    Word,
    domain_of,
    exp,
    from_terms,
    from_word,
    log,
    pseudo_inverse,
    single,
    total,
)
from derive.language import SCALAR
from derive.prover.engine.forms import sole_letter
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.tactics.integrals.pointwise import (
    ONE,
    ZERO,
    Pointwise,
    body_of,
    coefficients,
    grouped,
    reciprocal,
)

_Powers = dict[Word, Polynomial]  # the constant before each part of an exponent


def by_gamma_or_beta(pointwise: Pointwise, body: Polynomial) -> Lemma | None:
    """Each term is written as one exponential, whose exponent tells the integral. `in_logarithms` is set."""
    point, lemma, multiples = pointwise.point, pointwise.simplified(body), []
    for (atoms, word), factor in grouped(body - lemma.value, point).items():
        if [atom.kind for atom in atoms] not in ([], ["exp"]) or any(point in part.leaves for part in word):
            return None
        exponent = atoms[0].arguments[0] if atoms else ZERO
        powers = {part: c for (part, _), c in grouped(exponent, point).items()}
        known = (_on_half_line if domain_of(point) == HALF_LINE else _beta)(pointwise, powers)
        if not (known := known and _fitted(pointwise, known, exponent)):
            return None
        multiples.append((factor, known, from_terms(body.shape, {((), word): 1})))
    return infer("integral_congruence", pointwise.summed(body, multiples), lemma)


def _beta(pointwise: Pointwise, powers: _Powers) -> Lemma | None:
    t = single(pointwise.point)
    degrees = [powers.pop(log(base).monomial[0], ZERO) for base in (t, ONE - t)]
    shapes = [] if powers else [pointwise.positive_constant(degree + ONE) for degree in degrees]
    return infer("beta_integral", pointwise.point, *shapes) if shapes and all(shapes) else None


def _on_half_line(pointwise: Pointwise, powers: _Powers) -> Lemma | None:
    """For wˢ⁻¹ exp(−c wᵏ), or wˢ⁻¹ (c + r wᵏ)⁻ᵐ."""
    point = pointwise.point
    logarithm = log(single(point)).monomial[0]
    shape = powers.pop(logarithm, ZERO) + ONE
    if [[atom.kind for atom in atoms] for atoms in powers] not in ([["exp"]], [["log"]]):
        return None
    (((atom,), rate),) = powers.items()
    if atom.kind == "log":
        return _algebraic(pointwise, shape, atom.arguments[0], -rate)
    inner = grouped(atom.arguments[0], point)
    if list(inner) != [(logarithm, ())] or not (scale := pointwise.positive_constant(-rate)):
        return None
    k = inner[logarithm, ()]
    sign = pointwise.positive_constant(shape * pseudo_inverse(k))
    return sign and _stretched(pointwise, infer("gamma_integral", point, sign), scale, k)


def _stretched(pointwise: Pointwise, known: Lemma, scale: Lemma, k: Polynomial) -> Lemma | None:
    """By the substitution u = c wᵏ, for the c that `scale` shows to be positive."""
    pointwise.search.learn(infer("exp_of_log", scale))
    size = pointwise.positive_constant(k) or pointwise.positive_constant(-k)
    return size and infer("integral_stretched", known, log(scale.value), k, size)


def _algebraic(pointwise: Pointwise, shape: Polynomial, base: Polynomial, depth: Polynomial) -> Lemma | None:
    """For wˢ⁻¹ over a power of the base c + r wᵏ."""
    point, positive = pointwise.point, pointwise.positive_constant
    powers = coefficients(base, point) or []
    if len(powers) < 2 or any(powers[1:-1]):
        return None
    k, ratio = ONE.scaled(len(powers) - 1), powers[-1] * pseudo_inverse(powers[0])
    first = shape * pseudo_inverse(k)
    left, right, start, scale = map(positive, (first, depth - first, powers[0], ratio))
    if not (left and right and start and scale):
        return None
    known = _stretched(pointwise, infer("beta_integral", point, left, right), scale, k)
    # Its integrand holds log(1 + u), which is log(base) − log c.
    stretched = log(ratio) + k * log(single(point))
    rest = infer("added", infer("positive_number", 1, SCALAR.rows), infer("exp_sign", stretched))
    same, own = pointwise.vanishes(powers[0] * rest.value - base), sole_letter(log(ONE + exp(stretched)))
    if not (same and own):
        return None
    split = infer("log_product", start, rest)
    pointwise.known[own] = infer("congruence", "log", powers[0] * rest.value, same) - split
    return known


def _fitted(pointwise: Pointwise, known: Lemma, exponent: Polynomial) -> Lemma | None:
    """The integral of exp(exponent), if the known integrand is a constant multiple of that."""
    search, plain = pointwise.search, pointwise.simplified(body_of(known))
    if len(groups := grouped(body_of(known) - plain.value, pointwise.point)) != 1:
        return None
    (((atoms, _), factor),) = groups.items()
    same = search.equal(exponent, total(SCALAR, (atom.arguments[0] for atom in atoms)), 2)
    if not same or (inverse := reciprocal(search, factor)) is None:
        return None
    if not (unit := search.vanishes(factor * inverse - ONE)):
        return None
    scaled = pointwise.summed(ONE, [(inverse, infer("integral_congruence", known, -plain), ONE)])
    gap = infer("congruence", "exp", exponent, same) - unit.times(from_word(atoms))
    return infer("integral_congruence", scaled, gap)
