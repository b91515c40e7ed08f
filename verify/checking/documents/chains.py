"""Findings for the steps of a chain, which keeps to one reading and reports one wrong line once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from derive.reader.formula import Link
from derive.reader.roles.steps import Role, Step
from verify.checking.documents.examining import examine
from verify.checking.documents.outcomes import Outcome, best
from verify.findings import Finding
from verify.numeric.evidence import Settings

Choices = Mapping[str, str]  # each ambiguous notation, and the way it is taken
_MOST_CHOICES = 32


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
        return finding

    def _outcome(self, step: Step, settings: Settings) -> Outcome:
        unsettled = []
        current: Step | None = step
        while current and (current, settings) not in self._settled:
            unsettled.append(current)
            current = current.before
        for each in reversed(unsettled):
            so_far = self._settled[each.before, settings][1] if each.before else [{}]
            self._settled[each, settings] = _keep_to_reading(examine(each, settings), so_far)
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
        return best(examine(replace(second, link=bridge), settings)).verdict.holds


def _joined(*messages: str) -> str:
    return "; ".join(filter(None, messages))


def _keep_to_reading(
    found: Sequence[Outcome], so_far: Sequence[Choices]
) -> tuple[Outcome, Sequence[Choices]]:
    """The outcome under a reading that the chain has kept to, and the readings that are still possible."""
    passing = [outcome for outcome in found if outcome.verdict.holds]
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
