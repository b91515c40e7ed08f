"""Unicode text on one line, for the terminal: (XᵀX)⁻¹Xᵀy."""

from __future__ import annotations

import re
from collections.abc import Sequence

from derive.language import Node, Precedence, Term
from derive.language.laws import Distribution
from derive.language.node import as_text
from derive.language.operator import Spelling
from derive.language.printing.names import lowered, raised, text_name
from derive.language.printing.printer import Printer, Wrap

# A word, or a script that Unicode cannot shrink, needs a space to show where it ends.
_ENDS_OPEN = re.compile(r"[_^][^\s()\[\]‖]*$|√.$")
_PLAIN_SUBSCRIPT = re.compile(r"_([^\s()\[\]‖|⟩]+|\([^()]*\))$")
_STARTS_WITH_WORD = re.compile(r"[A-Za-z]{2}|E[\[_]|[∑∏∇∂]")


class TextPrinter(Printer):
    fraction_level = Precedence.SLASH

    def spelt(self, spelling: Spelling | Distribution) -> str:
        return spelling.text

    def name(self, name: str, *, is_array: bool = False) -> str:
        return text_name(name)

    def above(self, base: str, script: str) -> str:
        # ‖v‖²_A, since the square of ‖v‖_A² would seem to be the weight's.
        subscript = _PLAIN_SUBSCRIPT.search(base)
        cut = subscript.start() if subscript else len(base)
        return base[:cut] + raised(script) + base[cut:]

    def below(self, base: str, script: str) -> str:
        return base + lowered(script)

    def fenced(self, left: str, inside: str, right: str) -> str:
        return left + inside + right

    def fraction(self, numerator: Term, denominator: Term) -> str:
        is_signed = self.level(numerator) == Precedence.SIGNED
        top = self.term(numerator, Precedence.SIGNED if is_signed else Precedence.PRODUCT)
        return f"{top}{' / ' if _ENDS_OPEN.search(top) else '/'}{self.term(denominator, Precedence.FACTOR)}"

    def juxtapose(self, left: str, right: str) -> str:
        if right[:1].isdecimal():
            return f"{left}·{right}"
        is_spaced = left.endswith("]") or _ENDS_OPEN.search(left) or _STARTS_WITH_WORD.match(right)
        return f"{left} {right}" if is_spaced else left + right

    def root(self, of: Term) -> str:
        printed = self.term(of)
        return f"√({printed})" if len(printed) > 1 else f"√{printed}"

    def derivative(self, body: str, variable: str) -> str:
        return f"(∂{body}/∂{variable})"

    def binomial(self, top: str, bottom: str) -> str:
        return f"C({top}, {bottom})"

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        return "[" + "; ".join(map(", ".join, rows)) + "]"

    def ranging(self, operator: str, index: str, size: str) -> str:
        return self.below(operator, index)


def text(node: Node, *, wrap: Wrap | None = None) -> str:
    """`wrap(term, printed)` may replace what is printed for each subterm, say to colour it."""
    return TextPrinter(wrap).node(node)


as_text.register(Node, text)
