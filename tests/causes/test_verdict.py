"""The default verdict: it misses no plain harm, and keeps quiet about chance."""

import numpy as np
import pandas as pd
import pytest
from helpers import counted_rows, write_csv

import dprevent


def hired(group, rows, selected, *context):
    return [(selected, group, *context, "yes"), (rows - selected, group, *context, "no")]


def in_every_job():
    """Women do worse in each job, and apply for the easier ones."""
    for job in range(10):
        yield from hired("a", 16, 11, f"easy{job}") + hired("b", 8, 8, f"easy{job}")
        yield from hired("a", 8, 0, f"hard{job}") + hired("b", 16, 5, f"hard{job}")


def in_one_place(rows, harmed, usual):
    yield from hired("a", rows, rows - harmed, "here") + hired("b", rows, rows - usual, "here")
    for place in "123":
        yield from hired("a", rows, rows - usual, place) + hired("b", rows, rows - usual, place)


HARMS = {
    "most are refused": hired("a", 500, 75, "x") + hired("b", 500, 150, "x"),
    "almost all are refused": hired("a", 500, 10, "x") + hired("b", 500, 160, "x"),
    "masked by the job": list(in_every_job()),
    "one small site": list(in_one_place(60, 18, 0)),
    "rare refusals": list(in_one_place(2_500, 50, 4)),
}


@pytest.mark.parametrize("harm", HARMS)
def test_plain_harm_is_never_cleared(harm, tmp_path):
    path = write_csv(tmp_path / "t.csv", counted_rows("g place y", *HARMS[harm]))
    result = dprevent.audit(path, adverse="y=no", protected="g=a")
    assert result.exit_code == 1 and [cause.kind for cause in result.causes] == ["direct"]


def test_saved_terms_keep_the_default_standard(tmp_path):
    path = write_csv(tmp_path / "t.csv", counted_rows("g place y", *HARMS["masked by the job"]))
    first = dprevent.audit(path, adverse="y=no", protected="g=a", save_config=tmp_path / "t.toml")
    again = dprevent.audit(path, config=tmp_path / "t.toml")
    assert again.causes == first.causes != () and again.impact_counts


def test_ricci(data):
    terms = {"adverse": "Combine<70", "protected": "Race", "context": "Position"}
    assert dprevent.audit(data / "ricci.csv", **terms).exit_code == 1


def test_shuffled_decisions_seldom_raise_an_alarm(data):
    """A quick guard. The benchmark `false_alarms` measures the rate on more tables."""
    table, rng = pd.read_csv(data / "boston.csv"), np.random.default_rng(0)
    terms = {"adverse": "deny=yes", "protected": ["afam", "single"], "by": "chist"}
    shuffled = (table.assign(deny=rng.permutation(table.deny)) for _ in range(10))
    assert sum(dprevent.audit(one, **terms).exit_code == 1 for one in shuffled) == 0
