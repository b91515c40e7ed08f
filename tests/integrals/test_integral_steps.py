"""Integrals as authors write them. Each true step has a false twin."""

import pytest

import derive as D
from derive.language.printing import text
from verify import check, check_path
from verify.export import export
from verify.judge import judge
from verify.walk import walk

REAL = r"a, b, c \in \mathbb{R}"
SPACE = [r"A \in \mathbb{R}^{d \times d}", r"m \in \mathbb{R}^d", "A is positive definite"]
LINE = r"\int_{-\infty}^{\infty}"
# The left side, its value, a near miss, and the statements.
TWINS = [
    (LINE + r" e^{-s x^2} dx", r"\sqrt{\pi / s}", r"\sqrt{2 \pi / s}", ["s > 0"]),
    (LINE + r" x^4 e^{-x^2/2} dx", r"3 \sqrt{2 \pi}", r"\sqrt{2 \pi}", []),
    (LINE + r" e^{tx} \mathcal{N}(x \mid 0, 1) dx", "e^{t^2/2}", "e^{t^2}", [r"t \in \mathbb{R}"]),
    (LINE + r" \mathcal{N}(x \mid 0, 1) \log \mathcal{N}(x \mid 1, 1) dx", r"-\log(2 \pi)/2 - 1", "-1", []),
    (LINE + r" \max(0, x) e^{-x^2/2} dx", "1", "2", []),
    (LINE + r" |x - c| e^{-|x - c|} dx", "2", "1", [REAL]),
    (LINE + r" \frac{dx}{1 + x^2}", r"\pi", r"\pi / 2", []),
    (r"\int_{\mathbb{R}^d} x x^\top \mathcal{N}(x \mid m, A) dx", r"A + m m^\top", "A", SPACE),
    (r"\int_{\mathbb{R}^d} x^\top \mathcal{N}(x \mid m, A) dx", r"m^\top", r"m^\top A", SPACE),
    (r"\int_0^\infty x^{-s-1} e^{-1/x} dx", r"\Gamma(s)", r"\Gamma(s + 1)", ["s > 0"]),
    (r"\int_0^1 x^{s} (1 - x)^2 dx", r"\frac{2}{(s+1)(s+2)(s+3)}", r"\frac{1}{(s+1)(s+2)(s+3)}", ["s > 0"]),
    (r"\int_0^1 x \log x \, dx", "-1/4", "1/4", []),
    (r"\int_1^\infty \frac{dx}{x^3}", "1/2", "1/3", []),
    (r"\int_b^a 2x \, dx", "a^2 - b^2", "b^2 - a^2", [REAL]),
    (r"\int_\infty^0 e^{-x} dx", "-1", "1", []),
    (r"\int_0^1 \int_0^x x y^2 \, dy \, dx", "1/15", "1/10", []),
    (r"\int_0^2 \mathbf{1}\{x > 1\} x \, dx", "3/2", "2", []),
    (r"\int_0^x x \, dx", "x^2 / 2", "x^2", [r"x \in \mathbb{R}"]),
    (r"\int_{-1}^1 |x| \, dx", "1", "0", ["x > 0"]),
    (r"\int_0^1 x e^x dx", r"[x e^x]_0^1 - \int_0^1 e^x dx", r"[x e^x]_0^1 + \int_0^1 e^x dx", []),
    (r"\left[ -x e^{-x} - e^{-x} \right]_{x=0}^{\infty}", "1", "-1", []),
    (r"\left[ x \log x - x \right]_0^1", "-1", "0", []),
    (r"\frac{x^2}{2} - \frac{x^3}{3} \Big|_0^1", "1/6", "1/3", []),
    (r"\left. t^2 \right|^b_a", "b^2 - a^2", "(b - a)^2", [REAL]),
    (
        r"\int_0^\infty 2 t P(Z \ge t) dt",
        "E[Z^2]",
        "E[Z]^2",
        [r"Z \in \mathbb{R}", "Z is random", r"Z \ge 0"],
    ),
]


@pytest.mark.parametrize(("lhs", "value", "miss", "given"), TWINS)
def test_a_value_is_proved_and_a_near_miss_is_refuted(lhs, value, miss, given):
    assert check(f"{lhs} = {value}", given).verdict == "proved"
    assert check(f"{lhs} = {miss}", given).verdict == "refuted"


