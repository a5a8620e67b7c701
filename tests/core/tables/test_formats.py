import datetime as dt
import gzip
import io
import json
import random
import zipfile
from contextlib import suppress

import polars as pl
import pytest
import xlsxwriter

from core.errors import InputError
from core.tables import limits, read_table

RECORDS = [
    {"id": 1, "name": "Ann", "home": {"city": "Ely"}, "tags": ["a", "b"], "pets": [{"age": 2}]},
    {"id": 2, "name": None, "home": None, "tags": [], "pets": [{"age": 3}, {"age": 4}]},
]
FLAT = [
    {"id": "1", "name": "Ann", "home.city": "Ely", "tags": "a; b", "pets.age": "2"},
    {"id": "2", "name": "", "home.city": "", "tags": "", "pets.age": "3; 4"},
]


def parquet(frame):
    data = io.BytesIO()
    frame.write_parquet(data)
    return data.getvalue()


def workbook(**sheets):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "dd/mm/yy"}) as book:
        for name, cells in sheets.items():
            sheet = book.add_worksheet(name)
            for corner, row in cells.items():
                sheet.write_row(corner, row)
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps({"count": 2, "page": {"items": RECORDS}})),
        ("a.jsonl", "\r\n\r\n".join(map(json.dumps, RECORDS))),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
        ("a.txt", json.dumps(RECORDS).encode("utf-16")),
        ("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, RECORDS)).encode())),
        ("a.parquet", parquet(pl.DataFrame(RECORDS))),
    ],
    ids=range(7),
)
def test_nested_records_become_dotted_columns(read, name, content):
    assert read(content, name).frame.to_dicts() == FLAT


def test_json_values_stay_as_they_were_written(read):
    text = '{"a": 1.50, "b": 123456789012345678901234567890, "c": true, "d": "x", "d": "y"}'
    expected = ("1.50", "123456789012345678901234567890", "true", "x; y")
    assert read(text, "a.jsonl").frame.rows() == [expected]


def test_json_may_be_rows_or_columns_or_records_by_key(read):
    assert read('[["a", "b"], [1, null]]', "a.json").frame.to_dicts() == [{"a": "1", "b": ""}]
    for text in (
        '{"a": [1, 3], "b": [2, 4]}',
        '{"a": {"0": 1, "1": 3}, "b": {"0": 2, "1": 4}}',
        '{"columns": ["a", "b"], "index": [0, 1], "data": [[1, 2], [3, 4]]}',
        '{"range": "A1:B3", "values": [["a", "b"], [1, 2], [3, 4]]}',
    ):
        assert read(text, "a.json").frame.to_dict(as_series=False) == {"a": [*"13"], "b": [*"24"]}
    keyed = read('{"x": {"n": 1}, "y": {"n": 2}}', "a.json")
    assert keyed.frame.rows() == [("x", "1"), ("y", "2")]


def test_typed_parquet_columns_read_as_they_would_from_a_workbook(read):
    frame = pl.DataFrame(
        {"n": [42.0, None], "at": [dt.datetime(2024, 3, 1), dt.datetime(2024, 3, 1, 9, 30)]}
    )
    rows = read(parquet(frame), "a.parquet").frame.rows()
    assert rows == [("42", "2024-03-01"), ("", "2024-03-01 09:30:00")]


def test_the_fullest_sheet_is_read_unless_one_is_named(read):
    cells = ["007", 42, 0.1 + 0.2, dt.date(1980, 3, 14), True, 4915112345678]
    people = {"B2": ["Customers"], "B4": list("abcdef"), "B5": cells}
    data = workbook(Notes={"A1": ["note"], "A2": ["Read me"]}, People=people)
    table = read(data, "a.xlsx")
    assert table.frame.rows() == [("007", "42", "0.3", "1980-03-14", "TRUE", "4915112345678")]
    assert (table.layout.sheet, table.layout.header_row) == ("People", 4)
    assert read(data, "a.xlsx", header_row=4).frame.equals(table.frame)
    assert read(data, "a.xlsx", sheet="notes").frame.to_dicts() == [{"note": "Read me"}]
    with pytest.raises(InputError, match="It has: Notes, People"):
        read(data, "a.xlsx", sheet="Orders")


