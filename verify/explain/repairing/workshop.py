"""The search for repairs: candidates are taken the likeliest first, screened on examples, and judged."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby, islice
from operator import itemgetter

from derive import language as L
from derive.language import Claim, Relation, Statement, Term
from derive.language.printing import latex, text
from derive.prover import WORK
from verify.explain.advisor import Advisor
from verify.explain.arguments import require_claim
from verify.explain.closed_forms import candidates
from verify.explain.repairing import edits
from verify.explain.repairing.assumptions import Assumption, assumptions
from verify.explain.repairing.edits import Edit, Proposal
from verify.explain.repairing.hollow import cancels, is_hollow, keeps_a_factor
from verify.explain.screening import Screen
from verify.explain.shortening import shortened
from verify.explain.terms.monomials import form, summands, tidy, times, total
from verify.explain.terms.written import shows, size, written
from verify.judge import Verdict, certify, judge, seldom_collecting
from verify.numeric.evidence import Settings

MOST_REPAIRS = 3
LARGEST_STEP = 200
_MOST_PROPOSALS = 1_200
_MOST_JUDGED = 8
_MOST_LETTERS = 12
_FEW_EXAMPLES = 4
_QUICK_WORK = 2_000
_SPREAD = 3  # of the weights among the repairs that are offered


@dataclass(frozen=True)
class Repair:
    """`latex` is a statement to add, or the whole step as it should read. `claim` has passed both judges."""

    latex: str
    advice: str
    claim: Claim
    verdict: Verdict

    def __repr__(self) -> str:
        return self.advice


def repairs(
    claim: Claim,
    settings: Settings = Settings(),  # noqa: B008
    names: Iterable[L.Defined] = (),
) -> tuple[Repair, ...]:
    """The likeliest first. There are none unless the claim is refuted or ill-formed."""
    require_claim(claim)
    if not judge(claim, settings).verdict.is_alarm:
        return ()
    with seldom_collecting():
        return Workshop(claim, settings, tuple(names)).repairs()


def checked(
    claim: Claim, formula: str, advice: str, known: Sequence[Statement], settings: Settings
) -> Repair | None:
    """The repair, if it passes. The advice names any open proviso that is not `known` already."""
    # Beside a proof, a few examples are witness enough.
    is_proved = _is_quickly_proved(claim)
    judgement = judge(claim, replace(settings, examples=_FEW_EXAMPLES), _QUICK_WORK) if is_proved else None
    if not (judgement and judgement.verdict.holds):
        judgement = judge(claim, settings, WORK // 2)
    if not judgement.verdict.holds:
        return None
    notes = [f"provided {text(proviso)}" for proviso in judgement.provided if proviso not in known]
    if judgement.verdict is Verdict.TESTED:
        notes.append("tested, not proved")
    return Repair(formula, "; ".join([advice, *notes]), claim, judgement.verdict)


def _is_quickly_proved(claim: Claim) -> bool:
    return certify(claim, _QUICK_WORK).is_proved


class Workshop:
    """The search for the repairs of one claim. One that `is_retyped` already differs from the author's."""

    def __init__(
        self, claim: Claim, settings: Settings, names: tuple[L.Defined, ...] = (), *, is_retyped: bool = False
    ) -> None:
        self.claim, self.settings, self.is_retyped = claim, settings, is_retyped
        own = L.free_symbols(claim.statement)
        self.names = tuple(name for name in names if set(L.free_symbols(name)) <= set(own))
        related = (statement for statement in claim.given if set(L.free_symbols(statement)) & set(own))
        parts = (*written(claim.statement), *own, *self.names, *L.free_symbols(*related))
        letters = (part for part in parts if isinstance(part, L.Symbol | L.Defined))
        self.letters = [*islice(dict.fromkeys(letters), _MOST_LETTERS), *L.dimensions_of(claim.statement)]
        self._found: list[tuple[int, Repair]] = []
        self._seen: set[Hashable] = set()
        self._enough: set[Statement] = set()  # each of these alone is a repair
        self._judged = self._guessed = 0

    @cached_property
    def screen(self) -> Screen:
        return Screen(self.claim, self.letters)

    @cached_property
    def advisor(self) -> Advisor:
        return Advisor(self.claim, self.names)

    def repairs(self) -> tuple[Repair, ...]:
        """Once there is one, only those that are about as likely are sought."""
        for weight, attempt in sorted(self._attempts(), key=itemgetter(0)):
            if len(self._found) >= MOST_REPAIRS or (self._found and weight > self._found[0][0] + _SPREAD):
                break
            with suppress(L.LanguageError):
                for repair in islice(filter(None, attempt()), MOST_REPAIRS - len(self._found)):
                    self._found.append((weight, repair))
        return tuple(repair for _, repair in self._found)

    def _attempts(self) -> Iterator[tuple[int, Callable[[], Iterable[Repair | None]]]]:
        step = self.claim.statement
        if size(step) > LARGEST_STEP:
            return
        for assumption in () if self.is_retyped else assumptions(self.claim, self.letters):
            yield assumption.weight, partial(self._assuming, assumption)
        if isinstance(step, Relation):
            proposals = sorted(edits.proposals(step, self.letters), key=itemgetter(0))[:_MOST_PROPOSALS]
            for weight, alike in groupby(proposals, key=itemgetter(0)):
                yield weight, partial(self._editing, step, partial(self._screened, list(alike)))
        if isinstance(step, Relation) and step.sign == "=":
            yield edits.TERM, partial(self._editing, step, partial(self._solutions, step))

    def _screened(self, proposals: Sequence[Proposal]) -> list[Edit]:
        """Of equally likely edits, the one that leaves the shorter step goes first."""
        passed = []
        for proposal in proposals:
            with suppress(L.LanguageError):
                if self.screen.passes((edit := proposal.make()).statement):
                    passed.append(edit)
        return sorted(passed, key=lambda edit: size(edit.statement))

    def _solutions(self, step: Relation) -> Iterator[Edit]:
        """What the prover can work out, for as long as nothing simpler has been found."""
        for solve in (self._factors, self._closed_forms, self._missing_terms):
            yield from () if self._found else solve(step)

    def _factors(self, step: Relation) -> Iterator[Edit]:
        """By what factor a summand is off."""
        for side, other in ((step.rhs, step.lhs), (step.lhs, step.rhs)):
            whole, *parts = edits.places(step, side)
            for site in (*(s for s in parts if s.parent is side and isinstance(side, L.Sum)), whole):
                wanted = other - side + site.term
                if (factor := self.advisor.ratio(wanted, site.term)) is not None:
                    # The shorter form, so that a = (a/b) S with S := b is seen to say a = a.
                    scaled = times(factor, site.term)
                    scaled = min(scaled, self.advisor.reduced(wanted) or scaled, key=size)
                    if keeps_a_factor(site.term, scaled):
                        yield edits.edit_at(step, side, site, partial(tidy, scaled))
                    return

    def _missing_terms(self, step: Relation) -> Iterator[Edit]:
        gap = self.advisor.reduced(step.lhs - step.rhs, effort=1)
        if gap is not None and len(summands(gap)) <= 2 and not cancels(gap, step.rhs, self.advisor):
            yield from _with_right_side(step, total([step.rhs, shortened(gap, self.advisor)], gap.shape))

    def _closed_forms(self, step: Relation) -> Iterator[Edit]:
        """The left side, worked out afresh."""
        if shows(step.lhs, L.Moment | L.Derivative | L.Trace | L.Call):
            for right in candidates(step.lhs, self.advisor)[:1]:
                yield from _with_right_side(step, right)

    def _editing(self, step: Relation, find: Callable[[], Iterable[Edit]]) -> Iterator[Repair | None]:
        for edit in (each.flattened(step) for each in find()):
            key = edit.statement.sign, form(tidy(edit.statement.lhs)), form(tidy(edit.statement.rhs))
            if key in self._seen or is_hollow(edit, step, self.claim):
                continue
            self._seen.add(key)
            claim = replace(self.claim, statement=edit.statement)
            if edit.statement.sign == step.sign or _is_quickly_proved(claim):
                is_local = not self.is_retyped and edit.old not in (step.lhs, step.rhs)
                change = f"   ({edit.new} for {edit.old})" if is_local else ""
                advice = f"it holds as {text(edit.statement)}{change}"
                yield self._checked(claim, latex(edit.statement), advice)

    def _assuming(self, assumption: Assumption) -> Iterator[Repair | None]:
        if not self._enough.isdisjoint(assumption.weaker) or self.screen.fails_under(assumption.statements):
            return
        claim = assumption.added_to(self.claim)
        screen = Screen(claim, self.letters if claim.statement is self.claim.statement else ())
        if self._is_plausible(screen) and screen.is_as_general_as(self.screen):
            repair = self._checked(claim, assumption.latex, f"it holds if {assumption.words}")
            self._enough.update(assumption.statements if repair else ())
            yield repair

    def _is_plausible(self, screen: Screen) -> bool:
        """Where the screen missed the fault itself, it takes a proof, and only so many are tried."""
        if self.screen.witnesses:
            return not any(screen.failures())
        self._guessed += 1
        return self._guessed <= _MOST_JUDGED and _is_quickly_proved(screen.claim)

    def _checked(self, claim: Claim, formula: str, advice: str) -> Repair | None:
        """A long search for a proof is worth its time only while there is nothing to offer."""
        self._judged += 1
        if self._judged > _MOST_JUDGED or (self._found and not _is_quickly_proved(claim)):
            return None
        return checked(claim, formula, advice, self.claim.provisos, self.settings)


def _with_right_side(step: Relation, right: Term) -> Iterator[Edit]:
    """Unless it is so much longer than the author's that it is another result."""
    if size(right) <= 2 * size(step.rhs) + 8:
        yield Edit(Relation(step.lhs, "=", right), step.rhs, right)
