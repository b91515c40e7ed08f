"""Passages about abstract functions. In each, `<<a||b>>` is true with a and false with b."""

import re

import pytest

from verify import check_path

PASSAGES = [
    r"Let $f : \R^n \to \R$ be differentiable, $A \in \R^{n \times n}$, $x \in \R^n$ and $g(x) = f(Ax)$. Then"
    r"\[ \nabla g(x) = <<A^T||A>> \nabla f(Ax). \]",
    r"By the product rule, \[ \frac{d}{dx} (f(x) g(x)) = f'(x) g(x) <<+||->> f(x) g'(x). \]",
    r"Suppose $\nabla f(x^*) = 0$. Then \[ \|\nabla f(x) - \nabla f(x^*)\|^2 = <<||2>>\|\nabla f(x)\|^2. \]",
    r"Let $f:\R^d\to\R$ and $w \in \R^d$. Suppose that for all $x, y \in \R^d$,"
    r"\[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \|y - x\|^2. \]"
    r"Then \[ f(w - \tfrac12 \nabla f(w)) \le f(w) - \frac{1}{<<4||2>>} \|\nabla f(w)\|^2. \]",
    r"\begin{assumption} The function $f:\R\to\R$ satisfies \[ f(x) \ge x^2 \quad \forall x \in \R. \]"
    r"\end{assumption} Let $a \in \R$. Then \[ f(2a) \ge <<4||5>> a^2. \]",
    r"As $h \to 0$, \[ \sqrt{1+h} = 1 + \frac{h}{2} - \frac{h^2}{8} + O(h^3)"
    r"= 1 + <<\frac{h}{2}||h>> + O(h^2). \]",
    r"For small $x$, \[ \log(1+x) \approx x <<-||+>> \frac{x^2}{2}. \]",
    r"Let $f:\R^d \to \R$ and $x, p \in \R^d$. A Taylor expansion gives"
    r"\[ f(x + p) \approx f(x) + \nabla f(x)^\top p + <<\tfrac12||>> p^\top \nabla^2 f(x) p. \]",
]
NOT_FOR_ALL = [
    r"Suppose that $f(x) \ge 0$ for all $x \in \mathcal{K}$.",
    r"Suppose that $f(x) \ge 0$ for all $x$ with $\|x\| \le 1$.",
    r"Suppose that $f(x) \ge 0$ for all $x$ near the origin.",
    r"Suppose that $f(x) \ge 0$ for some $x$.",
    r"We do not assume that $f(x) \ge 0$ for all $x$.",
    r"Let $x \in \mathcal{K}$. Suppose that $f(x) \ge 0$ for all $x$.",
    r"For all $x$ such that $f(x) \ge 0$, we stop.",
    r"If $f(x) \ge 0$ for all $x$, we stop. We turn to another case.",
]
NO_ALARM = [
    r"We get \[ (x+1)^2 = x^2 + O(x). \]",
    r"For large $x$, \[ x^3 + x = x^3 + O(x^2). \]",
    r"Let $h \in \R$. Euler's method has \[ y_{n+1} - y_n - h f(y_n) = O(h^2). \]",
    r"A function $f : \R \to \R$ is additive when \[ f(x + y) = f(x) + f(y). \]",
    r"Let $f : \R \to \R$, $x \mapsto x^2$. Then \[ f'(x) = 2x. \]",
]


@pytest.fixture
def verdict(tmp_path):
    def of_last_step(text):
        (path := tmp_path / "passage.tex").write_text(text.replace(r"\R", r"\mathbb{R}"), "utf-8")
        return check_path(path).steps[-1].verdict

    return of_last_step


@pytest.mark.parametrize("passage", PASSAGES)
def test_a_true_passage_is_proved_and_its_twin_flagged(passage, verdict):
    true, false = (re.sub(r"<<(.*?)\|\|(.*?)>>", rf"\{group}", passage) for group in (1, 2))
    assert verdict(true) == "proved" and verdict(false).is_flag


@pytest.mark.parametrize("sentence", NOT_FOR_ALL)
def test_a_narrower_statement_is_not_taken_for_all_points(sentence, verdict):
    passage = r"Let $f : \R^d \to \R$ and $a \in \R^d$. # Hence \[ f(2a) \ge 0. \]"
    assert verdict(passage.replace("#", sentence)) != "proved"
    assert verdict(passage.replace("#", r"Suppose that $f(x) \ge 0$ for all $x$.")) == "proved"


@pytest.mark.parametrize("passage", NO_ALARM)
def test_what_may_be_meant_otherwise_raises_no_alarm(passage, verdict):
    assert not verdict(passage).is_flag


def test_an_order_of_growth_is_not_taken_at_zero(verdict):
    assert verdict(r"The sum is \[ k^2 + k = O(k). \]") == "unchecked"
    assert verdict(r"The sum is \[ (1 + x)^2 = 1 + 2x + O(x^2). \]") == "proved"


def test_a_step_follows_from_a_lemma_at_other_points(verdict):
    passage = (
        r"\begin{lemma}\label{l} For all $x, y \in \R^d$, \[ f(y) \ge f(x) + \nabla f(x)^\top (y - x). \]"
        r"\end{lemma} Let $w, u \in \R^d$. By Lemma \ref{l}, \[ f(w) - f(u) # \nabla f(w)^\top (w - u). \]"
    )
    assert verdict(passage.replace("#", r"\le")) == "follows"
    assert not verdict(passage.replace("#", r"\ge")).holds


def test_a_symbol_that_hides_its_dependence_is_not_taken_for_a_constant(verdict):
    passage = (
        r"Let $f : \R^d \to \R$, $a, b \in \R^d$, and let $g \in \R^d$ be random. "
        r"Assume that $\mathbb{E}[g] = \nabla f(x)$ for all $x$. Then \[ \nabla f(a) = \nabla f(b). \]"
    )
    assert not verdict(passage).holds


def test_a_function_of_no_stated_type_is_not_taken_for_a_scalar_one(verdict):
    step = r"\[ \frac{d}{dt} (A(t) B(t)) = B(t) \frac{d}{dt} A(t) + A(t) \frac{d}{dt} B(t) \]"
    assert verdict(r"Let $t \in \R$, and let $A$ and $B$ be differentiable. Then" + step) != "proved"
