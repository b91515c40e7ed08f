import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

PYTEST = ("-m", "pytest", "-p", "no:cacheprovider", "-rA", "-q")
MODULE = """
from derive import *
from derive.library import select
from derive.library.ols import variance

(n,) = dimensions("n")
A, B = matrix("A", n, n), matrix("B", n, n)
square = (
    Derivation("square")
    .start((A + B) ** 2)
    .equals(A * A + A * B + B * A + B * B, "expand")
    .equals(A * A + 2 * A * B + B * B, "collect")
    .pitfall("they commute", equal(A * B, B * A))
    .pitfall("no slip at all", equal(A + B, B + A))
)
_draft = Derivation("draft").start(A).equals(B)
helper = Claim(equal(A, B))
test_cancel = Claim(equal(inv(A) * A, eye(n)))
test_library = select("ols.unbiased")[:1]
"""
# Makes each document a step of each verdict.
EVERY_VERDICT = """
from verify.checking.targets import DocumentTarget
from verify.findings import Agenda, Finding, Pending
from verify.judge import Verdict

steps = [Pending(None, lambda settings, v=v: Finding(v, "a", "=", "b")) for v in map(Verdict, {})]
DocumentTarget.read = lambda self: Agenda(tuple(steps))
"""


def outcomes(run):
    return {
        name: outcome for outcome, name in re.findall(r"^(PASSED|FAILED) \S+::(\S+)", run.out, re.MULTILINE)
    }


@pytest.mark.parametrize("options", [[], ["-n", "2", "--verify-strict"]], ids=["plain", "xdist-strict"])
def test_each_step_is_a_test(python, write, paper, options):
    write(
        "pyproject.toml",
        "[tool.pytest.ini_options]\ntestpaths = ['tests']\n[tool.verify]\ndocuments = ['tex']",
    )
    write("tests/test_notes.py", MODULE)
    paper("tex/a.tex", "A + B = B + A", "AB = BA", r"A \approx B")
    paper("tests/not_configured.tex", "AB = BA")
    run = python(*PYTEST, *options)
    found = outcomes(run)
    library = {name: found.pop(name) for name in list(found) if name.startswith("test_library[ols.unbiased-")}
    assert set(library.values()) == {"PASSED"}
    assert found == {
        "square[step1]": "PASSED",
        "square[step2]": "FAILED",
        "square[pitfall1]": "PASSED",
        "square[pitfall2]": "FAILED",
        "test_cancel[step1]": "FAILED" if options else "PASSED",
        "step1[line3]": "PASSED",
        "step2[line5]": "FAILED",
    } | ({"step3[line7]": "FAILED"} if options else {})
    assert "tests/test_notes.py:12:5 (square): refuted" in run.out
    assert "tex/a.tex:5:7: refuted" in run.out
    assert "fails when: n = 2" in run.out
    assert "items.py" not in run.out.partition("short test summary")[0]
    assert sorted(os.listdir()) == ["pyproject.toml", "tests", "tex"]


def test_failed_steps_are_run_again(python, write, paper):
    write("pyproject.toml", f"[tool.verify]\ndocuments = ['{paper('a.tex', 'A + B = B + A', 'AB = BA')}']")
    write("test_notes.py", MODULE + "def test_own(): assert 0")
    first, again = (outcomes(python("-m", "pytest", "-rA", "--lf")) for _ in range(2))
    assert sorted(again) == ["square[pitfall2]", "square[step2]", "step2[line5]", "test_own"]
    assert again == {name: outcome for name, outcome in first.items() if outcome == "FAILED"}


def test_a_missing_document_is_an_error(python, write):
    write("pyproject.toml", "[tool.verify]\ndocuments = ['gone.tex']")
    run = python(*PYTEST)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert "gone.tex" in run.err


