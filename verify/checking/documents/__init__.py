"""Checking documents: each relation sign becomes a finding, by the rules for readings and consequences."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from derive.reader.formats import files, project
from derive.reader.formats.document import load
from derive.reader.formula import FormulaError, Link, Origin, Scope, ShapeClash
from derive.reader.roles.conditions import Premise, is_fixed
from derive.reader.roles.passages import events
from derive.reader.roles.steps import Role, Step, written
from derive.reader.roles.walk import Walk
from derive.reader.suggesting.shapes import with_columns
from derive.reader.tokens import spell, tokenize
from verify.checking.documents.outcomes import Outcome, best, outcomes
from verify.findings import LOOKS_WRONG, Agenda, Finding, Pending, Place, Problem, Report
from verify.judge import Verdict
from verify.numeric.evidence import Settings

Choices = Mapping[str, str]
_MOST_CHOICES = 32
_MOST_GROUNDS = 4


def find_documents(folder: str | Path) -> list[str]:
    """The documents in and below a folder. Python files are never among them."""
    return [str(path) for path in project.find_documents(Path(folder))]


def read_document(
    path: str, *, given: Sequence[str] = (), macros: Sequence[str] = (), text: str | None = None
) -> Agenda:
    """The steps of a file, or of a `text` that `path` only names. Bad input is reported, never raised."""
    try:
        document = load(path, given=given, macros=macros, text=text)
    except files.DocumentError as error:
        problem = Problem(error.file, error.cause)
        return Agenda(problems=(problem,), inputs=(path, *given, *macros))
    walk, checker = Walk(events(document.blocks, path, given)), Checker()
    steps = tuple(Pending(Place.of(step.span), partial(checker.finding, step)) for step in walk.steps)
    problems = tuple(
        Problem(
            note.span.file,
            f"this statement is not used: {error.message}",
            Place.of(error.span or note.span),
            error.help,
            is_error=False,
        )
        for note, error in walk.refused
    )
    return Agenda(steps, problems=problems, inputs=document.files)


def check_document(
    path: str,
    *,
    given: Sequence[str] = (),
    macros: Sequence[str] = (),
    settings: Settings | None = None,
    text: str | None = None,
) -> Report:
    return read_document(path, given=given, macros=macros, text=text).judged(settings or Settings())


class Checker:
    """Judges the steps of one document in any order, and remembers what their chains have settled."""

    def __init__(self) -> None:
        self._settled: dict[tuple[Step, Settings], tuple[Outcome, Sequence[Choices]]] = {}

    def finding(self, step: Step, settings: Settings) -> Finding:
        if step.role is Role.QUESTION:
            from verify.explain.advice import answered

            return answered(step, settings)
        outcome = self._outcome(step, settings)
        finding = outcome.finding(step)
        if step.before and self._share_a_mistake(step.before, step, settings):
            message = _joined(f"the same mistake as on line {step.before.span.line}", finding.message)
            return replace(finding, echo=True, message=message)
        if finding.verdict.is_alarm:
            from verify.explain.advice import repaired

            finding = repaired(finding, step, outcome, settings)
        if step.after and self._share_a_mistake(step, step.after, settings):
            return replace(
                finding, message=_joined(finding.message, "its right side spoils the next sign too")
            )
        return finding

    def _outcome(self, step: Step, settings: Settings) -> Outcome:
        unsettled = []
        current: Step | None = step
        while current and (current, settings) not in self._settled:
            unsettled.append(current)
            current = current.before
        for each in reversed(unsettled):
            so_far = self._settled[each.before, settings][1] if each.before else [{}]
            self._settled[each, settings] = _keep_to_reading(_examine(each, settings), so_far)
        return self._settled[step, settings][0]

    def _share_a_mistake(self, first: Step, second: Step, settings: Settings) -> bool:
        """Whether both signs fail only because of the side between them."""
        one = self._outcome(first, settings)
        if not (one.verdict.is_alarm and (other := self._outcome(second, settings)).verdict.is_alarm):
            return False
        if one.culprit and other.culprit and one.culprit == other.culprit:
            return True
        signs = {first.link.sign, second.link.sign}
        if len(signs - {"="}) > 1:
            return False
        bridge = Link(first.link.lhs, min(signs, key=lambda sign: sign == "="), second.link.rhs)
        return best(_examine(replace(second, link=bridge), settings)).verdict.is_pass


def _joined(*messages: str) -> str:
    return "; ".join(filter(None, messages))


def _keep_to_reading(
    found: Sequence[Outcome], so_far: Sequence[Choices]
) -> tuple[Outcome, Sequence[Choices]]:
    """The outcome under a reading that the chain has kept to, and the readings that are still possible."""
    passing = [outcome for outcome in found if outcome.verdict.is_pass]
    fitting = [
        (outcome, {**choices, **outcome.choices})
        for outcome in passing
        for choices in so_far
        if all(choices.get(key, option) == option for key, option in outcome.choices.items())
    ]
    if fitting:
        distinct = {tuple(sorted(choices.items())): choices for _, choices in fitting}
        return best([outcome for outcome, _ in fitting]), list(distinct.values())[:_MOST_CHOICES]
    if passing:
        kept = "; ".join(option for key, option in so_far[0].items() if key in passing[0].choices)
        return passing[0].unchecked(
            "the chain changes its reading",
            f"it holds only as: {passing[0].reading_name}; but the steps before it need: {kept}",
        ), so_far
    return best(found), so_far


def _examine(step: Step, settings: Settings) -> Sequence[Outcome]:
    """An outcome for each reading of the step."""
    found = _examine_as_stated(step, settings)
    if best(found).verdict is Verdict.ILL_FORMED and (scope := _with_sizes(step)) is not step.scope:
        return _in_special_case(replace(step, scope=scope), settings) or found
    return found


def _with_sizes(step: Step) -> Scope:
    """The scope in which "if n = d" makes the two sizes one."""
    scope = step.scope
    for premise in step.premises:
        lhs, sign, rhs = premise.link
        if sign == "=" and scope.is_size(lhs) and scope.is_size(rhs):
            with suppress(FormulaError):
                scope = scope.assume(premise.link, premise.origin)
    return scope


def _in_special_case(step: Step, settings: Settings) -> Sequence[Outcome]:
    """No outcome if the shapes clash in this case too."""
    found: Sequence[Outcome]
    if step.error:
        found = outcomes(step.scope, step.link._replace(lhs=step.link.rhs), (), settings)
    else:
        found = _examine_as_stated(step, settings)
    outcome = best(found)
    if not (outcome.reading and outcome.reading.claim):
        return ()
    if step.error or outcome.verdict is Verdict.ILL_FORMED:
        return [outcome.unchecked("its shapes fit only in the special case that the text supposes")]
    return found


def _examine_as_stated(step: Step, settings: Settings) -> Sequence[Outcome]:
    if step.error:
        is_clash = isinstance(step.error, ShapeClash) and _is_declared(step) and not step.doubts
        return [Outcome.of_error(step.error, Verdict.ILL_FORMED if is_clash else Verdict.UNCHECKED)]
    if step.role is Role.ASSUMED:
        return [Outcome(Verdict.ASSUMED, step.message)]
    for notation in step.notations:
        as_usual = best(_examine(Step(notation.span, notation.link, notation.scope), settings))
        if not step.role.is_tentative and (as_usual.verdict.is_alarm or as_usual.cause == LOOKS_WRONG):
            cause = "it uses an operator that the document defines"
            return [Outcome(Verdict.UNCHECKED, f"{cause} on line {notation.span.line}", cause=cause)]
    found: Sequence[Outcome] = outcomes(step.scope, step.link, (), settings)
    alone = best(found)
    if alone.verdict.is_pass or (alone.reading is None and not step.unknown):
        return found
    if step.premises:
        link = step.link._replace(lhs=step.unknown) if step.unknown else step.link
        found = _as_consequence(step, link, found, settings)
    if step.role.is_tentative and not best(found).verdict.is_pass and alone.verdict is not Verdict.ILL_FORMED:
        return [Outcome(Verdict.ASSUMED, step.message, alone.reading)]
    if (outcome := best(found)).cause == LOOKS_WRONG and outcome.reading:
        scope, declarations = with_columns(step.scope, outcome.reading.inferred)
        if declarations and best(outcomes(scope, step.link, (), settings)).verdict.is_pass:
            cause = "it holds for columns and scalars, but not for the most general shapes"
            return [
                outcome.unchecked(cause, f"it holds if {' and '.join(declarations)}", "declare its symbols")
            ]
    doubts = step.doubts
    if outcome.verdict.is_alarm:
        doubts += (*_inherited(step, settings), *_excuses(step, outcome, settings))
    return [outcome.doubted(doubts) for outcome in found]


def _inherited(step: Step, settings: Settings) -> Iterator[str]:
    """In `f = a = b` with a ≠ b, the slip may be in `a`. Then a later step that goes by `b` is right."""
    for definition in step.definitions:
        second = definition.after
        if second is None or second is step or second.link.sign != "=":
            continue
        if not best(outcomes(second.scope, second.link, (), settings)).verdict.is_alarm:
            continue
        with suppress(FormulaError):
            scope = step.scope.define(definition.link.lhs, second.link.rhs, second.origin)
            if best(outcomes(scope, step.link, (), settings)).verdict.is_pass:
                yield f"it holds if {definition.lhs} is {second.rhs}, as line {second.span.line} claims"


def _excuses(step: Step, outcome: Outcome, settings: Settings) -> Iterator[str]:
    """In "since Av = λv" the author vouches for an equation that no statement holds."""
    offered = [
        Premise(link, Origin(f"{written(link.lhs)} = {written(link.rhs)}", None), 0, ())
        for link in step.grounds[-_MOST_GROUNDS:]
        if best(outcomes(step.scope, link, (), settings)).verdict is Verdict.REFUTED
    ]
    if (
        offered
        and best(outcomes(step.scope, step.link, [*outcome.premises, *offered], settings)).verdict.is_pass
    ):
        yield f"it holds if {' and '.join(each.origin.text for each in offered)}, as the text says"


def _is_declared(step: Step) -> bool:
    """Whether all that a refused definition is made from has a declared shape."""
    try:
        return not any(reading.doubts for reading in step.scope.read(Link(step.link.rhs, "=", step.link.rhs)))
    except FormulaError:
        return False


def _as_consequence(
    step: Step, link: Link, alone: Sequence[Outcome], settings: Settings
) -> Sequence[Outcome]:
    """It passes if some of its premises imply it, and is refuted only under all of them."""
    usable, unread = _sort_premises(step, settings)
    found = alone
    for premises in _selections(usable):
        found = outcomes(step.scope, link, premises, settings)
        if best(found).verdict.is_pass:
            return found
    if (scope := _with_abbreviations(step.scope, usable)) is not step.scope:
        abbreviated = outcomes(scope, link, (), settings)
        if best(abbreviated).verdict.is_pass:
            return abbreviated
    outcome = best(found)
    if unread:
        message = f"it may follow from {unread[-1].origin.text}, which was not read"
        return [outcome.unchecked("it comes after a condition that was not read", message)]
    if outcome.verdict is Verdict.ILL_FORMED and best(alone).verdict is not Verdict.ILL_FORMED:
        return [outcome.unchecked("the equations that it follows from contradict each other")]
    if step.unknown and outcome.verdict.is_alarm and _is_a_solution(step, link, usable, settings):
        return [outcome.unchecked("it is one solution of the condition, and there are others")]
    if outcome.verdict is Verdict.REFUTED and usable and _cancels_a_vector(step, usable[-1], settings):
        return [outcome.unchecked("it follows if the equation before it holds for every vector")]
    return found


def _cancels_a_vector(step: Step, premise: Premise, settings: Settings) -> bool:
    """Whether it goes from `Av = Bv` to `A = B`, as one does when v is arbitrary."""
    scope, (lhs, sign, rhs) = step.scope, step.link
    own = (*scope.mentions(lhs), *scope.mentions(rhs))
    for name in scope.mentions(premise.link.lhs):
        if sign != "=" or name in own or is_fixed(name, scope):
            continue
        with suppress(FormulaError):
            shape = scope.term(tokenize(name)).shape
            left, right = (
                side if scope.is_zero(side) else tokenize(f"({spell(side)}) {name}") for side in (lhs, rhs)
            )
            is_vector = shape.is_column and not shape.is_scalar and not scope.term(lhs).shape.is_scalar
            if (
                is_vector
                and best(outcomes(scope, Link(left, "=", right), [premise], settings)).verdict.is_pass
            ):
                return True
    return False


def _with_abbreviations(scope: Scope, premises: Sequence[Premise]) -> Scope:
    """A premise that gives an undeclared symbol its value defines it, so it is random if its value is."""
    for premise in premises:
        lhs, sign, rhs = premise.link
        name = scope.target(lhs) if sign == "=" else None
        if name and not (name.declared or name.fixed or name.name in scope.mentions(rhs)):
            with suppress(FormulaError):
                scope = scope.define(
                    lhs, rhs, Origin(f"{written(lhs)} := {written(rhs)}", premise.origin.span)
                )
    return scope


def _sort_premises(step: Step, settings: Settings) -> tuple[list[Premise], list[Premise]]:
    """Those that can be used, and those that were not read. An identity or an unrelated one is neither."""
    usable, unread = [], []
    names = {*step.scope.mentions(step.link.lhs), *step.scope.mentions(step.link.rhs)}
    for premise in step.premises:
        outcome = best(outcomes(step.scope, premise.link, (), settings))
        is_shared = any(name in names for name in premise.names)
        is_shared &= premise.is_recent or premise.link.sign == "="
        is_related = is_shared or (premise.is_recent and not premise.is_lasting)
        if outcome.reading is None or outcome.reading.claim is None or premise.doubt:
            unread += [premise] if is_related else []
        elif not outcome.verdict.is_pass and (is_related or not outcome.reading.doubts):
            usable.append(premise)
    return usable, unread


def _selections(premises: Sequence[Premise]) -> Iterator[Sequence[Premise]]:
    """Fewer premises make a shorter proof, and one wrong equation among them does no harm."""
    if len(premises) > 1:
        yield premises[-1:]
        yield premises[:-1]
    if premises:
        yield premises


def _is_a_solution(step: Step, link: Link, premises: Sequence[Premise], settings: Settings) -> bool:
    solution = [Premise(link, step.origin, 0, ())]
    return all(best(outcomes(step.scope, p.link, solution, settings)).verdict.is_pass for p in premises)
