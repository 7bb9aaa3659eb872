"""One agent's copy of a release, with pseudonyms that no other agent has."""

import contextlib
from dataclasses import replace
from pathlib import Path

from dprevent.engines.duck import DuckEngine, connect
from dprevent.sharing.actions import Action
from dprevent.sharing.ciphers import disguise
from dprevent.tables.export import convert
from dprevent.tables.parquet.source import ParquetSource

MEMORY = "400MB"  # the rest spills to disk


def with_own_pseudonyms(path: Path, names: list[str], secret: bytes) -> Path:
    """The copy is sorted by them, or two agents could pair their pseudonyms by position."""
    own = path.with_name("own.parquet")
    connection = connect(None, write=False, scratch=path.parent, threads=1, memory=MEMORY)
    with contextlib.closing(connection):
        engine = DuckEngine(connection, borrowed=False)
        table = ParquetSource(engine, path, [path]).table
        fields = [table.field(name, "") for name in names]
        table = disguise(engine, table, dict.fromkeys(fields, Action("pseudonymize")), secret)
        rows = engine.view("sharing/disguise.by_pseudonym", rows=table.rows, fields=fields)
        convert(engine, replace(table, rows=rows), own, own)
    return own
