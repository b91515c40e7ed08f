"""One verdict from two independent judges: the prover with its kernel, and the numeric layer."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from derive.language import Claim, Statement
from verify.numeric.evidence import Counterexample, Settings


class Verdict(StrEnum):
    PROVED = "proved"
    TESTED = "tested"
    REFUTED = "refuted"
    ILL_FORMED = "ill-formed"
    UNCHECKED = "unchecked"
    ASSUMED = "assumed"

    @property
    def is_pass(self) -> bool:
        return self in (Verdict.PROVED, Verdict.TESTED)

    @property
    def is_alarm(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.ILL_FORMED)


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    message: str = ""
    uses: tuple[Statement, ...] = ()  # the given statements that the proof needed
    provided: tuple[Statement, ...] = ()  # the provisos that the statements were not shown to imply
    counterexample: Counterexample | None = None
    examples: int = 0
    residual: float | None = None


@lru_cache(maxsize=8192)
def judge(claim: Claim, settings: Settings = Settings()) -> Judgement:  # noqa: B008
    try:
        from verify.numeric import examine
    except ImportError:
        return Judgement(Verdict.UNCHECKED, "there is no judge yet")
    evidence = examine(claim, settings)
    verdict = {"held": Verdict.TESTED, "refuted": Verdict.REFUTED}.get(evidence.outcome, Verdict.UNCHECKED)
    return Judgement(
        verdict, evidence.message, (), (), evidence.counterexample, evidence.examples, evidence.residual
    )
