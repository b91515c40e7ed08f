"""Conditional expectation: the Bayes predictor, and the law of total variance."""

from derive import (
    Derivation,
    E,
    Var,
    define,
    dimension,
    equal,
    function,
    independent,
    inner,
    random,
    scalar,
    vector,
)

d = dimension("d")
X, x = vector("X", d), vector("x", d)
Y, c = scalar("Y"), scalar("c")
PAIR = (random(X), random(Y))
m = define("m", E(Y, given=X))

best_guess = (
    Derivation("conditioning.best_guess", "At each input, the conditional mean has the least risk", PAIR)
    .start(E((Y - c) ** 2, given=equal(X, x)))
    .equals(
        E(Y**2, given=equal(X, x)) - 2 * c * E(Y, given=equal(X, x)) + c**2,
        "expand the square",
    )
    .equals(Var(Y, given=equal(X, x)) + (E(Y, given=equal(X, x)) - c) ** 2, "complete it again")
    .at_least(Var(Y, given=equal(X, x)), "a square is never negative, and is zero at the conditional mean")
    .pitfall(
        "The plain mean is the best constant. It is not the best guess at each input.",
        equal(E((Y - E(Y)) ** 2, given=X), Var(Y, given=X)),
    )
)

theta_star, eps, sigma = vector(r"\theta_\star", d), scalar("varepsilon"), scalar("sigma")
y = define("y", inner(theta_star, X) + eps)
f_star = function(r"f_\star", x, E(y, given=equal(X, x)))
MOMENTS = (random(X), random(eps), equal(E(eps), 0), equal(E(eps**2), sigma**2))

bayes_predictor = (
    Derivation(
        "conditioning.bayes_predictor",
        "In the linear model the Bayes predictor is linear, and its risk is the noise level",
        [*MOMENTS, independent(X, eps)],
    )
    .start(E((y - f_star(X)) ** 2))
    .equals(E(eps**2), "what the Bayes predictor leaves is the noise, as the next chain shows")
    .equals(sigma**2, "the noise level")
    .start(f_star(x))
    .equals(E(inner(theta_star, X) + eps, given=equal(X, x)), "definition of the Bayes predictor")
    .equals(inner(theta_star, x) + E(eps, given=equal(X, x)), "take out what is known")
    .equals(inner(theta_star, x), "the noise is centred, and independent of the input")
    .pitfall(
        "Centred noise is not enough: it must be centred at each input.",
        equal(f_star(x), inner(theta_star, x)),
        given=MOMENTS,
    )
)

total_variance = (
    Derivation("conditioning.total_variance", "The law of total variance", PAIR)
    .start(Var(Y))
    .equals(E(Y**2) - E(Y) ** 2, "the mean square less the squared mean")
    .equals(E(E(Y**2, given=X)) - E(m) ** 2, "the tower property, twice")
    .equals(E(Var(Y, given=X) + m**2) - E(m) ** 2, "the same identity, given the input")
    .equals(E(Var(Y, given=X)) + Var(m), "and once more, for the conditional mean")
    .pitfall(
        "The mean of the conditional variance leaves out what the input explains.",
        equal(Var(Y), E(Var(Y, given=X))),
    )
)
