"""Passing each hypothesis from the prose grammar to the code that enters it in the symbol table."""

from collections.abc import Sequence
from itertools import combinations, pairwise

from derive.language.terms import PROPERTIES
from derive.reader.formula.elaboration import facts, function_classes, samples
from derive.reader.formula.elaboration.applications import DIFFERENTIABLE
from derive.reader.formula.elaboration.context import current_context
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.parsing.items import Items, leaves, numeral, split, texts
from derive.reader.formula.parsing.lexer import items_of, require_short, salvaged
from derive.reader.formula.parsing.vocabulary import INDEX_LETTERS, OPERATORS, SIGNS
from derive.reader.formula.results import StatementOrigin
from derive.reader.formula.standalone import first_reading
from derive.reader.formula.statements import declarations, events, forms, functions, hypotheses
from derive.reader.formula.statements.heads import is_part, names_in
from derive.reader.formula.table import Table
from derive.reader.limits import FORMULA_TOKENS
from derive.reader.prose.comments import UnreadWords, formulas_in, read_statement
from derive.reader.prose.hypotheses import IN_SIGNS, MEMBERS, Hypothesis
from derive.reader.prose.pieces import without_dots
from derive.reader.prose.quantifiers import with_ranges
from derive.reader.tokens import Token

_SIGNED = {
    "positive": ">",
    "negative": "<",
    "nonnegative": "≥",
    "nonzero": "≠",
    "negative definite": "≺",
    "negative semidefinite": "⪯",
}
_JOINT = ("independent", "uncorrelated")
_KNOWN = (*PROPERTIES, *facts.RANKS, *_JOINT, *_SIGNED, "skew symmetric", "random", "uncorrelated entries")


def formulas_of(tokens: Sequence[Token]) -> Items:
    """The formulas of a refused statement, as far as they can be lexed."""
    return salvaged(formulas_in(tokens[:FORMULA_TOKENS]))


def stated(table: Table, tokens: Sequence[Token], origin: StatementOrigin) -> None:
    """Enter a `verify:` statement in any of its forms."""
    require_short(tokens)
    if quantified := with_ranges(tokens):
        for_all(table, items_of(quantified[0]), quantified[1], origin)
        return
    try:
        found = read_statement(tokens, lambda letters: _is_formula(table, letters))
    except UnreadWords as error:
        help = "state one thing at a time, of symbols or formulas"
        raise Unreadable(f"the word `{error.words}` is not read here", error.span, help) from None
    for hypothesis in found:
        enter(table, hypothesis, origin)


def for_all(table: Table, items: Items, ranges: Sequence[Sequence[Token]], origin: StatementOrigin) -> None:
    """Enter a chain of relations that holds at all points."""
    signs = [SIGNS[text] for text in texts(items) if text in SIGNS]
    if not signs or not all(sides := split(items, *SIGNS)):
        raise Unreadable('"for all" is read after a relation', origin.span)
    for sign, pair in zip(signs, pairwise(sides), strict=True):
        table.now += 1
        functions.for_all(table, sign, pair, [*map(items_of, ranges)], origin)


def _is_formula(table: Table, letters: str) -> bool:
    """Whether a run of letters is a name, an operator or a product of declared symbols."""
    return letters in table.words or letters in OPERATORS or all(table.meanings[letter] for letter in letters)


