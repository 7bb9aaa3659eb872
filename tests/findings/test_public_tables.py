"""Real tables, read as they are. pandas counts the same rows independently."""

import gzip

import pandas as pd
import pytest

import dprevent

ADULT = "age,workclass,fnlwgt,education,years,marital,occupation,relationship,race,sex,gain,loss,hours,country,income"
GERMAN = ",".join([*(f"a{n}" for n in range(1, 21)), "class"])
TABLES = {
    "adult.data": ("income=<=50K", "sex=Female", {"names": ADULT}, {"skipinitialspace": True}),
    "adult.test": (
        "income=<=50K.",
        "sex=Female",
        {"names": ADULT},
        {"skipinitialspace": True, "skiprows": 1},
    ),
    "adult_privacy.csv": ("income=<=50K", "race=Black", {}, {}),
    "german.data": ("class=2", "a9=A92", {"names": GERMAN}, {"sep": " "}),
    "bank-additional-full.csv.gz": ("y=no", "default=unknown", {}, {"sep": ";"}),
    "default of credit card clients.csv": (
        "default payment next month=1",
        "SEX=1",
        {},
        {"skiprows": 1},
    ),
    "diabetic_data.csv.gz": ("readmitted=<30", "race=AfricanAmerican", {"change_to": "NO"}, {}),
    "hmda_2024_sample.csv": ("action_taken=3", "derived_sex=Female", {"change_to": 1}, {}),
    "MplsStops.csv.gz": ("personSearch=YES", "race=Black", {}, {}),
}


@pytest.mark.parametrize("name", TABLES)
def test_counts_and_round_trip(name, data, tmp_path):
    adverse, protected, options, reading = TABLES[name]
    names = options["names"].split(",") if "names" in options else None
    frame = pd.read_csv(data / name, dtype=str, names=names, **reading)
    (decision, bad), (column, value) = adverse.split("=", 1), protected.split("=")
    frame = frame.dropna(subset=decision)
    group = frame[frame[column] == value]

    output, log = tmp_path / name, tmp_path / "log.csv"
    terms = {
        "adverse": adverse,
        "protected": protected,
        "alpha": 1.05,
        "all_findings": True,
        "max_context": 1,
    }
    done = dprevent.clean(
        data / name, **terms, **options, output=output, changes=log, max_changes="100%"
    )
    assert done.before.rows == len(frame)
    assert (done.before.groups[0].rows, done.before.groups[0].adverse) == (
        len(group),
        sum(group[decision] == bad),
    )
    assert dprevent.undo(output, changes=log).restored == done.changed > 0
    unzip = gzip.decompress if name.endswith(".gz") else bytes
    assert unzip(output.read_bytes()) == unzip((data / name).read_bytes())


def test_adults_two_files_joined(data, tmp_path):
    joined = tmp_path / "adult.csv"
    test = (data / "adult.test").read_bytes().partition(b"\n")[2]
    joined.write_bytes((data / "adult.data").read_bytes() + test)
    terms = {"names": ADULT, "protected": "sex=Female", "max_context": 0}
    with pytest.raises(dprevent.DpreventError, match="spelled almost alike"):
        dprevent.audit(joined, adverse="income=<=50K", **terms)
    assert (
        dprevent.audit(joined, adverse=["income=<=50K", "income=<=50K."], **terms).adverse == 37_155
    )


def test_rows_that_are_no_number_are_left_out_and_reported(data):
    frame = pd.read_csv(data / "national2019.csv", dtype=str)
    markers = sum(frame["PINCP"] == "N")
    terms = {
        "adverse": "PINCP<=50000",
        "protected": "RAC1P",
        "survey_weight": "PWGTP",
        "max_context": 1,
    }
    found = dprevent.audit(data / "national2019.csv", **terms)
    assert found.rows == len(frame) - markers
    assert f"Left out {markers:,} rows where 'PINCP' is empty or 'N'." in found.notes


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("german.data", {"adverse": "class=2", "protected": "a9=A92", "names": GERMAN}),
        ("student-mat.csv", {"adverse": "G3<10", "protected": "sex=F"}),
    ],
)
def test_many_rules_past_alpha_and_none_beyond_chance(name, options, data):
    found = dprevent.audit(data / name, **options)
    assert found.direct + found.indirect == 0
    assert found.not_significant > 100


def test_a_frequency_table(data):
    terms = {"adverse": "Admit=Rejected", "protected": "Gender=Female", "weight": "Freq"}
    found = dprevent.audit(data / "UCBAdmissions.csv", **terms)
    assert (found.rows, found.groups[0].adverse, found.settings["context"]) == (
        4526,
        1278,
        ["Dept"],
    )


@pytest.mark.parametrize("all_findings", [False, True])
def test_bare_groups_never_approve_every_denied_loan(all_findings, data, tmp_path):
    terms = {
        "adverse": "action_taken=3",
        "protected": ["derived_race", "derived_sex"],
        "change_to": 1,
    }
    done = dprevent.clean(
        data / "hmda_2024_sample.csv", **terms, all_findings=all_findings, output=tmp_path / "o.csv"
    )
    assert done.changed <= done.before.adverse / 2 or not (tmp_path / "o.csv").exists()
    assert "interest_rate" in [
        column.column for column in done.before.columns if column.role == "outcome"
    ]
