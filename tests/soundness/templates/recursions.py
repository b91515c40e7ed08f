"""Closed forms of recurrences and moments of samples, with random coefficients."""

from fractions import Fraction
from itertools import product

import derive as D
from tests.soundness.areas import Sample

t, c = D.natural("t"), D.scalar("c")
STARTS = (Fraction(-3), Fraction(1, 2), Fraction(5))


def _agree(update, closed, starts=STARTS):
    def holds():
        for start in starts:
            value = start
            for k in range(7):
                if value != closed(start, k):
                    return False
                value = update(value, k)
        return True

    return holds


def affine(rng, is_true):
    rate, level, ahead = rng.choice([-3, -2, 2, 3]), rng.randint(-3, 3), int(not is_true)

    def update(x, k):
        return rate * x + (1 - rate) * level

    def closed(start, k):
        return level + rate ** (k + ahead) * (start - level)

    return Sample(D.Claim(D.equal(D.recursion("x", c, update)[t], closed(c, t))), _agree(update, closed))


def with_its_index(rng, is_true):
    slope, sign = rng.randint(1, 4), -1 if is_true else 1

    def update(x, k):
        return x + 2 * slope * k

    def closed(start, k):
        return start + slope * k * (k + sign)

    return Sample(D.Claim(D.equal(D.recursion("x", c, update)[t], closed(c, t))), _agree(update, closed))


def riccati(rng, is_true):
    noise, extra = rng.randint(1, 4), int(not is_true)

    def update(p, k):
        return p - p * p / (p + noise)

    def closed(start, k):
        return noise * start / (noise + (k + extra) * start)

    claim = D.Claim(D.equal(D.recursion("p", c, update)[t], closed(c, t)), (c > 0,))
    return Sample(claim, _agree(update, closed, STARTS[1:]))


def two_steps_in_latex(rng, is_true):
    one, other = rng.sample(range(2, 6), 2)
    sign = "-" if is_true else "+"
    given = (
        "a_0 := 0",
        f"a_1 := {one} - {other}",
        f"a_{{n+1}} := {one + other} a_n - {one * other} a_{{n-1}}",
    )

    def holds():
        values = [0, one - other]
        for _ in range(5):
            values.append((one + other) * values[-1] - one * other * values[-2])
        return values[1:] == [one**k + (-1 if is_true else 1) * other**k for k in range(1, 7)]

    return Sample(f"a_n = {one}^n {sign} {other}^n", holds, given)


def squared_deviations(rng, is_true):
    scale, lost = rng.randint(1, 3), 1 if is_true else rng.choice([0, 2])
    n, sigma = D.dimension("n"), D.scalar("sigma")
    X, i, j = D.matrix("X", 1, n), D.index("i", n), D.index("j", n)
    squares = D.sum_over(i, (scale * (D.column(X, i) - D.sum_over(j, D.column(X, j)) / n)) ** 2)
    claim = D.Claim(D.equal(D.E(squares), scale**2 * (n - lost) * sigma**2), D.sample(X, c, sigma**2))

    def holds():  # three draws of 0 or 2, whose variance is 1
        total = sum((scale * (x - Fraction(sum(xs), 3))) ** 2 for xs in product((0, 2), repeat=3) for x in xs)
        return total / 8 == scale**2 * (3 - lost)

    return Sample(claim, holds)


TEMPLATES = [affine, with_its_index, riccati, two_steps_in_latex, squared_deviations]
