"""The kernel's rules for indicators and conditions hold on tables, and refuse what they do not cover."""

from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest

import derive as D
from derive import Claim, P, language as L
from derive.kernel import AXIOMS, Rejected, lower
from derive.kernel.core.propositions import HasLaw, IndependentGroups, Normal, Proposition
from derive.kernel.reductions import subgoals
from derive.kernel.theories.lowering import lower_statement
from tests.soundness.areas import compare
from tests.soundness.differential import Event
from tests.soundness.templates import events

x, y, z, t = map(D.scalar, "xyzt")
RANDOM = (x, y, z)
OUTCOMES = [dict(zip("xyz", at, strict=True)) for at in product((-1, 0, 2), repeat=3)]


def low(term):
    return lower(L.unfold(term, RANDOM), RANDOM)


def rule(name, *arguments):
    return AXIOMS[name].conclusion(*arguments)


def law_of(statement):
    facts = lower_statement(L.unfold(statement, RANDOM), RANDOM, ())
    return next(fact for fact in facts if isinstance(fact, HasLaw | Normal))


def value(polynomial, at, weight=None):
    """At one outcome. Means are taken with `weight`."""

    def of(letter):
        if letter.kind == "symbol":
            return at[letter.label[0][0]]
        body, *given = letter.arguments
        if letter.kind == "step":
            return int(value(body, at, weight) > 0)
        assert letter.kind == "E"
        alike = [o for o in OUTCOMES if all(value(g, o) == value(g, at) for g in given)]
        return Fraction(sum(weight(o) * value(body, o) for o in alike)) / sum(map(weight, alike))

    return sum(c * prod(map(of, (*atoms, *word))) for (atoms, word), c in polynomial.terms.items())


def holds(fact, at, weight=None):
    found = value(fact.value, at, weight)
    return {"=": found == 0, "≥": found >= 0, ">": found > 0}[fact.sign]


def random_term(rng):
    return rng.choice([-2, 1, 3]) * x + rng.randint(-1, 1) * y * z + rng.randint(-2, 2)


@pytest.mark.parametrize("seed", range(10))
def test_the_rules_of_a_step_hold_wherever_their_premises_do(seed):
    rng = Random(seed)
    a = low(random_term(rng))
    count = low(2 * L.UnitStep(random_term(rng)) - L.UnitStep(random_term(rng)))
    uses = [("step_one", ">", a), ("step_zero", "≥", a), ("count", ">", count)]
    for at in OUTCOMES:
        assert holds(rule("step_idempotent", a), at)
        for name, sign, of in uses:
            premise = Proposition(sign, of)
            assert holds(rule(name, premise), at) or not holds(premise, at)


@pytest.mark.parametrize(
    ("name", "sign", "term"),
    [
        ("step_one", "≥", x),
        ("count", "≥", L.UnitStep(x)),
        ("count", ">", L.UnitStep(x) / 2),
        ("count", ">", x * L.UnitStep(x)),
    ],
)
def test_a_weaker_premise_is_refused(name, sign, term):
    with pytest.raises(Rejected):
        rule(name, Proposition(sign, low(term)))


def independent_given_z():
    return IndependentGroups(*(frozenset(low(symbol).letters()) for symbol in RANDOM))


@pytest.mark.parametrize("seed", range(4))
def test_conditional_independence_holds_on_a_law_that_factors_and_on_no_other(seed):
    rng = Random(seed)
    f, g, h = ({pair: rng.randint(1, 9) for pair in product((-1, 0, 2), repeat=2)} for _ in range(3))

    def weight(at):
        return f[at["x"], at["z"]] * g[at["y"], at["z"]]

    body = low(x ** rng.randint(1, 3) + x * z)
    fact = rule("conditional_independence", independent_given_z(), body, (low(z),), (low(y * y + z),))
    assert all(holds(fact, at, weight) for at in OUTCOMES)
    assert not all(holds(fact, at, lambda o: weight(o) * h[o["x"], o["y"]]) for at in OUTCOMES)


@pytest.mark.parametrize(
    ("body", "given", "dropped"),
    [(x, (), y), (x, (z * z,), y), (x, (z, x + y), y), (x * y, (z,), y), (x, (z,), x + y)],
)
def test_conditional_independence_needs_its_condition_and_no_mixture(body, given, dropped):
    arguments = low(body), tuple(map(low, given)), (low(dropped),)
    with pytest.raises(Rejected):
        rule("conditional_independence", independent_given_z(), *arguments)


@pytest.mark.parametrize("template", [events.normal_tail, events.exponential_tail, events.uniform_tail])
@pytest.mark.parametrize("seed", range(3))
def test_a_distribution_function_is_proved_just_where_it_is_right(template, seed):
    true, false = (compare(template(Random(seed), is_true), is_true) for is_true in (True, False))
    assert set(true) == {Event.JUDGED, Event.EVALUATED, Event.PROVED}
    assert set(false) <= {Event.JUDGED, Event.EVALUATED, Event.REFUTED}


@pytest.mark.parametrize("term", [x * x, x + y, x + z])
def test_the_normal_rule_needs_a_linear_function_of_independent_normals(term):
    laws = law_of(D.gaussian(x, 0, 1)), law_of(D.gaussian(y, 0, 1))
    with pytest.raises(Rejected, match="joint normals"):
        rule("normal_step", low(term), Proposition(">", low(D.Var(term))), *laws)


def test_a_threshold_is_fixed_and_in_the_range():
    law = law_of(D.distributed(x, D.law("exponential", 2)))
    assert rule("law_step", law, low(t), 1, Proposition("≥", low(t))).sign == "="
    for point, inside in [(y, y), (t, -t)]:
        with pytest.raises(Rejected):
            rule("law_step", law, low(point), 1, Proposition("≥", low(inside)))


def test_cases_split_on_a_fixed_step_only():
    step, both = L.UnitStep(t), (L.number(1), L.number(0))
    goals = subgoals(Claim(step * t >= 0), "cases", (step, *both))
    assert [goal.given for goal in goals] == [(t > 0,), (t <= 0,)]
    assert subgoals(Claim(step * t >= 0), "cases", (step, both[0]))[0] == Claim(t > 0)
    with pytest.raises(Rejected):
        subgoals(Claim(step * t >= 0, (D.random(t),)), "cases", (step, *both))


def test_an_outcome_keeps_what_is_sure_and_leaves_means_alone():
    given = (D.random(x), x >= 0, D.equal(D.E(x), 1))
    (goal,) = subgoals(Claim(x >= D.E(x) * P(x > 1), given), "outcome", (x,))
    new = goal.statement.lhs
    assert new not in goal.random
    assert L.free_symbols(goal.statement.rhs) == (x,)
    assert [each for each in goal.given if new in L.free_symbols(each)] == [new >= 0]
    with pytest.raises(Rejected):
        subgoals(Claim(x >= y, (*given, D.random(y))), "outcome", (x,))
