"""Exported files, compiled by pdflatex."""

import shutil
from functools import reduce
from operator import add, mul
from pathlib import Path

import pytest

from derive import Derivation, Notation, dimension, frac, matrix, tr
from derive.library import TOPICS, select
from verify import check_path
from verify.export import export

n = dimension("n")
A, B, C = (matrix(name, n, n) for name in "ABC")


@pytest.mark.parametrize(
    ("options", "settings"),
    [("12pt", {}), ("twocolumn", {"width": 22, "notation": Notation(bold=True, transpose=r"\mathsf{T}")})],
)
def test_the_whole_library_stays_within_the_margin(pdflatex, tmp_path, options, settings):
    export(*TOPICS, to=tmp_path / "results.tex", **settings)
    uses = "Let \\definitions{NAME}, and \\hypotheses{NAME}. Then \\result{NAME}, for \\derivation{NAME}\n\n"
    body = "".join(uses.replace("NAME", each.name) for each in select())
    compiled, log = pdflatex(f"\\raggedright {body} \\verifiedresults", options)
    assert compiled and "Overfull \\hbox" not in log, log[-2000:]


@pytest.mark.parametrize(("width", "fits"), [(32, True), (200, False)])
def test_long_sums_and_products_are_broken(pdflatex, tmp_path, width, fits):
    terms = [frac(k, n) * A * B.T * C for k in range(1, 13)]
    factors = [A + k * B + C.T for k in range(2, 9)]
    long = (
        Derivation("long")
        .start(tr(reduce(add, terms)))
        .equals(tr(reduce(add, terms[::-1])), "add the terms in the opposite order, " * 5)
        .start(tr(reduce(mul, factors[:1] * 7)))
        .equals(tr(factors[0] ** 7))
    )
    export(long, to=tmp_path / "results.tex", width=width)
    compiled, log = pdflatex(r"Now \derivation{long}")
    assert compiled and ("Overfull" not in log) == fits
    assert check_path(tmp_path / "results.tex").verdict == "proved"


@pytest.mark.parametrize("command", ["result", "derivation", "hypotheses", "definitions"])
def test_an_unknown_name_is_an_error(pdflatex, tmp_path, command):
    export("ols.excess_risk", to=tmp_path / "results.tex")
    compiled, log = pdflatex(rf"\{command}{{ols.exces_risk}}")
    assert not compiled and "No result is named `ols.exces_risk'" in log


def test_results_work_in_formulas_and_headings_and_from_two_files(pdflatex, tmp_path):
    export("ols.excess_risk", to=tmp_path / "results.tex")
    export("ridge.bias", to=tmp_path / "more.tex")
    body = r"""\tableofcontents \section{Why \result{ols.excess_risk}}
        \begin{equation} \result{ols.excess_risk.1}. \end{equation} \result{ridge.bias} \verifiedresults"""
    for _ in range(2):  # the second run reads the contents
        compiled, log = pdflatex(body, preamble=r"\input{more}")
        assert compiled, log[-2000:]


def test_words_stay_words(pdflatex, tmp_path):
    words = "50% of $x_1 & {y} #2 \\undefined ^^5cundefined ~ σ² ≤ ‖θ̂‖ – naïve\n\n\x1b[2J ]"
    export(Derivation("odd name%", words).start(A.T.T).equals(A, words), to=tmp_path / "results.tex")
    compiled, log = pdflatex(r"\derivation{odd-name-} \verifiedresults")
    assert compiled, log[-2000:]
    assert check_path(tmp_path / "results.tex").counts == {"proved": 1}


def test_a_paper_keeps_its_own_statements(tmp_path):
    export("ols.unbiased", to=tmp_path / "results.tex")
    (tmp_path / "paper.tex").write_text(
        "% verify: X \\in \\mathbb{R}^{n \\times n}\n\\input{results}\n\\[ X^\\top X = X X^\\top \\]"
    )
    assert [step.verdict for step in check_path(tmp_path / "paper.tex").steps] == ["refuted"]


def export_label(folder, file, formula="A + A = 2A"):
    (folder / "notes.tex").write_text(
        "% verify: A \\in \\mathbb{R}^{n \\times n}\n"
        f"\\begin{{equation}} {formula} \\label{{eq:sum_1}} \\end{{equation}}"
    )
    export(folder / "notes.tex", to=folder / file)


@pytest.mark.parametrize("place", ["before", "preamble"])
@pytest.mark.parametrize("package", ["", r"\usepackage{amsthm}"])
def test_a_theorem_may_be_called_result(typeset, tmp_path, package, place):
    export_label(tmp_path, "results.tex")
    body = r"""\begin{result}[Sums] \result{eq:sum_1} \end{result} \result{eq:sum_1}
        \begin{result} Next \end{result}"""
    text = typeset(body, **{place: package + r"\newtheorem{result}{Finding}"})
    assert text.count("Finding") == text.count("= 2A") == 2 and "Sums" in text and "eq:" not in text


def test_results_work_in_beamer(typeset, tmp_path):
    export_label(tmp_path, "results.tex")
    body = r"""\begin{frame}{\result{eq:sum_1}}
        \begin{definitions} Let \definitions{eq:sum_1}. \end{definitions}
        \derivation{eq:sum_1} \verifiedresults \end{frame}"""
    text = typeset(body, kind="beamer")
    assert text.count("Definitions") == 1 and text.count("= 2A") == 3 and "Let A" in text


def test_a_papers_own_command_is_left_alone(typeset, tmp_path):
    export_label(tmp_path, "results.tex")
    text = typeset(r"\result, \verifiedresult{eq:sum_1}", before=r"\newcommand\result{mine}")
    assert "mine" in text and "= 2A" in text


@pytest.mark.parametrize("place", ["before", "preamble"])
def test_a_file_of_version_0_1_works_beside_a_new_one(typeset, tmp_path, place):
    shutil.copy(Path(__file__).with_name("exported_by_0_1.tex"), tmp_path / "old.tex")
    export_label(tmp_path, "results.tex")
    body = r"\result{notes.1} \derivation{notes.1} \result{eq:sum_1} \hypotheses{eq:sum_1} \verifiedresults"
    text = typeset(body, **{place: r"\input{old}"})
    assert text.count("(2A)") == 3 and text.count("A + A") == 2


def test_a_position_is_an_error_that_lists_the_names(pdflatex, tmp_path):
    export_label(tmp_path, "results.tex")
    compiled, log = pdflatex(r"\result{notes.1}")
    assert not compiled and "named by their labels" in log and " eq:sum_1" in log


@pytest.mark.parametrize(("other", "is_clear"), [("A + A = 2A", True), ("A - A = 0", False)])
def test_a_label_with_two_meanings_cannot_be_used(pdflatex, tmp_path, other, is_clear):
    export_label(tmp_path, "results.tex")
    export_label(tmp_path, "more.tex", other)
    compiled, log = pdflatex(r"\result{eq:sum_1}", preamble=r"\input{more}")
    assert compiled == is_clear == ("Two results are named" not in log)
