"""The readings of a step in which the equations of its sequences hold at every position."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

from derive import language as L
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, Doubt
from derive.reader.formula.claims import Sides
from derive.reader.formula.elaboration.state import ElaborationState
from derive.reader.formula.errors import FormulaError
from derive.reader.formula.parsing.items import ItemKind, Items, leaves, written
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.probability.readings import Around
from derive.reader.formula.results import Reading, StatementOrigin
from derive.reader.formula.sequences.members import SequenceMembers
from derive.reader.formula.sequences.rules import TIMES, MemberPlace, SequenceRule, SequenceRules
from derive.reader.formula.statements import declarations, invalidation
from derive.reader.formula.table import StoredHypothesis, Table

Read: TypeAlias = Callable[[Table, Sequence[Sides], Around], list[Reading]]

_ENDS = frozenset("KMNT")
_BOUND = re.compile(r"\\(?:sum|prod)(?:\^(?:\{[^{}]*\}|\\?\w))?_\{?(\\[a-z]+|\w)")


def with_sequences(
    table: Table, step: Sides, premises: Sequence[Sides], literal: list[Reading], read: Read
) -> list[Reading]:
    """In the `literal` readings each member is a symbol of its own, which serves for one update."""
    if not any(item.kind is ItemKind.SCRIPT for item in _all(step.lhs + step.rhs)):
        return literal
    if not (rules := SequenceRules(table, premises)).by_key:
        return literal
    survey = _HeldMembers(rules, step)
    if not (survey.is_beyond or survey.has_start):
        return literal
    found: list[Reading] = []
    with suppress(FormulaError):
        found = [each for each in survey.readings(premises, read) if each.claim]
    if not survey.is_beyond:
        return [*literal, *found]
    doubts = [Doubt(AMBIGUITY, "its recurrence was not unrolled")] * (survey.is_closed_form and not found)
    is_whole = found and not found[0].wholes
    kept = (
        each for each in literal if not (is_whole and (each.wholes or not each.provable or not each.claim))
    )
    return [*found, *(replace(each, doubts=(*each.doubts, *doubts)) for each in kept)]


class _HeldMembers:
    """The members of sequences that a step holds."""

    def __init__(self, rules: SequenceRules, step: Sides) -> None:
        self.rules, self.table = rules, rules.table
        sources = [rule.source for rule in rules.by_key.values()]
        others = [m.definition.body for m in self.table.all() if m.definition and m not in sources]
        stated = [part for fact in self.table.hypotheses() if fact not in sources for part in fact.parts]
        self.sides, own = (step.lhs, step.rhs), self._names(step.lhs, step.rhs)
        spelling = " ".join(written(side, plain=True) for side in (*self.sides, *others))
        self.bound = set(_BOUND.findall(spelling))
        keys = {name.key for name in own}
        named = [m.definition.body for m in self.table.all() if m.definition and m.name.key in keys]
        self.names = [*own, *self._names(*(body for body in named if body in others))]
        self.held = [(name, *found) for name in self.names if (found := rules.rule_of(name))]
        self.held = [(name, rule, place) for name, rule, place in self.held if self._may_count(rule, place)]
        reached = [each for _, rule, _ in self.held for each in (rule, *rules.reached(rule))]
        self.recursive = [rule for rule in dict.fromkeys(reached) if rules.order(rule)]
        known = [*(m.name for m in self.table.all() if m.is_declared), *self._names(*stated)]
        in_rules = (name for rule in rules.by_key.values() for name in rule.holds)
        self.numbered = [
            n for n in (*self.names, *known, *in_rules, *self._names(*others)) if self._is_numbered(n)
        ]
        starts = [*(m.name for m in self.table.all() if m.definition), *self._names(*stated)]
        self.has_start = any(self._is_numbered(name, self.recursive) for name in starts) or any(
            not place.moving and not self.table.declared(name, self.table.now) for name, _, place in self.held
        )

    def _names(self, *formulas: Items) -> list[Name]:
        lexicon = Lexicon(self.table, self.table.now)
        return [name for items in formulas for name, _ in lexicon.occurrences(items)]

    def _is_numbered(self, name: Name, among: Sequence[SequenceRule] | None = None) -> bool:
        found = self.rules.rule_of(name)
        return found is not None and not found[1].moving and (among is None or found[0] in among)

    def _may_count(self, rule: SequenceRule, place: MemberPlace) -> bool:
        return all(self._is_whole(rule, Name(i)) for i in place.position if i.kind is ItemKind.LETTER)

    def _is_whole(self, rule: SequenceRule, letter: Name) -> bool:
        meaning = self.table.meaning(letter, self.table.now)
        is_free = not (meaning.sizes or meaning.definition or meaning.is_random)
        is_usual = letter.key in (rule.letter, *TIMES, *_ENDS)
        return letter.key in self.bound or meaning.is_dimension or (is_free and is_usual)

    @property
    def is_closed_form(self) -> bool:
        """Whether it holds the start of a recurrence, or its time other than in a position."""
        positions = {item for name in self.names for item in (*leaves(name.below), *leaves(name.above))}
        times = {rule.letter for rule in self.recursive}
        counted = (item for item in leaves(self.sides[0] + self.sides[1]) if item not in positions)
        has_start = any(self._is_numbered(name, self.recursive) for name in self.names)
        return has_start or any(item.text in times for item in counted)

    @property
    def is_beyond(self) -> bool:
        """Whether the equations, as they are written, do not reach all its members."""
        covered = {name.key for rule in self.rules.by_key.values() for name in (rule.name, *rule.holds)}
        moving = (name for name, _, place in self.held if place.moving)
        is_unnamed = any(n.key not in covered and not self._is_defined(n) for n in moving)
        return is_unnamed or self.is_closed_form

    def _is_defined(self, name: Name) -> bool:
        return bool(self.table.meaning(name, self.table.now).definition)

    def readings(self, premises: Sequence[Sides], read: Read) -> list[Reading]:
        table, doubts = self.table.copy(), []
        for name, rule, place in self.held:
            for letter in (
                Name(i) for i in place.position if i.kind is ItemKind.LETTER and i.text not in self.bound
            ):
                is_whole = letter.key == rule.letter or self.table.meaning(letter, table.now).is_dimension
                if not (is_whole or self.recursive):
                    doubts.append(
                        Doubt(GUESS, f"{name.latex} is taken to be {rule.name.latex} at that index")
                    )
                declarations.declare_dimension(table, letter)
        for slack in (rule.slack for rule in self.rules.by_key.values() if rule.slack):
            declarations.declare(table, slack, (), StatementOrigin(f"{slack.latex} is any number", None))
        invalidation.update(table)
        rules = SequenceRules(table, premises)
        sources = [rule.source for rule in rules.by_key.values()]

        def around(state: ElaborationState, read: Callable[[], Reading]) -> Reading:
            members = SequenceMembers(rules, self.numbered)
            state.overlay, state.has_sequences = members.elaborate, True
            return _completed(read(), members, doubts)

        for fact in sources:
            if isinstance(fact, StoredHypothesis):  # it is a definition here
                table.facts[fact] = None
        table.caveats = tuple(each for each in table.caveats if not each.covered)
        return read(table.view(), [each for each in premises if each not in sources], around)


def _completed(reading: Reading, members: SequenceMembers, doubts: Sequence[Doubt]) -> Reading:
    if reading.claim is None:
        return reading
    about = (each for each in reading.stated if any(isinstance(p, L.Iterate) for p in each.statement.parts))
    gaps = (
        Doubt(GAP, f"`{each.origin.text}` may be meant at every position", each.origin.span) for each in about
    )
    origins = (rule.source.origin for rule in members.used if isinstance(rule.source, StoredHypothesis))
    declared = (
        *reading.declarations,
        *origins,
        *(o for rule in members.used for o in getattr(rule.source, "origins", ())),
    )
    return replace(
        reading, doubts=(*reading.doubts, *doubts, *gaps), declarations=tuple(dict.fromkeys(declared))
    )


def _all(items: Items) -> Items:
    return tuple(part for item in items for part in (item, *_all(item.items)))
