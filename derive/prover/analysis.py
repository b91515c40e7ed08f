"""Equations between roots, powers, logarithms and exponentials."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, permutations
from math import isqrt
from typing import cast

from sympy import factorint

from derive.kernel.functions import content, pseudo_inverse, root
from derive.kernel.polynomials import Letter, Polynomial, Word, constant, product, single, spelt
from derive.language import SCALAR, Size
from derive.prover import signs
from derive.prover.inverses import both_sides, solved_for
from derive.prover.lemmas import Lemma, infer
from derive.prover.search import Search

MAX_MULTIPLE = 12
MAX_TRIAL_DIVISOR = 1_000


def congruent(search: Search, part: Letter) -> Iterator[Lemma]:
    """A function of a polynomial is that function of its normal form."""
    (argument,) = part.arguments
    rest, lemma = search.normal(argument)
    if rest is not argument:
        if part.kind == "power":
            yield infer("power_congruence", argument, lemma, part.label)
        else:
            yield infer("congruence", part.kind, argument, lemma)


def of_root(search: Search, part: Letter) -> Iterator[Lemma | None]:
    (matrix,) = part.arguments
    if not (sign := signs.nonnegative(search, matrix, effort=1)):
        return
    yield infer("root_squared", sign)
    if sign.is_strict and not matrix.shape.is_scalar:
        yield from both_sides(single(part), infer("invertible", signs.root_sign(sign)))
    for candidate in _root_candidates(search, matrix):
        if candidate != single(part):
            yield verified_root(search, matrix, candidate, 0)


def _root_candidates(search: Search, matrix: Polynomial) -> Iterator[Polynomial]:
    """The root taken factor by factor."""
    number, atoms, rest = content(matrix)
    if number < 0:
        return
    whole = number.numerator * number.denominator
    outside = product(*(constant(p ** (k // 2)) for p, k in _factors(whole).items()))
    inside = [constant(p) for p, k in _factors(whole).items() if k % 2]
    pairs, odd = [], []
    for atom, times in Counter(atoms).items():
        is_signed = signs.nonnegative(search, single(atom))
        pairs += [single(atom) if is_signed else root(single(atom) ** 2)] * (times // 2)
        odd += [single(atom)] * (times % 2)
    word = rest.monomial[1] if len(rest.terms) == 1 else ()
    half = word[: len(word) // 2]
    last = spelt(half) if word and word == half + half else _root_of_factor(rest)
    scale = outside.scaled(Fraction(1, number.denominator))
    yield product(scale, *pairs, *map(_root_of_factor, inside + odd), last)


def _root_of_factor(factor: Polynomial) -> Polynomial:
    is_inverse = len(factor.terms) == 1 and [part.kind for part in factor.letters()] == ["pinv"]
    return pseudo_inverse(root(pseudo_inverse(factor))) if is_inverse else root(factor)


def _factors(whole: int) -> dict[int, int]:
    if isqrt(whole) ** 2 == whole and whole > MAX_TRIAL_DIVISOR:
        return {p: 2 * k for p, k in _factors(isqrt(whole)).items()}
    options = {"limit": MAX_TRIAL_DIVISOR, "use_rho": False, "use_pm1": False, "use_ecm": False}
    return {int(p): int(k) for p, k in factorint(whole, **options).items()}


def verified_root(search: Search, matrix: Polynomial, candidate: Polynomial, effort: int) -> Lemma | None:
    """The lemma that the candidate is the root: it is nonnegative, and its square is the matrix."""
    squares = search.equal(matrix, candidate**2, effort)
    sign = squares and signs.nonnegative(search, candidate, effort=effort + 1)
    return sign and infer("congruence", "root", matrix, squares) + infer("root_of_square", sign)


def commuting_roots(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Move a root through a short word that its matrix moves through."""
    roots = [part for part in search.within(goal, "root") if not part.shape.is_scalar]
    letters = (
        [single(side) for part in search.letters for side in dict.fromkeys((part, part.T))] if roots else []
    )
    halves = [single(part) for part in roots]
    for first, second in combinations_with_replacement(roots[:4], 2):
        (p,), (q,) = first.arguments, second.arguments
        words = [[part] for part in letters] + [
            [a, b] for a, b in permutations(halves, 2) if first is not second
        ]
        for word in (word for word in words if all(part.shape == word[0].shape for part in word)):
            between = product(*word)
            if between.shape != (p.shape.rows, q.shape.rows) or between == single(first):
                continue
            lemma = search.reduces(p * between - between * q)
            if lemma and (left := signs.nonnegative(search, p)) and (right := signs.nonnegative(search, q)):
                moved = infer("root_commutes", left, right, between, lemma)
                yield moved
                if first is not second:
                    yield infer("traced", moved.times(right=product(*map(pseudo_inverse, word[::-1]))))


