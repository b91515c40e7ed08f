"""Laws and independence as authors write them. A passage has a right and a wrong text for its #."""

import pytest

from verify.checking.documents import check_document

SAMPLE = (
    r"Let $X_1, \dots, X_n$ be i.i.d. $N(\mu, \sigma^2)$, with $\bar X = \frac1n \sum_{i=1}^n X_i$ and "
    r"$S^2 = \frac{1}{n-1} \sum_{i=1}^n (X_i - \bar X)^2$. "
)
MODEL = (
    r"Let $X \in \mathbb{R}^{n \times p}$ have rank $p$, let $\beta \in \mathbb{R}^p$, "
    r"$\varepsilon \in \mathbb{R}^n$, $y = X\beta + \varepsilon$ and $\hat\beta = (X^\top X)^{-1} X^\top y$. "
)
TWINS = [
    (r"Suppose that $N$ has the Poisson distribution with parameter $\lambda > 0$. Then \[ E[N^2] = # \]",
     r"\lambda^2 + \lambda", r"\lambda^2"),
    (r"Let $X \sim \mathrm{Bernoulli}(p)$ with $p \in (0, 1)$. Then \[ E[X^2] = # \]", "p", "p^2"),
    (r"If $W \sim \chi^2_k$, then \[ \operatorname{Var}[W] = # \]", "2k", "k"),
    (r"Let $X$ and $Y$ be independent Poisson random variables with means $a$ and $b$, respectively. "
     r"Then \[ X + Y \sim \mathrm{Poisson}(#) \]", "a + b", "ab"),
    (r"Let $x_1, \dots, x_n \in \mathbb{R}^d$ be i.i.d. $N(0, I)$. "
     r"Then \[ \sum_{i=1}^n x_i \sim N(0, # I) \]", "n", "n^2"),
    (r"If $U$ is uniform on $[0, 1]$, then \[ E[U^2] = # \]", "1/3", "1/4"),
    (r"Let $T$ have an exponential distribution with mean $\theta$. Then \[ E[T] = # \]",
     r"\theta", r"1/\theta"),
    (r"Let $X \sim \mathrm{Gamma}(b, a)$ with rate $b$ and shape $a$. Then \[ E[X] = # \]", "a/b", "ab"),
    (r"Let $X_1, \dots, X_n$ be i.i.d. Bernoulli($p$). Then \[ \sum_{i=1}^n X_i \sim \mathrm{Bin}(#) \]",
     "n, p", "n, 1 - p"),
    (r"Let $X \sim \chi^2_m$ and $Y \sim \chi^2_n$ be independent. Then \[ \frac{X/m}{Y/n} \sim F_{#} \]",
     "m,n", "n,m"),
    (r"Let $Z$ be a standard normal random variable and let $V$ have a chi-squared distribution with $k$ "
     r"degrees of freedom, independent of $Z$. Then \[ \frac{Z}{\sqrt{#}} \sim t_k \]", "V/k", "V"),
    (r"If $X \sim N(\mu, \sigma^2)$ and $\sigma > 0$, then \[ Z = \frac{X - \mu}{#} \sim N(0, 1) \]",
     r"\sigma", r"\sigma^2"),
    (SAMPLE + r"Then \[ \frac{\bar X - \mu}{S/\sqrt{n}} \sim t_{#} \]", "n-1", "n"),
    (SAMPLE + r"Then \[ S^2 \sim \sigma^2 \chi^2_{n-1} / # \]", "(n-1)", "n"),
    (SAMPLE + r"Then \[ # \perp\!\!\!\perp S^2 \]", r"\bar X", "X_1"),
    (MODEL + r"Assume $\varepsilon \mid X \sim N(0, \sigma^2 I_n)$. "
     r"Then \[ \hat\beta \mid X \sim N(\beta, \sigma^2 #) \]", r"(X^\top X)^{-1}", r"X^\top X"),
    (r"Assume $\varepsilon \sim N(0, I_n)$. " + MODEL + r"In this model \[ \hat\beta \sim N(\beta, #) \]",
     r"(X^\top X)^{-1}", r"X^\top X"),
    (r"Suppose $\begin{pmatrix} x \\ y \end{pmatrix} \sim N(0, "
     r"\begin{pmatrix} A & C \\ C^T & B \end{pmatrix})$, "
     r"where $x \in \mathbb{R}^p$ and $y \in \mathbb{R}^q$. "
     r"Then \[ x \mid y \sim N(C B^{-1} y, A # C B^{-1} C^T) \]",
     "-", "+"),
    (r"\begin{theorem} Let $U$ and $V$ be independent normal random variables with # variances. "
     r"Then $U + V$ and $U - V$ are independent. \end{theorem}", "equal", "arbitrary"),
]  # fmt: skip


