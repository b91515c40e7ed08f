"""A careful Hypothesis and NumPy test, and plain Monte Carlo."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from hypothesis import HealthCheck, Phase, assume, given, settings, strategies as st

from benchmarks.alternatives.claims import ANY_RANK, CLAIMS, Function, Setting

EXAMPLES = 100
SAMPLES = 20_000
STANDARD_ERRORS = 6
TOLERANCE = 1e-6
WORST_CONDITION = 1e4


class Estimate(NamedTuple):
    value: Any
    error: Any


class Floats(Setting):
    """Entries come from a seeded generator: that is quicker than drawing each, and better conditioned."""

    def __init__(self, n: int, d: int, rank: int, law: str, seed: int, samples: int = SAMPLES) -> None:
        self.n, self.d, self.law, self.samples = n, d, law, samples
        self.generator = np.random.default_rng(seed)
        self.sigma, self.lam = self.generator.uniform(0.5, 2, 2)
        super().__init__()
        if rank < min(n, d):
            self.X = self.matrix("", n, rank) @ self.matrix("", rank, d)

    def matrix(self, name: str, rows: int, cols: int) -> Any:
        return self.generator.standard_normal((rows, cols))

    def symmetric(self, name: str, size: int) -> Any:
        half = self.matrix(name, size, size)
        return half + half.T

    def eye(self, size: int) -> Any:
        return np.eye(size)

    def inv(self, of: Any) -> Any:
        assume(np.linalg.cond(of) < WORST_CONDITION)
        return np.linalg.inv(of)

    def pinv(self, of: Any) -> Any:
        values = np.linalg.svd(of, compute_uv=False)
        assume(not any(1e-13 * values[0] < value < 1e-6 * values[0] for value in values))
        return np.linalg.pinv(of, rcond=1e-10)

    def root(self, of: Any) -> Any:
        values, vectors = np.linalg.eigh(of)
        return vectors * np.sqrt(values.clip(0)) @ vectors.T

    def tr(self, of: Any) -> Any:
        return np.trace(of)

    def det(self, of: Any) -> Any:
        return np.linalg.det(of)

    def log(self, of: Any) -> Any:
        assume(of.real > 0)
        return np.log(of)

    def dot(self, left: Any, right: Any) -> Any:
        """Column by column, so that all samples of the noise go through at once."""
        return np.einsum("ij,ij->j", left, right)

    def gradient(self, of: Function, at: Any) -> Any:
        """By the complex step, which has no cancellation."""
        units = np.eye(at.size).reshape(-1, *at.shape)
        return np.reshape([np.imag(of(at + 1e-20j * unit)) * 1e20 for unit in units], at.shape)

    def E(self, of: Function) -> Estimate:
        values = np.atleast_2d(of(self._noise()))
        return Estimate(values.mean(1, keepdims=True), values.std(1, keepdims=True) / self.samples**0.5)

    def Var(self, of: Function, *, gaussian: bool = False) -> Estimate:
        values = np.atleast_2d(of(self.matrix("", self.n, self.samples) if gaussian else self._noise()))
        centred = values - values.mean(1, keepdims=True)
        mean, squares = centred @ centred.T / self.samples, centred**2
        spread = (squares @ squares.T / self.samples - mean**2).clip(0) ** 0.5
        # Centring on the sample's mean costs a term of order 1/samples, which matters if the spread is 0.
        return Estimate(mean, spread / self.samples**0.5 + 5 * abs(mean) / self.samples)

    def _noise(self) -> Any:
        shape = (self.n, self.samples)
        if self.law == "signs":
            return self.sigma * (2.0 * self.generator.integers(2, size=shape) - 1)
        if self.law == "skewed":
            return self.sigma * (self.generator.standard_exponential(shape) - 1)
        return self.sigma * self.generator.standard_normal(shape)


def property_test(name: str) -> str:
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate, Phase.shrink],
        report_multiple_bugs=False,
    )
    @given(*[st.integers(1, 6)] * 3, st.sampled_from(["normal", "signs", "skewed"]), st.integers(0, 2**32))
    def test(n: int, d: int, rank: int, law: str, seed: int) -> None:
        sizes = (n, d, rank) if name in ANY_RANK else (max(n, d), min(n, d), min(n, d))
        left, right = CLAIMS[name](Floats(*sizes, law, seed))
        value, error = left if isinstance(left, Estimate) else (left, 0)
        if np.any(abs(value - right) > STANDARD_ERRORS * error + TOLERANCE * (1 + np.max(abs(right)))):
            raise AssertionError(name)

    try:
        test()
    except AssertionError:
        return "false"
    return "true"


def monte_carlo_resolution(n: int, d: int, seed: int, samples: int = 1_000_000) -> float:
    """The least relative error in σ²d/n that sampling shows at three standard errors."""
    setting = Floats(n, d, d, "normal", seed, samples)
    setting.gram_inverse = np.linalg.inv(setting.X.T @ setting.X)  # `inv` works only inside a test
    estimate = setting.E(setting.excess)
    return float(3 * estimate.error.item() / estimate.value.item())
