import pytest
import sympy

import derive as dv
from derive import Claim, LanguageError, Notation, equal, frac, inv, latex, norm, tr
from derive.language import Product
from derive.language.printing import aligned, declarations, definition, latex_prose, text, text_name
from derive.library import ols
from derive.library.ols import R, Sigma_hat, X, d, eps, i, n, sigma, theta, theta_hat, theta_star, x_i, y

a, b, c = map(dv.scalar, "abc")
A, B = dv.matrix("A", n, n), dv.matrix("B", n, n)

SPELLINGS = [
    (theta_hat.body, "(XᵀX)⁻¹Xᵀy", r"(X^\top X)^{-1} X^\top y"),
    (sigma**2 * d / n, "σ²d/n", r"\frac{\sigma^2 d}{n}"),
    (c + a - b, "c + a − b", "c + a - b"),
    (a - (b - c), "a − (b − c)", "a - (b - c)"),
    (a + -b * c, "a + (−bc)", "a + (-b c)"),
    (-(a + b), "−(a + b)", "-(a + b)"),
    (a * -b, "a(−b)", "a (-b)"),
    ((-a) ** 2, "(−a)²", "(-a)^2"),
    (-(a**2), "−a²", "-a^2"),
    ((a**2) ** 3, "(a²)³", "(a^2)^3"),
    (a / (b * c), "a/(bc)", r"\frac{a}{b c}"),
    (a / b * c, "(a/b)c", r"\frac{a}{b} c"),
    (a / b / c, "(a/b)/c", r"\frac{\frac{a}{b}}{c}"),
    ((a / b) ** 2, "(a/b)²", r"\left( \frac{a}{b} \right)^2"),
    (a * 2 * 3, "a·2·3", r"a \cdot 2 \cdot 3"),
    (2 * frac(1, 2), "2(1/2)", r"2 \cdot \frac{1}{2}"),
    (0.05 * a, "0.05a", "0.05 a"),
    (A**-0.5, "A^(−1/2)", "A^{-1/2}"),
    (dv.sqrt(a) * b, "√a b", r"\sqrt{a} b"),
    (inv(A).T, "(A⁻¹)ᵀ", r"(A^{-1})^\top"),
    (dv.vector("w^*", n).T, "w*ᵀ", r"(w^{*})^\top"),
    (norm(theta, Sigma_hat) ** 2, "‖θ‖²_Σ̂", r"\|\theta\|_{\hat{\Sigma}}^2"),
    (norm(A) * abs(a), "‖A‖_F |a|", r"\|A\|_F \lvert a \rvert"),
    (tr(A) ** 2, "tr(A)²", r"\operatorname{tr}(A)^2"),
    (dv.E(a) ** 2, "(E[a])²", r"(\mathbb{E}[a])^2"),
    (dv.Var(y, given=X, over=eps), "Var_ε[y ∣ X]", r"\operatorname{Var}_\varepsilon[y \mid X]"),
    (dv.kron(A, B) * 2, "(A ⊗ B)·2", r"(A \otimes B) \cdot 2"),
    (theta_star[1], "(θ⋆)₁", r"(\theta_\star)_1"),
    ((A * B)[i, 12], "(AB)_(i,12)", "(A B)_{i,12}"),
    (a * dv.sum_over(i, y[i]), "a ∑ᵢ yᵢ", r"a \sum_{i=1}^n y_i"),
    (dv.sum_over(i, y[i]) * a, "(∑ᵢ yᵢ)a", r"\left( \sum_{i=1}^n y_i \right) a"),
    (dv.sum_over(i, y[i] + a), "∑ᵢ (yᵢ + a)", r"\sum_{i=1}^n (y_i + a)"),
    (dv.hessian(R(theta), theta), "∇²_θ R(θ)", r"\nabla_\theta^2 R(\theta)"),
    (equal(X * theta, 0), "Xθ = 0", r"X \theta = 0"),
    (A >= B, "A ⪰ B", r"A \succeq B"),
    (dv.symmetric(A), "A is symmetric", r"A\text{ is symmetric}"),
    (dv.gaussian(eps, 0, A), "ε ~ N(0, A)", r"\varepsilon \sim \mathcal{N}(0, A)"),
]


