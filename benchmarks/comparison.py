"""We and the alternatives on benchmark.toml: verdicts, and processor time with the imports left out."""

from __future__ import annotations

import gc
import shutil
import signal
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import Any, TypeAlias

from benchmarks.alternatives import letterplace, sampling, symbolic
from benchmarks.inputs import Case, read_cases
from benchmarks.measuring import REPEATS, afresh, timed
from derive.reader.formula import read_claim
from verify.judge import certify, judge
from verify.numeric import Settings, examine

# For each claim "true", "false", "undecided" or "late", and the seconds.
Answers: TypeAlias = dict[str, tuple[str, float]]

# The seconds that a contender gets for one claim, by the wall: a timer on the processor coarsens its clock.
PATIENCE = 20
HEADINGS = ("contender", "true claims passed", "false ones caught", "wrong", "time", "our speed-up", "target")
RESOLUTION_HEADINGS = ("an error in σ²d/n", "the least seen", "time", "our speed-up", "target")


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

    ours = _best(_answers, partial(_verdict, cases), list(cases))
    proofs = _best(_proofs, {name: case for name, case in cases.items() if case["truth"] == "true"})
    yield row(f"derive-verify from LaTeX, {sampling.EXAMPLES} examples a claim", ours)
    yield row("our prover and kernel alone", proofs)

    tests = _best(_answers, sampling.property_test, list(cases))
    yield row("Hypothesis and NumPy", tests, _total(tests) / _total(ours), "5x")
    coached = _best(_answers, symbolic.coached, list(cases))
    ratio = _total(coached, proofs) / _total(proofs)
    yield row("SymPy matrix expressions, coached", coached, ratio, "10x, prover and kernel")
    explicit = afresh(_answers, symbolic.explicit, list(cases))
    yield row("SymPy on explicit 3×2 matrices", explicit, _total(explicit) / _total(ours), "30x")
    if shutil.which("Singular"):
        singular = _best(_answers, letterplace.letterplace, list(letterplace.ENCODINGS))
        ratio = median(seconds / proofs[name][1] for name, (_, seconds) in singular.items() if name in proofs)
        yield row("Singular's Letterplace", singular, ratio, "2x at the median, prover and kernel")


def resolution_rows(folder: Path) -> Iterator[tuple[str, ...]]:
    """How small an error in the excess risk each way of taking an expectation sees, and how soon."""
    (case,) = (case for case in read_cases(folder / "benchmark.toml") if case["id"].startswith("L10-"))
    wrong = case | {"claim": case["claim"].replace("= ", "= 1.000000000001 ")}
    runs = [timed(sampling.monte_carlo_resolution) for _ in range(REPEATS)]
    resolution, sampled = min(runs, key=itemgetter(1))
    yield "Monte Carlo, a million samples", f"{resolution:.1%}", f"{1000 * sampled:.0f} ms", "", ""
    contenders = {
        "our exact expectations, to a shrunk counterexample": (_counterexample, "100x"),
        "the same with reading the LaTeX and the search for a proof": (_whole_verdict, ""),
    }
    for title, (contender, target) in contenders.items():
        ((answer, seconds),) = _best(contender, wrong).values()
        seen = "1e-12" if answer == "false" else "MISSED 1e-12"
        yield title, seen, f"{1000 * seconds:.1f} ms", f"{sampled / seconds:.0f}x", target


def _best(contend: Callable[..., Answers], *arguments: Any) -> Answers:
    """The quickest of some runs, each in a new interpreter."""
    return min((afresh(contend, *arguments) for _ in range(REPEATS)), key=_total)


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


def _verdict(cases: dict[str, Case], name: str) -> str:
    """Without the search for repairs, which no alternative offers."""
    claim = read_claim(cases[name]["claim"], cases[name]["given"])
    verdict = judge(claim, Settings(examples=sampling.EXAMPLES)).verdict
    return "true" if verdict == "proved" else "false" if verdict.is_alarm else "undecided"


def _proofs(cases: dict[str, Case]) -> Answers:
    claims = {name: read_claim(case["claim"], case["given"]) for name, case in cases.items()}
    return _answers(lambda name: "true" if certify(claims[name]).is_proved else "undecided", list(claims))


def _counterexample(case: Case) -> Answers:
    claim = read_claim(case["claim"], case["given"])
    return _answers(lambda _: "false" if examine(claim).outcome == "refuted" else "undecided", ["only"])


def _whole_verdict(case: Case) -> Answers:
    return _answers(partial(_verdict, {"only": case}), ["only"])
