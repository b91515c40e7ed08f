"""Rules for moments and derivatives. The kernel takes them, of placeholders for the parts that stay."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product

from derive import language as L
from derive.kernel import from_terms, mapped
from derive.language import Term
from derive.language.written import contains, inside, shows, size, written
from verify.simplification import normal_forms as N, reasons
from verify.simplification.advisor import Advisor, Rewrite
from verify.simplification.rules.algebra import brackets, definition, squared_norm
from verify.simplification.rules.traversal import Rule, everywhere
from verify.simplification.shortening import shortened

_SHORT = 6  # written symbols


def varying_definition(term: Term, advisor: Advisor) -> Rewrite | None:
    """A name that is in the way of a derivative or a moment."""
    outer = (part for part in written(term) if isinstance(part, L.Derivative | L.Moment))
    return definition(term, advisor, (p for each in outer for p in written(each) if advisor.varies(p, each)))


class _Averaging(N.Abstraction):
    """What the moment averages over is random, and each mean that comes back has the moment's conditions."""

    def __init__(self, moment: L.Moment, advisor: Advisor) -> None:
        super().__init__(N.nothing, partial(advisor.varies, operator=moment))
        self.subjects, self.conditions = moment.fields[:-2], moment.fields[-2:]

    def mean(self, of: Term, given: tuple[Term, ...] = ()) -> Term:
        return L.Expectation(of, *self.conditions)


@everywhere(L.Expectation)
def fixed_factors(term: L.Expectation, advisor: Advisor) -> Rewrite | None:
    """E goes inside a linear operator, and past the factors that do not vary."""
    atoms = _Averaging(term, advisor)
    if term.of.operator.linearity is L.Linearity.LINEAR:
        value = inside(term.of, lambda part: atoms.mean(part) if advisor.varies(part, term) else part)
    else:
        value = atoms.term(atoms.lowered(L.Expectation(atoms.skeleton(term.of))))
    before, after = (sum(isinstance(p, L.Trace | L.IndexedSum) for p in written(t)) for t in (term, value))
    return Rewrite(value, reasons.linearity_of(term)) if after <= before else None  # else see `trace_trick`


@everywhere(L.Expectation)
def trace_trick(term: L.Expectation, advisor: Advisor) -> Rewrite | None:
    """E[xᵀAx] as E[tr(Axxᵀ)], so that A can leave the expectation."""
    word = term.of.children if isinstance(term.of, L.Product) and term.shape.is_scalar else ()
    if len(word) < 3 or any(advisor.varies(factor, term) for factor in word[1:-1]):
        return None
    turned = L.Expectation(L.Trace(L.Product((*word[1:], word[0]))), term.given, term.over)
    return Rewrite(turned, "a number is its own trace, which is cyclic")


@everywhere(L.Variance | L.Covariance)
def bilinearity(term: L.Variance | L.Covariance, advisor: Advisor) -> Rewrite | None:
    """Lowered with all means 0, so that E[xzᵀ] stands for Cov(x, z)."""
    atoms = _Averaging(term, advisor)
    value = atoms.lowered(type(term)(*map(atoms.skeleton, atoms.subjects)))
    columns = {symbol: part for symbol, part in atoms.varying.items() if symbol.shape.is_column}
    if len(columns) > 1 and any(shows(part, L.Defined | L.Sum) for part in columns.values()):
        return None  # written out, two of them may be the same
    for x, z in product(columns, repeat=2):
        kind, subjects = (L.Variance, [x]) if x is z else (L.Covariance, [x, z])
        atoms.spell(
            atoms.lowered(L.Expectation(x * z.T)), kind(*map(columns.get, subjects), *atoms.conditions)
        )
    means = {part.base for x in columns for part in atoms.lowered(L.Expectation(x)).letters()}
    new = atoms.term(mapped(value, lambda part: from_terms(part.shape, {}) if part in means else None))
    reason = reasons.BILINEAR if len(columns) > 1 else reasons.AFFINE
    return None if shows(new, L.Expectation) else Rewrite(new, reason)


@everywhere(L.Variance | L.Covariance)
def variance(term: L.Variance | L.Covariance, advisor: Advisor) -> Rewrite | None:
    atoms = _Averaging(term, advisor)
    value = atoms.term(atoms.lowered(type(term)(*map(atoms.placeholder, atoms.subjects))))
    return Rewrite(value, "a covariance is the mean product less the product of the means")


