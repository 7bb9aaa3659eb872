"""Refuse a file that would replace an input, a needed change log or a stranger's file."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from dprevent.errors import DpreventError, WriteError, flag
from dprevent.findings.standalone import QUERY_HEADING
from dprevent.tables import change_log
from dprevent.tables.export import read_export
from dprevent.tables.lakes import check_writable
from dprevent.tables.session import session

_UNWRITABLE = (".xlsx", ".xls", ".json", ".jsonl", ".duckdb", ".db", ".feather", ".arrow")
_UNWRITABLE_PACKED = (".zip", ".zst", ".bz2", ".xz", ".parquet.gz")
_FIRST_COLUMNS = [  # of the findings, and of the impact table without and with strata
    ["kind", "group", "context", "proxy"],
    ["group", "role", "applicants", "selected"],
    ["scope", "by", "group", "role"],
    ["group", "rows", "mean", "control_rows"],  # and the same two for an amount
    ["scope", "by", "group", "rows"],
]


def check_files(
    files: Mapping[str, Path],
    inputs: Sequence[Path],
    *,
    force: bool,
    renewable: Collection[str] = (),
) -> None:
    """`files` go by option. Those of `renewable` may replace an earlier result without `force`."""
    taken: dict[Path, str] = {path.resolve(): "an input" for path in inputs}
    for option, path in files.items():
        real, about = path.resolve(), flag(option) + ": "
        check_writable([path])
        if real in taken or (real.exists() and any(map(real.samefile, inputs))):
            message = about + f"{path} is also " + taken.get(real, "an input") + "."
            if option == "output":
                message += " Use " + flag("in_place") + " to change the source."
            raise WriteError(message)
        if path.name.lower().endswith(_UNWRITABLE + _UNWRITABLE_PACKED):
            raise WriteError(
                about + f"tables are written as CSV, gzipped CSV or Parquet, not as {path.name}."
            )
        if real.exists() and not (real.is_file() and option in renewable and _is_result(path)):
            if not real.is_file():
                raise WriteError(about + f"{path} exists and is not a regular file.")
            if _is_needed_to_undo(path):
                raise WriteError(
                    about + f"{path} is needed to undo an earlier run. Choose another name."
                )
            if not force:
                raise WriteError(
                    about + f"{path} exists. Choose another name, or add " + flag("force") + "."
                )
        if not real.parent.is_dir():
            raise WriteError(about + f"there is no folder {path.parent}.")
        taken[real] = "the file of " + flag(option)


def _is_needed_to_undo(path: Path) -> bool:
    """Whether `undo` reads it as the log of a change in place, which is the only way back.

    It has a connection of its own, since a failed read would abort the caller's transaction.
    """
    try:
        with session({}) as own:
            return bool(change_log.read_file(own.files, path).about.get("in_place"))
    except DpreventError:
        return False


def _is_result(path: Path) -> bool:
    """Whether a file is empty, or has the heading of our report, query, findings or impact table.

    Only its contents can tell such a file from a user's own under the same name.
    """
    from dprevent.report.html import PAGE_START

    with path.open(encoding="utf-8", errors="replace") as file:
        start = file.read(100)
    if not start or start.startswith((QUERY_HEADING, PAGE_START)):
        return True
    try:
        with session({}) as own:
            return own.files.columns(read_export(own.files, path))[:4] in _FIRST_COLUMNS
    except DpreventError:
        return False