BROKEN = {
    "cut off at line 2": ("a.json", '[{"a": 1},\n{"a": "x'),
    "broken at line 2, column 6": ("a.jsonl", '{"a": 1}\n{"a" 2}\n{"a": 3}\n'),
    "cut off at line 1": ("a.json", '[{"a": 1}, {"a": 2}\n'),
    "broken at line 1, column 11": ("a.json", '[{"a": 1} {"a": 2}]'),
    "holds no records": ("a.json", "[]"),
    "half of a Unicode character": ("a.jsonl", '{"a": "\\ud800"}'),
    "nested deeper than the limit of 32": ("a.jsonl", '{"a":' * 40 + "1" + "}" * 40),
    "nested deeper": ("a.json", "[" * 100_000),
    "Parquet file cannot be read": ("a.parquet", parquet(pl.DataFrame(RECORDS))[:-20]),
    "damaged": ("a.xlsx", workbook(a={"A1": ["a"]})[:-200]),
    "sheet is empty": ("a.xlsx", workbook(a={})),
    "Cell limit exceeded": ("a.xlsx", workbook(a={"A1": ["a"], "ZZ1000000": ["stray"]})),
    "limit of 2,000 columns": ("a.csv", ",".join(f"c{n}" for n in range(2001))),
    "“b” is longer than the limit": ("a.csv", "a,b\n1," + "x" * 1_000_001),
}


@pytest.mark.parametrize("message", BROKEN)
def test_broken_and_oversized_files_are_refused_with_the_cause(read, message):
    name, content = BROKEN[message]
    with pytest.raises(InputError, match=message):
        read(content, name)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "a\n" + "x\n" * 11),
        ("a.txt", "x\n" * 11),
        ("a.jsonl", '{"a": 1}\n' * 11),
        ("a.parquet", parquet(pl.DataFrame({"a": range(11)}))),
    ],
    ids=range(4),
)
def test_the_row_limit_holds_for_every_format(read, monkeypatch, name, content):
    monkeypatch.setattr(limits, "ROWS", 10)
    with pytest.raises(InputError, match="limit of 10 rows"):
        read(content, name)


def test_packed_files_are_measured_before_they_are_unpacked(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("a.csv", "a\n" * 1000)
    for content in (gzip.compress(b"a\n" * 1000), archive.getvalue()):
        with pytest.raises(InputError, match="unpacks to more than the limit"):
            read(content)


INTACT = {
    "a.csv": b'Title\n\nid;name\n1;"A ""n""\nn"\n2;B\xc3\xb6\n',
    "a.json": json.dumps({"data": RECORDS}).encode(),
    "a.jsonl": "\n".join(map(json.dumps, RECORDS)).encode(),
    "a.txt": b"one line\nanother\tline\n",
    "a.gz": gzip.compress(json.dumps(RECORDS).encode(), mtime=0),
    "a.xlsx": workbook(a={"A1": ["a", "b"], "A2": [1.5, dt.date(2024, 1, 1)]}),
    "a.parquet": parquet(pl.DataFrame(RECORDS)),
}


@pytest.mark.parametrize("name", INTACT)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(read, name):
    dice = random.Random(name)
    for _ in range(60):
        data = bytearray(INTACT[name])
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(data))
            data[at : at + dice.randint(0, 2)] = dice.choice(
                [*b'",;\n[]{}:\0\xff', dice.randrange(256)]
            ).to_bytes()
        with suppress(InputError):
            frame = read(bytes(data), name).frame
            assert set(frame.dtypes) == {pl.String}
            assert not frame.null_count().sum_horizontal().item()


def test_records_by_key_are_not_taken_for_an_envelope_round_their_own_lists(tmp_path):
    path = tmp_path / "people.json"
    path.write_text('{"a": {"name": "Ann"}, "b": {"name": "Bo", "orders": [{"n": 1}, {"n": 2}]}}')
    assert read_table(path).frame.rows() == [("a", "Ann", ""), ("b", "Bo", "1; 2")]
    path.write_text('{"asked": {"id": 1, "by": "x"}, "reply": {"id": 1, "rows": [{"n": 1}]}}')
    assert read_table(path).frame.rows() == [("1",)]
