"""A message carries its options as data, and a user's text in it is never rewritten."""

import ast
import copy
import pickle
import re

import pytest
from helpers import ROOT, counted_rows, write_csv

import dprevent
from dprevent.errors import OptionError, flag


def test_each_caller_names_the_options_its_own_way():
    error = OptionError("Raise " + flag("min_support") + " or " + flag("k") + " for '--k {k}'.")
    for same in (error, pickle.loads(pickle.dumps(error)), copy.deepcopy(error)):
        assert str(same) == "Raise --min-support or -k for '--k {k}'."
        assert same.message.options == ("min_support", "k")
        assert same.message.naming(lambda o: o.name) == "Raise min_support or k for '--k {k}'."


@pytest.mark.parametrize(
    ("table_keys", "level_keys", "said"),
    [
        ('quasi = "age"\nkeep = "zinc -c"', "", "Table 't': keep: there is no column 'zinc -c'."),
        ('quasi = "age"', 'method = "take --k"', "Level 'a': method: 'take --k' is not one of"),
        ('quasi = "age"', "c = 2", "Level 'a': c goes only with diversity recursive."),
        (
            'quasi = "age"\nkeep = "sex"\nadverse = "dose=none"\nprotected = "sex=F"',
            "",
            "vitamin -c",
        ),
    ],
)
def test_publish_names_keys_and_keeps_values(table_keys, level_keys, said, tmp_path):
    rows = counted_rows("age sex dose", (9, 30, "F", "vitamin -c"), (9, 40, "M", "iron"))
    write_csv(tmp_path / "t.csv", rows)
    policy = tmp_path / "policy.toml"
    policy.write_text(
        f'[tables.t]\nsource = "t.csv"\n{table_keys}\n[[levels]]\nname = "a"\nk = 2\n{level_keys}\n'
    )
    with pytest.raises(dprevent.DpreventError) as caught:
        dprevent.publish(policy, store=tmp_path / "store")
    assert said in str(caught.value)


FLAG = re.compile(r"(?<![\w-])(--[a-z][-a-z]+|-[ocklpt])(?![\w-])")
COMMAND_LINE = ("cli/", "options/declarations.py", "options/sharing.py")  # its words, and help
TERMINAL = ("report/plain_text.py",)
CONFIG_HEADING = "# Terms resolved by dprevent."


def test_no_message_names_an_option_as_plain_text():
    found = []
    for path in sorted((ROOT / "dprevent").rglob("*.py")):
        name = path.relative_to(ROOT / "dprevent").as_posix()
        if name.startswith(COMMAND_LINE + TERMINAL):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                is_message = node not in docstrings and not node.value.startswith(CONFIG_HEADING)
                if is_message and FLAG.search(node.value):
                    found.append(f"{name}:{node.lineno}")
            elif isinstance(node, ast.FormattedValue) and "flag(" in ast.unparse(node):
                found.append(f"{name}:{node.lineno}")  # an f-string makes it plain text
    assert not found, "Use flag() and + in " + " ".join(found)
