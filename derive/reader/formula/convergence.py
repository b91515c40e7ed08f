r"""What authors leave unsaid about a limit: the side that it is taken from, and that a series converges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from derive import language as L
from derive.language.ops.limits import INFINITY, moves
from derive.language.printing import text
from derive.reader.doubts import AMBIGUITY, GAP, GUESS, UNSTATED, Doubt
from derive.reader.formula.claims import Sides
from derive.reader.formula.cues import Cues
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Item, ItemKind, extent, group, letters, texts
from derive.reader.formula.parsing.lexer import items_of
from derive.reader.formula.results import Reading

TENDS = (r"\to", r"\xrightarrow")


def tending(step: Sides, cues: Cues, read: Callable[[Sides], Sequence[Reading]]) -> tuple[Reading, ...]:
    r"""The readings of `a \to b`, as lim a = b."""
    approach, span = items_of(cues.approach) if cues.approach else (), extent(step.lhs)
    if step.rhs[1:] and step.rhs[-1].text == "(" and r"\to" in texts(step.rhs[-1].items):
        step = step._replace(rhs=step.rhs[:-1])
    if not approach or approach[0].text in letters(step.rhs):
        raise Unreadable(r"the relation \to is checked only as a limit in a variable")
    script = Item(ItemKind.SCRIPT, "_", span, approach)
    lhs = (Item(ItemKind.SIGN, r"\lim", span), script, group(step.lhs, span, "("))
    if not (found := [each for each in read(Sides(lhs, "=", step.rhs)) if each.claim and not each.wholes]):
        raise Unreadable(r"the relation \to is checked only as the limit of a formula")
    return tuple(with_limits(found, cues, is_arrow=True))


def with_limits(readings: Sequence[Reading], cues: Cues, *, is_arrow: bool = False) -> Iterator[Reading]:
    for reading in readings:
        claim = reading.claim
        limits = [part for part in claim.statement.parts if isinstance(part, L.Limit)] if claim else []
        if not (claim and limits):
            yield reading
            continue
        reading = _without_bound_names(reading, claim)
        sided = {limit: _from_its_side(limit, claim) for limit in limits}
        claim = replace(claim, statement=L.replace(claim.statement, sided))
        doubts = (
            () if cues.is_literal else _doubts(claim, limits, is_arrow=is_arrow or bool(reading.inferred))
        )
        yield (reading := replace(reading, claim=claim, doubts=(*reading.doubts, *doubts)))
        series = [each for each in limits if each.variable is INFINITY and L.free_symbols(each)]
        if series and not cues.is_literal:
            supposed: list[L.Statement] = [L.Convergent(each) for each in series if not L.free_indices(each)]
            supposed += [abs(ratio) < 1 for ratio in _ratios(series) if ratio.shape.is_scalar]
            # For "any real r" it would be wrong to take it for granted.
            is_open = bool(reading.inferred) if cues.may_converge is None else cues.may_converge
            kind = GUESS if is_open and not _has_stated_range(series, claim) else UNSTATED
            doubts = (Doubt(kind, "only if " * (kind is UNSTATED) + text(each)) for each in supposed[-1:])
            given = (*claim.given, *supposed)
            yield replace(reading, claim=replace(claim, given=given), doubts=(*reading.doubts, *doubts))


def _ratios(series: Sequence[L.Limit]) -> list[L.Term]:
    """The r of each rᵏ."""
    powers = (part for each in series for part in each.parts if isinstance(part, L.Power))
    counted = (p for p in powers if INFINITY in p.exponent.parts and L.is_integer(p.exponent))
    return [
        *dict.fromkeys(
            p.base for p in counted if isinstance(p.base, L.Symbol) and L.is_at_least(p.exponent, 0)
        )
    ]


def _has_stated_range(series: Sequence[L.Limit], claim: L.Claim) -> bool:
    """Whether the ratio of a series has a bound, which should then be enough."""
    bounds = (each for each in claim.given if isinstance(each, L.Relation) and each.is_order)
    return any(
        side in _ratios(series) for each in bounds for side in each.children if each.lhs.shape.is_scalar
    )


def _without_bound_names(reading: Reading, claim: L.Claim) -> Reading:
    """The variable of a limit needs no declaration."""
    variables = (part.variable for part in claim.statement.parts if isinstance(part, L.Limit))
    bound = {variable.name for variable in variables if not moves(claim.statement, variable)}
    declarations = tuple(rf"{name} \in" for name in bound)
    inferred = {name: shape for name, shape in reading.inferred.items() if name not in bound}
    doubts = tuple(doubt for doubt in reading.doubts if not doubt.remedy.startswith(declarations))
    return replace(reading, inferred=inferred, doubts=doubts)


def _from_its_side(limit: L.Limit, claim: L.Claim) -> L.Limit:
    """λ → 0 is from above if λ > 0 is stated, or if the body needs it."""
    if (approach := limit.approach) is None or approach.sign != "≠":
        return limit
    ends = {(approach.lhs, approach.rhs): ">", (approach.rhs, approach.lhs): "<"}
    for bound in (*claim.given, *L.provisos(limit.body)):
        if isinstance(bound, L.Relation) and bound.is_order and (side := ends.get(bound.descending)):
            return L.Limit(limit.body, limit.variable, (L.Relation(approach.lhs, side, approach.rhs),))
    return limit


def _doubts(claim: L.Claim, limits: Sequence[L.Limit], *, is_arrow: bool) -> Iterator[Doubt]:
    """In d/n → γ and nλ → 0, more than n moves."""

    def letters_in(*nodes: L.Node) -> set[L.Term]:
        return {*L.free_symbols(*nodes), *L.dimensions_of(*nodes)}

    moving = {limit.variable for limit in limits}
    inside = letters_in(*(limit for limit in limits if limit.variable is not INFINITY)) - moving
    outside = letters_in(L.replace(claim.statement, {limit: L.zeros(limit.shape) for limit in limits}))
    if is_arrow and inside - outside:
        kind = AMBIGUITY if outside - inside - moving else GAP
        yield Doubt(kind, "other symbols may move with the variable of the limit")
