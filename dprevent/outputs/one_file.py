"""The output of a call that writes just one file."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from dprevent.options.gather import required
from dprevent.tables.outputs import check_targets, staging
from dprevent.tables.session import as_our_errors


@contextlib.contextmanager
def one_file(
    options: Mapping[str, Any], inputs: Sequence[Path], *, mode: int | None = None
) -> Iterator[Path]:
    """A temporary file, which becomes `output` only if all goes well."""
    output = required(options, "output")
    with as_our_errors(), staging() as outputs:
        check_targets([("-o", output, options.get("force", False))], inputs)
        yield outputs.stage(output, mode=mode)
        outputs.commit()
