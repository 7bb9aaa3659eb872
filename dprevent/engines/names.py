"""The name of a lasting table in a database."""

from dataclasses import dataclass

from dprevent.engines.templates import identifier


@dataclass(frozen=True)
class TableName:
    parts: tuple[str, ...]
    is_view: bool = False

    @property
    def sql(self) -> str:
        return ".".join(map(identifier, self.parts))

    @property
    def local(self) -> "TableName":
        """Without the database, which goes by another name in a copy."""
        return TableName(self.parts[-2:])

    def __str__(self) -> str:
        return ".".join(self.local.parts)
