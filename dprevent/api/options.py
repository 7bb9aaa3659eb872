"""Gather a call's options: its keywords over those of `--config`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dprevent.errors import OptionError
from dprevent.model import options as declared
from dprevent.tables.opening import TEXT_OPTIONS

_CONFIG_HEADING = "# Terms resolved by dprevent. Use them again with --config.\n"
_BESIDE_CONFIG = {
    "background",
    "background_rules",
    "database",
    "secret",
}  # paths relative to the file


def gather(given: Mapping[str, Any], allowed: type) -> dict[str, Any]:
    known = allowed.__annotations__
    check_names(given, known, "There is no option")
    options = {name: value for name, value in given.items() if value is not None}
    if "config" in options:
        path = Path(options["config"])
        stored = _read_config(path)
        family = declared.AnonymizeOptions if "quasi" in known else declared.CleanOptions
        check_names(stored, family.__annotations__, f"{path} has the unknown key")
        for name in _BESIDE_CONFIG & stored.keys():
            if (beside := path.parent / Path(str(stored[name])).expanduser()).exists():
                stored[name] = beside
        options = {name: value for name, value in stored.items() if name in known} | options
    for name, value in options.items():
        kind = getattr(known[name], "__origin__", None)
        if kind in (bool, str) and not isinstance(value, kind):
            raise OptionError(
                f"'{name}' must be {'true or false' if kind is bool else 'one text'}."
            )
        if kind == declared.File or (kind is Any and isinstance(value, str | os.PathLike)):
            if not isinstance(value, str | os.PathLike):
                raise OptionError(f"'{name}' must be the path of a file.")
            options[name] = Path(value).expanduser()
    return options


def check_names(options: Mapping[str, Any], known: Mapping[str, Any], complaint: str) -> None:
    for name in options:
        if name not in known:
            import difflib

            close = difflib.get_close_matches(name, known, 1)
            hint = f" Did you mean '{close[0]}'?" if close else ""
            raise OptionError(f"{complaint} '{name}'.{hint}")


def _read_config(path: Path) -> dict[str, Any]:
    import tomllib

    try:
        stored = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise OptionError(f"--config: cannot read {path}: {error}") from error
    return {name.replace("-", "_"): value for name, value in stored.items()}


def save_config(options: Mapping[str, Any], resolved: Mapping[str, Any], path: Path) -> None:
    import tomli_w

    reading = {name: options.get(name) for name in TEXT_OPTIONS}
    saved = {name: value for name, value in {**reading, **resolved}.items() if value is not None}
    saved |= {
        name: os.path.relpath(saved[name], path.parent) for name in _BESIDE_CONFIG & saved.keys()
    }
    path.write_text(_CONFIG_HEADING + tomli_w.dumps(saved), encoding="utf-8")
