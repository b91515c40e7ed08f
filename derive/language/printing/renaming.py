"""A paper's notation, and the check that it leaves a formula saying the same."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from derive import language as L
from derive.language import LanguageError, Node
from derive.language.names import as_name
from derive.language.printing.names import LETTERS, PIECE, Look, in_bold, is_name, look, text_name

_OPERATORS = "tr trace det rank vec diag log ln exp lim min max var cov Tr Var Cov E"
_TAKEN: dict[tuple[str, ...], str] = {
    ("I",): "the identity",
    (r"\mathbf", "I"): "the identity",
    (r"\mathcal", "N"): "the normal law",
    **{(r"\mathbb", letter): "an operator or a set" for letter in "EVPRN"},
    **{(rf"\mathrm{{{word}}}",): "an operator" for word in _OPERATORS.split()},
}
_KERN = re.compile(r"\\m?kern\s*-?[\d.]+[a-z]{2}|\\(hspace|raisebox|scalebox)\{[^{}]*\}")


@dataclass(frozen=True)
class Notation:
    r"""How a paper writes. Renaming `theta` to `beta` also renames θ̂ and θ⋆, unless they have an entry.

    >>> from derive import latex, vector
    >>> print(latex(vector("thetahat", 2).T, Notation({"theta": "beta"}, transpose="T")))
    \hat{\beta}^T
    """

    rename: Mapping[str, str] = field(default_factory=dict, hash=False)
    bold: bool = False  # vectors and matrices
    transpose: str = r"\top"

    def __post_init__(self) -> None:
        for old, new in self.rename.items():
            if not is_name(as_name(new)):
                raise LanguageError(
                    f"{old} cannot be renamed to {new}: a new name is one letter or word, with any font,"
                    " accent or subscript, and no formula or macro"
                )
        if not re.fullmatch(r"[^-+\d%]*[^-+\d%{}\s][^-+\d%]*", _KERN.sub("", self.transpose)):
            raise LanguageError(f"A^{{{self.transpose}}} would not be read as a transpose")
        object.__setattr__(self, "rename", {as_name(old): as_name(new) for old, new in self.rename.items()})

    def spell(self, name: str, *, is_array: bool = False) -> str:
        if self.rename:
            whole = (new for old, new in self.rename.items() if look(old) == look(name))
            name = next(whole, None) or PIECE.sub(self._renamed_piece, name)
            name = re.sub(r"\\mathbf(?=\{+\\[a-z])", r"\\boldsymbol", name)  # \mathbf leaves β light
        return in_bold(name) if self.bold and is_array else name

    def require_faithful(self, *nodes: Node) -> None:
        """Raises if these nodes, printed together, could be read as something else."""
        if self.rename or self.bold or self.transpose != r"\top":
            parts = tuple(dict.fromkeys(part for node in nodes for part in node.parts))
            for misreading in _misreadings(self, parts):
                raise LanguageError(f"this notation writes {misreading}")

    def _renamed_piece(self, piece: re.Match[str]) -> str:
        new = self.rename.get(piece[0])
        if new is None:
            return piece[0]
        before, after = piece.string[: piece.start()][-1:], piece.string[piece.end() :][:1]
        stands_alone = before in "{( " and after in "}_^(), "
        return new if stands_alone and new in LETTERS else f"{{{new}}}"


@dataclass(frozen=True)
class _Spelt:
    """A named part, as it was proved and as it is printed."""

    part: Node
    old: str
    new: str
    light: str  # as in an entry, which is never bold
    is_array: bool

    @property
    def is_renamed(self) -> bool:
        return look(self.old) != look(self.light)

    def __str__(self) -> str:
        return f"{text_name(self.old)} as {text_name(self.new)}"


def names_in(parts: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    """The parts that are printed by a name that a notation can change."""
    for part in parts:
        if name := "I" if isinstance(part, L.Identity) else vars(part).get("name"):
            yield part, name


def _misreadings(notation: Notation, parts: Sequence[Node]) -> Iterator[str]:
    names = []
    for part, name in names_in(parts):
        value = part.body if isinstance(part, L.Function) else part
        is_array = isinstance(value, L.Term) and not value.shape.is_scalar
        names.append(
            _Spelt(part, name, notation.spell(name, is_array=is_array), notation.spell(name), is_array)
        )
    yield from _collisions(names)
    yield from _constants(names, has_pi=any(isinstance(part, L.Pi) for part in parts))
    yield from _captures(names, [part.variable for part in parts if isinstance(part, L.Limit)])
    yield from _entries(names)
    yield from _transposes(names, notation.transpose)


def _collisions(names: Sequence[_Spelt]) -> Iterator[str]:
    owners: dict[Look, _Spelt] = {}
    for name in names:
        for seen in (look(name.new), look(name.light)):
            other = owners.setdefault(seen, name)
            if look(other.old) != look(name.old):
                yield f"both {text_name(other.old)} and {name}"


def _constants(names: Sequence[_Spelt], *, has_pi: bool) -> Iterator[str]:
    for name in names:
        head, below, above = look(name.new)
        if not name.is_renamed or isinstance(name.part, L.Identity) or above:
            continue
        if head in _TAKEN:
            yield f"{name}, which stands for {_TAKEN[head]}"
        if head == (r"\pi",) and not below and (has_pi or not isinstance(name.part, L.Symbol)):
            yield f"{name}, which stands for the number"


def _captures(names: Sequence[_Spelt], limits: Sequence[L.Dimension]) -> Iterator[str]:
    """Σᵢ a = na is true, and Σᵢ aᵢ = naᵢ is not."""
    for variable in (each for each in names if isinstance(each.part, L.Index) or each.part in limits):
        for name in names:
            if _mentions(name.new, variable.new) and not _mentions(name.old, variable.old):
                yield f"{name}, which would seem to vary with {text_name(variable.new)}"


def _entries(names: Sequence[_Spelt]) -> Iterator[str]:
    """Beside a vector x, a scalar x₁ is its entry. Beside the rows xᵢᵀ, a vector x₁ is one of them."""
    for whole in (each for each in names if each.is_array and not look(each.new).below):
        for name in names:
            is_alike = not name.is_array or isinstance(whole.part, L.Column)
            if is_alike and _is_part_of(name.new, whole.new) and not _is_part_of(name.old, whole.old):
                yield f"{name}, which would be read as a part of {text_name(whole.new)}"


def _transposes(names: Sequence[_Spelt], transpose: str) -> Iterator[str]:
    sign = look(f"A^{{{transpose}}}").above
    arrays = {look(name.new) for name in names if name.is_array}
    for name in names:
        seen = look(name.new)
        if arrays and seen == Look(sign) and not name.is_array:
            yield f"both a transpose and the power {text_name(name.new)} as A^{{{transpose}}}"
        for mark in (sign, ("'",) if name.is_renamed else sign):
            if seen.above[-len(mark) :] == mark and seen._replace(above=seen.above[: -len(mark)]) in arrays:
                yield f"{name}, which would be read as a transpose"


def _mentions(name: str, variable: str) -> bool:
    _, below, above = look(name)
    return look(variable) != look(name) and look(variable).head[-1] in (*below, *above)


def _is_part_of(name: str, whole: str) -> bool:
    seen = _light(look(name))
    return bool(seen.below) and seen._replace(below=()) == _light(look(whole))


def _light(seen: Look) -> Look:
    return seen._replace(head=tuple(piece for piece in seen.head if piece != r"\mathbf"))
