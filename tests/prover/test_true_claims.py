"""Textbook claims from every area are proved, and the prover alone does not prove their false twins."""

from itertools import islice
from pathlib import Path

import pytest

from derive.reader.formula import read_claim
from verify.judge import certify, judge
from verify.mutations import mutants

LINES = Path(__file__).with_name("true_claims.txt").read_text(encoding="utf-8").splitlines()[1:]


def claim_on(line):
    given, claim = line.split("|-")
    return read_claim(claim, [statement.strip() for statement in given.split(";")])


@pytest.mark.parametrize("line", LINES, ids=range(2, len(LINES) + 2))
def test_proved_and_its_twin_is_not(line):
    claim = claim_on(line)
    assert judge(claim).verdict == "proved"
    slips = (mutant.claim for mutant in islice(mutants(claim), 200) if mutant.claim)
    twin = next(slip for slip in slips if judge(slip).verdict == "refuted")
    assert not certify(twin, 6_000).is_proved
