"""Every option, declared once. The Python keywords, the command line and `--config` follow it."""

from collections.abc import Sequence
from os import PathLike
from typing import Annotated, Any, NamedTuple, TypedDict

Texts = str | Sequence[str]
File = str | PathLike[str]
Number = str | int | float


class Help(NamedTuple):
    metavar: str
    text: str
    short: str = ""


TEXT_OPTIONS = ("names", "delimiter", "encoding", "quote", "skip")
Force = Annotated[bool, Help("", "Overwrite output files that exist.")]
Report = Annotated[File, Help("FILE", "Write one HTML page that needs no network.")]


class EngineOptions(TypedDict, total=False):
    threads: Annotated[int, Help("N", "Most threads that the engine may use.")]
    memory_limit: Annotated[str, Help("SIZE", "Most memory that the engine may use, such as 2GB.")]
    show_sql: Annotated[bool, Help("", "Print each statement to stderr as it runs.")]


class RunOptions(EngineOptions, total=False):
    """Where the table is."""

    database: Annotated[
        File | None,
        Help("FILE|URL", "A DuckDB file, a postgresql:// URL or 'spark'. SOURCE is then a table."),
    ]
    con: Any
    names: Annotated[Texts, Help("A,B,C", "Column names, for a file with no header.")]
    delimiter: Annotated[str, Help("CHAR", "The separator: one character, 'tab' or 'space'.")]
    encoding: Annotated[str, Help("NAME", "The file's encoding, such as cp1250.")]
    quote: Annotated[
        str, Help("KIND", "'none' if quotes in the file are ordinary text, else 'double'.")
    ]
    skip: Annotated[int, Help("N", "Lines above the header.")]


class FormatOptions(RunOptions, total=False):
    """How cells are read, and what every command that studies a table takes."""

    categorical: Annotated[Texts, Help("COL", "A column of numbers that are codes. Repeat.")]
    missing: Annotated[Texts, Help("COL=VALUE", "A value that means unknown, such as 999. Repeat.")]
    not_missing: Annotated[
        Texts, Help("COL=VALUE", "A real value that looks like a marker, such as NA. Repeat.")
    ]
    decimal: Annotated[str, Help("MARK", "'point' or 'comma', where 1,234 could be either.")]
    date_order: Annotated[str, Help("ORDER", "'dmy' or 'mdy', where 01/02/2024 could be either.")]
    config: Annotated[File, Help("FILE", "Read options from this TOML file.")]
    force: Force


class TermOptions(FormatOptions, total=False):
    """What to audit."""

    adverse: Annotated[Texts, Help("COND", "The unfavourable decision. Repeat for more values.")]
    protected: Annotated[
        Texts, Help("COND", "A protected group. A bare COLUMN makes one of each value. Repeat.")
    ]
    reference: Annotated[
        Texts, Help("COND", "Whom a protected column's groups are compared with. Repeat.")
    ]
    exclude: Annotated[Texts, Help("COND", "Rows that are not decisions. Repeat.")]
    context: Annotated[Texts, Help("COL", "Use only these context columns. Repeat.")]
    ignore: Annotated[Texts, Help("COL", "Leave this column out of contexts. Repeat.")]
    bins: Annotated[Texts, Help("COL=A,B,C", "Cut points for a column. Repeat.")]
    measure: Annotated[
        str, Help("NAME", "elift (default), risk-ratio, risk-difference or selection-ratio.")
    ]
    alpha: Annotated[Number, Help("X", "The threshold. Default: 1.2, 1.2, 0.1 or 0.8, by measure.")]
    min_support: Annotated[
        Number,
        Help("2%|N", "Fewest adverse rows in a rule. Default: 2% of the group, at least 20."),
    ]
    min_confidence: Annotated[Number, Help("10%", "Lowest adverse rate of a rule. Default: 0.")]
    max_context: Annotated[
        int | str, Help("N|all", "Most conditions in a context and its proxy together.")
    ]
    all_findings: Annotated[
        bool, Help("", "Count every rule past alpha, not only those beyond chance.")
    ]
    weight: Annotated[str, Help("COL", "How many decisions each row stands for.")]
    survey_weight: Annotated[str, Help("COL", "Weights that move rates but add no evidence.")]
    background: Annotated[
        Any, Help("FILE", "A table with the protected columns that SOURCE lacks.")
    ]
    background_weight: Annotated[
        str, Help("COL", "How many people each background row stands for.")
    ]
    background_rules: Annotated[
        Any, Help("FILE", "Known rules: group, proxy, context, beta1, beta2.")
    ]
    explained_by: Annotated[
        Texts, Help("COL", "A legitimate requirement that may explain a finding.")
    ]
    p: Annotated[Number, Help("X", "How fully it must explain one. Default: 0.9.", "-p")]
    key: Annotated[str, Help("COL", "A unique column that identifies rows.")]
    save_config: Annotated[File, Help("FILE", "Write the resolved terms as TOML.")]


