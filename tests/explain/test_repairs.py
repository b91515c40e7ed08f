import json

import pytest

from derive import E, Var, equal, frac, inv
from derive.language import Claim
from derive.library import ols
from verify import check
from verify.command import main
from verify.explain import repairs
from verify.judge import Verdict, judge

SHAPES = [
    r"F, G, H \in \mathbb{R}^{m \times m}",
    r"Z \in \mathbb{R}^{m \times k}",
    r"u, w \in \mathbb{R}^m",
    r"b \in \mathbb{R}^k",
    r"s \in \mathbb{R}",
]
NOISE = [r"\mathbb{E}[u] = 0", r"\operatorname{Var}[u] = s^2 I"]


def advice(claim, *given):
    finding = check(claim, [*SHAPES, *given]).gravest
    assert finding.verdict.is_alarm
    return [words.partition("   (")[0] for words in finding.advice]


@pytest.mark.parametrize(
    ("claim", "given", "hypothesis"),
    [
        (r"\nabla_u (u^\top F u) = 2 F u", [], "F is symmetric"),
        (r"(F + G)^2 = F^2 + 2 F G + G^2", [], "F G = G F"),
        (r"Z^+ Z b = b", [], r"\operatorname{rank}(Z) = k"),
        (r"u = w", ["F u = F w"], "F is invertible"),
        (r"\sqrt{s^2} w = s w", [], r"s \geq 0"),
        (r"\operatorname{Var}[u] = \mathbb{E}[u u^\top]", ["u is random"], r"\mathbb{E}[u] = 0"),
        (
            r"\operatorname{Var}[u] = s^2 I",
            [NOISE[0], r"\mathbb{E}[u_i^2] = s^2"],
            "entries of u are uncorrelated",
        ),
        (r"\operatorname{Var}[u^\top u] = 2 m s^4", NOISE, r"u \sim \mathcal{N}(0, s^2 I_m)"),
        (
            r"\mathbb{E}[(u^\top w)^2] = \operatorname{tr}(\mathbb{E}[u u^\top] \mathbb{E}[w w^\top])",
            ["u is random", "w is random"],
            "u, w are independent",
        ),
    ],
)
def test_the_weakest_hypothesis_is_offered_and_can_be_pasted(claim, given, hypothesis):
    result = check(claim, [*SHAPES, *given])
    assert result.verdict is Verdict.REFUTED
    assert hypothesis in result.repairs
    assert not any("definite" in repair or "diagonal" in repair for repair in result.repairs)
    assert check(claim, [*SHAPES, *given, hypothesis]).verdict is Verdict.PROVED


@pytest.mark.parametrize(
    ("claim", "given", "repaired"),
    [
        (r"(F G)^\top = F^\top G^\top", [], "(FG)ᵀ = GᵀFᵀ"),
        (r"\nabla_u (w^\top F u) = F w", [], "∇ᵤ (wᵀFu) = Fᵀw"),
        (r"\|u - w\|^2 = u^\top u + 2 u^\top w + w^\top w", [], "‖u − w‖² = uᵀu − 2uᵀw + wᵀw"),
        (r"\nabla_u \|u\|^2 = u", [], "∇ᵤ ‖u‖² = 2u"),
        (r"\nabla_u \|u\|^6 = 2.5 \|u\|^4 u", [], "∇ᵤ ‖u‖⁶ = 6‖u‖⁴u"),
        (r"(F G)^{-1} = G^{-1} F", [], "(FG)⁻¹ = G⁻¹F⁻¹"),
        (r"F (G + H) = F G + G H", [], "F(G + H) = FG + FH"),
        (r"\operatorname{tr}(Z (Z^\top Z)^{-1} Z^\top) = m", [], "tr(Z(ZᵀZ)⁻¹Zᵀ) = k"),
        (r"\mathbb{E}[\|u + w\|^2] = \|w\|^2", NOISE, "E[‖u + w‖²] = ‖w‖² + s²m"),
        (r"u^\top u \le 0", [], "uᵀu ≥ 0"),
        # Shapes clash: one slip, then two.
        (r"\nabla_b \|Z b\|^2 = 2 Z Z b", [], "∇_b ‖Zb‖² = 2ZᵀZb"),
        (r"\nabla_b \|Z b\|^2 = 2 Z^2 Z b", [], "∇_b ‖Zb‖² = 2ZᵀZb"),
        (r"\nabla_b (u^\top Z b) = Z^\top b", [], "∇_b (uᵀZb) = Zᵀu"),
        (r"\nabla_b \|Z b\|^2 = Z Z b", [], "∇_b ‖Zb‖² = 2ZᵀZb"),
        (r"Z^+ = Z^\top (Z Z^\top)^{-1}", ["m > k", r"\operatorname{rank}(Z) = k"], "Z⁺ = (ZᵀZ)⁻¹Zᵀ"),
    ],
)
def test_a_slip_is_undone_and_every_repair_can_be_pasted(claim, given, repaired):
    assert f"it holds as {repaired}" in advice(claim, *given)
    for repair in check(claim, [*SHAPES, *given]).repairs:
        assert check(repair, [*SHAPES, *given]) or check(claim, [*SHAPES, *given, repair]), repair


