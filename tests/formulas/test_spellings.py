"""Each spelling reads as its plainest form, and each refusal names its cause and its place."""

import pytest

from derive.language.printing import text
from derive.reader.formula import ShapeClash, Unreadable, read_scope
from derive.reader.tokens import tokenize

SCOPE = read_scope(
    [
        r"A, B \in \mathbb{R}^{n \times n}",
        r"X \in \mathbb{R}^{n \times d}",
        r"x, y, u, v \in \mathbb{R}^n",
        r"w, w^*, w^{(t)}, \hat\beta^{ridge}, \Delta w, \phi(y) \in \mathbb{R}^d",
        r"a, b \in \mathbb{R}",
        "u, v are random",
        r"z_i^\top are the rows of X",
        r"z^{(i)\top} are the rows of X",
        r"f(x) := x^\top A x",
        "g(a) := a^3",
        r"RSS := y^\top y",
        r"\hat{w} := X^+ y",
    ]
)

# The term as plain text, and then the ways to write it.
SPELLINGS = r"""
Aᵀ ; A^T ; A^\top ; A^\mathrm{T} ; A^{\mathsf T} ; A^{\rm T} ; A' ; A^\prime ; A^t ; A^\intercal ; A^{\text{T}} ; Aᵀ
(A⁻¹)ᵀ ; A^{-T} ; A^{-\top} ; {A^{-1}}^T ; A^{-1}{}^\top ; A^{-1\top} ; A^{-1}'
(Aᵀ)ᵀ ; {A^T}^T ; (A')'
A⁺ ; A^+ ; A^\dagger ; A^{+}
A^(1/2) ; A^{1/2} ; A^{\frac12} ; A^{0.5} ; \sqrt{A}
tr(AB) ; \mathrm{tr}(AB) ; \text{Tr}[AB] ; tr(AB) ; trace(AB) ; \operatorname{tr} AB ; \operatorname*{tr}\{AB\} ; {\rm tr}{AB}
tr(A) tr(B) ; \mathrm{tr}A\,\mathrm{tr}B ; tr(A) \cdot tr(B)
tr(A)² ; \operatorname{tr}(A)^2 ; \operatorname{tr}^2(A)
tr(A²) ; \operatorname{tr} A^2
det(A) ; |A| ; \det A ; \left|A\right| ; \lvert A \rvert ; \det(A) ; \mathrm{det}\mathopen{}\mathclose\bgroup\left(A\aftergroup\egroup\right)
log(det(A)) ; \log\det A ; \ln|A| ; \operatorname{logdet}(A)
|a||b| ; |a||b| ; \vert a \vert \, \vert b \vert
exp(−a) ; e^{-a} ; \mathrm{e}^{-a} ; \exp\left\{-a\right\}
E[u] ; E[u] ; E(u) ; \mathbb{E}u ; \mathrm{E}\{u\} ; \mathbb E \big[ u \big] ; \langle u \rangle ; \mathbb{E}_\theta[u]
E[u ∣ v] ; E[u | v] ; \mathbb{E}(u \mid v) ; \mathbb{E}\left[u \middle| v\right] ; E[u \,\big|\, v]
Eᵤ[u] ; \mathbb{E}_u[u] ; \mathop{\mathbb{E}}_{u} u ; \underset{u}{\mathbb{E}}[u] ; \mathbb{E}_{u \sim p}[u]
E[‖u‖²] ; E\|u\|^2
(E[u])ᵀ ; E(u)^T ; \mathbb{E}[u]'
Var[u] ; Var(u) ; \text{var}[u] ; \mathrm{Cov}(u) ; \mathbb{V}[u] ; \mathbb{V}ar(u) ; \mathrm{V}[u]
Cov(u, v) ; cov(u, v) ; \operatorname{Cov}[u, v]
‖x‖² ; \|x\|^2 ; ||x||_2^2 ; \lVert x \rVert^2_2 ; \left|\left|x\right|\right|^2 ; |x|^2 ; \Vert x \Vert^2
‖x‖‖y‖ ; ||x||||y|| ; \|x\| \|y\|
‖A‖_F ; \|A\|_F ; ||A||_{\mathrm{F}} ; \|A\|_\text{Fro}
‖x‖²_A ; \|x\|_A^2
⟨x, y⟩ ; \langle x, y \rangle ; x \cdot y ; \left< x, y \right> ; \langle x | y \rangle
⟨x, x⟩ ; x^2
ABᵀ ; \mathbf{AB}^T ; \bm{AB'} ; {\bf A}{\bf B}^T ; \boldsymbol A \times \pmb{B}^\top ; \mathrm{AB}^T ; A\!\;B^T
AB + A ; \underbrace{AB}_{=C} + \textcolor{red}{A} ; \boxed{AB + A} ; {\color{blue} A} B^{\phantom{T}} \underbrace{+ A}_\text{it}
A(xᵀy) ; A x^T y
Iₙ + A ; I + A ; I_n + A ; \mathbb{I} + A ; \mathbf{I}_{n \times n} + A
xᵀ·𝟏ₙ ; x^T \mathbf{1} ; x^T 1_n ; x^T \mathbb{1}
a/b ; \frac{a}{b} ; \dfrac a b ; \cfrac{a}{b} ; {a \over b} ; a/b
(1/n)X ; 1/n X ; \frac1n X
a/(xᵀx) ; a / x^T x
w*ᵀw⁽ᵗ⁾ ; w^{*T} w^{(t)} ; {w^\star}^\top w^{(t)} ; (w^\ast)' w^{(t)}
β̂^ridge ; \hat{\beta}^{\text{ridge}} ; \widehat\beta^{ridge} ; {\hat{\boldsymbol\beta}}^\mathrm{ridge}
ŵᵢ ; \hat{w_i} ; \hat w_i
ŵ ; \hat{w}(X, y) ; \hat{\mathbf{w}}
RSS ; RSS ; \text{RSS}
XΔw ; X \Delta w
Xϕ(y) ; X \phi(y)
Aᵢⱼ ; A_{ij} ; A_{i,j} ; [A]_{ij} ; (A)_{ij}
Xᵢⱼ ; x_{ij}
yᵢ ; y_i ; y^{(i)}
(Aᵀ)ᵢⱼ ; A^T_{ij} ; A_{ij}^T
(A⁻¹)ᵢᵢ ; A^{-1}_{ii} ; [A^{-1}]_{ii}
zᵢᵀw ; z_i^T w ; {z^{(i)}}^T w ; \mathbf{z}_i' w
(zᵢ)ⱼ ; z_j^{(i)} ; (z_i)_j
Xᵢᵀw ; X_{i,:} w ; X_{i\cdot} w ; X_{i*} w
Aᵢⱼ(Iₙ)ᵢⱼ ; A_{ij} \delta_{ij}
∑ᵢ xᵢ ; \sum_{i=1}^n x_i ; \sum_i x_i ; \sum x_i ; \sum\limits^n_{i=1} x_i ; \sum_{1 \le i \le n} x_i ; \sum_{i \in [n]} x_i
∑ᵢ ∑ⱼ Aᵢⱼ ; \sum_{i,j} A_{ij} ; \sum_{i,j=1}^n A_{ij} ; \sum_i \sum_j A_{ij}
∑ᵢ (xᵢ − yᵢ) + a ; \sum_i x_i - y_i + a
A⁰ + A¹ + A² ; \sum_{k=0}^2 A^k
∇ₓ f(x) ; \nabla f(x) ; \nabla_x f ; \frac{\partial f(x)}{\partial x} ; \partial f / \partial x ; \frac{\mathrm{d}}{\mathrm{dx}} f(x)
(∇ₓ f(x))ᵀy ; \nabla f(x)^T y ; \frac{\partial f}{\partial x^T} y
∇ₓ f(x)|_(x=y) ; \nabla f(y) ; \nabla_x f(y) ; \left. \nabla_x f(x) \right|_{x = y} ; \nabla_x f(x) \big|_{x=y}
∇ₓ² f(x) ; \nabla^2 f(x) ; \frac{\partial^2 f}{\partial x \partial x^T}
(∇ₓ f(x))ᵢ ; \frac{\partial f}{\partial x_i}
∇_w ‖Xw‖² ; \nabla \|Xw\|^2
∇ₐ g(a) ; g'(a) ; \frac{dg}{da}
∇ₓ (xᵀx − yᵀx + a) ; \nabla_x x^Tx - y^Tx + a
d/(d + 1) ; \frac{d}{d+1}
[A, B] ; [A, B] ; [A \quad B] ; \begin{pmatrix} A & B \end{pmatrix} ; \left[\begin{array}{c|c} A & B \end{array}\right]
[Iₙ, 0_(n×d); Xᵀ, I_d] ; \begin{bmatrix} I & 0 \\[2pt] X^T & I \\ \end{bmatrix}
[a, 0; 0, b] ; \operatorname{diag}(a, b)
det([a, b; b, a]) ; \begin{vmatrix} a & b \\ b & a \end{vmatrix}
(Iₙ ⊗ A) vec(B) ; (I \otimes A) \mathrm{vec}(B)
(Ax) ∘ y ; Ax \odot y ; A x \circ y
"""
ROWS = [line.split(" ; ") for line in SPELLINGS.strip().splitlines()]


