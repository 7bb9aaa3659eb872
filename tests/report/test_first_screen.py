"""What an analyst reads first, for each kind of verdict and repair."""

import html
import random
import shlex
from dataclasses import replace

import pytest
from helpers import LOAN, LOAN_TERMS, LOANS, ONE, counted_rows, write_csv

import dprevent


def table(columns, *blocks):
    """From blocks of (refused, granted, value, ...)."""
    return counted_rows(
        f"{columns} y",
        *((n, *values, y) for no, yes, *values in blocks for n, y in ((no, "no"), (yes, "yes"))),
    )


def flowing(text):
    return " ".join(text.split())


def commands(text):
    lines = text.replace("\\\n", "").splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("  dprevent ")]


@pytest.fixture
def run(cli, tmp_path):
    """Gives the exit code, the first paragraph and the whole text, which must fit 80 columns."""

    def go(rows, *options, command="audit"):
        done = cli(command, write_csv(tmp_path / "t.csv", rows), *options)
        assert done.exit_code != 2, done.stderr
        assert all(len(x) <= 80 for x in done.stdout.splitlines() if str(tmp_path) not in x)
        return done.exit_code, flowing(done.stdout.split("\n\n")[0]), done.stdout

    return go


HALF = table("g", (425, 75, "a"), (350, 150, "c"))
EVEN = table("g", (100, 300, "a"), (100, 300, "c"))
# Each department treats both groups alike, but more of `a` apply to the hard one.
DEPARTMENTS = table(
    "g dept",
    (480, 120, "a", "hard"), (80, 320, "a", "easy"), (560, 140, "c", "hard"), (460, 1840, "c", "easy"),
)  # fmt: skip


def test_the_examples_causes_are_within_twelve_lines(cli):
    found = dprevent.audit(LOANS, **LOAN_TERMS)
    text = cli("audit", LOANS, *LOAN).stdout
    top = flowing(" ".join(text.splitlines()[:12]))
    assert top.startswith(f"origin=minority and sex=F are treated worse: about {found.harmed} of")
    assert "By proxy: postcode=4107 stands in for origin=minority. 82% of these 769" in top
    assert "Direct: sex=F among purpose=business. 60% of these 748" in top
    for cause in found.causes:
        assert f"odds ratio {cause.odds_ratio:.2f} ({cause.low:.2f} to {cause.high:.2f})" in top
        assert f"{cause.findings:,} to cause" in flowing(text)
    assert flowing(text).count("a column that it lacks might") == 1
    assert "Among " not in text  # every finding has a cause


def test_a_cause_speaks_of_the_favourable_rate_where_most_are_refused(run):
    code, first, text = run(HALF, *ONE)
    assert code == 1
    assert first.startswith("g=a is treated worse: about 75 of 1,000 people")
    assert "15% of these 500 people had a favourable decision, against 30% of the" in flowing(text)
    assert "g=a 500 75 15.0% 0.50 <0.001 37.5 FAIL" in flowing(text)
    assert "Against g=c (150 of 500 selected, 30.0%):" in text
    assert "against 30% of g=c" in flowing(run(HALF, *ONE, "--reference", "g=c")[2])


def test_a_cause_with_an_empty_cell_has_no_odds_ratio(run):
    rows = table("g k", (18, 42, "a", "x"), (0, 60, "c", "x"), (30, 370, "a", "z"), (45, 355, "c", "z"))  # fmt: skip
    _, first, text = run(rows, *ONE)
    assert "four-fifths" not in first
    assert "no odds ratio can be estimated" in flowing(text)
    assert (
        "g=a fails the four-fifths rule where k is x: 70% of 60" in run(rows, *ONE, "--by", "k")[1]
    )


def test_four_fifths_alone_names_the_column_and_the_command_that_settles_it(run, cli):
    code, first, text = run(DEPARTMENTS, *ONE)
    assert code == 1
    assert first.startswith("g=a fails the four-fifths rule: 44% of 1,000 people were selected")
    assert "All of the gap runs through dept" in flowing(text)
    assert "--explained-by dept would treat it as legitimate" in flowing(text)
    settled = cli(*commands(text)[0])
    assert settled.exit_code == 0
    assert "under 0.80, but dept can account for it" in flowing(settled.stdout)
    assert "After controls. Among people alike in dept" in settled.stdout


