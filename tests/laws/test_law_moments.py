"""The moments of both judges against the densities of the table, by quadrature that shares no formula."""

from fractions import Fraction
from functools import partial
from operator import neg, truediv
from random import Random

import mpmath
import pytest

import derive as D
from derive import language as L
from derive.kernel import AXIOMS, HasLaw, Proposition, Rejected, constant, lower, moment_condition
from verify import check
from verify.judge import judge
from verify.numeric.numbers.exact import as_rational, precisely
from verify.numeric.numbers.marginals import Marginal

X = D.scalar("X")
OPERATIONS = {
    L.Sum: lambda *terms: sum(terms), L.Product: lambda *factors: mpmath.fprod(factors), L.Negative: neg,
    L.Quotient: truediv, L.Power: pow, L.Inverse: lambda x: 1 / x, L.Root: mpmath.sqrt, L.Norm: abs,
    L.Exp: mpmath.exp, L.Gamma: mpmath.gamma, L.BetaFunction: mpmath.beta, L.Binomial: mpmath.binomial,
    L.Factorial: mpmath.factorial,
}  # fmt: skip


def drawn(family, seed):
    rng = Random(f"{family} {seed}")

    def number(low, high):
        return Fraction(rng.randint(4 * low, 4 * high), 4)

    parameters = {
        "Bernoulli": [Fraction(rng.randint(1, 6), 7)],
        "binomial": [rng.randint(2, 6), Fraction(rng.randint(1, 6), 7)],
        "uniform": [number(-2, 0), number(1, 3)],
        "Laplace": [0, number(1, 2)] if seed else [number(1, 2), 1],
        "t": [number(9, 12)],
        "F": [number(2, 5), number(14, 18)],
    }.get(family, [number(2, 4) for _ in L.LAWS[family].parameters])
    return D.law(family, *parameters)


def value_of(term, x):
    match term:
        case L.Symbol():
            return x
        case L.Number(value):
            return mpmath.mpf(value.numerator) / value.denominator
    operands = [value_of(child, x) for child in term.children]
    return OPERATIONS[type(term)](*operands)


def mean_of(law, function, upto=None):
    density = partial(value_of, law.density(X))
    low, high = (None if end is None else float(L.constant_value(end)) for end in law.support[:2])
    if law.support.is_discrete:
        return sum(function(k) * density(mpmath.mpf(k)) for k in range(1 + int(80 if high is None else high)))
    ends = [-mpmath.inf if low is None else low, upto or (mpmath.inf if high is None else high)]
    kink = [float(L.constant_value(law.parameters[0]))] if law.family == "Laplace" else []
    inside = [at for at in kink if at < ends[1]]
    return mpmath.quad(lambda x: function(x) * density(x), [ends[0], *inside, ends[1]])


def is_proved_near(term, law, value):
    """The kernel shows the term within 10⁻⁶ of the value, and the same claim a little off is refuted."""
    given, near = (D.distributed(X, law),), Fraction(float(value)).limit_denominator(10**7)
    right, wrong = (D.Claim((term - at) ** 2 < Fraction(1, 10**10), given) for at in (near, near + 1))
    return (judge(right).verdict, judge(wrong).verdict) == ("proved", "refuted")


SCALAR_FAMILIES = [family for family in L.LAWS if family not in ("normal", "categorical")]


@pytest.mark.parametrize("family", SCALAR_FAMILIES)
def test_both_judges_have_the_moments_of_the_density(family):
    for seed, order in enumerate((4, 3)):
        law = drawn(family, seed)
        assert mean_of(law, lambda x: 1) == pytest.approx(1)
        assert is_proved_near(D.E(X**order), law, mean_of(law, lambda x, order=order: x**order))


@pytest.mark.parametrize("family", ["uniform", "gamma", "beta", "Laplace", "t", "F"])
def test_the_distribution_function_is_the_integral_of_the_density(family):
    law = drawn(family, 0)
    with precisely():
        marginal = Marginal(family, tuple(as_rational(L.constant_value(p)) for p in law.parameters))
        assert float(marginal.cdf(0.75)) == pytest.approx(float(mean_of(law, lambda x: 1, upto=0.75)))


