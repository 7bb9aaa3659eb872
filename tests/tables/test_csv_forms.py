"""Delimited files as people save them give the clean file's result, and come back byte for byte."""

import csv
import datetime
import gzip
import io
import random

import pytest
from helpers import findings_of

import dprevent

TERMS = {"adverse": "loan=refused", "protected": "sex=F"}
HEADER = ["town", "sex", "amount", "applied", "loan", "note"]


def applications():
    rng = random.Random(5)
    for number in range(300):
        sex, town = rng.choice("FM"), rng.choice(["Ålesund", "St. Mary's", "#7"])
        day = datetime.date(2024, 1, 1) + datetime.timedelta(rng.randrange(300))
        loan = "refused" if rng.random() < (0.6 if sex == "F" else 0.2) else "granted"
        yield [
            town,
            sex,
            rng.randrange(200, 8000) / 2,
            day,
            loan,
            ["a, b", 'say "hi"', "x"][number % 3],
        ]


ROWS = list(applications())


def text(rows=ROWS, header=HEADER, *, cell=None, **dialect):
    out = io.StringIO()
    writer = csv.writer(out, **{"lineterminator": "\n", **dialect})
    writer.writerows([header] if header else [])
    writer.writerows([[cell(value) if cell else value for value in row] for row in rows])
    return out.getvalue()


def of_type(kind, change):
    return lambda value: change(value) if isinstance(value, kind) else value


def dates(pattern):
    return text(cell=of_type(datetime.date, lambda day: day.strftime(pattern)))


def with_line(line, at=100):
    lines = text().splitlines(keepends=True)
    return "".join([*lines[:at], line, *lines[at:]])


def swapped(number):
    return f"{number:,}".translate(str.maketrans(",.", ".,"))


FORMS = {
    "plain": text(),
    "semicolons": text(delimiter=";"),
    "tabs": text(delimiter="\t"),
    "pipes": text(delimiter="|"),
    "spaces": text(delimiter=" "),
    "aligned spaces": text(delimiter=" ").replace(" F ", "   F  ").replace(" M ", "   M  "),
    "decimal commas": text(delimiter=";", cell=of_type(float, lambda x: str(x).replace(".", ","))),
    "thousands points": text(delimiter=";", cell=of_type(float, swapped)),
    "money": text(cell=of_type(float, lambda x: f"${x:,.2f}")),
    "typographic": text().replace("Mary's", "Mary\u2019s", 5).replace(".5,", ".\uff15,", 5),
    "all quoted": text(quoting=csv.QUOTE_ALL),
    "crlf": text(lineterminator="\r\n"),
    "cr": text(lineterminator="\r"),
    "mixed line ends": text().replace("x\n", "x\r\n"),
    "dos end of file": text() + "\x1a",
    "a row of totals": text() + "Total,,600000,,300,\n,,,,,\n",
    "no final newline": text().rstrip("\n"),
    "blank rows": with_line("\n\n") + "\n",
    "a row of spaces": with_line("   \n"),
    "rows of separators": with_line(",,,,,\n") + ",,\n",
    "a line break in a cell": text().replace("a, b", "a,\r\nb"),
    "title": 'Loan decisions by sex, "final\n\n'.replace('"final', "2024") + text(),
    "comments": '# exported by "core", v2\n# sex: F or M\n' + text(),
    "sep line": "sep=;\n" + text(delimiter=";"),
    "codes above the header": "X1,X2,X3,X4,Y,X5\n" + text(),
    "stray spaces": text(header=[f" {name} " for name in HEADER], cell=lambda v: f" {v} "),
    "space after the separator": text(delimiter="|").replace("|", ", ").replace("a, b", '"a, b"'),
    "letter case": text()
    .replace("loan", "LOAN")
    .replace(",refused", ",Refused", 9)
    .replace(",F,", ",f,", 9),
    "trailing separator": text().replace("\n", ",\n"),
    "day first": dates("%d/%m/%Y"),
    "month first": dates("%m/%d/%y"),
    "dotted dates": dates("%d.%m.%Y"),
    "month names": dates("%d %b %Y"),
    "long dates": dates("%B %d, %Y"),
    "timestamps": dates("%Y-%m-%dT10:30:00Z"),
}
FILES = {name: ("t.csv", form.encode()) for name, form in FORMS.items()} | {
    "utf-8 bom": ("t.csv", text().encode("utf-8-sig")),
    "utf-16": ("t.txt", text(delimiter="\t", lineterminator="\r\n").encode("utf-16")),
    "utf-16 big-endian": ("t.csv", ("\ufeff" + text()).encode("utf-16-be")),
    "windows-1252": ("t.csv", text().encode("cp1252")),
    "gzip": ("t.csv.gz", gzip.compress(text().encode())),
    "brackets in the path": ("a[1]*.csv", text().encode()),
    "a=b in the path": ("sex=M/t.csv", text().encode()),
}


