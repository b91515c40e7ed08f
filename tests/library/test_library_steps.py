"""The plugin makes a test of each step and pitfall. The tests below ask for more than a pass."""

import subprocess
import sys

import pytest

from derive import Claim, library
from derive.library import TOPICS, UnknownDerivation, ols, select
from verify.judge import Verdict, judge

test_library = select()

LECTURES = (
    "empirical_risk normal_equations projection covariance_norm signal_noise unbiased variance consistency"
    " risk bias_variance excess_risk excess_risk_by_variance sample_complexity training_error"
)


def by_name(derivation):
    return derivation.name


@pytest.mark.parametrize("derivation", select(), ids=by_name)
def test_every_step_is_proved_with_no_proviso(derivation):
    judged = {str(step.relation): judge(step.claim) for step in derivation.steps}
    assert {step: (j.verdict, j.provided) for step, j in judged.items()} == dict.fromkeys(
        judged, (Verdict.PROVED, ())
    )


@pytest.mark.parametrize("derivation", select(), ids=by_name)
def test_a_derivation_explains_itself_and_cites_only_earlier_ones(derivation):
    everything = select()
    assert derivation.title
    assert all(step.reason and len(step.reason) <= 80 for step in derivation.steps)
    assert all(cited in everything[: everything.index(derivation)] for cited in derivation.cites)


def test_the_lectures_are_complete():
    assert [derivation.name for derivation in select("ols")] == [f"ols.{name}" for name in LECTURES.split()]
    assert sum(len(derivation.steps) for derivation in select("ols")) >= 60
    assert str(ols.excess_risk.result) == "E[R(θ̂)] − σ² = σ²d/n"


def test_a_derivation_has_the_name_of_its_variable():
    for derivation in select():
        topic, name = derivation.name.split(".")
        assert select(derivation.name) == (getattr(getattr(library, topic), name),)
    assert {derivation.name.partition(".")[0] for derivation in select()} == set(TOPICS)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("ols.exces_risk", "ols.excess_risk"),
        ("mallows_cp", "residuals.mallows_cp"),
        ("rige", "ridge"),
        ("?", "topics"),
    ],
)
def test_an_unknown_name_gets_advice(name, advice):
    with pytest.raises(UnknownDerivation, match=advice):
        select(name)


def test_a_topic_is_built_without_the_others():
    code = "import sys, derive.library; derive.library.select('ols'); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert [name for name in printed.split() if name.startswith("derive.library.")] == ["derive.library.ols"]


def test_equal_variances_alone_do_not_give_the_excess_risk():
    judgement = judge(Claim(ols.excess_risk.result, ols.LECTURE_5))
    assert judgement.verdict is Verdict.REFUTED
    assert (judgement.counterexample.values["n"], judgement.counterexample.values["d"]) == (2, 1)


def test_equal_variances_alone_do_give_the_risk():
    assert judge(Claim(ols.risk.result, ols.LECTURE_5)).verdict is Verdict.PROVED
