"""The construction of values and laws for statements that hold random symbols.

First the non-random symbols are found, along with the means and covariances. Then each random symbol gets
a law, which may depend on the earlier ones. Last come the symbols that are fixed by any other moment.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from derive import language as L
from verify.numeric import noise
from verify.numeric.arithmetic import Matrix
from verify.numeric.choices import Choices
from verify.numeric.dependence import Inputs, inputs_under
from verify.numeric.exact import EXACT, Rational, matrix, rational, require_exact
from verify.numeric.laws import Law, Part, merged, normal
from verify.numeric.moments import Moments, as_moments
from verify.numeric.scope import Scope, Space
from verify.numeric.solving import Solver

MAX_PARENT_PARTS = 8  # a law with more parts is left independent where the statements allow
_Values = Mapping[L.Symbol, Matrix]
_NONE = inputs_under(())


def has_moment(node: L.Node) -> bool:
    return any(isinstance(part, L.Moment) for part in node.parts)


@dataclass(frozen=True, eq=False)
class Roles:
    """What the statements say of each random symbol."""

    statements: Sequence[L.Statement]
    random: tuple[L.Symbol, ...]

    def _in(self, *nodes: L.Node) -> tuple[L.Symbol, ...]:
        return tuple(symbol for symbol in L.free_symbols(*nodes) if symbol in self.random)

    @cached_property
    def normal(self) -> tuple[L.Symbol, ...]:
        return self._in(*(s.of for s in self.statements if isinstance(s, L.Gaussian | L.GaussianRows)))

    @cached_property
    def iid(self) -> tuple[L.Symbol, ...]:
        return tuple(s.of for s in self.statements if isinstance(s, L.IID))

    @cached_property
    def moment_statements(self) -> list[L.Statement]:
        laws = [
            m for s in self.statements if isinstance(s, L.Gaussian | L.GaussianRows) for m in as_moments(s)
        ]
        return laws + [s for s in self._relations if has_moment(s) and self._in(s)]

    @cached_property
    def pointwise_statements(self) -> list[L.Statement]:
        return [s for s in self._relations if not has_moment(s) and self._in(s)]

    @cached_property
    def fixed_statements(self) -> list[L.Statement]:
        return [s for s in self._relations if not self._in(s)]

    @cached_property
    def _relations(self) -> list[L.Statement]:
        return [s for s in self.statements if isinstance(s, L.Relation | L.Property)]

    @cached_property
    def separated(self) -> list[tuple[L.Symbol, L.Symbol]]:
        groups = (s.terms for s in self.statements if isinstance(s, L.Independent))
        pairs = (pair for terms in groups for pair in permutations(terms, 2))
        return [(x, z) for left, right in pairs for x in self._in(left) for z in self._in(right)]

    @cached_property
    def is_mutual(self) -> bool:
        """Whether one statement makes all the random symbols independent."""
        groups = (s.terms for s in self.statements if isinstance(s, L.Independent))
        return any({*self.random} <= {*terms} for terms in groups)

    @cached_property
    def conditions(self) -> dict[L.Symbol, tuple[L.Symbol, ...]]:
        """For each symbol that has conditional moments, what they are conditioned on."""
        found: dict[L.Symbol, tuple[L.Symbol, ...]] = {}
        for statement in self.moment_statements:
            for part in L.unfold(statement, self.random).parts:
                if isinstance(part, L.Expectation) and (known := self._in(*part.given)):
                    found |= {symbol: known for symbol in self._in(part.of) if symbol not in known}
        return found

    @cached_property
    def shaped(self) -> tuple[L.Symbol, ...]:
        """The symbols whose laws may be built from moments. The others are drawn point by point."""
        averaged = (
            symbol
            for statement in self.moment_statements
            for part in L.unfold(statement, self.random).parts
            if isinstance(part, L.Expectation)
            for symbol in self._in(part.of)
            if symbol not in part.given
        )
        constrained = self._in(*self.pointwise_statements)
        free = (symbol for symbol in self.random if self.normal and symbol not in constrained)
        return tuple(dict.fromkeys([*self.iid, *averaged, *free]))

    @cached_property
    def either(self) -> tuple[L.Symbol, ...]:
        """Those that could be built in both ways."""
        constrained = self._in(*self.pointwise_statements)
        return tuple(s for s in self.shaped if s in constrained and s not in self.normal + self.iid)


class Recipe:
    """One way to build an example, given which random symbols are `shaped` from their moments."""

    def __init__(self, roles: Roles, symbols: Sequence[L.Symbol], shaped: tuple[L.Symbol, ...]) -> None:
        self.roles, self.shaped, random = roles, shaped, roles.random
        self.inputs: Inputs = inputs_under(random)
        self.moments = moments = Moments(shaped, roles.iid, self.inputs)
        rewritten = {statement: moments.rewrite(statement) for statement in roles.moment_statements}
        # A conditional moment that varies with its condition says nothing of the plain moment.
        self.varying = [r for r in rewritten.values() if r is not None and self.inputs.random_in(r)]
        moving = [h for x in shaped for h in moments.hidden(x) if any(h in _NONE[r] for r in self.varying)]
        early: list[L.Statement] = []
        late: list[L.Statement] = []
        for statement, result in rewritten.items():
            if result is None or (result not in self.varying and not _NONE[result].isdisjoint(moving)):
                late.append(L.unfold(statement, random))
            elif result not in self.varying:
                early.append(result)
        self.pointwise = [L.unfold(statement, ()) for statement in roles.pointwise_statements]
        needed = L.free_symbols(*early, *self.varying, *self.pointwise)
        last = [s for s in L.free_symbols(*late) if s not in random and s not in needed]
        for statement in roles.fixed_statements:
            unfolded = L.unfold(statement, ())
            (early if _NONE[unfolded].isdisjoint(last) else late).append(unfolded)
        self.early_statements = early = [*early, *moments.conditions()]
        hidden = [*(h for x in shaped for h in moments.hidden(x)), *moments.crosses.values()]
        first = [symbol for symbol in symbols if symbol not in random and symbol not in last]
        self.first = Solver([*first, *hidden], early, _NONE)
        self.last = Solver(last, [s for s in late if not self.inputs[s].isdisjoint(last)], self.inputs)

    def build(self, space: Space, choices: Choices) -> dict[L.Symbol, Matrix]:
        """Fills in the laws of the space, and returns the other values."""
        roles, values = self.roles, self.first.solve(space, {}, choices)
        values = {symbol: require_exact(value) for symbol, value in values.items()}
        separated = {symbol for symbol, _ in roles.separated}

        def rank(x: L.Symbol) -> tuple[bool, ...]:
            is_drawn = x not in self.shaped
            return (
                x in roles.conditions,
                x not in roles.normal,
                x not in roles.iid,
                x not in separated,
                is_drawn,
            )

        for symbol in sorted(choices.shuffled(roles.random), key=rank):
            parents, shape = self._parents(symbol, space.laws, choices), space.shape(symbol)
            parent = Law.joint(parents) if parents else None
            make = self._from_moments if symbol in self.shaped else self._from_points
            kernel = make(symbol, parent, space, values, choices)
            if parent is None:
                law = Law({symbol: shape}, kernel(None, choices))
            else:
                law = noise.extended(choices, parent, symbol, shape, kernel)
            space.laws.update(dict.fromkeys(law.shapes, law))
        laws = [law for law in space.laws_of(roles.random) if not law.continuous and len(law.parts) > 1]
        if len(laws) > 2 and roles.separated and not roles.is_mutual and choices.one_in(2):
            law = noise.entangled(choices.shuffled(laws)[:3])
            space.laws.update(dict.fromkeys(law.shapes, law))
        return self.last.solve(space, values, choices)

    def _parents(self, symbol: L.Symbol, laws: Mapping[L.Symbol, Law], choices: Choices) -> list[Law]:
        roles = self.roles
        ties = [*self.moments.crosses, *(self.inputs.random_in(s) for s in self.pointwise)]
        linked = [other for tie in ties if symbol in tie for other in tie]
        linked += [other for statement in self._varying(symbol) for other in self.inputs.random_in(statement)]
        parents, parts = [], 1
        limit = MAX_PARENT_PARTS * (8 if symbol in self.shaped and symbol not in roles.conditions else 1)
        for law in choices.shuffled(list(dict.fromkeys(laws.values()))):
            if any((symbol, other) in roles.separated for other in law.shapes):
                continue
            if symbol in roles.normal:
                is_wanted = len(law.continuous) == len(law.shapes)
            else:
                is_wanted = symbol not in roles.iid and (not law.continuous or symbol in self.shaped)
            is_wanted &= parts * len(law.parts) <= limit and (len(law.parts) > 4 or not choices.one_in(4))
            if is_wanted or any(other in linked for other in law.shapes):
                parents.append(law)
                parts *= len(law.parts)
        return parents

    def _varying(self, symbol: L.Symbol) -> Iterator[L.Statement]:
        hidden = self.moments.hidden(symbol) if symbol in self.shaped else ()
        return (statement for statement in self.varying if not _NONE[statement].isdisjoint(hidden))

    def _from_moments(
        self, symbol: L.Symbol, parent: Law | None, space: Space, values: _Values, choices: Choices
    ) -> noise.Kernel:
        roles, moments = self.roles, self.moments

        def realised(choices: Choices, mean: Matrix, variance: Matrix) -> list[Part]:
            if symbol in roles.normal:
                return [normal(rational(1), mean, variance)]
            return (noise.identical if symbol in roles.iid else noise.finite)(choices, mean, variance)

        def first_two(values: _Values) -> tuple[Matrix, Matrix]:
            scope = Scope(Space(space.sizes, _NONE), EXACT, values)
            mean, variance = (
                require_exact(scope(moment(symbol))) for moment in (moments.mean, moments.variance)
            )
            return EXACT.vec(mean), variance

        mean, variance = first_two(values)
        if parent is None:
            return lambda _, choices: realised(choices, mean, variance)
        if symbol in roles.conditions:
            hidden = moments.hidden(symbol)
            about = [s for s in self.early_statements if not _NONE[s].isdisjoint(hidden)]
            solver = self._solver(hidden, [*about, *self._varying(symbol)], parent)
            known = {s: value for s, value in values.items() if s not in hidden}
            return lambda point, choices: realised(
                choices, *first_two(solver.solve(space, known | parent.outcome(point), choices))
            )
        stated = [self._cross(symbol, other, values) for other in parent.shapes]
        widths = [len(place) for place in parent.places.values()]
        blocks = [matrix(mean.nrows(), w) if c is None else c for c, w in zip(stated, widths, strict=True)]
        is_free = [c is None for c, width in zip(stated, widths, strict=True) for _ in range(width)]
        # Residual noise at every point of the parent multiplies their number. At one point, it only adds.
        is_lean = not parent.continuous and len(parent.parts) * mean.nrows() > MAX_PARENT_PARTS
        carrier = choices.pick(parent.parts) if is_lean else None
        is_twisted = not is_lean and choices.one_in(3)
        pairs = noise.regression(choices, parent, variance, EXACT.block([blocks]), is_free, is_twisted)

        def share(point: Matrix) -> Rational:
            return 1 if carrier is None else 1 / carrier.weight if point is carrier.mean else 0

        return lambda point, choices: [
            part.weighted(part.weight / len(pairs))
            for gain, residual in pairs
            for part in realised(choices, mean + gain * (point - parent.mean), residual * share(point))
        ]

    def _cross(self, left: L.Symbol, right: L.Symbol, values: _Values) -> Matrix | None:
        crosses = self.moments.crosses
        if (right, left) in crosses:
            return values[crosses[right, left]].transpose()
        return values[crosses[left, right]] if (left, right) in crosses else None

    def _solver(
        self, symbols: Sequence[L.Symbol], about: Sequence[L.Statement], parent: Law | None
    ) -> Solver:
        """For the statements whose other random symbols the parent supplies."""
        known = (*symbols, *(parent.shapes if parent else ()))
        return Solver(symbols, [s for s in about if all(x in known for x in self.inputs.random_in(s))], _NONE)

    def _from_points(
        self, symbol: L.Symbol, parent: Law | None, space: Space, values: _Values, choices: Choices
    ) -> noise.Kernel:
        solver = self._solver([symbol], [s for s in self.pointwise if symbol in _NONE[s]], parent)
        centre = self._stated_mean(symbol, space, values)

        def kernel(point: Matrix, choices: Choices) -> list[Part]:
            known = {**values, **(parent.outcome(point) if parent else {})}
            count = 1 + choices.one_in(3) if parent else choices.pick((2, 3, 3, 4))
            weights = [1 + k for k in choices.several(count, 3)]
            points = (EXACT.vec(require_exact(solver.solve(space, known, choices)[symbol])) for _ in weights)
            parts = merged(Part(rational(w, sum(weights)), p) for w, p in zip(weights, points, strict=True))
            if centre is None:
                return parts
            if choices.one_in(2):
                return noise.mirrored(parts, centre)
            actual, shrinking = Law({}, parts).mean, choices.pick((1, 4, 64))
            return [Part(part.weight, centre + (part.mean - actual) / shrinking) for part in parts]

        return kernel

    def _stated_mean(self, symbol: L.Symbol, space: Space, values: _Values) -> Matrix | None:
        for statement in self.roles.moment_statements:
            match L.unfold(statement, self.roles.random):
                case L.Relation(L.Expectation(of), "=", mean) if (
                    of is symbol and _NONE[mean] <= values.keys()
                ):
                    return EXACT.vec(require_exact(Scope(Space(space.sizes, _NONE), EXACT, values)(mean)))
        return None
