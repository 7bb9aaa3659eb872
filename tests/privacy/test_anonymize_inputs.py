"""`anonymize` and `risk` on hierarchies, awkward cells, frames and requests that cannot be met."""

import datetime
import json
import shlex

import duckdb
import pandas as pd
import polars as pl
import privacy_oracle as oracle
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import counted_rows, read_csv, write_csv
from privacy_oracle import QUASI, people

import dprevent

JOBS = "nurse;health;*\ndoctor;health;*\nvet;health;*\nmason;trade;*\nsmith;trade;*\n"
AGES = "".join(f"{n};{n // 5 * 5}-{n // 5 * 5 + 4};{n // 20 * 20}+;*\n" for n in range(100))


def labels(tmp_path, values, k, **options):
    rows = [{"x": value, "other": "same"} for value in values]
    source, output = write_csv(tmp_path / "in.csv", rows), tmp_path / "out.csv"
    dprevent.anonymize(source, quasi=["x", "other"], k=k, output=output, force=True, **options)
    return {row["x"] for row in read_csv(output)}


@pytest.mark.parametrize(
    ("values", "k", "expected"),
    [
        ("17,25,60,61", 2, {"17..25", "60..61"}),
        ("-5,-1.5,0,0", 2, {"-5..-1.5", "0"}),
        (",,3,4", 2, {"", "3..4"}),
        (",3,4", 3, {"|3..4"}),
        ("a,a,a,b,c,", 3, {"a", "|b|c"}),
        ("a,b", 2, {"*"}),
        ("*,*,a|b,a|b,1..2,1..2,v1.2,v1.2", 2, {r"\*", r"a\|b", r"1\.\.2", "v1.2"}),
        ("Male, male,Male,FEMALE ,Female,Female", 3, {"Male", "Female"}),
        ("007,007,07,07", 2, {"007", "07"}),
        (
            "2020-01-31,2020-02-01,2021-05-05,2021-05-05",
            2,
            {"2020-01-31..2020-02-01", "2021-05-05"},
        ),
        ("=1+1,=1+1,-,-", 2, {"'=1+1", "-"}),
    ],
)
def test_labels(values, k, expected, tmp_path):
    assert labels(tmp_path, values.split(","), k) == expected


def test_a_hierarchy_gives_the_lowest_common_term(tmp_path):
    (tmp_path / "jobs.csv").write_text(JOBS)
    hierarchy = f"x={tmp_path / 'jobs.csv'}"
    values = ["nurse"] * 3 + ["Doctor", "doctor", "vet", "mason", "smith", "smith"]
    assert labels(tmp_path, values, 3, hierarchy=hierarchy) == {"nurse", "health", "trade"}
    assert labels(tmp_path, values, 5, hierarchy=hierarchy) == {"*"}
    assert labels(tmp_path, ["vet", "vet", "", ""], 2, hierarchy=hierarchy) == {"vet", ""}


