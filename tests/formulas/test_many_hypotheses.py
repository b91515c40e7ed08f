"""A step in a long document takes only the hypotheses that can matter to it."""

import pytest

from derive.reader.formula import (
    StatementOrigin,
    SymbolScope,
    Unreadable,
    claims,
    read_claim,
    read_readings,
    read_scope,
)
from derive.reader.formula.layered import Layered
from derive.reader.tokens import Source, Span, scan
from verify.judge import judge

SQUARES = [
    statement
    for k in range(150)
    for statement in (rf"A_{{{k}}} \in \mathbb{{R}}^{{n \times n}}", f"A_{{{k}}} is symmetric")
]
TALL = [r"X \in \mathbb{R}^{n \times d}", r"\operatorname{rank}(X) = d"]


def given(claim, statements):
    return [str(statement) for statement in read_claim(claim, statements).given]


def test_a_short_document_gives_a_step_every_hypothesis():
    assert len(given("A_{1} = A_{1}'", SQUARES[:40])) == 20


def test_a_long_one_gives_it_one_of_each_form():
    assert len(given(r"A_{7} A_{9} = A_{9}^\top", SQUARES)) == 2
    assert len(given(r"I_n = I_n", SQUARES)) == 1
    assert given(r"I_m = I_m", [r"m \in \mathbb{N}", *SQUARES]) == []


@pytest.mark.parametrize(
    ("early", "claim", "is_true"),
    [
        (TALL, r"n \geq d", True),
        (TALL, r"n > d", False),
        (TALL[:1], r"n \geq d", False),
        ([*TALL, r"Z \in \mathbb{R}^{d \times m}", r"Z^\top Z = I"], r"n \geq m", True),
        ([*TALL, r"Z \in \mathbb{R}^{m \times d}", r"Z^\top Z = I"], r"n \geq m", False),
        ([r"B, C \in \mathbb{R}^{n \times n}", "B C = I", "C is orthogonal"], r"B = C^\top", True),
        ([r"B, C \in \mathbb{R}^{n \times n}", "B C = I", "C is symmetric"], r"B = C^\top", False),
        ([r"x \in \mathbb{R}^n", "x is random"], r"\mathbb{E}[x] = x", False),
        ([r"x \in \mathbb{R}^n"], r"\mathbb{E}[x] = x", True),
        (["A_{149} is idempotent"], "A_{149}^2 = A_{149}", True),
        (["A_{148} is idempotent"], "A_{149}^2 = A_{149}", False),
    ],
)
def test_what_was_stated_long_ago_still_counts(early, claim, is_true):
    verdict = judge(read_claim(claim, [*early, *SQUARES])).verdict
    assert verdict.holds if is_true else verdict.is_alarm


def test_hypotheses_about_earlier_bindings_are_left_behind():
    rebound = [r"a \in \mathbb{R}", "a > 0"] * 100
    assert len(given("a > 0", rebound)) == 1


def test_a_step_is_refused_only_past_the_limit(monkeypatch):
    monkeypatch.setattr(claims, "MAX_HYPOTHESES", 20)
    bounds = [f"a > {k}" for k in range(20)]
    assert len(given("a > 0", [*SQUARES, *bounds])) == 20
    with pytest.raises(Unreadable, match="hypotheses bear on this step"):
        read_claim("a > 0", [*SQUARES, *bounds, "a > -1"])


def test_statements_are_read_once_and_steps_leave_no_trace_in_them():
    assert read_scope(TALL) is read_scope(iter(TALL))
    assert list(read_readings(r"X \mathbf{w} = X \mathbf{w}", TALL)[0].inferred) == [r"\mathbf{w}"]
    assert list(read_readings("X w = X w", TALL)[0].inferred) == ["w"]
    assert given("d = d", [*TALL, "d > 2"]) != given("d = d", TALL) == ["rank(X) = d"]


def test_copies_of_a_layered_dictionary_are_independent():
    copies = [Layered(None)]
    for number in range(300):
        copies.append(copies[-1].copy())
        copies[-1][number % 200] = number
    for count, layered in enumerate(copies):
        expected = {number % 200: number for number in range(count)}
        assert list(layered.whole().items()) == list(expected.items())
        assert [layered[key] for key in range(201)] == [expected.get(key) for key in range(201)]


def test_a_statement_in_a_new_text_is_read_again_only_if_it_has_changed_or_moved():
    def stated(text, start=0, end=5, file="notes.tex"):
        span = Span(Source(text, file), start, end)
        return SymbolScope().state(list(scan(span)), StatementOrigin(span.text, span))

    first = stated("a > 0\nthis step")
    assert stated("a > 0\nanother step") is first
    changed = [
        stated("a > 1\n"),
        stated("a > 0 %\n"),
        stated("\na > 0\n", 1, 6),
        stated("a > 0\n", file="b.tex"),
    ]
    assert first not in changed
