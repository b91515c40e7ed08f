"""The derivative of a polynomial in a scalar point, for the fundamental theorem of calculus."""

from __future__ import annotations

from fractions import Fraction

from derive.kernel.core.polynomials import Letter, Polynomial, constant, eye, from_word, single, total
from derive.kernel.core.propositions import Rejected, require
from derive.kernel.theories.applications import differentiated
from derive.kernel.theories.entrywise import cosine, sine
from derive.kernel.theories.functions import exp, pi, pseudo_inverse, root


def slope(value: Polynomial, x: Letter) -> tuple[Polynomial, list[tuple[Polynomial, bool]]]:
    """The derivative, and what must be positive for it to be continuous, or with True may be negative."""
    require(x.shape.is_scalar, "a slope is taken in a scalar")
    singular: dict[tuple[Polynomial, bool], None] = {}

    def of_polynomial(polynomial: Polynomial) -> Polynomial:
        terms = []
        for (atoms, word), c in polynomial.terms.items():
            factors = (*atoms, *word)
            for k, part in enumerate(factors):
                if x in part.leaves:
                    change = of_letter(part) if part.base is part else of_letter(part.base).T
                    term = (from_word(factors[:k]) * change * from_word(factors[k + 1 :])).scaled(c)
                    terms.append(term if word else term * eye(polynomial.shape.rows))
        return total(polynomial.shape, terms)

    def of_letter(atom: Letter) -> Polynomial:
        if atom == x:
            return constant(1)
        if atom.kind == "application":
            derivative, is_smooth = differentiated(atom)
            singular[is_smooth, False] = None
            change = of_polynomial(atom.arguments[0])
            return change.T * derivative
        if (
            atom.kind not in ("exp", "sin", "cos", "arctan", "cdf", "log", "root", "pinv")
            or not atom.shape.is_scalar
        ):
            raise Rejected(f"the derivative of {atom.kind} is not known")
        (inside,), itself = atom.arguments, single(atom)
        change = of_polynomial(inside)
        if atom.kind == "exp":
            return itself * change
        if atom.kind in ("sin", "cos"):
            return (cosine(inside) if atom.kind == "sin" else -sine(inside)) * change
        if atom.kind == "arctan":
            return pseudo_inverse(constant(1) + inside * inside) * change
        if atom.kind == "cdf":
            return (
                exp((inside * inside).scaled(Fraction(-1, 2))) * pseudo_inverse(root(pi().scaled(2))) * change
            )
        singular[inside, atom.kind == "pinv"] = None
        if atom.kind == "log":
            return pseudo_inverse(inside) * change
        if atom.kind == "root":
            return pseudo_inverse(itself.scaled(2)) * change
        return -(itself * itself * change)

    return of_polynomial(value), list(singular)
