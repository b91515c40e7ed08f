"""Each notation that has several readings. Its options are worded for reports, the usual one first."""

from derive.reader.formula.choices import Ambiguity, Priority


def _either(notation: str, priority: Priority, *options: str) -> Ambiguity:
    return Ambiguity(notation, priority, options)


_EQUAL, _SECONDARY, _FALLBACK = Priority
_POWERED = "the power inside the expectation", "the power of the expectation"
_MULTIPLIED = "the expectation of the whole product", "the expectation of the bracket alone"

BRACES = _either("braces", _EQUAL, "braces as brackets", "braces as invisible")
SPACED_ROW = _either(
    "[A B]", _SECONDARY, "a spaced bracket as a product", "a spaced bracket as a row of blocks"
)
SLASH = _either("a/2b", _SECONDARY, "all scalars below a slash", "only the first factor below a slash")
NUMERIC_SLASH = _either("1/2 b", _SECONDARY, *reversed(SLASH.options))
EXPECTED_POWER = _either("E(a - b)^2", _SECONDARY, *_POWERED)
EXPECTED_PRODUCT = _either("E(a + b) c", _EQUAL, *_MULTIPLIED)
POWER_OF_RESULT = _either(
    "tr(AB)^{-1}", _SECONDARY, "the power of the operator's result", "the power inside the operator"
)
OPERAND_BRACKET = _either("E(a) b", _SECONDARY, *reversed(_MULTIPLIED))
TRACED_PRODUCT = _either(
    "tr(A + B) C", _FALLBACK, "the operator on its bracket", "the operator on the whole product"
)
NEXT_BRACKET = _either("log(a + b)(c + d)", _SECONDARY, *TRACED_PRODUCT.options)
OPERAND_RUN = _either(
    "log a b", _SECONDARY, "the operator on the whole product", "the operator on the first factor"
)
OPERAND_FIRST = _either("log |A| b", _SECONDARY, *reversed(OPERAND_RUN.options))
OPERAND_QUOTIENT = _either(
    "log a / b", _SECONDARY, "the operator ends at the sign", "the operator goes past the sign"
)
SUMMED_SUM = _either("Σ a + b", _SECONDARY, "Σ over the terms with its index", "Σ over all that follows")
UNEQUAL = _either("Σ_{i ≠ j}", _SECONDARY, "i ≠ j under Σ as all pairs", "i ≠ j under Σ with j fixed")
UNEQUAL_REVERSED = _either(
    "Σ_{j ≠ i}", _SECONDARY, "j ≠ i under Σ with i fixed", "j ≠ i under Σ as all pairs"
)
EINSTEIN = _either("A_{ik} B_{kj}", _SECONDARY, "a repeated index as free", "a repeated index as summed over")
HALF_LINE = _either("ℝ⁺", _SECONDARY, "ℝ⁺ with 0", "ℝ⁺ without 0")
STATED_RANGE = _either("min_x", _SECONDARY, "an optimum over the stated range", "an optimum over all values")
OPTIMUM_TAIL = _either(
    "-min_x a + b", _SECONDARY, "min over the terms with its variable", "min over all that follows"
)
PRODUCT_TAIL = _either("Π a · b", _EQUAL, "Π over the whole product", "Π over the factors with its index")
DERIVED_SUM = _either(
    "∇ a + b", _SECONDARY, "the derivative of the first term", "the derivative of the whole sum"
)
DERIVED_PRODUCT = _either(
    "∇(a) b", _EQUAL, "the derivative of the whole product", "the derivative of its first factor"
)
DERIVED_CALL = _either("∇f(x) b", _SECONDARY, *reversed(DERIVED_PRODUCT.options))
DERIVED_AT = _either(
    "∇_x f(Ax)", _SECONDARY, "the derivative of the composition", "the derivative at the argument"
)
DERIVED_THROUGH = _either("∇_x f(z)", _EQUAL, *reversed(DERIVED_AT.options))
PLAIN_D = _either("d/dx", _SECONDARY, "d as a differential", "d as a factor")
LAYOUT = _either("∂f/∂x", _EQUAL, "∂f/∂x as a column", "∂f/∂x as a row")
ROW_LAYOUT = _either(
    "∂f/∂λ", _EQUAL, "the derivative in a row as a row", "the derivative in a row as a column"
)
MATRIX_LAYOUT = _either("∂f/∂A", _SECONDARY, "∂f/∂A in the shape of A", "∂f/∂A in the shape of Aᵀ")
JACOBIAN = _either(
    "∂y/∂x", _EQUAL, "the Jacobian with a row for each output", "the Jacobian with a column for each output"
)
DIAGONAL = _either("diag(A)", _EQUAL, "diag(A) as a vector", "diag(A) as a diagonal matrix")
CALL = _either("Σ(x)", _SECONDARY, "a bracket as the function's argument", "a bracket as a factor")
PLUS = _either("(a - b)^+", _SECONDARY, "^+ as the positive part", "^+ as a pseudo-inverse")
POWER_T = _either("A^T", _EQUAL, "^T as a transpose", "^T as a power")
SCALAR_T = _either("a^T", _SECONDARY, *reversed(POWER_T.options))
PRIOR = _either("P^{-T}", _EQUAL, "P^{-T} as the transpose of P^-", "P^{-T} as the transposed inverse")
ENTRY_FIRST = _either(
    "A_{ij}^{-1}",
    _SECONDARY,
    "the scripts of an entry in their usual order",
    "the scripts of an entry in the other order",
)
ENTRYWISE = _either("A b ∘ c", _SECONDARY, "∘ between whole products", "∘ between its neighbours")
SEPARATE = _either(
    "x_k", _FALLBACK, "a script as an entry or an operation", "a decorated letter as a symbol of its own"
)
ONES = _either("𝟏", _FALLBACK, "𝟏 as a column", "𝟏 as a matrix of ones")
SIZE_PAIR = _either("0_{nd}", _FALLBACK, "a subscript nd as one size", "a subscript nd as n×d")
DOUBLE_ONE = _either("𝟙", _EQUAL, "𝟙 as ones", "𝟙 as the identity")
FAR_SIZE = _either(
    "tr(I)", _SECONDARY, "I or 𝟏 of a size in the step", "I or 𝟏 of a size that the step does not have"
)
SYMMETRIC = _either(
    "∇_S",
    _SECONDARY,
    "each entry varying freely",
    "the gradient G + Gᵀ − G ∘ I of a symmetric variable",
    "the gradient (G + Gᵀ)/2 of a symmetric variable",
    "the gradient G ∘ I of a diagonal variable",
)
ROW = _either("rows", _EQUAL, "a row as a row", "a row as a column")
_NESTED = "a subscript as conditioning on the rest", "a subscript as the law to average over"
TOWER = _either("E_y E_x", _EQUAL, *_NESTED)
NESTED = _either("E_y (x E x)", _SECONDARY, *_NESTED)
BARS = _either("|a|", _EQUAL, "bars around a scalar as its absolute value", "all bars as determinants")
OUTER = _either("u ⊗ v", _FALLBACK, "u ⊗ v as a Kronecker product", "u ⊗ v as an outer product")
UNTIED = _either("x_i", _FALLBACK, "x_i as a part of x", "x_i as a symbol of its own")
SAMPLES = _either("x_i of X", _EQUAL, "the x_i as the rows of X", "the x_i as the columns of X")
CONSTANTS = _either(
    "d(AX)", _SECONDARY, "all symbols varying", "the symbols without a differential as constants"
)
ROW_GRADIENT = _either("∇f", _FALLBACK, "a gradient as a column", "a gradient as a row")
DOT = _either("u · v", _EQUAL, "u · v as an inner product", "u · v as a product of entries")
STAR = _either("A^*", _SECONDARY, "a star as part of a name", "a star as a transpose")
TUPLE = _either("(a, …, b)", _EQUAL, "a tuple as a row", "a tuple as a column")
WRITTEN_OUT = _either("Σ", _FALLBACK, "a sum over an index", "a sum written out")


def held_fixed(name: str, *, is_model: bool) -> tuple[Ambiguity, int]:
    """The choice of whether a definition varies under a derivative, and the option for "held fixed"."""
    fixed, varying = f"{name} held fixed", f"{name} varying with its definition"
    if is_model:
        return _either(f"{name} :=", _EQUAL, fixed, varying), 0
    return _either(f"{name} :=", _SECONDARY, varying, fixed), 1


def open_size(sizes: tuple[str, ...]) -> Ambiguity:
    return _either(f"I of size {' or '.join(sizes)}", _EQUAL, *(f"I or 𝟏 of size {size}" for size in sizes))