@pytest.mark.parametrize(("plain", "written"), [(plain, each) for plain, *others in ROWS for each in others])
def test_a_spelling(plain, written):
    assert text(SCOPE.term(tokenize(written))) == plain


@pytest.mark.parametrize(
    ("written", "cause", "place"),
    [
        (r"A + \foo{B}", "not known", r"\foo"),
        (r"A + \int B", "integrals", r"\int"),
        (r"x_1 + \dots + x_2", "dots", r"\dots"),
        (r"\max(a, b)", "optima", r"\max"),
        ("(A + B", "never closed", "("),
        ("A + B]", "no partner", "]"),
        ("A +", "missing", "+"),
        (r"A \text{ if } a", "words", r"\text{ if }"),
        (r"\|A\|_2", "norm of a matrix", r"\|A\|_2"),
        (r"\|x\|_1", "Euclidean", r"\|x\|_1"),
        (r"\exp(A)", "n×n", r"\exp(A)"),
        (r"x \times y", "two columns", r"x \times y"),
        ("a^10", "braces", "^10"),
        (r"1\,000", "side by side", r"1\,000"),
        (r"\sum_{i=1}^d x_i", "runs to d", "i"),
        (r"\sum_{i=1}^n \sum_{j=1}^i A_{ij}", "not a size", "i"),
        (r"\sum_{i<j} A_{ij}", "range", r"\sum_{i<j"),
        (r"\sum_i q_i", "not declared", "q_i"),
        (r"\mathrm{d}A", "differentials", r"\mathrm{d}"),
        (r"A \otimes B \circ A", "which product", r"\circ"),
        (r"B {}^tA", "on the left", "{"),
        (r"E[u \mid v = x]", "conditioning", r"E[u \mid v = x]"),
        ("f(x, y)", "1 argument", "f(x, y)"),
        ("g^{-1}(a)", "inverse function", "g^{-1}(a)"),
    ],
)
def test_a_refusal(written, cause, place):
    with pytest.raises(Unreadable) as refusal:
        SCOPE.term(tokenize(written))
    assert cause in refusal.value.message + refusal.value.help
    assert refusal.value.span.text == place


@pytest.mark.parametrize(
    ("written", "message", "place"),
    [
        ("A + X X", "cannot multiply n×d by n×d", "X X"),
        ("a (A + X)", "cannot add n×n and n×d", "A + X"),
        ("A X^{-1}", "an inverse needs a square matrix, not n×d", "X^{-1}"),
        (r"\frac{A}{x}", "cannot divide n×n by n×1", r"\frac{A}{x}"),
        (r"\langle x, w \rangle", "cannot take the inner product of n×1 and d×1", r"\langle x, w \rangle"),
        ("I_d + A", "cannot add d×d and n×n", "I_d + A"),
        ("f(w)", "this function cannot take d×1", "f(w)"),
        (r"\begin{pmatrix} A & X^T \end{pmatrix}", "a block is d×n where n×n is needed", "X^T"),
    ],
)
def test_a_clash_names_both_shapes(written, message, place):
    with pytest.raises(ShapeClash) as clash:
        SCOPE.term(tokenize(written))
    assert (clash.value.message, clash.value.span.text) == (message, place)
