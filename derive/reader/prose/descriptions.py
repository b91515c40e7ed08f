"""Phrases that describe symbols: "a symmetric n×n matrix A", "x and z are independent with mean 0"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product, takewhile

from derive.reader.prose import function_classes
from derive.reader.prose.hypotheses import JOINT, MEMBERS, Hypothesis
from derive.reader.prose.lexicon import WORDS, Tag, Word
from derive.reader.prose.pieces import Formula, Piece, Tokens, has_tag, says
from derive.reader.tokens import spell

_ATTRIBUTES = (Tag.ARTICLE, Tag.FILLER, Tag.QUALITY, Tag.NOUN, Tag.MEASURE, Tag.SLICES, Tag.UNKNOWN)
_OF_A_SUBJECT = (Tag.COPULA, Tag.QUALITY, Tag.ARTICLE, Tag.UNKNOWN)  # after a formula
_IN_SIGNS = {
    "centred": r"\mathbb{{E}}[{0}] = 0",
    "standard normal": r"{0} \sim \mathcal{{N}}(0, I)",
    "orthonormal": r"({0})^\top ({0}) = I",
    "mean": r"\mathbb{{E}}[{0}] = {1}",
    "variance": r"\operatorname{{Var}}[{0}] = {1}",
    "second moment": r"\mathbb{{E}}[{0}^2] = {1}",
    "rank": r"\operatorname{{rank}}({0}) = {1}",
    "values in": r"{0} \in {1}",
    "size": r"{0} \in \mathbb{{R}}^{{{1}}}",
}
_IMPLIED = {"orthogonal projection": ("symmetric", "idempotent"), "normal": ("random",)}
_KINDS = ("fixed", "complex", "square")  # properties that the language has no statement for
_PAIRWISE = "pairwise independent"
_MOMENTS = ("mean", "variance", "standard deviation", "second moment")
_PROBABILISTIC = (
    *JOINT[:2],
    "covariance",
    "i.i.d.",
    "centred",
    *_MOMENTS,
    "normal",
    "standard normal",
    _PAIRWISE,
)
_OF_MOMENTS = ("finite", "known", "unknown", "common", "true", "population", "nonzero", "positive")
_OF_SCALARS = ("positive", "negative", "nonnegative")
_WHOLE = {"integer": r"\mathbb{Z}", "natural number": r"\mathbb{N}"}
_COUNT = re.compile(r"[a-hk-zA-Z]|\\(ell|tau|nu)|[a-zA-Z]_\{?\d\}?")
_ORDER = re.compile(r"[<>]|\\[lg]eq?(?:slant)?(?![a-z])")
_MATRIX = re.compile(r"[A-Z]|\\(math|bold|bm)")
_INDEXED = re.compile(r"(.+)_\{?[ijknt]\}?")


@dataclass
class Description:
    """What one phrase says about some symbols."""

    subjects: list[Tokens]
    formulas: list[Formula]  # in which the subjects stand
    sure: list[Hypothesis] = field(default_factory=list)  # all words around these are known
    guessed: list[Hypothesis] = field(default_factory=list)
    kinds: list[str] = field(default_factory=list)  # "matrix", "random", "fixed"
    unread: list[str] = field(default_factory=list)  # unknown words before the subject: "the design X"
    unread_predicate: list[str] = field(default_factory=list)  # and after it: "X is sparse"
    unread_verb: list[str] = field(default_factory=list)  # an unknown word right after it: "A implies B"
    introduces: bool = False  # True for "A is the ...", False for "A is symmetric"
    is_probabilistic: bool = False  # so that "given Z" or "under P" would change its meaning


@dataclass
class _Trait:
    meaning: str
    is_sure: bool
    value: str = ""  # of a measure
    which: str = ""
    others: tuple[str, ...] = ()  # the values for the further subjects: "with means μ and ν"

    def values(self, count: int) -> tuple[str, ...]:
        """One for each of so many subjects, or none if the counts differ."""
        listed = (self.value, *self.others)
        return listed * count if not self.others else listed * (len(listed) == count)


class Phrases:
    """Parses one clause into descriptions. `skipped` has the pieces that belong to none."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self.descriptions: list[Description] = []
        self.skipped: list[Piece] = []
        self._pieces, self._at = pieces, 0
        while self._at < len(pieces):
            start = self._at
            if not self._phrase():
                self._at = max(self._at, start + 1)
                self.skipped += pieces[start : self._at]

    def _peek(self, ahead: int = 0) -> Piece | None:
        at = self._at + ahead
        return self._pieces[at] if 0 <= at < len(self._pieces) else None

    def _size_here(self) -> tuple[str, int]:
        """The size in "n×d", "n-by-d" or "n-dimensional", and the number of its pieces."""
        first, second, third = self._peek(), self._peek(1), self._peek(2)
        if not isinstance(first, Formula) or first.is_relation:
            return "", 0
        if first.size:
            return first.size, 1
        if says(second, "by") and isinstance(third, Formula) and len(first.tokens) + len(third.tokens) < 8:
            return rf"{spell(first.tokens)} \times {spell(third.tokens)}", 3
        is_length = says(second, "dimensional") or (says(second, "vector") and len(first.tokens) == 1)
        return (spell(first.tokens), 1) if is_length else ("", 0)

    def _is_subject(self) -> bool:
        piece = self._peek()
        return isinstance(piece, Formula) and bool(piece.subjects) and not self._size_here()[0]

    def _phrase(self) -> bool:
        """Parse attributes, subjects, and then predicates. Returns whether there was a subject."""
        before, which = self._peek(-1), ""
        is_object = has_tag(before, Tag.PREPOSITION, Tag.OPENER)  # "the inverse of A is symmetric"
        if says(before, "of") and isinstance(slices := self._peek(-2), Word) and slices.tag is Tag.SLICES:
            is_object, which = False, slices.meaning
        attributes, traits = self._attributes(takes_values=False)
        if not self._is_subject():
            return False
        is_singular = any(says(word, "a", "an", "matrix", "vector", "scalar") for word in attributes)
        formulas = self._subjects(
            is_singular=is_singular, are_whole=any(w.meaning in _WHOLE for w in attributes)
        )
        found = Description([subject for formula in formulas for subject in formula.subjects], formulas)
        # As in "unlike A, B is symmetric", and in "μ ∈ ℝᵈ and Σ ∈ ℝᵈˣᵈ positive definite".
        is_matrix = [any(token.text == r"\times" for token in formula.tokens) for formula in formulas]
        is_of_matrix = has_tag(self._peek(), Tag.QUALITY) and is_matrix[-1] and not any(is_matrix[:-1])
        if (says(self._peek(), "is", "has") or (is_of_matrix and formulas[0].sign)) and formulas[1:]:
            found = Description(formulas[-1].subjects, formulas[-1:])
        found.unread = [word.text for word in attributes if word.tag is Tag.UNKNOWN]
        self.descriptions.append(found)
        if isinstance(verb := self._peek(), Word) and not formulas[-1].is_relation:
            found.unread_verb = [verb.text] * (verb.tag is Tag.UNKNOWN or verb.text == "implies")
        # In "a law with mean μ and variance σ²" the variance is not that of μ.
        is_value = any(word.meaning in _MOMENTS for word in attributes[-1:]) and says(verb, "and", ",")
        while (
            not is_value and "..." not in found.unread_predicate and (more := self._predicate(found, which))
        ):
            if "whose" in found.unread_predicate[:-1]:  # "whose logarithm is normal"
                more = [trait for trait in more if trait.meaning not in _PROBABILISTIC]
            for trait in more:
                trait.is_sure &= not is_object
            traits += more
            is_object |= bool(found.unread_predicate)  # what follows may be said of an unknown noun
        is_named = len(attributes) == 2 and says(attributes[0], "the") and not found.unread_predicate
        if is_named and {"random", "variable"} <= {trait.meaning for trait in traits if trait.is_sure}:
            found.unread = []  # in "the losses ℓᵢ are random variables with …" the noun is only a name
        _apply(traits, found)
        if found.is_probabilistic or "random" in found.kinds:
            found.unread_predicate += self._unread_moment()
        return True

    def _unread_moment(self) -> list[str]:
        """The words with which a description goes on unread, if they name a moment: "and mean at most μ"."""
        words = [*takewhile(lambda piece: isinstance(piece, Word), self._pieces[self._at :])]
        has_value = isinstance(self._peek(len(words)), Formula) and says(self._peek(), "and", "with", ",")
        is_moment = any(isinstance(word, Word) and word.meaning in _MOMENTS for word in words[:4])
        return ["..."] * (has_value and is_moment)

    def _moment_here(self) -> tuple[_Trait, int] | None:
        """A moment with its value, and the number of its pieces: "finite variance σ² > 0"."""
        ahead = 0
        while isinstance(word := self._peek(ahead), Word) and (word.meaning or word.text) in _OF_MOMENTS:
            ahead += 1
        if says(word, "unit") and says(self._peek(ahead + 1), "variance"):
            return _Trait("variance", self._is_plain(ahead + 2), "1"), ahead + 2
        if not isinstance(word, Word) or not isinstance(value := self._peek(ahead + 1), Formula):
            return None
        meaning = WORDS.get(word.text.removeprefix("finite ").removesuffix("s"), word).meaning
        is_bounded = value.sign in ("", "<", ">", r"\ge", r"\geq", r"\in") and bool(value.subjects)
        if meaning not in _MOMENTS or not is_bounded or value.is_display or value.size:
            return None
        values, end = self._values_from(ahead + 1)
        if meaning == "standard deviation":
            meaning = "variance"
            values = [f"{each}^2" if re.fullmatch(r"\\?\w+", each) else f"({each})^2" for each in values]
        is_pair = len(self.descriptions[-1].subjects) == 2 and not values[1:]
        if word.text == "covariance" and is_pair and not _MATRIX.search(values[0]):
            meaning = "covariance"
        is_sure = self._is_plain(end) or says(self._peek(end), "respectively")
        return _Trait(meaning, is_sure, values[0], others=tuple(values[1:])), end

    def _values_from(self, start: int) -> tuple[list[str], int]:
        """One value for each subject, as in "μ and ν", or else only the first. Also where they end."""
        found: list[list[str]] = []
        ends, at = [], start
        while isinstance(value := self._peek(at), Formula) and not value.is_display:
            if found and value.is_relation:
                break
            found.append([*map(spell, value.subjects)])
            ends.append(at := at + 1)
            at += says(self._peek(at), ",")
            at += has_tag(self._peek(at), Tag.AND)
            if at == ends[-1] or sum(map(len, found)) >= len(self.descriptions[-1].subjects):
                break
        values = [each for own in found for each in own]
        is_subject = has_tag(self._peek(ends[-1]), Tag.COPULA)
        return (found[0], ends[0]) if is_subject else (values, ends[-1])

    def _subjects(self, *, is_singular: bool, are_whole: bool) -> list[Formula]:
        found: list[Formula] = []
        while isinstance(formula := self._peek(), Formula):
            found.append(formula)
            self._at += 1
            gap = says(self._peek(), ",") + has_tag(self._peek(says(self._peek(), ",")), Tag.AND)
            following = self._peek(gap)
            is_list = isinstance(following, Formula) and not (following.is_display or following.size)
            if are_whole and isinstance(following, Formula) and following.sign == r"\in":
                break  # "positive integers m, n and x ∈ ℝ"
            # In "AB = BA and C is symmetric" the predicate is not about AB.
            if not (gap and is_list) or is_singular or formula.sign not in ("", r"\in") or formula.is_display:
                break
            self._at += gap
        return found

    def _attributes(self, *, takes_values: bool) -> tuple[list[Word], list[_Trait]]:
        """A run of articles, adjectives, sizes and nouns. After a subject, "mean μ" is one too."""
        words: list[Word] = []
        traits: list[_Trait] = []
        while True:
            piece, following = self._peek(), self._peek(1)
            size, length = self._size_here()
            if size:
                traits.append(_Trait("size", True, size))
                self._at += length
                continue
            if takes_values and all(w.tag is Tag.ARTICLE for w in words) and (moment := self._moment_here()):
                self._at += moment[1]
                return words, [*traits, moment[0]]
            if has_tag(piece, Tag.AND) or says(piece, ","):
                if not (has_tag(self._peek(-1), Tag.QUALITY) and has_tag(following, Tag.QUALITY, Tag.AND)):
                    return words, traits
            elif not (isinstance(piece, Word) and piece.tag in _ATTRIBUTES):
                return words, traits
            elif (
                takes_values
                and all(word.tag is Tag.ARTICLE for word in words)
                and _is_measure(piece)
                and piece.meaning not in _MOMENTS[2:]
                and isinstance(following, Formula)
            ):
                value = "" if following.is_relation else following.size or spell(following.tokens)
                meaning = "variance" if piece.tag is Tag.NOUN else piece.meaning
                traits += [_Trait(meaning, self._is_plain(2), value)] if value else []
                self._at += 2 if value else 1
                return words, traits
            else:
                words.append(piece)
                traits += self._traits_of(piece)
            self._at += 1

    def _is_plain(self, length: int = 1) -> bool:
        """Whether no neighbour changes this word's meaning, as in "block diagonal" or "positive part"."""
        before, after = self._peek(-1), self._peek(length)
        goes_on = says(after, "of", "in") and has_tag(self._peek(length + 1), Tag.MEASURE, Tag.QUALITY)
        is_changed = has_tag(after, Tag.UNKNOWN, Tag.SLICES, Tag.PREPOSITION) and not goes_on
        return not (has_tag(before, Tag.UNKNOWN) or is_changed)

    def _traits_of(self, word: Word) -> list[_Trait]:
        if word.tag is Tag.QUALITY and function_classes.is_quality(word.meaning):
            return [_Trait(word.meaning, True, others=word.operands)]  # its neighbours have been looked at
        if word.tag is Tag.QUALITY:
            after = self._peek(1)
            if isinstance(after, Word) and after.tag is Tag.SLICES:  # "orthonormal columns"
                return [_Trait(word.meaning, not has_tag(self._peek(-1), Tag.UNKNOWN), which=after.meaning)]
            if word.meaning == "independent" and says(after, "of") and isinstance(self._peek(2), Formula):
                return []
            return [_Trait(word.meaning, self._is_plain())]
        return [_Trait(word.meaning, not has_tag(self._peek(1), Tag.UNKNOWN))] if word.tag is Tag.NOUN else []

    def _predicate(self, found: Description, which: str) -> list[_Trait]:
        """The traits that "is ...", "with ..." or "and ..." adds. Empty at the end of the description."""
        start = self._at
        while says(self._peek(), ",", "which", "that", "and", "also", "both", "to"):
            self._at += 1
        is_joined = self._at > start
        verb = self._peek()
        has_copula = has_tag(verb, Tag.COPULA) or says(verb, "denote")
        is_linked = has_copula or says(verb, "with", "having", "of")
        self._at += is_linked
        if has_copula and (special := self._special_predicate(found, which)):
            return special
        if (has_copula or not is_linked) and not which and self._is_independent_of(found):
            return [_Trait("", False)]
        if says(verb, "has", "have", "with") and self._has_slices(found):
            return [_Trait("", False)]
        first = self._peek()
        words, traits = self._attributes(takes_values=not says(verb, "is", "are", "be"))
        is_apposition = self._is_subject() and not any(trait.value for trait in traits)
        is_unknown = has_tag(first, Tag.UNKNOWN) and bool(words)
        is_vague = is_unknown or not traits or (is_joined and has_tag(first, Tag.ARTICLE))
        is_other = says(verb, "with", "having") and any(
            w.tag is Tag.NOUN and not _is_measure(w) for w in words
        )
        if not has_copula and (is_apposition or is_vague or is_other):  # "H, with noise of variance R"
            self._at = start
            return []
        found.unread_predicate += [w.text for w in words if w.tag in (Tag.UNKNOWN, Tag.MEASURE)]
        if says(verb, "is", "are", "be", "denote", "denotes", "represents"):
            found.introduces |= has_tag(first, Tag.ARTICLE)
            if has_tag(first, Tag.ARTICLE) or not words:
                self._value(found)
        if has_copula and has_tag(self._peek(), Tag.PREPOSITION, Tag.OPENER) and not traits:
            found.unread_predicate.append("...")
        for trait in traits:
            trait.which = trait.which or which
        return traits or [_Trait("", False)]

    def _has_slices(self, found: Description) -> bool:
        """Parse the "rows x_iᵀ" of "X has rows x_iᵀ"."""
        skip = int(says(self._peek(), "the"))
        word, slices = self._peek(skip), self._peek(skip + 1)
        if not (says(word, "rows", "columns") and isinstance(word, Word) and isinstance(slices, Formula)):
            return False
        if (
            found.subjects[1:]
            or len(slices.subjects) != 1
            or not re.search(r"_\{?[ijn]", spell(slices.subjects[0]))
        ):
            return False
        found.sure.append(Hypothesis(word.meaning, tuple(slices.subjects), other=found.subjects[0]))
        self._at += skip + (1 if slices.is_relation else 2)
        return True

    def _is_independent_of(self, found: Description) -> bool:
        """Parse "independent of X and Y", which says nothing of how the subjects depend on each other."""
        skip = int(says(self._peek(), "each", "all", "both"))
        head, second, third = (self._peek(skip + ahead) for ahead in range(3))
        is_said = isinstance(head, Word) and head.tag is Tag.QUALITY and head.meaning == "independent"
        if not (is_said and says(second, "of", "from") and isinstance(third, Formula)) or third.is_relation:
            return False
        self._at += skip + 3
        others, last = third.subjects, self._peek(1)
        is_more = has_tag(self._peek(), Tag.AND) and isinstance(last, Formula) and not last.is_relation
        if is_more and isinstance(last, Formula) and not has_tag(self._peek(2), *_OF_A_SUBJECT):
            others += last.subjects
            self._at += 2
        # These are guesses, as the words may also mean "constant in".
        found.guessed += (Hypothesis("independent", pair) for pair in product(found.subjects, others))
        if found.subjects[1:] or others[1:]:
            found.unread_predicate.append("independent of")  # of them together, which is more
        return True

    def _value(self, found: Description) -> None:
        """Guess the equation H = XX⁺ from "H is the matrix XX⁺"."""
        value = self._peek()
        if isinstance(value, Formula) and not value.is_relation and len(found.subjects) == 1:
            found.guessed.append(Hypothesis.of(f"{spell(found.subjects[0])} = {spell(value.tokens)}"))
            found.unread_predicate.append("...")
            self._at += 1

    def _special_predicate(self, found: Description, which: str) -> list[_Trait]:
        """Parse a predicate with an object: "are the rows of X", "is independent of z"."""
        skip = int(says(self._peek(), "the"))
        head, second, third = (self._peek(skip + ahead) for ahead in range(3))
        subjects = tuple(found.subjects)
        is_short = says(second, "measurable")  # "is F-measurable"
        if is_short or (says(head, "measurable") and says(second, "with respect to", "w.r.t.")):
            if not isinstance(field := head if is_short else third, Formula) or field.is_relation or which:
                return []
            found.sure.append(Hypothesis("measurable", subjects, other=field.tokens))
            self._at += skip + 3 - is_short
            return [_Trait("", False)]
        if not isinstance(head, Word):
            return []
        if head.meaning == "i.i.d." and isinstance(law := self._peek(skip + 1 + says(second, ",")), Formula):
            tokens = law.tokens[law.tokens[0].text == r"\sim" :]
            found.sure.append(Hypothesis("i.i.d.", subjects, which, tokens))
            self._at += skip + 2 + says(second, ",")
        elif not (says(second, "of", "from") and isinstance(third, Formula)) or third.is_relation or which:
            return []
        elif head.meaning in ("rows", "columns") and len(subjects) == 1:
            found.sure.append(Hypothesis(head.meaning, subjects, other=third.tokens))
            self._at += skip + 3
        else:
            return []
        return [_Trait("", False)]


