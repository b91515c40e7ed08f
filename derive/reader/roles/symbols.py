"""Questions about the symbols of a side, which have answers even if the side cannot be read."""

import re
from collections.abc import Sequence

from derive.language import Claim, LanguageError, free_symbols
from derive.reader.formula import FormulaError, Link, Scope
from derive.reader.tokens import Token, spell, tokenize

_IDENTITY = re.compile(r"(\\(math\w+|bm|boldsymbol)\{I\}|I)(_\w|_\{[^{}]*\})?")


def mentions(scope: Scope, *sides: Sequence[Token]) -> list[str]:
    """The names that are written in the sides."""
    return [name for side in sides for name in scope.mentions(side)]


def is_fixed(scope: Scope, name: str) -> bool:
    """Whether a definition or a hypothesis gives the name its value."""
    target = scope.target(tokenize(name))
    return target is None or target.fixed


def is_identity(side: Sequence[Token]) -> bool:
    return bool(_IDENTITY.fullmatch(spell(side)))


def is_scalar(scope: Scope, side: Sequence[Token]) -> bool:
    try:
        return scope.term(side).shape.is_scalar
    except FormulaError:
        return False


def unfolded_names(scope: Scope, claim: Claim) -> list[str]:
    """The names in a claim once its definitions are applied. Raises `LanguageError`."""
    return mentions(scope, *(tokenize(each.name) for each in free_symbols(claim.unfold(claim.statement))))


def free_names(scope: Scope, *sides: Sequence[Token]) -> set[str]:
    """The names with no fixed value that the sides depend on, also through definitions."""
    names = set(mentions(scope, *sides))
    for name in [name for name in names if is_fixed(scope, name)]:
        try:
            readings = scope.read(Link(tokenize(name), "=", tokenize(name)))
            names.update(each for r in readings if r.claim for each in unfolded_names(scope, r.claim))
        except (FormulaError, LanguageError):
            continue
    return {name for name in names if name != "I" and not is_fixed(scope, name)}