def test_nothing_is_offered_that_empties_the_step():
    assert advice("F G = G F") == []
    assert "it holds if F is symmetric" not in advice(r"\operatorname{tr}(K^2) = 0", r"K := F - F^\top")
    assert not any("if" in words for words in advice("F = I", "F is orthogonal"))


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("u = w", []),
        ("F G = G F", []),
        ("F G + G F + H = 2 F G + H", []),
        (r"u^\top w = s", []),
        (r"F u + w = G u", []),
        (r"F (u + w) = 0", []),
        (r"\det(F) = \operatorname{tr}(G) + s", []),
        (r"\|u\|^2 = s + \|w\|^2", []),
        (r"\det(Z Z^\top) = \det(Z^\top Z)", []),
        (r"r = \|u\|", [r"r \in \mathbb{R}"]),
        (r"\|u\| w = s w", []),
        (r"\|u\| = 1", []),
        ("r u = t u", [r"r, q \in \mathbb{R}", "t := s q"]),
        ("r s = q s^3 r", [r"r, q \in \mathbb{R}"]),
        (r"(F G - G F)^2 H = H (F G - G F)^2", []),
        (r"P = 2 I", [r"P := Z (Z^\top Z)^{-1} Z^\top"]),
    ],
)
def test_no_repair_only_restates_a_side(claim, given):
    assert [words for words in advice(claim, *given) if " as " in words and " = " in words] == []


@pytest.mark.parametrize(
    ("claim", "repaired"),
    [
        (r"(F + G)^2 = F^2 + F G + G^2", "(F + G)² = F² + FG + G² + GF"),
        (r"s u + s u = 3 s u", "su + su = 2su"),
        (r"F (u + w) = F u", "F(u + w) = Fu + Fw"),
    ],
)
def test_a_repair_that_keeps_what_was_written_is_not_hollow(claim, repaired):
    assert f"it holds as {repaired}" in advice(claim)


def test_a_bound_is_not_mended_by_giving_it_up():
    found = advice(r"u^\top w \le \frac{1}{4} \|u + w\|^2 - \frac{1}{2} \|u - w\|^2")
    assert found and not any("+ (1/2)‖u − w‖²" in words for words in found)
    tight = advice(r"\|u + w\|^2 \le 2 u^\top u + w^\top w - 2 u^\top w")
    assert "it holds as ‖u + w‖² ≤ 2uᵀu + wᵀw + 2uᵀw" in tight


def test_a_transposed_inverse_is_offered_in_one_spelling():
    assert advice(r"((F G)^{-1})^\top u = (F G)^{-1} u")[0] == "it holds as ((FG)⁻¹)ᵀu = (GᵀFᵀ)⁻¹u"
    assert advice(r"\nabla_F \log\det F = F^{-1}")[1:] == ["it holds as ∇_F log(det(F)) = (F⁻¹)ᵀ"]


def test_unequal_sides_are_not_mended_by_making_them_differ():
    assert advice(r"\operatorname{tr}(F G) \neq \operatorname{tr}(G F)") == ["it holds as tr(FG) = tr(GF)"]


def test_a_repair_leaves_no_unit_factor_or_double_sign():
    assert advice(r"\operatorname{tr}(F G) = \operatorname{tr}(2 G F)")[0] == "it holds as tr(FG) = tr(GF)"
    assert advice(r"\operatorname{tr}(F G) = \operatorname{tr}(-G F)")[0] == "it holds as tr(FG) = tr(GF)"


def test_a_matrix_may_have_been_taken_for_square():
    assert advice(r"\det(Z Z^\top) = \det(Z^\top Z)") == ["it holds if k = m"]
    assert advice(r"P^\top = P", r"P := Z (Z^\top F Z)^{-1} Z^\top F", "F is positive definite") == []


def test_a_repair_of_two_slips_keeps_its_proviso():
    finding = check(r"F F Z^\top b = Z b", SHAPES).gravest
    assert finding.verdict is Verdict.ILL_FORMED
    assert finding.advice and all("provided F is invertible" in words for words in finding.advice)


def test_the_variance_needs_uncorrelated_noise():
    variance = equal(Var(ols.theta_hat), frac(ols.sigma**2, ols.n) * inv(ols.Sigma_hat))
    (repair,) = repairs(Claim(variance, ols.LECTURE_5))
    assert repair.advice == "it holds if entries of ε are uncorrelated"
    assert judge(repair.claim).verdict is Verdict.PROVED
    assert repairs(Claim(variance, ols.MODEL)) == ()


def test_a_claim_in_python_gets_repairs_too():
    result = check(equal(E(ols.R_n(ols.theta_hat)), ols.sigma**2 * (ols.n + ols.d) / ols.n), ols.MODEL)
    assert "help: it holds as E[Rₙ(θ̂)] = σ²(n − d)/n" in str(result)


def test_the_command_reports_them(tmp_path, capsys):
    path = tmp_path / "notes.tex"
    path.write_text("".join(f"% verify: {s}\n" for s in SHAPES) + r"\[ u^\top F w = w^\top F u \]")
    assert main(["check", str(path), "--format", "json"]) == 1
    (step,) = json.loads(capsys.readouterr().out)["steps"]
    assert step["repairs"][:2] == ["F is symmetric", r"u^\top F w = w^\top F^\top u"]