def _is_measure(word: Word) -> bool:
    return word.tag is Tag.MEASURE or word.meaning == "covariance matrix"


def _apply(traits: Sequence[_Trait], found: Description) -> None:
    meanings = {trait.meaning: trait for trait in traits}
    found.is_probabilistic = not meanings.keys().isdisjoint(_PROBABILISTIC)
    is_array = not meanings.keys().isdisjoint(("matrix", "vector", "covariance matrix", "size"))
    for trait in traits:
        if trait.meaning in ("matrix", "vector", "noise", "random", "normal", *_KINDS) or (
            trait.meaning in ("scalar", "integer", "covariance matrix", "event") and trait.is_sure
        ):
            found.kinds.append(trait.meaning)
        hypotheses = list(_hypotheses(trait, found.subjects))
        if trait.meaning in _WHOLE and meanings.keys().isdisjoint(("random", "variable")) and not is_array:
            hypotheses = [Hypothesis.of(rf"{name} \in {_WHOLE[trait.meaning]}") for name in _counts(found)]
        is_of_scalars = trait.meaning in (*_OF_SCALARS, "second moment")
        if (is_array and is_of_scalars) or (trait.meaning == "commuting" and not hypotheses):
            found.unread.append(trait.meaning)
        elif trait.is_sure and trait.meaning != "covariance matrix":
            found.sure += hypotheses
        else:
            found.guessed += hypotheses
            found.unread += [trait.meaning] if hypotheses else []
    if not is_array and all(word in meanings and not meanings[word].which for word in ("random", "variable")):
        found.sure[:0] = (Hypothesis("random variable", (subject,)) for subject in found.subjects)
        found.unread_predicate += (word for word in ("symmetric", *_WHOLE) if word in meanings)  # of its law
    mean, variance = meanings.get("mean") or meanings.get("centred"), meanings.get("variance")
    if (law := meanings.get("normal")) and mean and variance:
        count = len(found.subjects)
        is_sure = law.is_sure and mean.is_sure and variance.is_sure and not law.which
        (found.sure if is_sure else found.guessed).extend(
            Hypothesis.of(rf"{spell(subject)} \sim \mathcal{{N}}({centre or 0}, {spread})")
            for subject, centre, spread in zip(
                found.subjects, mean.values(count), variance.values(count), strict=False
            )
        )
    elif law:
        found.unread_predicate.append("normal")


