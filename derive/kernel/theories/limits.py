"""The limit of a rational function as one dimension grows."""

from __future__ import annotations

from derive.kernel.core.polynomials import Letter, Polynomial, product, single, total
from derive.kernel.theories.functions import pseudo_inverse
from derive.kernel.theories.ranges import depends_on
from derive.language import SCALAR, Unsupported


def limit(value: Polynomial, growing: Letter) -> Polynomial:
    degree, leading = _leading(value, growing)
    if degree > 0:
        raise Unsupported("the prover finds a limit only where each term has one")
    return leading if degree == 0 else leading.scaled(0)


def _leading(value: Polynomial, growing: Letter) -> tuple[int, Polynomial]:
    """k and c with value = (c + o(1))·nᵏ. The coefficient c may be zero."""
    terms = []
    for (atoms, _), coefficient in value.terms.items():
        factors = [_leading_of(atom, growing) for atom in atoms]
        terms.append((sum(k for k, _ in factors), product(*(c for _, c in factors)).scaled(coefficient)))
    degree = max((k for k, _ in terms), default=0)
    return degree, total(SCALAR, (c for k, c in terms if k == degree))


def _leading_of(atom: Letter, growing: Letter) -> tuple[int, Polynomial]:
    if atom == growing:
        return 1, product()
    if not _depends_on(atom, growing):
        return 0, single(atom)
    if atom.kind == "pinv":
        degree, leading = _leading(atom.arguments[0], growing)
        if len(leading) == 1 and all(part.kind == "dimension" for part in leading.letters()):
            return -degree, pseudo_inverse(leading)
    raise Unsupported("the prover finds the limits of rational functions whose denominators plainly grow")


def _depends_on(part: Letter, growing: Letter) -> bool:
    """Whether the letter may depend on the dimension, as a number, a size or an exponent."""
    inside = [*part.word, *(inner for argument in part.arguments for inner in argument.letters())]
    sizes = [*part.shape, *(size for argument in part.arguments for size in argument.shape)]
    is_sized_by_it = part.kind == "power" or any(growing.label in size.names for size in sizes)
    is_counted = depends_on(part, str(growing.label))
    return is_counted or is_sized_by_it or any(_depends_on(inner, growing) for inner in inside)
