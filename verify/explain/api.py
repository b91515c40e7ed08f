"""`simplify` and `explain`: they take LaTeX or terms, as `check` does, and their results print themselves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from derive import language as L
from derive.language import Chain, Claim, Derivation, Operand, Term
from derive.language.conversion import as_hypotheses
from derive.language.printing import LATEX_SIGNS, latex, text
from verify.api import StatementLike, as_list, check
from verify.explain.hypotheses import Need, Needs, needs
from verify.findings import Finding, Report
from verify.judge import Verdict
from verify.numeric.evidence import Settings
from verify.reports import diagnostics
from verify.reports.matrices import laid_out
from verify.reports.terminal import TerminalStyle, padded, width
from verify.reports.text import render_one
from verify.simplification.closed_forms import NO_ANSWER, closed_form
from verify.simplification.filling import fill

NOT_AN_EXPRESSION = "simplify takes an expression, not a relation; explain takes a relation"
_REASON_COLUMN = 60


class NoClosedForm(L.LanguageError):
    """The expression could not be read, or nothing simpler was proved equal to it.

    >>> simplify("a = b")
    Traceback (most recent call last):
    verify.explain.api.NoClosedForm: simplify takes an expression, not a relation; ...
    """


def simplify(
    expression: str | Operand,
    given: StatementLike | Iterable[StatementLike] = (),
    names: Iterable[L.Defined] = (),
) -> Term:
    r"""A short form that is proved equal to the expression wherever that is defined. Raises `NoClosedForm`.

    `names` are definitions in which to write it. With LaTeX they are those among the statements.

    >>> simplify(r"\nabla_w \|Xw - y\|^2", [r"X \in \mathbb{R}^{n \times d}", r"w \in \mathbb{R}^d"])
    2Xᵀ(Xw − y)
    """
    if isinstance(expression, str):
        result = check(question(expression), given)
        if len(result.steps) > 1:
            raise NoClosedForm(NOT_AN_EXPRESSION)
        finding = result.gravest
        if not (finding.answer and finding.claim and isinstance(finding.claim.statement, L.Relation)):
            raise NoClosedForm(finding.message)
        return finding.claim.statement.rhs
    answer = closed_form(L.as_term(expression), as_hypotheses(as_list(given), expression), names)
    if answer is None:
        raise NoClosedForm(NO_ANSWER)
    return answer.term


def question(expression: str) -> str:
    """The display that asks for a closed form.

    >>> question("$a + a$")
    'a + a = ?'
    """
    return f"{expression.strip(' $').removesuffix('?').rstrip().removesuffix('=')} = ?"


def explain(
    subject: StatementLike | Claim | Derivation, given: StatementLike | Iterable[StatementLike] = ()
) -> Explanation:
    r"""The steps of one claim, or of a derivation's result, and the statements that it needs.

    >>> given = [r"A \in \mathbb{R}^{d \times d}", r"w \in \mathbb{R}^d", "A is positive definite"]
    >>> found = explain(r"\nabla_w (w^\top A w) = 2 A w", given)
    >>> [step.reason for step in found.chain.steps]
    ['the product and chain rules', 'A is symmetric']
    >>> found.needs.weakened
    (A is symmetric,)
    """
    if isinstance(subject, Derivation):
        subject = result_of(subject)
    result = check(subject, given)
    if len(result.steps) > 1:
        raise L.LanguageError("one relation is explained at a time")
    return Explanation.of(result.gravest, Settings())


def result_of(derivation: Derivation) -> Claim:
    """What its last chain shows, as one step.

    >>> from derive.library import ols
    >>> result_of(ols.unbiased).statement
    E[θ̂] = θ⋆
    """
    result, chain = derivation.result, [chain for chain in derivation.chains if chain.steps][-1]
    return Claim(result, chain.given, tuple(hint for step in chain.steps for hint in step.claim.hints))


@dataclass(frozen=True, repr=False)
class Explanation:
    """`chain` and `needs` are None unless the step is proved.

    >>> explain("a + b^2 > 0", given=["a > 0", "b > 0"]).data()["idle"]
    ['b > 0']
    """

    finding: Finding
    chain: Chain | None
    needs: Needs | None

    @classmethod
    def of(cls, finding: Finding, settings: Settings) -> Explanation:
        if finding.verdict is not Verdict.PROVED or finding.claim is None:
            return cls(finding, None, None)
        return cls(finding, fill(finding.claim, settings), needs(finding.claim, settings))

    def text(self, style: TerminalStyle = TerminalStyle()) -> str:  # noqa: B008
        if self.needs is None:
            return render_one(Report((self.finding,)), style)
        heading = f"{style(self.finding.verdict, 'green')}: {style(diagnostics.step_in_text(self.finding))}"
        weakened = "; ".join(map(text, self.needs.weakened))
        rows = {
            "provided": diagnostics.in_text(self.finding.provided, self.finding),
            "needs": [line for need in self.needs.needed for line in _need_lines(need)],
            "idle": [text(statement) for statement in self.needs.idle],
            "note": [f"of the idle statements, only this much is used: {weakened}" if weakened else ""],
        }
        chain = _chain_lines(self.chain, style) if self.chain else ()
        paragraphs = ([heading], chain, diagnostics.labelled(rows, style))
        return "\n\n".join(filter(None, map("\n".join, paragraphs)))

    def data(self) -> dict[str, Any]:
        """For JSON, with the mathematics in LaTeX."""
        steps = self.chain.steps if self.chain else ()
        return {
            "chain": [
                {"relation": LATEX_SIGNS[s.relation.sign], "rhs": latex(s.relation.rhs), "reason": s.reason}
                for s in steps
            ],
            "needed": [
                {
                    "statement": latex(need.statement, comment=True),
                    "verdict": need.verdict,
                    "provided": [latex(proviso, comment=True) for proviso in need.provided],
                    "counterexample": need.counterexample and dict(need.counterexample.values),
                }
                for need in (self.needs.needed if self.needs else ())
            ],
            "idle": [latex(statement, comment=True) for statement in (self.needs.idle if self.needs else ())],
        }

    def __repr__(self) -> str:
        return self.text()


def _chain_lines(chain: Chain, style: TerminalStyle) -> Iterator[str]:
    rows = [f"  {step.relation.sign} {text(step.relation.rhs)}" for step in chain.steps]
    column = max((width(row) for row in rows if width(row) <= _REASON_COLUMN), default=0)
    yield style(f"    {text(chain.start)}")
    for row, step in zip(rows, chain.steps, strict=True):
        yield f"{style(padded(row, column))}   {style(step.reason, 'dim')}"


def _need_lines(need: Need) -> Iterator[str]:
    statement = text(need.statement)
    if need.counterexample:
        yield f"{statement}; without it the step fails when"
        yield from (f"    {line}" for line in laid_out(need.counterexample))
    elif need.statement in need.provided:
        yield f"{statement}, only so that both sides are defined"
    elif need.verdict is Verdict.PROVED:
        yield f"{statement}, only so that {' and '.join(map(text, need.provided))}"
    elif need.verdict is Verdict.ILL_FORMED:
        yield f"{statement}; without it the step has no meaning"
    else:
        yield f"{statement}, in this proof; no counterexample was found without it"
