"""The trusted rules for kinks, sines and the largest entry, against floats; and the terms in print."""

import math
from random import Random

import pytest

import derive as D
from derive import Claim, language as L
from derive.kernel import AXIOMS, Proposition, Rejected, lower, single, subgoals
from derive.kernel.theories import selectors
from derive.language.printing.declaring import declarations
from verify import check
from verify.judge import certify

a, b, n = D.scalar("a"), D.scalar("b"), D.dimension("n")
x, i = D.vector("x", n), D.index("i", n)
_FLOATS = {
    "sin": math.sin,
    "cos": math.cos,
    "root": math.sqrt,
    "step": lambda t: float(t > 0),
    "pinv": lambda t: t and 1 / t,
}


def low(term):
    return lower(L.unfold(term, ()), ())


def value(polynomial, symbols):
    def of(atom):
        if atom.kind in _FLOATS:
            return _FLOATS[atom.kind](value(atom.arguments[0], symbols))
        return math.pi if atom.kind == "pi" else symbols[single(atom)]

    return sum(float(c) * math.prod(map(of, atoms)) for (atoms, _), c in polynomial.terms.items())


@pytest.mark.parametrize(
    ("rule", "count"),
    [
        ("sine_sum", 2),
        ("cosine_sum", 2),
        ("sine_odd", 1),
        ("cosine_even", 1),
        ("right_angle", 0),
        ("step_by_sign", 1),
    ],
)
def test_an_equation_holds_in_floats_and_fails_without_a_term(rule, count):
    rng, fact = Random(0), AXIOMS[rule].conclusion(*map(low, (2 * a - b, a * b)[:count]))
    points = [{low(a): rng.randint(-3, 3), low(b): rng.randint(-2, 2)} for _ in range(60)]
    assert all(abs(value(fact.zero, point)) < 1e-12 for point in points)
    first = min(fact.zero.terms)
    damaged = fact.zero.linear(L.SCALAR, lambda term: term.scaled(int(term.monomial != first)))
    assert any(abs(value(damaged, point)) > 1e-3 for point in points)


def test_the_largest_entry_bounds_each_and_is_one_of_them():
    top, position, other = (
        L.LargestEntry(x),
        selectors.index("i", L.Size.of("n")),
        selectors.index("j", L.Size.of("d")),
    )
    bound, attained = AXIOMS["largest_bound"].conclusion, AXIOMS["largest_attained"].conclusion
    assert bound(low(x), position) == Proposition("≥", low(top - x[i]))
    each = Proposition("≥", low(a - x[i] ** 3))
    assert attained(low(a - top**3), low(x), position, each) == Proposition("≥", low(a - top**3))
    for complaint, rule, arguments in (
        ("the position is none of this column", bound, (low(x), other)),
        ("the index is none of this column", attained, (low(a - top**3), low(x), other, each)),
        ("it is not shown for each entry", attained, (low(a - top), low(x), position, each)),
        ("the index is in use", attained, (low(x[i] - top), low(x), position, Proposition("≥", low(a - a)))),
    ):
        with pytest.raises(Rejected, match=complaint):
            rule(*arguments)


def test_a_split_covers_both_sides_and_needs_a_fixed_value():
    claim, both = Claim(abs(a) >= b), (L.number(1), L.number(-1))
    assert [each.given for each in subgoals(claim, "dichotomy", (a,))] == [(a > 0,), (a <= 0,)]
    cases = subgoals(claim, "absolute_value", (abs(a), *both))
    assert [(each.statement, *each.given) for each in cases] == [(a >= b, a >= 0), (-a >= b, a <= 0)]
    assert subgoals(claim, "absolute_value", (abs(a), both[0]))[0] == Claim(a >= 0)
    for varying, at in ((Claim(abs(a) >= b, (D.random(a),)), a), (Claim(abs(x[i]) >= b), x[i])):
        for rule, arguments in (("dichotomy", (at,)), ("absolute_value", (abs(at), *both))):
            with pytest.raises(Rejected, match="the value varies"):
                subgoals(varying, rule, arguments)


@pytest.mark.parametrize(
    "written",
    [
        r"\operatorname{sigmoid}(x)",
        r"\tanh^3(x)",
        r"\frac{e^{x}}{1 + e^{x}}",
        r"x \odot \mathbb{1}\{x > 0\}",
        r"\operatorname{sign}(x) \odot \max(|x| - a, 0)",
        r"\operatorname{softmax}(x)_i",
        r"\|x\|_\infty + \|x\|_3",
        r"\max_i x_i - \min_i x_i",
        r"\begin{cases} a & a > 1 \\ 1 & |a| \le 1 \\ -a & \text{else} \end{cases}",
    ],
)
def test_what_is_printed_reads_as_the_same_term(written):
    given = [r"x \in \mathbb{R}^n", r"a \in \mathbb{R}"]
    term = check(f"{written} = {written}", given=given).steps[0].claim.statement.lhs
    assert not any(isinstance(part, L.Symbol) and part.name not in "xast" for part in term.parts)
    again = check(f"{D.latex(term)} = {written}", given=given).steps[0]
    assert again.verdict == "proved"


def test_only_what_the_author_wrote_is_declared():
    s = D.scalar("s")
    claim = Claim(D.equal(D.tanh(s * x), -D.tanh(-s * x)))
    assert declarations(claim) == (r"s \in \mathbb{R}", r"x \in \mathbb{R}^n")


def test_sympy_computes_the_scalar_functions():
    term = D.sigmoid(a) + D.relu(-a) + D.sin(a) + D.sign(a) + D.cases((1, a > 1), otherwise=2)
    found = float(D.to_sympy(term).subs(D.to_sympy(a), -0.5))
    assert found == pytest.approx(1 / (1 + math.exp(0.5)) + 0.5 + math.sin(-0.5) - 1 + 2)


def test_bad_arguments_are_refused():
    for build in (
        lambda: D.p_norm(D.matrix("A", n, n), 1),
        lambda: D.p_norm(x, 0),
        lambda: D.softmax(x.T),
        lambda: D.cases((x, a > 0), otherwise=a),
        lambda: D.cases(a),
        lambda: D.maximum(x, D.vector("z", 2)),
        lambda: D.entrywise(math.sin, x),
    ):
        with pytest.raises(D.LanguageError):
            build()


def test_a_case_counts_in_an_integral_only_where_it_applies():
    area = L.Integral.between(D.cases((a, a > 0)), a, L.number(-1), L.number(1))
    assert certify(Claim(D.equal(2 * area, 1))).is_proved
    assert not certify(Claim(D.equal(area, 0)), 2_000).is_proved


def test_the_nuclear_norm_of_a_column_has_a_kink_at_zero():
    assert L.provisos(D.gradient(D.nuclear_norm(x), x)) == (L.relation(x, "≠", 0),)
    assert L.provisos(D.nuclear_norm(x)) == ()
