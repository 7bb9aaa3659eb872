"""Find discrimination in a table of decisions, and remove it with the fewest changes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dprevent.api.agents import agent_add, agent_list, agent_revoke, ledger
    from dprevent.api.anonymize import anonymize
    from dprevent.api.audit import audit
    from dprevent.api.clean import clean
    from dprevent.api.compare import compare
    from dprevent.api.decrypt import decrypt
    from dprevent.api.publish import publish
    from dprevent.api.recipient import keygen
    from dprevent.api.recipient import open as open
    from dprevent.api.release import release
    from dprevent.api.risk import risk
    from dprevent.api.serve import serve
    from dprevent.api.undo import undo
    from dprevent.errors import DpreventError
    from dprevent.results.audits import AuditResult
    from dprevent.results.privacy import AnonymizeResult, RiskResult
    from dprevent.results.repairs import CleanResult, CompareResult, UndoResult
    from dprevent.results.sharing import PublishResult

__version__ = "0.2.0"
__all__ = [  # without `open`, so that `import *` leaves Python's own alone
    "AnonymizeResult",
    "AuditResult",
    "CleanResult",
    "CompareResult",
    "DpreventError",
    "PublishResult",
    "RiskResult",
    "UndoResult",
    "agent_add",
    "agent_list",
    "agent_revoke",
    "anonymize",
    "audit",
    "clean",
    "compare",
    "decrypt",
    "keygen",
    "ledger",
    "publish",
    "release",
    "risk",
    "serve",
    "undo",
]
_HOMES = {  # of what has no module of its own in `api`
    "api.agents": ["agent_add", "agent_list", "agent_revoke", "ledger"],
    "api.recipient": ["keygen", "open"],
    "errors": ["DpreventError"],
    "results.privacy": ["AnonymizeResult", "RiskResult"],
    "results.audits": ["AuditResult"],
    "results.repairs": ["CleanResult", "CompareResult", "UndoResult"],
    "results.sharing": ["PublishResult"],
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `dprevent --help` loads no engine."""
    if name not in (*__all__, "open"):
        raise AttributeError(f"module 'dprevent' has no attribute {name!r}")
    home = next((home for home, names in _HOMES.items() if name in names), f"api.{name}")
    return getattr(import_module(f"dprevent.{home}"), name)


def __dir__() -> list[str]:
    return __all__
