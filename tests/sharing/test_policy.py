"""Policies that are refused, and publishing again."""

import random

import pytest
from distributor import LEVELS, Distributor
from helpers import write_csv

import dprevent


def changed(level, **keys):
    return [own | keys if own["name"] == level else own for own in LEVELS]


@pytest.mark.parametrize(
    ("levels", "table", "message"),
    [
        (
            changed("public", method="bucketize"),
            {},
            "'staff' uses generalize and 'public' uses bucketize",
        ),
        (LEVELS[::-1], {}, "'partner' (k = 12, l = 3) asks for less than 'public'"),
        (
            changed("staff", columns={"job": "hide"}),
            {},
            "'job' is 'hide' at level 'staff' but 'keep'",
        ),
        (
            changed("staff", columns={"email": "keep"}),
            {"identifiers": "email"},
            "shows the identifier",
        ),
        (
            changed("public", columns={"email": "hide"}),
            {},
            "no table gives the column 'email' a role",
        ),
        (changed("public", columns={"job": "blur"}), {}, "'blur' for 'job' is not one of"),
        (changed("public", kk=3), {}, "Level 'public': there is no key 'kk'. Did you mean 'k'?"),
        (changed("public", l=10), {}, "level 'public': 'job' has 9 values"),
        (changed("public", name="staff"), {}, "Two levels are named 'staff'"),
        (LEVELS, {"quasy": "age"}, "Table 'people': there is no key 'quasy'"),
        (LEVELS, {"quasi": ["agee"]}, "quasi: there is no column 'agee'"),
        (LEVELS, {"protected": None}, "Table 'people': protected is required"),
        (LEVELS, {"keep": ["channel", "rate"]}, "'rate' follows from the decision"),
        (LEVELS, {"keep": ["channel", "letter"]}, "'letter' follows from the decision"),
        (
            LEVELS,
            {"adverse": "score<500", "change_to": 500},
            "that value would show which were changed",
        ),
        (LEVELS, {"context": "rate"}, "context: 'rate' goes out at no level"),
        (LEVELS, {"max_changes": 3}, "max_changes = 3 allows 3"),
    ],
)
def test_a_policy_is_refused_with_the_reason(levels, table, message, cli, tmp_path):
    house = Distributor(tmp_path)
    house.write(levels, **table)
    run = cli("publish", house.policy, "--store", house.store)
    assert (run.exit_code, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert message in run.stderr


def test_publishing_again(tmp_path):
    house = Distributor(tmp_path)
    house.publish(LEVELS[:1])
    first = house.publish()  # nothing has gone out yet
    rows = house.received("public")
    random.Random(0).shuffle(house.rows)
    write_csv(tmp_path / "people.csv", [row | {"email": ""} for row in house.rows])
    again = house.publish()
    assert (first.edition, again.edition, again.rebuilt, again.releases) == (
        2,
        2,
        False,
        first.releases,
    )
    assert house.received("public") == rows

    with pytest.raises(dprevent.DpreventError, match="gone out to 'public'.*pools old and new"):
        house.publish(changed("public", k=40))
    write_csv(tmp_path / "people.csv", house.rows[1:])
    with pytest.raises(dprevent.DpreventError, match="accept_risk"):
        house.publish()
    assert house.received("public") == rows
    assert house.publish(accept_risk=True).edition == 3
    assert len(house.received("public")) == len(rows) - 1
