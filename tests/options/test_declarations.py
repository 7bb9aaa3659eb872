"""One declaration is all that an option needs."""

import shutil
import subprocess
import sys
import tomllib

from helpers import LOAN, LOAN_TERMS, LOANS, ROOT

from dprevent.engines.dialects import DIALECTS
from dprevent.model.measures import MEASURES
from dprevent.model.settings import Settings
from dprevent.options.declarations import CleanOptions
from dprevent.repair.run import METHODS

NEW = '    depth: Option[int, int] = option("N", "Default: {default}.", at_least(1), default=3)\n'
USE = """
import sys, dprevent, dprevent.cli, dprevent.sharing.policy
assert "depth: Default: 3." in dprevent.audit.__doc__
assert "depth" in dprevent.sharing.policy.TABLE_KEYS
dprevent.cli.app(sys.argv[1:], standalone_mode=False)
assert dprevent.audit(sys.argv[2], config="saved.toml").settings["depth"] == 7
"""


def test_a_new_option_reaches_every_caller(tmp_path):
    shutil.copytree(ROOT / "dprevent", tmp_path / "dprevent")
    shutil.copytree(ROOT / "sql", tmp_path / "dprevent/sql")
    path = tmp_path / "dprevent/options/declarations.py"
    path.write_text(path.read_text().replace("    adverse: ", NEW + "    adverse: "))
    words = ["audit", LOANS, *LOAN, "--depth", "7", "--save-config", "saved.toml"]
    subprocess.run([sys.executable, "-c", USE, *words], cwd=tmp_path, check=True)
    assert tomllib.loads((tmp_path / "saved.toml").read_text())["depth"] == 7


def test_the_choices_are_the_measures_methods_and_dialects_that_exist():
    assert CleanOptions.declared()["measure"].choices == tuple(MEASURES)
    assert CleanOptions.declared()["method"].choices == tuple(METHODS)
    assert CleanOptions.declared()["dialect"].choices == tuple(DIALECTS)


def test_settings_tell_a_given_option_from_a_default():
    defaulted, given = (
        Settings.parse(LOAN_TERMS),
        Settings.parse({**LOAN_TERMS, "measure": "elift"}),
    )
    assert defaulted.measure == given.measure
    assert ("measure" in defaulted.given, "measure" in given.given) == (False, True)
