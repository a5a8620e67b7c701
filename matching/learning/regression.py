"""Bayesian logistic regression that learns how far to trust each group of its inputs."""

import numpy as np
from scipy import linalg
from scipy.special import expit, log_expit

_ROUNDS = 3
_CONVICTION = 3  # how many well-determined weights it takes to change a group's expected size


def fit_weights(
    design: np.ndarray,
    groups: np.ndarray,
    offset: np.ndarray,
    targets: np.ndarray,
    counts: np.ndarray,
) -> np.ndarray:
    """Weights start standard normal. Each group's variance then follows MacKay's update."""
    weights, precision = np.zeros(len(groups)), np.ones(len(groups))

    def loss(trial: np.ndarray) -> float:
        logits = offset + design @ trial
        return float(precision @ trial**2 / 2 - counts @ (targets * logits + log_expit(-logits)))

    for _ in range(_ROUNDS):
        for _ in range(25):
            chances, before = expit(offset + design @ weights), loss(weights)
            scaled = design * np.sqrt(counts * chances * (1 - chances))[:, None]
            curvature = linalg.cho_factor(scaled.T @ scaled + np.diag(precision))
            gradient = design.T @ (counts * (targets - chances)) - precision * weights
            step = linalg.cho_solve(curvature, gradient)
            while loss(weights + step) > before:  # Newton overshoots where the prior is far off
                step /= 2
            weights += step
            if before - loss(weights) < 0.02:
                break
        determined = 1 - precision * linalg.cho_solve(curvature, np.eye(len(groups))).diagonal()
        evidence, size = np.bincount(groups, determined), np.bincount(groups, weights**2)
        precision = ((evidence + _CONVICTION) / (size + _CONVICTION))[groups]
    return weights
