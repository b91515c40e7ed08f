"""Proofs by enclosure: where the value of each symbol, mean or integral in a worked example comes from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress

from derive import language as L
from derive.kernel import Certificate, Enclosures, NoNumber, Reduction, subgoals
from derive.language import Claim, Relation, Term
from derive.language.ops.rounding import rounded_in
from derive.prover.engine.budget import Meter
from derive.prover.reification import closed_form

_MOST_CLOSED_FORMS = 8
_CLOSED_FORM_WORK = 8_000

Prover = Callable[[Claim], Certificate | None]


def by_enclosure(claim: Claim, prove: Prover, meter: Meter | None) -> Reduction | None:
    statement, is_rounded = claim.statement, bool(rounded_in(claim.statement))
    if not (is_rounded or _is_worked(claim)) or L.free_indices(statement):
        return None
    equations: list[Relation] = []
    stated, closed_forms = dict(_stated(claim)), _MOST_CLOSED_FORMS * is_rounded
    while True:
        enclosures = Enclosures({claim.unfold(each.lhs): claim.unfold(each.rhs) for each in equations})
        try:
            holds = enclosures.holds(claim.unfold(statement))
            break
        except NoNumber as unknown:
            parts = [part for part in stated if part is unknown.term or _is_entry(part, unknown.term)]
            if not parts and closed_forms and (form := _closed_form(unknown.term, claim, meter)) is not None:
                stated[unknown.term], parts, closed_forms = form, [unknown.term], closed_forms - 1
            if not parts:
                return None
            equations += (Relation(part, "=", stated.pop(part)) for part in parts)
        except L.LanguageError:
            return None
        finally:
            if meter:
                meter(enclosures.steps // 2)
    return reduced("enclosure", tuple(equations), claim, prove) if holds else None


def reduced(rule: str, arguments: tuple[L.Node, ...], claim: Claim, prove: Prover) -> Reduction | None:
    proofs = []
    with suppress(L.LanguageError):
        for goal in subgoals(claim, rule, arguments):
            if (proof := prove(goal)) is None:
                return None
            proofs.append(proof)
        return Reduction(rule, arguments, tuple(proofs))
    return None


def _is_worked(claim: Claim) -> bool:
    """Whether all its symbols have stated values, and it is more than arithmetic on fractions."""
    statement = claim.statement
    if not isinstance(statement, Relation | L.Property) or statement in claim.given:
        return False
    beyond = (
        L.Block | L.Series | L.Log | L.Exp | L.Root | L.Power | L.Pi | L.NormalCdf | L.Factorial | L.Binomial
    )
    if not any(isinstance(part, beyond) for part in statement.parts):
        return False
    valued = {s for each in claim.given if _is_equation(each) for s in each.children[0].parts}
    return valued.issuperset((*L.free_symbols(statement), *L.dimensions_of(statement)))


def _is_equation(statement: L.Statement) -> bool:
    return isinstance(statement, Relation) and statement.sign == "=" and not L.free_indices(statement)


def _stated(claim: Claim) -> Iterator[tuple[Term, Term]]:
    for each in filter(_is_equation, claim.given):
        lhs, _, rhs = claim.unfold(each).fields
        if isinstance(lhs, L.Symbol | L.Dimension | L.Entry):
            yield lhs, rhs


def _is_entry(part: Term, whole: Term) -> bool:
    return isinstance(part, L.Entry) and part.of is whole


def _closed_form(term: Term, claim: Claim, meter: Meter | None) -> Term | None:
    with suppress(L.LanguageError):
        form = closed_form(term, claim.given, _CLOSED_FORM_WORK, meter)
        return None if term in claim.unfold(form).parts else form
    return None
