"""What can be wrong with something that a user wrote."""


class LanguageError(ValueError):
    """The expression or statement cannot be accepted as it stands."""


class ShapeError(LanguageError):
    """The shapes of the parts do not fit, so the whole has no meaning."""


class Unsupported(LanguageError):
    """It may have a meaning, but not one that this language can express."""


class TooLarge(Unsupported):
    """It is past a stated limit of size or nesting."""
