"""The largest tables that are read. Each limit is checked before the memory is spent."""

from core.errors import InputError

BYTES = 2 * 1024**3
UNPACKED_BYTES = 2 * 1024**3
ROWS = 10_000_000
COLUMNS = 2_000
CELLS = 200_000_000
CELL_LENGTH = 1_000_000
NAME_LENGTH = 1_000
NESTING = 32


def check_bytes(size: int) -> None:
    if size > BYTES:
        raise InputError(f"The file is larger than the limit of {BYTES / 1024**3:g} GB.")


def check_unpacked_bytes(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {UNPACKED_BYTES / 1024**3:g} GB."
        )


def check_shape(rows: int, columns: int) -> None:
    for count, limit, noun in (
        (columns, COLUMNS, "columns"),
        (rows, ROWS, "rows"),
        (rows * columns, CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than the limit of {limit:,} {noun}.")


def most_rows(columns: int) -> int:
    return min(ROWS, CELLS // max(columns, 1))


def long_cell(column: str) -> InputError:
    return InputError(
        f"A cell in the column “{column}” is longer than the limit of {CELL_LENGTH:,} characters."
    )


def too_deep() -> InputError:
    return InputError(f"The records are nested deeper than the limit of {NESTING} levels.")
