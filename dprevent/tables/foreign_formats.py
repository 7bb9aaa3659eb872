"""Name the format of a file that is neither Parquet nor delimited text."""

import codecs
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dprevent.errors import TableError, flag

_SAVE = "Save the table as CSV or Parquet."
_UNPACK = "Unpack it first: only gzip around delimited text is read."
# How each kind of file starts, what it is, and what to do.
_SIGNATURES = [
    (
        rb"(?s:.{8})DUCK",
        "a database",
        "Give it as " + flag("database") + ", and a table as SOURCE.",
    ),
    (rb"PK\x03\x04", "a zip archive or an Excel workbook", _SAVE),
    (rb"\xd0\xcf\x11\xe0", "an Excel workbook", _SAVE),
    (rb"SQLite format 3\0", "a SQLite database", "Export the table as CSV or Parquet."),
    (rb"<stata_dta>|[\x66-\x73][\x00-\x02]\x01\0", "a Stata file", _SAVE),
    (rb"\$FL[23]@|(?s:.{0,200})SPSS PORT FILE", "an SPSS file", _SAVE),
    (rb"\0{12}\xc2\xea\x81|HEADER RECORD\*{7}LIB", "a SAS file", _SAVE),
    (rb"ORC[\0-\x08\n\x0b\x0e-\x1f]", "an ORC file", _SAVE),
    (rb"ARROW1\0|FEA1\0|\xff\xff\xff\xff..\0\0", "an Arrow or Feather file", _SAVE),
    (rb"Obj\x01", "an Avro file", _SAVE),
    (rb"\x89HDF", "an HDF5 file", _SAVE),
    (rb"RD[XAB][23]\n|X\n\0\0\0", "an R data file", _SAVE),
    (rb"\x80[\x02-\x05]", "a Python pickle", _SAVE),
    (rb"%PDF-", "a PDF document", _SAVE),
    (rb"age-encryption\.org/", "a sealed release", "Open it with dprevent open."),
    (rb"PAR1", "a gzipped Parquet file", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "compressed with zstd", _UNPACK),
    (rb"BZh[1-9]1AY&SY", "compressed with bzip2", _UNPACK),
    (rb"\xfd7zXZ", "compressed with xz", _UNPACK),
    (rb"\x04\x22\x4d\x18", "compressed with lz4", _UNPACK),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"(?s:.{257})ustar[\0 ]", "a tar archive", _UNPACK),
]
_ARFF = rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s"
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
# Control bytes, but for those that delimit text or shift its character set.
_CONTROL = rb"[\0\x02-\x08\x10-\x19]"


def check_is_text(path: Path, label: Path, options: Mapping[str, Any]) -> None:
    with path.open("rb") as file:
        start = file.read(2**16)
    if start.startswith(_WIDE_MARKS):
        return
    for signature, what, advice in _SIGNATURES:
        if re.match(signature, start):
            raise TableError(f"{label} is {what}. " + advice)
    if "names" not in options and re.match(_ARFF, start):
        raise TableError(f"{label} is an ARFF file. {_SAVE}")
    if re.search("16|32", options.get("encoding", "")):
        return
    for pattern, order in ((rb"(?:[^\0]\0){4}", "le"), (rb"(?:\0[^\0]){4}", "be")):
        if re.match(pattern, start):
            raise TableError(
                f"{label} is binary, or UTF-16 text with no byte-order mark. "
                "If it is text, add " + flag("encoding") + f" utf-16-{order}."
            )
    if len(re.findall(_CONTROL, start)) > 1 + len(start) // 50:
        raise TableError(f"{label} is a binary file, and not Parquet. {_SAVE}")