def enter(table: Table, hypothesis: Hypothesis, origin: StatementOrigin) -> None:
    form, which = hypothesis.form, hypothesis.which
    subjects, other = (
        [items_of(without_dots(each)) for each in hypothesis.subjects],
        items_of(hypothesis.other),
    )
    if form == IN_SIGNS:
        forms.stated(table, subjects[0], origin)
    elif not all(subjects):
        raise Unreadable("a symbol is missing in this list", origin.span)
    elif form == "event" and not which:
        events.declare(table, subjects, origin)
    elif form in DIFFERENTIABLE and not which:
        for subject in subjects:
            functions.differentiable(table, subject, form, origin)
    elif form in function_classes.FORMS and not which:
        for subject in subjects:
            functions.in_class(table, subject, form, split(other, ",") if other else [], origin)
    elif form == "random variable":
        events.declare_variables(table, subjects, origin)
    elif form == "measurable":
        for subject in subjects:
            hypotheses.declare_random(table, subject, origin)
            hypotheses.suppose(table, form, (subject, other), origin)
    elif form == "disjoint" and not which:
        events.disjoint(table, subjects, origin)
    elif form == "i.i.d.":
        forms.identically_distributed(table, subjects, which or "each", other, origin)
    elif form in ("rows", "columns"):
        declarations.name_slices(table, subjects[0], other, origin, are_rows=form == "rows")
    elif form in (samples.APART, samples.LISTED):
        hypotheses.suppose(table, form, subjects, origin)
    elif which == MEMBERS:
        _of_members(table, subjects[0], form, origin)
    elif (which, form) == ("entries", "uncorrelated"):
        _qualified(table, subjects, "uncorrelated entries", origin)
    elif (which, form) == ("columns", samples.ALIKE):
        for subject in subjects:
            hypotheses.suppose(table, form, (subject,), origin)
    elif which:
        raise _unread_about_parts(hypothesis, origin)
    else:
        _qualified(table, subjects, form, origin)


def _of_members(table: Table, member: Items, form: str, origin: StatementOrigin) -> None:
    is_entry = texts(member[-1:]) == ("_",) and current_context(table).read(member).role == "entry"
    if form == "uncorrelated" and is_entry:
        _qualified(table, [member[:-1]], "uncorrelated entries", origin)
    else:
        hypotheses.suppose(table, f"{form} {MEMBERS}", [member], origin)


def _unread_about_parts(hypothesis: Hypothesis, origin: StatementOrigin) -> Unreadable:
    """The error for a property of rows or entries. The language can only say that they share one law."""
    help = f"if they are independent and share one law, write `{hypothesis._replace(form='i.i.d.').text}`"
    if hypothesis.which == "entries":
        help += f"; if their laws differ, `{hypothesis._replace(form='uncorrelated').text}` may be enough"
    return Unreadable(f"this statement about {hypothesis.which} is not read", origin.span, help)


def _differ_by_index(table: Table, subjects: list[Items]) -> bool:
    """Whether two subjects are like x_i and x_j. The author means i ≠ j, which free indices would lose."""
    patterns = [
        tuple("?" if leaf.text in INDEX_LETTERS else leaf.text for leaf in leaves(subject))
        for subject in subjects
        if any(is_part(table, name) for name in names_in(table, subject))
    ]
    return any("?" in pattern and patterns.count(pattern) > 1 for pattern in patterns)


def _is_vector(table: Table, subject: Items) -> bool:
    shape = first_reading(table, subject).shape
    return shape.is_column and not shape.is_scalar


def _qualified(table: Table, subjects: list[Items], quality: str, origin: StatementOrigin) -> None:
    if quality not in _KNOWN:
        known = ", ".join((*PROPERTIES, "random", "independent"))
        raise Unreadable(f"the property `{quality}` is not known", origin.span, f"known are: {known}")
    if quality in _JOINT and len(subjects) < 2:
        raise Unreadable(f"`{quality}` is said of two or more symbols", origin.span)
    if quality in _JOINT and _differ_by_index(table, subjects):
        is_entry = (
            texts(subjects[0][1:]) == ("_",) and current_context(table).read(subjects[0]).role == "entry"
        )
        if quality != "uncorrelated" or len(subjects) > 2 or not is_entry:
            raise Unreadable("a statement about pairs of different entries is not read", origin.span)
        subjects, quality = [subjects[0][:-1]], "uncorrelated entries"
    if quality == "orthogonal" and subjects[1:] and all(_is_vector(table, each) for each in subjects):
        quality = "perpendicular"
    at_a_time = {"independent": len(subjects), "uncorrelated": 2, "perpendicular": 2}.get(quality, 1)
    for parts in combinations(subjects, at_a_time):
        if quality == "random":
            hypotheses.declare_random(table, parts[0], origin)
        elif quality in _SIGNED:
            hypotheses.suppose(table, _SIGNED[quality], (*parts, numeral("0", parts[0][0].span)), origin)
        else:
            hypotheses.suppose(table, quality, parts, origin)
