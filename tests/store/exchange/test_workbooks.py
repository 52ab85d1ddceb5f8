"""Workbooks as clinics keep them: nothing is made up, and nothing is dropped without a word."""

import csv
import gzip
import subprocess
import sys
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from ocubench.tables import sheets

CASES = Path(__file__).with_name("cases")
LOG = ("--instrument", "C-Quant")
HEADER = ["Patient ID", "Test date", "Eye", "log(s)", "Esd"]
USUAL = [
    ("001", "right", "2021-08-03", 1.19),
    ("001", "left", "2021-08-03", 1.234),
    ("002", "right", "2021-09-04", 1.5),
]


def results(cli):
    return [(run["subject"], run["eye"], run["local_date"], run["log_s"]) for run in cli("runs", "--json").json]


def workbook(*rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save("log.xlsx")
    return "log.xlsx"


@pytest.mark.parametrize(
    ("name", "expected", "words"),
    [
        ("id_format_000", USUAL, ""),
        ("id_1_125", [*USUAL[:2], ("1.125", *USUAL[2][1:])], ""),
        ("merged_date", USUAL, ""),
        ("serial", USUAL, ""),
        ("hidden_row", USUAL, "read all the same: row 3"),
        ("second_sheet_other_heading", USUAL, "and not '2022'"),
        ("stray_cell_on_other_sheet", USUAL[:1], "and not 'Notes'"),
        ("vertical_merged_header", USUAL[:1], ""),
        ("side_by_side", [("001", "left", "2021-08-03", 1.3), USUAL[0]], "OS Esd as esd of eye left"),
    ],
)
def test_a_workbook_gives_what_it_shows(cli, name, expected, words):
    assert words in cli("import", CASES / f"{name}.xlsx", *LOG).stdout
    assert sorted(results(cli)) == sorted(expected)


@pytest.mark.parametrize(("name", "words"), [("esd_error", "line 4: Esd '#REF!'"), ("zero_log_s", "line 2: log(s) 0")])
def test_a_cell_that_cannot_be_right_is_refused(cli, name, words):
    assert words in cli("import", CASES / f"{name}.xlsx", *LOG, status=1).stderr


@pytest.mark.parametrize("column", range(len(HEADER)))
@pytest.mark.parametrize(("cell", "words"), [("=A1", "no stored value"), ("#DIV/0!", "#DIV/0!")])
def test_no_column_takes_a_broken_formula_for_empty(cli, column, cell, words):
    row = ["001", date(2021, 8, 3), "OD", 1.19, 0.04]
    row[column] = cell
    refusal = cli("import", workbook(HEADER, row), *LOG, status=1).stderr
    assert f"line 2: {HEADER[column]}" in refusal and (words in refusal or column == 2)


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (7, '"P"-000', "P-007"),
        (1234, "00\\-00", "12-34"),
        (1.1, "0.00", "1.10"),
        (12345, "000", "12345"),
        (7, "@", "7"),
    ],
)
def test_an_id_is_read_as_its_format_shows_it_and_a_result_with_all_its_digits(cli, value, code, shown):
    def formats(sheet):
        sheet["A2"].number_format, sheet["D2"].number_format = code, "0.0"

    cli("import", workbook(HEADER, [value, date(2021, 8, 3), "OD", 1.234, 0.04], change=formats), *LOG)
    assert results(cli) == [(shown, "right", "2021-08-03", 1.234)]


