"""Passages about densities, with no annotation. In each, «true¦false» marks a step and its twin."""

import re

import pytest

from tests.documents.verdicts import report, unannotated

COIN = r"Let $a, b > 0$, $\theta \sim \mathrm{Beta}(a, b)$ and $k \mid \theta \sim \mathrm{Bin}(n, \theta)$. "
READING = r"Let $\mu \sim N(0, 1)$ and $x \mid \mu \sim N(\mu, 1)$. "
ANY = "For any positive joint density, "
MEAN = r" Then \[ \int (g(x) + b) p(x) \, dx = \int g(x) p(x) \, dx + b. \]"


def twins(passage):
    return [unannotated(re.sub("«(.*?)¦(.*?)»", part, passage))[-1] for part in (r"\1", r"\2")]


@pytest.mark.parametrize(
    "passage",
    [
        ANY + r"\[ p(\theta \mid x, y) = \frac{p(y \mid x, \theta) p(\theta «\mid x¦»)}{p(y \mid x)} \]",
        r"Let $x$, $y$ and $z$ be random variables with any joint law. Then"
        r" \[ p(y \mid x) = \sum_z p(y \mid x, z) p(z «\mid x¦») \]",
        ANY + r"\[ f_{X \mid Y}(x \mid y) f_Y(y) = f_{Y \mid X}(y \mid x) «f_X(x)¦» \]",
        ANY + r"\[ p(z = k \mid x) = \frac{p(x, z = k)}{\sum_{j=1}^K p(x «,¦\mid» z = j)} \]",
        r"Suppose that $x$ and $y$ are conditionally independent given $z$."
        r" Then \[ p(x, y, z) = p(x \mid z) p(y \mid z) p(«z¦x») \]",
        r"For any two mass functions $p$ and $q$, \[ \sum_x p(x) \log \frac{p(x)}{q(x)} «\ge¦\le» 0 \]",
        ANY + r"\[ \log p(x) = E_{q(z)}[\log p(x, z) - \log q(z)] «+¦-» KL(q(z) \| p(z \mid x)) \]",
        ANY + r"\[ E_{z \mid x}[\log p(x, z)] = \sum_z p(z \mid x) \log p(z \mid x) «+¦-» \log p(x) \]",
        r"For any joint law, \[ I(X; Y) = H(X) «-¦+» H(X \mid Y) \]",
        r"For any joint law, the entropy satisfies \[ H(X, Y) = H(X) + H(«Y \mid X¦X \mid Y») \]",
        COIN + r"Then \[ p(\theta \mid k) \propto \theta^{a + k - 1} (1 - \theta)^{b + n «- k¦» - 1} \]",
        COIN + r"The posterior is \[ \theta \mid k \sim \mathrm{Beta}(a + k, b + n «- k¦») \]",
        READING + r"Then \[ p(\mu \mid x) = N(\mu \mid x / 2, «1 / 2¦1») \]",
        READING + r"Then \[ p(x) = N(x \mid 0, «2¦1») \]",
        READING + r"Then \[ \log p(\mu \mid x) = x \mu - «¦2» \mu^2 + \text{const} \]",
        r"Let $X \sim \mathrm{Exp}(b)$ with rate $b > 0$."
        r" Its density is \[ f(x) = «b e^{-b x}¦e^{-x/b} / b» \]",
        r"Let $x_1, \dots, x_n$ be i.i.d. $\mathrm{Poisson}(r)$, with $r > 0$. As a function of $r$,"
        r" \[ \log p(x_1, \dots, x_n \mid r) = \log(r) \sum_{i=1}^n x_i - «n¦» r + \text{const} \]",
        r"Let $X \in \R^{n \times d}$, $w \in \R^d$ and $y = X w + \epsilon$ with $\epsilon \sim N(0, I_n)$."
        r" As a function of $w$, \[ p(y \mid w) \propto \exp(-\|y - X w\|^2 / «2¦4») \]",
        r"For $s > 0$ and $m \in \R$, \[ KL(N(m, s) \| N(0, 1)) = (m^2 + s - 1 «-¦+» \log s) / 2 \]",
        r"For $m \in \R$, \[ E_{z \sim N(m, 1)}[\log N(z \mid 0, 1)] = -(\log(2 \pi) + m^2 «+ 1¦») / 2 \]",
        r"For $x, m \in \R$ and $s > 0$,"
        r" \[ \frac{\partial}{\partial m} \log N(x \mid m, s) = «¦-»(x - m) / s \]",
    ],
)
def test_a_true_step_is_proved_and_its_twin_is_flagged(passage):
    true, false = twins(passage)
    assert true == "+"
    assert false in "xs"


