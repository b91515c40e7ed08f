"""Normal forms with closed parts keep the value, and the author's brackets, names and order."""

import random

import pytest

from derive import dimensions, equal, inv, matrix, norm, scalar, tr, vector
from derive.language import Claim
from verify.judge import certify
from verify.simplification.advisor import Advisor
from verify.simplification.normal_forms import expanded, form, tidy, transposed
from verify.simplification.shortening import cost, shortened

n, d = dimensions("n d")
A, B = matrix("A", n, n), matrix("B", n, n)
u, v, a = vector("u", n), vector("v", n), scalar("a")


def draw(choose, kind, depth):
    if not depth:
        return choose({"number": [a, n, d], "column": [u, v], "square": [A, B]}[kind])

    def part(kind):
        return draw(choose, kind, depth - choose([1, 1, depth]))

    ways = [
        lambda: part(kind) + part(kind),
        lambda: part(kind) - 2 * part(kind),
        lambda: part("number") * part(kind),
    ]
    ways += {
        "number": [
            lambda: part("column").T * part("column"),
            lambda: tr(part(kind="square")),
            lambda: norm(part("column")) ** 2,
        ],
        "column": [lambda: part("square") * part(kind), lambda: -part(kind) / n],
        "square": [lambda: part("column") * part("column").T, lambda: part(kind).T * inv(2 * A)],
    }[kind]
    return choose(ways)()


@pytest.mark.parametrize("seed", range(30))
def test_tidying_and_shortening_keep_the_value(seed):
    choose = random.Random(seed).choice
    term = draw(choose, choose(["number", "column", "square"]), 3)
    short = shortened(term, Advisor(Claim(equal(term, 0))))
    for same in (tidy(term), transposed(tidy(term)).T, short):
        assert certify(Claim(equal(term, same))).is_proved, (term, same)
    assert cost(short) <= cost(tidy(term))


def test_only_the_order_of_summands_and_scalars_does_not_count():
    assert form(tidy(a * n * A + B)) == form(tidy(B + n * A * a))
    assert form(tidy(A * B)) != form(tidy(B * A))
    assert form(tidy(n * A)) != form(tidy(d * A))


@pytest.mark.parametrize(
    ("term", "written"),
    [
        (B * a + A * n * 2 + a * B, "2aB + 2nA"),
        (n * (A + B) / n + A, "2A + B"),
        ((A + B) * (B + A) * 2, "2(A + B)²"),
        (v.T * A.T * u + u.T * A * v, "vᵀAᵀu + uᵀAv"),
        (tr(B * A / n) * a**2, "(a²/n) tr(BA)"),
        (inv(2 * A) * inv(A), "(1/2)A⁻²"),
    ],
)
def test_tidying_opens_no_bracket_and_turns_no_product(term, written):
    assert str(tidy(term)) == written


def test_only_the_chosen_bracket_is_opened():
    assert str(expanded((A + B) * (u + v), u + v)) == "(A + B)u + (A + B)v"
    assert str(expanded((u + v).T * (u + v), u + v)) == "uᵀu + 2uᵀv + vᵀv"


def test_brackets_that_are_too_long_stay_closed():
    assert len(expanded((a + n + d) ** 2, a + n + d).terms) == 6
    assert expanded((a + n + d) ** 90, a + n + d) is (a + n + d) ** 90
