"""The sentences and displays of an exported result, which LaTeX and Markdown share."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from derive import language as L
from derive.language import Chain, Statement, joint
from derive.language.printing import Notation, declarations, definition, latex
from derive.language.printing.tex import LatexPrinter
from derive.reader.formula.parsing.vocabulary import GREEK
from derive.reader.tokens import commands
from verify.export import lines
from verify.export.parts import JudgedChain, distinct
from verify.export.results import ExportedResult
from verify.reports.terminal import counted

_SIGN_WIDTH = 1.4
_PORTABLE = GREEK | commands(
    "top intercal dagger star ast prime perp times cdot circ otimes odot pm le leq ge geq ne neq prec succ"
    " preceq succeq sim approx equiv in to mid infty dots ldots cdots sum prod nabla partial frac tfrac sqrt"
    " det log ln exp min max lim left right langle rangle lvert rvert lVert rVert vert Vert hat widehat tilde"
    " widetilde bar overline vec dot mathbf boldsymbol mathrm mathsf mathbb mathcal operatorname text quad"
)
_SPECIAL = {  # their letters also name other things
    L.Gamma: r"\Gamma is the gamma function",
    L.BetaFunction: "B is the beta function",
    L.NormalCdf: r"\Phi is the standard normal distribution function",
}
_WORDS = re.compile(r"\\text\{( [a-z. ]+|[a-z ]+ )\}")


@dataclass(frozen=True)
class Typesetter:
    """Writes in one notation, for a column that is `width` ems wide."""

    notation: Notation
    width: float

    def formula(self, result: ExportedResult) -> str:
        """The result's formula, with its open provisos so that they cannot be quoted apart."""
        formula = r", \quad ".join(latex(part.chain.result, self.notation) for part in result.shown)
        return with_provisos(formula, [latex(proviso, self.notation) for proviso in result.provided])

    def hypotheses(self, result: ExportedResult) -> str:
        given = self._listed(_worth_saying(result.given))
        provisos = result.provided and f"provided that {self._listed(result.provided)}"
        return ", ".join(words for words in (given, provisos) if words) or "the shapes fit"

    def definitions(self, result: ExportedResult) -> str:
        events = {each.of: each for each in result.statements if isinstance(each, L.IsEvent)}
        named = [
            _in_prose(
                latex(events[part], self.notation) if part in events else definition(part, self.notation)
            )
            for part in result.named
        ]
        return _joined([*self._laws(result.statements), *named])

    def setting(self, result: ExportedResult) -> str:
        """The sentence about its abstract laws, which no `verify:` statement can introduce."""
        laws = self._laws(result.statements)
        return f"Here {_joined(laws)}." if laws else ""

    def _laws(self, statements: Sequence[Statement]) -> list[str]:
        tables = [symbol for symbol in L.free_symbols(*statements) if joint.is_table(symbol)]
        names = [f"${self.notation.spell(name)}$" for name in sorted({*map(joint.law_name, tables)})]
        summed = {name for table in tables for name in joint.summed_variables(table)}
        indices = (part for each in statements for part in each.parts if isinstance(part, L.Index))
        sizes = {index.name: index.size for index in indices if index.name in summed}
        sizes = {name: size for name, size in sizes.items() if "#" not in latex(size)}  # the text gave none
        kind = "are probability distributions" if names[1:] else "is a probability distribution"
        return [f"{_joined(names)} {kind}"] * bool(names) + [
            f"${self.notation.spell(name)}$ takes ${latex(size, self.notation)}$ values"
            for name, size in sizes.items()
        ]

    def statements(self, part: JudgedChain) -> tuple[str, ...]:
        """The `verify:` statements under which the chain reads back as it was proved."""
        kinds = {
            type(each) for claim in part.claims for s in (claim.written, *claim.given) for each in s.parts
        }
        special = (sentence for kind, sentence in _SPECIAL.items() if kind in kinds)
        return ("reset", *special, *declarations(*part.claims, notation=self.notation))

    def caveat(self, statements: Sequence[Statement]) -> str:
        said = self._listed(_worth_saying(statements))
        return said and f"This holds provided that {said}."

    def reason(self, words: str, result: ExportedResult, prose: Callable[[str], str]) -> str:
        """A document's reason has formulas between dollars. It is left out if one may not compile."""
        pieces = words.split("$") if result.is_labelled else [words]
        if not all(map(_is_portable, pieces[1::2])):
            return ""
        return "".join(
            rf"\({self.notation.spell(piece)}\)" if position % 2 else prose(piece)
            for position, piece in enumerate(pieces)
        )

    def rows(self, chain: Chain, reason: Callable[[str], str]) -> str:
        """The body of an alignment. A long first side stands on a line of its own."""
        printer = LatexPrinter(self.notation)
        start = printer.side(chain.start, chain.end)
        signs, sides = zip(*(printer.continuation(step.relation) for step in chain.steps), strict=True)
        room = self.width - _SIGN_WIDTH
        widest = max(map(lines.width, sides))
        is_beside = lines.width(start) + widest <= room or lines.width(start) < room / 6
        room -= lines.width(start) if is_beside else 1
        rows = [] if is_beside else [f"&{_continued(start, self.width)}"]
        for step, sign, side in zip(chain.steps, signs, sides, strict=True):
            lead = f"{start}\n  &" if not rows else "  &" if is_beside else r"  &\quad "
            remark = f" {reason(step.reason)}".rstrip()
            rows.append(f"{lead}{sign} {_continued(side, room)}{remark}")
        return " \\\\\n".join(rows)

    def account(self, result: ExportedResult) -> str:
        """How the result was verified."""
        judgements = [judgement for part in result.parts for judgement in part.judgements]
        used = _worth_saying(dict.fromkeys(each for judgement in judgements for each in judgement.uses))
        provisos = distinct(p for part in result.parts for p in part.provided if p not in result.provided)
        examples = counted(min(judgement.examples for judgement in judgements), "example")
        sentences = [
            f"Proved in {counted(len(judgements), 'step')}, each also tested on at least {examples}.",
            f"The proofs use that {self._listed(used)}." if used else "The proofs use no hypothesis.",
            f"Some steps also need that {self._listed(provisos)}." if provisos and result.numbered else "",
        ]
        return " ".join(filter(None, sentences))

    def _listed(self, statements: Sequence[Statement]) -> str:
        return _joined([_in_prose(latex(statement, self.notation)) for statement in statements])


