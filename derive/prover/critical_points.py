"""Guesses at the best point of an optimum. They are not trusted: a rule of the kernel must confirm one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import sympy

from derive import language as L
from derive.language import Claim, Statement, Term
from derive.prover.engine.budget import Exhausted

Simplifier = Callable[[Term, tuple[Statement, ...]], Term]
_MOST_PARTS = 60  # of a slope that SymPy is given


def candidates(optimum: L.Optimum, claim: Claim, simplified: Simplifier) -> Iterator[Term]:
    """The likeliest first."""
    seen: set[Term] = set()
    sources = (_in_use, _of_one_variable, _of_quadratic, _on_boundary, _written)
    for source in sources:
        with suppress(L.LanguageError, Exhausted):
            for point in source(optimum, claim, simplified):
                is_apart = optimum.variable.shape == point.shape and not L.outer_optima(point)
                if is_apart and point not in seen:
                    seen.add(point)
                    yield point


def _in_use(optimum: L.Optimum, claim: Claim, simplified: Simplifier) -> Iterator[Term]:
    """The arbitrary points of the optima that have been removed, and the arguments of the same function."""
    yield from (
        each for each in L.free_symbols(claim.statement, *claim.given) if each.tag.startswith("bound")
    )
    called = {part.function for part in optimum.parts if isinstance(part, L.Application)}
    for part in claim.statement.parts:
        if isinstance(part, L.Call | L.Application):
            is_same = isinstance(part, L.Call) or part.function in called
            free = {*L.free_symbols(claim.statement)}.issuperset(L.free_symbols(*part.arguments))
            if is_same and free and getattr(claim.statement, "is_order", False):
                yield from map(claim.unfold, part.arguments)


def _written(optimum: L.Optimum, claim: Claim, simplified: Simplifier) -> Iterator[Term]:
    yield from L.free_symbols(claim.statement)
    yield L.zeros(optimum.variable.shape)


def _derivative(
    kind: type[L.Derivative], of: Term, x: L.Symbol, claim: Claim, simplified: Simplifier
) -> Term:
    """What the statements say of a free symbol of the same name does not hold of the variable."""
    u = L.fresh(x, of, *claim.given)
    return L.substitute(simplified(kind(L.substitute(of, {x: u}), u), claim.given), {u: x})


def _of_quadratic(optimum: L.Optimum, claim: Claim, simplified: Simplifier) -> Iterator[Term]:
    """Where the gradient Hx + g vanishes, or is normal to the one constraint Ax = b."""
    x, origin = optimum.variable, {optimum.variable: L.zeros(optimum.variable.shape)}
    if not x.shape.is_column or x in L.free_symbols(
        h := _derivative(L.Hessian, optimum.cost, x, claim, simplified)
    ):
        return
    g = simplified(
        L.substitute(_derivative(L.Gradient, optimum.cost, x, claim, simplified), origin), claim.given
    )
    inverse = L.PseudoInverse(h)
    free = -(inverse * g)
    if not any(getattr(each, "sign", "") == "=" for each in optimum.where) and h is not L.zeros(h.shape):
        yield free
    for constraint in optimum.where[:1]:
        if not isinstance(constraint, L.Relation) or not constraint.lhs.shape.is_column:
            continue
        gap = constraint.lhs - constraint.rhs
        if x not in L.free_symbols(a := _derivative(L.Jacobian, gap, x, claim, simplified)):
            missed = L.substitute(gap, {x: free})
            yield free - L.Product((inverse, a.T, L.PseudoInverse(L.Product((a, inverse, a.T))), missed))


def _on_boundary(optimum: L.Optimum, claim: Claim, simplified: Simplifier) -> Iterator[Term]:
    """The ends of a range, and the point of a ball or an ellipsoid at which a linear objective is best."""
    x = optimum.variable
    for constraint in (each for each in optimum.where if isinstance(each, L.Relation)):
        for side, bound in ((constraint.lhs, constraint.rhs), (constraint.rhs, constraint.lhs)):
            if x in L.free_symbols(bound):
                continue
            if side is x:
                yield bound
            elif x not in L.free_symbols(g := _derivative(L.Gradient, optimum.cost, x, claim, simplified)):
                if side is L.Norm(x):
                    yield -(bound * L.PseudoInverse(L.Norm(g)) * g)
                    continue
                square, radius = (side.of, bound) if isinstance(side, L.Root) else (side, L.Root(bound))
                along = L.PseudoInverse(_derivative(L.Hessian, square / 2, x, claim, simplified)) * g
                if x not in L.free_symbols(along):
                    yield -(radius * L.PseudoInverse(L.Root(L.Inner(g, along))) * along)


def _of_one_variable(optimum: L.Optimum, claim: Claim, simplified: Simplifier) -> Iterator[Term]:
    """The zeros of a slope that is linear or quadratic, once cleared, in x, in eˣ or in log x."""
    if not optimum.variable.shape.is_scalar:
        return
    scalars = _Scalars(optimum.variable)
    slope = scalars.of(_derivative(L.Gradient, optimum.cost, optimum.variable, claim, simplified))
    top, x, t = sympy.numer(sympy.together(slope)), scalars.x, sympy.Dummy()
    for factor, _ in sympy.factor_list(top)[1]:
        for atom in factor.atoms(sympy.exp, sympy.log) or [x]:
            line = factor.subs(atom, t)
            if line.has(x) or not line.is_polynomial(t) or sympy.degree(line, t) not in (1, 2):
                continue
            for root in sympy.roots(line, t):
                inside = x if atom is x else atom.args[0]
                value = root if atom is x else (sympy.exp if atom.func is sympy.log else sympy.log)(root)
                is_affine = inside.is_polynomial(x) and sympy.degree(inside, x) == 1
                if is_affine and (root != 0 or atom.func is not sympy.exp):
                    with suppress(L.Unsupported):
                        yield scalars.term((value - inside.subs(x, 0)) / inside.diff(x))


def slope_ratio(optimum: L.Optimum, point: Term, claim: Claim, simplified: Simplifier) -> Term | None:
    """W with ∇f(x) = W(x − c), for a scalar or a matrix x in which it has a plain form."""
    x = optimum.variable
    with suppress(L.LanguageError):
        if not x.shape.is_column:  # as for ‖Y − XB‖², whose gradient is affine in each column
            slope = _derivative(L.Gradient, optimum.cost, x, claim, simplified)
            ends = (L.identity(x.shape.rows), L.zeros(L.Shape(x.shape.rows, x.shape.rows)))
            terms = slope.terms if isinstance(slope, L.Sum) else (slope,)
            return L.Sum((ends[1], *(L.replace(each, {x: ends[0]}) for each in terms if x in each.parts)))
        if x.shape.is_scalar:
            scalars = _Scalars(x)
            slope = scalars.of(_derivative(L.Gradient, optimum.cost, x, claim, simplified))
            gap = sympy.together(scalars.x - scalars.of(simplified(point, claim.given)))
            ratio = sympy.factor(slope / gap)
            if not sympy.gcd(sympy.denom(ratio), sympy.numer(gap)).has(scalars.x) or gap == scalars.x:
                return scalars.term(ratio)
    return None


class _Scalars:
    """Scalar terms as SymPy's rational functions, with a letter for each part that is no arithmetic."""

    def __init__(self, variable: L.Symbol) -> None:
        self._variable, self._parts = variable, dict[Any, Term]()
        self._letter = cache(self._new_letter)
        self.x = self._letter(variable)

    def _new_letter(self, part: Term) -> Any:
        self._parts[letter := sympy.Symbol(f"x{len(self._parts)}")] = part
        return letter

    def of(self, term: Term) -> Any:
        if len(term.parts) > _MOST_PARTS:
            raise L.TooLarge("the slope is too long to solve")
        moves = self._variable in L.free_symbols(term)
        match term:
            case L.Number(value):
                return sympy.Rational(value.numerator, value.denominator)
            case L.Sum(parts) | L.Product(parts) if all(each.shape.is_scalar for each in parts):
                return (sympy.Add if isinstance(term, L.Sum) else sympy.Mul)(*map(self.of, parts))
            case L.Negative(of):
                return -self.of(of)
            case L.Quotient(top, bottom):
                return self.of(top) / self.of(bottom)
            case L.Inverse(of) | L.PseudoInverse(of):
                return 1 / self.of(of)
            case L.Power(base, exponent) if (n := L.constant_value(exponent)) in range(-6, 7):
                return self.of(base) ** int(n or 0)
            case L.Exp(of) | L.Log(of) if moves:
                return (sympy.exp if isinstance(term, L.Exp) else sympy.log)(self.of(of))
        if moves and term is not self._variable:
            raise L.Unsupported("the slope is no rational function")
        return self._letter(term)

    def term(self, value: Any) -> Term:
        if value in self._parts:
            return self._parts[value]
        if value.is_Rational:
            return L.Number(value)
        for factor in value.args if value.is_Mul else ():
            base, exponent = factor.as_base_exp()
            if exponent == -1 and base.is_Add and base.subs(self.x, 0).is_negative:  # 1 − p, and not p − 1
                return L.Quotient(self.term(-value / factor), self.term(-base))
        if value.is_Pow and value.exp.is_Rational:
            power = (
                self.term(value.base) ** L.Number(abs(value.exp))
                if value.exp != -1
                else self.term(value.base)
            )
            return L.Inverse(power) if value.exp < 0 else power
        parts = tuple(map(self.term, value.args))
        if value.is_Add or value.is_Mul:
            return L.Sum(parts) if value.is_Add else L.Product(parts)
        if value.func in (sympy.exp, sympy.log):
            return L.Exp(*parts) if value.func is sympy.exp else L.Log(*parts)
        raise L.Unsupported(f"{value} is no real term")
