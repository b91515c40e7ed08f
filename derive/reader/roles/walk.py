"""What each relation sign is there for: to claim, to define, to pose a condition or to draw a consequence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.reader.formats.outline import Heading, Note, Omission, place_of
from derive.reader.formula import FormulaError, Link, Origin, Scope, Target, Unreadable
from derive.reader.layout.chains import NO_PREMISE
from derive.reader.layout.signs import Force, Sign
from derive.reader.roles.bindings import Bindings
from derive.reader.roles.conditions import Premise, Run, is_fixed
from derive.reader.roles.cues import Cue
from derive.reader.roles.intercepts import with_intercept
from derive.reader.roles.passages import Event, Passage
from derive.reader.roles.posing import IDENTITY, posed_links
from derive.reader.roles.steps import Role, Step, written
from derive.reader.tokens import Span, Token, span_of, spell, tokenize

_DECORATED_SYMBOL = re.compile(
    r"([^-+(\[|^]+?)(_\{?[ijk, ]+\}?|\^(\w|\\top|\{(-?\w|-?\\top|\\math\w\w\{T\})\}|\\math\w\w\{T\}))"
)
_DEFINITION = "a definition"
_NUMBER = re.compile(r"-?[\d.]+")


class Walk:
    """Goes through a document once, keeping the bindings and the open conditions."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.steps: list[Step] = []
        self.refused: list[tuple[Note, FormulaError]] = []
        self._bindings, self._run = Bindings(), Run()
        self._waiting: list[Note] = []
        self._last_steps: dict[Passage, Step] = {}
        for event in events:
            if isinstance(event, Passage):
                self._passage(event)
            elif isinstance(event, Heading):
                self._run.end_section()
                self._bindings.end_section()
            elif isinstance(event, Omission):
                self.steps.append(Step(event.span, Link((), "", ()), self._scope))
                self.steps[-1].refuse(Unreadable(event.message, event.span))
            else:
                self._waiting.append(event)
        self._state_up_to(None)

    @property
    def _scope(self) -> Scope:
        return self._bindings.scope

    def _state_up_to(self, span: Span | None) -> None:
        """Add the statements that wait, except those that start further down in the display."""
        waiting, self._waiting = self._waiting, []
        for note in waiting:
            if span and note.start and note.start > place_of(span):
                self._waiting.append(note)
            elif note.span.text == "reset":
                self._bindings, self._run = Bindings(), Run()
            else:
                try:
                    self._run.forget(self._bindings.state(note))
                except FormulaError as error:
                    self.refused.append((note, error))

    def _passage(self, passage: Passage) -> None:
        chain = passage.chain
        if passage.opens_topic:
            self._bindings.end_section()
        if not chain.signs:
            return
        self._state_up_to(chain.signs[0].tokens[0].span)
        before = self._last_steps.get(passage.continues) if passage.continues else None
        posed = posed_links(passage, self._scope, self._run)
        local = tuple(self._local_premises(passage))
        if chain.follows_arrow and passage.previous is None and not passage.directive:
            chain.doubts.append(NO_PREMISE)
        steps = []
        for index, sign in enumerate(chain.signs):
            self._state_up_to(sign.tokens[0].span)
            if sign.force is Force.SILENT:
                before = None
                continue
            link = Link(chain.sides[index], sign.text, chain.sides[index + 1])
            if passage.cue is Cue.SUPPOSE and index == 0 and not passage.directive:
                link = with_intercept(link, self._scope)
            step = Step(span_of(sign.tokens), link, self._scope, reason=sign.reason, before=before)
            if before:
                before.after = step
            step.doubts = tuple(self._doubts(link, sign, passage))
            step.definitions = self._bindings.chains_behind(link.lhs, link.rhs)
            step.notations = self._bindings.notations_in(link.lhs, link.rhs)
            step.grounds = tuple(
                ground for at, ground in passage.grounds if at <= index and not passage.directive
            )
            step.premises = () if passage.directive else self._run.premises(passage.display) + local
            self._settle(step, sign, passage, is_posed=index in posed)
            if step.role is Role.IDENTITY and not passage.directive:
                step.premises += tuple(self._defined_below(step, passage))
            if step.role.is_tentative:  # a row may rearrange the one above, but a new display poses anew
                step.premises = tuple(
                    each for each in step.premises if each.is_lasting or each.display == passage.display
                )
            steps.append(before := step)
            if index == 0 and step.role in (Role.CONDITION, Role.SUPPOSITION):
                # Once a side is zero, the rest of the chain may drop factors.
                local += (Premise(step.link, step.origin, passage.display, (), is_recent=False),)
        if steps:
            self.steps += steps
            self._last_steps[passage] = steps[-1]
            self._conclude(passage, steps)

    def _local_premises(self, passage: Passage) -> Iterator[Premise]:
        """What the sentences around the display suppose, and the symbols that they define."""
        glosses = [
            link for link in passage.glosses if (name := self._scope.target(link.lhs)) and not name.fixed
        ]
        return (self._local_premise(link, passage) for link in (*passage.suppositions, *glosses))

    def _local_premise(self, link: Link, passage: Passage) -> Premise:
        origin = Origin(f"{written(link.lhs)} = {written(link.rhs)}", None)
        return replace(Premise.of(link, origin, passage.display, self._scope), is_recent=False)

    def _defined_below(self, step: Step, passage: Passage) -> Iterator[Premise]:
        """An abbreviation may be used first and explained after. An equation to be solved is no such use."""
        scope, (lhs, _, rhs) = self._scope, step.link
        for link in passage.equations_below():
            name = scope.target(link.lhs)
            if not name or name.declared or name.fixed or name.is_function or link in passage.glosses:
                continue
            is_rewriting = step.before or ((subject := scope.target(lhs)) and subject.fixed)
            if (
                is_rewriting
                and name.name in scope.mentions(rhs)
                and name.name not in scope.mentions(passage.head)
            ):
                yield self._local_premise(link, passage)

    def _doubts(self, link: Link, sign: Sign, passage: Passage) -> Iterator[str]:
        yield from (*passage.chain.doubts, *self._bindings.doubts_about(link.lhs, link.rhs))
        if passage.directive:
            return
        if sign.doubt:
            yield sign.doubt
        if passage.disclaimer:
            yield passage.disclaimer
        if sign.text == r"\neq":
            yield "≠ may mean that the sides are not always equal"

    def _settle(self, step: Step, sign: Sign, passage: Passage, *, is_posed: bool) -> None:
        """Give the step its role, and carry out what it defines."""
        lhs, _, rhs = step.link
        if passage.directive == "skip":
            step.role, step.message = Role.ASSUMED, "skipped at the author's word"
            if step.before is None and (target := self._scope.target(lhs)) and not target.fixed:
                self._bindings.cast_doubt(target.name, f"line {step.span.line} may define {target.name}")
        elif passage.problem or not (lhs and rhs):
            step.refuse(Unreadable(passage.problem or "one side of the sign is missing", step.span))
        elif sign.text == "=" and spell(rhs).strip(" {}") == "?":
            step.role = Role.QUESTION
        elif sign.force is Force.UNSUPPORTED and passage.directive != "assume":
            step.refuse(Unreadable(f"the relation {sign.text} is not checked", step.span))
            for name in (
                self._scope.mentions(lhs)[:1] if (passage.cue, sign.text) == (Cue.SUPPOSE, r"\sim") else ()
            ):
                self._bindings.cast_doubt(name, f"the law of {name} on line {step.span.line} was not read")
        elif passage.directive == "claim":
            step.link = Link(lhs, "=" if sign.text in (":=", "=:", r"\equiv") else sign.text, rhs)
        elif sign.force in (Force.DEFINES, Force.DEFINES_RIGHT) or sign.text == r"\equiv":
            self._explicit_definition(step, sign, passage)
        elif sign.force is Force.DEMANDS or not self._lone_left_side(step, passage, is_posed=is_posed):
            if passage.directive == "assume":
                self._bindings.assume(step)
            elif is_posed:
                lasts = passage.cue is Cue.SUPPOSE and not passage.has_derivative
                step.role, step.message = Role.SUPPOSITION if lasts else Role.CONDITION, "a condition"
            elif step.before is None and sign.text == "=" and not self._run.is_solving:
                self._indirect_definition(step, passage)

    def _explicit_definition(self, step: Step, sign: Sign, passage: Passage) -> None:
        lhs, _, rhs = step.link
        orders = [(rhs, lhs)] if sign.force is Force.DEFINES_RIGHT else [(lhs, rhs), (rhs, lhs)]
        for position, (name, body) in enumerate(orders):
            target = self._scope.target(name)
            if target and (not target.fixed or (position == 0 and sign.force is not Force.CLAIMS)):
                self._run.forget((target.name,) if target.fixed else ())
                self._bindings.define(step, target, name, body)
                return
        step.link = Link(lhs, "=", rhs)
        if passage.directive == "assume":
            self._bindings.assume(step)
        elif sign.force is not Force.CLAIMS:
            step.role, step.message = Role.SUPPOSITION, _DEFINITION
            self._bindings.note_operator(step)

    def _lone_left_side(self, step: Step, passage: Passage, *, is_posed: bool) -> bool:
        """Handle `x = ...`, which defines `x` or solves for it. False if the step is neither."""
        lhs, sign, rhs = step.link
        target = self._scope.target(lhs, rhs) if sign == "=" and step.before is None else None
        if target is None or (
            is_posed and _NUMBER.fullmatch(spell(rhs))
        ):  # a case such as λ = 0 need not last
            return False
        if target.name in self._scope.mentions(rhs):
            if not target.fixed and re.match(rf"{re.escape(spell(lhs))}\s*[-+]", spell(rhs)):
                step.doubts += (f"it reads like an update of {target.name}",)
            return False
        is_announced = passage.cue in (Cue.DEFINE, Cue.SUPPOSE) and not passage.chain.follows_arrow
        if not (passage.directive or is_announced or is_posed) and self._solves(step, target, passage):
            return True
        if not target.fixed:
            is_circular = target.declared and target.name in self._symbols_behind(step, rhs)
            self._bindings.define(step, target, lhs, rhs)
            if is_circular and step.role is Role.ASSUMED and not passage.directive:
                step.role = Role.REDEFINITION  # after e := y - Xb, the line y = Xb + e is an identity
        elif (
            self._bindings.is_displayed(target)
            and not passage.directive
            # A later section may use the name for something that depends on more.
            and (is_announced or (self._bindings.is_old(target) and self._new_symbols(step, rhs, lhs)))
        ):
            self._bindings.define(step, target, lhs, rhs)
            step.role = Role.REDEFINITION if step.role is Role.ASSUMED else step.role
        return step.role is not Role.IDENTITY

    def _solves(self, step: Step, target: Target, passage: Passage) -> bool:
        """Whether the step solves the open conditions. Then the symbol has that value from here on."""
        run, previous, follows_arrow = self._run, passage.previous, passage.chain.follows_arrow
        if follows_arrow and not run.conditions and previous:
            # After a definition or an identity there is nothing to suppose, and still it is a consequence.
            return any(target.name in self._scope.mentions(side) for side in previous.chain.sides)
        is_open = run.is_solving or follows_arrow or run.is_recent(passage.display)
        if target.is_function or not run.conditions or not is_open:
            return False
        if not follows_arrow and run.is_foreign(self._symbols_behind(step, step.link.rhs)):
            return False
        unknown = run.unknown_behind(target.name)
        if unknown in self._scope.mentions(step.link.rhs):
            unknown = None
        if unknown is None and not target.fixed and not (follows_arrow and run.has_unread):
            return False
        if unknown and unknown != target.name:
            step.unknown = tokenize(unknown)
        run.solve(unknown or target.name, self._scope)
        if not target.fixed or (step.unknown and self._bindings.is_displayed(target)):
            self._bindings.define(replace(step), target, step.link.lhs, step.link.rhs)
        return True

    def _indirect_definition(self, step: Step, passage: Passage) -> None:
        """`Σ^{-1} = ...`, `y_i = ...` or "writing AB = C" says what a symbol is, if nothing has fixed it."""
        lhs, _, rhs = step.link
        named = self._scope.target(rhs) if passage.cue is Cue.DEFINE else None
        if named and not named.fixed and named.name not in self._scope.mentions(lhs):
            self._bindings.define(step, named, rhs, lhs)
            return
        is_constant = self._scope.is_zero(rhs) or spell(rhs) == "1" or IDENTITY.fullmatch(spell(rhs))
        if passage.cue is Cue.DEFINE and len(passage.chain.signs) == 1 and is_constant:
            step.role, step.message = Role.SUPPOSITION, "a condition"  # "where UᵀU = I"
            return
        if (passage.names_parts or passage.cue is Cue.DEFINE) and self._names_parts(step):
            step.role, step.message = Role.SUPPOSITION, _DEFINITION
            return
        whole = self._scope.target(lhs)  # a defined x_k is a symbol of its own, and says nothing of x
        decorated = None if whole and whole.fixed else _DECORATED_SYMBOL.fullmatch(spell(lhs))
        target = self._scope.target(tokenize(decorated[1])) if decorated else None
        if not target or target.fixed or target.name in self._scope.mentions(rhs):
            return
        if passage.cue is Cue.DEFINE:
            step.role, step.message = Role.SUPPOSITION, _DEFINITION
        else:
            step.doubts += (f"it reads like a definition of {target.name}",)
            self._bindings.cast_doubt(target.name, f"line {step.span.line} may define {target.name}")

    def _symbols_behind(self, step: Step, side: Sequence[Token]) -> tuple[str, ...]:
        return Premise.of(Link(side, "=", side), step.origin, 0, self._scope).names

    def _new_symbols(self, step: Step, side: Sequence[Token], other: Sequence[Token]) -> list[str]:
        """The free symbols of a side that the other does not have, even through its definitions."""
        old = self._symbols_behind(step, other)
        names = self._scope.mentions(side)
        return [name for name in names if name not in old and not is_fixed(name, self._scope)]

    def _names_parts(self, step: Step) -> bool:
        """Whether one side is made of new symbols alone, as in a partition or a factorisation."""
        lhs, _, rhs = step.link
        return not Premise.of(step.link, step.origin, 0, self._scope).has_random and any(
            0 < len(self._new_symbols(step, side, other)) == len(self._scope.mentions(side))
            for side, other in ((lhs, rhs), (rhs, lhs))
            if self._scope.mentions(other)
        )

    def _conclude(self, passage: Passage, steps: list[Step]) -> None:
        """Open the chain's conditions, or note it as the latest equation of the run."""
        last = steps[-1]
        conditions = [step for step in steps if step.role in (Role.CONDITION, Role.SUPPOSITION)]
        is_unjudged = last.role is Role.UNREAD or passage.directive == "skip"
        if not conditions and is_unjudged and passage.following and passage.following.chain.follows_arrow:
            conditions = [last]
        is_equation = all(step.link.sign == "=" for step in steps)
        for step in conditions:
            link = step.link
            if is_equation and self._scope.is_zero(link.lhs):
                link = link._replace(rhs=last.link.rhs)  # 0 = ∇f = ... poses the worked-out form
            self._run.open(_premise(step, link, passage))
        if (
            self._run.is_solving
            and not passage.directive
            and all(step.role is Role.IDENTITY for step in steps)
        ):
            link = last.link._replace(lhs=passage.head) if is_equation else last.link
            self._run.latest = _premise(last, link, passage)


def _premise(step: Step, link: Link, passage: Passage) -> Premise:
    origin = Origin(f"{written(link.lhs)} {link.sign} {written(link.rhs)}", step.span)
    doubts = [step.error.message] if step.error else passage.chain.doubts
    premise = Premise.of(link, origin, passage.display, step.scope, doubt=doubts[0] if doubts else "")
    return replace(
        premise,
        is_lasting=step.role is Role.SUPPOSITION,
        is_stationary=passage.has_derivative,
        variable=step.scope.derivative_variable(passage.head) if passage.has_derivative else None,
        is_definition=step.message == _DEFINITION,
    )
