"""Questions to the prover about small terms: normal forms, ratios, and the reasons in certificates."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from derive import language as L
from derive.kernel import Polynomial, Rejected, from_word, lower
from derive.language import Claim, Term
from derive.language.printing import text
from derive.language.written import contains, written
from derive.prover import QUICK_WORK, WORK, GaveUp, prove
from derive.prover.engine.budget import Exhausted
from derive.prover.engine.ordering import leading
from derive.prover.engine.search import Search
from derive.prover.premises import search_for
from derive.prover.reification import Reifier
from verify.budget import OutOfBudget
from verify.judge import certify, meter
from verify.simplification import reasons
from verify.simplification.normal_forms import tidy

_MOST_TERMS = 500  # a longer normal form is no help, and shortening it takes seconds
_PLAIN_SCALARS = ("symbol", "dimension", "pi", "pinv", "root")


class Rewrite(NamedTuple):
    """One line of a chain."""

    term: Term
    reason: str = ""
    sign: str = "="


def require_claim(claim: object) -> None:
    """Without this, a wrong argument would be judged `unchecked`, and the caller would just get no result."""
    if not isinstance(claim, Claim):
        raise L.LanguageError(f"expected a Claim, not {type(claim).__name__}; write Claim(statement, given)")


class Advisor:
    """Answers questions on terms under the statements and provisos of one claim, within one budget."""

    def __init__(self, claim: Claim, names: tuple[L.Defined, ...] = ()) -> None:
        self.claim = claim
        self.given = tuple(dict.fromkeys((*claim.given, *claim.provisos)))
        parts = (*names, *(part for node in (claim.statement, *claim.given) for part in node.parts))
        self.names = tuple(dict.fromkeys(part for part in parts if isinstance(part, L.Defined)))
        self.mentioned = {part for statement in self.given for part in written(statement)}
        self.idle: set[tuple[object, Term]] = set()  # rules, and terms in which they find nothing to do
        self._normal: dict[Term, Polynomial | None] = {}
        self._left = 4 * WORK

    @cached_property
    def _search(self) -> Search:
        return search_for(self.claim, WORK, meter)

    def lowered(self, term: Term) -> Polynomial:
        return lower(self.claim.unfold(term), self.claim.random)

    def agree(self, one: Term, other: Term) -> bool:
        """Whether the kernel takes them for equal without any statement."""
        return self.lowered(one) == self.lowered(other)

    def normal(self, term: Term, effort: int = 0) -> Polynomial | None:
        """None if the prover has no rule for the term, or the work is used up."""
        if term not in self._normal or effort:
            self._normal[term] = None
            with suppress(Exhausted, L.Unsupported):
                self._normal[term] = self._reduced(self.lowered(term), effort)
        elif known := self._normal[term]:
            with suppress(Exhausted):  # the search may have learnt more since
                self._normal[term] = self._search.normal(known)
        return self._normal[term]

    def _reduced(self, value: Polynomial, effort: int) -> Polynomial:
        search = self._search
        allowed = search.budget.left = min(self._left, WORK if effort else QUICK_WORK)
        try:
            search.note_conditions(value)
            with search.budget.at_most(allowed // 2):
                search.vanishes(value, effort)
            return search.saturated(value, all_letters=True)
        finally:
            self._left -= allowed - search.budget.left

    def reduced(self, term: Term, effort: int = 0) -> Term | None:
        """The normal form in the base symbols. An inverse or a norm that survives is written as it was."""
        if (value := self.normal(term, effort)) is None or len(value.terms) > _MOST_TERMS:
            return None
        reifier = Reifier(self._search)
        for part in written(term):
            if isinstance(part, L.Inverse | L.Norm | L.Root) and not contains(part, L.Moment | L.Derivative):
                for way in filter(None, (self.lowered(part), self.normal(part))):
                    if all(letter.arguments for letter in way.letters()):  # (A⁻¹)⁻¹ is no spelling of A
                        reifier.spell(way, part)
        return self._written(value, reifier)

    def _written(self, value: Polynomial, reifier: Reifier) -> Term | None:
        self._search.budget.left = QUICK_WORK
        with suppress(Exhausted, L.LanguageError):
            return tidy(reifier.sorted_term(value))
        return None

    def ratio(self, term: Term, other: Term) -> Term | None:
        """A product of plain scalars that takes `other` to `term`, if the normal forms show one."""
        if term.shape != other.shape or not (top := self.normal(term)) or not (bottom := self.normal(other)):
            return None
        (above, word), (below, same) = first, second = leading(top), leading(bottom)
        up, down = (tuple((Counter(a) - Counter(b)).elements()) for a, b in ((above, below), (below, above)))
        if word != same or any(atom.random or atom.kind not in _PLAIN_SCALARS for atom in up + down):
            return None
        factor = from_word(up).scaled(Fraction(top.terms[first]) / bottom.terms[second])
        with suppress(Exhausted, L.Unsupported):
            if not self._reduced(from_word(down) * top - factor * bottom, 0):
                over, under = (self._written(p, Reifier(self._search)) for p in (factor, from_word(down)))
                return tidy(over / under) if over and under else None
        return None

    def proves(self, term: Term, other: Term) -> bool:
        return certify(Claim(L.relation(term, "=", other), self.given), WORK // 3).is_proved

    def is_weight(self, matrix: Term) -> bool:
        """Whether ‖v‖ with this subscript is a seminorm, and could not be taken for the Frobenius norm."""
        claim = Claim(L.Property(matrix, "positive semidefinite"), self.given)
        return text(matrix) != "F" and certify(claim, QUICK_WORK // 10).is_proved

    def grounds(self, term: Term, new: Term, sign: str = "=") -> list[L.Statement]:
        """The statements that a proof of the step cites, without those that only let its terms exist."""
        step = L.relation(term, sign, new)
        uses = certify(Claim(step, self.given)).uses
        grounds = [used for used in uses if type(used) is not L.Random and used not in L.provisos(step)]
        if not isinstance(term, L.Moment):
            return grounds
        laws = [used for used in grounds if not set(L.free_symbols(used)).isdisjoint(self.claim.random)]
        return [law for law in laws if term in law.parts] or laws

    def justified(self, term: Term, new: Term, sign: str = "=") -> Rewrite:
        """With the named axioms and the statements in the certificate of the step as its reason."""
        step, axioms = L.relation(term, sign, new), []
        with suppress(GaveUp, OutOfBudget, Rejected):
            axioms = reasons.axioms_in(prove(Claim(step, self.given), WORK, meter)) if sign == "=" else []
        cited = reasons.citing(axioms, self.grounds(term, new, sign))
        return Rewrite(new, cited or reasons.rules_for(step), sign)

    def varies(self, term: L.Node, operator: L.Moment | L.Derivative) -> bool:
        """Whether the term holds the derivative's variable, or something that the moment averages over."""
        if isinstance(operator, L.Derivative):
            return operator.variable in L.free_symbols(term)
        if isinstance(term, L.Moment) and not term.given and not term.over:
            return False
        if isinstance(term, L.Symbol):
            is_averaged = not operator.over or term in L.free_symbols(*operator.over)
            return term in self.claim.random and is_averaged and term not in operator.given
        return any(self.varies(child, operator) for child in term.children)
