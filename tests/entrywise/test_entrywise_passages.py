"""Entrywise and piecewise functions as authors write them. Each true step has a false twin."""

import pytest

from verify import check, check_path

REALS = r"Let $a, b, c \in \mathbb{R}$ and $x, y \in \mathbb{R}^n$. Then"
LAYER = (
    r"Let $W \in \mathbb{R}^{m \times n}$, $x \in \mathbb{R}^n$, $v \in \mathbb{R}^m$ "
    r"and $t \in \mathbb{R}$, and let $\sigma$ be the sigmoid. Put $z = Wx$. Then"
)
CLASSES = (
    r"Given logits $z \in \mathbb{R}^K$, let $y \in \mathbb{R}^K$ be one-hot and $p = \mathrm{softmax}(z)$."
)
LABEL = r"For a label $y \in \{-1, 1\}$ and a real score $s$, we have"
HUBER = (
    r"Let $r \in \mathbb{R}$ and $h(r) = \begin{cases} r^2/2 & \text{if } |r| \le 1, \\ "
    r"|r| - 1/2 & \text{otherwise.} \end{cases}$ Then"
)
OWN_SIGN = (
    r"Let $x \in \mathbb{R}$, and define "
    r"$\operatorname{sign}(x) = \begin{cases} 1 & x \ge 0 \\ -1 & x < 0 \end{cases}$. Then"
)
OWN_SOFTPLUS = (
    r"Let $x \in \mathbb{R}$ and $\beta > 0$. "
    r"Define $\mathrm{softplus}(x) = \log(1 + e^{\beta x}) / \beta$. Then"
)
AFTERWARDS = r"Let $t \in \mathbb{R}$ and $\mu = \sigma(2t)$, where $\sigma$ is the logistic function. Then"

# The words, a true step, and the edit that makes it false.
TWINS = [
    (REALS, r"\max(a, \max(b, c)) = \max(\max(a, b), c)", r"= \max(\max", r"= \max(\min"),
    (REALS, r"|(a)_+ - (b)_+| \le |a - b|", "|a - b|", "|a + b|"),
    (REALS, r"\operatorname{sgn}(a)^3 = \operatorname{sgn}(a)", r"^3 = \operatorname{sgn}(a)", "^2 = 1"),
    (REALS, r"\frac{d}{da} \mathrm{ReLU}(a) = \mathbb{1}\{a > 0\}", ">", "<"),
    (REALS, r"1 - \cos a = 2 \sin^2(a/2)", r"\sin", r"\cos"),
    (REALS, r"\cos(a + \pi/2) = -\sin a", "= -", "= "),
    (REALS, r"\log(1 + e^a) - \log(1 + e^{-a}) = a", "= a", "= -a"),
    (REALS, r"x^\top y \le \|x\|_1 \|y\|_\infty", "_1", r"_\infty"),
    (REALS, r"\|x\|_1 \le \sqrt{n} \|x\|_2", r"\sqrt{n}", ""),
    (REALS, r"\nabla_x \|x\|_1 = \operatorname{sign}(x)", r"\operatorname{sign}", ""),
    (REALS, r"\log \sum_{i=1}^n e^{x_i} \le \max_{1 \le i \le n} x_i + \log n", r" + \log n", ""),
    (REALS, r"\min_{i = 1, \dots, n} x_i \le \frac1n \sum_{i=1}^n x_i", r"\min", r"\max"),
    (REALS, r"|a| = \left\{ \begin{array}{ll} a & a > 0 \\ -a & a \le 0 \end{array} \right.", "-a", "0"),
    (LAYER, r"\sigma'(t) = \sigma(t)(1 - \sigma(t))", "1 -", "1 +"),
    (LAYER, r"\nabla_x v^\top \sigma(Wx) = W^\top (v \odot \sigma'(z))", "'", ""),
    (LAYER, r"\sigma'(z) = \sigma(z)(1 - \sigma(z))", "1 -", "2 -"),
    (LAYER, r"\nabla_W v^\top \tanh(z) = (v \odot (1 - \tanh^2 z)) x^\top", "^2", ""),
    (LAYER, r"\nabla_x v^\top \max(z, 0) = W^\top (v \odot \mathbb{1}\{z > 0\})", ">", "<"),
    (CLASSES + " Then", r"\nabla_z (-y^\top \log p) = p - y", "p - y", "y - p"),
    (LABEL, r"\mathbb{1}\{ys \le 0\} \le \log_2(1 + e^{-ys})", "_2", ""),
    (HUBER, r"h'(r) = \max(-1, \min(1, r))", r"\min(1", r"\min(2"),
    (OWN_SOFTPLUS, r"\frac{d}{dx} \mathrm{softplus}(x) = \mathrm{sigmoid}(\beta x)", r"\beta ", ""),
    (AFTERWARDS, r"\frac{d\mu}{dt} = 2 \mu (1 - \mu)", "= 2", "= "),
    (REALS, r"(a - b)^+ - (b - a)^+ = a - b", "^+ -", "^+ +"),
    (OWN_SIGN, r"\operatorname{sign}(x)^2 = 1", "^2", ""),
]


