"""The elementary functions of a scalar."""

from __future__ import annotations

import sympy

from derive.language.operator import SMOOTH, Operator, Precedence, everywhere, prefix
from derive.language.signatures import scalar
from derive.language.terms import Term, positive


class Log(Term):
    of: Term

    operator = Operator(
        name="log",
        spelling=prefix("log", r"\log", r"\log \ln log ln", Precedence.FACTOR),
        signature=scalar("a logarithm"),
        domain=lambda log: positive(log.of),
        smoothness=SMOOTH,
        sympy=sympy.log,
    )


class Exp(Term):
    of: Term

    operator = Operator(
        name="exp",
        spelling=prefix("exp", r"\exp", r"\exp exp", Precedence.FACTOR),
        signature=scalar("an exponential"),
        domain=everywhere,
        smoothness=SMOOTH,
        sympy=sympy.exp,
    )
