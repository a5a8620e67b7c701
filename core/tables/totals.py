"""Telling a spreadsheet's last row of totals from a record."""

import re
from dataclasses import replace

import polars as pl

from core.tables.layout import Table

_LABEL = re.compile(
    r"(grand |sub)?totals?|sum|totale[ns]?|total g[eé]n[eé]ral|total geral|totaal|totalt"
    r"|summ[ae]|suma|gesamt(summe|ergebnis)?|razem|итого|合計|合计|総計|总计",
    re.IGNORECASE,
)
_ORNAMENTS = r"[\s'\u2019\p{Sc}]|^[A-Z]{3}\b|\b[A-Z]{3}$"  # digit spacing, and currencies
_NOTE = "The last row holds the totals of the rows above it, and was left out."


def without_totals(table: Table) -> Table:
    """A firm may be called Total, so a label is not enough: the row must add up."""
    frame = table.frame
    if frame.height < 3:
        return table
    cells = {name: cell.strip(" :*") for name, cell in frame.row(-1, named=True).items()}
    filled = [name for name, cell in cells.items() if cell]
    figures = [name for name in filled if not _LABEL.fullmatch(cells[name])]
    if len(figures) != len(filled) - 1:
        return table
    # Counts and averages may stand beside the sums, but nothing that a record would hold.
    if not all(_is_number(cells[name]) for name in figures):
        return table
    if not any(_ends_in_its_sum(frame[name], point) for name in figures for point in ".,"):
        return table
    return Table(frame.head(-1), replace(table.layout, notes=(*table.layout.notes, _NOTE)))


def _is_number(cell: str) -> bool:
    cells = pl.Series([cell.removesuffix("%")])
    return any(_numbers(cells, point).count() for point in ".,")


def _ends_in_its_sum(cells: pl.Series, point: str) -> bool:
    numbers = _numbers(cells, point)
    total, parts = numbers[-1], numbers.head(-1).drop_nulls()
    if total is None or (parts != 0).sum() < 2 or total == parts[-1] + 1:  # ids: 1, 2, 3
        return False
    # Cells that were saved as shown are rounded, and their sum was not.
    decimals = re.search(rf"[{point}](\d+)\D*$", cells[-1])
    rounding = len(parts) ** 0.5 / 10 ** len(decimals[1]) if decimals else 0
    return abs(parts.sum() - total) <= rounding + abs(total) * 1e-12


def _numbers(cells: pl.Series, point: str) -> pl.Series:
    """Null where a cell is no number with this decimal point."""
    bare = cells.str.replace_all(_ORNAMENTS, "").str.replace(r"^\((.*)\)$", "-$1")
    grouping = "," if point == "." else "."
    digits = bare.str.replace_all(rf"[{grouping}](\d{{3}})", "$1").str.replace(f"[{point}]", ".")
    well_formed = bare.str.contains(rf"^[-+]?\d*([{grouping}]\d{{3}})*([{point}]\d+)?$")
    return digits.cast(pl.Float64, strict=False).set(~well_formed, None)
