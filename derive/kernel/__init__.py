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
    Integrates,
    Normal,
    Proposition,
    Rejected,
    equation,
)
from derive.kernel.reductions import REDUCTIONS, subgoals, with_value
from derive.kernel.theories.expectations import expectation, is_affine
from derive.kernel.theories.functions import content, determinant, exp, log, pi, pseudo_inverse, root
from derive.kernel.theories.integrals import (
    HALF_LINE,
    SPACE,
    UNIT_INTERVAL,
    Limit,
    domain_of,
    fresh_point,
    integral,
    on_range,
    opened,
    position,
    range_point,
)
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
from derive.kernel.theories.slopes import slope
from derive.kernel.theories.special import normal_cdf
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
    "AXIOMS", "HALF_LINE", "MAX_EXPANDED", "MAX_ORDER", "REDUCTIONS", "SPACE", "UNIT_INTERVAL", "Certificate",
    "Fact", "IndependentEntries", "IndependentSymbols", "Inference", "Integrates", "Letter", "Limit",
    "Monomial", "Normal", "Polynomial", "Premise", "Proposition", "Random", "Rational", "Reduction",
    "Rejected", "Theorem", "Word", "block_sizes", "check", "constant", "content", "determinant",
    "diagonal_matrix", "domain_of", "equation", "exp", "expectation", "eye", "flattened", "fresh_point",
    "fresh_units", "from_size", "from_terms", "from_word", "goal", "index", "injection", "integral",
    "is_affine", "is_small", "is_unit", "junctions", "kronecker", "log", "lower", "lower_statement", "mapped",
    "multiplied", "normal_cdf", "normalized", "on_range", "ones", "open_sum", "open_sums", "opened",
    "outer_letters", "pi", "position", "product", "provided_premises", "pseudo_inverse", "range_point",
    "replay", "root", "single", "slope", "stated_premises", "subgoals", "substituted", "summed", "total",
    "trace", "transposed_word", "units", "with_value", "word_product",
]  # fmt: skip
