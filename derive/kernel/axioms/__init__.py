"""The list of axioms and rules of inference. The checker applies these and nothing else."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from derive.kernel.axioms import (
    analysis,
    determinants,
    integrals,
    inverses,
    laws,
    linear,
    order,
    probability,
    special,
)
from derive.kernel.core.propositions import Integrates, Proposition


class Axiom(NamedTuple):
    title: str  # its usual name
    # From its premises and parameters. It raises Rejected if they misfit.
    conclusion: Callable[..., Proposition | Integrates]


_AXIOMS = (
    Axiom("Linear combination", linear.combination),
    Axiom("Transposition", linear.transposed),
    Axiom("Positivity of the trace", linear.traced),
    Axiom("Instantiation", linear.instance),
    Axiom("Summation", linear.summed),
    Axiom("Distributivity", linear.merged),
    Axiom("Resolution of the identity", linear.partition),
    Axiom("Congruence", linear.congruence),
    Axiom("Congruence of powers", linear.power_congruence),
    Axiom("Penrose's conditions", inverses.penrose),
    Axiom("Uniqueness of the Moore–Penrose inverse", inverses.unique_pseudo_inverse),
    Axiom("Dedekind finiteness", inverses.two_sided),
    Axiom("Positive numbers", order.positive_number),
    Axiom("Positive dimensions", order.dimension),
    Axiom("Discreteness of the integers", order.whole),
    Axiom("Sums in the semidefinite cone", order.added),
    Axiom("Scaling in the semidefinite cone", order.scaled),
    Axiom("Congruence transformation", order.sandwich),
    Axiom("Strict congruence transformation", order.strict_sandwich),
    Axiom("Symmetry of semidefinite matrices", order.symmetric),
    Axiom("Invertibility of definite matrices", order.invertible),
    Axiom("Definiteness of invertible semidefinite matrices", order.definite),
    Axiom("Faithfulness of the trace", order.vanishing),
    Axiom("Trace bound on the eigenvalues", order.below_trace),
    Axiom("Multiplicativity of the determinant", determinants.det_product),
    Axiom("Homogeneity of the determinant", determinants.det_scaled),
    Axiom("Sylvester's determinant identity", determinants.sylvester),
    Axiom("Determinant of a Kronecker product", determinants.det_kronecker),
    Axiom("Laplace expansion", determinants.det_expanded),
    Axiom("Determinant test of invertibility", determinants.det_singular),
    Axiom("Adjugate identity", determinants.det_adjugate),
    Axiom("Positivity of the determinant", determinants.det_sign),
    Axiom("Positivity of the square root", analysis.root_sign),
    Axiom("Existence of the square root", analysis.root_squared),
    Axiom("Uniqueness of the square root", analysis.root_of_square),
    Axiom("Intertwining of square roots", analysis.root_commutes),
    Axiom("Löwner–Heinz inequality", analysis.loewner_heinz),
    Axiom("Bound by the absolute value", analysis.root_bound),
    Axiom("Commutation of powers", analysis.power_commutes),
    Axiom("Power of a product", analysis.power_product),
    Axiom("Power as an exponential", analysis.power_as_exp),
    Axiom("Product as an exponential", analysis.product_as_exp),
    Axiom("Functional equation of the exponential", analysis.exp_sum),
    Axiom("Positivity of the exponential", analysis.exp_sign),
    Axiom("Exponential of a logarithm", analysis.exp_of_log),
    Axiom("Logarithm of an exponential", analysis.log_of_exp),
    Axiom("Functional equation of the logarithm", analysis.log_product),
    Axiom("Tangent bound on log det", analysis.log_tangent),
    Axiom("Lower bound on π", analysis.pi_bound),
    Axiom("Recurrence of the gamma function", special.gamma_recurrence),
    Axiom("Positivity of the gamma function", special.gamma_sign),
    Axiom("Gamma function at one half", special.gamma_half),
    Axiom("Symmetry of the normal law", special.cdf_reflection),
    Axiom("Positivity of the normal distribution function", special.cdf_sign),
    Axiom("Monotonicity of expectation", probability.expected),
    Axiom("Expectation of a trace", probability.expected_trace),
    Axiom("Additivity of expectation", probability.expected_sum),
    Axiom("Tower property", probability.tower),
    Axiom("Taking out what is known", probability.taken_out),
    Axiom("Conditioning on independent variables", probability.independence),
    Axiom("Independence of uncorrelated joint normals", probability.uncorrelated_normals),
    Axiom("Isserlis's (Wick's) theorem", probability.isserlis),
    Axiom("Normal moment generating function", probability.normal_mgf),
    Axiom("Moment–cumulant formula", probability.iid_moment),
    Axiom("Definiteness of a Wishart matrix", probability.full_rank),
    Axiom("Mean of the inverse Wishart law", probability.inverse_wishart),
    Axiom("Rotation invariance of the normal law", probability.isotropy),
    Axiom("Moments of a named law", laws.law_moment),
    Axiom("Generating function of a named law", laws.law_mgf),
    Axiom("Bounds of a point", integrals.point_bounds),
    Axiom("Existing integrals", integrals.convergent),
    Axiom("Value of an integral", integrals.integral_value),
    Axiom("Congruence of integrals", integrals.integral_congruence),
    Axiom("Linearity of the integral", integrals.integral_linearity),
    Axiom("Integral of a trace", integrals.integral_trace),
    Axiom("Positivity of the integral", integrals.integral_sign),
    Axiom("Additivity over the range", integrals.integral_joined),
    Axiom("Translation invariance", integrals.integral_shifted),
    Axiom("Substitution of a power", integrals.integral_stretched),
    Axiom("Fundamental theorem of calculus", integrals.fundamental_theorem),
    Axiom("Euler's gamma integral", integrals.gamma_integral),
    Axiom("Euler's beta integral", integrals.beta_integral),
    Axiom("Gaussian integral", integrals.normal_integral),
)

# A certificate cites an axiom by the name of its function, such as "sylvester".
AXIOMS: Mapping[str, Axiom] = MappingProxyType({axiom.conclusion.__name__: axiom for axiom in _AXIOMS})
