"""Random symbols with their statements, random terms over them, and examples that meet the statements."""

from fractions import Fraction
from functools import cache
from itertools import product

import numpy as np

import derive as D
from derive import language as L
from tests.soundness.naive import Undefined, normal_law, world_of

n, d = D.dimensions("n d")
one, two, three = map(L.number, (1, 2, 3))


def integers(rng, rows, cols):
    return rng.integers(-3, 4, (rows, cols)).astype(float)


def of_any_rank(rng, rows, cols):
    if rng.random() < 0.75:
        return integers(rng, rows, cols)
    inner = rng.integers(min(rows, cols))
    return integers(rng, rows, inner) @ np.sign(integers(rng, inner, cols))


def frame(rng, rows, cols):
    return np.linalg.qr(rng.normal(size=(max(rows, cols),) * 2))[0][:rows, :cols]


def gram(rng, size, _):
    factor = of_any_rank(rng, size, size)
    return factor @ factor.T / 2


def regular(rng, rows, cols):
    return frame(rng, rows, cols) * rng.integers(1, 4, cols) @ np.triu(np.ones((cols, cols)))


def projection(rng, size, _, basis=regular):
    axes = basis(rng, size, size)
    return axes * rng.integers(2, size=size) @ np.linalg.inv(axes)


def _mirrored(sign):
    return lambda rng, size, _: (a := of_any_rank(rng, size, size)) + sign * a.T


def _definite(rng, size, _):
    return gram(rng, size, size) + np.eye(size) / 2


# For each kind of symbol: its letter, what is stated of it, and how to draw a value.
KINDS = {
    "any": ("A", lambda a: [], of_any_rank),
    "symmetric": ("S", lambda a: [D.symmetric(a)], _mirrored(1)),
    "skew": ("K", lambda a: [D.equal(a.T, -a)], _mirrored(-1)),
    "definite": ("P", lambda a: [a > 0 if a.shape.is_scalar else D.positive_definite(a)], _definite),
    "semidefinite": ("G", lambda a: [a >= 0 if a.shape.is_scalar else D.positive_semidefinite(a)], gram),
    "large": ("B", lambda a: [a >= D.eye(a.rows)], lambda rng, k, _: gram(rng, k, k) + np.eye(k)),
    "invertible": ("V", lambda a: [D.unequal(a, 0) if a.shape.is_scalar else D.invertible(a)], regular),
    "orthogonal": ("Q", lambda a: [D.orthogonal(a)], frame),
    "idempotent": ("J", lambda a: [D.idempotent(a)], projection),
    "projector": (
        "H",
        lambda a: [D.symmetric(a), D.equal(a**2, a)],
        lambda rng, k, _: projection(rng, k, k, frame),
    ),
    "diagonal": ("D", lambda a: [D.diagonal(a)], lambda rng, k, _: integers(rng, k, k) * np.eye(k)),
    "full": ("X", lambda a: [D.equal(D.rank(a), a.cols)], regular),
    "frame": ("U", lambda a: [D.equal(a.T * a, D.eye(a.cols))], frame),
    "balanced": (
        "Z",
        lambda a: [D.equal(D.ones(a.rows).T * a, 0)],
        lambda rng, *shape: (a := integers(rng, *shape)) - a.mean(axis=0),
    ),
}
SQUARE_KINDS = list(KINDS)[1:11]
NOISES = ("wild", "centred", "white", "iid", "normal", "rows")


