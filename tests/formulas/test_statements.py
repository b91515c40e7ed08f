"""Statements, re-binding, and what a scope tells about a side."""

import pytest

from derive import language as L
from derive.language.printing import text
from derive.reader.formula import (
    FormulaError,
    Link,
    ShapeClash,
    StatementOrigin,
    Target,
    Unreadable,
    read_claim,
    read_readings,
    read_scope,
    read_term,
)
from derive.reader.formula.statements import invalidation
from derive.reader.tokens import tokenize

SHAPES = [r"A, B \in \mathbb{R}^{n \times n}", r"X \in \mathbb{R}^{n \times d}", r"x, z \in \mathbb{R}^n"]


def read(scope, lhs, rhs):
    return scope.read(Link(tokenize(lhs), "=", tokenize(rhs)))[0]


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("c > 0", "c > 0"),
        (r"a, c \neq 0", "a ≠ 0; c ≠ 0"),
        (r"0 < c \leq 1", "0 < c; c ≤ 1"),
        (r"n \geq d + 2", "n ≥ d + 2"),
        (r"c \in (0, 1)", "c > 0; c < 1"),
        (r"c \in \mathbb{R}_+", "c ≥ 0"),
        (r"S \in \mathbb{S}^n_{++}", "S ≻ 0"),
        ("A, B are positive definite", "A is positive definite; B is positive definite"),
        ("A and B are symmetric.", "A is symmetric; B is symmetric"),
        ("$A$ is a symmetric, non-singular matrix", "A is symmetric; A is invertible"),
        (r"X^\top X \text{ is invertible}", "XᵀX is invertible"),
        ("A is skew-symmetric", "Aᵀ = −A"),
        ("X has full column rank", "rank(X) = d"),
        (r"\operatorname{rank}(X) = r", "rank(X) = r"),
        (r"A \succeq B", "A ⪰ B"),
        (r"X^\top X = I", "XᵀX = I_d"),
        ("A^{-1} := B", "A⁻¹ = B"),
        ("x is random", "x is random"),
        (r"\mathbb{E}[x_i^2] = 1 \quad \forall i", "x is random; E[xᵢ²] = 1"),
        (r"x \sim \mathcal{N}(0, A)", "x is random; x ~ N(0, A)"),
        (r"x_i \overset{\text{iid}}{\sim} N(0, 2)", "x is random; x ~ N(0, 2Iₙ)"),
        (r"x \sim N_n(0, A)", "x is random; x ~ N(0, A)"),
        (r"A = B \; = \; A^T", "A = B; B = Aᵀ"),
        ("x_i, x_j are uncorrelated", "x is random; Var[x] is diagonal"),
        ("x, z are orthogonal", "⟨x, z⟩ = 0"),
        (r"x^T x \le 1 \text{ almost surely}", "xᵀx ≤ 1"),
        (r"x^T x \le 1 \quad \text{a.s.}", "xᵀx ≤ 1"),
        ("entries of x are i.i.d.", "x is random; entries of x are i.i.d."),
        ("entries of x are uncorrelated", "x is random; Var[x] is diagonal"),
        ("x, z are independent", "x is random; z is random; x, z are independent"),
        ("x is independent of z", "x is random; z is random; x, z are independent"),
        ("x, z are uncorrelated", "x is random; z is random; Cov(x, z) = 0"),
        (r"rows of X are i.i.d. \mathcal{N}(0, I)", "X is random; rows of X are i.i.d. N(0, I_d)"),
    ],
)
def test_a_statement(statement, expected):
    stated = read_readings("0 = 0", [*SHAPES, statement])[0].stated
    assert "; ".join(text(each.statement) for each in stated) == expected
    assert {each.origin.text for each in stated} == {statement}


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("A is Hermitian", Unreadable),
        ("A is not symmetric", Unreadable),
        ("x is independent", Unreadable),
        ("X has full rank", Unreadable),
        (r"x \sim \mathrm{Cauchy}(0, 1)", Unreadable),
        ("x, z are independent of A", Unreadable),
        ("columns of X are orthogonal", Unreadable),
        ("entries of x are positive", Unreadable),
        (r"A = B \text{ if } n = 1", Unreadable),
        ("let C := A", Unreadable),
        (r"A = A^T \quad B = B^T", Unreadable),
        (r"A_{ij} = 0 \; i \neq j", Unreadable),
        (r"x \sim \mathcal{N}_+(0, I)", Unreadable),
        (r"x_i \overset{\text{not iid}}{\sim} N(0, 1)", Unreadable),
        (r"v \in \mathbb{S}^{n-1}", Unreadable),
        ("x^T x, z^T z are orthogonal", Unreadable),
        ("x_i, x_j are independent", Unreadable),
        ("A_{i1}, A_{j1} are uncorrelated", Unreadable),
        (r"x^T x \le 1 \text{ always}", Unreadable),
        (r"x^T x \le 1 \text{mostly}", Unreadable),
        (r"x^T x \le 1 roughly speaking", Unreadable),
        ("A > 0", Unreadable),
        ("a > 0, b > 0", Unreadable),
        ("s := x_i", Unreadable),
        ("A", Unreadable),
        ("", Unreadable),
        ("X is symmetric", ShapeClash),
        ("A := X", ShapeClash),
        (r"x \sim \mathcal{N}(0, X)", ShapeClash),
    ],
)
def test_a_refused_statement(statement, error):
    with pytest.raises(error):
        read_scope([*SHAPES, statement])


