"""Results go to stdout, and notes and errors to stderr."""

import io
import json
import sys

from dprevent.report.plain_text import command, paragraph
from dprevent.report.terminal import render
from dprevent.results.base import Result
from dprevent.text import printable


def show(result: Result, then: tuple[str, list[str]] | None, *, as_json: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for note in getattr(result, "notes", ()):
        print(paragraph(f"Note: {note}", rest="  "), file=sys.stderr)
    if as_json and getattr(result, "refused", None):
        print(paragraph(result["refused"]), file=sys.stderr)
    print(json.dumps(result.to_dict(), indent=2, allow_nan=False) if as_json else render(result))
    if then and not as_json:
        print("\n" + command(*then))


def show_error(message: str) -> None:
    print("Error: " + printable(" ".join(message.split("\n"))), file=sys.stderr)
