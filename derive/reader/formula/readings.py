"""All the readings of a step: literal, by congruence, with its sequences unrolled, and as shorthand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from derive import language as L
from derive.reader.doubts import AMBIGUITY, MISREADING, UNSTATED, UNUSUAL, Doubt
from derive.reader.formula import claims, convergence, decimals, law_readings, optimum_readings, remainders
from derive.reader.formula.ambiguities import SUMMED_SUM
from derive.reader.formula.choices import Chooser, Explored, Priority
from derive.reader.formula.claims import Sides
from derive.reader.formula.congruence import congruences
from derive.reader.formula.cues import NO_CUES, Cues
from derive.reader.formula.elaboration.conventions import Conventions, usage_around
from derive.reader.formula.elaboration.law_claims import DISTRIBUTED, PERPENDICULAR
from derive.reader.formula.elaboration.passes import Discoveries, explore_with_fallback
from derive.reader.formula.elaboration.state import ElaborationState, Parses
from derive.reader.formula.errors import FormulaError, ShapeClash, Unmodelled, Unreadable
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import Items
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.parsing.optima import is_optimum
from derive.reader.formula.probability import readings as probability
from derive.reader.formula.results import Reading
from derive.reader.formula.sequences.readings import with_sequences
from derive.reader.formula.table import Table

_MOST_CONGRUENCES = 2  # side by side, and one inside another


def readings(
    table: Table, step: Sides, premises: Sequence[Sides], cues: Cues = NO_CUES, *, by_convention: bool
) -> tuple[Reading, ...]:
    reader = _LinkReader(table, premises, by_convention, cues)

    def beside(sides: Sides, further: Sequence[Items]) -> list[Reading]:
        return replace(reader, premises=(*premises, *(Sides(each, "=", each) for each in further))).literal(
            sides
        )

    if remainders.has_remainder(table, step):
        return remainders.with_remainder(table, step, cues, beside)
    if remainders.is_cut_series(step, cues):
        with suppress(Unreadable):
            return remainders.taylor(step._replace(rhs=step.rhs[:-2]), cues, beside)
    if step.sign in decimals.ABOUT_SIGNS and not any(map(decimals.numerals, (step.lhs, step.rhs))):
        return remainders.taylor(step, cues, beside)
    if step.sign in decimals.ABOUT_SIGNS:
        return decimals.approximate(step, reader.literal)
    if step.sign in (DISTRIBUTED, PERPENDICULAR):
        return tuple(law_readings.readings(table, step, cues, reader.in_table, reader.literal))
    if step.sign in convergence.TENDS:
        return convergence.tending(step, cues, reader.literal)
    found = list(convergence.with_limits(reader.literal(step), cues))
    return (
        *reader.with_optima(step),
        *reader.of_arguments(found, _MOST_CONGRUENCES),
        *with_sequences(table, step, premises, found, partial(reader.anew, step)),
        *reader.in_shorthand(step, found),
    )


@dataclass
class _LinkReader:
    table: Table
    premises: Sequence[Sides]
    by_convention: bool
    cues: Cues
    around: probability.Around | None = None
    is_lenient: bool = False
    reads_optima: bool = False
    unknowns: dict[SymbolInfo, None] = field(default_factory=dict)  # of all readings so far
    parses: dict[tuple[Sides, ...], Parses] = field(default_factory=dict)

    def literal(self, step: Sides) -> list[Reading]:
        def read(sides: Sides, around: probability.Around | None) -> list[Reading]:
            return (replace(self, around=around) if around else self)._explored(sides)

        return probability.readings(self.table, step, self.premises, self.cues, read)

    def anew(
        self, step: Sides, table: Table, premises: Sequence[Sides], around: probability.Around
    ) -> list[Reading]:
        return replace(self, table=table, premises=premises, around=around, parses={})._explored(step)

    def in_table(self, table: Table, step: Sides) -> list[Reading]:
        return replace(self, table=table, parses={})._explored(step)

    def _explored(self, step: Sides) -> list[Reading]:
        clashes: dict[ShapeClash, Reading] = {}

        def attempt(chooser: Chooser, discoveries: Discoveries) -> Reading:
            if self.by_convention:
                reading = self._likeliest(step, chooser, discoveries)
            else:
                reading = self._read(step, chooser, discoveries, None)
            if reading.clash:
                clashes[reading.clash] = reading
                raise reading.clash
            return reading

        explored = explore_with_fallback(attempt)
        found = [clashes[explored.clash]] if explored.clash else _named(explored)
        doubts = [Doubt(AMBIGUITY, text) for text in explored.doubts]
        return [replace(reading, doubts=(*reading.doubts, *doubts)) for reading in found] if doubts else found

    def _read(
        self, step: Sides, chooser: Chooser, discoveries: Discoveries, guesses: Conventions | None
    ) -> Reading:
        parses = self.parses.setdefault((step, *self.premises), {})

        def attempt() -> Reading:
            if guesses:
                guesses.made.clear()
            state = ElaborationState(
                self.table,
                chooser,
                conventions=guesses,
                discoveries=discoveries,
                parses=parses,
                is_lenient=self.is_lenient,
                reads_optima=self.reads_optima,
            )
            read = partial(claims.read, state, step, self.premises)
            reading = self.around(state, read) if self.around else read()
            self.unknowns |= dict.fromkeys(state.undeclared)
            return reading

        return discoveries.run(attempt)

    def _likeliest(self, step: Sides, chooser: Chooser, discoveries: Discoveries) -> Reading:
        """Read with conventional shapes, dropping conventions until the shapes fit."""

        def attempt(guesses: Conventions) -> Reading | None:
            trial = Chooser(chooser.plan)
            try:
                reading = self._read(step, trial, discoveries, guesses)
            except FormulaError as error:
                if isinstance(error, Unmodelled) and error.parts and guesses is first:
                    chooser.made |= trial.made
                    raise
                return None
            if not reading.claim or (reading.is_collapsed and guesses is not first):
                return None
            chooser.made |= trial.made
            return reading

        sides = (side for link in (step, *self.premises) for side in (link.lhs, link.rhs))
        first = Conventions(usage_around(self.table, sides))
        if found := attempt(first) or (first.has_tied and attempt(Conventions(first.usage, may_tie=False))):
            return found
        general = self._read(step, chooser, discoveries, None)
        retreats = () if general.clash or self.is_lenient else first.retreats()
        return next(filter(None, map(attempt, retreats)), general)

    def with_optima(self, step: Sides) -> Iterator[Reading]:
        """The readings in which each optimum has its meaning. In the others it is an unknown."""
        written = [each.name.head.items for each in self.unknowns if is_optimum(each.name.head.items)]
        if self.cues.optimum:
            step = step._replace(lhs=salvaged(self.cues.optimum))
            written.append(step.lhs)
        with suppress(Unreadable):
            if written:
                table = optimum_readings.with_variables(self.table, written)
                found = replace(self, reads_optima=True, unknowns={}, table=table, parses={}).literal(step)
                yield from (
                    each for each in found if each.claim and optimum_readings.can_be_judged(each.claim)
                )

    def in_shorthand(self, step: Sides, literal: list[Reading]) -> Iterator[Reading]:
        """Non-literal readings: a rounded decimal, and `A + λI` for an ill-formed `A + λ`."""
        if step.sign == "=":
            yield from decimals.in_worked_example(step, literal)
        if all(reading.clash or reading.is_collapsed for reading in literal):
            with suppress(Unreadable):
                for reading in replace(self, is_lenient=True).literal(step):
                    if reading.claim and any(doubt.kind is UNUSUAL for doubt in reading.doubts):
                        yield replace(reading, is_shorthand=True)

    def of_arguments(self, found: list[Reading], depth: int) -> Iterator[Reading]:
        """The readings of `a = b`, for a step f(a) = f(b) with an uninterpreted f.

        They come first, since a counterexample to them says more than "two unknowns can differ".
        """
        outer = found[0]
        equations = congruences(outer.claim, list(self.unknowns)) if depth and outer.claim else ()
        kept = [doubt for doubt in outer.doubts if doubt.kind in (UNUSUAL, MISREADING)]
        for equation in islice(equations, _MOST_CONGRUENCES):
            with suppress(Unreadable):
                inner = self.literal(Sides(equation.lhs, "=", equation.rhs))
                for reading in (*self.of_arguments(inner, depth - 1), *inner):
                    if reading.claim:
                        doubts = (*reading.doubts, *kept, *equation.doubts(reading.claim))
                        choices = {**reading.choices, "f(a) = f(b)": "the arguments on both sides compared"}
                        yield replace(reading, doubts=doubts, choices=choices, wholes=outer.wholes)


def _named(explored: Explored[Reading]) -> list[Reading]:
    """Label each reading with its choices, and merge the readings that give the same claim."""
    if len(explored.readings) == 1 and not explored.readings[0][0].made:
        return [explored.readings[0][1]]
    has_usual = any(not chooser.departures(Priority.SECONDARY) for chooser, _ in explored.readings)
    found: dict[L.Claim | None, Reading] = {}
    for chooser, reading in explored.readings:
        if same := found.get(reading.claim):
            shared = {key: how for key, how in same.choices.items() if chooser.named.get(key) == how}
            found[reading.claim] = replace(same, choices=shared)
        else:
            unusual = chooser.departures(Priority.SECONDARY) if has_usual else []
            doubts = [Doubt(UNUSUAL, f"it is read in a less usual way: {how}") for how in unusual]
            if chooser.made.get(SUMMED_SUM) and has_usual:  # it would pass Σxᵢ − c, written for Σxᵢ − nc
                doubts.append(Doubt(UNSTATED, "only if the terms after the Σ are inside it"))
            usual = chooser.usual if len(explored.readings) > 1 else ()
            doubted = replace(reading, doubts=(*reading.doubts, *doubts))
            found[reading.claim] = replace(doubted, choices=chooser.named, usual=usual)
    return list(found.values())
