"""Random passages for the campaign. Each module in `tests/soundness/templates/` adds those of one area.

A module lists `TEMPLATES`. Each is a function from a `Random` and `is_true` to a `Sample`: a true claim, or
a near miss of it. `naive` says whether the claim holds, by an evaluation that shares no code with a judge.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from random import Random

from derive import Claim
from tests.soundness.differential import Event
from verify import check
from verify.judge import FAULT, Verdict, judge


@dataclass(frozen=True)
class Sample:
    claim: Claim | str  # a claim, or a step in LaTeX
    naive: Callable[[], bool | None]  # None if it cannot tell
    given: tuple[str, ...] = ()  # the statements of a step in LaTeX

    def __str__(self):
        if isinstance(self.claim, str):
            return f"{self.claim}\n    given {'; '.join(self.given)}"
        return f"{self.claim.statement}\n    given {'; '.join(map(str, self.claim.given))}"


@cache
def templates(area=None):
    paths = sorted(Path(__file__).with_name("templates").glob(f"{area or '[a-z]*'}.py"))
    modules = (import_module(f"tests.soundness.templates.{path.stem}") for path in paths)
    return [template for module in modules for template in module.TEMPLATES]


def sample(serial, area=None):
    """The sample, and whether it is true by construction. Each template is true in every other round."""
    rounds, which = divmod(serial, len(templates(area)))
    is_true = (rounds + which) % 2 == 0
    return templates(area)[which](Random(serial), is_true), is_true


def compare(made, is_true):
    """What happened, as a dict from events to details."""
    try:
        return dict(_events(made, is_true))
    except Exception as error:
        return {Event.CRASH: f"{type(error).__name__}: {error}"}


def _events(made, is_true):
    holds = made.naive()
    result = check(made.claim, made.given) if isinstance(made.claim, str) else judge(made.claim)
    verdict = result.verdict
    yield Event.JUDGED, ""
    if holds is not None:
        yield Event.EVALUATED, ""
    if is_true and holds is not None and not holds:
        yield Event.DISAGREEMENT, "true by construction, and false by naive evaluation"
    if FAULT in result.message:
        yield Event.CRASH, result.message
    if verdict is Verdict.PROVED:
        yield Event.PROVED, ""
    if verdict is Verdict.REFUTED:
        yield Event.REFUTED, ""
    if verdict.holds and holds is not None and not holds:
        yield Event.WRONG, f"{verdict}, and false by naive evaluation"
    if verdict.is_alarm and is_true:
        yield Event.WRONG, f"true by construction, and {verdict}: {result.message}"
