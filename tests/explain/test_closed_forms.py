import json

import pytest

from derive import E, Var, gradient
from derive.library import ols, ridge
from derive.reader.formula import read_claim
from verify import check
from verify.command import main
from verify.explain import NoClosedForm, simplify
from verify.simplification.advisor import Advisor

SHAPES = [
    r"F, C \in \mathbb{R}^{m \times m}",
    r"Z \in \mathbb{R}^{m \times k}",
    r"u, w, c \in \mathbb{R}^m",
    r"b \in \mathbb{R}^k",
]
HAT = [r"\operatorname{rank}(Z) = k", r"Q := Z (Z^\top Z)^{-1} Z^\top"]
NORMAL = [r"u \sim \mathcal{N}(w, C)"]


@pytest.mark.parametrize(
    ("expression", "given", "answer"),
    [
        (r"\nabla_b \|Z b - u\|^2", [], "2Zᵀ(Zb − u)"),
        (r"\nabla_u (u^\top F u)", [], "(F + Fᵀ)u"),
        (r"\nabla_u (u^\top F u)", ["F is symmetric"], "2Fu"),
        (r"\nabla_F \log\det F", [], "(F⁻¹)ᵀ"),
        (r"\operatorname{tr}(I - Q)", HAT, "m − k"),
        (r"\operatorname{Var}[u - Q u]", [*HAT, r"\operatorname{Var}[u] = I"], "Iₘ − Q"),
        (r"\operatorname{Var}[F u + c]", ["u is random"], "F Var[u] Fᵀ"),
        (r"\mathbb{E}[\|u - c\|^2]", NORMAL, "‖c − w‖² + tr(C)"),
        (r"\mathbb{E}[(u - c)^\top F (u - c)]", NORMAL, "(c − w)ᵀF(c − w) + tr(FC)"),
        (r"(F + C)^2 - (F - C)^2 = ?", [], "2(FC + CF)"),
    ],
)
def test_the_form_is_short_and_in_the_symbols_of_the_author(expression, given, answer):
    assert str(simplify(expression, [*SHAPES, *given])) == answer


def test_from_terms():
    assert str(simplify(E(ols.R(ols.theta_hat)) - ols.sigma**2, ols.MODEL)) == "σ²d/n"
    assert str(simplify(gradient(ols.R_n(ols.theta), ols.theta))) == "(2/n)Xᵀ(Xθ − y)"
    sandwich = simplify(Var(ridge.variance.result.lhs.of), ridge.variance.given)
    assert str(sandwich) == str(ridge.variance.result.rhs)


def test_no_form_is_made_up():
    assert "σ²d/n" not in str(simplify(E(ols.R(ols.theta_hat)) - ols.sigma**2, ols.LECTURE_5))
    for expression, words in (("F C", "no simpler form"), ("F + u", "cannot add"), ("(F", "never closed")):
        with pytest.raises(NoClosedForm, match=words):
            simplify(expression, SHAPES)


def test_a_display_may_ask():
    result = check(r"\operatorname{tr}(Q^2) = \operatorname{tr}(Q) = ?", [*SHAPES, *HAT])
    assert [(step.verdict, step.answer) for step in result.steps] == [("proved", ""), ("proved", "k")]
    assert "tr(Q) = k" in str(result)
    assert not check("F C = ?", SHAPES)


def test_the_commands(capsys):
    assert main(["simplify", r"\operatorname{tr}(Q)", *SHAPES, *HAT, "--format", "latex"]) == 0
    assert capsys.readouterr().out == "k\n"
    assert main(["simplify", "F C", *SHAPES, "--format", "latex"]) == 3
    assert capsys.readouterr().out == ""
    assert (
        main(["explain", r"\operatorname{tr}(Q) = k", *SHAPES, *HAT, "F is diagonal", "--format", "json"])
        == 0
    )
    (step,) = json.loads(capsys.readouterr().out)["steps"]
    assert step["chain"][-1] == {
        "relation": "=",
        "rhs": "k",
        "reason": "the trace of an identity is its size",
    }
    assert [need["statement"] for need in step["needed"]] == [HAT[0]]
    assert main(["explain", r"\operatorname{tr}(Q) = m", *SHAPES, *HAT]) == 1
    assert main(["explain", "ols.unbiased", "n > d"]) == 2


def test_collecting_terms_is_an_answer_and_respelling_is_none():
    shapes = [r"a, b \in \mathbb{R}"]
    assert [str(simplify(each, shapes)) for each in ("a + b + a", "a - a", "2 + 3")] == ["2a + b", "0", "5"]
    with pytest.raises(NoClosedForm):
        simplify(r"\frac{1}{2} a", shapes)


def test_a_long_normal_form_is_not_written_out():
    def reduced(power):
        claim = read_claim(f"(A + B + C)^{power} = A", [r"A, B, C \in \mathbb{R}^{n \times n}"])
        return Advisor(claim).reduced(claim.statement.lhs)

    assert len(reduced(2).terms) == 9
    assert reduced(6) is None
