"""Excel and OpenDocument workbooks."""

import datetime as dt
import io
from decimal import Decimal

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from core.errors import InputError
from core.tables.headers import find_column
from core.tables.layout import Layout, ReadOptions, Table
from core.tables.rows import grid_table


def read_workbook(data: bytes, options: ReadOptions) -> Table:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if options.sheet is None:
            choice = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or [*names]
        elif name := find_column(names, options.sheet):
            choice = [name]
        else:
            raise InputError(
                f"The workbook has no sheet named “{options.sheet}”. It has: {', '.join(names)}."
            )
        # A cover or a page of notes often comes first, and the table is the fullest sheet.
        loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in choice)
        sheet = max(loaded, key=lambda sheet: sheet.height * sheet.width, default=None)
    except PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except CalamineError as error:
        raise InputError(f"The file is not a workbook that can be read: {error}.") from None
    if sheet is None or sheet.start is None:
        raise InputError("The sheet is empty.")

    note = f"The sheet “{sheet.name}” was read, as the fullest of {len(choice)}."
    notes = (note,) if len(choice) > 1 else ()
    layout = Layout("workbook", sheet=sheet.name, sheets=names, notes=notes)
    rows = ([c if isinstance(c, str) else _text(c) for c in row] for row in sheet.iter_rows())
    return grid_table(rows, sheet.width, options.header_row, layout)


def _text(cell: object) -> str:
    """A typed cell as the spreadsheet would show it, with dates in ISO order."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 2**53:
            return str(int(cell))
        return format(Decimal(f"{cell:.15g}"), "f")  # spreadsheets keep 15 digits
    if isinstance(cell, dt.datetime) and cell.time() == dt.time():
        return str(cell.date())
    return str(cell)
