"""The reductions that give a limit or an infinite sum its value. Each leaves the claim with that value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from math import factorial
from operator import mul

from derive import language as L
from derive.kernel.core.propositions import require
from derive.kernel.goals import Goals, _from, _known, _shown
from derive.kernel.theories.expansions import LimitRules
from derive.language import Claim, Statement, Term

_MOST_ORDER = _MOST_SHIFTS = 8
_VARYING = (L.Binder, L.Derivative, L.Moment, L.At)  # under these a symbol has other values than outside


def expansion(claim: Claim, limit: L.Limit, order: L.Number, *singular: Term) -> Goals:
    """A limit is the constant term of the expansion of its body, if the terms that grow are 0."""
    require(type(order) is L.Number and order.value in range(_MOST_ORDER), "the order is a small number")
    rules = LimitRules(claim, int(order.value), singular)
    value = rules.limit(_outer(claim, limit))
    if remainder := L.remainder_of(claim.statement):
        _require_uniform(remainder, rules.conditions)
    yield from _with_value(claim, limit, value, *rules.conditions)


def _require_uniform(remainder: L.UpTo, conditions: Iterable[Statement]) -> None:
    """h³/k is O(h² + k²) along each line, but not near 0: no divisor may depend on the direction."""
    first, *others = variables = remainder.smallness.centres
    if first.shape.is_scalar and not others:
        return
    for each in conditions:
        is_equation = isinstance(each, L.Relation) and each.sign == "="
        if not is_equation and not variables.keys().isdisjoint(L.free_symbols(each)):
            raise L.Unsupported(f"the remainder may not be uniform, as the expansion needs that {each}")


def telescoping(claim: Claim, limit: L.Limit, tail: Term) -> Goals:
    """From aₖ = Tₖ − Tₖ₊₁: Σ aₖ is the first T, less lim Tₖ. The terms of a convergent sum tend to 0."""
    body, counter = _series(claim, limit)
    require({*L.free_indices(tail)} <= {counter} and tail.shape == body.shape, "the tail does not fit")
    k = _from(counter.start, claim.statement, tail, *claim.given)
    term, first, this, following = (
        L.substitute(each, {counter: at})
        for each, at in ((body, k), (tail, counter.start), (tail, k), (tail, k + 1))
    )
    is_convergent = L.Convergent(limit) in map(claim.unfold, claim.given)
    members = {L.substitute(body, {counter: counter + shift}) for shift in range(1, _MOST_SHIFTS)} | {body}
    if not (is_convergent and _is_combination(tail, members, counter)):
        (growing,) = {*L.dimensions_of(k)} - {*L.dimensions_of(counter.start)}
        first -= L.Limit(this, growing)
    yield from _with_value(claim, limit, first, L.Relation(term, "=", this - following))


def exponential_series(claim: Claim, limit: L.Limit, x: Term, start: L.Number, *weights: Term) -> Goals:
    """Σₘ m(m − 1)⋯(m − j + 1) xᵐ/m! = xʲ eˣ. The sum is over m from `start` on, with a weight for each j."""
    body, counter = _series(claim, limit)
    require(type(start) is L.Number and start.value in range(_MOST_SHIFTS), "the start is a small number")
    require(weights and not L.free_indices(x, *weights), "the weights are constants")

    def polynomial(m: Term) -> Term:
        return L.Sum(tuple(reduce(mul, (m - i for i in range(j)), w) for j, w in enumerate(weights)))

    k = _from(counter.start, claim.statement, x, *weights, *claim.given)
    m = L.size_term(L.as_size(k - counter.start + start))
    whole = L.Sum(tuple(reduce(mul, [x] * j, w) for j, w in enumerate(weights))) * L.Exp(x)
    for skipped in range(int(start.value)):
        whole -= polynomial(L.number(skipped)) * x**skipped / factorial(skipped)
    member = polynomial(m) * x**m * L.ReciprocalGamma(m + 1)
    yield from _with_value(claim, limit, whole, L.Relation(L.substitute(body, {counter: k}), "=", member))


def comparison(claim: Claim, tail: Term) -> Goals:
    """From 0 ≤ aₖ ≤ Tₖ − Tₖ₊₁ and Tₖ ≥ 0: Σ aₖ converges, and is at most the first T."""
    step = claim.unfold(claim.statement)
    if not (
        isinstance(step, L.Relation) and step.is_order and isinstance(limit := step.descending[1], L.Limit)
    ):
        raise L.Unsupported("only a bound on a series is shown by comparison")
    body, counter = _series(claim, limit)
    require({*L.free_indices(tail)} <= {counter} and tail.shape.is_scalar, "the tail does not fit")
    k = _from(counter.start, claim.statement, tail, *claim.given)
    first, this, following = (L.substitute(tail, {counter: at}) for at in (counter.start, k, k + 1))
    term, bound = L.substitute(body, {counter: k}), step.descending[0]
    fits = L.Relation(bound, ">" if step.is_strict else "≥", first)
    yield from _shown(_known(claim), term >= 0, this >= 0, this - following >= term, fits)


def outer_limits(node: L.Node) -> Iterator[L.Limit]:
    if isinstance(node, L.Limit):
        yield from [node] * (not L.free_indices(node))
    elif not isinstance(node, _VARYING):
        for child in node.children:
            yield from outer_limits(child)


def _outer(claim: Claim, limit: L.Limit) -> L.Limit:
    require(limit in outer_limits(claim.unfold(claim.statement)), "the claim has no such limit")
    return limit


def _series(claim: Claim, limit: L.Limit) -> tuple[Term, L.Counter]:
    found = _outer(claim, limit).series
    if found is None or isinstance(limit, L.Excess) or not L.is_whole(found[1].start):
        raise L.Unsupported(f"{limit} is no series")
    return found


def _is_combination(term: Term, members: set[Term], counter: L.Counter) -> bool:
    """Whether it is a sum of the members, with constant factors."""
    if isinstance(term, L.Sum | L.Negative | L.Product) and term not in members:
        moving = [part for part in term.children if counter in L.free_indices(part)]
        is_linear = len(moving) == (1 if isinstance(term, L.Product) else len(term.children))
        return is_linear and all(isinstance(p, Term) and _is_combination(p, members, counter) for p in moving)
    return term in members


def _with_value(claim: Claim, limit: L.Limit, value: Term, *conditions: Statement) -> Goals:
    def visit(node: L.Node) -> L.Node:
        return value if node is limit else node if isinstance(node, _VARYING) else node.map(visit)

    return _shown(_known(claim), *conditions, claim.unfold(claim.statement).map(visit))
