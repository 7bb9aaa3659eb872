"""The tables that the benchmarks run on. Each is made once, from a seed, and then kept."""

import itertools
import os
import tempfile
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


def large(rows, suffix=".parquet"):
    """Adult resampled, with 8% of the cells redrawn from their column and three unrelated columns."""

    def batches():
        rng, adult = np.random.default_rng(SEED), pyarrow.csv.read_csv(DATA / "adult_discrete.csv")
        for size in _sizes(rows):
            people, columns = rng.integers(len(adult), size=size), {}
            for name in adult.column_names:
                redrawn = rng.integers(len(adult), size=size)
                columns[name] = adult[name].take(np.where(rng.random(size) < 0.08, redrawn, people))
            yield pa.table(columns | {f"other{n}": _skewed(rng, n, size) for n in (9, 4, 5)})

    return _made(f"large-{rows}{suffix}", batches())
