import os
from pathlib import Path

import numpy as np
import pytest
from exported import entry

from derive import (
    Derivation,
    E,
    Notation,
    beta_function,
    dimensions,
    equal,
    eye,
    gamma,
    inv,
    invertible,
    matrix,
    normal_cdf,
    random,
    scalar,
    symmetric,
    tr,
)
from derive.language.joint import is_table
from derive.library import ols, ridge, select
from verify import check_path
from verify.errors import UsageError
from verify.export import NotCertified, export, lines, numpy_function
from verify.reports import files

n, d = dimensions("n d")
A, B = matrix("A", n, n), matrix("B", n, n)

MODULE = """
from derive import *
n = dimension("n")
A, B = matrix("A", n, n), matrix("B", n, n)
good = Derivation("mine.good").start(tr(A * B)).equals(tr(B * A), "cyclic")
bad = Derivation("mine.bad").start(A * B).equals(B * A, "wishful")
"""


def test_a_result_is_written_as_an_author_would():
    exported = export("ols.excess_risk")
    formula = r"\mathbb{E}[R(\hat{\theta})] - \sigma^2 = \frac{\sigma^2 d}{n}"
    assert entry(exported, "result", "ols.excess_risk") == formula
    assert entry(exported, "hypotheses", "ols.excess_risk") == (
        r"$\operatorname{rank}(X) = d$, $\mathbb{E}[\varepsilon] = 0$"
        r" and $\operatorname{Var}[\varepsilon] = \sigma^2 I_n$"
    )
    assert "(the trace is cyclic)" in entry(exported, "chain", "ols.excess_risk.2")


def test_the_notation_is_the_papers(verify):
    _, out, _ = verify(
        "export", "ols.signal_noise", "--rename=theta=beta", "--rename=d=p", "--bold", "--transpose=prime"
    )
    assert r"\hat{\boldsymbol{\beta}}" in out and r"\mathbf{X}'" in out and r"\mathbb{R}^p" in out
    assert r"\theta" not in out and r"\top" not in out


def test_a_renaming_without_effect_is_told(verify):
    status, _, err = verify(
        "export", "ols.signal_noise", "--rename=thta=beta", "--rename=d=p", "--rename=theta=w"
    )
    assert status == 0 and err.count("warning") == 1 and "no effect on thta" in err


@pytest.mark.parametrize("renaming", ["d=n", "theta=sigma"])
def test_a_notation_may_not_merge_two_symbols(verify, renaming):
    status, out, err = verify("export", "ols.excess_risk", "--rename", renaming)
    assert (status, out) == (2, "") and "writes both" in err


def test_a_proviso_travels_with_its_result():
    exported = export(Derivation("p").start(inv(A) * A).equals(eye(n)))
    assert all(
        "is invertible" in entry(exported, kind, "p") for kind in ("result", "derivation", "hypotheses")
    )
    assert "invertible" not in export(Derivation("p").start(A.T.T).equals(A))


def test_an_earlier_chain_says_what_more_it_needs():
    two = Derivation("two").start(A.T, given=[symmetric(A)]).equals(A).start(A.T.T).equals(A)
    exported = export(two)
    assert "provided that $A$ is symmetric" in entry(exported, "derivation", "two")
    assert entry(exported, "hypotheses", "two.1") == "$A$ is symmetric"
    assert "symmetric" not in entry(exported, "hypotheses", "two")


def test_only_proved_results_are_exported(verify):
    Path("mine.py").write_text(MODULE)
    status, _, err = verify("export", "mine.py", "-o", "results.tex")
    assert status == 1 and "mine.bad" in err and "refuted" in err and os.listdir() == ["mine.py"]
    assert verify("export", "mine.py", "-o", "results.tex", "--skip-unproved")[0] == 0
    assert (
        "mine.good" in Path("results.tex").read_text() and "mine.bad" not in Path("results.tex").read_text()
    )
    with pytest.raises(NotCertified, match=r"mine\.bad"):
        export("mine.py")


