"""The checker accepts a good certificate, says what it uses, and refuses each kind of damage."""

import ast
import doctest
import subprocess
import sys
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import pytest

import derive as D
import derive.kernel
from derive import Claim, equal as eq, language as L
from derive.kernel import Inference, Rejected, check
from derive.kernel.checker import Premise, goal
from derive.kernel.core.polynomials import constant, eye, single
from derive.kernel.core.propositions import Proposition
from derive.kernel.theories import selectors
from derive.kernel.theories.functions import pseudo_inverse
from derive.kernel.theories.lowering import lower

n, d = D.dimensions("n d")
A, B, M, x, t = D.matrix("A", n, n), D.matrix("B", n, n), D.matrix("M", n, d), D.vector("x", n), D.scalar("t")
i, k = D.index("i", n), D.index("k", n)
N, ONE = L.Size.of("n"), L.ONE
a, b, m, v, s = (next(lower(symbol, ()).letters()) for symbol in (A, B, M, x, t))
I = eye(N)


def by(rule, *arguments):
    return Inference(rule, arguments)


def cited(statement, pinned=(), random=()):
    return by("premise", Premise(L.unfold(statement, random), random, pinned), 0)


def position(index, *, pinned=False):
    return selectors.index(index.name, index.extent, pinned=pinned)


IDEMPOTENT, SYMMETRIC = D.idempotent(A), D.symmetric(B)
CUBE = Claim(eq(A**3, A), (SYMMETRIC, IDEMPOTENT))


def cube(left=None, premise=None, rule="combination"):
    """A³ − A = (A + I)(A² − A)."""
    return by(rule, N, N, (single(a) + I if left is None else left, premise or cited(IDEMPOTENT), I))


def test_a_good_certificate_is_accepted_with_the_statements_that_it_uses():
    assert check(CUBE, cube()) == (IDEMPOTENT,)


@pytest.mark.parametrize("module", ["derive.kernel.checker", "derive.prover.proving"])
def test_the_example_in_a_docstring_runs(module):
    failed, tried = doctest.testmod(import_module(module), verbose=False)
    assert failed == 0 < tried


def test_uses_come_in_the_order_given_and_from_any_depth():
    given = (D.symmetric(A), t > 0, SYMMETRIC)
    both = by("combination", N, N, (I, cited(SYMMETRIC), I), (I, cited(given[0]), I))
    assert check(Claim(eq(A + B, (A + B).T), given), by("transposed", both)) == (given[0], SYMMETRIC)


def test_a_proviso_of_a_statement_counts_as_that_statement_unless_it_is_stated_too():
    inverse, regular = eq(A.I, B), D.invertible(A)
    assert check(Claim(regular, (inverse,)), cited(regular)) == (inverse,)
    assert check(Claim(regular, (regular, inverse)), cited(regular)) == (regular,)


def test_a_step_may_use_its_own_provisos_and_no_others():
    assert check(Claim(eq(A * A.I, D.eye(n))), cited(D.invertible(A))) == ()
    with pytest.raises(Rejected, match="nobody stated"):
        check(Claim(eq(A * D.pinv(A), D.eye(n))), cited(D.invertible(A)))


def test_a_hint_is_not_a_premise():
    with pytest.raises(Rejected, match="nobody stated"):
        check(Claim(CUBE.statement, hints=(IDEMPOTENT,)), cube())


def test_a_proviso_at_a_free_index_holds_there_only():
    step = Claim(eq(x[i] / x[i], 1))
    assert check(step, cited(D.unequal(x[i], 0), (i,))) == ()
    everywhere = by("instance", cited(D.unequal(x[i], 0)), position(i), position(i, pinned=True))
    with pytest.raises(Rejected, match="nobody stated"):
        check(step, everywhere)
    with pytest.raises(Rejected, match="only a free index"):
        check(step, by("instance", cited(D.unequal(x[i], 0), (i,)), position(i, pinned=True), position(k)))


