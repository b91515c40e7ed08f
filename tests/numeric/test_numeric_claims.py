"""Each true claim beside a false twin. Every counterexample is read back from JSON and checked again."""

import json
from contextlib import suppress
from itertools import pairwise

import pytest

from tests.numeric.shorthand import claim
from verify.numeric import Settings, confirms, examine
from verify.numeric.errors import NoSolution
from verify.numeric.generation.draws import Draw
from verify.numeric.search.trials import Trial

SQUARE = "A,B:n,n; "
PAIR = "x,z:n; x is random; z is random"
SCALARS = "x,y,z:; x is random; y is random; z is random; "
NOISE = "X:n,d; rank(X) = d; e:n; s > 0; e is random; E[e] = 0; "
DESIGN = "X:n,d; e:n; s > 0; X is random; e is random; "
NORMALS = "x,z:; x ~ N(0, 1); z ~ N(0, 1); "
IID = "x:n; A:n,n; A is symmetric; entries of x are i.i.d.; E[x] = 0; "

# Statements under which the claim is true, statements under which it is false, and the claim.
NEEDS_A_STATEMENT = [
    (SQUARE + "A B = B A", SQUARE + "A is symmetric; B is symmetric", "(A + B)^2 = A^2 + 2 A B + B^2"),
    (SQUARE + "A B = I", "A:m,n; B:n,m; A B = I", "B A = I"),
    ("A,B:2,2", "A,B:3,3", "tr(A^2 B^2 A B) = tr(B^2 A^2 B A)"),
    (r"A:4,4; A \succeq 0", r"A:n,n; A \succeq 0", r"tr(A)^2 \le 4 tr(A^2)"),
    (r"x:n; n \le 200", "x:n", r"(\sum_{i=1}^n x_i)^2 \le 200 \|x\|^2"),
    (SQUARE + "A is invertible; B is invertible", "A,B:n,n", "(A B)^+ = B^+ A^+"),
    (SQUARE + r"A \succeq 0; B \succeq 0", SQUARE + "A, B are symmetric", "A (A + B)^+ B = B (A + B)^+ A"),
    (r"A:n,n; A \succeq 0", "A:n,n; A is symmetric", "(A^2)^{1/2} = A"),
    ("P:n,n; P is idempotent; P is symmetric; x:n", "P:n,n; P is idempotent; x:n", r"\|P x\| \le \|x\|"),
    ("A:n,n; x:n; A is symmetric", "A:n,n; x:n", r"\nabla_x (x' A x) = 2 A x"),
    ("A:n,n; A^2 = 0", "A:n,n; A^3 = 0", "(I + A)^{-1} = I - A"),
    ("A:n,n; A^2 + A + I = 0", "A:n,n; A^3 = I", "A^{-1} = -A - I"),
    ("U,W:n,k; U'U = I; W'W = I; U'W = 0", "U,W:n,k; U'U = I; W'W = I", "(U + W)' (U + W) = 2 I"),
    (r"w,x:n; w_i \ge 0; \sum_{i=1}^n w_i = 1", r"w,x:n; \sum_{i=1}^n w_i = 1",
     r"(w' x)^2 \le \sum_{i=1}^n w_i x_i^2"),
    (r"X:n,d; rank(X) = d; u:n", "X:n,d; u:n", r"n \ge d"),
    ("a > 2; a < 2.001", "a > 2; a < 2.002", "a < 2.0015"),
    (NOISE + "Var[e] = s^2 I", NOISE + "E[e_i^2] = s^2", r"E[\|X X^+ e\|^2] = s^2 d"),
    ("e:n; A:n,n; e ~ N(0, I)", "e:n; A:n,n; E[e] = 0; Var[e] = I", "E[e e' A e] = 0"),
    (PAIR + "; x, z are independent", PAIR, "Var[x + z] = Var[x] + Var[z]"),
    (SCALARS + "x, z are independent", SCALARS + "Cov(x, z) = 0", "E[x^2 z] = E[x^2] E[z]"),
    (SCALARS + "x, y, z are independent",
     SCALARS + "x, y are independent; x, z are independent; y, z are independent",
     "E[x y z] = E[x] E[y] E[z]"),
    (NORMALS + "x, z are independent", NORMALS + "Cov(x, z) = 0", "E[x^2 z^2] = 1"),
    (DESIGN + r"E[e \mid X] = 0", DESIGN + "E[e] = 0", "E[X' e] = 0"),
    (DESIGN + r"E[e \mid X] = 0; Var[e \mid X] = s^2 I", DESIGN + r"E[e \mid X] = 0; Var[e] = s^2 I",
     "Var[X' e] = s^2 E[X'X]"),
    ("x,v:d; x ~ N(0, I); v ~ N(0, I); x, v are independent; y := x + v",
     "x,v:d; E[x] = 0; E[v] = 0; Var[x] = I; Var[v] = I; x, v are independent; y := x + v",
     r"E[x \mid y] = \frac{1}{2} y"),
    ("x:n; entries of x are i.i.d.; Var[x_i] = 1", "x:n; Var[x_i] = 1", r"Var[\sum_{i=1}^n x_i] = n"),
]  # fmt: skip

