"""The sentences and displays of an exported result, which LaTeX and Markdown share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from derive import language as L
from derive.language import Chain, Statement
from derive.language.printing import LATEX_SIGNS, Notation, declarations, definition, latex
from derive.language.printing.tex import LatexPrinter
from verify.export import lines
from verify.export.results import Part, Result
from verify.reports.terminal import counted

_SIGN_WIDTH = 1.4
_WORDS = re.compile(r"\\text\{( [a-z. ]+|[a-z ]+ )\}")


@dataclass(frozen=True)
class Author:
    """Writes in one notation, for a column that is `width` ems wide."""

    notation: Notation
    width: float

    def formula(self, result: Result) -> str:
        """An open proviso is part of the formula, so that it cannot be left behind."""
        part = result.parts[-1]
        formula = latex(part.chain.result, self.notation)
        provisos = r",\ ".join(latex(proviso, self.notation) for proviso in part.provided)
        return rf"{formula} \quad \text{{provided }} {provisos}" if provisos else formula

    def hypotheses(self, part: Part) -> str:
        given = self._listed(_worth_saying(part.chain.given))
        provisos = part.provided and f"provided that {self._listed(part.provided)}"
        return ", ".join(words for words in (given, provisos) if words) or "the shapes fit"

    def definitions(self, result: Result) -> str:
        return _joined([_in_prose(definition(part, self.notation)) for part in result.named])

    def statements(self, part: Part) -> tuple[str, ...]:
        """Under these the chain reads back as it was proved."""
        return ("reset", *declarations(*part.claims, notation=self.notation))

    def caveat(self, statements: Sequence[Statement]) -> str:
        return f"This holds provided that {self._listed(_worth_saying(statements))}."

    def rows(self, chain: Chain, reason: Callable[[str], str]) -> str:
        """The body of an alignment. A long first side stands on a line of its own."""
        printer = LatexPrinter(self.notation)
        start = printer.side(chain.start, chain.end)
        sides = [printer.side(step.relation.rhs, step.relation.lhs) for step in chain.steps]
        room = self.width - _SIGN_WIDTH
        widest = max(map(lines.width, sides))
        is_beside = lines.width(start) + widest <= room or lines.width(start) < room / 6
        room -= lines.width(start) if is_beside else 1
        rows = [] if is_beside else [f"&{_continued(start, self.width)}"]
        for step, side in zip(chain.steps, sides, strict=True):
            lead = f"{start}\n  &" if not rows else "  &" if is_beside else r"  &\quad "
            remark = f" {reason(step.reason)}" if step.reason else ""
            rows.append(f"{lead}{LATEX_SIGNS[step.relation.sign]} {_continued(side, room)}{remark}")
        return " \\\\\n".join(rows)

    def account(self, result: Result) -> str:
        """How the result was verified."""
        judgements = [judgement for part in result.parts for judgement in part.judgements]
        used = _worth_saying(dict.fromkeys(each for judgement in judgements for each in judgement.uses))
        provisos = list(dict.fromkeys(proviso for part in result.parts for proviso in part.provided))
        examples = counted(min(judgement.examples for judgement in judgements), "example")
        sentences = [
            f"Proved in {counted(len(judgements), 'step')}, each also tested on at least {examples}.",
            f"The proofs use that {self._listed(used)}." if used else "The proofs use no hypothesis.",
            f"They hold provided that {self._listed(provisos)}." if provisos else "",
        ]
        return " ".join(filter(None, sentences))

    def _listed(self, statements: Sequence[Statement]) -> str:
        return _joined([_in_prose(latex(statement, self.notation)) for statement in statements])


METHOD = (
    "The results below were verified with derive-verify. Each step of each derivation was proved for all"
    " dimensions: a prover found a certificate, and a separate kernel checked it. Independently, each step"
    " was evaluated on generated examples that meet its hypotheses."
)


def _worth_saying(statements: Iterable[Statement]) -> list[Statement]:
    """That a symbol is random goes without saying once one of its moments is stated."""
    said = list(statements)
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
