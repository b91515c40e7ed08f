"""Hypotheses about the members xᵢ of a sample, where the language has only their first two moments."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, partial
from math import inf

from derive import language as L
from derive.language import SCALAR, Statement, Term, samples
from derive.language.printing import latex
from derive.language.unrolling import opened
from derive.reader.doubts import AMBIGUITY, MISREADING, Doubt
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.parsing.items import letters, texts, written
from derive.reader.formula.table import StoredHypothesis
from derive.reader.formula.typed import Typed, node

_NUMBER = re.compile("[1-9]")
FORMS = ("i.i.d. members", "independent members", "uncorrelated members", "independent samples", "listed")
IID, INDEPENDENT, UNCORRELATED, APART, LISTED = FORMS
ALIKE = "uncorrelated with equal moments"  # said of the columns of a matrix


def supposed(context: Context, fact: StoredHypothesis, parts: list[Typed]) -> Typed:
    state, span = context.state, parts[0].span
    if fact.form == LISTED:
        return node(partial(_within, context), SCALAR, span, *parts)
    state.moments += parts
    if fact.form != APART:
        context.require_column(parts[0], "a member of a sample", span)

    def build(member: Term, *others: Term) -> Statement:
        if fact.form == APART:
            return L.Independent(tuple(_whole(each) or each for each in (member, *others)))
        whole = _whole(member) if fact.form == IID or _has_common_moments(context, fact) else None
        if whole and member.shape.is_scalar and fact.form == IID:
            return L.IID(whole)
        if not L.free_indices(member):  # the step has one member alone
            return L.Random(_symbol(member))
        state.weakened += [fact] * (fact.form != UNCORRELATED)
        if whole and (whole.shape.rows == member.shape.rows):
            return L.UncorrelatedSample(whole)
        if fact.form == IID:
            raise L.Unsupported("i.i.d. is said of all the members of a family")
        return samples.uncorrelated(member)

    return node(build, SCALAR, span, *parts)


def _within(context: Context, member: Term, count: Term) -> Statement:
    """What is said of X₁, …, Xₙ is read of the whole family, which must then end at n."""
    if L.is_whole(count) and (whole := _whole(member)):
        end = L.size_term(whole.shape.cols)
        is_beyond = L.as_size(end - count).is_positive or _is_said_larger(context, end, count)
        if member.shape.rows == whole.shape.rows and is_beyond:
            context.state.doubt(MISREADING, f"it goes past the {count} members of the sample")
    return L.Random(_symbol(member))


def _is_said_larger(context: Context, larger: Term, smaller: Term) -> bool:
    pair = [latex(larger), latex(smaller)]
    orders = {">": pair, "≥": pair, "<": pair[::-1], "≤": pair[::-1]}
    return any(
        [written(part, plain=True) for part in fact.parts] == orders[fact.form]
        for fact in context.table.hypotheses()
        if fact.form in orders
    )


def _has_common_moments(context: Context, fact: StoredHypothesis) -> bool:
    """Whether a mean and a variance are stated of the member that do not change with its index."""
    member, index = written(fact.parts[0], plain=True), set(letters(fact.parts[0][1:]))
    equations = (each.parts for each in context.table.hypotheses() if each.form == "=")
    stated = [written(lhs, plain=True) for lhs, rhs in equations if index.isdisjoint(letters(rhs))]
    moments = (rf"({name})[(\[]{re.escape(member)}[)\]]" for name in (r"E|\\mathbb\{E\}", "[Vv]ar|Cov"))
    return all(any(re.fullmatch(moment, lhs) for lhs in stated) for moment in moments)


def join_numbered(context: Context) -> None:
    """X₁ and X₂ are members of the sample of the Xᵢ, also where no sum runs over it."""
    state = context.state
    numbered = {m.name.stem.key for m in state.plain if _NUMBER.fullmatch("".join(texts(m.name.below)))}
    for fact in context.table.hypotheses() if numbered else ():
        name = context.lexicon.lone_name(fact.parts[0]) if fact.form in (*FORMS, "each", "i.i.d.") else None
        if name and name.stem.key in numbered and texts(name.below) == ("i",):
            key = name.respelled({name.below[0]: "?0"}).key
            state.discoveries.note_family(key, ["i"])
            state.discoveries.note_reach(name.letter, key, 1)
            state.doubt(AMBIGUITY, f"a numbered {name.letter} was not read as a member of the sample")


def _whole(member: Term) -> L.Symbol | None:
    """The symbol whose every column or entry the member stands for."""
    member = member.body if isinstance(member, L.Defined) else member
    if isinstance(member, L.Entry | L.Column) and isinstance(member.of, L.Symbol):
        at = (member.row, member.col) if isinstance(member, L.Entry) else (L.number(1), member.col)
        sizes = member.of.shape if isinstance(member, L.Entry) else (L.ONE, member.of.shape.cols)
        indices = [position for position, size in zip(at, sizes, strict=True) if size != L.ONE]
        is_every = len(set(indices)) == len(indices) and all(isinstance(i, L.Index) for i in indices)
        return member.of if is_every else None
    return None


def _symbol(member: Term) -> L.Symbol:
    match L.free_symbols(member):
        case (symbol,):
            return symbol
    raise L.Unsupported(f"{member} is no member of one sample")


def doubts(context: Context, claim: L.Claim | None) -> Iterator[Doubt]:
    """Uncorrelated members have the second moments of independent ones, and no more."""
    weakened = context.state.weakened
    for fact in weakened if weakened and claim and not _is_quadratic(claim) else ():
        yield Doubt(
            AMBIGUITY, f"only the first two moments of `{fact.origin.text}` are used", fact.origin.span
        )


def _is_quadratic(claim: L.Claim) -> bool:
    """Whether the step depends on the law of its random symbols only through means and covariances."""

    varying = set(claim.random)

    @cache
    def degree(part: L.Node) -> float:
        if isinstance(part, L.Symbol):
            return int(part in varying)
        if not any(degrees := [*map(degree, part.children)]):
            return 0
        if isinstance(part, L.Expectation):
            return inf if part.given or degree(part.of) > 2 else 0
        if isinstance(part, L.Iterate):  # affine in its earlier members, or else the degree grows
            steps, earlier = opened(part)
            varying.update(earlier)
            return max(degrees) if all(degree(step) <= 1 for step in steps.values()) else inf
        if isinstance(part, L.Power) and (times := L.constant_value(part.exponent)) in (1, 2):
            return degrees[0] * int(times or 0)
        linearity = part.operator.linearity if isinstance(part, Term) else L.Linearity.ADDITIVE
        if linearity is L.Linearity.NONE:
            return inf
        return sum(degrees) if linearity is L.Linearity.MULTILINEAR else max(degrees)

    try:
        return degree(claim.unfold(claim.statement)) == 0
    except L.LanguageError:
        return False