@pytest.mark.parametrize(("node", "as_text", "as_latex"), SPELLINGS, ids=[case[2] for case in SPELLINGS])
def test_spelling(node, as_text, as_latex):
    assert text(node) == str(node) == as_text
    assert latex(node) == sympy.latex(node) == as_latex


def test_different_groupings_never_print_alike():
    """Except that a leading minus may belong to the first factor or to the whole, which is the same."""
    forms = (lambda x, y: x + y, lambda x, y: x - y, lambda x, y: Product((x, y)), lambda x, y: x / y, pow)
    terms = {*(f(g(a, b), c) for f in forms for g in forms), *(f(a, g(b, c)) for f in forms for g in forms)}
    assert len({text(term) for term in terms}) == len({latex(term) for term in terms}) == len(terms)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (r"\hat\theta_{\mathrm{OLS}}", "θ̂_OLS"),
        (r"\mathbf{x}^{(i)}", "x⁽ⁱ⁾"),
        (r"\Lambda_{k-1}", "Λₖ₋₁"),
        ("x\x1b[2J", r"x\x1b[2J"),
        ("{x_", "x"),
    ],
)
def test_names_in_the_terminal(name, shown):
    assert text_name(name) == shown


def test_a_notation_renames_inside_names():
    paper = Notation({"theta": "beta", "d": "p"}, transpose="'")
    assert latex((theta_hat - theta_star).T * dv.eye(d), paper) == r"(\hat{\beta} - \beta_\star)' I_p"
    assert latex(dv.scalar(r"a_{\mathrm{odd}}"), paper) == r"a_{\mathrm{odd}}"
    assert latex(theta_hat + theta, Notation({"thetahat": "b"})) == r"b + \theta"
    assert latex(n - d, Notation({"n": "d", "d": "n"})) == "d - n"


def test_bold_is_for_vectors_and_matrices():
    assert (
        latex(y[i] - sigma * x_i.T * theta_hat, Notation(bold=True))
        == r"y_i - \sigma \mathbf{x}_i^\top \hat{\boldsymbol{\theta}}"
    )


def test_a_notation_may_not_merge_two_symbols():
    with pytest.raises(LanguageError, match="both d and n"):
        latex(ols.excess_risk.result.rhs, Notation({"d": "n"}))


def test_chosen_subterms_can_be_wrapped():
    def boxed(term, printed):
        return rf"\boxed{{{printed}}}" if term is X.T * X else printed

    assert latex(theta_hat.body, wrap=boxed) == r"(\boxed{X^\top X})^{-1} X^\top y"


def test_a_chain_is_aligned_and_its_reasons_stay_text():
    (chain,) = dv.Derivation("mine").start(a).equals(b, r"50% of \x").at_most(c).chains
    assert aligned(chain).splitlines() == [
        r"\begin{aligned}",
        "a",
        r"&= b && \text{50\% of \(\backslash\)x} \\",
        r"&\leq c",
        r"\end{aligned}",
    ]
    assert latex_prose("$x_1$ & {y}") == r"\$x\_1\$ \& \{y\}"


def test_declarations_introduce_each_name_before_its_use():
    claim = Claim(equal(dv.E(y[i]), x_i.T * theta_star), (dv.random(eps), ols.centred))
    assert declarations(claim) == (
        r"\varepsilon \in \mathbb{R}^n",
        r"X \in \mathbb{R}^{n \times d}",
        r"\theta_\star \in \mathbb{R}^d",
        r"y := X \theta_\star + \varepsilon",
        r"x_i^\top are the rows of X",
        r"\varepsilon is random",
        r"\mathbb{E}[\varepsilon] = 0",
    )
    assert definition(ols.R_n, unicode=True) == "Rₙ(θ) := (1/n)‖y − Xθ‖²"


def test_two_things_of_one_name_cannot_be_declared():
    with pytest.raises(LanguageError, match="both written y"):
        declarations(Claim(equal(y, dv.vector("y", n))))
