"""How the two judges' answers become a verdict."""

import pytest

from derive.reader.formula import read_claim
from verify import judge as judging
from verify.judge import FAULT, Proof, certify, judge
from verify.numeric.evidence import Settings

X, NOISE = r"X \in \mathbb{R}^{n \times d}", r"e \in \mathbb{R}^n"
RANK, HAT = r"\operatorname{rank}(X) = d", r"X (X^\top X)^{-1} X^\top"


def test_uses_holds_what_discharged_a_proviso_and_nothing_idle():
    claim = read_claim(rf"\operatorname{{tr}}({HAT}) = d", [X, NOISE, r"e \sim \mathcal{N}(0, I)", RANK])
    assert [str(statement) for statement in judge(claim).uses] == ["rank(X) = d"]
    assert not judge(claim).provided


def test_a_proviso_that_does_not_follow_stays_open():
    judgement = judge(read_claim(rf"\operatorname{{tr}}({HAT}) = d", [X]))
    assert (judgement.verdict, [str(p) for p in judgement.provided]) == ("proved", ["XᵀX is invertible"])


def test_samples_alone_never_pass_a_step():
    nearly = read_claim(r"\mathbb{E}[\|e\|] = \sqrt{n - 1/2}", [NOISE, r"e \sim \mathcal{N}(0, I)", "n > 8"])
    assert judge(nearly).verdict == "unchecked"


@pytest.mark.parametrize(("denominator", "verdict"), [("n - d - 1", "proved"), ("n - d", "refuted")])
def test_a_random_design_is_decided_through_its_closed_form(denominator, verdict):
    given = [X, r"rows of X are i.i.d. \mathcal{N}(0, I)", r"n \ge d + 2"]
    assert (
        judge(read_claim(rf"\mathbb{{E}}[\|X^+\|_F^2] = \frac{{d}}{{{denominator}}}", given)).verdict
        == verdict
    )


def test_judges_that_disagree_give_no_verdict(monkeypatch):
    false = read_claim("X^+ X = I", [X])
    assert judge(false).verdict == "refuted"
    monkeypatch.setattr(judging, "certify", lambda claim, work=0: Proof())
    judgement = judge(false, Settings(seed=1729))  # a verdict that no other test shares
    assert judgement.verdict == "unchecked"
    assert FAULT in judgement.message


def test_the_budget_ends_a_search_and_says_so():
    claim = read_claim(r"X^+ = (X^\top X)^+ X^\top", [X])
    assert "budget" in certify(claim, 20).failure
    assert certify(claim).is_proved
