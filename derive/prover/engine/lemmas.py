"""Facts together with how they were derived, from which a certificate can be written out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any, cast

from derive.kernel import (
    AXIOMS,
    Fact,
    Inference,
    Polynomial,
    Premise,
    Proposition,
    Rational,
    constant,
    equation,
    lower_statement,
    total,
)
from derive.language import Shape
from derive.session import cached

ONE = constant(1)
_fact = attrgetter("fact")


class Lemma:
    """Most lemmas lead nowhere, so the arguments may be a function that is called only for a certificate."""

    __slots__ = ("_arguments", "_inference", "fact", "rule", "sign", "value")

    def __init__(
        self, rule: str, arguments: tuple[Any, ...] | Callable[[], tuple[Any, ...]], fact: Fact
    ) -> None:
        self.rule, self._arguments, self.fact = rule, arguments, fact
        self._inference: Inference | None = None
        if type(fact) is Proposition:  # a law has neither
            self.sign, self.value = fact

    @property
    def is_strict(self) -> bool:
        return self.sign == ">"

    @property
    def arguments(self) -> tuple[Any, ...]:
        if callable(self._arguments):
            self._arguments = self._arguments()
        return self._arguments

    # The arithmetic of equations.

    def times(self, left: Polynomial = ONE, right: Polynomial = ONE) -> Lemma:
        value = self.value if left is ONE else left * self.value
        value = value if right is ONE else value * right
        return Lemma("combination", (*value.shape, (left, self, right)), equation(value))

    def scaled(self, factor: Rational) -> Lemma:
        if factor == 1:
            return self
        value = self.value.scaled(factor)
        return Lemma("combination", lambda: (*value.shape, (constant(factor), self, ONE)), equation(value))

    def __add__(self, other: Lemma) -> Lemma:
        return combined(self.value.shape, (self, other))

    def __neg__(self) -> Lemma:
        return self.scaled(-1)

    def __sub__(self, other: Lemma) -> Lemma:
        return self + -other

    @property
    def T(self) -> Lemma:
        return Lemma("transposed", (self,), equation(self.value.T))

    def certificate(self) -> Inference:
        """A loop, as a proof may be very deep."""
        pending = [self]

        def inference_of(part: Lemma) -> Inference | None:
            if part._inference is None:
                pending.append(part)
            return part._inference

        while pending:
            if (lemma := pending[-1])._inference is None:
                arguments = _replaced(lemma.arguments, inference_of)
                if pending[-1] is not lemma:
                    continue
                lemma._inference = Inference(lemma.rule, arguments)
            pending.pop()
        return cast(Inference, self._inference)


def infer(rule: str, *arguments: Any) -> Lemma:
    return Lemma(rule, arguments, AXIOMS[rule].conclusion(*_replaced(arguments, _fact)))


# The same, for inferences that recur in every search for a sign. The arguments must be lemmas, numbers or
# single terms: A + B equals B + A, and which of them came first must not decide the order of the result.
infer_cached = cached(1 << 12)(infer)


def with_mean(lemma: Lemma) -> list[Lemma]:
    """The lemma, and its expectation if it is about something random."""
    return [lemma, infer("expected", lemma, ())] if lemma.value.random() else [lemma]


def lemmas_of(premise: Premise) -> list[Lemma]:
    return [Lemma("premise", (premise, which), fact) for which, fact in enumerate(lower_statement(*premise))]


@cached(256)
def trivial(shape: Shape) -> Lemma:
    """The lemma that 0 = 0."""
    return infer("combination", *shape)


def combined(shape: Shape, equations: Iterable[Lemma]) -> Lemma:
    parts = [lemma for lemma in equations if lemma.value]
    if len(parts) == 1:
        return parts[0]
    value = total(shape, (lemma.value for lemma in parts))
    return Lemma("combination", (*shape, *((ONE, lemma, ONE) for lemma in parts)), equation(value))


def _replaced(arguments: tuple[Any, ...], change: Callable[[Lemma], Any]) -> tuple[Any, ...]:
    """With `change` applied to each lemma, at any depth."""
    return tuple(
        [
            change(a) if type(a) is Lemma else _replaced(a, change) if type(a) is tuple else a
            for a in arguments
        ]
    )
