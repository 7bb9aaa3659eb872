"""massage, reweigh, resample and suppress, and --rank-by."""

from collections import Counter

import pandas as pd
import pytest
from helpers import LOAN_TERMS, LOANS, counted_rows, differences, read_csv, write_csv

import dprevent

# 40 of the group's 100 are refused, and 20 of the other 200. At the overall 20%, 20 and 40 would be.
BLOCKS = [(40, "a", "no"), (60, "a", "yes"), (20, "c", "no"), (180, "c", "yes")]
ROWS = [row | {"score": str(n * 7 % 300)} for n, row in enumerate(counted_rows("g y", *BLOCKS))]
TERMS = {"adverse": "y=no", "protected": "g=a", "max_changes": 1000}


def run(folder, method, rows=ROWS, **options):
    output = folder / "out.csv"
    done = dprevent.clean(
        write_csv(folder / "t.csv", rows), **TERMS, method=method, output=output, **options
    )
    return done, read_csv(output)


def scores(group, decision):
    return sorted(
        (row["score"] for row in ROWS if (row["g"], row["y"]) == (group, decision)), key=int
    )


def test_massage_flips_the_borderline_rows_on_both_sides(tmp_path):
    _, after = run(tmp_path, "massage", rank_by="score")
    flipped = {(ROWS[n - 1]["score"], new) for n, _, _, new in differences(ROWS, after)}
    assert flipped == {(s, "yes") for s in scores("a", "no")[-20:]} | {
        (s, "no") for s in scores("c", "yes")[:20]
    }


def test_without_a_rank_naive_bayes_finds_the_borderline(tmp_path):
    rows = counted_rows(
        "g k y", (20, "a", "strong", "no"), (20, "a", "weak", "no"), (60, "a", "strong", "yes"),
        (20, "c", "weak", "no"), (160, "c", "strong", "yes"), (20, "c", "weak", "yes"),
    )  # fmt: skip
    _, after = run(tmp_path, "massage", rows)
    assert Counter((rows[n - 1]["k"], new) for n, _, _, new in differences(rows, after)) == {
        ("strong", "yes"): 20,
        ("weak", "no"): 20,
    }


def test_minimal_grants_the_highest_ranked_first(tmp_path):
    done, after = run(tmp_path, "minimal", rank_by="score", context=[])
    granted = {ROWS[n - 1]["score"] for n, *_ in differences(ROWS, after)}
    assert granted == set(scores("a", "no")[-done.changed :])


def test_resample_drops_and_repeats_the_borderline_rows(tmp_path):
    done, after = run(tmp_path, "resample", rank_by="score")
    copies = Counter(row["score"] for row in after)
    assert {s for s in scores("a", "no") + scores("c", "yes") if not copies[s]} == {
        *scores("a", "no")[-20:],
        *scores("c", "yes")[:20],
    }
    assert {s for s, n in copies.items() if n == 2} == {
        *scores("a", "yes")[:20],
        *scores("c", "no"),
    }
    assert (len(after), done.changed, done.after.groups[0].adverse_rate) == (300, 80, 0.2)


def test_reweigh_by_hand(tmp_path):
    done, after = run(tmp_path, "reweigh")
    weights = {(row["g"], row["y"]): float(row["weight"]) for row in after}
    assert weights == {
        ("a", "no"): 20 / 40,
        ("a", "yes"): 80 / 60,
        ("c", "no"): 40 / 20,
        ("c", "yes"): 160 / 180,
    }
    assert done.after.groups[0].value == pytest.approx(1, abs=1e-5)


def test_reweigh_agrees_with_aif360(tmp_path, optional):
    optional("aif360")
    from aif360.algorithms.preprocessing.reweighing import Reweighing
    from aif360.datasets import BinaryLabelDataset

    dprevent.clean(
        LOANS,
        adverse="loan=refused",
        protected="sex=F",
        method="reweigh",
        output=tmp_path / "w.parquet",
    )
    ours = pd.read_parquet(tmp_path / "w.parquet")
    coded = pd.DataFrame({"sex": ours["sex"] == "M", "loan": ours["loan"] == "granted"}).astype(
        float
    )
    theirs = BinaryLabelDataset(df=coded, label_names=["loan"], protected_attribute_names=["sex"])
    theirs.instance_weights = theirs.instance_weights.copy()
    expected = Reweighing([{"sex": 0}], [{"sex": 1}]).fit_transform(theirs).instance_weights
    assert ours["weight"].to_numpy() == pytest.approx(expected, rel=1e-12)


def test_suppress_drops_the_protected_columns_and_their_proxies(tmp_path):
    done = dprevent.clean(LOANS, **LOAN_TERMS, method="suppress", output=tmp_path / "o.csv")
    gone = {"sex", "origin", "postcode"}
    assert read_csv(tmp_path / "o.csv") == [
        {k: v for k, v in row.items() if k not in gone} for row in read_csv(LOANS)
    ]
    assert (done.quality.data_loss, done.after.indirect, done.exit_code) == (3 / 11, 0, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "reweigh", "in_place": True}, "use output"),
        ({"method": "minimal", "passes": 1, "dry_run": True}, "does not take passes"),
        ({"method": "group-swap", "background": LOANS, "dry_run": True}, "must see the protected"),
        ({"rank_by": "purpose", "dry_run": True}, "holds no numbers"),
    ],
)
def test_options_that_a_method_cannot_take(options, message, loans):
    with pytest.raises(dprevent.DpreventError, match=message):
        dprevent.clean(loans, **LOAN_TERMS, **options)
