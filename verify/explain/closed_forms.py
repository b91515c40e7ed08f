"""Closed forms: an expression worked out, made short, and proved equal to what was asked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from derive import language as L
from derive.language import Claim, Statement, Term
from verify.explain.advisor import Advisor
from verify.explain.monomials import form, tidy, written
from verify.explain.shortening import cost, shortened
from verify.explain.working import EVALUATING, OPENINGS, ending, lines
from verify.judge import Judgement, Verdict, certify, judge
from verify.numeric.evidence import Settings

_MOST_JUDGED = 4
_SHORTEST_LINES = 2
# The prover's normal form is the last word only if it is this much shorter than a form in the author's brackets.
_HANDICAP = 1.15


@dataclass(frozen=True)
class ClosedForm:
    """`claim` says that the expression equals `term`. It is proved, under the judgement's open provisos."""

    term: Term
    claim: Claim
    judgement: Judgement


def closed_form(
    term: Term,
    given: Iterable[Statement] = (),
    names: Iterable[L.Defined] = (),
    settings: Settings = Settings(),  # noqa: B008
) -> ClosedForm | None:
    """None if nothing simpler is proved. `names` are definitions to use, beside those in the expression."""
    asked = Claim(L.relation(term, "=", 0), tuple(given))
    term = L.relation(*asked.statement.fields).lhs
    for candidate in candidates(term, Advisor(asked, tuple(names)))[:_MOST_JUDGED]:
        claim = Claim(L.relation(term, "=", candidate), asked.given)
        judgement = judge(claim, settings)
        if judgement.verdict is Verdict.PROVED and _adds_no_proviso(judgement, asked):
            return ClosedForm(candidate, claim, judgement)
    return None


def candidates(term: Term, advisor: Advisor) -> list[Term]:
    """Forms that are simpler than the term, the best first. They are not yet judged."""
    # Whatever is asked for is no answer: neither θ̂ for θ̂, nor a name for the very expectation.
    advisor.names = tuple(name for name in advisor.names if name is not term and _unworked(name) == 0)
    found: dict[Term, float] = {}
    for start, handicap in _starts(term, advisor):
        short = shortened(start, advisor)
        found.setdefault(short, handicap * cost(short))
    is_name = isinstance(term, L.Defined)
    simpler = (t for t in found if (_unworked(t), cost(t)) < (_unworked(term), cost(term)) or is_name)
    return sorted((t for t in simpler if form(t) != form(tidy(term))), key=lambda t: (_unworked(t), found[t]))


def _starts(term: Term, advisor: Advisor) -> Iterator[tuple[Term, float]]:
    worked = ending(term.body if isinstance(term, L.Defined) else term, advisor, EVALUATING)
    yield worked, 1
    if (reduced := advisor.reduced(term, effort=1)) is not None:
        yield reduced, _HANDICAP
    opened = [move.term for move in lines(worked, advisor, OPENINGS[0])]
    for line in sorted(opened, key=lambda line: (_unworked(line), cost(line)))[:_SHORTEST_LINES]:
        yield line, 1


def _unworked(term: Term) -> int:
    """How much still stands under a moment, a derivative, a limit or a function. Var[x] is as plain as E[x]."""
    operators = (
        part for part in written(term) if isinstance(part, L.Moment | L.Derivative | L.Limit | L.Call)
    )
    sizes = (
        len(part.parts) - len(L.free_symbols(part)[0].parts) if L.free_symbols(part) else 1
        for part in operators
    )
    hidden = (_unworked(part.body) for part in written(term) if isinstance(part, L.Defined))
    return max((*sizes, *hidden), default=0)


def _adds_no_proviso(judgement: Judgement, asked: Claim) -> bool:
    own = (*asked.given, *asked.provisos)
    new = (proviso for proviso in judgement.provided if proviso not in own)
    return all(certify(Claim(proviso, own)).is_proved for proviso in new)