@pytest.mark.parametrize(
    ("words", "verdicts"),
    [
        ("Let $p$ be a probability density.", "+"),
        ("", "f"),
        ("Let $p$ be any nonnegative function, not necessarily normalised.", "?xs"),
        ("Let $p$ be an unnormalised density.", "?xs"),
        ("Let $p$ be a polynomial, and $X$ a random variable.", "?xs"),
        ("The prior is improper.", "?xs"),
        ("Let $p(x) = e^{-x^2}$ be a density.", "?xs"),
    ],
)
def test_p_is_normalised_only_where_the_text_bears_that_out(words, verdicts):
    assert unannotated(words + MEAN)[-1] in verdicts


def test_a_denial_after_the_step_counts_too():
    assert unannotated("Let $p$ be a density." + MEAN + " Here $p$ does not integrate to one.") in "?xs"


@pytest.mark.parametrize(
    "passage",
    [
        r"Naive Bayes uses \[ p(x, y \mid c) = p(x \mid c) p(y \mid c) \]",
        r"Let $x_i \sim N(0, 1)$ be correlated."
        r" Then \[ p(x_1, \dots, x_n) = \prod_{i=1}^n N(x_i \mid 0, 1) \]",
        r"Let $p$ be a density on the real line. Then \[ \int_0^\infty p(x) \, dx = 1 \]",
        r"With a flat prior we get \[ p(\theta \mid y) \propto p(y \mid \theta) \]",
        READING + r"The tempered posterior is \[ p(\mu \mid x) \propto \exp(-\mu^2 / 2 - (x - \mu)^2 / 4) \]",
        COIN
        + r"Next we use Jeffreys' prior. Then \[ p(\theta \mid k) \propto \theta^k (1 - \theta)^{n - k} \]",
        READING + r"We observe a reading of two, so \[ p(\mu \mid x) \propto \exp(-(\mu - 1)^2) \]",
        r"Let $x \sim N(m, 1)$. Then \[ \log p(x; m) - \log p(x; m_0) = 0 \]",
    ],
)
def test_what_rests_on_unread_words_neither_passes_nor_is_flagged(passage):
    assert unannotated(passage)[-1] == "?"


@pytest.mark.parametrize(
    "passage",
    [
        r"Suppose that $X \perp Y \mid Z$. Then \[ «Y \perp X \mid Z¦X \perp Z \mid Y» \]",
        r"Suppose that $X \perp «(Y, W)¦Y» \mid Z$. Then \[ X \perp Y \mid Z, W \]",
    ],
)
def test_a_conditional_independence_passes_only_where_it_follows(passage):
    assert twins(passage) == ["+", "?"]


def test_a_posterior_on_another_support_does_not_pass():
    model = r"Let $\mu \sim \mathrm{Exp}(1)$ and $x \mid \mu \sim N(\mu, 1)$. The posterior is "
    assert unannotated(model + r"\[ p(\mu \mid x) \propto N(\mu \mid x - 1, 1) \]") == "+"
    assert unannotated(model + r"\[ p(\mu \mid x) = N(\mu \mid x - 1, 1) \]") in "?xs"


def test_a_lost_prior_is_offered_as_the_repair():
    (step,) = report(r"The posterior is \[ p(w \mid y) = \frac{p(y \mid w)}{p(y)} \]", given=()).steps
    assert step.verdict == "suspect"
    assert any("p(w)" in repair for repair in step.repairs)
