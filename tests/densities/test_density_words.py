"""The Python words for densities, each with a false twin."""

from fractions import Fraction

import pytest

import derive as D
from derive.language.printing import latex
from verify.judge import judge
from verify.numeric import confirms
from verify.walk.mathml import inline

x, m, s, t = map(D.scalar, "xmst")
POSITIVE = (s > 0, t > 0)
z = D.index("z", D.dimension("K"))


def verdict(statement, given=POSITIVE):
    return judge(D.Claim(statement, given)).verdict


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        (D.entropy(D.law("normal", m, s)), (1 + D.log(2 * D.pi * s)) / 2),
        (D.entropy(D.law("exponential", s)), 1 - D.log(s)),
        (D.entropy(D.law("Laplace", m, s)), 1 + D.log(2 * s)),
        (D.entropy(D.law("Bernoulli", D.frac(1, 2))), D.log(2)),
        (D.divergence(D.law("exponential", s), D.law("exponential", t)), D.log(s / t) + t / s - 1),
    ],
    ids=str,
)
def test_a_measure_has_its_closed_form(measure, value):
    assert verdict(D.equal(measure, value)) == "proved"
    assert verdict(D.equal(measure, value + 1)) == "refuted"


@pytest.mark.parametrize("relate", [D.proportional, D.equal_up_to_constant])
def test_a_constant_may_hold_all_but_the_variables(relate):
    bell, kernel = D.density(D.law("normal", m, s), x), -((x - m) ** 2) / (2 * s)
    sides = (bell, D.exp(kernel)) if relate is D.proportional else (D.log(bell), kernel)
    assert verdict(relate(*sides, x, m)) == "proved"
    assert verdict(relate(*sides, s)) == "refuted"


def test_jensen_needs_weights_that_sum_to_one():
    p, q = D.joint_law("p", z), D.joint_law("q", z)
    mean = D.sum_over(z, q("z") * D.log(p("x, z") / q("z")))
    bound, given = D.log(p("x")), (*p.positive, *q.positive)
    assert verdict(bound >= mean, given) == "proved"
    assert verdict(bound >= 2 * mean, given) == "refuted"


@pytest.mark.parametrize(
    "build",
    [
        lambda: D.density(x, x),
        lambda: D.entropy(D.law("Poisson", s)),
        lambda: D.divergence(D.law("normal", m, s), D.law("exponential", s)),
        lambda: D.proportional(x, x),
        lambda: D.proportional(x, x, m),
        lambda: D.joint_law("p", x),
        lambda: D.joint_law("p")("x", given="x"),
    ],
)
def test_bad_input_gets_a_message(build):
    with pytest.raises(D.LanguageError):
        build()


def test_a_divergence_is_printed_in_latex_and_mathml():
    term = D.divergence(D.law("normal", m, s), D.law("normal", 0, 1))
    assert latex(term) == r"\mathrm{KL}(\mathcal{N}(m, s) \,\|\, \mathcal{N}(0, 1))"
    assert "KL" in inline(latex(term))


def test_a_counterexample_shows_masses_that_add_up_to_one():
    q = D.joint_law("q", z)
    claim = D.Claim(D.sum_over(z, q("z") ** 2) >= 1, q.positive)
    values = judge(claim).counterexample.values
    assert sum(Fraction(mass) for (mass,) in values[r"q(\cdot)"]) == 1
    assert confirms(claim, values)
