"""`dprevent.agent_add`, `agent_list`, `agent_revoke` and `ledger`."""

from typing import Any

from dprevent.api.python_call import python_call
from dprevent.options.gather import gather, required
from dprevent.options.sharing import AgentOptions, LedgerOptions, RevokeOptions, StoreOptions
from dprevent.results.sharing import AgentResult, AgentsResult, LedgerResult
from dprevent.sharing import register
from dprevent.sharing.sealing import checked_public_key
from dprevent.sharing.store import Store
from dprevent.text import check_name


@python_call(AgentOptions)
def agent_add(name: str, **options: Any) -> AgentResult:
    """Register a recipient. The result's `token` is stored nowhere, so pass it on now."""
    given = gather(options, AgentOptions)
    name, level = check_name(name, "An agent"), check_name(required(given, "level"), "A level")
    public_key = checked_public_key(required(given, "public_key"))
    return register.add(Store(required(given, "store"), create=True), name, level, public_key)


@python_call(StoreOptions)
def agent_list(**options: Any) -> AgentsResult:
    """Every registered recipient, revoked ones too."""
    with Store(required(gather(options, StoreOptions), "store")).reading() as store:
        return AgentsResult(tuple(register.agents(store)))


@python_call(RevokeOptions)
def agent_revoke(name: str, **options: Any) -> AgentResult:
    """From now on the agent gets nothing, even from a server that is running."""
    return register.revoke(Store(required(gather(options, RevokeOptions), "store")), name)


@python_call(LedgerOptions)
def ledger(**options: Any) -> LedgerResult:
    """Who received, or was refused, what and when."""
    given = gather(options, LedgerOptions)
    with Store(required(given, "store")).reading() as store:
        return LedgerResult(tuple(register.ledger(store, given.get("agent"))))
