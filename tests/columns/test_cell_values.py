"""Markers for "unknown", bands, codes and dates that are written in part."""

import random
from collections import defaultdict

import duckdb
import pytest
from helpers import counted_rows, findings_of, read_csv, write_csv

import dprevent
from dprevent.columns.centuries import first_year
from dprevent.columns.markers import far_codes
from dprevent.errors import OptionError, TableError
from dprevent.model.bands import find_bands

BANDS = ["<25", "25-34", "35-44", "45-54", "55-64", "65-74", ">74"]


def table(folder, size=840, **columns):
    """Each column goes round its values. Of each value's rows, a third are adverse."""
    rng = random.Random(1)
    rows = [
        {"sex": rng.choice("FM"), "y": "no" if n < size / 3 else "yes"}
        | {name: values[n % len(values)] for name, values in columns.items()}
        for n in range(size)
    ]
    return write_csv(folder / "table.csv", rows)


def sizes(source, protected, adverse="y=no", **options):
    result = dprevent.audit(source, adverse=adverse, protected=protected, **options)
    return {group.group: group.rows for group in result.groups}


def reading(source, name, **options):
    result = dprevent.audit(source, **{"adverse": "y=no", "protected": "sex=F", **options})
    return next(column for column in result.columns if column.column == name)


@pytest.mark.parametrize(
    ("rest", "codes"),
    [
        (range(18, 91), [8888]),
        (range(18, 91), [999, 998, -9, -8]),
        (range(18, 91), [-1]),
        (range(1, 6), [77, 88, 99]),
        (range(28), [999]),
        (range(-50, 50), [-999, 9999]),
        (range(0, 250_000, 700), [-666666666, -999999999, 9999999]),
        (range(0, 250_000, 700), [-9]),
        (range(1940, 2020), [9999]),
        ([0, 1], [-9, 99]),
        ([0, 114, 15024, 25236, 27828, 34095, 41310, 99999], []),
        ([*range(18, 91), 99], []),
        ([*range(1, 50), 5000], []),
        (range(-9, 10), []),
        ([-2, -1, 0, 2, 3, 8], []),
        ([-1, 1], []),
        ([-5, 0, 5, 10], []),
        ([199, 499, 999], []),
    ],
)
def test_which_numbers_are_codes(rest, codes):
    assert far_codes(dict.fromkeys([*rest, *codes], 10)) == set(codes)


def test_a_code_meets_no_comparison_and_is_in_no_group_or_bin(tmp_path):
    path = table(tmp_path, age=[*range(32, 72), 8888, -9])
    assert sizes(path, "age>=62") == {"age>=62": 200}
    assert sizes(path, "age<42") == {"age<42": 200}
    assert sizes(path, "age!=32") == {"age!=32": 780}
    assert list(sizes(path, "age").values()) == [200] * 4
    assert sizes(path, ["age>=62", "age=8888"]) == {"age=8888": 20, "age>=62": 200}
    assert sizes(path, "age>=62", not_missing="age=8888") == {"age>=62": 220}
    assert sizes(path, "age>=62", missing="age=71") == {"age>=62": 180}
    age = reading(path, "age")
    assert (age.markers, age.missing, age.cuts) == (("-9", "8888"), 40, ("42", "52", "62"))


def test_words_are_markers_only_where_they_matter(tmp_path):
    path = table(tmp_path, region=["EU", "AS", "NA", " n/a"])
    assert sizes(path, "region!=EU") == {"region!=EU": 210}
    assert sizes(path, "region=NA") == {"region=NA": 210}
    assert len(sizes(path, "region")) == 2
    assert len(sizes(path, "region", not_missing="region=na")) == 3
    assert sizes(path, "region!=EU", not_missing="region=NA") == {"region!=EU": 420}
    assert len(sizes(path, "region", missing="region=AS")) == 1
    assert reading(path, "region").markers == ()
    for wrong in ("place=NA", "region"):
        with pytest.raises(OptionError, match="missing"):
            sizes(path, "region", missing=wrong)


