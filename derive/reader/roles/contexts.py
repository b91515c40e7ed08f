"""How far a supposition reaches: to the end of its theorem, example or case, or until the text turns away."""

import re
from dataclasses import dataclass

from derive.reader.formats.outline import ASIDES, CLAIMS, PROOFS

_KINDS = f"{CLAIMS}|{PROOFS}|{ASIDES}"
_MARK = re.compile(
    rf"""\\begin\{{(?P<begin>{_KINDS})\}} | \\end\{{(?P<end>{_KINDS})\}}
      | (\A|\n\n|^(?=[*_\\])) (\W|_|\\[a-z]+\{{){{0,8}}
        (?=[A-Z])(?P<label>(?i:{_KINDS})) (\ \d[\d.]*)? \ ?([.:*_}}(]|$)
      | (?P<case>\b(Case\ \(?(\d|[IVX]+\b|[ivxa-dA-D]+[.:)])|(?i:in\ the\ (first|second|third)\ case)))
      | (?i:\b(a\ contradiction|contradict(s|ing)|absurd)\b)""",
    re.VERBOSE | re.MULTILINE,
)
_DEEPEST = 20


@dataclass(eq=False)
class Context:
    """A stretch of the text. What is supposed in it holds while it is open."""

    kind: str = ""
    has_end: bool = True  # an environment has one. "**Example.**" and "Case 1" last until the next such


class Contexts:
    """Follows the prose. `open` are the contexts at this point, from the main text inwards."""

    def __init__(self) -> None:
        self.open: tuple[Context, ...] = (Context(),)
        self._claim: Context | None = None  # the theorem or exercise that a proof would take up again

    def read(self, prose: str) -> None:
        for mark in _MARK.finditer(prose):
            if mark["begin"]:
                self._enter(Context(mark["begin"]))
            elif mark["end"]:
                self._leave(mark["end"])
            elif mark["label"]:
                self.end_section()
                self._enter(Context(mark["label"].lower(), has_end=False))
            elif mark["case"]:
                self._leave("case")
                self._enter(Context("case", has_end=False))
            else:
                self.turn()

    def turn(self) -> None:
        """The text gives up what it has supposed in the innermost context."""
        *outer, innermost = self.open
        self.open = (*outer, Context(innermost.kind, innermost.has_end))

    def end_section(self) -> None:
        self.open = tuple(context for context in self.open if context.has_end)

    def _enter(self, context: Context) -> None:
        inner = [context]
        if re.fullmatch(CLAIMS, context.kind):
            self._claim = context
        elif re.fullmatch(PROOFS, context.kind) and self._claim and self._claim not in self.open:
            self._claim.kind, self._claim.has_end = context.kind, context.has_end  # they end together
            inner, self._claim = [self._claim, Context(has_end=context.has_end)], None
        self.open = (*self.open[:_DEEPEST], *inner)

    def _leave(self, kind: str) -> None:
        depths = [depth for depth, context in enumerate(self.open) if context.kind == kind]
        self.open = self.open[: max(depths, default=None)]
