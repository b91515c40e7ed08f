"""Nothing outside the kernel can make or change a letter, a polynomial or a theorem."""

import copy
import pickle
from contextlib import suppress
from fractions import Fraction
from inspect import isfunction, signature

import pytest

import derive as D
from derive import kernel as K, language as L
from derive.session import Session

n, d = D.dimensions("n d")
A, M, x, t = D.matrix("A", n, n), D.matrix("M", n, d), D.vector("x", n), D.scalar("t")
N = L.Size.of("n")
a, m, v, s = (next(K.lower(symbol, ()).letters()) for symbol in (A, M, x, t))
POLYNOMIAL = K.single(a) + K.eye(N)
THEOREM = K.replay(K.Inference("penrose", (POLYNOMIAL, 0)))

each_value = pytest.mark.parametrize(
    ("value", "field"),
    [(a, "T"), (a.T, "shape"), (POLYNOMIAL, "shape"), (THEOREM, "conclusion")],
    ids=["letter", "transpose", "polynomial", "theorem"],
)


def is_accepted_as_trivial(statement):
    with suppress(K.Rejected):
        return K.check(D.Claim(statement), K.Inference("combination", (N, N))) == ()
    return False


def test_the_kernel_alone_decides_which_letters_are_symmetric():
    functions = [value for value in vars(K).values() if isfunction(value)]
    assert [f for f in functions if {"kind", "label", "symmetric"} & {*signature(f).parameters}] == []
    with Session():
        (inverse,) = K.pseudo_inverse(K.single(a)).letters()
        with pytest.raises(TypeError):
            inverse.T = inverse
        assert not is_accepted_as_trivial(D.symmetric(D.pinv(A)))
        assert is_accepted_as_trivial(D.symmetric(D.pinv(A + A.T)))


@each_value
def test_there_is_no_constructor(value, field):
    for arguments in [(), (7,), (A.shape, {})]:
        with pytest.raises(TypeError, match="only the kernel"):
            type(value)(*arguments)


def test_an_integer_cannot_become_a_letter():
    with pytest.raises(TypeError, match="only the kernel"):
        K.Letter.from_bytes(a.to_bytes(64))
    assert type(a + 0) is type(+a) is type(a.real) is int


@each_value
def test_a_field_can_be_read_and_not_changed(value, field):
    before = getattr(value, field)
    for change in (
        lambda: setattr(value, field, value),
        lambda: delattr(value, field),
        lambda: setattr(value, "__class__", type(value)),
        lambda: vars(value).clear(),
        lambda: value.__getstate__(),
    ):
        with pytest.raises(TypeError):
            change()
    assert getattr(value, field) is before


@each_value
def test_a_copy_is_the_value_itself_and_there_is_no_pickle(value, field):
    assert copy.copy(value) is copy.deepcopy(value) is value
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match="pickled"):
            pickle.dumps(value, protocol)


@each_value
def test_there_is_no_subclass(value, field):
    with pytest.raises(TypeError, match="subclassed"):
        type("Derived", (type(value),), {})


@each_value
def test_every_public_field_is_immutable(value, field):
    fields = [getattr(value, name) for name in type(value).__annotations__ if not name.startswith("_")]
    assert fields
    assert all(isinstance(each, int | str | tuple | frozenset) for each in fields)
    hash(tuple(fields))  # which fails if a list, set or dictionary is anywhere inside


def test_the_terms_of_a_polynomial_cannot_be_changed():
    class Clearing:
        def __eq__(self, terms):  # a mapping proxy passes its dictionary to the other operand
            terms.clear()

    with pytest.raises(TypeError):
        POLYNOMIAL.terms[(), ()] = 2
    _ = POLYNOMIAL.terms == Clearing()
    assert POLYNOMIAL.terms == {((), (a,)): 1, ((), ()): 1}


def test_a_polynomial_does_not_keep_the_dictionary_that_it_is_made_from():
    terms = {((), (a,)): 1}
    made = K.from_terms(A.shape, terms)
    terms.clear()
    assert made == K.single(a)


def test_the_stated_premises_cannot_be_added_to():
    given, forged = (D.symmetric(A),), K.Premise(D.equal(A, 0), ())
    K.stated_premises(given)[forged] = given[0]
    with pytest.raises(K.Rejected, match="nobody stated"):
        K.check(D.Claim(forged.statement, given), K.Inference("premise", (forged, 0)))
    assert K.check(D.Claim(given[0], given), K.Inference("premise", (K.Premise(given[0], ()), 0))) == given


def test_the_list_of_axioms_cannot_be_added_to():
    with pytest.raises(TypeError):
        K.AXIOMS["obviously"] = K.AXIOMS["penrose"]


class Tuple(tuple):
    """A subclass could give other items each time that it is read."""


@pytest.mark.parametrize(
    "terms",
    [
        [((), 1), ((), 1)],
        [(("n",), 0)],
        [(("n", "d"), 1)],
        [(("n",), 1.0)],
        [((1,), 1)],
        [(Tuple(["n"]), 1)],
        [Tuple([("n",), 1])],
    ],
    ids=["1 + 1", "0n", "unsorted", "float", "number for a name", "subclass of names", "subclass of term"],
)
def test_a_size_must_be_in_normal_form(terms):
    good = N.times(L.Size.of("d")).plus(L.ONE)
    with Session():
        for shape in (L.Shape(L.Size(terms), good), L.Shape(good, L.Size(terms)), (good, good)):
            with pytest.raises(TypeError):
                K.from_terms(shape, {})
        assert K.from_terms(L.Shape(good, good), {}).shape == (good, good)


