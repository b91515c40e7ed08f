"""Moves that work out expectations, variances and covariances."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from derive import language as L
from derive.language import Term
from verify.simplification.advisor import Advisor, since
from verify.simplification.moves.algebra import norm_as_product
from verify.simplification.moves.rules import MULTIPLY_OUT, Move, Rule, defining, everywhere
from verify.simplification.shortening import shortened
from verify.simplification.syntax import contains, size, written
from verify.simplification.terms.monomials import (
    Monomial,
    added,
    chained,
    is_letter,
    monomial,
    summands,
    times,
    total,
    transposed,
)
from verify.simplification.terms.products import distributed, inner_product

_SHORT = 6

Varies = Callable[[Term], bool]


def _subjects(moment: L.Moment) -> tuple[Term, Term]:
    return (moment.left, moment.right) if isinstance(moment, L.Covariance) else (moment.of, moment.of)


def _split(part: Monomial, varies: Varies) -> tuple[Term, Term, Term]:
    """Three factors of which only the middle one is random. The others may be the number 1."""
    fixed = replace(part.scale, scalars=tuple(item for item in part.scalars if not varies(item[0])))
    random = Monomial(L.SCALAR, scalars=tuple(item for item in part.scalars if varies(item[0])))
    word, one = part.word, L.number(1)
    if not any(map(varies, word)):
        before = replace(fixed, shape=part.shape, word=word).term
        if [power for _, power in random.scalars] != [1] or not part.shape.is_scalar:
            return before, random.term, one
        word, random = chained(random.term), Monomial(L.SCALAR)
    places = [k for k, factor in enumerate(word) if varies(factor)]
    start, end = places[0], places[-1] + 1
    return times(fixed.term, *word[:start]), times(random.term, *word[start:end]), times(*word[end:])


@everywhere
def linearity(term: Term, advisor: Advisor) -> Move | None:
    if not isinstance(term, L.Expectation):
        return None
    varies = partial(advisor.varies, moment=term)

    def averaged(part: Monomial) -> Term:
        before, middle, after = _split(part, varies)
        match middle:
            case _ if not varies(middle):
                return part.term
            case L.Trace(of):
                middle = L.Trace(averaged(monomial(of)))
            case L.Transpose(of):
                middle = L.Expectation(of, term.given, term.over).T
            case L.IndexedSum(body, index):
                middle = L.IndexedSum(L.Expectation(body, term.given, term.over), index)
            case _:
                middle = L.Expectation(middle, term.given, term.over)
        return times(before, middle, after)

    return Move(total(map(averaged, summands(term.of)), term.shape), "linearity of E")


@everywhere
def bilinearity(term: Term, advisor: Advisor) -> Move | None:
    if not isinstance(term, L.Variance | L.Covariance):
        return None
    varies = partial(advisor.varies, moment=term)

    def random_parts(subject: Term) -> dict[Term, Term]:
        """Each random factor, with all that multiplies it."""
        found: dict[Term, list[Term]] = {}
        for part in summands(subject):
            before, middle, after = _split(part, varies)
            if part.shape.is_scalar and isinstance(middle, L.Transpose):  # εᵀa is aᵀε
                before, middle = times(before, transposed(after)), middle.of
            elif after is not L.number(1):
                middle = times(middle, after)
            if varies(middle):
                is_bare = before.shape.is_scalar and not middle.shape.is_scalar
                found.setdefault(middle, []).append(
                    times(before, L.identity(middle.shape.rows)) if is_bare else before
                )
        return {middle: total(factors, factors[0].shape) for middle, factors in found.items()}

    def moment(x: Term, z: Term) -> Term:
        return L.Variance(x, term.given, term.over) if x is z else L.Covariance(x, z, term.given, term.over)

    left, right = map(random_parts, _subjects(term))
    inner = (part for middle in (*left, *right) for part in written(middle) if varies(part))
    if max(len(left), len(right)) > 1 and any(isinstance(part, L.Defined | L.Sum) for part in inner):
        return None  # written out, some of the random factors may turn out to be the same
    terms = (times(a, moment(x, z), transposed(b)) for x, a in left.items() for z, b in right.items())
    reason = "constants drop out, and fixed factors come out on both sides"
    return Move(total(terms, term.shape), "covariance is bilinear" if len(left) * len(right) > 1 else reason)


@everywhere
def known_moment(term: Term, advisor: Advisor) -> Move | None:
    """A moment of the random symbols themselves, which the statements settle."""
    if not isinstance(term, L.Moment):
        return None
    parts = [part for subject in _subjects(term) for part in written(subject)]
    symbols = (part for part in parts if isinstance(part, L.Symbol | L.Defined))
    is_bare = all(symbol in advisor.claim.random for symbol in symbols)
    is_stated = any(term in statement.parts for statement in advisor.given)
    if is_stated or (is_bare and not any(isinstance(part, L.Sum) for part in parts)):
        return _evaluated(term, advisor, 0)
    return None


@everywhere
def any_moment(term: Term, advisor: Advisor) -> Move | None:
    return _evaluated(term, advisor, 1) if isinstance(term, L.Moment) else None


def _evaluated(moment: Term, advisor: Advisor, effort: int) -> Move | None:
    value = advisor.reduced(moment, effort)
    if value is None or contains(value, L.Moment):
        return None
    value = shortened(value, advisor) if size(value) > _SHORT else value
    grounds = advisor.grounds(L.relation(moment, "=", value))
    laws = [s for s in grounds if not set(L.free_symbols(s)).isdisjoint(advisor.claim.random)]
    named = [law for law in laws if moment in law.parts]
    return Move(value, since(named or laws) or "work out the moment")


@everywhere
def variance(term: Term, advisor: Advisor) -> Move | None:
    if not isinstance(term, L.Variance | L.Covariance):
        return None
    left, right = _subjects(term)
    mean = partial(L.Expectation, given=term.given, over=term.over)
    difference = mean(times(left, transposed(right))) - times(mean(left), mean(right).T)
    return Move(difference, "a covariance is the mean product less the product of the means")


@everywhere
def trace_trick(term: Term, advisor: Advisor) -> Move | None:
    """E[xᵀAx] = E[tr(Axxᵀ)]."""
    if not isinstance(term, L.Expectation) or not is_letter(term.of):
        return None
    word = chained(term.of)
    if len(word) < 2 or any(advisor.varies(factor, term) for factor in word[1:-1]):
        return None
    turned = L.Trace(times(*word[1:], word[0]))
    return Move(L.Expectation(turned, term.given, term.over), "a number is its own trace, which is cyclic")


def _under_moments(rule: Callable[[Term, Advisor, Varies], Move | None]) -> Rule:
    """The rule, on the random parts of what is averaged."""

    def at_moment(term: Term, advisor: Advisor) -> Move | None:
        if not isinstance(term, L.Moment):
            return None
        varies = partial(advisor.varies, moment=term)
        return everywhere(lambda part, _: rule(part, advisor, varies) if varies(part) else None)(
            term, advisor
        )

    return everywhere(at_moment)


def random_definition(term: Term, advisor: Advisor) -> Move | None:
    moments = (part for part in written(term) if isinstance(part, L.Moment))
    names = (part for moment in moments for part in written(moment) if advisor.varies(part, moment))
    return defining(term, advisor, names)


def _fixed_and_random(bracket: Term, varies: Varies) -> list[Term]:
    """The terms that are not random stay together."""
    if isinstance(bracket, L.Transpose) and isinstance(bracket.of, L.Sum):
        return [
            part.T if isinstance(part, L.Sum) else transposed(part)
            for part in _fixed_and_random(bracket.of, varies)
        ]
    if not isinstance(bracket, L.Sum):
        return [bracket]
    fixed = [part for part in summands(bracket) if not varies(part.term)]
    random = [part.term for part in summands(bracket) if varies(part.term)]
    return [added(fixed, bracket.shape)] * bool(fixed) + random


@_under_moments
def separate(term: Term, advisor: Advisor, varies: Varies) -> Move | None:
    """Multiply out, only as far as it parts the random from the fixed."""
    if isinstance(term, L.Product | L.Power):
        return Move(distributed(term, partial(_fixed_and_random, varies=varies)), MULTIPLY_OUT)
    return None


@_under_moments
def expand_square(term: Term, advisor: Advisor, varies: Varies) -> Move | None:
    match term:
        case L.Power(L.Norm(of) | L.WeightedNorm(of) as base, L.Number(2)) if isinstance(of, L.Sum):
            fixed, *random = _fixed_and_random(of, varies)
            weight = base.weight if isinstance(base, L.WeightedNorm) else None
            if (
                random
                and not varies(fixed)
                and (not weight or advisor.ratio(weight.T, weight) is L.number(1))
            ):
                rest = total(random, of.shape)
                first, last = (type(base)(part, *base.fields[1:]) ** 2 for part in (fixed, rest))
                return Move(first + 2 * inner_product(fixed, rest, weight) + last, "expand the square")
    return norm_as_product(term, advisor)