def test_it_is_idle_in_other_projects(python, write):
    check = "assert 'pytest_derive_verify' in sys.modules and not {'sympy', 'verify'} & set(sys.modules)"
    write("test_other.py", f"import sys\ntest_data = [1]\ndef test_light():\n    {check}")
    assert outcomes(python(*PYTEST)) == {"test_light": "PASSED"}


@pytest.mark.parametrize("start", [["pytest"], ["python", "-m", "pytest"]], ids=" ".join)
def test_another_project_keeps_its_own_verify_and_derive(write, start):
    write("pyproject.toml", "[tool.setuptools]\npy-modules = ['verify']")
    write("verify.py", "OWN = 1")
    write("derive/language.py", "OWN = 2")
    write("derive/__init__.py", "")
    write("test_own.py", "import verify, derive.language\ndef test_own():\n    assert verify.OWN == 1")
    program = Path(sys.executable).with_name(start[0])
    done = subprocess.run([program, *start[1:], "-W", "error"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_verify_that_hides_ours_is_named_where_ours_is_needed(python, write, paper):
    write("pyproject.toml", f"[tool.verify]\ndocuments = ['{paper('a.tex', 'AB = BA')}']")
    write("verify.py", "")
    run = python(*PYTEST)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert "verify.py hides" in run.err


@pytest.mark.parametrize(("table", "status"), [("tool.other", 0), ("tool.verify", 4)])
def test_a_broken_pyproject_matters_only_with_our_settings(python, write, table, status):
    write("inner/pytest.ini", "[pytest]")
    write("pyproject.toml", f"[{table}]\ndocuments = [")
    write("inner/test_a.py", "def test_a(): assert 1")
    assert python(*PYTEST, cwd="inner").status == status


@pytest.mark.parametrize(
    ("arguments", "files"),
    [
        (
            [],
            ["../up.tex", "b [draft].tex", "build/c.tex", "test_own.py", "tests/d.tex", "tests/test_deep.py"],
        ),
        (["tests"], ["tests/d.tex", "tests/test_deep.py"]),
        (["build/c.tex"], ["build/c.tex"]),
        (["-k", "own"], ["test_own.py"]),
    ],
    ids=["bare", "folder", "document", "keyword"],
)
def test_documents_are_collected_once_and_beside_the_tests(
    python, write, paper, monkeypatch, arguments, files
):
    documents = ["../up.tex", "b [draft].tex", "build/c.tex", "tests/d.tex"]
    write("project/pyproject.toml", f"[tool.pytest.ini_options]\n[tool.verify]\ndocuments = {documents}")
    monkeypatch.chdir("project")
    for name in (*documents, "b d.tex"):
        paper(name, "A + B = B + A")
    for name in ("test_own.py", "tests/test_deep.py"):
        write(name, "def test_it(): assert 0")
    run = python(*PYTEST, *arguments)
    assert sorted(re.findall(r"^(?:PASSED|FAILED) (.+?)::", run.out, re.MULTILINE)) == files
    assert run.status == any(file.endswith(".py") for file in files)


@pytest.mark.parametrize(
    ("options", "passed", "failed"),
    [
        ([], "proved", "suspect refuted ill-formed"),
        (["--verify-accept-tested"], "proved tested", "suspect refuted ill-formed"),
        (["--verify-strict"], "proved", "tested follows unchecked suspect refuted ill-formed"),
    ],
)
def test_only_what_the_command_passes_is_a_passing_test(python, write, options, passed, failed):
    verdicts = ["proved", "assumed", "tested", "follows", "unchecked", "suspect", "refuted", "ill-formed"]
    write("conftest.py", EVERY_VERDICT.format(verdicts))
    write("pyproject.toml", f"[tool.verify]\ndocuments = ['{write('a.tex', '')}']")
    found = outcomes(python(*PYTEST, *options))
    assert {verdicts[int(name.removeprefix("step")) - 1]: outcome for name, outcome in found.items()} == (
        dict.fromkeys(passed.split(), "PASSED") | dict.fromkeys(failed.split(), "FAILED")
    )
