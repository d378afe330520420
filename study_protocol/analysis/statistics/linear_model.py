"""The one model behind every comparison of means: each arm's mean at each time, adjusted for covariates.

With one time it is ANCOVA with HC2 errors, and with no covariate either it is Welch's test. With several times it is the
mixed model for repeated measures (MMRM), which statsmodels lacks: REML, an unstructured covariance, and CR2 errors.

In the subscripts, i is a person, and s and t are times.

HC2 is MacKinnon and White's (1985), and CR2 is Bell and McCaffrey's (2002). Both let the arms differ in size and
spread. The MMRM takes what is missing to be missing at random. Its degrees of freedom count only those who gave the
time that is tested, so they are fewer than those of R's `mmrm`.
"""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_MOST_ROUNDS, _CLOSE_ENOUGH, _SINGULAR = 500, 1e-7, 1e-8


class Estimate(NamedTuple):
    value: float
    error: float
    df: float


@dataclass(frozen=True)
class Fit:
    """The first columns of the design say which arm each person is in."""

    arms: Floats
    coefficients: Floats
    influence: Floats
    freedom: Floats

    def contrast(self, weights: Floats, time: int = 0) -> Estimate:
        """Of the arms' means. Each arm has a spread of its own, so the degrees of freedom are Welch and Satterthwaite's."""
        variances = (self.influence[:, time, : len(weights)] @ weights) ** 2 @ self.arms
        with np.errstate(divide="ignore", invalid="ignore"):
            df = 1 / np.nansum((variances / variances.sum()) ** 2 / (self.freedom[:, time] @ self.arms))
        return Estimate(
            float(self.coefficients[time, : len(weights)] @ weights), float(variances.sum() ** 0.5), float(df)
        )


def fit(values: Floats, arms: Floats, covariates: Floats) -> Fit:
    """`values` has a row a person and a column a time, with NaN for what is missing.

    Raises `LinAlgError` if the times are so alike, or so seldom both given, that their covariance cannot be estimated.
    """
    design, given = np.column_stack([arms, covariates]), ~np.isnan(values)
    values, times = np.nan_to_num(values), values.shape[1]
    covariance = np.eye(times)
    precision, inverse, coefficients, residuals = _least_squares(values, given, design, covariance)
    if times > 1:
        covariance = np.diag((residuals**2).sum(axis=0) / given.sum(axis=0))
        for _ in range(_MOST_ROUNDS):
            scale = np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
            if scale.min() <= 1e-12 * (values**2).max() or np.linalg.eigvalsh(covariance / scale)[0] < 1e-4:
                raise np.linalg.LinAlgError
            precision, inverse, coefficients, residuals = _least_squares(values, given, design, covariance)
            weighted = np.einsum("ist,it->is", precision, residuals)
            unexplained = precision - precision @ _uncertainty(design, inverse) @ precision
            step = covariance @ (weighted.T @ weighted - unexplained.sum(axis=0)) @ covariance / len(values)
            covariance = covariance + (step + step.T) / 2  # the EM algorithm for REML
            if np.abs(step / scale).max() < _CLOSE_ENOUGH:
                break
    whiten = _power(precision, 0.5)
    left = np.eye(times) - whiten @ _uncertainty(design, inverse) @ whiten
    widened = np.einsum("ist,it->is", whiten @ _power(left, -0.5) @ whiten, residuals)
    influence = np.tensordot(widened[:, :, None] * design[:, None, :], inverse)
    return Fit(arms, coefficients, influence, left.diagonal(axis1=1, axis2=2) * given)


def _least_squares(
    values: Floats, given: NDArray[np.bool_], design: Floats, covariance: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    both = given[:, :, None] & given[:, None, :]
    precision = np.linalg.inv(np.where(both, covariance, np.eye(len(covariance)))) * both
    information = np.tensordot(precision, _squares(design), (0, 0)).transpose(0, 2, 1, 3)
    size = information.shape[0] * information.shape[1]
    inverse = np.linalg.pinv(information.reshape(size, size), 1e-12, hermitian=True).reshape(information.shape)
    coefficients = np.tensordot(inverse, np.einsum("ist,it->si", precision, values) @ design)
    return precision, np.asarray(inverse, float), coefficients, (values - design @ coefficients.T) * given


def _uncertainty(design: Floats, inverse: Floats) -> Floats:
    """The covariance of each person's fitted values."""
    return np.tensordot(_squares(design), inverse, ((1, 2), (1, 3)))


def _squares(design: Floats) -> Floats:
    return design[:, :, None] * design[:, None, :]


def _power(matrices: Floats, power: float) -> Floats:
    """Of symmetric ones, leaving alone the directions in which they are zero."""
    values, vectors = np.linalg.eigh(matrices)
    is_kept = values > _SINGULAR * np.abs(values).max()
    raised = np.where(is_kept, values, 1) ** power * is_kept
    return np.asarray(vectors * raised[:, None, :] @ vectors.swapaxes(1, 2))
