"""Spectra in documents. In «a¦b», a makes the last step true and b makes it false."""

import re

import pytest

from verify import check_path
from verify.judge import Verdict

TWINS = [
    r"""Let $\lambda_1 \ge \dots \ge \lambda_d > 0$ be the eigenvalues of the symmetric matrix $S \in
    \mathbb{R}^{d \times d}$. Then
    \[ \log\det S = \sum_{k=1}^d «\log \lambda_k¦\lambda_k». \]""",
    r"""A symmetric matrix $A \in \mathbb{R}^{n \times n}$ has eigenvalues $\alpha_1, \dots, \alpha_n$.
    Hence
    $$ \det(I + A) = «\prod_{i=1}^n (1 + \alpha_i)¦1 + \prod_{i=1}^n \alpha_i». $$""",
    r"""Let $X \in \mathbb{R}^{n \times d}$ with $n \ge d$ have singular values $\sigma_1 \geq \dots \geq
    \sigma_d$. Then
    \[ \|X\|_F^2 = \sum_{i=1}^d «\sigma_i^2¦\sigma_i». \]""",
    r"""For $A \in \mathbb{R}^{m \times n}$ the spectral norm satisfies
    \[ \|A\|_2 «\le¦\ge» \|A\|_F. \]""",
    r"""Let $A, B \in \mathbb{R}^{n \times n}$ be symmetric. By Weyl's inequality,
    \[ \lambda_{\min}(A + B) «\ge¦\le» \lambda_{\min}(A) + \lambda_{\min}(B). \]""",
    r"""For any $A \in \mathbb{R}^{n \times n}$,
    \[ \det(e^A) = e^{«\operatorname{tr}¦\det» A}. \]""",
    r"""Let $A, B \in \mathbb{R}^{d\times d}$, where $A$ is symmetric and $B$ is «positive
    semidefinite¦symmetric». Then
    \[ \operatorname{tr}(AB) \le \lambda_{\max}(A) \operatorname{tr}(B). \]""",
    r"""Let $\Sigma \in \mathbb{R}^{d \times d}$ be positive definite, with eigendecomposition $\Sigma = Q
    \Lambda Q^T$. Then
    \[ \Sigma^{-1} = «Q \Lambda^{-1} Q^T¦Q^T \Lambda^{-1} Q». \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ and $t \in \mathbb{R}$. The matrix exponential satisfies
    \[ \frac{d}{dt} \exp(tA) = «A¦t» \exp(tA). \]""",
    r"""Let $X \in \mathbb{R}^{n \times d}$ and $\lambda > 0$. Then
    \[ \lambda_{\min}(X^T X + \lambda I) = \lambda_{\min}(X^T X) + «\lambda¦\lambda^2». \]""",
    r"""Let $X = U D V^\top$ be the thin SVD of $X \in \mathbb{R}^{n \times p}$, where $U \in
    \mathbb{R}^{n \times p}$ has orthonormal columns $u_1, \dots, u_p$, $V \in \mathbb{R}^{p \times
    p}$ is orthogonal and $D = \operatorname{diag}(d_1, \dots, d_p)$. For $\lambda > 0$ and $y \in
    \mathbb{R}^n$,
    \[ X (X^\top X + \lambda I)^{-1} X^\top y = \sum_{j=1}^p u_j \frac{«d_j^2¦d_j»}{d_j^2 + \lambda}
    u_j^\top y. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric with eigenvalues $\lambda_1 \le \lambda_2 \le
    \cdots \le \lambda_n$. For every nonzero $x \in \mathbb{R}^n$,
    \[ \frac{x^T A x}{x^T x} \ge «\lambda_1¦\lambda_n». \]""",
    r"""Let $P \in \mathbb{R}^{n \times n}$ be positive definite, and let $\log P$ be its matrix
    logarithm. Then
    \[ \operatorname{tr}(\log P) = \log «\det¦\operatorname{tr}» P. \]""",
    r"""Let $C \in \mathbb{R}^{p \times p}$ be symmetric with eigenvalues $\ell_1, \dots, \ell_p$ and
    corresponding orthonormal eigenvectors $v_1, \dots, v_p$. For $x \in \mathbb{R}^p$,
    \[ x^\top C x = \sum_{i=1}^p «\ell_i¦\ell_i^2» (v_i^\top x)^2. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric, and let $\lambda_i(A)$ denote its $i$-th
    eigenvalue. Then
    \[ \operatorname{tr}(A^2) = \sum_{i=1}^n \lambda_i(A)«^2¦». \]""",
    r"""Let $W \in \mathbb{R}^{m \times n}$ and $x \in \mathbb{R}^n$. Then
    \[ \|Wx\|_2^2 \le \sigma_{\max}«^2¦»(W) \|x\|_2^2. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric, with spectral decomposition $A = U
    \operatorname{diag}(\lambda_1, \dots, \lambda_n) U^\top$, where $U \in \mathbb{R}^{n \times n}$ is
    orthogonal. The matrix exponential is
    \[ e^{A} = «U¦U^\top» \operatorname{diag}(e^{\lambda_1}, \dots, e^{\lambda_n}) «U^\top¦U». \]""",
    r"""Let $A \in \mathbb{R}^{n\times n}$ be positive definite. Let $L$ be the largest eigenvalue of $A$.
    For $x \in \mathbb{R}^n$,
    \[ x^T A^{-1} x «\ge¦\le» \|x\|^2 / L. \]""",
    r"""Let $S \in \mathbb{R}^{n \times n}$ be positive definite. Then
    \[ S^{1/3} S^{2/3} = S«¦^{2/9}». \]""",
    r"""Let $X \in \mathbb{R}^{n \times d}$ have singular values $s_1, \dots, s_d$, and let $\lambda > 0$.
    Then
    \[ \operatorname{tr}\big(X (X^T X + \lambda I)^{-1} X^T\big) = \sum_{j=1}^d \frac{s_j^2}{s_j^2 +
    «\lambda¦\lambda^2»}. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be skew-symmetric. Then
    \[ (e^{A})^T e^{A} = «I¦e^{2A}». \]""",
    r"""Let $A, B \in \mathbb{R}^{n \times n}$ and $\lambda_1, \lambda_2 \in \mathbb{R}$ be eigenvalues of
    some matrix. Then
    \[ \lambda_1 (A + B) = \lambda_1 A + «\lambda_1¦\lambda_2» B. \]""",
    r"""Let $\Sigma \in \mathbb{R}^{d\times d}$ be positive semidefinite. Its eigenvalues are $s_1, \dots,
    s_d$. Then
    \[ \operatorname{tr}(\Sigma^{1/2}) = \sum_{j=1}^d «\sqrt{s_j}¦s_j/2». \]""",
    r"""Let $X = U \Sigma V^\top$ be the compact SVD of $X \in \mathbb{R}^{n \times d}$, with $U \in
    \mathbb{R}^{n \times r}$, $V \in \mathbb{R}^{d \times r}$ and $\Sigma \in \mathbb{R}^{r \times r}$
    invertible. Then
    \[ X^+ = «V \Sigma^{-1} U^\top¦V \Sigma U^\top». \]""",
    r"""Let $G \in \mathbb{R}^{n \times n}$ be positive definite, and let $\kappa$ denote its condition
    number. Then
    \[ \kappa = \frac{\lambda_{\max}(G)}{\lambda_{\min}(G)«¦^2»}. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric with eigenvalues $\lambda_1, \dots, \lambda_n$.
    For every positive integer $k$,
    \[ \operatorname{tr}(A^k) = \sum_{i=1}^n \lambda_i^{«k¦2k»}. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$, and let $P \in \mathbb{R}^{n \times n}$ be invertible. Then
    \[ e^{P A P^{-1}} = «P e^{A} P^{-1}¦e^{A}». \]""",
    r"""Let $A \in \mathbb{R}^{m \times n}$, and let $Q \in \mathbb{R}^{m \times m}$ be
    «orthogonal¦invertible». Then
    \[ \|QA\|_{\text{op}} = \|A\|_{\text{op}}. \]""",
    r"""Let $S \in \mathbb{R}^{p \times p}$ be symmetric, where $\lambda_j$ are the eigenvalues of $S$.
    For $z \in \mathbb{R}$,
    \[ \det(zI - S) = \prod_{j=1}^p (z «-¦+» \lambda_j). \]""",
    r"""For a positive definite $B \in \mathbb{R}^{n \times n}$ we have
    \[ \operatorname{tr}(B^{-1}) = \sum_{i=1}^n «\frac{1}{\beta_i}¦\beta_i», \]
    where $\beta_1, \dots, \beta_n$ are the eigenvalues of $B$.""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric with eigenvalues $\lambda_1, \dots, \lambda_n$.
    Then
    \[ \operatorname{tr}(A) = \lambda_1 + \dots + \lambda_n. \]
    Let $B \in \mathbb{R}^{n \times n}$ be symmetric with eigenvalues $\lambda_1, \dots, \lambda_n$.
    Then
    \[ \operatorname{tr}(«B¦A») = \sum_{i=1}^n \lambda_i. \]""",
]
# Each may be true as its author means it, or speaks of numbers that are not real.
OPEN = [
    r"""Let $A \in \mathbb{R}^{n \times n}$. Then
    \[ x^\top A x \le \lambda_{\max}(A) \|x\|^2. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric, with eigendecomposition $A = Q \Lambda Q^\top$,
    where $\Lambda = \operatorname{diag}(\lambda_1, \dots, \lambda_n)$. Then
    \[ \lambda_{\max}(A) = \lambda_1. \]""",
    r"""Let $W \in \mathbb{R}^{m \times n}$ be the weights. The penalty is
    \[ \|W\|_2^2 = \sum_{i=1}^m \sum_{j=1}^n W_{ij}^2. \]""",
    r"""Let $A \in \mathbb{C}^{n \times n}$ be Hermitian with eigenvalues $\lambda_1, \dots, \lambda_n$.
    Then
    \[ \operatorname{tr}(A^\top A) = \sum_{i=1}^n \lambda_i^2. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric with distinct eigenvalues $\lambda_1, \dots,
    \lambda_k$. Then
    \[ \operatorname{tr}(A) = \sum_{i=1}^k \lambda_i. \]""",
    r"""Let $A \in \mathbb{R}^{n \times n}$ be symmetric with eigenvalues $\lambda_1, \dots, \lambda_n$.
    Then
    \[ \lambda_1 = \lambda_{\max}(A). \]""",
]


