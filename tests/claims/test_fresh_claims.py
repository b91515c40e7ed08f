"""Each labelled claim of this folder gets exactly the verdict that its label calls for."""

import tomllib
from pathlib import Path

import pytest

from verify import Verdict, check

EXPECTED = {"true": Verdict.PROVED, "false": Verdict.REFUTED, "ill-formed": Verdict.ILL_FORMED}
FILES = sorted(Path(__file__).parent.glob("*.toml"))
CASES = [case for path in FILES for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_claim_gets_the_verdict_of_its_label(case):
    expected = Verdict(case.get("verdict", EXPECTED[case["truth"]]))

    result = check(case["claim"], case["given"])

    assert result.verdict is expected, result.message
    assert (result.counterexample is not None) == (expected is Verdict.REFUTED)
