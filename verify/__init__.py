"""Check derivations: prove each step for all dimensions, or refute it with a small exact counterexample."""

from importlib import import_module

TYPE_CHECKING = False  # not from `typing`: the command cannot catch Ctrl-C until this module has loaded

if TYPE_CHECKING:
    from derive.session import Cancelled, Session
    from verify.api import Result, check, check_path
    from verify.findings import Finding
    from verify.implementations import assert_implements
    from verify.judge import Verdict

__version__ = "0.1.0"
__all__ = ["Cancelled", "Finding", "Result", "Session", "Verdict", "assert_implements", "check", "check_path"]

# Each name is loaded on first use, so that `verify --help` and the pytest plugin do not import SymPy.
_HOMES = {
    "Cancelled": "derive.session",
    "Finding": "verify.findings",
    "Result": "verify.api",
    "Session": "derive.session",
    "Verdict": "verify.judge",
    "assert_implements": "verify.implementations",
    "check": "verify.api",
    "check_path": "verify.api",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'verify' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
