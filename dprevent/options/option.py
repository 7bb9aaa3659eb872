"""How an option is declared.

An option is one field of a group:

    @group
    class RepairOptions(Options):
        passes: Option[int, int | None] = option("N", "Stop after N passes.", at_least(1))

A caller gives the first type, and the settings hold the second. The Python keyword, the flag, the
keys of `--config`, `--save-config` and a policy, and what type checkers see all follow from this.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from fractions import Fraction
from functools import cache
from os import PathLike
from pathlib import Path
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    Self,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
)

from dprevent.options.parsing import Amount, one_of, texts

Given = TypeVar("Given")
Parsed = TypeVar("Parsed")
Group = TypeVar("Group", bound="Options")


class Option(Generic[Given, Parsed]):
    """An option's annotation. It tells type checkers what goes in and what comes out."""

    if TYPE_CHECKING:

        def __get__(self, settings: object, owner: object) -> Parsed: ...

        def __set__(self, settings: object, value: Given | None) -> None: ...


Texts = str | Sequence[str] | Mapping[str, Any]
File = str | PathLike[str]
Number = str | int | float

# The usual annotations. These, and a Literal of choices, need no parser.
Repeated = Option[Texts, tuple[str, ...]]
Switch = Option[bool, bool]
Text = Option[str, str | None]
FilePath = Option[File, Path | None]
AnyTable = Option[Any, Any]  # a path, a table's name or a data frame


def plain(value: Any) -> Any:
    """A parsed value as TOML and JSON can hold it. None if they cannot, as for a data frame."""
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, Amount | Path | str):
        return str(value) or None
    return value if isinstance(value, int | float) else None


@dataclass(frozen=True)
class Declaration:
    """All that is known of one option. `option` explains the fields."""

    metavar: str
    help: str
    parser: Callable[[str, Any], Any] | None
    default: Any
    short: str
    save: Callable[[Any], Any] | None
    beside_config: bool
    in_policy: bool
    accepts: Any = Any  # the first type of its annotation

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.accepts) if get_origin(self.accepts) is Literal else ()

    def parse(self, name: str, value: Any) -> Any:
        """`value` is None if the option was not given."""
        if value is None:
            value = self.default
        if self.parser:
            return None if value is None else self.parser(name, value)
        if self.accepts == Texts:
            return texts(value)
        if self.choices and value != self.default:
            return one_of(name, value, self.choices)
        return bool(value) if self.accepts is bool else value


def option(
    metavar: str,
    help: str,
    parser: Callable[[str, Any], Parsed] | None = None,
    *,
    default: Any = None,
    short: str = "",
    save: Callable[[Any], Any] | None = plain,
    beside_config: bool = False,
    in_policy: bool = True,
) -> Option[Any, Parsed]:
    """Declare an option.

    metavar: What stands for the value in `--help`. Empty for a switch.
    help: Its meaning. The default takes the place of `{default}`.
    parser: Takes the option's name and a value. It gives the setting, or raises OptionError.
    default: As a user would give it.
    short: A flag of one letter, such as "-o".
    save: Turns the setting back into a value, for `--save-config`. None leaves it out.
    beside_config: Whether it is a path that a config file gives from its own folder.
    in_policy: False keeps it out of a policy that takes the rest of its group.
    """
    help = help.replace("{default}", str(default))
    declaration = Declaration(metavar, help, parser, default, short, save, beside_config, in_policy)
    return field(default=None, metadata={"option": declaration})  # type: ignore[arg-type]


# mypy is not told that a group is frozen, since it then gives inherited options the wrong type.
@dataclass_transform(kw_only_default=True, field_specifiers=(field,))
def group(options: type[Group]) -> type[Group]:
    """Mark a class of options. A call's positional argument is `field(kw_only=False)` in it."""
    return dataclass(frozen=True, kw_only=True, eq=False)(options)


class Options:
    """The base of every group of options. An instance holds their parsed values."""

    @classmethod
    @cache
    def declared(cls) -> dict[str, Declaration]:
        """The options by name, with any whose type a subclass has narrowed."""
        return {
            one.name: replace(one.metadata["option"], accepts=get_args(one.type)[0])
            for base in reversed(cls.__mro__)
            if is_dataclass(base)
            for one in fields(base)
            if "option" in one.metadata
        }

    @classmethod
    def policy_keys(cls) -> tuple[str, ...]:
        return tuple(name for name, declared in cls.declared().items() if declared.in_policy)

    @classmethod
    def values_in(cls, given: Mapping[str, Any]) -> dict[str, Any]:
        """Each option of the group, parsed, or else its default."""
        return {name: one.parse(name, given.get(name)) for name, one in cls.declared().items()}

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        return cls(**cls.values_in(given))

    def as_options(self) -> dict[str, Any]:
        """The values as a user would give them."""
        return {
            name: declared.save(getattr(self, name))
            for name, declared in self.declared().items()
            if declared.save
        }
