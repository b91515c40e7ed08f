"""A Hypothesis strategy of terms of any given shape, over a small cast of symbols."""

from fractions import Fraction

from hypothesis import strategies as st

from derive import language as L
from derive.language import ONE, SCALAR, Shape, Size

N, D = Size.of("n"), Size.of("d")
SIZES = st.sampled_from([ONE, N, D])
SHAPES = st.builds(Shape, SIZES, SIZES)

_NAMES = {
    (ONE, ONE): ["a", r"\lambda", r"\sigma_0"],
    (N, ONE): ["y", r"\varepsilon", r"\hat{u}"],
    (D, ONE): [r"\theta", r"\theta_\star", "w^{(t)}"],
    (N, N): ["A", r"\Sigma"],
    (D, D): ["B", r"\tilde{S}_n"],
    (N, D): ["X", r"\Phi"],
    (D, N): ["K"],
    (ONE, N): ["r"],
    (ONE, D): ["s"],
}
SYMBOLS = {
    Shape(*shape): [L.Symbol(name, *map(L.size_term, shape)) for name in names]
    for shape, names in _NAMES.items()
}
NOISE = SYMBOLS[Shape(N, ONE)][1]


def _leaves(shape):
    found = list(SYMBOLS[shape])
    if shape.is_scalar:
        return [*found, L.number(2), L.number(Fraction("0.05")), L.Pi(), L.Dimension("n")]
    if shape.is_square:
        return [*found, L.identity(shape.rows)]
    return [*found, L.Ones(*map(L.size_term, shape))] if shape.is_column else found


@st.composite
def terms(draw, shape=None, depth=3):
    shape = shape or draw(SHAPES)
    if depth == 0:
        return draw(st.sampled_from(_leaves(shape)))

    def part(of=shape):
        return draw(terms(of, draw(st.integers(0, depth - 1))))

    def noisy(size):
        return L.Product((part(Shape(size, N)), NOISE))

    def symbol(of):
        return draw(st.sampled_from(SYMBOLS[of]))

    def over_entries(make):
        index = L.Index("ijk"[depth % 3], L.size_term(size))
        return make(L.Product((L.Entry(part(Shape(size, ONE)), index, L.number(1)), part())), index)

    rows, cols = shape
    size, other = draw(st.sampled_from([N, D])), draw(SHAPES)
    square = Shape(size, size)
    makers = [
        lambda: L.Sum((part(), part())),
        lambda: L.Sum((part(), L.Negative(part()), part())),
        lambda: L.Negative(part()),
        lambda: L.Product((part(Shape(rows, size)), part(Shape(size, cols)))),
        lambda: L.Product((part(SCALAR), part(Shape(rows, size)), part(square), part(Shape(size, cols)))),
        lambda: L.Quotient(part(), part(SCALAR)),
        lambda: L.Transpose(part(shape.T)),
        lambda: L.PseudoInverse(part(shape.T)),
        lambda: L.Hadamard(part(), part()),
        lambda: L.Kronecker(part(Shape(rows, ONE)), part(Shape(ONE, cols))),
        lambda: L.Block(((part(),),)),
        lambda: L.Expectation(L.Product((noisy(ONE), part()))),
        lambda: L.Gradient(part(SCALAR), symbol(shape)),
        lambda: L.At(part(), symbol(other), part(other)),
        lambda: over_entries(L.IndexedSum),
    ]
    if shape.is_square:
        makers += [
            lambda: L.Inverse(part()),
            lambda: L.Root(part()),
            lambda: L.Power(part(), L.number(draw(st.sampled_from([2, 3])))),
            lambda: L.Variance(noisy(rows)),
        ]
    if ONE not in shape:
        makers += [
            lambda: L.Covariance(noisy(rows), noisy(cols)),
            lambda: L.Jacobian(part(Shape(rows, ONE)), symbol(Shape(cols, ONE))),
        ]
    if shape.is_square and not shape.is_scalar:
        makers += [
            lambda: L.Diag(part(Shape(rows, ONE))),
            lambda: L.Hessian(part(SCALAR), symbol(Shape(rows, ONE))),
        ]
    if shape.is_column and not shape.is_scalar:
        makers += [lambda: L.Diagonal(part(Shape(rows, rows))), lambda: L.Vec(part(shape.T))]
    if shape.is_scalar:
        makers += [
            lambda: L.Trace(part(square)),
            lambda: L.Determinant(part(square)),
            lambda: L.Rank(part(other)),
            lambda: L.Norm(part(other)),
            lambda: L.WeightedNorm(part(Shape(size, ONE)), part(square)),
            lambda: L.Inner(part(other), part(other)),
            lambda: L.Log(part()),
            lambda: L.Exp(part()),
            lambda: L.Entry(part(square), L.number(1), L.number(2)),
            lambda: over_entries(L.IndexedProduct),
        ]
    return draw(st.sampled_from(makers))()
