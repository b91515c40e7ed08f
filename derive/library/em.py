"""The evidence lower bound and the EM algorithm, for a latent variable z with finitely many values."""

from derive import Derivation, define, dimension, equal, frac, index, joint_law, log, sum_over

z = index("z", dimension("K"))
p, q = joint_law("p", z), joint_law("q", z)
new = joint_law("r", z)  # the model after an M step

elbo = define(r"\mathcal{L}", sum_over(z, q("z") * log(frac(p("x, z"), q("z")))))
gap = sum_over(z, q("z") * log(frac(q("z"), p("z", given="x"))))
reconstruction = sum_over(z, q("z") * log(p("x", given="z")))
from_prior = sum_over(z, q("z") * log(frac(q("z"), p("z"))))
POSITIVE = (*p.positive, *q.positive)

lower_bound = (
    Derivation("em.lower_bound", "The evidence lower bound, and what it leaves out", POSITIVE)
    .start(elbo)
    .equals(reconstruction - from_prior, "the fit to the data, less the divergence from the prior")
    .start(log(p("x")))
    .equals(sum_over(z, q("z") * log(p("x"))), "the weights sum to 1")
    .equals(sum_over(z, q("z") * log(frac(p("x, z"), p("z", given="x")))), "the product rule")
    .equals(elbo + gap, "multiply and divide by the weights")
    .at_least(elbo, "a divergence is never negative, by Jensen's inequality")
    .pitfall(
        "The gap is the divergence from the posterior, not from the prior.",
        equal(log(p("x")), elbo + from_prior),
    )
)

posterior = p("z", given="x")
Q_old = define(r"Q_p", sum_over(z, posterior * log(p("x, z"))))
Q_new = define(r"Q_r", sum_over(z, posterior * log(new("x, z"))))
moved = sum_over(z, posterior * log(frac(posterior, new("z", given="x"))))

ascent = (
    Derivation(
        "em.ascent", "An EM step never lowers the likelihood", [*p.positive, *new.positive, Q_new >= Q_old]
    )
    .start(sum_over(z, posterior * log(frac(p("x, z"), posterior))), given=p.positive)
    .equals(log(p("x")), "the E step: with the posterior for weights, the bound is tight")
    .start(log(new("x")) - log(p("x")))
    .equals(Q_new - Q_old + moved, "average both logarithms over the old posterior")
    .at_least(Q_new - Q_old, "a divergence is never negative")
    .at_least(0, "the M step does not lower the expected log-likelihood")
    .pitfall(
        "The likelihood gains more than the M step does, since the posterior moves too.",
        equal(log(new("x")) - log(p("x")), Q_new - Q_old),
        given=[*p.positive, *new.positive],
    )
)
