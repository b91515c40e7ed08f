"""Drafting the statements of a document, from its prose and from what its formulas need."""

import re
from collections.abc import Iterator, Sequence

from derive.reader.formats.outline import Block, Heading, Note, Prose
from derive.reader.formula import FormulaError, Link, Origin, Scope
from derive.reader.roles.passages import Event, Passage
from derive.reader.roles.steps import Role, Step
from derive.reader.roles.symbols import mentions
from derive.reader.roles.walk import Walk
from derive.reader.suggesting.phrases import Remark, factor_remarks, formula_remarks, remarks
from derive.reader.suggesting.shapes import Needs, Shape, declaration, fit, name_of, needs_of
from derive.reader.tokens import spell, tokenize

_WRITTEN = "Shapes that the text gives."
_INFERRED = "Shapes that the formulas need. Check which sizes are equal."
_ASSUMED = "What the text seems to assume."
_RANDOM = "Guessed from the expectations."
_DEFINED = "Definitions that stand in the prose or after their first use, and those that they need."

_REALS = re.compile(r".*R\}?(?:\^\{?(.+?)(?:\\times(.+?))?\}?)?")
_PLAIN_SIZE = re.compile(r"\d+|(?!\\infty)\\?[A-Za-z]+(_\w|_\{\w+\})?([+-]\w)?")
_MOMENT = r"(?:\{(?:E|[Vv]ar|[Cc]ov)\}|\b(?:E|[Vv]ar|[Cc]ov)(?=[(\[]))"
_LONE_MOMENT = re.compile(rf"{_MOMENT}\s*(?:\\left)?[(\[]([^()\[\]]+?)(?:\\right)?[)\]]")
_NOISE = re.compile(r"[^_^]*\\((var)?epsilon|xi)(?![a-z])")
_SUM = re.compile(r"\\sum(?:\\limits)?_\{([a-z]) ?= ?1\}\^\{?([A-Za-z])\b")
_ENTRY = r"((?:\\(?:hat|tilde|mathbf|boldsymbol|bm) ?\{\\?[a-z]+\}|(?:\\hat ?)?(?:\\[a-z]+|[a-z])))"
_ENTRY += r"_\{?%s\b(\}?\^\S{0,9}(?:T|top))?"
_RELATION = re.compile(r" is | are |:?=|[<>]|\\(?:sim|in|[gn]eq?|succ|succeq)(?![a-z])")
_SQUARE = re.compile(r"^square$| is (?!random)|\\succ")
_NO_SYMBOL = re.compile(r"[ij]|[I1](_.*)?|\\mathcal\{N\}")
# An estimate or a named quantity. Declared with no definition, it would be free, and true steps would fail.
_DERIVED = re.compile(r"\\(wide)?(hat|tilde)|\\bar|\\overline|\\mathrm|\*|\\star|[_^]\{[A-Za-z]{2,}\}")


def _names(formula: str) -> list[str]:
    return [name for name in Scope().mentions(tokenize(formula)) if not _NO_SYMBOL.fullmatch(name)]


def _subject(statement: str) -> str:
    return _RELATION.split(statement)[0].strip()


def _needs_and_gives(statement: str) -> tuple[list[str], list[str]]:
    """The names that must be known before a statement, and those that are known after it."""
    subject, *rest = (_names(part) for part in _RELATION.split(statement, maxsplit=1))
    value = rest[0] if rest and re.search(r"=|\\sim", statement) else []
    if ":=" in statement:
        return [name for name in value if name not in subject[1:]], subject[:1]
    if re.search(r"\\in\b", statement):
        return [], subject[:1]
    is_bound = re.search(r">|\\[gn]eq?\b", statement)  # which declares a scalar
    return value if is_bound else [*subject, *value], subject


