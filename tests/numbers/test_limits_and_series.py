"""Limits and infinite sums, as documents and Python modules write them."""

import pytest
import sympy

from derive import (
    LanguageError,
    converges,
    counter,
    dimension,
    equal,
    infinity,
    limit,
    scalar,
    sum_over,
    to_sympy,
)
from tests.numbers.passages import finding, verdict
from verify import check

REAL, RATIO = r"Let $x \in \mathbb{R}$. Then", "For $|r| < 1$, the series gives"
RIDGE = r"Let $X \in \mathbb{R}^{n \times d}$ and $\lambda > 0$. Then"
RATE = r"Let $\lambda > 0$. Then"


@pytest.mark.parametrize(
    ("words", "step", "right", "wrong"),
    [
        ("Thus", r"\lim_{n \to \infty} (1 - 1/n)^n = #", "1/e", "1 - e^{-1}"),
        (REAL, r"(1 + x/n)^n \xrightarrow{n \to \infty} #", "e^x", "e^{-x}"),
        (REAL, r"\frac{n x + 1}{2n} \to # \quad \text{as } n \to \infty", "x/2", "x"),
        (REAL, r"\lim_{h \to 0} \frac{(x + h)^3 - x^3}{h} = #", "3x^2", "2x^2"),
        ("Thus", r"\lim_{p \downarrow 0} p \log p = #", "0", "-1"),
        ("Thus", r"\lim_{x \to 0^-} |x|/x = #", "-1", "1"),
        ("Thus", r"\lim_{z \to -\infty} \frac{e^z}{1 + e^z} = #", "0", "1"),
        (RIDGE, r"\lim_{\lambda \to 0} X (X^T X + \lambda I)^{-1} X^T = #", "X X^+", "I"),
        (RATIO, r"\sum_{k=0}^\infty r^k = #", r"\frac{1}{1 - r}", r"\frac{r}{1 - r}"),
        (RATIO, r"\sum_{k \ge 1} k r^{k-1} = #", "(1 - r)^{-2}", "(1 + r)^{-2}"),
        (
            RATE,
            r"\sum_{k=0}^\infty k^2 \frac{\lambda^k e^{-\lambda}}{k!} = #",
            r"\lambda^2 + \lambda",
            r"\lambda^2",
        ),
        ("Thus", r"\sum_{k=1}^\infty \frac{1}{k(k + 1)} = #", "1", "2"),
        ("Thus", r"\sum_{k=1}^\infty \frac{1}{k^2} \le #", "2", "3/2"),
    ],
)
def test_the_value_is_proved_and_a_slip_is_flagged(words, step, right, wrong):
    assert verdict(words, step.replace("#", right)) == "proved"
    assert verdict(words, step.replace("#", wrong)) in ("refuted", "suspect")


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("Thus", r"\lim_{x \to 0} |x|/x = 1"),
        ("Thus", r"\lim_{x \to 0} e^{-1/x} = 0"),
        (r"Let $r \in [0, 1]$. Then", r"\lim_{n \to \infty} r^n = 0"),
        (REAL, r"\lim_{n \to \infty} \frac{n x^2}{1 + n x^2} = 1"),
        ("Thus", r"\sum_{k=1}^\infty \frac{1}{k} \le 100"),
    ],
)
def test_a_limit_that_fails_on_one_side_or_at_one_value_is_refuted(words, step):
    assert verdict(words, step) == "refuted"


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("For all $r$,", r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}"),
        ("For $r > 0$ the series converges, and", r"\sum_{k=0}^\infty r^k = \frac{1}{1 - r}"),
        ("Let $s$ be the number of successes in $n$ trials. Then", r"\lim_{n \to \infty} s/n = 0"),
        ("Thus", r"\lim_{n \to \infty} X^\top X / n = 0"),
        (r"As $n \to \infty$,", r"d/n \to \gamma"),
        (r"As $n \to \infty$,", r"\frac{1}{n - 1} \to \frac{1}{n}"),
        (r"Let $z \sim \mathcal{N}(0, 1)$. As $n \to \infty$,", r"(1 + 1/n) z \xrightarrow{d} -z"),
    ],
)
def test_what_may_diverge_or_move_is_neither_passed_nor_flagged(words, step):
    assert verdict(words, step) == "unchecked"


def test_a_series_follows_where_the_text_gives_a_condition_for_convergence():
    words = r"Let $A \in \mathbb{R}^{n \times n}$ have spectral radius less than one. Then"
    assert verdict(words, r"\sum_{k=0}^\infty A^k = (I - A)^{-1}") == "follows"
    assert "does not hold" in finding(words, r"\sum_{k=0}^\infty A^k = (I + A)^{-1}").message


def test_the_repair_is_the_value():
    step = r"\lim_{x \to 0} \frac{a}{1 + x} = "
    assert finding("Let $a > 0$. Then", step + "1").repairs[0].endswith("= a")


r, n, k = scalar("r"), dimension("n"), counter("k", 0, infinity)


def test_in_python_a_series_has_to_be_stated_or_shown_to_converge():
    claim = equal(sum_over(k, r**k), 1 / (1 - r))
    assert check(claim, converges(sum_over(k, r**k))).verdict == "proved"
    assert check(claim).counterexample.keys() == {"r"}


def test_plain_sympy_gets_the_same_values():
    assert to_sympy(limit(abs(r) / r, r, 0, side="-")).doit() == -1
    assert to_sympy(sum_over(k, 2**-k)).doit() == sympy.Integer(2)


@pytest.mark.parametrize(
    "build",
    [lambda: limit(r, r, r), lambda: limit(r, r, side="+"), lambda: limit(1 / n, n, 0), lambda: converges(r)],
)
def test_a_misused_word_is_refused(build):
    with pytest.raises(LanguageError):
        build()