# Each monomial beside one that is well formed.
MONOMIALS = {
    "a word of another shape": (A.shape, ((), (m,)), ((), (a,))),
    "a word that does not chain": (A.shape, ((), (m, a)), ((), (m, m.T))),
    "a 1×1 subword": (A.shape, ((), (v, v.T, v, v.T)), ((), (v, v.T))),
    "a scalar in the word": (L.SCALAR, ((), (s,)), ((s,), ())),
    "an identity that is not square": (M.shape, ((), ()), ((), (m,))),
    "a matrix among the atoms": (A.shape, ((a,), ()), ((s,), ())),
    "atoms out of order": (L.SCALAR, ((*K.trace(K.single(a)).letters(), s), ()), ((s, s), ())),
    "an integer for an atom": (A.shape, ((int(s),), ()), ((s,), ())),
    "a subclass for the monomial": (A.shape, Tuple([(), (a,)]), ((), (a,))),
    "a subclass for the atoms": (A.shape, (Tuple([s]), ()), ((s,), ())),
    "a subclass for the word": (A.shape, ((), Tuple([a])), ((), (a,))),
    "an integer for a letter": (A.shape, ((), (int(a),)), ((), (a,))),
}


@pytest.mark.parametrize("name", MONOMIALS)
def test_a_monomial_must_be_in_normal_form(name):
    shape, bad, good = MONOMIALS[name]
    with Session():
        with pytest.raises((L.ShapeError, TypeError)):
            K.from_terms(shape, {bad: 1})
        assert K.from_terms(shape, {good: 1}).terms == {good: 1}


@pytest.mark.parametrize("number", [0.5, True, a, type("Ratio", (Fraction,), {})(1, 2)], ids=type)
@pytest.mark.parametrize(
    "make", [K.constant, K.constant(1).scaled, lambda c: K.from_terms(L.SCALAR, {((), ()): c})]
)
def test_a_coefficient_is_an_exact_number(make, number):
    with pytest.raises(TypeError):
        make(number)
    assert make(Fraction(1, 2)).terms == {((), ()): Fraction(1, 2)}
    assert not make(0)


class Imitation:
    """Has the public attributes of a value, claims to equal it, and is its own transpose."""

    def __init__(self, real):
        self.real, self.T = real, self

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.real, name)

    def __hash__(self):
        return hash(self.real)

    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("function", "real"),
    [
        (K.pseudo_inverse, POLYNOMIAL),
        (K.determinant, POLYNOMIAL),
        (K.root, POLYNOMIAL),
        (POLYNOMIAL.__add__, POLYNOMIAL),
        (lambda value: POLYNOMIAL * value, POLYNOMIAL),
        (lambda value: K.total(A.shape, [value]), POLYNOMIAL),
        (lambda value: K.mapped(POLYNOMIAL, lambda _: value), POLYNOMIAL),
        (lambda value: POLYNOMIAL.linear(A.shape, lambda _: value), POLYNOMIAL),
        (lambda part: K.from_word((part, a)), a),
        (lambda part: K.from_terms(A.shape, {((), (part,)): 1}), a),
        (lambda term: K.lower(term, ()), D.pinv(A)),
        (K.eye, N),
    ],
)
def test_an_imitation_leaves_nothing_behind(function, real):
    expected = function(real)
    with Session():
        with suppress(TypeError, L.ShapeError):
            assert type(function(Imitation(real))) is not K.Polynomial
        assert function(real) == expected
        assert not is_accepted_as_trivial(D.symmetric(D.pinv(A + D.eye(n))))


def test_a_sum_of_one_imitation_is_refused():
    with pytest.raises(TypeError):
        K.total(A.shape, [Imitation(POLYNOMIAL)])
    assert K.total(A.shape, [POLYNOMIAL]) == POLYNOMIAL


def _unguarded_subclass():
    """A first base class can swallow `__init_subclass__`, so the checker must compare types exactly."""
    silent = type("Silent", (), {"__init_subclass__": lambda cls: None})
    return object.__new__(type("Derived", (silent, K.Polynomial), {}))


@pytest.mark.parametrize(
    "forged", [Imitation(POLYNOMIAL), _unguarded_subclass()], ids=["imitation", "subclass"]
)
def test_a_certificate_takes_only_the_kernels_own_polynomials(forged):
    with pytest.raises(K.Rejected, match="not well formed"):
        K.replay(K.Inference("penrose", (forged, 0)))
    assert THEOREM.conclusion.sign == "=" and not THEOREM.premises


def test_a_certificate_takes_only_plain_inferences_and_premises():
    premise = K.Premise(D.symmetric(A), ())
    assert K.replay(K.Inference("premise", (premise, 0))).premises == {premise}
    for forged in (
        type("Derived", (K.Inference,), {})("premise", (premise, 0)),
        K.Inference("premise", (type("Derived", (K.Premise,), {})(*premise), 0)),
        K.Inference("premise", (premise._replace(statement=Imitation(premise.statement)), 0)),
        K.Inference("premise", (premise._replace(random=Tuple()), 0)),
        K.Inference("premise", (premise, False)),
        K.Inference("transposed", (THEOREM.conclusion,)),
        K.Inference(Imitation("premise"), (premise, 0)),
    ):
        with pytest.raises(K.Rejected):
            K.replay(forged)
