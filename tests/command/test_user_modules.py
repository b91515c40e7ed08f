import os
import sys

import pytest

from verify.checking.modules import load_module

HEAD = 'from derive import *\nn, d = dimensions("n d")\nA, B = matrix("A", n, n), matrix("B", n, n)\n'
JSON = ("--format", "json")


def test_each_step_is_found_once_with_its_line(verify, write):
    body = """from derive.library.ols import unbiased
print("noise")
first = (
    Derivation("square")
    .start((A + B) ** 2)
    .equals(A * A + A * B + B * A + B * B, "expand")
)
longer = [first.equals(A * A + 2 * A * B + B * B, "collect")]
swap = Claim(equal(tr(A * B), tr(B * A)))
if __name__ == "__main__":
    raise SystemExit("not for the verifier")
"""
    run = verify("check", "./" + write("notes.py", HEAD + body), *JSON)
    found = [(s["derivation"], s["file"], s["line"], s["verdict"]) for s in run.json["steps"]]
    assert found == [
        ("square", "./notes.py", 9, "proved"),
        ("square", "./notes.py", 11, "refuted"),
        ("swap", "./notes.py", 12, "proved"),
    ]
    assert (run.status, run.err) == (1, "noise\n")
    assert [len(derivation.steps) for derivation in load_module("notes.py").derivations] == [2]


@pytest.mark.parametrize(
    ("variant", "status"), [("B * A", 0), ("lambda: A + vector('v', n)", 0), ("A * B", 1)]
)
def test_a_pitfall_must_fail_and_is_no_step(verify, write, variant, status):
    claim = variant if "lambda" in variant else f"equal(A * B, {variant})"
    write("notes.py", HEAD + f"x = Derivation('x').start(A + B).equals(B + A).pitfall('slip', {claim})")
    run = verify("check", "notes.py", *JSON)
    assert (run.status, run.verdicts, len(run.json["pitfalls"])) == (status, ["proved"], 1)
    assert ("it should fail, but it is proved" in verify("check", "notes.py").out) == bool(status)


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("1 / 0", 2, "error: ZeroDivisionError: division by zero"),
        ("x = (", 2, "error: SyntaxError: '(' was never closed"),
        ("raise SystemExit(0)", 2, "error: SystemExit: 0"),
        ("import pytest; pytest.skip('later')", 2, "error: Skipped: later"),
        ("import no_such_module", 2, "error: ModuleNotFoundError"),
        ("Derivation('x').equals(A)", 2, "error: x must call start()"),
        ("A + matrix('X', n, d)", 1, "ill-formed: "),
    ],
)
def test_an_error_in_a_module_is_a_diagnostic(verify, write, line, status, words):
    run = verify("check", write("notes.py", HEAD + line), "ols.unbiased")
    assert run.status == status
    assert run.out.startswith(f"notes.py:4:1: {words}")
    assert f"4 | {line}" in run.out
    assert " proved" in run.out
    exported = verify("export", "notes.py")
    assert exported.status == status and "notes.py:4:1" in exported.err


def test_an_error_in_a_pitfall_is_the_users_and_costs_no_step(verify, write):
    write("notes.py", HEAD + "x = Derivation('x').start(A + B).equals(B + A).pitfall('slip', lambda: 1 / 0)")
    run = verify("check", "notes.py", *JSON)
    assert (run.status, run.verdicts) == (1, ["proved"])
    assert "ZeroDivisionError" in run.json["pitfalls"][0]["message"]
    assert verify("walk", "notes.py", "-o", "page.html").status == 0


def test_a_module_that_changes_the_folder_loses_no_other_file(verify, write, paper):
    write("elsewhere/moving.py", "import os; os.chdir('elsewhere')")
    run = verify("check", "elsewhere/moving.py", paper("notes.tex", "A + B = B + A"), *JSON)
    assert (run.status, run.verdicts) == (0, ["proved"])


def test_a_claimed_property_is_walked_and_not_exported(verify, write):
    write("notes.py", HEAD + "claim = Claim(symmetric(A + A.T))")
    assert "A + Aᵀ is symmetric" in verify("walk", "notes.py").out
    assert "only a relation" in verify("export", "notes.py").err


def test_neighbours_are_imported_afresh_and_leave_nothing(verify, write, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", None)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    for home, term in ("one", "B + A"), ("two", "B - A"):
        write(f"{home}/my_symbols.py", f"{HEAD}other = {term}")
        write(f"{home}/notes.py", "from my_symbols import *\nclaim = Claim(equal(A + B, other))")
    search_path = sys.path[:]
    assert verify("check", "one/notes.py", "two/notes.py", *JSON).verdicts == ["proved", "refuted"]
    assert sorted(os.listdir("one")) == ["my_symbols.py", "notes.py"]
    assert sys.path == search_path
