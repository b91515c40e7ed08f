"""Hypothesis draws, targets and shrinks, and leaves no trace in the program that calls us."""

import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import flint
import hypothesis
import pytest
from hypothesis import strategies as st

from derive.session import Session
from tests.numeric.shorthand import claim
from verify.numeric import Settings, confirms, examine
from verify.numeric.generation import runner
from verify.numeric.generation.components import Component
from verify.numeric.generation.draws import Draw
from verify.numeric.numbers.exact import PRECISION_BITS, precisely

SQUARE = "A,B:n,n"
CLAIMS = [
    (SQUARE, "AB = BA"),
    (SQUARE, "tr(AB) = tr(BA)"),
    (r"A,B:n,n; A \succ 0; B \succ 0", r"A^{1/2} B^{1/2} = B^{1/2} A^{1/2}"),
    (r"A,B:n,n; A \succ 0; B \succ 0", r"\log\det(AB) = \log\det(A) + \log\det(B)"),
    ("x:n; x is random; E[x] = 0", r"E[x x'] = 0"),
]
NARROW = ("a,b:; a > 0; b > 0", r"(a - 1.37)^2 + (b - 2.61)^2 \ge 0.001")
REPORT = """
import sys
from tests.numeric.test_numeric_hypothesis import CLAIMS, evidence_of
print(sorted(evidence_of(CLAIMS[::int(sys.argv[1])])))
"""


def evidence_of(claims, settings=Settings()):  # noqa: B008
    with Session():
        return [repr(examine(claim(*each), settings)) for each in claims]


def python(folder, *arguments, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "CI" and not k.startswith("HYPOTHESIS")}
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONDONTWRITEBYTECODE": "1"} | variables
    return subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, encoding="utf-8"
    )


@pytest.fixture
def runs(monkeypatch):
    """The seeds of the runs of Hypothesis, in a new session."""
    seeds, run = [], runner._run
    monkeypatch.setattr(
        runner, "_run", lambda test, seed, cases: seeds.append(seed) or run(test, seed, cases)
    )
    with Session():
        yield seeds


def test_nothing_is_proved_without_hypothesis(tmp_path):
    script = "import sys; sys.modules['hypothesis'] = None; from verify.command import main; sys.exit(main())"
    done = python(tmp_path, "-c", script, "check", "ols.unbiased")
    assert done.returncode != 0
    assert "proved" not in done.stdout
    assert "hypothesis" in done.stdout + done.stderr


def test_every_example_is_built_inside_a_test_case_of_hypothesis(monkeypatch):
    inside, build = [], Component.build

    def spy(*arguments):
        solution = build(*arguments)
        inside.append(hypothesis.currently_in_test_context())
        return solution

    monkeypatch.setattr(Component, "build", spy)
    with Session():
        assert examine(claim(*CLAIMS[1])).examples == 25
    assert sum(inside) >= 2 * 25


def test_claims_with_the_same_statements_share_their_draws(runs):
    first = examine(claim(SQUARE, "tr(AB) = tr(BA)"))
    assert runs
    runs.clear()
    assert examine(claim(SQUARE, "tr(A'B) = tr(B'A)")).examples == first.examples
    assert not runs
    examine(claim(SQUARE, "tr(A'B) = tr(B'A)"), Settings(seed=1))
    assert runs


def test_a_counterexample_is_shrunk_once_and_only_when_it_is_read(runs):
    example = examine(claim(*CLAIMS[0])).counterexample
    assert example
    assert "shrink" not in runs
    assert example.values["n"] == 2
    assert "shrink" in runs
    runs.clear()
    assert pickle.loads(pickle.dumps(example)) == example
    assert not runs


def test_shrinking_leaves_one_entry_in_each_of_two_matrices_that_do_not_commute():
    def nonzero(**options):
        values = examine(false := claim(*CLAIMS[0]), Settings(**options)).counterexample.values
        assert confirms(false, values)
        return sum(entry != "0" for name in "AB" for row in values[name] for entry in row)

    assert [nonzero(seed=seed) for seed in range(3)] == [2, 2, 2]
    assert max(nonzero(seed=seed, shrink=False) for seed in range(3)) > 2


def test_only_targeting_finds_a_narrow_failure():
    assert examine(claim(*NARROW), Settings(examples=100)).outcome == "refuted"
    assert examine(claim(*NARROW), Settings(examples=100, target=False)).outcome == "held"


@pytest.mark.parametrize(
    ("count", "bound", "repeats"), [(1, 7, 1400), (200, 7, 100), (20_000, 7, 1), (700, 70, 10)]
)
def test_choices_are_even_also_beyond_what_a_test_case_holds(count, bound, repeats):
    drawn = Draw(0, "even").generate(
        "", lambda c: [k for _ in range(repeats) for k in c.several(count, bound)]
    )
    tally = Counter(drawn)
    assert sorted(tally) == list(range(bound))
    assert max(tally.values()) < 2 * min(tally.values())


def test_the_evidence_repeats_in_any_environment_and_order_and_no_file_is_written(tmp_path):
    (tmp_path / "literals.py").write_text("NUMBERS = [101, 4096, b'abc']")
    done = python(
        tmp_path, "-c", f"import literals{REPORT}", "-1", CI="1", PYTHONHASHSEED="5", PYTHONUTF8="1"
    )
    assert done.stdout.strip() == str(sorted(evidence_of(CLAIMS))), done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["literals.py"]
    assert evidence_of(CLAIMS) != evidence_of(CLAIMS, Settings(seed=1))


def test_judging_works_inside_a_test_of_hypothesis():
    expected, seen = evidence_of(CLAIMS[:2]), []
    runner._given.cache_clear()  # as if this were the first use

    @hypothesis.settings(max_examples=2, database=None, deadline=None, derandomize=True)
    @hypothesis.given(st.data())
    def users_test(data):
        data.draw(st.integers())
        seen.append(evidence_of(CLAIMS[:2]))
        data.draw(st.integers())

    users_test()
    assert seen == [expected] * 2


def test_threads_get_the_same_evidence_and_leave_the_state_of_random_alone():
    state, expected = random.getstate(), evidence_of(CLAIMS)
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(evidence_of, [CLAIMS] * 3)) == [expected] * 3
    assert random.getstate() == state


def test_the_precision_stays_until_the_last_thread_leaves():
    before, first, second = flint.ctx.prec, precisely(), precisely()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert flint.ctx.prec == PRECISION_BITS != before
    second.__exit__(None, None, None)
    assert flint.ctx.prec == before


def test_a_draw_inside_another_gives_what_it_gives_alone():
    def numbers(choices):
        return choices.several(8, 30)

    def both(choices):
        return numbers(choices), Draw(0, "inner").generate("test", numbers), numbers(choices)

    first, inner, _ = Draw(0, "outer").generate("test", both)
    assert inner == Draw(0, "inner").generate("test", numbers)
    assert first == Draw(0, "outer").generate("test", numbers) != inner
