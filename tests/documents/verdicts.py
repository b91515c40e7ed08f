"""A letter for each step of a text, so that a row of a table can show a whole passage."""

from verify.checking.documents import check_document

LETTERS = {
    "proved": "+",
    "tested": "t",
    "follows": "f",
    "suspect": "s",
    "refuted": "x",
    "ill-formed": "!",
    "unchecked": "?",
    "assumed": "a",
}
GIVEN = (
    r"X \in \mathbb{R}^{n \times d}",
    r"\operatorname{rank}(X) = d",
    r"x, y \in \mathbb{R}^n",
    r"w \in \mathbb{R}^d",
    r"A, B \in \mathbb{R}^{n \times n}",
    r"a, b \in \mathbb{R}",
)
OLS = "(X^T X)^{-1} X^T y"
SQUARE = r"\[ (A + B)^2 = A^2 + 2AB + B^2 \]"  # it needs AB = BA


def report(text, given=GIVEN, **options):
    comments = "".join(f"% verify: {statement}\n" for statement in given)
    return check_document("notes.tex", text=comments + text, **options)


def verdicts(text, given=GIVEN, **options):
    return "".join(LETTERS[step.verdict] for step in report(text, given, **options).steps)


def unannotated(text):
    return verdicts(text, given=())
