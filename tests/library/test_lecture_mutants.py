"""No slip in a lecture step slides through as merely tested."""

import pytest

import derive as dv
from derive import Claim, equal
from derive.language.written import sites
from derive.library import ols, select
from verify.judge import Verdict, judge
from verify.mutations import EditKind, mutants

STEPS = {
    f"{derivation.name}-{number}": step.claim
    for derivation in select("ols")
    for number, step in enumerate(derivation.steps, 1)
}


@pytest.mark.parametrize("claim", STEPS.values(), ids=STEPS)
def test_each_mutant_is_decided(claim):
    judged = [
        (mutant.description, judge(mutant.claim).verdict)
        for mutant in mutants(claim, dropping=judge(claim).uses)
    ]
    assert [each for each in judged if each[1] in (Verdict.TESTED, Verdict.UNCHECKED)] == []
    assert any(verdict.is_alarm for _, verdict in judged)


def test_the_mutants_of_one_step():
    A, n, d = dv.matrix("A", ols.n, ols.d), ols.n, ols.d
    found = list(mutants(Claim(equal(dv.tr(A.T * A), n / 3), (n > d,))))
    assert {(mutant.kind, str(mutant.claim.statement)) for mutant in found} == {
        (EditKind.SIGN, "−tr(AᵀA) = n/3"),
        (EditKind.SIGN, "tr(AᵀA) = −n/3"),
        (EditKind.FACTOR, "2 tr(AᵀA) = n/3"),
        (EditKind.FACTOR, "tr(AᵀA) = 2n/3"),
        (EditKind.FACTOR, "tr(AᵀA) = n/4"),
        (EditKind.TRANSPOSE, "tr((AᵀA)ᵀ) = n/3"),
        (EditKind.LETTER, "tr(AᵀA) = d/3"),
        (EditKind.HYPOTHESIS, "tr(AᵀA) = n/3"),
    }
    assert found[-1].claim.given == ()


def test_a_site_is_one_occurrence():
    a, b = dv.scalar("a"), dv.scalar("b")
    assert [str(site.put(b)) for site in sites(a * a + a) if site.term is a] == ["ba + a", "ab + a", "aa + b"]
