"""Find discrimination in a table of decisions, trace it to its causes, and undo them."""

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
    from dprevent.errors import (
        DpreventError,
        EngineError,
        LimitError,
        OptionError,
        RefusedError,
        StoreError,
        TableError,
        WriteError,
    )
    from dprevent.results.amounts import AmountResult
    from dprevent.results.audits import AuditResult, Coverage, Finding, GroupSummary, Proxy
    from dprevent.results.base import Result
    from dprevent.results.causes import Adjusted, Cause, Through
    from dprevent.results.errors import ErrorsResult, GroupErrors, RateRatio
    from dprevent.results.impact import ImpactLine, Pooled, Stratum
    from dprevent.results.privacy import AnonymizeResult, RiskResult
    from dprevent.results.repairs import (
        CauseOutcome,
        Choice,
        CleanResult,
        CompareResult,
        Created,
        Quality,
        UndoResult,
        ValueChange,
    )
    from dprevent.results.sharing import (
        AgentResult,
        AgentsResult,
        FileResult,
        KeyResult,
        LedgerResult,
        PublishResult,
    )

__version__ = "0.3.0"
__all__ = [  # without `open`, so that `import *` leaves Python's own alone
    "Adjusted",
    "AgentResult",
    "AgentsResult",
    "AmountResult",
    "AnonymizeResult",
    "AuditResult",
    "Cause",
    "CauseOutcome",
    "Choice",
    "CleanResult",
    "CompareResult",
    "Coverage",
    "Created",
    "DpreventError",
    "EngineError",
    "ErrorsResult",
    "FileResult",
    "Finding",
    "GroupErrors",
    "GroupSummary",
    "ImpactLine",
    "KeyResult",
    "LedgerResult",
    "LimitError",
    "OptionError",
    "Pooled",
    "Proxy",
    "PublishResult",
    "Quality",
    "RateRatio",
    "RefusedError",
    "Result",
    "RiskResult",
    "StoreError",
    "Stratum",
    "TableError",
    "Through",
    "UndoResult",
    "ValueChange",
    "WriteError",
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
_TYPE_MODULES = (
    "errors",
    "results.audits",
    "results.amounts",
    "results.causes",
    "results.errors",
    "results.impact",
    "results.repairs",
    "results.privacy",
    "results.sharing",
)
_CALL_MODULES = {  # of the calls that have no module of their own in `api`
    **dict.fromkeys(("agent_add", "agent_list", "agent_revoke", "ledger"), "agents"),
    **dict.fromkeys(("keygen", "open"), "recipient"),
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `dprevent --help` loads no engine."""
    if name not in (*__all__, "open"):
        raise AttributeError(f"module 'dprevent' has no attribute {name!r}")
    homes = _TYPE_MODULES if name[0].isupper() else [f"api.{_CALL_MODULES.get(name, name)}"]
    modules = (import_module(f"dprevent.{home}") for home in homes)
    return next(getattr(module, name) for module in modules if hasattr(module, name))


def __dir__() -> list[str]:
    return __all__
