"""Derivations: chains of steps that read like the blackboard, a line a step with its reason."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from derive.language.claims import Claim
from derive.language.errors import LanguageError
from derive.language.laws import Law
from derive.language.node import as_latex
from derive.language.statements import Independent, TwoSided, as_link, has_law
from derive.language.terms import Operand, Relation, Statement, Term, as_term, relation


class Origin(NamedTuple):
    """The line of Python that wrote a step."""

    file: str
    line: int

    @classmethod
    def of_caller(cls) -> Origin:
        frame = sys._getframe()
        while frame.f_globals is globals() and frame.f_back:
            frame = frame.f_back
        return cls(frame.f_code.co_filename, frame.f_lineno)


@dataclass(frozen=True)
class Step:
    claim: Claim
    reason: str
    cites: tuple[Derivation, ...] = ()
    origin: Origin | None = field(default=None, compare=False, repr=False)

    @property
    def relation(self) -> Relation | TwoSided:
        if (link := as_link(self.claim.written)) is None:
            raise LanguageError(f"a step claims a relation, unlike: {self.claim.statement}")
        return link


@dataclass(frozen=True)
class Chain:
    """Steps of which each starts where the one before ended."""

    start: Term
    given: tuple[Statement, ...]
    steps: tuple[Step, ...] = ()

    @property
    def end(self) -> Term:
        """The last term that the start is related to by = or an order."""
        links = (step.relation for step in reversed(self.steps))
        return next((link.rhs for link in links if isinstance(link, Relation)), self.start)

    @property
    def result(self) -> Relation | TwoSided:
        """The relation between the two ends, which follows from the steps."""
        if isinstance(last := self.steps[-1].relation, TwoSided):
            start, other = self.steps[0].relation.lhs, last.rhs
            return has_law(start, other) if isinstance(other, Law) else Independent((start, other))
        orders = [step.relation for step in self.steps if step.relation.is_order]
        strongest = max(orders, key=lambda order: order.is_strict, default=self.steps[0].relation)
        return relation(self.steps[0].relation.lhs, strongest.sign, self.end)


@dataclass(frozen=True)
class Pitfall:
    """A tempting false variant. It is built when it is judged, since it may be ill-formed."""

    mistake: str
    build: Callable[[], Claim]
    origin: Origin | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, eq=False)
class Derivation:
    """Each method returns a longer derivation, so that calls chain from `start` downwards.

    >>> from derive import scalar
    >>> a = scalar("a")
    >>> square = Derivation("square").start((a + 1) ** 2).equals(a**2 + 2 * a + 1, "expand")
    >>> square.at_least(2 * a + 1, "a square is nonnegative").result
    (a + 1)² ≥ 2a + 1
    """

    name: str
    title: str = ""
    given: Sequence[Statement] = ()
    chains: tuple[Chain, ...] = field(default=(), kw_only=True, repr=False)
    pitfalls: tuple[Pitfall, ...] = field(default=(), kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.title, str):
            raise LanguageError(f"the title of {self.name} is text; pass its statements as given=[...]")

    def start(self, term: Operand, *, given: Iterable[Statement] | None = None) -> Derivation:
        """Begin a chain. `given` stands in for the derivation's statements in this chain."""
        chain = Chain(as_term(term), tuple(self.given if given is None else given))
        return replace(self, chains=(*(chain for chain in self.chains if chain.steps), chain))

    def equals(self, term: Operand, reason: str = "", *cites: Derivation) -> Derivation:
        return self._step("=", "=", term, reason, cites)

    def at_most(self, term: Operand, reason: str = "", *cites: Derivation) -> Derivation:
        return self._step("≤", "⪯", term, reason, cites)

    def below(self, term: Operand, reason: str = "", *cites: Derivation) -> Derivation:
        return self._step("<", "≺", term, reason, cites)

    def at_least(self, term: Operand, reason: str = "", *cites: Derivation) -> Derivation:
        return self._step("≥", "⪰", term, reason, cites)

    def above(self, term: Operand, reason: str = "", *cites: Derivation) -> Derivation:
        return self._step(">", "≻", term, reason, cites)

    def distributed_as(self, law: Law, reason: str = "", *cites: Derivation) -> Derivation:
        """End a chain of equalities with its law."""
        if not isinstance(law, Law):
            raise LanguageError('a law is needed here, such as law("Poisson", 3)')
        return self._linked(lambda end: has_law(end, law), reason, cites)

    def independent_of(self, term: Operand, reason: str = "", *cites: Derivation) -> Derivation:
        """End a chain of equalities with a term that it is independent of."""
        return self._linked(lambda end: Independent((end, as_term(term))), reason, cites)

    def pitfall(
        self,
        mistake: str,
        statement: Statement | Callable[[], Statement],
        *,
        given: Iterable[Statement] | None = None,
    ) -> Derivation:
        """Record a variant that must fail. Pass an ill-formed one as a function that tries to build it."""
        statements = tuple(self.given if given is None else given)

        def build() -> Claim:
            return Claim(statement() if callable(statement) else statement, statements)

        return replace(self, pitfalls=(*self.pitfalls, Pitfall(mistake, build, Origin.of_caller())))

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for chain in self.chains for step in chain.steps)

    @property
    def results(self) -> tuple[Relation | TwoSided, ...]:
        return tuple(chain.result for chain in self.chains if chain.steps)

    @property
    def result(self) -> Relation | TwoSided:
        """What the last chain shows."""
        if not self.steps:
            raise LanguageError(f"{self.name} has no step")
        return self.results[-1]

    @property
    def cites(self) -> tuple[Derivation, ...]:
        return tuple(dict.fromkeys(cited for step in self.steps for cited in step.cites))

    def _step(
        self, scalar_sign: str, matrix_sign: str, term: Operand, reason: str, cites: tuple[Derivation, ...]
    ) -> Derivation:
        def link(end: Term) -> Relation:
            equation = relation(end, "=", term)
            return Relation(
                equation.lhs, scalar_sign if equation.lhs.shape.is_scalar else matrix_sign, equation.rhs
            )

        return self._linked(link, reason, cites)

    def _linked(
        self, make: Callable[[Term], Relation | TwoSided], reason: str, cites: tuple[Derivation, ...]
    ) -> Derivation:
        if not self.chains:
            raise LanguageError(f"{self.name} must call start() before its first step")
        if not isinstance(reason, str) or not all(isinstance(cited, Derivation) for cited in cites):
            raise LanguageError("a step takes its reason as text, then only the derivations that it cites")
        *earlier, chain = self.chains
        link, links = make(chain.end), [step.relation for step in chain.steps]
        signs = {each.sign for each in (*links, link)}
        if any(isinstance(each, TwoSided) for each in links) or (
            isinstance(link, TwoSided) and signs - {"=", link.sign}
        ):
            raise LanguageError(
                f"a law or an independence ends a chain of equalities; start a new one in {self.name}"
            )
        if signs & set("≤<⪯≺") and signs & set("≥>⪰≻"):
            raise LanguageError(f"a chain of {self.name} goes both up and down; start a new one")
        hints = tuple(result for cited in cites for result in cited.results)
        step = Step(Claim(link, chain.given, hints), reason, cites, Origin.of_caller())
        chain = replace(chain, given=step.claim.given, steps=(*chain.steps, step))
        return replace(self, chains=(*earlier, chain))

    def _repr_latex_(self) -> str:
        return "\n\n".join(f"$${as_latex(chain)}$$" for chain in self.chains if chain.steps)
