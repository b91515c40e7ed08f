"""We and the alternatives on benchmark.toml: verdicts, and processor time with the imports left out."""

from __future__ import annotations

import gc
import shutil
import signal
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeAlias

from benchmarks.alternatives import letterplace, sampling, symbolic
from benchmarks.inputs import Case, read_cases
from benchmarks.measuring import afresh, timed
from derive.reader.formula import read_claim
from verify.judge import certify, judge
from verify.numeric import Settings

# For each claim "true", "false", "undecided" or "late", and the seconds.
Answers: TypeAlias = dict[str, tuple[str, float]]

# The seconds that a contender gets for one claim, by the wall: a timer on the processor coarsens its clock.
PATIENCE = 20
HEADINGS = ("contender", "true claims passed", "false ones caught", "wrong", "time", "our speed-up", "target")


class _OutOfTime(BaseException):
    """No `except Exception` inside a contender may swallow it."""


def rows(folder: Path) -> Iterator[tuple[str, ...]]:
    cases = {case["id"].partition("-")[0]: case for case in read_cases(folder / "benchmark.toml")}

    def row(title: str, answers: Answers, ratio: float | None = None, target: str = "") -> tuple[str, ...]:
        pairs = [(cases[name]["truth"], answer) for name, (answer, _) in answers.items()]
        right = (
            f"{pairs.count((t, t))} of {sum(truth == t for truth, _ in pairs)}" for t in ("true", "false")
        )
        wrong = pairs.count(("true", "false")) + pairs.count(("false", "true"))
        late = sum(seconds for answer, seconds in answers.values() if answer == "late")
        time = f"{_total(answers):.2f} s" + (f", {late:.0f} s of it on claims given up" if late else "")
        return title, *right, str(wrong), time, f"{ratio:.1f}x" if ratio else "", target

    ours = afresh(_answers, partial(_verdict, cases), list(cases))
    proofs = afresh(_proofs, {name: case for name, case in cases.items() if case["truth"] == "true"})
    yield row(f"derive-verify from LaTeX, {sampling.EXAMPLES} examples a claim", ours)
    yield row("our prover and kernel alone", proofs)

    tests = afresh(_answers, sampling.property_test, list(cases))
    yield row("Hypothesis and NumPy", tests, _total(tests) / _total(ours), "5x")
    coached = afresh(_answers, symbolic.coached, list(cases))
    ratio = _total(coached, proofs) / _total(proofs)
    yield row("SymPy matrix expressions, coached", coached, ratio, "10x, prover and kernel")
    explicit = afresh(_answers, symbolic.explicit, list(cases))
    yield row("SymPy on explicit 3×2 matrices", explicit, _total(explicit) / _total(ours), "30x")
    if shutil.which("Singular"):
        singular = afresh(_answers, letterplace.letterplace, list(letterplace.ENCODINGS))
        ratio = median(seconds / proofs[name][1] for name, (_, seconds) in singular.items() if name in proofs)
        yield row("Singular's Letterplace", singular, ratio, "2x at the median, prover and kernel")

    resolution, sampled = timed(sampling.monte_carlo_resolution)
    answer, seconds = afresh(_tiny_error, cases["L10"])
    seen = f"an error of {resolution:.1%} (we {'catch' if answer == 'false' else 'MISS'} one of 1e-12)"
    yield (
        "Monte Carlo, a million samples",
        "",
        seen,
        "",
        f"{sampled:.2f} s",
        f"{sampled / seconds:.1f}x",
        "100x",
    )


def _total(answers: Answers, names: Iterable[str] = ()) -> float:
    return sum(answers[name][1] for name in names or answers)


def _answers(decide: Callable[[str], str], names: list[str]) -> Answers:
    def give_up(*_: object) -> None:
        raise _OutOfTime

    def patiently(name: str) -> str:
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        try:
            return decide(name)
        except _OutOfTime:
            return "late"
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    _finish_imports()
    signal.signal(signal.SIGALRM, give_up)
    return {name: timed(patiently, name) for name in names}


def _finish_imports() -> None:
    """Each library imports more on its first use."""
    judge(read_claim("a + a = 2a", [r"a \in \mathbb{R}"]))
    symbolic.sp.simplify(symbolic.sp.Symbol("a") + 1)
    gc.freeze()  # or whoever triggers a full collection pays for walking through the imported modules


def _verdict(cases: dict[str, Case], name: str, examples: int = sampling.EXAMPLES) -> str:
    """Without the search for repairs, which no alternative offers."""
    verdict = judge(
        read_claim(cases[name]["claim"], cases[name]["given"]), Settings(examples=examples)
    ).verdict
    return "true" if verdict == "proved" else "false" if verdict.is_alarm else "undecided"


def _proofs(cases: dict[str, Case]) -> Answers:
    claims = {name: read_claim(case["claim"], case["given"]) for name, case in cases.items()}
    return _answers(lambda name: "true" if certify(claims[name]).is_proved else "undecided", list(claims))


def _tiny_error(case: Case) -> tuple[str, float]:
    wrong = case | {"claim": case["claim"].replace("= ", "= 1.000000000001 ")}
    return _answers(partial(_verdict, {"wrong": wrong}, examples=Settings().examples), ["wrong"])["wrong"]
