"""Masks, pseudonyms and encrypted cells."""

import base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV

from dprevent.columns import expressions
from dprevent.engines.base import Relation
from dprevent.engines.duck import DuckEngine
from dprevent.errors import TableError
from dprevent.model.columns import Field
from dprevent.privacy.keys import derive
from dprevent.sharing.actions import Action
from dprevent.tables.source import Table
from dprevent.text import fold

_TAG = 8  # bytes that tell one release's cells from another's


@dataclass(frozen=True)
class Disguised:
    """A column and its `Action`, for sql/sharing/disguise.sql."""

    position: int
    kind: str
    last: int
    text: str
    lookup: Relation | None  # old and new texts, for encrypting or decrypting

    @property
    def folded(self) -> str:
        return expressions.fold(self.text)


def disguise(
    engine: DuckEngine, table: Table, actions: Mapping[Field, Action], secret: bytes, *release: str
) -> Table:
    """No two columns or releases share a pseudonym or an encrypted cell, so none joins them."""
    actions = {field: action for field, action in actions.items() if action.kind != "keep"}
    if not actions:
        return table
    keys, mapped = {}, {}
    for field, action in actions.items():
        if action.kind == "pseudonymize":
            key = derive(secret, "pseudonym", *release, fold(field.name)).ljust(64, b"\0")
            for name, pad in (("inner", 0x36), ("outer", 0x5C)):
                keys[f"{name}_key_{field.position}"] = bytes(byte ^ pad for byte in key).hex()
        elif action.kind == "encrypt":
            tag = derive(secret, "tag", *release, field.name)[:_TAG]
            mapped[field] = _mapping(engine, table, field, _encrypting(secret, tag))
    return _rewritten(engine, table, actions, mapped, engine.load_keys(**keys) if keys else None)


def decrypt(engine: DuckEngine, table: Table, fields: Sequence[Field], secret: bytes) -> Table:
    cipher, mapped = _cipher(secret), {}

    def plain(texts: list[str]) -> list[str]:
        padded = (cipher.decrypt(base64.urlsafe_b64decode(text[1:]), None) for text in texts)
        return [data[_TAG:].rstrip(b"\xff").decode() for data in padded]

    for field in fields:
        try:
            mapped[field] = _mapping(engine, table, field, plain)
        except (InvalidTag, ValueError):
            raise TableError(
                f"'{field.name}' holds a value that this store did not encrypt, or that was altered."
            ) from None
    return _rewritten(engine, table, dict.fromkeys(fields, Action("encrypt")), mapped, None)


def _cipher(secret: bytes) -> AESSIV:
    return AESSIV(derive(secret, "encrypt", digest="sha512"))


def _encrypting(secret: bytes, tag: bytes) -> Callable[[list[str]], list[str]]:
    def encrypted(texts: list[str]) -> list[str]:
        """Padded to one length, which would otherwise show. No UTF-8 text holds the byte FF."""
        cipher, data = _cipher(secret), [text.encode() for text in texts]
        length = max(map(len, data), default=0)
        sealed = (cipher.encrypt(tag + own.ljust(length, b"\xff"), None) for own in data)
        return ["e" + base64.urlsafe_b64encode(own).decode() for own in sealed]

    return encrypted


def _mapping(
    engine: DuckEngine, table: Table, field: Field, change: Callable[[list[str]], list[str]]
) -> Relation:
    import pyarrow as pa

    values = engine.arrow(
        "sharing/disguise.distinct_texts", rows=table.rows, text=expressions.text(field)
    )
    changed = pa.array(change(values["old"].to_pylist()), pa.large_string())
    return engine.load_frame(values.append_column("new", changed))


def _rewritten(
    engine: DuckEngine,
    table: Table,
    actions: Mapping[Field, Action],
    mapped: Mapping[Field, Relation],
    keys: Relation | None,
) -> Table:
    columns = [
        Disguised(
            field.position, action.kind, action.last, expressions.text(field), mapped.get(field)
        )
        for field, action in actions.items()
    ]
    rows = engine.table("sharing/disguise.disguised", rows=table.rows, columns=columns, keys=keys)
    fields = (
        replace(field, storage="text", sql_type="VARCHAR") if field in actions else field
        for field in table.fields
    )
    return replace(table, fields=tuple(fields), rows=rows)
