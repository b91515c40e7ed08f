"""The signs that the text surely poses or supposes."""

from derive.reader.document import regions
from derive.reader.document.facts import Reach, reach_of
from derive.reader.document.model import Role
from derive.reader.document.names import as_printed, has_moment, is_unit, is_zero
from derive.reader.document.roles.placing import Placed, Ruling
from derive.reader.layout.signs import Arrow, Force
from derive.reader.prose.lexicon import Mood, Signal

POSED = Ruling(Role.CONDITION, Reach.REGION, "a condition", is_posed=True)
_POSED_HERE = POSED._replace(reach=Reach.SENTENCE)


def condition(placed: Placed) -> Ruling | None:
    step, setting, chain, mood = placed.step, placed.setting, placed.chain, placed.mood
    lhs, _, rhs = step.link
    is_equation = placed.sign.text == "="
    is_at_zero = is_equation and ((placed.is_last and is_zero(rhs)) or (not step.before and is_zero(lhs)))
    if chain.arrow is Arrow.BACKWARD:
        return _POSED_HERE if placed.is_lone or is_at_zero else None
    if setting.sets_to_zero and is_at_zero and not chain.is_consequence:
        is_said = setting.signals & (Signal.SETTING | Signal.STATIONARY)
        is_first = is_said and not (setting.rows_above or setting.gradient_above)
        return POSED if step.has_derivative or is_first else None
    if setting.arrow_after is Arrow.IFF and placed.is_lone and mood is Mood.PLAIN:
        return _POSED_HERE
    # In "assume a = b = c" the second sign mostly works something out, but not in AᵀA = AAᵀ = I.
    is_normalised = not placed.name(chain.sides[0]) and is_unit(chain.sides[-1])
    is_part = not step.before or is_normalised or not is_equation
    is_worked_out = step.has_derivative and not placed.is_lone
    if not (is_supposed(placed) and (is_at_zero or (is_part and not is_worked_out))):
        return None
    is_posed = mood is Mood.POSING or setting.is_constraint
    reach = reach_of(setting.stance) if mood.supposes else Reach.REGION
    return Ruling(Role.CONDITION, reach, "a condition" if is_posed else "a hypothesis", is_posed)


def is_supposed(placed: Placed) -> bool:
    step, setting, mood = placed.step, placed.setting, placed.mood
    if (setting.is_constraint or regions.is_assumption(step.region)) and not placed.chain.is_consequence:
        return mood is not Mood.CONCLUDING or setting.is_constraint
    is_named_at_end = not placed.is_last and placed.chain.signs[-1].force is Force.DEFINES_RIGHT
    if not setting.stance.is_sure or is_named_at_end or _reworks_a_row(placed):
        return False
    if placed.is_laid_down and mood is Mood.PLAIN and has_moment(as_printed(step.link.lhs)):
        return placed.is_lone and not any(map(placed.symbols.value_of, step.names.sides[0]))
    if mood in (Mood.DEFINING, Mood.TRYING, Mood.GLOSSING) and not setting.is_inline:
        is_normalised = mood is Mood.GLOSSING and is_unit(placed.chain.sides[-1])
        is_named = Signal.EQUATION in setting.signals and Signal.RESULT not in setting.signals
        is_hypothesis = placed.sign.text != "=" or is_normalised or is_named or _has_new_symbol(placed)
        return is_hypothesis and not step.has_derivative
    return mood.supposes


def _reworks_a_row(placed: Placed) -> bool:
    """Of the rows after "assume", one with no new symbol may be derived from those above."""
    chain = placed.chain
    known = frozenset().union(*(row.names.symbols for row in placed.setting.rows_above))
    is_plain = all(sign.text == "=" for sign in chain.signs) and not (chain.is_beside or chain.words)
    return is_plain and bool(known) and placed.step.names.symbols <= known


def _has_new_symbol(placed: Placed) -> bool:
    """On one side only, and first spoken of in this sentence: the L of "where LLᵀ = K"."""
    step, symbols = placed.step, placed.symbols
    left, right = step.names.sides
    unknown = (name for name in left ^ right if not symbols.value_of(name))
    return any(all(f.time > step.sentence_start for f in symbols.by_name[name][:1]) for name in unknown)
