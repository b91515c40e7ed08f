"""The definite integral, over an interval or over a whole space."""

from __future__ import annotations

from derive.language.binder import Binder
from derive.language.errors import LanguageError
from derive.language.operator import SMOOTH, Linearity, Operator, binder
from derive.language.signatures import same_shape
from derive.language.terms import Relation, Statement, Symbol, Term


class Integral(Term, Binder[Term, Symbol]):
    """Lebesgue's integral: it exists if the body is defined almost everywhere and absolutely integrable.

    `where` holds `x ≥ lower`, `x ≤ upper`, both or neither, and a limit that is left out is infinite.
    The sign changes if the lower limit is above the upper one. A vector ranges over its whole space.
    """

    operator = Operator(
        name="integral",
        spelling=binder("∫", r"\int"),
        signature=same_shape,
        domain=lambda integral: [Convergent(integral)],
        smoothness=SMOOTH,
        linearity=Linearity.NONE,  # the parts of an integral that exists need not exist
    )

    @classmethod
    def between(cls, body: Term, variable: Symbol, lower: Term | None, upper: Term | None) -> Integral:
        limits = (("≥", lower), ("≤", upper))
        return cls(body, variable, tuple(Relation(variable, s, at) for s, at in limits if at is not None))

    @property
    def lower(self) -> Term | None:
        return self._limit("≥")

    @property
    def upper(self) -> Term | None:
        return self._limit("≤")

    def _limit(self, sign: str) -> Term | None:
        return next((s.rhs for s in self.where if isinstance(s, Relation) and s.sign == sign), None)

    def _check(self) -> None:
        variable = self.variable
        if not isinstance(variable, Symbol) or not variable.shape.is_column:
            raise LanguageError(
                f"an integral runs over a scalar or a column that is a symbol, not {variable}"
            )
        signs = [s.sign if isinstance(s, Relation) and s.lhs is variable else "" for s in self.where]
        if signs not in ([], ["≥"], ["≤"], ["≥", "≤"]):
            raise LanguageError("the range of an integral is given by a lower and an upper limit")


class Convergent(Statement):
    """The integral exists. This is a proviso, which the prover discharges where it can."""

    of: Term
