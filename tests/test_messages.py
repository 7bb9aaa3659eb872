"""A message carries its options as data, and a user's text in it is never rewritten."""

import copy
import pickle

import pytest
from helpers import counted_rows, write_csv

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
