"""What binds a symbol or an index: functions, derivatives, sums, limits and moments."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Term
from derive.reader.formula import algebra, choices, symbols
from derive.reader.formula.drafts import Context, Draft, Varying, node, rule, uses_of
from derive.reader.formula.errors import Unreadable
from derive.reader.formula.items import Kind
from derive.reader.formula.syntax import Syntax
from derive.reader.formula.table import Definition, Meaning
from derive.reader.formula.vocabulary import GREEK
from derive.reader.tokens import Span

MAX_WRITTEN_OUT = 12


def _function(context: Context, syntax: Syntax) -> tuple[Meaning, Definition]:
    function = context.table.function(syntax.named, context.when)
    if function is None or function.definition is None:
        raise Unreadable(f"{syntax.named.latex} is not a function", syntax.span)
    if len(syntax.parts) != (wanted := len(function.definition.parameters)):
        raise Unreadable(
            f"{function.name.latex} is defined with {wanted} argument{'s' * (wanted > 1)}", syntax.span
        )
    return function, function.definition


@rule("call")
def _call(context: Context, syntax: Syntax) -> Draft:
    return call(context, *_function(context, syntax), context.drafts(syntax), syntax.span)


def call(
    context: Context,
    function: Meaning,
    definition: Definition,
    arguments: Sequence[Draft],
    span: Span,
    *,
    is_checked: bool = True,
) -> Draft:
    session, solver = context.session, context.solver
    parameters = [context.table.meaning(name, definition.when) for name in definition.parameters]
    is_as_defined = all(
        argument.role == "symbol" and argument.uses[:1] == (parameter,)
        for argument, parameter in zip(arguments, parameters, strict=True)
    )
    if is_as_defined and not context.varying and not any(p.definition or p.is_dimension for p in parameters):
        inner, bound = symbols.inside(context, definition, {}), list(arguments)
        varying: list[Varying] = []
    else:
        varying = [
            _parameter(context, p, argument) for p, argument in zip(parameters, arguments, strict=True)
        ]
        inner = symbols.inside(context.binding(*varying), definition, {})
        bound = [symbols.variable(inner, each, span) for each in varying]
    had_clash = solver.clash
    body = inner.read(definition.body)
    if solver.clash and is_checked and not had_clash:
        solver.clash = None
        found = [argument.shape for argument in arguments]
        solver.fail(
            solver.complain("this function cannot take " + ", ".join(["{}"] * len(found)), span, *found)
        )
    for each in varying:
        _check_bound(context, each, body, "the function")
    name = function.name.latex

    def build() -> Term:
        made = L.Function(name, tuple(parameter.term for parameter in bound), body.term)
        return L.Call(made, tuple(argument.term for argument in arguments))

    kept = [use for use in body.uses if use not in varying]
    if any(each not in body.uses for each in varying) and not is_as_defined:
        session.doubts.append(f"the definition of {name} does not show how it depends on its argument")
    return Draft(body.shape, build, span, tuple(dict.fromkeys((function, *kept, *uses_of(arguments)))))


def _parameter(context: Context, meaning: Meaning, argument: Draft) -> Varying:
    if meaning.is_declared:
        shape = symbols.value(replace(context, varying=()), meaning, argument.span).shape
        known = context.solver.shape(argument.shape), context.solver.shape(shape)
        if known[0] == known[1] or context.solver.unknowns(*known[0], *known[1]):
            context.require(argument, shape, "the argument is {} where {} is needed", argument.span)
            return Varying(meaning, shape, is_fresh=bool(meaning.definition or meaning.is_dimension))
        context.session.doubts.append(f"the function was defined for an argument of shape {known[1]}")
    return Varying(meaning, argument.shape, is_fresh=True, is_own=True)


def _check_bound(context: Context, varying: Varying, body: Draft, binder: str) -> None:
    """Whether all that depends on the bound symbol is in sight."""
    if varying.holds and varying not in body.uses:
        raise choices.Inapplicable
    name = varying.meaning.name
    for meaning in body.meanings:
        is_relative = meaning.name.letter == name.letter and not meaning.is_declared
        if meaning is not varying.meaning and (
            meaning.name.is_opaque or meaning.doubt or (is_relative and binder != "the function")
        ):
            context.session.distrust(
                f"{meaning.name.latex} may depend on {name.latex}, which {binder} varies"
            )


def _varied(context: Context, syntax: Syntax) -> tuple[Varying, Draft]:
    """The symbol that a binder varies, and the value that it has outside."""
    point = context.draft(syntax.inner)
    is_symbol = syntax.inner.kind == "symbol" and point.role == "symbol"
    meaning = context.table.meaning(syntax.inner.named, context.when) if is_symbol else None
    if meaning is None or meaning.is_dimension:
        raise Unreadable(
            f"{syntax.span.text} is no symbol that can vary", syntax.span, "name it, and state its shape"
        )
    outer = next((each for each in reversed(context.varying) if each.meaning is meaning), None)
    is_own = bool(outer and outer.is_own)
    return Varying(meaning, point.shape, is_fresh=bool(meaning.definition) or is_own, is_own=is_own), point


def _at(body: Draft, varying: Varying, variable: Draft, point: Draft, span: Span) -> Draft:
    def make(term: Term, symbol: L.Symbol, value: Term) -> Term:
        return term if symbol is value else L.At(term, symbol, value)

    draft = node(make, body.shape, span, body, variable, point)
    return replace(draft, uses=tuple(use for use in draft.uses if use is not varying))


@rule("at")
def _evaluation(context: Context, syntax: Syntax) -> Draft:
    body_syntax, variable_syntax, value_syntax = syntax.parts
    varying, _ = _varied(context, variable_syntax)
    inner, point = context.binding(varying), context.draft(value_syntax)
    context.require(point, varying.shape, "cannot put {} in the place of {}", value_syntax.span)
    body = inner.draft(body_syntax)
    _check_bound(context, varying, body, "the bar")
    return _at(body, varying, symbols.variable(inner, varying, syntax.span), point, syntax.span)


@rule("derivative")
def _derivative(context: Context, syntax: Syntax) -> Draft:
    body_syntax, *written = syntax.parts
    span = syntax.span
    transposed = [part.kind == "transpose" for part in written]
    variables = [(part.parts[0] if part.kind == "transpose" else part).inner for part in written]
    if len({part.span.text if part.name is None else part.name.key for part in variables}) > 1:
        return _mixed(context, syntax)
    if variables and (entry := _in_entry(context, syntax, variables[0])):
        return entry
    varying, point, body = _differentiated(context, body_syntax, variables[0] if variables else None)
    variable = symbols.variable(context.binding(varying), varying, span)
    _check_bound(context, varying, body, "the derivative")
    if varying not in body.uses and (body.role == "symbol" or body.undeclared):
        context.session.distrust(f"nothing says how {body.span.text} depends on {varying.meaning.name.latex}")
    if len(syntax.text) == 2:
        derivative = _second(context, body, variable, span)
    else:
        derivative = _first(context, body, variable, span, syntax.text + "T" * any(transposed))
    return _at(derivative, varying, variable, point, span)


def _mixed(context: Context, syntax: Syntax) -> Draft:
    body, first, second = syntax.parts
    inner = Syntax("derivative", syntax.span, (body, first), "∇")
    return context.draft(Syntax("derivative", syntax.span, (inner, second), "∂"))


def _in_entry(context: Context, syntax: Syntax, variable: Syntax) -> Draft | None:
    """∂f/∂x_i is an entry of the gradient."""
    if variable.kind != "symbol" or not context.draft(variable).role.endswith("entry"):
        return None
    stem, body = replace(variable.named, below=()), syntax.parts[0]
    stem = stem if context.table.declared(stem, context.when) else stem.capital()
    if len(syntax.text) == 2:
        body = Syntax("derivative", syntax.span, (body, variable), "∇")
    if context.is_array(context.draft(body)):
        raise Unreadable("the derivative of a matrix in one entry is not checked", syntax.span)
    gradient = Syntax("derivative", syntax.span, (body, replace(variable, name=stem)), "∇")
    return context.draft(Syntax("entry", syntax.span, (gradient,), script=variable.named.below))


def _differentiated(context: Context, body: Syntax, variable: Syntax | None) -> tuple[Varying, Draft, Draft]:
    """The variable, the point at which the derivative is taken, and the body."""
    called = body.inner
    if called.kind == "symbol" and not context.table.declared(called.named, context.when):
        function = context.table.function(called.named, context.when)
        if function and function.definition:
            names = function.definition.parameters
            called = Syntax(
                "call", body.span, tuple(Syntax("symbol", body.span, name=n) for n in names), name=called.name
            )
    if called.kind == "call" and (found := _at_argument(context, called, variable)):
        return found
    if variable is None and called.kind == "call" and len(called.parts) == 1:
        variable = called.parts[0]
    if variable is None:
        raise Unreadable("the variable of this derivative is not named", body.span, r"write \nabla_x")
    varying, point = _varied(context, variable)
    return varying, point, context.binding(varying).draft(body)


def _at_argument(
    context: Context, syntax: Syntax, variable: Syntax | None
) -> tuple[Varying, Draft, Draft] | None:
    """∇f(v), and ∇_x f(v) where x is the parameter of f: the derivative of f itself, taken at v."""
    function, definition = _function(context, syntax)
    keys = [parameter.key for parameter in definition.parameters]
    key = keys[0] if variable is None and len(keys) == 1 else variable and variable.name and variable.name.key
    if key not in keys:
        return None
    slot = keys.index(key)
    written = syntax.parts[slot].inner
    if written.kind == "symbol" and written.named.key == key:
        return None
    arguments = context.drafts(syntax)
    meaning = context.table.meaning(definition.parameters[slot], definition.when)
    if variable is not None:
        if any(part.name and part.name.key == key for part in written.walk()):
            if not context.choose(choices.DERIVED_AT):
                return None
        elif (
            meaning in arguments[slot].uses
            and not arguments[slot].is_random
            and context.choose(choices.DERIVED_THROUGH)
        ):
            return None
    point = arguments[slot]
    varying = Varying(meaning, point.shape, is_fresh=True, is_own=True)
    arguments[slot] = symbols.variable(context.binding(varying), varying, syntax.span)
    padding = Varying(Meaning(meaning.name), point.shape)  # keeps the tags of the symbols bound inside apart
    return varying, point, call(context.binding(padding), function, definition, arguments, syntax.span)


def _first(context: Context, body: Draft, variable: Draft, span: Span, sign: str) -> Draft:
    """`sign` is ∇ or ∂, with a T if the variable is transposed."""
    solver = context.solver
    if (
        solver.unknowns(*context.shape(body))
        and not context.is_array(body)
        and not context.shape(variable).is_scalar
    ):
        context.session.prefer(body.shape, SCALAR, "a derivative", span)
    of, by = context.shape(body), context.shape(variable)
    if by.is_scalar:
        return node(L.Gradient, of, span, body, variable)
    if of.is_scalar:
        gradient = node(L.Gradient, by, span, body, variable)
        may_be_row = sign == "∂" and by.is_column
        return (
            _transposed(gradient)
            if "T" in sign or (may_be_row and context.choose(choices.LAYOUT))
            else gradient
        )
    if solver.unknowns(by.cols):
        context.require_column(variable, "a Jacobian", span)
    if ONE not in of and solver.unknowns(of.cols):
        context.require_column(body, "a Jacobian", span)
    of, by = context.shape(body), context.shape(variable)
    if ONE not in of or not by.is_column:
        raise Unreadable(
            f"the derivative of {solver.describe(of)} in {solver.describe(by)} is not checked", span
        )
    column = body if of.is_column else _transposed(body)
    jacobian = node(L.Jacobian, Shape(column.shape.rows, by.rows), span, column, variable)
    is_said = "T" in sign and of.is_column
    return jacobian if is_said or not context.choose(choices.JACOBIAN) else _transposed(jacobian)


def _second(context: Context, body: Draft, variable: Draft, span: Span) -> Draft:
    if context.shape(variable).is_scalar:
        return node(lambda of, by: L.Gradient(L.Gradient(of, by), by), body.shape, span, body, variable)
    if context.is_array(body) or not (
        context.shape(variable).is_column or context.solver.unknowns(variable.shape.cols)
    ):
        raise Unreadable("only the Hessian of a scalar in a vector is checked", span)
    context.session.prefer([*body.shape, variable.shape.cols], [ONE] * 3, "a Hessian", span)
    return node(L.Hessian, Shape(variable.shape.rows, variable.shape.rows), span, body, variable)


def _transposed(draft: Draft) -> Draft:
    return node(L.Transpose, draft.shape.T, draft.span, draft)


@rule("series")
def _series(context: Context, syntax: Syntax) -> Draft:
    body_syntax, *bounds = syntax.parts
    letter, span = syntax.named.letter, syntax.span
    literals = [int(b.text or 0) for b in bounds if b.kind in ("number", "zeros") and "." not in b.text]
    is_from_one = not bounds or bounds[0].text == "1"
    if len(literals) == 2 and 0 <= literals[1] - literals[0] < MAX_WRITTEN_OUT:
        if not is_from_one or context.choose(choices.WRITTEN_OUT):
            return _written_out(context, syntax, range(literals[0], literals[1] + 1))
    if not is_from_one:
        raise Unreadable("only sums from 1 are checked", span)
    last, uses = symbols.size(context, bounds[1]) if bounds else (context.solver.unknown(), ())
    shadowed = sum(name.rstrip("'") == letter for name in context.indices)
    index = symbols.new_index(context, letter + "'" * shadowed, last, span)
    outer = {letter + "'" * shadowed: context.indices[letter]} if shadowed else {}
    body = replace(context, indices={**context.indices, **outer, letter: index}).draft(body_syntax)
    if syntax.text == r"\prod":
        if context.is_array(body):
            raise Unreadable("a product of matrices over an index is not checked", span)
        context.session.preferences.append(
            lambda: context.session.prefer(body.shape, SCALAR, "a product", span)
        )
    draft = node(L.IndexedSum if syntax.text == r"\sum" else L.IndexedProduct, body.shape, span, body, index)
    return replace(draft, uses=(*draft.uses, *uses))


def _written_out(context: Context, syntax: Syntax, values: range) -> Draft:
    letter, span = syntax.named.letter, syntax.span
    numbers = (context.draft(Syntax("number", span, text=str(value))) for value in values)
    parts = [replace(context, indices={**context.indices, letter: n}).draft(syntax.parts[0]) for n in numbers]
    return (algebra.total if syntax.text == r"\sum" else algebra.product)(context, parts, span)


@rule("limit")
def _limit(context: Context, syntax: Syntax) -> Draft:
    body, growing = context.drafts(syntax)
    if context.is_array(body) or body.undeclared:
        raise Unreadable("only limits of declared scalars are checked", syntax.span)
    context.require_scalar(body, "a limit", syntax.span)

    def limit(term: Term, variable: Term) -> Term:
        if isinstance(variable, L.Symbol) and variable.shape.is_scalar:
            raise L.Unsupported(
                rf"a limit is taken as a dimension grows; state {variable.name} \in \mathbb{{N}}"
            )
        return L.Limit(term, variable)  # type: ignore[arg-type]

    return node(limit, SCALAR, syntax.span, body, growing)


@rule("expectation", "variance", "covariance")
def _moment(context: Context, syntax: Syntax) -> Draft:
    *written, given_syntax, over_syntax = syntax.parts
    session, span = context.session, syntax.span
    operands = [context.draft(part) for part in written]
    given, over = context.drafts(given_syntax), context.drafts(over_syntax)
    for meaning in node(list, SCALAR, span, *operands, *given, *over).meanings:
        if not meaning.is_declared and meaning not in session.sizes:
            session.caveats.append(f"{meaning.name.latex} is not declared, and may be random")
        elif meaning.doubt and not meaning.is_random:
            session.caveats.append(f"{meaning.name.latex} may be random: {meaning.doubt}")
    session.moments += operands
    for subscript, part in zip(over, over_syntax.parts, strict=True):
        is_parameter = part.name is not None and part.name.letter in GREEK and not part.name.is_capital
        if not subscript.is_random and not is_parameter:
            session.distrust(f"{subscript.span.text} is averaged over, but is not stated to be random")
    over = [subscript for subscript in over if subscript.is_random]
    is_fixed = not any(operand.is_random or operand.undeclared for operand in operands)
    if is_fixed and not session.is_stating:
        _check_fixed(context, syntax, operands)
    shape = operands[0].shape
    if syntax.kind != "expectation":
        for operand in operands:
            if (
                context.is_array(operand)
                and not context.solver.unknowns(*context.shape(operand))
                and not context.shape(operand).is_column
            ):
                raise Unreadable(f"the {syntax.kind} of a matrix or a row is not read", span)
            context.require_column(operand, f"a {syntax.kind}", span)
        shape = Shape(shape.rows, operands[-1].shape.rows)
    make = {"expectation": L.Expectation, "variance": L.Variance, "covariance": L.Covariance}[syntax.kind]

    def build() -> Term:
        return make(*(o.term for o in operands), tuple(g.term for g in given), tuple(o.term for o in over))

    return Draft(shape, build, span, uses_of([*operands, *given, *over]))


def _check_fixed(context: Context, syntax: Syntax, operands: Sequence[Draft]) -> None:
    """Nothing under the operator is random. A plain E may then be a matrix, and Var a sample variance."""
    session = context.session
    names = [m.name for operand in operands for m in operand.meanings if not m.is_scalar or m.sizes == ()]
    names = [name for name in names if name.head.kind is not Kind.WORD] or names
    is_parameter = any(isinstance(use, Varying) for operand in operands for use in operand.uses)

    def check() -> None:
        if not session.has_random:
            question = f"nothing in {syntax.span.text} is random"
            if syntax.kind != "expectation":
                raise Unreadable(question, syntax.span, f"if it is, state: {names[0].latex} is random")
            if syntax.text == "unmarked" or not any(meaning.is_random for meaning in context.table.all):
                (session.distrust if syntax.text == "unmarked" else session.doubts.append)(question)

    if names and not (is_parameter and session.has_random):
        session.checks.append(check)
