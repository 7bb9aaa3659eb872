"""The command line: output, exit codes and messages."""

import json
import random
import subprocess
import sys

import pytest
from helpers import LOAN, LOAN_TERMS, LOANS, ONE, ROOT, counted_rows, read_csv, write_csv

import dprevent


def test_the_example_is_what_its_script_makes(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples/make_loans.py", tmp_path], check=True)
    for name in ("loans.csv", "census/loans.csv", "census/census.csv"):
        assert (tmp_path / name).read_bytes() == (ROOT / "examples" / name).read_bytes()


def test_audit_finds_what_the_example_has_planted(cli, tmp_path):
    run = cli("audit", LOANS, *LOAN, "--json", "--findings", tmp_path / "f.csv")
    result = json.loads(run.stdout)
    assert run.exit_code == 1
    assert {
        "schema",
        "version",
        "rows",
        "direct",
        "indirect",
        "groups",
        "settings",
        "findings",
    } <= {*result}
    assert result == dprevent.audit(LOANS, **LOAN_TERMS).to_dict()
    found = {tuple(row.values())[:4] for row in read_csv(tmp_path / "f.csv")}
    assert ("direct", "sex=F", "purpose=business", "") in found
    assert ("indirect", "origin=minority", "", "postcode=4107") in found


def test_clean_then_audit(cli, tmp_path):
    as_published = ["--method=minimal", "--all-findings", "--dry-run", "--json"]
    fewest = json.loads(cli("clean", LOANS, *LOAN, *as_published).stdout)
    assert (fewest["changed"], fewest["lower_bound"]) == (494, 465), "as in 0.2.0"
    run = cli("clean", LOANS, *LOAN, "-o", tmp_path / "clean.csv", "--json")
    result = json.loads(run.stdout)
    assert run.exit_code == 0
    assert (result["after"]["direct"], result["after"]["indirect"]) == (0, 0)
    again = cli("audit", tmp_path / "clean.csv", *LOAN)
    assert again.exit_code == 0
    assert again.stdout.startswith("No group was found to be treated worse")


def test_dry_run_writes_no_table_and_shows_its_sql(cli, loans):
    run = cli("clean", loans, *LOAN, "--dry-run", "--show-sql", "--json")
    assert json.loads(run.stdout)["changed"] > 0
    assert "-- counting/sweep_tally" in run.stderr
    assert "\nupdate " in run.stderr
    assert list(loans.parent.iterdir()) == [loans]
    assert loans.read_bytes() == LOANS.read_bytes()


@pytest.mark.parametrize("most", ["10", "1%"])
def test_too_many_changes_write_nothing(most, cli, loans):
    run = cli(
        "clean",
        loans,
        *LOAN,
        "--in-place",
        "--max-changes",
        most,
        "--sql",
        loans.with_name("s.sql"),
    )
    assert run.exit_code == 1
    assert "--max-changes" in run.stdout
    assert list(loans.parent.iterdir()) == [loans]
    assert loans.read_bytes() == LOANS.read_bytes()


def test_bare_columns_and_their_combinations(tmp_path):
    rng = random.Random(0)
    rows = [
        {
            "race": rng.choice(["b", "w", "?", "Not Available", ""]),
            "age": 20 + n % 40,
            "y": rng.choice(["no", "yes"]),
        }
        for n in range(800)
    ]
    found = dprevent.audit(
        write_csv(tmp_path / "t.csv", rows), adverse="y=no", protected=["race", "age"]
    )
    ages, races = (
        ["age<30", "age>=30 & age<40", "age>=40 & age<50", "age>=50"],
        ["race=b", "race=w"],
    )
    assert {g.group for g in found.groups} == {
        *ages,
        *races,
        *(f"{a} & {r}" for a in ages for r in races),
    }
    assert found.rows == 800


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        (" G = A ", 30),
        ("g!=a", 50),
        ("a b=<=5", 30),
        ("n=0", 30),
        ("n=1.0", 60),
        ("n<1", 30),
        ("n>=0", 90),
        ("n!=0", 60),
    ],
)
def test_conditions(condition, rows, tmp_path):
    table = [
        {"g": g, "a b": text, "n": n, "y": y}
        for count, g, text, n, y in [
            (30, "a", "<=5", "0.0", "no"),
            (50, "c", ">5", "1", "yes"),
            (10, "", "", "1", "no"),
        ]
        for _ in range(count)
    ]
    (group,) = dprevent.audit(
        write_csv(tmp_path / "t.csv", table), adverse="y=no", protected=condition
    ).groups
    assert group.rows == rows


