"""No slip in a lecture step slides through as merely tested."""

from collections import Counter

import pytest

import derive as dv
from derive import Claim, equal
from derive.library import ols, select
from verify.judge import Verdict, judge
from verify.mutations import Slip, mutants, sites

STEPS = {
    f"{derivation.name}-{number}": step.claim
    for derivation in select("ols")
    for number, step in enumerate(derivation.steps, 1)
}


@pytest.mark.parametrize("claim", STEPS.values(), ids=STEPS)
def test_each_mutant_is_decided(claim):
    judged = [
        (mutant.description, judge(mutant.claim).verdict if mutant.claim else Verdict.ILL_FORMED)
        for mutant in mutants(claim, dropping=judge(claim).uses)
    ]
    assert [each for each in judged if each[1] in (Verdict.TESTED, Verdict.UNCHECKED)] == []
    assert any(verdict.is_alarm for _, verdict in judged)


def test_the_mutants_of_one_step():
    A, n, d = dv.matrix("A", ols.n, ols.d), ols.n, ols.d
    found = list(mutants(Claim(equal(dv.tr(A.T * A), n / 3), (n > d,))))
    assert {(mutant.slip, str(mutant.claim.statement)) for mutant in found if mutant.claim} == {
        (Slip.SIGN, "−tr(AᵀA) = n/3"),
        (Slip.SIGN, "tr(AᵀA) = −n/3"),
        (Slip.FACTOR, "2 tr(AᵀA) = n/3"),
        (Slip.FACTOR, "tr(AᵀA) = 2n/3"),
        (Slip.DIMENSION, "tr(AᵀA) = d/3"),
        (Slip.STATEMENT, "tr(AᵀA) = n/3"),
    }
    assert Counter(mutant.slip for mutant in found if mutant.clash) == {Slip.TRANSPOSE: 2}
    assert found[-1].claim.given == ()


def test_a_site_is_one_occurrence():
    a, b = dv.scalar("a"), dv.scalar("b")
    assert [str(site.put(b)) for site in sites(a * a + a) if site.term is a] == ["ba + a", "ab + a", "aa + b"]