def test_a_failure_within_strata_alone(run):
    rows = table("g k", (45, 15, "a", "x"), (15, 45, "c", "x"), (300, 700, "a", "z"), (330, 670, "c", "z"))  # fmt: skip
    code, first, text = run(rows, *ONE, "--by", "k", "--ignore", "k")
    assert code == 1
    assert first.startswith("g=a fails the four-fifths rule where k is x: 25% of 60 people")
    assert "1 of 2 failed" in text
    assert commands(text) == []  # clean would see nothing


def test_a_pooled_failure_alone(run):
    hard, easy = ((18, 2, "a"), (42, 18, "c")), ((27, 33, "a"), (4, 16, "c"))
    rows = table(
        "g k", *((*block, f"{n}{kind}") for n in range(8) for kind, own in (("h", hard), ("e", easy)) for block in own)
    )  # fmt: skip
    code, first, text = run(rows, *ONE, "--by", "k", "--ignore", "k")
    assert code == 1
    assert first.startswith("g=a fails the four-fifths rule among people with the same k: pooled")
    assert "Pooled, g=a (FAIL)" in text


def test_findings_alone(tmp_path):
    """The search for causes would find one here, so it is taken away."""
    found = dprevent.audit(
        write_csv(tmp_path / "t.csv", table("g", (200, 800, "a"), (300, 2700, "c"))),
        adverse="y=no",
        protected="g=a",
    )
    findings = tuple(replace(finding, cause=None) for finding in found.findings)
    text = flowing(str(replace(found, causes=(), harmed=0, findings=findings)))
    assert text.startswith(
        "g=a fares worse in places: 1 finding at elift >= 1.2, which affects about 75"
    )
    assert "200 of 1,000 rows with g=a had y=no, 20%, against 10% of the others" in text


def test_nothing_found_and_inconclusive(run):
    code, first, text = run(EVEN, *ONE)
    assert (code, first) == (0, "No group was found to be treated worse, in 800 rows.")
    assert commands(text) == []
    code, first, text = run(table("g", (5, 5, "a"), (200, 200, "c")), *ONE)
    assert code == 3
    assert first == "Inconclusive: nothing was found in 410 rows, but that does not clear g=a."
    assert "it has 10 rows" in text


def test_a_measure_that_leaves_four_fifths_out_says_so(run):
    rows = table("g", (850, 150, "a"), (800, 200, "c"))
    code, first, _ = run(rows, *ONE, "--measure", "risk-difference")
    assert code == 0
    assert "at risk-difference >= 0.1" in first
    assert "But g=a fails the four-fifths rule, which this measure leaves out" in first
    assert "fails the impact ratio of 0.9" in run(HALF, *ONE, "--measure", "selection-ratio", "--alpha", "0.9")[1]  # fmt: skip


def test_all_findings_keeps_the_count(run):
    _, first, text = run(table("g", (60, 40, "a"), (60, 240, "c")), *ONE, "--all-findings")
    assert first == "1 direct and 0 indirect findings at elift >= 1.2, in 400 rows."
    assert "60%, against 30% of everyone (elift 2.00). Beyond chance." in flowing(text)


def test_a_background_and_survey_weights(run, tmp_path):
    rows = table("area", (180, 20, "x"), (160, 640, "z"))
    census = counted_rows(
        "area g", (180, "x", "a"), (20, "x", "c"), (40, "z", "a"), (760, "z", "c")
    )
    _, first, text = run(rows, *ONE, "--background", write_csv(tmp_path / "c.csv", census))
    assert first.startswith("g=a is treated worse, going by the background: about 140 of 1,000")
    assert "no other column is held equal" in flowing(text)
    _, first, text = run([row | {"w": "3"} for row in HALF], *ONE, "--survey-weight", "w")
    assert "about 75 of 1,000 people in the sample" in first
    assert "Rates are weighted" in flowing(text)