METHOD = (
    "The results below were verified with derive-verify. Each step of each derivation was proved for all"
    " dimensions: a prover found a certificate, and a separate kernel checked it. Independently, each step"
    " was evaluated on generated examples that meet its hypotheses."
)


def with_provisos(formula: str, provisos: Sequence[str]) -> str:
    return formula + (r" \quad \text{provided } " + r",\ ".join(provisos) if provisos else "")


def _is_portable(formula: str) -> bool:
    """Whether it needs no macro or package of the document that it comes from."""
    tokens = re.findall(r"\\[A-Za-z]+|\\?.", formula)
    pairs = (("{", "}"), (r"\left", r"\right"))
    is_known = all(token in _PORTABLE or re.fullmatch(r"[^\\%#&]|\\[ ,;!|{}]", token) for token in tokens)
    return is_known and formula.isascii() and all(tokens.count(a) == tokens.count(b) for a, b in pairs)


def _worth_saying(statements: Iterable[Statement]) -> list[Statement]:
    """Drop "x is random" if a stated moment of x implies it."""
    said = list(filterfalse(joint.is_about_widths, statements))
    implied = L.random_symbols(tuple(each for each in said if type(each) is not L.Random))
    return [each for each in said if not (type(each) is L.Random and each.of in implied)]


def _continued(formula: str, room: float) -> str:
    return " \\\\\n  &\\qquad ".join(lines.broken(formula, room))


def _in_prose(statement: str) -> str:
    """The mathematics between dollars and the words outside, so that a line can break in them."""
    pieces: Iterator[tuple[int, str]] = enumerate(_WORDS.split(statement))
    return "".join(piece if position % 2 else f"${piece}$" for position, piece in pieces if piece)


def _joined(items: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
