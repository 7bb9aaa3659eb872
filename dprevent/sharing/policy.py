"""The policy: tables with the role of each column, and levels from most to least trusted."""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from dprevent.errors import DpreventError, Message, OptionError
from dprevent.model.privacy import PrivacySettings, Protection, Requirement
from dprevent.model.settings import RepairSettings, Settings
from dprevent.options import declarations as declared
from dprevent.options.audit_only import REASONS, refuse_audit_only
from dprevent.options.checks import check_names, read_toml, typed, underscored
from dprevent.options.parsing import texts
from dprevent.sharing.actions import HIDE, KEEP, Action
from dprevent.text import check_name, fold

_DECLARED = declared.CleanOptions.declared() | declared.AnonymizeOptions.declared()
_READING = (*declared.DatabaseOptions.policy_keys(), *declared.TextOptions.policy_keys())
_AUDIT = (*declared.TermOptions.policy_keys(), *declared.RepairOptions.policy_keys())
TABLE_KEYS = ("source", "identifiers", *_READING, *PrivacySettings.policy_keys(), *_AUDIT)
LEVEL_KEYS = (
    "name",
    *declared.MethodOptions.policy_keys(),
    *declared.GuaranteeOptions.policy_keys(),
    "columns",
)


@dataclass(frozen=True)
class Level:
    name: str
    protection: Protection
    columns: Mapping[str, Action]  # by folded name


@dataclass(frozen=True)
class TablePolicy:
    name: str
    source: Path | str  # a file, or a table of `reading["database"]`
    reading: Mapping[str, Any]
    privacy: PrivacySettings
    identifiers: tuple[str, ...]
    audit: Settings | None
    repair: RepairSettings
    spelled: Any  # its keys and the levels', as written, but for those that only find the source

    def action(self, level: Level, column: str) -> Action:
        names_people = fold(column) in map(fold, self.identifiers)
        return level.columns.get(fold(column), HIDE if names_people else KEEP)


@dataclass(frozen=True)
class Policy:
    tables: tuple[TablePolicy, ...]
    levels: tuple[Level, ...]

    def levels_of(self, table: TablePolicy) -> tuple[Level, ...]:
        """Beside tables that have a sensitive column, one that has none is held to k alone."""
        if table.privacy.sensitive or not any(other.privacy.sensitive for other in self.tables):
            return self.levels
        return tuple(
            replace(level, protection=replace(own, requirement=Requirement(own.requirement.k)))
            for level in self.levels
            for own in [level.protection]
        )


def with_keys(text: str) -> Message:
    """An error's message or a note, with each option that a policy sets named by its key."""
    keys = (*TABLE_KEYS, *LEVEL_KEYS, *REASONS)
    return Message(text).naming(lambda option: option.name if option.name in keys else option)


@contextlib.contextmanager
def about(place: str) -> Iterator[None]:
    """Say where in the policy a fault lies."""
    try:
        yield
    except DpreventError as error:
        error.args = (f"{place}: " + with_keys(error.message),)
        raise


def read_policy(path: Path) -> Policy:
    stored = read_toml(path, "The policy")
    check_names(stored, ("tables", "levels"), f"{path} has the unknown key")
    tables, levels = stored.get("tables"), stored.get("levels")
    if not (isinstance(tables, dict) and tables and _are_sections(list(tables.values()))):
        raise OptionError(f"{path} needs a section [tables.NAME] for each table.")
    if not (levels and _are_sections(levels)):
        raise OptionError(f"{path} needs a section [[levels]] for each level, most trusted first.")
    policy = Policy(
        tuple(_table(name, keys, levels, path.parent) for name, keys in tables.items()),
        tuple(map(_level, levels)),
    )
    names = [level.name for level in policy.levels]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise OptionError(f"Two levels are named '{twice}'.")
    return policy


def _are_sections(found: Any) -> bool:
    return isinstance(found, list) and all(isinstance(keys, dict) for keys in found)


def _checked(keys: Mapping[str, Any], allowed: tuple[str, ...]) -> dict[str, Any]:
    keys = underscored(keys)
    refuse_audit_only(keys)
    check_names(keys, allowed, "there is no key")
    return typed(keys, _DECLARED)


def _table(name: str, keys: Mapping[str, Any], levels: Any, folder: Path) -> TablePolicy:
    with about(f"Table '{check_name(name, 'A table')}'"):
        keys = _checked(keys, TABLE_KEYS)
        if not isinstance(source := keys.get("source"), str):
            raise OptionError('it needs a source, as in source = "people.csv".')
        reading = {key: keys[key] for key in _READING if key in keys}
        if "://" in str(reading.get("database")) or reading.get("database") == "spark":
            raise OptionError("releases are files, so the database must be a DuckDB file.")
        if "database" in reading:
            reading["database"] = folder / Path(str(reading["database"])).expanduser()
        privacy = PrivacySettings.parse(keys)
        hierarchies = {column: folder / path for column, path in privacy.hierarchy.items()}
        return TablePolicy(
            name,
            source if "database" in reading else folder / Path(source).expanduser(),
            reading,
            replace(privacy, hierarchy=hierarchies),
            texts(keys.get("identifiers")),
            Settings.parse(keys) if keys.keys() & set(_AUDIT) else None,
            RepairSettings.parse(keys),
            [{k: v for k, v in keys.items() if k not in ("source", *_READING)}, levels],
        )


def _level(keys: Mapping[str, Any]) -> Level:
    with about(f"Level '{keys.get('name', '?')}'"):
        keys = _checked(keys, LEVEL_KEYS)
        columns = keys.get("columns", {})
        if not isinstance(columns, dict):
            raise OptionError('write columns as { email = "hide" }.')
        return Level(
            check_name(keys.get("name"), "it"),
            Protection.parse(keys),
            {fold(column): Action.parse(column, text) for column, text in columns.items()},
        )
