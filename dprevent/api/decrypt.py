"""`dprevent.decrypt`."""

from typing import Any

from dprevent.api.python_call import python_call
from dprevent.errors import flag
from dprevent.options.gather import gather, required
from dprevent.options.option import File
from dprevent.options.parsing import texts
from dprevent.options.sharing import DecryptOptions
from dprevent.outputs.plans import plan_file
from dprevent.outputs.writer import writing
from dprevent.results.sharing import FileResult
from dprevent.sharing import ciphers
from dprevent.sharing.store import Store
from dprevent.tables.export import convert
from dprevent.tables.session import session


@python_call(DecryptOptions)
def decrypt(source: File, **options: Any) -> FileResult:
    """Restore the encrypted columns of a file that came back from a recipient."""
    given = gather(options, DecryptOptions)
    store, names = Store(required(given, "store")), texts(required(given, "column"))
    with session({}) as run, writing() as writer:
        opened = run.open(source, names, None)
        fields = [opened.table.field(name, flag("column")) for name in names]
        inputs = [*opened.paths, *store.folder.glob("store.sqlite*")]
        path = writer.stage(plan_file(given, inputs), mode=0o600)
        table = ciphers.decrypt(run.files, opened.table, fields, store.secret)
        convert(run.files, table, path, given["output"], for_others=True)
        writer.commit()
    return FileResult(table.records, (str(given["output"]),))
