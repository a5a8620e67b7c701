"""Dates in any common spelling, as YYYYMMDD."""

import polars as pl

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH_NUMBERS = {name: f"{number:02}" for number, name in enumerate(_MONTHS, 1)}
_MONTH = rf"(?<m>{'|'.join(_MONTHS)})[a-z]*"
_DAY = r"(?<d>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?<y>\d{4}|\d\d)"
_TIME = r"(?:[ t,]+\d\d?:\d\d.*)?$"

_YEAR_FIRST = rf"^(?<y>\d{{4}})[-/.](?<m>\d\d?)[-/.](?<d>\d\d?){_TIME}"
_COMPACT = r"^(?<y>(?:1[6-9]|20)\d\d)(?<m>\d\d)(?<d>\d\d)$"
_YEAR_LAST = rf"^(?<m>\d\d?)(?<mark>[-/.]) ?(?<d>\d\d?)[-/.] ?{_YEAR}{_TIME}"
_DAY_THEN_NAME = rf"^(?:[a-z]+, )?{_DAY}\W*{_MONTH}\W*{_YEAR}{_TIME}"
_NAME_THEN_DAY = rf"^(?:[a-z]+, )?{_MONTH}\W*{_DAY}\W+{_YEAR}{_TIME}"
_SERIAL_OF_1970 = 25_569
_LAST_YEAR_IN_THIS_CENTURY = 29  # fixed, so that a result does not depend on today's date


def parse_dates(values: pl.Series) -> pl.Series:
    """YYYYMMDD, or null for what is no date. A mistyped day or month is kept as typed."""
    text = values.str.to_lowercase().str.strip_chars()
    dates = pl.Series([None], dtype=pl.String).new_from_index(0, len(text))
    for spelling in (_YEAR_FIRST, _YEAR_LAST, _COMPACT, _DAY_THEN_NAME, _NAME_THEN_DAY):
        unread = dates.is_null().arg_true()
        parts = text.gather(unread).str.extract_groups(spelling).struct.unnest()
        if spelling is _YEAR_LAST:
            parts = _settle_day_and_month(parts)
        dates = dates.scatter(unread, parts.select(_joined()).to_series())
    return dates


def parse_serial_dates(values: pl.Series) -> pl.Series:
    """A spreadsheet's count of days. Only for a column that is known to hold dates."""
    days = values.str.extract(r"^\s*([0-9]{5})(?:[.,][0-9]+)?\s*$").cast(pl.Int32)
    return (days - _SERIAL_OF_1970).cast(pl.Date).dt.strftime("%Y%m%d")


def _settle_day_and_month(parts: pl.DataFrame) -> pl.DataFrame:
    """Read 01/02/2003 the way that the column's unambiguous dates with that mark are written."""
    first, second = (
        pl.col("m").cast(pl.Int32, strict=False),
        pl.col("d").cast(pl.Int32, strict=False),
    )
    votes = ((first > 12).cast(pl.Int32) - (second > 12).cast(pl.Int32)).sum().over("mark")
    usually_day_first = (votes > 0) | ((votes == 0) & (pl.col("mark") != "/"))
    day_first = (first > 12) | ((second <= 12) & usually_day_first)
    return parts.with_columns(
        m=pl.when(day_first).then("d").otherwise("m"), d=pl.when(day_first).then("m").otherwise("d")
    )


def _joined() -> pl.Expr:
    year = pl.col("y").cast(pl.Int32, strict=False)
    century = pl.when(year > 99).then(0).when(year > _LAST_YEAR_IN_THIS_CENTURY).then(1900)
    return pl.concat_str(
        (year + century.otherwise(2000)).cast(pl.String),
        pl.col("m").replace(_MONTH_NUMBERS).str.zfill(2),
        pl.col("d").str.zfill(2),
    )
