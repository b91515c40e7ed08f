"""A named law of one number, with numbers for its parameters: its moments and its distribution function."""

from __future__ import annotations

from dataclasses import dataclass
from math import comb, factorial, prod
from typing import Any, TypeAlias

from verify.numeric.errors import Inexact, OverBudget, Undefined
from verify.numeric.numbers.exact import Rational, ball, rational

Real: TypeAlias = Any  # a rational or a ball

_MAX_TRIALS = 200


def raw_moments(family: str, parameters: tuple[Any, ...], highest: int) -> list[Any]:
    """E X⁰, …, E X^highest, of a general family. The parameters may be numbers or terms."""
    found = [parameters[0] * 0 + 1]
    for k in range(highest):
        found.append(_next_moment(family, parameters, k, found))
    return found


def _next_moment(family: str, parameters: tuple[Any, ...], k: int, below: list[Any]) -> Any:
    match family, parameters:
        case "binomial", (n, p):  # from E[(1 − p) X f(X)] = E[p (n − X) f(X + 1)]
            lower = (comb(k, j) * (n * below[j] - below[j + 1]) for j in range(k))
            return p * sum(lower, n * below[k])
        case "Poisson", (mean,):  # from E[X f(X)] = λ E f(X + 1)
            return mean * sum((comb(k, j) * below[j] for j in range(k)), below[k])
        case "uniform", (a, b):
            return (b ** (k + 2) - a ** (k + 2)) / ((k + 2) * (b - a))
        case "gamma", (shape, rate):
            return below[k] * (shape + k) / rate
        case "beta", (a, b):
            return below[k] * (a + k) / (a + b + k)
        case "Laplace", (location, scale):
            return prod([location] * k, start=location) + (k + 1) * k * scale * scale * below[max(k - 1, 0)]
        case "t", (df,):
            return below[k - 1] * k * df / (df - k - 1) if k % 2 else below[k] * 0
        case "F", (p, q):
            return below[k] * q * (p + 2 * k) / (p * (q - 2 * k - 2))
    raise Inexact(f"the {family} law has no moments here")


@dataclass(frozen=True, eq=False)
class Marginal:
    """The family is a general one: binomial for Bernoulli, gamma for exponential and χ²."""

    family: str
    parameters: tuple[Real, ...]

    def __post_init__(self) -> None:
        first, last = self.parameters[0], self.parameters[-1]
        is_allowed = {
            "normal": not last < 0,
            "binomial": 0 <= last <= 1,
            "uniform": first < last,
            "Laplace": last > 0,
        }.get(self.family, first > 0 and last > 0)
        if not is_allowed:
            raise Undefined(f"there is no {self.family} law with these parameters")

    def is_same(self, other: Marginal) -> bool:
        """Two balls count as the same if one computation gave both."""
        pairs = zip(self.parameters, other.parameters, strict=False)
        return self.family == other.family and all(a == b or str(a) == str(b) for a, b in pairs)

    def has_moment(self, order: int) -> bool:
        if self.family not in ("t", "F"):
            return True
        return bool(self.parameters[-1] > order * (2 if self.family == "F" else 1))

    def moments(self, highest: int) -> list[Real]:
        if not self.has_moment(highest):
            raise Undefined(f"the {self.family} law has no moment of order {highest} here")
        return raw_moments(self.family, self.parameters, highest)

    def binomial_moments(self, highest: int) -> list[Real]:
        """The means of (X choose k)."""
        raw, falling, found = self.moments(highest), [1], []
        for k in range(highest + 1):
            found.append(sum(c * moment for c, moment in zip(falling, raw, strict=False)) / factorial(k))
            falling = [a - k * b for a, b in zip([0, *falling], [*falling, 0], strict=True)]
        return found

    def masses(self) -> list[tuple[int, Rational]]:
        """Of a binomial law, each value that it can take with its probability."""
        n, p = self.parameters
        if type(n) is ball or type(p) is ball:
            raise Inexact("a finite law needs rational parameters")
        if n.q != 1 or n < 0:
            raise Undefined("the number of trials is not a whole number")
        if (n := int(n)) > _MAX_TRIALS:
            raise OverBudget("a binomial law has too many trials")
        return [(k, mass) for k in range(n + 1) if (mass := comb(n, k) * p**k * (1 - p) ** (n - k))]

    def points(self) -> list[Real]:
        """Values that it takes: near both ends of its range, and generic ones."""
        shares = [rational(k, 10_007) for k in (3_461, 1, 10_006, 8_209)]
        match self.family, self.parameters:
            case "Poisson", _:
                return [rational(k) for k in (2, 0, 1, 3, 17)]
            case "uniform", (a, b):
                return [a + (b - a) * share for share in shares]
            case "beta", _:
                return shares
            case "gamma" | "F", _:
                return [share / (1 - share) for share in shares]
        return [1 / (1 - share) - 1 / share for share in shares]

    def cdf(self, at: Real) -> Real:
        """P(X ≤ at), of a continuous law."""
        x = ball(at)
        match self.family, [ball(each) for each in self.parameters]:
            case "normal", (mean, variance):
                return ((mean - x) / (2 * variance).sqrt()).erfc() / 2
            case "uniform", (a, b):
                return ((x - a) / (b - a)).max(0).min(1)
            case "Laplace", (location, scale):
                return (1 + (x - location).sgn() * (1 - (-abs(x - location) / scale).exp())) / 2
            case "t", (df,):
                return (1 + x.sgn() * (x * x / (df + x * x)).beta_lower(0.5, df / 2, regularized=1)) / 2
            case _ if x <= 0:
                return ball(0)
            case "gamma", (shape, rate):
                return (rate * x).gamma_lower(shape, regularized=1)
            case "beta", (a, b):
                return ball(1) if x >= 1 else x.beta_lower(a, b, regularized=1)
            case "F", (p, q):
                return (p * x / (p * x + q)).beta_lower(p / 2, q / 2, regularized=1)
        raise Inexact(f"the {self.family} law is not continuous")
