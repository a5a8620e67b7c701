"""What a column's own header and values say about each option."""

from collections.abc import Sequence

import numpy as np

from schemamap.catalog import Option
from schemamap.categories import CERTAIN, VAGUE, category_mask
from schemamap.decision import Evidence

_FEW_EXAMPLES = 5
_CLEAR_CLASH = -3
_CHANCE = 0.3  # the likeness that sharing a digit or a stray word gives
_ABOUT_MEANING = ["meaning", "definition", "log_regression", "bias"]


def value_evidence(categories: np.ndarray, options: Sequence[Option]) -> Evidence:
    """The value-category filter. It lowers scores and removes nothing, as it may be wrong."""
    accepted = np.array([category_mask(option.categories) for option in options]).T
    typed, sampled = accepted.any(axis=0), categories.any(axis=1, keepdims=True)
    fit = categories @ accepted
    telling = categories * (1 - category_mask(VAGUE))
    # Of attributes that take the same values, such as three addresses, the main one comes first.
    first: dict[tuple[str, tuple[str, ...]], Option] = {}
    main = [first.setdefault((o.kind.name, o.categories), o) is o for o in options]
    return {
        "fit": fit,
        "telling_fit": telling @ accepted,
        "main_fit": telling @ accepted * main,
        "log_fit": sampled * typed * np.log(fit + 0.02),
        "clash": np.outer(categories @ category_mask(CERTAIN), typed) * np.log(fit + 0.002),
        "untyped": sampled * ~typed,
        "boolean": np.outer(categories @ category_mask(["Boolean"]), ~typed),
        "vague": np.outer(categories @ category_mask(VAGUE), ~typed),
    }


def by_situation(found: Evidence, options: Sequence[Option], described: np.ndarray) -> Evidence:
    """Split each piece of evidence so that it can have another weight in another situation.

    Values count for more when the header is like no example that they suit, and meaning
    when the option has few examples or the column has a description.
    "No target" has weights of its own.
    """
    found = found | {"bias": np.ones(found["words"].shape, np.float32)}
    familiar = (found["words"] * (found["clash"] > _CLEAR_CLASH)).max(axis=1, keepdims=True)
    familiar = ((familiar - _CHANCE) / (1 - _CHANCE)).clip(0)
    real = np.array([option.attribute is not None for option in options])
    bare = np.array([len(option.headers) < _FEW_EXAMPLES for option in options])
    situations = {
        "familiar": familiar * real,
        "strange": (1 - familiar) * real,
        "none familiar": familiar * ~real,
        "none strange": (1 - familiar) * ~real,
    }
    extra = {"bare": bare, "described": described * real}
    return {
        f"{situation} {name}": share * found[name]
        for shares, names in ((situations, list(found)), (extra, _ABOUT_MEANING))
        for situation, share in shares.items()
        for name in names
    }