def test_a_step_that_is_only_tested_is_not_exported(verify, monkeypatch):
    from verify.judge import Judgement, Verdict

    monkeypatch.setattr("verify.checking.derivations.judge", lambda *_: Judgement(Verdict.TESTED))
    status, out, err = verify("export", "ols.unbiased")
    assert (status, out) == (3, "") and "tested" in err


def test_a_result_lists_only_the_hypotheses_that_it_uses():
    given = [symmetric(A), symmetric(B), random(B)]
    exported = export(Derivation("p", given=given).start(A.T * B).equals(A * B))
    assert entry(exported, "hypotheses", "p") == "$A$ is symmetric" and "random" not in exported
    assert "varepsilon]" not in entry(export("ols.signal_noise"), "hypotheses", "ols.signal_noise")


def test_a_result_lists_what_its_hypotheses_take_for_granted():
    given = [invertible(A), invertible(B), symmetric(inv(A))]
    exported = export(Derivation("p", given=given).start(inv(A).T).equals(inv(A)))
    assert entry(exported, "hypotheses", "p") == "$A$ is invertible and $A^{-1}$ is symmetric"


def test_an_abstract_law_is_written_without_its_tables():
    exported = export("em.lower_bound")
    assert entry(exported, "hypotheses", "em.lower_bound") == "$p(x, z) > 0$ and $q(z) > 0$"
    assert "$p$ and $q$ are probability distributions" in exported and r"\cdot" not in exported


def test_what_is_random_stays_random():
    x, c = scalar("x"), scalar("c")
    exported = export(Derivation("p", given=[random(x), c > 0]).start(E(c * x)).equals(c * E(x)))
    assert entry(exported, "hypotheses", "p") == "$x$ is random"


def test_a_proviso_is_said_once():
    twice = Derivation("p").start(inv(A) * A).equals(eye(n)).start(inv(A * B)).equals(inv(B) * inv(A))
    exported = export(twice)
    for kind in ("result", "derivation", "hypotheses"):
        assert entry(exported, kind, "p").count("is invertible") == 2
    assert "A B\\text{ is" not in exported and "also need" not in exported


def test_a_proviso_is_not_left_to_one_that_presupposes_it():
    exported = export(Derivation("p").start(inv(inv(A) + B) * (inv(A) + B)).equals(eye(n)))
    assert "$A$ is invertible" in entry(exported, "hypotheses", "p")


def test_a_closed_form_keeps_its_provisos(verify):
    call = ("simplify", "A^{-1} A B", r"A, B \in \mathbb{R}^{n \times n}")
    assert verify(*call, "--format", "latex")[1] == "B \\quad \\text{provided } A\\text{ is invertible}\n"
    assert verify(*call, "A is invertible", "--format", "latex")[1] == "B\n"


def test_check_notices_a_stale_file(verify):
    call = ("export", "ols.unbiased", "-o", "results.tex")
    assert verify(*call, "--check")[0] == 1 and not os.listdir()
    assert verify(*call)[0] == verify(*call, "--check")[0] == 0
    assert verify(*call, "--check", "--bold")[0] == 1
    edited = Path("results.tex").read_text().replace("centred", "small")
    Path("results.tex").write_text(edited)
    assert verify(*call, "--check")[0] == 1 and Path("results.tex").read_text() == edited


@pytest.mark.parametrize("command", ["export", "walk"])
def test_somebody_elses_file_is_not_overwritten_unasked(verify, command):
    Path("mine.tex").write_text("my thesis")
    status, _, err = verify(command, "ols.signal_noise", "-o", "mine.tex")
    assert status == 2 and "--force" in err and Path("mine.tex").read_text() == "my thesis"
    assert verify(command, "ols.signal_noise", "-o", "mine.tex", "--force")[0] == 0
    assert verify(command, "ols.covariance_norm", "-o", "mine.tex")[0] == 0
    assert os.listdir() == ["mine.tex"] and "ols.covariance_norm" in Path("mine.tex").read_text("utf-8")


