import json
import os
import re
import shlex
from pathlib import Path

import pytest

import verify.checking.targets as targets
from derive import library
from derive.reader.formats.files import DOCUMENT_SUFFIXES
from verify import Finding, Verdict, check_path
from verify.findings import Agenda, Pending

TRUE = r"(AB)^\top = B^\top A^\top"
FALSE = "AB = BA"
PROVISO = "A^{-1} A B = B"
UNREAD = r"\int A \, dx = B"
JSON = ("--format", "json")
HOOK = dict(
    re.findall(r"(\w+): (.*)", (Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text("utf-8"))
)


@pytest.mark.parametrize(
    ("claims", "extra", "status"),
    [
        ([TRUE], [], 0),
        ([TRUE], ["--strict"], 0),
        ([PROVISO], [], 0),
        ([PROVISO], ["--strict"], 3),
        ([TRUE, UNREAD], [], 3),
        ([], [], 3),
        ([TRUE, UNREAD], ["--allow-unchecked"], 0),
        ([UNREAD], ["missing.tex"], 2),
        ([UNREAD], ["missing.tex", "--allow-unchecked"], 2),
        ([TRUE], ["--given", "missing.tex"], 2),
        ([TRUE], ["--macros", "missing.tex"], 2),
        ([FALSE, UNREAD], ["missing.tex"], 1),
        ([FALSE], ["--allow-unchecked"], 1),
    ],
)
def test_exit_status(verify, paper, claims, extra, status):
    assert verify("check", paper("a.tex", *claims), *extra).status == status


@pytest.mark.parametrize(
    ("verdict", "provided", "statuses"),
    [  # by default, with --accept-tested, with --strict, and with both
        ("proved", (), [0, 0, 0, 0]),
        ("proved", ("c > 0",), [0, 0, 3, 3]),
        ("assumed", (), [0, 0, 0, 0]),
        ("tested", (), [3, 0, 3, 0]),
        ("tested", ("c > 0",), [3, 0, 3, 3]),
        ("follows", (), [3, 3, 3, 3]),
        ("unchecked", (), [3, 3, 3, 3]),
        ("suspect", (), [3, 3, 3, 3]),
        ("refuted", (), [1, 1, 1, 1]),
        ("ill-formed", (), [1, 1, 1, 1]),
    ],
)
def test_the_status_of_each_verdict(verify, write, monkeypatch, verdict, provided, statuses):
    step = Finding(Verdict(verdict), "a", "=", "b", provided=provided)
    monkeypatch.setattr(targets.DocumentTarget, "read", lambda self: Agenda((Pending(None, lambda _: step),)))
    path = write("a.tex", "")
    options = [[], ["--accept-tested"], ["--strict"], ["--strict", "--accept-tested"]]
    for extra, status in zip(options, statuses, strict=True):
        run = verify("check", path, *extra, *JSON)
        assert run.status == run.json["status"] == status
        assert verify("check", path, *extra, "--allow-unchecked").status == (0 if status == 3 else status)
    results = [check_path(path), check_path(path, accept_tested=True)]
    assert [result.status(strict=strict) for strict in (False, True) for result in results] == statuses
    assert list(map(bool, results)) == [status == 0 for status in statuses[:2]]
    write("pyproject.toml", "[tool.verify]\naccept-tested = true")
    assert verify("check", path).status == statuses[1]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["chek"], "invalid choice"),
        (["check", "--format", "xml"], "invalid choice"),
        (["check", "--examples", "0"], "examples must be a whole number from 1"),
        (["check", "--seed", "-1"], "seed must be"),
        (["check", "--jobs", "0"], "jobs must be"),
        (["check", "--watch"], "needs files"),
        (["list", "olz"], "did you mean ols"),
        (["suggest", "missing.tex"], "missing.tex: there is no such file"),
    ],
)
def test_a_wrong_call_is_explained(verify, arguments, complaint):
    run = verify(*arguments)
    assert (run.status, run.out) == (2, "")
    assert complaint in run.err