def content(path):
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    (folder / "t.csv").write_text(text(), encoding="utf-8")
    found = findings_of(folder / "t.csv", folder, **TERMS, all_findings=True)
    assert all(
        any(name in key[2] for key in found) for name in ("town", "amount", "applied", "note")
    )
    return found


@pytest.mark.parametrize("form", FILES)
def test_same_findings_then_clean_in_place_then_undo(form, expected, tmp_path):
    name, data = FILES[form]
    path = tmp_path / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    (tmp_path / "a1x.csv").write_text("what a glob would match\n")
    original = content(path)
    assert findings_of(path, tmp_path, **TERMS, all_findings=True) == expected

    done = dprevent.clean(path, **TERMS, in_place=True)
    wide = "utf-16-be" if "big" in form else "utf-16-le" if "16" in form else "ascii"
    refused, granted = "refused".encode(wide), "granted".encode(wide)
    assert content(path).count(granted) - original.count(granted) == done.changed > 0
    assert content(path).lower().replace(granted, refused) == original.lower().replace(
        granted, refused
    )
    assert dprevent.audit(path, **TERMS).exit_code == 0

    assert dprevent.undo(path, changes=done.written[0]).restored == done.changed
    assert content(path) == original


@pytest.mark.parametrize("above", ["", "\ufeff", "|1x3 Cross validator\n"])
def test_no_header(above, expected, tmp_path):
    path, terms = tmp_path / "t.data", {**TERMS, "names": ",".join(HEADER)}
    path.write_text(above + text(header=None), encoding="utf-8")
    original = path.read_bytes()
    assert findings_of(path, tmp_path, **terms, all_findings=True) == expected
    dprevent.undo(path, changes=dprevent.clean(path, **terms, in_place=True).written[0])
    assert path.read_bytes() == original
    with pytest.raises(dprevent.DpreventError, match="names"):
        dprevent.audit(path, **TERMS)