def test_a_failed_write_loses_nothing(tmp_path, monkeypatch):
    def full_disk(path, content, **_):
        path.write_bytes(content[:3].encode())
        raise OSError(28, "No space left on device")

    (file := tmp_path / "results.tex").write_text("the old results")
    monkeypatch.setattr(Path, "write_text", full_disk)
    with pytest.raises(OSError, match=r"No space.*results\.tex"):
        files.write(file, "the new results")
    assert os.listdir(tmp_path) == ["results.tex"] and file.read_text() == "the old results"


def test_a_write_keeps_links_and_permissions(tmp_path):
    (file := tmp_path / "results.tex").write_text("old")
    file.chmod(0o640)
    (link := tmp_path / "link.tex").symlink_to(file)
    files.write(link, "new")
    assert link.is_symlink() and file.read_text() == "new" and file.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["ols.exces_risk"], "did you mean ols.excess_risk"),
        (["absent.tex"], "no such file"),
        (["ols", "-o", "nowhere/results.tex"], "no such folder"),
        (["ols", "-o", ".", "--force"], "not a regular file"),
        (["ols", "--check"], "--check needs"),
        (["ols.excess_risk", "--rename", "n=d+1"], "n cannot be renamed to d+1"),
        (["ols.excess_risk", "--rename", "n=m", "--rename", "n=k"], "renamed twice"),
        (["ols.excess_risk", "--rename", "σ=θ"], "writes both"),
        (["ols.excess_risk", "--transpose", "2"], "would not be read as a transpose"),
        (["ols.unbiased", "--width", "nan"], "width"),
    ],
)
def test_a_wrong_call_is_explained(verify, arguments, words):
    status, out, err = verify("export", *arguments)
    assert (status, out) == (2, "") and words in err and not os.listdir()


def test_two_symbols_that_would_look_the_same_are_not_exported():
    wide = matrix("A", n, d)
    with pytest.raises(NotCertified, match="both written A"):
        export(Derivation("twins").start((A * wide).T).equals(wide.T * A.T))


def test_two_results_may_not_share_a_name():
    with pytest.raises(UsageError, match="both named a-b"):
        export(*(Derivation(name).start(A.T.T).equals(A) for name in ("a b", "a%b")))


def one_of_each_kind():
    """The derivations that first use an operator, a kind of statement or a law. All would take a minute."""
    seen = set()
    for derivation in select():
        claims = [step.claim for step in derivation.steps]
        parts = [part for claim in claims for each in (claim.written, *claim.given) for part in each.parts]
        kinds = {(type(part), getattr(part, "family", ""), is_table(part)) for part in parts}
        if not kinds <= seen:
            seen |= kinds
            yield derivation.name


@pytest.mark.parametrize(
    ("file", "topics", "options"),
    [
        ("results.tex", tuple(one_of_each_kind()), {}),
        ("results.md", ("ols", "inverse"), {}),
        (
            "narrow.tex",
            ("ridge", "inverse"),
            {"width": 14, "notation": Notation({"theta": "gamma"}, bold=True, transpose="'")},
        ),
    ],
)
def test_what_is_exported_reads_back_as_proved(tmp_path, file, topics, options):
    export(*topics, to=tmp_path / file, **options)
    report = check_path(tmp_path / file)
    assert [(step.place.line, step.message) for step in report.steps if step.verdict != "proved"] == []
    assert len(report.steps) == sum(len(each.steps) for topic in topics for each in select(topic))
    assert not report.problems and not report.provided


def test_special_functions_read_back_as_themselves(tmp_path):
    a = scalar("a")
    special = (
        Derivation("special", given=[a > 0])
        .start(beta_function(a, 1) * gamma(a + 1))
        .equals(gamma(a))
        .start(normal_cdf(a) + normal_cdf(-a))
        .equals(1)
    )
    export(special, to=tmp_path / "results.tex")
    report = check_path(tmp_path / "results.tex")
    assert [step.verdict for step in report.steps] == ["proved"] * 2 and not report.problems


