"""CSV and its relatives.

The standard library's strict reader defines what a file means. polars, which is many times
faster, takes the files whose quoting is so regular that the two cannot differ.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import polars as pl

from core.errors import InputError
from core.tables import limits
from core.tables.headers import SAMPLE_ROWS, extent, split_header, with_header
from core.tables.layout import Layout, ReadOptions, Table
from core.tables.rows import frame_of
from core.tables.separators import find_separator, first_rows

_EXCEL_HINT = re.compile(r'"?sep=([ -!#-~\t])"?[,;\t]*\n', re.IGNORECASE)


class _QuoteError(InputError):
    pass


def read_delimited(text: str, options: ReadOptions) -> Table:
    hint = _EXCEL_HINT.match(text)
    if hint:
        text = text[hint.end() :]
    separator = options.separator_character or (hint[1] if hint else find_separator(text))
    # In a file of one column, a comma further down must not make the header look like a title.
    sample = first_rows(text, separator or "\0", SAMPLE_ROWS + (options.header_row or 0))
    header_row, header, notes = split_header(sample, options.header_row)
    separator = separator or ","
    # "name, city" was typed with a space after each separator, which is no part of the cells.
    spaced = len(header) > 1 and all(re.match(r" \S", name) for name in header[1:])
    if spaced:
        header = [name.strip().strip('"') for name in header]

    width = len(header)
    _check_length(text, header_row, width)
    body = None if spaced else _read_regular(text, separator, header_row, width)
    if body is None:
        dialect = {"delimiter": separator, "skipinitialspace": spaced}
        first_line = 2 if hint else 1
        try:
            body = frame_of(_rows(text, first_line, header_row, width, dialect), width)
        except _QuoteError:
            if separator != "\t" or not _has_plain_quotes(text):
                raise
            dialect["quoting"] = csv.QUOTE_NONE
            body = frame_of(_rows(text, first_line, header_row, width, dialect), width)
    layout = Layout("csv", separator=separator, header_row=header_row, notes=notes)
    return Table(with_header(body, header), layout)


def _check_length(text: str, header_row: int, width: int) -> None:
    if text.count("\n") > limits.most_rows(width):
        unquoted = pl.Series([text]).str.replace_all('"[^"]*"', "x")
        limits.check_shape(unquoted.str.count_matches(r"[^\n]\n").item() - header_row, width)


def _has_plain_quotes(text: str) -> bool:
    """Databases write tab-separated files unquoted, so a cell may begin with a quoted word."""
    return re.search(r'(?:^|\t)"[^"\t\n]+"[^"\t\n]', text, re.MULTILINE) is not None


def _read_regular(text: str, separator: str, header_row: int, width: int) -> pl.DataFrame | None:
    mark = rf"\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}\n]*)'
    if '"' in text and not pl.Series([text]).str.contains(rf"\A{cell}(?:[{mark}\n]{cell})*\z")[0]:
        return None
    # The made-up first line fixes the width, whatever the length of the first real row.
    names = separator.join(f'"{position}"' for position in range(width))
    start = sum(
        1 + "".join(row).count("\n") for row in first_rows(text, separator, header_row)
    )  # in lines
    rest = text.split("\n", start)[start:]
    try:
        body = pl.read_csv(
            "\n".join([names, *rest, ""]).encode(),
            separator=separator,
            infer_schema=False,
            truncate_ragged_lines=False,
        )
    except pl.exceptions.PolarsError:
        return None
    return body.fill_null("")


def _rows(
    text: str, first_line: int, header_row: int, width: int, dialect: dict[str, Any]
) -> Iterator[list[str]]:
    lines = (found[0] for found in re.finditer(r"[^\n]*\n|[^\n]+", text))
    reader = csv.reader(lines, strict=True, **dialect)
    line = first_line
    try:
        for _ in islice(reader, header_row):
            line = first_line + reader.line_num
        for row in reader:
            if len(row) == width:
                yield row
            elif extent(row) > width:
                raise InputError(
                    f"Line {line} has {extent(row)} cells, but the header has {width}. Put quotes "
                    "round cells that hold the separator, or set the separator or the header row."
                )
            elif row:
                yield row[:width] + [""] * (width - len(row))
            line = first_line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            raise InputError(
                f"Line {line} has a quote that is never closed, or a cell longer than the limit "
                f"of {limits.CELL_LENGTH:,} characters."
            ) from None
        raise _QuoteError(
            f"Line {line} has a quote that is never closed, or text after a closing quote. "
            'Inside quotes, a quote is written twice ("").'
        ) from None
