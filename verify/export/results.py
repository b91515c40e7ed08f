"""What may go into a paper: chains of which every step is proved."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from derive.language import Chain, Claim, LanguageError, Random, Statement, Step, free_symbols, random_symbols
from derive.language.printing import declarations, named_parts
from derive.language.printing.declaring import Named
from verify.checking.sections import Run, Section, as_key, given_in, relation_of
from verify.errors import UsageError
from verify.findings import Finding
from verify.judge import Judgement, Verdict, judge
from verify.numeric.evidence import Settings
from verify.reports.diagnostics import step_in_text, where


class NotCertified(ValueError):
    """Some steps are not proved, so that their results cannot be exported."""

    def __init__(self, steps: Sequence[Finding]) -> None:
        lines = (": ".join(filter(None, (where(s), s.verdict, step_in_text(s), s.message))) for s in steps)
        super().__init__("\n".join(lines))
        self.steps = tuple(steps)


@dataclass(frozen=True)
class Part:
    """One chain, and the judgement on each of its steps."""

    chain: Chain
    judgements: tuple[Judgement, ...]

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(step.claim for step in self.chain.steps)

    @property
    def provided(self) -> tuple[Statement, ...]:
        return tuple(dict.fromkeys(proviso for each in self.judgements for proviso in each.provided))


@dataclass(frozen=True)
class Result:
    """Its formula is what the last part shows."""

    name: str
    title: str
    parts: tuple[Part, ...]

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(claim for part in self.parts for claim in part.claims)

    @property
    def named(self) -> tuple[Named, ...]:
        """The symbols and definitions, each after those that it is made of."""
        return named_parts(*(node for claim in self.claims for node in (claim.statement, *claim.given)))

    @property
    def numbered(self) -> tuple[Result, ...]:
        """Each of several parts, as a result of its own."""
        parts = self.parts if len(self.parts) > 1 else ()
        return tuple(Result(f"{self.name}.{k}", self.title, (part,)) for k, part in enumerate(parts, 1))

    def beyond_hypotheses(self, part: Part) -> tuple[Statement, ...]:
        """What a part is given, and the last one is not."""
        return tuple(each for each in part.chain.given if each not in self.parts[-1].chain.given)


def certified(sections: Sequence[Section], settings: Settings) -> tuple[list[Result], list[Finding]]:
    """The results that are proved, and the steps that keep the others out."""
    results, unproved = [], []
    for section, name, runs in ((each, *entry) for each in sections for entry in _entries(each)):
        steps = [step for run in runs for step in run]
        if failing := [step for step in steps if step.verdict is not Verdict.PROVED]:
            unproved += failing
            continue
        if others := [step for step in steps if relation_of(step) is None]:
            message = "only a relation between two sides can be exported"
            unproved += (replace(step, verdict=Verdict.UNCHECKED, message=message) for step in others)
            continue
        try:
            parts = tuple(_part(run, settings, pare=section.is_document) for run in runs)
        except LanguageError as error:
            unproved.append(
                replace(steps[0], verdict=Verdict.UNCHECKED, message=f"as it would be printed, {error}")
            )
        else:
            results.append(Result(as_key(name), "" if section.is_document else section.title, parts))
    seen: set[str] = set()
    for result in (each for whole in results for each in (whole, *whole.numbered)):
        if result.name in seen:
            raise UsageError(f"two results are both named {result.name}")
        seen.add(result.name)
    return results, unproved


def _entries(section: Section) -> Iterator[tuple[str, Sequence[Run]]]:
    """A document gives a result for each chain, numbered whatever the verdicts. Its definitions give none."""
    if not section.is_document:
        yield section.name, section.runs
        return
    claimed = (
        tuple(steps)
        for run in section.runs
        for is_assumed, steps in groupby(run, lambda step: step.verdict is Verdict.ASSUMED)
        if not is_assumed
    )
    for number, run in enumerate(claimed, 1):
        yield f"{section.name}.{number}", list(_with_a_result(run))


def _with_a_result(run: Run) -> Iterator[Run]:
    """The run, cut wherever its two ends would no longer be related: at a turn, or a change of reading."""
    links = [link for link in map(relation_of, run) if link is not None]
    start = 0
    for position in range(1, len(links) if len(links) == len(run) else 0):
        signs = {link.sign for link in links[start : position + 1]}
        is_turn = "≠" in signs or (signs & set("≤<⪯≺") and signs & set("≥>⪰≻"))
        if is_turn or links[position].lhs is not links[position - 1].rhs:
            yield run[start:position]
            start = position
    yield run[start:]


def _part(run: Run, settings: Settings, *, pare: bool) -> Part:
    """Raises unless the chain can be printed so that it says what was proved."""
    steps = tuple(Step(step.claim, step.reason) for step in run if step.claim)
    judgements = tuple(judge(step.claim, settings) for step in steps)
    part = Part(Chain(steps[0].relation.lhs, given_in(run), steps), judgements)
    part = _pared(part, settings) if pare else part
    declarations(*part.claims)
    return part


def _pared(part: Part, settings: Settings) -> Part:
    """In a document, all that was stated so far is given. Keep what the proofs used, if that is enough."""
    used = [statement for judgement in part.judgements for statement in judgement.uses]
    symbols = free_symbols(*used, *(claim.statement for claim in part.claims))
    random = [Random(symbol) for symbol in random_symbols(part.chain.given) if symbol in symbols]
    given = tuple(dict.fromkeys([*random, *(each for each in part.chain.given if each in used)]))
    steps = tuple(Step(Claim(step.relation, given), step.reason) for step in part.chain.steps)
    pared = Part(Chain(part.chain.start, given, steps), tuple(judge(step.claim, settings) for step in steps))
    is_proved = all(judgement.verdict is Verdict.PROVED for judgement in pared.judgements)
    return pared if is_proved and pared.provided == part.provided else part