# Statements, a true claim and a false one.
NEAR_MISSES = [
    ("A:m,n; B:n,m", "tr(A B) = tr(B A)", "tr(A B) = 1.000000000001 tr(B A)"),
    ("a > 0", r"\sqrt{2a} = \sqrt{2} \sqrt{a}", r"\sqrt{2a} = (1 + 10^{-30}) \sqrt{2} \sqrt{a}"),
    ("a > 0", r"\log(a) \le a - 1", r"\log(a) < a - 1"),
    ("a > 0", r"\log(1 + \exp(a)) > a", r"\log(a) \le 40"),
    (SQUARE + "A, B are invertible", r"A B \neq 0", r"A + B \neq 0"),
    ("x,u:300; x' x = 1", r"(x' u)^2 \le u' u", r"(x' u)^2 \ge u' u"),
    ("a,b:", r"a^2 + b^2 \ge 2 a b", r"a^2 + b^2 \ge 2.01 a b"),
    ("a:", r"(a - 0.37)^2 \ge 0", r"(a - 0.37)^2 \ge 0.0001"),
    ("a,b:", r"(a - 13 b - 17)^2 \ge 0", "(a - 13 b - 17)^2 > 0"),
    ("a,b:; a^2 + b^2 = 1", r"(a + b)^2 \le 2", "a b = 0"),
    ("Q:n,n; Q is orthogonal", r"\det(Q)^2 = 1", r"\det(Q) = 1"),
    (SQUARE + r"B \succeq 0; A \succeq B", r"A^{1/2} \succeq B^{1/2}", r"A^2 \succeq B^2"),
    ("X:n,d; rank(X) = d; H := X (X'X)^{-1} X'", r"H_{ii} \le 1", "H_{ii} > 0"),
    ("x:n", r"\nabla_x^2 (x' x)^2 = 4 x' x I + 8 x x'", r"\nabla_x^2 (x' x)^2 = 12 x' x I"),
    ("x:n; x' x = 1", r"\nabla_x (x' x) = 2 x", r"\nabla_x (x' x) = 0"),
    ("a > 0; u:n", r"\lim_{n \to \infty} \frac{a n}{n + 1} = a",
     r"\lim_{n \to \infty} \frac{a n^2}{n + 1} = a"),
    ("A:n,n; A is symmetric; A_{ij} > 0", "tr(A^3) > 0", r"A \succeq 0"),
    ("A:n,n", r"rank(A^3) \ge rank(A^4)", "rank(A^3) = rank(A^4)"),
    ("Q:n,n; Q is orthogonal", r"tr(Q) \ge -n", r"tr(Q) \ge -6"),
    ("a > 0; a < 1", r"-\log(1 - a) \ge a", r"-\log(1 - a) \le a + 10 a^2"),
    ("A:2,2", r"\nabla_A \det(A) = tr(A) I - A'", r"\nabla_A \det(A) = \det(A) (A^+)'"),
    ("x:; E[x] = 0; Var[x] = 1", r"E[x^4] \ge 1", r"E[x^4] \le 100"),
    ("x:n; x is random", r"rank(Var[x]) \le n", r"rank(Var[x]) \le 3"),
    ("x:; x ~ N(0, 1)", "E[x^{10}] = 945", "E[x^{10}] = 945.000000001"),
    ("x:n; x ~ N(0, I)", "x' x > 0", r"x' x \le 100 n"),
    (r"X:n,d; rows of X are i.i.d. \mathcal{N}(0, I)", "E[(X'X)^2] = n (n + d + 1) I",
     "E[(X'X)^2] = n (n + 2) I"),
    (r"A:n,n; A is random; A \succ 0", r"E[A^{-1}] \succeq E[A]^{-1}", "E[A^{-1}] = E[A]^{-1}"),
    (PAIR, r"Var[x] = E[Var[x \mid z]] + Var[E[x \mid z]]", r"Var[x] = E[Var[x \mid z]]"),
    (IID + "x_i^2 = 1", r"Var[x' A x] = 2 \|A\|_F^2 - 2 \sum_{i=1}^n A_{ii}^2", r"Var[x' A x] = 2 \|A\|_F^2"),
    ("t:n; e:n; e ~ N(0, I); R(t) := E[(e - t)' (e - t)]", "E[R(e)] = 2 n", "E[R(e)] = 0"),
]  # fmt: skip

