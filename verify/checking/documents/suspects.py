"""What to say of a step that fails under every guess: a probable slip, a missing hypothesis, or nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from derive import language as L
from derive.language.printing import latex, text
from derive.reader.document.premises import Selection
from derive.reader.doubts import Doubt, Kind
from verify import policy
from verify.checking.documents.outcomes import Examiner, Outcome
from verify.explain.repairing import Kind as RepairKind
from verify.explain.repairing import Repair, missing, slips
from verify.judge import Judgement, Verdict, judge
from verify.screening import glance

_MOST_SUSPECTED = 2  # choices of premises
# A word in the text, and words in the repairs that it may be meant for.
_VOUCHES = {
    "symmetric": ("symmetric",),
    "positive definite": ("symmetric", "definite"),
    "positive semidefinite": ("symmetric", "semidefinite"),
    "orthogonal": ("orthogonal",),
    "orthonormal": ("orthogonal",),
    "idempotent": ("idempotent",),
    "independent": ("independent", "uncorrelated"),
    "i.i.d.": ("independent", "uncorrelated"),
    "uncorrelated": ("uncorrelated",),
    "centred": ("mean", "centred"),
}


def diagnosed(examiner: Examiner, plain: Outcome, failures: Sequence[tuple[Selection, Outcome]]) -> Outcome:
    """`plain` is the failure under the sure facts, and `failures` those under each choice of premises."""
    closed = [outcome for selection, outcome in failures if not selection.loose_ends]
    candidates = [each for each in closed or [plain] if each.found is Verdict.REFUTED][:_MOST_SUSPECTED]
    hypotheses = [(each, missing(each.claim, examiner.settings)) for each in candidates if each.claim]
    for outcome, remedies in hypotheses:
        if vouched := _vouched(outcome, remedies, examiner.context.step.qualities):
            return vouched
    if plain.verdict.is_alarm:
        return plain
    for outcome, remedies in hypotheses:
        if remedies and outcome.claim and _is_fully_described(outcome, examiner) and _may_be_suspect(outcome):
            return _confirmed(examiner, outcome, slips(outcome.claim, examiner.settings) or remedies)
        if remedies:
            repairs = remedies if _is_left_out(outcome, remedies[0], examiner) else ()
            return _confirmed(examiner, replace(outcome, remedies=remedies), repairs)
    for outcome in candidates:
        if remedy := _independence(outcome, examiner):
            return _vouched(outcome, [remedy], examiner.context.qualities) or replace(
                outcome, remedies=(remedy,)
            )
    for outcome in candidates if closed or _is_fully_described(plain, examiner) else ():
        if (
            outcome.claim
            and _may_be_suspect(outcome)
            and (repairs := slips(outcome.claim, examiner.settings))
        ):
            return _confirmed(examiner, outcome, repairs)
    return plain if plain.claim or not failures else next((o for _, o in failures if o.claim), plain)


def _is_fully_described(outcome: Outcome, examiner: Examiner) -> bool:
    """Authors leave out that a matrix is symmetric. Where they declare every symbol, they less often do."""
    is_declared = outcome.reading is not None and not outcome.reading.inferred
    return is_declared and not examiner.context.gaps and any(f.is_comment for f in examiner.context.sure)


def _independence(outcome: Outcome, examiner: Examiner) -> Repair | None:
    """Where it is a guess what is random, so is how those symbols depend on each other."""
    claim = outcome.claim
    random = [symbol for symbol in L.free_symbols(claim.statement) if symbol in claim.random] if claim else []
    if not claim or len(random) < 2 or _is_fully_described(outcome, examiner):
        return None
    statement = L.Independent(tuple(random))
    independent = replace(claim, given=(*claim.given, statement))
    if not (glance(independent) and judge(independent, examiner.settings).verdict is Verdict.PROVED):
        return None
    return Repair(latex(statement), f"it holds if {text(statement)}", independent, RepairKind.HYPOTHESIS)


def _may_be_suspect(outcome: Outcome) -> bool:
    """An inequality that fails mostly lacks a hypothesis."""
    step = outcome.claim and outcome.claim.statement
    is_equation = isinstance(step, L.Relation) and step.sign == "="
    return is_equation and policy.verdict(outcome.found, outcome.doubts, has_repair=True).is_flag


def _confirmed(examiner: Examiner, outcome: Outcome, repairs: tuple[Repair, ...]) -> Outcome:
    return replace(examiner.confirmed(outcome), repairs=repairs) if repairs else outcome


def _vouched(outcome: Outcome, remedies: Sequence[Repair], qualities: Iterable[str]) -> Outcome | None:
    """ "By symmetry" does not say which matrix is symmetric, and the repair does."""
    words = [word for quality in qualities for word in _VOUCHES.get(quality, ())]
    for repair in remedies:
        if outcome.reading and any(word in repair.advice for word in words):
            doubts = (*outcome.doubts, Doubt(Kind.GUESS, repair.latex, remedy=repair.latex))
            reading = replace(outcome.reading, claim=repair.claim)
            return replace(outcome, judgement=Judgement(Verdict.PROVED), doubts=doubts, reading=reading)
    return None


def _is_left_out(outcome: Outcome, remedy: Repair, examiner: Examiner) -> bool:
    """Whether the text lists the moments of its noise, and nowhere says how the entries depend on each other."""
    if "uncorrelated" not in remedy.advice or not outcome.claim:
        return False
    stated = [s for s in outcome.claim.given if isinstance(s, L.Relation) and isinstance(s.lhs, L.Moment)]
    said = [word for quality in examiner.context.qualities for word in _VOUCHES.get(quality, ())]
    return len(stated) > 1 and "uncorrelated" not in said and "normal" not in examiner.context.qualities
