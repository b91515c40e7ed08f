"""The names of symbols, which are LaTeX: how they look on the page, in bold, and in Unicode."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import accumulate
from string import ascii_letters
from typing import NamedTuple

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
_RAISED = dict(zip("0123456789+−()Tcnidkmpt*⋆†′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵀᶜⁿⁱᵈᵏᵐᵖᵗ*⋆†′", strict=True))
_LOWERED = dict(zip("0123456789+−()aehijklmnoprstuvx⋆", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ⋆", strict=True))

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
# An upright word, such as the label in \hat\theta_{\mathrm{ridge}}, holds no symbol to rename.
PIECE = re.compile(r"\\(?:mathrm|text[a-z]*|operatorname)\s*\{[^{}]*\}|" + _TOKEN.pattern, re.DOTALL)
_WORD = re.compile(r"\\mathrm\{[A-Za-z]+\}")
_LABEL = re.compile(r"\\mathrm\{(?![Tt]r?\})[A-Za-z]+\}")
_BROKEN = re.compile(r"[%$#&]|\\\\|^[{\s]*[_^']|[_^]\s*([_^}]|$)")
_MARKS = ("*", "'", r"\star", r"\circ", r"\perp", r"\parallel", r"\sharp", r"\flat", r"\bullet")
_ALIKE = {
    r"\widehat": r"\hat", r"\widetilde": r"\tilde", r"\overline": r"\bar", r"\ast": "*", r"\prime": "'",
    **dict.fromkeys((r"\boldsymbol", r"\bm", r"\pmb", r"\bf"), r"\mathbf"),
    **dict.fromkeys((r"\mathit", r"\mathnormal", " ", r"\,", r"\!", r"\;"), ""),
}  # fmt: skip
LETTERS = frozenset((*ascii_letters, *_GREEK, r"\ell", r"\hbar", r"\imath", r"\jmath"))


class Look(NamedTuple):
    r"""A name as the reader of the page sees it: `\widehat{x}^{*}_0` and `\hat x_0^\ast` look the same."""

    head: tuple[str, ...]
    below: tuple[str, ...] = ()
    above: tuple[str, ...] = ()


@lru_cache(maxsize=1024)
def look(name: str) -> Look:
    parts: dict[str, list[str]] = {"": [], "_": [], "^": []}
    script, depth = "", 0
    for written in PIECE.findall(name):
        piece = _ALIKE.get(written, re.sub(r"^\\(text[a-z]*|operatorname)\b", r"\\mathrm", written))
        if piece in ("_", "^") and not script:
            script = piece
        elif piece:
            depth += bool(script) * ((piece == "{") - (piece == "}"))
            if piece not in "{}":
                parts[script or "^" * (piece == "'")].append(piece.replace(" ", ""))
            script = script if depth > 0 or _takes_argument(piece) else ""
    return Look(*map(tuple, parts.values()))


def is_name(name: str) -> bool:
    r"""Whether it can only be read as one symbol: `\hat{\beta}_0^*` can, and `d+1`, `2` and `B^T` cannot."""
    head, _, above = look(name)
    depths = list(accumulate((token == "{") - (token == "}") for token in _TOKEN.findall(name)))
    if not head or min(depths) < 0 or depths[-1] or _BROKEN.search(name):
        return False
    is_letter = head[-1] in LETTERS or bool(_WORD.fullmatch(head[-1]))
    is_bracketed = above[:1] + above[-1:] == ("(", ")") and above.count(")") == 1
    is_label = is_bracketed or all(piece in _MARKS or _LABEL.fullmatch(piece) for piece in above)
    return is_letter and is_label and all(map(_takes_argument, head[:-1]))


def _takes_argument(piece: str) -> bool:
    return piece in _ACCENTS or bool(_FONT.fullmatch(piece))


def in_bold(name: str) -> str:
    """The name with its first letter in bold, so that accents and subscripts stay light."""
    for piece in PIECE.finditer(name):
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
