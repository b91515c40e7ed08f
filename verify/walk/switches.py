"""Switching a hypothesis off, or to a weaker one, and finding which steps fall."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum

from derive.language import Claim, Derivation, LanguageError, Random, Statement
from derive.prover import QUICK_WORK
from verify.judge import CROSS_CHECK_WORK, Verdict, certify, judge
from verify.numeric import confirms
from verify.numeric.evidence import Counterexample, Settings
from verify.sections import Section, given_in


class Fate(StrEnum):
    """From the gravest."""

    FALLS = "falls"
    OPEN = "open"  # neither proved nor refuted any more
    PROVISO = "proviso"  # it holds where its sides are defined, and now they may not be
    STANDS = "stands"


@dataclass(frozen=True)
class Switch:
    off: Statement
    instead: tuple[Statement, ...] = ()

    def applied(self, claim: Claim) -> Claim:
        """What was random stays so, even if only the statement that goes had said it."""
        given = tuple(new for old in claim.given for new in (self.instead if old is self.off else (old,)))
        weaker = Claim(claim.statement, given, claim.hints)
        lost = [Random(symbol) for symbol in claim.random if symbol not in weaker.random]
        return replace(weaker, given=(*given, *lost)) if lost else weaker


@dataclass(frozen=True)
class Effect:
    """On one claim."""

    claim: Claim
    fate: Fate
    provided: tuple[Statement, ...] = ()
    counterexample: Counterexample | None = None


@dataclass(frozen=True)
class Experiment:
    """One switch on one section. Steps are numbered from 1, and those that stand are left out."""

    switch: Switch
    effects: Mapping[int, Effect]
    on_result: Effect | None

    @property
    def fate(self) -> Fate:
        return next((fate for fate in Fate if self.steps(fate)), Fate.STANDS)

    @property
    def provided(self) -> tuple[Statement, ...]:
        return tuple(dict.fromkeys(proviso for each in self.effects.values() for proviso in each.provided))

    @property
    def witness(self) -> Effect | None:
        """A counterexample to the result says more than one to a step."""
        effects = (self.on_result, *self.effects.values())
        return next((effect for effect in effects if effect and effect.counterexample), None)

    def steps(self, fate: str) -> list[int]:
        return [number for number, effect in self.effects.items() if effect.fate == fate]


def weakenings(derivations: Iterable[Derivation]) -> tuple[Switch, ...]:
    """A pitfall that trades one statement for others shows a weakening that its author thought tempting."""
    return tuple(dict.fromkeys(switch for each in _with_cited(derivations) for switch in _trades(each)))


def experiments(section: Section, weaker: Sequence[Switch], settings: Settings) -> Iterator[Experiment]:
    for hypothesis in given_in(section.steps):
        if type(hypothesis) is not Random:
            for switch in (Switch(hypothesis), *(each for each in weaker if each.off is hypothesis)):
                yield _experiment(section, switch, settings)


def _experiment(section: Section, switch: Switch, settings: Settings) -> Experiment:
    """The result is judged first: its counterexample breaks a step too, which spares a search for one."""
    claims = {k: s.claim for k, s in enumerate(section.steps, 1) if s.claim and s.verdict.is_pass}
    effects = {number: _by_certificate(claim, switch, settings) for number, claim in claims.items()}
    last_run = range(len(section.steps) - len(section.runs[-1]) + 1, len(section.steps) + 1)
    on_result = None
    if section.derivation and section.is_proved and any(effects[number] is None for number in last_run):
        whole = Claim(section.derivation.result, claims[last_run[-1]].given)
        on_result = _judged(switch.applied(whole), [], settings)
    known = [on_result.counterexample] if on_result and on_result.counterexample else []
    found = {
        number: effect or _judged(switch.applied(claims[number]), known, settings)
        for number, effect in effects.items()
    }
    return Experiment(
        switch, {k: each for k, each in found.items() if each.fate is not Fate.STANDS}, on_result
    )


def _by_certificate(claim: Claim, switch: Switch, settings: Settings) -> Effect | None:
    """A certificate that never cited the hypothesis is as good without it. None for any other step."""
    before = judge(claim, settings)
    if switch.off not in (before.uses if before.verdict is Verdict.PROVED else claim.given):
        return Effect(claim, Fate.STANDS)
    if before.verdict is not Verdict.PROVED or switch.off in certify(claim).uses:
        return None
    return _where_defined(switch.applied(claim), before.provided)


def _judged(claim: Claim, known: list[Counterexample], settings: Settings) -> Effect:
    if any(confirms(claim, example.values) for example in known):
        return Effect(claim, Fate.FALLS)
    # The step had an example under more statements than these, so a certificate is all that it needs.
    if (
        certify(claim, CROSS_CHECK_WORK).is_proved
        or (judgement := judge(claim, settings)).verdict is Verdict.PROVED
    ):
        return _where_defined(claim, ())
    known += filter(None, [judgement.counterexample])
    return Effect(
        claim, Fate.FALLS if judgement.verdict.is_alarm else Fate.OPEN, (), judgement.counterexample
    )


def _where_defined(claim: Claim, already_open: Sequence[Statement]) -> Effect:
    provisos = (proviso for proviso in claim.provisos if proviso not in already_open)
    opened = tuple(p for p in provisos if not certify(Claim(p, claim.given), QUICK_WORK).is_proved)
    return Effect(claim, Fate.PROVISO if opened else Fate.STANDS, opened)


def _with_cited(derivations: Iterable[Derivation]) -> list[Derivation]:
    found = list(derivations)
    for derivation in found:
        found += [cited for cited in derivation.cites if cited not in found]
    return found


def _trades(derivation: Derivation) -> Iterator[Switch]:
    given = derivation.steps[-1].claim.given if derivation.steps else ()
    for pitfall in derivation.pitfalls:
        with suppress(LanguageError):
            theirs = pitfall.build().given
            gone = [statement for statement in given if statement not in theirs]
            come = tuple(statement for statement in theirs if statement not in given)
            if len(gone) == 1 and come:
                yield Switch(gone[0], come)