@pytest.mark.parametrize(
    ("more", "value", "is_function"),
    [([], "x^T A x", True), ([], "Ax", False), ([], "z^T z", False), (["x is random"], "x^T A x", False)],
)
def test_an_error_function_is_told_from_an_expectation(more, value, is_function):
    target = read_scope([*SHAPES, *more]).target(tokenize("E(x)"), tokenize(value))
    assert target == (Target("E", True, False, False) if is_function else None)


def test_a_second_shape_re_binds_and_earlier_statements_keep_the_old_symbol():
    claim = read_claim("A = C", [*SHAPES, "A is symmetric", "C := A", SHAPES[0]])
    old, new = claim.given[0].of, claim.statement.lhs
    assert claim.statement.rhs.body is old is not new


def test_a_first_definition_reaches_earlier_statements_and_a_second_does_not():
    given = [*SHAPES, "A is symmetric", "A := X X^T"]
    first = read_claim("A = B", given)
    assert first.given[0].of is first.statement.lhs
    second = read_claim("A = B", [*given, "A := 2A"])
    assert second.given[0].of is first.statement.lhs is second.statement.lhs.body.factors[1]


def test_a_definition_from_itself_re_binds():
    term = read_term("x", [*SHAPES, "y := Ax", "x := By"])
    assert [text(symbol) for symbol in L.free_symbols(term)] == ["B", "A", "x"]


def test_a_declaration_may_follow_the_statement_that_needs_it():
    reading = read_readings("y = z", ["y := Ax", "A is symmetric", *SHAPES])[0]
    assert (reading.doubts, len(reading.claim.given)) == ((), 1)


def test_a_declared_shape_gives_a_definition_its_size():
    assert text(read_term("A", [*SHAPES, "A := 2I"]).body) == "2Iₙ"
    assert text(read_term("A c", [*SHAPES, "c := 0"]).factors[0]) == "A"
    assert read_claim("A c = x", [*SHAPES, "c := 0"]).statement.lhs.shape.is_column


@pytest.mark.parametrize(
    ("before", "after", "shape"),
    [
        ([], ["n = d"], "d×d"),
        (["n = d"], [], "d×d"),
        (["n = 3"], ["d := n"], "3×3"),
        ([], ["2d = n"], "2d×d"),
    ],
)
def test_an_equation_between_dimensions_makes_shapes_fit(before, after, shape):
    assert str(read_term("X", [*before, *SHAPES, *after]).shape) == shape


def test_a_scalar_is_not_the_dimension_that_it_re_binds():
    reading = read_readings(r"d = \operatorname{tr}(I_d)", [*SHAPES, r"d \in \mathbb{R}"])[0]
    assert isinstance(reading.claim.statement.lhs, L.Symbol) and reading.doubts


def test_a_model_stated_as_an_equation_defines_its_left_side():
    assert isinstance(read_term("z", [*SHAPES, "x is random", "z = Ax"]), L.Defined)
    assert isinstance(read_term("z", [*SHAPES, "z = Ax"]), L.Symbol)


