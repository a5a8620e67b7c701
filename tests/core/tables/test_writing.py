import io
import json
import subprocess
import sys
import zipfile

import polars as pl
import pytest
from python_calamine import CalamineWorkbook

from core.errors import InputError
from core.tables import MEDIA_TYPES, unguarded, write_table

KEPT = ["007", "1" * 25, "NA", 'é\n"x", y', "-5", "-1.5e-3", "-1.234,50 €", "-3 kg", "-12.5%", "-"]
PHONES = [
    "+44 20–7946 0958 (home)",
    "+44 20 7946 0958",
    "+1 (555) 010-9999 x12",
    "+1-555-010-9999x123",
    "+49 30/12 ext. 4",
]
FORMULAS = ["=1+1", "@SUM(A1)", "+A1", "-2+3+cmd|' /C calc'!A0", "\t=1", " =A1", "＝1", "-1+x2"]


def written(frame, format):
    data = io.BytesIO()
    write_table(frame, data, format)
    return data.getvalue()


@pytest.mark.parametrize("format", MEDIA_TYPES)
def test_text_numbers_and_phone_numbers_come_back_unchanged(read, format):
    frame = pl.DataFrame({"value": KEPT + PHONES}).with_columns(blank=pl.lit(""))
    assert read(written(frame, format), f"a.{format}").frame.equals(frame)


def test_formulas_in_a_csv_file_are_disarmed_and_can_be_restored(read):
    cells = read(written(pl.DataFrame({"=name": FORMULAS}), "csv")).frame["'=name"]
    assert cells.to_list() == ["'" + text for text in FORMULAS]
    assert pl.select(unguarded(pl.lit(cells))).to_series().to_list() == FORMULAS


def test_a_workbook_holds_formulas_as_plain_text(read):
    cells = [*FORMULAS, "{=1}", "<r></r></is><f>1</f><is><r></r>"]
    data = written(pl.DataFrame({"=name": cells}), "xlsx")
    assert b"<f>" not in zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml")
    assert read(data, "a.xlsx").frame["=name"].to_list() == cells


def test_a_workbook_keeps_what_xml_cannot_hold_and_every_row_of_a_long_table(read):
    odd = ["a\r\nb", "\x01<&>\uffff", "_x0041_x0042_", "_x0041\x02", " x ", "", "{}"] * 10_000
    frame = pl.DataFrame({"^a.*$": odd, "number": range(len(odd))})
    table = read(written(frame, "xlsx"), "a.xlsx").frame
    assert table.rows() == [(text, str(number)) for number, text in enumerate(odd)]


def test_a_workbook_has_numbers_as_numbers_and_leaves_the_rest_blank():
    frame = pl.DataFrame({"share": [0.25, None, float("nan")], "id": [1, 2, 3]})
    book = CalamineWorkbook.from_filelike(io.BytesIO(written(frame, "xlsx")))
    sheet = book.get_sheet_by_index(0, load_merged_cells=False)
    assert sheet.to_python()[1:] == [[0.25, 1], ["", 2], ["", 3]]


def test_a_workbook_is_refused_rather_than_cut_short():
    with pytest.raises(InputError, match="Choose another format"):
        written(pl.DataFrame({"a": ["x" * 40_000]}), "xlsx")


def test_the_read_command_prints_rows_or_the_cause(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "webapp", "read", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)

    (tmp_path / "a.csv").write_text("007:Zoë\n", encoding="utf-8")
    done = run(tmp_path / "a.csv", "--separator", ":", "--header-row", "0")
    assert json.loads(done.stdout) == {"column 1": "007", "column 2": "Zoë"}
    failed = run(tmp_path / "missing.csv")
    assert failed.returncode == 1
    assert failed.stderr == "missing.csv: The file cannot be read: No such file or directory.\n"
