"""The value-category classifier: a small head over a pretrained encoder and exact validators."""

import math
import re
import zlib
from collections.abc import Sequence
from functools import cache

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from core.embedding import embed
from schemamap.files import DATA
from schemamap.models import MULTILINGUAL_ENCODER
from schemamap.validators import VALIDATORS

HEAD_FILE = DATA / "categories.safetensors"

# GRAM's appendix B.
PAPER_CATEGORIES = (
    *("FirstName", "MiddleName", "LastName", "FullName", "BusinessName", "ProductName", "Date"),
    *("Gender", "Email", "URL", "CreditCardNumber", "Timestamp", "AddressLine", "City", "State"),
    *("Country", "PostalCode", "PhoneNumber", "Price", "Currency", "Weight", "FreeText"),
)
# The paper's fall-back covers most columns of a real export, so it is divided further.
CATEGORIES = (
    *PAPER_CATEGORIES,
    *("Identifier", "Integer", "Boolean", "Coordinate", "Barcode", "Image", "Slug", "Username"),
    *("AddressUnit", "Salutation", "JobTitle", "PartyType", "Status", "Priority", "TicketType"),
    *("Channel", "PaymentMethod", "ShippingMethod", "Color", "Size", "Unit", "Tags", "Label"),
)
# Values of these categories say little about what their column means.
VAGUE = ("Date", "Timestamp", "Price", "FreeText", "Identifier", "Integer", "Boolean", "Label")
# The classifier is hardly ever wrong about these.
CERTAIN = ("Email", "URL", "Image", "Date", "Timestamp")

_PROOFS = {"Email": "email", "URL": "url", "Image": "image", "Timestamp": "timestamp"}
_PATTERN_BUCKETS = 768
_MAX_TOKENS = 40


def classify(samples: Sequence[Sequence[str]]) -> np.ndarray:
    """Each sample's probability of each of CATEGORIES; all zero for a sample with no values."""
    probabilities = np.zeros((len(samples), len(CATEGORIES)), np.float32)
    if rows := [row for row, values in enumerate(samples) if values]:
        head = _head()
        hidden = describe([samples[row] for row in rows]) @ head["0.weight"].T + head["0.bias"]
        logits = np.maximum(hidden, 0) @ head["3.weight"].T + head["3.bias"]
        probabilities[rows] = softmax(logits + [_proofs(samples[row]) for row in rows], axis=1)
    return probabilities


def _proofs(values: Sequence[str]) -> np.ndarray:
    """An exact validator that most values pass outweighs the head's doubts."""
    passed = [c for c, test in _PROOFS.items() if np.mean([*map(VALIDATORS[test], values)]) > 0.7]
    return 4 * category_mask(passed)


def category_mask(names: Sequence[str]) -> np.ndarray:
    return np.isin(CATEGORIES, names).astype(np.float32)


def describe(samples: Sequence[Sequence[str]]) -> np.ndarray:
    """The head's input: each sample encoded as one sequence, beside the form of its values."""
    texts = ["; ".join(value[:60] for value in values) for values in samples]
    meaning = embed(texts, MULTILINGUAL_ENCODER, _MAX_TOKENS)
    forms = [np.mean([_form(value) for value in values], axis=0) for values in samples]
    return np.hstack([meaning * 8, forms], dtype=np.float32)


def outline(value: str) -> str:
    """A value with its letters and digits hidden: "Ab-123" is "Aa-999"."""
    marks = (
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in value
    )
    return "".join(marks)


def _form(value: str) -> np.ndarray:
    marks = outline(value)
    runs = "^" + re.sub(r"(.)\1+", r"\1+", marks) + "$"
    pieces = [marks, runs, f"length {min(len(value), 25)}", *(runs[i : i + 4] for i in range(20))]
    if len(value) <= 3:
        pieces.append(f"whole {value.lower()}")
    buckets = np.zeros(_PATTERN_BUCKETS)
    buckets[[zlib.crc32(piece.encode()) % _PATTERN_BUCKETS for piece in pieces if piece]] = 1
    shares = [marks.count(mark) / len(marks) for mark in "9Aa .,-@/"]
    sizes = [math.log(len(value)) / 2, math.log1p(value.count(" ")), value.startswith("0")]
    return np.hstack([[2 * test(value) for test in VALIDATORS.values()], shares, sizes, buckets])


@cache
def _head() -> dict[str, np.ndarray]:
    return {name: array.astype(np.float32) for name, array in load_file(HEAD_FILE).items()}
