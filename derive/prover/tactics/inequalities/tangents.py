"""The tangent log det P ≤ tr P − n, and the inequalities for logarithms and determinants that it gives."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations

from derive.kernel import Polynomial, determinant, from_word, pseudo_inverse, root, single
from derive.prover.engine.forms import terms_of
from derive.prover.engine.lemmas import Lemma, infer, with_mean
from derive.prover.engine.search import Search
from derive.prover.tactics import signs
from derive.prover.tactics.equations.determinants import product_rule, reciprocal_rule

MAX_RATIOS = 12
MAX_MATRIX_RATIOS = 6


def of_logarithms(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """Tangents at the arguments of logarithms, at exponentials, and at their ratios and reciprocals."""
    scalars = [part.arguments[0] for part in search.within(goal, "log")]
    scalars += [single(part) for part in search.within(goal, "exp")]
    matrices = [part.arguments[0] for part in search.within(goal, "det")] if scalars else []
    points = [*scalars, *matrices]
    points += map(pseudo_inverse, [*scalars, *matrices])
    points += [a * pseudo_inverse(b) for a, b in islice(permutations(scalars, 2), MAX_RATIOS)]
    tangents = [infer("log_tangent", sign) for point in points if (sign := signs.positive(search, point, 1))]
    for left, right in _products(matrices):
        if (outer := signs.positive(search, left)) and (inner := signs.positive(search, right)):
            tangents.append(_at_product(outer, inner))
    for tangent in tangents:
        yield from with_mean(tangent)
        indices = sorted(leaf for leaf in tangent.value.leaves() - goal.leaves() if leaf.kind == "index")
        if len(indices) == 1 and search.within(tangent.value, "exp"):
            yield infer("summed", tangent, *indices)


def _products(matrices: list[Polynomial]) -> Iterator[tuple[Polynomial, Polynomial]]:
    """The factors of each ratio of two matrices, and of each matrix that is a product."""
    for a, b in islice(permutations(matrices, 2), MAX_MATRIX_RATIOS):
        if a.shape == b.shape:
            yield pseudo_inverse(a), b
    for matrix in matrices:
        for (atoms, word), c in matrix.terms.items() if len(matrix) == 1 else ():
            if len(word) > 1 and word[0].shape.is_square:
                yield single(word[0]), (from_word(atoms) * from_word(word[1:])).scaled(c)


def _at_product(outer: Lemma, inner: Lemma) -> Lemma:
    """From P, Q > 0: log(det P det Q) ≤ tr PQ − n. It is the tangent at √P Q √P, with the roots cancelled."""
    half, squared, q = root(outer.value), infer("root_squared", outer), inner.value
    unit = infer("two_sided", half, pseudo_inverse(half), infer("invertible", signs.root_sign(outer)))
    tangent = infer("log_tangent", infer("strict_sandwich", inner, half, pseudo_inverse(half), unit))
    halves = infer("congruence", "det", half * half, squared) - product_rule(half, half)
    factored = product_rule(half, q, half) + halves.times(determinant(q))
    logs = infer("congruence", "log", determinant(half * q * half), factored)
    return infer("added", tangent, logs, -infer("traced", squared.times(q)))


def of_ordered_matrices(search: Search, goal: Polynomial) -> Iterator[Lemma]:
    """From A ≥ B > 0: det A ≥ det B. B is another matrix in the goal, or a term cI of A."""
    forms = goal, search.normal(goal)
    matrices = list(dict.fromkeys(part.arguments[0] for form in forms for part in search.within(form, "det")))
    pairs = [*permutations(matrices, 2)]
    pairs += [(m, term) for m in matrices for term in terms_of(m) if term != m and not term.monomial[1]]
    for larger, smaller in pairs[:MAX_RATIOS]:
        sign = signs.positive(search, smaller, 1) if larger.shape == smaller.shape else None
        if sign and (gap := signs.try_nonnegative(search, larger - smaller, 2)):
            yield from _determinant_grows(sign, gap)


def _determinant_grows(sign: Lemma, gap: Lemma) -> Iterator[Lemma]:
    """With a = det A and b = det B: tr A⁻¹B ≤ n gives log a/b ≥ 0, and the tangent at a/b gives a ≥ b."""
    whole = infer("added", gap, sign)
    inverse, regular = signs.of_inverse(whole), infer("invertible", whole)
    a, b = infer("det_sign", whole), infer("det_sign", sign)
    ratio, other = infer("scaled", a, signs.of_inverse(b)), infer("scaled", infer("det_sign", inverse), b)
    one = reciprocal_rule(whole.value, regular).times(b.value * pseudo_inverse(b.value)) + infer(
        "invertible", b
    )
    logs = infer("congruence", "log", ratio.value * other.value, one) - infer("log_product", ratio, other)
    traces = signs.trace_of_product(inverse, gap), -infer("traced", regular)
    logarithm = infer("added", _at_product(inverse, sign), *traces, logs)
    yield logarithm
    above_one = infer("added", logarithm, infer("log_tangent", ratio))
    yield infer("added", infer("scaled", b, above_one), -infer("invertible", b).times(a.value))
