"""The error of a wrong call."""


class UsageError(ValueError):
    """An option, a setting or a name makes no sense. The command prints the message and exits with 2."""
