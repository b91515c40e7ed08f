"""A sign with all that surrounds it, and the ruling on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from derive.reader.document.directives import Directive
from derive.reader.document.facts import Facts, Reach
from derive.reader.document.model import DocumentStep, Role
from derive.reader.document.symbols import Symbols
from derive.reader.layout.chains import RelationChain
from derive.reader.layout.signs import Arrow, Sign
from derive.reader.prose.lexicon import Mood, Signal
from derive.reader.prose.sentences import Stance
from derive.reader.tokens import Token


@dataclass
class ChainContext:
    """What surrounds a chain."""

    stance: Stance
    signals: Signal = Signal.NONE
    is_plain: bool = True  # every word that leads to it is known
    is_inline: bool = False
    directive: Directive | None = None
    rows_above: Sequence[DocumentStep] = ()  # the first steps of the chains that the same words lead to
    arrow_after: Arrow | None = None
    is_constraint: bool = False  # it stands under a min or a max
    gradient_above: DocumentStep | None = None
    claim_above: DocumentStep | None = None  # in the same sentence

    @property
    def sets_to_zero(self) -> bool:
        is_set = Signal.ZERO in self.signals and bool(self.signals & (Signal.SETTING | Signal.RESULT))
        return is_set or Signal.STATIONARY in self.signals


@dataclass
class Placed:
    step: DocumentStep
    sign: Sign
    chain: RelationChain
    setting: ChainContext
    facts: Facts

    @property
    def symbols(self) -> Symbols:
        return self.facts.symbols

    @property
    def mood(self) -> Mood:
        return Mood.CONCLUDING if self.chain.is_consequence else self.setting.stance.mood

    @property
    def is_last(self) -> bool:
        return self.sign is self.chain.signs[-1]

    @property
    def is_lone(self) -> bool:
        return self.step.before is None and self.is_last

    @property
    def is_laid_down(self) -> bool:
        """Whether the words present a model. "Thus our model is" concludes nothing."""
        setting = self.setting
        is_model = Signal.MODEL in setting.signals and Signal.RESULT not in setting.signals
        return is_model and not (setting.sets_to_zero or setting.is_inline or self.chain.is_consequence)

    def name(self, side: Sequence[Token]) -> str:
        """What the side names, if it is a lone symbol or f(x)."""
        target = self.facts.scope.target(side) if side else None
        return target.name if target else ""


class Ruling(NamedTuple):
    role: Role
    reach: Reach = Reach.NONE  # of the fact that the sign leaves behind
    message: str = ""
    is_posed: bool = False
    is_reversed: bool = False  # the name stands on the right


CLAIM = Ruling(Role.CLAIM)
