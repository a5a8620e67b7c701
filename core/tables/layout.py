"""What the reader is told, and what it answers."""

from dataclasses import dataclass

import polars as pl

from core.errors import InputError

FORMATS = ("csv", "json", "jsonl", "text")  # workbooks and Parquet are known by their first bytes
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}


@dataclass(frozen=True)
class ReadOptions:
    """Overrides. Whatever is left as None is worked out from the file."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None  # one character, or a name from SEPARATORS
    header_row: int | None = None  # counted from 1, as a spreadsheet does; 0 for no header
    sheet: str | None = None  # of a workbook, or the list of records in a JSON document

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise InputError(f"The format must be one of {', '.join(FORMATS)}.")
        if self.header_row is not None and not 0 <= self.header_row <= 1000:
            raise InputError("The header row must be from 1 to 1000, or 0 for no header.")
        mark = self.separator_character
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(
                f"The separator must be one ASCII character, or one of {', '.join(SEPARATORS)}."
            )

    @property
    def separator_character(self) -> str | None:
        names = SEPARATORS | {r"\t": "\t"}
        return None if self.separator is None else names.get(self.separator, self.separator)


@dataclass(frozen=True)
class Layout:
    """How a file was understood."""

    format: str
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # choices that the user may want to override


@dataclass(frozen=True)
class Table:
    frame: pl.DataFrame  # every column is a String, and a blank cell is "", never null
    layout: Layout
