"""A few shared examples that throw out most false candidates, each at the cost of one evaluation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations, islice

from derive import language as L
from derive.language import Claim, Statement, Term
from verify.numeric.errors import Divergent, NoAnswer, Undefined
from verify.numeric.evaluation.scope import Scope
from verify.numeric.evaluation.truth import worst_case
from verify.numeric.generation.examples import Draw, world
from verify.numeric.numbers.exact import Truth, precisely
from verify.numeric.search import schedule

# Slots of the numeric judge's own schedule, whose examples it has already built: generic ones first.
_SLOTS = (6, 12, 2, 4, 3, 7, 1, 9, 11, 13, 14, 17, 18, 21)
_SMALLEST_FIRST = (5, 1, 2, 3, 4, 11, 6, 7)
_HOLDING = (Truth.TRUE, Truth.NEARLY_TRUE)
_ATTEMPTS = 2  # for a slot, since drawing can get stuck
_WITNESSES = 4
_MOST_WORK = 60_000


@lru_cache(maxsize=1024)
def first_look(claim: Claim) -> Truth:
    """FALSE if it fails in one of a few small examples, UNKNOWN if they are beyond exact arithmetic.

    This only says which search is worth its time. It is no verdict, least of all when it is TRUE.
    """
    screen, truths = Screen(claim, slots=_SMALLEST_FIRST), set()
    for example in screen.examples():
        if screen.fails_in(example):
            return Truth.FALSE
        truths.add(screen.truth(claim.statement, example))
    return Truth.UNKNOWN if truths == {Truth.UNKNOWN} else Truth.TRUE


class Screen:
    """`others` are terms that a candidate may mention, beside those of the claim."""

    def __init__(self, claim: Claim, others: Sequence[Term] = (), slots: Sequence[int] = _SLOTS) -> None:
        self.claim, self._slots = claim, slots
        nodes = [claim.unfold(node) for node in (claim.statement, *others)]
        self._topic = world(claim.given, claim.random).topic(nodes)

    def examples(self) -> Iterator[Scope]:
        return filter(None, map(self._example, self._slots))

    def _example(self, serial: int) -> Scope | None:
        slot = schedule.general(serial)
        for attempt in range(_ATTEMPTS):
            seed = f"0 {slot.name} {attempt}"
            sizes = self._topic.sizes(slot.bound, seed)
            if sizes is None or self._topic.cost(dict(sizes)) > _MOST_WORK:
                break
            with precisely():
                example = self._topic.example(sizes, Draw(seed, slot.style))
            if isinstance(example, Scope):
                return example
        return None

    def truth(self, statement: Statement, example: Scope) -> Truth | None:
        """None where a side has no value."""
        try:
            with precisely():
                return worst_case(example, self.claim.unfold(statement))[0]
        except Undefined:
            return None
        except (NoAnswer, Divergent, L.Unsupported):
            return Truth.UNKNOWN

    def fails_in(self, example: Scope) -> bool:
        step = self.claim.statement
        return self.truth(step, example) is Truth.FALSE and self._meets(L.provisos(step), example)

    def failures(self) -> Iterator[Scope]:
        return filter(self.fails_in, self.examples())

    @cached_property
    def witnesses(self) -> list[Scope]:
        """Examples in which the claim is false; or, for an ill-formed one, in which it has no value."""
        undefined = (each for each in self.examples() if self.truth(self.claim.statement, each) is None)
        return list(islice(self.failures(), _WITNESSES)) or list(islice(undefined, _WITNESSES))

    def passes(self, statement: Statement) -> bool:
        """Whether the statement holds in a witness, and fails in no example."""
        truths = (self.truth(statement, example) for example in self.witnesses)
        if next((truth for truth in truths if truth is not None), None) not in _HOLDING:
            return False
        return all(self.truth(statement, each) is not Truth.FALSE for each in self.examples())

    def fails_under(self, statements: Sequence[Statement]) -> bool:
        """Whether a witness is known that meets these statements too."""
        is_plain = all(isinstance(statement, L.Relation | L.Property) for statement in statements)
        return is_plain and any(self._meets(statements, example) for example in self.witnesses)

    def _meets(self, statements: Sequence[Statement], example: Scope) -> bool:
        return all(self.truth(each, example) in _HOLDING for each in statements)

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
            if self._meets(L.provisos(step), example):
                common = [each for each in common if self.truth(each, example) is Truth.TRUE]
            if not common:
                break
        return set(common)
