"""The search for a counterexample, and what it has shown when it finds none."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from derive import language as L
from verify.numeric.errors import Divergent, NeedsSampling, NoAnswer, OverBudget, Stuck, Undefined
from verify.numeric.evaluation.dependence import Uniform
from verify.numeric.evaluation.scope import Scope
from verify.numeric.evidence import Evidence, Settings
from verify.numeric.generation.choices import Seeded, Style
from verify.numeric.generation.examples import MAX_EXAMPLE_WORK, Draw, SizeList, Topic
from verify.numeric.generation.sizes import corner
from verify.numeric.numbers.exact import Truth, is_exact, precisely
from verify.numeric.search import schedule
from verify.numeric.search.counterexamples import show
from verify.numeric.search.coverage import FEW, tied, weakness_of
from verify.numeric.search.descent import descend
from verify.numeric.search.estimates import sample
from verify.numeric.search.rounding import TOLERANCE, Measurement, measurements
from verify.numeric.search.schedule import Slot
from verify.numeric.search.shrinking import shrink, tidy
from verify.numeric.search.trials import Trial

_USUAL_WORK = 5_000  # for one example, except that sizes up to _LEAST_REACH may take MAX_EXAMPLE_WORK
_TOTAL_WORK = 40_000  # for each example that is asked for
_FAILED_WORK = 20_000  # a search for values that has tried everything
_SETTLING_WORK = 200_000  # for the exact value of a large example that failed in floats
_REACHES = (schedule.LARGEST, 9, 7, 6, 5, 4)
_LEAST_REACH = 3
_USUAL_BITS = 4
_ATTEMPTS = 6  # to fill one slot
_SHARED_ATTEMPTS = 2  # after these, the provisos are built into the example
_MORE_FOR_CORNERS = 2
_MORE_WITHOUT_PROOF = 8
_FAR_WORK, _FAR_TRIES = 150_000, 24  # at each size
_DESCENT_STEPS, _DESCENT_WORK = 8, 1_200  # for each example that is asked for
_SHARED_PATTERNS = 4  # the first tries give every symbol the same one
_TOO_LARGE = "an example would take more work than the budget allows"
_OTHERS_FAIL = Evidence("no example", "nothing was found that meets the statements about the other symbols")


class _Refuted(Exception):
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence


def examine(claim: L.Claim, settings: Settings = Settings(), *, thoroughly: bool = False) -> Evidence:  # noqa: B008
    """Try to break the claim on examples that meet its statements. The same input gives the same evidence.

    `thoroughly` is for a claim with no proof, where the examples are all the evidence that there is.
    """
    if thoroughly:
        settings = replace(settings, examples=settings.examples * _MORE_WITHOUT_PROOF)
    try:
        with precisely():
            return _Examination(Trial(claim), settings, thoroughly).evidence()
    except _Refuted as found:
        return found.evidence
    except Divergent as error:
        return Evidence("suspect", str(error))
    except L.Unsupported as error:
        return Evidence("unsupported", str(error))
    except RecursionError:
        return Evidence("unsupported", "the claim is nested too deep to evaluate")


def _is_extreme(example: Scope) -> bool:
    values = (
        value for term, value in example.values.items() if isinstance(term, L.Symbol) and is_exact(value)
    )
    return any(x.height_bits() > _USUAL_BITS for value in values for x in value.entries())


class _Examination:
    """Exact examples first, then samples if an expectation needs them, and last a large one in floats."""

    def __init__(self, trial: Trial, settings: Settings, is_thorough: bool) -> None:
        self.trial, self.settings, self.is_thorough = trial, settings, is_thorough
        self.held: list[tuple[Topic, Scope]] = []
        self.obstacles: Counter[tuple[type[NoAnswer], str]] = Counter()  # why other examples gave no answer
        self.unsummed = 0  # examples with an expectation that only samples can give
        self.unmet: list[L.Statement] = []
        self.suspicion = ""
        self.work = 0.0
        self._reaches: dict[Topic, int] = {}

    def evidence(self) -> Evidence:
        self._search()
        if self._needs_sampling:
            return self._sampled(self._main_topic())
        if not self.held:
            return self._nothing()
        measured = None
        if not self.suspicion:
            if not any(topic.others_can_hold(example.space.sizes) for topic, example in self.held):
                return _OTHERS_FAIL
            measured = self._in_floats(self._main_topic())
        if self.suspicion:
            return Evidence("suspect", self.suspicion, len(self.held))
        return self._support(measured)

    def _support(self, measured: Measurement | None) -> Evidence:
        examples = [example for _, example in self.held]
        was_limited = (OverBudget, _TOO_LARGE) in self.obstacles
        weakness = weakness_of(self.trial, examples, self.settings, was_limited=was_limited)
        return Evidence(
            "held",
            weakness,
            len(examples),
            measured.residual if measured else None,
            tied=tied(self.trial, examples),
            unmet=tuple(self.unmet),
            thin=bool(weakness),
            largest=measured.sizes if measured else (),
        )

    def _search(self) -> None:
        statement, relation = self.trial.statement, self.trial.relation
        wanted = max(1, self.settings.examples)
        patience = max(wanted, Settings.examples)
        budget = _TOTAL_WORK * patience
        if schedule.has_corners(statement):
            wanted *= _MORE_FOR_CORNERS
        for serial in range(max(2 * wanted, patience)):
            # With no example and no obstacle either, no sizes fit the statements.
            is_hopeless = not self.held and serial >= (patience if self.obstacles else FEW)
            if is_hopeless or len(self.held) >= wanted or self.work > budget or self._needs_sampling:
                break
            self._fill(schedule.general(serial))
        if not self.held:
            return
        for slot in schedule.aimed(statement):
            if self.work < 2 * budget:
                self._fill(slot)
        self._probe()
        if relation is not None and relation.is_order:
            if self.is_thorough:
                self._push(budget)
            self._descend()

    def _push(self, budget: float) -> None:
        """Inequalities fail at the ends: with eigenvalues far apart, or at extreme values of large sizes."""
        topic, seed = self._main_topic(), self.settings.seed
        if any(symbol.shape.is_square and not symbol.shape.is_scalar for symbol in topic.fixed):
            for slot in schedule.ill_conditioned(self.settings.examples):
                if self.work < 3 * budget:
                    self._fill(slot)
        for large, size in schedule.far(topic.shown):
            sizes = corner(topic.names, topic.conditions, large, size, Seeded(f"{seed} far"))
            if sizes is None or (cost := self._cost(topic, sizes)) > 4 * _FAR_WORK:
                self._note(OverBudget(_TOO_LARGE))
                continue
            tries = min(_FAR_TRIES if topic.parts else 1, _SHARED_PATTERNS + int(_FAR_WORK / 4 / cost))
            for k in range(tries):
                style = Style("extreme", theme=k if k < _SHARED_PATTERNS else None)
                with suppress(NoAnswer):
                    self._try(topic, tuple(sizes.items()), Draw(f"{seed} far {size} {k}", style), cost)

    def _probe(self) -> None:
        for further in schedule.probes(self.trial.statement, self.trial.claim.random):
            topic = self.trial.under(further)
            for slot in map(schedule.general, range(1, 1 + self.settings.examples // 6)):
                seed = f"{self.settings.seed} probe {slot.name}"
                sizes = topic.sizes(min(slot.bound, _LEAST_REACH), seed)
                if sizes is not None and self._cost(topic, dict(sizes)) <= 4 * _USUAL_WORK:
                    with suppress(NoAnswer):
                        self._try(topic, sizes, Draw(seed, slot.style))

    def _descend(self) -> None:
        trial, settings = self.trial, self.settings
        step = self._cost(self._main_topic(), Uniform(_LEAST_REACH))
        steps = int(settings.examples * min(_DESCENT_STEPS, _DESCENT_WORK / step))
        if found := descend(trial, self.held, steps, f"{settings.seed} descent"):
            raise _Refuted(self._refutation(tidy(trial, *found)))

    def _refutation(self, where: Scope) -> Evidence:
        return Evidence("refuted", "", len(self.held) + 1, None, show(self.trial, where))

    def _fill(self, slot: Slot) -> None:
        trial = self.trial
        for attempt in range(_SHARED_ATTEMPTS + 1 if slot.work else _ATTEMPTS):
            topic = trial.own if attempt >= _SHARED_ATTEMPTS and trial.provisos else trial.shared
            seed = f"{self.settings.seed} {slot.name} {attempt}"
            if slot.work:
                sizes = topic.sizes_near(Uniform(slot.bound), seed)
            else:  # later attempts are larger, for statements that small sizes cannot meet
                reach = self._reach(topic) if self.held else min(self._reach(topic), _LEAST_REACH + 1)
                sizes = topic.sizes(min(slot.bound + attempt // 3, reach), seed)
            if sizes is None:
                continue
            try:
                if self._try(topic, sizes, Draw(seed, slot.style), slot.work or MAX_EXAMPLE_WORK):
                    return
            except NoAnswer as error:
                self._note(error)
                if isinstance(error, NeedsSampling):
                    self.unsummed += 1
                    return

    def _cost(self, topic: Topic, sizes: dict[str, int]) -> float:
        return self.trial.cost(sizes) + topic.cost(sizes)

    def _reach(self, topic: Topic) -> int:
        """The largest size that the usual work allows."""
        if topic not in self._reaches:
            affordable = (size for size in _REACHES if self._cost(topic, Uniform(size)) <= _USUAL_WORK)
            self._reaches[topic] = next(affordable, _LEAST_REACH)
        return self._reaches[topic]

    def _charge(self, topic: Topic, sizes: SizeList, limit: float) -> None:
        reach = self._reach(topic)
        if reach > _LEAST_REACH and all(size <= reach for _, size in sizes):
            self.work += _USUAL_WORK / 2  # on average; an estimate would take longer than the example
        elif (cost := self._cost(topic, dict(sizes))) <= limit:
            self.work += cost
        else:
            raise OverBudget(_TOO_LARGE)

    def _try(self, topic: Topic, sizes: SizeList, draw: Draw, limit: float = MAX_EXAMPLE_WORK) -> bool:
        """Whether the example exists and tests the claim. Raises _Refuted."""
        self._charge(topic, sizes, limit)
        example = topic.example(sizes, draw)
        if isinstance(example, NoAnswer):
            self._note(example if isinstance(example, OverBudget) else Stuck())
            self.work += _FAILED_WORK * self.is_thorough
            return False
        result = self.trial.run(example)
        if result is None:
            self._note(Stuck())
            self._note_unmet(topic, example)
            return False
        if result.truth >= Truth.NEARLY_TRUE:
            self.held.append((topic, example))
            return True
        # At an extreme scale, the sides of a true strict inequality can be too close to tell apart.
        if result.truth is Truth.UNKNOWN or (result.truth is Truth.NEARLY_FALSE and _is_extreme(example)):
            raise NoAnswer("the values are too large or too irrational to compare")
        if result.truth is Truth.FALSE and not topic.others_can_hold(example.space.sizes):
            return False
        if where := shrink(self.trial, topic, dict(sizes), draw):
            raise _Refuted(self._refutation(where))
        self.suspicion = "it seems to fail in an example whose irrational values cannot be compared exactly"
        return True

    def _note(self, obstacle: NoAnswer) -> None:
        self.obstacles[type(obstacle), str(obstacle)] += 1

    def _note_unmet(self, topic: Topic, example: Scope) -> None:
        proviso = self.trial.unmet(example)
        if proviso is not None and proviso not in self.unmet and topic.others_can_hold(example.space.sizes):
            self.unmet.append(proviso)

    @property
    def _needs_sampling(self) -> bool:
        return self.unsummed >= FEW and 2 * self.unsummed > len(self.held)

    def _main_topic(self) -> Topic:
        used = Counter(topic for topic, _ in self.held)
        return used.most_common(1)[0][0] if used else self.trial.own

    def _nothing(self) -> Evidence:
        if self.suspicion:
            return Evidence("suspect", self.suspicion)
        if self.unsummed:
            return self._sampled(self.trial.own)
        for (kind, message), _ in self.obstacles.most_common():
            if kind not in (Stuck, Undefined):
                return Evidence("unsupported", message)
        what = "every statement and proviso" if self.trial.provisos else "every statement"
        reasons = [f" ({message})" for kind, message in self.obstacles if kind is Undefined]
        return Evidence("no example", f"nothing was found that meets {what}{''.join(reasons[:1])}")

    def _sampled(self, topic: Topic) -> Evidence:
        count, disagrees = sample(self.trial, topic, self.settings.seed)
        if disagrees:
            return Evidence("suspect", "Monte Carlo estimates of the two sides disagree", count, sampled=True)
        if count == 0:
            return Evidence(
                "unsupported", "an expectation is no finite sum, and its samples are not reliable"
            )
        smallest = (topic.sizes_near(Uniform(size)) for size in (1, 2, 3))
        if not any(sizes is not None and topic.others_can_hold(dict(sizes)) for sizes in smallest):
            return _OTHERS_FAIL
        message = "it held only within the error of Monte Carlo, in a few examples"
        return Evidence("held", message, count, thin=True, sampled=True)

    def _in_floats(self, topic: Topic) -> Measurement | None:
        """A mismatch is settled exactly: it is a counterexample, or the example is ill-conditioned."""
        for measured in measurements(self.trial, topic, self.settings.seed):
            if measured.residual <= TOLERANCE:
                return measured
            with suppress(NoAnswer):
                self._try(measured.topic, measured.sizes, measured.draw, _SETTLING_WORK)
        return None
