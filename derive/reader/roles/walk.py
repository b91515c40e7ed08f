"""One pass through a document, which turns its chains into steps under the statements in force."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derive.reader.formats.outline import Heading, Note, Omission, place_of
from derive.reader.formula import FormulaError, Link, Scope, Unreadable
from derive.reader.layout.chains import NO_PREMISE
from derive.reader.layout.signs import Arrow, Force
from derive.reader.roles.asides import Aside, Use
from derive.reader.roles.assigning import Assignment
from derive.reader.roles.bindings import Bindings
from derive.reader.roles.caveats import SOME_POSITIONS, caveat_of
from derive.reader.roles.conditions import Premise, Run, stem
from derive.reader.roles.cues import Cue, Hint
from derive.reader.roles.directives import Directive
from derive.reader.roles.passages import Event, Passage
from derive.reader.roles.posing import posed_links
from derive.reader.roles.shorthand import with_intercept, without_constants
from derive.reader.roles.steps import DEFINITION, Role, Step
from derive.reader.roles.symbols import free_names, mentions
from derive.reader.tokens import Span, span_of, spell, tokenize

_CHAINS_ABOVE = 4


class Walk:
    """`steps` holds the result, and `refused` the statements that could not be read."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.steps: list[Step] = []
        self.refused: list[tuple[Note, FormulaError]] = []
        self._bindings, self._run = Bindings(), Run()
        self._waiting: list[Note] = []
        self._last_steps: dict[Passage, Step] = {}
        self._is_new_section = False
        for event in events:
            match event:
                case Passage():
                    self._passage(event)
                case Heading():
                    self._bindings.end_section()
                    self._is_new_section = True
                case Omission(span, message):
                    error = Unreadable(message, span)
                    self.steps.append(Step(span, Link((), "", ()), self._scope, Role.UNREAD, error=error))
                case Note():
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
            self._run.end_passing()
        self._bindings.drop_abbreviations(map(tokenize, passage.renamed))
        if not chain.signs:
            return
        self._state_up_to(chain.signs[0].tokens[0].span)
        if self._is_new_section and not self._goes_on_solving(passage):
            self._run.end_section()
        self._is_new_section = False
        self._run.move_to(passage.contexts)
        if chain.is_consequence and not (passage.previous or passage.directive or self._run.is_solving):
            chain.doubts.append(NO_PREMISE)
        if condition := self._unwritten_condition(passage):
            self._run.open(condition)
        if steps := list(self._steps_of(passage)):
            self.steps += steps
            self._last_steps[passage] = steps[-1]
            self._conclude(passage, steps)

    def _goes_on_solving(self, passage: Passage) -> bool:
        """A run outlasts a heading, such as "Step 3", if one more equation in its symbols comes next."""
        run, cue = self._run, passage.cue
        is_posed = cue in (Cue.DEFINE, Cue.SUPPOSE) or (cue is Cue.SOLVE and not run.is_stationary)
        if is_posed or not passage.is_lone_relation or passage.has_derivative:
            return False
        return run.is_solving and run.covers(free_names(self._scope, *passage.chain.sides))

    def _unwritten_condition(self, passage: Passage) -> Premise | None:
        """The derivative above as zero, where the text goes from it straight to the value of its variable."""
        above, scope, (name, value, *_) = passage.derivative_above, self._scope, passage.chain.sides
        if not (above and (step := self._last_steps.get(above)) and (target := scope.target(name))):
            return None
        is_announced = passage.chain.is_consequence or {above.cue, passage.cue} & {Cue.ZERO, Cue.ZEROS}
        is_written = any(map(scope.is_zero, (above.head, step.link.rhs))) or passage.has_derivative
        if is_written or not is_announced or passage.directive or step.link.sign != "=":
            return None
        condition = _premise(step, Link(step.link.rhs, "=", tokenize("0")), above)
        is_solution = condition.variable and stem(condition.variable) == stem(target.name)
        # A value in other symbols draws on more than this one condition.
        others = {*condition.names, "I"} - {condition.variable}
        return condition if is_solution and others.issuperset(scope.mentions(value)) else None

    def _steps_of(self, passage: Passage) -> Iterator[Step]:
        posed = posed_links(passage, self._scope, self._run)
        before = self._last_steps.get(passage.continues) if passage.continues else None
        self._bindings.note_abbreviations(aside.link for aside in passage.asides if aside.use is Use.NAMING)
        opening: tuple[Premise, ...] = ()
        for index, sign in enumerate(passage.chain.signs):
            self._state_up_to(sign.tokens[0].span)
            if sign.force is Force.SILENT:
                before = None
                continue
            step = self._new_step(passage, index, before)
            step.premises += opening
            Assignment(step, sign, passage, index in posed, self._bindings, self._run).carry_out()
            self._complete(step, passage)
            if index == 0 and step.role.is_condition:  # once a side is zero, the chain may drop factors
                opening = (Premise(step.link, step.origin, display=passage.display),)
            yield (before := step)

    def _new_step(self, passage: Passage, index: int, before: Step | None) -> Step:
        """An identity, with all that its surroundings say about it."""
        chain, bindings = passage.chain, self._bindings
        sign = chain.signs[index]
        link = Link(chain.sides[index], sign.text, chain.sides[index + 1])
        if passage.cue is Cue.SUPPOSE and index == 0 and not passage.directive:
            link = with_intercept(link, self._scope)
        step = Step(span_of(sign.tokens), link, self._scope, reason=sign.reason, before=before)
        if before:
            before.after = step
        names = mentions(self._scope, link.lhs, link.rhs)
        # What was not read of an unknown, such as that it is an argmin, the conditions now spell out.
        step.gaps = bindings.gaps_about(name for name in names if not self._run.covers({name}))
        step.doubts, step.unread_laws = tuple(chain.doubts), bindings.unread_laws(names)
        step.definitions, step.notations = bindings.chains_behind(names), bindings.notations_in(link)
        step.doubts += (sign.doubt,) if sign.doubt else ()
        step.caveat = caveat_of(link, passage, index, self._scope)
        asides = [self._trusted(aside) for aside in passage.asides if aside.start <= index]
        displayed = [aside for aside in asides if aside.is_displayed]
        # A side condition is part of the claim, so it counts whatever its symbols are.
        step.premises = tuple(replace(each, is_recent=True) for each in self._supposed(displayed, passage))
        heeded = displayed if passage.directive else asides
        step.grounds = tuple(aside.link for aside in heeded if aside.use is Use.OFFERED)
        step.is_literal = passage.directive is not None
        if not step.is_literal:
            self._add_context(step, passage, [aside for aside in asides if not aside.is_displayed])
        return step

    def _add_context(self, step: Step, passage: Passage, in_prose: Sequence[Aside]) -> None:
        """What the prose and the displays above say, all of which a directive overrules."""
        names = mentions(self._scope, step.link.lhs, step.link.rhs)
        step.hints = passage.hints
        step.past_cases = self._bindings.past_cases(names, passage.contexts)
        step.glosses = tuple(
            aside.link
            for aside in in_prose
            if aside.use is Use.NAMING and self._is_redefined(aside.link, names)
        )
        if passage.continues and step.link.lhs is passage.chain.sides[0]:
            step.interrupted = tuple(self._interrupted(passage))
        step.grounds = (*self._bindings.possible_definitions(names), *step.grounds, *_zero_above(passage))
        local = list(self._supposed(in_prose, passage))
        if step.caveat == SOME_POSITIONS:
            step.gaps += (SOME_POSITIONS,)
        if local and Hint.QUANTIFIED in passage.hints:
            step.gaps += ("its condition is supposed for all values of a symbol",)
        known = {spell(premise.link.lhs) for premise in local if premise.link.sign == "="}
        local += [
            self._local(link, passage)
            for link in self._bindings.abbreviations(names)
            if spell(link.lhs) not in known
        ]
        step.premises = (*self._run.premises(passage.display), *local, *step.premises)

    def _is_redefined(self, link: Link, names: Sequence[str]) -> bool:
        name = self._scope.target(link.lhs) if link.sign == "=" else None
        return bool(name and name.name in names and self._bindings.is_displayed(name))

    def _complete(self, step: Step, passage: Passage) -> None:
        """Add what depends on the step's role."""
        if step.role.is_tentative and passage.has_derivative:  # it is posed anew, whatever came before
            step.premises = tuple(p for p in step.premises if p.is_lasting or p.display == passage.display)
        if step.role is not Role.IDENTITY:
            return
        if not passage.directive:
            step.premises += tuple(self._defined_below(step, passage))
        if step.link.sign == "=" and (exact := without_constants(step.link)) != step.link:
            step.link, step.gaps = exact, (*step.gaps, "its constant may stand for other terms")

    def _interrupted(self, passage: Passage) -> Iterator[Step]:
        """The last steps of the few other chains above, one of which a display may be taking up again."""
        above = passage.previous
        for _ in range(_CHAINS_ABOVE):
            if above is None:
                return
            is_end = not (above.following and above.following.continues is above)
            if is_end and above.head is not passage.head and above in self._last_steps:
                yield self._last_steps[above]
            above = above.previous

    def _local(self, link: Link, passage: Passage) -> Premise:
        return replace(Premise.of(link, self._scope), display=passage.display)

    def _trusted(self, aside: Aside) -> Aside:
        """A free index means every position, where the text may mean some, this one, or those with i ≠ j."""
        if aside.use is Use.SUPPOSED and Premise.of(aside.link, self._scope).has_index:
            return aside._replace(use=Use.OFFERED)
        return aside

    def _supposed(self, asides: Sequence[Aside], passage: Passage) -> Iterator[Premise]:
        """What they suppose, and the values that they give to free symbols."""
        for aside in asides:
            link = aside.link
            name = self._scope.target(link.lhs) if aside.use is Use.NAMING and link.sign == "=" else None
            if aside.use is Use.SUPPOSED or (name and not name.fixed):
                yield self._local(link, passage)

    def _defined_below(self, step: Step, passage: Passage) -> Iterator[Premise]:
        """An abbreviation may be used first and explained after. An equation to be solved is no such use."""
        scope, (lhs, _, rhs) = self._scope, step.link
        if not (step.before or ((subject := scope.target(lhs)) and subject.fixed)):
            return
        for link in passage.relations_below():
            name = scope.target(link.lhs) if link.sign == "=" else None
            if not name or name.declared or name.fixed or name.is_function:
                continue
            is_new = name.name in scope.mentions(rhs) and name.name not in scope.mentions(passage.head)
            if is_new and all(link != premise.link for premise in step.premises):
                yield self._local(link, passage)

    def _conclude(self, passage: Passage, steps: list[Step]) -> None:
        """Open the chain's conditions, or note it as the latest equation of the run."""
        if passage.chain.arrow is Arrow.BACKWARD:  # it is supposed for the chain before it alone
            return
        last, following = steps[-1], passage.following
        conditions = [step for step in steps if step.role.is_condition]
        is_unjudged = last.role is Role.UNREAD or passage.directive is Directive.SKIP
        if not conditions and is_unjudged and following and following.chain.is_consequence:
            conditions = [last]
        is_equation = all(step.link.sign == "=" for step in steps)
        for step in conditions:
            link = step.link
            if is_equation and self._scope.is_zero(link.lhs):
                link = link._replace(rhs=last.link.rhs)  # 0 = ∇f = ... poses the worked-out form
            self._run.open(_premise(step, link, passage))
        if self._run.is_solving and not passage.directive and all(s.role is Role.IDENTITY for s in steps):
            link = last.link._replace(lhs=passage.head) if is_equation else last.link
            self._run.latest = _premise(last, link, passage)


def _zero_above(passage: Passage) -> Iterator[Link]:
    """An author may set the derivative above to zero without a word, unless this goes on working it out."""
    above = passage.derivative_above
    if above and passage.is_lone_relation and not passage.has_derivative:
        derivative = above.chain.sides[-1]
        if spell(derivative) != spell(passage.head):
            yield Link(derivative, "=", tokenize("0"))


def _premise(step: Step, link: Link, passage: Passage) -> Premise:
    doubts = [step.error.message] if step.error else passage.chain.doubts
    return replace(
        Premise.of(link, step.scope, step.span, doubt=doubts[0] if doubts else step.caveat),
        display=passage.display,
        is_recent=True,
        is_lasting=step.role is Role.SUPPOSITION,
        is_passing=step.role is Role.SUPPOSITION and Hint.PASSING in passage.hints,
        context=passage.contexts[-1],
        is_stationary=passage.has_derivative,
        variable=step.scope.derivative_variable(passage.head) if passage.has_derivative else None,
        is_definition=step.message == DEFINITION,
    )
