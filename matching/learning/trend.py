"""How a second model's opinion of a pair usually follows the first one's.

The first knows better how many pairs match. So all that counts of the second is how much more, or
less, it likes a pair than it likes other pairs of the same first score.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit

_LEAST_DEVIATION = 0.05  # or the noise of a model that has nothing to add would be magnified


class Trend(NamedTuple):
    """Both models' opinions are log odds."""

    slope: float = 0
    offset: float = 0
    deviation: float = 1

    @classmethod
    def fit(cls, first: np.ndarray, second: np.ndarray) -> Self:
        # Weighted by doubt, the moves up and down leave the expected number of matches as it is.
        weights = expit(first) * expit(-first)
        root = np.sqrt(weights)
        slope, offset = np.linalg.lstsq(np.vander(first, 2) * root[:, None], second * root)[0]
        deviation = np.average((second - slope * first - offset) ** 2, weights=weights) ** 0.5
        return cls(float(slope), float(offset), float(deviation) + _LEAST_DEVIATION)

    def surprise(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """In deviations above the line."""
        return (second - self.slope * first - self.offset) / self.deviation
