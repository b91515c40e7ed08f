"""A notation is refused wherever the printed formula could be read as another."""

import pytest

import derive as dv
from derive import LanguageError, Notation, equal, latex, sum_over

n = dv.dimension("n")
i = dv.index("i", n)
a, b, c_k = map(dv.scalar, ("a", "b", "c_k"))
x, z = dv.vector("x", n), dv.vector("z", n)
A, B = dv.matrix("A", n, n), dv.matrix("B", n, n)


@pytest.mark.parametrize(
    "new",
    ["d+1", "2", "2d", "-d", "d^2", "B^T", r"B^\top", r"B^{\mathrm{T}}", "B^{-1}", "B^+", "(d)", "d!", "{pq}",
     r"\alpha\beta", r"\frac{d}{2}", r"\hat{a+b}", r"\infty", r"\det", r"\mine", r"\mathbf{1}",
     "x_{1}y", "x_{1", "x}{", r"\beta_", r"\beta_{%}", r"d^{(1)+(2)}", r"\text{d+1}", r"\hat", "'"],
)  # fmt: skip
def test_a_new_name_is_no_formula(new):
    with pytest.raises(LanguageError, match="cannot be renamed"):
        Notation({"n": new})


@pytest.mark.parametrize(
    ("new", "squared"),
    [
        ("N", "N^2"),
        ("nu", r"\nu^2"),
        ("n_1", "n_{1}^2"),
        ("df", r"\mathrm{df}^2"),
        (r"\tilde n_{d+1}", r"\tilde n_{d+1}^2"),
        (r"n_\text{train}", r"n_\text{train}^2"),
        ("n^{*}", "(n^{*})^2"),
        ("n^{(1)}", "(n^{(1)})^2"),
    ],
)
def test_a_new_name_stays_one_symbol(new, squared):
    assert latex(n**2, Notation({"n": new})) == squared


@pytest.mark.parametrize(
    ("term", "bad", "words", "good"),
    [
        (a - dv.scalar(r"\hat{b}"), {"a": r"\widehat b"}, "both", {"a": r"\tilde b"}),
        (a - dv.scalar("b_0^{*}"), {"a": r"b^\ast_{0}"}, "both", {"a": r"b^\ast_{1}"}),
        (a - b, {"a": r"\mathit{b}"}, "both", {"a": r"\mathcal{B}"}),
        (A - dv.eye(n), {"I": "A"}, "both", {"I": "E"}),
        (sum_over(i, a), {"a": "i"}, "both", {"a": "j"}),
        (sum_over(i, a), {"a": "a_i"}, "vary with i", {"a": "a_0"}),
        (sum_over(i, a), {"a": "a^{(i)}"}, "vary with i", {"a": r"a_{\mathrm{init}}"}),
        (sum_over(i, c_k), {"i": "k"}, "vary with k", {"i": "j"}),
        (dv.limit(a / n, n), {"a": "a_n"}, "vary with n", {"a": "a_m"}),
        (x[1] - a, {"a": "x_1"}, "part of x", {"a": "w_1"}),
        (x * c_k, {"x": "c"}, "part of c", {"z": "x_0"}),
        (dv.tr(A), {"A": "I"}, "the identity", {"A": "J"}),
        (dv.tr(A), {"A": "I_n"}, "the identity", {"A": "J_n"}),
        (a * (x + z), {"a": "tr"}, "an operator", {"a": "gain"}),
        (a * (x + z), {"a": r"\mathbb{E}"}, "an operator", {"a": r"\mathcal{E}"}),
        (a - dv.pi, {"a": "pi"}, "the number", {"a": "pi_0"}),
        (dv.tr(dv.eye(n)) - n, {"n": "pi"}, "the number", {"n": "p"}),
        (A - B, {"A": "B'"}, "a transpose", {"A": "C'"}),
    ],
)
def test_a_renaming_may_not_change_what_is_read(term, bad, words, good):
    with pytest.raises(LanguageError, match=words):
        latex(term, Notation(bad))
    assert latex(term, Notation(good))


def test_bold_may_not_merge_two_symbols():
    with pytest.raises(LanguageError, match="both"):
        latex(x - dv.vector(r"\mathbf{x}", n), Notation(bold=True))
    assert latex(x - dv.vector(r"\mathbf{z}", n), Notation(bold=True)) == r"\mathbf{x} - \mathbf{z}"


@pytest.mark.parametrize("sign", ["-1", "2", "+", r"-\top", "", "{}", "n", "*"])
def test_the_sign_of_a_transpose_means_nothing_else(sign):
    with pytest.raises(LanguageError, match="transpose"):
        latex(equal(A.T, dv.matrix("A^{*}", n, n)), Notation(transpose=sign))


@pytest.mark.parametrize("sign", [r"\mkern-1.5mu\mathsf{T}", r"\mytranspose", "*", "t"])
def test_any_other_sign_is_a_transpose(sign):
    assert sign in latex(A.T * n, Notation(transpose=sign))


def test_a_new_name_takes_its_scripts_and_its_font():
    assert latex(x[i], Notation({"x": "x_0"})) == "(x_{0})_i"
    assert latex(dv.vector(r"\mathbf{w}", n), Notation({"w": "beta"})) == r"\boldsymbol{\beta}"
    assert latex(dv.scalar(r"\theta_0"), Notation({"theta_0": "b"})) == "b"
