"""Telling a law or an independence that is supposed from one that is concluded."""

import re
from collections.abc import Iterator, Sequence

from derive.reader.document.densities import stated_laws
from derive.reader.document.directives import Directive
from derive.reader.document.facts import Lifetime, lifetime_of
from derive.reader.document.model import NEAR, DocumentFact, Role
from derive.reader.document.names import as_printed, has_moment, stem
from derive.reader.document.roles.conditions import is_supposed
from derive.reader.document.roles.results import is_result
from derive.reader.document.roles.sites import CLAIM, Decision, SignSite
from derive.reader.doubts import AMBIGUITY, GAP, MISREADING, Doubt
from derive.reader.formula import Usage
from derive.reader.formula.parsing.items import letters
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.parsing.named_laws import scaled_law, written_law
from derive.reader.layout.signs import DOUBLED, LIMIT_ARROWS
from derive.reader.prose.lexicon import Mood, Signal
from derive.reader.prose.pieces import Formula, Piece, outside_brackets
from derive.reader.tokens import spell

LAW_SIGNS = (r"\sim", r"\perp")

_EXACT_MARK = re.compile(rf"|{DOUBLED}|iid|ind|indep|H_?0|(exact(ly)?)")
_ASYMPTOTIC = re.compile(
    r"approx|asymptot|\blarge\b|central limit|\bclt\b|in the limit|converge|tends|roughly"
    r"|delta method|wilks|bootstrap"
)
_UNDER_A_CASE = re.compile(r"\bnull\b|hypothesis|\bunder\b")
_LOOKBACK = 20  # facts about a name
_STATISTIC = re.compile(r"\\(wide)?(hat|bar|tilde|overline)")


def law_role(site: SignSite) -> Decision:
    step, mood = site.step, site.mood
    is_literal = site.context.directive is Directive.CLAIM
    if not (step.before or is_literal):
        if is_supposed(site) and not (mood is Mood.EXPLAINING and _is_estimator(site)):
            return _hypothesis(lifetime_of(site.context.stance))
        if site.sign.text == r"\sim" and _is_model(site):
            is_new = all(site.symbols[name].region is None for name in step.names.sides[0])
            is_sure = is_new and mood is Mood.PLAIN and site.context.stance.is_sure and _is_exact(site)
            return _hypothesis(Lifetime.REGION if is_sure else Lifetime.NONE)
    is_supposed_too = step.before and mood in (Mood.SUPPOSING, Mood.CONDITIONAL) and is_supposed(site)
    return CLAIM if is_checked(site) and not is_supposed_too else Decision(Role.UNREAD)


def statistic(site: SignSite) -> Decision | None:
    """The first sign of `T = … ∼ law` names the statistic, if T is new."""
    step, name = site.step, site.step.subject
    is_named = name and not step.before and [sign.text for sign in site.chain.signs][-1] == r"\sim"
    if not is_named or site.sign.text != "=" or site.symbols[name].facts or _STATISTIC.match(name):
        return None
    return Decision(Role.DEFINITION, Lifetime.LASTING, "a definition")


def is_checked(site: SignSite) -> bool:
    _, sign, rhs = site.step.link
    if sign == r"\sim":
        return _is_exact(site) and bool(written_law(items := salvaged(rhs)) or scaled_law(items))
    return not (site.step.before and site.step.before.link.sign == sign)


def is_moment(site: SignSite) -> bool:
    """Whether it gives a moment under a stated law in all its parameters, and so in no special case."""
    step, (left, right) = site.step, site.step.names.sides
    laws = [
        f for name in left for f in site.symbols[name].facts if _is_law_of(f, name) and f.is_sure_at(step)
    ]
    stated = {name for law in laws for name, usage in law.names.usage.items() if Usage.VALUE in usage}
    is_fixed = bool(right) and left | right == stated
    is_free = site.sign.text == "=" and not site.context.arrow_after
    return (
        is_fixed
        and is_free
        and has_moment(as_printed(step.link.lhs))
        and not has_moment(spell(step.link.rhs))
    )


def _hypothesis(lifetime: Lifetime) -> Decision:
    return Decision(Role.DEFINITION, lifetime, "a hypothesis")


def _is_exact(site: SignSite) -> bool:
    return bool(_EXACT_MARK.fullmatch(site.sign.mark))