def guessed_roots(search: Search, goal: Polynomial) -> Iterator[Lemma | None]:
    for part in search.within(goal, "root"):
        (matrix,) = part.arguments
        if not search.reduces(single(part) ** 2 - matrix) and search.first_time("radicand", part):
            sign = signs.nonnegative(search, matrix, effort=2)
            yield sign and infer("root_squared", sign)
        for candidate in _root_candidates(search, matrix):
            if candidate != single(part) and search.first_time("root", part):
                yield verified_root(search, matrix, candidate, 1)


def by_root_uniqueness(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    for part, candidate in list(solved_for(goal, "root"))[:2]:
        if lemma := verified_root(search, part.arguments[0], candidate, effort):
            search.learn(lemma)
            return search.vanishes(goal)
    return None


def by_squaring(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """Nonnegative sides with equal squares are equal."""
    if not goal.shape.is_square or not any(part.kind in ("root", "exp") for part in goal.letters()):
        return None
    left, right = signs.sides(goal)
    squares = search.equal(left**2, right**2, effort)
    first = squares and signs.nonnegative(search, left, effort=1)
    second = first and signs.nonnegative(search, right, effort=1)
    if not (squares and first and second):
        return None
    roots = infer("congruence", "root", left**2, squares)
    return roots - infer("root_of_square", first) + infer("root_of_square", second)


def of_power(search: Search, part: Letter) -> Iterator[Lemma | None]:
    (base,), size = part.arguments, cast(Size, part.label)
    if not base.shape.is_scalar:
        yield infer("power_commutes", base, size)
    elif [inner.kind for inner in base.letters()] == ["pinv"] and len(base.terms) == 1:
        other = pseudo_inverse(base)
        if unit := search.reduces(base * other - constant(1)):
            yield infer("power_congruence", base * other, unit, size) - infer(
                "power_product", base, other, size
            )


def powers_as_exponentials(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    if search.known("exp") or search.known("log"):
        for part in search.within(goal, "power"):
            if part.shape.is_scalar and (sign := signs.positive(search, part.arguments[0])):
                yield infer("power_as_exp", sign, part.label)


def of_exp(search: Search, part: Letter) -> Iterator[Lemma | None]:
    """Split the exponent down to one monomial with coefficient 1/q."""
    (argument,) = part.arguments
    monomial, c = next(iter(argument.terms.items()))
    term = Polynomial(SCALAR, {monomial: c})
    step = Polynomial(SCALAR, {monomial: Fraction(1, c.denominator) if c.denominator > 1 else 1})
    if len(argument.terms) > 1:
        yield infer("exp_sum", term, argument - term)
    elif c < 0:
        yield infer("exp_sum", term, -term)
    elif 1 < c.numerator <= MAX_MULTIPLE:
        yield infer("exp_sum", step, term - step)
    elif 1 < c.denominator <= MAX_MULTIPLE:
        yield from (infer("exp_sum", step, step.scaled(k)) for k in range(1, c.denominator))
    elif [inner.kind for inner in argument.letters()] == ["log"] and c == 1:
        sign = signs.positive(search, monomial[0][0].arguments[0], effort=1)
        yield sign and infer("exp_of_log", sign)
    yield infer("invertible", infer("exp_sign", argument))


def of_log(search: Search, part: Letter) -> Iterator[Lemma | None]:
    """Split off the factors that are positive."""
    (argument,) = part.arguments
    if not argument:
        return
    number, atoms, _ = content(argument)
    factors = [constant(p) for p in _factors(abs(number.numerator))]
    factors += [constant(Fraction(1, p)) for p in _factors(number.denominator)]
    factors += [single(atom) ** k for atom in dict.fromkeys(atoms) for k in (1, 2) if k <= atoms.count(atom)]
    for factor in factors:
        if factor != argument and (first := signs.positive(search, factor, effort=1)):
            cofactor = _cofactor(argument, factor)
            if second := signs.positive(search, cofactor, effort=1):
                yield infer("log_product", first, second)
                return
    kinds = [inner.kind for inner in argument.letters()]
    if len(argument.terms) == 1 and (kinds, number) == (["exp"], 1):
        yield infer("log_of_exp", atoms[0].arguments[0])
    elif len(argument.terms) == 1 and (kinds, number) == (["power"], 1):
        if base := signs.positive(search, atoms[0].arguments[0]):
            as_exp = infer("power_as_exp", base, atoms[0].label)
            (exponential,) = (argument - as_exp.value).letters()
            yield infer("congruence", "log", argument, as_exp) + infer("log_of_exp", exponential.arguments[0])
    elif len(argument.terms) == 1 and (
        (kinds, number) == (["pinv"], 1) or (not kinds and number.numerator == 1)
    ):
        yield _log_of_product(search, argument, pseudo_inverse(argument))
    elif len(argument.terms) == 1 and (kinds, number) == (["root"], 1):
        yield _log_of_product(search, argument, argument)


def _cofactor(argument: Polynomial, factor: Polynomial) -> Polynomial:
    (taken, _), number = next(iter(factor.terms.items()))
    terms = {
        (tuple(sorted((Counter(a) - Counter(taken)).elements())), w): c
        for (a, w), c in argument.terms.items()
    }
    return Polynomial(SCALAR, terms).scaled(1 / Fraction(number))


def _log_of_product(search: Search, left: Polynomial, right: Polynomial) -> Lemma | None:
    first, second = signs.positive(search, left, effort=1), signs.positive(search, right, effort=1)
    return first and second and infer("log_product", first, second)


def logs_of_rules(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """The logarithm of both sides of each scalar rule about what stands under a logarithm."""
    wanted = {part for outer in search.known("log") for part in outer.arguments[0].letters()}
    for rule in list(search.system.rules) if search.within(goal, "log") else ():
        mentioned: Word = (*rule.atoms, *(atom for (atoms, _), _ in rule.tail for atom in atoms))
        if (
            not rule.word
            and len(rule.tail) == 1
            and wanted.intersection(mentioned)
            and search.first_time("log", rule)
        ):
            yield infer("congruence", "log", spelt(rule.atoms), rule.lemma)


def by_exponentials(search: Search, goal: Polynomial, effort: int) -> Lemma | None:
    """To show that whole multiples of logarithms cancel, compare the products of their arguments."""
    terms = [(atoms, c) for (atoms, _), c in goal.terms.items()]
    if not goal.shape.is_scalar or any([atom.kind for atom in atoms] != ["log"] for atoms, _ in terms):
        return None
    scale = Fraction(max(c.denominator for _, c in terms))
    sides = []
    for direction in (1, -1):
        running, lemma = infer("positive_number", 1, SCALAR.rows), infer("combination", *SCALAR)
        for (atom,), c in terms:
            times = direction * c * scale
            sign = signs.positive(search, atom.arguments[0], effort=1)
            if times.denominator > 1 or times > MAX_MULTIPLE or not sign:
                return None
            for _ in range(times.numerator):
                lemma += infer("log_product", running, sign)
                running = infer("scaled", running, sign)
        sides.append((running.value, lemma))
    (left, left_logs), (right, right_logs) = sides
    same = search.equal(left, right, max(effort, 1))
    return same and (infer("congruence", "log", left, same) - left_logs + right_logs).scaled(1 / scale)
