"""The HTML report, in a real browser."""

import hashlib
import random
import shutil

import duckdb
import pytest
from conftest import needed
from helpers import LOAN_TERMS, LOANS, counted_rows, write_csv

import dprevent

pytestmark = pytest.mark.xdist_group("browser")
MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}"


@pytest.fixture(scope="module")
def browser(optional):
    program = shutil.which("chromium") or needed("DPREVENT_CHROMIUM", "a Chromium program")
    with optional("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """Open a report. By the end of the test it must have logged nothing and asked for nothing."""
    page, noise = browser.new_page(), []
    page.on("console", lambda message: noise.append(message.text))
    page.on("pageerror", lambda error: noise.append(str(error)))
    page.on("dialog", lambda dialog: (noise.append(dialog.message), dialog.dismiss()))

    def go(path):
        page.on(
            "request", lambda request: request.url == path.as_uri() or noise.append(request.url)
        )
        page.goto(path.as_uri())
        if page.locator("#findings").count():
            page.wait_for_selector("#findings tbody tr")
        return page

    yield go
    page.close()
    assert noise == []


def column(page, number):
    return page.locator(f"#findings tbody td:nth-child({number})").all_inner_texts()


def test_sorting_filtering_and_predicates(visit, tmp_path):
    found = dprevent.audit(LOANS, **LOAN_TERMS, report=tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    assert f"of {found.direct + found.indirect:,}." in page.inner_text("#status")
    assert "are treated worse" in page.inner_text(".verdict")
    assert page.locator("h2").all_inner_texts()[:3] == [
        "Causes",
        "Impact",
        "What the gaps run through",
    ]
    for descending in (True, False):
        page.get_by_role("button", name="elift").click()
        values = list(map(float, column(page, 5)))
        assert values == sorted(values, reverse=descending)
    assert values[0] == 1.2
    page.get_by_label("Kind").select_option("indirect")
    assert f"of {found.indirect:,}." in page.inner_text("#status")
    page.get_by_label("Kind").select_option("direct")
    page.get_by_label("Filter").fill("SEX=f business")
    assert all("sex=F" in text and "purpose=business" in text for text in column(page, 1))
    predicates = page.locator("#findings code").all_inner_texts()
    assert len(predicates) > 10
    for predicate, rows in zip(predicates, column(page, 2), strict=True):
        assert duckdb.sql(f"select count(*) from '{LOANS}' where {predicate}").fetchall() == [
            (int(rows),)
        ]
    page.get_by_label("Filter").fill("nothing has this")
    assert page.inner_text("#status") == "No finding matches."


def test_a_repair_and_how_to_reproduce_it(visit, tmp_path):
    dprevent.clean(
        LOANS,
        **LOAN_TERMS,
        output=tmp_path / "o.csv",
        report=tmp_path / "clean.html",
        key="application_id",
    )
    text = visit(tmp_path / "clean.html").inner_text("main")
    for part in (
        "Changed loan from refused to granted",
        "Everyone else",
        "Findings against the threshold",
        "Proxies",
        "Where the changes fell",
        "Data loss by step",
        "Time by step",
    ):
        assert part in text
    assert hashlib.sha256(LOANS.read_bytes()).hexdigest() in text
    assert dprevent.__version__ in text
    assert text.count("not a legal conclusion") == 1
    assert "A000" not in text


def test_compare_and_an_inconclusive_audit(visit, tmp_path):
    rows = counted_rows("g y", (3, "a", "no"), (3, "a", "yes"), (50, "c", "no"), (50, "c", "yes"))
    path = write_csv(tmp_path / "t.csv", rows)
    dprevent.compare(path, path, adverse="y=no", protected="g=a", report=tmp_path / "r.html")
    assert "g=a cannot be cleared" in visit(tmp_path / "r.html").inner_text("header")


def test_markup_stays_text(visit, tmp_path):
    blocks = [(60, "a", "no"), (40, "a", "yes"), (30, "c", "no"), (170, "c", "yes")]
    rows = [
        {f"g{MARKUP}": r["g"] + MARKUP, f"k{MARKUP}": f"{n % 2}{MARKUP}", "y": r["y"]}
        for n, r in enumerate(counted_rows("g y", *blocks))
    ]
    terms = {"adverse": "y=no", "protected": f"g{MARKUP}=a{MARKUP}", "max_changes": 99}
    done = dprevent.clean(
        write_csv(tmp_path / "t.csv", rows), **terms, dry_run=True, report=tmp_path / "r.html"
    )
    page = visit(tmp_path / "r.html")
    assert page.locator("img").count() == 0
    assert all(f"g{MARKUP}=a{MARKUP}" in text for text in column(page, 1))
    assert "<img" not in done._repr_html_()
    assert "&lt;img" in done.before._repr_html_()


def test_a_hundred_thousand_findings(visit, tmp_path):
    rng = random.Random(0)
    rows = [
        {"g": g, "y": "no" if rng.random() < (0.7 if g == "a" else 0.2) else "yes"}
        | {f"k{i}": rng.choice("pqr") for i in range(13)}
        for g in "acc" * 5000
    ]
    terms = {
        "adverse": "y=no",
        "protected": "g=a",
        "min_support": 5,
        "max_context": 5,
        "all_findings": True,
    }
    found = dprevent.audit(write_csv(tmp_path / "t.csv", rows), **terms, report=tmp_path / "r.html")
    assert found.direct > 100_000
    assert (tmp_path / "r.html").stat().st_size < 3_000_000
    assert "1 to 25 of 100,000" in visit(tmp_path / "r.html").inner_text("#status")
