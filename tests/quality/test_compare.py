"""compare, and the quality measures, against sets built by brute force."""

import subprocess
import sys
from collections import Counter

import oracle
import pandas as pd
import pytest
from helpers import (
    LOAN_TERMS,
    LOANS,
    PROTECTED,
    ROOT,
    TERMS,
    differences,
    random_rows,
    read_csv,
    write_csv,
)

import dprevent
from dprevent.repair.run import METHODS


def rule_sets(rows, support):
    counted = oracle.Counted(rows, PROTECTED)
    found = counted.findings("1.3", support)
    frequent = Counter(
        (premise, row["y"])
        for row in rows
        if row["y"]
        for premise in oracle.subsets(sorted((c, v) for c, v in row.items() if v and c != "y"), 99)
        if premise
    )
    fr = {rule for rule, n in frequent.items() if n >= support}
    mr = {key[1:3] for key in found if key[0] == "direct"}
    pr = {
        tuple(map(oracle.label, key)) for key, c in counted.c.items() if key[0] and c >= support
    } - mr
    rr = {
        tuple(sorted(oracle.items_of(key[2]) + oracle.items_of(key[3]))) for key in found if key[3]
    }
    nr = {premise for premise, y in fr if y == "no" and not {"g", "h"} & dict(premise).keys()} - rr
    return {"mr": mr, "pr": pr, "rr": rr, "nr": nr, "fr": fr, "all": set(found)}


@pytest.mark.parametrize(
    ("seed", "method"), [(0, "minimal"), (1, "massage"), (2, "rule-protection"), (3, "minimal")]
)
def test_quality(seed, method, tmp_path):
    rows = random_rows(seed, size=300, widths=[3, 2, 2])
    source, output = write_csv(tmp_path / "t.csv", rows), tmp_path / "o.csv"
    terms = {**TERMS, "alpha": "1.3", "min_support": 8, "all_findings": True}
    done = dprevent.clean(source, **terms, method=method, output=output, max_changes=999)
    before, after = rule_sets(rows, 8), rule_sets(read_csv(output), 8)

    def share(part, whole):
        return len(part) / len(whole) if whole else None

    expected = {
        "ddpd": share(before["mr"] - after["mr"], before["mr"]),
        "ddpp": share(before["pr"] & after["pr"], before["pr"]),
        "idpd": share(before["rr"] - after["rr"], before["rr"]),
        "idpp": share(before["nr"] & after["nr"], before["nr"]),
        "misses_cost": share(before["fr"] - after["fr"], before["fr"]),
        "ghost_cost": share(after["fr"] - before["fr"], after["fr"]),
        "data_loss": len(differences(rows, read_csv(output))) / (300 * 6),
    }
    named = {group.group for group in done.before.groups}
    created = {one.group: one.findings for one in done.quality.created_against}
    assert sum(created.get(group, 0) for group in named) == len(after["all"] - before["all"])
    assert sum(created.values()) == done.quality.created
    assert {name: done.quality[name] for name in expected} == pytest.approx(expected)
    of_h = {key for key in before["all"] if "h=x" in key[1]}
    changed = sum(rows[n - 1]["h"] == "x" for n, *_ in differences(rows, read_csv(output)))
    assert vars(done.quality.by_column[1]) == {
        "column": "h",
        "found": len(of_h),
        "removed": len(of_h - after["all"]),
        "changed": changed,
    }
    compared = dprevent.compare(source, output, **terms)
    assert (compared.quality, compared.changed, compared.exit_code) == (
        done.quality,
        done.changed,
        done.exit_code,
    )


def test_a_version_in_another_format_order_and_spelling(tmp_path):
    done = dprevent.clean(LOANS, **LOAN_TERMS, output=tmp_path / "o.csv")
    frame = pd.read_csv(tmp_path / "o.csv").sample(frac=1, random_state=0).iloc[:, ::-1]
    frame.assign(loan=frame["loan"].str.upper(), age=frame["age"] * 1.0).to_parquet(
        tmp_path / "o.parquet", index=False
    )
    compared = dprevent.compare(LOANS, tmp_path / "o.parquet", **LOAN_TERMS, key="application_id")
    assert (compared.quality, compared.changed) == (done.quality, done.changed)


@pytest.mark.parametrize(
    ("method", "options"), [("suppress", {}), ("reweigh", {"survey_weight": "weight"})]
)
def test_reshaped_versions(method, options, tmp_path):
    done = dprevent.clean(LOANS, **LOAN_TERMS, method=method, output=tmp_path / "o.csv")
    compared = dprevent.compare(LOANS, tmp_path / "o.csv", **LOAN_TERMS, **options)
    assert (compared.after.direct, compared.after.indirect) == (
        done.after.direct,
        done.after.indirect,
    )
    assert compared.quality.data_loss == done.quality.data_loss


def test_rows_that_cannot_be_paired(cli, tmp_path):
    fewer = write_csv(tmp_path / "o.csv", read_csv(LOANS)[100:])
    run = cli("compare", LOANS, fewer, "--adverse", "loan=refused", "--protected", "sex=F")
    assert run.exit_code == 1
    assert "100 are gone, and 0 are new" in run.stderr


def test_the_methods_side_by_side(data):
    script = [sys.executable, ROOT / "examples/compare_methods.py", data, "german"]
    lines = subprocess.check_output(script, text=True).splitlines()
    assert [line.split()[0] for line in lines[2:12]] == list(METHODS)


def test_what_would_pass_for_a_repair_but_is_none():
    frame, terms = pd.read_csv(LOANS), {**LOAN_TERMS, "max_context": 1}
    with pytest.raises(dprevent.DpreventError, match="No counted row .* meets 'loan=refused'"):
        dprevent.compare(frame, frame.replace("refused", "denied"), **terms)
    with pytest.raises(dprevent.DpreventError, match="key"):
        dprevent.compare(
            frame, frame.drop(columns=["sex", "origin"]).sample(frac=1, random_state=1), **terms
        )
    without = dprevent.compare(frame, frame.query("sex == 'M' and origin == 'majority'"), **terms)
    assert without.exit_code == 3
    assert "Too few rows are left in origin=minority" in str(without)
