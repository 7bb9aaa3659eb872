"""The impact table, and the part of the verdict that rests on it."""

import subprocess
import sys
import tomllib

import pyarrow.parquet as pq
import pytest
from helpers import counted_rows, read_csv, write_csv
from scipy import stats

import dprevent

HIRED_HALF = [(75, "F", "yes"), (425, "F", "no"), (150, "M", "yes"), (350, "M", "no")]
RICCI = {"B": (9, 27), "H": (6, 23), "W": (41, 68)}
WOMEN = {"adverse": "y=no", "protected": "g=F"}


@pytest.fixture
def table(tmp_path):
    """From each value's selected rows and all its rows. A tuple is the values of g and h."""

    def make(counts, name="t.csv"):
        blocks = []
        for values, (selected, rows) in counts.items():
            g, h = values if isinstance(values, tuple) else (values, "x")
            blocks += [(selected, g, h, "yes"), (rows - selected, g, h, "no")]
        return write_csv(tmp_path / name, counted_rows("g h y", *blocks))

    return make


@pytest.fixture
def hired_half(tmp_path):
    return write_csv(tmp_path / "half.csv", counted_rows("g y", *HIRED_HALF))


def lines(result):
    return {line.group: line for line in result.impact}


def figures(line):
    return (
        round(line.impact_ratio, 4),
        round(line.z, 3),
        round(line.p, 4),
        round(line.shortfall, 2),
    )


def test_a_group_hired_at_half_the_rate_fails(hired_half):
    result = dprevent.audit(hired_half, **WOMEN)
    assert (result.direct, result.verdict, result.exit_code) == (0, "findings", 1)
    (women,) = result.to_dict()["groups"]
    assert (women["compared_with"], women["fails_four_fifths"]) == ("g=M", True)
    assert figures(result.groups[0]) == (0.5, -5.68, 0, 37.5)


def test_ricci(table):
    result = dprevent.audit(table(RICCI), adverse="y=no", protected="g")
    black, hispanic, white = result.groups
    assert figures(black) == (0.5528, -2.374, 0.0230, 5.21)
    assert figures(hispanic) == (0.4327, -2.838, 0.0072, 5.88)
    assert (white.compared_with, white.impact_ratio) == ("g=W", 1)
    assert [group.four_fifths for group in result.groups] == ["doubtful", "fail", "pass"]
    assert (hispanic.level, result.exit_code) == (pytest.approx(0.025 / 3), 1)
    assert black.inconclusive is None and "'g=B'" in result.notes[-1]


def test_a_named_group_in_doubt_is_inconclusive(table):
    path, terms = table(RICCI), {"adverse": "y=no", "protected": "g=B"}
    result = dprevent.audit(path, **terms)
    assert (result.exit_code, result.groups[0].level, result.notes) == (3, 0.0125, ())
    assert "0.55 of the rate of g=W, with p = 0.023" in result.groups[0].inconclusive
    assert dprevent.compare(path, path, **terms).exit_code == 3
    assert dprevent.clean(path, **terms, method="minimal", dry_run=True).exit_code == 0


def test_berkeley_as_a_frequency_table(tmp_path):
    counts = [("F", "yes", 557), ("F", "no", 1278), ("M", "yes", 1198), ("M", "no", 1493)]
    path = write_csv(tmp_path / "t.csv", counted_rows("g y n", *((1, *row) for row in counts)))
    (women,) = dprevent.audit(path, **WOMEN, weight="n").groups
    assert (round(women.impact_ratio, 4), women.fails_four_fifths) == (0.6818, True)
    assert women.p == pytest.approx(stats.fisher_exact([[557, 1278], [1198, 1493]]).pvalue, 1e-6, 0)


def test_survey_weights_move_rates_but_add_no_evidence(tmp_path):
    blocks = [(20, "F", "yes", 100), (20, "F", "no", 300), (30, "M", "yes", 7), (30, "M", "no", 7)]
    path = write_csv(tmp_path / "t.csv", counted_rows("g y w", *blocks))
    (women,) = dprevent.audit(path, **WOMEN, survey_weight="w").groups
    assert (women.rows, women.impact_ratio) == (40, 0.5)
    assert women.p == pytest.approx(stats.fisher_exact([[8, 24], [30, 30]]).pvalue)  # 32 by Kish


