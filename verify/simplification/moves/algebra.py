"""Moves of plain matrix algebra."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from derive import language as L
from derive.language import Term
from derive.language.printing import text
from verify.simplification.advisor import Advisor
from verify.simplification.moves.rules import MULTIPLY_OUT, Move, defining, everywhere
from verify.simplification.syntax import contains, shows, size, written
from verify.simplification.terms.monomials import (
    added,
    chained,
    form,
    is_letter,
    monomial,
    summands,
    tidy,
    times,
    total,
    transposed,
)
from verify.simplification.terms.products import (
    Stretch,
    distributed,
    inner_product,
    rotations,
    stretches,
    terms_of,
)

CYCLIC = "the trace is cyclic"


_RULES_OF: dict[type, str] = {
    L.Inverse: "the rules for inverses",
    L.PseudoInverse: "the Penrose conditions",
    L.Determinant: "the rules for determinants",
    L.Log: "the rules for logarithms",
    L.Exp: "the rules for exponentials",
    L.Root: "a root squares to its argument",
    L.Rank: "the rules for ranks",
    L.Kronecker: "the rules for Kronecker products",
    L.Block: "multiply block by block",
    L.IndexedSum: "a sum over an index is a matrix product",
    L.Entry: "write out the entries",
    L.Limit: "take the limit",
    L.Trace: CYCLIC,
}


def rules_for(*terms: L.Node) -> str:
    """A reason for a step that cites no statement, from the operations in it."""
    kinds = {type(part) for term in terms for part in written(term)}
    return next((reason for kind, reason in _RULES_OF.items() if kind in kinds), "rearrange")


def definition(term: Term, advisor: Advisor) -> Move | None:
    return defining(term, advisor, written(term))


@everywhere
def cancel(term: Term, advisor: Advisor) -> Move | None:
    """A matrix beside its inverse."""
    for stretch, put in stretches(term):
        word = monomial(stretch).word
        ends = [end.body if isinstance(end, L.Defined) else end for end in (*word[:1], *word[-1:])]
        inverted = [end.of for end in ends if isinstance(end, L.Inverse)]
        if inverted and stretch.shape.is_square and not any(isinstance(part, L.Moment) for part in word):
            identity = L.identity(stretch.shape.rows)
            if (factor := advisor.ratio(stretch, identity)) is not None:
                return Move(put(times(factor, identity)), f"{text(inverted[0])} cancels its inverse")
    return None


@everywhere
def stated(term: Term, advisor: Advisor) -> Move | None:
    """A transpose or a run of matrices that the statements make into something shorter."""
    places = [Stretch(term, tidy)] if isinstance(term, L.Transpose) else stretches(term)
    for stretch, put in places:
        if any(
            isinstance(part, L.Defined | L.Moment) and part not in advisor.mentioned
            for part in written(stretch)
        ):
            continue
        word = (stretch.of,) if isinstance(stretch, L.Transpose) else monomial(stretch).word
        identity = [L.identity(stretch.shape.rows)] if stretch.shape.is_square else []
        options = (times(f, other) for other in (*identity, *word) if (f := advisor.ratio(stretch, other)))
        value = advisor.normal(stretch)
        shorter = L.zeros(stretch.shape) if value is not None and not value else next(options, None)
        if shorter is None:
            continue
        if isinstance(stretch, L.Transpose) and shorter is stretch.of:
            return Move(shorter, f"{text(shorter)} is symmetric")
        if any(isinstance(part, L.Root) for part in word):
            return Move(put(shorter), _RULES_OF[L.Root])
        penrose = _RULES_OF[L.PseudoInverse] * any(isinstance(part, L.PseudoInverse) for part in word)
        if reason := advisor.since(L.relation(stretch, "=", shorter), penrose):
            return Move(put(shorter), reason)
    return None


@everywhere
def absorb(term: Term, advisor: Advisor) -> Move | None:
    """(A + B)⁻¹B = I − (A + B)⁻¹A, where B is the longest summand."""
    for stretch, put in stretches(term):
        word = monomial(stretch).word
        for inverse, beside in ((word[0], word[1:]), (word[-1], word[:-1])) if len(word) > 1 else ():
            if isinstance(inverse, L.Inverse) and isinstance(inverse.of, L.Sum):
                *others, longest = sorted(summands(inverse.of), key=lambda part: size(part.bare))
                if list(map(form, longest.word)) == list(map(form, beside)):
                    rest = added(others, inverse.shape)
                    product = times(inverse, rest) if inverse is word[0] else times(rest, inverse)
                    new = (L.identity(inverse.shape.rows) - product) / longest.scale.term
                    return Move(put(new), f"{text(inverse.of)} times its inverse is the identity")
    return None


@everywhere
def transpose(term: Term, advisor: Advisor) -> Move | None:
    if not isinstance(term, L.Transpose) or isinstance(term.of, L.Sum):
        return None
    is_product = not is_letter(term.of)
    reason = "a transpose reverses a product" if is_product else f"{text(term.of)} is symmetric"
    return Move(transposed(term.of), reason)


@everywhere
def trace(term: Term, advisor: Advisor) -> Move | None:
    match term:
        case L.Trace(L.Identity(extent)):
            return Move(extent, "the trace of an identity is its size")
        case L.Trace(L.Sum(terms)):
            return Move(total(map(L.Trace, terms), L.SCALAR), "the trace is linear")
    return None


@everywhere
def rotate(term: Term, advisor: Advisor) -> Move | None:
    """Turn a trace so that something in it cancels, or so that it is a number."""
    for turned in rotations(term):
        turned = tidy(turned)
        if not shows(turned, L.Trace) or _shrinks(turned, advisor):
            return Move(turned, CYCLIC)
    return None


@everywhere
def align(term: Term, advisor: Advisor) -> Move | None:
    """Of the ways to write a trace or a 1×1 product, the first in the alphabet, so that like terms meet."""
    if isinstance(term, L.Trace) and not isinstance(term.of, L.Sum):
        mirrored = L.Trace(transposed(term.of))
        ways = [Move(way, CYCLIC) for way in (term, *rotations(term))]
        ways += [Move(way, "a transpose has the same trace") for way in (mirrored, *rotations(mirrored))]
    elif isinstance(term, L.Product) and len(scalars := monomial(term).scalars) > 0:
        turned = ((min(s, _mirrored(s), key=_alphabetically), k) for s, k in scalars)
        whole = replace(monomial(term), scalars=tuple(turned))
        return Move(whole.term, "a number is its own transpose")
    else:
        return None
    return min(ways, key=lambda way: _alphabetically(way.term))


def _mirrored(scalar: Term) -> Term:
    return times(*map(transposed, reversed(chained(scalar))))


def _alphabetically(term: Term) -> tuple[int, str]:
    return sum(isinstance(part, L.Transpose) for part in written(term)), text(term)


def _shrinks(term: Term, advisor: Advisor) -> bool:
    return bool(cancel(term, advisor) or stated(term, advisor))


@everywhere
def multiply_out(term: Term, advisor: Advisor) -> Move | None:
    is_product = isinstance(term, L.Product | L.Power | L.Quotient)
    if isinstance(term, L.Transpose) and isinstance(term.of, L.Sum):
        return Move(transposed(term.of), "transpose term by term")
    return Move(distributed(term), MULTIPLY_OUT) if is_product else None


@everywhere
def multiply_to_cancel(term: Term, advisor: Advisor) -> Move | None:
    """Open one bracket, if something then cancels."""
    whole = monomial(term)
    factors = (*whole.word, *(part for scalar, _ in whole.scalars for part in chained(scalar)))
    for bracket in dict.fromkeys(factors) if isinstance(term, L.Product) else ():
        if len(terms_of(bracket)) > 1 and not bracket.shape.is_scalar:
            opened = distributed(term, partial(_terms_if, bracket))
            if _shrinks(opened, advisor):
                return Move(opened, MULTIPLY_OUT)
    return None


def _terms_if(bracket: Term, factor: Term) -> list[Term]:
    return terms_of(factor) if factor is bracket else [factor]


def norm_as_product(term: Term, advisor: Advisor) -> Move | None:
    match term:
        case L.Inner(left, right):
            return Move(inner_product(left, right), "an inner product is a matrix product")
        case L.Power(L.Norm(of) | L.WeightedNorm(of) as base, L.Number(k)) if k > 0 and k % 2 == 0:
            square = inner_product(of, of, base.weight if isinstance(base, L.WeightedNorm) else None)
            return Move(L.Power(square, L.number(k / 2)), "a squared norm is a product")
    return None


norm = everywhere(norm_as_product)


@everywhere
def indexed_sum(term: Term, advisor: Advisor) -> Move | None:
    reduced = advisor.reduced(term) if isinstance(term, L.IndexedSum) else None
    if reduced is None or contains(reduced, L.IndexedSum):
        return None
    return Move(reduced, _RULES_OF[L.IndexedSum])


@everywhere
def reduce_by_prover(term: Term, advisor: Advisor) -> Move | None:
    """The last resort: a letter or a short run of matrices is replaced by its normal form."""
    is_single = is_letter(term) and not isinstance(term, L.Product)
    for stretch, put in [Stretch(term, tidy)] if is_single else stretches(term):
        reduced = advisor.reduced(stretch)
        if reduced is None or form(reduced) in map(form, _spellings(stretch)):
            continue
        if stretch in reduced.parts:
            continue  # v⁺ is (v⁺ᵀv⁺)vᵀ, and so on without end
        if any(shows(each, L.Column | L.IndexedSum) for each in (reduced, stretch)):
            continue
        inverses = [part for part in monomial(stretch).word if isinstance(part, L.Inverse)]
        if not is_single and len(inverses) == 1:
            reason = f"{text(inverses[0].of)} times its inverse is the identity"
        else:
            rules = _RULES_OF.get(type(stretch)) or rules_for(stretch)
            reason = advisor.since(L.relation(stretch, "=", reduced), rules)
        return Move(put(reduced), reason)
    return None


def _spellings(term: Term) -> list[Term]:
    """The term, and those that differ from it only as `align` would make them."""
    if isinstance(term, L.Trace):
        mirrored = L.Trace(transposed(term.of))
        return [term, *map(tidy, (mirrored, *rotations(term), *rotations(mirrored)))]
    return [term, _mirrored(term)] if term.shape.is_scalar else [term]
