"""The options of the commands about releases. option.py says how one is declared."""

from dataclasses import field

from dprevent.options.declarations import EngineOptions, ForceOptions, ReportOptions
from dprevent.options.option import (
    File,
    FilePath,
    Option,
    Options,
    Repeated,
    Switch,
    Text,
    group,
    option,
)
from dprevent.options.parsing import port_number


@group
class StoreOptions(Options):
    store: FilePath = option("DIR", "The folder of releases, agents and the ledger.")


@group
class PublishOptions(ForceOptions, ReportOptions, EngineOptions, StoreOptions):
    policy: File = field(kw_only=False)
    accept_risk: Switch = option(
        "", "Publish a changed source or policy, though releases have gone out."
    )


@group
class RevokeOptions(StoreOptions):
    name: str = field(kw_only=False)


@group
class AgentOptions(StoreOptions):
    name: str = field(kw_only=False)
    level: Text = option("NAME", "The agent's level in the policy.")
    public_key: Text = option("age1...", "What the agent's `dprevent keygen` printed.")


@group
class LedgerOptions(StoreOptions):
    agent: Text = option("NAME", "Show only this agent's entries.")


@group
class ReleaseOptions(ForceOptions, StoreOptions):
    table: str = field(kw_only=False)
    agent: Text = option("NAME", "Whose release to seal.")
    output: FilePath = option("FILE", "Write the sealed release here.", short="-o")


@group
class ServeOptions(StoreOptions):
    host: Option[str, str] = option(
        "ADDRESS", "Default: {default}. Any but loopback needs TLS.", default="127.0.0.1"
    )
    port: Option[int, int] = option(
        "N", "Default: {default}. 0 takes a free one.", port_number, default=8080
    )
    tls_cert: FilePath = option("FILE", "The server's certificate chain, as PEM.")
    tls_key: FilePath = option("FILE", "Its private key, as PEM.")


@group
class KeygenOptions(Options):
    output: FilePath = option("FILE", "Write the key pair here, and keep it secret.", short="-o")


@group
class OpenOptions(ForceOptions):
    file: File = field(kw_only=False)
    identity: FilePath = option("FILE", "The key pair from keygen.")
    output: FilePath = option("FILE", "Write the table here, as CSV or Parquet.", short="-o")


@group
class DecryptOptions(ForceOptions, StoreOptions):
    source: File = field(kw_only=False)
    column: Repeated = option("COL", "A column that a level encrypted. Repeat.")
    output: FilePath = option("FILE", "Write the table here, as CSV or Parquet.", short="-o")
