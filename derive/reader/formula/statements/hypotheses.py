"""Entering hypotheses in the symbol table, and doubts for the statements that were refused."""

from collections.abc import Sequence
from dataclasses import replace

from derive.language.terms import SCALAR_ORDERS, SIGNS
from derive.reader.doubts import GAP, Doubt
from derive.reader.formula import relevance
from derive.reader.formula.elaboration import facts
from derive.reader.formula.elaboration.context import current_context
from derive.reader.formula.errors import FormulaError, Unreadable
from derive.reader.formula.meanings import SymbolInfo
from derive.reader.formula.parsing.items import ItemKind, Items, split, texts, unbraced
from derive.reader.formula.parsing.lexicon import Lexicon
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.syntax import symbol
from derive.reader.formula.parsing.usage import usage_of
from derive.reader.formula.parsing.vocabulary import INDEX_LETTERS, MOMENTS
from derive.reader.formula.results import StatementOrigin, Usage
from derive.reader.formula.standalone import valid_reading
from derive.reader.formula.statements import counting, declarations
from derive.reader.formula.statements.heads import Head, head_of, is_part, mentions, names_in
from derive.reader.formula.table import Caveat, StoredHypothesis, Table, usage_for

_ARITHMETIC = frozenset(
    {"symbol", "number", "zeros", "pi", "sum", "negative", "product", "dots", "quotient", "slash"}
    | {"power", "root", "bracket", "bars"}
)


def suppose(table: Table, form: str, parts: Sequence[Items], origin: StatementOrigin) -> None:
    """Add a hypothesis. An equation that only gives a symbol its value becomes a definition."""
    if form in SCALAR_ORDERS and any(texts(part)[-1:] == (r"\infty",) and len(part) < 3 for part in parts):
        return  # every number is finite
    if form in SIGNS and _restricts_indices(table, form, parts, origin):
        return
    orders = [(parts[0], parts[1]), (parts[1], parts[0])] if form == "=" else []
    heads = [(head, other) for side, other in orders if (head := head_of(table, side))]
    for head, other in heads:
        if _defines(table, head, other, is_on_the_left=other is parts[1]):
            is_implied = not table.meaning(head.name, table.now).is_declared
            declarations.define(table, head, other, origin, is_explicit=False, is_implied=is_implied)
            return
    _require_no_words(table, parts)
    _declare_implied_scalars(table, form, parts, origin)
    for head, _ in heads:
        if not head.parameters and not (old := table.meaning(head.name, table.now)).is_fixed:
            table.amend(old, replace(old, is_fixed=True))
    unpinned = StoredHypothesis(form, tuple(parts), table.now, origin)
    found = valid_reading(table, parts, lambda state: facts.statement(state, unpinned))
    fact = replace(unpinned, pinned=found.pinned) if found.pinned else unpinned
    if found.is_settled:
        relevance.record(table, fact, found.state.standalone_result(found.typed))
    else:
        table.add(fact)
    declarations.with_stated_moments(table, found, origin)
    declarations.note_recursion(table, parts, origin)
    if form in SCALAR_ORDERS:
        counting.apply_bounds(table)
    for name in (
        meaning.name for meaning in found.typed.meanings if meaning.name.is_opaque and not meaning.definition
    ):
        doubt = Doubt(GAP, f"`{origin.text}` is not fully interpreted", origin.span)
        hidden = Lexicon(table, table.now).hidden_in(name).values()
        table.caveats += (
            Caveat(frozenset(m.name.letter for m in hidden if not m.is_dimension), frozenset(), doubt),
        )


def _restricts_indices(table: Table, sign: str, sides: Sequence[Items], origin: StatementOrigin) -> bool:
    """Record a relation such as `i ≠ j`. It cannot be used, so formulas with those indices get a doubt."""
    letters = {item.text for side in sides for item in side}
    # k and l are often plain numbers, so only `k ≠ l` counts.
    if letters.isdisjoint("ij") and not (sign == "≠" and letters == {"k", "l"}):
        return False
    meanings = [table.meaning(name, table.now) for side in sides for name in names_in(table, side)]
    indices = {m.name.key for m in meanings if m.name.key in INDEX_LETTERS and not m.is_declared}
    if not indices or not all(m.is_dimension or m.name.key in indices for m in meanings):
        return False
    table.restrictions += ((frozenset(indices), origin),)
    table.stale |= dict.fromkeys(table.hypotheses())
    return True


