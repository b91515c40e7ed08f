"""What a sign is there for: to claim, to define or to pose a condition. In doubt, it claims.

`definitions` and `conditions` each recognise their role. `results` tells a value that was worked out from one
that is laid down, by the words and by the `forms` of equations. `reserves` says why a claim may be none.
"""

from derive.reader.document.directives import Directive
from derive.reader.document.facts import Reach, reach_of, space_of
from derive.reader.document.model import Role
from derive.reader.document.names import as_printed
from derive.reader.document.roles.conditions import POSED, condition, is_supposed
from derive.reader.document.roles.definitions import definition
from derive.reader.document.roles.placing import CLAIM, Placed, Ruling
from derive.reader.document.roles.results import is_result
from derive.reader.layout.signs import Force
from derive.reader.prose.lexicon import Mood, Signal
from derive.reader.tokens import spell


def ruling_on(placed: Placed) -> Ruling:
    directive, sign, link = placed.setting.directive, placed.sign, placed.step.link
    if directive is Directive.SKIP:
        return Ruling(Role.SKIPPED, message="skipped at the author's word")
    if sign.text == "=" and spell(link.rhs).strip(" {}") == "?":
        return Ruling(Role.QUESTION)
    if directive is Directive.ASSUME:
        return Ruling(Role.DEFINITION, Reach.LASTING, "a hypothesis, at the author's word")
    if sign.force is Force.UNSUPPORTED:
        return _declaration(placed) or _hypothesis(placed) or Ruling(Role.UNREAD)
    if directive is Directive.CLAIM:
        return CLAIM
    if sign.force is Force.DEMANDS or "s.t." in as_printed(link.lhs):
        return POSED
    return definition(placed) or condition(placed) or CLAIM


def _declaration(placed: Placed) -> Ruling | None:
    r"""`x \in R^n`. After a comment has declared x, "hence" makes it a claim."""
    step, sign = placed.step, placed.sign
    name = placed.name(step.first.link.lhs)
    if not (name and sign.text == r"\in" and space_of([*step.link.lhs, *sign.tokens, *step.link.rhs])):
        return None
    stated = placed.symbols.shape_of(name)
    is_claimed = stated and stated.is_comment and placed.mood is Mood.CONCLUDING
    return None if is_claimed else Ruling(Role.DEFINITION, Reach.REGION, "a declaration")


def _hypothesis(placed: Placed) -> Ruling | None:
    """A sign that is not judged may still be supposed, and a law may be part of a model."""
    step = placed.step
    if step.before:
        return None
    if is_supposed(placed):
        return Ruling(Role.DEFINITION, reach_of(placed.setting.stance), "a hypothesis")
    is_plain = placed.mood is Mood.PLAIN and Signal.RESULT not in placed.setting.signals
    name = placed.name(step.link.lhs)
    is_open = is_plain and (not is_result(placed, name) if name else "|" in spell(step.link.lhs))
    is_model = placed.sign.text == r"\sim" and (is_open or placed.is_laid_down or placed.mood.supposes)
    return Ruling(Role.DEFINITION, Reach.NONE, "a hypothesis") if is_model else None