def last_verdict(text, folder):
    (path := folder / "passage.tex").write_text(text, encoding="utf-8")
    return check_path(path).steps[-1].verdict


@pytest.mark.parametrize("text", TWINS, ids=range(len(TWINS)))
def test_a_step_is_proved_and_its_twin_is_flagged(text, tmp_path):
    true, false = (re.sub("«(.*?)¦(.*?)»", side, text, flags=re.DOTALL) for side in (r"\1", r"\2"))
    assert last_verdict(true, tmp_path) is Verdict.PROVED
    assert last_verdict(false, tmp_path) in (Verdict.REFUTED, Verdict.SUSPECT)


@pytest.mark.parametrize("text", OPEN, ids=range(len(OPEN)))
def test_what_is_not_settled_is_unchecked(text, tmp_path):
    assert last_verdict(text, tmp_path) is Verdict.UNCHECKED


@pytest.mark.parametrize(
    ("words", "verdict"), [("with real eigenvalues", Verdict.REFUTED), ("that is symmetric", Verdict.FOLLOWS)]
)
def test_symmetry_is_no_proviso(words, verdict, tmp_path):
    text = rf"Let $A$ be an $n \times n$ matrix {words}. For $x \in \mathbb{{R}}^n$,"
    assert last_verdict(text + r"\[ x^T A x \le \lambda_{\max}(A) x^T x. \]", tmp_path) is verdict