def _require_no_words(table: Table, parts: Sequence[Items]) -> None:
    r"""Refuse `a \le 1 \text{ always}`, whose word would be read as a factor."""
    for part in parts:
        if len(part) > 1 and any(item.kind is ItemKind.WORD for item in part[1:]):
            lexicon = Lexicon(table, table.now)
            for name, is_applied in lexicon.occurrences(part):
                is_word = name.head.kind is ItemKind.WORD and name.head.text[1:].islower()
                if is_word and not is_applied and not lexicon.is_known(name):
                    help = "if it is a symbol, state its shape first"
                    raise Unreadable(f"the word `{name.letter}` is not read here", name.head.span, help)


def _defines(table: Table, head: Head, other: Items, *, is_on_the_left: bool) -> bool:
    """Whether the equation defines its side: `n = d`, a new name, or `y = Xβ + ε` with random ε."""
    if head.name.key in mentions(table, other):
        return False
    if head.parameters:
        return is_on_the_left and not table.function(head.name, table.now)
    old = table.meaning(head.name, table.now)
    if old.is_dimension:
        return not old.definition and declarations.is_alias(table, old, other)
    if old.definition or old.is_fixed or not is_on_the_left or texts(other) == ("0",):
        return False
    context = current_context(table)
    typed = context.read(other)
    is_model = typed.is_random and not (old.is_random or old in typed.uses or context.state.moments)
    return is_model or not (old.is_declared or typed.undeclared)


def _declare_implied_scalars(
    table: Table, form: str, parts: Sequence[Items], origin: StatementOrigin
) -> None:
    """`λ > 0`, `rank(X) = r`, and `E[x] = μ` for a scalar x, declare a scalar."""
    context = current_context(table)
    head = texts(context.lexicon.resolved(unbraced(parts[0]))[:1]) if form == "=" else ()
    is_valued = head in (("rank",), ("expectation",), ("variance",), ("probability",))
    if not is_valued and form not in (*SCALAR_ORDERS, "≠"):
        return
    if is_valued and head != ("rank",) and not all(map(context.lexicon.is_scalar, names_in(table, parts[0]))):
        return
    if all(context.lexicon.is_declared(name) for part in parts for name in names_in(table, part)):
        return
    sides = [context.parse(part) for part in parts]
    if (is_valued and sides[0].kind not in ("rank", *MOMENTS)) or any(
        map(context.is_array, map(context.elaborate, sides))
    ):
        return
    for side in sides:
        kinds = {part.kind for part in side.walk()}
        for name in (part.named for part in side.walk() if part.kind == "symbol" and kinds <= _ARITHMETIC):
            old = table.meaning(name, table.now)
            may_be_array = name.is_bold or (name.is_capital and "bars" in kinds)
            if not (old.is_declared or may_be_array or is_part(table, name)):
                table.amend(old, replace(old, sizes=(), is_implied=True, origins=(origin,)))


def declare_random(table: Table, subject: Items, origin: StatementOrigin) -> None:
    typed = current_context(table).read(subject)
    if not typed.role or typed.meanings[0].is_dimension:
        raise Unreadable("only a scalar, vector or matrix symbol can be declared random", typed.span)
    if not any(meaning.is_random for meaning in typed.meanings):
        declarations.make_random(table, typed.meanings[0], origin)


def cast_doubt(table: Table, formulas: Items, origin: StatementOrigin) -> None:
    """Put a doubt on a refused statement's symbols, or on its dimensions if it has no others."""
    doubt = Doubt(GAP, f"`{origin.text}` was not read", origin.span)
    subjects, *law = split(formulas, r"\sim")
    for name in names_in(table, subjects) if law else ():
        if len(behind := _behind(table, name)) == 1 and not behind[0].is_dimension:
            declarations.make_random(table, behind[0], origin, doubt)
    meanings = dict.fromkeys(old for name in names_in(table, formulas) for old in _behind(table, name))
    for old in [meaning for meaning in meanings if not meaning.is_dimension] or meanings:
        usage = old.usage | usage_for(usage_of(formulas), old.name) & Usage.COMPLEX
        if not old.doubt or usage != old.usage:
            table.amend(old, replace(old, doubt=old.doubt or doubt, usage=usage))


def _behind(table: Table, name: Name) -> list[SymbolInfo]:
    if function := table.function(name, table.now):
        return [function]
    try:
        meanings = current_context(table).elaborate(symbol(name)).meanings
    except FormulaError:
        return [table.meaning(name, table.now)]
    return [meaning for meaning in meanings if not meaning.is_dimension] or meanings