def test_a_proviso_under_a_sum_holds_at_every_position():
    step = Claim(eq(D.sum_over(i, x[i] / x[i]), n))
    (proviso,) = step.provisos
    assert check(step, by("summed", cited(proviso), *map(position, L.free_indices(proviso)))) == ()


@pytest.mark.parametrize(("shown", "accepted"), [("=", "=≥"), ("≥", "≥"), (">", "≥>")])
@pytest.mark.parametrize("wanted", "=≥>")
def test_a_sign_proves_only_what_it_implies(shown, accepted, wanted):
    given = L.relation(t, shown, 0)
    if wanted in accepted:
        assert check(Claim(L.relation(t, wanted, 0), (given,)), cited(given)) == (given,)
    else:
        with pytest.raises(Rejected, match="the certificate shows"):
            check(Claim(L.relation(t, wanted, 0), (given,)), cited(given))


def test_a_size_must_be_known_to_be_positive():
    spare = N.plus(L.Size.of(-1).times(L.Size.of("d")))
    certificate = by("traced", by("positive_number", 1, spare))
    check(Claim(n > d, (n >= d + 1,)), certificate)
    check(Claim(D.tr(D.eye(n - d)) > 0), certificate)
    for given in [(), (n >= d,), (n <= d + 1,), (t >= 1,), (n >= t,)]:
        with pytest.raises(Rejected, match="may not exist"):
            check(Claim(n > d, given), certificate)


def _uses_of_a_size():
    less = N.plus(L.Size.of(-1))
    second, inside = selectors.unit(2, N), selectors.injection((less, ONE), 1)
    zero = by("combination", ONE, ONE)
    for value in (second.T * single(v), inside.T * single(v), lower(D.det(2 * D.eye(n - 1)), ())):
        yield by("combination", ONE, ONE, (value, zero, constant(1)))
    yield by(
        "traced",
        by("combination", ONE, ONE, (constant(0), by("traced", by("penrose", eye(less), 0)), constant(1))),
    )
    yield by("instance", zero, position(i), next(second.letters()))
    yield by("summed", zero, selectors.index("j", less))


def test_a_size_is_required_wherever_it_hides():
    for certificate in _uses_of_a_size():
        assert check(Claim(eq(t, t), (n >= 2,)), certificate) == ()
        with pytest.raises(Rejected, match="may not exist"):
            check(Claim(eq(t, t)), certificate)


