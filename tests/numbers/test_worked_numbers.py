"""Numbers that hold to the digits shown, as documents and Python modules write them."""

import pytest

from derive import Claim, LanguageError, approximately, block, equal, exp, frac, inv, latex, log, scalar
from tests.documents.verdicts import report
from tests.numbers.passages import finding, verdict
from verify import check

DESIGN = r"Take $X = \begin{bmatrix} 1 & 1 \\ 1 & 2 \\ 1 & 3 \end{bmatrix}$ and $y = (1, 2, 2)^\top$. Then"
DATA = "The measurements $x_1 = 2.1$, $x_2 = 2.5$ and $x_3 = 3.0$ give"
CDF = r"Here $\Phi$ is the standard Gaussian cdf, and so"


@pytest.mark.parametrize(
    ("words", "start", "right", "wrong"),
    [
        ("Thus", r"\frac{2}{3} \approx", "0.667", "0.669"),
        ("Thus", r"\frac{2}{3} \approx", "0.666", "0.664"),
        ("Thus", r"-\frac{2}{3} =", "-0.66", "-0.68"),
        ("Thus", r"\sqrt{2} =", r"1.4142\ldots", r"1.4124\ldots"),
        ("Thus", "0.2 + 0.3 =", "0.5", "0.6"),
        ("Thus", r"2 e^{-9} \approx", r"2.5 \times 10^{-4}", r"2.5 \cdot 10^{-3}"),
        ("Thus", r"2 e^{-9} \simeq", "2.47e-4", "2.74e-4"),
        ("Thus", r"1 - 0.95^{20} \approx", r"64\%", r"36\%"),
        ("Thus", r"2^{20} \approx", "1{,}000{,}000", "4,000,000"),
        (
            r"For $\varepsilon = 0.1$ and $\delta = 0.05$ it is",
            r"\ln(2/\delta)/(2\varepsilon^2) \approx",
            "184.4",
            "80.1",
        ),
        (DESIGN, r"(X^\top X)^{-1} X^\top y \approx", "(0.667, 0.500)^T", "(0.500, 0.667)^T"),
        (DATA, r"\frac{1}{3} \sum_{i=1}^3 x_i \approx", "2.53", "2.35"),
        (CDF, r"2 \Phi(1.96) - 1 \approx", "0.950", "0.900"),
        (r"Let $z \sim \mathcal{N}(10, 4)$. Then", r"\mathbb{E}[z^2]/3 \approx", "34.7", "33.3"),
    ],
)
def test_the_right_digits_are_proved_and_wrong_ones_are_flagged(words, start, right, wrong):
    assert verdict(words, f"{start} {right}") == "proved"
    assert verdict(words, f"{start} {wrong}") in ("refuted", "suspect")


@pytest.mark.parametrize(
    ("words", "step"),
    [
        ("Thus", r"\frac{1}{e} \approx \frac{1}{3}"),
        ("Thus", r"\frac{1}{e} \approx 0.35"),
        ("Thus", r"\frac{29}{10} \approx 2"),
        ("Thus", r"0.3 \cdot 0.4 = 0.1"),
        ("Thus", r"\frac{\ln 40}{0.02} = \frac{3.689}{0.02}"),
        ("Thus", r"0.67 \cdot 300 \approx 200.0"),
        ("Thus", r"\log 2 \approx 0.301"),
        ("The rate in percent is", r"\frac{3}{47} \approx 6.4"),
        ("By Stirling's formula,", r"10! \approx 3598696"),
        (r"Let $n \in \mathbb{N}$ be large. Then", r"(1 - 1/n)^n \approx 0.368"),
        ("We first took $n = 100$. Twice as many give", r"1/n \approx 0.005"),
    ],
)
def test_a_coarse_or_open_approximation_is_neither_passed_nor_flagged(words, step):
    assert verdict(words, step) == "unchecked"


def test_the_repair_is_the_right_number():
    assert finding("Thus", r"\ln 40 \approx 1.602").repairs == (r"\log(40) \approx 3.689",)


def test_numbers_side_by_side_and_inline_are_steps():
    text = r"So $\sqrt{3} \approx 1.41$ and \[ \ln 2 \approx 0.693, \quad \ln 3 \approx 1.609. \]"
    assert [step.verdict for step in report(text, given=()).steps] == ["refuted", "proved", "refuted"]


def test_under_claim_a_decimal_after_an_equals_sign_is_exact():
    assert check("2/3 = 0.667").verdict == "refuted"
    assert check(r"2/3 \approx 0.667").verdict == "proved"


def test_a_proof_cites_the_values_that_it_uses():
    a = scalar("a")
    assert check(Claim(approximately(log(a), "0.693"), (equal(a, 2),))).uses == ("a = 2",)
    assert check(approximately(log(a), "0.693")).verdict == "unchecked"


def test_a_matrix_in_python_and_its_print():
    inverse = inv(block([[2, 1], [1, 2]]))
    assert check(approximately(inverse, [["0.67", "-0.33"], ["-0.33", "0.67"]])).verdict == "proved"
    assert check(approximately(inverse, [["0.67", "0.33"], ["0.33", "0.67"]])).verdict == "refuted"
    assert latex(approximately(exp(-7), "9.10e-4")) == r"\exp(-7) \approx 9.10 \times 10^{-4}"


@pytest.mark.parametrize("digits", [0.5, "half", "nan", "1e999999999", "0e999999999", [], ["0.5", "0.5"]])
def test_bad_digits_are_refused(digits):
    with pytest.raises(LanguageError):
        approximately(frac(1, 2), digits)
