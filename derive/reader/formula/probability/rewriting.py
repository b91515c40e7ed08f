"""Steps about a model that say something of its densities without writing that out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from derive.reader.doubts import GUESS, Doubt
from derive.reader.formula.claims import Sides
from derive.reader.formula.cues import PROPORTIONAL
from derive.reader.formula.parsing.items import Item, ItemKind, Items, letters, split, texts, written
from derive.reader.formula.parsing.lexer import salvaged
from derive.reader.formula.parsing.named_laws import written_law
from derive.reader.formula.parsing.names import Name
from derive.reader.formula.parsing.vocabulary import INDEX_LETTERS
from derive.reader.formula.probability import notation
from derive.reader.formula.probability.notation import applications, bracketed, composed, density_in
from derive.reader.formula.probability.proportions import Proportion
from derive.reader.formula.probability.survey import Survey

_LIKELIHOOD = re.compile(r"(negative )?(log ?)?likelihood")
_ITS_LETTERS = ("L", "l", r"\ell", r"\mathcal{L}")
_SUPPORTS = {"normal": "line", "Laplace": "line", "exponential": "half", "gamma": "half", "beta": "unit"}


def of_law(step: Sides) -> Sides | None:
    """p(θ | y) = Beta(θ | a, b), for θ | y ∼ Beta(a, b), p(θ | y) ∼ Beta(a, b) and p(θ | y) = Beta(a, b)."""
    if (
        step.sign not in ("=", r"\sim")
        or not (law := written_law(step.rhs))
        or (law.point and step.sign == "=")
    ):
        return None
    is_conditional = step.sign != "=" and r"\mid" in texts(step.lhs)
    lhs = composed(step.lhs, "p", bracketed(step.lhs)) if is_conditional else step.lhs
    density = notation.density_in(lhs)
    rhs = notation.at_point(step.rhs, density.of[0].items) if density and len(density.of) == 1 else ()
    return Sides(lhs, "=", rhs) if rhs else None


def of_posterior(step: Sides, survey: Survey) -> Proportion | None:
    """Two densities with one support are equal if they are proportional, so no integral is needed."""
    density, law = notation.density_in(step.lhs), written_law(step.rhs)
    if (
        step.sign != "="
        or not (density and density.of and law)
        or texts(law.point) != texts(density.of[0].items)
    ):
        return None
    if not (product := survey.model.factorisation(density)) or not product.evidence:
        return None
    prior, doubts = written_law(product.factors[0][0].law), tuple[Doubt, ...]()
    if not prior and law.family == "normal":
        doubts = (Doubt(GUESS, "the formula for the prior is taken to hold everywhere"),)
    elif not prior or _SUPPORTS.get(prior.family, "") != _SUPPORTS.get(law.family):
        return None
    if any((each := written_law(factor.law)) and each.family == "uniform" for factor, _ in product.factors):
        return None  # its support may move with the variable
    return Proportion(step, is_factor=True, keys=frozenset([density.of[0].name.key]), doubts=doubts)


def of_likelihood(step: Sides, survey: Survey) -> Sides | None:
    """With log p(x | θ) for an ℓ(θ) that only the words explain."""
    kind = _LIKELIHOOD.fullmatch(survey.cues.topic)
    if (
        not kind
        or step.sign not in ("=", *PROPORTIONAL)
        or written(salvaged(survey.cues.head)) != written(step.lhs)
    ):
        return None
    has_logarithm = step.lhs[0].text in (r"\log", r"\ln")
    name, rest = notation.leading_name(step.lhs[has_logarithm:]) or (None, ())
    if not name or name.letter not in _ITS_LETTERS or texts(rest) != ("(",):
        return None
    if any(m.definition and m.name.unapplied.key == name.key for m in survey.table.all()):
        return None
    arguments = split(rest[0].items, r"\mid", ";")[0]
    parameters = notation.variables_in(arguments)
    if not parameters or not (factor := survey.model.likelihood(parameters)):
        return None
    data = factor.of.name.stem if texts(factor.of.name.below) == ("i",) else factor.of.name
    if data.is_capital and data.letter not in letters(step.rhs):
        data = Name(replace(data.head, text=data.letter.lower()))
    if data.letter not in letters(step.rhs) or any(density_in(each) for each in applications(step.rhs)):
        return None
    sign = ("-" if kind[1] else "") + (r"\log" if kind[2] or has_logarithm or name.letter == r"\ell" else "")
    inside = composed(step.lhs, data.items, r"\mid", arguments)
    return step._replace(lhs=composed(step.lhs, f"{sign} p", bracketed(inside)))


def of_values(step: Sides) -> Sides | None:
    """With z for each `z = k` in a density, and Σ_z′ … z′ for Σ_j … z = j, whose range is all values of z."""
    sides = step.lhs, step.rhs
    densities = filter(None, (density_in(each) for side in sides for each in applications(side)))
    values = [v.items for density in densities for v in density.variables if "=" in texts(v.items)]
    if not values or any(
        texts(items[1:-1]) != ("=",) or items[-1].text not in INDEX_LETTERS for items in values
    ):
        return None
    variable, indices = values[0][0], Counter(items[-1].text for items in values)
    summed = Counter(index for side in sides for index in _summed(side) if index in indices)
    written_letters = Counter(letter for side in sides for letter in letters(side))
    is_only_a_value = all(written_letters[index] == indices[index] + summed[index] for index in indices)
    is_one = {items[0].text for items in values} == {variable.text} and written_letters[variable.text] == len(
        values
    )
    if not (is_only_a_value and is_one and len(summed) == 1 and len(indices) <= 2):
        return None

    def renamed(items: Items) -> Items:
        found: list[Item] = []
        for at, item in enumerate(items):
            before = texts(items[max(0, at - 2) : at])
            if (
                item.text == "^"
                and before == (r"\sum", "_")
                and any(k in summed for k in _summed(items[at - 2 : at]))
            ):
                continue
            if item.text == "_" and before[-1:] == (r"\sum",) and item.items[0].text in summed:
                found.append(replace(item, items=names[item.items[0].text]))
            elif item.text in indices and before == (variable.text, "="):
                found[-2:] = names[item.text]
            else:
                found.append(replace(item, items=renamed(item.items)) if item.items else item)
        return tuple(found)

    prime = Item(ItemKind.SCRIPT, "'", variable.span)
    names = {k: (variable, prime) if k in summed and len(indices) > 1 else (variable,) for k in indices}
    return step._replace(lhs=renamed(step.lhs), rhs=renamed(step.rhs))


def _summed(items: Items) -> Iterator[str]:
    """The index of each Σ_j and Σ_{j=1}^K. One that stops at K − 1 or at another index is left out."""
    for at, item in enumerate(items):
        below, above = (
            next((s.items for s in items[at + 1 : at + 3] if s.text == sign), ()) for sign in "_^"
        )
        is_whole = not above or (len(above) == 1 and above[0].text.isupper())
        if item.text == r"\sum" and below and texts(below[1:]) in ((), ("=", "1")) and is_whole:
            yield below[0].text
        yield from _summed(item.items)
