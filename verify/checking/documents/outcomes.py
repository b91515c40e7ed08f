"""One attempt at a step: what the judges say of each reading, under some guesses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from derive.language import Claim
from derive.reader.document import Context, Fact, Form, Guesswork, Role
from derive.reader.document.elaboration import origin_in_scope
from derive.reader.doubts import Doubt, Kind
from derive.reader.formula import FormulaError, Reading
from verify import policy
from verify.budget import Budget
from verify.explain.repairing import Repair
from verify.judge import GLANCE, Judgement, Verdict, certify, judge
from verify.numeric.evidence import Settings
from verify.screening import glance

# A step gets the best verdict among its readings, so it is refuted only if all of them fail.
_ORDER = (
    Verdict.PROVED,
    Verdict.TESTED,
    Verdict.FOLLOWS,
    Verdict.ASSUMED,
    Verdict.UNCHECKED,
    Verdict.SUSPECT,
    Verdict.REFUTED,
    Verdict.ILL_FORMED,
)
_READING_WORK = 4_000
_UNFIT = Doubt(Kind.GUESS, "the shapes that the text states do not fit here, and are set aside")


@dataclass(frozen=True)
class Outcome:
    """A failure that was only glanced at has no counterexample in its judgement."""

    judgement: Judgement
    doubts: tuple[Doubt, ...] = ()
    reading: Reading | None = None
    work: Guesswork = Guesswork()  # noqa: RUF009 - it is frozen
    error: FormulaError | None = None
    repairs: tuple[Repair, ...] = ()  # those that make it a probable slip
    remedies: tuple[Repair, ...] = ()  # hypotheses under which it would hold

    @classmethod
    def of_error(cls, error: FormulaError) -> "Outcome":
        return cls(Judgement(Verdict.UNCHECKED, error.message), error=error)

    @property
    def found(self) -> Verdict:
        return self.judgement.verdict

    @cached_property
    def verdict(self) -> Verdict:
        return policy.verdict(self.found, self.doubts, has_repair=bool(self.repairs))

    @property
    def claim(self) -> Claim | None:
        return self.reading.claim if self.reading else None

    def doubted(self, *doubts: Doubt) -> "Outcome":
        return replace(self, doubts=(*self.doubts, *doubts))


def best(found: Sequence[Outcome]) -> Outcome:
    """Among failures it is the first that has a meaning, with what keeps any of them from being an alarm."""
    if not all(outcome.found.is_alarm for outcome in found):
        undecided = (outcome for outcome in found if not outcome.found.is_alarm)
        return min(undecided, key=lambda outcome: _ORDER.index(outcome.verdict))
    meaningful = [outcome for outcome in found if outcome.claim] or list(found)
    others = (doubt for each in meaningful[1:] for doubt in each.doubts if doubt.kind is Kind.MISREADING)
    return meaningful[0].doubted(*others)


@dataclass
class Examiner:
    """Makes the attempts at one step, within its budget."""

    context: Context
    settings: Settings
    budget: Budget

    def attempt(self, work: Guesswork, *, is_thorough: bool = False) -> list[Outcome]:
        """An outcome for each reading. A claim that no example settles quickly is judged only if thorough."""
        self.budget.spend(_READING_WORK * (1 + len(work.premises)))
        try:
            readings = self.context.read(work)
        except FormulaError as error:
            return [Outcome.of_error(error)]
        meant = [each for each in readings if not (each.is_shorthand and self.context.step.is_literal)]
        return [self._judged(reading, work, is_thorough=is_thorough) for reading in meant]

    def _judged(self, reading: Reading, work: Guesswork, *, is_thorough: bool) -> Outcome:
        claim = reading.claim
        if claim is None:
            judgement = Judgement(Verdict.ILL_FORMED, reading.clash.message if reading.clash else "")
        elif is_thorough and not reading.doubts:
            judgement = judge(claim, self.settings)
        elif (holds := glance(claim)) is False:
            judgement = Judgement(Verdict.REFUTED)
        elif holds or is_thorough or certify(claim, GLANCE).is_proved:
            judgement = judge(claim, self.settings)
        else:
            judgement = Judgement(Verdict.UNCHECKED, "no example of its premises was found")
        guesses = map(_as_doubt, self._used(reading, judgement, work))
        doubts = (*reading.doubts, *guesses, *[_UNFIT] * work.without_shapes)
        return Outcome(judgement, doubts, reading, work, reading.clash)

    def _used(self, reading: Reading, judgement: Judgement, work: Guesswork) -> Iterator[Fact]:
        """The guesses that the verdict rests on. A proof tells which hypotheses it needed."""
        stated = [
            s
            for s in reading.stated
            if s.statement in judgement.uses or judgement.verdict is not Verdict.PROVED
        ]
        origins = {*reading.declarations, *(each.origin for each in stated)}
        for fact in self.context.guesses(work):
            is_dropped = work.without_shapes and fact.form is Form.SHAPE
            if fact in work.premises or (origin_in_scope(fact) in origins and not is_dropped):
                yield fact

    def confirmed(self, failure: Outcome) -> Outcome:
        """With an exact counterexample, or else unchecked."""
        if failure.claim is None or failure.judgement.counterexample:
            return failure
        return replace(failure, judgement=judge(failure.claim, self.settings))


def _as_doubt(guess: Fact) -> Doubt:
    """A comment can settle what the text supposes, but not what it claims."""
    is_claimed = guess.step is not None and guess.step.role is Role.CLAIM and guess.step.is_checked
    remedy = "" if is_claimed or guess.is_posed else guess.statement
    return Doubt(Kind.GUESS, guess.origin.text, guess.origin.span, remedy)