class Scene:
    """It makes symbols as a claim asks for them, and remembers what was stated of each."""

    def __init__(self, rng):
        self.rng, self.given, self.kinds = rng, [], {}
        self.sizes = rng.choice([[n], [n], [n, d], [n, d], [n, d, one], [n, two], [two, three], [n, one]])
        self.depths = [0, 0, 0, 1, 1, 2]
        self.is_smooth = False  # whether terms must keep to what can be differentiated anywhere

    def size(self):
        return self.rng.choice(self.sizes)

    def state(self, *statements):
        self.given += statements

    def symbol(self, rows, cols=None, kind="any", serial=None):
        cols = rows if cols is None else cols
        letter, statements, _ = KINDS[kind]
        serial = self.rng.randrange(2) if serial is None else serial
        symbol = D.matrix(f"{letter}_{{{rows}{cols}{serial}}}", rows, cols)
        self.kinds[symbol] = kind
        self.state(*statements(symbol))
        return symbol

    def variable(self, rows, cols=one):
        return self.symbol(rows, cols, serial=2)

    def index(self, size, name="i"):
        return D.index(f"{name}_{{{size}}}", size)

    def noise(self, rows, kind="wild", serial=0, cols=one):
        symbol = D.matrix(f"{'wcsuzr'[NOISES.index(kind)]}_{{{rows}{cols}{serial}}}", rows, cols)
        self.kinds[symbol] = kind
        self.state(D.iid(symbol) if kind == "iid" else D.random(symbol))
        if kind in ("centred", "white"):
            self.state(D.equal(D.E(symbol), 0))
        if kind == "white":
            self.state(D.equal(D.Var(symbol), self.variance() * D.eye(rows)))
        if kind == "normal":
            self.state(D.gaussian(symbol, *self.moments(rows)))
        if kind == "rows":
            self.state(D.gaussian_rows(symbol, 0, self.moments(cols)[1]))
        return symbol

    def variance(self):
        return self.symbol(one, one, "definite", 3)

    def moments(self, size):
        return self.symbol(size, one, serial=3), self.symbol(size, size, "definite", 3)

    def leaf(self, rows, cols):
        rng = self.rng
        if rng.random() < 0.1:
            if rows is cols is one:
                return rng.choice([two, three, D.frac(1, 2), L.number(Fraction(1, 10)), D.pi, self.size()])
            return D.eye(rows) if rows is cols and rng.random() < 0.7 else D.ones(rows, cols)
        if rng.random() < 0.7:
            return self.symbol(rows, cols)
        if rows is cols:
            return self.symbol(rows, cols, rng.choice(SQUARE_KINDS))
        return self.symbol(rows, cols, rng.choice(["full", "frame", "balanced"]) if rows is n else "any")

    def term(self, rows, cols=None, depth=None):
        cols = rows if cols is None else cols
        depth = self.rng.choice(self.depths) if depth is None else depth
        if not depth:
            return self.leaf(rows, cols)

        def part(r=rows, c=cols):
            return self.term(r, c, self.rng.randrange(depth))

        k, rough = self.size(), not self.is_smooth
        i = self.index(k, "k")
        ways = [
            lambda: part() + part(),
            lambda: part() - part(),
            lambda: part(rows, k) * part(k, cols),
            lambda: part(rows, k) * part(k, cols),
            lambda: part(one, one) * part(),
            lambda: part(cols, rows).T,
            lambda: D.hadamard(part(), part()),
            lambda: part() / self.symbol(one, one, "definite"),
            lambda: D.define(f"M_{{{self.rng.randrange(10**6)}}}", part()),
            lambda: D.sum_over(i, D.column(part(rows, k), i) * D.row(part(k, cols), i).T),
        ]
        ways += [lambda: D.pinv(part(cols, rows))] * rough
        if rows is cols:
            ways += [lambda: part() ** 2, lambda: D.diag(part(rows, one))]
            ways += [
                lambda: D.inv(self.symbol(rows, rows, self.rng.choice(["any", "definite", "invertible"])))
            ]
            ways += [lambda: D.sqrt(self.symbol(rows, rows, "semidefinite")), lambda: D.inv(part())] * rough
        if cols is one:
            ways += [lambda: D.diagonal_of(part(rows, rows)), lambda: D.column(part(rows, k), 1)]
        if rows is cols is one:
            ways += [
                lambda: D.tr(part(k, k)),
                lambda: D.det(part(k, k)),
                lambda: D.norm(part(k, one)) ** 2,
                lambda: D.inner(part(k, one), part(k, one)),
                lambda: part(k, k)[1, k],
                lambda: D.exp(self.symbol(one)),
                lambda: D.log(self.symbol(one, one, "definite")),
            ]
            ways += [lambda: D.rank(part(k, self.size())), lambda: D.norm(part(k, self.size()))] * rough
        return self.rng.choice(ways)()

    def example(self, claim, rng):
        """A world that meets the claim's statements, or None. What is no longer stated is left free."""
        symbols = L.free_symbols(claim.statement, *claim.given)
        for _ in range(4):
            names = dict.fromkeys(size.name for size in (n, d, *L.dimensions_of(claim.statement)))
            sizes = {name: int(rng.integers(1, 4 if claim.random else 5)) for name in names}
            if any(size.at(sizes) < 1 for symbol in symbols for size in symbol.shape):
                continue
            fixed, laws, wild = {}, [], {}
            for symbol in symbols:
                if (kind := self.kinds.get(symbol, "any")) in KINDS or symbol not in claim.random:
                    is_kept = kind in KINDS and all(s in claim.given for s in _stated(symbol, kind))
                    draw = KINDS[kind][2] if is_kept or rng.random() < 0.3 * (kind in KINDS) else of_any_rank
                    fixed[symbol] = draw(rng, *(size.at(sizes) for size in symbol.shape))
            is_apart = any(isinstance(statement, L.Independent) for statement in claim.given)
            try:
                for symbol in (symbol for symbol in symbols if symbol not in fixed):
                    weights, stack = self._law(symbol, sizes, fixed, rng)
                    if self.kinds.get(symbol) in ("wild", "centred") and not is_apart:
                        wild[symbol] = stack
                    else:
                        laws.append((weights, {symbol: stack}))
                world = world_of(sizes, fixed, laws + [(_SKEWED, wild)] * bool(wild))
            except (Undefined, KeyError):  # too many outcomes, or a law that has lost its parameters
                continue
            if all(world.truth(statement) for statement in claim.given):
                return world
        return None

    def _law(self, symbol, sizes, fixed, rng):
        kind, (rows, cols) = self.kinds.get(symbol), (size.at(sizes) for size in symbol.shape)

        def parameter(letter, *shape):
            return fixed[D.matrix(f"{letter}_{{{shape[0]}{shape[1]}3}}", *shape)]

        if kind == "normal":
            return normal_law(parameter("A", symbol.rows, one), parameter("P", symbol.rows, symbol.rows))
        if kind == "rows":
            joint = np.kron(np.eye(rows), parameter("P", symbol.cols, symbol.cols))
            weights, stack = normal_law(np.zeros((rows * cols, 1)), joint)
            return weights, stack.reshape(-1, rows, cols)
        if kind in ("white", "iid"):
            picks = np.array(list(product((0, 1), repeat=rows * cols)))
            weights, stack = np.array([0.2, 0.8])[picks].prod(axis=1), np.array([2, -0.5])[picks]
            stack = stack.reshape(-1, rows, cols)
            if kind == "iid":
                return weights, stack + rng.integers(-1, 2)
            return weights, np.sqrt(abs(parameter("P", one, one))) * frame(rng, rows, rows) @ stack
        stack = np.stack([integers(rng, rows, cols) for _ in _SKEWED])
        return _SKEWED, stack - (kind == "centred") * np.tensordot(_SKEWED, stack, 1)


_SKEWED = np.array([0.5, 0.25, 0.125, 0.125])


@cache
def _stated(symbol, kind):
    return KINDS[kind][1](symbol)
