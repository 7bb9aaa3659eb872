"""The manual is true."""

import re
import shlex
import shutil

import pytest
import typer
from helpers import ROOT, shell

from dprevent.cli import app
from dprevent.options.declarations import TermOptions
from dprevent.sharing.policy import LEVEL_KEYS, TABLE_KEYS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        f"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.S
    )


def test_the_tutorial(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    runs = [
        cli(*shlex.split(line)[1:])
        for block in blocks("tutorial.md", "sh")
        for line in block.splitlines()
    ]
    assert [run.exit_code for run in runs] == [1, 1, 0, 0, 0, 0, 1]
    assert blocks("tutorial.md", "text")[0] in runs[0].stdout
    exec(blocks("tutorial.md", "python")[0], {})


@pytest.mark.parametrize(("page", "exits"), [("privacy.md", "100"), ("releases.md", "0000000")])
def test_the_commands_of_a_page(page, exits, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    script = "".join(f"{line}\nprintf $? >>exits\n" for line in lines)
    run = shell(["bash", "-c", script], tmp_path)
    assert (tmp_path / "exits").read_text() == exits, run.stderr


def test_the_reference_has_every_command_and_option_and_no_other():
    commands = dict(typer.main.get_command(app).commands)
    commands |= {f"agent {name}": own for name, own in commands.pop("agent").commands.items()}
    real = {name for command in commands.values() for p in command.params for name in p.opts}
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"(?:^\| `|^\| `-o, )(-[-a-z]+)", text, re.M)) | {"--output"}
    assert documented == {name for name in real if name[0] == "-"} - {"--json"}
    listed = re.findall(r"`([a-z]+(?: [a-z]+)?)[ `]", text.split("\n\n")[1])
    assert set(commands) <= set(listed)


def test_the_page_on_releases_has_every_key_of_a_policy():
    text = (ROOT / "docs/releases.md").read_text(encoding="utf-8")
    assert "(reference.md#options-of-audit-clean-and-compare)" in text
    text += " ".join(f"`{key}`" for key in TermOptions.declared())  # which that link leads to
    assert [key for key in TABLE_KEYS + LEVEL_KEYS if not re.search(f"`{key}[` ]", text)] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