def test_a_marked_decision_is_left_out_and_never_changed(tmp_path):
    blocks = [(60, "F", "no"), (40, "F", "yes"), (30, "F", "NA"), (20, "M", "no"), (80, "M", "yes")]
    path = write_csv(tmp_path / "in.csv", counted_rows("sex y", *blocks))
    result = dprevent.audit(path, adverse="y=no", protected="sex=F")
    assert (result.rows, result.groups[0].adverse_rate) == (200, 0.6)
    assert "Left out 30 rows where 'y' is empty or 'NA'." in result.notes
    dprevent.clean(path, adverse="y=no", protected="sex=F", output=tmp_path / "out.csv")
    assert sum(row["y"] == "NA" for row in read_csv(tmp_path / "out.csv")) == 30


def test_a_minus_beside_a_plus_is_a_decision(tmp_path):
    assert dprevent.audit(table(tmp_path, y="+-"), adverse="y=+", protected="sex=F").rows == 840


def test_saved_terms_keep_a_marker_that_another_table_would_not_show(tmp_path):
    config = tmp_path / "terms.toml"
    sizes(table(tmp_path, age=[*range(32, 72), 999, 999]), "age>=62", save_config=config)
    other = table(tmp_path, age=[20, 700, 999])
    assert dprevent.audit(other, config=config).groups[0].rows == 280


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        ("65-74", 65, 74),
        ("65 to 74 years", 65, 74),
        ("17..25", 17, 25),
        ("-5..-1", -5, -1),
        ("[70-80)", 70, 79),
        ("(10, 20]", 11, 20),
        ("20-<30", 20, 29),
        ("50%-60%", 50, 60),
        ("$10,000 - $14,999", 10_000, 14_999),
        ("25-50k", 25_000, 50_000),
        ("under 25", float("-inf"), 24),
        (">74", 75, float("inf")),
        ("75+", 75, float("inf")),
        ("85 years and over", 85, float("inf")),
    ],
)
def test_the_ends_of_a_band(text, low, high):
    (band,) = find_bands({text: (text,)}, whole=True, decimal_comma=False)
    assert (band.low, band.high) == (low, high)


@pytest.mark.parametrize(
    "values", [["555-1234", "555-9900"], ["02139-4307"], ["617-555-1234"], ["01-05", "12-03"]]
)
def test_what_is_no_band(values, tmp_path):
    with pytest.raises(OptionError, match="holds no numbers"):
        sizes(table(tmp_path, x=values), "x>=0")


def test_a_comparison_takes_whole_bands(tmp_path):
    path = table(tmp_path, age=[*BANDS, "8888"])
    for condition, bands in {"age>=65": 2, "age>64": 2, "age>=75": 1, "age<=24": 1}.items():
        assert sizes(path, condition) == {condition: 105 * bands}
    assert sizes(path, "age", bins="age=35,65") == {
        "age<35": 210,
        "age>=35 & age<65": 315,
        "age>=65": 210,
    }
    assert set(sizes(path, "age", reference="age<65")) == {"age=65-74", "age=>74"}
    assert dprevent.audit(path, adverse="y=no", protected="sex=F", exclude="age<35").rows == 630
    by_age = dprevent.audit(path, adverse="age<35", protected="sex=F")
    assert (by_age.rows, by_age.adverse) == (735, 210)


@pytest.mark.parametrize("option", ["protected", "adverse", "exclude", "reference", "bins"])
def test_cutting_a_band_is_an_error(option, tmp_path):
    options = {"adverse": "y=no", "protected": "sex=F"}
    options[option] = "age=62" if option == "bins" else "age>=62"
    with pytest.raises(OptionError, match=f"^{option}.* cuts the band '55-64'"):
        dprevent.audit(table(tmp_path, age=BANDS), **options)


def test_bands_among_numbers(tmp_path):
    ratios = ["<20%", "20%-<30%", "30%-<36%", *range(36, 50), "50%-60%", ">60%", "Exempt"]
    path = table(tmp_path, dti=ratios)
    assert sizes(path, "dti>43") == {"dti>43": 8 * 42}
    assert sizes(path, "dti<30") == {"dti<30": 2 * 42}
    assert sum(sizes(path, "dti").values()) == 840
    assert reading(path, "dti").cuts == ("20", "30", "36", "40", "43", "47", "50")


