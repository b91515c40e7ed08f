"""The answer to a display that ends in `= ?`."""

from dataclasses import replace

from derive.language.printing import latex
from derive.reader.document import Guesswork
from verify.checking.documents.outcomes import Examiner, Outcome, best
from verify.judge import Judgement, Verdict
from verify.simplification.closed_forms import NO_ANSWER, closed_form


def answered(examiner: Examiner) -> tuple[Outcome, str]:
    """The outcome of `... = ?`, and the closed form."""
    context = examiner.context.of_question()
    itself = best(replace(examiner, context=context).attempt(Guesswork(), is_thorough=True))
    if not (itself.verdict.holds and itself.reading and (asked := itself.claim)):
        return itself, ""
    answer = closed_form(asked.statement.fields[0], asked.given, context.definitions, examiner.settings)
    if answer is None:
        return replace(itself, judgement=Judgement(Verdict.UNCHECKED, NO_ANSWER), reading=None), ""
    reading = replace(itself.reading, claim=answer.claim)
    return replace(itself, judgement=answer.judgement, reading=reading), latex(answer.term)