class Draft:
    """`sections` holds the statements under titles. Each was read on top of those before it."""

    def __init__(self, blocks: Sequence[Block], events: Sequence[Event]) -> None:
        self.sections: dict[str, list[str]] = {}
        self.undefined: list[str] = []  # symbols whose definition was not found
        self._scope = Scope()
        self._spellings: dict[str, str] = {}
        self._steps = [step for step in Walk(events).steps if step.link.lhs and step.link.rhs]
        self._sides = [spell(side) for step in self._steps for side in (step.link.lhs, step.link.rhs)]
        self._used = dict.fromkeys(name for step in self._steps for name in _mentions(step))
        self._has_moments = any(re.search(_MOMENT, side) for side in self._sides)
        # What the author has stated already is neither repeated nor bound anew.
        notes = [spell(event.tokens) for event in events if isinstance(event, Note)]
        self._settled = {name for note in notes for name in _names(_subject(note))}
        self._known = set(self._settled)

        prose = [block.text for block in blocks if isinstance(block, Prose)]
        said = [*(remark for text in prose for remark in remarks(text)), *_displayed_remarks(events)]
        displayed, wanted = self._displayed_definitions(events)
        inline = self._inline_definitions(said)
        definitions = displayed | inline
        said += factor_remarks(" ".join(prose), [*definitions.values()])

        shapes = self._declare(said, [*inline.values()], definitions)
        facts = [*dict.fromkeys(filter(None, (self._fact(remark, shapes) for remark in said)))]
        waiting = [fact for fact in facts if not self._add(_ASSUMED, fact)]
        self._guess_random(shapes, facts)
        for name in (*inline, *wanted):
            self._define(name, definitions)
        for fact in waiting:
            self._add("What it seems to assume of defined symbols.", fact)

    def _add(self, title: str, statement: str) -> bool:
        """Add the statement if it can be read, and speaks only of known symbols."""
        needed, introduced = _needs_and_gives(statement)
        if not self._known.issuperset(set(needed) - {"N"}):  # as in N(0, I)
            return False
        try:
            self._scope = self._scope.state(tokenize(statement), Origin(statement, None))
        except FormulaError:
            return False
        self._known.update(introduced)
        self.sections.setdefault(title, []).append(statement)
        return True

    def _displayed_definitions(self, events: Sequence[Event]) -> tuple[dict[str, str], list[str]]:
        """The first definition of each name, and the names that their own section uses before it."""
        sections, section = {}, 0
        for event in events:
            section += isinstance(event, Heading)
            if isinstance(event, Passage):
                sections.update({sign.tokens[0].span.start: section for sign in event.chain.signs})
        definitions: dict[str, str] = {}
        first_use: dict[str, int | None] = {}
        early = []
        for step in self._steps:
            here = sections.get(step.span.start)
            target = step.scope.target(step.link.lhs) if step.role is Role.ASSUMED else None
            if target and target.name not in (*definitions, *self._settled):
                definitions[target.name] = f"{spell(step.link.lhs)} := {spell(step.link.rhs)}"
                if first_use.get(target.name, here) != here or not _names(spell(step.link.rhs)):
                    definitions[target.name] = ""  # it holds only in a later section, or in an example
                elif target.name in first_use:
                    early.append(target.name)
            for name in _mentions(step):
                first_use.setdefault(name, here)
        return definitions, early

    def _inline_definitions(self, said: Sequence[Remark]) -> dict[str, str]:
        found: dict[str, str] = {}
        for remark in said:
            lhs, equals, rhs = remark.text.replace(":=", "=").partition("=")
            name, body = name_of(lhs) if equals else None, _names(rhs)
            is_new = name in self._used and name not in (*self._settled, *body)
            if name and is_new and any(other in self._used for other in body):
                found.setdefault(name, f"{lhs.strip()} := {rhs.strip()}")
        return found

    def _declare(
        self, said: Sequence[Remark], inline: Sequence[str], definitions: dict[str, str]
    ) -> dict[str, Shape]:
        """Add the shapes that the text gives, and then those that the formulas need."""
        written: dict[str, Shape] = {}
        for symbol, shape in _written_shapes(said):
            if (name := name_of(symbol)) and name in self._used and name not in self._settled:
                self._spellings.setdefault(name, symbol)
                written.setdefault(name, shape)
        columns = self._summed_columns()
        needs = [*self._needs(said, inline), *({name: (size, "1")} for name, size in columns)]
        spellings, summed = self._spellings, {name for name, _ in columns}
        shapes = fit(written, needs, self._used)
        self._known.update(size for shape in shapes.values() for size in shape)
        for name, shape in shapes.items():
            if written.get(name) == shape:
                self._add(_WRITTEN, declaration(spellings[name], shape))
        for name, shape in shapes.items():
            if written.get(name) == shape or name in definitions:
                continue
            if _DERIVED.search(name) and name not in summed:
                self.undefined.append(spellings[name])
            else:
                self._add(_INFERRED, declaration(spellings[name], shape))
        if r"\sigma" not in self._known and any(r"\sigma^" in remark.text for remark in said):
            self._add(_INFERRED, r"\sigma > 0")
        return shapes

    def _needs(self, said: Sequence[Remark], inline: Sequence[str]) -> list[Needs]:
        """What each step and inline definition needs, and that a symmetric matrix and its kin are square."""
        links = [(step.scope, step.link) for step in self._steps]
        for name, _, body in (definition.partition(":=") for definition in inline):
            links.append((Scope(), Link(tokenize(name), "=", tokenize(body))))
        needs = needs_of(links, self._spellings)
        for number, remark in enumerate(said, len(links)):
            square = name_of(remark.subject or _subject(remark.text)) if _SQUARE.search(remark.text) else None
            if square and square in self._spellings:
                needs.append({square: ((number, "side"), (number, "side"))})
        return needs

    def _summed_columns(self) -> list[tuple[str, str]]:
        """A `y_i` under a sum from 1 to n is an entry of a column, unless it is transposed somewhere."""
        entries = [
            (entry[1], size, bool(entry[2]) or bool(re.match(r"\\(math|bold|bm)", entry[1])))
            for side in dict.fromkeys(self._sides)
            for index, size in dict.fromkeys(_SUM.findall(side))
            for entry in re.finditer(_ENTRY % index, side)
        ]
        vectors = {symbol for symbol, _, is_vector in entries if is_vector or symbol.upper() in self._used}
        columns = []
        for symbol, size in dict.fromkeys(entry[:2] for entry in entries if entry[0] not in vectors):
            if (name := name_of(symbol)) and name not in self._settled:
                self._spellings.setdefault(name, symbol)
                columns.append((name, size))
        return columns

    def _fact(self, remark: Remark, shapes: dict[str, Shape]) -> str | None:
        """The statement for a remark, if it says something new of a symbol that the displays use."""
        symbol, text = remark.subject, remark.text
        if not symbol:
            names = _names(_subject(text))
            is_chance = bool(re.search(rf"{_MOMENT}|\\sim|random", text))
            if (is_chance and not self._has_moments) or ("=" in text and name_of(_subject(text))):
                return None
            is_new = any(name in self._used and name not in self._settled for name in names)
            return text if is_new and not (is_chance and len(names) > 1) else None
        if (shape := shapes.get(name_of(symbol) or "")) is None or "1" in shape:
            return None
        rows, columns = shape
        symbol = self._spellings[name_of(symbol) or symbol]
        return {
            "orthogonal": f"{symbol} is orthogonal" if rows == columns else rf"{symbol}^\top {symbol} = I",
            "diagonal": f"{symbol} is diagonal",
            "full rank": rf"\operatorname{{rank}}({symbol}) = {columns}",
            "full row rank": rf"\operatorname{{rank}}({symbol}) = {rows}",
        }.get(text)

    def _guess_random(self, shapes: dict[str, Shape], facts: Sequence[str]) -> None:
        """Symbols that stand alone under an expectation, and those that are named like noise."""
        alone = {
            name_of(symbol) for side in dict.fromkeys(self._sides) for symbol in _LONE_MOMENT.findall(side)
        }
        for name in shapes if self._has_moments else ():
            statement = f"{self._spellings[name]} is random"
            if (name in alone or _NOISE.match(name)) and statement not in facts:
                self._add(_RANDOM, statement)

    def _define(self, name: str, definitions: dict[str, str], depth: int = 0) -> None:
        """Add a definition after those that it uses."""
        if depth < 20 and (definition := definitions.pop(name, None)):
            for other in _names(definition.partition(":=")[2]):
                self._define(other, definitions, depth + 1)
            self._add(_DEFINED, definition)


def _mentions(step: Step) -> list[str]:
    return mentions(step.scope, step.link.lhs, step.link.rhs)


def _displayed_remarks(events: Sequence[Event]) -> Iterator[Remark]:
    """Shapes and laws that stand in displays."""
    for chain in (event.chain for event in events if isinstance(event, Passage)):
        for index, sign in enumerate(chain.signs):
            if sign.text == r"\in" or (sign.text == r"\sim" and index == 0):
                yield from formula_remarks(
                    f"{spell(chain.sides[0])} {sign.text} {spell(chain.sides[index + 1])}"
                )


def _written_shapes(said: Sequence[Remark]) -> Iterator[tuple[str, Shape]]:
    for remark in said:
        if remark.subject and (
            match := _REALS.fullmatch(remark.text.partition(r" \in ")[2].replace(" ", ""))
        ):
            shape = (match[1] or "1", match[2] or "1")
            if all(map(_PLAIN_SIZE.fullmatch, shape)):
                yield remark.subject, shape
