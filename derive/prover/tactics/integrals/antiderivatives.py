"""Guesses at an antiderivative. The kernel differentiates the guess, so a wrong one only loses a proof."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice

from derive.kernel import (
    Letter,
    Polynomial,
    Rejected,
    Word,
    exp,
    from_terms,
    from_word,
    log,
    normal_cdf,
    pi,
    position,
    product,
    pseudo_inverse,
    root,
    single,
    slope,
    total,
    undifferentiated,
)
from derive.prover.engine.lemmas import Lemma, infer
from derive.prover.tactics.integrals.pieces import Integrand
from derive.prover.tactics.integrals.pointwise import (
    HALF,
    ONE,
    ZERO,
    Pointwise,
    at,
    coefficients,
    grouped,
    sign_on_range,
)

MAX_DEGREE = 24
MAX_GUESSES = 12


def of_elementary(pointwise: Pointwise, whole: Integrand) -> Lemma | None:
    guess = _antiderivative(whole.body, whole.x)
    return _of_slope(pointwise, whole._replace(body=guess)) if guess else None


def of_derivatives(pointwise: Pointwise, whole: Integrand) -> Iterator[Lemma]:
    """For each term u·f′, the integral of (u·f)′. With linearity, that is integration by parts."""
    guesses = list(dict.fromkeys(_one_order_down(whole.body, whole.x)))
    for guess in islice(guesses, MAX_GUESSES):  # which grows, for integration by parts twice
        if known := _of_slope(pointwise, whole._replace(body=guess)):
            yield known
            guesses += (
                new for new in _one_order_down(slope(guess, whole.x)[0], whole.x) if new not in guesses
            )


def _one_order_down(body: Polynomial, x: Letter) -> Iterator[Polynomial]:
    for atoms, word in grouped(body, x):
        factors = (*atoms, *word)
        for k, factor in enumerate(factors):
            for part in factor.word or (factor,):  # a gradient stands in an inner product
                if (
                    x in part.leaves
                    and (value := undifferentiated(part))
                    and (value.shape.is_scalar or not factor.word)
                ):
                    yield (
                        from_word(factors[:k])
                        * (value if part.base is part else value.T)
                        * from_word(factors[k + 1 :])
                    )


def _of_slope(pointwise: Pointwise, whole: Integrand) -> Lemma | None:
    """The integral of the body's derivative."""
    (guess, x, lower, upper), search, point = whole, pointwise.search, pointwise.point
    if lower is None or upper is None:
        return None
    facts: list[Lemma | None] = []
    with suppress(Rejected):  # the kernel cannot differentiate it
        for argument, may_be_negative in slope(guess, x)[1]:
            values = [at(argument, x, place) for place in (lower, position(point, lower, upper), upper)]
            for flip in (1, -1)[: 1 + may_be_negative]:
                found = [sign_on_range(search, value.scaled(flip), point) for value in values]
                if all(lemma and lemma.is_strict for lemma in found):
                    facts += found
                    search.learn(found[1])
                    break
            else:
                return None
        return infer("fundamental_theorem", guess, x, lower, upper, point, *facts)
    return None


def _antiderivative(body: Polynomial, x: Letter) -> Polynomial | None:
    parts = []
    for (atoms, word), factor in grouped(body, x).items():
        if any(x in part.leaves for part in word) or (found := _of_atoms(atoms, x)) is None:
            return None
        parts.append(factor * found * from_terms(body.shape, {((), word): 1}))
    return total(body.shape, parts)


def _of_atoms(atoms: Word, x: Letter) -> Polynomial | None:
    """Of xⁿ times exponentials, or times powers and logarithms of one linear function."""
    degree, others = atoms.count(x), [atom for atom in atoms if atom != x]
    if degree > MAX_DEGREE:
        return None
    if not others:
        return (single(x) ** (degree + 1)).scaled(Fraction(1, degree + 1))
    exponents = [_exponent(atom) for atom in others]
    if None not in exponents:
        exponent = total(ONE.shape, filter(None, exponents))
        if (linear := coefficients(exponent, x)) and len(linear) <= 3:
            return _with_exponential(degree, exponent, [*linear, ZERO, ZERO], x)
    return _with_linear_base(degree, others, x)


