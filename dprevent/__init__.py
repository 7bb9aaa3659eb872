"""Find discrimination in a table of decisions, and remove it with the fewest changes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dprevent.api.anonymize import anonymize
    from dprevent.api.audit import audit
    from dprevent.api.clean import clean
    from dprevent.api.compare import compare
    from dprevent.api.risk import risk
    from dprevent.api.undo import undo
    from dprevent.errors import DpreventError
    from dprevent.model.privacy_results import AnonymizeResult, RiskResult
    from dprevent.model.results import AuditResult, CleanResult, CompareResult, UndoResult

__version__ = "0.1.0"
_HOMES = {
    "errors": ["DpreventError"],
    "model.results": ["AuditResult", "CleanResult", "CompareResult", "UndoResult"],
    "model.privacy_results": ["AnonymizeResult", "RiskResult"],
}
__all__ = [
    "AnonymizeResult",
    "AuditResult",
    "CleanResult",
    "CompareResult",
    "DpreventError",
    "RiskResult",
    "UndoResult",
    "anonymize",
    "audit",
    "clean",
    "compare",
    "risk",
    "undo",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `dprevent --help` loads no engine."""
    if name not in __all__:
        raise AttributeError(f"module 'dprevent' has no attribute {name!r}")
    home = next((home for home, names in _HOMES.items() if name in names), f"api.{name}")
    return getattr(import_module(f"dprevent.{home}"), name)


def __dir__() -> list[str]:
    return __all__
