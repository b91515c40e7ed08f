"""The benchmark claims, written once for any setting that has the symbols and the operators.

A claim maps a setting `s` to its two sides. `s.E` and `s.Var` take a function of the noise.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

Function = Callable[[Any], Any]


class Setting(ABC):
    """X is n×d, and R and V are symmetric. X has full rank unless the claim is in `ANY_RANK`."""

    n: Any
    d: Any
    sigma: Any
    lam: Any

    def __init__(self) -> None:
        n, d = self.n, self.d
        self.X, self.Z, self.C = self.matrix("X", n, d), self.matrix("Z", d, n), self.matrix("C", d, d)
        self.A, self.B, self.D = (self.matrix(name, n, n) for name in "ABD")
        self.R, self.V = self.symmetric("R", n), self.symmetric("V", d)
        self.u, self.v, self.eps = (self.matrix(name, n, 1) for name in ("u", "v", "eps"))
        self.theta, self.star = (self.matrix(name, d, 1) for name in ("theta", "star"))
        self.In, self.Id = self.eye(n), self.eye(d)

    @abstractmethod
    def matrix(self, name: str, rows: Any, cols: Any) -> Any: ...
    @abstractmethod
    def symmetric(self, name: str, size: Any) -> Any: ...
    @abstractmethod
    def eye(self, size: Any) -> Any: ...
    @abstractmethod
    def inv(self, of: Any) -> Any: ...
    @abstractmethod
    def pinv(self, of: Any) -> Any: ...
    @abstractmethod
    def root(self, of: Any) -> Any: ...
    @abstractmethod
    def tr(self, of: Any) -> Any: ...
    @abstractmethod
    def det(self, of: Any) -> Any: ...
    @abstractmethod
    def log(self, of: Any) -> Any: ...
    @abstractmethod
    def dot(self, left: Any, right: Any) -> Any: ...
    @abstractmethod
    def gradient(self, of: Function, at: Any) -> Any: ...
    @abstractmethod
    def E(self, of: Function) -> Any: ...
    @abstractmethod
    def Var(self, of: Function, *, gaussian: bool = False) -> Any:
        """The noise is centred with covariance σ²I, or else standard normal."""

    def square(self, vector: Any, weight: Any = None) -> Any:
        return self.dot(vector, vector if weight is None else weight @ vector)

    @cached_property
    def gram_inverse(self) -> Any:
        return self.inv(self.X.T @ self.X)

    @cached_property
    def S(self) -> Any:
        return self.X.T @ self.X / self.n

    @cached_property
    def S_inverse(self) -> Any:
        return self.inv(self.S)

    @cached_property
    def P(self) -> Any:
        return self.X @ self.gram_inverse @ self.X.T

    @cached_property
    def G(self) -> Any:
        return self.inv(self.X.T @ self.X + self.lam * self.Id)

    def y(self, eps: Any) -> Any:
        return self.X @ self.star + eps

    def fit(self, eps: Any) -> Any:
        return self.gram_inverse @ self.X.T @ self.y(eps)

    def excess(self, eps: Any) -> Any:
        return self.square(self.fit(eps) - self.star, self.S)


def _woodbury(s: Setting) -> tuple[Any, Any]:
    Ai = s.inv(s.A)
    return s.inv(s.A + s.X @ s.C @ s.Z), Ai - Ai @ s.X @ s.inv(s.inv(s.C) + s.Z @ Ai @ s.X) @ s.Z @ Ai


def _sherman_morrison(s: Setting) -> tuple[Any, Any]:
    Ai = s.inv(s.A)
    return s.inv(s.A + s.u @ s.v.T), Ai - Ai @ s.u @ s.v.T @ Ai / (1 + s.dot(s.v, Ai @ s.u))


def _joseph(s: Setting) -> tuple[Any, Any]:
    K = s.V @ s.X.T @ s.inv(s.X @ s.V @ s.X.T + s.R)
    J = s.Id - K @ s.X
    return J @ s.V @ J.T + K @ s.R @ K.T, J @ s.V


CLAIMS: dict[str, Callable[[Setting], tuple[Any, Any]]] = {
    "L1": lambda s: (s.fit(s.eps), s.star + s.S_inverse @ s.X.T @ s.eps / s.n),
    "L2": lambda s: (s.P @ s.P, s.P),
    "L3": lambda s: (s.tr(s.P), s.d),
    "L4": lambda s: (s.tr((s.P - s.In) @ (s.P - s.In).T), s.n - s.d),
    "L5": lambda s: (s.square(s.X.T @ s.eps, s.S_inverse), s.tr(s.eps @ s.eps.T @ s.X @ s.S_inverse @ s.X.T)),
    "L6": lambda s: (s.E(s.fit), s.star),
    "L7": lambda s: (s.Var(s.fit), s.sigma**2 / s.n * s.S_inverse),
    "L8": lambda s: (
        s.E(lambda e: s.square(s.y(e) - s.X @ s.theta) / s.n),
        s.square(s.star - s.theta, s.S) + s.sigma**2,
    ),
    "L9": lambda s: (s.excess(s.eps), s.square(s.X.T @ s.eps, s.S_inverse) / s.n**2),
    "L10": lambda s: (s.E(s.excess), s.sigma**2 * s.d / s.n),
    "L11": lambda s: (s.E(lambda e: s.square(s.y(e) - s.X @ s.fit(e)) / s.n), s.sigma**2 * (s.n - s.d) / s.n),
    "L12": lambda s: (
        s.gradient(lambda theta: s.square(s.u - s.X @ theta) / s.n, s.theta),
        2 * s.X.T @ (s.X @ s.theta - s.u) / s.n,
    ),
    "L13": lambda s: (s.X.T @ s.P @ s.u, s.X.T @ s.u),
    "L14": lambda s: (s.square(s.root(s.S) @ s.theta), s.square(s.X @ s.theta) / s.n),
    "H1": lambda s: (s.G @ s.X.T, s.X.T @ s.inv(s.X @ s.X.T + s.lam * s.In)),
    "H2": _woodbury,
    "H3": _sherman_morrison,
    "H4": lambda s: (s.E(lambda e: s.G @ s.X.T @ s.y(e) - s.star), -s.lam * s.G @ s.star),
    "H5": _joseph,
    "H6": lambda s: (s.pinv(s.X), s.pinv(s.X.T @ s.X) @ s.X.T),
    "H7": lambda s: (s.Var(lambda g: s.square(g, s.R), gaussian=True), 2 * s.tr(s.R @ s.R)),
    "H8": lambda s: (s.det(s.In + s.X @ s.Z), s.det(s.Id + s.Z @ s.X)),
    "H9": lambda s: (s.gradient(lambda C: s.log(s.det(C)), s.C), s.inv(s.C).T),
    "H10": lambda s: (s.tr(s.X @ s.G @ s.X.T), s.d - s.lam * s.tr(s.G)),
    "F1": lambda s: (s.P, s.In),
    "F2": lambda s: (s.tr(s.A @ s.B @ s.D), s.tr(s.B @ s.A @ s.D)),
    "F3": lambda s: (s.E(s.excess), s.sigma**2 * s.d / (s.n + 1)),
    "F4": lambda s: (s.Var(lambda e: s.square(e, s.R)), 2 * s.sigma**4 * s.tr(s.R @ s.R)),
    "F5": lambda s: (s.root(s.R @ s.R), s.R),
    "F6": lambda s: (s.pinv(s.X) @ s.X, s.Id),
}
ANY_RANK = ("L12", "H1", "H2", "H4", "H5", "H6", "H8", "H10", "F6")
