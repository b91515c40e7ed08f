"""What independence and a common law say of the first two moments of the members of a family."""

from __future__ import annotations

from derive.language.binding import free_indices, fresh, substitute
from derive.language.errors import Unsupported
from derive.language.ops.indexed import Entry, Index
from derive.language.ops.moments import Covariance, Variance
from derive.language.terms import Identity, Relation, Term, relation


def uncorrelated(member: Term) -> Relation:
    """Cov(xᵢ, xⱼ) = δᵢⱼ Var xᵢ."""
    i = _index(member)
    j = Index("j", i.size) if i.name != "j" and Index("j", i.size) not in member.parts else fresh(i, member)
    other = substitute(member, {i: j})
    return relation(Covariance(member, other), "=", Entry(Identity(i.size), i, j) * Variance(member))


def _index(member: Term) -> Index:
    match free_indices(member):
        case (Index() as index,):
            return index
    raise Unsupported(f"{member} does not stand for each member of one family")
