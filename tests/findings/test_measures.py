"""The measures that compare two groups, in the audit and in the repair."""

import math

import oracle
import pytest
from helpers import PROTECTED, TERMS, counted_rows, findings_of, random_rows, read_csv, write_csv
from scipy.stats import binomtest
from scipy.stats.contingency import relative_risk

import dprevent

ALPHAS = {"risk-ratio": "1.5", "risk-difference": "0.2", "selection-ratio": "0.75"}
ONE = {"adverse": "y=no", "protected": "g=a"}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("measure", ALPHAS)
def test_findings_and_repair_against_the_oracle(measure, seed, tmp_path):
    rows, alpha, support = random_rows(seed, size=200), ALPHAS[measure], [2, 6][seed % 2]
    source, output = write_csv(tmp_path / "t.csv", rows), tmp_path / "o.csv"
    terms = {
        **TERMS,
        "measure": measure,
        "alpha": alpha,
        "min_support": support,
        "all_findings": True,
    }
    expected = oracle.Counted(rows, PROTECTED).findings(alpha, support, measure=measure)
    found = findings_of(source, tmp_path, **terms)
    assert {key: float(row["value"]) for key, row in found.items()} == pytest.approx(
        {key: float(value) for key, value in expected.items()}
    )
    done = dprevent.clean(source, **terms, output=output, max_changes="100%")
    after = oracle.Counted(read_csv(output), PROTECTED)
    assert done.lower_bound <= done.changed
    assert after.findings(alpha, support, measure=measure) == {}
    for _, *rule in expected:
        assert not oracle.is_past(measure, after.value(*map(oracle.items_of, rule), measure), alpha)


@pytest.mark.parametrize(
    ("measure", "alpha", "found"),
    [("risk-ratio", 2, 1), ("risk-difference", 0.2, 1), ("selection-ratio", 0.75, 0)],
)
def test_exactly_at_alpha(measure, alpha, found, tmp_path):
    rows = counted_rows("g y", (40, "a", "no"), (60, "a", "yes"), (20, "c", "no"), (80, "c", "yes"))
    assert (
        dprevent.audit(
            write_csv(tmp_path / "t.csv", rows), **ONE, measure=measure, alpha=alpha
        ).direct
        == found
    )


def test_an_unbounded_ratio_is_null_in_json(tmp_path):
    rows = counted_rows("g y", (30, "a", "no"), (30, "a", "yes"), (60, "c", "yes"))
    result = dprevent.audit(write_csv(tmp_path / "t.csv", rows), **ONE, measure="risk-ratio")
    assert (result.direct, result.to_dict()["findings"][0]["value"]) == (1, None)


def test_the_reference_group(tmp_path):
    blocks = [
        (40, "a", "no"),
        (60, "a", "yes"),
        (50, "b", "no"),
        (50, "b", "yes"),
        (40, "w", "no"),
        (160, "w", "yes"),
    ]
    source = write_csv(tmp_path / "t.csv", counted_rows("g y", *blocks))
    terms = {"adverse": "y=no", "protected": "g", "reference": "g=w", "measure": "risk-ratio"}
    assert {group.group: group.value for group in dprevent.audit(source, **terms).groups} == {
        "g=a": 2,
        "g=b": 2.5,
    }
    done = dprevent.clean(source, **terms, dry_run=True, method="minimal")
    assert [group.adverse for group in done.after.groups] == [23, 23], "under 1.2 times 20%"
    done = dprevent.clean(source, **terms, dry_run=True, method="rule-protection")
    assert done.changed == 44, "84 of 200 is the first rate above 50% / 1.2"


def test_confidence_intervals(tmp_path):
    rows = counted_rows("g y", (56, "a", "no"), (14, "a", "yes"), (48, "c", "no"), (32, "c", "yes"))
    source = write_csv(tmp_path / "t.csv", rows)

    def interval(measure):
        (group,) = dprevent.audit(source, **ONE, measure=measure).groups
        assert group.low < group.value < group.high
        return group.low, group.high

    ratio = tuple(relative_risk(56, 70, 48, 80).confidence_interval())
    assert interval("risk-ratio") == pytest.approx(ratio)
    assert interval("selection-ratio") == pytest.approx(
        tuple(relative_risk(14, 70, 32, 80).confidence_interval())
    )
    assert interval("elift") == pytest.approx([150 * r / (70 * r + 80) for r in ratio])

    def wilson(successes, trials):
        return binomtest(successes, trials).proportion_ci(method="wilson")

    (low, high), (other_low, other_high) = wilson(56, 70), wilson(48, 80)
    newcombe = (
        0.2 - math.hypot(0.8 - low, other_high - 0.6),
        0.2 + math.hypot(high - 0.8, 0.6 - other_low),
    )
    assert interval("risk-difference") == pytest.approx(newcombe)


def test_simpsons_paradox(data, tmp_path):
    terms = {
        "adverse": "Admit=Rejected",
        "protected": "Gender=Female",
        "weight": "Freq",
        "measure": "risk-ratio",
    }
    assert list(findings_of(data / "UCBAdmissions.csv", tmp_path, **terms)) == [
        ("direct", "Gender=Female", "", "")
    ]


def test_adult_passes_the_four_fifths_rule_afterwards(data, tmp_path):
    terms = {"adverse": "income=low", "protected": "sex=Female", "measure": "selection-ratio"}
    dprevent.clean(data / "adult_discrete.csv", **terms, output=tmp_path / "o.csv")
    assert dprevent.audit(tmp_path / "o.csv", **terms).exit_code == 0
    rows = read_csv(tmp_path / "o.csv")
    women, men = (
        [r["income"] == "high" for r in rows if r["sex"] == sex] for sex in ("Female", "Male")
    )
    assert sum(women) / len(women) >= 0.8 * sum(men) / len(men)
