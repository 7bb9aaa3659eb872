"""Results go to stdout, and notes and errors to stderr."""

import io
import json
import sys
from collections.abc import Sequence

from dprevent.report.plain_text import command, paragraph
from dprevent.report.terminal import render
from dprevent.results.base import Result
from dprevent.text import printable


def show(result: Result, steps: Sequence[tuple[str, list[str]]], *, as_json: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    text = json.dumps(result.to_dict(), indent=2, allow_nan=False) if as_json else render(result)
    print(text, flush=True)  # so that the verdict is above the notes
    for note in getattr(result, "notes", ()):
        print(paragraph(f"Note: {note}", rest="  "), file=sys.stderr)
    if not as_json:
        for step in steps:
            print("\n" + command(*step))
    elif getattr(result, "refused", None):
        print(paragraph(result["refused"]), file=sys.stderr)


def show_error(message: str) -> None:
    print("Error: " + printable(" ".join(message.split("\n"))), file=sys.stderr)
