"""Every engine finds the same causes, and restores the same rows."""

import pandas as pd
import pytest
from helpers import LOAN_TERMS, LOANS

import dprevent

COLUMNS = (
    "id integer, sex varchar(9), origin varchar(9), purpose varchar(20), postcode varchar(9), "
    "amount integer, w double, loan varchar(9)"
)


@pytest.fixture(scope="module")
def loans():
    table = pd.read_csv(LOANS, dtype={"postcode": str})[:1500]
    table = table.assign(id=range(len(table)), w=[0.5, 1.25, 2.5] * 500)
    return table[["id", "sex", "origin", "purpose", "postcode", "amount", "w", "loan"]]


def test_weighted_causes_and_controls(warehouse, loans):
    table = warehouse.make("loans", COLUMNS, loans.to_numpy().tolist())
    options = {**LOAN_TERMS, "survey_weight": "w", "explained_by": "amount", "ignore": "id"}
    there, here = (
        dprevent.audit(table, con=warehouse.con, **options),
        dprevent.audit(loans, **options),
    )
    assert [cause.name for cause in there.causes] == [cause.name for cause in here.causes] != []
    for one, other in zip(there.causes, here.causes, strict=True):
        assert (one.harmed, one.odds_ratio) == pytest.approx((other.harmed, other.odds_ratio), 1e-3)
    for one, other in zip(there.groups, here.groups, strict=True):
        assert one.adjusted.odds_ratio == pytest.approx(other.adjusted.odds_ratio, 1e-3)


def test_restore(warehouse, loans):
    table = warehouse.make("loans", COLUMNS, loans.to_numpy().tolist())
    options = {**LOAN_TERMS, "key": "id", "ignore": "w", "max_changes": "100%"}
    dprevent.clean(table, con=warehouse.con, output=f"{table}_fair", **options)
    here = dprevent.clean(loans, **options)
    assert [row[-1] for row in warehouse.rows(f"{table}_fair")] == list(here.table.loan)
    assert here.granted["causes"] > 100
