import os
import re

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
    assert "pytest_steps.py" not in run.out.partition("short test summary")[0]
    assert sorted(os.listdir()) == ["pyproject.toml", "tests", "tex"]


def test_a_missing_document_is_an_error(python, write):
    write("pyproject.toml", "[tool.verify]\ndocuments = ['gone.tex']")
    run = python(*PYTEST)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert "gone.tex" in run.err


def test_it_is_idle_in_other_projects(python, write):
    check = "assert 'verify.pytest_plugin' in sys.modules and not {'sympy', 'derive'} & set(sys.modules)"
    write("test_other.py", f"import sys\ntest_data = [1]\ndef test_light():\n    {check}")
    assert outcomes(python(*PYTEST)) == {"test_light": "PASSED"}
