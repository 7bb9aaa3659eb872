"""Whatever happens, nothing is lost, and users' text stays text."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import LOAN_TERMS, LOANS, counted_rows, read_csv, write_csv

import dprevent
from dprevent import DpreventError
from dprevent.outputs.staging import StagedFiles

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and signals")
LOAN = ["--adverse", "loan=refused", "--protected", "sex=F", "--protected", "origin=minority"]


def untouched(loans):
    return list(loans.parent.iterdir()) == [loans] and loans.read_bytes() == LOANS.read_bytes()


def launch(loans, setup, *options, **popen):
    """Clean in place in a process of its own, after running `setup` there."""
    code = f"import os, signal, resource\n{setup}\nfrom dprevent.cli import main\nmain()"
    command = [sys.executable, "-c", code, "clean", loans, *LOAN, "--in-place", *options]
    return subprocess.Popen(
        command, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **popen
    )


@posix
def test_mode_and_symlink_are_kept_and_the_log_is_private(loans, tmp_path):
    loans.chmod(0o640)
    link = tmp_path / "link.csv"
    link.symlink_to(loans)
    done = dprevent.clean(link, **LOAN_TERMS, in_place=True)
    assert link.is_symlink()
    assert loans.read_bytes() != LOANS.read_bytes()
    assert stat.S_IMODE(loans.stat().st_mode) == 0o640
    assert stat.S_IMODE(Path(done.written[0]).stat().st_mode) == 0o600
    dprevent.clean(loans, **LOAN_TERMS, output=tmp_path / "copy.csv")
    assert not (tmp_path / "copy.csv").stat().st_mode & 0o007


def test_a_second_run_keeps_the_first_log_and_both_undo_in_order(loans):
    first = dprevent.clean(loans, **LOAN_TERMS, method="minimal", in_place=True).written[0]
    with pytest.raises(DpreventError, match="needed to undo"):
        dprevent.clean(loans, **LOAN_TERMS, in_place=True, changes=first, force=True)
    with pytest.raises(DpreventError, match="needed to undo"):
        dprevent.clean(loans, **LOAN_TERMS, output=first, force=True)
    second = dprevent.clean(loans, **LOAN_TERMS, alpha=1.1, in_place=True).written[0]
    with pytest.raises(DpreventError, match="undo the later run first"):
        dprevent.undo(loans, changes=first)
    dprevent.undo(loans, changes=second)
    dprevent.undo(loans, changes=first)
    assert loans.read_bytes() == LOANS.read_bytes()
    with pytest.raises(DpreventError, match="already as it was"):
        dprevent.undo(loans, changes=first)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace("dprevent_log_v1", "dprevent_log_v2"), "needs a newer dprevent"),
        (lambda text: text[: text.rindex("\n", 0, -1) + 1], "not a whole change log"),
        (lambda text: text.replace(",refused,", ",denied,", 1), "was edited"),
        (lambda _: "a,b\n1,2\n", "not a change log"),
    ],
)
def test_a_damaged_log_changes_nothing(damage, message, loans):
    log = Path(dprevent.clean(loans, **LOAN_TERMS, in_place=True).written[0])
    cleaned = loans.read_bytes()
    log.write_text(damage(log.read_text()))
    with pytest.raises(DpreventError, match=message):
        dprevent.undo(loans, changes=log)
    assert loans.read_bytes() == cleaned


def test_no_file_is_overwritten_unasked(loans, tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("precious\n")
    for options in (
        {"output": other},
        {"dry_run": True, "sql": other},
        {"dry_run": True, "changes": other},
    ):
        with pytest.raises(DpreventError, match="force"):
            dprevent.clean(loans, **LOAN_TERMS, **options)
    with pytest.raises(DpreventError, match="force"):
        dprevent.audit(loans, **LOAN_TERMS, findings=other)
    with pytest.raises(DpreventError, match="in_place"):
        dprevent.clean(loans, **LOAN_TERMS, output=loans, force=True)
    assert other.read_text() == "precious\n"
    dprevent.clean(loans, **LOAN_TERMS, output=other, force=True)
    assert len(read_csv(other)) == len(read_csv(loans))


def test_a_source_that_changes_during_the_run_is_left_alone(loans, monkeypatch):
    flush, more = StagedFiles._flush, b"A9,F,minority,30,4101,retired,1,good,car,1,granted\n"

    def meanwhile(outputs):
        loans.write_bytes(LOANS.read_bytes() + more)
        flush(outputs)

    monkeypatch.setattr(StagedFiles, "_flush", meanwhile)
    with pytest.raises(DpreventError, match="changed during the run"):
        dprevent.clean(loans, **LOAN_TERMS, in_place=True)
    assert loans.read_bytes() == LOANS.read_bytes() + more
    assert list(loans.parent.iterdir()) == [loans]


@posix
@pytest.mark.parametrize("syncs", range(4))
def test_a_kill_at_each_step_of_writing(syncs, loans, tmp_path_factory):
    setup = f"""
