"""A hypothesis as the grammar finds it, ready to be entered in the symbol table."""

from typing import NamedTuple

from derive.language import FUNCTION_CLASSES
from derive.reader.prose.pieces import Tokens
from derive.reader.tokens import spell, tokenize

IN_SIGNS = "in signs"
MEMBERS = "members"  # as `which`, for what is said of the xᵢ of a sample together
JOINT = ("independent", "uncorrelated", "orthogonal")  # these can be said of several subjects together


class Hypothesis(NamedTuple):
    """`form` is a property such as "symmetric", `IN_SIGNS` for a formula, or "rows" or "columns"."""

    form: str
    subjects: tuple[Tokens, ...]
    which: str = ""  # it is said of the "rows", "columns" or "entries" of the subjects
    other: Tokens = ()  # the law of what is i.i.d., or the matrix that is sliced

    @classmethod
    def of(cls, formula: str) -> "Hypothesis":
        return cls(IN_SIGNS, (tuple(tokenize(formula)),))

    @property
    def text(self) -> str:
        """The hypothesis as the text of a `verify:` comment."""
        subjects = ", ".join(map(spell, self.subjects))
        if self.form == IN_SIGNS:
            return subjects
        if self.form in ("rows", "columns"):
            return f"{subjects} are the {self.form} of {spell(self.other)}"
        if self.form == "listed":
            return f"the {spell(self.subjects[0])} are listed up to {spell(self.subjects[-1])}"
        if self.form == "measurable":
            return f"{subjects} is measurable with respect to {spell(self.other)}"
        if self.form == "minimiser":
            return f"{subjects} is a minimiser of {spell(self.other)}"
        if self.form == "subgradient":
            return f"{subjects} is a subgradient of {spell(self.other).replace(', ', ' at ', 1)}"
        if FUNCTION_CLASSES.get(self.form):
            return f"{subjects} is {spell(self.other)}-{self.form}"
        if self.form in ("event", "random variable"):
            return f"{subjects} is {'an' if self.form == 'event' else 'a'} {self.form}"
        is_plural = self.which or self.subjects[1:] or self.form == "i.i.d."
        verb = "has" if self.form.startswith("full") else "are" if is_plural else "is"
        whose = "the " if self.which == MEMBERS else f"{self.which} of " if self.which else ""
        return f"{whose}{subjects} {verb} {self.form} {spell(self.other)}".strip()