def last_step(text):
    return check_document("notes.tex", text=text + "\n").steps[-1]


@pytest.mark.parametrize(("text", "right", "wrong"), TWINS)
def test_a_true_law_is_proved_and_its_twin_is_flagged(text, right, wrong):
    assert last_step(text.replace("#", right)).verdict == "proved"
    assert last_step(text.replace("#", wrong)).verdict.is_flag


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X \sim \mathrm{Bin}(n, p)$. For large $n$, \[ \frac{X}{n} \sim N(p, p(1-p)/n) \]",
        r"Let $X \sim \mathrm{Bin}(n, p)$. Then \[ X/n \overset{a}{\sim} N(p, p(1-p)/n) \]",
        r"Let $X \sim \mathrm{Poisson}(m)$. As $m \to \infty$, \[ (X - m)/\sqrt{m} \sim N(0, 1) \]",
        r"Let $y \sim N(\mu, I_n)$, where $\mu \in \mathbb{R}^n$. Under the null, \[ y^T y \sim \chi^2_n \]",
        r"Let $\theta \sim N(0, 1)$. After one observation of zero, we have \[ \theta \sim N(0, 1/2) \]",
        r"Let $x \sim N(0, I)$. Then \[ x^\top x \sim \chi^2_d \]",
        r"Let $X \sim U(1, n)$ be discrete. Then \[ \operatorname{Var}(X) = (n^2 - 1)/12 \]",
        r"Let $X \sim \mathrm{Exp}(\lambda)$. Then \[ E[X] = \lambda \]",
        r"Let $u \sim N(0, 1)$. Then \[ u \mid d^{t-1} \sim N(0, 2) \]",
        r"Let $X$ be exponential with rate $1$, shifted by two. Then \[ E[X] = 3 \]",
        r"Let $X, Y, Z \sim N(0, 1)$ be pairwise independent. Then \[ X + Y + Z \sim N(0, 3) \]",
        r"We have \[ n! \sim \sqrt{2\pi n} (n/e)^n \]",
    ],
)
def test_what_may_be_meant_otherwise_neither_passes_nor_raises_an_alarm(text):
    step = last_step(text)
    assert (step.verdict, "fault" in step.message) == ("unchecked", False)


def test_a_supposed_law_is_assumed():
    assert last_step(r"Assume that \[ \varepsilon \sim N(0, \sigma^2 I) \]").verdict == "assumed"


def test_a_law_with_two_conventions_has_two_readings():
    text = r"Let $X \sim \mathrm{Gamma}(a, b)$. Then \[ E[X] = # \]"
    verdicts = [last_step(text.replace("#", mean)).verdict for mean in ("a/b", "ab", "a + b")]
    assert [verdict.holds for verdict in verdicts] == [True, True, False]


def test_a_display_that_spells_out_a_supposed_law_is_supposed_too():
    assert last_step(r"Assume that $y$ is normally distributed as \[ y \sim N(m, s) \]").verdict == "assumed"
    assert last_step(r"Assume that $y$ is standard normal, so \[ y \sim N(0, 2) \]").verdict != "assumed"


def test_a_single_perpendicular_between_fixed_vectors_says_orthogonal():
    text = r"Let $u, v \in \mathbb{R}^n$ with $u^\top u = v^\top v$. Then \[ u + v \perp u # v \]"
    assert last_step(text.replace("#", "-")).verdict == "proved"
    assert not last_step(text.replace("#", "- 2")).verdict.holds


def test_a_wrong_parameter_is_repaired():
    step = last_step(SAMPLE + r"Then \[ (n-1) S^2/\sigma^2 \sim \chi^2_n \]")
    assert step.repairs[0].endswith(r"\sim \chi^2(n - 1)")
