"""SymPy twice: its matrix expressions with coaching, and explicit 3×2 matrices of symbols."""

from __future__ import annotations

from itertools import product
from typing import Any

import sympy as sp

from benchmarks.alternatives.claims import CLAIMS, Function, Setting


class _Symbolic(Setting):
    sigma, lam = sp.symbols("sigma lambda", positive=True)

    def log(self, of: Any) -> Any:
        return sp.log(of)

    def root(self, of: Any) -> Any:
        return of**sp.S.Half

    def dot(self, left: Any, right: Any) -> Any:
        return self.tr(left.T @ right)


class Coached(_Symbolic):
    """We do by hand what SymPy does not: linearity and cycling of traces, symmetry, and E[εεᵀ] = σ²I."""

    n, d = sp.symbols("n d", positive=True, integer=True)

    def matrix(self, name: str, rows: Any, cols: Any) -> Any:
        return sp.MatrixSymbol(name, rows, cols)

    def symmetric(self, name: str, size: Any) -> Any:
        return self.matrix(name, size, size)

    def eye(self, size: Any) -> Any:
        return sp.Identity(size)

    def inv(self, of: Any) -> Any:
        scale, matrix = of.as_coeff_mmul()
        return matrix.doit().inverse() / scale

    def pinv(self, of: Any) -> Any:
        raise NotImplementedError("matrix expressions have no pseudo-inverse")

    def tr(self, of: Any) -> Any:
        return sum((scale * self._cycled(word) for scale, word in self._words(of)), sp.S.Zero)

    def det(self, of: Any) -> Any:
        return sp.Determinant(of)

    def gradient(self, of: Function, at: Any) -> Any:
        """Term by term, since SymPy gets the derivative of a sum of traces wrong."""
        parts = (term.as_independent(at, as_Add=False) for term in sp.Add.make_args(sp.expand(of(at))))
        return sp.MatAdd(*(scale * part.diff(at) for scale, part in parts if part != 1))

    def E(self, of: Function) -> Any:
        value = of(self.eps)
        if isinstance(value, sp.MatrixExpr):  # it is affine in the noise
            return of(sp.ZeroMatrix(self.n, 1))
        return value.replace(sp.Trace, self._mean_of_trace)

    def Var(self, of: Function, *, gaussian: bool = False) -> Any:
        value = of(self.eps)
        if not isinstance(value, sp.MatrixExpr):
            raise NotImplementedError("the variance of a quadratic form is the very thing to be shown")
        ((scale, word),) = self._words(value - self.E(of))
        gain = sp.MatMul(*word[:-1]).doit()
        return (self.sigma * scale) ** 2 * gain @ gain.T

    def is_zero(self, difference: Any) -> bool:
        if not isinstance(difference, sp.MatrixExpr):
            return bool(sp.expand(difference) == 0 or sp.simplify(difference) == 0)
        rest = (scale * sp.MatMul(*word) for scale, word in self._words(difference))
        return bool(sp.simplify(sp.MatAdd(sp.ZeroMatrix(*difference.shape), *rest).doit()).is_ZeroMatrix)

    def _words(self, of: Any) -> list[tuple[Any, tuple[Any, ...]]]:
        expanded = of.doit().expand().xreplace({self.R.T: self.R, self.V.T: self.V}).doit()
        terms = expanded.args if isinstance(expanded, sp.MatAdd) else [expanded]
        products = (term if term.is_MatMul else sp.MatMul(term) for term in terms if not term.is_ZeroMatrix)
        pairs = (term.as_coeff_matrices() for term in products)
        return [(scale, sum(map(self._letters, word), ())) for scale, word in pairs]

    def _letters(self, factor: Any) -> tuple[Any, ...]:
        """SymPy writes PP as P², and then cancels nothing inside it."""
        if isinstance(factor, sp.MatPow) and factor.exp.is_Integer and factor.exp > 0:
            return sp.MatMul.make_args(factor.base) * int(factor.exp)
        return (factor,)

    def _cycled(self, word: tuple[Any, ...]) -> Any:
        """The simplest of the trace's rotations and their transposes."""
        turns = [sp.MatMul(*word[k:], *word[:k]).doit() for k in range(len(word))]
        return sp.Trace(
            min([*turns, *(turn.T for turn in turns)], key=lambda m: (len(str(m)), str(m)))
        ).doit()

    def _mean_of_trace(self, of: Any) -> Any:
        ((scale, word),) = self._words(of)
        if not of.has(self.eps):
            return sp.Trace(of)
        for turn in (word[k:] + word[:k] for k in range(len(word))):
            if turn[:2] == (self.eps, self.eps.T):
                return scale * self.sigma**2 * self.tr(sp.MatMul(self.In, *turn[2:]))
        return sp.S.Zero


