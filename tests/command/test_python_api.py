from pathlib import Path

import pytest
import sympy

import verify as package
from derive import Claim, Derivation, LanguageError, dimensions, equal, inv, matrix, symmetric, tr
from verify import check, check_path

(n,) = dimensions("n")
A, B = matrix("A", n, n), matrix("B", n, n)
SQUARE = r"A, B \in \mathbb{R}^{n \times n}"


def test_every_public_name_loads():
    assert all(getattr(package, name) for name in package.__all__)
    assert not hasattr(package, "nothing")


def test_our_symbols():
    result = check(equal(A.T * B, A * B), given=[symmetric(B), symmetric(A)])
    assert (result.verdict, len(result.uses), result.counterexample) == ("proved", 1, None)
    assert result
    twin = check(equal(A.T * B, A * B), given=symmetric(B))
    assert (twin.verdict, twin.counterexample["n"]) == ("refuted", 2)
    assert not twin


def test_statements_add_to_those_of_a_claim():
    claim = Claim(equal((A * B).T, B * A), (symmetric(A),))
    assert (check(claim).verdict, check(claim, [symmetric(B)]).verdict) == ("refuted", "proved")


def test_plain_sympy_brings_its_assumptions():
    k = sympy.Symbol("k")
    M, N = sympy.MatrixSymbol("M", k, k), sympy.MatrixSymbol("N", k, k)
    assert check(sympy.Eq(M.T * N, M * N), [sympy.Q.symmetric(M)]).verdict == "proved"
    assert check(sympy.Eq(M.T * N, M * N)).verdict == "refuted"
    for positive, verdict in (True, "proved"), (None, "refuted"):
        c = sympy.Symbol("c", positive=positive)
        assert check(sympy.Ge(c * sympy.Trace(M.T * M), 0, evaluate=False)).verdict == verdict


@pytest.mark.parametrize(
    "claim",
    [
        "AB = BA",
        r"(AB)^\top = B^\top A^\top",
        "A = B",
        "AC = CA",
        r"A + \vec{?} = B",
        "A + B = B + A = 2A",
        "A",
    ],
)
def test_latex_gets_the_verdicts_of_a_file(paper, claim):
    in_file = check_path(Path(paper("a.tex", claim)))
    assert [step.verdict for step in check(claim, SQUARE).steps] == [step.verdict for step in in_file.steps]


def test_a_result_has_the_gravest_verdict_of_its_steps():
    assert check("$A + B = B + A = 2A$", [SQUARE]).verdict == "refuted"
    assert (check("A").verdict, check("A").message) == ("unchecked", "no step was found")
    assert check_path("ols.unbiased", "missing.tex").verdict == "unchecked"
    assert check_path("ols.unbiased").verdict == "proved"


def test_only_the_statements_that_bear_on_a_false_step_are_shown():
    C, D = matrix("C", n, n), matrix("D", n, n)
    result = check(equal(A * B, B * A), [symmetric(D), symmetric(C), equal(A, 2 * C)])
    assert [item.text.count("C") for item in result.gravest.declarations] == [1, 1]


def test_each_step_of_a_claim_shows_its_cause():
    result = check(r"A + B = B + A \propto \mystery{A}", SQUARE)
    assert [step.verdict for step in result.steps] == ["proved", "unchecked"]
    assert result.message and result.message in repr(result)


def test_a_derivation():
    derivation = Derivation("cycle").start(tr(A * B * inv(A))).equals(tr(B), "cycle and cancel")
    assert check(derivation)
    assert len(check(derivation).provided) == 1
    assert not check(derivation.equals(tr(A)))
    assert check(derivation.pitfall("no slip", equal(A, A))).verdict == "unchecked"


@pytest.mark.parametrize(
    ("subject", "given", "complaint"),
    [
        (A * B == B * A, [], "equal"),
        (A, [], "not a statement"),
        (equal(A, B), ["A is symmetric"], "all in LaTeX"),
        ("A = B", [symmetric(A)], "all in LaTeX"),
        (Derivation("x"), [symmetric(A)], "its own statements"),
    ],
)
def test_misuse_is_explained(subject, given, complaint):
    with pytest.raises(LanguageError, match=complaint):
        check(subject, given)


def test_a_result_prints_and_typesets():
    result = check(equal(A * B, B * A))
    assert repr(result).startswith("refuted: AB = BA\n")
    assert "left side = ⎡" in str(result)
    assert r"\begin{bmatrix}" in result._repr_markdown_()
    assert "held in: " in check(equal(A + B, B + A)).text(verbose=True)


@pytest.mark.parametrize("around", ["{}", "${}$", "$${}$$", r"\[ {} \]", r"\({}\)"])
def test_a_formula_may_keep_its_delimiters(around):
    results = [check(around.format(f"a + a = {k}a"), [r"a \in \mathbb{R}"]) for k in (2, 3)]
    assert [[step.verdict for step in result.steps] for result in results] == [["proved"], ["refuted"]]