def test_json_has_the_fields_of_the_contract(verify, paper):
    paper("a.tex", "A^\\top = A", FALSE, PROVISO, given=["A is symmetric"])
    proved, refuted, provisional = verify("check", "./a.tex", *JSON).json["steps"]
    wanted = {
        "file": "./a.tex", "line": 4, "cell": None, "derivation": None, "lhs": "A^\\top", "relation": "=",
        "rhs": "A", "verdict": "proved", "uses": ["A is symmetric"], "provided": [], "repairs": [],
        "counterexample": None,
    }  # fmt: skip
    assert {key: proved[key] for key in wanted} == wanted
    assert (refuted["verdict"], refuted["counterexample"]["n"]) == ("refuted", 2)
    assert refuted["sides"]["lhs"] != refuted["sides"]["rhs"]
    assert len(provisional["provided"]) == 1


def test_a_notebook_counts_lines_within_cells(verify, write):
    cells = [
        {"cell_type": "code", "source": []},
        {"cell_type": "markdown", "source": "<!-- verify: claim -->\n\n$$1 + 1 = 3$$"},
    ]
    write("a.ipynb", json.dumps({"cells": cells}))
    (step,) = verify("check", "a.ipynb", *JSON).json["steps"]
    assert (step["cell"], step["line"], step["verdict"]) == (2, 3, "refuted")
    assert "a.ipynb:cell 2:3:9: refuted" in verify("check", "a.ipynb").out


def test_given_and_macros(verify, paper, write):
    paper("a.tex", r"A\tp = A")
    write("macros.sty", r"\newcommand{\tp}{^\top}")
    write("given.tex", "% verify: from line 2\n% verify: A is symmetric\n")
    assert verify("check", "a.tex", "--macros", "macros.sty", *JSON).verdicts == ["refuted"]
    assert verify("check", "--given", "given.tex", "a.tex", "--macros", "macros.sty").status == 0


def test_a_bad_file_does_not_stop_the_rest(verify, paper, write):
    bad = [write("binary.tex", "\0\1"), write("broken.ipynb", "{"), "missing.md", "ols.nothing", ""]
    run = verify("check", *bad, paper("good.tex", TRUE), *JSON)
    assert (run.status, run.verdicts) == (2, ["proved"])
    assert [problem["file"] for problem in run.json["problems"]] == bad


def test_a_fault_of_ours_costs_one_file(verify, paper, monkeypatch):
    read = targets.DocumentTarget.read
    monkeypatch.setattr(
        targets.DocumentTarget, "read", lambda self: 1 / 0 if self.name == "a.tex" else read(self)
    )
    run = verify("check", paper("a.tex", TRUE), paper("b.tex", TRUE), "--jobs", "1", *JSON)
    assert (run.status, run.verdicts) == (2, ["proved"])
    assert "bug" in run.json["problems"][0]["message"]


def test_a_folder_search_runs_no_python(verify, paper, write):
    paper("notes/b.tex", FALSE)
    paper("notes/deep/a.tex", TRUE)
    write("notes/script.py", "open('ran', 'w')")
    steps = verify("check", "notes", *JSON).json["steps"]
    assert [step["file"] for step in steps] == ["notes/b.tex", "notes/deep/a.tex"]
    assert os.listdir() == ["notes"]


def test_an_empty_folder_is_not_the_library(verify, folder):
    run = verify("check", ".")
    assert (run.status, run.out) == (3, "No step was found.\n")


@pytest.mark.parametrize("style", [JSON, ("-v",)])
def test_jobs_do_not_change_the_output(verify, paper, style):
    claims = [TRUE, "A^2 = AB", UNREAD, PROVISO, "A + B = A"]
    paths = [paper(f"{k}.tex", claim) for k, claim in enumerate(claims)]
    paths.insert(2, "ols.unbiased")
    assert verify("check", *paths, *style, "-j", "3") == verify("check", *paths, *style, "-j", "1")


def test_a_built_in_derivation_by_name(verify):
    (derivation,) = library.select("ols.variance")
    run = verify("check", "ols.variance", *JSON)
    steps, pitfalls = run.json["steps"], run.json["pitfalls"]
    assert (run.status, run.verdicts) == (0, ["proved"] * len(derivation.steps))
    assert {(step["derivation"], step["file"]) for step in steps} == {
        ("ols.variance", "derive/library/ols.py")
    }
    assert any("Var" in used for step in steps for used in step["uses"])
    assert any(used.startswith(r"\hat{\theta} :=") for used in steps[0]["uses"])
    assert pitfalls
    assert all(pitfall["verdict"] in ("refuted", "ill-formed") for pitfall in pitfalls)