t, a, b, n = D.scalar("t"), D.scalar("a"), D.scalar("b"), D.dimension("n")


@pytest.mark.parametrize(
    ("law", "value", "given"),
    [
        (D.law("Bernoulli", a), 1 - a + a * D.exp(t), ()),
        (D.law("binomial", n, a), (1 - a + a * D.exp(t)) ** n, ()),
        (D.law("normal", a, b**2), D.exp(a * t + b**2 * t**2 / 2), ()),
        (D.law("Poisson", a), D.exp(a * (D.exp(t) - 1)), ()),
        (D.law("uniform", a, b), (D.exp(t * b) - D.exp(t * a)) / (t * (b - a)), ()),
        (D.law("exponential", a), a / (a - t), (t < a,)),
        (D.law("gamma", a, b), (b / (b - t)) ** a, (t < b,)),
        (D.law("gamma", a, b), (1 - t / b) ** -a, (t < b,)),
        (D.law("chi-squared", a), (1 - 2 * t) ** (-a / 2), (2 * t < 1,)),
        (D.law("Laplace", a, b), D.exp(a * t) / (1 - b**2 * t**2), (b**2 * t**2 < 1,)),
    ],
    ids=str,
)
def test_a_generating_function_is_proved_and_its_twin_is_refuted(law, value, given):
    given = (D.distributed(X, law), *given)
    assert judge(D.Claim(D.equal(D.E(D.exp(t * X)), value), given)).verdict == "proved"
    assert judge(D.Claim(D.equal(D.E(D.exp(t * X)), value + t), given)).verdict == "refuted"


def test_a_moment_that_may_not_exist_is_not_given():
    law, one = D.law("t", 2), Proposition(">", constant(1))
    fact = HasLaw(lower(X, (X,)), law)
    assert AXIOMS["law_moment"].conclusion(fact, 1, Proposition(">", moment_condition(law, 1))).sign == "="
    with pytest.raises(Rejected, match="not shown to exist"):
        AXIOMS["law_moment"].conclusion(fact, 2, one)
    with pytest.raises(Rejected, match="not shown to exist"):
        AXIOMS["law_mgf"].conclusion(HasLaw(fact.value, D.law("exponential", 1)), constant(2), one, 0)


@pytest.mark.parametrize(
    ("step", "law", "provided"),
    [
        (r"\operatorname{Var}[X] = \frac{\nu}{\nu - 2}", r"X \sim t_\nu", r"\nu > 2"),
        (r"E[e^{tX}] = \frac{1}{1 - t}", r"X \sim \operatorname{Exp}(1)", "t < 1"),
    ],
)
def test_that_a_mean_exists_is_a_proviso(step, law, provided):
    assert provided in check(step, [law, r"t \in \mathbb{R}"]).provided


def test_a_categorical_vector_has_one_entry_1():
    given = [r"z, p \in \mathbb{R}^K", r"z \sim \operatorname{Cat}(p)"]
    assert check(r"\operatorname{Var}[z] = \operatorname{diag}(p) - p p^\top", given).verdict == "proved"
    assert check(r"\operatorname{Var}[z] = \operatorname{diag}(p)", given).verdict == "refuted"


def test_variables_with_named_laws_are_not_taken_to_be_independent():
    given, step = [r"X \sim \operatorname{Bern}(p)", r"Y \sim \operatorname{Bern}(q)"], "E[XY] = pq"
    assert check(step, [*given, "X, Y are independent"]).verdict == "proved"
    assert check(step, given).verdict == "refuted"
    assert (
        check("E[XY] = 2", [r"X \sim \operatorname{Poisson}(2)", r"Y \sim \chi^2_1"]).verdict == "unchecked"
    )


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: D.law("Cauchy", 0, 1), "must be one of"),
        (lambda: D.law("beta", 1), "takes its first shape and second shape"),
        (lambda: D.distributed(D.vector("x", 2), D.law("t", 3)), "the term is 2×1"),
        (lambda: D.distributed(X, 3), "a law is needed"),
        (lambda: D.Derivation("a").start(X).at_most(1).distributed_as(D.law("t", 3)), "ends a chain"),
    ],
)
def test_a_wrong_law_gets_a_message(build, message):
    with pytest.raises(D.LanguageError, match=message):
        build()
