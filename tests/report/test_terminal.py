"""The short list, and how results read in a terminal."""

import os
import re
import shlex
import subprocess
import sys

import oracle
import pytest
from helpers import (
    LOAN,
    LOAN_TERMS,
    LOANS,
    ONE,
    ROOT,
    counted_rows,
    findings_of,
    read_csv,
    write_csv,
)

import dprevent


def test_the_planted_findings_head_the_list(tmp_path):
    found = dprevent.audit(LOANS, **LOAN_TERMS)
    assert [(f.group, f.context, f.proxy) for f in found.findings[:3]] == [
        ("origin=minority", "", ""),
        ("origin=minority", "", "postcode=4107"),
        ("sex=F", "purpose=business", ""),
    ]
    assert sum(finding.covers for finding in found.findings[:3]) > 0.9 * (
        found.direct + found.indirect
    )


def test_what_the_list_says_it_covers(tmp_path):
    terms = {**LOAN_TERMS, "context": ["purpose", "postcode", "credit_history"]}
    found, every = dprevent.audit(LOANS, **terms), findings_of(LOANS, tmp_path, **terms)
    assert len(found.findings) < 10
    assert sum(finding.covers for finding in found.findings) == len(every)
    listed = [
        oracle.items_of(" & ".join(filter(None, (f.group, f.context, f.proxy))))
        for f in found.findings
    ]
    refused = [row for row in read_csv(LOANS) if row["loan"] == "refused"]
    assert found.rows_covered == sum(
        any(oracle.holds(row, items) for items in listed) for row in refused
    )


def test_a_far_worse_context_is_not_folded_away(tmp_path):
    rows = counted_rows(
        "g k y", (95, "a", "x", "no"), (5, "a", "x", "yes"), (300, "a", "z", "no"), (700, "a", "z", "yes"),
        (60, "c", "x", "no"), (240, "c", "x", "yes"), (600, "c", "z", "no"), (2400, "c", "z", "yes"),
    )  # fmt: skip
    found = dprevent.audit(write_csv(tmp_path / "t.csv", rows), adverse="y=no", protected="g=a")
    assert [(f.context, f.covers) for f in found.findings] == [("", 2), ("k=x", 1)]


def test_an_audit_reads_well_and_its_next_command_runs(cli):
    text = cli("audit", LOANS, *LOAN).stdout
    flowing = " ".join(text.split())
    assert "postcode stands in for origin=minority" in flowing
    assert all(len(line) <= 80 for line in text.splitlines() if str(LOANS) not in line)
    assert "\x1b" not in text
    assert cli(*shlex.split(text.rpartition(":\n")[2].replace("\\\n", ""))[1:]).exit_code == 0


def test_after_a_repair_it_says_who_still_fails_and_who_is_favoured(cli, tmp_path):
    minimal = ["--dry-run", "--method", "minimal"]
    assert (
        "Now favoured over the others, by selection ratio: origin=minority & sex=F"
        in cli("clean", LOANS, *LOAN, *minimal).stdout
    )
    rows = counted_rows(
        "g y", (90, "a", "no"), (10, "a", "yes"), (240, "c", "no"), (160, "c", "yes")
    )
    text = cli("clean", write_csv(tmp_path / "t.csv", rows), *ONE, *minimal).stdout
    assert "10.0% -> 25.0%" in text
    assert "failing the four-fifths rule: g=a (0.62)" in " ".join(text.split())


def test_the_undo_command_that_it_suggests(cli, loans):
    text = cli("clean", loans, *LOAN, "--in-place").stdout
    assert (
        cli(*shlex.split(text.rpartition("To undo this:\n")[2].replace("\\\n", ""))[1:]).exit_code
        == 0
    )
    assert loans.read_bytes() == LOANS.read_bytes()


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_progress_shows_only_on_a_terminal():
    code = "import dprevent.cli.progress as p; p.QUIET_SECONDS = 0; from dprevent.cli import main; main()"
    command = [sys.executable, "-c", code, "clean", LOANS, *LOAN, "--dry-run"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    ours, theirs = os.openpty()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=theirs, check=True)
    assert b"Repairing... " in os.read(ours, 100_000)


def test_help_version_and_completion(cli):
    assert cli("--version").stdout == f"dprevent {dprevent.__version__}\n"
    for command in ("audit", "clean", "compare", "undo"):
        assert f"Example:\n    dprevent {command} " in cli(command, "--help").stdout
    asked = {
        "_DPREVENT_COMPLETE": "complete_bash",
        "COMP_WORDS": "dprevent audit x --prot",
        "COMP_CWORD": "3",
    }
    assert subprocess.check_output(
        [sys.executable, "-m", "dprevent"], env=os.environ | asked, text=True
    ).split() == ["--protected", "--protected-probability"]


def test_the_tutorial_shows_the_real_output(cli, tmp_path):
    shown = re.findall("```text\n(.*?)```", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.S)
    real = cli("audit", LOANS, *LOAN).stdout
    real += cli("clean", LOANS, *LOAN, "-o", tmp_path / "cleaned.csv").stdout
    assert [block in real for block in shown] == [True] * 3
