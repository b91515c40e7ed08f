"""What may go into a paper: named chains of which every step is proved."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from derive.language import Claim, LanguageError, Rounded, Statement, Step
from derive.language.printing import shown_parts
from derive.language.printing.declaring import Named
from verify.checking.sections import Run, Section, as_key, relation_of
from verify.errors import UsageError
from verify.export.parts import JudgedChain, distinct, part_of
from verify.findings import Finding, Place
from verify.judge import Verdict
from verify.numeric.evidence import Settings
from verify.reports.diagnostics import step_in_text, where

NO_NAMES = (
    "no step that claims anything has a name; give each display that you want a \\label{NAME}, or in Markdown"
    " an anchor such as {#eq-NAME}, and write that name in \\result where a number such as STEM.2 stood"
)


class NotCertified(ValueError):
    """Some steps are not proved, so that their results cannot be exported.

    >>> from derive import Derivation
    >>> from verify.export import export
    >>> export(Derivation("wrong").start(1).equals(2))
    Traceback (most recent call last):
    verify.export.results.NotCertified: ...
    """

    def __init__(self, steps: Sequence[Finding]) -> None:
        lines = (": ".join(filter(None, (where(s), s.verdict, step_in_text(s), s.message))) for s in steps)
        super().__init__("\n".join(lines))
        self.steps = tuple(steps)


@dataclass(frozen=True)
class ExportedResult:
    """A named result: the last chain of a derivation, or all the chains under a document's label."""

    name: str
    title: str
    parts: tuple[JudgedChain, ...]
    is_labelled: bool = False

    @property
    def shown(self) -> tuple[JudgedChain, ...]:
        return self.parts if self.is_labelled else self.parts[-1:]

    @property
    def given(self) -> tuple[Statement, ...]:
        return tuple(dict.fromkeys(each for part in self.shown for each in part.chain.given))

    @cached_property
    def provided(self) -> tuple[Statement, ...]:
        return distinct(each for part in self.shown for each in part.provided)

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(claim for part in self.parts for claim in part.claims)

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(each for claim in self.claims for each in (claim.written, *claim.given))

    @property
    def named(self) -> tuple[Named, ...]:
        """The symbols and definitions, each after those that it is made of."""
        return shown_parts(*self.statements)

    @property
    def numbered(self) -> tuple[ExportedResult, ...]:
        """The results NAME.1, NAME.2, …, one for each chain, if a derivation has several."""
        parts = self.parts if len(self.parts) > 1 and not self.is_labelled else ()
        return tuple(
            ExportedResult(f"{self.name}.{k}", self.title, (part,)) for k, part in enumerate(parts, 1)
        )

    def caveats(self, part: JudgedChain) -> tuple[Statement, ...]:
        """What a part needs beyond the result's hypotheses and provisos."""
        said = (*self.given, *self.provided)
        return tuple(each for each in (*part.chain.given, *part.provided) if each not in said)


def certified(sections: Sequence[Section], settings: Settings) -> tuple[list[ExportedResult], list[Finding]]:
    """The proved results, and the steps that are wrong or that keep a result from being exported."""
    results: list[ExportedResult] = []
    unproved: list[Finding] = []
    for section in sections:
        entries = _labelled(section) if section.is_document else [(as_key(section.name), section.runs)]
        for name, runs in entries:
            steps = [step for run in runs for step in run]
            if obstacles := _obstacles(steps):
                unproved += obstacles
                continue
            chains = ([Step(step.claim, step.reason) for step in run if step.claim] for run in runs)
            try:
                parts = tuple(part_of(chain, settings) for chain in chains)
            except LanguageError as error:
                unproved.append(_unfit(steps[0], f"as it would be printed, {error}"))
            else:
                title = "" if section.is_document else section.title
                results.append(ExportedResult(name, title, parts, section.is_document))
        unproved += (step for step in section.steps if step.verdict.is_alarm)
    seen: set[str] = set()
    for result in (each for whole in results for each in (whole, *whole.numbered)):
        if result.name in seen:
            raise UsageError(f"two results are both named {result.name}")
        seen.add(result.name)
    return results, list({id(step): step for step in unproved}.values())


def _obstacles(steps: Sequence[Finding]) -> list[Finding]:
    return [step for step in steps if step.verdict is not Verdict.PROVED] or [
        _unfit(step, "only a relation between two sides can be exported")
        for step in steps
        if relation_of(step) is None
    ]


def _unfit(step: Finding, message: str) -> Finding:
    return replace(step, verdict=Verdict.UNCHECKED, message=message)


def _labelled(document: Section) -> Iterator[tuple[str, Sequence[Run]]]:
    """The runs under each label: from the start of its chain to its row, without definitions."""
    chains: dict[Place | None, list[Finding]] = {}
    for step in document.steps:
        chains.setdefault(step.chain, []).append(step)
    named: dict[str, list[Run]] = {}
    for chain in chains.values():
        for is_assumed, group in groupby(chain, lambda step: step.verdict is Verdict.ASSUMED):
            steps = () if is_assumed else tuple(group)
            ends = {label: end for end, step in enumerate(steps, 1) for label in step.labels}
            for label, end in ends.items():
                named.setdefault(label, []).extend(_with_a_result(steps[:end]))
    for label, runs in named.items():
        name = re.sub(r"[^A-Za-z0-9 _.:+*/=(),'-]+", "-", label)  # TeX acts on the rest
        if re.fullmatch(rf"{re.escape(as_key(document.name))}(\.\d+)+", name):
            raise UsageError(f"in older papers {name} names a position; change that label")
        yield name, runs


def _with_a_result(run: Run) -> Iterator[Run]:
    """Split the run where its ends would no longer be related: at ≤ followed by ≥, or a changed reading."""
    links = [link for link in map(relation_of, run) if link is not None]
    start = 0
    for position in range(1, len(links) if len(links) == len(run) else 0):
        signs = {link.sign for link in links[start : position + 1]}
        is_turn = (
            "≠" in signs
            or (signs & set("~⫫") and len(signs - {"="}) > 1)
            or (signs != {"="} and isinstance(links[position].rhs, Rounded))
            or (signs & set("≤<⪯≺") and signs & set("≥>⪰≻"))
        )
        if is_turn or links[position].lhs is not links[position - 1].rhs:
            yield run[start:position]
            start = position
    yield run[start:]
