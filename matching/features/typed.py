"""Field by field: how far two records agree, and how rare what they agree on is."""

from functools import reduce
from itertools import product

import numpy as np
import polars as pl

from core.values import Kind
from matching.encoding.layout import Comparison
from matching.encoding.records import COMPARED_AS_TEXT, Encoder, Records
from matching.features import Features, ends, ratio
from matching.features.agreement import NEARLY, agreement
from matching.features.overlap import cosine_or_containment

CLOSE, FAR = 0.8, 0.4
_SUMMARISED = (
    Kind.GIVEN_NAME, Kind.FAMILY_NAME, Kind.EMAIL, Kind.PHONE, Kind.ADDRESS, Kind.POSTCODE,
    Kind.POSITION, Kind.DATE, Kind.YEAR, Kind.QUANTITY, Kind.CODE, Kind.CATEGORY, Kind.TEXT,
)  # fmt: skip
_OFTEN_SEVERAL = (Kind.QUANTITY, Kind.CODE, Kind.TEXT, Kind.CATEGORY)
_IDENTIFYING = (
    Kind.GIVEN_NAME,
    Kind.FAMILY_NAME,
    Kind.EMAIL,
    Kind.PHONE,
    Kind.ADDRESS,
    Kind.DATE,
    Kind.CODE,
)


def field_features(encoder: Encoder, records: Records, pairs: pl.DataFrame) -> Features:
    """agree_N and sharers_N for the Nth comparison. These differ from table to table."""
    left, right = ends(pairs)
    a, b = records.values[left], records.values[right]
    agreements, sharers = {}, {}
    for comparison in encoder.layout.comparisons:
        column = comparison.column
        agreements[column] = np.full(len(left), np.nan, np.float32)
        sharers[column] = np.zeros(len(left))
        for one, other in product([column, *comparison.spares], repeat=2):
            if comparison.kind in COMPARED_AS_TEXT:
                text = cosine_or_containment(records.pieces[column], encoder.trigram_rarity, pairs)
                scores = np.where((a[one] == b[other]).fill_null(False), 1, text.clip(max=NEARLY))
            else:
                scores = agreement(a[one], b[other], comparison.kind)
            better = np.isnan(agreements[column]) | (scores > agreements[column])
            counts = np.maximum(
                records.counts[one].to_numpy()[left], records.counts[other].to_numpy()[right]
            )
            agreements[column][better], sharers[column][better] = scores[better], counts[better]
    if "given" in agreements and "family" in agreements:
        _allow_swapped_names(a, b, agreements["given"], agreements["family"])
    features = {"same_generation": (a["generation"] == b["generation"]).cast(pl.Float32).to_numpy()}
    for number, (column, scores) in enumerate(agreements.items()):
        features[f"agree_{number}"] = scores
        features[f"sharers_{number}"] = np.where(
            scores >= CLOSE, np.log(sharers[column].clip(2)), np.nan
        )
    return features | {"same_house": _same_house(encoder.layout.comparisons, a, b)}


def kind_features(comparisons: list[Comparison], fields: Features, records: int) -> Features:
    """The same by kind of value, which a model of other tables can read."""
    blank = np.full(len(fields["same_house"]), np.nan, np.float32)
    features: Features = {}
    for kind in _SUMMARISED:
        numbers = [n for n, c in enumerate(comparisons) if _summarised_as(c) is kind]
        of_kind = [fields[f"agree_{number}"] for number in numbers]
        name = kind.name.lower()
        features[name] = reduce(np.fmax, of_kind, blank)
        if kind in _OFTEN_SEVERAL:
            features[f"{name}_min"] = reduce(np.fmin, of_kind, blank)
        if kind in _IDENTIFYING:
            sharers = (fields[f"sharers_{number}"] for number in numbers)
            features[f"{name}_sharers"] = reduce(np.fmin, sharers, blank)
    present, close, far, surprise = np.zeros((4, len(blank)), np.float32)
    for number, comparison in enumerate(comparisons):
        if comparison.kind is not Kind.BOOKKEEPING:
            scores = fields[f"agree_{number}"]
            surprise += np.nan_to_num((np.log(records + 20) - fields[f"sharers_{number}"]) * scores)
            if comparison.kind is not Kind.CATEGORY:
                present += scores >= 0
                close += scores >= CLOSE
                far += scores < FAR
    return features | {
        "close_fields": close,
        "far_fields": far,
        "close_share": ratio(close, present),
        "far_share": ratio(far, present),
        # Above 0, no two strangers in a table of this size would be expected to agree so well.
        "coincidence": surprise - np.log(records + 20),
    }


def _summarised_as(comparison: Comparison) -> Kind | None:
    if comparison.kind in (Kind.TEXT, Kind.COMPANY, Kind.PERSON_NAME):
        return None if comparison.is_main else Kind.TEXT  # the main field has features of its own
    return comparison.kind


def _allow_swapped_names(
    a: pl.DataFrame, b: pl.DataFrame, given: np.ndarray, family: np.ndarray
) -> None:
    rows = np.flatnonzero(~(np.fmax(given, family) >= 0.7))
    a, b = a.select("given", "family")[rows], b.select("given", "family")[rows]
    one = agreement(a["given"], b["family"], Kind.GIVEN_NAME)
    other = agreement(a["family"], b["given"], Kind.GIVEN_NAME)
    swapped = np.fmax(one, other) >= CLOSE
    # Which of the two is the given name is unknown, so a difference counts as the worse kind.
    given[rows[swapped]] = np.minimum(one, other)[swapped].clip(max=NEARLY)
    family[rows[swapped]] = np.fmax(one, other)[swapped].clip(max=NEARLY)


def _same_house(comparisons: list[Comparison], a: pl.DataFrame, b: pl.DataFrame) -> np.ndarray:
    for comparison in comparisons:
        if comparison.kind is Kind.ADDRESS:
            one, other = (side[comparison.column].str.extract(r"\b[0-9]+\b", 0) for side in (a, b))
            if one.count():
                return (one == other).cast(pl.Float32).to_numpy()
    return np.full(a.height, np.nan, np.float32)
