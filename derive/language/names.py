"""The name of a symbol, from what a user types in Python."""

import sympy

from derive.language.errors import LanguageError


def as_name(name: str) -> str:
    """A name in LaTeX. Plain words are spelt as SymPy spells them: `theta_0` is θ₀ and `betahat` is β̂."""
    if not isinstance(name, str) or not name.strip():
        raise LanguageError(f"a name is a letter, a word or LaTeX, unlike {name!r}")
    name = name.lstrip()
    is_latex = len(name) == 1 or "\\" in name or "{" in name
    spelt: str = name if is_latex else sympy.latex(sympy.Symbol(name))
    return f"\\mathrm{{{spelt}}}" if spelt.isalpha() and len(spelt) > 1 else spelt
