"""Recording a relation as facts for later steps."""

import re
from collections.abc import Iterator
from dataclasses import replace

from derive.reader.document.chance import one_value
from derive.reader.document.facts import Facts, Lifetime
from derive.reader.document.model import DocumentFact, DocumentStep, Form, Role, UnreadDescription
from derive.reader.document.names import Names, is_family, is_zero, origin_of, stem
from derive.reader.document.roles import forms
from derive.reader.document.roles.sites import Decision, SignSite
from derive.reader.document.sequences import Introduction, is_range_of, time_of
from derive.reader.document.universals import universal_fact
from derive.reader.doubts import AMBIGUITY, GAP, Doubt
from derive.reader.formula import Link, Usage
from derive.reader.formula.cues import PROPORTIONAL
from derive.reader.layout.chains import ONE_OF_TWO
from derive.reader.layout.signs import Arrow
from derive.reader.prose.hypotheses import IN_SIGNS, Hypothesis
from derive.reader.prose.lexicon import Mood
from derive.reader.prose.pieces import is_dotted, without_dots
from derive.reader.prose.quantifiers import ranges_in
from derive.reader.tokens import Span, spell, tokens_at

_ORDERS = ("<", ">", r"\le", r"\ge")
_BOUNDS = (*_ORDERS, r"\neq", r"\succ", r"\succeq")
_INCLUSIONS = (r"\subset", r"\subseteq", r"\supset", r"\supseteq")
_EMPTY = (r"\emptyset", r"\varnothing")
_MOMENT = re.compile(r"(\\\w+\{)?(E|V|[Vv]ar|[Cc]ov|rank)\b")


def facts_in(link: Link, span: Span | None, facts: Facts) -> Iterator[DocumentFact]:
    """The facts in a relation, not yet recorded. `x, y ∈ ℝⁿ` gives two, and an unsupported sign none."""
    solved = forms.without_logarithm(link)
    lhs, sign, rhs = link = solved if solved is not link and facts.scope.target(solved.lhs) else link
    if sign in (*_BOUNDS, r"\in") and (members := without_dots(tuple(lhs))) != tuple(lhs):
        lhs, sign, rhs = link = Link(members, sign, rhs)
    names = Names.of(facts.scope, lhs, rhs)
    left, right = names.sides
    is_bound = sign in _BOUNDS and len(left | right) <= 2 and len(lhs) + len(rhs) < 16
    is_moment = sign == "=" and _MOMENT.match(spell(lhs)) and len(left) == 1 and left.isdisjoint(right)
    is_of_events = (sign in _INCLUSIONS or spell(rhs).strip() in _EMPTY) and all(
        Usage.EVENT in facts.symbols[name].usage | facts.symbols[name].described for name in left
    )
    if is_bound or is_moment or (left and is_of_events) or sign in (r"\in", r"\sim", r"\perp"):
        tokens = (*lhs, *tokens_at(r"\perp\perp" if sign == r"\perp" else f" {sign} ", lhs[-1].span), *rhs)
        yield from facts.facts_of(Hypothesis(IN_SIGNS, (tokens,)), span)
    elif sign == "=" and (target := facts.scope.target(lhs, rhs)) and target.name not in right:
        yield DocumentFact(Form.VALUE, origin_of(link, span), link, names, target.name)
    elif sign in ("=", *_BOUNDS, r"\prec", r"\preceq"):
        yield DocumentFact(Form.RELATION, origin_of(link, span), link, names)


def record(site: SignSite, decision: Decision) -> Iterator[DocumentFact]:
    """Record the facts of a sign. Yields all but the shapes."""
    step, facts, stance = site.step, site.facts, site.context.stance
    is_backward = site.chain.arrow is Arrow.BACKWARD
    is_retroactive = is_backward or stance.mood in (Mood.EXPLAINING, Mood.CONDITIONAL)
    link, lifetime = _link(step, decision), Lifetime.NONE if _is_partial(site) else decision.lifetime
    if value := one_value(link, facts.symbols.__getitem__):
        if site.context.is_inline or decision.role is not Role.CLAIM:
            _note_particular(step, value, facts)
        return
    general = None if site.chain.is_piece else universal_fact(step, link, facts.scope, facts.symbols)
    for fact in () if stance.is_denied else [general] if general else facts_in(link, step.span, facts):
        fact.step, fact.labels, fact.is_condition = step, step.labels, decision.is_condition
        if fact.form is Form.VALUE:
            fact.domain = " ".join(remark.text for remark in site.chain.remarks if remark.restricts)
        if (how := site.context.introduces) in (Introduction.SUPPOSED, Introduction.ONCE):
            fact.origin = replace(fact.origin, is_supposed=True, is_once=how is Introduction.ONCE)
        if fact.form is Form.SHAPE and isinstance(fact.content, Hypothesis):
            facts.suppose(fact.content, lifetime, step.span, stance)
            continue
        if fact.form is Form.VALUE and decision.role is Role.DEFINITION:
            _redefine(
                facts, fact.subject, lifetime, facts.sentence_start if is_retroactive else step.time + 1
            )
        elif fact.form is Form.VALUE and any(
            f.subject == fact.subject and f.is_sure_at(step) for f in step.local
        ):
            fact.is_solution, lifetime = True, Lifetime.LASTING
        elif (
            fact.form is Form.VALUE and lifetime is not Lifetime.NONE and facts.symbols.value_of(fact.subject)
        ):
            fact.form = Form.RELATION
        facts.add(
            fact,
            Lifetime.NONE if _may_mean_definite(link, step.names, facts) else lifetime,
            is_retroactive=is_retroactive,
        )
        if is_backward:
            fact.expire(step.time + 1)
        yield fact
    if decision.role is Role.DEFINITION and step.subject in step.names.sides[1]:
        facts.invalidate(step.subject)
    is_set_aside = decision.role in (Role.UNREAD, Role.SKIPPED) or (
        link.sign in PROPORTIONAL and bool(step.subject)
    )
    if (is_set_aside or stance.is_denied) and link.sign not in ("=", r"\in"):
        _note_gap(step, facts)


