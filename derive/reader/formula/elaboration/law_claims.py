"""The statement that a step with ∼ or ⊥ makes."""

from __future__ import annotations

from derive import language as L
from derive.language import SCALAR, Statement, Term
from derive.reader.doubts import AMBIGUITY, MISREADING, UNSTATED
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.named_laws import DEVIATION, law, law_of, means_deviation
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Items, extent, join, split, texts
from derive.reader.formula.parsing.named_laws import scaled_law, written_law
from derive.reader.formula.typed import Typed, node

DISTRIBUTED, PERPENDICULAR = r"\sim", r"\perp"
INDEPENDENT, UNCORRELATED, ORTHOGONAL = "independent", "uncorrelated", "orthogonal"
SIGNS = (DISTRIBUTED, INDEPENDENT, UNCORRELATED, ORTHOGONAL)


class ConditionalLaw(Statement):
    """A law given other terms. The judges never see one: it is restated once it is known what is random."""

    claimed: Statement
    given: tuple[Term, ...]


def claimed(context: Context, lhs: Items, sign: str, rhs: Items) -> Typed:
    span = join(extent(lhs), extent(rhs))
    if sign != DISTRIBUTED:
        return _of_pair(context, context.read(lhs), sign, context.read(rhs))
    subject, *conditions = split(lhs, r"\mid")
    known = [part for each in conditions for part in split(each, ",")]
    if not subject or conditions[1:] or not all(known):
        raise Unreadable("this conditional law is not read", extent(lhs))
    factor, rhs, divisor = scaled_law(rhs) or ((), rhs, ())
    of, named = context.read(subject), _law(context, rhs)
    for items, kind in ((factor, L.Quotient), (divisor, lambda a, b: L.Product((b, a)))):
        if items:
            if (scale := context.read(items)).is_random:
                raise Unreadable("a random multiple of a law is not read", scale.span)
            context.require_scalar(scale, "a multiple of a law", scale.span)
            of = node(kind, of.shape, of.span, of, scale)
    if not context.solver.shape(named.shape).is_scalar or not context.is_array(of):
        context.require(of, named.shape, "the term is {} where the law needs {}", of.span)
    elif of.shape != SCALAR:
        context.require(of, named.shape, "the term is {} where the law needs {}", of.span)
        context.state.doubt(MISREADING, "the law may be meant for each entry", span)
    if not of.is_random:
        context.state.doubt(MISREADING, f"nothing states the law of {of.span.text}", of.span)

    def build(term: Term, its_law: L.Law, *given: Term) -> Statement:
        return ConditionalLaw(L.has_law(term, its_law), given) if given else L.has_law(term, its_law)

    return node(build, SCALAR, span, of, named, *map(context.read, known))


def _law(context: Context, items: Items) -> Typed:
    """A claim writes a normal law as the hypotheses do: with a variance, or with a standard deviation."""
    written = written_law(items)
    if not written or written.family != "normal" or written.point:
        return law(context, items)
    stated = (written_law(each) for _, each, *_ in context.table.laws)
    spreads = [each.parameters[1] for each in stated if each and each.family == "normal"]
    is_deviation = any(means_deviation(context, spread) for spread in spreads)
    is_squared = "^" in texts(written.parameters[1]) and r"\sqrt" not in texts(written.parameters[1])
    convention = DEVIATION if is_deviation and not is_squared else "variance"
    return law_of(context, written._replace(convention=convention), extent(items))


def _of_pair(context: Context, left: Typed, sign: str, right: Typed) -> Typed:
    span = join(left.span, right.span)
    if sign == ORTHOGONAL:
        if not all(context.is_array(each) and not each.undeclared for each in (left, right)):
            raise Unreadable("⊥ is checked between random terms, and between vectors", span)
        if context.shape(left).rows != context.shape(right).rows:
            raise Unreadable("only vectors of one length can be orthogonal", span)
        return node(lambda a, b: L.relation(a.T * b, "=", 0), SCALAR, span, left, right)
    if fixed := next((each for each in (left, right) if not each.is_random), None):
        raise Unreadable(f"nothing states the law of {fixed.span.text}", fixed.span)
    if sign == UNCORRELATED:
        context.state.doubt(UNSTATED, "if ⊥ means uncorrelated", span)
        for each in (left, right):
            context.require_column(each, "a covariance", span)
        return node(lambda a, b: L.relation(L.Covariance(a, b), "=", 0), SCALAR, span, left, right)

    def build(a: Term, b: Term) -> Statement:
        if L.free_indices(a, b)[1:]:
            context.state.doubt(AMBIGUITY, "its indices may be meant to differ", span)
        return L.Independent((a, b if b is not a else 1 * b))

    return node(build, SCALAR, span, left, right)
