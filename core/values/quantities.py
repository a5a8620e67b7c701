"""Prices, counts and measures as numbers in one unit, whatever their decimal mark."""

import polars as pl

# Each unit's size in grams, millilitres, millimetres, megabytes or seconds.
_UNITS = {
    "mg": 0.001, "g": 1, "kg": 1000, "oz": 28.3495, "ounce": 28.3495, "ounces": 28.3495,
    "lb": 453.592, "lbs": 453.592, "pound": 453.592, "pounds": 453.592,
    "ml": 1, "cl": 10, "dl": 100, "l": 1000, "gal": 3785.41,
    "mm": 1, "cm": 10, "m": 1000, "in": 25.4, "inch": 25.4, "inches": 25.4, "ft": 304.8,
    "kb": 0.001, "mb": 1, "gb": 1000, "tb": 1e6,
    "s": 1, "sec": 1, "min": 60, "mins": 60, "minutes": 60, "h": 3600, "hr": 3600, "hours": 3600,
}  # fmt: skip
_QUANTITY = (
    r"^(?:[a-z]{0,3} ?\p{Sc}|[a-z]{3} )? ?(?<number>-?\d[\d.,' ]*?) ?(?<unit>[a-z]*|\p{Sc}|%)\.?$"
)
_EXPONENT = r"^(?<mantissa>-?\d[.,]?\d*)e(?<power>[-+]\d\d?)$"  # as a narrow spreadsheet cell shows
_DURATION = r"^(?<minutes>\d{1,3}):(?<seconds>\d\d)$"
_DECIMAL_COMMA = r",(?:\d{1,2}|\d{4,})$|\.\d{3},|^-?0,"
_DECIMAL_POINT = r"\.(?:\d{1,2}|\d{4,})$|,\d{3}\.|^-?0\."


def parse_quantities(values: pl.Series) -> pl.Series:
    """Floats, or null for what is no quantity. 1,500 and 1.500 follow the column's habit."""
    text = values.str.to_lowercase().str.strip_chars().str.replace_all(r"\s+", " ")
    number = pl.col("number")
    comma, point = number.str.contains(_DECIMAL_COMMA), number.str.contains(_DECIMAL_POINT)
    has_decimal_comma = comma | (~point & (comma.sum() > point.sum()))
    plain = (
        pl.when(has_decimal_comma)
        .then(number.str.replace_all(r"[.' ]", "").str.replace(",", "."))
        .otherwise(number.str.replace_all(r"[,' ]", ""))
    )
    measure = plain.cast(pl.Float64, strict=False) * pl.col("unit").replace_strict(
        _UNITS, default=1.0, return_dtype=pl.Float64
    )
    minutes, seconds, mantissa, power = (
        pl.col(part).str.replace(",", ".").cast(pl.Float64, strict=False)
        for part in ("minutes", "seconds", "mantissa", "power")
    )
    parts = text.str.extract_groups(f"{_EXPONENT}|{_QUANTITY}|{_DURATION}").struct.unnest()
    return parts.select(
        pl.coalesce(measure, 60 * minutes + seconds, mantissa * 10**power)
    ).to_series()
