"""Proofs about optima: which point is best, and which test shows it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, reduce
from itertools import islice, product
from operator import mul

from derive import language as L
from derive.kernel import Reduction, Rejected, open_optima, polarity, subgoals
from derive.language import Claim, Term
from derive.prover.critical_points import Simplifier, candidates, slope_ratio
from derive.prover.worked_numbers import Prover

_MOST_POINTS = 4
_ONE, _SQUARE, _LOGARITHM = L.number(1), L.number(2), L.number(0)

_Rule = tuple[str, tuple[Term, ...]]


def applies(claim: Claim) -> bool:
    return bool(L.outer_optima(claim.statement))


def by_rules(claim: Claim, prove: Prover, simplified: Simplifier) -> Reduction | None:
    """Remove one optimum. The others remain in the claims that are left."""
    with suppress(L.LanguageError):
        for rule, arguments in _rules(claim, simplified):
            if found := _reduced(claim, rule, arguments, prove):
                return found
    return None


def solved(optimum: L.Optimum, claim: Claim, prove: Prover, simplified: Simplifier) -> Term | None:
    """A closed form of an unfolded optimum that can be proved under the statements of the claim."""
    for point in islice(candidates(optimum, claim, simplified), _MOST_POINTS):
        is_point = isinstance(optimum, L.Optimiser)
        value = point if is_point else L.substitute(optimum.body, {optimum.variable: point})
        equation = Claim(L.relation(optimum, "=", value), claim.given)
        if any(_reduced(equation, *rule, prove) for rule in _tests(optimum, point, equation, simplified)):
            return value
    return None


def _reduced(claim: Claim, rule: str, arguments: tuple[Term, ...], prove: Prover) -> Reduction | None:
    """Equations go first: they fail quickly at a wrong point, where an inequality would spend the budget."""
    with suppress(L.LanguageError, Rejected):
        goals = subgoals(claim, rule, arguments)
        order = sorted(goals, key=lambda goal: (applies(goal), getattr(goal.statement, "sign", "") != "="))
        if all(prove(goal) for goal in order):
            return Reduction(rule, arguments, tuple(filter(None, map(prove, goals))))
    return None


def _rules(claim: Claim, simplified: Simplifier) -> Iterator[_Rule]:
    step = claim.unfold(claim.statement)
    if not (optima := open_optima(step)) or not isinstance(step, L.Relation):
        return
    left, right = step.lhs, step.rhs
    if step.sign == "=" and isinstance(left, L.Optimiser) and isinstance(right, L.Optimiser):
        yield from _increasing_maps(left, right)
    sides = {each: polarity(step, each) * each.sense for each in optima if not isinstance(each, L.Optimiser)}
    if universal := [each for each, side in sides.items() if side > 0 and not step.is_strict]:
        yield "optimum_bound", (universal[0],)
        return
    optimum = optima[0]
    if step.sign == "=" and sides and (optima[1:] or L.outer_optima(optimum.body)):
        yield "antisymmetry", ()
    stated = [other for side, other in ((left, right), (right, left)) if side is optimum and not sides]
    if stated and not L.outer_optima(stated[0]):
        yield from _tests(optimum, stated[0], claim, simplified)
        return
    for point in islice(candidates(optimum, claim, simplified), _MOST_POINTS):
        if sides.get(optimum, 0) < 0:
            yield "optimum_bound", (optimum, point)
        else:
            yield from _tests(optimum, point, claim, simplified)


def _tests(optimum: L.Optimum, point: Term, claim: Claim, simplified: Simplifier) -> Iterator[_Rule]:
    variable, body = optimum.variable, optimum.body
    moving = [part for part in body.parts if variable in L.free_symbols(part)]
    is_point, is_smooth = isinstance(optimum, L.Optimiser), all(map(L.is_smooth, moving))
    if is_point and (inner := _under_increasing_map(body, variable)):
        other = type(optimum)(inner[0], variable, optimum.where)
        yield "same_optimisers", (optimum, claim.unfold(other), _ONE, _ONE, inner[1], _ONE)
    if is_smooth and (weight := slope_ratio(optimum, point, claim, simplified)) is not None:
        yield "first_order_test", (optimum, point, weight)
    if is_smooth and variable.shape.is_column:
        yield "second_order_test", (optimum, point)
    if not is_point:
        yield "global_optimum", (optimum, point)
        return
    curvatures = (*islice(_weights(optimum.cost, variable, only_squares=True), 2), L.number(Fraction(1, 2)))
    yield from (("global_optimum", (optimum, point, m)) for m in dict.fromkeys(curvatures))


def _under_increasing_map(body: Term, variable: L.Symbol) -> tuple[Term, Term] | None:
    """A norm is simpler squared, and a likelihood as its logarithm."""
    if isinstance(body, L.Norm | L.Root):
        return (body**2 if isinstance(body, L.Norm) else body.of), _SQUARE
    return (_logarithm(body, variable), _LOGARITHM) if _is_likelihood(body, variable) else None


def _is_likelihood(term: Term, variable: L.Symbol) -> bool:
    match term:
        case _ if variable not in L.free_symbols(term):
            return False
        case L.Product(factors):
            return any(_is_likelihood(each, variable) for each in factors)
        case L.Power(_, exponent):
            return L.constant_value(exponent) is None
    return isinstance(term, L.Exp | L.IndexedProduct)


def _logarithm(term: Term, variable: L.Symbol) -> Term:
    """Up to a constant."""
    match term:
        case L.Product(factors) if all(each.shape.is_scalar for each in factors):
            return L.Sum(tuple(_logarithm(f, variable) for f in factors if variable in L.free_symbols(f)))
        case L.Power(base, exponent):
            return exponent * _logarithm(base, variable)
        case L.Inverse(of):
            return -_logarithm(of, variable)
        case L.Root(of):
            return _logarithm(of, variable) / 2
        case L.IndexedProduct(body, index):
            return L.IndexedSum(_logarithm(body, variable), index)
    return term.of if isinstance(term, L.Exp) else L.Log(term)


def _increasing_maps(left: L.Optimiser, right: L.Optimiser) -> Iterator[_Rule]:
    @cache
    def mapped(each: L.Optimiser) -> list[tuple[Term, list[Term]]]:
        """Each power that may suit the objective, with the weights of the terms after it."""
        body, variable = each.body, each.variable
        forms = [
            (_ONE, body),
            *((power, of) for of, power in filter(None, [_under_increasing_map(body, variable)])),
        ]
        forms += [(_LOGARITHM, L.Log(body))] * (len(forms) == 1)
        return [(power, [*_weights(of if each.sense > 0 else -of, variable)]) for power, of in forms]

    for (p, ours), (q, theirs) in product(mapped(left), mapped(right)):
        if _ONE in (p, q) or (p is q and _is_likelihood(left.body, left.variable)):
            for a, b in dict.fromkeys([*product(theirs[:3], ours[:1]), (_ONE, _ONE)]):
                yield "same_optimisers", (left, right, a, b, p, q)


def _weights(term: Term, variable: L.Symbol, *, only_squares: bool = False) -> Iterator[Term]:
    """The fixed scalar factor of each summand that holds the variable."""

    def visit(part: Term, factors: tuple[Term, ...]) -> Iterator[Term]:
        match part:
            case _ if variable not in L.free_symbols(part):
                return
            case L.Sum(terms):
                yield from (weight for each in terms for weight in visit(each, factors))
            case L.Negative(of):
                yield from visit(of, (L.number(-1), *factors))
            case L.IndexedSum(body):
                yield from visit(body, factors)
            case L.Log(of) if not isinstance(inner := _logarithm(of, variable), L.Log):
                yield from visit(inner, factors)
            case L.Product(parts) if len(rest := [f for f in parts if not is_fixed(f)]) == 1:
                yield from visit(rest[0], (*factors, *filter(is_fixed, parts)))
            case _ if not only_squares or isinstance(part, L.Power | L.Inner | L.Product):
                own = filter(is_fixed, part.factors) if isinstance(part, L.Product) else ()
                yield reduce(mul, (*factors, *own), _ONE)

    def is_fixed(factor: Term) -> bool:
        return (
            factor.shape.is_scalar and variable not in L.free_symbols(factor) and not L.free_indices(factor)
        )

    return visit(term, ())