def test_twins_are_one_symbol_unless_both_are_declared():
    assert read_term(r"\mathbf{x}", SHAPES) is read_term("x", SHAPES)
    both = [*SHAPES, r"\bm{x} \in \mathbb{R}^n"]
    assert read_term(r"\mathbf{x}", both) is not read_term("x", both)


def test_a_refused_statement_casts_doubt_on_its_symbols_and_on_those_tied_to_them():
    scope = read_scope([*SHAPES, "C := 2A", "Ax = z"])
    doubted = scope.doubt(tokenize("A is nilpotent"), StatementOrigin("A is nilpotent", None))
    assert [bool(read(doubted, side, side).doubts) for side in "ACzBX"] == [True, True, True, False, False]
    assert not read(scope, "A", "A").doubts
    assert not read(doubted.state(tokenize(SHAPES[0]), StatementOrigin("", None)), "A", "A").doubts
    assert not read(doubted, "E[A]", "A").provable


def test_a_law_that_is_not_read_still_makes_its_subject_random():
    scope = read_scope(SHAPES).doubt(tokenize(r"x \sim t_3"), StatementOrigin("", None))
    reading = read(scope, "E[x]", "x")
    assert [text(symbol) for symbol in reading.claim.random] == ["x"] and reading.doubts


def test_a_refused_definition_changes_nothing():
    scope = read_scope([*SHAPES, "C := 2A"])
    with pytest.raises(FormulaError):
        scope.define(tokenize("C"), tokenize(r"A \pm B"), StatementOrigin("", None))
    assert [text(each.body) for each in scope.definitions] == ["2A"]


SCOPE = read_scope([*SHAPES, "C := 2A", "f(x) := x^T x", "B = A^2"])


@pytest.mark.parametrize(
    ("side", "target"),
    [
        ("A", Target("A", is_function=False, declared=True, fixed=False)),
        (r"\mathbf{C}", Target("C", is_function=False, declared=True, fixed=True)),
        ("B", Target("B", is_function=False, declared=True, fixed=True)),
        (
            r"\hat\beta_{\text{OLS}}",
            Target(r"\hat{\beta}_{OLS}", is_function=False, declared=False, fixed=False),
        ),
        ("f(z)", Target("f", is_function=True, declared=True, fixed=True)),
        (r"RSS(\gamma)", Target(r"\mathrm{RSS}", is_function=True, declared=False, fixed=False)),
        *((side, None) for side in ("AB", "PQ", "A^2", "A(x)", "x_i", "I", "E(x)", "g(x + z)", "(")),
    ],
)
def test_what_a_side_could_define(side, target):
    assert SCOPE.target(tokenize(side)) == target


def test_the_names_in_a_side_are_found_even_if_it_is_not_read():
    assert SCOPE.mentions(tokenize(r"\int (\hat{\mathbf{y}} - \operatorname{tr} A_t")) == (r"\hat{y}", "A_t")


def test_a_zero_in_any_font():
    sides = ("0", r"\mathbf{0}_{n}^\top", "0.5", "0 + x")
    assert [SCOPE.is_zero(tokenize(side)) for side in sides] == [True, True, False, False]


@pytest.mark.parametrize(("which", "whole"), [("entries", "x"), ("rows", "X"), ("columns", "X")])
def test_independent_parts_need_one_law(which, whole):
    with pytest.raises(Unreadable) as refusal:
        read_scope([*SHAPES, f"{which} of {whole} are independent"])
    assert f"`{which} of {whole} are i.i.d.`" in refusal.value.help


def test_iid_may_be_written_out():
    spellings = ("i.i.d.", "independent and identically distributed")
    short, long = (read_claim("E[x] = z", [*SHAPES, f"entries of x are {words}"]) for words in spellings)
    assert short.given and short.given == long.given


def test_a_numbered_name_makes_only_its_own_users_be_read_again(monkeypatch):
    read_again = []
    update = invalidation._update_value
    monkeypatch.setattr(invalidation, "_update_value", lambda *both: (read_again.append(both), update(*both)))
    chain = [f"Z_{{{k + 1}}} := Z_{{{k}}} + A" for k in range(20)]
    read_scope([*SHAPES, *chain])
    assert 20 <= len(read_again) < 40
    late = read_claim("Z_{20} = A", [*SHAPES, *chain, r"Z_0 \in \mathbb{R}^{n \times n}"])
    assert late.statement.lhs.shape == late.statement.rhs.shape
