"""What a Python caller gets beyond the command line."""

import inspect
import logging
import pickle
import subprocess
import sys

import duckdb
import pytest
from helpers import LOAN, LOAN_TERMS, LOANS, ROOT, read_csv

import dprevent
from dprevent.cli.commands import COMMANDS


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_help_and_the_signature_have_every_keyword(command):
    call = getattr(dprevent, command.call)
    keywords = command.options.declared()
    assert set(inspect.signature(call).parameters) == {*command.arguments, *keywords}
    assert [name for name in keywords if f"\n    {name}: " not in call.__doc__] == []
    assert "--" not in call.__doc__
    seen_by_type_checkers = inspect.signature(command.options).parameters.values()
    positional = [one.name for one in seen_by_type_checkers if one.kind is not one.KEYWORD_ONLY]
    assert positional == list(command.arguments)


def test_a_type_checker_knows_keywords_choices_and_settings(optional, tmp_path):
    optional("mypy")
    lines = [
        "import dprevent",
        "from dprevent.model.settings import Settings",
        "dprevent.audit('t.csv', adverse=['y=no'], measure='elift', alpha=1.3).direct + 1",
        "Settings.parse({}).min_confidence.denominator + 1",
        "dprevent.audit('t.csv', min_suport=3)  # wrong",
        "dprevent.audit('t.csv', measure='lift')  # wrong",
        "dprevent.anonymize('t.csv', k='five')  # wrong",
        "dprevent.clean('t.csv').to_frame('chnges')  # wrong",
        "Settings.parse({}).min_support + 'text'  # wrong",
    ]
    (tmp_path / "use.py").write_text("\n".join(lines))
    run = subprocess.run(
        [sys.executable, "-m", "mypy", tmp_path / "use.py"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    faulted = {int(line.split(":")[1]) for line in run.stdout.splitlines() if ": error:" in line}
    assert faulted == {n for n, line in enumerate(lines, 1) if "# wrong" in line}, run.stdout


def test_every_exported_name_exists():
    assert [getattr(dprevent, name).__name__ for name in dprevent.__all__] == dprevent.__all__


def test_errors_name_keywords_in_python_and_flags_on_the_command_line(cli):
    with pytest.raises(dprevent.OptionError) as caught:
        dprevent.audit(LOANS, **LOAN_TERMS, min_support="--min-support")
    assert str(caught.value) == "min_support: '--min-support' is not a number."
    assert pickle.loads(pickle.dumps(caught.value)).options == ("min_support",)
    assert "--min-support: 'x' is" in cli("audit", LOANS, *LOAN, "--min-support", "x").stderr
    with pytest.raises(dprevent.OptionError, match="one of output FILE, in_place and dry_run"):
        dprevent.clean(LOANS, **LOAN_TERMS)
    assert "one of -o FILE, --in-place and --dry-run" in cli("clean", LOANS, *LOAN).stderr


def test_reasons_in_a_result_name_keywords_too():
    result = dprevent.clean(LOANS, **LOAN_TERMS, dry_run=True, max_changes=1)
    assert "Raise max_changes or alpha" in result.refused


def as_text(table):
    def text(value):
        return str(value).lower() if isinstance(value, bool) else str(value)

    return [
        {name: "" if value is None else text(value) for name, value in row.items()}
        for row in table.to_pylist()
    ]


def test_to_frame_has_every_finding_in_each_library(tmp_path):
    result = dprevent.audit(LOANS, **LOAN_TERMS, findings=tmp_path / "all.csv")
    written = read_csv(tmp_path / "all.csv")
    assert len(written) == result.direct + result.indirect > len(result.findings)
    assert as_text(result.to_frame("findings", "arrow")) == written
    for library in ("pandas", "polars"):
        frame = pickle.loads(pickle.dumps(result)).to_frame("findings", library)
        assert type(frame).__module__.startswith(library)
        assert list(frame["group_rows"]) == [int(row["group_rows"]) for row in written]
    assert result.to_frame("findings")["group_rows"].dtype == "int64"
    assert "frames" not in result.to_dict()
    with pytest.raises(dprevent.OptionError, match=r"no table 'changes'\. It has 'findings'"):
        result.to_frame("changes")


def test_to_frame_has_the_changes_of_the_log(tmp_path):
    log, output = tmp_path / "log.csv", tmp_path / "out.csv"
    result = dprevent.clean(LOANS, **LOAN_TERMS, output=output, changes=log)
    changes = result.to_frame("changes", "arrow")
    assert len(changes) == result.changed > 0
    assert as_text(changes) == [{n: row[n] for n in changes.schema.names} for row in read_csv(log)]
    dry = dprevent.clean(LOANS, **LOAN_TERMS, dry_run=True)
    assert dry.to_frame("changes", "arrow") == changes
    compared = dprevent.compare(LOANS, output, **LOAN_TERMS)
    found = result.before.direct + result.before.indirect
    sizes = [len(one.to_frame("findings")) for one in (result, compared.before, compared)]
    assert sizes == [found, found, 0]


def test_frames_from_postgres_are_those_from_a_file(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url) as con:
        rows = duckdb.read_csv(str(LOANS))
        kinds = ["float8" if kind == "DOUBLE" else kind for kind in map(str, rows.types)]
        columns = ", ".join(f'"{n}" {kind}' for n, kind in zip(rows.columns, kinds, strict=True))
        con.execute(f"create table loans ({columns})")
        with con.cursor().copy("copy loans from stdin") as copy:
            for row in rows.fetchall():
                copy.write_row(row)
    terms = {**LOAN_TERMS, "key": "application_id", "dry_run": True}
    there = dprevent.clean("loans", database=postgres_url, **terms)
    here = dprevent.clean(LOANS, **terms)
    ours, theirs = (result.to_frame("findings") for result in (here, there))
    assert dict(theirs.dtypes) == dict(ours.dtypes)
    assert sorted(theirs["affected"]) == pytest.approx(sorted(ours["affected"]))
    assert len(there.to_frame("changes")) == there.changed > 0


def test_the_command_line_keeps_no_frames(cli, monkeypatch):
    monkeypatch.setattr("dprevent.api.frames._fetch", None)
    assert cli("clean", LOANS, *LOAN, "--dry-run").exit_code == 0


def test_the_log_has_stages_and_steps_but_no_sql(caplog, capsys, tmp_path):
    with caplog.at_level(logging.DEBUG, "dprevent"):
        dprevent.anonymize(LOANS, quasi="age", output=tmp_path / "out.csv")
    said = [(r.levelname, r.getMessage()) for r in caplog.records if r.name == "dprevent"]
    assert ("INFO", "Reading") in said
    assert {level for level, _ in said} == {"INFO", "DEBUG"}
    assert [text for _, text in said if len(text) > 60 or "'" in text] == []
    assert capsys.readouterr() == ("", "")
