"""What every result can do. Each attribute of a result is also a key of the JSON output."""

import dataclasses
from collections.abc import Mapping
from importlib import import_module
from typing import Any, ClassVar

from dprevent import __version__


class Record:
    """Lets a result be read by key too, just as its JSON is."""

    def __getitem__(self, key: str) -> Any:
        try:
            return getattr(self, key)
        except AttributeError:
            raise KeyError(key) from None


class Result(Record):
    schema: ClassVar[str]
    version: ClassVar[str] = __version__
    derived: ClassVar[tuple[str, ...]] = ("exit_code",)

    @property
    def exit_code(self) -> int:
        return 0

    def __str__(self) -> str:
        return str(import_module("dprevent.report.terminal").render(self))

    def _repr_html_(self) -> str:
        return str(import_module("dprevent.report.html").fragment(self))

    def to_dict(self) -> dict[str, Any]:
        """The JSON object."""
        return {"schema": self.schema, "version": self.version, **_plain(self)}


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.compare]
        return {n: _plain(getattr(value, n)) for n in (*getattr(value, "derived", ()), *names)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
