"""Parquet. Typed and nested columns become text, as they do from JSON."""

import io
from collections.abc import Iterator

import polars as pl

from core.errors import InputError
from core.tables import limits
from core.tables.headers import distinct_names
from core.tables.layout import Layout, Table
from core.tables.nested import LIST_SEPARATOR


def read_parquet(data: bytes) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(data))
        limits.check_shape(scan.select(pl.len()).collect().item(), len(scan.collect_schema()))
        parts, size = [scan.head(0).collect()], 0
        for part in scan.collect_batches(chunk_size=20_000):
            size += int(part.estimated_size())
            limits.check_unpacked_bytes(size)
            parts.append(part)
        columns = [leaf for c in pl.concat(parts) for leaf in _as_text(c.name, c.rename(""), 0)]
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"The Parquet file cannot be read: {reason}.") from None
    names = distinct_names(name for name, _ in columns)
    frame = pl.DataFrame(dict(zip(names, (cells for _, cells in columns), strict=True)))
    return Table(frame.filter(pl.any_horizontal(False, pl.all() != "")), Layout("parquet"))


def _as_text(name: str, cells: pl.Series, depth: int) -> Iterator[tuple[str, pl.Series]]:
    if depth > limits.NESTING:
        raise limits.too_deep()
    if cells.dtype == pl.Struct:
        for field in cells.struct.unnest():
            yield from _as_text(f"{name}.{field.name}", field.rename(""), depth + 1)
    elif cells.dtype in (pl.List, pl.Array):
        items = cells.to_frame("item").with_row_index("row")
        items = items.explode("item", empty_as_null=True, keep_nulls=True)
        joined = pl.col("item").filter(pl.col("item") != "").str.join(LIST_SEPARATOR)
        for path, text in _as_text(name, items["item"], depth + 1):
            rows = items.with_columns(item=text).group_by("row", maintain_order=True)
            yield path, rows.agg(joined)["item"]
    else:
        yield name, _scalars(cells).fill_null("")


def _scalars(cells: pl.Series) -> pl.Series:
    if cells.dtype.is_float():
        # pandas turns whole numbers into floats as soon as one is missing.
        return cells.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if cells.dtype == pl.Datetime:
        return cells.cast(pl.String).str.replace(r"\.0+\b", "").str.strip_suffix(" 00:00:00")
    if cells.dtype == pl.Duration:
        return cells.dt.to_string("iso")
    if cells.dtype == pl.Binary:
        try:
            return cells.cast(pl.String)
        except pl.exceptions.PolarsError:
            return cells.bin.encode("hex")
    return cells.cast(pl.String)
