"""Find discrimination in a table of decisions, and remove it with the fewest changes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dprevent.api.audit import audit
    from dprevent.api.clean import clean
    from dprevent.api.compare import compare
    from dprevent.api.undo import undo
    from dprevent.errors import DpreventError
    from dprevent.model.results import AuditResult, CleanResult, CompareResult, UndoResult

__version__ = "0.1.0"
__all__ = [
    "AuditResult",
    "CleanResult",
    "CompareResult",
    "DpreventError",
    "UndoResult",
    "audit",
    "clean",
    "compare",
    "undo",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `dprevent --help` loads no engine."""
    if name not in __all__:
        raise AttributeError(f"module 'dprevent' has no attribute {name!r}")
    if name.endswith("Error"):
        home = "errors"
    elif name.endswith("Result"):
        home = "model.results"
    else:
        home = f"api.{name}"
    return getattr(import_module(f"dprevent.{home}"), name)


def __dir__() -> list[str]:
    return __all__
