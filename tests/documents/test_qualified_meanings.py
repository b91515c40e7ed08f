"""Words that change what a usual notation means.

Each passage is true as it stands without the words in «», and is false or open with them.
"""

import re

import pytest

from derive.language import InClass
from verify import check_path

F = r"Let $f : \mathbb{R}^d \to \mathbb{R}$ and $x, y \in \mathbb{R}^d$. "
A = r"Let $A \in \mathbb{R}^{n \times n}$ be symmetric and $x \in \mathbb{R}^n$. "
TANGENT = r" Then \[ f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle . \]"
UPPER = r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2"
GAP = r" Then \[ f(x) - f(x^*) \le \frac{L}{2} \|x - x^*\|^2 . \]"
RAYLEIGH = r" Then \[ x^\top A x \le %s \|x\|^2 . \]"
PASSAGES = [
    r"Let $x \in \mathbb{R}$. We note that «on the interval $[1, 2]$» the minimum of $x^2$ is $0$.",
    r"Let $a \in \mathbb{R}$. The function $(x - a)^2$ is minimised at $x = a$« subject to $x \ge 0$».",
    r"Let $a \in \mathbb{R}$. The function $(x - a)^2$ is minimised at $x = a$«, where $x \ge 0$».",
    r"Let $p \in \mathbb{R}^n$. «We minimise over the simplex.» Then \[ \min_p \|p\|^2 = 0 . \]",
    r"Let $a \in \mathbb{R}^n$« and $x \in K$». Then \[ \min_x \|x - a\|^2 = 0 . \]",
    r"Let $x \in \mathbb{R}^n$. Then \[ \min_x \|x\|^2 = 0 \]« where $x$ ranges over the unit sphere».",
    r"We have \[ \min_{x \in \mathbb{R}} (x^2« - x^3/1000») = 0 . \]",
    F + r"Suppose $f(u) \ge 0$ for all $u$«, where $\|u\| \le 1$». Then \[ f(2y) + 1 \ge 1 . \]",
    F + r"Suppose $f(u) \ge 0$ for all $u$«, with high probability». Then \[ f(2y) + 1 \ge 1 . \]",
    F + "Suppose that «near the origin» $f$ is convex." + TANGENT,
    F + "Suppose $f$ is convex and differentiable« on $K$»." + TANGENT,
    F + "Suppose «each sublevel set of» $f$ is convex." + TANGENT,
    F + "Let $f$ be convex. «Now let $f$ be nonconvex.»" + TANGENT,
    F + "Let $f$ be convex. «Now let $f$ be concave.»" + TANGENT,
    F + "Let $f$ be convex. «We now drop the convexity assumption.»" + TANGENT,
    F + rf"Let $f$ be $L$-smooth« (with respect to $\|\cdot\|_\infty$)». Then \[ {UPPER} . \]",
    F + r"«Let $\|\cdot\|$ denote the $\ell_1$ norm.» Then \[ \|x\|^2 = x^\top x . \]",
    F + "Let $f$ be $L$-smooth. «We minimise $f$ over $K$.» Let $x^*$ be the minimiser." + GAP,
    F + r"Let $f$ be $L$-smooth. «Let $F(u) = f(u) + \|u\|^2$.» Let $x^*$ be its minimiser." + GAP,
    A + "«Eigenvalues are ordered from smallest to largest.»" + RAYLEIGH % r"\lambda_1(A)",
    A + "«The eigenvalues are sorted by decreasing magnitude.»" + RAYLEIGH % r"\lambda_1(A)",
    A + r"«Let $\lambda_{\max}(A)$ be the largest diagonal entry.»" + RAYLEIGH % r"\lambda_{\max}(A)",
    A + "Let $L$ be the largest eigenvalue of «the inverse of» $A$." + RAYLEIGH % "L",
    A + "Let $L$ be the largest eigenvalue of $A$« divided by $n$»." + RAYLEIGH % "L",
    A + r"«We write $\|A\|_2$ for the Frobenius norm.» Then \[ \|A^\top A\|_2 = \|A\|_2^2 . \]",
    r"Let $z \in \mathbb{R}$. Consider the «leaky» ReLU $\sigma$. Then \[ \sigma(z) \ge 0 . \]",
    r"Let $z \in \mathbb{R}$, and let $\sigma$ be the sigmoid. «Now let $\sigma$ be an arbitrary function.»"
    r" Then \[ \sigma(-z) + \sigma(z) = 1 . \]",
    r"Consider the «unnormalised» probability vector $p \in \mathbb{R}^n$."
    r" Then \[ 2 p^\top \mathbf{1} = 2 . \]",
    r"Let $x \in \mathbb{R}^n$ and $0 < p« < 1»$. Then \[ \|x\|_p = \|-x\|_p . \]",
    r"«Uniformly in $a$,» as $h \to 0$, \[ e^{ah} = 1 + O(h) . \]",
]


@pytest.fixture
def verdict(tmp_path):
    def of_last_step(text):
        (path := tmp_path / "passage.tex").write_text(text)
        return check_path(path).steps[-1].verdict

    return of_last_step


@pytest.mark.parametrize("passage", PASSAGES)
def test_the_words_are_not_dropped(passage, verdict):
    assert verdict(re.sub("«.*»", "", passage)) == "proved"
    assert verdict(re.sub("[«»]", "", passage)) in ("unchecked", "suspect", "refuted")


def test_an_expansion_at_zero_says_nothing_of_another_point(verdict):
    assert verdict(r"As $x \to 0$, \[ e^x = 1 + x + o(x) . \]") == "proved"
    assert verdict(r"As $x \to 1$, \[ e^x = 1 + x + o(x) . \]") == "unchecked"


@pytest.mark.parametrize("is_defined", [True, False])
def test_smoothness_that_is_defined_by_the_upper_bound_gives_no_more(tmp_path, is_defined):
    definition = f"We say that $f$ is $L$-smooth if ${UPPER}$ for all $x, y$. " * is_defined
    (path := tmp_path / "passage.tex").write_text(
        definition + F + rf"Let $f$ be $L$-smooth. Then \[ {UPPER} . \]"
    )
    step = check_path(path).steps[-1]
    (stated,) = (each for each in step.claim.given if isinstance(each, InClass))
    assert step.verdict == "proved"
    assert ("lower" in stated.laws, "change" in stated.laws) == (not is_defined, not is_defined)


def test_two_names_are_not_both_the_solution(verdict):
    stated = r"Let $a > 0$, and let $\theta$ satisfy \[ a \theta = 1 . \] Hence \[ %s . \]"
    assert verdict(stated % r"\hat\theta = 1 / a") in ("proved", "follows")
    assert verdict(stated % r"(\hat\theta - \theta^*)^2 = 0") == "unchecked"
