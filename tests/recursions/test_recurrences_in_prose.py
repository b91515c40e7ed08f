"""Sequences and samples as authors write them. A # stands for the true part, and then for a false one."""

import pytest

from verify import check_path

SAMPLE = r"Let $X_1, \dots, X_n$ be i.i.d. with mean $\mu$ and variance $\sigma^2$"
REAL = r"Let $a, x_t, x_0, u_t \in \mathbb{R}$"


@pytest.fixture
def verdict(tmp_path):
    def of_last_step(text):
        (path := tmp_path / "notes.tex").write_text(text)
        return check_path(path).steps[-1].verdict

    return of_last_step


@pytest.mark.parametrize(
    ("text", "true", "false"),
    [
        (REAL + r" and $x_{t+1} = a x_t$. Then \[ x_t = a^{#} x_0 \]", "t", "t+1"),
        (r"Let $a \in \mathbb{R}$, $x_1 = 1$ and $x_{t+1} = a x_t$. Then \[ x_t = a^{#} \]", "t-1", "t"),
        (
            r"Consider the system $x_{k+1} = A x_k + B u_k$. Its state is"
            r"\[ x_k = A^k x_0 + \sum_{j=0}^{k-1} A^{#} B u_j \]",
            "k-1-j",
            "k-j",
        ),
        (r"Let $a_0 = 0$, $a_1 = 1$ and $a_{n+1} = 3 a_n - 2 a_{n-1}$. Then \[ a_n = 2^n # \]", "- 1", "+ 1"),
        (r"Let $x_0 = 1$ and $x_{n+1} = \frac12 (x_n + 2/x_n)$. Then \[ x_2 = \frac{17}{#} \]", "12", "11"),
        (
            r"Let $x^{(k+1)} = x^{(k)} - \alpha \nabla f(x^{(k)})$ with $\alpha > 0$. Then"
            r"\[ x^{(k)} - x^{(k-1)} = # \alpha \nabla f(x^{(k-1)}) \]",
            "-",
            "",
        ),
        (r"Let $\gamma_k = \frac{2}{k+2}$. Then \[ \frac{2}{\gamma_{k+1}} = k + # \]", "3", "2"),
        (
            r"Let $x_i \in \mathbb{R}$ and $m_n = \frac1n \sum_{i=1}^n x_i$. Then"
            r"\[ m_{n+1} = m_n + \frac{x_{n+1} - m_n}{#} \]",
            "n+1",
            "n",
        ),
        (
            r"Let $\rho \in (0, 1)$ and $e_t, e_0 \in \mathbb{R}$, and assume $e_{t+1} \le \rho e_t$. Then"
            r"\[ e_t \le \rho^{#} e_0 \]",
            "t",
            "t+1",
        ),
        (
            SAMPLE + r". The sample mean $\bar X$ has \[ \operatorname{Var} \bar X = \sigma^2 / # \]",
            "n",
            "n^2",
        ),
        (
            SAMPLE
            + r", $\bar X = \frac1n \sum_{i=1}^n X_i$ and $S^2 = \frac{1}{#} \sum_{i=1}^n (X_i - \bar X)^2$."
            r" Then \[ E[S^2] = \sigma^2 \]",
            "n-1",
            "n",
        ),
        (
            r"Let $x_1, \dots, x_n \in \mathbb{R}^d$ be independent, with mean $\mu$"
            r" and covariance $\Sigma$."
            r" Then \[ E \Big\| \sum_{i=1}^n (x_i - \mu) \Big\|^2 = # \operatorname{tr} \Sigma \]",
            "n",
            "n^2",
        ),
        (
            r"Let $Y_1, \dots, Y_n \overset{iid}{\sim} N(\mu, \sigma^2)$. Then"
            r"\[ \operatorname{Var}\Big(\sum_{i=1}^n Y_i\Big) = # \operatorname{Var}(Y_1) \]",
            "n",
            "n^2",
        ),
    ],
)
def test_it_is_proved_and_its_twin_is_flagged(verdict, text, true, false):
    assert verdict(text.replace("#", true)) == "proved"
    assert verdict(text.replace("#", false)).is_flag


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X \in \mathbb{R}^{n \times d}$ and $S_n = \frac1n X^T X$. Then \[ (n+1) S_{n+1} = n S_n \]",
        r"Let $x \in \mathbb{R}$, $c = 1/n$ and $a_n = c x + n$. Then \[ a_{n+1} = a_n + 1 \]",
        REAL + r", assume $a^3 = x_t$, and let $x_{t+1} = x_t - a$. Then \[ x_t = x_0 - t a \]",
        r"Let $S_n = \sum_{i=1}^n i$. Assume that $S_k = k^2$. Then \[ S_{k+1} = (k+1)^2 \]",
        r"Let $a_0 = 1$ and $a_{n+1} = 3 a_n$. Take $k$ with $a_k = 2^k$. Then \[ a_{k+1} = 2^{k+1} \]",
        r"Let $Y$ and $Z$ be independent, and let $X_1, \dots, X_n$ have variance $\sigma^2$."
        r" Then \[ \operatorname{Var}\Big(\sum_{i=1}^n X_i\Big) = n \sigma^2 \]",
        r"Let $X_1, \dots, X_n$ be independent. Then \[ E\Big[\sum_{i=1}^n X_i\Big] = n E[X_1] \]",
        SAMPLE + r", and let $X_{n+1} \in \mathbb{R}$ be any random variable. Then"
        r"\[ \operatorname{Cov}\Big(X_{n+1}, \sum_{i=1}^n X_i\Big) = 0 \]",
        SAMPLE + r", and let $m > n$. Then \[ \operatorname{Var}\Big(\sum_{i=1}^m X_i\Big) = m \sigma^2 \]",
    ],
)
def test_what_holds_only_by_a_misreading_does_not_pass(verdict, text):
    assert verdict(text) in ("unchecked", "suspect", "refuted")


@pytest.mark.parametrize(
    "text",
    [
        REAL + r" and $x_{t+1} = x_t + u_t$, with $u_0 = 1$ and $u_1 = 2$. Then \[ x_2 = x_0 + 3 \]",
        r"Let $b, g_t, v_t \in \mathbb{R}$ and $v_t = b v_{t-1} + g_t$. From rest, we get"
        r"\[ v_t = \sum_{s=1}^t b^{t-s} g_s \]",
        r"Let $X_1, \dots, X_n$ be independent random variables. Then"
        r"\[ E\Big[\prod_{i=1}^n X_i\Big] = \prod_{i=1}^n E[X_i] \]",
        SAMPLE + r". Then \[ E[(X_1 - X_2)^2] = 2 \sigma^2 \]",
    ],
)
def test_a_truth_that_needs_more_is_not_flagged(verdict, text):
    assert not verdict(text).is_flag
