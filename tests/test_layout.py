"""The rules that keep the code in shape."""

import ast
import re
import subprocess
import sys
import tomllib

from helpers import ROOT

ORDER = ["errors", "model", "engines", "tables", "report", "discovery", "repair", "privacy"]
ORDER += ["sharing", "api", "cli"]
SOURCES = sorted(
    path for path in (ROOT / "dprevent").rglob("*.py") if path.parent.name != "dprevent"
)


def imported_packages(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.split(".")[1] for name in names if name.startswith("dprevent."))


def test_imports_point_one_way():
    upward = [
        (path.relative_to(ROOT).as_posix(), package)
        for path in SOURCES
        for package in imported_packages(path)
        if package in ORDER and ORDER.index(package) > ORDER.index(path.parent.name)
    ]
    assert upward == []


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {f"dprevent.{path.parent.name}" for path in SOURCES} <= set(listed)


def test_every_template_is_used_and_says_what_it_is_for():
    templates = sorted((ROOT / "sql").rglob("*.sql"))
    text = "".join(path.read_text() for path in SOURCES + templates)
    for path in templates:
        assert path.read_text().startswith("{#"), path
        assert re.search(f'"{path.parent.name}/{path.stem}(.sql)?"', text), path


def test_help_loads_no_engine():
    code = "import sys, dprevent.cli; print({'duckdb', 'sqlglot', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
