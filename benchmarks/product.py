"""Our own interfaces, against the time of the imports and against ten times the input.

Each function yields rows: what was measured, the figure, and the target if there is one. All write in the
working folder, which is a scratch one.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from benchmarks.inputs import Case, as_document, hypotheses, notes, question, read_cases, symbols, terms
from benchmarks.measuring import REPEATS, VERIFY, afresh, imports, process, timed

Row: TypeAlias = tuple[str, str, str]

_SCRIPT = """
from derive import *
from verify import check
n, d = dimensions("n d")
X = matrix("X", n, d)
raise SystemExit(check(equal(tr(X * inv(X.T * X) * X.T), d), given=[equal(rank(X), d)]).verdict != "proved")
"""
_PYTEST = (sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider")


def _ratio(seconds: float) -> str:
    return f"{seconds / imports():.2f}x the imports"


def _written(name: str, text: str) -> str:
    Path(name).write_text(text, encoding="utf-8")
    return name


def lectures() -> Iterator[Row]:
    check = process(*VERIFY, "check", "ols")
    yield "`verify check ols`", _ratio(check.seconds), "3x"
    yield "its memory", f"{check.megabytes:.0f} MB", "300 MB"
    yield "`verify --help`", _ratio(process(*VERIFY, "--help").seconds), ""
    yield "`verify check`, the whole library", _ratio(process(*VERIFY, "check", repeats=1).seconds), ""
    for command, output in ("export", "ols.tex"), ("walk", "ols.html"):
        seconds = process(*VERIFY, command, "ols", "-o", output).seconds
        yield f"`verify {command} ols`", f"{seconds / check.seconds:.2f}x the check", "3x"


def claims(folder: Path) -> Iterator[Row]:
    cases = read_cases(*sorted(folder.glob("*.toml")))
    files = [_written(f"{k}.tex", as_document(case["given"], case["claim"])) for k, case in enumerate(cases)]
    whole = process(*VERIFY, "check", "--jobs", "1", *files, statuses=(0, 1, 3), repeats=1)
    yield f"all {len(cases)} labelled claims, on one core", _ratio(whole.seconds), "60x"
    slowest = afresh(_slowest, cases)
    alone = process(*VERIFY, "check", files[slowest], statuses=(0, 1, 3))
    yield f"the slowest alone ({cases[slowest]['id']})", _ratio(alone.seconds), "6x"


def _slowest(cases: list[Case]) -> int:
    from verify import check

    check("1 = 1")  # so that the first claim does not pay for the lazy imports
    return max(range(len(cases)), key=lambda k: timed(check, cases[k]["claim"], cases[k]["given"])[1])


def passages(file: Path) -> Iterator[Row]:
    """Each passage in a process of its own. The slowest is timed again, as one run can be disturbed."""

    def seconds(case: Case, repeats: int) -> float:
        path = _written("passage.tex", case["text"])
        return process(*VERIFY, "check", path, statuses=(0, 1, 3), repeats=repeats).seconds

    ranked = sorted(((seconds(case, 1), case) for case in read_cases(file)), key=lambda pair: pair[0])
    yield f"the median of {len(ranked)} passages", _ratio(ranked[len(ranked) // 2][0]), ""
    yield f"the slowest ({ranked[-1][1]['id']})", _ratio(seconds(ranked[-1][1], REPEATS)), "4x"
    yield "those over 4x the imports", str(sum(each > 4 * imports() for each, _ in ranked)), "0"


def length() -> Iterator[Row]:
    files = [_written(f"notes{steps}.tex", notes(steps)) for steps in (100, 1000)]
    short, long = (process(*VERIFY, "check", file, repeats=1) for file in files)
    yield "100 distinct steps", _ratio(short.seconds), ""
    yield "1,000 distinct steps", f"{long.seconds / short.seconds:.1f}x the 100", "11x"
    yield "their memory", f"{long.megabytes:.0f} MB", "500 MB"
    yield "`--watch`: one edit among 100 steps", _ratio(afresh(_recheck, files[0])), "1x"
    short, long = (process(*VERIFY, "suggest", file, repeats=1) for file in files)
    yield "`verify suggest`, 100 steps", _ratio(short.seconds), ""
    yield "`verify suggest`, 1,000 steps", f"{long.seconds / short.seconds:.1f}x the 100", "11x"


def growth() -> Iterator[Row]:
    """Each interface on an input of the usual size, and on one that is ten times as large in one way."""
    notes_by_size = {size: _written(f"short{size}.tex", notes(10 * size)) for size in (3, 30)}
    commands: dict[str, Callable[[int], tuple[str, ...]]] = {
        "`check`, 3 and 30 symbols in a step": lambda size: ("check", _written("wide.tex", symbols(size))),
        "`check`, 6 and 60 hypotheses": lambda size: ("check", _written("tall.tex", hypotheses(2 * size))),
        "`check`, 9 and 90 terms in a step": lambda size: ("check", _written("long.tex", terms(3 * size))),
        "a closed form of 3 and 30 terms": lambda size: ("check", _written("open.tex", question(size))),
        "`export`, 30 and 300 steps": lambda size: ("export", notes_by_size[size], "-o", "notes.out.tex"),
        "`walk`, 30 and 300 steps": lambda size: ("walk", notes_by_size[size], "-o", "notes.html"),
    }
    for title, command in commands.items():
        usual, large = (process(*VERIFY, *command(size), repeats=1).seconds for size in (3, 30))
        yield title, f"{_ratio(usual)}, then {large / usual:.1f}x that", "11x"


def _recheck(file: str) -> float:
    from verify.checking.targets import DocumentTarget
    from verify.checking.watch import Watcher
    from verify.config import Config
    from verify.reports import text
    from verify.reports.terminal import TerminalStyle

    def refresh() -> str:
        report = watcher.refresh()
        return text.render(report, TerminalStyle()) if report else ""

    original = Path(file).read_text(encoding="utf-8")
    watcher = Watcher(lambda: [DocumentTarget("watched.tex")], Config())
    _written("watched.tex", original)
    refresh()
    _written("watched.tex", original.replace("AC - AD", "CA - AD", 1))
    shown, seconds = timed(refresh)
    if "1 refuted" not in shown:
        raise RuntimeError(f"the edit was not noticed:\n{shown}")
    return seconds


def python() -> Iterator[Row]:
    yield "a five-line script with `check`", _ratio(process(sys.executable, "-c", _SCRIPT).seconds), ""
    plain = _written("test_plain.py", "def test_sum():\n    assert 1 + 1 == 2\n")
    without, loaded = (process(*_PYTEST, *flags, plain, repeats=5) for flags in (["-pno:derive_verify"], []))
    yield "pytest where the plugin is idle", f"{loaded.seconds / without.seconds:.2f}x pytest without it", ""
    steps = _written("test_steps.py", "from derive.library import select\ntest_ols = select('ols')\n")
    yield "pytest on `ols`, a test a step", _ratio(process(*_PYTEST, steps).seconds), ""