def last_step(tmp_path, words, step):
    (path := tmp_path / "passage.tex").write_text(f"{words}\n\\[ {step} \\]\n", encoding="utf-8")
    return check_path(path).steps[-1]


@pytest.mark.parametrize(("words", "step", "old", "new"), TWINS, ids=[each[1] for each in TWINS])
def test_a_step_is_proved_and_its_twin_is_flagged(tmp_path, words, step, old, new):
    assert last_step(tmp_path, words, step).verdict == "proved"
    assert last_step(tmp_path, words, step.replace(old, new)).verdict in ("refuted", "suspect")


def test_a_case_need_only_be_defined_where_it_applies():
    pieces = r"\begin{{cases}} \log a & a > 0 \\ {} & \text{{otherwise}} \end{{cases}}".format
    given = r"a \in \mathbb{R}"
    assert check(f"{pieces(0)} = {pieces(1)}", given=given).verdict == "refuted"
    assert check(f"2 {pieces(1)} = {pieces(2)} + {pieces(0)}", given=given).verdict == "proved"


def test_a_condition_that_does_not_move_asks_nothing_of_a_derivative():
    step = r"\frac{d}{da} \begin{cases} a & b = 0 \\ 2a & b \neq 0 \end{cases} = 2"
    assert check(step, given=r"a, b \in \mathbb{R}").verdict == "refuted"


def test_a_jump_is_not_differentiated_under_a_mean():
    given = [r"t \in \mathbb{R}", r"w \in \mathbb{R}", r"w \sim \mathcal{N}(0, 1)"]
    for jump in (r"\operatorname{sign}(w + t)", r"\begin{cases} 1 & w > t \\ 0 & w \le t \end{cases}"):
        assert check(rf"\frac{{d}}{{dt}} \mathbb{{E}}[{jump}] = 0", given=given).verdict not in (
            "proved",
            "tested",
        )


@pytest.mark.parametrize(
    "step",
    [
        r"\sin(A) \sin(A) + \cos(A) \cos(A) = I",
        r"\|A\|_1 = \|A^\top\|_\infty",
        r"\tanh(x) \cdot x = x^\top \tanh(x)",
        r"\begin{cases} 1 & a > 0 \\ [-1, 1] & a = 0 \end{cases} = 1",
    ],
)
def test_what_has_two_meanings_raises_no_alarm(step):
    given = [r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n", r"a \in \mathbb{R}"]
    assert check(step, given=given).verdict == "unchecked"


def test_a_repair_names_the_function_that_was_meant():
    (step,) = check(r"\sin 2a = 2 \sin(a) \sin(a)", given=r"a \in \mathbb{R}").steps
    assert step.verdict == "refuted"
    assert any(r"\cos" in repair for repair in step.repairs)
