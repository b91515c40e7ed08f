"""Terms and statements as LaTeX, and as Unicode text for the terminal."""

from derive.language.printing.declaring import declarations, definition, shown_parts
from derive.language.printing.names import text_name
from derive.language.printing.plain import text
from derive.language.printing.printer import Wrap
from derive.language.printing.renaming import Notation
from derive.language.printing.tex import LATEX_SIGNS, aligned, latex, latex_prose

__all__ = [
    "LATEX_SIGNS",
    "Notation",
    "Wrap",
    "aligned",
    "declarations",
    "definition",
    "latex",
    "latex_prose",
    "shown_parts",
    "text",
    "text_name",
]
