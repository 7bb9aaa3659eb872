"""What the levels hold, alone and pooled."""

from collections import Counter
from fractions import Fraction

import duckdb
import privacy_oracle as oracle
import pytest
import tomli_w
from distributor import LEVELS, QUASI, Distributor, applicants
from helpers import ROOT, read_csv, shell, write_csv

import dprevent

NAMES = [level["name"] for level in LEVELS]


def matching(release, person, quasi=QUASI):
    """The rows that could be this person's."""
    return [
        row
        for own in release
        if all(oracle.contains(own[0][name], person[name]) for name in quasi)
        for row in own
    ]


@pytest.mark.parametrize("seed", range(2))
def test_pooled_levels_tell_no_more_than_the_most_trusted(seed, tmp_path):
    house = Distributor(tmp_path, applicants(seed))
    result = house.publish()
    releases = [house.received(name) for name in NAMES]
    for level, summary, rows in zip(LEVELS, result.releases, releases, strict=True):
        assert list(rows[0]) == ["age", "zip", "sex", "job", "channel", "loan"]
        assert min(map(len, oracle.classes(rows, QUASI))) == summary.k >= level["k"]
        assert oracle.figures(rows, QUASI, "job")["distinct"] == summary.l >= level["l"]
        assert summary.findings_in_source > 0 == summary.findings_repaired
        assert summary.findings_anonymized > 0
        received = tmp_path / f"{level['name']}.csv"
        audited = dprevent.audit(received, adverse="loan=refused", protected="sex=F")
        assert audited.verdict_of_findings == "no findings"
    granted = [sum(row["loan"] == "granted" for row in rows) for rows in (house.rows, *releases)]
    assert granted[1:] == [granted[0] + result.releases[0].changed] * 3

    classed = [oracle.classes(rows, QUASI) for rows in releases]
    for person in house.rows[:300]:
        seen = [
            Counter((row["job"], row["channel"], row["loan"]) for row in matching(own, person))
            for own in classed
        ]
        assert seen[0] & seen[1] & seen[2] == seen[0]
        assert seen[1] & seen[2] == seen[1]


def test_joined_row_by_row_the_levels_agree_on_every_decision(tmp_path):
    house = Distributor(tmp_path)
    result = house.publish(keep=["channel", "email"])
    first, *others = ({r["email"]: r["loan"] for r in house.received(name)} for name in NAMES)
    assert others == [first, first]
    changed = [row for row in house.rows if first[row["email"]] != row["loan"]]
    assert len(changed) == result.releases[0].changed
    assert {(row["sex"], row["loan"]) for row in changed} == {("F", "refused")}


@pytest.mark.parametrize(
    "more", [{"method": "bucketize"}, {"method": "slice", "overlap": True}], ids=str
)
def test_pooled_buckets_tell_no_more_than_the_most_trusted(more, tmp_path):
    house = Distributor(tmp_path, applicants(3, 500))
    levels = [level | more for level in (LEVELS[0], LEVELS[1] | {"k": 40})]
    result = house.publish(levels, keep=["channel", "email"])
    fine, coarse = (house.received(level["name"]) for level in levels)
    home = {row["email"]: row["bucket"] for row in coarse}
    buckets = oracle.classes(fine, ["bucket"])
    assert all(len({home[row["email"]] for row in bucket}) == 1 for bucket in buckets)
    assert len(buckets) > len(set(home.values())) > 1
    companion = result.releases[0].column_groups[-1][0] * (more["method"] == "slice")
    for person in house.rows[:100]:
        seen = []
        for rows in (fine, coarse):
            (own,) = (row["bucket"] for row in rows if row["email"] == person["email"])
            seen.append(
                Counter(
                    row["job"]
                    for row in rows
                    if row["bucket"] == own
                    and (not companion or oracle.contains(row[companion], person[companion[:-2]]))
                )
            )
        assert seen[0] & seen[1] == seen[0]
        assert Fraction(max(seen[0].values()), seen[0].total()) <= Fraction(1, 2)
    for level in levels:
        received = tmp_path / f"{level['name']}.csv"
        audited = dprevent.audit(received, adverse="loan=refused", protected="sex=F")
        assert audited.verdict_of_findings == "no findings"


def test_a_sensitive_decision_keeps_its_guarantee_through_the_repair(tmp_path, monkeypatch):
    from dprevent.sharing import build

    merges, without = [], build.without
    monkeypatch.setattr(build, "without", lambda *given: merges.append(1) or without(*given))
    house = Distributor(tmp_path, applicants(1, 2500))
    levels = [{"name": "staff", "k": 3, "l": 2}, {"name": "public", "k": 40, "t": 0.1}]
    result = house.publish(levels, sensitive="loan", all_findings=True, alpha=1.1, min_support=3)
    fine, coarse = house.received("staff"), house.received("public")
    assert merges
    assert oracle.figures(fine, QUASI, "loan")["distinct"] == 2
    assert oracle.figures(coarse, QUASI, "loan")["t"] <= Fraction(1, 10)
    assert [(one.findings_repaired, one.classes > 5) for one in result.releases] == [(0, True)] * 2
    classed = [oracle.classes(rows, QUASI) for rows in (fine, coarse)]
    for person in house.rows[:100]:
        seen = [Counter(row["loan"] for row in matching(own, person)) for own in classed]
        assert seen[0] & seen[1] == seen[0]


def test_groups_are_audited_even_where_no_release_shows_them(tmp_path):
    house = Distributor(tmp_path)
    house.publish([LEVELS[0]], quasi=["age", "zip"], keep=["channel", "email"])
    sexes = {row["email"]: row["sex"] for row in house.rows}
    rows = [row | {"sex": sexes[row["email"]]} for row in house.received("staff")]
    joined = write_csv(tmp_path / "joined.csv", rows)
    assert dprevent.audit(joined, adverse="loan=refused", protected="sex=F").exit_code == 0


