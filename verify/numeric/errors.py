"""Why one example may give no answer. The search then moves on to the next."""


class NoAnswer(ArithmeticError):
    """The term has no value here that we can vouch for."""


class Undefined(NoAnswer):
    """An inverse, root, logarithm or derivative does not exist at this example."""


class Inexact(NoAnswer):
    """The operation needs an exact value, or a kind of law, that this example does not have."""


class NeedsSampling(NoAnswer):
    """No finite sum gives this expectation."""


class NoSolution(NoAnswer):
    """The values drawn so far cannot be completed to an example."""


class OverBudget(NoAnswer):
    """The example would take too much work."""


class Divergent(ArithmeticError):
    """A limit is infinite. Unlike the others, this must not be passed over."""

    def __init__(self, limit: object, is_positive: bool) -> None:
        super().__init__("a limit is infinite in some example")
        self.limit, self.is_positive = limit, is_positive
