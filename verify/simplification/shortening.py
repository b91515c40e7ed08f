"""Making a term short: the author's names go back in, and common factors come out."""

from __future__ import annotations

from collections.abc import Iterator

from derive import language as L
from derive.language import Term
from derive.language.written import NAMES, contains, inside, size, written
from verify.simplification import normal_forms as N
from verify.simplification.advisor import Advisor
from verify.simplification.factoring import cancellations, factorings, squares

_MOST_ROUNDS = 30
_MOST_TO_FACTOR = 12
_MOST_REWRITINGS = 1_500


def cost(term: Term) -> int:
    """Twice its size, and taste: a product reads better than a sum, A⁻¹ than A⁺, and ‖v‖² than vᵀv."""
    parts = list(written(term))
    signs = sum(len(part.terms) - 1 for part in parts if isinstance(part, L.Sum))
    squared = sum(isinstance(part, L.Power) and isinstance(part.base, L.Norm) for part in parts)
    return 2 * size(term) + signs + sum(isinstance(part, L.PseudoInverse) for part in parts) - 3 * squared


def shortened(term: Term, advisor: Advisor) -> Term:
    return _Shortener(advisor).shortened(N.tidy(term))


class _Shortener:
    """A greedy search within a budget. `vocabulary` holds what may stand in for a longer run."""

    def __init__(self, advisor: Advisor) -> None:
        self.advisor = advisor
        self._known: dict[Term, Term] = {}
        self._left = _MOST_REWRITINGS
        names = [name for name in advisor.names if not contains(name, L.Derivative)]
        sources = (advisor.claim.statement, *(name.body for name in names))
        parts = dict.fromkeys(part for source in sources for part in written(source))
        ranks = (L.Rank(part.of) for part in parts if isinstance(part, L.PseudoInverse))
        self.vocabulary: list[Term] = [
            *ranks,
            *names,
            *map(L.Inverse, filter(self._is_invertible, names)),
            *filter(_is_bracket, parts),
        ]

    def _is_invertible(self, name: Term) -> bool:
        if name.shape.is_scalar or not name.shape.is_square:
            return False
        return self.advisor.ratio(name * L.PseudoInverse(name), L.identity(name.shape.rows)) is not None

    def shortened(self, term: Term) -> Term:
        """Operands first, and then the best rewriting of the whole for as long as there is one."""
        if term not in self._known and not isinstance(term, NAMES):
            self._known[term] = best = term
            for _ in range(_MOST_ROUNDS):
                options = [best, self._within(best), *map(N.tidy, self._named(best))]
                options += map(N.tidy, self._rearranged(best)) if self._left > 0 else ()
                self._left -= len(options)
                if (cheapest := min(options, key=cost)) is best:
                    break
                best = cheapest
            self._known[term] = best
        return self._known.get(term, term)

    def _within(self, term: Term) -> Term:
        return N.tidy(inside(N.tidy(term), self.shortened))

    def _named(self, term: Term) -> Iterator[Term]:
        """With a name, or a bracket that the author wrote, in the place of something longer."""
        ways = [way for name in self.vocabulary for way in dict.fromkeys([name, N.transposed(name)])]
        for run, _, put in (*N.runs(term), N.Subword(term, (), N.tidy)):
            for way in ways:
                if size(way) < size(run) and (factor := self.advisor.ratio(run, way)):
                    yield put(N.product(factor, way))
        for name in self.advisor.names if len(N.summands(term)) > 2 else ():
            if name.shape == term.shape and len(N.summands(name.body)) > 1:
                yield N.total([term, -N.tidy(name.body), name], term.shape)
                yield N.total([term, N.tidy(name.body), -name], term.shape)
        if isinstance(term, L.Transpose) and self.advisor.ratio(term, term.of) is L.number(1):
            yield term.of
        yield from _norms(term, self.advisor)

    def _rearranged(self, term: Term) -> Iterator[Term]:
        yield N.expanded(term, *(p for p in written(term) if isinstance(p, L.Sum) and p.shape.is_scalar))
        if isinstance(term, L.Sum) and not term.shape.is_scalar:
            yield N.transposed(term).T
        yield from map(self._within, N.rotations(term))
        if isinstance(term, L.Power) and isinstance(norm := term.base, L.Norm | L.WeightedNorm):
            yield self.shortened(N.tidy(N.expanded(term, norm)))
        if 1 < len(N.summands(term)) <= _MOST_TO_FACTOR:
            equal = (way for way in squares(term) if self.advisor.ratio(way, term) is L.number(1))
            yield from map(self.shortened, map(N.tidy, equal))
            yield from map(self._within, factorings(term))
        elif isinstance(term, L.Product | L.Quotient | L.Negative):
            yield from cancellations(term)


def _is_bracket(term: Term) -> bool:
    is_worked = not contains(term, L.Moment | L.Derivative | L.Call)
    return is_worked and isinstance(term, L.Inverse | L.Sum | L.Column)


def _norms(term: Term, advisor: Advisor) -> Iterator[Term]:
    """vᵀv as ‖v‖², and vᵀAv as ‖v‖² weighted by A if v is long."""
    for run, word, put in N.runs(term):
        if run.shape.is_scalar:
            vector = N.product(*word[-(half := len(word) // 2) :])
            if N.form(N.transposed(N.product(*word[:half]))) == N.form(vector):
                if len(word) % 2 == 0:
                    yield put(L.Norm(vector) ** 2)
                elif size(vector) > 1 and size(word[half]) == 1 and advisor.is_weight(word[half]):
                    yield put(L.WeightedNorm(vector, word[half]) ** 2)