@pytest.mark.parametrize(
    "step",
    [
        r"\int_{-1}^1 \frac{dx}{x^2} = -2",
        r"\int_{-1}^1 \frac{dx}{x} = 0",
        r"\int_{-1}^1 \sqrt{x} \, dx = 2/3",
        r"\int_1^\infty \frac{dx}{x} = 0",
        r"\int_0^\infty e^{x} dx = -1",
        LINE + r" \frac{x}{1 + x^2} dx = 0",
        LINE + r" x \, dx = 0",
        r"\int_0^1\int_0^1 \frac{x - y}{(x + y)^3} dy \, dx = \int_0^1\int_0^1 \frac{x - y}{(x + y)^3} dx dy",
        r"\mathbb{E}[\int_0^1 f(x) dx] = \int_0^1 f(x) dx",
        r"\int_0^1 A(t) B(t) dt = \int_0^1 B(t) A(t) dt",
    ],
)
def test_what_diverges_or_may_fail_does_not_pass(step):
    assert not check(step, []).verdict.holds


def test_existence_is_a_proviso_until_it_is_shown():
    step = r"\int_0^\infty e^{-s x} dx = 1/s"
    assert check(step, ["s > 0"]).provided == ()
    assert any("exists" in proviso for proviso in check(step, [r"s \in \mathbb{R}"]).provided)


def test_a_worked_number():
    assert check(r"\int_0^2 e^{-x} dx \approx 0.865", []).verdict == "proved"
    assert check(r"\int_0^2 e^{-x} dx \approx 0.135", []).verdict == "refuted"


def test_a_subscript_and_a_square_on_a_vector_are_no_limits():
    given = [r"x \in \mathbb{R}^3"]
    assert check("[2x]_1^2 = 4 x_1^2", given).verdict == "proved"
    assert check("[2x]_1^2 = 2", given).verdict == "refuted"


a, b, x = map(D.scalar, "abx")
f, g, field = D.abstract_function("f"), D.abstract_function("g"), D.abstract_function("F", D.dimension("d"))
df, dg = D.derivative(f), D.derivative(g)
p, q = D.vector("p", D.dimension("d")), D.vector("q", D.dimension("d"))


def over(body, lower=a, upper=b):
    return D.integral(body, x, lower, upper)


@pytest.mark.parametrize(
    ("lhs", "value", "miss"),
    [
        (over(a * f(x) + g(x) + 1), a * over(f(x)) + over(g(x)) + b - a, a * over(f(x)) + over(g(x)) + 1),
        (over((b - x) * D.derivative(df)(x)), f(b) - f(a) - (b - a) * df(a), f(b) - f(a) - (b - a) * df(b)),
        (over(f(x)), over(f(x), a, 0) + over(f(x), 0, b), over(f(x), 0, a) + over(f(x), 0, b)),
        (over(f(x + 1)), over(f(x), a + 1, b + 1), over(f(x), a - 1, b - 1)),
        (D.integral(f(a - 2 * x), x), D.integral(f(x), x) / 2, -D.integral(f(x), x) / 2),
        (over(f(x) * dg(x)) + over(df(x) * g(x)), f(b) * g(b) - f(a) * g(a), f(b) * g(b)),
        (
            over(D.inner(D.derivative(field)(p + x * q), q), 0, 1),
            field(p + q) - field(p),
            field(q) - field(p),
        ),
    ],
)
def test_abstract_integrands(lhs, value, miss):
    assert judge(D.Claim(D.equal(lhs, value))).verdict == "proved"
    assert judge(D.Claim(D.equal(lhs, miss))).verdict == "refuted"


def test_a_rule_that_holds_for_quadratics_alone_is_not_tested():
    simpson = D.equal(over(f(x), -1, 1), (f(-1) + 4 * f(0) + f(1)) / 3)
    assert judge(D.Claim(simpson)).verdict == "unchecked"


def test_integrals_compare_as_their_integrands_do():
    square, cross = over(f(x) ** 2 + g(x) ** 2, 0, 1), over(2 * f(x) * g(x), 0, 1)
    assert judge(D.Claim(square >= cross)).verdict == "proved"
    assert judge(D.Claim(over(f(x) ** 2) >= 0)).verdict == "refuted"  # the limits may be reversed


