"""Unicode mathematics, spelled as LaTeX."""

import re
import unicodedata

from derive.session import cached

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿᵀ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙₚₜₓ"
_ACCENTS = {
    "\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar", "\u0307": r"\dot",
    "\u20d7": r"\vec",
}  # fmt: skip
# What is translated as one piece: a run of raised or lowered characters, an accented letter, or any other.
CLUSTER = rf"[{_SUPERSCRIPTS}]+|[{_SUBSCRIPTS}]+|\w[{''.join(_ACCENTS)}]|[^\x00-\x7f]"

_SIGNS = {
    "−": "-", "–": "-", "∗": "*", "′": "'", "’": "'", "∣": "|", "∕": "/", "×": r"\times", "·": r"\cdot",
    "⋅": r"\cdot", "∘": r"\circ", "⊙": r"\odot", "⊗": r"\otimes", "⊤": r"\top", "⊺": r"\top", "†": r"\dagger",
    "⋆": r"\star", "‖": r"\|", "∥": r"\|", "⟨": r"\langle", "⟩": r"\rangle", "∑": r"\sum", "∏": r"\prod",
    "∫": r"\int", "√": r"\sqrt", "∇": r"\nabla", "∂": r"\partial", "∞": r"\infty", "±": r"\pm", "…": r"\dots",
    "⋯": r"\cdots", "≤": r"\le", "⩽": r"\le", "≥": r"\ge", "⩾": r"\ge", "≠": r"\neq", "≈": r"\approx",
    "∝": r"\propto", "≡": r"\equiv", "≔": r"\coloneqq", "≕": r"\eqqcolon", "≜": r"\triangleq",
    "≝": r"\triangleq", "≻": r"\succ", "≺": r"\prec", "⪰": r"\succeq", "≽": r"\succeq", "⪯": r"\preceq",
    "≼": r"\preceq", "∼": r"\sim", "∈": r"\in", "∀": r"\forall", "⊥": r"\perp", "→": r"\to",
    "⇒": r"\Rightarrow", "⟹": r"\Rightarrow", "⇔": r"\Leftrightarrow", "⟺": r"\Leftrightarrow",
    "∴": r"\therefore", "ℓ": r"\ell", "½": r"\frac{1}{2}", "µ": r"\mu", "∆": r"\Delta", "ε": r"\varepsilon",
    "ϵ": r"\epsilon", "φ": r"\varphi", "ϕ": r"\phi", "ϑ": r"\vartheta", "λ": r"\lambda", "Λ": r"\Lambda",
}  # fmt: skip
_FONTS = {"DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "BOLD": r"\boldsymbol"}


@cached(maxsize=1024)
def to_latex(cluster: str) -> str:
    """The LaTeX for one match of `CLUSTER`, or the same characters if they are not mathematics."""
    if cluster in _SIGNS:
        return _SIGNS[cluster]
    if cluster[0] in _SUPERSCRIPTS + _SUBSCRIPTS:
        inside = unicodedata.normalize("NFKC", cluster.replace("ᵀ", r"\top ")).replace("−", "-").strip()
        return f"{'^' if cluster[0] in _SUPERSCRIPTS else '_'}{{{inside}}}"
    letter, *marks = list(unicodedata.normalize("NFD", cluster))
    if len(marks) == 1 and marks[0] in _ACCENTS:
        return f"{_ACCENTS[marks[0]]}{{{to_latex(letter)}}}"
    if marks:
        return cluster
    name = unicodedata.name(letter, "")
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", name):
        return "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize())
    if unicodedata.decomposition(letter).startswith("<font>"):
        plain = to_latex(unicodedata.normalize("NFKC", letter))
        font = next((command for word, command in _FONTS.items() if word in name), None)
        return f"{font}{{{plain}}}" if font else plain
    return cluster
