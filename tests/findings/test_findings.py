"""The audit against the brute-force oracle."""

import random
from fractions import Fraction

import oracle
import pytest
from helpers import PROTECTED, TERMS, counted_rows, findings_of, random_rows, write_csv

import dprevent

ONE_GROUP = {"adverse": "y=no", "protected": "g=a"}


def assert_matches_oracle(rows, folder, *, alpha, support, confidence="0", longest=99):
    counted = oracle.Counted(rows, PROTECTED, longest)
    expected = counted.findings(alpha, support, Fraction(confidence))
    found = findings_of(
        write_csv(folder / "t.csv", rows),
        folder,
        **TERMS,
        alpha=alpha,
        min_support=support,
        min_confidence=confidence,
        max_context=longest,
        all_findings=True,
    )
    assert found.keys() == expected.keys()
    for key, row in found.items():
        group, context = oracle.items_of(row["group"]), oracle.items_of(row["context"])
        assert float(row["value"]) == pytest.approx(float(expected[key]))
        assert expected[key] <= counted.value(group, context), "elb is above elift"
        counts = [
            int(row[f"{of}_{what}"]) for of in ("group", "context") for what in ("rows", "adverse")
        ]
        assert counts == [x[who, context] for who in (group, ()) for x in (counted.n, counted.c)]
    return found


@pytest.mark.parametrize("seed", range(40))
def test_random_tables(seed, tmp_path):
    rng = random.Random(seed)
    assert_matches_oracle(
        random_rows(seed),
        tmp_path,
        alpha=rng.choice(["1.05", "1.2", "1.5", "2"]),
        support=rng.choice([1, 2, 5, None]),
        confidence=rng.choice(["0", "0.25", "0.5"]),
        longest=rng.choice([0, 1, 2, 99, 99]),
    )


@pytest.mark.parametrize("seed", range(3))
def test_more_items_than_one_word_holds(seed, tmp_path):
    rows = random_rows(seed, size=700, widths=[3, 90 + 50 * seed, 45, 2])
    found = assert_matches_oracle(rows, tmp_path, alpha="1.3", support=1)
    assert len({item for key in found for item in oracle.items_of(key[2])}) > 63
    assert any(kind == "indirect" for kind, *_ in found)


@pytest.mark.parametrize("seed", range(8))
def test_counting_by_bitmaps(seed, tmp_path, by_bitmaps):
    rows = random_rows(seed, size=900, widths=[3, 70, 4, 2, 5] if seed % 3 else [2, 2, 2, 2])
    assert assert_matches_oracle(rows, tmp_path, alpha="1.2", support=3, longest=1 + seed % 4)


@pytest.mark.parametrize(("alpha", "findings"), [("1.1", 1), ("1.10000001", 0)])
def test_a_rule_exactly_at_alpha(alpha, findings, tmp_path):
    """33/100 over 90/300 is 1.1 exactly, though not in floating point."""
    rows = counted_rows(
        "g y", (33, "a", "no"), (67, "a", "yes"), (57, "c", "no"), (143, "c", "yes")
    )
    path = write_csv(tmp_path / "t.csv", rows)
    assert dprevent.audit(path, **ONE_GROUP, alpha=alpha, all_findings=True).direct == findings


@pytest.mark.parametrize(
    ("support", "confidence", "findings"),
    [(21, "35%", 1), (22, "35%", 0), (21, "35.001%", 0), ("10.5%", 0, 1), ("10.51%", 0, 0)],
)
def test_a_rule_exactly_at_support_and_confidence(support, confidence, findings, tmp_path):
    rows = counted_rows(
        "g y", (21, "a", "no"), (39, "a", "yes"), (10, "c", "no"), (130, "c", "yes")
    )
    path = write_csv(tmp_path / "t.csv", rows)
    found = dprevent.audit(path, **ONE_GROUP, min_support=support, min_confidence=confidence)
    assert found.direct == findings


@pytest.mark.parametrize("seed", range(6))
def test_significance_follows_fishers_exact_test(seed, tmp_path):
    rows = random_rows(seed, size=400)
    counted = oracle.Counted(rows, PROTECTED)
    path = write_csv(tmp_path / "t.csv", rows)
    every = findings_of(path, tmp_path, **TERMS, min_support=3, all_findings=True)
    by_default = findings_of(path, tmp_path, **TERMS, min_support=3)
    for key, row in every.items():
        ratio = counted.p_over_level(oracle.items_of(key[1]), oracle.items_of(key[2]), 3)
        assert ratio <= 1.001 if row["significant"] == "true" else ratio > 0.85
        # By default, findings have a quarter of the level.
        assert 4 * ratio <= 1.001 if key in by_default else 4 * ratio > 0.85
    assert by_default.keys() <= every.keys()
    assert 0 < len(by_default) < len(every)


def test_few_but_lopsided_refusals_are_found(tmp_path):
    rows = counted_rows(
        "g y", (19, "a", "no"), (6, "a", "yes"), (281, "c", "no"), (694, "c", "yes")
    )
    (finding,) = dprevent.audit(write_csv(tmp_path / "t.csv", rows), **ONE_GROUP).findings
    assert (finding.group_adverse, finding.group_rows, finding.significant) == (19, 25, True)


@pytest.mark.parametrize("seed", range(4))
def test_findings_depend_on_no_order_and_no_thread_count(seed, tmp_path):
    rng = random.Random(seed)
    rows = [{**row, "amount": rng.randrange(50)} for row in random_rows(seed, size=300)]
    options = {**TERMS, "min_support": 3, "all_findings": True}
    first = findings_of(write_csv(tmp_path / "t.csv", rows), tmp_path, **options, threads=1)
    columns = rng.sample(list(rows[0]), len(rows[0]))
    mixed = [{column: row[column] for column in columns} for row in rng.sample(rows, len(rows))]
    second = findings_of(write_csv(tmp_path / "u.csv", mixed), tmp_path, **options, threads=4)
    assert first
    assert list(first.items()) == list(second.items())
