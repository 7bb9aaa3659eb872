"""The promise of the minimal repair, checked by the oracle."""

import itertools
import random
from collections import Counter

import duckdb
import oracle
import pytest
from helpers import (
    LOAN_TERMS,
    PROTECTED,
    TERMS,
    counted_rows,
    differences,
    random_rows,
    read_csv,
    write_csv,
)

import dprevent
from dprevent.repair import minimal, program

ONE_GROUP = {"adverse": "y=no", "protected": "g=a", "all_findings": True, "max_changes": "100%"}


def assert_promise_kept(rows, folder, *, alpha, support, all_findings=True):
    source, output = write_csv(folder / "t.csv", rows), folder / "clean.csv"
    terms = {**TERMS, "alpha": alpha, "min_support": support, "all_findings": all_findings}
    dprevent.audit(source, **terms, findings=folder / "found.csv")
    done = dprevent.clean(source, **terms, method="minimal", output=output, max_changes="100%")
    cleaned = read_csv(output)

    changes = differences(rows, cleaned)
    assert {change[1:] for change in changes} <= {("y", "no", "yes")}
    assert all(any(rows[n - 1][c] == v for c, v in PROTECTED) for n, *_ in changes)
    assert done.lower_bound <= done.changed == len(changes)

    after = oracle.Counted(cleaned, PROTECTED)
    for finding in read_csv(folder / "found.csv"):
        rule = (oracle.items_of(finding[part]) for part in ("group", "context", "proxy"))
        assert not oracle.is_past("elift", after.value(*rule), alpha)
    assert not all_findings or after.findings(alpha, support) == {}
    assert dprevent.audit(output, **terms).verdict_of_findings != "findings"
    again = dprevent.clean(output, **terms, method="minimal", output=folder / "again.csv")
    assert again.changed == 0
    assert (folder / "again.csv").read_bytes() == output.read_bytes()
    return done


@pytest.mark.parametrize("seed", range(4))
def test_counting_by_bitmaps(seed, tmp_path, by_bitmaps):
    assert assert_promise_kept(
        random_rows(seed, size=500), tmp_path, alpha="1.2", support=4
    ).changed


@pytest.mark.parametrize("seed", range(24))
def test_random_tables(seed, tmp_path):
    rng = random.Random(seed)
    assert_promise_kept(
        random_rows(seed, size=rng.choice([None, 400])),
        tmp_path,
        alpha=rng.choice(["1.05", "1.2", "1.5"]),
        support=rng.choice([1, 3, 8, None]),
        all_findings=seed % 4 > 0,
    )


