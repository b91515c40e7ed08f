"""The conditions that are open, and the steps that solve them."""

import re

from derive.reader.document.facts import Facts
from derive.reader.document.model import NEAR, DocumentFact, DocumentStep, Form, Role
from derive.reader.document.names import stem, undecorated
from derive.reader.document.recording import facts_in
from derive.reader.document.roles.placing import ChainContext
from derive.reader.formula import Link
from derive.reader.prose.lexicon import Signal
from derive.reader.tokens import tokenize

_ZERO = tuple(tokenize("0"))
_RECENT = 12  # facts


def _is_solving(setting: ChainContext) -> bool:
    """ "The shrinkage estimator is" may bring another value than the solution."""
    return setting.is_plain or setting.sets_to_zero or Signal.SOLVING in setting.signals


class Conditions:
    def __init__(self, facts: Facts) -> None:
        self.open: list[DocumentFact] = []
        self._facts = facts

    def offer_to(self, step: DocumentStep, setting: ChainContext) -> None:
        """The derivative above may be a condition that is not written, and ŵ may stand for its w."""
        facts = self._facts
        self.open = [fact for fact in self.open if fact.end > step.time]
        if (gradient := setting.gradient_above) and not step.has_derivative:
            for fact in facts_in(Link(gradient.link.rhs, "=", _ZERO), gradient.span, facts):
                fact.form, fact.is_posed = Form.RELATION, True
                step.attach(fact, is_sure=setting.sets_to_zero and gradient.display >= step.display - 1)
        posed = [*self.open, *(fact for fact in step.local if fact.is_posed)]
        near = [
            f
            for f in facts.all[-_RECENT:]
            if isinstance(f.content, Link) and step.display - f.display <= NEAR
        ]
        for name in sorted(step.names.symbols):
            unknown, value = (
                undecorated(name),
                facts.symbols.value_of(name) or facts.symbols.value_of(stem(name)),
            )
            if unknown in step.names.symbols or (value and value.is_sure_at(step)):
                continue
            sources = (*posed, *near) if re.search(r"hat|tilde|\*", name) else posed
            about = (f for f in sources if unknown in f.names.usage and name not in f.names.usage)
            if answered := next(about, None):
                is_set = answered in posed or (answered.step and answered.step.role is Role.CONDITION)
                is_sure = bool(is_set) and answered.is_sure_at(step) and name == step.subject
                is_sure &= answered.time > step.sentence_start or _is_solving(setting)
                for fact in facts_in(Link(tokenize(name), "=", tokenize(unknown)), step.span, facts):
                    step.attach(fact, is_sure=is_sure)

    def close(self, last: DocumentStep) -> None:
        """Those that the chain has solved, and those that the text has left far behind."""
        first = last.first
        for fact in self.open:
            is_solved = first.role is Role.CLAIM and undecorated(first.subject) in fact.names.usage
            if is_solved or last.display - fact.display > 2 * NEAR:
                fact.lapse(last.time + 1)
