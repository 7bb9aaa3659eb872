"""Render the steps in `sql/`. All are written in DuckDB's dialect.

A step goes by its file, as `counting/profiles`. Short steps share the file of their job, each
under a line `-- name: count`, and go by both, as `engines/relations.count`.
"""

import contextlib
import math
import os
import re
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2

from dprevent.text import MISSING, TWINS


def identifier(name: str | tuple[str, ...]) -> str:
    """A name, or the path to a struct's field."""
    if isinstance(name, tuple):
        return ".".join(map(identifier, name))
    return '"' + name.replace('"', '""') + '"'


def literal(value: Any) -> str:
    """A value as SQL. A list gives its items, with commas between them."""
    if value is None:
        return "null"
    if isinstance(value, bool | int):
        return str(value).lower()
    if isinstance(value, float) and math.isfinite(value):
        return repr(value) if "e" in repr(value) else f"{value!r}e0"
    if isinstance(value, list | tuple):
        return ", ".join(map(literal, value))
    quoted = "'" + str(value).replace("'", "''") + "'"
    return "(" + quoted.replace("\0", "' || chr(0) || '") + ")" if "\0" in quoted else quoted


def _folder() -> Path:
    return Path(import_module("dprevent.sql").__path__[0])


def steps_of(text: str) -> dict[str, str]:
    """The steps of a file by name. What stands above the first name belongs to all of them."""
    shared, *parts = re.split(r"(?m)^-- name: (\w+)\n", text)
    named = zip(parts[::2], parts[1::2], strict=True)
    return {name: shared + step for name, step in named} or {"": shared}


@cache
def _source(step: str) -> str | None:
    file, _, name = step.removesuffix(".sql").partition(".")
    path = _folder() / f"{file}.sql"
    return steps_of(path.read_text(encoding="utf-8")).get(name) if path.is_file() else None


@cache
def _environment() -> jinja2.Environment:
    folder = _folder()
    compiled = folder / "__pycache__"  # compiling the templates takes as long as a small audit
    with contextlib.suppress(OSError):
        compiled.mkdir(exist_ok=True)
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(_source),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=(
            jinja2.FileSystemBytecodeCache(str(compiled)) if os.access(compiled, os.W_OK) else None
        ),
    )
    environment.filters.update(identifier=identifier, literal=literal)
    environment.globals.update(MISSING=MISSING, comb=math.comb)
    environment.globals.update(TYPESET="".join(TWINS), UNTYPESET="".join(TWINS.values()))
    return environment


def exists(template: str) -> bool:
    return _source(template) is not None


def render(template: str, **parameters: Any) -> str:
    return _environment().get_template(f"{template}.sql").render(parameters).strip()


def definitions(template: str) -> Any:
    """What a template sets, as attributes."""
    return _environment().get_template(f"{template}.sql").module
