"""Events and conditions as authors write them."""

import pytest

from tests.documents.verdicts import unannotated

# Each passage has a hole, with a right and a wrong filling.
TWINS = {
    "union": (r"Let $A$ and $B$ be events. Then \[ P(A \cup B) = P(A) + P(B) @ P(A \cap B). \]", "-", "+"),
    "disjoint": (
        r"If $A$ and $B$ are disjoint events, then \[ \Pr[A @ B] = \Pr[A] + \Pr[B]. \]",
        r"\cup",
        r"\cap",
    ),
    "subset": (
        r"Let $A$, $B$ be events with $A \subseteq B$. Then \[ P(@) = P(B) - P(A). \]",
        r"B \setminus A",
        r"A \setminus B",
    ),
    "Boole": (
        r"Let $A_1, \dots, A_n$ be events. Then \[ P(\bigcup_{i=1}^n A_i) @ \sum_{i=1}^n P(A_i). \]",
        r"\le",
        "=",
    ),
    "Markov": (
        r"Let $X$ be a @ random variable and $a > 0$. Then \[ \mathbb{P}(X \ge a) \le \mathbb{E}[X] / a. \]",
        "nonnegative",
        "real",
    ),
    "Chebyshev": (
        r"Let $X$ be a random variable with mean $\mu$ and variance $\sigma^2$. For any $t > 0$,"
        r"\[ \mathbb{P}(|X - \mu| \ge t) \le \frac{\sigma^2}{@}. \]",
        "t^2",
        "t",
    ),
    "indicator": (
        r"Let $X \ge 0$ be a random variable and $a > 0$. Then"
        r"\[ E[X \mathbf{1}_{\{X \ge a\}}] @ a E[\mathbb{I}[X \ge a]]. \]",
        r"\ge",
        r"\le",
    ),
    "value": (
        r"Let $X$ and $Y$ be real random variables. Then \[ E[XY \mid X = x] = x E[@]. \]",
        r"Y \mid X = x",
        "Y",
    ),
    "past": (
        r"Write $\mathbb{E}_t$ for the expectation conditional on the past. Since $\mathbb{E}_t[g_t] = h_t$,"
        r"\[ \mathbb{E}_t\|x_t - \eta g_t\|^2"
        r" = \|x_t\|^2 @ 2 \eta \langle x_t, h_t \rangle + \eta^2 \mathbb{E}_t\|g_t\|^2. \]",
        "-",
        "+",
    ),
    "independent given": (
        r"Let $X$, $Y$ and $Z$ be random variables, and suppose that $X \perp Y \mid Z$. Then"
        r"\[ E[XY @] = E[X @] E[Y @]. \]",
        r"\mid Z",
        "",
    ),
    "numbers": (
        r"Let $D$ and $T$ be events with $P(D) = 0.01$, $P(T \mid D) = 0.9$ and $P(T \mid D^c) = 0.1$. Then"
        r"\[ P(D \mid T) = \frac{1}{@}. \]",
        "12",
        "11",
    ),
}


@pytest.mark.parametrize(("text", "right", "wrong"), TWINS.values(), ids=TWINS)
def test_a_step_holds_and_its_twin_is_flagged(text, right, wrong):
    assert unannotated(text.replace("@", right)) in ("+", "t", "f")
    assert unannotated(text.replace("@", wrong)) in ("x", "s")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"Let $X$ be a @ random variable and $t > 0$. Then \[ P(|X| \ge t) = 2 P(X \ge t). \]", "symmetric"),
        (r"Let $N$ be a nonnegative @ random variable. Then \[ P(N > 0) \le E[N]. \]", "integer"),
        (
            r"Let $X$ be a random variable with mean $0$ and variance $\sigma^2$. @ For $t > 0$,"
            r"\[ P(X \ge t) \le e^{-t^2 / (2\sigma^2)}. \]",
            "Assume it is sub-Gaussian.",
        ),
    ],
)
def test_unread_words_about_a_law_prevent_a_flag(text, words):
    assert unannotated(text.replace("@", words)) == "?"
    assert unannotated(text.replace("@", "")) in ("x", "s")