def _counts(found: Description) -> list[str]:
    """The subjects that are plain letters, and no usual index. In "integers n ≥ d ≥ 1" both are meant."""
    chains = (_ORDER.split(spell(formula.tokens)) for formula in found.formulas)
    names = [*map(spell, found.subjects), *(side for sides in chains if sides[2:] for side in sides)]
    return [name for name in dict.fromkeys(map(str.strip, names)) if _COUNT.fullmatch(name)]


def _hypotheses(trait: _Trait, subjects: Sequence[Tokens]) -> Iterator[Hypothesis]:
    meaning, which = trait.meaning, trait.which
    spelled = list(map(spell, subjects))
    if function_classes.is_quality(meaning) and not which:
        yield from function_classes.hypotheses(meaning, trait.others, subjects)
    elif which and meaning == "orthonormal":
        product = r"{0}^\top {0} = I" if which == "columns" else r"{0} {0}^\top = I"
        yield from (Hypothesis.of(product.format(each)) for each in spelled)
    elif which or meaning == "i.i.d.":
        yield from [Hypothesis(meaning, tuple(subjects), which)] if meaning else []
    elif meaning == "orthonormal" and len(spelled) == 1 and (member := _INDEXED.fullmatch(spelled[0])):
        yield Hypothesis.of(rf"{member[1]}_i^\top {member[1]}_j = \delta_{{ij}}")
    elif meaning in _IN_SIGNS:
        values = trait.values(len(spelled))
        yield from (
            Hypothesis.of(_IN_SIGNS[meaning].format(*each)) for each in zip(spelled, values, strict=False)
        )
    elif meaning == "covariance":
        yield Hypothesis.of(rf"\operatorname{{Cov}}({', '.join(spelled)}) = {trait.value}")
    elif meaning == "commuting":
        yield from (Hypothesis.of(f"{a} {b} = {b} {a}") for a, b in combinations(spelled, 2))
    elif meaning == "scalar":
        yield from (Hypothesis.of(rf"{each} \in \mathbb{{R}}") for each in spelled)
    elif meaning == "covariance matrix":
        yield from (Hypothesis("positive semidefinite", (subject,)) for subject in subjects)
    elif meaning == _PAIRWISE and len(spelled) == 1:
        yield Hypothesis("uncorrelated", tuple(subjects), MEMBERS)
    elif meaning == _PAIRWISE:
        yield from (Hypothesis("independent", pair) for pair in combinations(subjects, 2))
    elif meaning in JOINT[:2] and len(spelled) == 1 and _INDEXED.fullmatch(spelled[0]):
        yield Hypothesis(meaning, tuple(subjects), MEMBERS)  # "the ε_i are uncorrelated"
    elif meaning in (*JOINT, "disjoint"):
        yield Hypothesis(meaning, tuple(subjects))
    elif meaning not in ("", "matrix", "vector", "variable", "noise", *_WHOLE, *_KINDS):
        for quality in _IMPLIED.get(meaning, (meaning,)):
            yield from (Hypothesis(quality, (subject,)) for subject in subjects)
