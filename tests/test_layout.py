"""The rules that keep the code in shape."""

import ast
import subprocess
import sys
import tomllib

from helpers import ROOT

ORDER = ["errors", "text", "options", "model", "results", "engines", "tables", "report", "columns"]
ORDER += [
    "terms",
    "counting",
    "findings",
    "causes",
    "amounts",
    "quality",
    "repair",
    "privacy",
    "sharing",
    "outputs",
]
ORDER += ["api", "cli"]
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
        if package in ORDER and ORDER.index(package) > ORDER.index(path.relative_to(ROOT).parts[1])
    ]
    assert upward == []


def test_every_package_goes_into_the_wheel():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(ROOT).parts) for path in SOURCES} <= set(listed)


def test_help_loads_no_engine():
    code = "import sys, dprevent.cli; print({'duckdb', 'sqlglot', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
