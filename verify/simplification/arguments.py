"""The check on the argument of `fill`, `needs` and `repairs`."""

from derive.language import Claim, LanguageError


def require_claim(claim: object) -> None:
    """Without it, a wrong argument would be judged `unchecked`, and the caller would just get no result."""
    if not isinstance(claim, Claim):
        raise LanguageError(f"expected a Claim, not {type(claim).__name__}; write Claim(statement, given)")
