"""The value of a polynomial on explicit matrices, from what each kind of letter stands for."""

from functools import reduce
from itertools import product
from math import comb, factorial

import numpy as np

from derive import language as L
from derive.kernel.core.propositions import Proposition
from tests.soundness import naive
from tests.soundness.naive import Undefined, flip, number


class Interpreter:
    def __init__(self, world, positions=()):
        self.world, self.positions, self.known = world, dict(positions), {}

    def __call__(self, polynomial):
        rows, cols = map(self.world.count, polynomial.shape)
        value = np.zeros((1, rows, cols))
        for (atoms, word), coefficient in polynomial.terms.items():
            term = reduce(np.matmul, map(self.letter, word), np.eye(rows)[None])
            if term.shape[1:] != (rows, cols):
                raise TypeError(f"a term of {polynomial} is not {polynomial.shape}")
            term = reduce(np.multiply, map(self.letter, atoms), float(coefficient) * term)
            self.world.scale[0] = max(self.world.scale[0], abs(term).max())
            value = value + term
        return value

    def letter(self, part):
        if part not in self.known:
            self.known[part] = self._value(part) if part.base is part else flip(self.letter(part.base))
        return self.known[part]

    def _value(self, part):
        world = self.world
        rows, cols = map(world.count, part.shape)
        eye = np.eye(rows)[None]
        if part.kind == "sum":
            return sum(inner(part.arguments[0]) for inner in self.at_each(part.label))
        match part.kind, part.label, [self(argument) for argument in part.arguments]:
            case "symbol", ((name, tag), _), []:
                return world.values[L.Symbol(name, *map(L.size_term, part.shape), tag)]
            case "dimension", name, []:
                return number(world.sizes[name])
            case "pi", _, []:
                return number(np.pi)
            case "tr", _, []:
                return naive.trace(reduce(np.matmul, map(self.letter, part.word)))
            case "pinv", _, [a]:
                return naive.pseudo_inverse(a)
            case "root", _, [a]:
                return np.concatenate([_root(each[None]) for each in a])
            case "det", _, [a]:
                return number(np.linalg.det(a))
            case "adj", _, [a]:
                return np.stack([_adjugate(each) for each in a])
            case "log", _, [a]:
                return np.log(np.where(naive.cleaned(a) > 0, a, 1))
            case "exp", _, [a]:
                if abs(a).max() > 20:
                    raise Undefined
                return np.exp(a)
            case "eig", _, [a]:
                return np.linalg.eigvalsh(a)[:, ::-1, None]
            case "basis", _, [a]:
                return np.linalg.eigh(a).eigenvectors[:, :, ::-1]
            case "expm", _, [a]:
                return sum(np.linalg.matrix_power(a, k) / float(factorial(k)) for k in range(80))
            case "logm", _, [a]:
                values, vectors = np.linalg.eigh(a)
                return vectors @ (naive.log(values)[:, :, None] * flip(vectors))
            case "power", size, [a]:
                return np.linalg.matrix_power(a, world.count(size) - 1)
            case "index" | "pinned", _, []:
                return eye[:, :, [self.positions[part]]]
            case "unit", position, []:
                position = rows if position == "last" else position
                if position > rows:
                    raise Undefined
                return eye[:, :, [position - 1]]
            case "ones", _, []:
                return np.ones((1, rows, 1))
            case "block", (sizes, place), []:
                start = sum(map(world.count, sizes[:place]))
                return eye[:, :, start : start + cols]
            case "stack", _, [position]:
                return naive.kronecker(position, np.eye(cols)[None])
            case "E", _, [value, *given]:
                return world.mean(value, given)
            case "cumulant", (symbol, order), []:
                entry = self.letter(symbol)[:, :1, :1]
                return number(_cumulant([world.mean(entry**k).item() for k in range(order + 1)]))
        raise TypeError(f"no value is known for a letter of the kind {part.kind}")

    def at_each(self, indices):
        for positions in product(*(range(self.world.count(index.shape.rows)) for index in indices)):
            yield Interpreter(self.world, self.positions | dict(zip(indices, positions, strict=True)))


def holds(fact: Proposition, world):
    """At every position of its indices. None where floats cannot tell."""
    indices = sorted(leaf for leaf in fact.value.leaves() if leaf.kind != "symbol")
    world.scale[0] = 1.0
    try:
        values = [inner(fact.value) for inner in Interpreter(world).at_each(indices)]
    except Undefined:
        return None
    if fact.sign == "=":
        return naive.all_of(map(world.is_zero, values))
    return naive.all_of(world.has_sign(value, strictly=fact.sign == ">") for value in values)


def _root(a):
    is_semidefinite = np.allclose(a, flip(a)) and (naive.cleaned(np.linalg.eigvalsh(a)) >= 0).all()
    return naive.root(a) if is_semidefinite else 0 * a


def _adjugate(a):
    def cofactor(i, j):
        return (-1) ** (i + j) * np.linalg.det(np.delete(np.delete(a, i, 0), j, 1))

    return np.array([[cofactor(j, i) for j in range(len(a))] for i in range(len(a))])


def _cumulant(moments):
    order = len(moments) - 1
    lower = (
        comb(order - 1, k - 1) * _cumulant(moments[: k + 1]) * moments[order - k] for k in range(1, order)
    )
    return moments[order] - sum(lower)
