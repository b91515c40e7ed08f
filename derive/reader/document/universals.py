"""Facts that hold at all points, and the types of functions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from derive.reader.document.model import DocumentFact, DocumentStep, Form, Role
from derive.reader.document.names import Names, as_printed, origin_of, stem
from derive.reader.document.symbols import Symbols
from derive.reader.formula import Link, StatementOrigin, SymbolScope, Usage
from derive.reader.prose.hypotheses import IN_SIGNS, Hypothesis
from derive.reader.prose.lexicon import words_in
from derive.reader.prose.pieces import Formula, Piece, Tokens, listed, says, words_of
from derive.reader.prose.quantifiers import Quantifier, is_type, with_plain_signs
from derive.reader.prose.sentences import Sentence
from derive.reader.tokens import Span, Token, spell, tokens_at

_SIGNS = ("=", "<", ">", r"\le", r"\ge", r"\preceq", r"\succeq", r"\prec", r"\succ")
_COUNTS = frozenset("mnNT")
_SUCH = re.compile("be such a (function|map)")
_FUNCTIONS = re.compile(r"(?<![a-zA-Z\\])[fghF]'*\(|\\nabla|\\(var)?p[hs]i'*\(")


def without_supposed(pieces: Sequence[Piece], found: dict[Formula, Quantifier]) -> Sequence[Piece]:
    """Without the quantifiers of hypotheses. They are part of those, and open no case of their own."""
    for formula, quantifier in found.items():
        if not (formula.is_display or formula.sign in _SIGNS or formula.sign.rstrip("q") in _SIGNS):
            continue
        start, stop = quantifier.pieces.start, quantifier.pieces.stop
        is_ahead = pieces.index(formula) > start
        rest = [*pieces[:start], *pieces[pieces.index(formula) if is_ahead else stop :]]
        stance = dict(Sentence(rest).relations()).get(formula)
        if stance and stance.mood.supposes and not _may_define(formula):
            return rest
    return pieces


def takes_up(pieces: Sequence[Piece]) -> list[Piece]:
    """The rest of "let f be such a function, with …", as a supposition. Empty for any other sentence."""
    if not (says(pieces[0], "let") and _SUCH.fullmatch(words_of(pieces[2:6]))):
        return []
    rest = dropwhile(lambda piece: says(piece, ",", "with", "where", "and"), pieces[6:])
    return [*words_in("suppose"), *rest]


def _may_define(formula: Formula) -> bool:
    """Whether it gives a value to a lone symbol, as a recurrence does "for all t"."""
    return formula.sign in ("", "=", ":") and bool(
        re.search(r"_|\^\(", as_printed(formula.subjects[0] if formula.subjects else ()))
    )


def is_over_points(
    ranges: Sequence[Tokens], tokens: Sequence[Token], scope: SymbolScope, symbols: Symbols
) -> bool:
    """Whether the symbols take all real values in their ranges, and are no positions or counts."""
    names = Names.of(scope, tokens)
    for each in ranges:
        for x in _bound([each], scope):
            is_position = any(
                re.search(rf"[_^].*{re.escape(x)}", name.removeprefix(stem(name))) for name in names.usage
            )
            # In "let λ ∈ [0, 1], and suppose that … for all λ", the range goes without saying.
            is_narrowed = any(f.form is Form.PROPERTY and x in f.names.sides[0] for f in symbols[x].facts)
            is_count = x in _COUNTS and not re.search(r"mathbb\{?R", spell(each))
            if is_position or is_count or (is_narrowed and not Formula(each).is_relation):
                return False
    bound = _bound(ranges, scope)
    return not (bound.isdisjoint(names.usage) or names.symbols <= bound)


def _bound(ranges: Sequence[Tokens], scope: SymbolScope) -> set[str]:
    return {*Names.of(scope, *(name for each in ranges for name in Formula(each).subjects)).usage}


def universal_fact(
    step: DocumentStep, link: Link, scope: SymbolScope, symbols: Symbols
) -> DocumentFact | None:
    """A hypothesis for all x, or a claim for all x about a function."""
    if not step.ranges or link.sign not in _SIGNS or step.role not in (Role.CLAIM, Role.CONDITION):
        return None
    tokens = (*link.lhs, *tokens_at(" = ", step.span), *link.rhs)
    bound, names = _bound(step.ranges, scope), Names.of(scope, link.lhs, link.rhs)
    is_applied = any(Usage.FUNCTION in usage for usage in names.usage.values())
    is_wanted = step.role is Role.CONDITION or is_applied or _FUNCTIONS.search(as_printed(tokens))
    if not (is_wanted and is_over_points(step.ranges, tokens, scope, symbols)):
        return None
    usage = {name: how for name, how in names.usage.items() if name not in bound}
    origin = origin_of(link, step.span)
    origin = replace(origin, text=f"{origin.text} for all {', '.join(map(spell, step.ranges))}")
    free = Names(usage, tuple(side.difference(bound) for side in names.sides))
    return DocumentFact(Form.RELATION, origin, link, free, ranges=step.ranges)


def types_in(tokens: Tokens, span: Span | None, scope: SymbolScope) -> Iterator[DocumentFact]:
    """A shape for each function of `f, g : ℝᵈ → ℝ`."""
    if not is_type(tokens):
        return
    tokens = with_plain_signs(tokens)
    colon = next(at for at, token in enumerate(tokens) if token.text == ":")
    for subject in listed(tokens[:colon]):
        if subject and scope.target(subject):
            one = Hypothesis(IN_SIGNS, ((*subject, *tokens[colon:]),))
            yield DocumentFact(
                Form.SHAPE, StatementOrigin(one.text, span), one, Names.of(scope, subject, sizes_in(tokens))
            )


def sizes_in(tokens: Sequence[Token]) -> list[Token]:
    """The letters in the exponents of a type."""
    colon = next(at for at, token in enumerate(tokens) if token.text in (":", r"\colon"))
    letters = (t for t in tokens[colon:] if t.text.isalpha() and t.text != "R")
    return [each for token in letters for each in (token, Token(",", token.span))]
