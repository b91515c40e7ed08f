"""Classifying a relation sign as a claim, a definition or a condition. The default is a claim.

`definitions` and `conditions` recognise those roles. `results` tells a derived value from a defined one, by
the words and by the `forms` of equations. `doubts` notes when a claim may have been misclassified.
"""

from derive.reader.document.approximations import is_number, is_worked_number
from derive.reader.document.directives import Directive
from derive.reader.document.expansions import is_taylor
from derive.reader.document.facts import Lifetime, lifetime_of, space_of
from derive.reader.document.model import Role
from derive.reader.document.names import as_printed
from derive.reader.document.roles.conditions import CONDITION, condition, is_supposed
from derive.reader.document.roles.definitions import definition
from derive.reader.document.roles.laws import LAW_SIGNS, law_role, statistic
from derive.reader.document.roles.sites import CLAIM, Decision, SignSite
from derive.reader.formula.cues import PROPORTIONAL, UP_TO_CONSTANT
from derive.reader.formula.decimals import ABOUT_SIGNS
from derive.reader.layout.signs import Force
from derive.reader.prose.lexicon import Mood
from derive.reader.tokens import spell


def classify(site: SignSite) -> Decision:
    directive, sign, link = site.context.directive, site.sign, site.step.link
    if directive is Directive.SKIP:
        return Decision(Role.SKIPPED, message="skipped at the author's word")
    if sign.text == "=" and spell(link.rhs).strip(" {}") == "?":
        return Decision(Role.QUESTION)
    if directive is Directive.ASSUME:
        return Decision(Role.DEFINITION, Lifetime.LASTING, "a hypothesis, at the author's word")
    if sign.text in (*PROPORTIONAL, *UP_TO_CONSTANT):
        return CLAIM if directive is Directive.CLAIM else _hypothesis(site) or CLAIM
    if sign.text in LAW_SIGNS:
        return law_role(site)
    if _is_computed(site):
        return CLAIM
    if is_worked_number(link) or site.step.cues.approach or is_taylor(site.step):
        return CLAIM if directive is Directive.CLAIM else _hypothesis(site) or CLAIM
    if sign.force is Force.UNSUPPORTED:
        return _declaration(site) or _hypothesis(site) or Decision(Role.UNREAD)
    if directive is Directive.CLAIM:
        return CLAIM
    if sign.force is Force.DEMANDS or "s.t." in as_printed(link.lhs):
        return CONDITION
    return statistic(site) or definition(site) or condition(site) or CLAIM


def _is_computed(site: SignSite) -> bool:
    """Whether given numbers settle it. In "assume x = 2, so that √x ≈ 1.4", nothing is left to assume."""
    step = site.step
    is_numeric = (
        step.link.sign in ("=", *ABOUT_SIGNS) and is_number(step.link.rhs) and not site.sign.may_define
    )
    is_said = site.mood in (Mood.SUPPOSING, Mood.EXPLAINING, Mood.CHOOSING, Mood.DEFINING)
    if not (is_numeric and is_said) or site.name(step.link.lhs) or site.context.is_inline:
        return False
    if not step.names.usage:
        return is_worked_number(step.link)
    values = [site.symbols.value_of(name) for name in step.names.symbols]
    return bool(values) and all(v and v.is_sure_at(step) and not v.names.sides[1] for v in values)


def _declaration(site: SignSite) -> Decision | None:
    r"""Classify `x \in R^n`. It declares x, unless a comment has done so and "hence" precedes it."""
    step, sign = site.step, site.sign
    name = site.name(step.first.link.lhs)
    if not (name and sign.text == r"\in" and space_of([*step.link.lhs, *sign.tokens, *step.link.rhs])):
        return None
    stated = site.symbols.shape_of(name)
    is_claimed = stated and stated.is_comment and site.mood is Mood.CONCLUDING
    return None if is_claimed else Decision(Role.DEFINITION, Lifetime.REGION, "a declaration")


def _hypothesis(site: SignSite) -> Decision | None:
    """A sign such as ∈ or ∝ is a hypothesis if it is supposed."""
    if site.step.before or not is_supposed(site):
        return None
    return Decision(Role.DEFINITION, lifetime_of(site.context.stance), "a hypothesis")
