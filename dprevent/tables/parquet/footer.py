"""Parquet's Thrift structures as trees, so that fields unknown to us pass through unchanged."""

from typing import Any, BinaryIO

from thrift.protocol.TCompactProtocol import TCompactProtocol
from thrift.Thrift import TType
from thrift.transport.TTransport import TMemoryBuffer

MAGIC = b"PAR1"
_SCALARS = {
    TType.BOOL: "Bool",
    TType.BYTE: "Byte",
    TType.I16: "I16",
    TType.I32: "I32",
    TType.I64: "I64",
    TType.DOUBLE: "Double",
    TType.STRING: "Binary",
}


class Struct(dict[int, Any]):
    """Field values by their number in parquet.thrift. A list is its item type and its items."""

    def __init__(self) -> None:
        super().__init__()
        self.types: dict[int, int] = {}

    def listed(self, field: int) -> "list[Struct]":
        items: list[Struct] = self[field][1]
        return items


def decode(data: bytes) -> Struct:
    struct: Struct = _read(TCompactProtocol(TMemoryBuffer(data)), TType.STRUCT)
    return struct


def encode(struct: Struct) -> bytes:
    buffer = TMemoryBuffer()
    _write(TCompactProtocol(buffer), TType.STRUCT, struct)
    return bytes(buffer.getvalue())


def read_footer(file: BinaryIO) -> Struct:
    file.seek(-8, 2)
    length = int.from_bytes(file.read(4), "little")
    file.seek(-8 - length, 2)
    return decode(file.read(length))


def write_footer(file: BinaryIO, footer: Struct) -> None:
    data = encode(footer)
    file.write(data + len(data).to_bytes(4, "little") + MAGIC)


def _read(protocol: Any, kind: int) -> Any:
    if kind == TType.LIST:
        item_kind, size = protocol.readListBegin()
        items = [_read(protocol, item_kind) for _ in range(size)]
        protocol.readListEnd()
        return item_kind, items
    if kind != TType.STRUCT:
        return getattr(protocol, f"read{_SCALARS[kind]}")()
    struct = Struct()
    protocol.readStructBegin()
    while (field := protocol.readFieldBegin())[1] != TType.STOP:
        _, struct.types[field[2]], number = field
        struct[number] = _read(protocol, field[1])
        protocol.readFieldEnd()
    protocol.readStructEnd()
    return struct


def _write(protocol: Any, kind: int, value: Any) -> None:
    if kind == TType.LIST:
        item_kind, items = value
        protocol.writeListBegin(item_kind, len(items))
        for item in items:
            _write(protocol, item_kind, item)
        protocol.writeListEnd()
    elif kind == TType.STRUCT:
        protocol.writeStructBegin("")
        for number, field in value.items():
            protocol.writeFieldBegin("", value.types[number], number)
            _write(protocol, value.types[number], field)
            protocol.writeFieldEnd()
        protocol.writeFieldStop()
        protocol.writeStructEnd()
    else:
        getattr(protocol, f"write{_SCALARS[kind]}")(value)