TWINS = [((strong, text), (weak, text)) for strong, weak, text in NEEDS_A_STATEMENT]
TWINS += [((given, true), (given, false)) for given, true, false in NEAR_MISSES]


@pytest.mark.parametrize(("true", "false"), TWINS, ids=[false[1] for _, false in TWINS])
def test_a_true_claim_holds_and_its_twin_is_refuted(true, false):
    held, refuted = examine(claim(*true)), examine(claim(*false))
    assert (held.outcome, held.thin, refuted.outcome) == ("held", False, "refuted")
    values = json.loads(json.dumps(refuted.counterexample.values))
    assert confirms(claim(*false), values)
    assert not confirms(claim(*true), values)


@pytest.mark.parametrize("seed", range(4))
def test_equal_variances_fail_at_the_smallest_design(seed):
    excess = claim(NOISE + "E[e_i^2] = s^2", r"E[\|X X^+ e\|^2] = s^2 d")
    values = examine(excess, Settings(seed=seed)).counterexample.values
    assert (values["n"], values["d"], list(values)) == (2, 1, ["n", "d", "X", "s", "e"])


@pytest.mark.parametrize(
    "damage",
    [{"s": "-1"}, {"s": "1/0"}, {"n": 0}, {"X": [["1"]]}, {"e": []}, {"e": [{"probability": "1", "e": "0"}]}],
)
def test_a_damaged_counterexample_is_not_confirmed(damage):
    excess = claim(NOISE + "E[e_i^2] = s^2", r"E[\|X X^+ e\|^2] = s^2 d")
    assert not confirms(excess, {**examine(excess).counterexample.values, **damage})


def test_statements_about_other_symbols_are_met_but_not_shown():
    others = r"C:k,k; C \succ 0; Z:k,m; rank(Z) = m; m \ge n; "
    assert list(examine(claim(SQUARE + others + "c > 0", "A B = B A")).counterexample.values) == [
        "n",
        "A",
        "B",
    ]
    for latex in ("A B = B A", "A B = A B"):
        assert examine(claim(SQUARE + others + "c > 0; c < 0", latex)).outcome == "no example"
    assert examine(claim(SQUARE + "K:n,n; K is invertible; K' = -K", r"n \neq 3")).outcome == "held"


@pytest.mark.parametrize(
    ("given", "latex"),
    [
        ("A:n,n; A is invertible; A^2 = 0", "A = A"),
        ("X:n,d; rank(X) = d; d > n", "X = X"),
        ("X:n,d; n > d", "(X X')^{-1} = (X X')^{-1}"),
        ("x:; Var[x] = -1", "E[x] = E[x]"),
    ],
)
def test_what_cannot_be_met_has_no_example(given, latex):
    assert examine(claim(given, latex)).outcome == "no example"


def test_provisos_that_tie_dimensions_are_reported():
    both = "(X'X)^{-1} X' = X' (X X')^{-1}"
    assert examine(claim("X:n,d", both)).tied == (("n", "d"),)
    assert examine(claim("X:n,d; n = d", both)).tied == ()
    assert examine(claim("X:n,d", "(X'X)^{-1} X' = X^+")).tied == ()


def test_float64_reaches_a_realistic_design():
    evidence = examine(claim("X:n,d; rank(X) = d; y:n", "X' (y - X (X'X)^{-1} X' y) = 0"))
    assert dict(evidence.largest) == {"n": 200, "d": 20}
    assert 0 < evidence.residual < 1e-12


