"""The two optimisers that training needs. SciPy would more than double the size of the installed libraries."""

from collections.abc import Callable

import numpy as np

from meant_langmodel.source.ngram import Floats

_MAX_ITERATIONS = 2000
_MIN_STEP = 1e-12


def minimise(loss: Callable[[Floats], tuple[float, Floats]], start: Floats, *, tolerance: float) -> Floats:
    """Minimise `loss` by BFGS, until no gradient component exceeds `tolerance`. `loss` returns (value, gradient)."""
    point, (value, gradient) = start, loss(start)
    inverse_hessian = identity = np.eye(len(start))
    for _ in range(_MAX_ITERATIONS):
        if np.abs(gradient).max() <= tolerance:
            break
        step = -inverse_hessian @ gradient
        step /= max(np.abs(step).max(), 1)
        while not (trial := loss(point + step))[0] <= value + 1e-4 * (gradient @ step):
            step /= 4
            if np.abs(step).max() < _MIN_STEP:
                return point
        if (curvature := (gradient_change := trial[1] - gradient) @ step) > 0:
            projection = identity - np.outer(step, gradient_change) / curvature
            inverse_hessian = projection @ inverse_hessian @ projection.T + np.outer(step, step) / curvature
        point, (value, gradient) = point + step, trial
    return point


def poisson_regression(
    features: Floats, observed_counts: Floats, exposures: Floats, *, l2_penalty: float
) -> tuple[Floats, float]:
    """Fit the weights and intercept of each row's log rate by Newton's method, with `l2_penalty` on the weights."""
    rows = np.column_stack([features, np.ones(len(features))])
    penalties = np.append(np.full(features.shape[1], l2_penalty), 1e-6)
    weights = np.append(
        np.zeros(features.shape[1]), np.log((observed_counts.sum() + 0.5) / (exposures.sum() + 1))
    )
    for _ in range(_MAX_ITERATIONS):
        expected = exposures * np.exp(rows @ weights)
        gradient = rows.T @ (expected - observed_counts) + penalties * weights
        step = np.linalg.solve((rows.T * expected) @ rows + np.diag(penalties), gradient)
        weights -= step / max(np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-8:
            break
    return weights[:-1], float(weights[-1])
