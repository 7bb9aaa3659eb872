"""Gather a call's options: its keywords over those of `--config`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dprevent.errors import OptionError
from dprevent.model.privacy import hierarchy_files
from dprevent.options import declarations as declared
from dprevent.options.checks import check_names, read_toml, typed, underscored
from dprevent.options.parsing import flag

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
        stored = underscored(read_toml(path, "--config"))
        family = declared.AnonymizeOptions if "quasi" in known else declared.CleanOptions
        check_names(stored, family.__annotations__, f"{path} has the unknown key")
        for name in _BESIDE_CONFIG & stored.keys():
            if (beside := path.parent / Path(str(stored[name])).expanduser()).exists():
                stored[name] = beside
        if "hierarchy" in stored:
            trees = hierarchy_files(stored["hierarchy"]).items()
            stored["hierarchy"] = {column: path.parent / file for column, file in trees}
        options = {name: value for name, value in stored.items() if name in known} | options
    return typed(options, known)


def required(options: Mapping[str, Any], name: str) -> Any:
    if name not in options:
        raise OptionError(f"{'-o' if name == 'output' else flag(name)} is required.")
    return options[name]


def save_config(options: Mapping[str, Any], resolved: Mapping[str, Any], path: Path) -> None:
    import tomli_w

    reading = {name: options.get(name) for name in declared.TEXT_OPTIONS}
    saved = {name: value for name, value in {**reading, **resolved}.items() if value is not None}
    saved |= {
        name: os.path.relpath(saved[name], path.parent) for name in _BESIDE_CONFIG & saved.keys()
    }
    path.write_text(_CONFIG_HEADING + tomli_w.dumps(saved), encoding="utf-8")
