"""Claims that hold in ordinary examples, and fail only at large sizes, on a bound or under a special law."""

from math import inf

import pytest

from tests.numeric.shorthand import claim
from verify.numeric import confirms, examine
from verify.numeric.search.trials import Trial

DEFINITE = r"A,B,C:n,n; A \succ 0; B \succ 0; C \succ 0"
SIGNS = "x:n; x is random; x_i^2 = 1; E[x] = 0; "
THREE = "x,y,z:; x, y, z are random; x, z are independent; y, z are independent; "
LOG_SUM = r"\log(\sum_i \exp(x_i)) \le \|x\| + "
EQUICORRELATION = r"(1 - a) I_n + a \mathbf{1}_n \mathbf{1}_n' \succ 0"

# The statements and the claim that is false, and then whichever of the two its true twin changes.
TWINS = [
    ("x:n", LOG_SUM + "4", None, LOG_SUM + r"\log(n)"),
    (r"x:n; \mathbf{1}' x = 0", r"x_i^2 \le 0.95 \|x\|^2", None, r"x_i^2 \le (1 - 1/n) \|x\|^2"),
    (r"x:n; x_i > 0; \sum_i x_i = 1", r"-\sum_i x_i \log(x_i) \le 3", None, r"-\sum_i x_i \log(x_i) \le n"),
    ("x:n; x ~ N(0, I)", r"E[\|x\|^4] \ge 1.1 n^2", None, r"E[\|x\|^4] \ge n^2"),
    (r"X:n,d; n \ge 30; d \le 10", r"d/(n - d - 1) \le 1/2", r"X:n,d; n \ge 31; d \le 10", None),
    (r"X:n,d; n \ge 20 d", r"d^2 \le n", r"X:n,d; n \ge 20 d; d \le 20", None),
    (r"x:n; a > -0.1; a < 1", EQUICORRELATION, r"x:n; a > -1/n; a < 1", None),
    (r"A:n,n; A is symmetric; A_{ij}^2 \le 1/25", r"A + I \succ 0", None, r"A + n I \succ 0"),
    (
        r"A:n,n; x:n; A_{ij} \ge 0; A \mathbf{1} = \mathbf{1}",
        r"\|A x\|^2 \le 4 \|x\|^2",
        None,
        r"\|A x\|^2 \le n \|x\|^2",
    ),
    (DEFINITE + r"; A \succeq B", r"tr(C A^{-2}) \le tr(C B^{-2})", None, r"tr(C A^{-1}) \le tr(C B^{-1})"),
    (THREE + "E[z] = 0; Cov(x, y) = 0", "E[xyz] = 0", THREE + "E[z] = 0; x, y, z are independent", None),
]


@pytest.mark.parametrize(("given", "false", "stronger", "true"), TWINS, ids=[twin[1] for twin in TWINS])
def test_a_thorough_search_tells_the_twins_apart(given, false, stronger, true):
    refuted = examine(claim(given, false), thoroughly=True)
    assert refuted.outcome == "refuted"
    assert confirms(claim(given, false), refuted.counterexample.values)
    assert examine(claim(stronger or given, true or false), thoroughly=True).outcome == "held"


@pytest.mark.parametrize("latex", [r"X_{ij}^2 \le \|X\|_F^2", r"(X X^+)_{ij}^2 \le 1"])
def test_no_side_of_a_matrix_grows_beyond_what_its_square_could_hold(latex):
    trial = Trial(claim("X:n,d", latex))
    assert trial.cost({"n": 1, "d": 1024}) < trial.cost({"n": 1, "d": 2**15}) == inf
    assert examine(trial.claim, thoroughly=True).outcome == "held"


@pytest.mark.parametrize(
    ("given", "latex", "cause"),
    [
        (SIGNS + "Var[x] = I", r"E[(\mathbf{1}' x)^3] = 0", "met only by special laws"),
        (SIGNS + "a:n; entries of x are i.i.d.", r"E[(a' x)^4] \le 2.9 \|a\|^4", "only sizes up to"),
    ],
)
def test_a_false_claim_beyond_the_search_is_not_vouched_for(given, latex, cause):
    evidence = examine(claim(given, latex), thoroughly=True)
    assert evidence.thin
    assert cause in evidence.message


@pytest.mark.parametrize(("equation", "is_thin"), [("X = A X A' + Q", True), ("X = A Q A'", False)])
def test_an_equation_that_can_have_many_solutions_is_a_known_gap(equation, is_thin):
    evidence = examine(claim(f"A,X,Q:n,n; {equation}", "tr(X') = tr(X)"))
    assert (evidence.outcome, "many solutions" in evidence.message) == ("held", is_thin)