def test_an_accent_late_in_a_long_windows_file(tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes(
        b"sex,loan\n" + b"F,refused\nM,granted\n" * 30_000 + "Fé,granted\n".encode("cp1252")
    )
    assert dprevent.audit(path, adverse="loan=refused", protected="sex=Fé").groups[0].rows == 1


def test_another_encoding_by_name(tmp_path):
    path = tmp_path / "t.csv"
    path.write_bytes(("пол,loan\n" + "ж,нет\nж,нет\nж,да\nм,да\n" * 30).encode("cp1251"))
    terms = {"adverse": "loan=нет", "protected": "пол=Ж", "encoding": "cp1251"}
    done = dprevent.clean(path, **terms, in_place=True, max_changes="100%")
    assert path.read_bytes().decode("cp1251").count("да") == 60 + done.changed


def test_duplicate_empty_quoted_and_keyword_names(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(
        text(header=["x", "select", "", "X", 'the "loan", final', "rowid"]), encoding="utf-8"
    )
    terms = {"adverse": 'the "loan", final=refused', "protected": "select=F"}
    done = dprevent.clean(path, **terms, output=tmp_path / "o.csv")
    assert done.before.settings["context"] == ["x#1", "column#3", "X#2", "rowid"]
    assert content(tmp_path / "o.csv").splitlines()[0] == content(path).splitlines()[0]
    with pytest.raises(
        dprevent.DpreventError, match="several columns are named 'x'. Name one of 'x#1'"
    ):
        dprevent.audit(path, **terms, ignore="x")


@pytest.mark.parametrize(
    ("form", "message", "settled_by"),
    [
        (with_line("a,F,1,2024-01-01,granted\n"), "Line 101 .* has 5 fields", None),
        (text() + "a,F,1,2024-01-01,granted,x,y\n", "Line 302 .* has 7 fields", None),
        ("Title\n\n" + with_line("Total\n"), "Line 103 .* has 1 field", None),
        (
            text().replace('"', "'").replace("a, b", "a")
            + 'a,F,1,,granted,"open\nb,F,1,,granted,x\n',
            "line 302",
            None,
        ),
        (with_line(text([])), "header .* is repeated", {"exclude": "loan=loan"}),
        (
            dates("%m/01/2024").replace("/01/", "/02/", 150),
            "day or the month first",
            {"date_order": "dmy"},
        ),
        (
            text(delimiter=";", cell=of_type(float, lambda x: f"{int(x):,}")),
            "decimal mark or a thousands separator",
            {"decimal": "point"},
        ),
        (
            text().replace("refused", "refused.", 9),
            "spelled almost alike",
            {"exclude": "loan=refused."},
        ),
    ],
    ids=range(8),
)
def test_what_cannot_be_read_safely_is_named(form, message, settled_by, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(form, encoding="utf-8")
    with pytest.raises(dprevent.DpreventError, match=message):
        dprevent.audit(path, **TERMS)
    if settled_by:
        assert dprevent.audit(path, **TERMS, **settled_by).direct


def test_a_truncated_gzip_file_is_refused(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(text().encode())[:-200])
    with pytest.raises(dprevent.DpreventError, match="not a whole gzip file"):
        dprevent.audit(tmp_path / "t.csv.gz", **TERMS)


@pytest.mark.parametrize(
    ("bad", "good"), [("no, final", "yes"), ("no", 'yes, "final"'), ("=1+1", "'@x")]
)
def test_new_values_are_quoted_as_the_file_would(bad, good, tmp_path):
    def spelled(rows):
        return text(rows, cell=lambda v: {"refused": bad, "granted": good}.get(v, v)).encode()

    path = tmp_path / "t.csv"
    path.write_bytes(spelled(ROWS))
    done = dprevent.clean(path, adverse=f"loan={bad}", protected="sex=F", in_place=True)
    with open(done.written[0], encoding="utf-8", newline="") as log:  # noqa: PTH123
        changed = {int(change["row"]) for change in csv.DictReader(log)}
    edited = [
        [*row[:4], "granted", row[5]] if n in changed else row for n, row in enumerate(ROWS, 1)
    ]
    assert path.read_bytes() == spelled(edited)
    dprevent.undo(path, changes=done.written[0])
    assert path.read_bytes() == spelled(ROWS)


def test_stray_quotes_cannot_swallow_rows(tmp_path):
    path = tmp_path / "t.tsv"
    original = (
        "sex\tloan\tnote\n"
        + 'F\trefused\t"\nM\tgranted\tok\nM\tgranted\tok\nF\tgranted\tok\nM\trefused\tok\nM\tgranted\tok\n'
        * 100
    )
    path.write_text(original)
    with pytest.raises(dprevent.DpreventError, match="look like whole rows.*quote none"):
        dprevent.audit(path, **TERMS)
    done = dprevent.clean(path, **TERMS, quote="none", in_place=True, context=[])
    assert done.before.rows == 600
    assert dprevent.undo(path, changes=done.written[0]).restored == done.changed > 0
    assert path.read_text() == original


def test_a_group_spelled_almost_alike(tmp_path):
    (tmp_path / "t.csv").write_text(text().replace(",F,", ",F.,", 20), encoding="utf-8")
    with pytest.raises(dprevent.DpreventError, match="'F.' is spelled almost like the group sex=F"):
        dprevent.audit(tmp_path / "t.csv", **TERMS)
