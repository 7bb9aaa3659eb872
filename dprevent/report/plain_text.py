"""Paragraphs and tables for a terminal or a pipe. They use no colour and fit 80 columns."""

import textwrap
from collections.abc import Iterable, Sequence
from itertools import islice

from dprevent.report.story import Rows, Table
from dprevent.results.base import Result
from dprevent.text import printable

WIDTH = 80
_MOST_ROWS = 40
_INDENT = "  "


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
    lines = _aligned([header, *rows[:_MOST_ROWS]])
    if len(rows) > _MOST_ROWS:
        lines.append(f"and {len(rows) - _MOST_ROWS:,} more, which --json lists")
    return "\n".join(lines)


def grouped_table(whole: Table) -> str:
    """Each block of rows under its heading."""
    rows = [row for block in whole.blocks for row in block.rows]
    room = _widths([whole.header, *rows], fill=True)[0] - len(_INDENT)
    named = [
        [_INDENT + name, *row[1:]]
        for block in whole.blocks
        for name, row in zip(_names(block, room), block.rows, strict=True)
    ]
    aligned = iter(_aligned([whole.header, *named]))
    lines = [next(aligned)]
    for block in whole.blocks:
        lines += [paragraph(f"{block.heading}:"), *islice(aligned, len(block.rows))]
    return "\n".join(lines)


def _names(block: Rows, room: int) -> list[str]:
    """Where they are too long, without the columns that the heading names: "F" for "sex=F"."""
    names = [row[0] for row in block.rows]
    if max(map(len, names)) <= room:
        return names

    def short(condition: str) -> str:
        column, equals, value = condition.partition("=")
        is_named = equals and f" {column}=" in block.heading and column[-1:] not in "<>!"
        return value if is_named else condition

    return [" & ".join(map(short, name.split(" & "))) for name in names]


def _widths(rows: Sequence[Sequence[str]], *, fill: bool = False) -> list[int]:
    """The first column gets what it needs of the room that is left, or with `fill` all of it."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    room = WIDTH - sum(width + 2 for width in others)
    return [room if fill else min(first, room), *others]


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first column is text, and goes on a line of its own where it is too long."""
    cells = [list(map(printable, row)) for row in rows]
    widths, lines = _widths(cells), []
    for name, *numbers in cells:
        fits = len(name) <= widths[0]
        start = (
            name.ljust(widths[0]) if fits else f"{paragraph(name, rest='  ')}\n{' ' * widths[0]}"
        )
        lines.append("  ".join([start, *map(str.rjust, numbers, widths[1:])]))
    return lines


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
    more = [f"and {len(names) - 10:,} more"] if len(names) > 10 else []
    return "\n".join([*(printable(f"Wrote {name}") for name in names[:10]), *more])
