"""The statement that a relation or a stored hypothesis makes."""

from __future__ import annotations

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Statement, Term
from derive.language.terms import LOEWNER_ORDERS, PROPERTIES, SCALAR_ORDERS, SIGNS
from derive.reader.doubts import AMBIGUITY, MISREADING
from derive.reader.formula import ambiguities
from derive.reader.formula.elaboration import (
    applications,
    function_classes,
    law_statements,
    samples,
    universals,
)
from derive.reader.formula.elaboration.arithmetic import broadcast, require_alike
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.events import independent_given
from derive.reader.formula.elaboration.named_laws import means_deviation
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import ItemKind, Items, join, texts
from derive.reader.formula.table import StoredHypothesis
from derive.reader.formula.typed import Typed, node
from derive.reader.tokens import Span

IN_HALF_LINE = "in ℝ⁺"  # which holds 0 for some authors
RANKS = ("full rank", "full row rank", "full column rank")


def relation(context: Context, lhs: Items, sign: str, rhs: Items) -> Typed:
    left, right = context.read(lhs), context.read(rhs)
    span = join(left.span, right.span)
    if ("1",) in (texts(lhs), texts(rhs)):
        left, right = broadcast(context, [left, right])
    require_alike(context, left, right, "the left side is {}, and the right side is {}")
    if sign in LOEWNER_ORDERS:
        context.require_square(left, f"the order {sign}", span)
    if sign in SCALAR_ORDERS and not context.solver.clash:
        context.prefer_scalar(
            left, f"the order {sign}", span, r"write \preceq or \succeq, or compare entries"
        )
    is_factor = texts(lhs[:1]) == ("d",) and not (lhs[0].font or context.lexicon.is_mark("d"))
    if is_factor and lhs[1:] and lhs[1].kind not in (ItemKind.SIGN, ItemKind.SCRIPT):
        is_likely = all(following for mark, following in context.lexicon.marks if mark == "d")
        kind = (
            MISREADING if is_likely and lhs[1].text == "(" and "+" not in texts(lhs[1].items) else AMBIGUITY
        )
        context.state.doubt(kind, "the d at the start may be a differential", lhs[0].span)
    for letters, origin in context.table.restrictions:
        if letters.issubset(context.free_indices or ()):
            context.state.doubt(
                MISREADING, f"a free index takes every value, in spite of `{origin.text}`", span
            )
    return node(lambda a, b: L.Relation(a, sign, b), SCALAR, span, left, right)


def statement(state: ElaborationState, fact: StoredHypothesis) -> Typed:
    context = Context.at(state, fact.when, fact.pinned)
    if fact.form in SIGNS:
        return relation(context, fact.parts[0], fact.form, fact.parts[1])
    if fact.form.startswith(law_statements.LAW):
        return law_statements.supposed(context, fact.form, fact.parts)
    if fact.form.startswith(universals.FOR_ALL):
        return universals.statement(context, fact.form.removeprefix(universals.FOR_ALL), fact.parts, relation)
    if fact.form in function_classes.FORMS:
        return function_classes.supposed(context, fact.form, fact.parts)
    if fact.form in applications.DIFFERENTIABLE:
        return applications.differentiable(context, fact.form, fact.parts[0])
    if fact.form == IN_HALF_LINE:
        return relation(context, fact.parts[0], "≥>"[context.choose(ambiguities.HALF_LINE)], fact.parts[1])
    if fact.form == "independent given":
        return independent_given(context, fact.parts)
    parts = [context.read(part) for part in fact.parts]
    subject, span = parts[0], join(parts[0].span, parts[-1].span)
    if fact.form in samples.FORMS:
        return samples.supposed(context, fact, parts)
    if fact.form == "orthogonal" and context.solver.shape(subject.shape).is_scalar:
        raise Unreadable("only a matrix can be orthogonal", span, r"write, say, \mathbb{E}[ab] = 0")
    if fact.form == "measurable":
        return node(L.Measurable, SCALAR, span, *parts)
    if fact.form == "perpendicular":
        if any(part.is_random for part in parts):
            raise Unreadable("orthogonal has several meanings for random vectors", span, "write an equation")
        product = context.apply(L.Inner, span, subject, parts[1])
        return node(lambda value: L.relation(value, "=", 0), SCALAR, span, product)
    if fact.form in PROPERTIES:
        context.require_square(subject, f"being {fact.form}", span)
        return node(lambda of: L.Property(of, fact.form), SCALAR, span, subject)
    if fact.form == "skew symmetric":
        context.require_square(subject, "being skew symmetric", span)
        return node(lambda of: L.Relation(of.T, "=", -of), SCALAR, span, subject)
    if fact.form in RANKS:
        return node(lambda of: _full_rank(of, fact.form), SCALAR, span, subject)
    state.moments += parts if fact.form in ("independent", "uncorrelated") else parts[:1]
    if fact.form == "independent":
        return node(lambda *terms: L.Independent(terms), SCALAR, span, *parts)
    if fact.form == "uncorrelated":
        for part in parts:
            context.require_column(part, "a covariance", span)
        return node(lambda a, b: L.relation(L.Covariance(a, b), "=", 0), SCALAR, span, *parts)
    if fact.form == "uncorrelated entries":
        context.require_column(subject, "a variance", span)
        return node(lambda of: L.Property(L.Variance(of), "diagonal"), SCALAR, span, subject)
    if fact.form == samples.ALIKE:
        return node(L.UncorrelatedSample, SCALAR, span, subject)
    if fact.form == "i.i.d.":
        return node(lambda of: L.IID(_whole(of)), SCALAR, span, subject)
    if means_deviation(context, fact.parts[2]):
        context.require_scalar(parts[2], "a standard deviation", span)
        parts[2] = node(lambda deviation: deviation**2, SCALAR, parts[2].span, parts[2])
    return _normal(context, fact.form, parts, span)