@pytest.mark.parametrize(
    ("words", "display", "result"),
    [
        ("We get", r"\sqrt{18} = 3\sqrt{2} \approx 4.24", r"\sqrt{18} \approx 4.24"),
        ("As a function of $x$,", r"\exp(x + m) \propto \exp(x)", r"\exp(x + m) \propto \exp(x)"),
        (
            "For any joint density $p$,",
            r"p(x) = \int p(x \mid z) p(z) \, dz",
            r"p(x) = \int p(x \mid z) p(z) \, \mathrm{d}z",
        ),
    ],
)
def test_a_step_is_exported_with_the_signs_that_were_written(tmp_path, words, display, result):
    (paper := tmp_path / "paper.tex").write_text(
        rf"{words} \begin{{equation}} {display} \label{{a}} \end{{equation}}"
    )
    exported = export(paper, to=tmp_path / "results.tex")
    assert entry(exported, "result", "a") == result
    assert "Delta" not in exported and r"\cdot" not in exported
    report = check_path(tmp_path / "results.tex")
    assert not report.problems and not any(step.verdict.is_flag for step in report.steps)


def test_an_edit_to_an_exported_chain_is_refuted(tmp_path):
    edited = export("ols.excess_risk").replace(r"&= \frac{\sigma^2 d}{n}", r"&= \frac{\sigma^2 n}{d}")
    (tmp_path / "results.tex").write_text(edited)
    assert check_path(tmp_path / "results.tex").verdict == "refuted"


@pytest.mark.parametrize(
    ("formula", "room", "expected"),
    [
        ("a + b", 30, ["a + b"]),
        ("(a + b) c + (d + e) f", 7, ["(a + b) c", "+ (d + e) f"]),
        (r"\frac{a + b + c + d}{2}", 1, [r"\frac{a + b + c + d}{2}"]),
        (r"\left( \frac{A}{B} + \frac{C}{D} \right)", 3, [r"\Bigl( \frac{A}{B}", r"+ \frac{C}{D} \Bigr)"]),
        ("(A B C D E F) (G H)", 7.5, ["(A B C D E F)", r"\times (G H)"]),
    ],
)
def test_lines_break_where_an_author_would(formula, room, expected):
    assert lines.broken(formula, room) == expected


def test_a_result_is_a_numpy_function():
    generator = np.random.default_rng(0)
    X, y = generator.standard_normal((9, 3)), generator.standard_normal(9)
    assert numpy_function("ols.excess_risk")(sigma=2, d=3, n=10) == pytest.approx(1.2)
    assert numpy_function(ols.variance)(X=X, sigma=2) == pytest.approx(4 * np.linalg.inv(X.T @ X))
    assert numpy_function("ols.training_error", 1)(sigma=1, n=4, d=1) == pytest.approx(0.75)
    expected = np.linalg.solve(X.T @ X + 9 * 0.5 * np.eye(3), X.T @ y)
    assert numpy_function(ridge.dual_form)(X=X, y=y, lambda_=0.5) == pytest.approx(expected)


def test_a_numpy_function_refuses_what_it_cannot_compute():
    x = scalar("x")
    with pytest.raises(ValueError, match="depends on a law"):
        numpy_function(Derivation("mean", given=[random(x)]).start(E(2 * x)).equals(2 * E(x)))
    with pytest.raises(NotCertified):
        numpy_function(Derivation("wrong", given=[equal(tr(A), 1)]).start(tr(A * A)).equals(1))
    with pytest.raises(TypeError, match="no symbol sigam"):
        numpy_function("ols.excess_risk")(sigam=2, d=3, n=10)
    with pytest.raises(UsageError, match="name one result"):
        numpy_function("ols")
