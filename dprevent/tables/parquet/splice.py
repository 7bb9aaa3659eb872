"""Copy a Parquet file with only the changed column chunks encoded anew.

Every other chunk is copied byte for byte and the footer keeps all its fields, so no type, codec,
field id or metadata can be lost in translation.
"""

import io
from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from dprevent.errors import WriteError, flag
from dprevent.tables.arrow_types import take
from dprevent.tables.parquet.footer import MAGIC, Struct, decode, encode, read_footer, write_footer

# Field numbers in parquet.thrift, by structure.
_ROW_GROUPS = 4  # FileMetaData
_COLUMNS, _GROUP_BYTES, _NUM_ROWS, _SORTING, _GROUP_OFFSET, _GROUP_COMPRESSED = range(1, 7)
_CHUNK_OFFSET, _META, _OFFSET_INDEX, _COLUMN_INDEX = 2, 3, 4, 6  # ColumnChunk
_BYTES, _COMPRESSED, _BLOOM = 6, 7, 14  # ColumnMetaData
_PAGE_OFFSETS = (9, 10, 11)  # data, index and dictionary page


def splice(
    source: Path, target: Path, edited: Any, columns: Mapping[str, str], *, first_id: int
) -> None:
    """`edited` is an Arrow table sorted by row_id. `columns` gives its columns' names in the file."""
    ids = np.from_dlpack(edited["row_id"].combine_chunks()) if len(edited) else np.empty(0, int)
    with source.open("rb") as old, target.open("wb") as new, pq.ParquetFile(source) as reader:
        footer = read_footer(old)
        paths = [reader.schema.column(i).path.lower() for i in range(len(reader.schema))]
        leaves = {
            paths.index(n.lower()): column for column, n in columns.items() if n.lower() in paths
        }
        new.write(MAGIC)
        copied: list[tuple[Struct, int]] = []
        for index, group in enumerate(footer.listed(_ROW_GROUPS)):
            low, high = np.searchsorted(ids, [first_id, first_id + group[_NUM_ROWS]])
            chunks, start = group.listed(_COLUMNS), new.tell()
            for leaf, chunk in enumerate(chunks):
                if leaf in leaves and low < high:
                    values = edited[leaves[leaf]][low:high]
                    buffer = _encode(reader, index, leaf, ids[low:high] - first_id, values)
                    chunks[leaf] = read_footer(buffer).listed(_ROW_GROUPS)[0].listed(_COLUMNS)[0]
                    _copy_chunk(buffer, new, chunks[leaf])
                    if any(key[1] == leaf for key in group.get(_SORTING, (0, []))[1]):
                        del group[_SORTING]
                else:
                    copied.append((chunk, _copy_chunk(old, new, chunk)))
            sizes = {
                _GROUP_OFFSET: start,
                _GROUP_COMPRESSED: new.tell() - start,
                _GROUP_BYTES: sum(chunk[_META][_BYTES] for chunk in chunks),
            }
            group.update({field: size for field, size in sizes.items() if field in group})
            first_id += group[_NUM_ROWS]
        _copy_indexes(old, new, copied)
        write_footer(new, footer)


def _encode(reader: Any, group: int, leaf: int, rows: Any, values: Any) -> BinaryIO:
    """A file of one column chunk: that of the source, with new values in some rows."""
    stored = reader.schema.column(leaf)
    table = reader.reader.read_row_group(group, column_indices=[leaf])
    field, old = table.schema.field(0), table.column(0).combine_chunks()
    if pa.types.is_dictionary(field.type):
        values = values.cast(field.type.value_type)
    picks = np.arange(len(old))
    picks[rows] = np.arange(len(old), len(old) + len(rows))
    order = pa.Array.from_buffers(pa.int64(), len(picks), [None, pa.py_buffer(picks)])
    column = take(pa.concat_arrays([old, values.combine_chunks().cast(field.type)]), order)
    codec = reader.metadata.row_group(group).column(leaf).compression
    buffer = io.BytesIO()
    pq.write_table(
        pa.Table.from_arrays([column], schema=pa.schema([field])),
        buffer,
        row_group_size=len(column),
        compression="NONE" if codec == "UNCOMPRESSED" else codec,
        store_decimal_as_integer=stored.physical_type.startswith("INT"),
    )
    if _physical(pq.read_metadata(buffer).schema.column(0)) != _physical(stored):
        raise WriteError(
            f"Column '{stored.path}' is stored as {stored.physical_type} in a form that cannot be "
            "written back. Write a CSV with " + flag("o") + " instead."
        )
    return buffer


def _physical(column: Any) -> tuple[str, int, int]:
    fixed = column.physical_type == "FIXED_LEN_BYTE_ARRAY"
    return column.physical_type, column.length if fixed else 0, column.max_definition_level


def _copy(old: BinaryIO, new: BinaryIO, start: int, length: int) -> int:
    """Give how far the bytes moved."""
    shift = new.tell() - start
    old.seek(start)
    for done in range(0, length, 2**24):
        new.write(old.read(min(2**24, length - done)))
    return shift


def _copy_chunk(old: BinaryIO, new: BinaryIO, chunk: Struct) -> int:
    meta = chunk[_META]
    pages = [field for field in _PAGE_OFFSETS if meta.get(field, 0) > 0]
    shift = _copy(old, new, min((meta[field] for field in pages), default=0), meta[_COMPRESSED])
    for field in pages:
        meta[field] += shift
    if chunk.get(_CHUNK_OFFSET):
        chunk[_CHUNK_OFFSET] += shift
    return shift


def _copy_indexes(old: BinaryIO, new: BinaryIO, copied: list[tuple[Struct, int]]) -> None:
    """Bloom filters and page indexes. In each, the field after the offset is the length."""
    for owner, field in [(c[_META], _BLOOM) for c, _ in copied] + [
        (c, _COLUMN_INDEX) for c, _ in copied
    ]:
        if field in owner and field + 1 in owner:
            owner[field] += _copy(old, new, owner[field], owner[field + 1])
        else:
            owner.pop(field, None)
    for chunk, shift in copied:
        if _OFFSET_INDEX in chunk:
            old.seek(chunk[_OFFSET_INDEX])
            index = decode(old.read(chunk[_OFFSET_INDEX + 1]))
            for page in index.listed(1):
                page[1] += shift
            chunk[_OFFSET_INDEX] = new.tell()
            chunk[_OFFSET_INDEX + 1] = new.write(encode(index))
