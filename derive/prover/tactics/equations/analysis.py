"""Equations between powers, logarithms and exponentials."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import cast

from derive.kernel import (
    Letter,
    Polynomial,
    Word,
    constant,
    content,
    from_terms,
    from_word,
    pseudo_inverse,
    single,
)
from derive.language import SCALAR, Size
from derive.prover.engine.forms import is_letter, without
from derive.prover.engine.lemmas import Lemma, infer, trivial
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.inverses import invertibility
from derive.prover.tactics.equations.roots import prime_factors

MAX_MULTIPLE = 12


def congruent(search: Search, part: Letter) -> Iterator[Lemma]:
    """A function of a polynomial is that function of its normal form."""
    (argument,) = part.arguments
    if (step := search.rewritten(argument)).uses:
        if part.kind == "power":
            yield infer("power_congruence", argument, step.lemma, part.label)
        else:
            yield infer("congruence", part.kind, argument, step.lemma)


def of_power(search: Search, part: Letter) -> Iterator[Lemma | None]:
    (base,), size = part.arguments, cast(Size, part.label)
    if not base.shape.is_scalar:
        yield infer("power_commutes", base, size)
    elif is_letter(base, "pinv") and (unit := search.reduces(invertibility(base))):
        other = pseudo_inverse(base)
        yield infer("power_congruence", base * other, unit, size) - infer("power_product", base, other, size)


def powers_as_exponentials(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    if search.known("exp") or search.known("log"):
        for part in search.within(goal, "power"):
            if part.shape.is_scalar and (sign := signs.positive(search, part.arguments[0])):
                yield infer("power_as_exp", sign, part.label)


def of_exp(search: Search, part: Letter) -> Iterator[Lemma | None]:
    """Split the exponent down to one monomial with coefficient 1/q."""
    (argument,) = part.arguments
    monomial, c = next(iter(argument.terms.items()))
    term = from_terms(SCALAR, {monomial: c})
    step = from_terms(SCALAR, {monomial: Fraction(1, c.denominator) if c.denominator > 1 else 1})
    if len(argument) > 1:
        yield infer("exp_sum", term, argument - term)
    elif c < 0:
        yield infer("exp_sum", term, -term)
    elif 1 < c.numerator <= MAX_MULTIPLE:
        yield infer("exp_sum", step, term - step)
    elif 1 < c.denominator <= MAX_MULTIPLE:
        yield from (infer("exp_sum", step, step.scaled(k)) for k in range(1, c.denominator))
        yield _as_root(search, argument) if c.denominator == 2 else None
    elif is_letter(argument, "log"):
        sign = signs.positive(search, monomial[0][0].arguments[0], effort=1)
        yield sign and infer("exp_of_log", sign)
    yield infer("invertible", infer("exp_sign", argument))


def _as_root(search: Search, half: Polynomial) -> Lemma | None:
    """exp(½ log a) = √a."""
    if not is_letter(whole := half.scaled(2), "log"):
        return None
    if not (sign := signs.positive(search, whole.monomial[0][0].arguments[0], effort=1)):
        return None
    square = infer("exp_sum", half, half) - infer("exp_of_log", sign)
    return infer("congruence", "root", sign.value, square) + infer("root_of_square", infer("exp_sign", half))


def of_log(search: Search, part: Letter) -> Iterator[Lemma | None]:
    """Split off the factors that are positive."""
    (argument,) = part.arguments
    if not argument:
        return
    number, atoms, _ = content(argument)
    factors = [constant(p) for p in prime_factors(abs(number.numerator))]
    factors += [constant(Fraction(1, p)) for p in prime_factors(number.denominator)]
    factors += [single(atom) ** k for atom in dict.fromkeys(atoms) for k in (1, 2) if k <= atoms.count(atom)]
    factors += [-single(atom) for atom in dict.fromkeys(atoms) if atom.kind == "pinv"]  # as in 1/(1 − p)
    for factor in factors:
        if factor != argument and (first := signs.positive(search, factor, effort=1)):
            cofactor = _cofactor(argument, factor)
            if second := signs.positive(search, cofactor, effort=1):
                yield infer("log_product", first, second)
                return
    if is_letter(argument, "exp"):
        yield infer("log_of_exp", *atoms[0].arguments)
    elif is_letter(argument, "power") and (base := signs.positive(search, atoms[0].arguments[0])):
        as_exp = infer("power_as_exp", base, atoms[0].label)
        (exponential,) = (argument - as_exp.value).letters()
        yield infer("congruence", "log", argument, as_exp) + infer("log_of_exp", *exponential.arguments)
    elif (
        is_letter(argument, "pinv")
        or is_letter(-argument, "pinv")
        or argument == constant(Fraction(1, number.denominator))
    ):
        yield _log_of_product(search, argument, pseudo_inverse(argument))
    elif is_letter(argument, "root"):
        yield _log_of_product(search, argument, argument)


def _cofactor(argument: Polynomial, factor: Polynomial) -> Polynomial:
    ((taken, _), number), *_ = factor.terms.items()
    terms = {(without(atoms, taken) or (), word): c for (atoms, word), c in argument.terms.items()}
    return from_terms(SCALAR, terms).scaled(1 / Fraction(number))


def _log_of_product(search: Search, left: Polynomial, right: Polynomial) -> Lemma | None:
    first, second = signs.positive(search, left, effort=1), signs.positive(search, right, effort=1)
    return first and second and infer("log_product", first, second)


def logs_of_rules(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The logarithm of both sides of each scalar rule about what stands under a logarithm."""
    if not search.within(goal, "log"):
        return
    wanted = {part for outer in search.known("log") for part in outer.arguments[0].letters()}
    for rule in list(search.system.rules):
        mentioned: Word = (*rule.atoms, *(atom for (atoms, _), _ in rule.tail for atom in atoms))
        is_binomial = not rule.word and len(rule.tail) == 1
        if is_binomial and wanted.intersection(mentioned) and search.first_time("log", rule):
            yield infer("congruence", "log", from_word(rule.atoms), rule.lemma)


def by_exponentials(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """To show that whole multiples of logarithms cancel, compare the products of their arguments."""
    terms = [(atoms, c) for (atoms, _), c in goal.terms.items()]
    if not goal.shape.is_scalar or any([atom.kind for atom in atoms] != ["log"] for atoms, _ in terms):
        return None
    scale = Fraction(max(c.denominator for _, c in terms))
    products = []
    for direction in (1, -1):
        running, lemma = infer("positive_number", 1, SCALAR.rows), trivial(SCALAR)
        for (atom,), c in terms:
            times = direction * c * scale
            sign = signs.positive(search, atom.arguments[0], effort=1)
            if times.denominator > 1 or times > MAX_MULTIPLE or not sign:
                return None
            for _ in range(times.numerator):
                lemma += infer("log_product", running, sign)
                running = infer("scaled", running, sign)
        products.append((running.value, lemma))
    (left, left_logs), (right, right_logs) = products
    same = search.equal(left, right, max(effort, 1))
    return same and (infer("congruence", "log", left, same) - left_logs + right_logs).scaled(1 / scale)
