"""The session owns the letters and the caches of kernel and prover."""

import gc
import re
from pathlib import Path

import pytest

import derive as D
from derive import kernel as K
from derive.kernel.core import polynomials
from derive.prover import prove
from derive.session import Cancelled, Session

n, d = D.dimensions("n d")


def push_through(name):
    X = D.matrix(name, n, d)
    return D.Claim(D.equal(D.pinv(X), D.pinv(X.T * X) * X.T))


def count_letters(name):
    gc.collect()
    return sum(
        type(part) is K.Letter and part.kind == "symbol" and name in repr(part) for part in gc.get_objects()
    )


def test_letters_are_freed_when_a_session_is_cleared_or_dropped():
    cleared, dropped = Session(), Session()
    for session, name in ((cleared, "X_{cleared}"), (dropped, "X_{dropped}")):
        with session:
            K.check(push_through(name), prove(push_through(name)))
    cleared.clear()
    assert count_letters("X_{cleared}") == 0 < count_letters("X_{dropped}")
    del dropped, session
    assert count_letters("X_{dropped}") == 0


def test_a_session_that_stays_open_forgets_old_letters():
    shape = D.scalar("t").shape
    with Session():
        polynomials.symbol("t_{first}", "", shape, False)
        assert count_letters("t_{first}") == 1
        for serial in range(polynomials.MAX_LETTERS):
            polynomials.symbol(f"t_{serial}", "", shape, False)
        assert count_letters("t_{first}") == 0


def test_no_module_keeps_a_cache_outside_the_session():
    root = Path(K.__file__).parents[1]
    for path in (*root.glob("kernel/**/*.py"), *root.glob("prover/**/*.py")):
        lines = path.read_text(encoding="utf-8").splitlines()
        assert not [line for line in lines if re.match(r"@(lru_)?cache\b", line)]


def test_a_letter_means_the_same_in_every_session():
    with Session():
        certificate = prove(push_through("X"))
    with Session():
        prove(push_through("Y"))  # so that a table that counted its letters would number these alike
        with pytest.raises(K.Rejected):
            K.check(push_through("Y"), certificate)
        assert K.check(push_through("X"), certificate) == ()


def test_a_search_survives_a_table_that_forgets_every_letter(monkeypatch):
    def forgetful(*arguments):
        with Session():
            return remembering(*arguments)

    remembering = polynomials._letter
    for module in ("core.polynomials", "theories.functions"):
        monkeypatch.setattr(f"derive.kernel.{module}._letter", forgetful)
    with Session():
        assert K.check(push_through("X"), prove(push_through("X"))) == ()


def test_a_search_stops_soon_after_it_is_cancelled_and_can_be_run_again():
    A, B = D.matrix("A", n, n), D.matrix("B", n, n)
    false = D.Claim(D.equal(D.pinv(A * B), D.pinv(B) * D.pinv(A)))
    session, reports = Session(), []
    with pytest.raises(Cancelled), session:
        prove(false, meter=lambda work: (reports.append(work), session.cancel()))
    assert len(reports) == 1
    with session:
        assert K.check(push_through("X"), prove(push_through("X"))) == ()


def test_the_kernel_stops_when_it_is_cancelled():
    with Session() as session:
        certificate = prove(push_through("X"))
        K.replay(K.Inference("transposed", (certificate,)))
        session.cancel()
        with pytest.raises(Cancelled):
            K.replay(K.Inference("transposed", (certificate,)))
        with pytest.raises(Cancelled):
            K.goal(push_through("Y"))
