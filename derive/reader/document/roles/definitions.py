"""The signs that give a name its value."""

import re

from derive.reader.document import regions
from derive.reader.document.facts import Reach, reach_of
from derive.reader.document.model import Role
from derive.reader.document.names import as_printed, printed, stem
from derive.reader.document.roles import forms
from derive.reader.document.roles.placing import CLAIM, Placed, Ruling
from derive.reader.document.roles.results import is_answer, is_result
from derive.reader.layout.signs import Arrow, Force
from derive.reader.prose.lexicon import Mood, Signal

_POWER = re.compile(r"\^\d")


def _defined(reach: Reach, *, is_reversed: bool = False) -> Ruling:
    return Ruling(Role.DEFINITION, reach, "a definition", is_reversed=is_reversed)


def definition(placed: Placed) -> Ruling | None:
    if placed.sign.may_define and (explicit := _by_its_sign(placed)):
        return explicit
    if placed.sign.text != "=" or placed.setting.arrow_after is Arrow.IFF:
        return None
    if placed.step.before:
        return _within_chain(placed)
    if not (name := _head(placed)):
        return None
    if placed.mood.supposes:
        return CLAIM if is_answer(placed, name) else _by_its_words(placed, name)
    if placed.setting.is_inline or is_result(placed, name):
        return None
    if not placed.setting.stance.is_sure or placed.mood is not Mood.PLAIN:
        return _defined(Reach.NONE)
    return _defined(Reach.REGION if _is_special_case(placed, name) else Reach.LASTING)


def _by_its_sign(placed: Placed) -> Ruling | None:
    """`:=`, `=:` or `≡`. The name may stand on either side, and `≡` binds no name anew."""
    step, force = placed.step, placed.sign.force
    left, right = placed.name(step.link.lhs), placed.name(step.link.rhs)
    new = [name for name in (left, right) if name and not placed.symbols.value_of(name)]
    if force is Force.CLAIMS and not new:
        return None
    is_reversed = bool(right) and (force is Force.DEFINES_RIGHT or not left)
    return _defined(Reach.LASTING, is_reversed=is_reversed or (step.before is not None and right in new))


def _head(placed: Placed) -> str:
    """The name that the left side could define. A new one may have a script or arguments, as Σ⁻¹ has."""
    step, name = placed.step, placed.step.subject
    if not name and not forms.is_operator(step.link.lhs) and not _POWER.search(as_printed(step.link.lhs)):
        name = placed.name(forms.before_scripts(step.link.lhs))
        has_value = placed.symbols.value_of(name) and not placed.is_laid_down
        name = "" if has_value or placed.symbols[name].is_stated else name
    is_reworked = any(row.subject == name for row in placed.setting.rows_above) and not placed.chain.is_piece
    return "" if is_reworked or name in step.names.sides[1] else name


def _within_chain(placed: Placed) -> Ruling | None:
    """The f of "define y = f(x) = ...", and a name that ends a chain and has not been seen before."""
    step, symbols = placed.step, placed.symbols
    goes_on = step.before is step.first and step.first.role is Role.DEFINITION
    if goes_on and (placed.mood is Mood.DEFINING or placed.is_laid_down) and forms.is_call(step.link.lhs):
        function = placed.name(forms.before_scripts(step.link.lhs))
        if function and not symbols.value_of(function):
            return _defined(Reach.NONE)
    name = placed.name(step.link.rhs) if placed.is_last and not placed.setting.is_inline else ""
    is_new = name in step.names.sides[1] and not any(symbols[each].region for each in (name, stem(name)))
    is_in_chain = stem(name) in step.first.names.usage or name in step.names.sides[0]
    return _defined(Reach.NONE, is_reversed=True) if is_new and not is_in_chain else None


def _by_its_words(placed: Placed, name: str) -> Ruling:
    step, mood, value = placed.step, placed.mood, placed.symbols.value_of(name)
    if value and (value.is_comment or value.printed == printed(step.link)):  # it is only recalled
        return Ruling(Role.CONDITION, Reach.NONE if value.is_sure_at(step) else Reach.REGION, "a definition")
    reach = reach_of(placed.setting.stance)
    is_case = mood not in (Mood.DEFINING, Mood.GLOSSING) and _is_special_case(placed, name)
    is_constant = not step.names.sides[1] and not any(map(regions.is_theorem, step.region.lineage))
    if is_case and is_constant and reach is Reach.REGION:  # "let λ = 0" is seldom meant for a whole section
        return _defined(Reach.PARAGRAPH)
    return _defined(reach if reach is Reach.NONE or is_case or mood is Mood.CONDITIONAL else Reach.LASTING)


def _is_special_case(placed: Placed, name: str) -> bool:
    """`A = I`, or a value for a symbol that has stood for any until now."""
    binding = placed.symbols[name]
    is_numeric = not placed.step.names.sides[1]
    is_tried = placed.mood in (Mood.TRYING, Mood.CONDITIONAL, Mood.SUPPOSING)
    is_free = binding.is_stated or binding.region is not None
    return is_numeric or (is_free and (is_tried or Signal.EXAMPLE in placed.setting.signals))
