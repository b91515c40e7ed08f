"""The names of symbols, which are LaTeX: respelt in a paper's notation, or shown in Unicode."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from derive.language.errors import LanguageError
from derive.language.node import Node
from derive.language.notation import as_name

_GREEK_WORDS = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon"
    " phi chi psi omega"
)
_GREEK = {
    f"\\{variant}{spelt}": unicodedata.lookup(f"GREEK {case} LETTER {word.replace('lambda', 'lamda')}")
    for word in _GREEK_WORDS.split()
    for case, spelt in (("SMALL", word), ("CAPITAL", word.title()))
    for variant in ("", "var")
}
_CHARACTERS = _GREEK | {
    r"\epsilon": "ϵ", r"\vartheta": "ϑ", r"\phi": "ϕ", r"\ell": "ℓ", r"\star": "⋆", r"\ast": "*",
    r"\prime": "′", "'": "′", r"\dagger": "†", r"\perp": "⊥", r"\top": "T", r"\mid": "|", r"\infty": "∞",
    r"\times": "×", r"\cdot": "·", r"\circ": "∘", r"\setminus": "∖", r"\parallel": "∥", "-": "−", " ": "",
    r"\,": "", r"\;": "", r"\!": "", "\\ ": " ", r"\left": "", r"\right": "", r"\_": "_", r"\bf": "",
    r"\rm": "", r"\int": "∫", r"\sum": "∑", r"\prod": "∏", r"\partial": "∂", r"\nabla": "∇", r"\|": "‖",
    r"\dots": "…", r"\in": "∈", r"\sim": "∼", r"\to": "→", r"\le": "≤", r"\ge": "≥", r"\neq": "≠",
}  # fmt: skip
_ACCENTS = {
    r"\hat": "\u0302", r"\widehat": "\u0302", r"\tilde": "\u0303", r"\widetilde": "\u0303",
    r"\bar": "\u0304", r"\overline": "\u0304", r"\dot": "\u0307", r"\ddot": "\u0308", r"\check": "\u030c",
    r"\breve": "\u0306", r"\vec": "\u20d7", r"\underline": "\u0332",
}  # fmt: skip
_FONT = re.compile(r"\\(math[a-z]+|text[a-z]*|operatorname|boldsymbol|bm|pmb)")
_RAISED = dict(zip("0123456789+−()Tnidkmpt*⋆†′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀⁿⁱᵈᵏᵐᵖᵗ*⋆†′", strict=True))
_LOWERED = dict(zip("0123456789+−()aehijklmnoprstuvx⋆", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ⋆", strict=True))

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
# An upright word, such as the label in \hat\theta_{\mathrm{ridge}}, holds no symbol to rename.
_PIECE = re.compile(r"\\(?:mathrm|text[a-z]*|operatorname)\s*\{[^{}]*\}|" + _TOKEN.pattern, re.DOTALL)


@dataclass(frozen=True)
class Notation:
    """How a paper writes. Renaming `theta` to `beta` also renames θ̂ and θ⋆, unless they have an entry."""

    rename: Mapping[str, str] = field(default_factory=dict, hash=False)
    bold: bool = False  # vectors and matrices
    transpose: str = r"\top"

    def __post_init__(self) -> None:
        object.__setattr__(self, "rename", {as_name(old): as_name(new) for old, new in self.rename.items()})

    def spell(self, name: str, *, is_array: bool = False) -> str:
        if name in self.rename:
            name = self.rename[name]
        elif self.rename:
            name = _PIECE.sub(self._renamed_piece, name)
        return _bold(name) if self.bold and is_array else name

    def require_distinct(self, *nodes: Node) -> None:
        """Refuse a renaming that gives two symbols one name, since it would change what is claimed."""
        owners: dict[str, str] = {}
        for name in (vars(part).get("name") for node in nodes for part in node.parts if self.rename):
            if name and (other := owners.setdefault(re.sub(r"[{}\s]", "", self.spell(name)), name)) != name:
                both = f"{text_name(other)} and {text_name(name)}"
                raise LanguageError(f"this notation writes both {both} as {text_name(self.spell(name))}")

    def _renamed_piece(self, piece: re.Match[str]) -> str:
        new = self.rename.get(piece[0])
        if new is None:
            return piece[0]
        stands_alone = piece.string[: piece.start()][-1:] in "{" and piece.string[piece.end() :][:1] in "}_^"
        return new if stands_alone and _TOKEN.fullmatch(new) else f"{{{new}}}"


def _bold(name: str) -> str:
    """The name with its first letter in bold, so that accents and subscripts stay light."""
    for piece in _PIECE.finditer(name):
        if piece[0] in (r"\mathbf", r"\boldsymbol", r"\bm", r"\mathcal", r"\mathbb"):
            break
        if piece[0] in _GREEK or piece[0].isalpha():
            font = "boldsymbol" if piece[0] in _GREEK else "mathbf"
            before, letter = name[: piece.start()], f"\\{font}{{{piece[0]}}}"
            return before + (letter if before[-1:] in "{" else f"{{{letter}}}") + name[piece.end() :]
    return name


@lru_cache(maxsize=1024)
def text_name(name: str) -> str:
    r"""`\hat{\theta}_0` as θ̂₀. Characters that would act on a terminal are shown as escapes."""
    tokens = iter(_TOKEN.findall(name))
    shown = "".join(_text_item(token, tokens) for token in tokens)
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in shown)


def _text_item(token: str, rest: Iterator[str]) -> str:
    if token == "{":
        return "".join(_text_item(inner, rest) for inner in iter(lambda: next(rest, "}"), "}"))
    if token == r"\frac":
        return "({}/{})".format(*(_text_item(next(rest, ""), rest) for _ in range(2)))
    if token not in ("_", "^", *_ACCENTS) and not _FONT.fullmatch(token):
        return _CHARACTERS.get(token, token.removeprefix("\\"))
    argument = _text_item(next((following for following in rest if following != " "), ""), rest)
    if token in _ACCENTS:
        return argument[:1] + _ACCENTS[token] + argument[1:]
    return {"_": lowered, "^": raised}.get(token, str)(argument)


def raised(script: str) -> str:
    return _script(script, _RAISED, "^")


def lowered(script: str) -> str:
    return _script(script, _LOWERED, "_")


def _script(script: str, small: Mapping[str, str], mark: str) -> str:
    tight = script.replace(" ", "")
    if all(character in small for character in tight):
        return "".join(small[character] for character in tight)
    letters = "".join(character for character in tight if not unicodedata.combining(character))
    is_one_item = letters.isalpha() or re.fullmatch(r"\([^()]*\)|.", letters)
    return mark + (tight if is_one_item else f"({tight})")
