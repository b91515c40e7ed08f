"""Ranges, families and dots as authors write them. `#` is the place of the true text or of its false twin."""

import pytest

from derive.language.printing import declarations, latex
from verify import check, check_path

VECTORS = r"Let $x_1, \dots, x_n \in \R^d$."
NUMBERS = r"Let $a_1, ..., a_n$ and $b_1, \ldots, b_n$ be real numbers."
SQUARE = r"Let $A \in \R^{d \times d}$, and let $t$ be a positive integer."


@pytest.fixture
def judged(tmp_path):
    def last_step(words, step):
        path = tmp_path / "notes.tex"
        path.write_text(rf"\newcommand{{\R}}{{\mathbb{{R}}}} {words} Then \[ {step} \]")
        return check_path(path).steps[-1]

    return last_step


@pytest.mark.parametrize(
    ("words", "step", "true", "false"),
    [
        (SQUARE, r"(I - A) \sum_{k=#} A^k = I - A^t", "0}^{t-1", "1}^{t"),
        (SQUARE, r"(I - A)(I + A + A^2 + \cdots + A^t) = I - A^{#}", "t+1", "t"),
        (VECTORS, r"\|\sum_i x_i\|^2 = \sum_{i=1}^n \|x_i\|^2 + 2 \sum_{#} x_i^\top x_j", "i<j", r"i \le j"),
        (VECTORS, r"\sum_{k=2}^n (x_k - x_{k-1}) = x_n - x_{#}", "1", "n-1"),
        (VECTORS + r" Let $x_0 = 0$.", r"\sum_{k=1}^n (x_k - x_{k-1}) = # x_n", "", "2"),
        (VECTORS + r" Put $X = [x_1, \dots, x_n]$.", r"X X^\top = # \sum_{i=1}^n x_i x_i^\top", "", "n"),
        (
            r"Let $x_0, x_1, \dots \in \R$.",
            r"\sum_{0 \le k < n} (x_{k+1}^2 - x_k^2) = x_n^2 - x_#^2",
            "0",
            "1",
        ),
        (r"Let $x \in \R^n$.", r"x_n + x_{n-1} + \dots + x_1 = # \mathbf{1}^\top x", "", "-"),
        (
            r"Let $x \in \R^n$.",
            r"(\mathbf{1}^\top x)^2 = x^\top x + # \sum_{1 \le i<j \le n} x_i x_j",
            "2",
            "",
        ),
        (
            r"Let $A \in \R^{n \times n}$.",
            r"\sum_{i=1}^n \sum_{j=1}^i A_{ij} = \sum_j \sum_{i=#}^n A_{ij}",
            "j",
            "1",
        ),
        (
            NUMBERS,
            r"\sum_{k=1}^{n-1} (a_k (b_{k+1} - b_k) + b_{#} (a_{k+1} - a_k)) = a_n b_n - a_1 b_1",
            *("k+1", "k"),
        ),
        (NUMBERS, r"(a_1 + \dots + a_n)^2 \le # (a_1^2 + \dots + a_n^2)", "n", "2"),
        (
            r"Let $A_1, A_2, \dots$ be $d \times d$ matrices.",
            r"\sum_{k=1}^m (A_{k+1} - A_k) = #",
            *("A_{m+1} - A_1", "A_m - A_1"),
        ),
        (r"Let $a_1, \dots, a_n > 0$.", r"\prod_{i=1}^{n-1} \frac{a_{i+1}}{a_i} = #", "a_n/a_1", "a_1/a_n"),
        (r"Let $y_1, \dots, y_n \in \{0, 1\}$.", r"\sum_{i=1}^n y_i^2 = #", r"\sum_{i=1}^n y_i", "n"),
        (r"Let $u_1, \dots, u_k \in \R^n$ be orthonormal.", r"\|u_1 + \dots + u_k\|^2 = #", "k", "k^2"),
        (
            r"Let $x_1, \dots, x_n \in \R$, and $X = \begin{pmatrix} 1 & x_1 \\ \vdots & \vdots \\ 1 & x_n"
            r" \end{pmatrix}$.",
            r"\operatorname{tr}(X^\top X) = # + \sum_{i=1}^n x_i^2",
            *("n", "1"),
        ),
        (
            r"Let $a_1, \dots, a_n \in \R$.",
            r"\det \operatorname{diag}(a_1, \dots, a_n) = a_# \cdots a_n",
            "1",
            "2",
        ),
        (r"Let $n \in \mathbb{N}$.", r"1 + 3 + \dots + (2n - 1) = #", "n^2", "n^3"),
        (r"Let $n \in \mathbb{N}$.", r"1 + 2 + 4 + \dots + 2^n = 2^{#} - 1", "n+1", "n"),
        (r"Take integers $n \ge k \ge 1$.", r"n (n-1) \cdots (n-k+1) = \frac{n!}{#!}", "(n-k)", "k"),
        (r"Let $n$ be a # integer.", r"\sum_{k=0}^n k^2 \ge 1", "positive", "nonnegative"),
        (r"Let $n \ge #$ be an integer.", r"2^n \ge n^2", "4", "3"),
        (r"Let $0 < r < 1$ and $n \in \mathbb{N}$.", r"\sum_{k=0}^{n-1} r^k \le \frac{#}{1 - r}", "1", "r"),
        (
            r"Let $x_1, \dots, x_{T+1}, u \in \R^d$, where $T \in \mathbb{N}$.",
            r"\sum_{t=1}^T (\|x_t - u\|^2 - \|x_{t+1} - u\|^2) \le \|x_{#} - u\|^2",
            *("1", "T+1"),
        ),
    ],
)
def test_a_step_is_proved_and_its_twin_is_flagged(judged, words, step, true, false):
    assert judged(words.replace("#", true), step.replace("#", true)).verdict == "proved"
    assert judged(words.replace("#", false), step.replace("#", false)).verdict in ("refuted", "suspect")