@pytest.mark.parametrize(
    ("blocks", "options", "reason"),
    [
        ([(5, 5), (200, 200)], [], "under 20"),
        ([(15, 15), (200, 200)], ["--min-support", "19"], "--min-support"),
        ([(90, 10), (900, 100)], ["--measure", "elift"], "cannot pass 1.11"),
        ([(450, 450), (50, 50)], ["--measure", "elift"], "cannot pass 1.11"),
    ],
)
def test_inconclusive(blocks, options, reason, cli, tmp_path):
    (a_no, a_yes), (c_no, c_yes) = blocks
    rows = counted_rows(
        "g y", (a_no, "a", "no"), (a_yes, "a", "yes"), (c_no, "c", "no"), (c_yes, "c", "yes")
    )
    run = cli("audit", write_csv(tmp_path / "t.csv", rows), *ONE, *options)
    assert run.exit_code == 3
    assert run.stdout.startswith("Inconclusive")
    assert reason in " ".join(run.stdout.split())


def test_a_small_group_that_was_not_named_leaves_the_verdict_standing(cli, tmp_path):
    blocks = [(n, g, y) for n, g in ((3, "a"), (100, "b"), (100, "c")) for y in ("no", "yes")]
    run = cli("audit", write_csv(tmp_path / "t.csv", counted_rows("g y", *blocks)), *ONE[:3], "g")
    assert run.exit_code == 0
    assert "Too small to assess: g=a" in " ".join(run.stdout.split())


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            None,
            ["--protected", "gender=F"],
            "no column 'gender'. The columns are 'application_id', 'sex'",
        ),
        (None, ["--protected", "sex=W"], "no value 'W'. Its values are"),
        (None, ["--protected", "sex>=F"], "compares numbers"),
        (None, ["--protected", "loan"], "is the decision"),
        (None, ["--protected", "application_id"], "more than 60 groups"),
        (None, ["--adverse", "sex=M"], "one column"),
        (None, ["--adverse", "loan=granted"], "only one value"),
        (None, ["--alpha", "0.9"], "--alpha: 0.9 is out of range"),
        (None, ["--alpha", "nan"], "not a number"),
        (None, ["--min-support", "2000%"], "between 0% and 100%"),
        (None, ["--min-support", "0.02"], "such as 2%"),
        (None, ["--max-context", "-1"], "--max-context"),
        (None, ["--memory-limit", "lots"], "--memory-limit"),
        (None, ["--key", "age"], "not unique"),
        ("", [], "empty"),
        ("sex,origin,loan\n", [], "no rows"),
        ("sex,origin,loan\nF,minority,refused\nM,majority,refused\n", [], "only one value"),
    ],
)
@pytest.mark.parametrize("command", ["audit", "clean"])
def test_bad_input_gets_one_message(command, text, options, message, cli, loans):
    if text is not None:
        loans.write_text(text)
    outputs = ["-o", loans.with_name("o.csv")] if command == "clean" else []
    run = cli(command, loans, *LOAN, *options, *outputs, "--findings", loans.with_name("f.csv"))
    assert (run.exit_code, run.stdout) == (2, "")
    assert run.stderr.count("\n") == 1
    assert message in run.stderr
    assert list(loans.parent.iterdir()) == [loans]


def test_too_many_contexts_are_refused_before_the_sweep(cli, tmp_path):
    rng = random.Random(0)
    rows = [
        {"g": rng.choice("ac"), "y": rng.choice(["no", "yes"])}
        | {f"k{i}": rng.choice("pq") for i in range(40)}
        for _ in range(2000)
    ]
    path = write_csv(tmp_path / "t.csv", rows)
    run = cli("audit", path, *ONE, "--max-context", "all", "--min-support", "2", "--show-sql")
    assert run.exit_code == 2
    assert all(option in run.stderr for option in ("--min-support", "--max-context", "--ignore"))
    assert "sweep" not in run.stderr


def test_the_sweep_stops_where_the_estimate_was_too_low(monkeypatch):
    monkeypatch.setattr("dprevent.model.limits.CONTEXTS", 100)
    with pytest.raises(dprevent.DpreventError, match="more than 100 contexts"):
        dprevent.audit(LOANS, **LOAN_TERMS)


def test_a_mistyped_keyword_is_named():
    with pytest.raises(dprevent.DpreventError, match="Did you mean 'min_support'"):
        dprevent.audit(LOANS, **LOAN_TERMS, minsupport=5)