@pytest.mark.parametrize("saved_as", ["xlsx", "csv"])
def test_each_eye_may_head_a_group_of_columns(cli, saved_as):
    rows = [
        ["Patient ID", "Test date", "Right eye", "", "", "Left eye", "", ""],
        ["", "", "log(s)", "Esd", "Lens", "log(s)", "Esd", "Lens"],
        ["001", "2021-08-03", 1.19, 0.04, "IOL", 1.3, 0.05, "phakic"],
        ["002", "2021-08-03", "", "", "", 1.4, 0.09, ""],
    ]
    workbook(*rows, change=lambda sheet: [sheet.merge_cells(area) for area in ("C1:E1", "F1:H1", "A1:A2")])
    Path("log.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    cli("import", f"log.{saved_as}", *LOG)
    found = sorted((x["subject"], x["eye"], x["log_s"], x["lens"], x["reliable"]) for x in cli("runs", "--json").json)
    assert found == [
        ("001", "left", 1.3, "natural", True),
        ("001", "right", 1.19, "implant", True),
        ("002", "left", 1.4, None, False),
    ]


def test_an_undated_result_stays_undated_until_a_second_try_mends_it(cli):
    file, dated = CASES / "date_heading.xlsx", ("--column", "Date of test=date")
    assert "--column 'HEADING=date'" in cli("import", file, *LOG).stdout
    assert [day for _, _, day, _ in results(cli)] == [None] * 3 and "undated" in cli("runs").stdout
    for analysis in ("change", "trend"):
        cli("analyze", analysis, "--subject", "001", "--eye", "right", "--test", "straylight", status=1)
    spoilt = next(run["id"] for run in cli("runs", "--json").json if run["log_s"] == 1.6)
    cli("exclude", spoilt, "--reason", "dilated")
    cli("import", cli("export", "early.csv") and "early.csv", "--store", "centre")
    assert cli("runs", "--store", "centre", "--json").json == cli("runs", "--json").json
    with open("early.csv", encoding="utf-8-sig") as exported:
        assert {row["started_at"] for row in csv.DictReader(exported)} == {""}
    assert cli("import", file, *LOG, *dated, "--json").json["updated"] == 3
    assert cli("import", file, *LOG, "--json").json["unchanged"] == 3
    found = [(run["local_date"], run["excluded"]) for run in cli("runs", "--json").json]
    assert found == [("2021-08-03", False), ("2022-08-03", False), ("2023-08-03", True)]
    cli("export", "late.csv")
    cli("import", "late.csv", "--store", "centre")
    assert cli("runs", "--store", "centre", "--json").json == cli("runs", "--json").json


def test_a_second_try_that_understands_another_figure_adds_it(cli):
    Path("log.csv").write_text("subject,eye,date,log_s,Streuung\n1,OD,2021-08-03,1.19,0.09\n")
    for options, outcome in (((), "added"), (("--column", "Streuung=esd"), "updated"), ((), "unchanged")):
        assert cli("import", "log.csv", *LOG, *options, "--json").json[outcome] == 1
    assert [(run["esd"], run["reliable"]) for run in cli("runs", "--json").json] == [(0.09, False)]


def test_a_workbook_over_the_limit_is_refused_before_it_is_read(cli, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 20_000)
    refusal = cli("import", workbook(HEADER, *[["001", "2021-08-03", "OD", 1.19, 0.04]] * 500), *LOG, status=1).stderr
    assert "Save its sheet as CSV" in refusal and refusal.count("\n") == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It limits the process's memory as Linux does")
def test_the_largest_sheet_that_is_allowed_is_read_within_a_gigabyte(cli):
    cells = "".join(f"<c><v>{number}.2345678</v></c>" for number in range(8)).encode()
    rows = b"<row>%b</row>" % cells * (sheets.MAX_UNPACKED_BYTES // (len(cells) + 11) - 20)
    with zipfile.ZipFile(workbook(HEADER)) as small, zipfile.ZipFile("large.xlsx", "w", zipfile.ZIP_DEFLATED) as large:
        for name in small.namelist():
            large.writestr(name, small.read(name).replace(b"</sheetData>", rows + b"</sheetData>"))
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)); from ocubench.tables import Table;"
        "print(len(Table('large.xlsx', {'eye': ()}, ['eye'])._source._sheet.rows))"
    )
    assert int(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout) > 400_000


@pytest.mark.parametrize("content", [gzip.compress(bytes(range(256))), b"RDX3\nX\n\0\0\0\3\0\4\3\1", b"%PDF\x02\x80"])
def test_a_file_that_is_no_table_is_not_blamed_on_its_encoding(cli, content):
    Path("data.RData").write_bytes(content)
    refusal = cli("import", "data.RData", status=1).stderr
    assert "neither text nor a workbook" in refusal and "encoding" not in refusal


@pytest.mark.parametrize(("day", "in_doubt"), [(3, True), (13, False)])
def test_dates_that_a_spreadsheet_may_have_swapped_are_named(cli, day, in_doubt):
    file = workbook(HEADER, ["1", date(2026, 1, day), "OD", 1.2, 0.04], ["1", "25/03/2026", "OD", 1.3, 0.04])
    assert ("may have swapped" in cli("import", file, *LOG).stdout) == in_doubt
