"""What can be wrong with something that a user wrote."""


class LanguageError(ValueError):
    """The expression or statement cannot be accepted as it stands.

    >>> from derive import scalar
    >>> scalar("")
    Traceback (most recent call last):
    derive.language.errors.LanguageError: a name is a letter, a word or LaTeX, unlike ''
    """


class ShapeError(LanguageError):
    """The shapes of the parts do not fit, so the whole has no meaning.

    >>> from derive import matrix, tr
    >>> tr(matrix("X", 3, 2))
    Traceback (most recent call last):
    derive.language.errors.ShapeError: a trace needs a square matrix, not 3×2
    """


class Unsupported(LanguageError):
    """It may have a meaning, but not one that this language can express."""


class TooLarge(Unsupported):
    """It is past a stated limit of size or nesting."""
