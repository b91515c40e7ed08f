"""Sums and products over random ranges, in LaTeX. A near miss moves one end or one position by one."""

import math
from random import Random

from tests.soundness.areas import Sample

WHOLE = (r"n \in \mathbb{N}",)
FAMILY = (*WHOLE, r"x_1, \dots, x_n \in \mathbb{R}")


def _agree(lhs, rhs):
    """At each n up to 6, for one list of values that is long enough for every position."""
    x = [Random(position).randint(1, 10**6) for position in range(16)]
    return lambda: all(lhs(n, x) == rhs(n, x) for n in range(1, 7))


def _plus(letter, shift):
    return f"{letter}{shift:+d}" if shift else letter


def _miss(rng, is_true):
    return 0 if is_true else rng.choice([-1, 1])


def telescoping(rng, is_true):
    first, more, step, miss = rng.randint(0, 1), rng.randint(0, 2), rng.randint(1, 2), _miss(rng, is_true)
    left = rf"\sum_{{k={first}}}^{{{_plus('n', more)}}} (x_{{k+{step}}} - x_{{{_plus('k', step - 1)}}})"
    right = f"x_{{{_plus('n', more + step + miss)}}} - x_{{{first + step - 1}}}"
    naive = _agree(
        lambda n, x: sum(x[k + step] - x[k + step - 1] for k in range(first, n + more + 1)),
        lambda n, x: x[n + more + step + miss] - x[first + step - 1],
    )
    return Sample(f"{left} = {right}", naive, FAMILY)


def shifted_index(rng, is_true):
    shift, power, miss = rng.randint(1, 3), rng.randint(1, 3), _miss(rng, is_true)
    left = rf"\sum_{{k=1}}^n k x_{{k+{shift}}}^{power}"
    right = rf"\sum_{{j={1 + shift}}}^{{n+{shift}}} ({_plus('j', miss - shift)}) x_j^{power}"
    naive = _agree(
        lambda n, x: sum(k * x[k + shift] ** power for k in range(1, n + 1)),
        lambda n, x: sum((j + miss - shift) * x[j] ** power for j in range(1 + shift, n + shift + 1)),
    )
    return Sample(f"{left} = {right}", naive, FAMILY)


def swapped_order(rng, is_true):
    gap, power = rng.randint(0, 1), rng.randint(1, 3)
    other = gap if is_true else 1 - gap
    left = rf"\sum_{{i=1}}^n \sum_{{j=1}}^{{{_plus('i', -gap)}}} x_i x_j^{power}"
    right = rf"\sum_{{j=1}}^n \sum_{{i={_plus('j', other)}}}^n x_i x_j^{power}"
    naive = _agree(
        lambda n, x: sum(x[i] * x[j] ** power for i in range(1, n + 1) for j in range(1, i - gap + 1)),
        lambda n, x: sum(x[i] * x[j] ** power for j in range(1, n + 1) for i in range(j + other, n + 1)),
    )
    return Sample(f"{left} = {right}", naive, FAMILY)


def geometric(rng, is_true):
    ratio, first, more, miss = rng.randint(2, 5), rng.randint(0, 2), rng.randint(1, 2), _miss(rng, is_true)
    left = rf"{ratio - 1} \sum_{{k={first}}}^{{n+{more}}} {ratio}^k"
    naive = _agree(
        lambda n, _: (ratio - 1) * sum(ratio**k for k in range(first, n + more + 1)),
        lambda n, _: ratio ** (n + more + 1 + miss) - ratio**first,
    )
    return Sample(f"{left} = {ratio}^{{n+{more + 1 + miss}}} - {ratio**first}", naive, WHOLE)


def progression_with_dots(rng, is_true):
    start, step, miss = rng.randint(1, 5), rng.randint(1, 4), _miss(rng, is_true)
    left = rf"{start} + {start + step} + \dots + ({step}n + {start})"
    naive = _agree(
        lambda n, _: 2 * sum(start + step * k for k in range(n + 1)),
        lambda n, _: (n + 1 + miss) * (step * n + 2 * start),
    )
    return Sample(rf"2({left}) = ({_plus('n', 1 + miss)})({step}n + {2 * start})", naive, WHOLE)


def product_with_dots(rng, is_true):
    shift, miss = rng.randint(1, 3), _miss(rng, is_true)
    left = rf"(x_1 + {shift})(x_2 + {shift}) \cdots (x_{{n+1}} + {shift})"
    right = rf"(x_{{n+1}} + {shift}) \prod_{{k=1}}^{{{_plus('n', miss)}}} (x_k + {shift})"
    naive = _agree(
        lambda n, x: math.prod(x[k] + shift for k in range(1, n + 2)),
        lambda n, x: (x[n + 1] + shift) * math.prod(x[k] + shift for k in range(1, n + miss + 1)),
    )
    return Sample(f"{left} = {right}", naive, FAMILY)


TEMPLATES = [telescoping, shifted_index, swapped_order, geometric, progression_with_dots, product_with_dots]
