"""The commands that repair say why they refuse an option that is for audit only."""

import pytest
from helpers import LOAN, LOAN_TERMS, LOANS

import dprevent
from dprevent.options.audit_only import REASONS

COMMANDS = [["clean", LOANS, "--dry-run"], ["compare", LOANS, LOANS]]


@pytest.mark.parametrize("command", [*COMMANDS, ["publish", "policy.toml"]])
def test_on_the_command_line(command, cli):
    run = cli(*command, "--truth", "sex=F")
    assert (run.exit_code, run.stderr) == (
        2,
        f"Error: --truth is for audit only. {REASONS['truth']}\n",
    )
    assert "--truth" not in cli(command[0], "--help").stdout


@pytest.mark.parametrize("name", REASONS)
def test_in_python(name):
    with pytest.raises(dprevent.OptionError, match=f"^{name} is for audit only"):
        dprevent.clean(LOANS, **LOAN_TERMS, dry_run=True, **{name: "x"})


@pytest.mark.parametrize("command", COMMANDS)
def test_in_a_config_file(command, cli, tmp_path):
    (config := tmp_path / "terms.toml").write_text('truth = "sex=F"\n')
    run = cli(*command, *LOAN, "--config", config)
    assert run.exit_code == 2
    assert REASONS["truth"] in run.stderr


def test_in_a_policy(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('[tables.t]\nsource = "t.csv"\ntruth = "y=1"\n[[levels]]\nname = "a"\n')
    with pytest.raises(dprevent.OptionError, match="Table 't': truth is for audit only"):
        dprevent.publish(policy, store=tmp_path / "store")


def test_the_saved_terms_of_an_ordinary_audit_are_not_refused(tmp_path):
    dprevent.audit(LOANS, **LOAN_TERMS, max_context=0, save_config=tmp_path / "terms.toml")
    assert dprevent.compare(LOANS, LOANS, config=tmp_path / "terms.toml").changed == 0
