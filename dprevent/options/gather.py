"""Gather a call's options: its keywords over those of `--config`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dprevent.errors import OptionError, flag
from dprevent.options.audit_only import refuse_audit_only
from dprevent.options.checks import check_names, read_toml, typed, underscored
from dprevent.options.declarations import (
    TEXT_OPTIONS,
    AnonymizeOptions,
    AuditOptions,
    CleanOptions,
    CompareOptions,
)
from dprevent.options.option import Declaration, Options
from dprevent.options.parsing import files_by_column
from dprevent.options.sharing import PublishOptions

REPAIRING = (CleanOptions, CompareOptions, PublishOptions)  # these refuse what is for audit only
_CONFIG_HEADING = "# Terms resolved by dprevent. Use them again with --config.\n"


def gather(given: Mapping[str, Any], allowed: type[Options]) -> dict[str, Any]:
    """The options that were given, checked for their names and types, but not yet parsed."""
    known = allowed.declared()
    if allowed in REPAIRING:
        refuse_audit_only(given)
    check_names(given, known, "There is no option")
    options = {name: value for name, value in given.items() if value is not None}
    if "config" in options:
        family = CleanOptions.declared() | AuditOptions.declared()
        if "quasi" in known:
            family = AnonymizeOptions.declared()
        stored = _read_config(Path(options["config"]), family)
        if allowed in REPAIRING:
            refuse_audit_only(stored)
        options = {name: value for name, value in stored.items() if name in known} | options
    return typed(options, known)


def _read_config(path: Path, family: Mapping[str, Declaration]) -> dict[str, Any]:
    """One file serves several commands, so it may hold the options of any of them."""
    stored = underscored(read_toml(path, flag("config")))
    check_names(stored, family, f"{path} has the unknown key")
    for name, value in stored.items():
        if family[name].beside_config:
            beside = path.parent / Path(str(value)).expanduser()
            stored[name] = beside if beside.exists() else value
    if "hierarchy" in stored:
        trees = files_by_column("hierarchy", stored["hierarchy"]).items()
        stored["hierarchy"] = {column: path.parent / file for column, file in trees}
    return stored


def required(options: Mapping[str, Any], name: str) -> Any:
    if name not in options:
        raise OptionError(flag("o" if name == "output" else name) + " is required.")
    return options[name]


def save_config(options: Mapping[str, Any], resolved: Mapping[str, Any], path: Path) -> None:
    import tomli_w

    reading = {name: options.get(name) for name in (*TEXT_OPTIONS, "by")}
    saved = {name: value for name, value in {**reading, **resolved}.items() if value is not None}
    del saved["standard"]
    for name in {"measure", "alpha"} - options.keys():  # a saved measure would be the only standard
        del saved[name]
    for name, declared in CleanOptions.declared().items():
        if declared.beside_config and name in saved:
            saved[name] = os.path.relpath(saved[name], path.parent)
    path.write_text(_CONFIG_HEADING + tomli_w.dumps(saved), encoding="utf-8")
