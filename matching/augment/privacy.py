"""Which columns may go to an LLM when nobody has chosen."""

import re

import polars as pl

from core.values import Kind, detect_kind, header_words

_NAMES_A_PERSON = {Kind.GIVEN_NAME, Kind.FAMILY_NAME, Kind.PERSON_NAME, Kind.EMAIL}
_LOCATES_A_PERSON = {
    Kind.PHONE,
    Kind.ADDRESS,
    Kind.POSTCODE,
    Kind.LATITUDE,
    Kind.LONGITUDE,
    Kind.POSITION,
}
_PERSONAL_HEADER = re.compile(
    r"\b(birth\w*|dob|ssn|social security|passport|gender|sex|ethnicity|religion|diagnosis|salary"
    r"|patient|customer|employee|user ?name|password|iban|account|card number|tax|ip)\b"
)
_CONTACT_DETAIL = r"\w@\w+\.\w|\+\d[\d ()-]{8,}|\(?\b\d{3}[)-] ?\d{3}-\d{4}\b"
_SAMPLE_SIZE = 2000


def impersonal_columns(frame: pl.DataFrame) -> list[str]:
    """In a table of people no column is impersonal: whatever it says is said of someone."""
    sample = frame.gather_every(frame.height // _SAMPLE_SIZE + 1)
    kinds = {column: detect_kind(column, sample[column]) for column in sample.columns}
    if any(
        kind in _NAMES_A_PERSON or _PERSONAL_HEADER.search(header_words(column))
        for column, kind in kinds.items()
    ):
        return []
    return [
        column
        for column, kind in kinds.items()
        if kind not in _LOCATES_A_PERSON
        and sample[column].str.contains(_CONTACT_DETAIL).sum() <= sample.height / 100
    ]