def test_no_path_means_the_whole_library():
    names = [target.name for target in targets.find_targets([], targets.Config())]
    assert names == [derivation.name for derivation in library.select()]


def test_no_path_means_the_documents_of_the_settings(verify, paper, write, monkeypatch):
    write("pyproject.toml", "[tool.verify]\ndocuments = ['b [draft].tex', 'notes']")
    for name, claim in ("b [draft].tex", FALSE), ("b d.tex", TRUE), ("notes/a.tex", TRUE):
        paper(name, claim)
    monkeypatch.chdir("notes")
    run = verify("check", *JSON)
    assert (run.status, [step["file"] for step in run.json["steps"]]) == (1, ["../b [draft].tex", "a.tex"])
    assert verify("check", "a.tex").status == 0


def test_a_missing_document_is_not_taken_for_a_built_in_derivation(verify, write):
    write("pyproject.toml", "[tool.verify]\ndocuments = ['ridge']")
    run = verify("check", *JSON)
    assert (run.status, run.verdicts) == (2, [])


def test_the_hook_takes_every_kind_of_document_and_nothing_else():
    assert all(re.search(HOOK["files"], f"a/b{s}") for s in (*DOCUMENT_SUFFIXES, ".Rmd"))
    assert not any(re.search(HOOK["files"], name) for name in ("a.py", "a.tex.bak", "latex"))


@pytest.mark.parametrize(("claim", "status"), [(r"\A B = B \A", 1), (r"\A + B = B + \A", 0)])
def test_the_hook_checks_a_chapter_with_the_statements_of_its_root(verify, write, claim, status):
    write(".git/HEAD", "")
    write(
        "main.tex",
        "\\documentclass{book}\n\\newcommand{\\A}{A}\n\\begin{document}\n"
        "% verify: A, B \\in \\mathbb{R}^{n \\times n}\n\\input{chapters/one}\n\\end{document}\n",
    )
    chapter = write("chapters/one.tex", f"Multiplying out,\n\\[ {claim} \\]\n")
    run = verify(*shlex.split(HOOK["entry"])[1:], chapter, *JSON)
    assert (run.status, run.verdicts) == (status, ["refuted" if status else "proved"])


def test_list(verify):
    names = [line.split()[0] for line in verify("list", "ols").out.splitlines()]
    assert len(names) == 14
    assert all(name.startswith("ols.") for name in names)
    assert "E[θ̂] = θ⋆" in verify("list", "ols.unbiased", "-v").out


@pytest.mark.parametrize(("kind", "status"), [("a symmetric", 0), ("any", 1)])
def test_a_draft_can_be_given_back(verify, write, kind, status):
    write("a.md", f"Let $A$ be {kind} $n \\times n$ matrix. Then\n\n$$A^\\top A = A A$$\n")
    draft = verify("suggest", "a.md").out
    assert ("verify: A is symmetric" in draft) == (status == 0)
    assert verify("check", "a.md").status == status
    assert verify("check", "a.md", "--given", write("draft.md", draft)).status == status


def test_settings_come_from_the_nearest_pyproject_and_options_outrank_them(verify, paper, write, monkeypatch):
    write("pyproject.toml", '[tool.verify]\nstrict = true\nexamples = 40\nmacros = "tex/*.sty"')
    write("tex/mine.sty", r"\newcommand{\same}{A^{-1} A}")
    paper("chapters/a.tex", r"\same B = B")
    monkeypatch.chdir("chapters")
    run = verify("check", "a.tex", *JSON)
    assert (run.status, run.verdicts) == (3, ["proved"])
    fewer = verify("check", "a.tex", "--examples", "5", *JSON)
    assert fewer.json["steps"][0]["examples"] < run.json["steps"][0]["examples"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[tool.verify]\nsed = 1", "no setting 'sed'"),
        ("[tool.verify]\nseed = true", "whole number"),
        ("[tool.verify]\nstrict = 'no'", "true or false"),
        ("[tool.verify]\naccept-tested = 1", "accept-tested must be true or false"),
        ("[tool.verify]\ngiven = [1]", "list of paths"),
        ("[tool]\nverify = 1", "must be a table"),
        ("[tool.verify", "pyproject.toml: "),
    ],
)
def test_bad_settings_are_refused(verify, write, text, complaint):
    write("pyproject.toml", text)
    run = verify("check", "ols.unbiased")
    assert run.status == 2
    assert complaint in run.err
