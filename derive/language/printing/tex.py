"""LaTeX as a careful author would type it. It needs amsmath and amssymb only."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

import sympy

from derive import language as L
from derive.language import Node, Precedence, Term
from derive.language.laws import Distribution
from derive.language.node import as_latex
from derive.language.operator import Spelling
from derive.language.printing.printer import Printer, Wrap
from derive.language.printing.renaming import Notation

LATEX_SIGNS = {
    "=": "=", "≠": r"\neq", "≤": r"\leq", "<": "<", "≥": r"\geq", ">": ">",
    "⪯": r"\preceq", "≺": r"\prec", "⪰": r"\succeq", "≻": r"\succ",
    "~": r"\sim", "⫫": r"\perp\!\!\!\perp",
}  # fmt: skip
_FENCES = {"‖": (r"\|", r"\|"), "|": (r"\lvert ", r" \rvert"), "⟨": (r"\langle ", r" \rangle")}
_TALL = re.compile(r"\\(frac|binom|int|sum|prod|bigcup|bigcap|begin|left)(?![a-z])")
_ONE_TOKEN = re.compile(r"\\[A-Za-z]+|[A-Za-z0-9+]")
_PROSE = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {"\\": r"\(\backslash\)", "^": r"\(\wedge\)", "~": r"\(\sim\)", "\n": " ", "–": "--", "’": "'"}
    | {character: rf"\({character}\)" for character in "<>|"}
)


class LatexPrinter(Printer):
    fraction_level = Precedence.FACTOR
    spellings: ClassVar[Mapping[str, str]] = LATEX_SIGNS | {
        "−": "-", "π": r"\pi", "𝟏": r"\mathbf{1}", "×": r"\times", "∇": r"\nabla", "∣": r"\mid",
        "∪": r"\cup", "∩": r"\cap", "⋃": r"\bigcup", "⋂": r"\bigcap", "{": r"\{", "}": r"\}",
        "∝": r"\propto", "≈": r"\approx", "·": r"\cdot",
        "‖": r"\,\|\,",
        "→": r"\to", "∈": r"\in", "ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}",
        "N": r"\mathcal{N}", "∞": r"\infty", "d": r"\, \mathrm{d}",
    }  # fmt: skip

    def __init__(self, notation: Notation | None, wrap: Wrap | None = None, *, comment: bool = False) -> None:
        super().__init__(wrap)
        self.notation = notation or Notation()
        self.comment = comment

    def spelt(self, spelling: Spelling | Distribution) -> str:
        return spelling.latex

    def sign(self, sign: str) -> str:
        return self.notation.transpose if sign == "T" else super().sign(sign)

    def words(self, words: str) -> str:
        return words if self.comment else rf"\text{{{words}}}"

    def name(self, name: str, *, is_array: bool = False) -> str:
        return self.notation.spell(name, is_array=is_array)

    def above(self, base: str, script: str) -> str:
        return base + "'" if script == "'" else f"{base}^{_argument(script)}"

    def below(self, base: str, script: str) -> str:
        return f"{base}_{_argument(script)}"

    def fenced(self, left: str, inside: str, right: str) -> str:
        if not left:
            return rf"\left. {inside} \right{right}"
        left, right = _FENCES.get(left, (left, right))
        if _TALL.search(inside):
            return rf"\left{left.strip()} {inside} \right{right.strip()}"
        return left + inside + right

    def exponent(self, exponent: Term) -> str:
        # A stacked fraction is too small to read up there.
        value = L.constant_value(exponent)
        return self.term(exponent) if value is None or value.denominator == 1 else str(value)

    def fraction(self, numerator: Term, denominator: Term) -> str:
        return rf"\frac{{{self.term(numerator)}}}{{{self.term(denominator)}}}"

    def juxtapose(self, left: str, right: str) -> str:
        # Side by side, 2 and 3 would be 23, and 2 and ½ a mixed number.
        is_numeral = re.match(r"\d", right) or (re.match(r"\\frac\{\d", right) and left[-1].isdigit())
        return rf"{left} \cdot {right}" if is_numeral else f"{left} {right}"

    def root(self, of: Term) -> str:
        return rf"\sqrt{{{self.term(of)}}}"

    def derivative(self, body: str, variable: str) -> str:
        return rf"\frac{{\partial {body}}}{{\partial {variable}}}"

    def binomial(self, top: str, bottom: str) -> str:
        return rf"\binom{{{top}}}{{{bottom}}}"

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        return r"\begin{pmatrix} " + r" \\ ".join(map(" & ".join, rows)) + r" \end{pmatrix}"

    def cases(self, branches: Sequence[tuple[str, str]]) -> str:
        return r"\begin{cases} " + r" \\ ".join(map(" & ".join, branches)) + r" \end{cases}"

    def positions(self, index: L.Index) -> str:
        return rf"1 \leq {self.term(index)} \leq {self.term(index.size)}"

    def ranging(self, operator: str, index: str, size: str) -> str:
        return self.above(f"{operator}_{{{index}=1}}", size)


def _argument(script: str) -> str:
    return script if _ONE_TOKEN.fullmatch(script) else f"{{{script}}}"


def latex(
    node: Node | sympy.Basic,
    notation: Notation | None = None,
    *,
    wrap: Wrap | None = None,
    comment: bool = False,
) -> str:
    r"""For math mode, or with `comment` for a `% verify:` comment, where the words of a statement are bare.

    `wrap(term, printed)` may replace what is printed for each subterm, say to colour it.

    >>> from derive import inv, matrix
    >>> print(latex(inv(matrix("A", 2, 2).T)))
    (A^\top)^{-1}
    """
    node = node if isinstance(node, Node) else L.as_term(node)
    printer = LatexPrinter(notation, wrap, comment=comment)
    printer.notation.require_faithful(node)
    return printer.node(node)


def latex_prose(prose: str) -> str:
    """The user's words, with nothing left in them that LaTeX would act on."""
    return prose.translate(_PROSE)


def aligned(chain: L.Chain, notation: Notation | None = None, *, reasons: bool = True) -> str:
    """The chain as an `aligned` environment, a row a step."""
    printer = LatexPrinter(notation)
    printer.notation.require_faithful(*(step.relation for step in chain.steps))
    rows = []
    for step in chain.steps:
        row = "&" + " ".join(printer.continuation(step.relation))
        rows.append(rf"{row} && \text{{{latex_prose(step.reason)}}}" if reasons and step.reason else row)
    start = printer.side(chain.start, chain.end)
    return f"\\begin{{aligned}}\n{start}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"


as_latex.register(Node, latex)
as_latex.register(L.Chain, aligned)
