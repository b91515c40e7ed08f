"""Moves that work out a gradient by the chain rule, so that the author's brackets survive."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from derive import language as L
from derive.language import Term
from verify.simplification.advisor import Advisor
from verify.simplification.moves.rules import Move, defining, everywhere
from verify.simplification.syntax import contains, written
from verify.simplification.terms.monomials import (
    Monomial,
    chained,
    is_letter,
    letter,
    summands,
    tidy,
    times,
    total,
    transposed,
)
from verify.simplification.terms.products import inner_product


def varying_definition(term: Term, advisor: Advisor) -> Move | None:
    """Write out the names that hold the variable."""
    derivatives = (part for part in written(term) if isinstance(part, L.Derivative))
    names = (part for d in derivatives for part in written(d) if d.variable in L.free_symbols(part))
    return defining(term, advisor, names)


@everywhere
def term_by_term(term: Term, advisor: Advisor) -> Move | None:
    if not (isinstance(term, L.Gradient) and isinstance(term.body, L.Sum)):
        return None

    def of_summand(part: Monomial) -> Term:
        fixed = tuple(item for item in part.scalars if term.variable not in L.free_symbols(item[0]))
        scale = replace(part.scale, scalars=fixed)
        return times(scale.term, L.Gradient((part * scale**-1).term, term.variable))

    varying = (part for part in summands(term.body) if term.variable in L.free_symbols(part.term))
    return Move(total(map(of_summand, varying), term.shape), "differentiate term by term")


@everywhere
def chain_rule(term: Term, advisor: Advisor) -> Move | None:
    if isinstance(term, L.Hessian):
        return Move(
            L.Jacobian(L.Gradient(term.body, term.variable), term.variable), "definition of the Hessian"
        )
    if isinstance(term, L.At) and not contains(term.body, L.Derivative | L.Moment):
        return Move(L.substitute(term.body, {term.variable: term.value}), "put in the value")
    if not isinstance(term, L.Derivative):
        return None
    if term.body.shape.is_scalar and isinstance(term, L.Gradient):
        with suppress(L.Unsupported):
            return Move(_pulled(term.body, L.number(1), term.variable), "the product and chain rules")
    value = advisor.reduced(term)
    return None if value is None else Move(value, "differentiate")


def _pulled(term: Term, weight: Term, variable: L.Symbol) -> Term:
    """The gradient of ⟨weight, term⟩ with the weight held fixed."""
    if term is variable:
        return weight
    if variable not in L.free_symbols(term):
        return L.zeros(variable.shape)
    parts = (_pulled(operand, tidy(inner), variable) for operand, inner in _operands(term, weight))
    return total(parts, variable.shape)


def _operands(term: Term, weight: Term) -> list[tuple[Term, Term]]:
    """Each operand, with the weight that it inherits."""
    if not is_letter(term) or isinstance(term, L.Product):
        return [pair for part in summands(term) for pair in _factors(part, weight)]
    match term:
        case L.Transpose(of):
            return [(of, transposed(weight))]
        case L.Inverse(of):
            return [(of, -times(transposed(term), weight, transposed(term)))]
        case L.Trace(of):
            return [(of, times(weight, L.identity(of.shape.rows)))]
        case L.Determinant(of):
            return [(of, times(weight, term, transposed(L.Inverse(of))))]
        case L.Log(of):
            return [(of, weight / of)]
        case L.Exp(of):
            return [(of, times(weight, term))]
        case L.Root(of) if term.shape.is_scalar:
            return [(of, weight / (2 * term))]
        case L.Norm(of):
            return [(of, times(weight / term, of))]
        case L.WeightedNorm(of, matrix):
            return [(inner_product(of, of, matrix), weight / (2 * term))]
        case L.Inner(left, right):
            return [(left, times(weight, right)), (right, times(weight, left))]
    raise L.Unsupported(f"there is no chain rule here for {term}")


def _factors(part: Monomial, weight: Term) -> list[tuple[Term, Term]]:
    """The product rule: each factor inherits the weight times all the others, transposed."""
    pairs: list[tuple[Term, Term]] = []
    words = [(part.word, times(part.scale.term, weight))]
    for scalar, power in part.scalars:
        inherited = times(L.number(power), inner_product(weight, (part * letter(scalar) ** -1).term))
        if isinstance(scalar, L.Product):
            words.append((chained(scalar), inherited))
        else:
            pairs.append((scalar, inherited))
    for word, outer in words:
        for k, factor in enumerate(word):
            before, after = ([*map(transposed, reversed(side))] for side in (word[:k], word[k + 1 :]))
            pairs.append((factor, times(times(*before, outer), times(*after))))
    return pairs
