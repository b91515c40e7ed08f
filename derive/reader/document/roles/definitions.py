"""Recognising definitions: `H := XX⁺`, or "let H = XX⁺"."""

import re

from derive.reader.document import regions
from derive.reader.document.facts import Lifetime, lifetime_of
from derive.reader.document.model import NEAR, Form, Role
from derive.reader.document.names import as_printed, printed, stem
from derive.reader.document.roles import forms
from derive.reader.document.roles.results import is_answer, is_result
from derive.reader.document.roles.sites import CLAIM, Decision, SignSite
from derive.reader.document.sequences import Introduction, is_recursive, position_in, time_of
from derive.reader.formula.parsing.spectra import LETTERS
from derive.reader.layout.signs import Arrow, Force
from derive.reader.prose.lexicon import Mood, Signal

_POWER = re.compile(r"\^\d")


def _defined(lifetime: Lifetime, *, is_reversed: bool = False) -> Decision:
    return Decision(Role.DEFINITION, lifetime, "a definition", is_reversed=is_reversed)


def definition(site: SignSite) -> Decision | None:
    if site.sign.may_define and (explicit := _by_its_sign(site)):
        return explicit
    if site.sign.text != "=" or site.context.arrow_after is Arrow.IFF:
        return None
    if site.step.before:
        return _within_chain(site)
    if not (name := _head(site)):
        return None
    if _starts_sequence(site, name):
        return _defined(Lifetime.LASTING)
    if site.mood.supposes:
        return CLAIM if is_answer(site, name) else _by_its_words(site, name)
    if site.context.is_inline or is_result(site, name):
        return None
    if not site.context.stance.is_sure or site.mood is not Mood.PLAIN:
        return _defined(Lifetime.NONE)
    return _defined(Lifetime.REGION if _is_special_case(site, name) else Lifetime.LASTING)


def _starts_sequence(site: SignSite, name: str) -> bool:
    """Whether the words introduce a sequence or its start by this equation, and no earlier one gives it."""
    step, context = site.step, site.context
    # "Let x_{t+1} = 2x_t for t ≥ 0" is unsure only because of its range.
    is_supposed = site.mood.supposes and context.introduces is Introduction.RANGE
    is_start = position_in(name) in ("0", "1") and context.introduces is Introduction.START
    is_introduced = is_supposed or context.introduces in (Introduction.NAME, Introduction.START)
    if not (is_introduced and site.is_lone and (is_start or time_of(name, step.names))):
        return False
    is_case = site.mood is Mood.CONDITIONAL and (is_start or is_supposed or is_recursive(name, step.names))
    if is_case or site.mood in (Mood.CONCLUDING, Mood.CITING, Mood.CONSTRAINING) or site.chain.is_piece:
        return False
    if is_start:
        return not site.symbols.value_of(name)
    earlier = site.symbols.of_members[stem(name)]
    if any(fact.form is Form.VALUE and not position_in(fact.subject)[-1].isdigit() for fact in earlier):
        return False
    if any(fact.defines_sequence for fact in earlier):
        return False
    if context.is_inline:
        is_plain = site.mood in (Mood.PLAIN, Mood.CONDITIONAL)
        return not is_plain or is_recursive(name, step.names) or not site.symbols[name].region
    # "The update is" may also lead to a result. A stated start shows that it is meant as given.
    has_start = any(position_in(each).isdigit() for fact in earlier for each in fact.names.sides[0])
    is_derived = any(
        f.step and f.step.role is Role.CLAIM for f in site.facts.all if step.display - f.display <= NEAR
    )
    return has_start and is_recursive(name, step.names) and not is_derived


def _by_its_sign(site: SignSite) -> Decision | None:
    """Classify `:=`, `=:` or `≡`. The name may be on either side, and `≡` defines only a new name."""
    step, force = site.step, site.sign.force
    left, right = site.name(step.link.lhs), site.name(step.link.rhs)
    new = [name for name in (left, right) if name and not site.symbols.value_of(name)]
    if force is Force.CLAIMS and not new:
        return None
    is_reversed = bool(right) and (force is Force.DEFINES_RIGHT or not left)
    return _defined(Lifetime.LASTING, is_reversed=is_reversed or (step.before is not None and right in new))


def _head(site: SignSite) -> str:
    """The name that the left side could define. For a new Σ, the side Σ⁻¹ counts as Σ."""
    step, name = site.step, site.step.subject
    if not name and not forms.is_operator(step.link.lhs) and not _POWER.search(as_printed(step.link.lhs)):
        name = site.name(forms.before_scripts(step.link.lhs))
        has_value = site.symbols.value_of(name) and not site.states_a_model
        is_operator = stem(name) in ("e", *LETTERS) and name not in step.names.sides[0]  # e^A, λₘₐₓ(A)
        name = "" if has_value or is_operator or site.symbols[name].is_stated else name
    is_reworked = any(row.subject == name for row in site.context.rows_above) and not site.chain.is_piece
    return "" if is_reworked or name in step.names.sides[1] else name


def _within_chain(site: SignSite) -> Decision | None:
    """A later sign defines the f of "define y = f(x) = ...", or a new name at the chain's end."""
    step, symbols = site.step, site.symbols
    goes_on = step.before is step.first and step.first.role is Role.DEFINITION
    if goes_on and (site.mood is Mood.DEFINING or site.states_a_model) and forms.is_call(step.link.lhs):
        function = site.name(forms.before_scripts(step.link.lhs))
        if function and not symbols.value_of(function):
            return _defined(Lifetime.NONE)
    name = site.name(step.link.rhs) if site.is_last and not site.context.is_inline else ""
    is_new = name in step.names.sides[1] and not any(symbols[each].region for each in (name, stem(name)))
    is_in_chain = stem(name) in step.first.names.usage or name in step.names.sides[0]
    return _defined(Lifetime.NONE, is_reversed=True) if is_new and not is_in_chain else None


def _by_its_words(site: SignSite, name: str) -> Decision:
    step, mood, value = site.step, site.mood, site.symbols.value_of(name)
    if value and (value.is_comment or value.printed == printed(step.link)):  # it is only recalled
        return Decision(
            Role.CONDITION, Lifetime.NONE if value.is_sure_at(step) else Lifetime.REGION, "a definition"
        )
    lifetime = lifetime_of(site.context.stance)
    is_case = mood not in (Mood.DEFINING, Mood.EXPLAINING) and _is_special_case(site, name)
    is_constant = not step.names.sides[1] and not any(map(regions.is_theorem, step.region.lineage))
    # "Let λ = 0" is seldom meant for a whole section.
    if is_case and is_constant and lifetime is Lifetime.REGION:
        return _defined(Lifetime.PARAGRAPH)
    return _defined(
        lifetime if lifetime is Lifetime.NONE or is_case or mood is Mood.CONDITIONAL else Lifetime.LASTING
    )


def _is_special_case(site: SignSite, name: str) -> bool:
    """Whether this picks a value, as `A = I` does, for a symbol that was arbitrary so far."""
    binding = site.symbols[name]
    is_numeric = not site.step.names.sides[1]
    is_tried = site.mood in (Mood.CHOOSING, Mood.CONDITIONAL, Mood.SUPPOSING)
    is_free = binding.is_stated or binding.region is not None
    return is_numeric or (is_free and (is_tried or Signal.EXAMPLE in site.context.signals))
