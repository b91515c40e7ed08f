r"""Conditioning on the past: `\mathcal{F}_t` and `x_{1:t}` are symbols, given which others are known."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from derive import language as L
from derive.language.provisos import moments_in
from derive.reader.doubts import GUESS
from derive.reader.formula.elaboration.state import ElaborationState

_FIELD = re.compile(r"\\math(cal|scr)\{[FGH]\}")
_TIMED = re.compile(r"(?P<stem>[^_]+)_\{?(?P<since>[01]:)?(?P<clock>[a-z]?)(?P<shift>[-+]?\d+)?\}?")


def is_history(name: str) -> bool:
    return bool(_FIELD.match(name) or ((timed := _TIMED.fullmatch(name)) and timed["since"]))


def histories_in(*nodes: L.Node) -> list[L.Symbol]:
    conditions = (each for moment in moments_in(*nodes) for each in moment.given)
    known = (part.to for part in nodes if isinstance(part, L.Measurable))
    found = dict.fromkeys((*conditions, *known))
    return [each for each in found if isinstance(each, L.Symbol) and is_history(each.name)]


def adapted(
    state: ElaborationState,
    nodes: Sequence[L.Statement],
    random: Collection[L.Symbol],
    outside: Collection[L.Symbol],
) -> Iterator[L.Measurable]:
    """A past holds the earlier pasts and its own members. That it holds any other symbol is a guess.

    Authors differ on whether g_t is known at the time t, so it is only if it also stands outside the means.
    """
    stated = {each.of for each in nodes if isinstance(each, L.Measurable)}
    for history in histories_in(*nodes):
        now = _TIMED.fullmatch(history.name)
        for symbol in L.free_symbols(*nodes) if now else ():
            then = _TIMED.fullmatch(symbol.name)
            if now is None or then is None or symbol is history or symbol not in random:
                continue
            age = _age(then, now)
            if age is None or age < 0:
                continue
            if then["stem"] == now["stem"]:
                yield L.Measurable(symbol, history)
            elif not (symbol in stated or is_history(symbol.name)) and (age or symbol in outside):
                state.doubt(GUESS, f"{symbol.name} is taken to be known given {history.name}")
                yield L.Measurable(symbol, history)


def _age(then: re.Match[str], now: re.Match[str]) -> int | None:
    """How much earlier one time is than another. The first time is before any that has a letter."""
    if then["clock"] == now["clock"]:
        return int(now["shift"] or 0) - int(then["shift"] or 0)
    return 1 if not then["clock"] and then["shift"] == (now["since"] or "0")[0] else None
