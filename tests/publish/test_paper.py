"""Exported files, compiled by pdflatex."""

from functools import reduce
from operator import add, mul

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
