import pytest

import derive as dv
from derive import Derivation, LanguageError, ShapeError, equal

a, b, c = map(dv.scalar, "abc")
A, B = dv.matrix("A", 2, 2), dv.matrix("B", 2, 2)


def test_each_link_is_a_step_and_the_ends_are_the_result():
    chain = Derivation("mine", given=[a > 0]).start(a).equals(b, "first").below(c, "second").at_most(1)
    assert [str(step.relation) for step in chain.steps] == ["a = b", "b < c", "c ≤ 1"]
    assert [step.reason for step in chain.steps] == ["first", "second", ""]
    assert all(step.claim.given == (a > 0,) for step in chain.steps)
    assert chain.result is (a < 1)


def test_matrices_are_compared_in_the_loewner_order():
    assert str(Derivation("mine").start(A).at_least(B).above(0).result) == "A ≻ 0"


def test_a_chain_may_have_statements_of_its_own():
    both = Derivation("mine", given=[a > 0]).start(a, given=[]).equals(b).start(b).equals(c)
    assert [step.claim.given for step in both.steps] == [(), (a > 0,)]
    assert both.results == (equal(a, b), equal(b, c))
    assert both.result is equal(b, c)


def test_extending_a_derivation_leaves_it_as_it_was():
    short = Derivation("mine").start(a).equals(b)
    assert len(short.equals(c).steps) == 2
    assert len(short.steps) == 1


def test_a_citation_is_a_hint_and_never_a_statement():
    lemma = Derivation("lemma").start(a).equals(b)
    theorem = Derivation("theorem").start(2 * a).equals(2 * b, "by the lemma", lemma)
    assert theorem.cites == (lemma,)
    assert (theorem.steps[0].claim.hints, theorem.steps[0].claim.given) == ((equal(a, b),), ())


def test_an_ill_formed_pitfall_is_built_only_when_asked():
    (pitfall,) = Derivation("mine").pitfall("adds a scalar", lambda: equal(A + 1, B)).pitfalls
    with pytest.raises(ShapeError):
        pitfall.build()


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (lambda start: start.equals(a), "start"),
        (lambda start: start.start(a).result, "no step"),
        (lambda start: start.start(a).at_most(b).at_least(c), "up and down"),
        (lambda start: start.start(a).equals(A), "1×1 with 2×2"),
        (lambda start: start.start(a).equals(b, "why", "lemma"), "cites"),
        (lambda start: start.start(a).equals(b, start), "reason as text"),
        (lambda start: Derivation("mine", [a > 0]), "given="),
        (lambda start: start.start(a, given=[a == b]).equals(b), r"equal\(a, b\)"),
    ],
)
def test_misuse_is_explained(build, words):
    with pytest.raises(LanguageError, match=words):
        build(Derivation("mine"))