class Explicit(_Symbolic):
    """Entries are rational functions, so a verdict is exact, but only for n = 3, d = 2 and generic values."""

    n, d = sp.Integer(3), sp.Integer(2)

    def matrix(self, name: str, rows: Any, cols: Any) -> Any:
        return sp.Matrix(rows, cols, lambda i, j: sp.Symbol(f"{name}{i}{j}", real=True))

    def symmetric(self, name: str, size: Any) -> Any:
        return sp.Matrix(size, size, lambda i, j: sp.Symbol(f"{name}{min(i, j)}{max(i, j)}", real=True))

    def eye(self, size: Any) -> Any:
        return sp.eye(size)

    def inv(self, of: Any) -> Any:
        return of.adjugate(method="laplace") / self.det(of)

    def pinv(self, of: Any) -> Any:
        return self.inv(of) if of.is_square else self.inv(of.T @ of) @ of.T

    def root(self, of: Any) -> Any:
        if of.rows != 2:
            return super().root(of)
        middle = sp.sqrt(sp.expand(self.det(of)))
        return (of + middle * sp.eye(2)) / sp.sqrt(of.trace() + 2 * middle)

    def tr(self, of: Any) -> Any:
        return of.trace()

    def det(self, of: Any) -> Any:
        return of.det(method="laplace")

    def gradient(self, of: Function, at: Any) -> Any:
        return at.applyfunc(of(at).diff)

    def E(self, of: Function) -> Any:
        return self._mean(of(self.eps), gaussian=False)

    def Var(self, of: Function, *, gaussian: bool = False) -> Any:
        centred = of(self.eps) - self._mean(of(self.eps), gaussian)
        return self._mean(centred @ centred.T if isinstance(centred, sp.MatrixBase) else centred**2, gaussian)

    def is_zero(self, difference: Any) -> bool:
        """Over one denominator, then expanded in sparse polynomials: far quicker than `simplify`."""
        for entry in difference if isinstance(difference, sp.MatrixBase) else [difference]:
            numerator = sp.together(entry).as_numer_denom()[0]
            if numerator.free_symbols and numerator.is_polynomial():
                numerator = sp.ring(sorted(numerator.free_symbols, key=str), sp.QQ)[0].from_expr(numerator)
            else:
                numerator = sp.expand(numerator)
            if numerator != 0:
                return False
        return True

    def _mean(self, value: Any, gaussian: bool) -> Any:
        """By Taylor's formula in the noise, which leaves the coefficients unexpanded."""
        at_zero = dict.fromkeys(self.eps, 0)
        mean, layer = value.xreplace(at_zero), {(0, 0, 0): value}
        while layer := self._derivatives(layer):
            for powers, derivative in layer.items():
                weight = self._moment(powers, gaussian) / sp.prod(map(sp.factorial, powers))
                mean += weight * derivative.xreplace(at_zero)
        return mean

    def _derivatives(self, layer: dict[tuple[int, ...], Any]) -> dict[tuple[int, ...], Any]:
        deeper: dict[tuple[int, ...], Any] = {}
        for (powers, value), k in product(layer.items(), range(3)):
            raised = tuple(power + (k == at) for at, power in enumerate(powers))
            if raised not in deeper and value.has(self.eps[k]):
                deeper[raised] = value.diff(self.eps[k])
        return deeper

    def _moment(self, powers: tuple[int, ...], gaussian: bool) -> Any:
        if gaussian:
            return sp.prod(0 if power % 2 else sp.factorial2(power - 1) for power in powers)
        if sum(powers) > 2:
            return sp.Symbol(f"moment{powers}")
        return self.sigma**2 if 2 in powers else sp.S.Zero


def coached(name: str) -> str:
    """It can show a claim, but never refute one."""
    setting = Coached()
    try:
        left, right = CLAIMS[name](setting)
        return "true" if setting.is_zero(left - right) else "undecided"
    except (NotImplementedError, TypeError, ValueError):
        return "undecided"


def explicit(name: str) -> str:
    setting = Explicit()
    left, right = CLAIMS[name](setting)
    return "true" if setting.is_zero(left - right) else "false"