class CompareOptions(TermOptions, total=False):
    findings: Annotated[File, Help("FILE", "Write every finding, as CSV or Parquet.")]
    report: Report


class AuditOptions(CompareOptions, total=False):
    sql: Annotated[
        File, Help("FILE", "Write plain SQL: the audit as a query, or the repair as UPDATEs.")
    ]
    dialect: Annotated[str, Help("NAME", "That of --sql: duckdb, postgres or spark.")]
    sql_table: Annotated[
        str, Help("SQL", "What --sql calls the table, such as {{ ref('loans') }}.")
    ]


class CleanOptions(AuditOptions, total=False):
    output: Annotated[
        File, Help("FILE", "Write the cleaned table here: a file, or a new table.", "-o")
    ]
    in_place: Annotated[bool, Help("", "Change SOURCE itself, and keep a change log.")]
    dry_run: Annotated[bool, Help("", "Work out the repair, but write no table.")]
    method: Annotated[
        str,
        Help(
            "NAME",
            "minimal (default), rule-protection, group-swap, proxy, rule-generalization, "
            "massage, reweigh, resample or suppress.",
        ),
    ]
    max_changes: Annotated[
        Number,
        Help("50%|N", "Write nothing if more rows would change. Default: 50% of the adverse."),
    ]
    rank_by: Annotated[str, Help("COL", "Among equally useful rows, grant the highest first.")]
    passes: Annotated[int, Help("N", "Stop a published method after N passes.")]
    change_to: Annotated[Number, Help("VALUE", "The favourable value, where several exist.")]
    changes: Annotated[File, Help("FILE", "Write the change log, as CSV or Parquet.")]


class UndoOptions(RunOptions, total=False):
    changes: Annotated[File, Help("FILE", "The change log that clean wrote.")]
    output: Annotated[File, Help("TABLE", "In a database, restore into this new table.", "-o")]


class RiskOptions(FormatOptions, total=False):
    quasi: Annotated[Texts, Help("COL", "A column that someone could know of a person. Repeat.")]
    sensitive: Annotated[Texts, Help("COL", "A column that must not be inferred. Repeat.")]
    k: Annotated[int, Help("N", "Fewest rows in a class.", "-k")]
    l: Annotated[Number, Help("N", "Least diversity of each sensitive column in a class.", "-l")]  # noqa: E741
    t: Annotated[
        Number, Help("X", "Farthest a class's sensitive values lie from the table's.", "-t")
    ]
    diversity: Annotated[str, Help("KIND", "That of -l: distinct (default), entropy or recursive.")]
    c: Annotated[Number, Help("X", "The c of recursive diversity. Default: 3.", "-c")]
    report: Report


class AnonymizeOptions(RiskOptions, total=False):
    keep: Annotated[Texts, Help("COL", "A column to publish as it is. Repeat.")]
    method: Annotated[str, Help("NAME", "generalize (default), bucketize or slice.")]
    hierarchy: Annotated[Texts, Help("COL=FILE", "Generalize a column along these terms. Repeat.")]
    overlap: Annotated[
        bool, Help("", "Slice: put the closest column to the sensitive in two groups.")
    ]
    column_groups: Annotated[int, Help("N", "Slice: how many groups of columns.")]
    column_k: Annotated[int, Help("N", "Slice: generalize each group until N rows share it.")]
    secret: Annotated[File, Help("FILE", "Derive the order from this file, so that it repeats.")]
    output: Annotated[
        File, Help("FILE", "Write the anonymous table here: a file, or a new table.", "-o")
    ]
