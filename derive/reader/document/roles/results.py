"""Whether `name = value` is a result. To take one for a definition would let it pass unseen."""

from derive.reader.document import regions
from derive.reader.document.model import NEAR, DocumentFact, Form, Role
from derive.reader.document.names import is_zero, printed, stem, undecorated
from derive.reader.document.roles import forms
from derive.reader.document.roles.placing import Placed
from derive.reader.prose.lexicon import Mood, Signal

_LOOKBACK = 20  # facts about a name


def is_result(placed: Placed, name: str) -> bool:
    """Whether the text presents the value as worked out, or something says what it must be."""
    step, setting, mood = placed.step, placed.setting, placed.mood
    if not placed.chain.is_consequence and forms.says_what_it_is(name, step.link, step.names):
        is_rewritten = _has_close_value(placed, name) and not is_recalled(placed, name)
        is_numeric = not step.names.sides[1]  # "the inverse is", and then its entries
        is_found = Signal.RESULT in setting.signals and (mood is Mood.CONCLUDING or is_numeric)
        return is_rewritten or is_found or _is_settled(placed, name)
    if regions.is_statement_of_theorem(step.region) or forms.is_of_chance(step.link):
        return not (placed.is_laid_down and forms.is_factorisation(step.link))
    if placed.is_laid_down:
        is_free = mood is Mood.PLAIN and not placed.symbols[name].is_stated
        return _has_close_value(placed, name) if is_free else _is_constrained(placed, name)
    is_worded = mood is not Mood.PLAIN or Signal.RESULT in setting.signals or setting.sets_to_zero
    return is_worded or r"\hat" in name or _is_constrained(placed, name)


def is_answer(placed: Placed, name: str) -> bool:
    """Whether the words only seem to name it, as in "the posterior is N(m, S), where m = ..."."""
    setting, above, mood = placed.setting, placed.setting.claim_above, placed.mood
    if setting.sets_to_zero and _is_constrained(placed, name):
        return True
    is_parameter = above is not None and name in above.names.sides[1] and forms.is_law(above.link)
    return not setting.is_inline and (
        (mood is Mood.GLOSSING and is_parameter)
        or (mood is Mood.POSING and Signal.RESULT in setting.signals)
        or (mood in (Mood.DEFINING, Mood.CONDITIONAL) and setting.sets_to_zero)
        or (mood is Mood.DEFINING and Signal.SOLVING in setting.signals)
        or (mood is Mood.CONDITIONAL and forms.is_of_chance(placed.step.link))
    )


def is_recalled(placed: Placed, name: str) -> bool:
    """Whether an earlier definition says the very same."""
    same, earlier = printed(placed.step.link), placed.symbols.by_name[name][-10 * _LOOKBACK :]
    return any(f.step and f.step.role is Role.DEFINITION and f.printed == same for f in earlier)


def _sure_values(placed: Placed) -> list[DocumentFact]:
    """Of the names on the right."""
    values = map(placed.symbols.value_of, placed.step.names.sides[1])
    return [value for value in values if value and value.is_sure_at(placed.step)]


def _is_settled(placed: Placed, name: str) -> bool:
    """Whether a comment or a closed form says what it is, as that of mₙ does for mₙ₊₁."""
    names = (each for each in placed.step.names.sides[1] if stem(each) == stem(name))
    siblings = filter(None, map(placed.symbols.value_of, names))
    closed_forms = (value for value in siblings if not forms.is_recurrence(value.subject, value.names))
    has_closed_form = any(
        value.is_sure_at(placed.step) or placed.step.display - value.display <= NEAR for value in closed_forms
    )
    return has_closed_form or placed.symbols[name].is_stated


def _is_constrained(placed: Placed, name: str) -> bool:
    """Whether it has a value already, or an equation may determine it. One for w may determine ŵ."""
    step, unknown = placed.step, undecorated(name)
    if _has_close_value(placed, name) or any(name in v.names.sides[1] for v in _sure_values(placed)):
        return True
    for each in {name, unknown, stem(name)}:
        for fact in filter(_is_equation, placed.symbols.by_name[each][-_LOOKBACK:]):
            is_near = step.display - fact.display <= NEAR
            is_solved = fact.step and (fact.is_posed or unknown != name or is_zero(fact.step.link.rhs))
            if (is_near or fact.is_sure_at(step)) if each == name else (is_near and is_solved):
                return True
    return False


def _is_equation(fact: DocumentFact) -> bool:
    is_stated = fact.is_comment and fact.form is not Form.VALUE and "=" in fact.origin.text
    is_repeated = fact.subject and fact.step and fact.step.role is Role.CONDITION and not fact.is_posed
    return (fact.form is Form.RELATION and not is_repeated) or is_stated


def _has_close_value(placed: Placed, name: str) -> bool:
    """A value from another section, example or model may be that of another symbol."""
    step, value = placed.step, placed.symbols.value_of(name)
    if value is None or value.is_comment:
        return value is not None
    is_near = step.display - value.display <= 2 * NEAR
    if placed.is_laid_down and placed.mood is Mood.PLAIN:
        return is_near and bool((value.names.sides[1] & step.names.sides[1]) - step.names.sides[0])
    return is_near or value.is_sure_at(step)
