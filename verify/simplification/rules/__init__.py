"""Working a term out, one rule a line, in the order in which one would at a blackboard.

A rule chooses which part of a term the kernel or the prover rewrites, and words the reason. It holds no
formula, and its result is only a proposal until it is proved.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive import language as L
from derive.language import Term
from derive.language.printing import text
from derive.language.written import contains, size
from verify.simplification.advisor import Advisor, Rewrite
from verify.simplification.normal_forms import form, tidy
from verify.simplification.rules import algebra, calculus
from verify.simplification.rules.traversal import Rule, everywhere
from verify.simplification.shortening import shortened

MOST_LINES = 40
LARGEST_LINE = 250


@everywhere(L.Call)
def call(term: L.Call, advisor: Advisor) -> Rewrite | None:
    """A random argument must not fall under the function's own expectation, so that is worked out first."""
    function = term.function
    is_random = any(symbol in advisor.claim.random for symbol in L.free_symbols(*term.arguments))
    if not is_random or not contains(function.body, L.Moment):
        return Rewrite(L.instantiate(term), f"definition of {text(function)}")
    body = shortened(ending(function.body, advisor), advisor)
    value = L.substitute(body, dict(zip(function.parameters, term.arguments, strict=True)))
    return Rewrite(value, f"{text(function)} = {text(body)} on fresh noise")


# These remove functions, moments and derivatives, and open only what they must. Earlier ones go first.
EVALUATING: tuple[Rule, ...] = (
    call,
    algebra.cancel,
    algebra.transpose,
    calculus.known_moment,
    algebra.stated,
    calculus.fixed_factors,
    calculus.bilinearity,
    algebra.linearity,
    calculus.varying_definition,
    calculus.chain_rule,
    algebra.multiply_to_cancel,
    calculus.separate,
    calculus.expand_square,
    calculus.trace_trick,
    calculus.any_moment,
    algebra.rotate_to_cancel,
)
# These open all the rest, so that equal terms come to look the same.
# Names may be written out before the brackets are opened, or after.
_EXPANDING = (algebra.squared_norm, calculus.variance, algebra.multiply_out)
_REDUCING = (algebra.reduce_run, algebra.rotate_to_reduce, algebra.reduce_operator)
OPENINGS: tuple[tuple[Rule, ...], ...] = (
    (*EVALUATING, algebra.definition, *_EXPANDING, *_REDUCING),
    (*EVALUATING, *_EXPANDING, algebra.definition, *_REDUCING),
)


def lines(start: Term, advisor: Advisor, order: Sequence[Rule], *, proving: bool = True) -> Iterator[Rewrite]:
    """With `proving`, a line is taken only if it is proved; one may be wrong under a derivative, say."""
    term = tidy(start)
    seen = {form(term)}
    for _ in range(MOST_LINES):
        options = (_tried(rule, term, advisor) for rule in order)
        new = (line for line in options if line and form(line.term) not in seen)
        line = next((line for line in new if not proving or advisor.proves(term, line.term)), None)
        if line is None:
            return
        seen.add(form(term := line.term))
        yield line


def ending(start: Term, advisor: Advisor) -> Term:
    return [tidy(start), *(line.term for line in lines(start, advisor, EVALUATING))][-1]


def _tried(rule: Rule, term: Term, advisor: Advisor) -> Rewrite | None:
    try:
        line = rule(term, advisor)
    except L.Unsupported:
        return None
    return line if line and size(line.term) <= max(LARGEST_LINE, size(term)) else None
