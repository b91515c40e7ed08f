"""The wordings of classes of functions. Each passage ends in a step, whose factor K is right or too good."""

import pytest

from verify import check, check_path

TYPED = r"$f : \mathbb{R}^d \to \mathbb{R}$"
POINTS = r" Let $x, y \in \mathbb{R}^d$. Then "
UPPER = r"\[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2K} \|y - x\|^2 . \]"
GROWTH = r"\[ f(x) - f(x^*) \ge \frac{K \mu}{2} \|x - x^*\|^2 . \]"
MIDPOINT = r"\[ f\Big(\frac{x + y}{2}\Big) \le \frac{f(x) + f(y)}{2} . \]"
PASSAGES = [
    rf"Let {TYPED} have an $L$-Lipschitz continuous gradient." + POINTS + UPPER,
    rf"Let {TYPED}, and suppose that the gradient of $f$ is Lipschitz with constant $L > 0$."
    + POINTS
    + UPPER,
    r"Assume $\|\nabla f(u) - \nabla f(v)\| \le L \|u - v\|$ for all $u, v \in \mathbb{R}^d$."
    + POINTS
    + UPPER,
    r"Let $f$ be a $\mu$-strongly convex function on $\mathbb{R}^d$, and let $x^*$ be its minimiser."
    + POINTS
    + GROWTH,
    rf"Let {TYPED} be strongly convex with modulus $\mu$, and let $x^* \in \arg\min_z f(z)$."
    + POINTS
    + GROWTH,
    rf"Let {TYPED} be $L$-smooth and bounded below by $c$."
    + POINTS
    + r"\[ K \|\nabla f(x)\|^2 \le 2L (f(x) - c) . \]",
    rf"Let {TYPED} be convex and $G$-Lipschitz, $x \in \mathbb{{R}}^d$ and $g \in \partial f(x)$. Then"
    r"\[ K \|g\|^2 \le G^2 . \]",
    r"Let $\|\cdot\|$ be any norm." + POINTS + r"\[ \|x + y\| \le \|x\| / K + \|y\| . \]",
]


@pytest.fixture
def verdict(tmp_path):
    def of_last_step(text):
        (path := tmp_path / "passage.tex").write_text(text)
        return check_path(path).steps[-1].verdict

    return of_last_step


@pytest.mark.parametrize("passage", PASSAGES)
def test_a_wording_is_read(passage, verdict):
    assert verdict(passage.replace("2K", "2").replace("/ K", "").replace("K ", "")) == "proved"
    assert verdict(passage.replace("2K", "4").replace("K", "2")) == "refuted"


@pytest.mark.parametrize(
    "passage",
    [
        rf"Let {TYPED} be quasi-convex." + POINTS + MIDPOINT,
        rf"Let {TYPED} be convex on $C$." + POINTS + MIDPOINT,
        rf"Let {TYPED} be continuous and not necessarily convex." + POINTS + MIDPOINT,
        rf"We call {TYPED} convex if it lies below its chords." + POINTS + MIDPOINT,
        rf"Let {TYPED} be convex, and let $z \in \mathbb{{R}}^d$ be a minimiser of $f$ over $C$."
        + POINTS
        + r"\[ f(z) \le f(x) . \]",
        r"Let $\|\cdot\|$ be any norm."
        + POINTS
        + r"\[ \|x + y\|^2 + \|x - y\|^2 \le 2 \|x\|^2 + 2 \|y\|^2 . \]",
    ],
)
def test_a_weaker_wording_proves_nothing(passage, verdict):
    assert not verdict(passage).holds


def test_comments_state_a_class():
    given = [r"f : \mathbb{R}^d \to \mathbb{R}", r"x, y, g \in \mathbb{R}^d", "g is a subgradient of f at x"]
    step = r"f(y) \ge f(x) + g^\top (y - x) + \frac{\mu}{2} \|y - x\|^2"
    assert check(step, [*given, r"f is \mu-strongly convex"]).verdict == "proved"
    assert check(step, [*given, r"f is convex", r"\mu > 0"]).verdict == "refuted"
