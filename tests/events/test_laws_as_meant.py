"""A step is judged under the law that the words give, and under no law that they deny or change."""

import pytest

from tests.documents.verdicts import unannotated

XY = "Let $X$ and $Y$ be random variables."
PRODUCT = r"Then \[ E[XY] = E[X] E[Y]. \]"
CHEBYSHEV = r"and let $t > 0$. Then \[ P(|X - \mu| \ge t) \le \frac{\sigma^2}{@}. \]"
SAMPLE = r"Let $X_1, X_2, \dots$ be i.i.d. with mean $\mu$,"

# Each passage has a hole. The first filling makes it true, and the second false.
CAUGHT = {
    **{
        words: (rf"Let $X$ be a random variable with {words}, {CHEBYSHEV}", "t^2", "t")
        for words in (
            r"mean $\mu$ and finite variance $\sigma^2$",
            r"finite expected value $\mu$ and variance $\sigma^2 < \infty$",
            r"mean $\mu$ and standard deviation $\sigma$",
        )
    },
    "a positive σ": (
        r"Let $X$ be a random variable with $E[X] = 0$ and $\mathrm{Var}(X) = \sigma^2$. For any $k > 0$,"
        r"\[ P(|X| \ge k \sigma) \le 1 / @. \]",
        "k^2",
        "k^3",
    ),
    "two means": (
        r"Let $X$ and $Y$ be independent random variables with means $\mu$ and $\nu$. Then \[ E[XY] = @. \]",
        r"\mu \nu",
        r"\mu^2",
    ),
    "in pairs": (
        r"Let $X$, $Y$, $Z$ be pairwise independent random variables. Then \[ E[@] E[Z] = E[@ Z]. \]",
        "Y",
        "X Y",
    ),
    "a moment in unknown words": (
        r"Let $X \sim \mathrm{Bin}(n, p)$. Its spread is measured by \[ \mathrm{Var}(X) = n p (1 @ p). \]",
        "-",
        "+",
    ),
    "by definition": (
        r"Let $A$ and $B$ be events. By definition, \[ P(A \mid B) = P(A \cap B) / P(@). \]",
        "B",
        "A",
    ),
    "a posterior": (
        r"Let $\theta \sim N(0, 1)$ and $y \mid \theta \sim N(\theta, 1)$. Our belief is now"
        r"\[ \theta \mid y \sim N(@, 1/2). \]",
        "y/2",
        "y",
    ),
}
# With the second filling the step does not follow, and must not pass.
NOT_PASSED = {
    **{
        words: (f"{XY} @ $X$ and $Y$ are independent. {PRODUCT}", "Assume that", words)
        for words in (
            "We do not assume that",
            "We drop the assumption that",
            "It is unrealistic to assume that",
        )
    },
    **{
        words: (f"Let $X$ and $Y$ be @ independent random variables. {PRODUCT}", "mutually", words)
        for words in ("linearly", "asymptotically", "far from")
    },
    "independent of a third": (f"{XY} Suppose $X$ and $Y$ are independent @. {PRODUCT}", "", "of $Z$"),
    "a covariance": (
        r"Let $X$ and $Y$ be random variables with mean zero and covariance $c$. Then \[ E[@] = c. \]",
        "XY",
        "X^2",
    ),
    "withdrawn": (
        f"Let $X$ and $Y$ be independent random variables. @ {PRODUCT}",
        "",
        "Now let them be correlated.",
    ),
    "a prefix": (
        r"Let $X$ be a @normal random variable with mean $0$ and variance $1$. Then \[ E[X^3] = 0. \]",
        "",
        "skew-",
    ),
    "a changed law": (r"Let $X \sim N(0, 1)$@. Then \[ E[X] = 0. \]", "", ", conditioned to be positive"),
    "one value": (
        rf"{XY} @ $E[Y \mid X = x] = 0$. Then \[ E[Y] = 0. \]",
        "Suppose that",
        "Fix $x$ such that",
    ),
    "a constant": (rf"{XY} Suppose that $E[Y \mid X = @] = 0$. Then \[ E[Y] = 0. \]", "x", "a"),
    "a stopping time": (
        rf"{SAMPLE} and let $N$ be a @. Then \[ E[\sum_{{i=1}}^N X_i] = N \mu. \]",
        "positive integer",
        "stopping time",
    ),
    "a threshold from the data": (
        r"Let $X$ be a nonnegative random variable, and let $t > 0$ be @. "
        r"Then \[ P(X \ge t) \le E[X] / t. \]",
        "fixed",
        "chosen after seeing the data",
    ),
    "two measures": (r"Let $A$ be an event. Then \[ P(A) + @(A^c) = 1. \]", "P", r"\mathbb{P}"),
    "another parameter": (
        r"Let $X \sim N(\theta, 1)$. Then \[ E_{@}[X] = \theta. \]",
        r"\theta",
        r"\theta_0",
    ),
    "a rate or a scale": (
        r"Let $X \sim \mathrm{Exp}(b)$. Then \[ E[X] = b, \qquad \mathrm{Var}(X) = @. \]",
        "b^2",
        "1/b^2",
    ),
    "every t": (
        r"Let $X \sim \mathrm{Exp}(\lambda)$. For every $@$, \[ E[e^{tX}] = \lambda / (\lambda - t). \]",
        r"t < \lambda",
        "t",
    ),
}
# These are true by words that are not read.
NOT_FLAGGED = {
    "a bound on the variance": r"Let $X$ be a random variable with mean $\mu$ "
    r"and variance at most $\sigma^2$, " + CHEBYSHEV.replace("@", "t^2"),
    "independent of a pair": r"Let $X$, $Y$ and $Z$ be random variables, and let $Z$ be independent of "
    r"$X$ and $Y$. Then \[ E[XYZ] = E[XY] E[Z]. \]",
    "a special case": r"Let $X \sim \mathrm{Bin}(n, p)$. In the fair case, \[ \mathrm{Var}(X) = n/4. \]",
    "binary": r"Let $X$ be a binary random variable with mean $p$. Then \[ E[X^2] = p. \]",
    "whole values": r"Let $X$ be a discrete nonnegative random variable. "
    r"Then \[ P(X \ge 1) = 1 - P(X = 0). \]",
    "implies": r"Let $A$ and $B$ be events, and suppose that $A$ implies $B$. Then \[ P(A) \le P(B). \]",
    "a random index": rf"{SAMPLE} and let $t$ be a stopping time. Then \[ E[X_t] = \mu. \]",
}


