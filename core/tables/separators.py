"""Working out what separates the cells of a text file."""

import csv
import io
from itertools import islice

from core.tables import limits
from core.tables.headers import SAMPLE_ROWS, Row, extent, find_header, looks_like_names
from core.tables.layout import SEPARATORS

# A cell just past our own limit must reach the check that names its column.
csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.CELL_LENGTH))


def first_rows(text: str, separator: str, count: int = SAMPLE_ROWS) -> list[list[str]]:
    """A lenient look at the start of a file. Faults are for the full reading to report."""
    start = io.StringIO(text[: 2 * limits.CELL_LENGTH])
    return list(islice(csv.reader(start, delimiter=separator), count))


def _fit(rows: list[list[str]]) -> tuple[float, int]:
    """The share of rows that have the header's shape, and its width."""
    if not any(map(extent, rows)):
        return 0, 0
    start = find_header(rows)
    width = len(rows[start])
    if width == 1:
        return 0, 1

    def credit(row: Row) -> float:
        if extent(row) > width or len(row) == 1:
            return 0
        return 1 if len(row) >= width else 0.9

    filled = [row for row in rows[start:] if extent(row)]
    # A title should cost a little, or any line with a comma in it could pass for the header.
    titles = sum(bool(extent(row)) for row in rows[:start])
    share = sum(map(credit, filled)) / (len(filled) + min(titles, 1) / 2)
    # Or the "title" is the real header, and some column holds lists.
    above = "".join(rows[start - 1]) if start else ""
    shared = any(0 < above.count(m) == "".join(rows[start]).count(m) for m in SEPARATORS.values())
    if titles and (share <= 0.5 or (width == 2 and rows[start][1].startswith(" "))):
        return 0, width
    return (share / 2 if shared and len(rows[start - 1]) == 1 else share), width


def find_separator(text: str) -> str | None:
    """The separator that gives the most regular table, or None if the file has one column."""
    fits = {mark: _fit(first_rows(text, mark)) for mark in SEPARATORS.values()}
    best = max(share for share, _ in fits.values())
    # Among near equals the widest wins: "Name, first;Price;City" has a comma in every row.
    close = [mark for mark, (share, _) in fits.items() if share and share >= 0.75 * best]
    return max(close, key=lambda mark: (fits[mark][1], fits[mark][0], mark != ","), default=None)


def is_table(text: str) -> bool:
    """Whether a file that does not say what it is has columns, or just a record on each line."""
    separator = find_separator(text)
    if separator is None:
        return False
    rows = first_rows(text, separator)
    header = rows[find_header(rows)]
    # In prose and in lists of names, a space follows each comma.
    prose = separator != "\t" and all(cell.startswith(" ") for cell in header[1:])
    named = separator == "\t" or looks_like_names(header)
    return _fit(rows)[0] >= 0.7 and named and not prose
