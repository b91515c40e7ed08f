"""`∝` and `+ const`: which steps claim them, and of which variable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derive import language as L
from derive.language.ops.proportions import ADDED, FACTOR, POSITIVE_FACTOR
from derive.reader.doubts import AMBIGUITY, GUESS, UNSTATED, UNUSUAL, Doubt
from derive.reader.formula.claims import Sides
from derive.reader.formula.cues import PROPORTIONAL, UP_TO_CONSTANT, Cues
from derive.reader.formula.parsing.items import ItemKind, Items, leaves, split, texts, written
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.parsing.named_laws import written_law
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.vocabulary import GREEK
from derive.reader.formula.probability import notation
from derive.reader.formula.table import Table

_WORDS = ("const", "Const", "constant", "constants", "cst", "cte", "consts")
_LOGARITHMS = (r"\log", r"\ln", "log", "ln", r"\ell")


class Proportion(NamedTuple):
    equation: Sides  # without the constant
    is_factor: bool
    may_be_symbol: bool = False  # the C of `+ C`
    keys: frozenset[str] = frozenset()  # its variables, where the step itself shows them
    doubts: tuple[Doubt, ...] = ()


def proportion_in(step: Sides, table: Table, cues: Cues) -> Proportion | None:
    if step.sign in PROPORTIONAL:
        return Proportion(step._replace(sign="="), is_factor=True)
    if step.sign not in ("=", *UP_TO_CONSTANT):
        return None
    (lhs, left), (rhs, right) = (_without_constant(side, table, cues) for side in (step.lhs, step.rhs))
    if step.sign == "=" and not (left or right):
        return None
    rest = {leaf.text for leaf in leaves((*lhs, *rhs))}
    if not rest.isdisjoint((left, right)) or (r"\int" in rest and {left, right} & {"C", "c"}):
        return None  # it is a symbol, or the constant of an antiderivative
    return Proportion(Sides(lhs, "=", rhs), False, step.sign == "=" and {left, right} <= {"", "C", "c"})


def _without_constant(side: Items, table: Table, cues: Cues) -> tuple[Items, str]:
    """The side without its constant term, and how that is written."""
    starts = [0, *(at for at, item in enumerate(side) if at and item.text in ("+", "-"))]
    for start, end in zip(starts, [*starts[1:], len(side)], strict=True):
        term = side[start + (side[start].text in ("+", "-")) : end]
        if len(starts) == 1 or not term or len(term) > len("constants."):
            continue
        letters = tuple(item for item in term if item.kind is not ItemKind.SCRIPT and item.text != ".")
        word = "".join(texts(letters))
        is_named = cues.has_constant and word in ("C", "c") and "^" not in texts(term)
        if word in _WORDS or (is_named and not table.meaning(Name(letters[0]), table.now).definition):
            rest = (*side[:start], *side[end:])
            return rest[rest[0].text == "+" :], word
    return side, ""


class Choice(NamedTuple):
    """The variables that the constant is free of."""

    keys: frozenset[str] | None  # None is every symbol of the right side
    doubts: tuple[Doubt, ...] = ()


def choices(step: Sides, cues: Cues) -> Iterator[Choice]:
    """Those that the text names; else those of the density or the function that the chain starts with."""
    named = (notation.variables_in(salvaged(tokens)) or () for tokens in cues.variables)
    if keys := frozenset(variable.name.key for variables in named for variable in variables):
        yield Choice(keys)
        return
    head = _without_logarithm(salvaged(cues.head) if cues.head else step.lhs)
    of, given = _arguments(head)
    if of:
        yield Choice(of)
    is_likelihood = "likelihood" in cues.topic
    if given and cues.topic != "posterior" and (is_likelihood or GREEK.isdisjoint(of)):
        for keys in dict.fromkeys([given, *(frozenset([key]) for key in sorted(given) if is_likelihood)]):
            text = f"it is taken as a function of {', '.join(sorted(keys))}"
            yield Choice(keys, (Doubt(GUESS, text),))
    if not of:
        text = "the text does not say of which variable it is a function"
        yield Choice(None, (Doubt(GUESS, text), Doubt(AMBIGUITY, text)))


def _without_logarithm(side: Items) -> Items:
    start = next((at for at, item in enumerate(side) if item.text not in ("-", "2", *_LOGARITHMS[:4])), 0)
    rest = side[start:]
    return rest[0].items if texts(rest) in (("(",), ("[",), ("{",)) else rest


def _arguments(head: Items) -> tuple[frozenset[str], frozenset[str]]:
    """The θ and the y of p(θ | y) or L(θ; y)."""
    if (law := written_law(head)) and law.point:
        names = (each for parameter in law.parameters if (each := notation.variable_in(parameter)))
        point = notation.variables_in(law.point) or ()
        return frozenset(v.name.key for v in point), frozenset(v.name.key for v in names)
    if (
        head
        and head[-1].text == "("
        and all(i.kind is not ItemKind.SIGN for i in head)
        and "(" not in texts(head[:-1])
    ):
        parts = [*split(head[-1].items, r"\mid", ";"), ()] if head[1:] else [(), ()]
    else:
        parts = [(), ()]
    of, given = ((notation.variables_in(part) or ()) if part else () for part in parts[:2])
    is_density = notation.density_in(head) is not None
    return frozenset(v.name.key for v in of), frozenset(v.name.key for v in given if is_density)


def kinds(
    proportion: Proportion, lhs: L.Term, rhs: L.Term, cues: Cues
) -> Sequence[tuple[str, tuple[Doubt, ...]]]:
    """Each way to take the sign, with its doubts."""
    if not proportion.is_factor:
        return [(ADDED, ())]
    found: list[tuple[str, tuple[Doubt, ...]]] = [(FACTOR, ())]
    if not (_has_plain_sign(lhs) and _has_plain_sign(rhs)):
        found = [
            (POSITIVE_FACTOR, ()),
            (FACTOR, (Doubt(UNSTATED, "only with a factor that may be negative"),)),
        ]
    head = salvaged(cues.head) if cues.head else proportion.equation.lhs
    if {*texts(head[:3]), *texts(proportion.equation.lhs[:3])}.isdisjoint(_LOGARITHMS):
        return found
    loose = Doubt(AMBIGUITY, f"beside {written(head)}, ∝ may drop a term and a factor")
    added = Doubt(UNUSUAL, "∝ is taken to drop a constant term")
    return [(found[0][0], (loose,)), (ADDED, (added,))]


def _has_plain_sign(term: L.Term) -> bool:
    """Whether no factor is a difference, a logarithm or negated. A lone symbol passes for positive."""
    match term:
        case L.Power(base, exponent):
            value = L.constant_value(exponent)
            return value is None or value % 2 != 1 or _has_plain_sign(base)
        case L.Product() | L.Quotient() | L.Sum() | L.Inverse() | L.Defined():
            return all(_has_plain_sign(child) for child in term.children if isinstance(child, L.Term))
        case L.IndexedSum(body) | L.IndexedProduct(body):
            return _has_plain_sign(body)
        case L.Call():
            return _has_plain_sign(L.instantiate(term))
    return not isinstance(term, L.Negative | L.Log | L.Derivative)
