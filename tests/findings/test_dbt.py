"""The dbt example, built by dbt itself."""

import os
import shutil
import subprocess

from conftest import needed
from helpers import ROOT

import dprevent


def test_dbt_build(tmp_path):
    dbt = needed("DPREVENT_DBT", "a dbt program that can import dprevent")
    project = shutil.copytree(ROOT / "examples", tmp_path / "examples") / "dbt"

    def build():
        quiet = {**os.environ, "DO_NOT_TRACK": "1"}
        return subprocess.run(
            [dbt, "build", "--no-use-colors"],
            cwd=project,
            env=quiet,
            capture_output=True,
            text=True,
        )

    run = build()
    assert "PASS=3" in run.stdout, run.stdout[-3000:]
    (project / "models/loans_clean.py").unlink()
    (project / "models/loans_clean.sql").write_text("select * from {{ ref('loans') }}")
    found = dprevent.audit(ROOT / "examples/loans.csv", config=project / "terms.toml")
    failing = sum(group.fails_four_fifths for group in found.groups)
    assert f"Got {found.direct + found.indirect + failing} results" in build().stdout
