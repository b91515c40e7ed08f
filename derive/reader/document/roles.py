"""What a sign is there for: to claim, to define or to pose a condition. In doubt, it claims."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from derive.reader.document import forms, regions
from derive.reader.document.directives import Directive
from derive.reader.document.facts import Facts, Reach, reach_of, space_of
from derive.reader.document.model import Fact, Form, Role, Step
from derive.reader.document.names import (
    as_printed,
    has_derivative,
    has_moment,
    is_zero,
    printed,
    stem,
    undecorated,
)
from derive.reader.doubts import Doubt, Kind
from derive.reader.layout.chains import Chain
from derive.reader.layout.signs import Arrow, Force, Sign
from derive.reader.prose.lexicon import Mood, Signal
from derive.reader.prose.sentences import Stance
from derive.reader.tokens import Token, spell

NEAR = 3  # displays
_POWER = re.compile(r"\^\d")
_NAMING = (Mood.DEFINING, Mood.GLOSSING, Mood.SUPPOSING, Mood.TRYING, Mood.CONDITIONAL, Mood.POSING)


@dataclass
class Setting:
    """What surrounds a chain."""

    stance: Stance
    signals: Signal = Signal.NONE
    is_plain: bool = True  # every word that leads to it is known
    is_inline: bool = False
    directive: Directive | None = None
    rows_above: Sequence[Step] = ()  # the first steps of the chains that the same words lead to
    arrow_after: Arrow | None = None
    is_constraint: bool = False  # it stands under a min or a max
    gradient_above: Step | None = None
    claim_above: Step | None = None  # in the same sentence

    @property
    def sets_to_zero(self) -> bool:
        is_set = Signal.ZERO in self.signals and bool(self.signals & (Signal.SETTING | Signal.RESULT))
        return is_set or Signal.STATIONARY in self.signals


class Ruling(NamedTuple):
    role: Role
    reach: Reach = Reach.NONE  # of the fact that the sign leaves behind
    message: str = ""
    is_posed: bool = False
    is_reversed: bool = False  # the name stands on the right


_CLAIM = Ruling(Role.CLAIM)
_POSED = Ruling(Role.CONDITION, Reach.REGION, "a condition", is_posed=True)


@dataclass
class Casting:
    """One sign in its place."""

    step: Step
    sign: Sign
    chain: Chain
    setting: Setting
    facts: Facts

    @property
    def _mood(self) -> Mood:
        return Mood.CONCLUDING if self.chain.is_consequence else self.setting.stance.mood

    @property
    def _is_last(self) -> bool:
        return self.sign is self.chain.signs[-1]

    @property
    def _is_lone(self) -> bool:
        return self.step.before is None and self._is_last

    def ruling(self) -> Ruling:
        directive, sign = self.setting.directive, self.sign
        if directive is Directive.SKIP:
            return Ruling(Role.SKIPPED, message="skipped at the author's word")
        if sign.text == "=" and spell(self.step.link.rhs).strip(" {}") == "?":
            return Ruling(Role.QUESTION)
        if directive is Directive.ASSUME:
            return Ruling(Role.DEFINITION, Reach.LASTING, "a hypothesis, at the author's word")
        if sign.force is Force.UNSUPPORTED:
            return self._unsupported()
        if directive is Directive.CLAIM:
            return _CLAIM
        if sign.force is Force.DEMANDS or "s.t." in as_printed(self.step.link.lhs):
            return _POSED
        return self._explicit_definition() or self._definition() or self._condition() or _CLAIM

    def _name(self, side: Sequence[Token]) -> str:
        target = self.facts.scope.target(side)
        return target.name if target else ""

    def _unsupported(self) -> Ruling:
        stance, head = self.setting.stance, self._name(self.step.first.link.lhs)
        is_shape = self.sign.text == r"\in" and space_of(
            [*self.step.link.lhs, *self.sign.tokens, *self.step.link.rhs]
        )
        stated = self.facts.symbols.shape_of(head) if head else None
        if is_shape and head and not (stated and stated.is_comment and self._mood is Mood.CONCLUDING):
            return Ruling(Role.DEFINITION, Reach.REGION, "a declaration")
        is_plain = self._mood is Mood.PLAIN and Signal.RESULT not in self.setting.signals
        is_open = is_plain and not (self._is_result(head) if head else "|" not in spell(self.step.link.lhs))
        is_model = self.sign.text == r"\sim" and (is_open or self._is_laid_down)
        if self.step.before is None and (is_model or self._is_supposed):
            return Ruling(
                Role.DEFINITION, reach_of(stance) if self._is_supposed else Reach.NONE, "a hypothesis"
            )
        return Ruling(Role.UNREAD)

    def _explicit_definition(self) -> Ruling | None:
        """`:=`, `=:` or `≡`. The name may stand on either side, and `≡` binds no name anew."""
        if not self.sign.may_define:
            return None
        lhs, _, rhs = self.step.link
        left, right = self._name(lhs), self._name(rhs)
        is_new = {name: bool(name) and not self.facts.symbols.value_of(name) for name in (left, right)}
        if self.sign.force is Force.CLAIMS and not any(is_new.values()):
            return None
        is_reversed = bool(right) and (self.sign.force is Force.DEFINES_RIGHT or not left)
        is_reversed |= bool(self.step.before) and is_new[right]
        return Ruling(Role.DEFINITION, Reach.LASTING, "a definition", is_reversed=is_reversed)

    @cached_property
    def _head(self) -> str:
        """The name on the left, also under a script or before any arguments: Σ⁻¹, p(x | z = k)."""
        lhs = self.step.link.lhs
        if self.step.subject or forms.is_operator(lhs):
            return self.step.subject
        return self._name(head) if (head := forms.before_scripts(lhs)) else ""

    @property
    def _is_laid_down(self) -> bool:
        """ "Thus our model is" concludes nothing."""
        signals = self.setting.signals
        is_model = Signal.MODEL in signals and Signal.RESULT not in signals and not self.setting.sets_to_zero
        return is_model and not self.chain.is_consequence and not self.setting.is_inline

    def _definition(self) -> Ruling | None:
        step, setting, name = self.step, self.setting, self._head
        if self.sign.text != "=" or setting.arrow_after is Arrow.IFF:
            return None
        if step.before:
            return self._abbreviation()
        if not name or name in step.names.sides[1]:
            return None
        if any(row.subject == name for row in setting.rows_above) and not self.chain.is_piece:
            return None
        value = self.facts.symbols.value_of(name)
        is_known = (value and not self._is_laid_down) or self.facts.symbols[name].is_stated
        if not step.subject and (is_known or _POWER.search(as_printed(step.link.lhs))):
            return None
        if self._mood in _NAMING:
            return _CLAIM if self._is_answer(name) else self._naming(name, value)
        if setting.is_inline or self._is_result(name):
            return None
        if not setting.stance.is_sure or self._mood is not Mood.PLAIN:
            return Ruling(Role.DEFINITION, Reach.NONE, "a definition")
        return Ruling(
            Role.DEFINITION, Reach.REGION if self._is_special_case(name) else Reach.LASTING, "a definition"
        )

    def _abbreviation(self) -> Ruling | None:
        """A name within a chain, which has not been seen before."""
        step, symbols = self.step, self.facts.symbols
        if self._mood is Mood.DEFINING or self._is_laid_down:  # y = f(x) = ..., where f is new too
            head = forms.before_scripts(step.link.lhs)
            is_first = step.before is step.first and step.first.role is Role.DEFINITION
            if (
                is_first
                and head
                and (f := self._name(head))
                and not symbols.value_of(f)
                and forms.is_call(step.link.lhs)
            ):
                return Ruling(Role.DEFINITION, Reach.NONE, "a definition")
        name = self._name(step.link.rhs) if self._is_last else ""
        if not name or self.setting.is_inline or any(symbols[each].region for each in (name, stem(name))):
            return None
        return Ruling(Role.DEFINITION, Reach.NONE, "a definition", is_reversed=True)

    def _naming(self, name: str, value: Fact | None) -> Ruling:
        step, mood = self.step, self._mood
        if value and (value.is_comment or value.printed == printed(step.link)):  # it is only recalled
            return Ruling(
                Role.CONDITION, Reach.NONE if value.is_sure_at(step) else Reach.REGION, "a definition"
            )
        is_case = mood not in (Mood.DEFINING, Mood.GLOSSING) and self._is_special_case(name)
        reach = reach_of(self.setting.stance)
        is_lasting = reach is not Reach.NONE and not is_case and mood is not Mood.CONDITIONAL
        return Ruling(Role.DEFINITION, Reach.LASTING if is_lasting else reach, "a definition")

    def _is_answer(self, name: str) -> bool:
        """ "The posterior is N(m, S), where m = ..." says what was found, and only seems to name it."""
        setting, above = self.setting, self.setting.claim_above
        if setting.sets_to_zero and (self._mood is Mood.DEFINING or self._is_constrained(name)):
            return not setting.is_inline or self._is_constrained(name)
        is_parameter = above is not None and name in above.names.sides[1] and forms.is_law(above.link)
        is_sought = self._mood is Mood.POSING and Signal.RESULT in setting.signals
        return not setting.is_inline and (is_sought or (is_parameter and self._mood is Mood.GLOSSING))

    def _is_special_case(self, name: str) -> bool:
        """`A = I`, or a value for a symbol that has stood for any until now."""
        binding = self.facts.symbols[name]
        is_numeric = not self.step.names.sides[1]
        is_example = Signal.EXAMPLE in self.setting.signals or self._mood in (Mood.TRYING, Mood.CONDITIONAL)
        is_free = binding.is_stated or binding.region is not None
        return is_numeric or (is_free and (is_example or self._mood is Mood.SUPPOSING))

    def _is_result(self, name: str) -> bool:
        """Whether the text presents the value as worked out, or something says what it must be."""
        step, setting = self.step, self.setting
        if (
            self._is_lone
            and not self.chain.is_consequence
            and forms.says_what_it_is(name, step.link, step.names)
        ):
            is_rewritten = self._has_close_value(name) and not self._is_recalled(name)
            is_found = Signal.RESULT in setting.signals and self._mood is Mood.CONCLUDING
            return is_rewritten or (is_found and self._is_constrained(name)) or self._is_settled(name)
        if regions.is_statement_of_theorem(step.region):
            return True
        if self._is_laid_down:
            is_free = self._mood is Mood.PLAIN and not self.facts.symbols[name].is_stated
            return self._has_close_value(name) if is_free else self._is_constrained(name)
        is_worded = self._mood is not Mood.PLAIN or Signal.RESULT in setting.signals or setting.sets_to_zero
        return is_worded or forms.is_calculus_of_chance(step.link) or self._is_constrained(name)

    def _is_settled(self, name: str) -> bool:
        """Whether a comment or a closed form says what it is, as that of mₙ does for mₙ₊₁."""
        symbols = self.facts.symbols
        siblings = (each for each in self.step.names.sides[1] if stem(each) == stem(name))
        values = (
            value for each in siblings if (value := symbols.value_of(each)) and value.is_sure_at(self.step)
        )
        return symbols[name].is_stated or any(not forms.is_recurrence(v.subject, v.names) for v in values)

    def _is_recalled(self, name: str) -> bool:
        """Whether an earlier definition says the very same."""
        same, earlier = printed(self.step.link), self.facts.symbols.by_name[name]
        return any(f.step and f.step.role is Role.DEFINITION and f.printed == same for f in earlier[-200:])

    def _is_constrained(self, name: str) -> bool:
        """Whether it has a value already, or an equation may determine it. One for w may determine ŵ."""
        step, by_name = self.step, self.facts.symbols.by_name

        def is_equation(fact: Fact) -> bool:
            is_stated = fact.is_comment and fact.form is not Form.VALUE and "=" in fact.origin.text
            return fact.form is Form.RELATION or is_stated

        def is_near(fact: Fact) -> bool:
            return step.display - fact.display <= NEAR

        own = (f for f in by_name[name][-20:] if is_near(f) or f.is_sure_at(step))
        unknowns = (f for each in {undecorated(name), stem(name)} for f in by_name[each][-20:] if is_near(f))
        others = (
            f
            for f in unknowns
            if f.step and (f.is_posed or undecorated(name) != name or is_zero(f.step.link.rhs))
        )
        values = filter(None, map(self.facts.symbols.value_of, step.names.sides[1]))
        is_circular = any(name in value.names.sides[1] and value.is_sure_at(step) for value in values)
        return is_circular or self._has_close_value(name) or any(map(is_equation, (*own, *others)))

    def _has_close_value(self, name: str) -> bool:
        """A value from another section, example or model may be that of another symbol."""
        step, value = self.step, self.facts.symbols.value_of(name)
        if value is None or value.is_comment:
            return value is not None
        if self._is_laid_down and self._mood is Mood.PLAIN:
            is_alike = bool((value.names.sides[1] & step.names.sides[1]) - step.names.sides[0])
            return is_alike and step.display - value.display <= 2 * NEAR
        return value.is_sure_at(step) or step.display - value.display <= 2 * NEAR

    @cached_property
    def _is_supposed(self) -> bool:
        """Whether the text surely poses or supposes the chain. A later row may work on an earlier one."""
        setting, mood = self.setting, self._mood
        if (
            setting.is_constraint or regions.is_assumption(self.step.region)
        ) and not self.chain.is_consequence:
            return mood is not Mood.CONCLUDING or setting.is_constraint
        known = frozenset().union(*(row.names.symbols for row in setting.rows_above))
        is_rework = (
            bool(known) and self.step.names.symbols <= known and all(s.text == "=" for s in self.chain.signs)
        )
        if not setting.stance.is_sure or (is_rework and not self.chain.is_beside and not self.chain.words):
            return False
        if self._is_laid_down and mood is Mood.PLAIN and has_moment(as_printed(self.step.link.lhs)):
            return self._is_lone and not any(map(self.facts.symbols.value_of, self.step.names.sides[0]))
        if mood in (Mood.DEFINING, Mood.TRYING, Mood.GLOSSING) and not setting.is_inline:
            is_unit = mood is Mood.GLOSSING and forms.is_unit(self.chain.sides[-1])
            is_named = Signal.EQUATION in setting.signals or self._has_new_symbol
            return (self.sign.text != "=" or is_unit or is_named) and not self.step.has_derivative
        return mood.supposes

    @property
    def _has_new_symbol(self) -> bool:
        left, right = self.step.names.sides
        start = self.step.sentence_start
        unknown = (name for name in left ^ right if not self.facts.symbols.value_of(name))
        return any(all(f.time > start for f in self.facts.symbols.by_name[name][:1]) for name in unknown)

    def _condition(self) -> Ruling | None:
        step, setting = self.step, self.setting
        lhs, _, rhs = step.link
        is_at_zero = self.sign.text == "=" and (
            (self._is_last and is_zero(rhs)) or (not step.before and is_zero(lhs))
        )
        if self.chain.arrow is Arrow.BACKWARD:
            return _POSED._replace(reach=Reach.SENTENCE) if self._is_lone or is_at_zero else None
        if setting.sets_to_zero and is_at_zero and not self.chain.is_consequence:
            is_said = setting.signals & (Signal.SETTING | Signal.STATIONARY)
            is_first = is_said and not (setting.rows_above or setting.gradient_above)
            return _POSED if step.has_derivative or is_first else None
        if setting.arrow_after is Arrow.IFF and self._is_lone and self._mood is Mood.PLAIN:
            return _POSED._replace(reach=Reach.SENTENCE)
        is_unit = not self._name(self.chain.sides[0]) and forms.is_unit(self.chain.sides[-1])
        if self._is_supposed and (not step.before or is_at_zero or is_unit or self.sign.text != "="):
            if step.has_derivative and not self._is_lone and not is_at_zero:
                return None
            is_posed = self._mood is Mood.POSING or setting.is_constraint
            reach = reach_of(setting.stance) if self._mood.supposes else Reach.REGION
            return Ruling(Role.CONDITION, reach, "a condition" if is_posed else "a hypothesis", is_posed)
        return None

    @property
    def may_outdate(self) -> bool:
        """Whether it may give the name a new value: in another section, from further symbols."""
        step, value = self.step, self.facts.symbols.value_of(self.step.subject)
        if not (self._is_lone and value and value.step) or value.is_comment or self._is_claimed:
            return False
        is_wider = not step.names.sides[1] <= value.names.symbols or self._is_recalled(step.subject)
        return is_wider and value.step.region is not step.region and not regions.is_proof(step.region)

    @property
    def _is_claimed(self) -> bool:
        return self._mood is Mood.CONCLUDING or bool(self.setting.signals & (Signal.GENERAL | Signal.RESULT))

    def doubts(self) -> Iterator[Doubt]:
        """Why a sign that is checked as a claim may be none."""
        step = self.step
        name = step.subject if not step.before else ""
        if Signal.LOOSE in self.setting.signals:
            yield Doubt(Kind.AMBIGUITY, "the text seems to say that it does not hold exactly")
        if name and re.match(rf"{re.escape(as_printed(step.link.lhs))}[-+]", as_printed(step.link.rhs)):
            yield Doubt(Kind.AMBIGUITY, f"it reads like an update of {name}")
        value = self.facts.symbols.value_of(name) if name else None
        if self._is_likely_condition():
            yield may_be_condition(step, Kind.AMBIGUITY)
        elif value and (kind := self._doubt_of_redefinition(value)):
            yield Doubt(kind, f"it may define {name} anew", remedy=f"assume line {step.span.line}")
        elif self._is_possible_condition():
            yield may_be_condition(step, Kind.GAP)

    def _is_likely_condition(self) -> bool:
        step, mood = self.step, self._mood
        lhs, _, rhs = step.link
        is_at_zero = (
            step.has_derivative and any(map(is_zero, (lhs, rhs))) and has_derivative(step.first.link.lhs, rhs)
        )
        if is_at_zero and (self.setting.sets_to_zero or mood is not Mood.CONCLUDING):
            return True
        return self._is_lone and mood.supposes and mood is not Mood.DEFINING

    def _is_possible_condition(self) -> bool:
        step, setting = self.step, self.setting
        if step.before and step.has_derivative and is_zero(step.first.link.lhs):
            return True  # after 0 = ∇f, a factor may be dropped
        is_whole = self._is_lone or (
            self._is_last and forms.is_unit(step.link.rhs) and bool(setting.arrow_after)
        )
        if not (is_whole and step.names.symbols) or self.chain.is_consequence:
            return False
        is_at_optimum = Signal.OPTIMUM in setting.signals and not (step.has_derivative or step.subject)
        return bool(setting.arrow_after) or is_at_optimum or not (setting.is_plain or self._is_claimed)

    def _doubt_of_redefinition(self, value: Fact) -> Kind | None:
        step, own = self.step, self.step.names.sides[1]
        is_wider = not own <= value.names.symbols
        if self.may_outdate:
            return Kind.AMBIGUITY
        if value.is_comment:
            return None
        is_introduced = self._is_lone and not (
            self._is_claimed or self.setting.is_plain or regions.is_statement_of_theorem(step.region)
        )
        is_unrelated = own <= step.names.sides[0] or not own & value.names.symbols
        if is_introduced and (is_unrelated or forms.is_call(step.link.lhs)):
            return Kind.AMBIGUITY
        return Kind.GAP if is_wider or step.display - value.display > 1 else None


def may_be_condition(step: Step, kind: Kind) -> Doubt:
    return Doubt(kind, "it may be a condition", remedy=f"assume line {step.span.line}")
