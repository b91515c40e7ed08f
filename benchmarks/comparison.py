"""We and the alternatives on benchmark.toml: verdicts, and processor time with the imports left out."""

from __future__ import annotations

import shutil
import signal
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from typing import TypeAlias

from benchmarks.alternatives import letterplace, sampling, symbolic
from benchmarks.inputs import Case, read_cases
from benchmarks.measuring import afresh, finish_imports, timed
from derive.reader.formula import read_claim
from verify.judge import certify, judge
from verify.numeric import Settings

# For each claim "true", "false", "undecided" or "late", and the seconds.
Answers: TypeAlias = dict[str, tuple[str, float]]

# The seconds that a contender gets for one claim, by the wall: a timer on the processor coarsens its clock.
PATIENCE = 20
ROUNDS = 5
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
        time = f"{_total(answers):.3f} s" + (f", {late:.0f} s of it on claims given up" if late else "")
        return title, *right, str(wrong), time, _times(ratio) if ratio else "", target

    true_cases = {name: case for name, case in cases.items() if case["truth"] == "true"}
    ours, tests, proofs, coached = _best(
        partial(_answers, partial(_verdict, cases), list(cases)),
        partial(_answers, sampling.property_test, list(cases)),
        partial(_proofs, true_cases),
        partial(_answers, symbolic.coached, list(cases)),
    )
    yield row(f"derive-verify from LaTeX, {sampling.EXAMPLES} examples a claim", ours)
    yield row("our prover and kernel alone", proofs)
    yield row("Hypothesis and NumPy", tests, _total(tests) / _total(ours), "5x")
    ratio = _total(coached, proofs) / _total(proofs)
    yield row("SymPy matrix expressions, coached", coached, ratio, "10x, prover and kernel")
    explicit = afresh(_answers, symbolic.explicit, list(cases))
    yield row("SymPy on explicit 3×2 matrices", explicit, _total(explicit) / _total(ours), "30x")
    if shutil.which("Singular"):
        shared = {name: case for name, case in true_cases.items() if name in letterplace.ENCODINGS}
        proofs, *runs = _best(
            partial(_proofs, shared),
            partial(letterplace.letterplace, with_rings=True),
            partial(letterplace.letterplace, with_rings=False),
        )
        yield row("our prover and kernel, on the claims that Singular can state", proofs)
        titles = "Singular's Letterplace, in one process", "the same, without building its rings"
        for title, singular in zip(titles, runs, strict=True):
            ratio = median(singular[name][1] / seconds for name, (_, seconds) in proofs.items())
            in_all = _total(singular, proofs) / _total(proofs)
            yield row(f"{title} ({_times(in_all)} in all)", singular, ratio, "2x at the median")


def _times(ratio: float) -> str:
    return f"{ratio:.{1 if ratio >= 1 else 2}f}x"


def _best(*contenders: Callable[[], Answers]) -> list[Answers]:
    """The quickest run of each. They take turns, so that a slow spell of the computer favours none."""
    rounds = [[afresh(contender) for contender in contenders] for _ in range(ROUNDS)]
    return [min(runs, key=_total) for runs in zip(*rounds, strict=True)]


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

    finish_imports()
    signal.signal(signal.SIGALRM, give_up)
    return {name: timed(patiently, name) for name in names}


def _verdict(cases: dict[str, Case], name: str) -> str:
    """Without the search for repairs, which no alternative offers."""
    claim = read_claim(cases[name]["claim"], cases[name]["given"])
    verdict = judge(claim, Settings(examples=sampling.EXAMPLES)).verdict
    return "true" if verdict == "proved" else "false" if verdict.is_alarm else "undecided"


def _proofs(cases: dict[str, Case]) -> Answers:
    claims = {name: read_claim(case["claim"], case["given"]) for name, case in cases.items()}
    return _answers(lambda name: "true" if certify(claims[name]).is_proved else "undecided", list(claims))
