"""The verdict on one reading of a step, and the finding that reports it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from derive.language import Statement, free_symbols
from derive.language.printing import latex
from derive.reader.formula import FormulaError, Link, Origin, Reading, Scope
from derive.reader.roles.conditions import Premise
from derive.reader.roles.steps import Step
from derive.reader.tokens import Span, spell
from verify.findings import LOOKS_WRONG, Declaration, Finding, Place
from verify.judge import Judgement, Verdict, judge
from verify.numeric.evidence import Settings

# A step gets the best verdict among its readings, so it is refuted only if all of them fail.
_ORDER = (
    Verdict.PROVED,
    Verdict.TESTED,
    Verdict.ASSUMED,
    Verdict.UNCHECKED,
    Verdict.REFUTED,
    Verdict.ILL_FORMED,
)


@dataclass(frozen=True)
class Outcome:
    verdict: Verdict
    message: str = ""
    reading: Reading | None = None
    judgement: Judgement | None = None
    premises: Sequence[Premise] = ()
    culprit: Span | None = None
    cause: str = ""
    help: str = ""

    @classmethod
    def of_error(cls, error: FormulaError, verdict: Verdict, reading: Reading | None = None) -> "Outcome":
        return cls(verdict, error.message, reading, culprit=error.span, help=error.help)

    @property
    def choices(self) -> Mapping[str, str]:
        return self.reading.choices if self.reading else {}

    @property
    def reading_name(self) -> str:
        return self.reading.name if self.reading else ""

    def unchecked(self, cause: str, message: str = "", help: str = "") -> "Outcome":
        return replace(
            self, verdict=Verdict.UNCHECKED, message=message or cause, cause=cause, help=help, judgement=None
        )

    def doubted(self, doubts: Sequence[str]) -> "Outcome":
        """An alarm is withheld where the document may say more than was read."""
        if not (doubts and self.verdict.is_alarm):
            return self
        is_clash = self.verdict is Verdict.ILL_FORMED
        failure = f"it looks ill-formed ({self.message})" if is_clash else LOOKS_WRONG
        is_undeclared = bool(self.reading and self.reading.inferred)
        return self.unchecked(
            "it looks ill-formed as it was read" if is_clash else LOOKS_WRONG,
            f"{failure}; no alarm is raised, because {'; '.join(dict.fromkeys(doubts))}",
            "declare its symbols and what is assumed of them; `verify suggest` drafts the statements"
            if is_undeclared
            else "a `verify:` comment can say what is meant",
        )

    def finding(self, step: Step) -> Finding:
        reading, judgement = self.reading, self.judgement or Judgement(self.verdict)
        origins = [*self._declarations(), *(premise.origin for premise in self.premises)]
        message = self.message
        if self.premises and self.verdict is Verdict.REFUTED:
            message = f"it does not follow from {' and '.join(p.origin.text for p in self.premises)}"
        return Finding(
            self.verdict,
            step.lhs,
            step.link.sign,
            step.rhs,
            message,
            place=Place.of(step.span),
            culprit=Place.of(self.culprit) if self.culprit and self.culprit.file != "<text>" else None,
            reason=step.reason,
            claim=reading.claim if reading else None,
            expanded=None if reading and reading.claim else (spell(step.link.lhs), spell(step.link.rhs)),
            reading=self.reading_name,
            inferred=reading.inferred if reading else {},
            declarations=tuple(
                Declaration(origin.text, Place.of(origin.span) if origin.span else None)
                for origin in dict.fromkeys(origins)
            ),
            uses=self._uses(judgement.uses),
            provided=tuple(map(latex, judgement.provided)),
            counterexample=judgement.counterexample,
            examples=judgement.examples,
            residual=judgement.residual,
            cause=self.cause,
            help=self.help,
        )

    def _declarations(self) -> list[Origin]:
        """Those of the step's symbols, and for a refuted step also what was assumed of them."""
        if self.reading is None:
            return []
        origins = list(self.reading.declarations)
        if self.verdict is Verdict.REFUTED and (claim := self.reading.claim):
            symbols = set(free_symbols(claim.unfold(claim.statement)))
            stated = self.reading.stated
            origins += [each.origin for each in stated if symbols.intersection(free_symbols(each.statement))]
        return origins

    def _uses(self, used: Sequence[Statement]) -> tuple[str, ...]:
        """In the author's words: the statements that the proof needed, and the definitions in the step."""
        if not (self.verdict.holds and self.reading):
            return ()
        words = {stated.statement: stated.origin.text for stated in self.reading.stated}
        definitions = [origin.text for origin in self.reading.declarations if ":=" in origin.text]
        return tuple(dict.fromkeys([*(words.get(each) or latex(each) for each in used), *definitions]))


def best(found: Sequence[Outcome]) -> Outcome:
    return min(found, key=lambda outcome: _ORDER.index(outcome.verdict))


def outcomes(scope: Scope, link: Link, premises: Sequence[Premise], settings: Settings) -> list[Outcome]:
    """One for each reading, or else the reason why there is none."""
    try:
        readings = scope.read(link, [premise.link for premise in premises])
    except FormulaError as error:
        return [Outcome.of_error(error, Verdict.UNCHECKED)]
    return [replace(_judged(reading, settings), premises=premises) for reading in readings]


def holds(scope: Scope, link: Link, premises: Sequence[Premise], settings: Settings) -> bool:
    """Whether it passes in some reading."""
    return best(outcomes(scope, link, premises, settings)).verdict.holds


def _judged(reading: Reading, settings: Settings) -> Outcome:
    doubts = [doubt.text for doubt in reading.doubts if doubt.kind.name != "UNUSUAL"]
    if reading.claim is None:
        clash = reading.clash or FormulaError("the shapes do not fit")
        return Outcome.of_error(clash, Verdict.ILL_FORMED, reading).doubted(doubts)
    judgement = judge(reading.claim, settings)
    outcome = Outcome(judgement.verdict, judgement.message, reading, judgement)
    if not reading.provable and judgement.verdict.holds:
        return outcome.unchecked(
            "it holds only in a sense that the author may not mean",
            f"it holds as it was read, but {'; '.join(doubt.text for doubt in reading.doubts)}",
            "declare its symbols and which of them are random, and bracket what is ambiguous",
        )
    return outcome.doubted(doubts)