@pytest.mark.parametrize(
    ("words", "step", "true", "false"),
    [
        (r"Let $w, x \in \R^{d+1}$.", r"\sum_{j=0}^d w_j x_j = # w^\top x", "", "2"),
        (
            r"Let $x_1, \dots, x_n \in \R$, with the convention $x_{n+1} = x_1$.",
            r"\sum_{k=1}^n x_{k+1} = # \sum_{k=1}^n x_k",
            "",
            "2",
        ),
        (
            r"The likelihood is \[ L(a) = \prod_{i=1}^n \exp(-a x_i). \] Take the log-likelihood $\ell(a)$.",
            r"\ell(a) = # a \sum_{i=1}^n x_i",
            *("-", ""),
        ),
    ],
)
def test_a_step_that_rests_on_a_convention_follows(judged, words, step, true, false):
    assert judged(words, step.replace("#", true)).verdict in ("follows", "proved")
    assert judged(words, step.replace("#", false)).verdict in ("refuted", "suspect", "unchecked")


@pytest.mark.parametrize(
    ("words", "step"),
    [
        (
            r"Let $x \in \R$ and $n \in \mathbb{N}$.",
            r"1 - x + x^2 - \dots + x^{2n} = \frac{1 + x^{2n+1}}{1 + x}",
        ),
        (r"Let $n \in \mathbb{N}$.", r"2 + \dots + 2n = n(n + 1)"),
        (r"Let $n \in \mathbb{N}$.", r"1 + 1 + 2 + 3 + 5 + \dots + n = n"),
        (r"Let $n \in \mathbb{N}$.", r"1 + \frac12 + \dots + \frac{1}{2^n} \ge 1 + \frac{n}{2}"),
        ("", r"A_1 \cdots A_n = A_n \cdots A_1"),
        ("", r"(I - A_1) \cdots (I - A_n) = (I - A_n) \cdots (I - A_1)"),
        ("Terms outside the sample vanish.", r"\sum_{t=1}^n x_t x_{t+1} = \sum_{t=1}^{n-1} x_t x_{t+1}"),
        (r"Let $k$ be an integer.", r"k^2 \ge k"),
        (r"Let $k$ be an integer.", r"k^2 \ge 1"),
        (r"Let $x_1, \dots, x_n > 0$ and $x_0 \in \R$.", r"\sum_{k=0}^n x_k > 0"),
        (r"Let $x \in \R^d$.", r"\sum_{i=1}^m x_i^2 = x^\top x"),
    ],
)
def test_what_is_unclear_gets_no_verdict(judged, words, step):
    assert judged(words, step).verdict == "unchecked"


def test_a_range_that_is_off_by_one_gets_its_repair():
    result = check(r"(1 - a) \sum_{k=1}^{n} a^k = 1 - a^n", [r"a \in \mathbb{R}", r"n \in \mathbb{N}"])
    assert result.verdict == "refuted"
    assert any(r"\sum_{k=0}^{n - 1}" in str(repair) for repair in result.repairs)


@pytest.mark.parametrize("space", [r"\mathbb{R}^d", r"\mathbb{R}^{d \times d}"])
def test_a_family_is_declared_by_its_members_and_reads_back(space):
    step = r"\sum_{k=0}^{n-1} (x_{k+1} - x_k) = x_n - x_0"
    (finding,) = check(step, [rf"x_0, \dots, x_n \in {space}"]).steps
    given = declarations(finding.claim)
    assert len(given) == 2 and not any(":=" in statement for statement in given)
    assert check(latex(finding.claim.statement), given).verdict == "proved"
    assert check(step.replace("x_0", "x_1"), given).verdict == "refuted"
