"""What both printers share: the order of the parts, and where brackets are needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from decimal import Context
from enum import IntEnum, auto
from fractions import Fraction
from typing import ClassVar, TypeAlias

from derive import language as L
from derive.language import Node, Term

Wrap: TypeAlias = Callable[[Term, str], str]


class Level(IntEnum):
    """How tightly a term holds together. It is bracketed where a tighter one is needed."""

    SUM = auto()
    SIGNED = auto()
    INFIX = auto()  # A ⊗ B, A ∘ B
    OPEN = auto()  # Σᵢ a, ∇f: it would swallow a factor that follows
    SLASH = auto()
    PRODUCT = auto()
    FACTOR = auto()  # E[x], Aᵀ: a superscript would be ambiguous, or a second one
    ATOM = auto()


_LEVELS: dict[type[Node], Level] = {
    L.Sum: Level.SUM,
    L.Negative: Level.SIGNED,
    **dict.fromkeys((L.Kronecker, L.Hadamard, L.At), Level.INFIX),
    **dict.fromkeys((L.IndexedSum, L.IndexedProduct, L.Limit, L.Gradient, L.Hessian), Level.OPEN),
    **dict.fromkeys((L.Power, L.Inverse, L.Transpose, L.PseudoInverse, L.Root, L.Jacobian), Level.FACTOR),
    **dict.fromkeys((L.Expectation, L.Variance, L.Covariance, L.Log, L.Exp), Level.FACTOR),
}
_OPERATORS: dict[type[Node], str] = {
    L.Trace: "tr", L.Determinant: "det", L.Rank: "rank", L.Log: "log", L.Exp: "exp", L.Vec: "vec",
    L.Diag: "diag", L.Diagonal: "diag", L.Expectation: "E", L.Variance: "Var", L.Covariance: "Cov",
}  # fmt: skip


class Printer(ABC):
    """A subclass spells the signs and lays out scripts, fractions, roots and grids."""

    spellings: ClassVar[Mapping[str, str]] = {}
    fraction_level: ClassVar[Level]

    def __init__(self, wrap: Wrap | None = None) -> None:
        self.wrap = wrap

    @abstractmethod
    def name(self, name: str, *, is_array: bool = False) -> str: ...
    @abstractmethod
    def above(self, base: str, script: str) -> str: ...
    @abstractmethod
    def below(self, base: str, script: str) -> str: ...
    @abstractmethod
    def fenced(self, left: str, inside: str, right: str) -> str: ...
    @abstractmethod
    def fraction(self, numerator: Term, denominator: Term) -> str: ...
    @abstractmethod
    def juxtapose(self, left: str, right: str) -> str: ...
    @abstractmethod
    def root(self, of: Term) -> str: ...
    @abstractmethod
    def derivative(self, body: str, variable: str) -> str: ...
    @abstractmethod
    def grid(self, rows: Sequence[Sequence[str]]) -> str: ...
    @abstractmethod
    def ranging(self, operator: str, index: str, size: str) -> str: ...

    def sign(self, sign: str) -> str:
        return self.spellings.get(sign, sign)

    def words(self, words: str) -> str:
        return words

    def exponent(self, exponent: Term) -> str:
        return self.term(exponent)

    def node(self, node: Node) -> str:
        """A term, a statement, or the head of a function."""
        match node:
            case Term():
                return self.term(node)
            case L.Function(_, parameters, _):
                return self.term(node(*parameters))
            case L.Relation(lhs, sign, rhs):
                return f"{self.side(lhs, rhs)} {self.sign(sign)} {self.side(rhs, lhs)}"
            case L.Property(of, quality):
                return self.term(of) + self.words(f" is {quality}")
            case L.IID(of):
                return self.words("entries of ") + self.term(of) + self.words(" are i.i.d.")
            case L.Random(of):
                return self.term(of) + self.words(" is random")
            case L.Gaussian(of, mean, covariance):
                return f"{self.term(of)} {self.sign('~')} {self._normal(mean, covariance)}"
            case L.GaussianRows(of, mean, covariance):
                rows = self.words("rows of ") + self.term(of)
                return rows + self.words(" are i.i.d. ") + self._normal(mean, covariance)
            case L.Integrable(of):
                return self.term(of) + self.words(" has a mean")
            case L.Independent(terms):
                return self._listed(terms) + self.words(" are independent")
        raise L.Unsupported(f"a {type(node).__name__} cannot be printed")

    def side(self, term: Term, other: Term) -> str:
        """A side of a relation. A zero needs no size where the other side gives it."""
        is_plain_zero = isinstance(term, L.Zeros) and not isinstance(other, L.Zeros)
        return self._wrapped(term, "0") if is_plain_zero else self.term(term)

    def term(self, term: Term, needed: Level = Level.SUM) -> str:
        printed = self._wrapped(term, self._bare(term))
        return printed if self.level(term) >= needed else self.fenced("(", printed, ")")

    def level(self, term: Term) -> Level:
        match term:
            case L.Number(value) if value < 0:
                return Level.SIGNED
            case L.Number(value) if _decimal(value) is None:
                return self.fraction_level
            case L.Quotient(numerator, _):
                is_signed = self.fraction_level < Level.PRODUCT and self.level(numerator) == Level.SIGNED
                return Level.SIGNED if is_signed else self.fraction_level
            case L.Product(factors):
                if self.level(factors[0]) == Level.SIGNED:
                    return Level.SIGNED
                return Level.OPEN if self.level(factors[-1]) == Level.OPEN else Level.PRODUCT
            case L.Symbol(name) | L.Defined(name) | L.Column(name) | L.Dimension(name) | L.Index(name):
                return Level.FACTOR if set("^'") & set(self.name(name)) else Level.ATOM
        return _LEVELS.get(type(term), Level.ATOM)

    def _wrapped(self, term: Term, printed: str) -> str:
        return self.wrap(term, printed) if self.wrap else printed

    def _bare(self, term: Term) -> str:
        match term:
            case L.Symbol(name) | L.Defined(name) | L.Dimension(name) | L.Index(name):
                return self.name(name, is_array=not term.shape.is_scalar)
            case L.Number(value) if value < 0:
                return self.sign("−") + self._bare(L.number(-value))
            case L.Number(value):
                return _decimal(value) or self.fraction(*map(L.number, value.as_integer_ratio()))
            case L.Pi():
                return self.sign("π")
            case L.Identity(size):
                return self.below(self._subscriptable(self.name("I", is_array=True)), self.term(size))
            case L.Zeros() | L.Ones():
                digit = self.sign("𝟏") if isinstance(term, L.Ones) else "0"
                return digit if term.shape.is_scalar else self.below(digit, self.size(term.shape))
            case L.Sum((first, *rest)):
                return " ".join([self.term(first, Level.SIGNED), *map(self._summand, rest)])
            case L.Negative(of):
                return self.sign("−") + self.term(of, Level.INFIX)
            case L.Product(factors):
                return self._product(factors)
            case L.Quotient(numerator, denominator):
                return self.fraction(numerator, denominator)
            case L.Power(base, exponent):
                return self._raised(base, self.exponent(exponent))
            case L.Inverse(of):
                return self._raised(of, self.sign("−") + "1")
            case L.Transpose(L.Entry() | L.Pi() as of):  # A₁₂ᵀ reads as an entry of Aᵀ, and πᵀ as a row
                return self.above(self.fenced("(", self.term(of), ")"), self.sign("T"))
            case L.Transpose(of):
                return self._raised(of, self.sign("T"))
            case L.PseudoInverse(of):
                return self._raised(of, "+")
            case L.Root(of):
                return self.root(of) if of.shape.is_scalar else self._raised(of, "1/2")
            case L.Norm(of) if of.shape.is_scalar:
                return self.fenced("|", self.term(of), "|")
            case L.Norm(of):
                bars = self.fenced("‖", self.term(of), "‖")
                return bars if L.ONE in of.shape else self.below(bars, "F")
            case L.WeightedNorm(of, weight):
                return self.below(self.fenced("‖", self.term(of), "‖"), self.term(weight))
            case L.Inner(left, right):
                return self.fenced("⟨", self._listed((left, right)), "⟩")
            case L.Kronecker(left, right) | L.Hadamard(left, right):
                sign = self.sign("⊗" if isinstance(term, L.Kronecker) else "∘")
                return f"{self.term(left, Level.FACTOR)} {sign} {self.term(right, Level.FACTOR)}"
            case L.Block(grid):
                return self.grid([[self.term(block) for block in row] for row in grid])
            case L.Entry(of, row, col):
                return self._entry(of, row, col)
            case L.Column(name, _, col):
                return self.below(self._subscriptable(self.name(name, is_array=True)), self.term(col))
            case L.Call(function, arguments):
                head = self.name(function.name, is_array=not term.shape.is_scalar)
                return head + self.fenced("(", self._listed(arguments), ")")
            case L.Expectation() | L.Variance() | L.Covariance():
                return self._moment(term)
            case _ if type(term) in _OPERATORS:
                return self.sign(_OPERATORS[type(term)]) + self.fenced("(", self._listed(term.fields), ")")
        return self._binder(term)

    def _binder(self, term: Term) -> str:
        match term:
            case L.IndexedSum(body, index) | L.IndexedProduct(body, index):
                operator = self.sign("∑" if isinstance(term, L.IndexedSum) else "∏")
                head = self.ranging(operator, self.term(index), self.term(index.size))
                return f"{head} {self.term(body, Level.OPEN)}"
            case L.Limit(body, dimension):
                head = self.below(self.sign("lim"), f"{self.term(dimension)} {self.sign('→ ∞')}")
                return f"{head} {self.term(body, Level.OPEN)}"
            case L.Jacobian(body, variable):
                return self.derivative(self.term(body, Level.FACTOR), self.term(variable.T))
            case L.Derivative(body, variable):
                head = self.below(self.sign("∇"), self.term(variable))
                head = self.above(head, "2") if isinstance(term, L.Hessian) else head
                return f"{head} {self.term(body, Level.FACTOR)}"
            case L.At(body, variable, value):
                place = f"{self.term(variable)} = {self.side(value, variable)}"
                return self.below(self.fenced("", self.term(body, Level.OPEN), "|"), place)
        raise L.Unsupported(f"a {type(term).__name__} cannot be printed")

    def size(self, shape: L.Shape) -> str:
        if shape.is_column:
            return self.term(L.size_term(shape.rows))
        return f" {self.sign('×')} ".join(self.term(L.size_term(size), Level.PRODUCT) for size in shape)

    def _summand(self, term: Term) -> str:
        if isinstance(term, L.Negative):
            return f"{self.sign('−')} {self._wrapped(term, self.term(term.of, Level.INFIX))}"
        return f"+ {self.term(term, Level.INFIX)}"

    def _product(self, factors: Sequence[Term]) -> str:
        first, *rest = factors
        printed = self.term(first, Level.SIGNED if self.level(first) == Level.SIGNED else Level.FACTOR)
        if self.level(first) == Level.SIGNED and not isinstance(first, L.Number):
            # −a·b, but (−∑ᵢ aᵢ)·b: the sign must not hide what binds loosely behind it.
            is_tight = isinstance(first, L.Negative) and self.level(first.of) >= Level.FACTOR
            printed = printed if is_tight else self.fenced("(", printed, ")")
        for position, factor in enumerate(rest, start=1):
            may_be_open = position == len(rest) and not isinstance(factor, L.Product)
            needed = Level.OPEN if may_be_open and self.level(factor) == Level.OPEN else Level.FACTOR
            printed = self.juxtapose(printed, self.term(factor, needed))
        return printed

    def _raised(self, base: Term, script: str) -> str:
        is_fraction = isinstance(base, L.Quotient) or self.level(base) < Level.ATOM
        printed = self.term(base)
        return self.above(self.fenced("(", printed, ")") if is_fraction else printed, script)

    def _subscriptable(self, name: str) -> str:
        return self.fenced("(", name, ")") if "_" in name else name

    def _entry(self, of: Term, row: Term, col: Term) -> str:
        if isinstance(of, L.Symbol | L.Defined) and not set("_^'") & set(of.name + self.name(of.name)):
            base = self._wrapped(of, self.name(of.name))
        else:
            base = self.fenced("(", self.term(of), ")")
        positions = [self.term(position) for position in ((row,) if of.shape.is_column else (row, col))]
        return self.below(base, ("" if all(len(p) == 1 for p in positions) else ",").join(positions))

    def _moment(self, moment: L.Moment) -> str:
        *subjects, given, over = moment.fields
        head = self.sign(_OPERATORS[type(moment)])
        head = self.below(head, self._listed(over)) if over else head
        inside = self._listed(subjects) + (f" {self.sign('∣')} {self._listed(given)}" if given else "")
        left, right = "()" if isinstance(moment, L.Covariance) else "[]"
        return head + self.fenced(left, inside, right)

    def _normal(self, mean: Term, covariance: Term) -> str:
        return self.sign("N") + self.fenced(
            "(", f"{self.side(mean, covariance.T)}, {self.term(covariance)}", ")"
        )

    def _listed(self, terms: Sequence[Term]) -> str:
        return ", ".join(map(self.term, terms))


def _decimal(value: Fraction) -> str | None:
    """The digits of a whole number or of one like 0.05. Halves, thirds and quarters stay fractions."""
    top, bottom = value.as_integer_ratio()
    if bottom == 1:
        return str(top)
    places = bottom.bit_length()
    if bottom < 10 or bottom % 5 or 10**places % bottom:
        return None
    return f"{Context(prec=places + top.bit_length()).divide(top, bottom):f}"
