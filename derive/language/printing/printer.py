"""What both printers share: the order of the parts, and where brackets are needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from decimal import Context
from fractions import Fraction
from types import UnionType
from typing import ClassVar, TypeAlias

from derive import language as L
from derive.language import Fixity, Node, Precedence, Term, joint
from derive.language.laws import Distribution
from derive.language.operator import Spelling
from derive.language.ops.information import Divergence, Entropy
from derive.language.ops.limits import INFINITY
from derive.language.ops.proportions import ADDED
from derive.language.statements import TwoSided

Wrap: TypeAlias = Callable[[Term, str], str]


class Printer(ABC):
    """A subclass spells the signs and lays out scripts, fractions, roots and grids."""

    spellings: ClassVar[Mapping[str, str]] = {}
    fraction_level: ClassVar[Precedence]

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
    def binomial(self, top: str, bottom: str) -> str: ...
    @abstractmethod
    def grid(self, rows: Sequence[Sequence[str]]) -> str: ...
    @abstractmethod
    def ranging(self, operator: str, index: str, size: str) -> str: ...

    @abstractmethod
    def spelt(self, spelling: Spelling | Distribution) -> str: ...

    def cases(self, branches: Sequence[tuple[str, str]]) -> str:
        """Each value with the words for when it applies."""
        return "{" + "; ".join(value + when for value, when in branches) + "}"

    def positions(self, index: L.Index) -> str:
        return self.term(index)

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
            case L.Law(_, parameters):
                return self.spelt(node.distribution) + self.fenced("(", self._listed(parameters), ")")
            case L.Relation(_, ">", zero) if mass := joint.positive_mass(node):
                return f"{self.name(mass)} > {self.term(zero)}"
            case L.Relation(lhs, _, rhs):
                return " ".join((self.side(lhs, rhs), *self.continuation(node)))
            case L.NamedEvent(of):
                return self.term(of)
            case L.Complement(of):
                return self.above(self._event(of, L.NamedEvent), "c")
            case L.Junction(events):
                sign = self.sign("∪" if isinstance(node, L.Union) else "∩")
                return f" {sign} ".join(self._event(each, L.NamedEvent | L.Complement) for each in events)
            case L.IndexedJunction(body, variable, where):
                sign = self.sign("⋃" if isinstance(node, L.IndexedUnion) else "⋂")
                return (
                    f"{self._range(sign, variable, where)} {self._event(body, L.NamedEvent | L.Complement)}"
                )
            case L.Property(of, quality):
                return self.term(of) + self.words(f" is {quality}")
            case L.IID(L.Symbol(name)) if name.endswith(r"_\cdot"):  # the matrix that holds a sample
                return self.name(name.removesuffix(r"\cdot") + "i") + self.words(" are i.i.d.")
            case L.IID(of):
                return self.words("entries of ") + self.term(of) + self.words(" are i.i.d.")
            case L.UncorrelatedSample(of):
                columns = self.words("columns of ") + self.term(of)
                return columns + self.words(" are uncorrelated with equal moments")
            case L.IsEvent(of):
                return self.term(of) + self.words(" is an event" if of.shape.is_scalar else " are events")
            case L.Measurable(of, to):
                return self.term(of) + self.words(" is measurable with respect to ") + self.term(to)
            case L.IndependentGiven(left, right, given):
                sides = f"{self._listed(left)} {self.sign('⫫')} {self._listed(right)}"
                return f"{sides} {self.sign('∣')} {self._listed(given)}" if given else sides
            case L.Random(of):
                return self.term(of) + self.words(" is random")
            case L.Gaussian(of, mean, covariance):
                return f"{self.term(of)} {self.sign('~')} {self._normal(mean, covariance)}"
            case L.Distributed(of, law):
                return f"{self.term(of)} {self.sign('~')} {self.node(law)}"
            case L.GaussianRows(of, mean, covariance):
                rows = self.words("rows of ") + self.term(of)
                return rows + self.words(" are i.i.d. ") + self._normal(mean, covariance)
            case L.ForAll():
                variables, body, where = node.opened
                domain = self._restricted(self._listed(variables), where)
                return self.node(body) + self.words(" for all ") + domain
            case L.Integrable(of):
                return self.term(of) + self.words(" has a mean")
            case L.Differentiable(L.Differentiated(L.AbstractFunction(name))):
                return self.name(name) + self.words(" is twice continuously differentiable")
            case L.Differentiable(L.Differentiated(L.Differentiated(L.AbstractFunction(name)))):
                return self.name(name) + self.words(" is three times continuously differentiable")
            case L.Differentiable(of):
                return self.name(of.name) + self.words(" is continuously differentiable")
            case L.InClass(of, quality, constants):
                modulus = "".join(self.term(each, Precedence.FACTOR) + self.words("-") for each in constants)
                return self.name(of.name) + self.words(" is ") + modulus + self.words(quality)
            case L.LowerBound(of, bound):
                return self.name(of.name) + self.words(" is bounded below by ") + self.term(bound)
            case L.Minimiser(of, point):
                return self.term(point) + self.words(" is a minimiser of ") + self.name(of.name)
            case L.Subgradient(of, slope, point):
                whose = self.words(" is a subgradient of ") + self.name(of.name)
                return self.term(slope) + whose + self.words(" at ") + self.term(point)
            case L.Convergent(of):
                return self.term(of) + self.words(" exists")
            case L.Independent((left, right)) if not all(isinstance(x, L.Symbol) for x in node.children):
                return f"{self.term(left)} {self.sign('⫫')} {self.term(right)}"
            case L.Independent(terms):
                return self._listed(terms) + self.words(" are independent")
        raise L.Unsupported(f"a {type(node).__name__} cannot be printed")

    def _event(self, event: L.Event, bare: type | UnionType) -> str:
        """As an operand of a complement, union or intersection."""
        if isinstance(event, L.Relation):
            return self.fenced(self.sign("{"), self.node(event), self.sign("}"))
        return self.node(event) if isinstance(event, bare) else self.fenced("(", self.node(event), ")")

    def continuation(self, link: L.Relation | TwoSided) -> tuple[str, str]:
        """The sign and the right side, as they are written. To the judges, ≈ and ∝ are equations."""
        match link:
            case L.Relation(lhs, "=", L.UpToConstant(of, like, _, kind)) if like is lhs and kind != ADDED:
                return self.sign("∝"), self.term(of)
            case L.Relation(_, "=", L.Rounded(_, _, _, sign) as rounded):
                return self.sign(sign), self.term(rounded)
        return self.sign(link.sign), self.side(link.rhs, link.lhs)

    def side(self, term: Term | L.Law, other: Term | L.Law) -> str:
        """A side of a relation. A zero needs no size where the other side gives it."""
        if isinstance(term, L.Law):
            return self.node(term)
        is_plain_zero = isinstance(term, L.Zeros) and not isinstance(other, L.Zeros)
        return self._wrapped(term, "0") if is_plain_zero else self.term(term)

    def term(self, term: Term, needed: Precedence = Precedence.SUM) -> str:
        printed = self._wrapped(term, self._bare(term))
        return printed if self.level(term) >= needed else self.fenced("(", printed, ")")

    def level(self, term: Term) -> Precedence:
        match term:
            case L.Number(value) if value < 0:
                return Precedence.SIGNED
            case L.Number(value) if _decimal(value) is None:
                return self.fraction_level
            case L.Quotient(numerator, _):
                is_slash = self.fraction_level < Precedence.PRODUCT
                is_signed = is_slash and self.level(numerator) == Precedence.SIGNED
                return Precedence.SIGNED if is_signed else self.fraction_level
            case L.Entrywise(L.Function("", _, L.Quotient())):
                return self.fraction_level
            case L.Product(factors):
                if self.level(factors[0]) == Precedence.SIGNED:
                    return Precedence.SIGNED
                return Precedence.OPEN if self.level(factors[-1]) == Precedence.OPEN else Precedence.PRODUCT
            case L.Dimension(name) if L.Natural.before(name):
                return Precedence.SUM
            case L.Symbol(name) | L.Defined(name) | L.Column(name) | L.Dimension(name) | L.Index(name):
                return Precedence.FACTOR if set("^'") & set(self.name(name)) else Precedence.ATOM
            case L.Iterate(L.Recurrence(name)) | L.Previous(name):
                return self.level(L.Dimension(name))
        return term.operator.spelling.precedence

    def _wrapped(self, term: Term, printed: str) -> str:
        return self.wrap(term, printed) if self.wrap else printed

    def _bare(self, term: Term) -> str:
        match term:
            case L.Dimension() if term is INFINITY:
                return self.sign("∞")
            case L.Dimension(name) if natural := L.Natural.before(name):
                return self._bare(natural + 1)
            case L.Natural() | L.Counter():
                return self.name(term.name)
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
                return " ".join([self.term(first, Precedence.SIGNED), *map(self._summand, rest)])
            case L.Negative(of):
                return self.sign("−") + self.term(of, Precedence.INFIX)
            case L.Product((body, last)) if joint.is_differential(last):
                variable = self.name(last.name.removeprefix(joint.DIFFERENTIAL))
                return f"{self.term(body, Precedence.SIGNED)} {self.sign('d')}{variable}"
            case L.Product(factors):
                return self._product(factors)
            case L.IndexedSum(body, L.Index(name)) if name in _integrated(body):
                return f"{self.spelt(L.Integral.operator.spelling)} {self.term(body, Precedence.SIGNED)}"
            case L.Quotient(numerator, denominator):
                return self.fraction(numerator, denominator)
            case L.Power(base, exponent):
                return self._raised(base, self.exponent(exponent))
            case L.Transpose(L.Entry() | L.Pi() as of):  # A₁₂ᵀ reads as an entry of Aᵀ, and πᵀ as a row
                return self.above(self.fenced("(", self.term(of), ")"), self.sign("T"))
            case L.Transpose(of):
                return self._raised(of, self.sign("T"))
            case L.Root(of) if of.shape.is_scalar:
                return self.root(of)
            case L.Norm(of) if of.shape.is_scalar:
                return self.fenced("|", self.term(of), "|")
            case L.Norm(of):
                bars = self.fenced("‖", self.term(of), "‖")
                return bars if L.ONE in of.shape else self.below(bars, "F")
            case L.OperatorNorm(of):
                return self.below(self.fenced("‖", self.term(of), "‖"), self.name(r"\mathrm{op}"))
            case L.NuclearNorm(of):
                return self.below(self.fenced("‖", self.term(of), "‖"), "*")
            case L.WeightedNorm(of, weight):
                return self.below(self.fenced("‖", self.term(of), "‖"), self.term(weight))
            case L.PNorm(of, order):
                return self.below(self.fenced("‖", self.term(of), "‖"), self.exponent(order))
            case L.Entrywise(L.Function("", _, body), (left, right)):  # arithmetic, which has no name
                if isinstance(body, L.Indicator) and isinstance(body.event, L.Relation):
                    event = f"{self.term(left)} {self.sign(body.event.sign)} {self.term(right)}"
                    return self.sign("𝟏") + self.fenced(self.sign("{"), event, self.sign("}"))
                is_power = isinstance(body, L.Power)
                return self._raised(left, self.exponent(right)) if is_power else self.fraction(left, right)
            case L.Entrywise(L.Function(name, parameters, body), arguments):
                is_operator = body.children == parameters and body.operator.spelling.fixity is Fixity.PREFIX
                is_own = is_operator and name == body.operator.spelling.latex
                head = self.spelt(body.operator.spelling) if is_own else self.name(name)
                return head + self.fenced("(", self._listed(arguments), ")")
            case L.Cases():
                return self.cases(self._branches(term))
            case L.IndexedExtreme(body, index):
                head = self.below(self.spelt(term.operator.spelling), self.positions(index))
                return f"{head} {self.term(body, Precedence.OPEN)}"
            case L.Inner(left, right):
                return self.fenced("⟨", self._listed((left, right)), "⟩")
            case L.Factorial(of):
                return self.term(of, Precedence.ATOM) + "!"
            case L.Binomial(top, bottom):
                return self.binomial(self.term(top), self.term(bottom))
            case L.Density(at, _, parameters):
                inside = f"{self.term(at)} {self.sign('∣')} {self._listed(parameters)}"
                return self.spelt(term.law.distribution) + self.fenced("(", inside, ")")
            case Entropy():
                return self.name("H") + self.fenced("(", self.node(term.laws[0]), ")")
            case Divergence():
                inside = f" {self.sign('‖')} ".join(map(self.node, term.laws))
                return self.name(r"\mathrm{KL}") + self.fenced("(", inside, ")")
            case L.UpToConstant(of, _, _, kind):
                constant = self.name(r"\mathrm{const}")
                if kind == ADDED:
                    return f"{self.term(of)} + {constant}"
                return f"{constant} {self.sign('·')} {self.term(of, Precedence.PRODUCT)}"
            case L.Limit(body, variable) if variable is INFINITY:
                return self._bare(body)
            case L.Limit(body, variable):
                head = self.below(self.spelt(term.operator.spelling), self._approach(term))
                return f"{head} {self.term(body, Precedence.OPEN)}"
            case L.UpTo(of, order, kind):
                remainder = kind + self.fenced("(", self.term(order), ")")
                is_alone = isinstance(of, L.Zeros) or of is L.number(0)
                return remainder if is_alone else f"{self.term(of)} + {remainder}"
            case L.Rounded():
                return self._digits(term)
            case L.Block(grid):
                return self.grid([[self.term(block) for block in row] for row in grid])
            case L.Entry(of, row, col):
                return self._entry(of, row, col)
            case L.Iterate(L.Recurrence(name)) | L.Previous(name):
                head = self._subscriptable(self.name(name, is_array=not term.shape.is_scalar))
                return self.below(head, self.term(term.position))
            case L.Column(name, _, col):
                return self.below(self._subscriptable(self.name(name, is_array=True)), self.term(col))
            case L.Call(function, arguments) | L.Application(function, arguments):
                head = self.name(function.name, is_array=not term.shape.is_scalar)
                return head + self.fenced("(", self._listed(arguments), ")")
            case L.Indicator(event):
                return self.sign("𝟏") + self.fenced(self.sign("{"), self.node(event), self.sign("}"))
            case L.Observed(of):
                return self.node(of.event)
            case L.Expectation() | L.Variance() | L.Covariance():
                return self._moment(term)
            case L.Jacobian(body, variable):
                return self.derivative(self.term(body, Precedence.FACTOR), self.term(variable.T))
            case L.Derivative(body, variable):
                head = self.below(self.sign("∇"), self.term(variable))
                head = self.above(head, "2") if isinstance(term, L.Hessian) else head
                return f"{head} {self.term(body, Precedence.FACTOR)}"
            case L.Integral():
                return self._integral(term)
            case L.At(body, variable, value):
                place = f"{self.term(variable)} = {self.side(value, variable)}"
                return self.below(self.fenced("", self.term(body, Precedence.OPEN), "|"), place)
        return self._as_declared(term)

    def _approach(self, limit: L.Limit) -> str:
        point = self.sign("∞")
        if (approach := limit.approach) is not None:
            point = self.term(approach.rhs, Precedence.SUM if approach.sign == "≠" else Precedence.ATOM)
            side = {">": "+", "<": self.sign("−")}.get(approach.sign)
            point = self.above(point, side) if side else point
        return f"{self.term(limit.variable)} {self.sign('→')} {point}"

    def _digits(self, rounded: L.Rounded) -> str:
        """With the zeros at the end, which say how exact a number is."""

        def shown(numeral: str) -> str:
            digits, _, power = numeral.replace("-", self.sign("−")).replace("+", "").upper().partition("E")
            return f"{digits} {self.sign('×')} {self.above('10', power)}" if power else digits

        entries, cols = list(map(shown, rounded.digits.split())), rounded.shape.cols.literal or 1
        if not entries[1:]:
            return entries[0] if entries else self.term(rounded.of)
        return self.grid([entries[k : k + cols] for k in range(0, len(entries), cols)])

    def _as_declared(self, term: Term) -> str:
        sign = self.spelt(term.operator.spelling)
        match term.operator.spelling.fixity, term:
            case Fixity.PREFIX, _:
                return sign + self.fenced("(", self._listed(term.fields), ")")
            case Fixity.INFIX, _:
                return f" {sign} ".join(self.term(operand, Precedence.FACTOR) for operand in term.fields)
            case Fixity.SUPERSCRIPT, _:
                return self._raised(term.fields[0], sign)
            case Fixity.BINDER, L.Optimum(body, variable):
                space = self.sign("ℝ")
                space = space if variable.shape.is_scalar else self.above(space, self.size(variable.shape))
                below = self._restricted(f"{self.term(variable)} {self.sign('∈')} {space}", term.constraints)
                return f"{self.below(sign, below)} {self.term(body, Precedence.OPEN)}"
            case Fixity.BINDER, L.Binder(body, variable, ()) if _is_variable_of_a_law(variable, body):
                return f"{self.below(sign, self.term(variable))} {self.term(body, Precedence.OPEN)}"
            case Fixity.BINDER, L.Binder(body, variable, where):
                return f"{self._range(sign, variable, where)} {self.term(body, Precedence.OPEN)}"
        raise L.Unsupported(f"a {type(term).__name__} cannot be printed")

    def _branches(self, term: Term) -> list[tuple[str, str]]:
        if not isinstance(term, L.Cases):
            return [(self.term(term), self.words(" otherwise"))]
        event = term.condition.event if isinstance(term.condition, L.Indicator) else term.condition > 0
        first = (self.term(term.value), self.words(" if ") + self.node(event))
        return [first, *(branch for other in term.otherwise for branch in self._branches(other))]

    def _integral(self, integral: L.Integral) -> str:
        head, variable = self.spelt(integral.operator.spelling), integral.variable
        lower, upper = integral.lower, integral.upper
        if variable.shape.is_scalar:
            head = self.below(head, self.sign("−") + self.sign("∞") if lower is None else self.term(lower))
            head = self.above(head, self.sign("∞") if upper is None else self.term(upper))
        else:
            head = self.below(head, self.above(self.sign("ℝ"), self.size(variable.shape)))
        return f"{head} {self.term(integral.body, Precedence.SIGNED)} {self.sign('d')}{self.term(variable)}"

    def _range(self, sign: str, variable: Term, where: Sequence[L.Statement]) -> str:
        if isinstance(variable, L.Index) and not where:
            return self.ranging(sign, self.term(variable), self.term(variable.size))
        if isinstance(variable, L.Counter) and not where:
            start = f"{self.term(variable)}={self.term(variable.start)}"
            return self.above(self.below(sign, start), self.term(variable.stop))
        return self.below(sign, self._restricted(self.term(variable), where))

    def _restricted(self, variable: str, where: Sequence[L.Statement]) -> str:
        return f"{variable} : {', '.join(map(self.node, where))}" if where else variable

    def size(self, shape: L.Shape) -> str:
        if shape.is_column:
            return self.term(L.size_term(shape.rows))
        return f" {self.sign('×')} ".join(self.term(L.size_term(size), Precedence.PRODUCT) for size in shape)

    def _summand(self, term: Term) -> str:
        if isinstance(term, L.Negative):
            return f"{self.sign('−')} {self._wrapped(term, self.term(term.of, Precedence.INFIX))}"
        return f"+ {self.term(term, Precedence.INFIX)}"

    def _product(self, factors: Sequence[Term]) -> str:
        first, *rest = factors
        is_signed = self.level(first) == Precedence.SIGNED
        printed = self.term(first, Precedence.SIGNED if is_signed else Precedence.FACTOR)
        if is_signed and not isinstance(first, L.Number):
            # −a·b, but (−∑ᵢ aᵢ)·b: the sign must not hide what binds loosely behind it.
            is_tight = isinstance(first, L.Negative) and not (
                Precedence.INFIX <= self.level(first.of) < Precedence.FACTOR
            )
            printed = printed if is_tight else self.fenced("(", printed, ")")
        for position, factor in enumerate(rest, start=1):
            may_be_open = position == len(rest) and not isinstance(factor, L.Product)
            is_open = may_be_open and self.level(factor) == Precedence.OPEN
            needed = Precedence.OPEN if is_open else Precedence.FACTOR
            printed = self.juxtapose(printed, self.term(factor, needed))
        return printed

    def _raised(self, base: Term, script: str) -> str:
        is_fraction = isinstance(base, L.Quotient) or self.level(base) < Precedence.ATOM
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
        if isinstance(moment, L.Probability):
            if not isinstance(moment.of, L.Indicator):
                return self._moment(L.Expectation(*moment.fields))
            subjects = [L.Observed(moment.of)]
        head = self.spelt(moment.operator.spelling)
        head = self.below(head, self._listed(over)) if over else head
        inside = self._listed(subjects) + (f" {self.sign('∣')} {self._listed(given)}" if given else "")
        left, right = "()" if isinstance(moment, L.Covariance | L.Probability) else "[]"
        return head + self.fenced(left, inside, right)

    def _normal(self, mean: Term, covariance: Term) -> str:
        return self.sign("N") + self.fenced(
            "(", f"{self.side(mean, covariance.T)}, {self.term(covariance)}", ")"
        )

    def _listed(self, terms: Sequence[Term]) -> str:
        return ", ".join(map(self.term, terms))


def _integrated(body: Term) -> list[str]:
    """The variables of the differentials at its end. A sum over their cells is written as an integral."""
    match body:
        case L.IndexedSum(inner, _):
            return _integrated(inner)
        case L.Product((inner, last)) if joint.is_differential(last):
            return [last.name.removeprefix(joint.DIFFERENTIAL), *_integrated(inner)]
    return []


def _is_variable_of_a_law(variable: Term, body: Term) -> bool:
    """A sum over all its values has no bounds. With bounds it would be read as a sum over some of them."""
    tables = filter(joint.is_table, L.free_symbols(body))
    return isinstance(variable, L.Index) and any(variable.name in joint.summed_variables(t) for t in tables)


def _decimal(value: Fraction) -> str | None:
    """The digits of a whole number or of one like 0.05. Halves, thirds and quarters stay fractions."""
    top, bottom = value.as_integer_ratio()
    if bottom == 1:
        return str(top)
    places = bottom.bit_length()
    if bottom < 10 or bottom % 5 or 10**places % bottom:
        return None
    return f"{Context(prec=places + top.bit_length()).divide(top, bottom):f}"