def _is_model(site: SignSite) -> bool:
    """What the text has defined, or built from variables with known laws, gets no law by decree."""
    step, symbols = site.step, site.symbols
    lhs, name = step.link.lhs, site.name(step.link.lhs)
    bar = next((at for at in outside_brackets(lhs) if lhs[at].text in ("|", r"\mid", r"\vert")), None)
    subject = site.name(lhs[:bar]) if bar else name
    if subject:
        value = symbols.value_of(subject)
        if (value and value.is_sure_at(step)) or _STATISTIC.match(subject):
            return False
        is_settled = (
            _is_reversed(site, subject)
            if bar
            else _has_law(site, subject) and not _is_spelt_out(site, subject)
        )
        if is_settled and not (site.states_a_model or site.mood.supposes):
            return False
    elif not bar and any(_has_law(site, each) for each in step.names.sides[0]):
        return False
    if any(map(_STATISTIC.match, step.names.sides[1])) and bar and not site.mood.supposes:
        return False  # a law in terms of estimates was derived
    is_plain = site.mood is Mood.PLAIN and Signal.RESULT not in site.context.signals
    is_open = is_plain and (not is_result(site, name) if name else bool(bar) or _has_bar_inside(site))
    return is_open or site.states_a_model or site.mood.supposes


def _is_estimator(site: SignSite) -> bool:
    name = site.name(site.step.link.lhs)
    return bool(_STATISTIC.match(name) and site.symbols.value_of(name))


def _has_bar_inside(site: SignSite) -> bool:
    return any(token.text == "|" for token in site.step.link.lhs)


def _has_law(site: SignSite, name: str) -> bool:
    facts = site.symbols[name].facts
    return any(f.is_sure_at(site.step) and (f.subject == name or _is_law_of(f, name)) for f in facts)


def _is_spelt_out(site: SignSite, name: str) -> bool:
    """Whether it puts its own sentence into signs, as in "assume that y is normal: y ∼ N(m, S)"."""
    laws = (fact for fact in site.symbols[name].facts if _is_law_of(fact, name))
    return site.mood is Mood.PLAIN and all(law.time >= site.step.sentence_start for law in laws)


def _is_reversed(site: SignSite, name: str) -> bool:
    """Whether the name has a law, and a condition has one that holds the name, as for θ | y after y | θ."""
    step = site.step
    conditions = {each for other in step.names.sides[0] - {name} for each in (other, stem(other))}
    facts = [f for f in site.symbols.by_name[name][-_LOOKBACK:] if step.display - f.display <= NEAR]
    has_own = any(_variables_of(fact) & {name} for fact in facts)
    return has_own and any(not conditions.isdisjoint(_variables_of(fact)) for fact in facts)


def _variables_of(fact: DocumentFact) -> set[str]:
    """The letters that the fact gives a law or a value."""
    return {stem(fact.subject), *(each for subject, _ in stated_laws(fact) for each in letters(subject))}


def _is_law_of(fact: DocumentFact, name: str) -> bool:
    return r"\sim" in fact.origin.text and name in fact.origin.text.partition(r"\sim")[0]


def limit_words(*sentences: Sequence[Piece]) -> str:
    """A word for the formula in "as n → ∞" or "for n ≫ 1"."""
    inline = (p for pieces in sentences for p in pieces if isinstance(p, Formula) and not p.is_display)
    texts = ({token.text for token in formula.tokens} for formula in inline)
    return " tends" * any(
        r"\gg" in own or (r"\infty" in own and not own.isdisjoint(LIMIT_ARROWS)) for own in texts
    )


def law_doubts(site: SignSite, words: str) -> Iterator[Doubt]:
    """`words` are those of its sentence and of the one before."""
    if Signal.LOOSE in site.context.signals or _ASYMPTOTIC.search(f"{words} {site.step.reason}".lower()):
        yield Doubt(AMBIGUITY, "the text seems to say that it holds only approximately")
    if site.sign.mark.startswith("H") or _UNDER_A_CASE.search(words):
        yield Doubt(
            AMBIGUITY if "null" in words or site.sign.mark else GAP, "it may be meant under a hypothesis"
        )
    if "pairwise" in words:
        yield Doubt(MISREADING, "independence in pairs is not read here")
    if site.mood.supposes and site.is_lone:
        yield Doubt(AMBIGUITY, "it may be a hypothesis", remedy=f"assume line {site.step.span.line}")
