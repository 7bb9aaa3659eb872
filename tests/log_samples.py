"""The tables from which version 0.2.0 wrote formats/logs_1, as they were before it cleaned them."""

import datetime

import pyarrow as pa

TERMS = {"adverse": "y=no", "protected": "sex=F", "min_support": 5, "max_changes": "100%"}


def plain():
    blocks = [
        (16, "F", "a", "no"),
        (4, "F", "a", "yes"),
        (4, "M", "a", "no"),
        (16, "M", "a", "yes"),
    ]
    blocks += [(5, sex, "b", y) for sex in "FM" for y in ("no", "yes")]
    rows = [values for n, *values in blocks for _ in range(n)]
    sex, dept, y = zip(*rows, strict=True)
    return pa.table({"id": range(1, len(rows) + 1), "sex": sex, "dept": dept, "y": y})


def text():
    lines = [f'{r["id"]};{r["sex"]};{r["dept"]};"{r["y"]}"' for r in plain().to_pylist()]
    return "\r\n".join(["Décisions", "id;sex;dept;y", *lines, "Total;;;", ""]).encode("cp1252")


def nested():
    """Instants of winter and summer inside a struct, a list and a map, ahead of the decision."""
    table, instant = plain(), pa.timestamp("us", "UTC")
    start = datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)
    times = [start + datetime.timedelta(days=6 * n) for n in range(len(table))]
    columns = {
        "seen": pa.array(
            [{"at": t, "n": 1} for t in times], pa.struct({"at": instant, "n": pa.int8()})
        ),
        "visits": pa.array([[t] for t in times], pa.list_(instant)),
        "steps": pa.array([[("filed", t)] for t in times], pa.map_(pa.string(), instant)),
    }
    for name, values in columns.items():
        table = table.add_column(1, name, values)
    return table
