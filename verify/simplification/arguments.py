"""What the functions that take a claim ask of it."""

from derive.language import Claim, LanguageError


def require_claim(claim: object) -> None:
    """They answer with nothing for a claim that could not be judged, which would hide a wrong call."""
    if not isinstance(claim, Claim):
        raise LanguageError(f"expected a Claim, not {type(claim).__name__}; write Claim(statement, given)")