@pytest.mark.parametrize("name", CAUGHT)
def test_what_the_words_give_decides_the_step(name):
    text, right, wrong = CAUGHT[name]
    assert unannotated(text.replace("@", right))[-1] in "+tf"
    assert unannotated(text.replace("@", wrong))[-1] in "xs"


@pytest.mark.parametrize("name", NOT_PASSED)
def test_a_step_does_not_pass_under_a_law_that_is_not_meant(name):
    text, right, wrong = NOT_PASSED[name]
    assert unannotated(text.replace("@", right))[-1] in "+tf"
    assert unannotated(text.replace("@", wrong))[-1] in "?xs"


@pytest.mark.parametrize("name", NOT_FLAGGED)
def test_a_partly_read_description_raises_no_flag(name):
    assert unannotated(NOT_FLAGGED[name]) == "?"


@pytest.mark.parametrize("words", ["It is not restrictive to", "To get unbiased estimates we"])
def test_a_negative_word_near_an_assumption_does_not_deny_it(words):
    assert unannotated(f"{XY} {words} assume that $X$ and $Y$ are independent. {PRODUCT}") in "+f"


def test_the_variance_of_a_law_is_not_that_of_its_mean():
    text = r"Suppose we draw from a law with mean $m$ and variance $v$. Then \[ \mathrm{Var}(m) = v. \]"
    assert unannotated(text) in "?xs"
    assert (
        unannotated(r"Let $m$ be a random variable with variance $v$. Then \[ \mathrm{Var}(m) = v. \]") == "+"
    )


def test_the_distribution_function_of_a_stated_law_is_no_definition():
    function = r"Its distribution function is \[ F(x) = 1 + e^{-\lambda x}. \]"
    assert unannotated(function) == "a"
    assert unannotated(rf"Let $X \sim \mathrm{{Exp}}(\lambda)$. {function}") == "?"


def test_a_joint_law_after_a_law_of_its_parts_is_no_definition():
    joint = r"Together they are distributed as \[ p(y, f) = \mathcal{N}(m, S). \]"
    assert unannotated(joint) == "a"
    assert unannotated(rf"The prior is \[ p(f) = \mathcal{{N}}(f \mid 0, K). \] {joint}") == "a?"