def applicants():
    rng = random.Random(2)
    for _ in range(600):
        band, years = rng.choice([*BANDS, "8888", "NA"]), rng.choice([*range(20), 999, 999, -9])
        risk = 0.8 if band in BANDS[-2:] else 0.25
        born = f"0{rng.randint(1, 9)}/2{rng.randint(1, 8)}/{rng.randint(30, 95)}"
        month = f"{rng.choice(['Jan', 'Nov'])}-{rng.randint(1995, 2010)}"
        yield (
            band,
            years,
            born,
            month,
            rng.choice(["no" if rng.random() < risk else "yes"] * 9 + ["?"]),
        )


def test_every_engine_and_the_exported_audit(warehouse, tmp_path):
    rows = list(applicants())
    kinds = "age varchar, years integer, dob varchar, issued varchar, y varchar"
    name, query = warehouse.make("people", kinds, rows), tmp_path / "audit.sql"
    terms = {"adverse": "y=no", "protected": ["age>=65", "years>=10", "dob<1965-01-01"]}
    terms |= {"min_support": 5, "all_findings": True, "con": warehouse.con}
    result = dprevent.audit(name, **terms)
    decided = [row for row in rows if row[-1] != "?"]
    assert {group.group: group.rows for group in result.groups if group.named} == {
        "age>=65": sum(row[0] in BANDS[-2:] for row in decided),
        "years>=10": sum(10 <= row[1] < 20 for row in decided),
        "dob<1965-01-01": sum(row[2][-2:] < "65" for row in decided),
    }
    assert [c.markers for c in result.columns] == [("NA", "8888"), ("-9", "999"), (), (), ("?",)]
    assert result.columns[3].kind == "date"
    if warehouse.dialect == "spark":  # which takes minutes to plan a query with seven groups
        terms |= {"protected": "age>=65", "context": "years"}
    result = dprevent.audit(name, sql=query, **terms)
    assert len(warehouse.raw(query.read_text())) == result.direct + result.indirect > 0


def test_markers_in_anonymize_on_every_engine(warehouse):
    rng = random.Random(3)
    rows = [
        (
            rng.choice([*range(20, 60), 8888]),
            rng.choice(["flu", "gout", "NA", "?"]),
            rng.choice([1, 2, 3, -9]),
        )
        for _ in range(200)
    ]
    name = warehouse.make("people", "age integer, dx varchar, stage integer", rows)
    terms = {"quasi": "age", "sensitive": ["dx", "stage"], "l": 2, "con": warehouse.con}
    result = dprevent.anonymize(name, output=f"{name}_safe", **terms)
    classes = defaultdict(set)
    for age, dx, stage in warehouse.rows(f"{name}_safe"):
        classes[age] |= {dx, stage}
    assert len(classes) > 5
    assert all({"flu", "gout"} <= held and len(held & {1, 2, 3}) > 1 for held in classes.values())
    assert not any("..8888" in age for age in classes)
    assert "'8888' in 'age'; '?', 'NA' in 'dx'; '-9' in 'stage'" in result.notes[0]


def test_risk_counts_no_marker_as_diversity(tmp_path):
    path = table(tmp_path, town="a", dx=["flu", "NA"])
    assert dprevent.risk(path, quasi="town", sensitive="dx").l == 1
    assert dprevent.risk(path, quasi="town", sensitive="dx", not_missing="dx=NA").l == 2


def test_the_reports_predicates_select_the_same_rows(tmp_path, monkeypatch):
    from dprevent.findings import evidence

    names = ("age", "years", "dob", "issued", "y")
    path = write_csv(tmp_path / "in.csv", [dict(zip(names, r, strict=True)) for r in applicants()])
    made, make = [], evidence.finding_table
    monkeypatch.setattr(evidence, "finding_table", lambda a: made.append(make(a)) or made[0])
    protected = ["age>=65", "years!=3", "dob<1965-01-01"]
    found = sizes(path, protected, report=tmp_path / "report.html")
    rows = duckdb.read_csv(str(path), all_varchar=True).filter(made[0].counted)
    assert {label: len(rows.filter(test)) for label, test in made[0].groups} == found


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("OCCP", range(1010, 9000, 410), "code"),
        ("x", range(1010, 9000, 410), "code"),
        ("branch", range(1, 21), "code"),
        ("x", range(20, 60), "number"),
        ("x", range(1000, 9000, 250), "number"),
        ("x", range(660, 850, 5), "number"),
        ("x", [100 * year + month for year in (2019, 2023) for month in range(1, 13)], "number"),
        ("tract_population", range(1010, 9000, 410), "number"),
        ("years_in_job", range(1, 21), "number"),
    ],
)
def test_codes_and_quantities(name, values, kind, tmp_path):
    column = reading(table(tmp_path, **{name: values}), name)
    assert (column.kind, bool(column.cuts)) == (kind, kind == "number")


