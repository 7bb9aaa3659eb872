"""The options of the commands about releases, declared as those in `options` are."""

from typing import Annotated, TypedDict

from dprevent.options.declarations import EngineOptions, File, Force, Help, Report, Texts


class StoreOptions(TypedDict, total=False):
    store: Annotated[File, Help("DIR", "The folder of releases, agents and the ledger.")]


class PublishOptions(StoreOptions, EngineOptions, total=False):
    accept_risk: Annotated[
        bool, Help("", "Publish a changed source or policy, though releases have gone out.")
    ]
    report: Report
    force: Force


class AgentOptions(StoreOptions, total=False):
    level: Annotated[str, Help("NAME", "The agent's level in the policy.")]
    public_key: Annotated[str, Help("age1...", "What the agent's `dprevent keygen` printed.")]


class LedgerOptions(StoreOptions, total=False):
    agent: Annotated[str, Help("NAME", "Show only this agent's entries.")]


class ReleaseOptions(StoreOptions, total=False):
    agent: Annotated[str, Help("NAME", "Whose release to seal.")]
    output: Annotated[File, Help("FILE", "Write the sealed release here.", "-o")]
    force: Force


class ServeOptions(StoreOptions, total=False):
    host: Annotated[str, Help("ADDRESS", "Default: 127.0.0.1. Any but loopback needs TLS.")]
    port: Annotated[int, Help("N", "Default: 8080. 0 takes a free one.")]
    tls_cert: Annotated[File, Help("FILE", "The server's certificate chain, as PEM.")]
    tls_key: Annotated[File, Help("FILE", "Its private key, as PEM.")]


class KeygenOptions(TypedDict, total=False):
    output: Annotated[File, Help("FILE", "Write the key pair here, and keep it secret.", "-o")]


class OpenOptions(TypedDict, total=False):
    identity: Annotated[File, Help("FILE", "The key pair from keygen.")]
    output: Annotated[File, Help("FILE", "Write the table here, as CSV or Parquet.", "-o")]
    force: Force


class DecryptOptions(StoreOptions, total=False):
    column: Annotated[Texts, Help("COL", "A column that a level encrypted. Repeat.")]
    output: Annotated[File, Help("FILE", "Write the table here, as CSV or Parquet.", "-o")]
    force: Force