@pytest.mark.parametrize("seed", range(4))
def test_programs_past_their_size_limits(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(program, "CLASSES_AT_ONCE", 16)
    monkeypatch.setattr(minimal, "RULES_PER_ROUND", 8)
    monkeypatch.setattr(minimal, "LARGEST", 1_500)
    rows = random_rows(seed, size=600, widths=[3, 3, 3, 2])
    assert assert_promise_kept(rows, tmp_path, alpha="1.2", support=8).changed


@pytest.mark.parametrize(("others", "changed"), [(30, 6), (2, 6)])
def test_a_context_whose_adverse_rows_are_all_protected(others, changed, tmp_path):
    """Its elift is n(B)/n(A,B) until none is left: 4, or else exactly alpha."""
    rows = counted_rows(
        "g k y",
        (6, "a", "in", "no"), (4, "a", "in", "yes"), (others, "c", "in", "yes"),
        (10, "a", "out", "no"), (40, "a", "out", "yes"), (40, "c", "out", "no"), (40, "c", "out", "yes"),
    )  # fmt: skip
    output = tmp_path / "clean.csv"
    dprevent.clean(write_csv(tmp_path / "t.csv", rows), **ONE_GROUP, min_support=5, output=output)
    assert [n for n, *_ in differences(rows, read_csv(output))] == list(range(1, changed + 1))


@pytest.mark.parametrize("seed", range(8))
def test_no_repair_beats_the_lower_bound(seed, tmp_path):
    rows = random_rows(seed, size=30, widths=[2, 2])
    findings = oracle.Counted(rows, [("g", "a")]).findings("1.2", 2)
    rules = [tuple(map(oracle.items_of, key[1:])) for key in findings]
    grantable = [n for n, row in enumerate(rows) if (row["g"], row["y"]) == ("a", "no")]

    def works(chosen):
        edited = [{**row, "y": "yes"} if n in chosen else row for n, row in enumerate(rows)]
        after = oracle.Counted(edited, [("g", "a")])
        return not any(oracle.is_past("elift", after.value(*rule), "1.2") for rule in rules)

    fewest = next(len(c) for c in oracle.subsets(grantable, 99) if works(c))
    path = write_csv(tmp_path / "t.csv", rows)
    done = dprevent.clean(path, **ONE_GROUP, min_support=2, dry_run=True)
    assert done.lower_bound <= fewest <= done.changed <= fewest + 1


def test_the_same_input_gives_the_same_output(loans, tmp_path):
    outputs = []
    for threads in (1, 4):
        output, log = tmp_path / f"{threads}.csv", tmp_path / f"{threads}.log.csv"
        dprevent.clean(loans, **LOAN_TERMS, output=output, changes=log, threads=threads)
        outputs.append((output.read_bytes(), log.read_bytes()))
    assert outputs[0] == outputs[1]


def test_changes_do_not_gather_at_one_end_of_a_sorted_table(tmp_path):
    rows = counted_rows(
        "g y", (800, "a", "no"), (200, "a", "yes"), (200, "c", "no"), (800, "c", "yes")
    )
    log = tmp_path / "log.csv"
    dprevent.clean(write_csv(tmp_path / "t.csv", rows), **ONE_GROUP, dry_run=True, changes=log)
    quarters = Counter((int(change["row"]) - 1) // 200 for change in read_csv(log))
    assert sorted(quarters) == [0, 1, 2, 3]
    assert max(quarters.values()) < 1.4 * min(quarters.values())


def test_with_a_key_the_same_rows_change_in_any_order(loans, tmp_path):
    rows = read_csv(loans)
    shuffled = write_csv(tmp_path / "shuffled.csv", random.Random(1).sample(rows, len(rows)))
    changed = []
    for number, source in enumerate((loans, shuffled)):
        log = tmp_path / f"{number}.csv"
        dprevent.clean(source, **LOAN_TERMS, key="application_id", dry_run=True, changes=log)
        changed.append({change["row"] for change in read_csv(log)})
    assert changed[0] == changed[1]
    assert changed[0] <= {row["application_id"] for row in rows}


def test_the_log_names_a_finding_that_covers_each_row(tmp_path):
    rows, log = random_rows(3, size=400), tmp_path / "log.csv"
    path = write_csv(tmp_path / "t.csv", rows)
    dprevent.clean(
        path,
        **TERMS,
        method="minimal",
        min_support=5,
        output=tmp_path / "o.csv",
        changes=log,
        max_changes=400,
    )
    changes = read_csv(log)
    logged = sorted((int(c["row"]), c["column"], c["old"], c["new"]) for c in changes)
    assert logged == differences(rows, read_csv(tmp_path / "o.csv"))
    for change in changes:
        rule, through, proxy = change["reason"].partition(" through ")
        group, _, context = rule.partition(" among ")
        parts = (context, proxy) if through else (group, context)
        assert oracle.holds(
            rows[int(change["row"]) - 1], itertools.chain(*map(oracle.items_of, parts))
        )


@pytest.mark.parametrize("key", ["application_id", None])
def test_the_script_makes_the_same_changes_and_is_safe_to_repeat(key, loans, tmp_path):
    output, script = tmp_path / "clean.csv", tmp_path / "repair.sql"
    dprevent.clean(loans, **LOAN_TERMS, output=output, sql=script, key=key)
    con = duckdb.connect()
    con.execute(f"create table loans as from '{loans}'")
    for _ in range(2):
        con.execute(script.read_text())
        assert con.sql("from loans").fetchall() == con.sql(f"from '{output}'").fetchall()
