"""One table's vocabulary judges another table."""

from collections import Counter
from importlib import import_module
from unittest.mock import patch

import oracle
import pytest
from helpers import PROTECTED, TERMS, findings_of, random_rows, write_csv

from dprevent.errors import DpreventError
from dprevent.terms.counts import count_other_table
from dprevent.terms.resolve import resolve_terms


def judged(folder, first, second, **options):
    """The second table's terms and findings, when it is audited on the first one's vocabulary."""
    api, made = import_module("dprevent.api.audit"), []
    options = TERMS | options | {"all_findings": True}

    def resolved(*arguments):
        made.append(resolve_terms(*arguments))
        return made[0]

    def carried(engine, table, *_):
        made.append(count_other_table(engine, table, made[0]))
        return made[1]

    with patch.object(api, "resolve_terms", resolved):
        api.audit(write_csv(folder / "first.csv", first), **options)
    with patch.object(api, "resolve_terms", carried), patch.object(api, "resolve_decision"):
        source = write_csv(folder / "second.csv", second)
        found = findings_of(source, folder, **options)
    return made[1], {key: float(row["value"]) for key, row in found.items()}


def periods(seed):
    return random_rows(seed, size=400, widths=[3, 2]), random_rows(
        seed + 50, size=1500, widths=[3, 2]
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_later_period_gives_the_oracles_findings(seed, tmp_path):
    first, second = periods(seed)
    counted = oracle.Counted(second, PROTECTED)
    shouted = [{name: row[name].upper() for name in reversed(row)} for row in second]
    terms, found = judged(tmp_path, first, shouted)
    expected = {key: float(value) for key, value in counted.findings("1.2").items()}
    assert expected
    assert found == pytest.approx(expected)
    decided = Counter(row["y"] for row in second if any(row.values()))  # a blank line is no row
    assert (terms.rows, terms.adverse) == (decided["no"] + decided["yes"], decided["no"])
    assert terms.left_out == decided[""]
    assert len(terms.notes) == bool(decided[""])
    assert {group.label: (group.rows, group.support) for group in terms.groups} == {
        oracle.label(group): (counted.n[group, ()], counted.support(group, None))
        for group in counted.groups
        if counted.n[group, ()]
    }


def test_bins_are_the_first_tables_and_new_values_are_no_items(tmp_path):
    first, second = periods(0)
    first = [row | {"age": str(20 + n % 40)} for n, row in enumerate(first)]
    second = [row | {"age": str(20 + n % 70)} for n, row in enumerate(second)]
    for row in second[10::5]:
        row["k1"] = "new"
    _, found = judged(tmp_path, first, second, min_support=20)

    def as_first_reads(row):
        return row | {"k1": row["k1"].replace("new", ""), "age": str(min(int(row["age"]) // 10, 5))}

    bins = {"2": "age<30", "3": "age>=30 & age<40", "4": "age>=40 & age<50", "5": "age>=50"}

    def spelled(context):
        return " & ".join(
            bins[v] if c == "age" else f"{c}={v}" for c, v in oracle.items_of(context)
        )

    every = oracle.Counted(list(map(as_first_reads, second)), PROTECTED).findings("1.2", 20)
    expected = {(k, g, spelled(c), spelled(p)): float(v) for (k, g, c, p), v in every.items()}
    assert any("age>=50" in key[2] for key in expected)
    assert found == pytest.approx(expected)


def test_the_later_periods_weights_count_and_are_checked(tmp_path):
    first, second = ([r | {"w": str(1 + n % 3)} for n, r in enumerate(t)] for t in periods(1))
    terms, _ = judged(tmp_path, first, second, weight="w")
    assert terms.rows == sum(int(row["w"]) for row in second if row["y"])
    second[0]["w"] = "-2"
    with pytest.raises(DpreventError, match="numbers of 0 or more"):
        judged(tmp_path, first, second, weight="w")


def test_what_cannot_be_judged_is_refused(tmp_path):
    first, second = periods(2)
    with pytest.raises(DpreventError, match="no column 'k1'"):
        judged(tmp_path, first, [{k: v for k, v in row.items() if k != "k1"} for row in second])
    with pytest.raises(DpreventError, match="only one value"):
        judged(tmp_path, first, [row | {"y": "yes"} for row in second])
    background = write_csv(tmp_path / "people.csv", first)
    blind = [{k: v for k, v in row.items() if k not in ("g", "h")} for row in first]
    with pytest.raises(DpreventError, match="matched with one table"):
        judged(tmp_path, blind, blind, background=background)