def test_a_finding_in_one_code(tmp_path):
    blocks = []
    for code in range(1010, 9000, 410):
        women = 80 if code == 3880 else 50
        blocks += [(women, code, "F", "no"), (100 - women, code, "F", "yes")]
        blocks += [(100 - women, code, "M", "no"), (women, code, "M", "yes")]
    path = write_csv(tmp_path / "in.csv", counted_rows("OCCP sex y", *blocks))
    found = findings_of(path, tmp_path, adverse="y=no", protected="sex=F")
    assert float(found["direct", "sex=F", "OCCP=3880", ""]["value"]) == pytest.approx(1.6)


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("dob", [*range(1930, 1940), *range(1960, 1996)]),
        ("x", [*range(1930, 1940), *range(1960, 1996)]),
        ("birth_date", range(1920, 2006)),
        ("birth_date", range(1931, 1939)),
        ("birth_date", range(2005, 2020)),
        ("issued", range(1995, 2025)),
        ("expires", range(2024, 2036)),
    ],
)
def test_centuries(name, years):
    start = first_year(name, [year % 100 for year in years], compared=True)
    assert start <= min(years) <= max(years) < start + 100


def test_an_unclear_century_is_an_error():
    with pytest.raises(TableError, match="1920 or in 2020"):
        first_year("due", range(20, 55), compared=True)


@pytest.mark.parametrize("form", ["Nov-{}", "{}-11", "11/{}", "November {}"])
def test_months(form, tmp_path):
    path = table(tmp_path, issued=[form.format(year) for year in range(1990, 2010)])
    assert sizes(path, "issued<1995-11") == {"issued<1995-11-01": 5 * 42}
    with pytest.raises(OptionError, match="cuts the month 1995-11"):
        sizes(path, "issued<1995-11-15")
    dprevent.anonymize(path, quasi="issued", k=400, output=tmp_path / "out.csv")
    published = {row["issued"] for row in read_csv(tmp_path / "out.csv")}
    assert published == {"1990-11-01..1999-11-01", "2000-11-01..2009-11-01"}


def test_a_month_with_two_digits(tmp_path):
    path = table(tmp_path, issued=["Dec-04", "Oct-15"])
    assert reading(path, "issued").kind == "category"
    with pytest.raises(TableError, match="with its year or with its day"):
        sizes(path, "issued<2010-01-01")
    path = table(tmp_path, issued=["Dec-04", "Oct-15", "May-98"])
    assert sizes(path, "issued<2010-01-01") == {"issued<2010-01-01": 560}


@pytest.mark.parametrize(("blanks", "role"), [(40, "context"), (2000, "outcome")])
def test_a_few_blanks_make_no_outcome(blanks, role, tmp_path):
    blocks = [(200, sex, dept, y) for sex in "FM" for dept in "ab" for y in ("no", "yes")]
    rows = counted_rows("sex dept y", *blocks, (blanks, "F", "", "yes"))
    assert reading(write_csv(tmp_path / "in.csv", rows), "dept").role == role


def test_a_policy_names_markers(tmp_path):
    table(tmp_path, age=range(20, 61), dx=["flu", "gout", "none given"], unused=[1, 2])
    policy = tmp_path / "policy.toml"
    policy.write_text(
        '[tables.people]\nsource = "table.csv"\nquasi = ["age"]\nsensitive = ["dx"]\n'
        'missing = ["dx=none given", "unused=2"]\nnot_missing = ["dx=NA"]\n'
        '[[levels]]\nname = "public"\nl = 2\n'
    )
    result = dprevent.publish(policy, store=tmp_path / "store")
    assert result.releases[0].l == 2
    assert any("'none given' in 'dx'" in note for note in result.notes)
