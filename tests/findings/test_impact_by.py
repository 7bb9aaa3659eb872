"""`--by`: a verdict for each stratum, and one pooled over them."""

import datetime
from collections import Counter

import pytest
from helpers import counted_rows, write_csv

import dprevent
from dprevent.findings.audit import run_audit
from dprevent.findings.impact.strata import resolve_strata
from dprevent.model.settings import Settings
from dprevent.tables.session import session
from dprevent.terms.decision import resolve_decision
from dprevent.terms.resolve import resolve_terms

WOMEN = {"adverse": "y=no", "protected": "g=F"}
DAYS = [datetime.date(2020, 12, 20) + datetime.timedelta(days=3 * n) for n in range(30)]
DAYS += [datetime.date(1900, 2, 28), datetime.date(2024, 2, 29), datetime.date(2024, 12, 30)]
PERIODS = {
    "day": str,
    "week": lambda day: f"{day:%G-W%V}",
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month + 2) // 3}",
    "year": lambda day: str(day.year),
}


def write(folder, counts, by="job"):
    """From the selected rows and all the rows of the women and of the men, by stratum."""
    blocks = [
        block
        for job, sides in counts.items()
        for g, (selected, rows) in zip("FM", sides, strict=True)
        for block in ((selected, job, g, "yes"), (rows - selected, job, g, "no"))
    ]
    return write_csv(folder / "t.csv", counted_rows(f"{by} g y", *blocks))


def test_worse_in_every_job_and_better_overall(tmp_path):
    jobs = {f"easy{n}": ((18, 30), (8, 10)) for n in range(10)}
    path = write(tmp_path, jobs | {f"hard{n}": ((1, 10), (10, 30)) for n in range(10)})
    result = dprevent.audit(path, **WOMEN, by="job", save_config=tmp_path / "terms.toml")
    (women,) = result.groups
    assert (women.impact_ratio, women.fails_four_fifths, result.direct) == (1, False, 0)
    pooled = women.pooled
    assert (round(1 / pooled.odds_ratio, 3), round(pooled.z**2, 2)) == (0.301, 32.17)
    assert (pooled.shortfall, pooled.fails_four_fifths) == (pytest.approx(32.5), True)
    assert (result.exit_code, {stratum.verdict for stratum in result.by}) == (
        1,
        {"no findings", "inconclusive"},
    )
    frame = result.to_frame("impact")
    assert Counter(frame.scope) == {"overall": 2, "pooled": 1, "stratum": 40}
    assert dprevent.audit(path, config=tmp_path / "terms.toml").by == result.by
    assert dprevent.clean(path, config=tmp_path / "terms.toml", dry_run=True).before.by == ()
    other = dprevent.audit(path, **WOMEN, by="job", measure="elift", alpha=3)
    assert other.exit_code != 1 and "no part of the verdict" in other.notes[-1]


def test_one_site_fails(tmp_path):
    sites = {"A": ((42, 60), (60, 60)), "B": ((370, 400), (355, 400)), "": ((1, 2), (1, 2))}
    result = dprevent.audit(write(tmp_path, sites), **WOMEN, by="job")
    by = result.to_dict()["by"]
    assert [(stratum["value"], stratum["verdict"]) for stratum in by] == [
        ("A", "findings"),
        ("B", "no findings"),
        (None, "inconclusive"),
    ]
    assert (by[0]["groups"][0]["impact_ratio"], result.exit_code) == (0.7, 1)
    (women,) = result.groups
    spent = women.level + women.pooled.level + sum(s.groups[0].level for s in result.by)
    assert spent == pytest.approx(0.025)


def test_ricci_by_position(data):
    terms = {"adverse": "Combine<70", "protected": "Race", "context": "Position"}
    result = dprevent.audit(data / "ricci.csv", **terms, by="Position")
    pooled = [group.pooled for group in result.groups[:2]]
    rounded = [(round(1 / own.odds_ratio, 4), round(own.p, 4)) for own in pooled]
    assert (rounded, result.exit_code) == ([(0.3339, 0.0207), (0.2303, 0.0051)], 1)


def test_a_stratum_in_doubt_gets_a_note(tmp_path):
    sites = {"A": ((10, 40), (21, 40)), "B": ((210, 400), (200, 400))}
    result = dprevent.audit(write(tmp_path, sites), **WOMEN, by="job")
    assert (result.exit_code, result.by[0].verdict) == (0, "inconclusive")
    assert "g=F (in A)" in result.notes[-1]


@pytest.mark.parametrize("period", PERIODS)
def test_periods(tmp_path, period):
    path = write(tmp_path, {f"{day:%d/%m/%Y}": ((1, 2), (1, 2)) for day in DAYS}, by="at:utc")
    result = dprevent.audit(path, **WOMEN, by=f"at:utc:{period}")
    expected = Counter(map(PERIODS[period], sorted(DAYS) * 2))
    assert [(s.value, s.groups[0].rows) for s in result.by] == list(expected.items())


def test_spellings_and_numbers(tmp_path):
    even = ((1, 2), (1, 2))
    path = write(tmp_path, dict.fromkeys(["10", "9", "9.0", "Other", " other"], even))
    found = dprevent.audit(path, **WOMEN, by="job", ignore="job").by
    assert [s.groups[0].rows for s in found] == [4, 2, 4]
    assert [s.value.lower() for s in found] == ["9", "10", "other"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "job"}, "more than 1,000 values"),
        ({"by": "job:month"}, "holds no dates"),
        ({"by": "job:decade"}, "'decade' is no period"),
        ({"by": "site:month"}, "no column 'site'"),
        ({"by": "y"}, "is the decision"),
        ({"by": "job", "sql": "audit.sql"}, "cannot go together"),
    ],
)
def test_refusals(tmp_path, options, message):
    path = write(tmp_path, {f"j{n}": ((1, 1), (0, 1)) for n in range(1001)})
    with pytest.raises(dprevent.DpreventError, match=message):
        dprevent.audit(path, **WOMEN, **options)


def test_the_rows_of_one_stratum(tmp_path):
    path = write(tmp_path, {"it's": ((1, 2), (1, 3)), "B": ((4, 6), (1, 2)), "": ((1, 2), (0, 1))})
    settings = Settings.parse(WOMEN)
    with session({}) as run:
        engine, table = run.engine, run.open(path, settings.wanted, None).flat
        terms = resolve_terms(engine, table, settings, resolve_decision(engine, table, settings))
        terms, strata = resolve_strata(engine, table, terms, "job")
        rows = run_audit(engine, table, terms).rows
        sizes = {v: engine.count(strata.rows_of(engine, rows, v)) for v in strata.values.values()}
    assert sizes == {"B": 8, "it's": 5, None: 3}