def record_guess(
    link: Link, span: Span | None, step: DocumentStep | None, facts: Facts, *labels: str
) -> None:
    for fact in facts_in(link, span, facts):
        fact.step, fact.labels = step, labels
        facts.add(fact, Lifetime.NONE)


def _link(step: DocumentStep, decision: Decision) -> Link:
    lhs, sign, rhs = step.link
    if sign == r"\in":  # y = Xw ∈ ℝⁿ is said of y
        return Link(step.first.link.lhs, sign, rhs)
    return Link(rhs, sign, lhs) if decision.is_reversed else step.link


def _is_partial(site: SignSite) -> bool:
    """Whether the relation holds only in one case or for some indices, as in `u = a if c > 0`."""
    step, chain = site.step, site.chain
    time = time_of(step.subject, step.names)
    names = step.names.sides[0] if step.link.sign == r"\sim" else step.names.symbols  # χ²ₖ is no family
    is_some = site.context.stance.mood is Mood.CONDITIONAL and any(map(is_family, names))
    is_some &= not is_dotted(step.link.lhs)  # "if x₁, …, xₙ > 0" is said of them all
    is_general = universal_fact(step, step.link, site.facts.scope, site.symbols) is not None
    is_restricted = any(
        r.restricts and not (is_range_of(time, r.text) or (is_general and ranges_in(r.text)))
        for r in chain.remarks
    )
    return is_some or is_restricted or chain.is_piece or ONE_OF_TWO in chain.doubts or bool(step.doubts)


def _may_mean_definite(link: Link, names: Names, facts: Facts) -> bool:
    """Whether this is like `A > 0`, which may mean "positive definite"."""
    capitals = [facts.symbols[name].described for name in names.symbols if name.lstrip("\\")[:1].isupper()]
    has_capital = any(Usage.RANDOM not in usage or Usage.ARRAY in usage for usage in capitals)
    is_array = any(Usage.ARRAY in usage for usage in names.usage.values())
    return link.sign in _ORDERS and is_zero(link.rhs) and len(link.lhs) < 6 and (has_capital or is_array)


def _redefine(facts: Facts, name: str, lifetime: Lifetime, since: int) -> None:
    symbols = facts.symbols
    for fact in symbols[stem(name)].facts:  # y = Xβ says the same as yᵢ = xᵢᵀβ, in other letters
        is_other_form = fact.subject and is_family(name) != is_family(fact.subject)
        is_function = fact.subject != stem(name) and fact.printed.startswith(
            fact.subject + "("
        )  # Rₙ(θ) beside R(θ)
        if is_other_form and not is_function and stem(name) in (name, fact.subject) and not fact.is_comment:
            fact.expire(since)
    if (old := symbols.value_of(name)) and old.end > since:
        facts.invalidate(name)
        is_stated = symbols[name].is_stated
        if lifetime is Lifetime.NONE:
            old.expire(since)
        else:
            symbols.rebind(name, since=since).is_stated = is_stated


def _note_particular(step: DocumentStep, value: str, facts: Facts) -> None:
    """A statement about E[Y | X = x] is taken for every x, so one about a single x cannot be recorded."""
    doubt = Doubt(AMBIGUITY, f"line {step.span.line} holds at one value of {value} only", step.span)
    for name in step.names.symbols:
        facts.symbols[name].gaps.append(UnreadDescription(doubt, step.time, is_apposition=False))


def _note_gap(step: DocumentStep, facts: Facts) -> None:
    for name in step.names.sides[0] if len(step.names.sides[0]) == 1 else ():
        doubt = Doubt(GAP, f"line {step.span.line} says something of {name} that was not read", step.span)
        facts.symbols[name].gaps.append(UnreadDescription(doubt, step.time, is_apposition=False))
