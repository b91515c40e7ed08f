"""A few shared examples that throw out most candidates for a repair, each at the cost of one evaluation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, islice

from derive import language as L
from derive.language import Claim, Statement, Term
from verify.numeric.errors import Divergent, NoAnswer
from verify.numeric.evaluation.scope import Scope
from verify.numeric.evaluation.truth import holds
from verify.numeric.generation.examples import Draw, world
from verify.numeric.numbers.exact import Truth, precisely
from verify.numeric.search import schedule

# Slots of the numeric judge's own schedule, whose examples it has already built: generic ones first.
_SLOTS = (6, 12, 2, 4, 3, 7, 1, 9, 11, 13, 14, 17, 18, 21)
_SMALLEST_FIRST = (5, 1, 2, 3, 4, 11, 6, 7)
_WITNESSES = 4
_MOST_WORK = 60_000


@lru_cache(maxsize=1024)
def first_look(claim: Claim) -> Truth:
    """How a claim fares in a few examples, the smallest first. It is no verdict, and only saves work."""
    screen, found = Screen(claim, slots=_SMALLEST_FIRST), Truth.UNKNOWN
    for example in screen.examples():
        truth = screen.truth(claim.statement, example)
        if truth is Truth.FALSE and screen.is_defined(claim.statement, example):
            return truth
        if truth is Truth.TRUE:
            found = truth
    return found


class Screen:
    """`others` are terms that a candidate may mention, beside those of the claim."""

    def __init__(self, claim: Claim, others: Sequence[Term] = (), slots: Sequence[int] = _SLOTS) -> None:
        self.claim, self._slots = claim, slots
        nodes = [claim.unfold(node) for node in (claim.statement, *others)]
        self._topic = world(claim.given, claim.random).topic(nodes)

    def examples(self) -> Iterator[Scope]:
        for slot in map(schedule.general, self._slots):
            seed = f"0 {slot.name} 0"
            sizes = self._topic.sizes(slot.bound, seed)
            if sizes is not None and self._topic.cost(dict(sizes)) <= _MOST_WORK:
                with precisely():
                    example = self._topic.example(sizes, Draw(seed, slot.style))
                if isinstance(example, Scope):
                    yield example

    def truth(self, statement: Statement, example: Scope) -> Truth:
        try:
            with precisely():
                return holds(example, self.claim.unfold(statement))
        except (NoAnswer, Divergent, L.Unsupported):
            return Truth.UNKNOWN

    def failures(self, *, defined: bool = True) -> Iterator[Scope]:
        """The examples in which the claim is false; without `defined`, also those where it has no value."""
        for example in self.examples():
            is_false = self.truth(self.claim.statement, example) is Truth.FALSE
            if is_false and (not defined or self.is_defined(self.claim.statement, example)):
                yield example

    @cached_property
    def witnesses(self) -> list[Scope]:
        return list(islice(self.failures(), _WITNESSES)) or list(
            islice(self.failures(defined=False), _WITNESSES)
        )

    def passes(self, statement: Statement) -> bool:
        """Whether the statement holds in some of the witnesses, and has no value in the others."""
        held = False
        for example in self.witnesses:
            if self.truth(statement, example) >= Truth.NEARLY_TRUE:
                held = True
            elif self.is_defined(statement, example):
                return False
        return held

    def is_defined(self, statement: Statement, example: Scope) -> bool:
        return all(self.truth(proviso, example) is Truth.TRUE for proviso in L.provisos(statement))

    def fails_under(self, statements: Sequence[Statement]) -> bool:
        """Whether a witness is known that meets these statements too."""
        if not all(isinstance(statement, L.Relation | L.Property) for statement in statements):
            return False
        truths = (
            min(self.truth(statement, example) for statement in statements) for example in self.witnesses
        )
        return any(truth >= Truth.NEARLY_TRUE for truth in truths)

    def is_as_general_as(self, other: Screen) -> bool:
        """Whether there are examples, with nothing special in common that those of the other lack."""
        return any(self.examples()) and (not self._special or self._special <= other._special)

    @cached_property
    def _special(self) -> set[Statement]:
        """What every example has: a name or bracket that is 0 or I, a size that is 1 or equals another."""
        step = self.claim.statement
        parts = (part for part in step.parts if isinstance(part, L.Symbol | L.Defined | L.Sum))
        terms = [part for part in parts if {*L.free_variables(part)} <= {*self._topic.fixed}]
        if not all(map(L.free_symbols, step.children)):  # that a side is 0 or I is then the very claim
            terms = [term for term in terms if term not in step.children or isinstance(term, L.Symbol)]
        sizes = [*map(L.Dimension, sorted(self._topic.names))]
        common = [
            *(L.relation(size, "=", 1) for size in sizes),
            *(L.relation(one, "=", other) for one, other in combinations(sizes, 2)),
            *(L.relation(term, "=", 0) for term in terms),
            *(L.relation(term, "=", L.identity(term.shape.rows)) for term in terms if term.shape.is_square),
        ]
        for example in self.examples():
            if self.is_defined(step, example):
                common = [each for each in common if self.truth(each, example) is Truth.TRUE]
            if not common:
                break
        return set(common)
