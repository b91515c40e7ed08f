"""The named laws, in one table. A density defines each; the tests hold the judges' moments to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from derive.language.errors import LanguageError, ShapeError
from derive.language.node import Node
from derive.language.ops.elementary import Exp
from derive.language.ops.indexed import Column, Entry, Index
from derive.language.ops.matrices import Determinant
from derive.language.ops.products import Inner
from derive.language.ops.special import BetaFunction, Binomial, Factorial, Gamma
from derive.language.shapes import ONE, SCALAR, Shape
from derive.language.terms import (
    Ones,
    Pi,
    Property,
    Root,
    Statement,
    Symbol,
    Term,
    number,
    positive,
    power,
    relation,
    size_term,
)

_ZERO, _ONE, _HALF = number(0), number(1), number(Fraction(1, 2))


class Support(NamedTuple):
    """The values that a law takes, entry by entry. None is no bound."""

    lowest: Term | None = None
    highest: Term | None = None
    is_discrete: bool = False  # the whole numbers between the bounds; otherwise the open interval


@dataclass(frozen=True)
class Distribution:
    """Each function takes the parameters. `density` takes the point first, and holds on the support."""

    text: str
    latex: str
    read: str  # the names by which authors call it
    parameters: tuple[str, ...]
    conditions: Callable[..., Iterable[Statement]]
    support: Callable[..., Support]
    density: Callable[..., Term]
    # From the parameters of another usual convention, with its name, to ours.
    other_convention: tuple[str, Callable[..., tuple[Term, ...]]] | None = None


def _all_positive(*parameters: Term) -> Iterable[Statement]:
    return (condition for parameter in parameters for condition in positive(parameter))


def _is_probability(p: Term) -> Iterable[Statement]:
    return relation(p, "≥", 0), relation(p, "≤", 1)


def _normal_conditions(mean: Term, variance: Term) -> Iterable[Statement]:
    return positive(variance) if variance.shape.is_scalar else [Property(variance, "positive definite")]


def _normal_density(x: Term, mean: Term, variance: Term) -> Term:
    if x.shape.is_scalar:
        return Exp(-((x - mean) ** 2) / (2 * variance)) / Root(2 * Pi() * variance)
    volume = (2 * Pi()) ** size_term(x.shape.rows) * Determinant(variance)
    return Exp(-Inner(x - mean, variance.I * (x - mean)) / 2) / Root(volume)


def _class_of(p: Term) -> Index:
    return Index(r"\mathrm{class}", size_term(p.shape.rows))


def _categorical_conditions(p: Term) -> Iterable[Statement]:
    return p[_class_of(p)] >= 0, relation(Inner(Ones(size_term(p.shape.rows), _ONE), p), "=", 1)


def _gamma_density(x: Term, shape: Term, rate: Term) -> Term:
    return rate**shape / Gamma(shape) * x ** (shape - 1) * Exp(-(rate * x))


def _t_density(x: Term, df: Term) -> Term:
    return power(_ONE + x**2 / df, -(df + 1) / 2) / (Root(df) * BetaFunction(df / 2, _HALF))


def _f_density(x: Term, p: Term, q: Term) -> Term:
    kernel = x ** (p / 2 - 1) * (1 + p * x / q) ** (-(p + q) / 2)
    return (p / q) ** (p / 2) * kernel / BetaFunction(p / 2, q / 2)


LAWS = {
    "normal": Distribution(
        "N", r"\mathcal{N}", r"N \mathcal{N} \mathscr{N} Normal MVN Gaussian", ("mean", "variance"),
        _normal_conditions, lambda *_: Support(), _normal_density,
    ),
    "Bernoulli": Distribution(
        "Bernoulli", r"\operatorname{Bernoulli}", "Bernoulli Bern Ber", ("probability",),
        _is_probability, lambda _: Support(_ZERO, _ONE, is_discrete=True),
        lambda x, p: p**x * (1 - p) ** (1 - x),
    ),
    "binomial": Distribution(
        "Binomial", r"\operatorname{Binomial}", "Binomial Binom Bin", ("trials", "probability"),
        lambda n, p: _is_probability(p), lambda n, p: Support(_ZERO, n, is_discrete=True),
        lambda x, n, p: Binomial(n, x) * p**x * (1 - p) ** (n - x),
    ),
    # Its values are the unit vectors.
    "categorical": Distribution(
        "Categorical", r"\operatorname{Categorical}", "Categorical Cat", ("probabilities",),
        _categorical_conditions, lambda _: Support(_ZERO, _ONE, is_discrete=True), lambda x, p: Inner(x, p),
    ),
    "Poisson": Distribution(
        "Poisson", r"\operatorname{Poisson}", "Poisson Pois Poi Po", ("mean",),
        _all_positive, lambda _: Support(_ZERO, is_discrete=True),
        lambda x, mean: mean**x * Exp(-mean) / Factorial(x),
    ),
    "uniform": Distribution(
        "Uniform", r"\operatorname{Uniform}", r"Uniform Unif U \mathcal{U}", ("lowest", "highest"),
        lambda a, b: [a < b], Support, lambda x, a, b: 1 / (b - a),
    ),
    "exponential": Distribution(
        "Exponential", r"\operatorname{Exponential}", "Exponential Expon Expo Exp", ("rate",),
        _all_positive, lambda _: Support(_ZERO), lambda x, rate: rate * Exp(-(rate * x)),
        ("a mean", lambda mean: (1 / mean,)),
    ),
    "gamma": Distribution(
        "Gamma", r"\operatorname{Gamma}", r"Gamma Gam Ga \Gamma", ("shape", "rate"),
        _all_positive, lambda *_: Support(_ZERO), _gamma_density,
        ("a shape and a scale", lambda shape, scale: (shape, 1 / scale)),
    ),
    "beta": Distribution(
        "Beta", r"\operatorname{Beta}", "Beta Be", ("first shape", "second shape"),
        _all_positive, lambda *_: Support(_ZERO, _ONE),
        lambda x, a, b: x ** (a - 1) * (1 - x) ** (b - 1) / BetaFunction(a, b),
    ),
    "Laplace": Distribution(
        "Laplace", r"\operatorname{Laplace}", "Laplace Lap", ("location", "scale"),
        lambda location, scale: positive(scale), lambda *_: Support(),
        lambda x, location, scale: Exp(-abs(x - location) / scale) / (2 * scale),
    ),
    "chi-squared": Distribution(
        "χ²", r"\chi^2", r"\chi", ("degrees of freedom",),
        _all_positive, lambda _: Support(_ZERO), lambda x, df: _gamma_density(x, df / 2, _HALF),
    ),
    "t": Distribution("t", "t", "t", ("degrees of freedom",), _all_positive, lambda _: Support(), _t_density),
    "F": Distribution(
        "F", "F", "F", ("degrees of freedom above", "degrees of freedom below"),
        _all_positive, lambda *_: Support(_ZERO), _f_density,
    ),
}  # fmt: skip


def position_in(entry: Entry | Column) -> Term:
    """Of an entry of a column or a row."""
    return entry.row if isinstance(entry, Entry) and entry.of.shape.is_column else entry.col


def sample_of(member: Node) -> Symbol | None:
    """The column or row x of xᵢ, where i is an index that runs over all its entries."""
    if not isinstance(member, Entry | Column) or not member.shape.is_scalar:
        return None
    if isinstance(whole := member.of, Symbol) and ONE in whole.shape:
        index = position_in(member)
        return (
            whole
            if isinstance(index, Index) and index.extent == whole.shape.rows.times(whole.shape.cols)
            else None
        )
    return None


class Law(Node):
    """A law of the table, with its parameters: `Law("gamma", (a, b))`."""

    family: str
    parameters: tuple[Term, ...]

    def _check(self) -> None:
        if self.family not in LAWS:
            raise LanguageError(f"the law must be one of: {', '.join(LAWS)}")
        if len(self.parameters) != len(names := self.distribution.parameters):
            raise LanguageError(f"the {self.family} law takes its {' and '.join(names)}")
        size = self.type.rows
        wanted = (self.type, Shape(size, size)) if self.family == "normal" else [self.type] * len(names)
        for name, parameter, shape in zip(names, self.parameters, wanted, strict=True):
            if parameter.shape != shape:
                raise ShapeError(f"the {name} is {parameter.shape} where {shape} is needed")

    @property
    def type(self) -> Shape:
        """The shape of its values."""
        is_vector = self.family in ("normal", "categorical")
        return Shape(self.parameters[0].shape.rows, SCALAR.cols) if is_vector else SCALAR

    @property
    def distribution(self) -> Distribution:
        return LAWS[self.family]

    @property
    def general(self) -> Law:
        """The same law in the widest family that holds it."""
        match self.family, self.parameters:
            case "Bernoulli", (p,):
                return Law("binomial", (_ONE, p))
            case "exponential", (rate,):
                return Law("gamma", (_ONE, rate))
            case "chi-squared", (df,):
                return Law("gamma", (df / 2, _HALF))
        return self

    @property
    def conditions(self) -> tuple[Statement, ...]:
        """What the parameters must meet for the law to have a density."""
        return tuple(self.distribution.conditions(*self.parameters))

    @property
    def support(self) -> Support:
        return self.distribution.support(*self.parameters)

    def density(self, at: Term) -> Term:
        """The formula, which is right on the support only."""
        return self.distribution.density(at, *self.parameters)
