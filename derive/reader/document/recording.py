"""The facts that a relation leaves behind for later steps."""

import re
from collections.abc import Iterator

from derive.reader.document.facts import Facts, Reach
from derive.reader.document.model import DocumentFact, DocumentStep, Form, Role, UnreadDescription
from derive.reader.document.names import Names, is_family, is_zero, origin_of, stem
from derive.reader.document.roles import forms
from derive.reader.document.roles.placing import Placed, Ruling
from derive.reader.doubts import Doubt, DoubtKind
from derive.reader.formula import Link, Usage
from derive.reader.layout.chains import ONE_OF_TWO
from derive.reader.layout.signs import Arrow
from derive.reader.prose.hypotheses import IN_SIGNS, Hypothesis
from derive.reader.prose.lexicon import Mood
from derive.reader.tokens import Span, Token, spell, tokenize

_ORDERS = ("<", ">", r"\le", r"\ge")
_BOUNDS = (*_ORDERS, r"\neq", r"\succ", r"\succeq")
_MOMENT = re.compile(r"(\\\w+\{)?(E|V|[Vv]ar|[Cc]ov|rank)\b")


def facts_in(link: Link, span: Span | None, facts: Facts) -> Iterator[DocumentFact]:
    """They are not yet recorded. `x, y ∈ ℝⁿ` is two, and a relation that is not read is none."""
    solved = forms.without_logarithm(link)
    lhs, sign, rhs = link = solved if solved is not link and facts.scope.target(solved.lhs) else link
    names = Names.of(facts.scope, lhs, rhs)
    left, right = names.sides
    is_bound = sign in _BOUNDS and len(left | right) <= 2 and len(lhs) + len(rhs) < 16
    is_moment = sign == "=" and _MOMENT.match(spell(lhs)) and len(left) == 1 and left.isdisjoint(right)
    if is_bound or is_moment or sign in (r"\in", r"\sim", r"\perp"):
        marks = tokenize(r"\perp\perp" if sign == r"\perp" else f" {sign} ")
        tokens = (*lhs, *(Token(mark.text, lhs[-1].span) for mark in marks), *rhs)
        yield from facts.facts_of(Hypothesis(IN_SIGNS, (tokens,)), span)
    elif sign == "=" and (target := facts.scope.target(lhs, rhs)) and target.name not in right:
        yield DocumentFact(Form.VALUE, origin_of(link, span), link, names, target.name)
    elif sign in ("=", *_BOUNDS, r"\prec", r"\preceq"):
        yield DocumentFact(Form.RELATION, origin_of(link, span), link, names)


def record(placed: Placed, ruling: Ruling) -> Iterator[DocumentFact]:
    """Record what the sign says, and give the facts other than shapes."""
    step, facts, stance = placed.step, placed.facts, placed.setting.stance
    is_backward = placed.chain.arrow is Arrow.BACKWARD
    reaches_back = is_backward or stance.mood in (Mood.GLOSSING, Mood.CONDITIONAL)
    link, reach = _link(step, ruling), Reach.NONE if _is_partial(placed) else ruling.reach
    for fact in facts_in(link, step.span, facts):
        fact.step, fact.labels, fact.is_posed = step, step.labels, ruling.is_posed
        if fact.form is Form.SHAPE and isinstance(fact.content, Hypothesis):
            facts.suppose(fact.content, reach, step.span, stance)
            continue
        if fact.form is Form.VALUE and ruling.role is Role.DEFINITION:
            _redefine(facts, fact.subject, reach, facts.sentence_start if reaches_back else step.time + 1)
        elif fact.form is Form.VALUE and any(
            f.subject == fact.subject and f.is_sure_at(step) for f in step.local
        ):
            fact.is_solution, reach = True, Reach.LASTING
        elif fact.form is Form.VALUE and reach is not Reach.NONE and facts.symbols.value_of(fact.subject):
            fact.form = Form.RELATION
        facts.add(
            fact, Reach.NONE if _may_mean_definite(link, step.names) else reach, reaches_back=reaches_back
        )
        if is_backward:
            fact.lapse(step.time + 1)
        yield fact
    if ruling.role is Role.DEFINITION and step.subject in step.names.sides[1]:
        facts.release(step.subject)
    if ruling.role in (Role.UNREAD, Role.SKIPPED) and link.sign not in ("=", r"\in"):
        _note_gap(step, facts)


def record_guess(
    link: Link, span: Span | None, step: DocumentStep | None, facts: Facts, *labels: str
) -> None:
    for fact in facts_in(link, span, facts):
        fact.step, fact.labels = step, labels
        facts.add(fact, Reach.NONE)


def _link(step: DocumentStep, ruling: Ruling) -> Link:
    lhs, sign, rhs = step.link
    if sign == r"\in":  # y = Xw ∈ ℝⁿ is said of y
        return Link(step.first.link.lhs, sign, rhs)
    return Link(rhs, sign, lhs) if ruling.is_reversed else step.link


def _is_partial(placed: Placed) -> bool:
    """What holds in one case or for some positions only is no premise for the rest."""
    step, chain = placed.step, placed.chain
    is_some = placed.setting.stance.mood is Mood.CONDITIONAL and any(map(is_family, step.names.symbols))
    is_restricted = any(remark.restricts for remark in chain.remarks)
    return is_some or is_restricted or chain.is_piece or ONE_OF_TWO in chain.doubts or bool(step.doubts)


def _may_mean_definite(link: Link, names: Names) -> bool:
    """`A > 0` is said of matrices too."""
    has_capital = any(name.lstrip("\\")[:1].isupper() for name in names.symbols)
    is_array = any(Usage.ARRAY in usage for usage in names.usage.values())
    return link.sign in _ORDERS and is_zero(link.rhs) and len(link.lhs) < 6 and (has_capital or is_array)


def _redefine(facts: Facts, name: str, reach: Reach, since: int) -> None:
    symbols = facts.symbols
    for fact in symbols[stem(name)].facts:  # y = Xβ says the same as yᵢ = xᵢᵀβ, in other letters
        is_other_form = fact.subject and is_family(name) != is_family(fact.subject)
        if is_other_form and stem(name) in (name, fact.subject) and not fact.is_comment:
            fact.lapse(since)
    if (old := symbols.value_of(name)) and old.end > since:
        facts.release(name)
        is_stated = symbols[name].is_stated
        if reach is Reach.NONE:
            old.lapse(since)
        else:
            symbols.rebind(name, since=since).is_stated = is_stated


def _note_gap(step: DocumentStep, facts: Facts) -> None:
    for name in step.names.sides[0] if len(step.names.sides[0]) == 1 else ():
        doubt = Doubt(
            DoubtKind.GAP, f"line {step.span.line} says something of {name} that was not read", step.span
        )
        facts.symbols[name].gaps.append(UnreadDescription(doubt, step.time, is_apposition=False))
