"""The inequalities of convex analysis, the descent lemma, and single steps of gradient methods."""

from derive import (
    Derivation,
    E,
    abstract_function,
    convex,
    derivative,
    differentiable,
    dimensions,
    equal,
    inner,
    minimises,
    norm,
    random,
    scalar,
    smooth,
    strongly_convex,
    vector,
)

d, n = dimensions("d n")
f = abstract_function("f", d)
gradient = derivative(f)
a, b, w, g, w_star = (vector(name, d) for name in ("a", "b", "w", "g", r"w_\star"))
c, eta, mu, sigma, L = map(scalar, ("c", "eta", "mu", "sigma", "L"))
slope, gap = gradient(w), f(w) - f(w_star)
SMALL_STEP = [smooth(f, L), L > 0, eta > 0, eta <= 1 / L]
UNBIASED = [random(g), equal(E(g), slope)]
NOISY = [*UNBIASED, E(norm(g - slope) ** 2) <= sigma**2]

young = (
    Derivation("convex.young", "Young's inequality splits a cross term", [c > 0])
    .start(norm(a + b) ** 2)
    .equals(norm(a) ** 2 + 2 * inner(a, b) + norm(b) ** 2, "expand the square")
    .at_most(norm(a) ** 2 + 2 * norm(a) * norm(b) + norm(b) ** 2, "the Cauchy–Schwarz inequality")
    .at_most((1 + c) * norm(a) ** 2 + (1 + 1 / c) * norm(b) ** 2, "Young's inequality, with the weight c")
    .pitfall("The two weights are reciprocal.", norm(a + b) ** 2 <= (1 + c) * (norm(a) ** 2 + norm(b) ** 2))
)

jensen = (
    Derivation(
        "convex.jensen",
        "Jensen's inequality, from the tangent at the mean",
        [convex(f), differentiable(f), random(g)],
    )
    .start(E(f(g)))
    .at_least(E(f(E(g)) + inner(gradient(E(g)), g - E(g))), "the function lies above its tangent")
    .equals(f(E(g)), "the linear term has mean zero")
    .pitfall("The mean of the values is the larger side.", E(f(g)) <= f(E(g)))
)

descent_lemma = (
    Derivation("convex.descent_lemma", "A short gradient step lowers a smooth function", SMALL_STEP)
    .start(f(w - eta * slope))
    .at_most(
        f(w) + inner(slope, -(eta * slope)) + L / 2 * norm(eta * slope) ** 2,
        "a smooth function lies below a quadratic",
    )
    .equals(f(w) - eta * (1 - L * eta / 2) * norm(slope) ** 2, "collect the terms")
    .at_most(f(w) - eta / 2 * norm(slope) ** 2, "the step is at most 1/L")
    .pitfall("Curvature may cost half of the gain.", f(w - eta * slope) <= f(w) - eta * norm(slope) ** 2)
    .pitfall("A long step can overshoot.", f(w - eta * slope) <= f(w), given=[smooth(f, L), L > 0, eta > 0])
)

linear_rate = (
    Derivation(
        "convex.linear_rate",
        "With strong convexity, each gradient step shrinks the gap by a fixed factor",
        [*SMALL_STEP, strongly_convex(f, mu), mu > 0, minimises(w_star, f)],
    )
    .start(2 * mu * gap)
    .at_most(2 * mu * inner(slope, w - w_star) - mu**2 * norm(w - w_star) ** 2, "strong convexity at w")
    .equals(norm(slope) ** 2 - norm(slope - mu * (w - w_star)) ** 2, "complete the square")
    .at_most(norm(slope) ** 2, "drop the square")
    .start(f(w - eta * slope) - f(w_star))
    .at_most(gap - eta / 2 * norm(slope) ** 2, "the descent lemma")
    .at_most((1 - eta * mu) * gap, "the bound on the gradient above")
    .pitfall(
        "The factor is set by the flattest direction.", f(w - eta * slope) - f(w_star) <= (1 - eta * L) * gap
    )
)

sgd_descent = (
    Derivation("convex.sgd_descent", "A step of SGD descends on average, up to noise", [*SMALL_STEP, *NOISY])
    .start(E(f(w - eta * g)))
    .at_most(
        f(w) - eta * inner(slope, E(g)) + L * eta**2 / 2 * E(norm(g) ** 2), "smoothness, at each outcome"
    )
    .equals(
        f(w) - eta * (1 - L * eta / 2) * norm(slope) ** 2 + L * eta**2 / 2 * E(norm(g - slope) ** 2),
        "the gradient is unbiased, so its second moment splits",
    )
    .at_most(
        f(w) - eta / 2 * norm(slope) ** 2 + L * eta**2 * sigma**2 / 2,
        "the step is at most 1/L, and the variance is bounded",
    )
    .pitfall("Noise can undo the descent.", E(f(w - eta * g)) <= f(w))
)

sgd_distance = (
    Derivation(
        "convex.sgd_distance",
        "A step of SGD on a convex function nears each better point",
        [convex(f), eta > 0, *NOISY],
    )
    .start(E(norm(w - eta * g - a) ** 2))
    .equals(
        norm(w - a) ** 2 - 2 * eta * inner(slope, w - a) + eta**2 * E(norm(g) ** 2),
        "expand the square; the gradient is unbiased",
    )
    .at_most(norm(w - a) ** 2 - 2 * eta * (f(w) - f(a)) + eta**2 * E(norm(g) ** 2), "convexity at w")
    .at_most(
        norm(w - a) ** 2 - 2 * eta * (f(w) - f(a)) + eta**2 * (norm(slope) ** 2 + sigma**2),
        "the second moment is the squared mean plus the variance",
    )
    .pitfall(
        "A bound on the variance is no bound on the second moment.",
        E(norm(w - eta * g - a) ** 2) <= norm(w - a) ** 2 - 2 * eta * (f(w) - f(a)) + eta**2 * sigma**2,
    )
)
