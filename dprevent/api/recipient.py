"""The recipient's side: `dprevent.keygen` and `dprevent.open`."""

import shutil
from pathlib import Path
from typing import Any

from dprevent.api.python_call import python_call
from dprevent.errors import TableError, WriteError
from dprevent.options.gather import gather, required
from dprevent.options.option import File
from dprevent.options.sharing import KeygenOptions, OpenOptions
from dprevent.outputs.plans import plan_file
from dprevent.outputs.writer import writing
from dprevent.results.sharing import FileResult, KeyResult
from dprevent.sharing.sealing import unseal, write_key_pair
from dprevent.tables.export import convert
from dprevent.tables.files import is_parquet_name
from dprevent.tables.parquet.source import ParquetSource
from dprevent.tables.session import session


@python_call(KeygenOptions)
def keygen(**options: Any) -> KeyResult:
    """Write a new key pair to `output`. The result has its public half, for the distributor."""
    given = gather(options, KeygenOptions)
    if required(given, "output").exists():
        raise WriteError(f"{given['output']} exists, and a key is never overwritten.")
    with writing() as writer:
        public_key = write_key_pair(writer.stage(plan_file(given, []), mode=0o600))
        writer.commit()
    return KeyResult(public_key, (str(given["output"]),))


@python_call(OpenOptions)
def open(file: File, **options: Any) -> FileResult:
    """Open a sealed release with a key from `keygen`, as the format that `output`'s name asks for."""
    given, sealed = gather(options, OpenOptions), Path(file).expanduser()
    identity = required(given, "identity")
    with session({}) as run, writing() as writer:
        inputs = list(filter(Path.is_file, [sealed, identity]))
        path = writer.stage(plan_file(given, inputs), mode=0o600)
        plain = run.scratch / "release.parquet"
        unseal(sealed, plain, identity)
        try:
            table = ParquetSource(run.files, plain, [plain]).table
        except TableError:
            raise TableError(f"{sealed} opens with this key, but holds no release.") from None
        if is_parquet_name(given["output"]):
            shutil.copyfile(plain, path)
        else:
            convert(run.files, table, path, given["output"], for_others=True)
        writer.commit()
    return FileResult(table.records, (str(given["output"]),))
