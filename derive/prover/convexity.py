"""Where to use the inequalities of a convex, smooth or Lipschitz function: a few points first, then more."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, permutations
from typing import NamedTuple, TypeAlias

from derive import language as L
from derive.kernel import Certificate, Reduction, subgoals
from derive.language import Claim, Term

MAX_POINTS = 4

Prover: TypeAlias = Callable[[Claim], Certificate | None]


class _LawAtPoints(NamedTuple):
    law: L.ForAll
    points: tuple[Term, ...]


def applies(claim: Claim) -> bool:
    """Not to a condition on constants, such as ηL ≤ 1."""
    if not any(isinstance(each, L.Shaping) for each in claim.given):
        return False
    slopes = L.free_symbols(*(each.slope for each in claim.given if isinstance(each, L.Subgradient)))
    parts = claim.statement.parts
    return any(
        isinstance(part, L.Application | L.Moment | L.Norm | L.Inner | L.Transpose) or part in slopes
        for part in parts
    )


def by_instances(claim: Claim, directly: Prover) -> Certificate | None:
    """`directly` is the search that knows nothing of the classes."""
    bare = tuple(each for each in claim.given if isinstance(each, L.Shaping))
    functions = [_StatedFunction(claim, of) for of in dict.fromkeys(each.of for each in bare)]
    taken: dict[_LawAtPoints, None] = {}
    for stage in (_StatedFunction.basic, _StatedFunction.further):
        new = [each for function in functions for each in stage(function) if each not in taken]
        taken |= dict.fromkeys(each for each in new if _is_usable(claim, each, directly))
        if new and taken and (found := _with(claim, [*taken], directly)):
            return found
    return None


def _arguments(instances: list[_LawAtPoints]) -> tuple[L.Node, ...]:
    return tuple(part for law, points in instances for part in (law, *points))


def _is_usable(claim: Claim, instance: _LawAtPoints, directly: Prover) -> bool:
    with suppress(L.LanguageError):
        return all(map(directly, subgoals(claim, "instantiation", _arguments([instance]))[:-1]))
    return False


def _with(claim: Claim, instances: list[_LawAtPoints], directly: Prover) -> Reduction | None:
    proofs = []
    for goal in subgoals(claim, "instantiation", arguments := _arguments(instances)):
        if not (proof := directly(goal)):
            return None
        proofs.append(proof)
    return Reduction("instantiation", arguments, tuple(proofs))


class _StatedFunction:
    """What a claim states of one function, and the points at which it holds the function or its gradient."""

    def __init__(self, claim: Claim, of: L.AbstractFunction) -> None:
        self.of = of
        self.stated = [each for each in claim.given if isinstance(each, L.Shaping) and each.of is of]
        self.gradient = gradient = L.Differentiated(of)
        others = [each for each in claim.given if not isinstance(each, L.Shaping | L.ForAll)]
        known = (*claim.given, *claim.provisos, *(p for each in claim.given for p in L.provisos(each)))
        self.is_differentiable = L.Differentiable(of) in known
        self.minimisers = [each.point for each in self.stated if isinstance(each, L.Minimiser)]
        self.subgradients = [each for each in self.stated if isinstance(each, L.Subgradient)]
        own, stated = _values(claim, [claim.statement]), _values(claim, others)
        self.valued = _points(own, of)
        self.sloped = [*dict.fromkeys((*_points(own, gradient), *_points(stated, gradient)))][:MAX_POINTS]
        anchors = (each.point for each in self.subgradients)
        near = (*self.valued, *self.sloped, *self.minimisers, *anchors, *_points(stated, of))
        self.points = [*dict.fromkeys(near)][:MAX_POINTS]
        self.has_roots = any(isinstance(p, L.Norm | L.Root) for p in claim.unfold(claim.statement).parts)

    def _at(self, name: str, *points: Term) -> Iterator[_LawAtPoints]:
        """The law of this name, from each statement that has one."""
        yield from (_LawAtPoints(each.laws[name], points) for each in self.stated if name in each.laws)

    def _between(self, base: Term, other: Term) -> Iterator[_LawAtPoints]:
        yield from self._at("tangent" if self.is_differentiable else "support", base, other)
        yield from self._at("upper", base, other)

    def basic(self) -> Iterator[_LawAtPoints]:
        """Each law at the points where the step has a slope. Without one, it is Jensen's inequality."""
        if not self.points:
            return
        yield from self._at("stationary", self.points[0]) if self.is_differentiable else ()
        for point in self.points:
            yield from self._at("least", point) if point not in self.minimisers else ()
            for least in self.minimisers if not self.is_differentiable else ():
                yield from self._at("growth", least, point) if point is not least else ()
        for each in self.subgradients:
            others = [point for point in self.points if point is not each.point]
            yield from (_LawAtPoints(each.laws["below"], (point,)) for point in others)
            for stated in self.stated:
                if (law := stated.laws.get("subgradient")) is not None:
                    is_bound = len(law.opened[0]) == 2
                    ends = [()] if is_bound else [(point,) for point in others]
                    yield from (_LawAtPoints(law, (each.point, each.slope, *end)) for end in ends)
        for base in self.sloped or ([] if self.subgradients else self.points):
            yield from self._at("gradient", base) if self.sloped else ()
            for other in self.points:
                if other is not base and (self.sloped or not L.free_indices(base) or L.free_indices(other)):
                    yield from self._between(base, other)
        slopes = [*dict.fromkeys((*self.sloped, *self.minimisers))]
        for stated in self.stated:
            is_smooth = "upper" in stated.laws
            for pair in combinations(slopes if is_smooth else self.valued[:MAX_POINTS], 2):
                if (law := stated.laws.get("change" if self.has_roots else "squared change")) is not None:
                    yield _LawAtPoints(law, pair)
        for pair in permutations(self.valued[:MAX_POINTS], 2) if self.has_roots else ():
            yield from self._at("rise", *pair)

    def further(self) -> Iterator[_LawAtPoints]:
        """The laws in all directions, and at the points where a quadratic bound is best."""
        for pair in permutations(self.points, 2):
            yield from self._between(*pair)
            yield from self._at("lower", *pair) if not any(self._at("tangent")) else ()
        constants = (s.constants[0] for s in self.stated if isinstance(s, L.InClass) and "upper" in s.laws)
        for constant in constants:
            for point in self.sloped if any(self._at("least")) else ():
                step = point - self.gradient(point) / constant
                yield from (*self._at("upper", point, step), *self._at("least", step))
            for base, other in permutations(self.sloped[:2], 2) if any(self._at("tangent")) else ():
                step = other - (self.gradient(other) - self.gradient(base)) / constant
                yield from (*self._at("upper", other, step), *self._at("tangent", base, step))


def _values(claim: Claim, statements: list[L.Statement]) -> list[L.Application]:
    """The values of abstract functions in the statements, unless a sum alone binds part of the point."""
    found = []
    for statement in statements:
        with suppress(L.Unsupported):
            parts = claim.unfold(statement).parts
            free = {*L.free_symbols(statement)}
            applied = (part for part in parts if isinstance(part, L.Application))
            found += [each for each in applied if free.issuperset(L.free_symbols(each))]
    return found


def _points(values: list[L.Application], function: L.Node) -> list[Term]:
    return [*dict.fromkeys(each.arguments[0] for each in values if each.function is function)]