def test_a_recipient_can_audit_a_bare_column_by_its_labels(tmp_path, data):
    rows = read_csv(data / "adult_privacy.csv")[:6000]
    house = Distributor(tmp_path, rows)
    terms = {"adverse": "income=<=50K", "protected": "race"}
    roles = {"quasi": ["age", "sex", "race", "marital_status"], "sensitive": "occupation"}
    house.publish([{"name": "public", "k": 50, "l": 3}], keep="workclass", **terms, **roles)
    house.received("public")
    assert dprevent.audit(tmp_path / "public.csv", **terms).verdict_of_findings == "no findings"


def test_excluded_rows_stay_at_home(tmp_path):
    house = Distributor(tmp_path)
    house.publish(LEVELS[:1], exclude="age<30", keep=["channel", "email"])
    assert {row["email"] for row in house.received("staff")} == {
        row["email"] for row in house.rows if int(row["age"]) >= 30
    }


def test_several_tables_of_one_database(tmp_path):
    house = Distributor(tmp_path)
    with duckdb.connect(tmp_path / "bank.duckdb") as con:
        for name in ("first", "second"):
            con.read_csv(str(tmp_path / "people.csv")).create(name)
    own = {"database": "bank.duckdb", "quasi": QUASI, "identifiers": "email"}
    tables = {
        "people": own | {"source": "first", "sensitive": "job"},
        "b": own | {"source": "FIRST"},
    }
    levels = [LEVELS[0] | {"columns": {"email": "pseudonymize"}}]
    house.policy.write_text(tomli_w.dumps({"tables": tables, "levels": levels}))
    with pytest.raises(dprevent.DpreventError, match="'people' and 'b' have the same source"):
        dprevent.publish(house.policy, store=house.store)
    house.policy.write_text(house.policy.read_text().replace("FIRST", "second"))
    made = dprevent.publish(house.policy, store=house.store).releases
    assert [one.asked for one in made] == ["k = 4, l = 2", "k = 4"]
    first = house.received("staff")
    dprevent.release("b", agent="staff", store=house.store, output=tmp_path / "b.age")
    assert len(
        {row["email"] for row in first + house.opened("staff", tmp_path / "b.age")}
    ) == 2 * len(first)
    with pytest.raises(dprevent.DpreventError, match="inside the store"):
        dprevent.publish(
            house.policy, store=house.store, report=house.store / "store.sqlite", force=True
        )


def test_what_is_done_to_columns(tmp_path):
    house = Distributor(tmp_path)
    levels = [
        {"name": "owner", "k": 1, "columns": {"email": "keep"}},
        {"name": "staff", "columns": {"Email": "encrypt", "channel": "mask:2"}},
        {"name": "partner", "columns": {"email": "pseudonymize", "channel": "mask", "zip": "hide"}},
        {
            "name": "public",
            "columns": dict.fromkeys(["zip", "age", "sex", "loan", "channel"], "hide"),
        },
    ]
    house.publish(levels, identifiers="email")
    assert {row["email"] for row in house.received("owner")} == {row["email"] for row in house.rows}
    staff = house.received("staff")
    assert {row["channel"] for row in staff} == {"***eb", "***ch"}
    assert len({len(row["email"]) for row in staff}) == 1
    back = tmp_path / "back.csv"
    dprevent.decrypt(tmp_path / "staff.csv", column="email", store=house.store, output=back)
    assert {(r["email"], r["job"]) for r in read_csv(back)} == {
        (r["email"], r["job"]) for r in house.rows
    }
    with pytest.raises(dprevent.DpreventError, match="'job' holds a value that this store did not"):
        dprevent.decrypt(back, column="job", store=house.store, output=tmp_path / "no.csv")

    one, two = house.received("one", "partner"), house.received("two", "partner")
    assert list(one[0]) == ["email", "age", "sex", "job", "channel", "loan"]
    assert {row["channel"] for row in one} == {"***"}
    assert len({row["email"] for row in one + two}) == 2 * len(house.rows)
    assert house.received("one") == one
    rest = [[tuple(row.values())[1:] for row in rows] for rows in (one, two)]
    assert rest[0] != rest[1]
    assert sorted(rest[0]) == sorted(rest[1])
    assert list(house.received("public")[0]) == ["job"]


def test_a_pseudonym_is_an_hmac():
    import hmac

    import pyarrow as pa

    from dprevent.engines.duck import DuckEngine
    from dprevent.privacy.keys import derive
    from dprevent.sharing.actions import Action
    from dprevent.sharing.ciphers import disguise
    from dprevent.tables.frames import FrameSource

    engine = DuckEngine(duckdb.connect())
    table = FrameSource(engine, pa.table({"Name": [" Zoë", "", None]}), None).table
    hidden = disguise(engine, table, {table.fields[0]: Action("pseudonymize")}, b"key")
    expected = hmac.digest(derive(b"key", "pseudonym", "name"), "zoë".encode(), "sha256").hex()
    assert engine.numbers("engines/relations.everything", relation=hidden.rows) == [
        (1, f"p{expected[:32]}"),
        (2, None),
        (3, None),
    ]


def test_the_example(tmp_path):
    run = shell([ROOT / "examples/releases/run.sh"], tmp_path)
    assert run.returncode == 0, run.stderr
    assert "Anonymizing alone leaves findings at staff, research, public" in " ".join(
        run.stdout.split()
    )
    assert run.stdout.count("granted") == 3
    assert "Information loss" in (tmp_path / "releases.html").read_text()
    assert len({row["application_id"] for row in read_csv(tmp_path / "staff_with_ids.csv")}) == 6000
