"""What a proof is trusted for. Other packages import the kernel only through this module."""

from derive.kernel.axioms import AXIOMS
from derive.kernel.axioms.determinants import MAX_EXPANDED
from derive.kernel.axioms.probability import MAX_ORDER
from derive.kernel.checker import (
    Certificate,
    Inference,
    Premise,
    Reduction,
    Theorem,
    check,
    goal,
    provided_premises,
    replay,
    stated_premises,
)
from derive.kernel.core.polynomials import (
    Letter,
    Monomial,
    Polynomial,
    Rational,
    Word,
    constant,
    eye,
    from_size,
    from_terms,
    from_word,
    junctions,
    mapped,
    normalized,
    outer_letters,
    product,
    single,
    substituted,
    total,
    trace,
    transposed_word,
    word_product,
)
from derive.kernel.core.propositions import (
    Fact,
    IndependentEntries,
    IndependentSymbols,
    Normal,
    Proposition,
    Rejected,
    equation,
)
from derive.kernel.reductions import REDUCTIONS, subgoals
from derive.kernel.theories.expectations import expectation, is_affine
from derive.kernel.theories.functions import content, determinant, exp, log, pseudo_inverse, root
from derive.kernel.theories.lowering import Random, lower, lower_statement
from derive.kernel.theories.selectors import (
    block_sizes,
    fresh_units,
    index,
    injection,
    is_small,
    is_unit,
    ones,
    units,
)
from derive.kernel.theories.sums import (
    diagonal_matrix,
    flattened,
    kronecker,
    multiplied,
    open_sum,
    open_sums,
    summed,
)

__all__ = [
    "AXIOMS", "MAX_EXPANDED", "MAX_ORDER", "REDUCTIONS", "Certificate", "Fact", "IndependentEntries",
    "IndependentSymbols", "Inference", "Letter", "Monomial", "Normal", "Polynomial", "Premise", "Proposition",
    "Random", "Rational", "Reduction", "Rejected", "Theorem", "Word", "block_sizes", "check", "constant",
    "content", "determinant", "diagonal_matrix", "equation", "exp", "expectation", "eye", "flattened",
    "fresh_units", "from_size", "from_terms", "from_word", "goal", "index", "injection", "is_affine",
    "is_small", "is_unit", "junctions", "kronecker", "log", "lower", "lower_statement", "mapped", "multiplied",
    "normalized", "ones", "open_sum", "open_sums", "outer_letters", "product", "provided_premises",
    "pseudo_inverse", "replay", "root", "single", "stated_premises", "subgoals", "substituted", "summed",
    "total", "trace", "transposed_word", "units", "word_product",
]  # fmt: skip
