"""A network's arrays, read at their exact binary value."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from ..core.errors import InputError, InputTypeError
from ..core.exact import exact
from ..core.text import shown


class BatchNorm(NamedTuple):
    """`weight * (z - running_mean) / sqrt(running_var + eps) + bias`, one entry per unit.

    The names are PyTorch's, so a `torch.nn.BatchNorm1d` can stand in its place.
    """

    running_mean: Any
    running_var: Any
    weight: Any = None
    bias: Any = None
    eps: float = 1e-5


class Norm(NamedTuple):
    """One unit's batch normalisation, with `eps` added into the variance."""

    mean: Fraction
    variance: Fraction
    scale: Fraction
    shift: Fraction


class Unit(NamedTuple):
    """The sum `step * sum(weights[i] * input i) + bias`, with whole weights and `step > 0`."""

    weights: list[int]
    step: Fraction
    bias: Fraction
    norm: Norm | None = None


def read_layer(layer: Any, number: int, width: int | None) -> tuple[list[Unit], int]:
    """A layer's units and its number of inputs, which must be `width` if that is known."""
    if not isinstance(layer, tuple | list) or len(layer) not in (2, 3):
        raise InputTypeError(
            f"layer {number} must be (W, b) or (W, b, batch_norm), not {shown(layer)}; "
            "pass a list of layers, even for one, as in [(W1, b1), (W2, None)]"
        )
    role = f"W of layer {number}"
    matrix = as_array(layer[0])
    if matrix.ndim != 2:
        advice = (
            "write a convolution out as a dense matrix"
            if matrix.ndim > 2
            else "give rows of one length, and [w] for a single unit"
        )
        raise InputError(
            f"{role} must have the shape (units, inputs), not {matrix.shape}; {advice}"
        )
    count, inputs = matrix.shape
    if width not in (None, inputs):
        raise InputError(
            f"{role} has the shape {matrix.shape}, but the layer before has {width} units; "
            f"W is (units, inputs), so {'pass W.T' if count == width else 'check the order'}"
        )
    biases = vector(layer[1], count, f"b of layer {number}", default=0)
    has_norm = len(layer) == 3 and layer[2] is not None
    norms = _norms(layer[2], count, f"layer {number}") if has_norm else [None] * count
    rows = zip(matrix.tolist(), biases, norms, strict=True)
    return [Unit(*whole_row(row, role), bias, norm) for row, bias, norm in rows], inputs


def as_array(values: Any) -> Any:
    """A NumPy array of a tensor, a sparse matrix or nested lists, with no value rounded."""
    import numpy as np

    if hasattr(values, "harden_mask") and values.mask.any():
        raise InputError("an array of the network has masked entries; fill them, as with filled(0)")
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.double() if values.is_floating_point() else values  # NumPy has no bfloat16
    elif hasattr(values, "toarray"):
        values = values.toarray()
    return np.asarray(values, None if hasattr(values, "__array__") else object)


def vector(values: Any, count: int, role: str, default: int | None = None) -> list[Fraction]:
    """One number per unit. A single number stands for all, and `None` for the default."""
    array = as_array(default if values is None else values)
    if array.shape not in ((), (count,), (count, 1)):
        raise InputError(
            f"{role} must have one entry for each of the {count} rows of W, not the shape "
            f"{array.shape}; W is (units, inputs)"
        )
    numbers = [binary_value(value, role) for value in array.ravel().tolist()]
    return numbers if array.shape else numbers * count


def binary_value(value: Any, role: str) -> Fraction:
    """The number that a float really holds, rather than the decimal it prints as."""
    if hasattr(value, "as_integer_ratio"):
        try:
            return Fraction(*value.as_integer_ratio())
        except (ValueError, OverflowError):
            raise InputError(f"{role} holds {value}; every entry must be finite") from None
    return Fraction(exact(value, f"an entry of {role}"))


def whole_row(row: Sequence[Any], role: str) -> tuple[list[int], Fraction]:
    """The row as whole numbers with no common factor, and what one of them is worth."""
    try:
        distinct = set(row)  # quantised rows have few values
    except TypeError:
        raise InputError(f"{role} must be a rectangle of numbers") from None
    values = {value: binary_value(value, role) for value in distinct}
    denominator = math.lcm(*{value.denominator for value in values.values()})
    scaled = {key: v.numerator * (denominator // v.denominator) for key, v in values.items()}
    divisor = math.gcd(*scaled.values()) or 1
    return [scaled[value] // divisor for value in row], Fraction(divisor, denominator)


def _norms(norm: Any, count: int, place: str) -> Sequence[Norm | None]:
    fields = {
        name: norm.get(name) if isinstance(norm, Mapping) else getattr(norm, name, None)
        for name in BatchNorm._fields
    }
    if any(fields[name] is None for name in ("running_mean", "running_var", "eps")):
        raise InputTypeError(
            f"the batch norm of {place} needs running_mean, running_var and eps; pass a "
            "threshold_logic.neural.BatchNorm, or a PyTorch BatchNorm1d that tracks its statistics"
        )
    if isinstance(norm, Mapping) and (unknown := set(norm) - {*fields, "num_batches_tracked"}):
        raise InputError(
            f"the batch norm of {place} has the unknown key {min(map(repr, unknown))}; "
            f"the keys are {', '.join(fields)}"
        )
    means, variances, scales, shifts, epsilons = (
        vector(value, count, f"{name} of {place}", default=int(name == "weight"))
        for name, value in fields.items()
    )
    variances = [variance + eps for variance, eps in zip(variances, epsilons, strict=True)]
    if min(variances, default=1) <= 0:
        raise InputError(f"running_var + eps of {place} must be above 0 for every unit")
    return list(map(Norm, means, variances, scales, shifts))
