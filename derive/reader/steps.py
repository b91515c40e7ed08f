"""What each relation sign is there for: to claim, to define, to pose a condition or to draw a consequence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from derive.reader.chains import chains_of
from derive.reader.conditions import Premise, Run
from derive.reader.cues import Cue
from derive.reader.formula import FormulaError, Link, Origin, Scope, Target, Unreadable
from derive.reader.outline import Heading, Note, Omission, place_of
from derive.reader.passages import Event, Passage
from derive.reader.pieces import LayoutError, Pieces
from derive.reader.posing import posed_links
from derive.reader.signs import Force, Sign
from derive.reader.tokens import Span, Token, span_of, spell, tokenize

_DECORATED_SYMBOL = re.compile(r"[^-+(\[|]*(\^\{-[1T]\})?")
_NUMBER = re.compile(r"-?[\d.]+")


class Role(Enum):
    IDENTITY = auto()  # it must hold, under its premises if it has any
    CONDITION = auto()  # it may hold, and is otherwise assumed
    QUESTION = auto()  # `... = ?` asks for a closed form
    ASSUMED = auto()
    UNREAD = auto()


@dataclass(eq=False)
class Step:
    span: Span  # of the sign
    link: Link
    scope: Scope
    role: Role = Role.IDENTITY
    message: str = ""  # why it is assumed
    error: FormulaError | None = None
    reason: str = ""
    doubts: tuple[str, ...] = ()  # why a failure must raise no alarm
    premises: tuple[Premise, ...] = ()
    unknown: Sequence[Token] = ()  # stands in for the left side: β, where the step names its solution β̂
    before: "Step | None" = field(default=None, repr=False)  # its neighbours in the chain
    after: "Step | None" = field(default=None, repr=False)

    @property
    def lhs(self) -> str:
        return written(self.link.lhs)

    @property
    def rhs(self) -> str:
        return written(self.link.rhs)

    @property
    def origin(self) -> Origin:
        return Origin(f"{self.lhs} {self.link.sign} {self.rhs}", self.span)


def written(side: Sequence[Token]) -> str:
    """A side in the author's words, unless layout or a macro's brace lies within them."""
    if not side:
        return ""
    text = span_of(side).text
    is_spread = re.search(r"&|\\\\|%|\\label|\$", text) and not any(t.text == r"\begin" for t in side)
    return spell(side) if is_spread or text.count("{") != text.count("}") else text


class Walk:
    """Goes through a document once, keeping the scope and the open conditions."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.steps: list[Step] = []
        self.refused: list[tuple[Note, FormulaError]] = []
        self._reset()
        self._waiting: list[Note] = []  # statements that start within the display
        self._last_steps: dict[Passage, Step] = {}
        for event in events:
            if isinstance(event, Passage):
                self._passage(event)
            elif isinstance(event, Heading):
                self._run.end_section()
            elif isinstance(event, Omission):
                error = Unreadable(event.message, event.span)
                self.steps.append(Step(event.span, Link((), "", ()), self._scope, Role.UNREAD, error=error))
            else:
                self._waiting.append(event)
        self._state_up_to(None)

    def _reset(self) -> None:
        self._scope, self._run = Scope(), Run()
        self._clouded: dict[str, str] = {}  # symbols of which the text says more than we could read
        self._defined_here: set[str] = set()  # by a display, and not by a statement

    def _state_up_to(self, span: Span | None) -> None:
        later = []
        for note in self._waiting:
            if span and note.start and note.start > place_of(span):
                later.append(note)
            elif note.span.text == "reset":
                self._reset()
            else:
                self._state(note)
        self._waiting = later

    def _state(self, note: Note) -> None:
        origin = Origin(note.span.text, note.span)
        try:
            if note.problem:
                raise Unreadable(note.problem, note.span)
            scope = self._scope.state(note.tokens, origin)
        except FormulaError as error:
            self.refused.append((note, error))
            self._scope = self._scope.doubt(note.tokens, origin)
            return
        texts = [token.text for token in note.tokens]
        if binder := next((index for index, text in enumerate(texts) if text in (":", r"\in")), 0):
            names = scope.mentions(note.tokens[:binder])[: 1 if texts[binder] == ":" else None]
            self._run.forget(tuple(name for name in names if self._is_rebound(name, texts[binder])))
            for name in names:
                self._clouded.pop(name, None)
                self._defined_here.discard(name)
        self._scope = scope

    def _is_rebound(self, name: str, binder: str) -> bool:
        target = self._scope.target(tokenize(name))
        return bool(target and (target.fixed if binder == ":" else target.declared))

    def _passage(self, passage: Passage) -> None:
        chain = passage.chain
        if not chain.signs:
            return
        self._state_up_to(chain.signs[0].tokens[0].span)
        before = self._last_steps.get(passage.continues) if passage.continues else None
        posed = posed_links(passage, self._scope, self._run)
        premises = () if passage.directive else self._run.premises(passage.display) + self._local(passage)
        if chain.follows_arrow and passage.previous is None and not passage.directive:
            chain.doubts.append("what it follows from was not read")
        steps = []
        for index, sign in enumerate(chain.signs):
            self._state_up_to(sign.tokens[0].span)
            link = Link(chain.sides[index], sign.text, chain.sides[index + 1])
            step = Step(span_of(sign.tokens), link, self._scope, reason=sign.reason, premises=premises)
            step.doubts = (*chain.doubts, *filter(None, [sign.doubt]), *self._clouds(link))
            if sign.force is Force.SILENT:
                before = None
                continue
            if before:
                step.before, before.after = before, step
            self._settle(step, sign, passage, is_posed=index in posed)
            steps.append(before := step)
            if index == 0 and step.role is Role.CONDITION and len(chain.signs) > 1:
                # Once a side is zero, the rest of the chain may drop factors.
                premises += (Premise(step.link, step.origin, passage.display, (), is_recent=False),)
        if steps:
            self.steps += steps
            self._last_steps[passage] = steps[-1]
            self._conclude(passage, steps)

    def _local(self, passage: Passage) -> tuple[Premise, ...]:
        """The equations that the sentence before the display supposes."""
        found = []
        for text in passage.suppositions:
            try:
                chains = chains_of(Pieces(tokenize(text)).items)
            except LayoutError:
                continue
            for chain in chains:
                if [sign.text for sign in chain.signs] == ["="] and all(chain.sides) and "dots" not in text:
                    link = Link(chain.sides[0], "=", chain.sides[1])
                    premise = Premise.of(link, Origin(text, None), passage.display, self._scope)
                    found.append(replace(premise, is_recent=False))
        return tuple(found)

    def _clouds(self, link: Link) -> list[str]:
        names = (*self._scope.mentions(link.lhs), *self._scope.mentions(link.rhs)) if self._clouded else ()
        return [self._clouded[name] for name in names if name in self._clouded]

    def _settle(self, step: Step, sign: Sign, passage: Passage, *, is_posed: bool) -> None:
        """Give the step its role, and carry out what it defines."""
        lhs, _, rhs = step.link
        if passage.directive == "skip":
            step.role, step.message = Role.ASSUMED, "skipped at the author's word"
        elif passage.problem or not (lhs and rhs):
            _refuse(step, Unreadable(passage.problem or "one side of the sign is missing", step.span))
        elif sign.text == "=" and spell(rhs).strip(" {}") == "?":
            step.role = Role.QUESTION
        elif sign.force is Force.UNSUPPORTED and passage.directive != "assume":
            _refuse(step, Unreadable(f"the relation {sign.text} is not checked", step.span))
            if passage.cue is Cue.SUPPOSE and sign.text == r"\sim":
                self._cloud(step, lhs, "distribution")
        elif passage.directive == "claim":
            step.link = Link(lhs, _as_claim(sign.text), rhs)
        elif sign.force in (Force.DEFINES, Force.DEFINES_RIGHT) or sign.text == r"\equiv":
            self._explicit_definition(step, sign, passage)
        elif sign.force is Force.DEMANDS or not self._lone_left_side(step, passage, is_posed=is_posed):
            if passage.directive == "assume":
                self._assume(step)
            elif is_posed:
                step.role, step.message = Role.CONDITION, "a condition"
            elif step.before is None and not self._run.is_solving:
                self._indirect_definition(step, passage)

    def _explicit_definition(self, step: Step, sign: Sign, passage: Passage) -> None:
        lhs, _, rhs = step.link
        orders = [(rhs, lhs)] if sign.force is Force.DEFINES_RIGHT else [(lhs, rhs), (rhs, lhs)]
        for position, (name, body) in enumerate(orders):
            target = self._scope.target(name)
            if target and (not target.fixed or (position == 0 and sign.force is not Force.CLAIMS)):
                self._define(step, target, name, body)
                return
        step.link = Link(lhs, "=", rhs)
        if passage.directive == "assume":
            self._assume(step)
        elif sign.force is not Force.CLAIMS:
            step.role, step.message = Role.CONDITION, "a definition"

    def _lone_left_side(self, step: Step, passage: Passage, *, is_posed: bool) -> bool:
        """Handle `x = ...`, which defines `x` or solves for it. False if the step is neither."""
        lhs, sign, rhs = step.link
        target = self._scope.target(lhs) if sign == "=" and step.before is None else None
        if target is None or target.name in self._scope.mentions(rhs):
            return False
        if is_posed and _NUMBER.fullmatch(spell(rhs)):
            return False  # a case such as λ = 0, which need not last
        is_announced = passage.cue in (Cue.DEFINE, Cue.SUPPOSE) and not passage.chain.follows_arrow
        if not (passage.directive or is_announced or is_posed) and self._solves(step, target, passage):
            return True
        if not target.fixed:
            self._define(step, target, lhs, rhs)
        elif is_announced and target.name in self._defined_here and not passage.directive:
            self._define(step, target, lhs, rhs)
            if step.role is Role.ASSUMED:
                step.role, step.message = Role.CONDITION, f"a new definition of {target.name}"
        return not target.fixed or step.role is not Role.IDENTITY

    def _solves(self, step: Step, target: Target, passage: Passage) -> bool:
        run, previous = self._run, passage.previous
        if passage.chain.follows_arrow and not run.conditions and previous:
            # After a definition or an identity there is nothing to suppose, and still it is a consequence.
            return any(target.name in self._scope.mentions(side) for side in previous.chain.sides)
        is_open = run.is_solving or passage.chain.follows_arrow or run.is_recent(passage.display)
        if target.is_function or not run.conditions or not is_open:
            return False
        unknown = run.unknown_behind(target.name)
        if unknown != target.name and unknown in self._scope.mentions(step.link.rhs):
            unknown = None
        if unknown is None and not target.fixed:
            is_unread = any(not condition.is_lasting and condition.is_unread for condition in run.conditions)
            if not (is_unread and passage.chain.follows_arrow):
                return False
        if unknown not in (None, target.name) and not target.fixed:
            step.unknown = tokenize(unknown or "")
        run.solve(unknown or target.name, self._scope)
        if not target.fixed:
            self._define(replace(step), target, step.link.lhs, step.link.rhs)
        return True

    def _indirect_definition(self, step: Step, passage: Passage) -> None:
        """`Σ^{-1} = ...` or `y_i = ...` for a symbol that nothing has fixed says what that symbol is."""
        lhs, sign, rhs = step.link
        if sign != "=" or not _DECORATED_SYMBOL.fullmatch(spell(lhs)):
            return
        names = [name for name in self._scope.mentions(lhs) if name not in ("i", "j", "k")]
        target = self._scope.target(tokenize(names[0])) if len(names) == 1 else None
        if target and not target.fixed and target.name not in self._scope.mentions(rhs):
            if passage.cue is Cue.DEFINE:
                step.role, step.message = Role.CONDITION, "a definition"
            else:
                step.doubts += (f"it reads like a definition of {target.name}",)
                self._clouded[target.name] = f"line {step.span.line} may define {target.name}"

    def _define(self, step: Step, target: Target, name: Sequence[Token], body: Sequence[Token]) -> None:
        clouds = [*step.doubts] if any(self._clouded.get(n) for n in self._scope.mentions(body)) else []
        try:
            self._scope = self._scope.define(
                name, body, Origin(f"{written(name)} := {written(body)}", step.span)
            )
        except FormulaError as error:
            _refuse(step, error)
            self._cloud(step, name, "definition")
            return
        step.role, step.message = Role.ASSUMED, f"the definition of {written(name)}"
        self._defined_here.add(target.name)
        cloud = self._clouded.pop(target.name, None)
        if doubts := clouds or [doubt for doubt in step.doubts if doubt != cloud]:
            self._clouded[target.name] = doubts[0] if clouds else f"of {target.name}: {doubts[0]}"

    def _cloud(self, step: Step, side: Sequence[Token], what: str) -> None:
        for name in self._scope.mentions(side)[:1]:
            self._clouded[name] = f"the {what} of {name} on line {step.span.line} was not read"

    def _assume(self, step: Step) -> None:
        lhs, sign, rhs = step.link
        tokens = [*lhs, Token(sign, step.span), *rhs]
        try:
            scope = self._scope
            self._scope = (
                scope.state(tokens, step.origin) if sign == r"\sim" else scope.assume(step.link, step.origin)
            )
            step.role, step.message = Role.ASSUMED, "a hypothesis, at the author's word"
        except FormulaError as error:
            _refuse(step, error)
            self._scope = self._scope.doubt(tokens, step.origin)

    def _conclude(self, passage: Passage, steps: list[Step]) -> None:
        """Open the chain's conditions, or note it as the latest equation of the run."""
        conditions = [step for step in steps if step.role is Role.CONDITION and "new" not in step.message]
        if (
            passage.following
            and passage.following.chain.follows_arrow
            and not conditions
            and not passage.directive
        ):
            conditions = [step for step in steps[-1:] if step.role is Role.UNREAD]
        last = steps[-1]
        is_equation = all(step.link.sign == "=" for step in steps)
        for step in conditions:
            link = step.link
            if is_equation and step is not last and self._scope.is_zero(link.lhs):
                link = Link(link.lhs, "=", last.link.rhs)  # 0 = ∇f = ... poses the worked-out form
            is_lasting = (
                passage.cue is Cue.SUPPOSE and not passage.has_derivative
            ) or "definition" in step.message
            self._run.open(
                replace(
                    self._premise(step, link, passage),
                    is_lasting=is_lasting,
                    is_stationary=passage.has_derivative,
                )
            )
        is_drawn = all(step.role is Role.IDENTITY for step in steps) and not passage.directive
        if is_drawn and self._run.is_solving:
            link = Link(passage.head, "=", last.link.rhs) if is_equation else last.link
            self._run.latest = self._premise(last, link, passage)

    def _premise(self, step: Step, link: Link, passage: Passage) -> Premise:
        origin = Origin(f"{written(link.lhs)} {link.sign} {written(link.rhs)}", step.span)
        doubts = [step.error.message] if step.error else passage.chain.doubts
        return Premise.of(link, origin, passage.display, step.scope, doubt=doubts[0] if doubts else "")


def _refuse(step: Step, error: FormulaError) -> None:
    step.role, step.error = Role.UNREAD, error


def _as_claim(sign: str) -> str:
    return "=" if sign in (":=", "=:", r"\equiv") else sign
