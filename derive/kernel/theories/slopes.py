"""The derivative of a polynomial in a scalar point, for the fundamental theorem of calculus."""

from __future__ import annotations

from fractions import Fraction

from derive.kernel.core.polynomials import Letter, Polynomial, constant, from_terms, single, total
from derive.kernel.core.propositions import Rejected, require
from derive.kernel.theories.functions import exp, pi, pseudo_inverse, root


def slope(value: Polynomial, x: Letter) -> tuple[Polynomial, list[Letter]]:
    """The derivative, and the letters that may be singular. It is continuous wherever none of them is."""
    require(x.shape.is_scalar, "a slope is taken in a scalar")
    singular: dict[Letter, None] = {}

    def of_polynomial(polynomial: Polynomial) -> Polynomial:
        terms = []
        for (atoms, word), c in polynomial.terms.items():
            require(all(x not in part.leaves for part in word), "only scalar factors are differentiated")
            for k, atom in enumerate(atoms):
                if x in atom.leaves:
                    others = from_terms(polynomial.shape, {(atoms[:k] + atoms[k + 1 :], word): c})
                    terms.append(of_atom(atom) * others)
        return total(polynomial.shape, terms)

    def of_atom(atom: Letter) -> Polynomial:
        if atom == x:
            return constant(1)
        if atom.kind not in ("exp", "cdf", "log", "root", "pinv"):
            raise Rejected(f"the derivative of {atom.kind} is not known")
        (inside,), itself = atom.arguments, single(atom)
        change = of_polynomial(inside)
        if atom.kind == "exp":
            return itself * change
        if atom.kind == "cdf":
            return (
                exp((inside * inside).scaled(Fraction(-1, 2))) * pseudo_inverse(root(pi().scaled(2))) * change
            )
        singular[atom] = None
        if atom.kind == "log":
            return pseudo_inverse(inside) * change
        if atom.kind == "root":
            return pseudo_inverse(itself.scaled(2)) * change
        return -(itself * itself * change)

    return of_polynomial(value), list(singular)
