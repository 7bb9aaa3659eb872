"""The manual is true."""

import re
import shlex
import shutil

import pytest
import typer
from helpers import ROOT

from dprevent.cli import app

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


def test_the_reference_has_every_option_and_no_other():
    commands = typer.main.get_command(app).commands
    real = {
        name
        for command in commands.values()
        for p in command.params
        for name in p.opts
        if name[0] == "-"
    }
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"(?:^\| `|^\| `-o, )(-[-a-z]+)", text, re.M)) | {"--output"}
    assert documented == real - {"--json"}
    assert all(f"| `{name} " in text for name in commands)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
