"""The options of the commands that read a table. option.py says how one is declared."""

from collections.abc import Mapping
from dataclasses import field
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from dprevent.options import parsing
from dprevent.options.option import (
    AnyTable,
    Declaration,
    File,
    FilePath,
    Number,
    Option,
    Options,
    Repeated,
    Switch,
    Text,
    Texts,
    group,
    option,
)
from dprevent.options.parsing import Amount, at_least

MeasureName = Literal["elift", "risk-ratio", "risk-difference", "selection-ratio"]
RepairMethod = Literal[
    "restore",
    "minimal",
    "rule-protection",
    "group-swap",
    "proxy",
    "rule-generalization",
    "massage",
    "reweigh",
    "resample",
    "suppress",
]


@group
class ForceOptions(Options):
    force: Switch = option("", "Overwrite output files that exist.")


@group
class ReportOptions(Options):
    report: FilePath = option("FILE", "Write one HTML page that needs no network.")


@group
class EngineOptions(Options):
    threads: Option[int, int | None] = option(
        "N", "Most threads that the engine may use.", at_least(1)
    )
    memory_limit: Text = option("SIZE", "Most memory that the engine may use, such as 2GB.")
    show_sql: Switch = option("", "Print each statement to stderr as it runs.")


@group
class DatabaseOptions(Options):
    database: Option[File | None, File | None] = option(  # not made a Path: it may be a URL
        "FILE|URL",
        "A DuckDB file, a postgresql:// URL or 'spark'. SOURCE is then a table.",
        beside_config=True,
    )
    con: Option[object, Any] = option(
        "", "An open DuckDB or psycopg connection, or a Spark session.", in_policy=False
    )


@group
class TextOptions(Options):
    """How a file of delimited text is laid out."""

    names: Repeated = option("A,B,C", "Column names, for a file with no header.")
    delimiter: Text = option("CHAR", "The separator: one character, 'tab' or 'space'.")
    encoding: Text = option("NAME", "The file's encoding, such as cp1250.")
    quote: Option[Literal["double", "none"], str | None] = option(
        "KIND", "'none' if quotes in the file are ordinary text, else 'double'."
    )
    skip: Option[int, int | None] = option("N", "Lines above the header.", at_least(0))


TEXT_OPTIONS = tuple(TextOptions.declared())


@group
class RunOptions(TextOptions, DatabaseOptions, EngineOptions):
    """Where the table is."""


@group
class FormatOptions(Options):
    """How cells are read."""

    categorical: Repeated = option("COL", "A column of numbers that are codes. Repeat.")
    missing: Repeated = option("COL=VALUE", "A value that means unknown, such as 999. Repeat.")
    not_missing: Repeated = option(
        "COL=VALUE", "A real value that looks like a marker, such as NA. Repeat."
    )
    decimal: Option[Literal["point", "comma"], str] = option(
        "MARK", "'point' or 'comma', where 1,234 could be either.", default=""
    )
    date_order: Option[Literal["dmy", "mdy"], str] = option(
        "ORDER", "'dmy' or 'mdy', where 01/02/2024 could be either.", default=""
    )


@group
class CommonOptions(ForceOptions, FormatOptions, RunOptions):
    """What every command that studies a table takes."""

    config: FilePath = option("FILE", "Read options from this TOML file.")


