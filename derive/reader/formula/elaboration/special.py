"""The special functions. They take scalars, and stay uninterpreted on anything else."""

from derive import language as L
from derive.language import ONE, SCALAR
from derive.reader.doubts import AMBIGUITY, GAP, MISREADING
from derive.reader.formula.elaboration.context import Context, rule
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.typed import Typed, node


@rule("gamma", "beta function", "normal distribution function", "factorial", "binomial")
def _special(context: Context, syntax: Syntax) -> Typed:
    state, span, parts = context.state, syntax.span, context.elaborate_parts(syntax)
    for part in parts:
        context.prefer_scalar(part, span.text, span)
    if syntax.text == "unnamed":
        state.doubt(AMBIGUITY, "the text does not say that Γ is the gamma function", span)

    def check_whole() -> None:
        if syntax.kind == "binomial" and any(context.solver.size(size) != ONE for size in state.seen_sizes):
            state.doubt(MISREADING, f"{span.text} may be a column", span)
        if any(not (m.is_declared or m in state.sizes) for part in parts for m in part.meanings):
            state.doubt(GAP, f"{span.text} may be meant only for whole numbers", span)

    if syntax.kind in ("factorial", "binomial"):
        state.checks.append(check_whole)
    return node(L.OPERATORS[syntax.kind], SCALAR, span, *parts)