calls = iter(range({syncs}))
os.fsync = lambda _: next(calls, None) is None and os.kill(os.getpid(), signal.SIGKILL)"""
    scratch = {**os.environ, "TMPDIR": str(tmp_path_factory.mktemp("scratch"))}
    process = launch(loans, setup, env=scratch)
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    assert (loans.read_bytes() == LOANS.read_bytes()) == (syncs < 3)
    if syncs == 3:
        assert dprevent.audit(loans, **LOAN_TERMS).exit_code == 0
        dprevent.undo(loans, changes=f"{loans}.changes.csv")
        assert loans.read_bytes() == LOANS.read_bytes()


@posix
def test_a_disk_that_fills_up(loans):
    process = launch(loans, "resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))")
    assert process.communicate()[1] == "Error: File too large.\n"
    assert process.returncode == 2
    assert untouched(loans)


def test_a_read_only_folder(loans, monkeypatch):
    def denied(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(Path, "touch", denied)  # root may write anywhere, whatever the mode
    with pytest.raises(DpreventError, match="Cannot write in .*Permission denied"):
        dprevent.clean(loans, **LOAN_TERMS, in_place=True)
    assert untouched(loans)


@posix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_no_scratch_files(number, loans, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("scratch")
    setup = "signal.signal(signal.SIGINT, signal.default_int_handler)"
    process = launch(loans, setup, "--show-sql", env={**os.environ, "TMPDIR": str(scratch)})
    next(line for line in process.stderr if "sweep_tally" in line)
    process.send_signal(number)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + number
    assert untouched(loans)
    assert not list(scratch.iterdir())


def test_hostile_text_stays_text(cli, tmp_path):
    nasty = '\'; drop table t; -- {{ 7*7 }} {% raw %} "$1" \\ %s \x1b[31m'
    group, context, decision = (f"{prefix} {nasty}" for prefix in ("=g", "@k", "y"))
    blocks = [(60, "a", "no"), (40, "a", "yes"), (30, "c", "no"), (170, "c", "yes")]
    rows = [
        {
            "id": f"{n}{nasty}",
            group: row["g"] + nasty,
            context: f"{n % 2}\n{nasty}",
            decision: f"+{row['y']}{nasty}",
        }
        for n, row in enumerate(counted_rows("g y", *blocks))
    ]
    source = write_csv(tmp_path / "t.csv", rows)
    terms = [
        "--adverse",
        f"{decision}=+no{nasty}",
        "--protected",
        f"{group}=a{nasty}",
        "--key",
        "id",
    ]
    files = {name: tmp_path / f"{name}.csv" for name in ("output", "sql", "changes", "findings")}
    written = [part for name, path in files.items() for part in (f"--{name}", path)]
    runs = [
        cli("audit", source, *terms, "--show-sql"),
        cli("clean", source, *terms, *written, "--max-changes", "99"),
    ]
    assert [run.exit_code for run in runs] == [1, 0]
    assert "{{ 7*7 }}" in " ".join(runs[0].stdout.split())
    assert all("\x1b" not in run.stdout + run.stderr for run in runs)
    for name in ("changes", "findings"):
        cells = [cell for row in read_csv(files[name]) for cell in row.values()]
        assert not any(cell.startswith(("=", "+", "@")) for cell in cells)

    con = duckdb.connect()
    con.execute(f"create table t as from read_csv('{source}', all_varchar = true)")
    con.execute(files["sql"].read_text())
    assert con.sql("from t").fetchall() == [
        tuple(row.values()) for row in read_csv(files["output"])
    ]
    assert cli("undo", files["output"], "--changes", files["changes"]).exit_code == 0
    assert files["output"].read_bytes() == source.read_bytes()