def test_many_groups_go_worst_first_and_small_ones_together(run):
    large = [(20 + n, 180 - n, f"big{n:02}") for n in range(20)]
    small = [(2, 3, f"tiny{n}") for n in range(9)]
    rows = table("g", *large, (120, 80, "worst"), *small, (10, 20, ""))
    _, _, text = run(rows, *ONE[:3], "g")
    lines = text.splitlines()
    start = next(n for n, line in enumerate(lines) if line.startswith("Against g=big00"))
    assert [line.split()[0] for line in lines[start + 1 : start + 3]] == ["g=worst", "g=big19"]
    assert "g=tiny2 (5 rows) and 6 other groups" in flowing(text)
    assert "Unknown: g for 30 people (67% selected)" in flowing(text)


def test_cut_points_are_rounded_only_for_display(tmp_path):
    rng = random.Random(0)
    rows = [{"g": rng.choice("ac"), "x": rng.random()} for _ in range(3000)]
    for row in rows:
        row["y"] = (
            "no" if rng.random() < (0.7 if row["g"] == "a" and row["x"] < 0.3 else 0.2) else "yes"
        )
    path = write_csv(tmp_path / "t.csv", rows)
    found = dprevent.audit(path, adverse="y=no", protected="g=a", bins="x=0.30000123,0.71234567")
    assert found.causes[0].context == "x<0.30000123"
    assert "g=a among x<0.3." in str(found)
    assert "0.30000123" not in str(found) + found._repr_html_()


def test_a_repair_says_what_changed_and_for_whom(run):
    code, first, text = run(HALF, *ONE, "--dry-run", command="clean")
    assert code == 0
    assert first.startswith("Would change y from no to yes in 75 of 1,000 rows.")
    assert first.endswith("and nothing after.")
    assert "g=a: 15% -> 30%, and the others 30% -> 30%" in text
    assert "g=a 500 75 15.0% -> 30.0% 0.50 -> 1.00 pass Everyone else: g=c 500 0" in flowing(text)
    assert "Granted 75 to undo causes" in text
    assert "No repair that" not in text


def test_grants_for_four_fifths_are_owned_up_to(run):
    _, _, text = run(DEPARTMENTS, *ONE, "--dry-run", command="clean")
    assert "These favour g=a over people who are otherwise alike" in flowing(text)
    assert "--explained-by" in text


def test_what_minimal_leaves_and_creates_is_at_the_top(cli):
    text = cli("clean", LOANS, *LOAN, "--dry-run", "--method", "minimal").stdout
    top = flowing(" ".join(text.splitlines()[:8]))
    assert "An audit afterwards still reports 1 cause" in top
    assert "The repair created" in top
    assert "nothing after" not in flowing(text)
    assert "No repair that only turns refusals into approvals" in flowing(text)


def test_the_three_ways_to_choose_work_as_printed(run, cli, tmp_path):
    files = ["-o", tmp_path / "out.csv", "--changes", tmp_path / "log.csv"]
    rows = table(
        "g dept",
        (1330, 70, "a", "hard"), (420, 180, "a", "easy"), (760, 40, "c", "hard"), (840, 360, "c", "easy"),
    )  # fmt: skip
    code, _, text = run(rows, *ONE[:3], "g", *files, command="clean")
    assert code == 1
    assert "cannot meet both standards" in flowing(text)
    ways = commands(text)
    for way, said in zip(
        ways, ("--explained-by dept", "--proxy dept", "--protected g=a"), strict=True
    ):
        assert said in " ".join(way)
        assert cli(*way).exit_code == 0


def test_a_notebook_tells_the_same_story(tmp_path):
    terms = {"adverse": "y=no", "protected": "g=a"}
    done = dprevent.clean(write_csv(tmp_path / "t.csv", HALF), **terms, dry_run=True)
    for result, part in ((done, "Everyone else"), (done.before, "Direct: g=a.")):
        shown = html.unescape(result._repr_html_())
        assert flowing(str(result).split("\n\n")[0]) in shown
        assert part in shown