def _exponent(atom: Letter) -> Polynomial | None:
    if atom.kind == "pinv" and len(inner := [*atom.arguments[0].letters()]) == 1:
        is_plain = inner[0].kind == "exp" and atom.arguments[0] == single(inner[0])
        return -inner[0].arguments[0] if is_plain else None
    return atom.arguments[0] if atom.kind == "exp" else None


def _with_exponential(degree: int, exponent: Polynomial, linear: list[Polynomial], x: Letter) -> Polynomial:
    """By parts, one power of x at a time."""
    (c, b, a, *_), point, height = linear, single(x), exp(exponent)
    if not a and not b:
        return (height * point ** (degree + 1)).scaled(Fraction(1, degree + 1))
    if not a:
        found = pseudo_inverse(b) * height
        for k in range(1, degree + 1):
            found = pseudo_inverse(b) * (point**k * height - found.scaled(k))
        return found
    precision = a.scaled(-2)
    variance, scale = pseudo_inverse(precision), root(precision)
    top = exp(c + (b * b * variance).scaled(HALF))
    before, found = (
        ZERO,
        top * root(pi().scaled(2)) * pseudo_inverse(scale) * normal_cdf(scale * (point - b * variance)),
    )
    for k in range(degree):
        before, found = found, variance * (b * found + before.scaled(k) - point**k * height)
    return found


def _with_linear_base(degree: int, atoms: list[Letter], x: Letter) -> Polynomial | None:
    """xⁿ uʳ logᵏ u, for u = a + bx: expand xⁿ in powers of u."""
    factors = [_as_power(atom, x) for atom in atoms]
    known = [factor for factor in factors if factor]
    if len(known) < len(factors):
        return None
    base = next((u for u, _, logs in known if logs), known[0][0])
    linear = coefficients(base, x)
    if any(u != base for u, _, _ in known) or linear is None or len(linear) != 2:
        return None
    exponent, logs = total(ONE.shape, (r for _, r, _ in known)), sum(k for _, _, k in known)
    height = product(*(single(atom) for atom in atoms if atom.kind != "log"))
    step = pseudo_inverse(linear[1])
    in_base = coefficients(at(single(x) ** degree, x, step * (single(x) - linear[0])), x) or []
    found = ZERO
    for k, factor in enumerate(in_base):
        raised = exponent + ONE.scaled(k + 1)
        if not raised:
            part = (log(base) ** (logs + 1)).scaled(Fraction(1, logs + 1))
        else:
            part = whole = pseudo_inverse(raised) * height * base ** (k + 1)
            for j in range(1, logs + 1):
                part = whole * log(base) ** j - pseudo_inverse(raised) * part.scaled(j)
        found += factor * step * part
    return found


def _as_power(atom: Letter, x: Letter) -> tuple[Polynomial, Polynomial, int] | None:
    """u, r and k, if the atom is uʳ logᵏ u."""
    if len(atom.arguments) != 1:
        return None
    (of,) = atom.arguments
    inner = next(of.letters())
    match atom.kind:
        case "log":
            return of, ZERO, 1
        case "root":
            return of, ONE.scaled(HALF), 0
        case "pinv" if of == single(inner) and inner != x:
            found = _as_power(inner, x)
            return (found[0], -found[1], 0) if found and not found[2] else None
        case "pinv":
            return of, -ONE, 0
        case "exp" if len(groups := grouped(of, x)) == 1:
            (((atoms, _), exponent),) = groups.items()
            return (atoms[0].arguments[0], exponent, 0) if [a.kind for a in atoms] == ["log"] else None
    return None
