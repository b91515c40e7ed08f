"""How small an error in the excess risk σ²d/n is seen by sampling and by exact sums, and how soon."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import Path

from benchmarks.alternatives.sampling import monte_carlo_resolution
from benchmarks.inputs import Case, read_cases
from benchmarks.measuring import REPEATS, afresh, finish_imports, timed
from derive.reader.formula import read_claim
from verify.judge import Verdict, judge
from verify.numeric.generation.draws import Draw
from verify.numeric.search.trials import Trial

HEADINGS = ("an error in σ²d/n", "the least seen", "time", "our speed-up", "target")
N, D = 20, 3


def rows(folder: Path) -> Iterator[tuple[str, ...]]:
    (case,) = (case for case in read_cases(folder / "benchmark.toml") if case["id"].startswith("L10-"))
    wrong = case | {"claim": case["claim"].replace("= ", "= 1.000000000001 ")}
    trial = Trial(read_claim(wrong["claim"], wrong["given"]))

    def ours(title: str, target: str, is_seen: bool, seconds: float) -> tuple[str, ...]:
        seen = "1e-12" if is_seen else "MISSED 1e-12"
        return title, seen, f"{1000 * seconds:.1f} ms", f"{sampled / seconds:.0f}x", target

    resolution, sampled = _quickest(lambda seed: timed(monte_carlo_resolution, N, D, seed))
    yield "Monte Carlo, a million samples", f"{resolution:.1%}", f"{1000 * sampled:.0f} ms", "", ""
    yield ours("our exact sum, at the same size", "100x", *_quickest(lambda seed: timed(_exact, trial, seed)))
    yield ours("our whole verdict, from LaTeX", "", *_quickest(lambda _: afresh(_verdict, wrong)))


def _quickest(run: Callable[[int], tuple[float, float]]) -> tuple[float, float]:
    return min(map(run, range(REPEATS)), key=itemgetter(1))


def _exact(trial: Trial, seed: int) -> bool:
    """As the sampler does: draw a design and the noise, and take the expectation. We also check the law."""
    system, sizes = trial.shared, {"n": N, "d": D}
    drawn = Draw(seed, "").generate(
        "", lambda choices: [part.propose(sizes, choices) for part in system.parts]
    )
    return trial.refuted_by(system, sizes, drawn) is not None


def _verdict(case: Case) -> tuple[bool, float]:
    finish_imports()
    return timed(lambda: judge(read_claim(case["claim"], case["given"])).verdict is Verdict.REFUTED)