def test_sampling_suspects_and_never_refutes():
    given = r"X:n,d; rows of X are i.i.d. \mathcal{N}(0, I); n \ge d + 2"
    for seed in range(3):
        true = examine(claim(given, r"E[(X'X)^{-1}] = \frac{1}{n - d - 1} I"), Settings(seed=seed))
        false = examine(claim(given, r"E[(X'X)^{-1}] = \frac{1}{n - d} I"), Settings(seed=seed))
        assert (true.outcome, true.sampled, false.outcome) == ("held", True, "suspect")


@pytest.mark.parametrize(
    ("given", "latex"),
    [
        ("x,z:; x ~ N(0, 1); z is random; z^2 = 1", "E[x z] = 0"),
        ("x:n; A:n,n; E[x] = 0; Var[x] = I; E[x_i^3] = 0", "E[x x' A x] = 0"),
        (r"A:n,n; A \succeq 0", r"tr(A)^2 \le 900 tr(A^2)"),
        ("a,b:; a^3 + b^3 = 1; a b \\neq 0", "a = b"),
        ("x:; x ~ N(0, 1)", "E[|x|] = 0.8"),
        ("x:n; x_i ~ N(0, 1); Var[x] = I", r"E[\|x\|^4] = n (n + 2)"),
        ("a > 1; b > 1", r"\log(a b) < \log(a) + \log(b)"),
    ],
)
def test_a_false_claim_that_is_out_of_reach_is_not_vouched_for(given, latex):
    evidence = examine(claim(given, latex))
    assert evidence.outcome == "suspect" or evidence.thin
    assert evidence.message


@pytest.mark.parametrize(
    ("given", "latex"),
    [
        ("A,B:1000,1000", "A B = B A"),
        ("A:n,n", "((A^{1000})^{1000})^{1000} = A"),
        ("x:; x ~ N(0, 1)", "E[x^{1000}] = 1"),
    ],
)
def test_past_the_budget_a_claim_is_unsupported(given, latex):
    evidence = examine(claim(given, latex))
    assert (evidence.outcome, "budget" in evidence.message) == ("unsupported", True)


def test_evidence_does_not_depend_on_what_was_examined_before():
    first, second = (claim(SQUARE + r"A \succ 0; c > 7", latex) for latex in ("A B = B A", "c A = A c"))
    before = examine(first)
    examine(second, Settings(examples=60))
    assert examine(first) == before


@pytest.mark.parametrize("sign", [r"\succ", r"\succeq"])
@pytest.mark.parametrize("corner", ["B'", "C"])
def test_a_definite_block_matrix_is_met_in_every_slot_and_up_to_its_boundary(sign, corner):
    given = rf"A:n,n; B:n,m; C:m,n; D:m,m; \begin{{pmatrix}} A & B \\ {corner} & D \end{{pmatrix}} {sign} 0"
    assert examine(claim(given, rf"D {sign} B' A^+ B")).examples >= 2 * Settings.examples
    assert examine(claim(given, rf"D {sign} 1.01 B' A^+ B")).outcome == "refuted"


def test_a_proviso_that_an_example_breaks_is_reported_as_unmet():
    step = r"(A^{-1})^{-1} = A"
    loose = claim("A:n,n", step)
    assert examine(loose).unmet == loose.provisos[:1]
    assert examine(claim("A:n,n; A is orthogonal", step)).unmet == ()
    both = claim("A:n,n", "(2 A)^{-1} = A^{-1} / 2")
    assert examine(both).unmet == both.provisos


def test_a_long_chain_of_strict_bounds_is_met():
    names = [f"s_{{{k}}}" for k in range(30)]
    given = ";".join(f"{larger} > {smaller}" for larger, smaller in pairwise(names))
    shapes = ", ".join(names) + r" \in \mathbb{R};"
    assert examine(claim(shapes + given, "s_{0} > s_{29}")).examples >= 2 * Settings.examples
    assert examine(claim(shapes + given, "s_{0} > s_{29} + 29")).outcome == "refuted"


def test_a_stated_zero_covariance_is_met_at_almost_every_draw():
    given = "f,g,e:n; f, g, e are random; Cov(f, e) = 0; Cov(g, e) = 0"
    noisy = Trial(claim(given, "Cov(f + g, e) = 0")).shared.noisy
    built = 0
    for seed in range(20):
        with suppress(NoSolution):
            built += bool(Draw(seed, "").generate("", lambda choices: noisy.build({"n": 2}, choices)))
    assert built >= 15
