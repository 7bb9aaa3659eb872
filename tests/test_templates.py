"""The rules that keep the SQL readable."""

import re

import jinja2
import pytest
from helpers import ROOT
from jinja2 import nodes

from dprevent.engines.templates import steps_of

FOLDER = ROOT / "sql"
FILES = sorted(FOLDER.rglob("*.sql"))
MACROS = [path for path in FILES if path.parent.name == "macros"]
STEPS = [path for path in FILES if path not in MACROS]
ENGINES = ("postgres", "spark")
WHOLE_OBJECTS = {"terms", "settings", "roles", "layout", "audit", "edits", "job", "candidates"}
WHOLE_OBJECTS |= {"pool", "census", "plan", "protection"}
LISTINGS = ("items", "values")  # the only methods that a template may call
STRING_FILTERS = {"format", "replace", "map", "selectattr", "rejectattr", "groupby", "string"}


def named(path):
    return path.relative_to(FOLDER).as_posix()


def parsed(path):
    return jinja2.Environment().parse(path.read_text())


def is_text(node):
    return isinstance(node, nodes.Const) and isinstance(node.value, str)


def string_operations(tree):
    """Each place that builds text in any way but writing it out."""
    for node in tree.find_all(nodes.Node):
        if isinstance(node, nodes.Concat | nodes.AssignBlock):
            yield node
        elif isinstance(node, nodes.Mod | nodes.Add | nodes.Mul):
            sides = (node.left, node.right)
            if any(is_text(side) or isinstance(side, nodes.List | nodes.Tuple) for side in sides):
                yield node
        elif isinstance(node, nodes.Filter):
            joins_sql = node.name == "join" and [a.value for a in node.args] != [", "]
            if node.name in STRING_FILTERS or joins_sql:
                yield node
        elif isinstance(node, nodes.Call) and getattr(node.node, "attr", "items") not in LISTINGS:
            yield node


def reaches(tree):
    """Each place that digs into an object, where no type checker can follow."""
    for node in tree.find_all(nodes.Name):
        if node.name in WHOLE_OBJECTS:
            yield node
    for node in tree.find_all(nodes.Getattr):
        if isinstance(node.node, nodes.Getattr) and node.attr not in LISTINGS:
            yield node


@pytest.mark.parametrize("check", [string_operations, reaches])
def test_jinja_supplies_only_names_lists_and_loops(check):
    found = {f"{named(path)}:{node.lineno}" for path in FILES for node in check(parsed(path))}
    assert sorted(found) == []


@pytest.mark.parametrize(
    "text",
    [
        '{{ "c%d" % at }}',
        '{{ "c{}".format(at) }}',
        '{{ "c" ~ at }}',
        '{{ "c" + at }}',
        "{% set _ = names.append(name) %}",
        '{{ places | join(" + x") }}',
    ],
)
def test_the_check_sees_each_kind_of_string_operation(text):
    assert list(string_operations(jinja2.Environment().parse(text)))


def test_every_step_starts_with_its_purpose():
    lacking = [
        f"{named(path)} {name}"
        for path in STEPS
        for name, text in steps_of(path.read_text()).items()
        if not re.match(
            r"-- [A-Z0-9].*( \S+){3}", re.sub(r"(?s)\{#.*?#\}|\{%.*?%\}", "", text).lstrip()
        )
    ]
    assert lacking == []


def test_every_step_is_used():
    text = "".join(path.read_text() for path in [*(ROOT / "dprevent").rglob("*.py"), *FILES])
    unused = []
    for path in FILES:
        file = re.sub(f"^({'|'.join(ENGINES)})/", "", named(path)).removesuffix(".sql")
        for name in steps_of(path.read_text()):
            step = f"{file}.{name}" if name else file
            if not re.search(f'"{re.escape(step)}(.sql)?"', text):
                unused.append(step)
    assert unused == []


def test_macros_sit_apart_from_steps():
    assert [named(path) for path in STEPS if parsed(path).find(nodes.Macro)] == []
    assert [named(path) for path in MACROS if not path.read_text().startswith("{#")] == []


def test_short_steps_share_a_file():
    short = [named(path) for path in FILES if len(path.read_text().splitlines()) <= 5]
    assert len(short) <= 15, short


def test_the_folders_mirror_the_packages():
    folders = {path.parent.relative_to(FOLDER) for path in FILES}
    own = {folder for folder in folders if folder.parts[0] not in (*ENGINES, "macros")}
    assert [folder for folder in own if not (ROOT / "dprevent" / folder).is_dir()] == []
