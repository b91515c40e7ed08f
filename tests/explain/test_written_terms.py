"""The algebra on written terms, against the kernel's."""

import random

import pytest

from derive import dimensions, equal, inv, matrix, norm, scalar, tr, vector
from derive.language import Claim
from verify.judge import certify
from verify.simplification.advisor import Advisor
from verify.simplification.normal_forms import form, tidy, transposed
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
