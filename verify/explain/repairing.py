"""The smallest changes that make a false step true. Candidates are screened on examples, and then judged."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from derive import language as L
from derive.language import Claim, Relation, Statement, Term
from derive.language.printing import latex, text
from verify.explain import edits
from verify.explain.advisor import Advisor
from verify.explain.assumptions import Assumption, assumptions
from verify.explain.closed_forms import candidates
from verify.explain.edits import Edit
from verify.explain.monomials import NAMES, form, size, summands, tidy, times, total, written
from verify.explain.screening import Screen
from verify.explain.shortening import shortened
from verify.judge import Verdict, judge
from verify.mutations import Site, sites
from verify.numeric.evidence import Settings
from verify.numeric.exact import Truth

MOST_REPAIRS = 3
LARGEST_STEP = 200
_MOST_CANDIDATES = 1_500
_MOST_JUDGED = 8
_FEW_EXAMPLES = 5
_MOST_LETTERS = 12
_SPREAD = 0.65  # of the weights among the repairs that are offered


@dataclass(frozen=True)
class Repair:
    """`latex` is a statement to add, or the whole step as it should read. `claim` has passed both judges."""

    latex: str
    advice: str
    claim: Claim
    verdict: Verdict

    def __str__(self) -> str:
        return self.advice


def repairs(
    claim: Claim,
    settings: Settings = Settings(),  # noqa: B008
    names: Iterable[L.Defined] = (),
) -> tuple[Repair, ...]:
    """The likeliest first. There are none unless the claim is refuted or ill-formed."""
    if not judge(claim, settings).verdict.is_alarm or size(claim.statement) > LARGEST_STEP:
        return ()
    with suppress(L.Unsupported):
        return Workshop(claim, settings, tuple(names)).repairs()
    return ()


class Workshop:
    def __init__(self, claim: Claim, settings: Settings, names: tuple[L.Defined, ...] = ()) -> None:
        self.claim, self.settings = claim, settings
        own = L.free_symbols(claim.statement)
        self.names = tuple(name for name in names if set(L.free_symbols(name)) <= set(own))
        related = (s for s in claim.given if set(L.free_symbols(s)) & set(own))
        parts = (*written(claim.statement), *own, *self.names, *L.free_symbols(*related))
        letters = (part for part in parts if isinstance(part, L.Symbol | L.Defined))
        self.letters = [*islice(dict.fromkeys(letters), _MOST_LETTERS), *L.dimensions_of(claim.statement)]
        self.screen = Screen(claim, self.letters)
        self._seen: set[Hashable] = set()
        self._enough: set[Statement] = set()  # each of these alone is a repair
        self._judged = 0

    @cached_property
    def advisor(self) -> Advisor:
        return Advisor(self.claim, self.names)

    def repairs(self, *, with_assumptions: bool = True) -> tuple[Repair, ...]:
        """Larger changes are sought only while no edit has been found."""
        found: list[tuple[float, Repair]] = []
        stages = (self._slips, self._omissions, self._solutions, self._closed_forms)
        waiting = assumptions(self.claim) if with_assumptions else []
        for stage in stages if isinstance(self.claim.statement, Relation) else [list]:
            proposals: list[Assumption | Edit] = [*waiting, *sorted(stage(), key=lambda e: size(e.statement))]
            for proposal in sorted(proposals, key=lambda proposal: proposal.weight):
                if len(found) == MOST_REPAIRS or (found and proposal.weight > found[0][0] + _SPREAD):
                    break
                repair = (
                    self._assumed(proposal) if isinstance(proposal, Assumption) else self._edited(proposal)
                )
                found += [(proposal.weight, repair)] if repair else []
            waiting = []
            if found and found[0][0] < edits.TERM:
                break
        return tuple(repair for _, repair in sorted(found, key=lambda item: item[0]))

    @property
    def _step(self) -> Relation:
        return Relation(*self.claim.statement.fields)

    def _screened(self, proposals: Iterable[Edit]) -> Iterator[Edit]:
        return (edit for edit in islice(proposals, _MOST_CANDIDATES) if self.screen.passes(edit.statement))

    def _slips(self) -> Iterator[Edit]:
        yield from self._screened(edits.edits(self._step, self.letters, edits.slips))
        yield from self._screened(edits.relations(self._step)) if self._step.sign != "=" else ()

    def _omissions(self) -> Iterator[Edit]:
        yield from self._screened(edits.edits(self._step, self.letters, edits.omissions))

    def _solutions(self) -> Iterator[Edit]:
        """The prover works out what a summand should have been, or which term is missing."""
        step = self._step
        if step.sign != "=":
            return
        yield from self._screened(edits.relations(step))
        for side, other, extra in ((step.rhs, step.lhs, 0), (step.lhs, step.rhs, edits.ON_THE_LEFT)):
            places = [site for site in sites(side) if site.parent is side and isinstance(side, L.Sum)]
            for site in (*places, Site(side, step, lambda new: new)):
                if (factor := self.advisor.ratio(other - side + site.term, site.term)) is not None:
                    new = times(factor, site.term)
                    yield Edit(
                        edits.MISSING + extra, edits.with_side(step, side, site.put(new)), site.term, new
                    )
        if (gap := self.advisor.reduced(step.lhs - step.rhs, effort=1)) is not None and len(
            summands(gap)
        ) <= 2:
            gap = shortened(gap, self.advisor)
            if size(gap) <= max(size(step.rhs), size(step.lhs)) + 2 and not _mentions(gap, step.lhs):
                new = total([step.rhs, gap], gap.shape)
                yield Edit(edits.TERM, edits.with_side(step, step.rhs, new), step.rhs, new)

    def _closed_forms(self) -> Iterator[Edit]:
        """The longer side, worked out afresh."""
        step = self._step
        is_reversed = isinstance(step.rhs, L.Defined) and not isinstance(step.lhs, L.Defined)
        asked, answer = (step.rhs, step.lhs) if is_reversed else (step.lhs, step.rhs)
        advisor = Advisor(Claim(L.relation(asked, "=", 0), self.claim.given), self.advisor.names)
        for new in candidates(asked, advisor)[:1] if step.sign == "=" else ():
            if size(new) <= 2 * size(answer) + 8:
                yield Edit(edits.TERM + 0.2, edits.with_side(step, answer, new), answer, new)

    def _edited(self, edit: Edit) -> Repair | None:
        step = edit.statement
        sides = form(tidy(step.lhs)), form(tidy(step.rhs))
        is_empty = step.lhs is step.rhs or (sides[0] == sides[1] and edit.weight >= edits.SPARE)
        if is_empty or _is_hollow(edit, self._step, self.claim) or (step.sign, sides) in self._seen:
            return None
        self._seen.add((step.sign, sides))
        new, old = (part if isinstance(part, str) else text(part) for part in (edit.new, edit.old))
        is_whole = edit.old in self._step.fields and not isinstance(edit.old, str)
        advice = f"it holds as {text(step)}" + ("" if is_whole else f"   ({new} for {old})")
        return self._checked(replace(self.claim, statement=step), latex(step), advice)

    def _assumed(self, assumption: Assumption) -> Repair | None:
        if not self._enough.isdisjoint(assumption.weaker):
            return None
        relations = [s for s in assumption.statements if isinstance(s, Relation | L.Property)]
        for example in self.screen.witnesses if relations else ():
            if all(self.screen.truth(statement, example) >= Truth.NEARLY_TRUE for statement in relations):
                return None  # the step fails even so
        claim = replace(self.claim, given=(*self.claim.given, *assumption.statements))
        screen = Screen(claim, self.letters)
        if any(screen.failures()) or not screen.degeneracies() <= self._degeneracies:
            return None
        repair = self._checked(claim, assumption.latex, f"it holds if {assumption.words}")
        self._enough.update(assumption.statements if repair else ())
        return repair

    @cached_property
    def _degeneracies(self) -> set[object]:
        return self.screen.degeneracies() - {"no example"}

    def _checked(self, claim: Claim, formula: str, advice: str) -> Repair | None:
        self._judged += 1
        if self._judged > _MOST_JUDGED:
            return None
        return checked(claim, formula, advice, self.claim.provisos, self.settings)


def checked(
    claim: Claim, formula: str, advice: str, known: Sequence[Statement], settings: Settings
) -> Repair | None:
    """The repair, if it passes. The advice names any open proviso that is not `known` already."""
    # With a proof, a few examples are witness enough. Without one it takes them all.
    judgement = judge(claim, replace(settings, examples=_FEW_EXAMPLES))
    if judgement.verdict in (Verdict.TESTED, Verdict.UNCHECKED):
        judgement = judge(claim, settings)
    if not judgement.verdict.is_pass:
        return None
    notes = [f"provided {text(proviso)}" for proviso in judgement.provided if proviso not in known]
    notes += ["tested, not proved"] * (judgement.verdict is Verdict.TESTED)
    return Repair(formula, "; ".join([advice, *notes]), claim, judgement.verdict)


def _is_hollow(edit: Edit, step: Relation, claim: Claim) -> bool:
    """Whether the step loses its point: a bracket cancels, the randomness goes, a bound changes sign."""
    if isinstance(edit.old, str) or isinstance(edit.new, str):
        return False
    if step.is_order and edit.old in step.fields and form(tidy(edit.new)) == form(tidy(-edit.old)):
        return True
    was_random, is_random = (not {*L.free_symbols(t)}.isdisjoint(claim.random) for t in (edit.old, edit.new))
    is_letter = isinstance(edit.old, NAMES) and isinstance(edit.new, NAMES)
    return is_letter and (was_random != is_random or _cancelling(edit.statement) > _cancelling(step))


def _cancelling(step: Relation) -> int:
    return sum(
        isinstance(part, L.Sum) and len(summands(tidy(part))) < len(part.terms) - 1 for part in written(step)
    )


def _mentions(term: Term, part: Term) -> bool:
    """A gap that holds the left side itself explains nothing."""
    return form(tidy(part)) in [form(summand.term) for summand in summands(term)]
