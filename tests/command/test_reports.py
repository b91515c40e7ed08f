from dataclasses import replace

import pytest

from verify.findings import Declaration, Finding, Place, Problem, Report
from verify.judge import Verdict
from verify.numeric.evidence import Counterexample
from verify.reports import diagnostics, github, matrices, notebook, text
from verify.reports.terminal import Style, width

PLAIN = Style()
PLACE = Place("notes.tex", 12, 8, 9, text="\t\\[ AB = BA \\]")
EXAMPLE = Counterexample({"n": 2, "A": [["0", "-1/2"], ["10", "0"]], "\\lambda": "3"}, "1", "-1")
REFUTED = Finding(Verdict.REFUTED, "AB", "=", "BA", "the sides differ", PLACE, counterexample=EXAMPLE)


def unchecked(line, cause, advice=""):
    return Finding(
        Verdict.UNCHECKED, "a", "=", "b", "why", replace(PLACE, line=line), cause=cause, help=advice
    )


def test_a_diagnostic():
    declared = Declaration("A is diagonal", replace(PLACE, line=3))
    finding = replace(REFUTED, declarations=(declared,), advice=("it holds if B is diagonal",))
    assert diagnostics.diagnostic(finding, PLAIN) == [
        "notes.tex:12:8: refuted: the sides differ",
        "         12 | \\[ AB = BA \\]",
        "            |       ^",
        "       given: A is diagonal   (line 3)",
        "  fails when: n = 2   A = ⎡ 0  -1/2⎤   λ = 3",
        "                          ⎣10     0⎦",
        "              left side = 1   right side = -1",
        "        help: it holds if B is diagonal",
    ]


@pytest.mark.parametrize("before", ["x" * 5000, "θ̂ 漢字 \x1b[2J", ""])
@pytest.mark.parametrize("after", ["y" * 5000, ""])
def test_the_mark_stays_under_the_sign(before, after):
    place = Place("a.tex", 1, len(before) + 1, len(before) + 2, text=f"{before}={after}")
    _, source, marker, *_ = diagnostics.diagnostic(replace(REFUTED, place=place), PLAIN)
    assert width(source.partition("=")[0]) == marker.index("^")
    assert len(source) < 120


def test_a_law_has_a_line_for_each_outcome():
    law = [{"probability": p, "z": [[x], [x]]} for p, x in (("1/3", "2"), ("2/3", "-1"))]
    normal = [{"probability": "1", "normal": {"mean": [["0"]], "covariance": [["4"]]}}]
    example = Counterexample({"z": law, "g": normal, "outcome": {"g": "1"}}, "0", "1")
    assert matrices.laid_out(example) == [
        "with probability 1/3:   z = (2, 2)ᵀ",
        "with probability 2/3:   z = (-1, -1)ᵀ",
        "g is normal:   mean = 0   covariance = 4",
        "at the outcome:   g = 1",
        "left side = 0   right side = 1",
    ]


def test_large_values_are_cut_short():
    lines = matrices.laid_out(
        Counterexample({"A": [["1"] * 50] * 50, "z": [{"probability": "1/50"}] * 50}, "", "")
    )
    assert len(lines) == 13 + 13 + 1
    assert "38 more outcomes" in lines[-2] and "some entries are left out" in lines[-1]


def test_a_rounded_side_has_one_sign():
    example = Counterexample({}, "≈ 5.5", "5")
    assert matrices.laid_out(example) == ["left side ≈ 5.5   right side = 5"]
    assert "side} ≈ 5.5" in next(matrices.typeset(example))