@pytest.mark.parametrize("protected", ["g", "g=Black"])
def test_the_highest_value_is_compared_with_even_if_it_is_not_protected(table, protected):
    path = table({"Asian": (120, 200), "Black": (168, 400), "White": (450, 1000)})
    result = dprevent.audit(path, adverse="y=no", protected=protected)
    ratios = {name: line.impact_ratio for name, line in lines(result).items()}
    assert ratios == {"g=Asian": 1, "g=Black": 0.7, "g=White": 0.75}
    assert result.exit_code == 1


def test_only_protected_groups_fail(table):
    result = dprevent.audit(table({"F": (150, 500), "M": (75, 500)}), **WOMEN)
    assert (lines(result)["g=M"].four_fifths, result.exit_code) == ("not protected", 0)


def test_exactly_four_fifths_passes(table):
    for selected, outcome in ((2400, "pass"), (2399, "fail")):
        result = dprevent.audit(table({"F": (selected, 7000), "M": (3000, 7000)}), **WOMEN)
        assert result.groups[0].four_fifths == outcome


def test_small_and_unknown_categories_are_listed_but_not_compared_with(table):
    counts = {"a": (500, 1000), "b": (480, 1000), "top": (30, 30), "low": (0, 30)}
    path = table(counts | {"": (90, 100), "N/A": (100, 100)})
    found = lines(dprevent.audit(path, adverse="y=no", protected="g"))
    unknown = found.pop("g: unknown")
    assert (unknown.role, unknown.rows, unknown.compared_with) == ("unknown", 200, None)
    assert {line.compared_with for line in found.values()} == {"g=a"}
    assert [name for name, line in found.items() if line.small] == ["g=low", "g=top"]
    assert [name for name, line in found.items() if line.fails_four_fifths] == ["g=low"]


def test_a_reference_overrides_the_highest(table):
    path = table({"B": (60, 100), "A": (95, 100), "W": (70, 100)})
    found = lines(dprevent.audit(path, adverse="y=no", protected="g=B", reference="g=W"))
    assert {name: (line.role, line.compared_with) for name, line in found.items()} == {
        "g=B": ("protected", "g=W"),
        "g=A": ("other", "g=W"),
        "g=W": ("reference", "g=W"),
    }
    assert found["g=B"].impact_ratio == 6 / 7


@pytest.mark.parametrize(("protected", "rest"), [("g>=60", "not (g>=60)"), ("g!=20", "g=20")])
def test_a_range_is_compared_with_the_known_rest(table, protected, rest):
    path = table({20: (90, 100), 40: (50, 100), 60: (35, 100), "": (0, 50)})
    (group,) = dprevent.audit(path, adverse="y=no", protected=protected).groups
    assert group.compared_with == rest
    assert group.impact_ratio == pytest.approx(0.5 if protected == "g>=60" else 0.425 / 0.9)


def test_the_bins_of_a_bare_column_are_its_values(table):
    path = table({20: (90, 100), 40: (50, 100), 60: (35, 100)})
    result = dprevent.audit(path, adverse="y=no", protected="g", bins="g=30,50")
    assert {line.compared_with for line in result.impact} == {"g<30"}


def test_combinations_are_compared_among_combinations(table):
    counts = {("F", "a"): (30, 100), ("F", "b"): (70, 100), ("M", "a"): (65, 100)}
    path, terms = table(counts | {("M", "b"): (35, 100)}), {"protected": ["g=F", "h=a"]}
    women, _, both = dprevent.audit(path, adverse="y=no", **terms).groups
    assert (both.compared_with, both.impact_ratio) == ("g=F & h=b", 3 / 7)
    assert (women.level, both.level) == pytest.approx((0.0225 / 2, 0.0025 / 3))
    both = dprevent.audit(path, adverse="y=no", **terms, reference="g=M").groups[-1]
    assert both.compared_with == "g=M & h=a"


