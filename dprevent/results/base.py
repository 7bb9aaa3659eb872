"""What every result can do. Each attribute of a result is also a key of the JSON output."""

import dataclasses
from collections.abc import Mapping
from importlib import import_module
from typing import Any, ClassVar, Literal, get_args

from dprevent import __version__
from dprevent.errors import OptionError
from dprevent.text import listed

FrameName = Literal["findings", "causes", "impact", "changes"]
Library = Literal["pandas", "polars", "arrow"]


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


@dataclasses.dataclass(frozen=True)
class WithFrames(Result):
    """A result that sums up longer tables."""

    frames: Mapping[str, Any] = dataclasses.field(  # as Arrow
        default_factory=dict, kw_only=True, compare=False, repr=False
    )

    def to_frame(self, name: FrameName, library: Library = "pandas") -> Any:
        """One of the result's whole tables, as a pandas, Polars or Arrow table.

        `findings` has every finding, as the option of that name writes them, and `impact` the
        impact table. After `clean`, `changes` has a row for each changed cell.
        """
        if name not in self.frames:
            raise OptionError(f"This result has no table '{name}'. It has {listed(self.frames)}.")
        if library not in get_args(Library):
            raise OptionError(f"library: '{library}' is not one of {listed(get_args(Library))}.")
        table = self.frames[name]
        if library == "arrow":
            return table
        try:
            module = import_module(library)
        except ImportError as error:
            raise OptionError(f"Install {library}, or ask for library='arrow'.") from error
        return table.to_pandas() if library == "pandas" else module.from_arrow(table)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        fields = sorted(dataclasses.fields(value), key=lambda field: field.kw_only is True)
        names = [field.name for field in fields if field.compare]
        return {n: _plain(getattr(value, n)) for n in (*getattr(value, "derived", ()), *names)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value
