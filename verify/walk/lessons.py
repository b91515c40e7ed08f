"""All that a page says about one section, computed before any of it is laid out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from derive.language import Chain, Derivation, Statement
from derive.language.printing import shown_parts
from derive.language.printing.declaring import Named
from verify.checking.sections import Section, as_key, given_in
from verify.findings import GRAVEST_FIRST, Finding
from verify.judge import Verdict, judge
from verify.numeric.evidence import Settings
from verify.simplification.filling import fill, outline
from verify.walk.exercises import Prediction, SpotTheError, exercises
from verify.walk.pictures import picture_for
from verify.walk.pictures.drawing import Picture
from verify.walk.switches import Experiment, ExperimentRunner

_FEW = 3
_MOST_PARTS = 40  # of a step that a few lines are likely to split


@dataclass(frozen=True)
class Row:
    number: int  # within its section, from 1
    finding: Finding
    uses: tuple[Statement, ...]
    provided: tuple[Statement, ...]
    cites: tuple[Derivation, ...]


@dataclass(frozen=True, eq=False)
class Lesson:
    """One section's content. Each part is computed lazily, since the terminal needs few of them."""

    section: Section
    anchor: str
    runner: ExperimentRunner
    settings: Settings
    is_alone: bool  # its page has at most a few sections
    is_thorough: bool  # every step is split as finely as it can be, however long that takes

    @property
    def title(self) -> str:
        return self.section.title or self.section.name

    @property
    def verdict(self) -> Verdict:
        return min((step.verdict for step in self.section.steps), key=GRAVEST_FIRST.index)

    @cached_property
    def runs(self) -> list[list[Row]]:
        numbers = count(1)
        return [[self._row(next(numbers), step) for step in run] for run in self.section.runs]

    @property
    def rows(self) -> list[Row]:
        return [row for run in self.runs for row in run]

    @property
    def provided(self) -> tuple[Statement, ...]:
        """The open provisos of the last chain, which shows the result."""
        return tuple(dict.fromkeys(proviso for row in self.runs[-1] for proviso in row.provided))

    @property
    def given(self) -> tuple[Statement, ...]:
        return () if self.section.is_document else given_in(self.section.steps)

    @property
    def named(self) -> tuple[Named, ...]:
        steps = () if self.section.is_document else self.section.steps
        return shown_parts(*self.given, *(step.claim.written for step in steps if step.claim))

    @cached_property
    def experiments(self) -> list[Experiment]:
        return [] if self.section.is_document else list(self.runner.experiments(self.section))

    @cached_property
    def exercises(self) -> tuple[Prediction | None, SpotTheError | None]:
        derivation = self.section.derivation
        if not (derivation and self.section.is_proved):
            return None, None
        return exercises(derivation, self.settings, both=self.is_alone)

    @cached_property
    def finer(self) -> dict[int, Chain]:
        """A few lines for each step that can be split. One that cites a result unfolds to that instead."""
        split = fill if self.is_thorough else outline
        claims = {row.number: row.finding.claim for row in self.rows if self.is_thorough or _is_small(row)}
        chains = {number: split(claim, self.settings) for number, claim in claims.items() if claim}
        return {number: chain for number, chain in chains.items() if chain and len(chain.steps) > 1}

    @cached_property
    def picture(self) -> Picture | None:
        return picture_for(self.section.derivation, self.settings) if self.section.derivation else None

    def _row(self, number: int, finding: Finding) -> Row:
        derivation = self.section.derivation
        cites = derivation.steps[number - 1].cites if derivation else ()
        if not (finding.claim and finding.verdict.holds):
            return Row(number, finding, (), (), cites)
        judgement = judge(finding.claim, self.settings)
        return Row(number, finding, judgement.uses, judgement.provided, cites)


def lessons_of(sections: Sequence[Section], settings: Settings, *, thorough: bool = False) -> list[Lesson]:
    runner = ExperimentRunner((section.derivation for section in sections if section.derivation), settings)
    return [
        Lesson(s, anchor, runner, settings, len(sections) <= _FEW, thorough)
        for s, anchor in zip(sections, _anchors(sections), strict=True)
    ]


def _is_small(row: Row) -> bool:
    claim = row.finding.claim
    return not row.cites and claim is not None and len(claim.statement.parts) <= _MOST_PARTS


def _anchors(sections: Sequence[Section]) -> Iterator[str]:
    """A unique anchor for each section. It has no colon, which the anchors of steps use."""
    taken: set[str] = set()
    for section in sections:
        anchor = as_key(section.name) or "-"
        while anchor in taken:
            anchor += "-"
        taken.add(anchor)
        yield anchor
