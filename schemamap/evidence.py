"""What a column's own header and values say about each option."""

from collections.abc import Sequence

import numpy as np

from schemamap.catalog import Option
from schemamap.categories import CERTAIN, VAGUE, category_mask
from schemamap.decision import Evidence

_FEW_EXAMPLES = 5


def value_evidence(categories: np.ndarray, options: Sequence[Option]) -> Evidence:
    """The value-category filter. It lowers scores and removes nothing, as it may be wrong."""
    accepted = np.array([category_mask(option.categories) for option in options]).T
    typed, sampled = accepted.any(axis=0), categories.any(axis=1, keepdims=True)
    fit = categories @ accepted
    return {
        "fit": fit,
        "telling_fit": (categories * (1 - category_mask(VAGUE))) @ accepted,
        "log_fit": sampled * typed * np.log(fit + 0.02),
        "clash": np.outer(categories @ category_mask(CERTAIN), typed) * np.log(fit + 0.002),
        "untyped": sampled * ~typed,
        "boolean": np.outer(categories @ category_mask(["Boolean"]), ~typed),
        "vague": np.outer(categories @ category_mask(VAGUE), ~typed),
    }


def by_situation(found: Evidence, options: Sequence[Option]) -> Evidence:
    """Split each piece of evidence so that it can have another weight in another situation.

    Values count for more when the header is like no example, and descriptions when the option
    has few examples. "No target" has weights of its own.
    """
    found = found | {"bias": np.ones(found["words"].shape, np.float32)}
    familiar = found["words"].max(axis=1, keepdims=True)
    real = np.array([option.attribute is not None for option in options])
    bare = np.array([len(option.headers) < _FEW_EXAMPLES for option in options])
    situations = {
        "familiar": familiar * real,
        "strange": (1 - familiar) * real,
        "none familiar": familiar * ~real,
        "none strange": (1 - familiar) * ~real,
    }
    split = {
        f"{situation} {name}": share * values
        for situation, share in situations.items()
        for name, values in found.items()
    }
    return split | {
        f"bare {name}": bare * found[name] for name in ("meaning", "definition", "bias")
    }
