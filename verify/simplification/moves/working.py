"""Working a term out, one move a line, in the order in which one would at a blackboard."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive import language as L
from derive.language import Term
from derive.language.printing import text
from verify.simplification.advisor import Advisor
from verify.simplification.moves import algebra, averaging, differentiating
from verify.simplification.moves.rules import Move, Rule, everywhere
from verify.simplification.shortening import shortened
from verify.simplification.syntax import contains, size
from verify.simplification.terms.monomials import form, tidy

MOST_LINES = 40
LARGEST_LINE = 250


@everywhere
def call(term: Term, advisor: Advisor) -> Move | None:
    """A random argument must not fall under the function's own expectation, so that is worked out first."""
    if not isinstance(term, L.Call):
        return None
    function = term.function
    is_random = any(symbol in advisor.claim.random for symbol in L.free_symbols(*term.arguments))
    if not is_random or not contains(function.body, L.Moment):
        return Move(L.instantiate(term), f"definition of {text(function)}")
    body = shortened(ending(function.body, advisor), advisor)
    value = L.substitute(body, dict(zip(function.parameters, term.arguments, strict=True)))
    return Move(value, f"{text(function)} = {text(body)} on fresh noise")


# These remove functions, moments and derivatives, and open only what they must. Earlier ones go first.
EVALUATING: tuple[Rule, ...] = (
    call,
    algebra.cancel,
    algebra.transpose,
    averaging.known_moment,
    algebra.stated,
    algebra.trace,
    averaging.linearity,
    averaging.bilinearity,
    differentiating.varying_definition,
    differentiating.term_by_term,
    differentiating.chain_rule,
    averaging.random_definition,
    algebra.multiply_to_cancel,
    averaging.separate,
    averaging.expand_square,
    averaging.trace_trick,
    averaging.any_moment,
    algebra.rotate,
)
# These open all the rest, so that equal terms come to look the same.
# Names may be written out before the brackets are opened, or after.
_EXPANDING = (algebra.indexed_sum, algebra.norm, averaging.variance, algebra.multiply_out, algebra.align)
OPENINGS: tuple[tuple[Rule, ...], ...] = (
    (*EVALUATING, algebra.definition, *_EXPANDING, algebra.absorb, algebra.reduce_by_prover),
    (*EVALUATING, *_EXPANDING, algebra.definition, algebra.absorb, algebra.reduce_by_prover),
)


def lines(start: Term, advisor: Advisor, rules: Sequence[Rule], *, proving: bool = True) -> Iterator[Move]:
    """With `proving`, a move is taken only if it is proved; one may be wrong under a derivative, say."""
    term = tidy(start)
    seen = {form(term)}
    for _ in range(MOST_LINES):
        options = (_tried(rule, term, advisor) for rule in rules)
        new = (move for move in options if move and form(move.term) not in seen)
        move = next((move for move in new if not proving or advisor.proves(term, move.term)), None)
        if move is None:
            return
        seen.add(form(term := move.term))
        yield move


def ending(start: Term, advisor: Advisor, rules: Sequence[Rule] = EVALUATING) -> Term:
    return [tidy(start), *(move.term for move in lines(start, advisor, rules))][-1]


def _tried(rule: Rule, term: Term, advisor: Advisor) -> Move | None:
    try:
        move = rule(term, advisor)
    except L.Unsupported:
        return None
    return move if move and size(move.term) <= max(LARGEST_LINE, size(term)) else None