@everywhere(L.Moment)
def known_moment(term: L.Moment, advisor: Advisor) -> Rewrite | None:
    """A moment of the random symbols themselves, or one that a statement gives."""
    parts = (part for subject in term.fields[:-2] for part in written(subject))
    is_bare = all(p in advisor.claim.random for p in parts if isinstance(p, L.Symbol | L.Defined | L.Sum))
    return _evaluated(term, advisor, effort=0) if is_bare or term in advisor.mentioned else None


def _evaluated(moment: Term, advisor: Advisor, effort: int = 1) -> Rewrite | None:
    if (value := advisor.reduced(moment, effort)) is None or contains(value, L.Moment):
        return None
    return advisor.justified(moment, shortened(value, advisor) if size(value) > _SHORT else value)


any_moment = everywhere(L.Moment)(_evaluated)


def _under_moments(rule: Callable[[N.Predicate, Term, Advisor], Rewrite | None]) -> Rule:
    """A rule for the products inside a moment, which is told what varies there."""

    def at_moment(term: L.Moment, advisor: Advisor) -> Rewrite | None:
        return everywhere(N.PRODUCTS)(partial(rule, partial(advisor.varies, operator=term)))(term, advisor)

    return everywhere(L.Moment)(at_moment)


def _fixed_and_random(bracket: Term, varies: N.Predicate) -> tuple[list[Term], list[Term]]:
    parts = N.summands(bracket)
    return [part for part in parts if not varies(part)], [*filter(varies, parts)]


@_under_moments
def separate(varies: N.Predicate, term: Term, advisor: Advisor) -> Rewrite | None:
    """Multiply out, only as far as it parts the random from the fixed."""
    grouped = {}
    for bracket in filter(varies, brackets(term)):
        fixed, random = _fixed_and_random(bracket, varies)
        grouped[bracket] = L.Sum((N.total(fixed, bracket.shape), *random)) if fixed else bracket
    return (
        Rewrite(N.expanded(L.replace(term, grouped), *grouped.values()), reasons.EXPAND) if grouped else None
    )


@_under_moments
def expand_square(varies: N.Predicate, term: Term, advisor: Advisor) -> Rewrite | None:
    """‖a + x‖² for a fixed a, with ‖a‖² and ‖x‖² written as norms again."""
    norm = term.base if isinstance(term, L.Power) and term.exponent is L.number(2) else None
    if not (isinstance(norm, L.Norm | L.WeightedNorm) and all(halves := _fixed_and_random(norm.of, varies))):
        return squared_norm(term, advisor) if varies(term) else None
    atoms, weight = N.Abstraction(N.nothing), norm.children[1:]

    def square(*parts: Term) -> Term:
        return type(norm)(L.Sum(tuple(map(atoms.placeholder, parts))), *map(atoms.placeholder, weight)) ** 2

    parts = [N.total(half, norm.of.shape) for half in halves]
    for part in parts:
        atoms.spell(atoms.lowered(square(part)), type(norm)(part, *weight) ** 2)
    return Rewrite(atoms.term(atoms.lowered(square(*parts))), reasons.SQUARE)


@everywhere(L.Derivative | L.At)
def chain_rule(term: L.Derivative | L.At, advisor: Advisor) -> Rewrite | None:
    if isinstance(term, L.At):
        value = L.substitute(term.body, {term.variable: term.value})
        return None if contains(term.body, L.Derivative | L.Moment) else Rewrite(value, "put in the value")
    if term.operator.definition:
        return Rewrite(term.operator.definition(term), f"definition of the {type(term).__name__}")
    if isinstance(term, L.Gradient) and term.body.shape.is_scalar and not contains(term, L.Moment | L.Index):
        return Rewrite(_gradient(term.body, term.variable), "the product and chain rules")
    return Rewrite(reduced, "differentiate") if (reduced := advisor.reduced(term)) else None


def _gradient(body: Term, variable: L.Symbol) -> Term:
    """The kernel differentiates in each bracket u, giving some w, and then in ⟨w, u⟩ with w held fixed.

    So ‖y − Xβ‖² has the gradient −2Xᵀ(y − Xβ), in the author's brackets.
    """

    def varies(part: Term) -> bool:
        return variable in L.free_symbols(part)

    atoms, parts = N.Abstraction(lambda part: varies(part) and not isinstance(part, L.Sum), varies), []
    skeleton = atoms.skeleton(body)
    for symbol, bracket in atoms.varying.items():
        outer, w = atoms.term(atoms.lowered(L.Gradient(skeleton, symbol))), L.fresh(symbol, body)
        if symbol is not variable:
            inner = _gradient(L.Sum(tuple(L.Inner(w, part) for part in N.summands(bracket))), variable)
            outer = L.replace(inner, {w: outer})
        parts.append(outer)
    return N.total(parts, variable.shape)