def test_a_normal_marginal_in_any_dimension():
    given = [r"X \in \mathbb{R}^{n \times d}", r"y \in \mathbb{R}^n", r"w \in \mathbb{R}^d", "s > 0"]
    marginal = r"\int \mathcal{N}(y \mid X w, s I) \mathcal{N}(w \mid 0, I) dw = \mathcal{N}(y \mid 0, %s)"
    assert check(marginal % r"s I + X X^\top", given).verdict == "proved"
    assert check(marginal % r"I + s X X^\top", given).verdict == "refuted"


def test_a_derivative_brings_its_proviso():
    judged = judge(D.Claim(D.equal(over(df(x)), f(b) - f(a))))
    assert [text(proviso) for proviso in judged.provided] == ["f is continuously differentiable"]
    with pytest.raises(D.LanguageError, match="an abstract function is needed"):
        D.derivative(x)


def test_the_variable_is_not_the_random_symbol_of_the_same_name():
    given = (D.random(x), D.equal(D.E(x), 0))
    assert judge(D.Claim(D.equal(over(x, 0, 2), 2), given)).verdict == "proved"
    assert judge(D.Claim(D.equal(D.E(over(x, 0, 2)), 0), given)).verdict == "refuted"


def verdicts(tmp_path, passage):
    (path := tmp_path / "notes.tex").write_text(passage, encoding="utf-8")
    return [step.verdict.value for step in check_path(path).steps]


@pytest.mark.parametrize(
    ("words", "lhs", "value", "miss"),
    [
        (r"A lifetime with rate $\nu > 0$ has mean", r"\int_0^\infty \nu t e^{-\nu t} dt", r"1/\nu", r"\nu"),
        (
            r"For real $c$, $k$ and positive $r$, $s$, we get",
            r"\int_0^r (c + k/s) dx",
            "r c + r k / s",
            "r c",
        ),
        (r"For $s > 0$ the integral converges and", r"\int_0^\infty e^{-s t} dt", "1/s", "1/s^2"),
        (
            "By linearity,",
            r"\int_0^1 (f(x) - g(x)) dx",
            *(rf"\int_0^1 f(x) dx {s} \int_0^1 g(x) dx" for s in "-+"),
        ),
    ],
)
def test_in_a_document(tmp_path, words, lhs, value, miss):
    assert verdicts(tmp_path, f"{words}\n\\[ {lhs} = {value}. \\]") == ["proved"]
    assert verdicts(tmp_path, f"{words}\n\\[ {lhs} = {miss}. \\]") in (["refuted"], ["suspect"])


@pytest.mark.parametrize(
    "passage",
    [
        r"As $f$ is odd, we get \[ \int_{-1}^0 f(x) dx = -\int_0^1 f(x) dx. \]",
        r"Let $c > 0$. The mass is one, so \[ \int_0^1 c x^2 dx = 1. \]",
        r"For the half-normal law, \[ \int \sqrt{2/\pi} \, e^{-x^2/2} dx = 1. \]",
        r"The mass lies below 2, so \[ \int_0^2 dP = 1. \]",
    ],
)
def test_what_only_the_words_make_true_raises_no_alarm(tmp_path, passage):
    assert verdicts(tmp_path, passage) == ["unchecked"]


@pytest.mark.parametrize(
    ("upper", "value", "verdict"), [(1, 1, "follows"), (1, 2, "suspect"), (2, 1, "unchecked")]
)
def test_a_formula_holds_only_on_its_stated_domain(tmp_path, upper, value, verdict):
    density = r"Define \[ f(x) = 2x, \qquad 0 \le x \le 1. \]"
    assert verdicts(tmp_path, rf"{density} Then \[ \int_0^{upper} f(x) dx = {value}. \]")[-1] == verdict


def test_real_before_a_vector_makes_no_scalar(tmp_path):
    passage = r"Let $A \in \mathbb{R}^{n \times n}$. For real $x$, we get \[ x^\top A^\top A x \geq 0. \]"
    assert verdicts(tmp_path, passage) == ["proved"]


def test_an_integral_is_exported_and_walked_through(tmp_path):
    (path := tmp_path / "notes.tex").write_text(
        r"""Let $a, b \in \mathbb{R}$. Then
        \begin{equation}\label{parts} \int_a^b x f'(x) dx = [x f(x)]_a^b - \int_a^b f(x) dx \end{equation}""",
        encoding="utf-8",
    )
    assert r"\int_a^b" in export(path) and "continuously differentiable" in export(path)
    assert "∫" in walk(path)