@group
class TermOptions(Options):
    """What to audit. Each is a field of `Settings`."""

    adverse: Repeated = option("COND", "The unfavourable decision. Repeat for more values.")
    protected: Repeated = option(
        "COND", "A protected group. A bare COLUMN makes one of each value. Repeat."
    )
    reference: Repeated = option(
        "COND", "Whom a protected column's groups are compared with. Repeat."
    )
    exclude: Repeated = option("COND", "Rows that are not decisions. Repeat.")
    context: Option[Texts, tuple[str, ...] | None] = option(
        "COL", "Use only these context columns. Repeat.", parsing.several
    )
    ignore: Repeated = option("COL", "Leave this column out of contexts. Repeat.", save=None)
    bins: Repeated = option("COL=A,B,C", "Cut points for a column. Repeat.")
    measure: Option[MeasureName, str] = option(
        "NAME",
        "{default} (default), risk-ratio, risk-difference or selection-ratio.",
        default="elift",
    )
    alpha: Option[Number, Fraction | None] = option(
        "X", "The threshold. Default: 1.2, 1.2, 0.1 or 0.8, by measure.", parsing.exact
    )
    min_support: Option[Number, Amount | None] = option(
        "2%|N",
        "Fewest adverse rows in a rule. Default: none, if it has 2% of the group and 20 rows.",
        parsing.positive_amount,
    )
    min_confidence: Option[Number, Fraction] = option(
        "10%",
        "Lowest adverse rate of a rule. Default: {default}.",
        parsing.share,
        default=0,
        save=parsing.as_percent,
    )
    max_context: Option[int | Literal["all"], float | None] = option(
        "N|all", "Most conditions in a context and its proxy together.", parsing.whole_or_all
    )
    all_findings: Switch = option("", "Count every rule past alpha, not only those beyond chance.")
    weight: Text = option("COL", "How many decisions each row stands for.", in_policy=False)
    survey_weight: Text = option(
        "COL", "Weights that move rates but add no evidence.", in_policy=False
    )
    background: AnyTable = option(
        "FILE",
        "A table with the protected columns that SOURCE lacks.",
        beside_config=True,
        in_policy=False,
    )
    background_weight: Text = option(
        "COL", "How many people each background row stands for.", in_policy=False
    )
    background_rules: AnyTable = option(
        "FILE",
        "Known rules: group, proxy, context, beta1, beta2.",
        beside_config=True,
        in_policy=False,
    )
    explained_by: Repeated = option(
        "COL", "A legitimate column. A gap that these account for does not count. Repeat."
    )
    proxy: Repeated = option(
        "COL",
        "A column with no legitimate bearing. Any gap through it is a cause. Repeat.",
        in_policy=False,
    )
    p: Option[Number, Fraction] = option(
        "X",
        "How fully one legitimate value must explain a finding. Default: {default}.",
        parsing.up_to_one,
        default=0.9,
    )
    key: Text = option("COL", "A unique column that identifies rows.", in_policy=False)


@group
class TruthOptions(Options):
    """What makes an audit one of a model's errors. It is a field of `Settings`."""

    truth: Repeated = option(
        "COND", "The rows that turned out to merit the adverse decision. Audits the errors. Repeat."
    )


@group
class FindingOptions(TermOptions, CommonOptions):
    """What audit, clean and compare all take."""

    save_config: FilePath = option("FILE", "Write the resolved terms as TOML.")
    findings: FilePath = option("FILE", "Write every finding, as CSV or Parquet.")


@group
class CompareOptions(ReportOptions, FindingOptions):
    before: Any = field(kw_only=False)
    after: Any = field(kw_only=False)


@group
class SourceOptions(ReportOptions, FindingOptions):
    """What audit and clean both take."""

    source: Any = field(kw_only=False)
    sql: FilePath = option(
        "FILE", "Write plain SQL: the audit as a query, or the repair as UPDATEs."
    )
    dialect: Option[Literal["duckdb", "postgres", "spark"], str | None] = option(
        "NAME", "That of --sql: duckdb, postgres or spark."
    )
    sql_table: Text = option("SQL", "What --sql calls the table, such as {{ ref('loans') }}.")


@group
class AmountOptions(Options):
    """An amount in place of a decision."""

    amount: Text = option("COL", "Audit this pay or price, in place of --adverse.")
    worse: Option[Literal["lower", "higher"], str] = option(
        "SIDE", "Which amounts are worse: lower (default), as for pay, or higher.", default=""
    )
    log: Switch = option("", "Compare the logarithms of the amounts, and give gaps in percent.")


@group
class AuditOptions(AmountOptions, TruthOptions, SourceOptions):
    by: Text = option(
        "COL",
        "Also judge each job or site, and pool them. For dates: COL:day, week, month, quarter or year.",
    )
    impact: FilePath = option("FILE", "Write the impact table, as CSV or Parquet.")
    protected_probability: Repeated = option(
        "COL", "Each row's probability of being in a group, in place of --protected. Repeat."
    )


@group
class DestinationOptions(Options):
    """Where a repair goes."""

    output: FilePath = option(
        "FILE", "Write the cleaned table here: a file, or a new table.", short="-o"
    )
    in_place: Switch = option("", "Change SOURCE itself, and keep a change log.")
    dry_run: Switch = option("", "Work out the repair, but write no table.")


