"""Normal integrals, by completing the square."""

from derive import (
    Derivation,
    define,
    det,
    dimension,
    equal,
    exp,
    frac,
    integral,
    inv,
    matrix,
    pi,
    positive_definite,
    scalar,
    sqrt,
    vector,
)

d = dimension("d")
A, b, x, z = matrix("A", d, d), vector("b", d), vector("x", d), vector("z", d)
m = define("m", inv(A) * b)
half = frac(1, 2)
mass = integral(exp(-half * x.T * A * x + b.T * x), x)
top = exp(half * b.T * inv(A) * b)

normaliser = (
    Derivation("normal_integrals.normaliser", "The normal integral in d dimensions", [positive_definite(A)])
    .start(mass)
    .equals(top * integral(exp(-half * (x - m).T * A * (x - m)), x), "complete the square")
    .equals(top * integral(exp(-half * z.T * A * z), z), "move the centre to the origin")
    .equals(top * sqrt((2 * pi) ** d / det(A)), "the mass of a centred normal curve")
    .pitfall(
        "The matrix in the exponent is a precision, so its determinant divides.",
        equal(mass, top * sqrt((2 * pi) ** d * det(A))),
    )
    .pitfall("The linear term changes the height.", equal(mass, sqrt((2 * pi) ** d / det(A))))
)

mu, sigma, t, y = scalar("mu"), scalar("sigma"), scalar("t"), scalar("y")
scale = sqrt(2 * pi * sigma**2)
transform = integral(exp(t * y) * exp(-((y - mu) ** 2) / (2 * sigma**2)) / scale, y)
tilted = exp(-((y - mu - sigma**2 * t) ** 2) / (2 * sigma**2)) / scale
factor = exp(mu * t + sigma**2 * t**2 / 2)

generating_function = (
    Derivation(
        "normal_integrals.generating_function", "The moment generating function of a normal law", [sigma > 0]
    )
    .start(transform)
    .equals(integral(exp(t * y - (y - mu) ** 2 / (2 * sigma**2)) / scale, y), "add the exponents")
    .equals(factor * integral(tilted, y), "complete the square")
    .equals(factor, "a normal density with another mean also has mass one")
    .pitfall("The variance comes with a half.", equal(transform, exp(mu * t + sigma**2 * t**2)))
    .pitfall("The mean of an exponential is not the exponential of the mean.", equal(transform, exp(mu * t)))
)
