"""The published methods: by hand on tiny tables, and against row-at-a-time versions."""

import math
import random

import oracle
import pytest
import reference_methods
from helpers import PROTECTED, TERMS, counted_rows, differences, random_rows, read_csv, write_csv
from public_cases import case

import dprevent

ONE = {"adverse": "y=no", "protected": "g=a", "all_findings": True, "max_changes": 10_000}


def repaired(rows, folder, method, **options):
    output = folder / "out.csv"
    source = write_csv(folder / "t.csv", rows)
    done = dprevent.clean(source, **ONE | options, method=method, output=output, force=True)
    return done, read_csv(output)


def changed_cells(rows, folder, method, **options):
    done, after = repaired(rows, folder, method, **options)
    return done, [(rows[n - 1], column, new) for n, column, _, new in differences(rows, after)]


# 6 of the group's 10 are refused, and 4 of the other 30: elift = 0.6 / 0.25 = 2.4.
DIRECT = counted_rows("g y", (6, "a", "no"), (4, "a", "yes"), (4, "c", "no"), (26, "c", "yes"))
# District d holds 8 of the group's 10 and 2 others, and 9 of its 10 are refused. Of all 40, 12 are.
# beta1 = beta2 = 0.8, gamma = 0.9, so elb = (0.8 + 0.9 - 1) / 0.3 = 2.33. A support of 8 leaves only this rule.
REDLINED = counted_rows(
    "g k y", (7, "a", "d", "no"), (1, "a", "d", "yes"), (2, "c", "d", "no"),
    (2, "a", "e", "yes"), (3, "c", "e", "no"), (25, "c", "e", "yes"),
)  # fmt: skip


@pytest.mark.parametrize(
    ("rows", "support", "method", "number", "who", "column", "new"),
    [
        # delta must pass 0.6 / 1.2 = 0.5, so 21 of 40 must be refused: 11 more.
        (DIRECT, 5, "rule-protection", 11, {"g": "c", "y": "yes"}, "y", "no"),
        # 6 / n must fall below 1.2 * 0.25 = 0.3, so n = 21: 11 more.
        (DIRECT, 5, "group-swap", 11, {"g": "c", "y": "yes"}, "g", "a"),
        # delta must pass 0.7 / 1.2 = 0.583, so 24 of 40: 12 more.
        (REDLINED, 8, "rule-protection", 12, {"g": "c", "k": "e", "y": "yes"}, "y", "no"),
        # 7 / n must fall below 1.2 * 0.3 = 0.36, so n = 20: 10 more.
        (REDLINED, 8, "group-swap", 10, {"g": "c", "k": "e", "y": "yes"}, "g", "a"),
        # gamma = 9 / n must fall below 1.2 * 0.3 - 0.8 + 1 = 0.56, so n = 17: 7 more.
        (REDLINED, 8, "proxy", 7, {"k": "e", "y": "yes"}, "k", "d"),
    ],
)
def test_by_hand(rows, support, method, number, who, column, new, tmp_path):
    done, cells = changed_cells(rows, tmp_path, method, min_support=support, passes=1)
    assert (done.before.direct, done.before.indirect) == ((1, 0) if rows is DIRECT else (0, 1))
    assert [cell[1:] for cell in cells] == [(column, new)] * number
    assert all(who.items() <= row.items() for row, *_ in cells)


# 18 of the group's 20 lack a licence, so conf(A -> D) = 0.9. The group's rate is 12 / 20 = 0.6, and that of
# everyone without a licence 19 / 38 = 0.5, which is under 0.9 * 0.6 = 0.54 but over 0.9 * 11 / 20 = 0.495.
LICENCE = counted_rows(
    "g licence y", (10, "a", "none", "no"), (8, "a", "none", "yes"), (2, "a", "held", "no"),
    (9, "c", "none", "no"), (11, "c", "none", "yes"), (40, "c", "held", "yes"),
)  # fmt: skip


def test_rule_generalization_by_hand(tmp_path):
    options = {"min_support": 11, "explained_by": "licence"}
    done, cells = changed_cells(LICENCE, tmp_path, "rule-generalization", **options)
    assert cells == [({"g": "a", "licence": "held", "y": "no"}, "y", "yes")]
    assert (done.before.direct, done.after.direct, done.after.explained) == (1, 0, 1)
    _, cells = changed_cells(LICENCE, tmp_path, "rule-generalization", **options, p=0.95)
    assert {(row["g"], new) for row, _, new in cells} == {("c", "no")}, "no D is common enough"


def test_an_explained_finding_is_marked_and_neither_counted_nor_repaired(tmp_path):
    options = {"min_support": 11, "explained_by": "licence", "p": 0.8, "max_context": 0}
    done, cells = changed_cells(
        LICENCE, tmp_path, "minimal", **options, findings=tmp_path / "f.csv"
    )
    assert (done.before.direct, done.before.explained, cells) == (0, 1, [])
    assert [row["explained_by"] for row in read_csv(tmp_path / "f.csv")] == ["licence=none"]


def test_a_redlining_rule_explains_nothing(tmp_path):
    done, _ = repaired(REDLINED, tmp_path, "minimal", min_support=7, explained_by="k", p=0.8)
    assert (done.before.direct, done.before.explained) == (1, 0)


