"""Whether a step uses a fact at an index for which it is not stated, or holds fixed what changes."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from derive import language as L
from derive.language.printing import latex
from derive.reader.document.extents import EVERY_INDEX, FIRST, Extent, Extents, Member, Position, members_in
from derive.reader.document.model import Binding, DocumentFact, DocumentStep, Form
from derive.reader.document.names import as_printed, stem
from derive.reader.document.sequences import position_in
from derive.reader.document.variation import ANY_SIZE, ANY_STEP, GROWING
from derive.reader.doubts import MISREADING, Doubt
from derive.reader.formula import Link
from derive.reader.prose.hypotheses import Hypothesis
from derive.reader.tokens import Token, tokenize

_MOST_MEMBERS = 50  # that one definition hands on to those before it
_LENGTH = re.compile(r"\\in.*R\}?\^\{?([^{}\\]+)\}?")


def doubts_of_range(
    step: DocumentStep, claim: L.Claim, facts: Sequence[DocumentFact], used: Sequence[DocumentFact]
) -> Iterator[Doubt]:
    """The judges take a fact about x_k for every k. `used` are those of the `facts` that a proof rests on."""
    limited = [fact for fact in used if fact.extents and fact.form is not Form.SHAPE]
    if not limited:
        return
    orders = {*(pair for fact in facts for pair in _orders(fact))}
    for letter, extent in chain(step.extents.items(), *(fact.extents.items() for fact in limited)):
        orders |= {(letter, extent.last.letters)} if extent.last and extent.last.shift <= 0 else set()
    reached = [*_reached(step, claim, facts, used)]
    for fact in limited:
        others = [member for member, source in reached if source is not fact]
        for family, letter, extent in _covered(fact):
            own = {letter, *(position_in(each.subject) for each in used if each is not fact)}
            starts = {position_in(f.subject) for f in facts if f is not fact and stem(f.subject) == family}
            for member in (member for member in others if member.family == family):
                if _is_beyond(member, extent, own, starts, orders):
                    text = f"`{fact.origin.text}` is stated only for some of the indices"
                    yield Doubt(MISREADING, text, fact.origin.span)


def doubts_of_variation(claim: L.Claim | None, changing: Sequence[Binding]) -> Iterator[Doubt]:
    """The judges hold a symbol with no index fixed through a sum, recurrence, limit or integral."""
    if claim is None:
        return
    for part in claim.statement.parts:
        if isinstance(part, L.Series | L.Iterate | L.Limit | L.Integral):
            indices = {part.variable.name.rstrip("'")}
            indices |= {ANY_STEP} if isinstance(part, L.Iterate) else set()
            indices |= {ANY_SIZE, GROWING.format(part.variable.name)} if _grows(part) else set()
            equations = (s for s in claim.given if isinstance(s, L.Relation) and s.sign == "=")
            moved = {each for s in equations if part.variable in s.parts for each in s.parts} | {
                part.variable
            }
            held = {_plain(each.name) for each in _values(part.body) if each not in moved}
            for binding in (each for each in changing if _plain(each.name) in held):
                for index in sorted(indices & binding.changes_with):
                    yield Doubt(MISREADING, f"{binding.name} seems to change with {index}")


def _grows(binder: L.Node) -> bool:
    return isinstance(binder, L.Limit) and binder.approach is None


def _values(node: L.Node) -> Iterator[L.Symbol | L.Dimension]:
    """The symbols, but for the matrices whose entries or columns an index picks."""
    picked = {part.of for part in node.parts if isinstance(part, L.Entry | L.Column)}
    return (part for part in node.parts if isinstance(part, L.Symbol | L.Dimension) and part not in picked)


def _plain(name: str) -> str:
    return as_printed(tokenize(name))


def _sides(fact: DocumentFact) -> Sequence[Sequence[Token]]:
    content = fact.content
    if isinstance(content, Hypothesis):
        return (*content.subjects, content.other)
    return (content.lhs, content.rhs) if isinstance(content, Link) else ()


def _orders(fact: DocumentFact) -> Iterator[tuple[str, str]]:
    """The pair (m, n) for m ≤ n."""
    text = re.sub(r"[{}\s]", "", fact.origin.text)
    if found := re.fullmatch(r"(\w+?)(?:(<|\\leq?)|(>|\\geq?)|=)(\w+)", text):
        yield from [(found[1], found[4])] * (not found[3]) + [(found[4], found[1])] * (not found[2])


def _covered(fact: DocumentFact) -> Iterator[tuple[str, str, Extent]]:
    """For each family that the fact constrains, its index and the positions that the fact speaks of."""
    members = [member for side in _sides(fact) for member in members_in(side, {}) if not member.run]
    families = [member.family for member in members_in(_sides(fact)[0], {})] if fact.subject else None
    for family, letter in dict.fromkeys((m.family, m.position.letters) for m in members):
        shifts = [m.position.shift for m in members if (m.family, m.position.letters) == (family, letter)]
        listed = fact.extents.get(f"{family}_")
        is_last = listed and listed.last == Position(letter, 0) and fact.subject and shifts == [0]
        listed = Extent(has_gaps=True) if is_last else None if fact.subject else listed  # x_n of x_1, …, x_n
        extent = fact.extents.get(EVERY_INDEX) or fact.extents.get(letter) or listed
        if extent and letter and (families is None or family in families):
            yield family, letter, extent.plus(min(shifts))._replace(last=extent.plus(max(shifts)).last)


def _reached(
    step: DocumentStep, claim: L.Claim, facts: Sequence[DocumentFact], used: Sequence[DocumentFact]
) -> Iterator[tuple[Member, DocumentFact | None]]:
    """The members in the step and in its definitions, all entries of its vectors, and each start."""
    own = [member for side in (step.link.lhs, step.link.rhs) for member in members_in(side, step.extents)]
    iterates = [part for part in claim.statement.parts if isinstance(part, L.Iterate)]
    updates = {_family(each.name): _extent(each.variable.start, each.variable.stop) for each in iterates}
    yield from ((member, None) for member in own)
    for fact in sorted(used, key=lambda fact: -fact.time):
        if fact.subject and isinstance(fact.content, Link):
            found = [*_through(fact.content, own, updates)]
            yield from ((member, fact) for member in found)
            own += found[:_MOST_MEMBERS]
    for fact in (fact for fact in facts if fact.form is Form.SHAPE):
        length = _LENGTH.search(fact.origin.text)
        for name in sorted(fact.names.sides[0] & step.names.symbols) if length else ():
            yield Member(name, FIRST, Extent(FIRST, Position.of(length[1] if length else ""))), None
    for iterate in iterates:
        if (start := _extent(iterate.first, iterate.first)).first:
            yield Member(_family(iterate.name), start.first, start), None


def _through(definition: Link, members: Sequence[Member], updates: Extents) -> Iterator[Member]:
    """The members on the right of a definition, over each run of the family that it defines."""
    yield from members_in(definition.rhs, {})
    for head in islice(members_in(definition.lhs, {}), 1):
        runs = [m.run.plus(-head.position.shift) for m in members if m.family == head.family and m.run]
        for run in dict.fromkeys([updates[head.family]] if head.family in updates else runs):
            found = members_in(definition.rhs, {head.position.letters: run})
            yield from (member for member in found if member.family != head.family)


def _extent(first: L.Term, last: L.Term) -> Extent:
    """An end that holds the index of a sum is left open."""
    start, stop = (None if L.free_indices(end) else Position.of(latex(end)) for end in (first, last))
    return Extent(start, stop)


def _family(name: str) -> str:
    return next((member.family for member in members_in(tokenize(f"{name}_0"), {})), name)


def _is_beyond(
    member: Member, stated: Extent, indices: set[str], starts: set[str], orders: set[tuple[str, str]]
) -> bool:
    """A free index is taken to keep to the range, and a member with a value of its own needs no other."""
    at, run = member.position, member.run
    if run is None:
        ends = {end.letters for end in (stated.first, stated.last) if end}
        if (at.letters and at.letters not in ends) or (not at.letters and str(at.shift) in starts):
            return False
        run = Extent(at, at)
    if stated.has_gaps:
        return not run.has_gaps
    low, high = (None if end and end.letters in indices - {""} else end for end in (run.first, run.last))
    if run.last is None and member.run and stated.last and stated.last.shift < 0:
        return True
    is_early = low and stated.first and not _is_at_most(stated.first, low, orders)
    return bool(is_early or (high and stated.last and not _is_at_most(high, stated.last, orders)))


def _is_at_most(low: Position, high: Position, orders: set[tuple[str, str]]) -> bool:
    """A letter is taken to be as large as any number that it is compared with."""
    if (
        low.letters == high.letters
        or low.letters.startswith(f"{high.letters}-")
        or (low.letters, high.letters) in orders
    ):
        return low.shift <= high.shift
    return not low.letters or (
        not high.letters and low.shift <= 0 and (low.letters, str(high.shift)) in orders
    )
