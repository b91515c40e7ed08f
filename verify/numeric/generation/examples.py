"""Examples for a claim. Claims with the same statements get the same examples, and share their values."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from derive import language as L
from verify.budget import OutOfBudget, Priced, apart, priced
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.dependence import Sizes, inputs_under
from verify.numeric.evaluation.scope import Scope, Space
from verify.numeric.generation.choices import Seeded, ValueStyle
from verify.numeric.generation.components import Component, Solution, clusters, component
from verify.numeric.generation.sizes import names_in, repaired, size_conditions
from verify.numeric.numbers.exact import EXACT
from verify.numeric.numbers.floats import FLOATS

MAX_EXAMPLE_WORK = 500_000
_MAX_SHARED_VALUES = 3_000
_MAX_SHARED_FLOATS = 200  # these are large
_TRIES_FOR_UNRELATED = 24
_UNRELATED_WORK = 100_000  # for one component at one choice of sizes

SizeList: TypeAlias = tuple[tuple[str, int], ...]


class Draw(NamedTuple):
    """With the sizes, this fixes an example."""

    seed: str
    style: ValueStyle

    def choices(self, part: Component) -> Seeded:
        return Seeded(f"{self.seed} {part.name}", self.style)


class ConstraintSystem:
    """A list of statements, with those that say that their own sides are defined."""

    def __init__(self, given: tuple[L.Statement, ...], random: tuple[L.Symbol, ...]) -> None:
        self.random = random
        statements = list(dict.fromkeys(s for own in given for s in (own, *L.provisos(own))))
        self.conditions = [c for s in statements for c in size_conditions(L.unfold(s, random))]
        linked = clusters((s for s in statements if L.free_symbols(s)), L.free_symbols)
        self.components = [self._component(group, L.free_symbols(*group)) for group in linked]
        self._owner = {symbol: part for part in self.components for symbol in part.symbols}

    def _component(self, statements: Sequence[L.Statement], symbols: tuple[L.Symbol, ...]) -> Component:
        return component(tuple(statements), symbols, tuple(s for s in self.random if s in symbols))

    def subsystem(self, nodes: Sequence[L.Node], provisos: Iterable[L.Statement] = ()) -> Subsystem:
        """All that bears on the nodes. Sizes are chosen so that the unfolded `provisos` can hold."""
        symbols = L.free_symbols(*nodes)
        owners = list(dict.fromkeys(self._owner.get(s) or self._component((), (s,)) for s in symbols))
        parts = [part for part in owners if not part.random]
        # Random symbols may depend on one another though no statement links them.
        noisy = [part for part in self.components if part.random and part in owners]
        if noisy:
            statements = [s for part in noisy for s in part.statements]
            parts.append(self._component(statements, tuple(s for part in noisy for s in part.symbols)))
        names = {name for node in nodes for name in names_in(node)}
        names.update(name for part in parts for name in part.dimensions)
        extra = [condition for proviso in provisos for condition in size_conditions(proviso)]
        others = tuple(part for part in self.components if part not in owners)
        parts.sort(key=lambda part: part.name)
        return _subsystem(self, tuple(parts), tuple(sorted(names)), tuple(dict.fromkeys(extra)), others)


constraint_system = lru_cache(maxsize=64)(ConstraintSystem)


class Subsystem:
    def __init__(
        self,
        whole: ConstraintSystem,
        parts: tuple[Component, ...],
        shown: tuple[str, ...],
        extra: tuple[L.Statement, ...],
        others: tuple[Component, ...],
    ) -> None:
        self.whole, self.parts, self.shown, self.others = whole, parts, shown, others
        self._others_hold: dict[SizeList, bool] = {}
        self.noisy = next((part for part in parts if part.random), None)
        self.random = self.noisy.random if self.noisy else ()
        groups = clusters(dict.fromkeys([*whole.conditions, *extra]), names_in)
        related = (g for g in groups if any(not names_in(c) or {*names_in(c)} & {*shown} for c in g))
        self.conditions = tuple(condition for group in related for condition in group)
        self.names = tuple(sorted({*shown, *(name for c in self.conditions for name in names_in(c))}))

    def sizes(self, bound: int, seed: str) -> SizeList | None:
        """Sizes of about `bound` at most, which tend to differ."""
        wanted = tuple(zip(self.shown, _drawn_sizes(len(self.shown), bound, seed), strict=True))
        return _repaired_sizes(wanted, self.names, self.conditions, seed) if self.conditions else wanted

    def sizes_near(self, wanted: Mapping[str, int], seed: str = "") -> SizeList | None:
        return _repaired_sizes(
            tuple([(name, wanted[name]) for name in self.shown]), self.names, self.conditions, seed
        )

    def cost(self, sizes: Sizes) -> float:
        return sum(part.cost(sizes) for part in self.parts)

    def example(self, sizes: SizeList, draw: Draw) -> Scope | NoAnswer:
        """The scope is shared with every claim of this whole that has the same sizes and random symbols."""
        scope = _scope(self.whole, self.noisy, sizes, draw)
        if len(scope.values) > _MAX_SHARED_VALUES:
            scope.values.clear()
            scope.branches.clear()
        for part in self.parts:
            solved = scope.branches.get(part) or _solution(part, _among(sizes, part.dimensions), draw)
            if isinstance(found := solved.bought(), NoAnswer):
                return found
            if part not in scope.branches:
                scope.values.update(found.values)
                scope.space.laws.update(found.laws)
                scope.branches[part] = solved
        return scope

    def length(self, example: Scope) -> int:
        """Of the longest numbers in a shared example, in bits."""
        return max((example.branches[part].value.length for part in self.parts), default=0)

    def private(self, example: Scope) -> Scope:
        """A copy of a shared example. No other claim has values in it, so its work can be counted."""
        solution = Solution({symbol: example[symbol] for symbol in self.fixed}, example.space.laws)
        return self.assemble(example.space.sizes, [solution])

    def in_floats(self, exact: Scope) -> Scope:
        """The same example in float64."""
        if FLOATS not in exact.branches or len(exact.branches[FLOATS].values) > _MAX_SHARED_FLOATS:
            space = exact.space
            exact.branches[FLOATS] = Scope(Space(space.sizes, space.inputs, space.laws), FLOATS, {})
        scope: Scope = exact.branches[FLOATS]
        for symbol in self.fixed:
            if symbol not in scope.values:
                scope.values[symbol] = FLOATS.constant(exact[symbol])
        return scope

    def assemble(self, sizes: Sizes, solutions: Iterable[Solution]) -> Scope:
        """A scope that nobody shares."""
        scope = Scope(Space(sizes, inputs_under(self.random), is_metered=True), EXACT, {})
        for solution in solutions:
            scope.values.update(solution.values)
            scope.space.laws.update(solution.laws)
        return scope

    @cached_property
    def fixed(self) -> list[L.Symbol]:
        return [symbol for part in self.parts for symbol in part.symbols if symbol not in self.random]

    @cached_property
    def statements(self) -> list[L.Statement]:
        return [*self.conditions, *(statement for part in self.parts for statement in part.unfolded)]

    def others_can_hold(self, sizes: Sizes) -> bool:
        """Whether the statements about other symbols can be met too, at these sizes."""
        key = tuple(sizes.items())
        if key not in self._others_hold:
            self._others_hold[key] = self._search_others(sizes)
        return self._others_hold[key]

    def _search_others(self, sizes: Sizes) -> bool:
        conditions = self.whole.conditions
        names = [name for part in self.others for name in part.dimensions]
        names += (name for condition in conditions for name in names_in(condition))
        wanted: dict[str, int] = {**dict.fromkeys(names, 1), **sizes}
        choices = Seeded("others")
        for attempt in range(_TRIES_FOR_UNRELATED):
            if (found := repaired(wanted, conditions, choices, list(sizes))) is None:
                return False
            failing = (p for p in self.others if not _can_hold(p, tuple((d, found[d]) for d in p.dimensions)))
            if (part := next(failing, None)) is None:
                return True
            if not (free := [name for name in part.dimensions if name not in sizes]):
                return False
            wanted = found | {name: 1 + choices.below(2 + attempt // 3) for name in free}
        return False


_subsystem = lru_cache(maxsize=256)(Subsystem)


@lru_cache(maxsize=4096)
def _drawn_sizes(count: int, bound: int, seed: str) -> list[int]:
    choices = Seeded(seed)
    drawn = [bound - k for k in choices.several(count, bound)]
    if count:
        drawn[choices.below(count)] = bound
    return [bound] * count if choices.one_in(8) else drawn


@lru_cache(maxsize=4096)
def _repaired_sizes(
    wanted: SizeList, names: tuple[str, ...], conditions: tuple[L.Statement, ...], seed: str
) -> SizeList | None:
    """The dimensions that are not `wanted` only occur in conditions, and are the first to give way."""
    choices, shown = Seeded(seed), dict(wanted)
    found = repaired(shown, [c for c in conditions if shown.keys() >= {*names_in(c)}], choices)
    if found is not None and len(names) > len(shown):
        start = dict.fromkeys(names, 1) | found
        found = repaired(start, conditions, choices, list(shown)) or repaired(start, conditions, choices)
    return None if found is None else tuple(found.items())


@lru_cache(maxsize=4096)
def _among(sizes: SizeList, names: tuple[str, ...]) -> SizeList:
    return tuple((name, size) for name, size in sizes if name in names)


@lru_cache(maxsize=512)
def _scope(whole: ConstraintSystem, noisy: Component | None, sizes: SizeList, draw: Draw) -> Scope:
    return Scope(Space(dict(sizes), inputs_under(noisy.random if noisy else ())), EXACT, {})


@lru_cache(maxsize=4096)
def _solution(part: Component, sizes: SizeList, draw: Draw) -> Priced[Solution | NoAnswer]:
    if sizes in part.forced:
        return Priced(*part.forced[sizes])
    choices = draw.choices(part)

    def built() -> Solution | NoAnswer:
        try:
            return part.build(dict(sizes), choices)
        except NoAnswer as error:
            return error.with_traceback(None)

    found, work = result = priced(built)
    is_forced = not choices.record and all(unknown.formula for unknown in part.solver.plan(dict(sizes)))
    if is_forced and isinstance(found, Solution):
        part.forced[sizes] = Priced(found, work)
    return result


@lru_cache(maxsize=4096)
def _can_hold(part: Component, sizes: SizeList) -> bool:
    """This is found once, and not at the cost of a step that has nothing to do with these statements."""
    cost = part.cost(dict(sizes))
    tries = min(_TRIES_FOR_UNRELATED, int(MAX_EXAMPLE_WORK / cost))
    draws = (Draw(f"other {k}", ValueStyle("special" if k % 2 else "generic", 2)) for k in range(tries))
    with suppress(OutOfBudget), apart(_UNRELATED_WORK + tries * cost):
        return any(isinstance(_solution(part, sizes, draw).bought(), Solution) for draw in draws)
    return False
