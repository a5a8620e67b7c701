"""Where to cut a list of pairs that are decided each by itself."""

import numpy as np

_LOWEST = 0.36  # above all that `households` keeps apart
_ASSUMED_MATCHES = 20  # so that a short list is cut at about a half


def best_for_f1(probabilities: np.ndarray) -> float:
    """The cut with the highest expected F1, which is half of that F1. It needs no labels.

    See Lipton, Elkan and Narayanaswamy, "Thresholding Classifiers to Maximize F1 Score".
    """
    ranked = np.append(np.ones(_ASSUMED_MATCHES), np.sort(probabilities)[::-1])
    expected = 2 * ranked.cumsum() / (np.arange(1, len(ranked) + 1) + ranked.sum())
    return max(_LOWEST, float(expected.max()) / 2)
