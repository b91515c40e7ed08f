"""From a chain of relations to its steps, and to the facts that they leave behind."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from derive.reader.document import forms
from derive.reader.document.directives import Directive
from derive.reader.document.facts import Facts, Reach
from derive.reader.document.model import Fact, Form, Gap, Role, Step
from derive.reader.document.names import (
    Names,
    has_derivative,
    is_family,
    is_zero,
    origin_of,
    stem,
    undecorated,
)
from derive.reader.document.remarks import Aside, asides_of, braces_in
from derive.reader.document.roles import NEAR, Casting, Ruling, Setting, may_be_condition
from derive.reader.doubts import Doubt, Kind
from derive.reader.formula import Link, Unreadable, Usage
from derive.reader.layout.chaining import chains_of
from derive.reader.layout.chains import ONE_OF_TWO, Chain
from derive.reader.layout.flattening import Flattened
from derive.reader.layout.items import LayoutError
from derive.reader.layout.signs import Arrow, Force, Sign
from derive.reader.prose.hypotheses import IN_SIGNS, Hypothesis
from derive.reader.prose.lexicon import Mood
from derive.reader.prose.pieces import Formula
from derive.reader.tokens import Span, Token, span_of, spell, tokenize

_BOUNDS = ("<", ">", r"\le", r"\ge", r"\neq", r"\succ", r"\succeq")
_MOMENT = re.compile(r"(\\\w+\{)?(E|V|[Vv]ar|[Cc]ov|rank)\b")
_ZERO = tuple(tokenize("0"))


def chains_in(formula: Formula) -> list[Chain]:
    with suppress(LayoutError):
        return [chain for chain in chains_of(Flattened(formula.tokens).items) if chain.signs]
    return []


@dataclass
class Source:
    """The display or inline formula that a chain stands in."""

    span: Span | None
    labels: tuple[str, ...] = ()
    problem: str = ""
    doubt: str = ""
    references: Sequence[str] = ()
    qualities: frozenset[str] = frozenset()
    reserves: Sequence[Doubt] = ()  # of its sentence
    universal: frozenset[str] | None = frozenset()  # None stands for all names


@dataclass
class Steps:
    """Makes the steps of one chain after another."""

    facts: Facts
    all: list[Step] = field(default_factory=list)
    last: Step | None = None  # of the latest displayed chain
    _posed: list[Fact] = field(default_factory=list)
    _operators: set[str] = field(default_factory=set)  # signs that `A * B := ...` gave a new meaning

    def of(
        self, chain: Chain, setting: Setting, source: Source, before: Step | None = None
    ) -> Iterator[Step]:
        """`before` is the step in the display above that the chain goes on from."""
        asides, above = asides_of(chain), self.last
        antecedents = self._left_by(above) if above and chain.is_consequence else []
        step = None
        for index, sign in enumerate(chain.signs):
            if sign.force is Force.SILENT or spell(chain.sides[index + 1]) == r"\infty" != sign.text == "<":
                self._assignment(chain.sides[index], sign)
                before = None
                continue
            self.facts.tick()
            link = Link(chain.sides[index], "=" if sign.may_define else sign.text, chain.sides[index + 1])
            step = self._step(link, span_of(sign.tokens), source, before)
            step.labels, step.reason = sign.labels or source.labels, sign.reason
            yield step  # the comments that start within the display come in here
            self._add_remarks(step, chain, [aside for aside in asides if aside.start <= index])
            step.local += antecedents
            self._cast(step, Casting(step, sign, chain, setting, self.facts), source)
            self._braces(step, source, is_first=not before)
            before = step
        if step and not setting.is_inline:
            self.last = step
            self._close(step, chain, above)

    def _left_by(self, last: Step) -> list[Fact]:
        """The fact that a chain leaves as a whole."""
        recent = (fact for fact in reversed(self.facts.all[-30:]) if isinstance(fact.content, Link))
        return [fact for fact in recent if fact.step is last][:1]

    def _step(self, link: Link, span: Span, source: Source, before: Step | None) -> Step:
        facts = self.facts
        lhs, _, rhs = forms.without_logarithm(link)
        target = facts.scope.target(lhs, rhs) if lhs and not before else None
        names = Names.of(facts.scope, link.lhs, link.rhs)
        return Step(
            span,
            link,
            names,
            sentence_start=facts.sentence_start,
            universal=names.symbols if source.universal is None else source.universal,
            time=facts.time,
            display=facts.display,
            region=facts.regions.here,
            start=source.span,
            subject=target.name if target else "",
            has_derivative=has_derivative(link.lhs, link.rhs) or bool(before and before.has_derivative),
            references=source.references,
            qualities=source.qualities,
            doubts=[Doubt(Kind.GUESS, source.doubt)] if source.doubt else [],
            before=before,
        )

    def _assignment(self, name: Sequence[Token], sign: Sign) -> None:
        """After `w ← w − g`, nothing is known of w."""
        if sign.text != r"\mapsto" and name and (target := self.facts.scope.target(name)):
            self.facts.release(target.name)

    def _add_remarks(self, step: Step, chain: Chain, asides: Sequence[Aside]) -> None:
        step.doubts += (Doubt(Kind.AMBIGUITY, doubt) for doubt in chain.doubts)
        for aside in asides:
            sentence = aside.sentence
            step.references = (
                *step.references,
                *sentence.references,
                *re.findall(r"\((\w{1,4})\)", aside.text),
            )
            step.qualities |= sentence.qualities
            if aside.restricts and not aside.is_understood:
                step.doubts.append(
                    Doubt(Kind.AMBIGUITY, f'it is claimed only with the remark "{aside.text.strip()}"')
                )
            is_sure = aside.restricts and all(
                each.sentence.is_read_in_full for each in asides if each.restricts
            )
            for description, stance in sentence.descriptions():
                for hypothesis in (*description.sure, *description.guessed):
                    is_supposed = is_sure and stance.is_sure and hypothesis in description.sure
                    for fact in self.facts.facts_of(hypothesis, step.span):
                        self._attach(step, fact, is_sure=is_supposed)
            for formula, stance in sentence.relations():
                for link in (link for each in chains_in(formula) for link in _links(each)):
                    for fact in self._facts_of(link, step.span):
                        self._attach(step, fact, is_sure=is_sure and stance.is_sure and stance.mood.supposes)

    def _attach(self, step: Step, fact: Fact, *, is_sure: bool) -> None:
        fact.time, fact.display, fact.region = step.time, step.display, step.region
        if not is_sure:
            fact.lapse(0)
        step.local.append(fact)

    def _facts_of(self, link: Link, span: Span | None) -> Iterator[Fact]:
        if self.facts.scope.target((solved := forms.without_logarithm(link)).lhs or link.lhs, solved.rhs):
            link = solved
        lhs, sign, rhs = link
        names = Names.of(self.facts.scope, lhs, rhs)
        left, right = names.sides
        is_bound = sign in _BOUNDS and len(left | right) <= 2 and len(lhs) + len(rhs) < 16
        is_moment = sign == "=" and _MOMENT.match(spell(lhs)) and len(left) == 1 and left.isdisjoint(right)
        if is_bound or is_moment or sign in (r"\in", r"\sim", r"\perp"):
            marks = tokenize(r"\perp\perp" if sign == r"\perp" else f" {sign} ")
            tokens = (*lhs, *(Token(mark.text, lhs[-1].span) for mark in marks), *rhs)
            yield from self.facts.facts_of(Hypothesis(IN_SIGNS, (tokens,)), span)
        elif sign == "=" and (target := self.facts.scope.target(lhs, rhs)) and target.name not in right:
            yield Fact(Form.VALUE, origin_of(link, span), link, names, target.name)
        elif sign in ("=", *_BOUNDS, r"\prec", r"\preceq"):
            yield Fact(Form.RELATION, origin_of(link, span), link, names)

    def _cast(self, step: Step, casting: Casting, source: Source) -> None:
        setting, (lhs, sign, rhs) = casting.setting, step.link
        step.is_literal = setting.directive is Directive.CLAIM
        for operator in self._operators.intersection(token.text for token in (*lhs, *rhs)):
            step.doubts.append(Doubt(Kind.MISREADING, f"the text gives {operator} a meaning of its own"))
        if setting.directive is not Directive.SKIP and (source.problem or not (lhs and rhs)):
            step.role = Role.UNREAD
            step.error = Unreadable(source.problem or "one side of the sign is missing", step.span)
            return
        ruling = casting.ruling()
        step.role, step.message = ruling.role, ruling.message
        if step.role is Role.UNREAD:
            step.error = Unreadable(f"the relation {sign} is not checked", step.span)
        elif step.role is Role.CLAIM and not step.is_literal:
            step.doubts += casting.doubts()
            self._reconsider(step, casting)
            step.doubts += source.reserves
            self._solve(step, setting)
        if lhs and rhs and step.role is not Role.QUESTION:
            self._record(step, ruling, casting)
        self.facts.symbols.note(step.names, step.region)

    def _reconsider(self, step: Step, casting: Casting) -> None:
        """What a step shows of the lines above: one that it solves may be a condition, one that it outdates is over."""
        above, is_consequence = self.last, casting.chain.is_consequence
        if above and not step.before and above.role is Role.CLAIM and above.display >= step.display - 1:
            is_solved = undecorated(step.subject) in above.names.symbols and not above.first.subject
            is_reworked = is_zero(above.link.rhs) and above.first in casting.setting.rows_above
            if (is_solved or is_consequence or is_reworked) and (
                not above.before or forms.is_unit(above.link.rhs)
            ):
                above.doubts += [] if above.is_literal else [may_be_condition(above, Kind.GAP)]
        if (
            is_consequence
            and above
            and (cancelled := (above.universal & above.names.symbols) - step.names.symbols)
        ):
            step.doubts.append(Doubt(Kind.AMBIGUITY, f"the line before it holds for every {min(cancelled)}"))
        if casting.may_outdate and (old := self.facts.symbols.value_of(step.subject)):
            old.lapse(step.time + 1)

    def _record(self, step: Step, ruling: Ruling, casting: Casting) -> None:
        lhs, sign, rhs = link = step.link
        stance, chain = casting.setting.stance, casting.chain
        if sign == r"\in":
            link = Link(step.first.link.lhs, sign, rhs)
        elif ruling.is_reversed:
            link = Link(rhs, sign, lhs)
        # What holds in one case or for some positions only is no premise for the rest.
        is_restricted = any(remark.restricts for remark in chain.remarks)
        is_partial = is_restricted or chain.is_piece or ONE_OF_TWO in chain.doubts or bool(step.doubts)
        is_some = stance.mood is Mood.CONDITIONAL and any(map(is_family, step.names.symbols))
        reach = Reach.NONE if is_partial or is_some else ruling.reach
        reaches_back = stance.mood in (Mood.GLOSSING, Mood.CONDITIONAL) or chain.arrow is Arrow.BACKWARD
        for fact in self._facts_of(link, step.span):
            fact.labels, fact.is_posed = step.labels, ruling.is_posed
            fact.step = step
            if fact.form is Form.SHAPE and isinstance(fact.content, Hypothesis):
                self.facts.suppose(fact.content, reach, step.span, stance)
                continue
            if fact.form is Form.VALUE and ruling.role is Role.DEFINITION:
                self._redefine(
                    fact.subject, reach, self.facts.sentence_start if reaches_back else step.time + 1
                )
            elif fact.form is Form.VALUE and self._is_solution(step):
                fact.is_solution, reach = True, Reach.LASTING
            elif fact.form is Form.VALUE and reach is not Reach.NONE:
                fact.form = Form.RELATION if self.facts.symbols.value_of(fact.subject) else Form.VALUE
            if _may_mean_definite(link, step.names):
                reach = Reach.NONE
            self.facts.add(fact, reach, reaches_back=reaches_back)
            if chain.arrow is Arrow.BACKWARD:
                fact.lapse(step.time + 1)
            self._posed += [fact] if ruling.is_posed else []
        if ruling.role is Role.DEFINITION and not step.subject and (operator := forms.operator_in(lhs)):
            self._operators |= {operator} if casting.sign.force is not Force.CLAIMS else set()
        if ruling.role is Role.DEFINITION and step.subject in step.names.sides[1]:
            self.facts.release(step.subject)
        if ruling.role in (Role.UNREAD, Role.SKIPPED) and sign not in ("=", r"\in"):
            for name in step.names.sides[0] if len(step.names.sides[0]) == 1 else ():
                doubt = Doubt(
                    Kind.GAP, f"line {step.span.line} says something of {name} that was not read", step.span
                )
                self.facts.symbols[name].gaps.append(Gap(doubt, step.time, is_apposition=False))

    def _is_solution(self, step: Step) -> bool:
        return any(fact.subject == step.subject and fact.is_sure_at(step) for fact in step.local)

    def _redefine(self, name: str, reach: Reach, since: int) -> None:
        symbols = self.facts.symbols
        for fact in symbols[stem(name)].facts:  # y = Xβ says the same as yᵢ = xᵢᵀβ, in other letters
            is_other_form = fact.subject and is_family(name) != is_family(fact.subject)
            if is_other_form and stem(name) in (name, fact.subject) and not fact.is_comment:
                fact.lapse(since)
        if (old := symbols.value_of(name)) and old.end > since:
            self.facts.release(name)
            is_stated = symbols[name].is_stated
            if reach is Reach.NONE:
                old.lapse(since)
            else:
                symbols.rebind(name, since=since).is_stated = is_stated

    def _solve(self, step: Step, setting: Setting) -> None:
        """A value for ŵ may answer a condition on w. The derivative above may be that condition, unwritten."""
        self._posed = [fact for fact in self._posed if fact.end > step.time]
        if (gradient := setting.gradient_above) and not step.has_derivative:
            for fact in self._facts_of(Link(gradient.link.rhs, "=", _ZERO), gradient.span):
                fact.form, fact.is_posed = Form.RELATION, True
                self._attach(
                    step, fact, is_sure=setting.sets_to_zero and gradient.display >= step.display - 1
                )
        conditions = [*self._posed, *(fact for fact in step.local if fact.is_posed)]
        near = (fact for fact in self.facts.all[-12:] if step.display - fact.display <= NEAR)
        for name in step.names.symbols:
            plain = undecorated(name)
            value = self.facts.symbols.value_of(name)
            if plain == name or plain in step.names.symbols or (value and value.is_sure_at(step)):
                continue
            answered = [
                f for f in (*conditions, *near) if plain in f.names.usage and name not in f.names.usage
            ]
            if answered:
                is_sure = answered[0] in conditions and answered[0].is_sure_at(step) and name == step.subject
                for fact in self._facts_of(Link(tokenize(name), "=", tokenize(plain)), step.span):
                    self._attach(step, fact, is_sure=is_sure)

    def _braces(self, step: Step, source: Source, *, is_first: bool) -> None:
        for link, sign in (*braces_in(step.link.lhs if is_first else ()), *braces_in(step.link.rhs)):
            if not (link.lhs and link.rhs) or step.role is Role.SKIPPED:
                continue
            name = self.facts.scope.target(link.rhs)
            is_new = bool(name and not self.facts.symbols.by_name[name.name])
            is_named = link.sign == "=:" or (sign is not None and is_new)
            link = Link(link.rhs, "=", link.lhs) if is_named else link
            claim = self._step(link, sign, source, None) if sign else None
            if claim:
                claim.role, claim.message = (
                    (Role.DEFINITION, "a definition") if is_named else (Role.CLAIM, "")
                )
                self.all.append(claim)
            for fact in self._facts_of(link, sign or step.span):
                fact.step = claim
                self.facts.add(fact, Reach.NONE)

    def _close(self, last: Step, chain: Chain, above: Step | None) -> None:
        """What the chain as a whole leaves behind."""
        first = last.first
        if last.before and (whole := _whole(last)) and last.role is not Role.UNREAD:
            for fact in self._facts_of(whole, last.span):
                fact.step, fact.labels = last, first.labels + last.labels
                self.facts.add(fact, Reach.NONE)
        if chain.arrow is Arrow.IFF and above and above.role not in (Role.UNREAD, Role.SKIPPED):
            self._converse(above, last)
        is_solved = first.subject and first.role is Role.CLAIM
        for fact in self._posed:
            is_answered = is_solved and undecorated(first.subject) in fact.names.usage
            if is_answered or last.display - fact.display > 2 * NEAR:
                fact.lapse(last.time + 1)

    def _converse(self, left: Step, right: Step) -> None:
        claimed, supposed = _whole(left) or left.link, _whole(right) or right.link
        if left.first.link.lhs and right.role not in (Role.UNREAD, Role.SKIPPED):
            names = Names.of(self.facts.scope, claimed.lhs, claimed.rhs)
            step = replace(
                right, link=claimed, names=names, subject="", before=None, is_converse=True, local=[]
            )
            step.role, step.doubts = Role.CLAIM, [*right.doubts]
            premise = Fact(
                Form.RELATION, origin_of(supposed, right.span), supposed, right.names, is_posed=True
            )
            self._attach(step, premise, is_sure=True)
            self.all.append(step)


def _links(chain: Chain) -> Iterator[Link]:
    for lhs, sign, rhs in zip(chain.sides, chain.signs, chain.sides[1:], strict=False):
        if lhs and rhs:
            yield Link(lhs, "=" if sign.may_define else sign.text, rhs)


def _whole(last: Step) -> Link | None:
    """From the first side of a chain to its last, if all signs between are equals signs."""
    step: Step | None = last
    while step and step.link.sign == "=":
        if step.before is None:
            is_posed = is_zero(step.link.lhs) and step is not last
            return (
                Link(last.link.rhs, "=", step.link.lhs) if is_posed else step.link._replace(rhs=last.link.rhs)
            )
        step = step.before
    return None


def _may_mean_definite(link: Link, names: Names) -> bool:
    """`A > 0` is said of matrices too."""
    capitals = [name for name in names.symbols if name.lstrip("\\")[:1].isupper()]
    is_array = any(Usage.ARRAY in usage for usage in names.usage.values())
    return link.sign in _BOUNDS[:4] and is_zero(link.rhs) and len(link.lhs) < 6 and bool(capitals or is_array)
