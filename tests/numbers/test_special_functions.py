"""Γ, B, Φ, factorials, binomials, max, min and e, as documents write them."""

import pytest

from tests.numbers.passages import verdict
from verify import check

CDF = r"Let $\Phi$ be the standard normal distribution function, and $z \in \mathbb{R}$. Then"
GAMMA = r"Recall the gamma and beta functions, and let $a, b > 0$. Then"
WHOLE = r"Let $n \in \mathbb{N}$. Then"
REAL = r"Let $a, b \in \mathbb{R}$. Then"


@pytest.mark.parametrize(
    ("words", "lhs", "right", "wrong"),
    [
        (GAMMA, r"\Gamma(a + 1)", r"a \Gamma(a)", r"(a + 1) \Gamma(a)"),
        (GAMMA, r"\Gamma\left(\tfrac{3}{2}\right)", r"\sqrt{\pi}/2", r"\sqrt{\pi}"),
        (GAMMA, r"\frac{B(a + 1, b)}{B(a, b)}", r"\frac{a}{a + b}", r"\frac{b}{a + b}"),
        (WHOLE, r"\Gamma(n)", "(n - 1)!", "n!"),
        (WHOLE, "(n + 1)!", r"(n + 1) \, n!", r"n \cdot n!"),
        (WHOLE, r"{n \choose 2}", "n(n - 1)/2", "n(n + 1)/2"),
        ("We have", r"\dbinom{5}{2} 3!^2", "360", "720"),
        (CDF, r"\Phi(-z)", r"1 - \Phi(z)", r"-\Phi(z)"),
        (REAL, r"\max(a, b) + \min\{a, b\}", "a + b", "a - b"),
        (REAL, r"\max(0, a) - \max(0, -a)", "a", "|a|"),
        ("We have", r"\frac{1}{e} \cdot e^2", "e", "e^{-1}"),
    ],
)
def test_an_identity_is_proved_and_its_slip_is_refuted(words, lhs, right, wrong):
    assert verdict(words, f"{lhs} = {right}") == "proved"
    assert verdict(words, f"{lhs} = {wrong}") in ("refuted", "suspect")


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("The autocovariances satisfy", r"\Gamma(h + 1) \Gamma(1) = \Gamma(h)"),
        (r"The features $\Phi(x)$ are odd, so", r"\Phi(-x) + \Phi(x) = 0"),
        ("The form is antisymmetric, so", "B(u, v) + B(v, u) = 0"),
        (r"With $A \in \mathbb{R}^{2 \times 2}$ as above,", r"A \binom{2}{1} = \binom{4}{3} A^2"),
        ("Entry by entry,", r"\binom{1}{2} + \binom{3}{4} = \binom{4}{6}"),
        (WHOLE, r"(2n)!! = 2^n n!"),
    ],
)
def test_the_same_letters_with_another_meaning_are_not_judged_as_the_functions(words, step):
    assert verdict(words, step) == "unchecked"


def test_a_comment_can_say_which_function_a_letter_is():
    given = [r"\Phi is the standard normal distribution function"]
    assert check(r"\Phi(1.96) \approx 0.975", given).verdict == "proved"
    assert check(r"\Phi(1.96) \approx 0.950", given).verdict == "refuted"
    assert check(r"\Phi(1.96) \approx 0.975").verdict == "unchecked"
