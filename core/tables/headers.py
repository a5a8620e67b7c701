"""Finding the header among title rows, and giving every column a name of its own."""

import re
from collections.abc import Iterable, Sequence

import polars as pl

from core.errors import InputError
from core.tables import limits

Row = Sequence[str]

SAMPLE_ROWS = 200
MOST_TITLE_ROWS = 30
_VALUE = re.compile(r"^[\d\W]*\d[\d\W]*$|\S@\S+\.|://|\d[-/.]\d+[-/.]\d")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\u200b-\u200f\u2060\ufeff]")


def extent(row: Row) -> int:
    """How far to the right a row has anything in it."""
    return next((end for end in range(len(row), 0, -1) if row[end - 1].strip()), 0)


def looks_like_names(row: Row) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    # Years may head columns, but numbers, dates and addresses mostly mark a row of data.
    values = [c for c in cells if _VALUE.search(c) and not re.fullmatch(r"(19|20)\d\d", c)]
    return bool(cells) and not values and not _VALUE.search(cells[0])


def find_header(rows: Sequence[Row]) -> int:
    """The index of the header: the first row with anything in it, unless that is a title."""
    extents = [extent(row) for row in rows]
    filled = [index for index, reach in enumerate(extents) if reach]
    if not filled:
        raise InputError("The file is empty.")
    usual = sorted(extents[index] for index in filled)[len(filled) * 9 // 10]
    for index in filled[:MOST_TITLE_ROWS]:
        if _groups_columns(rows[index : index + 3]):
            continue
        named = looks_like_names(rows[index])
        set_apart = extents[index + 1 : index + 2] == [0] or rows[index][0].startswith("#")
        if extents[index] >= usual:
            if named or (index and not extents[index - 1]):
                return index
            if not set_apart:
                break
        elif named and extents[index] * 2 > usual and not set_apart:
            return index
    return filled[0]


def _groups_columns(rows: Sequence[Row]) -> bool:
    """Whether three rows are a few captions over the real header, that header, and data."""
    if len(rows) < 3 or not looks_like_names(rows[1]) or looks_like_names(rows[2]):
        return False
    captions, names, data = (sum(bool(cell.strip()) for cell in row) for row in rows)
    return captions * 2 <= names and data > 0


def header_notes(rows: Sequence[Row], header_row: int) -> tuple[str, ...]:
    """What to tell the user about a header row that the reader chose."""
    if any(map(extent, rows[: header_row - 1])):
        return (f"Row {header_row} was taken as the header, and the rows above it as a title.",)
    if not looks_like_names(rows[header_row - 1]):
        return ("The header looks like data. If the file has no header, set the header row to 0.",)
    return ()


def split_header(rows: Sequence[Row], header_row: int | None) -> tuple[int, Row, tuple[str, ...]]:
    """The header's row number, its cells, and notes, from a file's first rows."""
    notes: tuple[str, ...] = ()
    if header_row is None:
        header_row = find_header(rows) + 1
        notes = header_notes(rows, header_row)
    if header_row > len(rows):
        raise InputError(f"There is no row {header_row} to take as the header.")
    header = rows[header_row - 1] if header_row else [""] * max(map(len, rows), default=0)
    if not header:
        raise InputError(f"Row {header_row or 1} is empty, so it names no columns.")
    limits.check_shape(0, len(header))
    return header_row, header, notes


def tidy(name: str) -> str:
    return " ".join(_INVISIBLE.sub("", name).split())


def distinct_names(header: Iterable[str]) -> list[str]:
    """Name blank headers by their position, and number repeated ones."""
    given = [tidy(name) for name in header]
    if any(len(name) > limits.NAME_LENGTH for name in given):
        raise InputError(
            f"A column's name is longer than the limit of {limits.NAME_LENGTH:,} characters."
        )
    reserved = set(given)
    names: dict[str, None] = {}
    for position, original in enumerate(given, 1):
        stem = name = original or f"column {position}"
        # polars would take such a name for a pattern that selects other columns.
        if name == "*" or (name.startswith("^") and name.endswith("$")):
            stem = name = f"({name})"
        copy = 1
        while name in names or (name != original and name in reserved):
            copy += 1
            name = f"{stem} {copy}"
        names[name] = None
    return list(names)


def with_header(body: pl.DataFrame, header: Row) -> pl.DataFrame:
    """Name the columns, and drop what only pads a table: empty rows, and nameless empty columns."""
    body = body.rename(dict(zip(body.columns, distinct_names(header), strict=True)))
    blank = pl.all().str.contains(r"\S").not_()
    padding = pl.all_horizontal(blank)
    if sum(bool(tidy(name)) for name in header) > 1:  # files that were joined repeat their header
        padding |= pl.all_horizontal(pl.nth(i) == name for i, name in enumerate(header))
    unused = [
        name
        for name, original in zip(body.columns, header, strict=True)
        if not tidy(original) and body.select(name).select(blank.all()).item()
    ]
    return body.filter(~padding).drop(unused)


def find_column(columns: Sequence[str], name: str) -> str | None:
    """The column that a user means by `name`, whatever its letter case and spacing."""
    if name in columns:
        return name
    return next((c for c in columns if tidy(c).casefold() == tidy(name).casefold()), None)
