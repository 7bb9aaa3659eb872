"""Tables of one column, footers and rows of units. No real row is lost."""

import re

import pytest
from log_samples import TERMS, plain

import dprevent

TOWNS = ["North End"] * 6 + ["Harbour Side"] + ["Old Town"] * 5
HEADER = "firm,sex,dept,age,y\n"
ROWS = "".join(
    f"f{r['id'] % 2},{r['sex']},{r['dept']},{20 + r['id'] % 7},{r['y']}\n"
    for r in plain().to_pylist()
)


@pytest.mark.parametrize(
    ("lines", "rows", "classes"),
    [
        (["town", *TOWNS], 12, 3),
        (["town", *["Old Town"] * 4], 4, 1),
        (["Survey of 2024", "town", *TOWNS], 12, 3),
        (["town", "", *TOWNS, '""', "Old Town", ""], 16, 4),
        (["town", "Cape, Town", *TOWNS, "a;b"], 14, 5),
        (["town", '"Cape, Town"', *TOWNS, "Total"], 14, 5),
    ],
)
def test_one_column(tmp_path, lines, rows, classes):
    (tmp_path / "t.csv").write_text("\n".join(lines) + "\n")
    found = dprevent.risk(tmp_path / "t.csv", quasi="town")
    assert (found.rows, found.classes) == (rows, classes)


@pytest.mark.parametrize(
    ("above", "below", "note"),
    [
        ("", "\n\nTotal in class 1: 4600\nTotal in class 2: 0\n", "2 lines.*class 2"),
        ("", "Subtotal,,,9,\nTotal,,,1400,30\n", "2 lines"),
        ("", "Total women,,,700,\nTotal men,,,700,\n,,,,\nSource: payroll,,,,\n", "3 lines"),
        ("", "Total,,,1400,30\n\nConfidential\nNote: a, b, c, d, e, f\n(60 rows)", "4 lines"),
        (",,,years,\n", "", "units: 'years'"),
        ("text,F/M,-,(years),yes/no\n", "Total,,,1,\n", "units"),
    ],
)
def test_margins_are_reported_and_written_back(tmp_path, above, below, note):
    path = tmp_path / "t.csv"
    path.write_text(HEADER + above + ROWS + below)
    found = dprevent.risk(path, quasi="age")
    assert found.rows == 60 and re.search(note, " ".join(found.notes))
    assert dprevent.clean(path, in_place=True, **TERMS).changed
    assert path.read_text().startswith(HEADER + above) and path.read_text().endswith(below)
    assert not dprevent.audit(path, adverse="y=no", protected="sex=F", min_support=5).direct
    dprevent.undo(path, changes=f"{path}.changes.csv")
    assert path.read_text() == HEADER + above + ROWS + below


@pytest.mark.parametrize(
    "rows",
    [
        "f9,F,a,unknown,no\n" + ROWS + "Total Energies,F,a,,no\n",
        "f9,X,z,n/a,maybe\n" + ROWS + "f9,,,,\n",
        "Total,F,a,30,no\n" + ROWS + "Total,F,a,30,no\n",
        "f9,F,a,thirty,no\n" + ROWS + "Average,F,a,30,no\n",
    ],
)
def test_odd_rows_stay(tmp_path, rows):
    (tmp_path / "t.csv").write_text(HEADER + rows)
    assert dprevent.risk(tmp_path / "t.csv", quasi="sex").rows == 62


@pytest.mark.parametrize("end", ["f1,F,a", "f1", "\nf1,F,a,30", "Total: 3\nf1,F,a,30,no\n"])
def test_a_damaged_last_row_is_no_footer(tmp_path, end):
    (tmp_path / "t.csv").write_text(HEADER + ROWS + end)
    with pytest.raises(dprevent.DpreventError, match="Line 6[23] .* field"):
        dprevent.risk(tmp_path / "t.csv", quasi="sex")
