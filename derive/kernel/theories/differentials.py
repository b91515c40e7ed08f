"""Derivatives, as terms without derivatives. No hypothesis is in sight here, so none can be differentiated.

Each formula holds wherever the provisos of the derivative do.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from derive.language import (
    ONE,
    Application,
    Arctangent,
    At,
    Cases,
    Column,
    Cosine,
    Derivative,
    Determinant,
    Differentiated,
    Exp,
    Expectation,
    Gradient,
    Identity,
    Index,
    IndexedSum,
    Inner,
    Inverse,
    Iterate,
    Linearity,
    Log,
    MatrixExp,
    Negative,
    Node,
    Norm,
    NormalCdf,
    Operator,
    Pi,
    Power,
    Previous,
    Product,
    Recurrence,
    Root,
    Sine,
    Sum,
    Symbol,
    Term,
    Trace,
    UnitStep,
    Unsupported,
    Update,
    constant_value,
    free_symbols,
    fresh,
    is_at_least,
    is_integer,
    may_jump,
    number,
    size_term,
    substitute,
    zeros,
)
from derive.language.operator import SMOOTH, everywhere, irregular
from derive.language.signatures import same_shape
from derive.language.unrolling import earlier_members, opened


class Adjugate(Term):
    of: Term

    operator = Operator(
        name="adjugate", spelling=irregular(), signature=same_shape, domain=everywhere, smoothness=SMOOTH
    )


def explicit(derivative: Derivative, random: Sequence[Symbol]) -> Term:
    """The sum over each entry of the variable of the differential in that direction, put in its place."""
    if may_jump(derivative, random):
        raise Unsupported("the prover cannot differentiate an expectation across a jump")

    @cache
    def inner_first(node: Node) -> Node:
        return explicit(node, random) if isinstance(node, Derivative) else node.map(inner_first)

    body, variable = derivative.map(inner_first).body, derivative.variable
    indices: list[Index] = []
    sides: list[Term] = []
    for size in variable.shape:
        if size != ONE:
            indices.append(fresh(Index("k", size_term(size)), body, *indices))
        sides.append(number(1) if size == ONE else Column("e", Identity(size_term(size)), indices[-1]))
    direction = Product((sides[0], sides[1].T))
    change = differential(body, variable, direction, random)
    result: Term = Product((change, direction if isinstance(derivative, Gradient) else direction.T))
    for index in indices:
        result = IndexedSum(result, index)
    return result


def differential(body: Term, variable: Symbol, direction: Term, random: Sequence[Symbol]) -> Term:
    """The derivative of `body` as `variable` moves along `direction`. The body holds no derivative."""

    def varies(*terms: Term) -> bool:
        return variable in free_symbols(*terms)

    def leibniz(term: Term) -> Term:
        """The product rule: one operand at a time is replaced by its differential."""
        operands = term.factors if isinstance(term, Product) else term.fields
        changed = ((*operands[:k], d(of), *operands[k + 1 :]) for k, of in enumerate(operands) if varies(of))
        return Sum(tuple(Product(new) if isinstance(term, Product) else type(term)(*new) for new in changed))

    def is_multiple(term: Term) -> bool:
        """Whether it is a scalar times a matrix that stays fixed."""
        if isinstance(term, Negative):
            return is_multiple(term.of)
        if not isinstance(term, Product):
            return term.shape.is_scalar or not varies(term)
        return all(map(is_multiple, term.factors))

    @cache
    def d(term: Term) -> Term:
        match term:
            case _ if not varies(term):
                return zeros(term.shape)
            case Symbol():
                return direction
            case _ if term.operator.linearity is Linearity.ADDITIVE:
                return term.map(d)
            case _ if term.operator.linearity is Linearity.LINEAR:
                return term.map(lambda child: d(child) if varies(child) else child)
            case _ if term.operator.linearity is Linearity.MULTILINEAR:
                return leibniz(term)
            case Inverse(of):
                return -(term * d(of) * term)
            case Log(Determinant(of)):
                return Trace(Inverse(of) * d(of))
            case Determinant(of):
                return Trace(Adjugate(of) * d(of))
            case Log(of):
                return Inverse(of) * d(of)
            case Exp(of):
                return term * d(of)
            case MatrixExp(of) if is_multiple(of):  # so it commutes with its change
                return d(of) * term
            case NormalCdf(of):
                return Exp(number(Fraction(-1, 2)) * of * of) * Inverse(Root(2 * Pi())) * d(of)
            case Sine(of):
                return Cosine(of) * d(of)
            case Cosine(of):
                return -(Sine(of) * d(of))
            case Arctangent(of):
                return Inverse(1 + of * of) * d(of)
            case Cases(condition, value, otherwise):
                for step in (part for part in condition.parts if isinstance(part, UnitStep)):
                    if any(isinstance(part, Cases) for part in step.parts):
                        raise Unsupported(f"the prover cannot differentiate {term}")
                    d(step.of)  # it refuses what may jump, and so change the case off its boundary
                return Cases(condition, d(value), tuple(map(d, otherwise)))
            case Root(of) if of.shape.is_scalar:
                return Inverse(2 * term) * d(of)
            case Norm(of):
                return Inverse(term) * Inner(of, d(of))
            case Power(base, exponent) if not is_integer(exponent):
                return term * (d(exponent) * Log(base) + exponent * Inverse(base) * d(base))
            case Power(base, exponent) if base.shape.is_scalar and is_at_least(exponent, 1):
                return exponent * Power(base, exponent - 1) * d(base)
            case Power(base, exponent) if (times := constant_value(exponent)) is not None:
                return d(Product((base,) * int(times))) if times else zeros(term.shape)
            case Expectation(of, given) if variable not in random and not varies(*given):
                return Expectation(d(of), given)
            case Application(function, (first, *others)) if not varies(*others):  # the chain rule
                slope = Differentiated(function)(first, *others)
                return Inner(slope, d(first)) if term.shape.is_scalar else slope * d(first)
            case Iterate():
                return _of_iterate(term, variable, direction, random)
            case At(inside, inner, value):
                step = fresh(inner, term, direction)
                through = At(At(differential(inside, inner, step, random), inner, value), step, d(value))
                return through if inner is variable else At(d(inside), inner, value) + through
        raise Unsupported(f"the prover cannot differentiate {term}")

    return d(body)


def _of_iterate(term: Iterate, variable: Symbol, direction: Term, random: Sequence[Symbol]) -> Term:
    """By the chain rule, the differentials of the members have a recurrence of their own."""
    if term.variable in direction.parts or any(isinstance(part, Previous) for part in direction.parts):
        raise Unsupported(f"the prover cannot differentiate {term} inside another recurrence")
    steps, earlier = opened(term)
    # The new symbols of `opened` may be in the direction, where they mean something else.
    if not earlier.keys().isdisjoint(direction.parts):
        raise Unsupported(f"the prover cannot differentiate {term} in this direction")

    def changed(update: Update) -> Update:
        ways = ((variable, direction), *earlier.items())
        step = Sum(tuple(differential(steps[update.name], *way, random) for way in ways))
        starts = tuple(differential(start, variable, direction, random) for start in update.starts)
        return Update(
            update.name, update.shift, substitute(step, earlier_members(term, term.variable)), starts
        )

    return Iterate(Recurrence(term.name, tuple(map(changed, term.body.updates))), term.variable)