DAMAGED = {
    "a changed coefficient": ("something else", cube(single(a) + I.scaled(2))),
    "a dropped multiple": ("something else", by("combination", N, N)),
    "another premise": ("something else", cube(premise=cited(SYMMETRIC))),
    "a forged premise": ("nobody stated", cited(CUBE.statement)),
    "a forged premise that cancels": (
        "nobody stated",
        by("combination", N, N, (I, cube(), I), (I.scaled(0), cited(eq(A, 0)), I)),
    ),
    "a premise with other random symbols": ("nobody stated", cube(premise=cited(IDEMPOTENT, random=(t,)))),
    "a law in the place of a fact": ("something else", cited(D.iid(x), random=(x,))),
    "a fact that the premise lacks": ("does not apply", by("premise", Premise(IDEMPOTENT, ()), 1)),
    "an unknown rule": ("no axiom", cube(rule="obviously")),
    "a helper of a rule": ("no axiom", by("_conditions", I, I)),
    "an import of a rule": ("no axiom", by("equation", goal(CUBE).value)),
    "a raw fact": ("must be inferred", by("transposed", Proposition("=", goal(CUBE).value.T))),
    "a raw fact in a tuple": ("must be inferred", by("combination", N, N, (I, goal(CUBE), I))),
    "a raw fact in a list": ("not well formed", by("combination", N, N, [I, goal(CUBE), I])),
    "a raw fact for a certificate": ("is an inference", goal(CUBE)),
    "arguments in a list": ("a name and a tuple", Inference("combination", [N, N])),
    "too few arguments": ("not well formed", by("combination", N)),
    "too many arguments": ("not well formed", by("pi_bound", 1)),
    "a short multiple": ("not well formed", by("combination", N, N, (I, cube()))),
    "a number for a name": ("not well formed", by("dimension", 0)),
    "a tuple for a name": ("not well formed", by("dimension", ("n",))),
    "a tuple for a size": ("not well formed", by("positive_number", 1, ())),
    "a size for a name": ("not well formed", by("dimension", N)),
    "a size that is not whole": ("not well formed", by("positive_number", 1, L.Size.of(Fraction(3, 2)))),
    "a size that is whole in part": (
        "not well formed",
        by("positive_number", 1, N.plus(L.Size.of(Fraction(1, 2)))),
    ),
    "a repeated last argument": ("not well formed", by("transposed", cube(), cube())),
    "a float": ("not well formed", by("positive_number", 0.5, N)),
    "a letter for a number": ("not well formed", by("positive_number", a, N)),
    "shapes that clash": ("does not apply", cube(single(m))),
    "a sum of two shapes": ("does not apply", by("combination", N, ONE, (I, cube(), I))),
    "a position of another size": (
        "does not apply",
        by("instance", cited(eq(x[i], 0)), position(i), position(D.index("j", d))),
    ),
    "a trace that is not square": ("does not apply", by("traced", by("penrose", single(m), 0))),
    "a root that is not square": ("does not apply", by("root_sign", single(m))),
    "a matrix in an exponential": ("does not apply", by("exp_sign", pseudo_inverse(single(a)))),
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_damaged_certificate_is_refused(damage):
    complaint, certificate = DAMAGED[damage]
    with pytest.raises(Rejected, match=complaint):
        check(CUBE, certificate)


@pytest.mark.parametrize(
    "claim",
    [Claim(eq(A**3, -A), CUBE.given), Claim(eq(B**3, B), CUBE.given), Claim(CUBE.statement, (SYMMETRIC,))],
)
def test_a_certificate_that_was_accepted_once_does_not_pass_for_another_claim(claim):
    certificate = cube()
    check(CUBE, certificate)
    with pytest.raises(Rejected):
        check(claim, certificate)


def test_zeros_of_different_shapes_are_different_goals():
    with pytest.raises(Rejected, match="something else"):
        check(Claim(eq(M, M)), by("combination", N, N))


def test_a_law_is_no_goal():
    with pytest.raises(L.Unsupported):
        check(Claim(D.iid(x), (D.iid(x),)), cited(D.iid(x), random=(x,)))


def test_a_long_certificate_needs_no_deep_stack():
    certificate = cube()
    for _ in range(sys.getrecursionlimit()):
        certificate = by("transposed", by("transposed", certificate))
    assert check(CUBE, certificate) == (IDEMPOTENT,)


def _nodes(package):
    for path in Path(package.__file__).parent.rglob("*.py"):
        yield from ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def test_the_kernel_imports_only_the_language_and_the_standard_library():
    for node in _nodes(derive.kernel):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for name in (prefix + alias.name for alias in node.names):
                is_standard = name.split(".")[0] in sys.stdlib_module_names
                assert is_standard or name.startswith(
                    ("derive.kernel", "derive.language", "derive.session")
                ), name


def test_no_trusted_line_is_dropped_by_optimised_python():
    for node in (*_nodes(derive.kernel), *_nodes(L)):
        assert not isinstance(node, ast.Assert)
        assert getattr(node, "id", "") != "__debug__"


def test_optimised_python_accepts_and_refuses_the_same():
    script = """
from tests.kernel import test_kernel_checker as tests
for damage in tests.DAMAGED:
    tests.test_a_damaged_certificate_is_refused(damage)
print(__debug__, tests.check(tests.CUBE, tests.cube()))
"""
    root = Path(__file__).parents[2]
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-O", "-c", script], capture_output=True, text=True, cwd=root
    )
    assert run.stdout == "False (A is idempotent,)\n", run.stderr
