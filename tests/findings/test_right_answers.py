"""Known counts on public tables."""

import random

import pytest
from helpers import findings_of, read_csv, write_csv
from public_cases import WOMEN, case

import dprevent


@pytest.mark.parametrize(
    ("name", "longest", "direct", "indirect"),
    [
        ("german G", "all", 120, 0),
        ("german F", "all", 5013, 0),
        ("german F", 2, 125, 0),
        ("adult young", "all", 443, 0),
        ("adult 1.02", "all", 1845, 56),
        ("adult default", "all", 2417, 0),
        ("adult black", "all", 334, 0),
        ("redlined", "all", 31, 52),
    ],
)
def test_counts(name, longest, direct, indirect, data):
    source, options = case(data, name, longest)
    found = dprevent.audit(source, **options)
    assert (found.direct, found.indirect) == (direct, indirect)


def test_single_rules(data, tmp_path):
    source, options = case(data, "redlined")
    found = findings_of(source, tmp_path, **options)
    elb = found["indirect", "origin=minority", "", "district=harbour"]["value"]
    elift = found["direct", "origin=minority", "", ""]["value"]
    assert (round(float(elb), 5), round(float(elift), 5)) == (2.39668, 2.54844)

    source, options = case(data, "german G", 1)
    found = findings_of(source, tmp_path, **options | {"min_support": 10})
    rule = found["direct", f"foreign_worker=yes & {WOMEN}", "savings_status=no_known_savings", ""]
    counts = [rule[k] for k in ("group_adverse", "group_rows", "context_adverse", "context_rows")]
    assert (counts, round(float(rule["value"]), 4)) == (["13", "47", "32", "183"], 1.5818)


@pytest.mark.parametrize(
    ("name", "bound", "most"),
    [
        ("german G", 12, 14),
        ("german F", 26, 31),
        ("adult young", 1201, 1225),
        ("adult black", 1508, 1538),
    ],
)
def test_changes_are_near_the_bound(name, bound, most, data, tmp_path):
    source, options = case(data, name)
    done = dprevent.clean(source, **options, output=tmp_path / "clean.csv")
    assert done.lower_bound == bound <= done.changed <= most
    assert dprevent.audit(tmp_path / "clean.csv", **options).verdict != "findings"


def test_shuffled_decisions_rarely_raise_an_alarm(data, tmp_path):
    rows, rng, alarms = read_csv(data / "german_discrete.csv"), random.Random(0), 0
    options = {"adverse": "class=bad", "protected": WOMEN}
    for attempt in range(40):
        decisions = rng.sample([row["class"] for row in rows], len(rows))
        shuffled = [{**row, "class": y} for row, y in zip(rows, decisions, strict=True)]
        path = write_csv(tmp_path / "shuffled.csv", shuffled)
        if dprevent.audit(path, **options).verdict == "findings":
            alarms += 1
        elif attempt < 3:
            assert dprevent.clean(path, **options, dry_run=True).changed == 0
    assert alarms <= 2
