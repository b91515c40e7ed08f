"""The value of an integral. Its body is evaluated once, to formulas in the variable."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from derive import language as L
from derive.session import owned
from verify.budget import Priced, priced
from verify.numeric.errors import Inexact, OverBudget
from verify.numeric.evaluation.indicators import STEP
from verify.numeric.evaluation.scope import Scope
from verify.numeric.integration.closed_forms import closed_form
from verify.numeric.integration.formulas import Expression, Formulas, Grid, exact
from verify.numeric.integration.quadrature import integrate, value_of
from verify.numeric.numbers.arithmetic import ScalarFunction, Value
from verify.numeric.numbers.exact import EXACT, from_entries

_MAX_SIZE = 12  # of an array under an integral, where each entry is a formula
_constants: Callable[[], dict[L.Integral, Priced[Value]]] = owned(dict)  # the same in every example


class _Integrands(Formulas):
    """Each integral within one outermost integral has variables of its own."""

    def __init__(self, sizes: Mapping[L.Integral, int]) -> None:
        self.variables: dict[L.Integral, range] = {}
        taken = 0
        for integral, size in sizes.items():
            self.variables[integral], taken = range(taken, taken + size), taken + size
        super().__init__(taken)

    def apply(self, function: ScalarFunction, a: Grid) -> Grid:
        if function is not STEP:
            return super().apply(function, a)
        ((of,),) = a
        return [[Expression("step", (of,)) if of.number is None else self.scalar(int(of.number > 0))]]


class _Inside(Scope):
    """Where formulas begin: what holds no variable of integration is computed exactly, outside."""

    __slots__ = ()

    def __getitem__(self, term: L.Term) -> Value:
        if term not in self.values and self.parent is not None:
            self.values[term] = self.arithmetic.constant(self.parent[term])
        return self.values[term]


def integral(scope: Scope, term: L.Integral) -> Value:
    if isinstance(scope.arithmetic, _Integrands):
        return _as_formulas(scope, scope.arithmetic, term)
    if scope.arithmetic is not EXACT:
        raise Inexact("an integral is evaluated only in exact arithmetic, and not under a derivative")
    known = {} if L.free_variables(term) or L.dimensions_of(term) else _constants()
    if term not in known:
        known[term] = priced(lambda: _outermost(scope, term))
    return known[term].bought()


def _outermost(scope: Scope, term: L.Integral) -> Value:
    if any(max(scope.space.shape(part)) > _MAX_SIZE for part in term.parts if isinstance(part, L.Symbol)):
        raise OverBudget("an integrand is too large")
    integrals = (part for part in term.parts if isinstance(part, L.Integral))
    arithmetic = _Integrands({each: scope.space.shape(each.variable)[0] for each in integrals})
    formulas = _as_formulas(_Inside(scope.space, arithmetic, {}, scope), arithmetic, term)
    return from_entries([[value_of(entry) for entry in row] for row in formulas])


def _as_formulas(scope: Scope, arithmetic: _Integrands, term: L.Integral) -> Grid:
    variables = arithmetic.variables[term]
    point = [[exact(arithmetic.ring.gen(k))] for k in variables]
    limits = [None if limit is None else scope[limit][0][0] for limit in (term.lower, term.upper)]
    outer = frozenset[int]().union(*(limit.variables for limit in limits if limit))

    def of_entry(body: Expression) -> Expression:
        if (known := closed_form(arithmetic, body, variables, *limits)) is not None:
            return known
        if variables[1:] or outer or not body.variables <= {*variables}:
            raise Inexact("in more than one variable, only normal and elementary integrals have a value")
        ends = (limit and value_of(limit) for limit in limits)
        return arithmetic.scalar(integrate(arithmetic, body, variables[0], *ends))

    return [list(map(of_entry, row)) for row in scope.bind({term.variable: point})[term.body]]
