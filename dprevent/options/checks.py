"""Hold options, from a call or from a TOML file, against their declarations."""

import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from dprevent.errors import OptionError
from dprevent.options.option import Declaration, File


def check_names(names: Iterable[str], known: Collection[str], complaint: str) -> None:
    for name in names:
        if name not in known:
            import difflib

            close = difflib.get_close_matches(name, known, 1)
            hint = f" Did you mean '{close[0]}'?" if close else ""
            raise OptionError(f"{complaint} '{name}'.{hint}")


def typed(options: Mapping[str, Any], declarations: Mapping[str, Declaration]) -> dict[str, Any]:
    """The options with each file as a Path. A value of the wrong kind is an error."""
    checked = dict(options)
    for name, value in options.items():
        if name not in declarations:
            continue
        kind = str if declarations[name].choices else declarations[name].accepts
        if kind in (bool, str) and not isinstance(value, kind):
            raise OptionError(
                f"'{name}' must be {'true or false' if kind is bool else 'one text'}."
            )
        if kind == File or (kind is Any and isinstance(value, str | os.PathLike)):
            if not isinstance(value, str | os.PathLike):
                raise OptionError(f"'{name}' must be the path of a file.")
            checked[name] = Path(value).expanduser()
    return checked


def read_toml(path: Path, what: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise OptionError(what + f": cannot read {path}: {error}") from error


def underscored(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name.replace("-", "_"): value for name, value in options.items()}
