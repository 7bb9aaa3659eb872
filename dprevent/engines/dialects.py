"""What each dialect can do. Exported SQL needs this too, where there is no connection to ask."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Dialect:
    title: str
    can_update: bool = True  # whether plain tables take an UPDATE
    has_transactions: bool = True
    has_rowid: bool = False  # whether a table's rows have numbers, and so need no key
    is_local: bool = False  # whether the rows are in this process, and so can go to a file
    standard_quotes: bool = True  # whether names and text are quoted as in the templates


DIALECTS = {
    "duckdb": Dialect("DuckDB", has_rowid=True, is_local=True),
    "postgres": Dialect("PostgreSQL"),
    "spark": Dialect("Spark", can_update=False, has_transactions=False, standard_quotes=False),
}
