"""Paragraphs and tables for a terminal or a pipe. They use no colour and fit 80 columns."""

import textwrap
from collections.abc import Iterable, Sequence

from dprevent.results.base import Result
from dprevent.text import printable

WIDTH = 80
_MOST_ROWS = 40


def paragraph(text: str, first: str = "", rest: str = "") -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=first,
        subsequent_indent=rest or " " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def command(purpose: str, words: Sequence[str]) -> str:
    """A command that can be pasted, however many lines it takes."""
    lines = [" "]
    for word in map(printable, words):
        if len(lines[-1]) + len(word) > WIDTH - 3 and lines[-1].strip():
            lines.append("   ")
        lines[-1] += f" {word}"
    return f"{purpose}:\n" + " \\\n".join(lines)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """The first column is text, and goes on a line of its own where it is too long."""
    cells = [header, *([printable(cell) for cell in row] for row in rows[:_MOST_ROWS])]
    widths = [max(len(row[column]) for row in cells) for column in range(len(header))]
    widths[0] = min(widths[0], WIDTH - sum(width + 2 for width in widths[1:]))
    lines = []
    for name, *numbers in cells:
        fits = len(name) <= widths[0]
        start = (
            name.ljust(widths[0]) if fits else f"{paragraph(name, rest='  ')}\n{' ' * widths[0]}"
        )
        lines.append("  ".join([start, *map(str.rjust, numbers, widths[1:])]))
    if len(rows) > _MOST_ROWS:
        lines.append(f"and {len(rows) - _MOST_ROWS:,} more, which --json lists")
    return "\n".join(lines)


def bullets(heading: str, sentences: Iterable[str]) -> str:
    lines = [paragraph(sentence, "  - ") for sentence in sentences]
    return "\n".join([heading, *lines]) if lines else ""


def listing(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Every row on one line, for `grep`."""
    cells = [header, *(list(map(printable, row)) for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def written(result: Result) -> str:
    names = getattr(result, "written", ())
    more = [f"and {len(names) - 10:,} more"] * (len(names) > 10)
    return "\n".join([*(printable(f"Wrote {name}") for name in names[:10]), *more])
