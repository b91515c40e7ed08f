"""How far rounding can move a formula at one example, found by Monte Carlo arithmetic.

A backward stable operation is exact for operands that are slightly off. So the formula is evaluated a few
times with noise on every operand. The spread of the results grows with the condition number of each inverse
in it, and with each cancellation.
"""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from derive import language as L
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.scope import Scope, Space
from verify.numeric.numbers.arithmetic import Matrix, Value
from verify.numeric.numbers.floats import FLOATS, Floats

NOISE = 1e-14  # relative to the largest entry of an operand; float64 rounds at 1e-16
MARGIN = 100  # for the constants of an algorithm, and for noise that happens to be small
MAX_CONDITION = 1e11  # beyond this, noise times margin leaves no digit of an inverse
_RUNS = 5


class IllConditioned(ArithmeticError):
    """Float64 cannot compute the formula here, so no implementation is to blame."""


class NoisyFloats(Floats):
    def __init__(self) -> None:
        self._generator = np.random.default_rng(0)

    def noisy(self, a: Value, noise: float = NOISE) -> Value:
        return a + noise * np.abs(a).max() * self._generator.standard_normal(a.shape)

    def constant(self, matrix: Matrix) -> Value:
        return self.noisy(super().constant(matrix))

    def add(self, a: Value, b: Value) -> Value:
        return self.noisy(a) + self.noisy(b)

    def multiply(self, a: Value, b: Value) -> Value:
        return super().multiply(self.noisy(a), self.noisy(b))

    def determinant(self, a: Value) -> Value:
        return super().determinant(self.noisy(a))

    def inverse(self, a: Value) -> Value:
        if not np.isfinite(a).all() or np.linalg.cond(a) > MAX_CONDITION:
            raise IllConditioned("a matrix is nearly singular")
        return super().inverse(self.noisy(a))

    def pseudo_inverse(self, a: Value) -> Value:
        """The noise of the normal equations, which square the condition number."""
        inverse = super().pseudo_inverse(a)
        condition = np.linalg.norm(a, 2) * np.linalg.norm(inverse, 2)
        if condition**2 > MAX_CONDITION:
            raise IllConditioned("a matrix is nearly singular")
        return self.noisy(inverse, NOISE * condition**2)

    def root(self, a: Value) -> Value:
        """An error e in a zero eigenvalue becomes √e."""
        root = super().root(a)
        return self.noisy(root, min(NOISE * np.linalg.cond(root), NOISE**0.5))


def tolerance(term: L.Term, example: Scope) -> float:
    """For any entry of an unfolded term. The example is exact, and binds the outcomes in an inner scope."""
    space, exact, arithmetic = example.space, FLOATS.constant(example[term]), NoisyFloats()
    inputs = {symbol: FLOATS.constant(example[symbol]) for symbol in _inputs(term, example)}
    noise, errors = _input_noise(term, example), []
    for _ in range(_RUNS):
        values = {symbol: arithmetic.noisy(value, noise[symbol]) for symbol, value in inputs.items()}
        outcome = {symbol: values.pop(symbol) for symbol in space.inputs.random_in(term)}
        scope = Scope(Space(space.sizes, space.inputs, space.laws), arithmetic, values).bind(outcome)
        with np.errstate(all="ignore"):
            errors.append(np.abs(scope[term] - exact).max())
    if not np.isfinite(errors).all():
        raise IllConditioned("a value overflows")
    return float(MARGIN * max(*errors, NOISE * np.abs(exact).max(), np.finfo(float).tiny))


def _inputs(term: L.Term, example: Scope) -> list[L.Symbol]:
    return [symbol for symbol in L.free_symbols(term) if symbol in example.inputs[term]]


def _input_noise(term: L.Term, example: Scope) -> dict[L.Symbol, float]:
    """A method may factor XᵀX + λI by stacking X on √λ·I. Then X is rounded relative to that whole stack."""
    noise = dict.fromkeys(_inputs(term, example), NOISE)
    for total in term.parts:
        if not isinstance(total, L.Sum) or not example.inputs[total] <= example.inputs[term]:
            continue
        for summand in (summand for summand in total.terms if isinstance(summand, L.Product)):
            for symbol in (s for s in noise if s in summand.parts and s.T in summand.parts):
                with suppress(NoAnswer, ZeroDivisionError):
                    whole, share = (
                        float(np.abs(FLOATS.constant(example[t])).max()) for t in (total, summand)
                    )
                    noise[symbol] = max(noise[symbol], NOISE * (whole / share) ** 0.5)
    return noise
