"""The sigmoid, the hyperbolic and trigonometric functions, the rectifier and the sign, of a scalar."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sympy

from derive.language.operator import (
    SMOOTH,
    Conditions,
    Operator,
    Precedence,
    Smoothness,
    everywhere,
    prefix,
    smooth_where,
)
from derive.language.ops.elementary import Exp, Log
from derive.language.ops.matrices import PseudoInverse
from derive.language.ops.special import Maximum
from derive.language.signatures import scalar
from derive.language.terms import Pi, Root, Term, number, relation


class UnaryFunction(Term):
    """A named function of one scalar. `Entrywise` applies it to a vector or a matrix."""

    of: Term


def _declared(
    name: str,
    latex: str,
    read: str,
    definition: Callable[[Term], Term] | None = None,
    domain: Conditions = everywhere,
    smoothness: Smoothness = SMOOTH,
    theirs: Any = None,
) -> Operator:
    return Operator(
        name=name,
        spelling=prefix(name, latex, read, Precedence.FACTOR),
        signature=scalar(name),
        domain=domain,
        smoothness=smoothness,
        definition=definition and (lambda term: definition(term.of)),
        sympy=theirs,
    )


def _word(name: str, read: str, *details: Any, **named: Any) -> Operator:
    return _declared(name, rf"\operatorname{{{name}}}", read, *details, **named)


def _command(name: str, *details: Any) -> Operator:
    """One that LaTeX has a command for, and SymPy a class."""
    theirs = getattr(sympy, name.replace("arc", "a"))
    return replace(_declared(name, f"\\{name}", f"\\{name} {name}", *details), sympy=theirs)


def _off_zero(term: UnaryFunction) -> list[Any]:
    return [relation(term.of, "≠", 0)]


class Sigmoid(UnaryFunction):
    operator = _word("sigmoid", "sigmoid Sigmoid sigm expit", lambda x: 1 / (1 + Exp(-x)))


class Logit(UnaryFunction):
    operator = _word(
        "logit", "logit Logit", lambda p: Log(p) - Log(1 - p), lambda term: [term.of > 0, term.of < 1]
    )


class Softplus(UnaryFunction):
    operator = _word("softplus", "softplus Softplus", lambda x: Log(1 + Exp(x)))


class Rectifier(UnaryFunction):
    operator = _word(
        "ReLU", "ReLU relu Relu RELU", lambda x: Maximum(x, number(0)), smoothness=smooth_where(_off_zero)
    )


class Signum(UnaryFunction):
    """−1, 0 or 1."""

    operator = _word(
        "sign",
        "sign sgn Sign",
        lambda x: x * PseudoInverse(abs(x)),
        smoothness=Smoothness(is_continuous=False, differentiable_where=_off_zero),
        theirs=sympy.sign,
    )


class Sinh(UnaryFunction):
    operator = _command("sinh", lambda x: (Exp(x) - Exp(-x)) / 2)


class Cosh(UnaryFunction):
    operator = _command("cosh", lambda x: (Exp(x) + Exp(-x)) / 2)


class Tanh(UnaryFunction):
    operator = _command("tanh", lambda x: 1 - 2 / (1 + Exp(2 * x)))


class Sech(UnaryFunction):
    operator = _word("sech", "sech", lambda x: 1 / Cosh(x), theirs=sympy.sech)


class Sine(UnaryFunction):
    operator = _command("sin")


class Cosine(UnaryFunction):
    operator = _command("cos")


class Tangent(UnaryFunction):
    operator = _command("tan", lambda x: Sine(x) / Cosine(x), lambda tan: [relation(Cosine(tan.of), "≠", 0)])


class Secant(UnaryFunction):
    operator = _declared(
        "sec",
        r"\sec",
        r"\sec",
        lambda x: number(1) / Cosine(x),
        lambda sec: [relation(Cosine(sec.of), "≠", 0)],
    )


class Cotangent(UnaryFunction):
    operator = _command("cot", lambda x: Cosine(x) / Sine(x), lambda cot: [relation(Sine(cot.of), "≠", 0)])


class Arctangent(UnaryFunction):
    operator = _command("arctan")


def _within_one(term: UnaryFunction) -> list[Any]:
    return [term.of >= -1, term.of <= 1]


_STRICTLY_WITHIN_ONE = smooth_where(lambda term: [term.of > -1, term.of < 1])


class Arcsine(UnaryFunction):
    operator = _command(
        "arcsin", lambda x: 2 * Arctangent(x / (1 + Root(1 - x**2))), _within_one, _STRICTLY_WITHIN_ONE
    )


class Arccosine(UnaryFunction):
    operator = _command("arccos", lambda x: Pi() / 2 - Arcsine(x), _within_one, _STRICTLY_WITHIN_ONE)
