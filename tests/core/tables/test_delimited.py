import csv
import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.tables import delimited, find_column

HEADER = ["id", "name", "city", "price", "note"]
ROWS = [
    ("007", "José Müller", "Köln", "1,50", 'said "hi"\nand left'),
    ("12345678901234567890", "Lee, Ann", "NA", "-2,00", ""),
    ("9", " Zoë ", "São Paulo", "", ""),
]


def spell(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def zipped(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


CLEAN = spell()
SAVED_AS = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": spell(delimiter="\t").encode("utf-16"),
    "cp1252": CLEAN.encode("cp1252"),
    "semicolons": spell(delimiter=";"),
    "pipes": spell(delimiter="|"),
    "sep line": "sep=~\n" + spell(delimiter="~"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip("\n"),
    "all quoted": spell(quoting=csv.QUOTE_ALL),
    "title": "Customers\nExported,2024-05-01\n\n" + CLEAN,
    "padded title": "Customers, May;;;;\n;;;;\n" + spell(delimiter=";"),
    "title of two lines": '"Customers\nof May"\n' + CLEAN,
    "captions over the header": "Person,,,Sale,\n" + CLEAN,
    "empty rows": "\n" + spell([HEADER, [], ROWS[0], [""] * 5, *ROWS[1:], [], []]),
    "short rows": spell([HEADER, ROWS[0], ROWS[1][:4], ROWS[2][:3]]),
    "trailing separators": spell([[*row, ""] for row in (HEADER, *ROWS)]),
    "trailing separators in rows": spell([HEADER, *([*row, ""] for row in ROWS)]),
    "spaces in the header": spell([[f"{name}\xa0 " for name in HEADER], *ROWS]),
    "header repeated": spell([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "gzip": gzip.compress(CLEAN.encode()),
    "zip": zipped("export/people.csv", CLEAN),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_every_way_of_saving_gives_the_same_table(read, way):
    frame = read(SAVED_AS[way]).frame
    assert (frame.columns, frame.rows()) == (HEADER, ROWS)


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("a,a,,a 2,\n1,2,3,4,\n", ["a", "a 3", "column 3", "a 2"], [("1", "2", "3", "4")]),
        (",name\n0,Ann\n", ["column 1", "name"], [("0", "Ann")]),
        ("name,,,\nAnn,1,2,3\n", ["name", "column 2", "column 3", "column 4"], [("Ann", *"123")]),
        ("*,^a$\nx,y\n", ["(*)", "(^a$)"], [("x", "y")]),
        ("Exported,2024-05-01\n\nid,n\n1,2\n", ["id", "n"], [("1", "2")]),
        ("Sales,\n,\nid,2024-05-01\n1,2\n", ["id", "2024-05-01"], [("1", "2")]),
        ("a,b\n", ["a", "b"], []),
        ('name\nAnn\n"Lee, Bo"\n', ["name"], [("Ann",), ("Lee, Bo",)]),
        ("tags\nred;blue\ngreen\nred\n", ["tags"], [("red;blue",), ("green",), ("red",)]),
        ('name, city\nAnn, "Ely, UK"\n', ["name", "city"], [("Ann", "Ely, UK")]),
        ('item,size\ndisk,3.5"\ncable,2"\n', ["item", "size"], [("disk", '3.5"'), ("cable", '2"')]),
        ('who\tn\n"Al" Ng\t1\n', ["who", "n"], [('"Al" Ng', "1")]),
        ("Name, first;Sum\nLee, Al;x\n", ["Name, first", "Sum"], [("Lee, Al", "x")]),
        ("a,b\nx;y;z,1\np;q;r,2\n", ["a", "b"], [("x;y;z", "1"), ("p;q;r", "2")]),
    ],
)
def test_awkward_tables(read, text, columns, rows):
    frame = read(text).frame
    assert (frame.columns, frame.rows()) == (columns, rows)


def test_valid_utf_8_is_never_taken_for_another_encoding(read):
    # The detector finds this more natural as Windows-1252.
    name = "hans-peter krфmer"
    assert read(f"name\n{name}\n").frame["name"].to_list() == [name]


@pytest.mark.parametrize("text", ["ann@example.com\nbo@example.com\n", "1,Ann\n2,Bo\n"])
def test_a_header_that_looks_like_data_is_pointed_out(read, text):
    assert "looks like data" in read(text).layout.notes[0]


def test_overrides(read):
    data = "первая\nимя:город\nАня:Тула\n".encode("cp1251")
    table = read(data, encoding="cp1251", separator=":", header_row=2)
    assert table.frame.to_dicts() == [{"имя": "Аня", "город": "Тула"}]
    assert read("1,2\n3,4\n", header_row=0).frame.height == 2


def test_columns_are_found_in_any_letter_case():
    assert find_column(["Name", "Customer ID"], " customer  id") == "Customer ID"
    assert find_column(["ID", "id"], "id") == "id"
    assert find_column(["Name"], "id") is None


def test_a_txt_file_is_lines_of_text_unless_it_has_columns(read):
    lines = ["Lee, Ann", "Chan, Bo"]
    assert read("\n\n".join(lines), "names.txt").frame["text"].to_list() == lines
    assert read(spell(delimiter="\t"), "excel.txt").frame.rows() == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\ufeff \n,,\n", "is empty"),
        ('a,b\n1,2\n3,"x\n5,6\n', "Line 3 has a quote that is never closed"),
        ('a,b\n1,"x\n5,"y"\n', "Line 2 has a quote that is never closed"),
        ('a,"b\n1,2\n', "Line 1 has a quote that is never closed"),
        ('a\tb\n1\t"x\n2\ty\n', "Line 2 has a quote that is never closed"),
        ('a,b\n"1\n1",2\n3,4,5\n', "Line 4 has 3 cells, but the header has 2"),
        ("name\nLee, Ann\nChan, Bo\n", "Line 2 has 2 cells, but the header has 1"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "is an image"),
        (b"a,b\n1,2\n3,\x00\x004\n", "binary data"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=rf"^table\.csv: .*{message}"):
        read(content)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text('a,"\n é', max_size=30))
def test_the_fast_reader_agrees_with_the_strict_one(body):
    text = "x,y,z\n" + body
    fast = delimited._read_regular(text, ",", 1, 3)
    if fast is not None:
        strict = [tuple(row) for row in delimited._rows(text, 1, 1, 3, {}) if any(row)]
        assert [row for row in fast.rows() if any(row)] == strict
