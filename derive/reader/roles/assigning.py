"""What one relation sign is there for: to claim, to define, to pose a condition or to solve one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from derive.reader.formula import Link, Target, Unreadable
from derive.reader.layout.signs import Arrow, Force, Sign
from derive.reader.roles.bindings import Bindings
from derive.reader.roles.conditions import Premise, Run
from derive.reader.roles.cues import Cue, Hint
from derive.reader.roles.directives import Directive
from derive.reader.roles.passages import Passage
from derive.reader.roles.steps import CONDITION, DEFINITION, Role, Step
from derive.reader.roles.symbols import free_names, is_identity, mentions
from derive.reader.tokens import Token, spell, tokenize

# An entry, a power or a transpose of a symbol: y_i, Σ^{-1}, x^T.
_PART_OF_SYMBOL = re.compile(
    r"(?P<symbol>[^-+(\[|^]+?)"
    r"(_\{?[ijk, ]+\}?|\^(\w|\\top|\{(-?\w|-?\\top|\\math\w\w\{T\})\}|\\math\w\w\{T\}))"
)
_NUMBER = re.compile(r"-?[\d.]+")


@dataclass
class Assignment:
    """Gives a step its role, and carries out what it defines or solves. A step starts as an identity."""

    step: Step
    sign: Sign
    passage: Passage
    is_posed: bool  # whether the text offers it as a condition
    bindings: Bindings
    run: Run

    def carry_out(self) -> None:
        step, sign, directive = self.step, self.sign, self.passage.directive
        lhs, _, rhs = step.link
        if directive is Directive.SKIP:
            self._skip()
        elif self.passage.problem or not (lhs and rhs):
            step.refuse(Unreadable(self.passage.problem or "one side of the sign is missing", step.span))
        elif sign.text == "=" and spell(rhs).strip(" {}") == "?":
            step.role = Role.QUESTION
        elif sign.force is Force.UNSUPPORTED and directive is not Directive.ASSUME:
            self._unsupported()
        elif directive is Directive.CLAIM:
            step.link = Link(lhs, "=" if sign.may_define else sign.text, rhs)
        elif sign.may_define:
            self._explicit_definition()
        elif (target := self._name_on_the_left()) and self._gives_value(target):
            pass
        elif directive is Directive.ASSUME:
            self.bindings.assume(step)
        elif self.is_posed:
            lasts = self.passage.cue is Cue.SUPPOSE and not self.passage.has_derivative
            step.cast(Role.SUPPOSITION if lasts else Role.CONDITION, CONDITION)
        elif step.before is None and sign.text == "=" and not self.run.is_solving:
            self._indirect_definition()

    def _skip(self) -> None:
        step = self.step
        step.cast(Role.ASSUMED, "skipped at the author's word")
        if step.before is None and (target := step.scope.target(step.link.lhs)) and not target.fixed:
            self.bindings.note_gap(target.name, f"line {step.span.line} may define {target.name}")

    def _unsupported(self) -> None:
        step = self.step
        step.refuse(Unreadable(f"the relation {self.sign.text} is not checked", step.span))
        if self.passage.cue is Cue.SUPPOSE and self.sign.text == r"\sim":
            for name in mentions(step.scope, step.link.lhs)[:1]:
                self.bindings.note_unread_law(
                    name, f"the law of {name} on line {step.span.line} was not read"
                )

    def _explicit_definition(self) -> None:
        """`:=`, `=:` or `≡`. The name may stand on either side, and `≡` binds no name anew."""
        step, force = self.step, self.sign.force
        lhs, _, rhs = step.link
        orders = [(rhs, lhs)] if force is Force.DEFINES_RIGHT else [(lhs, rhs), (rhs, lhs)]
        for position, (name, body) in enumerate(orders):
            target = step.scope.target(name)
            if target and (not target.fixed or (position == 0 and force is not Force.CLAIMS)):
                if self.bindings.define(step, target, name, body) and target.fixed:
                    self.run.forget([target.name])
                return
        step.link = Link(lhs, "=", rhs)
        if self.passage.directive is Directive.ASSUME:
            self.bindings.assume(step)
        elif force is not Force.CLAIMS:
            step.cast(Role.SUPPOSITION, DEFINITION)
            self.bindings.note_operator(step)

    def _name_on_the_left(self) -> Target | None:
        """The `x` or `f(x)` of a chain that starts `x = ...`. A posed case such as λ = 0 need not last."""
        lhs, sign, rhs = self.step.link
        is_case = self.is_posed and (
            _NUMBER.fullmatch(spell(rhs)) or self.passage.chain.arrow is Arrow.BACKWARD
        )
        if sign != "=" or self.step.before or self.sign.force is Force.DEMANDS or is_case:
            return None
        return self.step.scope.target(lhs, rhs)

    def _gives_value(self, target: Target) -> bool:
        """Whether `x = ...` defines `x` or solves for it."""
        step, passage = self.step, self.passage
        lhs, _, rhs = step.link
        if target.name in mentions(step.scope, rhs):
            if Hint.UPDATES in passage.hints and re.match(rf"{re.escape(spell(lhs))}\s*[-+]", spell(rhs)):
                step.gaps += (f"it reads like an update of {target.name}",)
            return False
        is_announced = passage.cue in (Cue.DEFINE, Cue.SUPPOSE) and not passage.chain.is_consequence
        if not (passage.directive or is_announced or self.is_posed) and self._solves(target):
            return True
        if not target.fixed:
            is_circular = target.declared and target.name in free_names(step.scope, rhs)
            if self.bindings.define(step, target, lhs, rhs) and not passage.directive:
                if is_circular:
                    step.role = Role.REDEFINITION  # after e := y - Xb, the line y = Xb + e is an identity
                elif self._is_special_case(target):
                    self.bindings.note_case(target.name, step, passage.contexts[-1])
            return True
        if passage.directive or not self.bindings.is_displayed(target):
            return False
        is_old = self.bindings.is_old(target)
        is_wider = is_old and bool(free_names(step.scope, rhs) - free_names(step.scope, lhs))
        is_recalled = is_old and self.bindings.was_defined_as(target, rhs)
        if is_announced or is_recalled or (is_wider and Hint.PARTS in passage.hints):
            if self.bindings.define(step, target, lhs, rhs):
                step.role = Role.REDEFINITION
            return True
        if is_wider:
            # A later section uses the name for something that depends on more. No word says so.
            self.bindings.define(replace(step), target, lhs, rhs)
            step.doubts += (f"it reads like a new definition of {target.name}",)
            return True
        return False

    def _is_special_case(self, target: Target) -> bool:
        """Whether it narrows a declared symbol down, as `A = I` and "if A = B" do."""
        passage, scope, value = self.passage, self.step.scope, self.step.link.rhs
        if not target.declared or passage.cue is Cue.DEFINE or passage.contexts[-1].kind.startswith("def"):
            return False
        is_supposed = self.is_posed and (passage.cue is not Cue.SUPPOSE or Hint.PASSING in passage.hints)
        return is_supposed or scope.target(value) is not None or set(scope.mentions(value)) <= {"I"}

    def _solves(self, target: Target) -> bool:
        """Whether the step solves the open conditions. Then the symbol has that value from here on."""
        step, run, previous = self.step, self.run, self.passage.previous
        lhs, _, rhs = step.link
        is_consequence = self.passage.chain.is_consequence
        if is_consequence and not run.conditions and previous:
            # After a definition or an identity there is nothing to suppose, and still it is a consequence.
            return target.name in mentions(step.scope, *previous.chain.sides)
        is_open = run.is_solving or is_consequence or run.is_recent(self.passage.display)
        if target.is_function or not run.conditions or not is_open:
            return False
        if not is_consequence and run.is_foreign(free_names(step.scope, rhs)):
            return False
        unknown = run.unknown_behind(target.name)
        if unknown in mentions(step.scope, rhs):
            unknown = None
        if unknown is None and not target.fixed and not (is_consequence and run.has_unread):
            return False
        if unknown and unknown != target.name:
            step.unknown = tokenize(unknown)
        if all(each.has_lapsed for each in run.conditions if not each.is_lasting):  # it takes them up again
            step.premises = tuple(p if p.is_lasting else replace(p, has_lapsed=False) for p in step.premises)
        run.solve(unknown or target.name, step.scope)
        if not target.fixed or (step.unknown and self.bindings.is_displayed(target)):
            self.bindings.define(replace(step), target, lhs, rhs)
        return True

    def _indirect_definition(self) -> None:
        """An equation with no name on its left may still say what a symbol is, if nothing has fixed it."""
        step, scope = self.step, self.step.scope
        lhs, _, rhs = step.link
        is_announced = self.passage.cue is Cue.DEFINE
        is_constant = scope.is_zero(rhs) or spell(rhs) == "1" or is_identity(rhs)
        if is_announced and (name := self._free_target(rhs, absent_from=lhs)):  # "writing AB = C"
            self.bindings.define(step, name, rhs, lhs)
        elif is_announced and is_constant and self.passage.is_lone_relation:  # "where UᵀU = I"
            step.cast(Role.SUPPOSITION, CONDITION)
        elif (is_announced or Hint.PARTS in self.passage.hints) and self._has_unrelated_sides():
            step.cast(Role.SUPPOSITION, DEFINITION)  # a partition or a factorisation
        elif density := self._density():
            # A second formula for it is a claim, and is what later steps go by.
            if not self.bindings.abbreviations(mentions(scope, density.lhs)[:1]):
                step.cast(Role.ASSUMED, DEFINITION)
            self.bindings.note_abbreviations([density])
        elif name := self._symbol_of_part():
            if is_announced:
                step.cast(Role.SUPPOSITION, DEFINITION)
            else:
                step.gaps += (f"it reads like a definition of {name.name}",)
                self.bindings.note_possible_definition(name.name, step)

    def _free_target(self, side: Sequence[Token], *, absent_from: Sequence[Token]) -> Target | None:
        scope = self.step.scope
        target = scope.target(side)
        return (
            target
            if target and not target.fixed and target.name not in mentions(scope, absent_from)
            else None
        )

    def _density(self) -> Link | None:
        """`log p(x) = a` as `p(x) = exp(a)`, if `p` is a free name."""
        lhs, _, rhs = self.step.link
        if self.step.gaps or lhs[0].text not in (r"\log", r"\ln") or not lhs[1:]:
            return None
        name = self._free_target(lhs[1:], absent_from=rhs)
        if not (name and name.is_function):
            return None
        return Link(lhs[1:], "=", tokenize(rf"\exp\left({spell(rhs)}\right)"))

    def _symbol_of_part(self) -> Target | None:
        """The free symbol of `Σ^{-1} = ...` or `y_i = ...`. A defined x_k is a symbol of its own."""
        lhs, _, rhs = self.step.link
        whole, part = self.step.scope.target(lhs), _PART_OF_SYMBOL.fullmatch(spell(lhs))
        if part is None or (whole and whole.fixed):
            return None
        return self._free_target(tokenize(part["symbol"]), absent_from=rhs)

    def _has_unrelated_sides(self) -> bool:
        """Whether the sides share no free symbol, and no law of a random one ties them together."""
        scope, link = self.step.scope, self.step.link
        left, right = free_names(scope, link.lhs), free_names(scope, link.rhs)
        return bool(left and right) and left.isdisjoint(right) and not Premise.of(link, scope).has_random