def _full_rank(of: Term, form: str) -> Statement:
    rows, cols = of.shape
    if form == "full rank" and rows != cols:
        raise L.Unsupported(f"full rank is ambiguous for {of.shape}; state the rank")
    return L.Relation(L.Rank(of), "=", L.size_term(rows if "row" in form else cols))


def _whole(term: Term) -> Term:
    """The vector or matrix whose every entry or column the term stands for."""
    if isinstance(term, L.Entry | L.Column):
        at = (term.row, term.col) if isinstance(term, L.Entry) else (L.number(1), term.col)
        sizes = term.of.shape if isinstance(term, L.Entry) else (ONE, term.of.shape.cols)
        indices = [position for position, size in zip(at, sizes, strict=True) if size != ONE]
        if len(set(indices)) < len(indices) or not all(isinstance(index, L.Index) for index in indices):
            raise L.Unsupported("i.i.d. is said of all entries or of all rows")
        if isinstance(term, L.Entry) or term.shape.is_scalar:
            return term.of
        raise L.Unsupported("rows can only be i.i.d. with a normal law")
    return term


def _normal(context: Context, form: str, parts: list[Typed], span: Span) -> Typed:
    """`form` says what has the law: the subject ("normal"), or each of its "rows", "columns" or "entries"."""
    subject, mean, covariance = parts
    rows, cols = subject.shape
    if form in ("normal", "each"):
        context.require_column(subject, "a normal law", span)
    size = {"normal": rows, "rows": cols, "columns": rows, "entries": ONE, "each": rows}[form]
    context.require(mean, Shape(size, ONE), "the mean is {} where {} is needed", mean.span)
    context.require(covariance, Shape(size, size), "the covariance is {} where {} is needed", covariance.span)

    def build(of: Term, centre: Term, spread: Term) -> Statement:
        if form == "normal":
            return L.Gaussian(of, centre, spread)
        if form == "each" and isinstance(of, L.Column) and isinstance(of.col, L.Index):
            return L.GaussianRows(of.of.of if isinstance(of.of, L.Transpose) else of.of.T, centre, spread)
        if form in ("rows", "columns"):
            return L.GaussianRows(of if form == "rows" else of.T, centre, spread)
        if form == "each" and not isinstance(of, L.Entry):
            return L.Gaussian(of, centre, spread)
        if L.free_indices(centre, spread):
            raise L.Unsupported("identically distributed entries have one mean and one variance")
        of = _whole(of)
        length = of.shape.rows if of.shape.is_column else of.shape.cols
        is_centred = L.constant_value(centre) == 0
        centres = (
            L.zeros(Shape(length, ONE)) if is_centred else centre * L.Ones(L.size_term(length), L.number(1))
        )
        return (L.Gaussian if of.shape.is_column else L.GaussianRows)(
            of, centres, spread * L.identity(length)
        )

    return node(build, SCALAR, span, *parts)
