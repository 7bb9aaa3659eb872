"""The tables that the benchmarks run on. Each is made once, from a seed, and then kept."""

import itertools
import os
import tempfile
import zlib
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

DATA = Path(os.environ["DPREVENT_DATA"])
FOLDER = Path(os.environ.get("DPREVENT_BENCH", Path(tempfile.gettempdir(), "dprevent-bench")))
SEED = int(os.environ.get("DPREVENT_SEED", "7"))
BATCH = 1_000_000


def _made(name, batches):
    path = FOLDER / f"{SEED}-{name}"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        batches, partial = iter(batches), path.with_name("partial")
        first = next(batches)
        if path.suffix == ".csv":
            plain = pyarrow.csv.WriteOptions(quoting_style="none")
            writer = pyarrow.csv.CSVWriter(partial, first.schema, write_options=plain)
        else:
            writer = pq.ParquetWriter(partial, first.schema)
        with writer:
            for batch in itertools.chain([first], batches):
                for start in range(0, len(batch), 125_000):
                    writer.write_table(batch.slice(start, 125_000))
        partial.rename(path)
    return path


def _skewed(rng, values, rows):
    shares = 1 / np.arange(1, values + 1)
    picks = rng.choice(values, rows, p=shares / shares.sum())
    return pa.array([f"v{value}" for value in range(values)]).take(picks)


def _sizes(rows):
    return [min(BATCH, rows - start) for start in range(0, rows, BATCH)]


def _resampled(name, rows, unrelated=()):
    """With 8% of the cells redrawn from their column."""
    rng, adult = np.random.default_rng(SEED), pyarrow.csv.read_csv(DATA / name)
    for size in _sizes(rows):
        people, columns = rng.integers(len(adult), size=size), {}
        for name in adult.column_names:
            redrawn = rng.integers(len(adult), size=size)
            columns[name] = adult[name].take(np.where(rng.random(size) < 0.08, redrawn, people))
        yield pa.table(columns | {f"other{n}": _skewed(rng, n, size) for n in unrelated})


def large(rows, suffix=".parquet"):
    """Adult in bins, with three unrelated columns."""
    return _made(f"large-{rows}{suffix}", _resampled("adult_discrete.csv", rows, (9, 4, 5)))


def scored(rows):
    """Adult in bins, with a guess at `income`. Unmarried women are wrongly called low twice as often."""

    def batches():
        rng = np.random.default_rng(SEED + 1)
        for batch in _resampled("adult_discrete.csv", rows):
            column = {name: np.asarray(batch[name]) for name in ("income", "sex", "marital_status")}
            is_low = column["income"] == "low"
            worse = (column["sex"] == "Female") & (column["marital_status"] == "Never-married")
            is_wrong = rng.random(len(batch)) < np.where(is_low, 0.1, 0.15 * (1 + worse))
            guesses = pa.array(["high", "low"]).take((is_low != is_wrong).astype(int))
            yield batch.append_column("predicted", guesses)

    return _made(f"scored-{rows}.parquet", batches())


def people(rows):
    """Adult's usual quasi-identifiers, and its income."""
    return _made(f"people-{rows}.parquet", _resampled("adult_privacy.csv", rows))


def shaped(rows, widths, *, groups=2, adverse=0.3, suffix=".parquet"):
    """Skewed columns c0, c1, ... of these many values. Group v1 of `g` fares worse where c0 is v0."""

    def batches():
        rng = np.random.default_rng(SEED)
        for size in _sizes(rows):
            columns = {f"c{n}": _skewed(rng, width, size) for n, width in enumerate(widths)}
            columns["g"] = _skewed(rng, groups, size)
            worse = np.asarray(columns["g"]) == "v1"
            worse &= np.asarray(columns["c0"]) == "v0"
            refused = rng.random(size) < adverse * (1 + 0.6 * worse)
            yield pa.table(columns | {"y": pa.array(["yes", "no"]).take(refused.astype(int))})

    name = zlib.crc32(repr((rows, widths, groups, adverse)).encode())
    return _made(f"shape-{name}{suffix}", batches())


def applications(rows, suffix):
    """The example's loans resampled, each with its own id and with some noise in its numbers."""

    def batches():
        rng = np.random.default_rng(SEED)
        loans = pyarrow.csv.read_csv(Path(__file__).parent.parent / "examples/loans.csv")
        for start, size in zip(itertools.count(0, BATCH), _sizes(rows)):
            table = loans.take(rng.integers(len(loans), size=size))
            columns = dict(zip(table.column_names, table.columns, strict=True))
            columns["application_id"] = pa.array([f"A{n}" for n in range(start, start + size)])
            for name in ("income", "amount"):
                columns[name] = np.asarray(columns[name]) + 100 * rng.integers(20, size=size)
            yield pa.table(columns)

    return _made(f"loans-{rows}{suffix}", batches())
