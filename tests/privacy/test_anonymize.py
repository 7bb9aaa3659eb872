"""The three methods, held against a checker that reads only the published table."""

import random
from collections import Counter
from fractions import Fraction

import privacy_oracle as oracle
import pytest
from helpers import read_csv, write_csv
from privacy_oracle import QUASI, people

import dprevent

ADULT = ["age", "education_num", "workclass", "marital_status", "occupation", "race", "sex"]
ADULT += ["native_country"]
REQUESTS = [
    {"k": 7},
    {"k": 2, "l": 3},
    {"k": 3, "l": 2.5, "diversity": "entropy"},
    {"k": 3, "l": 3, "diversity": "recursive", "c": 1.5},
    {"k": 4, "t": 0.45},
    {"k": 5, "l": 2, "t": 0.3},
]


def anonymized(rows, folder, **options):
    options = {"quasi": QUASI, "force": True, "output": folder / "out.csv", **options}
    result = dprevent.anonymize(write_csv(folder / "in.csv", rows), **options)
    return result, read_csv(options["output"])


@pytest.mark.parametrize("seed", range(24))
def test_generalize_meets_the_guarantee_and_tells_the_truth(seed, tmp_path):
    rows, asked = people(seed), REQUESTS[seed % len(REQUESTS)]
    result, out = anonymized(rows, tmp_path, sensitive=["illness", "pay"], keep="id", **asked)
    true = {row["id"]: row for row in rows}
    assert sorted(row["id"] for row in out) == sorted(true)
    for row in out:
        assert all(oracle.contains(row[name], true[row["id"]][name]) for name in QUASI), row
        assert all(row[name] == true[row["id"]][name] for name in ("illness", "pay"))
    sizes = list(map(len, oracle.classes(out, QUASI)))
    assert (result.k, result.classes) == (min(sizes), len(sizes))
    assert result.k >= asked["k"]
    assert result.classes > 1 or "t" in asked
    for column in result.sensitive:
        found = oracle.figures(
            out, QUASI, column.column, ordered=column.column == "pay", c=asked.get("c", 3)
        )
        assert {name: column[name] for name in found} == pytest.approx(found)
        assert found[asked.get("diversity", "distinct")] >= asked.get("l", 0) - 1e-9
        assert found["t"] <= Fraction(str(asked.get("t", 1)))


@pytest.mark.parametrize("seed", range(4))
def test_the_loss_is_that_of_the_published_cells(seed, tmp_path):
    rows = people(seed)
    result, out = anonymized(rows, tmp_path, quasi=QUASI[1:], k=4 + 10 * seed)
    assert list(out[0]) == QUASI[1:]
    assert result.information_loss == pytest.approx(oracle.loss(out, rows, QUASI[1:]))


@pytest.mark.parametrize(
    ("seed", "asked"),
    list(
        enumerate(
            [
                {"method": "bucketize", "l": 2},
                {"method": "bucketize", "l": 3, "k": 12, "t": 0.6},
                {"method": "slice", "l": 2},
                {"method": "slice", "l": 3, "k": 30},
                {"method": "slice", "l": 2, "k": 40, "overlap": True},
                {"method": "slice", "l": 3, "overlap": True, "column_groups": 4},
                {"method": "slice", "l": 2, "k": 20, "overlap": True, "column_k": 4},
            ]
        )
    ),
)
def test_no_sensitive_value_can_be_inferred_after_shuffling(seed, asked, tmp_path):
    rows = people(seed, 160)
    result, out = anonymized(rows, tmp_path, sensitive="illness", **asked)
    groups, buckets = result.column_groups, oracle.classes(out, ["bucket"])
    assert min(map(len, buckets)) == result.k >= asked.get("k", asked["l"])
    assert len(buckets) > 1
    assert sum(map(len, groups)) == 5 + asked.get("overlap", 0)
    for person in rows:
        assert oracle.highest_chance(person, buckets, groups, "illness") <= Fraction(1, asked["l"])
    assert Counter(row["illness"] for row in out) == Counter(row["illness"] for row in rows)
    for group in groups[:-1] * ("column_k" not in asked):
        cells = [Counter(tuple(row[n] for n in group) for row in table) for table in (out, rows)]
        assert cells[0] == cells[1]
    for group in groups[:-1] * ("column_k" in asked):
        assert min(map(len, oracle.classes(out, group))) >= asked["column_k"]


