"""Facts about eigenvalues, singular values and functions of a matrix, against NumPy's own routines."""

import numpy as np

import derive as D
from tests.soundness.areas import Sample

n, d = D.dimensions("n d")
A, X = D.matrix("A", n, n), D.matrix("X", n, d)
i, j = D.index("i", n), D.index("j", d)


def _always(rng, gap, *, is_order=False):
    """`gap` takes the eigenvalues of a positive definite matrix, the matrix, and a tall one."""

    def naive():
        generator = np.random.default_rng(rng.randrange(1000))
        factors = [generator.normal(size=(4, 3)) for _ in range(6)]
        matrices = [(each.T @ each + np.eye(3), each) for each in factors]
        gaps = np.array([gap(np.linalg.eigvalsh(a), a, tall) for a, tall in matrices])
        return bool((gaps > -1e-8).all() if is_order else (abs(gaps) < 1e-8).all())

    return naive


def power_sums(rng, is_true):
    k = rng.randint(1, 3)
    m = k if is_true else k + 1
    claim = D.Claim(D.equal(D.tr(A**k), D.sum_over(i, D.eigenvalues(A)[i] ** m)), (D.symmetric(A),))
    return Sample(claim, _always(rng, lambda v, a, _: np.linalg.matrix_power(a, k).trace() - (v**m).sum()))


def shifted_ends(rng, is_true):
    c, end = rng.randint(1, 5), D.lambda_min if is_true else D.lambda_max
    claim = D.Claim(D.equal(D.lambda_max(c * D.eye(n) - A), c - end(A)), (D.symmetric(A),))
    at = 0 if is_true else -1
    return Sample(claim, _always(rng, lambda v, a, _: np.linalg.eigvalsh(c * np.eye(3) - a)[-1] - c + v[at]))


def norms(rng, is_true):
    small, large = rng.choice([(D.operator_norm, D.norm), (D.sigma_max, D.norm), (D.norm, D.nuclear_norm)])
    orders = {D.operator_norm: 2, D.sigma_max: 2, D.norm: "fro", D.nuclear_norm: "nuc"}
    if not is_true:
        small, large = large, small

    def gap(_, __, tall):
        return np.linalg.norm(tall, orders[large]) - np.linalg.norm(tall, orders[small])

    return Sample(D.Claim(small(X) <= large(X)), _always(rng, gap, is_order=True))


def singular_sums(rng, is_true):
    k = 1 if is_true else 2
    claim = D.Claim(D.equal(D.nuclear_norm(X), D.sum_over(j, D.singular_values(X)[j] ** k)))
    naive = _always(rng, lambda _, __, t: np.linalg.norm(t, "nuc") - (np.linalg.svdvals(t) ** k).sum())
    return Sample(claim, naive)


def conditioning(rng, is_true):
    k = 1 if is_true else 2
    claim = D.Claim(
        D.equal(D.condition_number(A) * D.sigma_min(A), D.sigma_max(A) ** k), (D.positive_definite(A),)
    )
    return Sample(claim, _always(rng, lambda v, a, _: np.linalg.cond(a) * v[0] - v[-1] ** k))


def logarithm(rng, is_true):
    c = rng.randint(1, 2)
    k = c if is_true else c + 1
    claim = D.Claim(D.equal(D.tr(D.expm(c * D.logm(A))), D.tr(A**k)), (D.positive_definite(A),))
    return Sample(claim, _always(rng, lambda v, *_: np.exp(c * np.log(v)).sum() - (v**k).sum()))


TEMPLATES = [power_sums, shifted_ends, norms, singular_sums, conditioning, logarithm]