def test_every_term_of_a_hierarchy_covers_the_true_value(tmp_path):
    (tmp_path / "ages.csv").write_text(AGES + "?;*;*;*\n")
    terms = {line.split(";")[0]: line.split(";") for line in AGES.split()}
    rows, output = people(2), tmp_path / "out.csv"
    result = dprevent.anonymize(
        write_csv(tmp_path / "in.csv", rows),
        quasi=["age", "shift"],
        keep="id",
        hierarchy={"age": tmp_path / "ages.csv"},
        output=output,
    )
    true = {row["id"]: row["age"] for row in rows}
    out = read_csv(output)
    assert all(row["age"] in terms.get(true[row["id"]], (true[row["id"]], "*")) for row in out)
    assert min(map(len, oracle.classes(out, ["age", "shift"]))) >= 5
    assert 0 < result.columns[0].loss < 0.5


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-k 21", "20 rows, fewer than k = 21. A k of 20 or less"),
        ("-l 3", "'ill' has 2 values ('flu', 'gout'), too few for l = 3. An l of 2 or less"),
        (
            "-l 2 --diversity entropy",
            "'flu' is 80.0% of 'ill', too common for entropy l = 2. An l of 1.64",
        ),
        ("-l 2 --diversity recursive", "'flu' is 80.0% of 'ill', too common for recursive l = 2"),
        ("--method bucketize", "'flu' is 80.0% of 'ill', too common for l = 2"),
        ("--hierarchy job=jobs.csv", "lacks 1 value of 'job': 'cook'. Add a line"),
        ("--hierarchy job=twice.csv", "Line 6 of twice.csv puts 'vet' of 'job' in a second place"),
        ("--hierarchy job=none.csv", "none.csv: No such file"),
        ("--hierarchy ill=jobs.csv", "'ill' is not a quasi-identifier"),
        ("--keep job", "'job' is both --quasi and --keep"),
        ("--quasi jb", "there is no column 'jb'"),
        ("-t 2", "-t: '2' must be above 0"),
        ("--overlap", "--overlap goes only with --method slice"),
    ],
)
def test_what_cannot_be_done_is_one_message(options, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = counted_rows("job ill", (8, "vet", "flu"), (2, "cook", "gout"), (10, "cook", ""))
    write_csv(tmp_path / "in.csv", rows)
    (tmp_path / "jobs.csv").write_text(JOBS)
    (tmp_path / "twice.csv").write_text(JOBS + "vet;trade;*\n")
    run = cli(*shlex.split(f"anonymize in.csv --quasi job --sensitive ill -o out.csv {options}"))
    assert (run.exit_code, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr
    assert len(list(tmp_path.iterdir())) == 3


def test_the_commands(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [{"<b>": row.pop("shift"), **row} for row in people(0)]
    write_csv(tmp_path / "in.csv", rows)
    (tmp_path / "key").write_text("a secret of some length")
    roles = ["--quasi", "age", "--quasi", "<b>", "--sensitive", "illness", "-k", 9, "-l", 2]
    more = ["-o", "out.parquet", "--secret", "key", "--report", "a.html", "--show-sql", "--json"]
    run = cli("anonymize", "in.csv", *roles, *more)
    made = json.loads(run.stdout)
    assert made["left_out"] == ["id", "town", "score", "pay"]
    assert (
        dprevent.privacy.keys.derive(b"a secret of some length", "shuffle").hex()[:32]
        not in run.stderr
    )
    assert cli("risk", "in.csv", *roles, "--report", "r.html").exit_code == 1
    run = cli("risk", "out.parquet", *roles, "--json")
    keys = ("k", "l", "t", "classes", "suppressed")
    assert (run.exit_code, *map(json.loads(run.stdout).get, keys)) == (0, *map(made.get, keys))
    for page in ("a.html", "r.html"):
        text = (tmp_path / page).read_text()
        assert "&lt;b&gt;" in text
        assert "<b>" not in text
    assert "exists" in cli("anonymize", "in.csv", *roles, "-o", "out.parquet").stderr
    assert "input" in cli("anonymize", "in.csv", *roles, "-o", "in.csv", "--force").stderr


def test_typed_columns_and_no_metadata(tmp_path):
    table = pa.table(
        {
            "born": [datetime.date(1990, 2, 28), datetime.date(1990, 3, 1), None, None],
            "card": [2**60, 2**60, 2**60 + 1, 2**60 + 1],
            "ratio": [0.5, 0.5, float("nan"), None],
            "fee": pa.array([1, 2, 3, 4], pa.int16()),
        },
        metadata={"owner": "private"},
    )
    pq.write_table(table, tmp_path / "in.parquet")
    output = tmp_path / "out.parquet"
    quasi = ["born", "card", "ratio"]
    dprevent.anonymize(tmp_path / "in.parquet", quasi=quasi, sensitive="fee", k=2, output=output)
    out = pq.read_table(output).sort_by("fee")
    assert out["born"].to_pylist() == ["1990-02-28..1990-03-01"] * 2 + [None] * 2
    assert out["card"].to_pylist() == list(map(str, table["card"].to_pylist()))
    assert (out.schema.field("fee").type, out.schema.metadata) == (pa.int16(), None)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist, "relation"])
def test_a_frame_comes_back_as_its_own_kind(make):
    rows = people(4)
    frame = duckdb.from_arrow(pa.Table.from_pylist(rows)) if make == "relation" else make(rows)
    if make is pd.DataFrame:
        frame = frame.set_index("id")
    result = dprevent.anonymize(frame, quasi=QUASI, sensitive="illness", k=6)
    assert type(result.table) is type(frame)
    assert dprevent.risk(result.table, quasi=QUASI).k == result.k >= 6
    assert "That meets k = 6" in result._repr_html_()
    if make is pd.DataFrame:
        assert list(result.table.index) == list(range(len(rows)))


@pytest.mark.parametrize(
    "secret",
    [
        "timestamp '2020-01-01 03:00:00' + to_hours(n % 2)",
        "cast(12345678901234567890 + n % 2 as decimal(38, 0))",
        "cast(['inf', '-inf'][1 + n % 2] as double)",
        "['250', '251'][1 + n % 2] || ['', '', '', '', 'E', 'E'][1 + n % 6]",
    ],
)
def test_values_that_numbers_cannot_tell_apart_are_measured_as_they_stand(secret):
    table = duckdb.sql(f"select n % 2 as ward, {secret} as secret from range(12) as r (n)")
    assert dprevent.risk(table, quasi="ward", sensitive="secret").t == 0.5
    assert dprevent.anonymize(table, quasi="ward", sensitive="secret", t=0.1).classes == 1


def test_many_skewed_sensitive_values_still_give_small_buckets():
    table = duckdb.sql(
        "select n % 97 as age, 9000 // (1 + n * 37 % 3001) as fee from range(3000) as r (n)"
    )
    result = dprevent.anonymize(table, quasi="age", sensitive="fee", method="bucketize", l=3)
    assert result.classes > 20


def test_pandas_gets_its_own_types_back():
    frame = pd.DataFrame(
        {
            "age": range(6),
            "count": pd.array([2**53 + 1, None] * 3, "Int64"),
            "month": pd.period_range("2021-01", periods=6, freq="M"),
            "wait": pd.to_timedelta(range(6), "h"),
            "seen": pd.date_range("2021-01-01", periods=6, tz="Europe/Paris"),
            "kind": pd.Categorical(list("abcabc")),
        }
    )
    table = dprevent.anonymize(frame, quasi="age", keep=list(frame)[1:]).table
    pd.testing.assert_frame_equal(
        table.sort_values("month", ignore_index=True).iloc[:, 1:], frame.iloc[:, 1:]
    )


def test_a_config_finds_its_hierarchy_which_no_output_replaces(cli, tmp_path):
    (tmp_path / "in.csv").write_text("job\n" + "vet\nnurse\n" * 3)
    (tmp_path / "jobs.csv").write_text(JOBS)
    (tmp_path / "c.toml").write_text('quasi = "job"\nhierarchy = { job = "jobs.csv" }')
    command = ["anonymize", tmp_path / "in.csv", "--config", tmp_path / "c.toml", "--force"]
    assert cli(*command, "-o", tmp_path / "out.csv").exit_code == 0
    assert (tmp_path / "out.csv").read_text() == "job\n" + "health\n" * 6
    assert cli(*command, "-o", tmp_path / "o.csv", "--report", tmp_path / "jobs.csv").exit_code == 2
    assert (tmp_path / "jobs.csv").read_text() == JOBS


def test_codes_that_are_one_number_stay_two_values_in_parquet(tmp_path):
    source = write_csv(
        tmp_path / "in.csv", counted_rows("ward code", (3, "a", "250.1"), (3, "a", "250.10"))
    )
    dprevent.anonymize(source, quasi="ward", sensitive="code", l=2, output=tmp_path / "out.parquet")
    assert set(pq.read_table(tmp_path / "out.parquet")["code"].to_pylist()) == {"250.1", "250.10"}