@group
class RepairOptions(Options):
    """How to repair. Each is a field of `RepairSettings`."""

    method: Option[RepairMethod, str] = option(
        "NAME",
        "{default} (default), minimal, rule-protection, group-swap, proxy, rule-generalization, "
        "massage, reweigh, resample or suppress.",
        default="restore",
        in_policy=False,
    )
    max_changes: Option[Number, Amount] = option(
        "50%|N",
        "Write nothing if more rows would change. Default: {default} of the adverse.",
        Amount.parse,
        default="50%",
    )
    rank_by: Text = option(
        "COL",
        "Grant the rows with the highest values first, where there is a choice.",
        in_policy=False,
    )
    passes: Option[int, int | None] = option(
        "N", "Stop a published method after N passes.", at_least(1), in_policy=False
    )
    change_to: Option[Number, str | None] = option(
        "VALUE", "The favourable value, where several exist.", parsing.as_text
    )


@group
class CleanOptions(RepairOptions, DestinationOptions, SourceOptions):
    changes: FilePath = option("FILE", "Write the change log, as CSV or Parquet.")


@group
class UndoOptions(RunOptions):
    target: Any = field(kw_only=False)
    changes: FilePath = option("FILE", "The change log that clean wrote.")
    output: FilePath = option("TABLE", "In a database, restore into this new table.", short="-o")


@group
class RoleOptions(Options):
    """What each column says about a person."""

    quasi: Repeated = option("COL", "A column that someone could know of a person. Repeat.")
    sensitive: Repeated = option("COL", "A column that must not be inferred. Repeat.")


@group
class GuaranteeOptions(Options):
    """What every class of rows that look alike must meet."""

    k: Option[int, int | None] = option("N", "Fewest rows in a class.", at_least(1))
    l: Option[Number, Number | None] = option(  # noqa: E741  (its kind says what it may be)
        "N", "Least diversity of each sensitive column in a class."
    )
    t: Option[Number, float | None] = option(
        "X",
        "Farthest a class's sensitive values lie from the table's.",
        parsing.number_that(lambda t: 0 < t <= 1, "above 0, and 1 at most"),
    )
    diversity: Option[Literal["distinct", "entropy", "recursive"], str] = option(
        "KIND", "That of -l: {default} (default), entropy or recursive.", default="distinct"
    )
    c: Option[Number, float] = option(
        "X",
        "The c of recursive diversity. Default: {default}.",
        parsing.number_that(lambda c: c > 0, "above 0"),
        default=3,
    )


@group
class RiskOptions(ReportOptions, GuaranteeOptions, RoleOptions, CommonOptions):
    source: Any = field(kw_only=False)


@group
class PublishedColumnOptions(Options):
    """How columns appear in an anonymous table."""

    keep: Repeated = option("COL", "A column to publish as it is. Repeat.")
    hierarchy: Option[Texts, Mapping[str, Path]] = option(
        "COL=FILE",
        "Generalize a column along these terms. Repeat.",
        parsing.files_by_column,
        default=(),
    )


@group
class MethodOptions(Options):
    """How a guarantee is met."""

    method: Option[Literal["generalize", "bucketize", "slice"], str] = option(
        "NAME", "{default} (default), bucketize or slice.", default="generalize"
    )
    overlap: Switch = option("", "Slice: put the closest column to the sensitive in two groups.")
    column_groups: Option[int, int | None] = option(
        "N", "Slice: how many groups of columns.", at_least(2)
    )
    column_k: Option[int, int | None] = option(
        "N", "Slice: generalize each group until N rows share it.", at_least(1), in_policy=False
    )


@group
class AnonymizeOptions(MethodOptions, PublishedColumnOptions, RiskOptions):
    secret: FilePath = option(
        "FILE", "Derive the order from this file, so that it repeats.", beside_config=True
    )
    output: FilePath = option(
        "FILE", "Write the anonymous table here: a file, or a new table.", short="-o"
    )


def in_help_order(options: type[Options]) -> dict[str, Declaration]:
    """A command's own options, and then those that it shares with most others."""
    common = CommonOptions.declared()
    return dict(sorted(options.declared().items(), key=lambda item: item[0] in common))
