"""Proofs of a law or of independence: which rule to try, and with which terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeAlias

from derive import language as L
from derive.kernel import (
    ADDITIVE,
    Certificate,
    LawStatement,
    Randomness,
    Reduction,
    Rejected,
    subgoals,
)
from derive.language import Claim, Distributed, Law, Term
from derive.language.laws import position_in, sample_of
from derive.language.ratios import Ratio, as_ratio, product_of

MAX_DEPTH = 5

Prover: TypeAlias = Callable[[Claim], Certificate | None]
Simplifier: TypeAlias = Callable[[Term, tuple[L.Statement, ...]], Term]
Attempt: TypeAlias = tuple[str, tuple[L.Node, ...]]  # a rule, and its arguments

_ZERO, _ONE, _TWO = map(L.number, range(3))


def applies(claim: Claim) -> bool:
    return isinstance(claim.statement, LawStatement)


def by_rules(
    claim: Claim, directly: Prover, simplified: Simplifier, depth: int = MAX_DEPTH
) -> Reduction | None:
    """`directly` proves a relation, and `simplified` gives a closed form."""
    for rule, arguments in _Attempts(claim, directly, simplified).all() if depth else ():
        with suppress(Rejected, L.LanguageError):
            goals, proofs = subgoals(claim, rule, arguments), []
            for goal in goals:
                proof = by_rules(goal, directly, simplified, depth - 1) if applies(goal) else directly(goal)
                if proof is None:
                    break
                proofs.append(proof)
            else:
                return Reduction(rule, arguments, tuple(proofs))
    return None


class _Attempts:
    def __init__(self, claim: Claim, directly: Prover, simplified: Simplifier) -> None:
        self.claim, self.known = claim, Randomness(claim)
        self._given = (*claim.given, *(each for each in claim.provisos if not L.free_indices(each)))
        self._directly, self._simplified = directly, simplified

    def holds(self, statement: L.Statement) -> bool:
        return statement in self._given or bool(self._directly(Claim(statement, self._given)))

    def simplified(self, term: Term) -> Term:
        """A closed form only shortens the later proofs, so the term itself will do."""
        with suppress(L.Unsupported):
            if self.known.is_fixed(found := self.claim.unfold(self._simplified(term, self._given))):
                return found
        return self.claim.unfold(term)

    def all(self) -> Iterator[Attempt]:
        with suppress(L.LanguageError):
            match self.claim.unfold(self.claim.statement):
                case L.Gaussian(of):
                    yield "normal_image", ()
                    yield from self._by_equations(of)
                case L.Independent(terms):
                    yield "separate_sources", ()
                    yield "uncorrelated_sources", ()
                    if (forms := tuple(map(self._through_its_range, terms))) != terms:
                        yield "equal_terms", forms
                case Distributed(of, law):
                    yield "stated_law", (position_in(of) if isinstance(of, L.Entry) else _ONE,)
                    if isinstance(of, L.Column) and of.shape.is_scalar:
                        yield "equal_terms", (of.of[1, of.col],)
                    yield from self._images(of, law.general)
                    if ratio := as_ratio(of, self.known.is_fixed) if of.shape.is_scalar else None:
                        yield from self._of_ratio(ratio, law.general)

    def _by_equations(self, of: Term) -> Iterator[Attempt]:
        """Under y = Xθ + ε, write that for y."""
        equations = (self.claim.unfold(each) for each in self.claim.given)
        values = {
            each.lhs: each.rhs
            for each in equations
            if isinstance(each, L.Relation) and each.sign == "=" and each.lhs in self.known.symbols(of)
        }
        yield from [("equal_terms", (L.substitute(of, values),))] if values else ()

    def _sources(self, of: Term) -> Iterator[Distributed]:
        """The parts whose laws are stated, or are those of the sum of a sample."""
        for stated in (each for each in self.known.given if isinstance(each, Distributed)):
            sample, law = sample_of(stated.of), stated.law.general
            for part in reversed(of.parts):
                if sample is not None and self._sums(part, sample) and law.family in ADDITIVE:
                    yield Distributed(
                        part,
                        Law(
                            law.family,
                            (
                                L.size_term(sample.shape.rows.times(sample.shape.cols)) * law.parameters[0],
                                *law.parameters[1:],
                            ),
                        ),
                    )
                elif sample is not None and isinstance(part, L.Entry | L.Column) and part.of is sample:
                    own = L.substitute(stated, dict.fromkeys(L.free_indices(stated.of), position_in(part)))
                    yield Distributed(part, own.law)
                elif part is stated.of:
                    yield stated

    @staticmethod
    def _sums(part: L.Node, sample: L.Symbol) -> bool:
        return isinstance(part, L.IndexedSum) and sample_of(part.body) is sample

    def _images(self, of: Term, law: Law) -> Iterator[Attempt]:
        for stated in self.known.given:
            if isinstance(stated, Distributed) and (x := sample_of(stated.of)) and self._sums(of, x):
                yield "sample_sum", (stated,)
        for source in self._sources(of):
            if source.of is of and isinstance(of, L.IndexedSum):
                continue
            if source.law.general.family == law.family and self.known.degree(of, [source.of]) <= 1:
                if source.of is of:
                    yield "affine_image", (source, _ONE, L.zeros(of.shape))
                    continue
                b = self.simplified(L.replace(of, {source.of: _ZERO}))
                yield "affine_image", (source, self.simplified(L.replace(of, {source.of: _ONE}) - b), b)
            elif law.family == "F" and source.law.family in ("t", "F"):
                yield "ratio_image", (source,)
            elif (law.family, source.law.family) == ("gamma", "uniform"):
                yield "log_uniform", (source.of,)

    def _of_ratio(self, ratio: Ratio, law: Law) -> Iterator[Attempt]:
        above = ratio.above if ratio.scale is _ONE else product_of([ratio.scale, ratio.above])
        if ratio.below is None:
            if law.family == "gamma" and self.known.degree(above, self.known.jointly_normal(above)) == 2:
                yield from (("quadratic_form", form) for form in self._forms(above))
            if law.family in ADDITIVE and isinstance(ratio.above, L.Sum):
                yield from self._sum(ratio, law)
        elif law.family == ("t" if ratio.is_root else "F"):
            p, q = law.parameters[0], law.parameters[-1]
            factor = _TWO if ratio.is_root else _TWO / q
            unit = self.simplified(L.Expectation(factor * ratio.below))
            if not self.holds(L.relation(unit, "≠", 0)):
                inner = as_ratio(ratio.below, self.known.is_fixed) if L.free_indices(unit) else None
                term, factor = (inner.above, _TWO / q) if inner else (ratio.below, factor)
                if (mean := self.simplified(L.Expectation(factor * term)) > 0) not in self.claim.given:
                    yield "positive_mean", (term, factor, mean.lhs)
            elif ratio.is_root:
                yield "student_ratio", (above, ratio.below, unit)
            else:
                scale = self.simplified(p * ratio.scale / q)
                yield "fisher_ratio", (product_of([scale, ratio.above]), ratio.below, unit)

    def _sum(self, ratio: Ratio, law: Law) -> Iterator[Attempt]:
        """The mean of each summand tells its first parameter."""
        groups: dict[frozenset[L.Symbol], list[Term]] = {}
        for summand in _summands(ratio.above):
            groups.setdefault(frozenset(self.known.symbols(summand)), []).append(summand)
        _, *shared = law.parameters
        for summands in dict.fromkeys((tuple(map(_total, groups.values())), tuple(_summands(ratio.above)))):
            parts = []
            for term in summands if summands[1:] else ():
                term = term if ratio.scale is _ONE else product_of([ratio.scale, term])
                stated = [s.law.general for s in self._sources(term) if s.of is term]
                mean: Term = L.Expectation(term)
                first = self.simplified(mean * shared[0] if law.family == "gamma" else mean)
                parts.append(Distributed(term, stated[0] if stated else Law(law.family, (first, *shared))))
            yield from [("convolution", tuple(parts))] if parts else ()

    def _forms(self, term: Term) -> Iterator[tuple[Term, Term, Term]]:
        """Each z, B and S such that the term may be zᵀBz, where z has mean 0 and covariance S."""
        for vector, matrix in self._written_forms(term):
            centred = vector - self.simplified(L.Expectation(vector))
            yield centred, matrix, self.simplified(L.Variance(vector))

    def _written_forms(self, term: Term) -> Iterator[tuple[Term, Term]]:
        if (ratio := as_ratio(term, self.known.is_fixed)) is None:
            return
        match ratio.above:
            case L.Inner(left, right) if left is right and left.shape.is_column:
                yield left, ratio.scale * L.identity(left.shape.rows)
            case L.Power(base, L.Number(2)):
                yield base, ratio.scale
            case L.Product((L.Transpose(left), *middle, right)) if left is right:
                yield left, product_of([ratio.scale, *middle, L.identity(left.shape.rows)])
        symbols = [*self.known.symbols(term)]
        if len(symbols) == 1 and L.ONE in symbols[0].shape:
            (symbol,) = symbols
            vector = symbol if symbol.shape.is_column else symbol.T
            point = L.fresh(L.Symbol("z", L.size_term(vector.shape.rows), _ONE), term)
            body = L.substitute(term, {symbol: point if vector is symbol else point.T})
            curvature = self.simplified(L.Hessian(body, point) / 2)
            yield from [(vector, curvature)] if point not in L.free_symbols(curvature) else ()

    def _through_its_range(self, term: Term) -> Term:
        """With each quadratic form zᵀBz as (Bz)ᵀB⁺(Bz), which shows that it is a function of Bz."""
        atoms = self.known.jointly_normal(term)

        def visit(node: L.Node) -> L.Node:
            degree = self.known.degree(node, atoms)
            if degree <= 1 or isinstance(node, L.Inner) or not isinstance(node, Term):
                return node
            if degree > 2 or not node.shape.is_scalar or L.free_indices(node) != L.free_indices(term):
                return node.map(visit)
            for vector, matrix in self._written_forms(node):
                image = L.Product((matrix, vector - self.simplified(L.Expectation(vector))))
                return L.Inner(image, L.Product((L.PseudoInverse(matrix), image)))
            return node.map(visit)

        found = visit(term)
        return found if isinstance(found, Term) else term


def _summands(term: Term) -> Iterator[Term]:
    if isinstance(term, L.Sum):
        yield from (summand for each in term.terms for summand in _summands(each))
    else:
        yield term


def _total(terms: list[Term]) -> Term:
    return L.Sum(tuple(terms)) if terms[1:] else terms[0]
