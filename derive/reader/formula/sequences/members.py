"""The term for a member of a sequence: its formula at that position, or an iterate of its recurrence."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from derive import language as L
from derive.language import SCALAR, Size, Term
from derive.language.ops.recurrences import moved
from derive.language.printing import latex
from derive.reader.doubts import GAP, GUESS
from derive.reader.formula.elaboration import integers, symbols
from derive.reader.formula.elaboration.context import Context, Rule
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import ItemKind, group, leaves, letters, numeral, written
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import Syntax
from derive.reader.formula.sequences.rules import MemberPlace, SequenceRule, SequenceRules, place_of
from derive.reader.formula.typed import Typed, node, uses_of
from derive.reader.tokens import Span

_MOMENT = re.compile(r"E[(\[]|\\mathbb\{E|[Vv]ar|[Cc]ov")
_MISFIT = "the update is {}, but the start is {}"


@dataclass
class _Updating:
    """A recurrence whose updates are being read."""

    system: list[SequenceRule]
    counter: Typed
    starts: dict[SequenceRule, list[Typed]]


@dataclass
class SequenceMembers:
    """For one pass over a step. `numbered` are the names such as x_0 that the step or a statement holds."""

    rules: SequenceRules
    numbered: Sequence[Name]
    used: dict[SequenceRule, None] = field(default_factory=dict)
    _updating: list[_Updating] = field(default_factory=list)
    _known: dict[object, Typed] = field(default_factory=dict)

    def elaborate(self, context: Context, syntax: Syntax, usual: Rule) -> Typed:
        if syntax.kind != "symbol":
            return usual(context, syntax)
        if not (found := self.rules.rule_of(syntax.named)):
            return usual(context, self._at_every_time(context, self._by_one_position(context, syntax)))
        rule, place = found
        if not self._counts(context, syntax.named, rule, place):
            if place.moving:
                context.state.doubt(GAP, f"{syntax.span.text} is not read by {rule.name.latex}", syntax.span)
            return usual(context, syntax)
        self.used[rule] = None
        key = (
            rule,
            place.moving,
            place.shift,
            context.varying,
            *map(context.indices.get, letters(place.position)),
        )
        if key not in self._known or self._updating:
            self._known[key] = self._member(context, rule, place, syntax.span)
        return self._known[key].placed(syntax.span, "member")

    def _counts(self, context: Context, name: Name, rule: SequenceRule, place: MemberPlace) -> bool:
        """Whether the script is a position. The η_0 of η_t = η_0/t is a symbol of its own."""
        own = context.table.meaning(name, context.when)
        if not place.moving and not self.rules.system(rule):
            return not own.is_declared and all(name.key != other.key for other in rule.holds)
        is_other = own.definition and own is not rule.source and not own.origins[-1].is_supposed
        if is_other and place.moving and rule.letter not in place.moving:
            return False
        scripts = (Name(item) for item in place.position if item.text in letters(place.position))
        return all(
            s.key in context.indices or context.table.dimension(s, context.when).is_dimension for s in scripts
        )

    def _by_one_position(self, context: Context, syntax: Syntax) -> Syntax:
        """The inputs g_{t,t-1} of an update are a family with one index."""
        place = place_of(name := syntax.named)
        if not place or "|" not in place.key or name.above or context.table.declared(name, context.when):
            return syntax
        if all(use.key != place.key for rule in self.rules.by_key.values() for use in rule.uses):
            return syntax
        lags = numeral(place.key.partition("|")[2], syntax.span)
        return replace(
            syntax, name=replace(name, below=place.position, above=(group(lags, syntax.span, "["),))
        )

    def _at_every_time(self, context: Context, syntax: Syntax) -> Syntax:
        """In a hypothesis, the ε_t of an update stands for each of them, as ε_i does."""
        place = place_of(name := syntax.named)
        if not (place and place.moving and context.state.is_stating) or context.indices or place.position[1:]:
            return syntax
        parts = (
            part for fact in context.table.hypotheses() if fact.when == context.when for part in fact.parts
        )
        items = tuple(item for part in parts for item in part)
        inputs = {use.key for rule in self.used for use in rule.uses} - self.rules.by_key.keys()
        places = (place_of(each) for each, _ in context.lexicon.occurrences(items))
        times = [each.position[0] for each in places if each and each.key in inputs and not each.position[1:]]
        others = (item for item in leaves(items) if item.text in (place.moving, "i") and item not in times)
        if place.position[0] not in times or any(others):
            return syntax
        return replace(syntax, name=name.respelled({place.position[0]: "i"}, ItemKind.LETTER))

    def _member(self, context: Context, rule: SequenceRule, place: MemberPlace, span: Span) -> Typed:
        system, order = self.rules.system(rule), self.rules.order(rule)
        if system and not place.moving and place.shift < self._first(system) + rule.place.shift:
            return self._start(context, rule, place.shift, span)
        if updating := next((each for each in self._updating if rule in each.system), None):
            lag = rule.place.shift - place.shift
            if context.indices.get(place.moving) is not updating.counter or lag < 0:
                raise Unreadable(f"the update holds {span.text}, which is no member just before it", span)
            if lag:
                like = updating.starts[rule][0]
                return _previous(rule, lag, updating.counter, like, span)
            return self._formula(context, rule, updating.counter, span)
        value = position = integers.integer(context, context.parse(place.position))
        value = integers.shifted(position, -rule.place.shift) if rule.place.shift else position
        if order:
            return self._iterate(context, rule, value, span)
        if not place.moving:
            context.state.doubt(GUESS, f"{span.text} is taken to be {rule.name.latex} at that index", span)
        formula = self._formula(context, rule, value, span)

        def named(term: Term, at: Term) -> Term:
            return term if L.free_indices(at) else L.Defined(f"{rule.label}_{{{latex(at)}}}", term)

        return node(named, formula.shape, span, formula, position)

    def _formula(self, context: Context, rule: SequenceRule, value: Typed, span: Span) -> Typed:
        """The body, with the value for its letter."""
        # With no uses of its own, so that any use of the letter in the body is a hidden one.
        is_counter = any(value is each.counter for each in self._updating)
        bound = value if is_counter else replace(value, uses=(), letter=value.letter or rule.letter)
        outer = {f"{letter} outside": index for letter, index in context.indices.items()}
        pinned = getattr(getattr(rule.source, "definition", rule.source), "pinned", {})
        inside = Context(
            context.state, rule.when, pinned, {**outer, rule.letter: bound}, context.varying, None
        )
        body = inside.read(rule.body)
        self._beware_hidden(context, rule, body, span)
        for meaning in self._declared(context, rule):
            context.require(body, symbols.declared_shape(context, meaning)[0], symbols.MISFIT, span)
        own = (rule.source,) if isinstance(rule.source, SymbolInfo) else ()
        return replace(body, uses=tuple(dict.fromkeys((*own, *body.uses, *value.uses))))

    def _beware_hidden(self, context: Context, rule: SequenceRule, body: Typed, span: Span) -> None:
        """The body may change with the letter through a size, a definition or an equation."""
        plain = [m.name for m in body.meanings if m in context.state.plain]
        if any(m.name.key == rule.letter for m in body.meanings) or any(
            rule.letter in name.script_letters for name in plain
        ):
            raise Unreadable(
                f"{rule.name.latex} also depends on {rule.letter} through a size or a name", span
            )
        inside = [m for name in plain if name.is_opaque for m in context.lexicon.hidden_in(name).values()]
        if any(m.definition and rule.letter in letters(m.definition.body) for m in inside):
            raise Unreadable(f"an unknown part of {rule.name.latex} may change with {rule.letter}", span)
        constants = {name.key for name in plain}
        for items in self.rules.equations:
            is_tied = any(name.key in constants for name, _ in context.lexicon.occurrences(items))
            if is_tied and rule.letter in letters(items) and not _MOMENT.match(written(items, plain=True)):
                raise Unreadable(f"a symbol of {rule.name.latex} may change with {rule.letter}", span)

    def _declared(self, context: Context, rule: SequenceRule) -> list[SymbolInfo]:
        """The members that have a stated shape."""
        shaped = (m for m in context.table.all() if m.sizes is not None and not m.is_implied)
        found = (m for m in shaped if (pair := self.rules.rule_of(m.name)) and pair[0] is rule)
        return [m for m in found if context.table.declared(m.name, context.table.now) is m]

    def _first(self, system: Sequence[SequenceRule]) -> int:
        """The letter's first value. The earliest numbered member is a start, and so is each defined one."""
        table, firsts, least = self.rules.table, list[int](), list[int]()
        for name in self.numbered:
            if (found := self.rules.rule_of(name)) and found[0] in system and self.rules.order(found[0]):
                value = found[1].shift - found[0].place.shift
                firsts.append(value + self.rules.order(found[0]))
                least += [value + 1] * bool(table.meaning(name, table.now).definition)
        usual = max(self.rules.order(rule) - rule.place.shift for rule in system if self.rules.order(rule))
        return max([min(firsts, default=usual), *least])

    def _start(self, context: Context, rule: SequenceRule, position: int, span: Span) -> Typed:
        """A numbered member that no update gives. Without a shape of its own, it has that of the others."""
        name = rule.numbered(position)
        meaning = context.table.meaning(name, context.table.now)
        if all(name.key != other.key for other in self.numbered):
            context.state.doubt(GAP, f"the start {name.latex} was not found in the text", span)
        shaped = self._declared(context, rule)
        if meaning.is_declared or not shaped:
            start = symbols.value(context, meaning, span)
            # A random sequence may well start at a constant.
            context.state.doubts[:] = (
                d for d in context.state.doubts if not d.text.startswith(f"{name.latex} is random,")
            )
            for other in shaped:
                context.require(start, symbols.declared_shape(context, other)[0], symbols.MISFIT, span)
            return start
        shape, dimensions = symbols.declared_shape(context, shaped[0])
        context.state.plain.add(meaning)
        return Typed(shape, lambda: context.symbol(name, shape, meaning.tag), span, (meaning, *dimensions))

    def _iterate(self, context: Context, rule: SequenceRule, stop: Typed, span: Span) -> Typed:
        system = self.rules.system(rule)
        first, states = self._first(system), [each for each in system if self.rules.order(each)]
        self.used |= dict.fromkeys(system)
        least = integers.bounds(stop)[0].literal
        if least is not None and least < first - self.rules.order(rule):
            raise Unreadable(f"{span.text} may come before the start of its recurrence", span)
        starts = {
            each: [self._start(context, each, first + each.place.shift - lag, span) for lag in lags]
            for each in states
            if (lags := range(self.rules.order(each), 0, -1))
        }
        letter = rule.letter + "'" * len(self._updating)
        counter = _counter(letter, first, stop, span)
        self._updating.append(_Updating(system, counter, starts))
        try:
            steps = {each: self._formula(context, each, counter, span) for each in states}
        finally:
            self._updating.pop()
        for each in states:
            for start in starts[each]:
                context.require(steps[each], start.shape, _MISFIT, span)
        parts = [stop, *steps.values(), *(start for each in starts.values() for start in each)]
        return Typed(
            starts[rule][0].shape, lambda: _built(rule, counter, steps, starts), span, uses_of(parts)
        )


def _counter(letter: str, first: int, stop: Typed, span: Span) -> Typed:
    counter = node(lambda end: L.Counter(letter, L.number(first), moved(end, 0)), SCALAR, span, stop)
    return replace(
        counter, uses=(), letter=letter, last=None, bounds=(Size.of(first), integers.bounds(stop)[1])
    )


def _previous(rule: SequenceRule, lag: int, counter: Typed, like: Typed, span: Span) -> Typed:
    def build(over: Term, start: Term) -> Term:
        return L.Previous(
            rule.label, moved(over, rule.place.shift - lag), L.number(lag), L.zeros(start.shape)
        )

    return node(build, like.shape, span, counter, like)


def _built(
    rule: SequenceRule,
    counter: Typed,
    steps: Mapping[SequenceRule, Typed],
    starts: Mapping[SequenceRule, Sequence[Typed]],
) -> Term:
    updates = (
        L.Update(
            each.label, L.number(each.place.shift), step.term, tuple(start.term for start in starts[each])
        )
        for each, step in steps.items()
    )
    return L.Iterate(L.Recurrence(rule.label, tuple(updates)), counter.term)
