"""Enumerating readings: a formula is read once for each combination of the ambiguous choices in it."""

from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from derive.reader.formula.errors import FormulaError, ShapeClash, Unreadable

MAX_READINGS = 24

T = TypeVar("T")


class Priority(Enum):
    """How the options after the first rank against it."""

    EQUAL = auto()  # as common as the first
    SECONDARY = auto()  # it can prevent an alarm, but proves a step only if the first is ill-formed
    FALLBACK = auto()  # it is tried only if the first is ill-formed


@dataclass(frozen=True)
class Ambiguity:
    notation: str
    priority: Priority
    options: tuple[str, ...]


class Inapplicable(Exception):
    """The chosen options contradict each other, so this combination is skipped."""


@dataclass
class Chooser:
    """Picks the option that `plan` gives, or else the first, and records each choice in `made`."""

    plan: Mapping[Ambiguity, int] = field(default_factory=dict)
    made: dict[Ambiguity, int] = field(default_factory=dict)

    def choose(self, ambiguity: Ambiguity) -> int:
        return self.made.setdefault(ambiguity, self.plan.get(ambiguity, 0))

    def departures(self, priority: Priority) -> list[str]:
        return [a.options[option] for a, option in self.made.items() if option and a.priority is priority]

    @property
    def named(self) -> dict[str, str]:
        """The choices to report: those among equal options, and those that are not the first."""
        told = ((a, option) for a, option in self.made.items() if option or a.priority is Priority.EQUAL)
        return {ambiguity.notation: ambiguity.options[option] for ambiguity, option in told}

    @property
    def usual(self) -> tuple[str, ...]:
        taken = (ambiguity for ambiguity, option in self.made.items() if not option)
        return tuple(ambiguity.options[0] for ambiguity in taken if ambiguity.priority is Priority.SECONDARY)

    @property
    def is_open(self) -> bool:
        return any(ambiguity.priority is not Priority.FALLBACK for ambiguity in self.made)


class Explored(NamedTuple, Generic[T]):
    """The well-formed readings, the likeliest first; or, if there is none, the likeliest clash."""

    readings: list[tuple[Chooser, T]]
    clash: ShapeClash | None
    doubts: list[str]


def explore(attempt: Callable[[Chooser], T]) -> Explored[T]:
    """Call `attempt` for each combination of options. Raises `Unreadable` if no reading could be judged."""
    plans: deque[Mapping[Ambiguity, int]] = deque([{}])
    found: list[tuple[Chooser, T]] = []
    errors: list[FormulaError] = []
    for _ in range(MAX_READINGS):
        if not plans:
            break
        chooser, has_failed = Chooser(plans.popleft()), True
        try:
            found.append((chooser, attempt(chooser)))
            has_failed = False
        except FormulaError as error:
            if not chooser.departures(Priority.FALLBACK):
                errors.append(error)
        except Inapplicable:
            has_failed = False
        settled = dict(chooser.plan)
        for ambiguity in chooser.made:
            if ambiguity not in settled and (has_failed or ambiguity.priority is not Priority.FALLBACK):
                plans += ({**settled, ambiguity: other} for other in range(1, len(ambiguity.options)))
                settled[ambiguity] = 0
    if len(found) == 1 and not errors and not plans:
        return Explored(found, None, [])
    unread = [error for error in errors if not isinstance(error, ShapeClash)]
    doubts = [f"the notation has more than {MAX_READINGS} readings"] if plans else []
    if not found:
        if unread or not errors:
            raise next(iter(unread), Unreadable("none of its readings has a meaning"))
        return Explored([], next(error for error in errors if isinstance(error, ShapeClash)), doubts)
    fewest = min(len(chooser.departures(Priority.FALLBACK)) for chooser, _ in found)
    if not fewest:
        doubts += [f"another reading is possible, and in it {error.message}" for error in unread[:1]]
    return Explored(
        [pair for pair in found if len(pair[0].departures(Priority.FALLBACK)) == fewest], None, doubts
    )
