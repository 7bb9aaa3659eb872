"""`dprevent.release`."""

from typing import Any

from dprevent.api.python_call import python_call
from dprevent.options.gather import gather, required
from dprevent.options.sharing import ReleaseOptions
from dprevent.outputs.plans import plan_file
from dprevent.outputs.writer import writing
from dprevent.results.sharing import FileResult
from dprevent.sharing.handout import Request
from dprevent.sharing.register import by_name
from dprevent.sharing.store import Store


@python_call(ReleaseOptions)
def release(table: str, **options: Any) -> FileResult:
    """Seal an agent's release of a table to their public key, and enter it in the ledger."""
    given = gather(options, ReleaseOptions)
    store, name = Store(required(given, "store")), required(given, "agent")
    request = Request(
        store, lambda opened: by_name(opened, name), via="release", unknown="no such agent"
    )
    with writing() as writer:
        path = writer.stage(plan_file(given, list(store.folder.glob("store.sqlite*"))))
        with path.open("wb") as file:
            summary = request.hand_out(table, file)
        writer.commit()
    return FileResult(summary.rows, (str(given["output"]),))