def test_a_shuffled_value_is_in_its_own_row_only_by_chance(tmp_path):
    rows = people(1, 400)
    for number, row in enumerate(rows):
        row["illness"] = f"own{number}"
    _, out = anonymized(rows, tmp_path, method="bucketize", sensitive="illness", keep="id", k=20)
    assert sum(row["illness"][3:] == row["id"][1:] for row in out) < 45  # about 15 are expected


@pytest.mark.parametrize("method", ["generalize", "bucketize", "slice"])
def test_the_order_of_the_input_leaves_no_trace(method, tmp_path):
    rows, secret = people(5), tmp_path / "secret"
    secret.write_text("correct horse battery staple\n")
    asked = {"method": method, "sensitive": "illness", "keep": "pay", "l": 2}
    _, first = anonymized(rows, tmp_path, secret=secret, **asked)
    random.Random(0).shuffle(rows)
    assert anonymized(rows, tmp_path, secret=secret, **asked)[1] == first
    assert anonymized(rows, tmp_path, **asked)[1] != anonymized(rows, tmp_path, **asked)[1]


@pytest.mark.parametrize(
    ("asked", "most"), [({}, 0.04), ({"l": 2}, 0.06), ({"t": 0.2}, 0.15)], ids=str
)
def test_adult(asked, most, data, tmp_path, optional):
    source, output = data / "adult_privacy.csv", tmp_path / "out.csv"
    result = dprevent.anonymize(
        source, quasi=ADULT, sensitive="income", k=10, output=output, **asked
    )
    assert result.information_loss == pytest.approx(
        oracle.loss(read_csv(output), read_csv(source), ADULT)
    )
    assert result.information_loss <= most
    anonymity, frame = optional("pycanon.anonymity"), optional("pandas").read_csv(output, dtype=str)
    assert anonymity.k_anonymity(frame, ADULT) == result.k >= 10
    assert anonymity.l_diversity(frame, ADULT, ["income"]) == result.l >= asked.get("l", 1)
    assert anonymity.t_closeness(frame, ADULT, ["income"]) == pytest.approx(result.t)
    assert result.t <= asked.get("t", 1)


def test_pycanon_agrees_on_the_distance_of_ordered_values(tmp_path, optional):
    result, _ = anonymized(people(3), tmp_path, quasi=["shift", "score"], sensitive="pay", t=0.1)
    frame = optional("pandas").read_csv(tmp_path / "out.csv", dtype={"score": str})
    distance = optional("pycanon.anonymity").t_closeness(frame, ["shift", "score"], ["pay"])
    assert distance == pytest.approx(result.t)


@pytest.mark.parametrize("seed", range(6))
def test_risk(seed, tmp_path):
    rows, quasi = people(seed), ["town", "shift", "age"][: 1 + seed % 3]
    result = dprevent.risk(
        write_csv(tmp_path / "in.csv", rows), quasi=quasi, sensitive=["illness", "pay"]
    )
    sizes = list(map(len, oracle.classes(rows, quasi)))
    assert (result.k, result.classes, result.unique_rows) == (
        min(sizes),
        len(sizes),
        sizes.count(1),
    )
    assert (result.highest_risk, result.average_risk) == (1 / min(sizes), len(sizes) / len(rows))
    assert sum(result.class_sizes.values()) == len(rows)
    for column in result.sensitive:
        found = oracle.figures(rows, quasi, column.column, ordered=column.column == "pay")
        assert {name: column[name] for name in found} == pytest.approx(found)
    without = [
        len(oracle.classes(rows, [name for name in quasi if name != column.column])) / len(rows)
        for column in result.columns
    ]
    assert [column.average_risk_without for column in result.columns] == without == sorted(without)