def biased_rows(seed):
    rng, rows = random.Random(seed), []
    for number in range(400):
        group = "a" if rng.random() < 0.25 else "c"
        row = {
            "id": f"r{number}",
            "g": group,
            "k0": "d" if rng.random() < (0.8 if group == "a" else 0.05) else rng.choice("ef"),
        }
        row |= {"k1": rng.choice("pq"), "k2": rng.choice("uvv")}
        rows.append(
            row | {"y": "no" if rng.random() < (0.75 if row["k0"] == "d" else 0.15) else "yes"}
        )
    return rows


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", ["rule-protection", "group-swap", "proxy"])
def test_against_one_row_at_a_time(method, seed, tmp_path):
    rows, log = biased_rows(seed), tmp_path / "log.csv"
    done, after = repaired(
        rows, tmp_path, method, alpha="1.5", min_support=20, passes=1, changes=log
    )
    reasons = [change["reason"] for change in read_csv(log)]
    found = oracle.Counted(rows, [("g", "a")]).findings("1.5", 20)
    turn = {
        " through ".join(filter(None, [" among ".join(filter(None, key[1:3])), key[3]])): (
            key[0] == "direct",
            -value,
        )
        for key, value in found.items()
    }
    when = {
        int(change["row"]) - 1: turn[reason]
        for change, reason in zip(read_csv(log), reasons, strict=True)
    }
    expected = reference_methods.one_pass(method, rows, "1.5", 20, lambda n: when.get(n, (True, 0)))
    assert done.changed > 10
    assert after == expected


@pytest.mark.parametrize("seed", range(3))
def test_rule_generalization_against_one_row_at_a_time(seed, tmp_path):
    rng = random.Random(seed)
    rows = [
        {"g": g, "licence": licence, "y": "no" if rng.random() < risk else "yes"}
        for g, licence, risk, size in [
            ("a", "none", 0.5, 150),
            ("a", "held", 0.95, 45),
            ("c", "none", 0.33, 400),
            ("c", "held", 0.05, 300),
        ]
        for _ in range(size)
    ]
    options = {"min_support": 50, "max_context": 0, "explained_by": "licence", "p": 0.7}
    done, after = repaired(rows, tmp_path, "rule-generalization", **options)
    expected, rate = [dict(row) for row in rows], reference_methods.rate
    for row in expected:
        explained = 10 * rate(expected, [("licence", "none")]) >= 7 * rate(expected, [("g", "a")])
        if not explained and list(row.values()) == ["a", "held", "no"]:
            row["y"] = "yes"
    assert done.changed
    assert sorted(map(str, after)) == sorted(map(str, expected))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("method", ["rule-protection", "group-swap"])
def test_passes_go_on_until_nothing_is_left_or_say_why_not(method, seed, tmp_path):
    rows = random_rows(seed, size=400)
    measure = ["elift", "risk-ratio", "risk-difference"][seed % 3]
    alpha = "0.3" if measure == "risk-difference" else "1.6"
    done, after = repaired(
        rows, tmp_path, method, **TERMS, min_support=12, measure=measure, alpha=alpha
    )
    cells = differences(rows, after)
    assert all(rows[n - 1]["y"] == "yes" for n, *_ in cells)
    assert {column for _, column, *_ in cells} <= (
        {"y"} if method == "rule-protection" else {"g", "h"}
    )
    left = oracle.Counted(after, PROTECTED).findings(alpha, 12, measure=measure)
    assert done.after.direct + done.after.indirect == len(left)
    assert bool(left) == bool(done.unfinished) == (done.exit_code == 1)


def test_a_method_that_cannot_finish_says_so_and_is_not_written_in_place(cli, tmp_path):
    source = write_csv(tmp_path / "t.csv", DIRECT)
    run = cli(
        "clean",
        source,
        "--adverse",
        "y=no",
        "--protected",
        "g=a",
        "--method",
        "proxy",
        "--all-findings",
        "--in-place",
    )
    assert run.exit_code == 1
    assert "it treats only indirect ones" in " ".join(run.stdout.split())
    assert list(tmp_path.iterdir()) == [source]
    rows = counted_rows(
        "g licence y", (12, "a", "none", "no"), (6, "a", "none", "yes"), (2, "a", "held", "yes"),
        (7, "c", "none", "no"), (13, "c", "none", "yes"), (40, "c", "held", "yes"),
    )  # fmt: skip
    done, _ = repaired(
        rows, tmp_path, "rule-generalization", min_support=11, explained_by="licence", max_context=0
    )
    assert "ran out of rows" in done.unfinished
    assert done.exit_code == 1


def test_a_bin_gets_a_value_that_occurs_in_it(tmp_path):
    rows = [{**row, "k": n if row["k"] == "d" else 100 + n} for n, row in enumerate(REDLINED)]
    _, after = repaired(rows, tmp_path, "proxy", min_support=8, bins="k=50", passes=1)
    assert sum(int(row["k"]) < 10 for row in after) == 17


@pytest.mark.parametrize("name", ["german G", "german F", "adult young", "adult black"])
def test_minimal_changes_a_third_as_much_at_most(name, data):
    source, options = case(data, name)
    least, published = (
        dprevent.clean(source, **options, method=method, dry_run=True, max_changes="100%").changed
        for method in ("minimal", "rule-protection")
    )
    assert least <= math.floor(published / 3)