def test_a_column_of_many_rare_values(table):
    path = table({"F": (5, 50)} | {f"v{n}": (10, 20) for n in range(150)})
    result = dprevent.audit(path, **WOMEN)
    assert (result.groups[0].compared_with, result.groups[0].impact_ratio) == ("the others", 0.2)
    assert (len(result.impact), lines(result)["g: other values"].rows) == (101, 51 * 20)


def test_a_group_with_only_unknowns_beside_it_is_inconclusive(table):
    assert dprevent.audit(table({"F": (50, 100), "": (50, 100)}), **WOMEN).exit_code == 3


@pytest.mark.parametrize(
    ("options", "standard", "counts"),
    [
        ({"alpha": 1.5}, "default", True),
        ({"measure": "elift", "alpha": 1.5}, "elift", False),
        ({"measure": "risk-difference", "alpha": 0.2}, "risk-difference", False),
        ({"all_findings": True}, "all findings", False),
        ({"measure": "selection-ratio"}, "selection-ratio", True),
        ({"measure": "selection-ratio", "alpha": 0.4}, "selection-ratio", False),
    ],
)
def test_when_the_table_counts(hired_half, tmp_path, options, standard, counts):
    saved = tmp_path / "terms.toml"
    result = dprevent.audit(hired_half, **WOMEN, **options, save_config=saved)
    assert (result.settings["standard"], result.groups[0].impact_ratio) == (standard, 0.5)
    assert (result.exit_code == 1) == counts
    assert tomllib.loads(saved.read_text()).keys() & {"measure", "alpha", "standard"} == (
        options.keys() - {"all_findings"}
    )
    again = dprevent.audit(hired_half, config=saved)
    assert (again.settings, again.exit_code) == (result.settings, result.exit_code)


def test_elift_out_of_reach_is_no_doubt_by_default(table):
    path = table({"F": (50, 500), "M": (52, 500)})
    assert dprevent.audit(path, **WOMEN).exit_code == 0
    assert dprevent.audit(path, **WOMEN, measure="elift").exit_code == 3


def test_minimal_goes_by_findings_and_compare_by_the_whole_verdict(hired_half):
    done = dprevent.clean(hired_half, **WOMEN, method="minimal", in_place=True)
    assert (done.exit_code, done.refused, done.after.verdict) == (0, None, "findings")
    assert dprevent.compare(hired_half, hired_half, **WOMEN).exit_code == 1


def test_the_file_and_the_frame(table, tmp_path, cli):
    path, out = table({"F": (75, 500), "M": (150, 500), "": (1, 4)}), tmp_path / "impact.csv"
    for _ in range(2):  # the second run replaces the first one's file
        run = cli("audit", path, "--adverse", "y=no", "--protected", "g=F", "--impact", out)
        assert run.exit_code == 1
    shown = ["group", "applicants", "selected", "compared_with", "impact_ratio", "four_fifths"]
    assert [[row[name] for name in shown] for row in read_csv(out)] == [
        ["g=F", "500", "75", "g=M", "0.5", "fail"],
        ["g=M", "500", "150", "g=M", "1.0", "pass"],
        ["g: unknown", "4", "1", "", "", ""],
    ]
    result = dprevent.audit(path, **WOMEN, impact=tmp_path / "impact.parquet")
    written = pq.read_table(tmp_path / "impact.parquet")
    assert result.to_frame("impact", "arrow").to_pylist() == written.to_pylist()


def test_a_background_has_only_estimates_that_do_not_count(table, tmp_path):
    path = table({("F", "a"): (10, 100), ("M", "b"): (90, 100)})
    result = dprevent.audit(path, **WOMEN, ignore="g", background=path)
    (line,) = result.impact
    assert line.weighted.gap == pytest.approx(line.regression.gap) != 0
    assert (line.four_fifths, line.standing, result.groups[0].impact_ratio) == (None, None, None)
    with pytest.raises(dprevent.DpreventError, match="rules and impact cannot go together"):
        dprevent.audit(path, **WOMEN, background_rules=path, impact=tmp_path / "impact.csv")


def test_an_audit_does_not_load_scipy(hired_half):
    audit = "dprevent.audit(sys.argv[1], adverse='y=no', protected='g=F')"
    code = f"import sys, dprevent; {audit}; print('scipy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, hired_half], text=True) == "False\n"
