"""A few shared examples that throw out most candidates for a repair, each at the cost of one evaluation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice

from derive import language as L
from derive.language import Claim, Statement, Term
from verify.numeric import schedule
from verify.numeric.errors import Divergent, NoAnswer
from verify.numeric.exact import Truth, eye, is_exact, is_zero, precisely
from verify.numeric.examples import Draw, world
from verify.numeric.scope import Scope
from verify.numeric.truth import all_hold, holds

# Slots of the numeric judge's own schedule, whose examples it has already built: generic ones first.
_SLOTS = (6, 12, 2, 4, 3, 7, 1, 9, 11, 13, 14, 16, 18)
_WITNESSES = 2
_MOST_WORK = 60_000


class Screen:
    """`others` are terms that a candidate may mention, beside those of the claim."""

    def __init__(self, claim: Claim, others: Sequence[Term] = ()) -> None:
        self.claim = claim
        self._provisos = [claim.unfold(proviso) for proviso in claim.provisos if not L.free_indices(proviso)]
        nodes = [claim.unfold(node) for node in (claim.statement, *others)]
        self._topic = world(claim.given, claim.random).topic(nodes)

    def examples(self) -> Iterator[Scope]:
        for slot in map(schedule.general, _SLOTS):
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
            if self.truth(self.claim.statement, example) is Truth.FALSE:
                with precisely():
                    counts = not defined or all_hold(example, self._provisos) is Truth.TRUE
                if counts:
                    yield example

    @cached_property
    def witnesses(self) -> list[Scope]:
        return list(islice(self.failures(), _WITNESSES)) or list(
            islice(self.failures(defined=False), _WITNESSES)
        )

    def passes(self, statement: Statement) -> bool:
        """Whether the statement holds where the claim fails. Without a witness nothing passes."""
        truths = (self.truth(statement, example) for example in self.witnesses)
        return bool(self.witnesses) and all(truth >= Truth.NEARLY_TRUE for truth in truths)

    def degeneracies(self) -> set[object]:
        """What every example has: a symbol that is 0 or I, a dimension that is 1 or equals another."""
        found: set[object] | None = None
        for example in self.examples():
            sizes = example.space.sizes
            own: set[object] = {name for name, size in sizes.items() if size == 1}
            own |= {(a, b) for a, b in combinations(sorted(sizes), 2) if sizes[a] == sizes[b]}
            for symbol in self._topic.fixed:
                value = example(symbol)
                if is_exact(value) and (is_zero(value) or value == eye(*example.space.shape(symbol))):
                    own.add(symbol)
            found = own if found is None else found & own
            if not found:
                break
        return {"no example"} if found is None else found
