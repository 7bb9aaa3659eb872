"""`median` in a condition is the exact median of the counted rows."""

import tomllib

import numpy as np
import pandas as pd
import pytest

import dprevent

TERMS = {"adverse": "score<=median", "protected": "sex=F", "max_context": 0}


def scores(rows):
    rng = np.random.default_rng(rows)
    return pd.DataFrame(
        {
            "sex": rng.choice(["F", "M"], rows),
            "score": rng.permutation(rows) / 4,
            "age": rng.integers(18, 70, rows),
            "w": rng.integers(0, 4, rows),
        }
    )


def cut(condition):
    return float(condition.rpartition("=")[2])


@pytest.mark.parametrize("rows", [100, 101])
def test_the_scoring_rate(rows):
    table = scores(rows)
    result = dprevent.audit(table, **TERMS)
    assert cut(result.settings["adverse"][0]) == table.score.median()
    above = table.score[table.sex == "F"] > table.score.median()
    assert result.impact[0].selection_rate == pytest.approx(above.mean())


def test_only_counted_rows_and_by_their_weight():
    table = scores(300)
    table.loc[:9, "score"], table.loc[10:49, "score"] = None, 9999
    result = dprevent.audit(table, **TERMS, exclude="age<30", weight="w")
    counted = table[50:].query("age >= 30")
    assert cut(result.settings["adverse"][0]) == counted.score.repeat(counted.w).median()


def test_in_every_kind_of_condition_and_saved_as_a_number(tmp_path):
    table = scores(400).assign(late=np.arange(400))
    options = {"protected": "age>=Median", "exclude": "w>median", "truth": "late>=median"}
    dprevent.audit(table, **TERMS | options, save_config=tmp_path / "terms.toml")
    saved = tomllib.loads((tmp_path / "terms.toml").read_text())
    counted = table[table.w <= table.w.median()]
    assert saved["exclude"] == [f"w>{table.w.median():g}"]
    assert [cut(saved[name][0]) for name in ("adverse", "protected", "truth")] == [
        counted[name].median() for name in ("score", "age", "late")
    ]


def test_halfway_has_no_stray_digits_and_dates_keep_to_a_day():
    table = pd.DataFrame({"sex": list("FMMF"), "score": [0, 0.1, 0.2, 1]})
    assert dprevent.audit(table, **TERMS).settings["adverse"] == ["score<=0.15"]
    table["score"] = ["2024-01-01", "2024-01-31", "2024-02-01", "2024-03-01"]
    assert dprevent.audit(table, **TERMS).settings["adverse"] == ["score<=2024-01-31"]


def test_a_value_named_median():
    table = scores(60).assign(score=["median", "high", "low"] * 20)
    assert dprevent.audit(table, **TERMS | {"adverse": "score=median"}).adverse == 20
    with pytest.raises(dprevent.OptionError, match="'score' holds no numbers, so it has no median"):
        dprevent.audit(table, **TERMS)
    with pytest.raises(dprevent.OptionError, match="holds bands such as"):
        dprevent.audit(table.assign(score=["1-5", "6-10", "11-15"] * 20), **TERMS)


def test_beside_an_amount():
    table = scores(200)
    table.loc[table.age < 30, "score"] = None
    result = dprevent.audit(table, amount="score", protected="age>=median")
    assert cut(result.groups[0].group) == table.dropna().age.median()


def test_compare_keeps_the_median_of_the_first_table():
    table = scores(100)
    result = dprevent.compare(table, table.assign(score=table.score + 5), **TERMS)
    assert (result.before.adverse, result.after.adverse) == (50, 30)


def test_each_engine_and_both_errors(warehouse):
    table = scores(120).drop(columns="w")
    name = warehouse.make(
        "t", "sex varchar(1), score double, age integer", table.to_numpy().tolist()
    )
    options = TERMS | {"truth": "age>=40", "all_findings": True}
    there, here = (
        dprevent.audit(name, con=warehouse.con, **options),
        dprevent.audit(table, **options),
    )
    assert cut(there.settings["adverse"][0]) == table.score.median()
    assert there.groups[0].ratios == here.groups[0].ratios
    assert list(there.to_frame("findings").error) == list(here.to_frame("findings").error)
