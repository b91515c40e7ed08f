"""Terms as functions of NumPy arrays."""

from __future__ import annotations

import keyword
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from derive import language as L
from derive.language.names import as_name
from verify.numeric.errors import NoAnswer
from verify.numeric.evaluation.dependence import inputs_under
from verify.numeric.evaluation.sampling import (
    BATCHES,
    Array,
    DrawnLaw,
    Noise,
    Sampler,
    batches,
    standard_error,
)
from verify.numeric.evaluation.scope import Scope, Space
from verify.numeric.generation.sizes import names_in
from verify.numeric.numbers.floats import FLOATS

_NESTED_SAMPLES = 8


class Estimate(NamedTuple):
    """What `monte_carlo` finds, for each entry of the term.

    >>> mean, error = Estimate(np.array([1.0, 2.0]), np.array([0.1, 0.1]))
    >>> mean + 2 * error
    array([1.2, 2.2])
    """

    mean: Array
    standard_error: Array


def evaluate(term: L.Term, values: Mapping[Any, ArrayLike]) -> Array:
    """The value in float64: a number, a flat array for a column, or a matrix.

    The keys of `values` are symbols, dimensions and indices, or their names. Dimensions that the
    arrays fix may be left out. No symbol is random here; `monte_carlo` estimates expectations.

    >>> from derive import dimension, vector
    >>> evaluate(vector("x", dimension("n")) / dimension("n"), {"x": [1, 3]})
    array([0.5, 1.5])
    """
    space, arrays, positions = _bind(term, values, ())
    scope = Scope(space, FLOATS, arrays)
    scope.positions = positions
    return natural(_defined(lambda: scope[L.unfold(term, ())]), term)


def as_function(term: L.Term) -> Callable[..., Array]:
    """`evaluate`, with the values as keyword arguments.

    >>> from derive import scalar, vector
    >>> as_function(scalar("lambda") * vector("x", 2))(lambda_=2, x=[1, 3])
    array([2., 6.])
    """
    return lambda **values: evaluate(term, values)


def monte_carlo(
    term: L.Term,
    values: Mapping[Any, ArrayLike],
    noise: Mapping[L.Symbol, Noise],
    *,
    samples: int = 20_000,
    seed: int = 0,
) -> Estimate:
    """The term, with each expectation estimated from samples of the independent symbols in `noise`.

    `noise[symbol](generator, shape)` returns an array of that shape, whose last two axes are the symbol's.
    An expectation that varies with the samples of an outer one takes a few fresh samples for each of them.

    >>> from derive import E, scalar
    >>> z = scalar("z")
    >>> round(monte_carlo(E(z**4), {}, {z: np.random.Generator.standard_normal}).mean)
    3
    """
    random = tuple(noise)
    space, arrays, positions = _bind(term, values, random)
    unfolded = L.unfold(term, random)
    if loose := space.inputs.random_in(unfolded):
        raise ValueError(f"{loose[0].name} is random outside every expectation")
    space.laws = {symbol: DrawnLaw(symbol, space.shape(symbol), draw) for symbol, draw in noise.items()}
    sampler = Sampler(np.random.default_rng(seed), [max(2, samples // BATCHES), *[_NESTED_SAMPLES] * 2])

    def estimate(scope: Scope) -> Array:
        scope.positions = positions
        return natural(_defined(lambda: scope[unfolded]), term)

    estimates = np.array([estimate(scope) for scope in batches(space, arrays, sampler)])
    return Estimate(estimates.mean(axis=0), standard_error(estimates))


def _defined(compute: Callable[[], Array]) -> Array:
    try:
        return compute()
    except NoAnswer as error:
        raise ValueError(f"the term has no value here: {error}") from None


def natural(value: Array, term: L.Term) -> Array:
    """As NumPy users expect it: a scalar is a number, and a column is flat."""
    plain: Array = value[0, 0] if term.shape.is_scalar else value[:, 0] if term.shape.is_column else value
    return plain


def _bind(
    term: L.Term, values: Mapping[Any, ArrayLike], random: tuple[L.Symbol, ...]
) -> tuple[Space, dict[L.Symbol, Array], dict[L.Term, int]]:
    named = {_latex_name(key) if isinstance(key, str) else key: value for key, value in values.items()}

    def lookup(variable: L.Variable | L.Dimension | L.Natural) -> Any:
        if variable not in named and variable.name not in named:
            raise ValueError(f"no value is given for {variable.name}")
        return named.get(variable, named.get(variable.name))

    arrays = {s: _as_matrix(lookup(s), s) for s in L.free_symbols(term) if s not in random}
    lengths = [pair for s, array in arrays.items() for pair in zip(s.shape, array.shape, strict=True)]
    sizes = {name: length for size, length in lengths for name in size.names if size == L.Size.of(name)}
    for name in names_in(term):
        if name not in sizes or name in named or L.Dimension(name) in named:
            natural = L.Natural.before(name)
            sizes[name] = int(lookup(natural)) + 1 if natural else int(lookup(L.Dimension(name)))
    space = Space(sizes, inputs_under(random))
    for symbol, array in arrays.items():
        if array.shape != space.shape(symbol):
            raise ValueError(
                f"{symbol.name} must be {symbol.shape} = {space.shape(symbol)}, not {array.shape}"
            )
    positions: dict[L.Term, int] = {index: int(lookup(index)) for index in L.free_indices(term)}
    for index in L.free_indices(term):
        if not 1 <= positions[index] <= index.extent.at(sizes):
            raise ValueError(f"{index.name} runs from 1 to {index.extent.at(sizes)}")
    return space, arrays, positions


def _latex_name(key: str) -> str:
    """A Python keyword is passed with an underscore after it: `lambda_` is λ."""
    return as_name(key[:-1] if key.endswith("_") and keyword.iskeyword(key[:-1]) else key)


def _as_matrix(value: ArrayLike, symbol: L.Symbol) -> Array:
    array = np.asarray(value, dtype=np.float64)
    if array.ndim > 2:
        raise ValueError(f"{symbol.name} must be {symbol.shape}, not {array.shape}")
    return array.reshape(-1, 1) if array.ndim < 2 and symbol.shape.is_column else np.atleast_2d(array)
