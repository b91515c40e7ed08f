"""The statement that something has a named law."""

from __future__ import annotations

from derive import language as L
from derive.language import SCALAR, Statement, Term
from derive.reader.formula.elaboration.context import Context
from derive.reader.formula.elaboration.named_laws import law_of
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Items, extent, join
from derive.reader.formula.parsing.named_laws import WrittenLaw
from derive.reader.formula.typed import Typed, node

LAW = "law:"


def form_of(law: WrittenLaw) -> str:
    """The form of a stored hypothesis, whose parts are the subject and the parameters."""
    return f"{LAW}{law.family}:{law.convention}"


def supposed(context: Context, form: str, parts: tuple[Items, ...]) -> Typed:
    _, family, convention = form.split(":")
    subject, span = context.read(parts[0]), join(extent(parts[0]), extent(parts[-1]))
    if family == "categorical" and not context.is_array(subject):
        raise Unreadable("a categorical law is read only for a vector with one entry 1", span)
    law = law_of(context, WrittenLaw(family, parts[1:], convention=convention), span)
    context.require(subject, law.shape, "the subject is {} where the law needs {}", span)
    context.state.moments.append(subject)

    def build(of: Term, named: L.Law) -> Statement:
        if isinstance(of, L.Column) and of.shape.is_scalar:  # a member of a family of scalars
            of = L.Entry(of.of, L.number(1), of.col)
        if not isinstance(of.of if isinstance(of, L.Entry) else of, L.Symbol):
            raise L.Unsupported("a law that is not normal can be supposed only of a symbol or its entries")
        return L.Distributed(of, named)

    return node(build, SCALAR, span, subject, law)