def test_unchecked_steps_are_grouped_with_the_most_useful_fix_first():
    steps = [unchecked(k, "integrals") for k in (1, 2, 3)] + [unchecked(4, "B", "declare B")]
    steps += [unchecked(k, "A", "declare A") for k in (5, 6)]
    assert text.render(Report(tuple(steps)), PLAIN).splitlines() == [
        "Not checked:",
        "  A (2 steps)",
        "      at notes.tex:5:8, 6:8",
        "      help: declare A",
        "  B (1 step)",
        "      at notes.tex:4:8",
        "      help: declare B",
        "  integrals (3 steps)",
        "      at notes.tex:1:8, 2:8, 3:8",
        "",
        "6 steps: 6 signs not checked.",
    ]


def test_only_a_verbose_report_lists_every_cause():
    report = Report(tuple(unchecked(k, f"cause {k}") for k in range(1, 11)))
    assert "and 2 more" in text.render(report, PLAIN)
    assert "cause 10" not in text.render(report, PLAIN)
    assert "cause 10" in text.render(report, PLAIN, verbose=True)


def test_one_mistake_is_told_once():
    report = Report((REFUTED, replace(REFUTED, echo=True, place=replace(PLACE, line=13))))
    shown = text.render(report, PLAIN)
    assert shown.count("fails when") == github.render(report).count("::error") == 1
    assert "notes.tex:13:8" in shown
    assert shown.endswith("2 steps: 2 refuted; 0 signs not checked.")


def test_a_repeated_step_and_shared_provisos_are_told_once(verify, paper):
    shown = verify("check", paper("a.tex", "AB = BA", "A = B", "AB = BA", "A^{-1} B^{-1} BA = I")).out
    assert shown.count("fails when") == 2
    assert shown.index("note: the same step is at a.tex:7:7") < shown.index("a.tex:5:6: refuted")
    assert "A is invertible; B is invertible (1 step)" in shown


def test_steps_that_look_wrong_are_named_one_by_one(verify, paper):
    run = verify("check", paper("a.tex", "CD = DC", "(CD)^2 = C^2 D^2"))
    assert run.status == 3
    assert "a.tex:3:7  CD = DC\n  a.tex:5:11  (CD)² = C²D²\n" in run.out


def test_verbose_shows_reason_uses_and_residual(verify):
    short, long = verify("check", "ols.unbiased").out, verify("check", "ols.unbiased", "-v").out
    assert len(short.splitlines()) <= 2
    for words in ("reason: the noise is centred", "uses: ", "E[ε] = 0", "examples, residual"):
        assert words in long


def test_annotations_are_one_line_each():
    odd = replace(REFUTED, message="100%\n::error::x", place=replace(PLACE, file="a,b:c.tex"))
    in_cell = replace(unchecked(2, ""), place=replace(PLACE, cell=4))
    error, warning, total = github.render(Report((odd, in_cell))).splitlines()
    assert error.startswith("::error file=a%2Cb%3Ac.tex,line=12,col=8,endColumn=9,title=refuted::100%25 ")
    assert "%0A" in error
    assert warning == "::warning file=notes.tex,title=unchecked in cell 4%2C line 12::why"
    assert total == "2 steps: 1 refuted; 1 sign not checked."


@pytest.mark.parametrize("verdict", Verdict)
def test_the_users_text_cannot_act_on_a_terminal_or_a_notebook(verdict):
    evil = "\x1b[2J\x9b\r\u202e<img src=x>"
    place = Place(evil, 1, 2, 3, text=evil)
    step = Finding(
        verdict,
        place=place,
        inferred={evil: evil},
        declarations=(Declaration(evil, place),),
        **dict.fromkeys(["lhs", "relation", "rhs", "message", "derivation", "reason", "reading"], evil),
        **dict.fromkeys(["cause", "help", "answer"], evil),
        **dict.fromkeys(["uses", "provided", "repairs", "advice"], (evil,)),
    )
    report = Report((step, REFUTED), (step,), (Problem(evil, evil, place, evil),))
    for shown in text.render(report, PLAIN, verbose=True), github.render(report), notebook.render(report):
        assert shown.replace("\n", "").isprintable()
    assert "<img" not in notebook.render(report)
