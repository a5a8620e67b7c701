"""How far two values of one kind agree, from 0 to 1. Only equal values reach 1."""

from collections.abc import Callable

import numpy as np
import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.process import cpdist

from core.values import Kind
from core.values.names import nickname_pairs

Measure = Callable[[pl.Series, pl.Series], np.ndarray]
NEARLY = 0.97
_A, _B = pl.col("a"), pl.col("b")
_METRES_PER_DEGREE = 111_200


def agreement(a: pl.Series, b: pl.Series, kind: Kind) -> np.ndarray:
    scores = (a == b).cast(pl.Float32).to_numpy(writable=True)  # a blank side gives NaN
    differing = np.flatnonzero(scores == 0)
    if len(differing):
        measure = _MEASURES.get(kind, _spelling)
        scores[differing] = np.clip(measure(a.gather(differing), b.gather(differing)), 0, NEARLY)
    return scores


def _edits(a: pl.Series, b: pl.Series) -> np.ndarray:
    return cpdist(a.to_list(), b.to_list(), scorer=OSA.distance, dtype=np.int32)


def _where(a: pl.Series, b: pl.Series, condition: pl.Expr) -> np.ndarray:
    return pl.DataFrame({"a": a, "b": b}).select(condition).to_series().to_numpy()


def _lengths(a: pl.Series, b: pl.Series) -> np.ndarray:
    """The shorter's and the longer's."""
    return np.sort([side.str.len_bytes().to_numpy().astype(np.int32) for side in (a, b)], axis=0)


def _spelling(a: pl.Series, b: pl.Series) -> np.ndarray:
    return 1 - _edits(a, b) / _lengths(a, b)[1].clip(1)


def _slips(a: pl.Series, b: pl.Series) -> np.ndarray:
    """For digits, where two slips are already as likely to be chance."""
    return np.choose(np.minimum(_edits(a, b), 4), [1, 0.85, 0.55, 0.25, 0])


def _name(a: pl.Series, b: pl.Series) -> np.ndarray:
    edits = _edits(a, b)
    shortest, longest = _lengths(a, b)
    begins = _where(a, b, _A.str.starts_with(_B) | _B.str.starts_with(_A))
    is_part = edits == longest - shortest  # "lee" of "lee park", or letters left out
    return np.select(
        [(edits == 1) & (longest > 3), begins & (shortest > 2), begins, is_part & (shortest > 3)],
        [0.88, 0.82, 0.72, 0.78],
        0.9 * (1 - edits / longest),
    )


def _given_name(a: pl.Series, b: pl.Series) -> np.ndarray:
    return np.where((a + " " + b).is_in(nickname_pairs().implode()), 0.93, _name(a, b))


def _email(a: pl.Series, b: pl.Series) -> np.ndarray:
    """A shared domain says little, so the part before the @ counts most."""
    user_a, user_b = (side.str.replace("@.*", "") for side in (a, b))
    return np.where(_edits(a, b) <= 2, 0.92, 0.85 * _spelling(user_a, user_b))


def _phone(a: pl.Series, b: pl.Series) -> np.ndarray:
    lacks_area_code = _where(a, b, _A.str.ends_with(_B) | _B.str.ends_with(_A))
    return np.where(lacks_area_code, NEARLY, _slips(a, b))


def _date(a: pl.Series, b: pl.Series) -> np.ndarray:
    swapped = a.str.head(4) + a.str.tail(2) + a.str.slice(4, 2) == b
    same_year = (a.str.head(4) == b.str.head(4)).to_numpy()
    return np.where(swapped, 0.93, np.maximum(_slips(a, b), 0.3 * same_year))


def _code(a: pl.Series, b: pl.Series) -> np.ndarray:
    inside = _A.str.contains(_B, literal=True) | _B.str.contains(_A, literal=True)
    is_long = _lengths(a, b)[0] > 3
    return np.where(_where(a, b, inside) & is_long, 0.93, np.minimum(_spelling(a, b), 0.88))


def _numbers(values: pl.Series) -> np.ndarray:
    return values.cast(pl.Float64, strict=False).to_numpy()


def _quantity(a: pl.Series, b: pl.Series) -> np.ndarray:
    """0.9 when 1% apart, 0.5 when 25% apart."""
    x, y = _numbers(a), _numbers(b)
    return 1 - np.sqrt(np.abs(x - y) / np.maximum(np.abs(x), np.abs(y)).clip(1e-9))


def _year(a: pl.Series, b: pl.Series) -> np.ndarray:
    return 0.7 / np.abs(_numbers(a) - _numbers(b))


def _position(a: pl.Series, b: pl.Series) -> np.ndarray:
    """0.8 at 10 m, 0.6 at 100 m, 0.4 at a kilometre."""
    (lat_a, lon_a), (lat_b, lon_b) = (
        map(_numbers, side.str.split_exact(" ", 1).struct.unnest()) for side in (a, b)
    )
    degrees = np.hypot(lat_a - lat_b, (lon_a - lon_b) * np.cos(np.radians(lat_a)))
    return 1 - np.log10(1 + degrees * _METRES_PER_DEGREE) / 5


_MEASURES: dict[Kind, Measure] = {
    Kind.GIVEN_NAME: _given_name,
    Kind.FAMILY_NAME: _name,
    Kind.EMAIL: _email,
    Kind.PHONE: _phone,
    Kind.DATE: _date,
    Kind.CODE: _code,
    Kind.QUANTITY: _quantity,
    Kind.YEAR: _year,
    Kind.POSITION: _position,
    Kind.BOOKKEEPING: lambda a, b: np.zeros(len(a)),
}
