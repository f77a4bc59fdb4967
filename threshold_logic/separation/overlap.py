"""Points that rule every gate out: shown quickly with error bounds, and spelled out exactly."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .grid import Estimates
from .nullspace import dependence
from .samples import PointSamples
from .simplex import Array
from .unordered import Unordered
from .witness import Witness


class Overlap(NamedTuple):
    """Points that are proved to make a witness. Its multipliers are long, so they can wait."""

    samples: PointSamples
    support: Array

    def witness(self) -> Witness:
        if (found := witness_of(self.samples, self.support)) is not None:
            return found
        search = Unordered(self.samples)  # the prime of `dependence` divided a determinant
        search.include(self.support)
        decided = search.decide()
        assert isinstance(decided, Witness)
        return decided


def witness_of(samples: PointSamples, support: Array) -> Witness | None:
    """The witness that these points make, if their first dependence is one."""
    signs = np.where(samples.labels[support], 1, -1)[:, None]
    multipliers = dependence(np.hstack((samples.coordinates(support) * signs, signs)).T)
    if multipliers is None or min(multipliers) < 0:
        return None
    pairs = zip(support.tolist(), multipliers, strict=True)
    return samples.witness({index: count for index, count in pairs if count})


def surely_overlap(estimates: Estimates, support: Array) -> bool:
    """Whether positive shares of these columns add up to zero, whatever the estimates' errors.

    The shares s solve M s = (0, ..., 0, 1), where M is the exact columns over a row of ones. With
    any matrix R, they differ from R's last column by (I - R M) s, which `slop` bounds.
    """
    size = len(support)
    if size != len(estimates.columns) + 1:
        return False
    matrix = np.vstack((estimates.columns[:, support], np.ones(size)))
    errors = np.append(estimates.errors, size * 2.0**-51)  # with the rounding of the product
    with np.errstate(all="ignore"):  # an infinity or a NaN fails the comparisons
        try:
            inverse = np.linalg.inv(matrix)
        except np.linalg.LinAlgError:
            return False
        slop = np.abs(np.eye(size) - inverse @ matrix) + (np.abs(inverse) @ errors)[:, None]
        shares, totals = inverse[:, -1], slop.sum(axis=1)
        moves = slop @ np.abs(shares)
        # With totals below a half, M is regular, and no share is off by twice the largest move.
        return bool(
            totals.max() < 0.49 and (shares > 1.01 * moves + 2 * totals * moves.max()).all()
        )
