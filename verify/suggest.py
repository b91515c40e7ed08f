"""Drafting the statements of a document, from its prose and from what its formulas need."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from derive.reader.document import load
from derive.reader.formula import FormulaError, Origin, Scope
from derive.reader.outline import Note, Prose
from derive.reader.passages import Event, Passage, events
from derive.reader.phrases import Remark, formula_remarks, remarks
from derive.reader.sizes import Needs, Size, Sizes
from derive.reader.steps import Role, Step, Walk
from derive.reader.tokens import spell, tokenize

Shape = tuple[str, str]

_REALS = re.compile(r".*R\}?(?:\^\{?(.+?)(?:\\times(.+?))?\}?)?")
_PLAIN_SIZE = re.compile(r"\d+|\\?[A-Za-z]+(_\w|_\{\w+\})?([+-]\w)?")
_LONE_MOMENT = re.compile(r"(?:\bE|[Vv]ar|[Cc]ov)\}?\s*(?:\\left)?[(\[]([^()\[\]]+?)(?:\\right)?[)\]]")
_NOISE = re.compile(r"[^_^]*\\((var)?epsilon|xi)\b")
_MOST_DOUBTED_SHAPES = 40


def suggest(path: str, *, given: Sequence[str] = (), macros: Sequence[str] = (), text: str | None = None) -> str:
    """Comments to paste into the document or to pass as `--given`. Raises `DocumentError`."""
    document = load(path, given=given, macros=macros, text=text)
    happenings = events(document.blocks, path, given)
    said = [remark for block in document.blocks if isinstance(block, Prose) for remark in remarks(block.text)]
    draft = Draft(happenings, list(dict.fromkeys([*said, *_displayed(happenings)])))
    lines = [line for title, statements in draft.sections.items() if statements for line in (title, *statements)]
    comment = "<!-- {} -->\n" if document.is_markdown else "% {}\n"
    return "".join(map(comment.format, lines or ["There is nothing to add."]))


def _displayed(happenings: Sequence[Event]) -> Iterator[Remark]:
    """Shapes and laws that stand in displays."""
    for chain in (event.chain for event in happenings if isinstance(event, Passage)):
        for sign, lhs, rhs in zip(chain.signs, chain.sides, chain.sides[1:], strict=False):
            if sign.text in (r"\in", r"\sim"):
                subject = chain.sides[0] if sign.text == r"\in" else lhs
                yield from formula_remarks(f"{spell(subject)} {sign.text} {spell(rhs)}")


class Draft:
    """Each statement is tried on top of those before it, and is left out if it cannot be read or does not fit."""

    def __init__(self, happenings: Sequence[Event], said: Sequence[Remark]) -> None:
        self.sections: dict[str, list[str]] = {}
        self._scope = Scope()
        self._steps = [step for step in Walk(happenings).steps if step.link.lhs and step.link.rhs]
        self._names = [self._mentions(step) for step in self._steps]
        self._used = {name for names in self._names for name in names}
        # What the author has stated already is neither repeated nor bound anew.
        self._settled = {
            name
            for note in happenings
            if isinstance(note, Note)
            for name in self._scope.mentions(tokenize(re.split(r"\\in\b|:=|>", spell(note.tokens))[0]))
        }
        early, displayed = self._displayed_definitions()
        inline = {name: text for remark in said for name, text in self._inline_definition(remark.text)}
        inline = {name: text for name, text in inline.items() if name not in displayed}
        defined = {*inline, *displayed}

        written = self._written_shapes(said)
        shapes = self._fit(written, [*inline.values()])
        for name, (symbol, shape) in shapes.items():
            if name in written:
                self._add("Shapes that the text gives.", _declaration(symbol, shape))
        for name, (symbol, shape) in shapes.items():
            if name not in written and name not in defined:
                self._add("Shapes that the formulas need. Check which sizes are equal.", _declaration(symbol, shape))
        known = {name: shape for name, (_, shape) in shapes.items()}
        facts = [fact for remark in said if (fact := self._fact(remark, known, defined))]
        waiting = [fact for fact in facts if not self._add("What the text assumes.", fact)]
        for symbol in self._random(shapes, defined, facts):
            self._add("Guessed from the expectations.", f"{symbol} is random")
        self._define([*inline.values(), *early])
        for fact in waiting:
            self._add("What the text assumes of defined symbols.", fact)

    def _mentions(self, step: Step) -> tuple[str, ...]:
        return (*step.scope.mentions(step.link.lhs), *step.scope.mentions(step.link.rhs))

    def _name(self, symbol: str) -> str | None:
        target = Scope().target(tokenize(symbol))
        return target.name if target else None

    def _add(self, title: str, statement: str) -> bool:
        """Add the statement if it can be read, and all its symbols are known."""
        tokens = tokenize(statement)
        try:
            scope = self._scope.state(tokens, Origin(statement, None))
        except FormulaError:
            return False
        is_binding = re.search(r"\\in\b|:=", statement)
        if not is_binding and len(scope.statements) == len(self._scope.statements):
            return False
        self._scope = scope
        self.sections.setdefault(title, []).append(f"verify: {statement}")
        return True

    def _displayed_definitions(self) -> tuple[list[str], set[str]]:
        """Those that come after their symbol's first use, and the names that any display defines."""
        early: list[str] = []
        seen: set[str] = set()
        defined: set[str] = set()
        for step, names in zip(self._steps, self._names, strict=True):
            target = step.scope.target(step.link.lhs) if step.role is Role.ASSUMED else None
            if target and target.name not in defined:
                defined.add(target.name)
                if target.name in seen and target.name not in self._settled:
                    early.append(f"{spell(step.link.lhs)} := {spell(step.link.rhs)}")
            seen.update(names)
        return early, defined

    def _inline_definition(self, formula: str) -> Iterator[tuple[str, str]]:
        lhs, equals, rhs = formula.partition("=")
        lhs = lhs.rstrip(": ")
        name, body = self._name(lhs) if equals else None, Scope().mentions(tokenize(rhs))
        if name and name in self._used and name not in self._settled and body and name not in body:
            yield name, f"{lhs} := {rhs.strip()}"

    def _written_shapes(self, said: Sequence[Remark]) -> dict[str, tuple[str, Shape]]:
        written: dict[str, tuple[str, Shape]] = {}
        for remark in said:
            name = self._name(remark.subject) if r"\in" in remark.text else None
            match = _REALS.fullmatch(remark.text.rpartition(r"\in ")[2].replace(" ", ""))
            if name and match and name in self._used and name not in self._settled:
                shape = (match[1] or "1", match[2] or "1")
                if all(_PLAIN_SIZE.fullmatch(size) and size != r"\infty" for size in shape):
                    written.setdefault(name, (remark.subject, shape))
        return written

    def _needs(self, definitions: Sequence[str]) -> Iterator[dict[str, tuple[Size, Size]]]:
        """For each step, the most general shapes of its undeclared symbols."""
        links = [(step.scope, step.link) for step in self._steps]
        for definition in definitions:
            lhs, _, rhs = definition.partition(":=")
            links.append((Scope(), self._steps[0].link._replace(lhs=tokenize(lhs), sign="=", rhs=tokenize(rhs))))
        for number, (scope, link) in enumerate(links):
            with suppress(FormulaError):
                reading = scope.read(link)[0]
                texts = [spell([*link.lhs, *link.rhs]), *(origin.text for origin in reading.declarations)]
                own = re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", " ".join(texts))
                shapes = {symbol: shape.split("×") for symbol, shape in reading.inferred.items()}
                if reading.claim and all(len(shape) == 2 for shape in shapes.values()):
                    yield {
                        symbol: (_size(rows, own, number), _size(columns, own, number))
                        for symbol, (rows, columns) in shapes.items()
                    }

    def _fit(self, written: dict[str, tuple[str, Shape]], definitions: Sequence[str]) -> dict[str, tuple[str, Shape]]:
        """Shapes for the whole document. One that the text gives is dropped if several steps contradict it."""
        spellings = {name: symbol for name, (symbol, _) in written.items()}
        needs: list[Needs] = []
        for each in self._needs(definitions):
            names = {symbol: self._name(symbol) for symbol in each if not re.search(r"(?<![{^])\(", symbol)}
            needs.append({spellings.setdefault(name, symbol): each[symbol] for symbol, name in names.items() if name})

        def sizes_without(dropped: str | None) -> Sizes:
            return Sizes([*({symbol: shape} for name, (symbol, shape) in written.items() if name != dropped), *needs])

        sizes = sizes_without(None)
        for name in [*written][:_MOST_DOUBTED_SHAPES] if len(sizes.conflicts) > 1 else []:
            if len((others := sizes_without(name)).conflicts) < len(sizes.conflicts) - 1:
                sizes = others
                del written[name]
        shapes = sizes.shapes([*self._used, *(size for _, shape in written.values() for size in shape)])
        given = [symbol for symbol, _ in written.values()]
        for conflict in sizes.conflicts:
            # A symbol is probably bound anew there. While one stays undeclared, the step raises no alarm.
            if all(symbol in shapes for symbol in conflict) and (guessed := [s for s in conflict if s not in given]):
                del shapes[min(guessed, key=sizes.uses.__getitem__)]
        dimensions = {size for shape in shapes.values() for size in shape}
        return {
            name: (symbol, shapes[symbol])
            for name, symbol in spellings.items()
            if symbol in shapes and symbol not in dimensions
        }

    def _fact(self, remark: Remark, shapes: dict[str, Shape], defined: set[str]) -> str | None:
        symbol, text = remark.subject, remark.text
        if not symbol:
            is_definition = "=" in text and self._name(text.partition("=")[0].rstrip(": "))
            names = Scope().mentions(tokenize(re.split(r" is |[=<>]|\\sim|\\[gn]eq?\b", text)[0]))
            is_new = any(name in self._used and name not in self._settled for name in names)
            return text if is_new and not is_definition else None
        if (shape := shapes.get(self._name(symbol) or "")) is None or "1" in shape:
            return None
        rows, columns = shape
        return {
            "orthogonal": f"{symbol} is orthogonal" if rows == columns else rf"{symbol}^\top {symbol} = I",
            "full rank": rf"\operatorname{{rank}}({symbol}) = {columns}",
            "full row rank": rf"\operatorname{{rank}}({symbol}) = {rows}",
        }.get(text)

    def _random(self, shapes: dict[str, tuple[str, Shape]], defined: set[str], facts: Sequence[str]) -> list[str]:
        """Symbols that stand alone under an expectation, and those that are named like noise."""
        sides = " ".join(spell(side) for step in self._steps for side in (step.link.lhs, step.link.rhs))
        alone = [self._name(symbol) for symbol in dict.fromkeys(_LONE_MOMENT.findall(sides))]
        has_moments = bool(re.search(r"\{(E|[Vv]ar|[Cc]ov)\}|\bE\[", sides))
        return [
            symbol
            for name, (symbol, _) in shapes.items()
            if has_moments
            and (name in alone or _NOISE.match(symbol))
            and name not in defined
            and f"{symbol} is random" not in facts
        ]

    def _define(self, definitions: Sequence[str]) -> None:
        """Add each definition after those that it uses."""
        waiting = {self._name(text.partition(":=")[0]): text for text in definitions}
        while waiting:
            uses = {name: Scope().mentions(tokenize(text.partition(":=")[2])) for name, text in waiting.items()}
            ready = [name for name in waiting if not any(other in waiting for other in uses[name])]
            for name in ready:
                self._add("Definitions that stand in the prose, or after their first use.", waiting.pop(name))
            waiting = waiting if ready else {}


def _size(name: str, own: Sequence[str], step: int) -> Size:
    return name if name.isdigit() or name in own else (step, name)


def _declaration(symbol: str, shape: Shape) -> str:
    rows, columns = shape
    exponent = rf"^{{{rows} \times {columns}}}" if columns != "1" else "" if rows == "1" else f"^{{{rows}}}"
    return rf"{symbol} \in \mathbb{{R}}{exponent}"
