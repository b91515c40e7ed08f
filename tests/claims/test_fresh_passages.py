"""The last step of each passage holds, and is flagged once its slip is made."""

import tomllib
from pathlib import Path

import pytest

from verify import Verdict
from verify.checking.documents import check_document

FILES = sorted(Path(__file__).parent.glob("passages/*.toml"))
CASES = [case for path in FILES for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]]


def last_verdict(text):
    return check_document("notes.md", text=text).steps[-1].verdict


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_passage_holds_and_its_slip_is_flagged(case):
    assert last_verdict(case["text"]) is Verdict(case.get("verdict", "proved"))

    slipped = last_verdict(case["text"].replace(*case["slip"]))
    assert slipped.is_flag or (slipped is Verdict.UNCHECKED and case.get("is_missed"))
