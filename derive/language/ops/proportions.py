"""f ∝ g and f = g + const, as equations whose constant is worked out at a second point."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from derive.language.binding import free_variables, substitute
from derive.language.errors import LanguageError, Unsupported
from derive.language.operator import SMOOTH, Operator, Precedence, irregular
from derive.language.ops.indexed import Index
from derive.language.provisos import provisos
from derive.language.signatures import signature
from derive.language.terms import Property, Relation, Statement, Symbol, Term

ADDED, FACTOR, POSITIVE_FACTOR = "added", "factor", "positive factor"
_MOVED = "second point "


def second_point(variable: Symbol | Index) -> Term:
    name = f"{{{variable.name}}}'" if "^" in variable.name or "'" in variable.name else f"{variable.name}'"
    if isinstance(variable, Index):
        return Index(variable.name + "''''", variable.size)
    return Symbol(name, variable.rows, variable.cols, _MOVED + variable.tag)


def _with_constant(term: UpToConstant) -> Term:
    there, like = (substitute(side, term.moves) for side in (term.of, term.like))
    if term.kind == ADDED:
        return term.of + (like - there)
    return (like / there if term.kind == FACTOR else abs(like / there)) * term.of


class UpToConstant(Term):
    """`of`, shifted or scaled so that it agrees with `like` where the variables have the values `points`.

    So f = UpToConstant(g, f, (x′,), ADDED) says that f(x) − g(x) = f(x′) − g(x′) for all x and x′.
    """

    of: Term
    like: Term
    points: tuple[Term, ...]
    kind: str

    operator = Operator(
        name="up to a constant",
        spelling=irregular(Precedence.SUM),
        signature=signature("1×1, 1×1 → 1×1", "only scalars are compared up to a constant, not {} and {}"),
        domain=lambda term: provisos(_with_constant(term)),
        smoothness=SMOOTH,
        definition=_with_constant,
    )

    def _check(self) -> None:
        if self.kind not in (ADDED, FACTOR, POSITIVE_FACTOR):
            raise LanguageError(f"a constant is {ADDED}, a {FACTOR} or a {POSITIVE_FACTOR}")
        if not self.points or len(self.moves) != len(self.points):
            raise LanguageError("each variable of a relation up to a constant must stand in one of its sides")

    @property
    def moves(self) -> dict[Term, Term]:
        """The second point of each variable."""
        found = (v for side in (self.of, self.like) for v in free_variables(side))
        pairs = ((v, second_point(v)) for v in found if isinstance(v, Symbol | Index))
        return {variable: point for variable, point in pairs if point in self.points}


def up_to_constant(lhs: Term, rhs: Term, variables: Sequence[Symbol | Index], kind: str) -> Relation:
    return Relation(lhs, "=", UpToConstant(rhs, lhs, tuple(map(second_point, variables)), kind))


def at_second_point(statement: Statement, given: Sequence[Statement]) -> Iterator[Statement]:
    """What is stated of the variables holds at the second point too."""
    if not (isinstance(statement, Relation) and isinstance(statement.rhs, UpToConstant)):
        return
    moves = {old: new for old, new in statement.rhs.moves.items() if isinstance(old, Symbol)}
    for each in given:
        if isinstance(each, Relation | Property) and not moves.keys().isdisjoint(free_variables(each)):
            yield substitute(each, moves)


def require_free_to_move(statement: Statement, given: Sequence[Statement]) -> None:
    """Under z = 2x a fixed z would pin x down, and then anything would be proportional to anything."""
    if not (isinstance(statement, Relation) and isinstance(statement.rhs, UpToConstant)):
        return
    moves = statement.rhs.moves
    for each in given:
        if isinstance(each, Relation) and each.sign == "=":
            symbols = [v for v in free_variables(each) if isinstance(v, Symbol)]
            are_values = all("(" in symbol.name for symbol in symbols)  # p(x, y) = p(x) p(y) holds at every x
            if not are_values and len({symbol in moves for symbol in symbols}) == 2:
                raise Unsupported(f"{each} ties the variable to other symbols; define those that should move")
