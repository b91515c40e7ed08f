"""A seeded slice of the campaign, and proof that the campaign can see a fault."""

import os
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import derive as D
from tests.soundness import differential
from tests.soundness.claims import Case, case
from tests.soundness.differential import FAULTS, Event, breaks, compare_judges
from tests.soundness.scenes import n
from tests.soundness.truths import TRUTHS
from verify.judge import Judgement, Proof, Verdict
from verify.numeric import Evidence

PARTS = 6
ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("part", range(PARTS))
def test_each_fact_and_a_near_miss_of_it_get_no_wrong_verdict(part):
    serials, counts, faults = range(part, 2 * len(TRUTHS), PARTS), Counter(), []
    for serial in serials:
        events = compare_judges(case(serial), serial, in_full=serial % 17 == 0)
        counts.update(list(events))
        faults += [(serial, events[fault]) for fault in FAULTS if fault in events]
    assert faults == []
    assert counts[Event.EVALUATED] > 0.8 * len(serials)
    assert counts[Event.PROVED] + counts[Event.REFUTED] > 0.8 * len(serials)
    assert counts[Event.READ_BACK] > 0.8 * counts[Event.REFUTED] > 0


def _run(*arguments, **environment):
    environment = os.environ | environment
    return subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, cwd=ROOT, env=environment
    )


def test_neither_the_hash_seed_nor_optimised_python_changes_a_judgement():
    script = """
from tests.soundness.claims import case
from verify.judge import judge
for serial in range(0, 330, 26):
    print(ascii(judge(case(serial).claim)))
"""
    first, second = _run("-c", script, PYTHONHASHSEED="1"), _run("-O", "-c", script, PYTHONHASHSEED="2")
    assert "'proved'" in first.stdout and "'refuted'" in first.stdout
    assert first.stdout == second.stdout


def test_the_command_runs_a_shard_and_counts_each_kind_of_fault_apart():
    run = _run("-m", "benchmarks.campaign", "10", "--start", "1", "--shard", "2/2")
    lines = [line.strip() for line in run.stdout.splitlines()]
    assert run.returncode == 0
    assert lines[0].startswith("5 claims")
    assert lines[1:5] == ["0 wrong verdicts", "0 disagreements", "0 crashes", "0 budget stops"]


A, B = D.matrix("A", n, n), D.matrix("B", n, n)
COMMUTING = Case(D.Claim(D.equal(A * B, B * A), (D.symmetric(A),)), False, case(0).scene)


@pytest.mark.parametrize(
    ("broken", "fault"),
    [
        ({"certify": lambda *_: Proof()}, Event.WRONG),
        ({"certify": lambda *_: Proof()}, Event.DISAGREEMENT),
        ({"certify": lambda *_: 1 / 0}, Event.CRASH),
        ({"confirms": lambda *_: False}, Event.WRONG),
        ({"examine": lambda *_: Evidence("held"), "judge": lambda _: Judgement(Verdict.TESTED)}, Event.WRONG),
        (
            {"examine": lambda *_: Evidence("no example"), "judge": lambda _: Judgement(Verdict.ILL_FORMED)},
            Event.WRONG,
        ),
    ],
)
def test_a_broken_judge_is_noticed(broken, fault, monkeypatch):
    false = replace(COMMUTING, claim=D.Claim(COMMUTING.claim.statement))
    assert fault not in compare_judges(false, 0)
    for name, stand_in in broken.items():
        monkeypatch.setattr(differential, name, stand_in)
    assert fault in compare_judges(false, 0)


def test_an_alarm_on_a_claim_that_is_true_by_construction_is_noticed():
    assert Event.WRONG in compare_judges(replace(COMMUTING, is_true=True), 0)


def test_a_counterexample_must_meet_the_statements_and_break_the_step():
    corner, shift = [["1", "0"], ["0", "0"]], [["0", "1"], ["0", "0"]]
    assert breaks(COMMUTING.claim, {"n": 2, "A": corner, "B": shift}) is True
    assert breaks(COMMUTING.claim, {"n": 2, "A": shift, "B": corner}) is False
    assert breaks(COMMUTING.claim, {"n": 2, "A": corner, "B": corner}) is False
