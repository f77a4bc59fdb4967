"""A circuit as strictly layered weight matrices."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from ..convert import FunctionLike, compile
from ..core.circuit import Circuit, refuse_latches
from ..core.draft import Draft
from ..core.errors import InputTypeError, LimitError
from ..core.exact import number_text
from ..core.gate import Gate
from ..core.ports import check_choice
from ..core.text import clipped, shown
from .options import low_level
from .scheduling import last_layers, schedule

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike, NDArray

MAX_LAYER_BYTES = 1 << 30


class InexactError(LimitError):
    """A layer's sums do not fit the number type."""


class _Sum(NamedTuple):
    """`bias + sum(weight * unit)`, over the units of one layer."""

    weights: dict[int, int]
    bias: int


def to_layers(
    f: FunctionLike,
    *,
    activation: str = "step",
    signals: str = "01",
    dtype: DTypeLike = "int64",
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> list[tuple[NDArray[Any], NDArray[Any]]]:
    """The circuit as `(W, b)` pairs of whole numbers, to be run as `h = (W @ h + b > 0)`.

    Each layer reads only the one before; a wire that skips a layer gets a pass-through unit.
    The first layer reads the inputs and the last gives the outputs, both in port order.

    Args:
        f: A circuit without latches, or any other function.
        activation: `"step"`, or `"relu"` for `h = max(W @ h + b, 0)` in every layer but the
            last, which is linear and gives the outputs exactly.
        signals: `"01"`, or `"pm1"` for -1 as false. Then the step is `h = sign(W @ h + b)`,
            and no sum is ever 0.
        dtype: A signed integer or float type, or `object` for Python's unbounded integers.
        inputs: The input order, as for `compile`.
        dialect: How expression text is read.

    Raises:
        LimitError: If a sum could leave the dtype's exact range, or the arrays pass 1 GiB.

    Examples:
        >>> for W, b in to_layers("a ^ b"):
        ...     print(W.tolist(), b.tolist())
        [[1, 1], [-1, -1]] [0, 2]
        [[1, 1]] [-1]
    """
    check_choice("activation", activation, ("step", "relu"))
    low, number_type = low_level(signals), _checked_dtype(dtype)
    circuit = compile(f, inputs=inputs, dialect=dialect)
    refuse_latches(circuit, "to_layers")
    steps = _step_layers(_without_constants(circuit), low, number_type.itemsize)
    ranges = [(low, 1)] * len(circuit.inputs)
    if activation == "relu":
        layers = _with_relu(steps, len(ranges), low)
    else:
        layers = ((sums, [(low, 1)] * len(sums)) for sums in steps)
    arrays: list[tuple[NDArray[Any], NDArray[Any]]] = []
    size = 0
    for sums, unit_ranges in layers:
        _check_size(size := size + len(sums) * len(ranges) * number_type.itemsize)
        arrays.append(_dense(sums, ranges, number_type, len(arrays) + 1))
        ranges = unit_ranges
    return arrays


def _checked_dtype(dtype: DTypeLike) -> np.dtype[Any]:
    import numpy as np

    try:
        if (checked := np.dtype(dtype)).kind in "ifO":
            return checked
    except TypeError:
        pass
    raise InputTypeError(
        f"dtype must be a NumPy signed integer or float type, or object, not {shown(dtype)}"
    )


def _without_constants(circuit: Circuit) -> Circuit:
    """The gates that the outputs depend on, with constants moved into the thresholds."""
    structure, draft = circuit.structure, Draft()
    literals = [draft.input(name) for name in circuit.inputs]
    for gate, fanins in structure.wired_gates():
        sources = [literals[fanin] for fanin in fanins]
        if max(sources, default=0) <= 1:
            literals.append(gate(sources))
        elif min(sources) > 1:
            literals.append(draft.gate(sources, *gate.integer_form()))  # quicker than fractions
        else:
            literals.append(draft.gate(sources, gate.weights, gate.threshold))
    for name, node in zip(circuit.outputs, structure.output_nodes, strict=True):
        draft.output(name, literals[node])
    return draft.build(prune=True)


def _step_layers(circuit: Circuit, low: int, itemsize: int) -> Iterator[list[_Sum]]:
    """Each layer's units, which fire when their sum is above 0."""
    structure = circuit.structure
    first = structure.first_gate
    born, depth = schedule(circuit)
    last = last_layers(structure, born, depth)
    _check_size(_entries(born, last, depth, len(circuit.outputs)) * itemsize)
    new: list[list[int]] = [[] for _ in range(depth + 1)]
    for node, layer in enumerate(born):
        new[layer].append(node)
    nodes: Sequence[int] = new[0]
    passing = cache(lambda column: _Sum({column: 1}, 0))  # most units of a deep network
    for layer in range(1, depth + 1):
        columns = {node: column for column, node in enumerate(nodes)}
        held = [node for node in nodes if last[node] >= layer]
        nodes = structure.output_nodes if layer == depth else held + new[layer]
        yield [
            _unit(structure.gates[node - first], structure.fanins[node - first], columns, low)
            if born[node] == layer
            else passing(columns[node])
            for node in nodes
        ]


def _entries(born: Sequence[int], last: Sequence[int], depth: int, outputs: int) -> int:
    """The size of all matrices, known before any is made."""
    changes = [0] * (depth + 2)
    for start, end in zip(born, last, strict=True):
        changes[start] += 1
        changes[end + 1] -= 1
    widths = [*accumulate(changes[:depth]), outputs]
    return sum(before * after for before, after in pairwise(widths))


def _unit(gate: Gate, fanins: Sequence[int], columns: Mapping[int, int], low: int) -> _Sum:
    weights, threshold = gate.integer_form()
    # With x = (s + 1) / 2, "above t" is "above t + 1/2", which makes every sum odd.
    bias = sum(weights) - 2 * threshold - 1 if low else -threshold
    return _Sum({columns[f]: weight for f, weight in zip(fanins, weights, strict=True)}, bias)


def _with_relu(
    layers: Iterable[list[_Sum]], inputs: int, low: int
) -> Iterator[tuple[list[_Sum], list[tuple[int, int]]]]:
    """The same network in ReLU units, with the range of each.

    On whole sums the step is a clamp to [low, 1], which is `relu(z - low) - relu(z - 1) + low`.
    A sum that can pass only one end of that range needs only one unit.
    """
    signals = [_Sum({column: 1}, 0) for column in range(inputs)]
    for layer in layers:
        units: list[_Sum] = []
        tops, outputs, levels = [], [], [(low, 1)] * len(signals)
        for step in layer:
            least, most = (step.bias + end for end in _extremes(step, levels))
            weights, bias = _substituted(step, signals)
            column = len(units)
            if most > 1 and least >= low:
                units.append(_Sum({unit: -weight for unit, weight in weights.items()}, 1 - bias))
                tops.append(1 - least)
                outputs.append(_Sum({column: -1}, 1))
                continue
            shifts = (low, 1) if most > 1 else (low,)
            units += [_Sum(weights, bias - shift) for shift in shifts]
            tops += [most - shift for shift in shifts]
            outputs.append(_Sum(dict(zip(range(column, len(units)), (1, -1), strict=False)), low))
        yield units, [(0, max(0, top)) for top in tops]
        signals = outputs
    yield signals, []


def _substituted(step: _Sum, signals: Sequence[_Sum]) -> _Sum:
    weights, bias = {}, step.bias
    for column, weight in step.weights.items():
        bias += weight * signals[column].bias
        for unit, factor in signals[column].weights.items():
            weights[unit] = weight * factor
    return _Sum(weights, bias)


def _extremes(total: _Sum, ranges: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """The least and the most that the weighted units, or any of them, add up to."""
    least = most = 0
    for column, weight in total.weights.items():
        least += weight * ranges[column][weight < 0]
        most += weight * ranges[column][weight > 0]
    return least, most


def _check_size(size: int) -> None:
    if size > MAX_LAYER_BYTES:
        raise LimitError(
            f"the layers would take {size / 2**30:,.1f} GiB or more, and the limit is "
            f"{MAX_LAYER_BYTES >> 30} GiB. Pass a smaller dtype, such as 'int8', or make the "
            "circuit shallower with optimize(circuit, objective='depth')."
        )


def _dense(
    sums: Sequence[_Sum], ranges: Sequence[tuple[int, int]], dtype: np.dtype[Any], layer: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    import numpy as np

    width, biases = len(ranges), [total.bias for total in sums]
    places = [row * width + column for row, total in enumerate(sums) for column in total.weights]
    weights = [weight for total in sums for weight in total.weights.values()]
    if dtype.kind != "O":
        limit = int(np.iinfo(dtype).max) if dtype.kind == "i" else 2 << np.finfo(dtype).nmant
        highest = max(1, max(ranges, key=itemgetter(1), default=(0, 1))[1])
        if highest * sum(map(abs, weights)) + sum(map(abs, biases)) > limit:
            _check_exact(sums, ranges, limit, dtype, layer)
    matrix = np.zeros((len(sums), width), dtype)
    matrix.reshape(-1)[places] = np.array(weights, dtype)
    return matrix, np.array(biases, dtype)


def _check_exact(
    sums: Sequence[_Sum],
    ranges: Sequence[tuple[int, int]],
    limit: int,
    dtype: np.dtype[Any],
    layer: int,
) -> None:
    for total in sums:
        least, most = _extremes(total, ranges)
        reach = max(most + max(total.bias, 0), -least - min(total.bias, 0))
        reach = max([reach, *map(abs, total.weights.values())])
        if reach > limit:
            raise InexactError(
                f"a sum in layer {layer} can reach {clipped(number_text(reach))}, but {dtype} is "
                f"exact only up to {limit}. Pass a wider dtype (object has no limit), or lower "
                "the weights with optimize(circuit, max_weight=...)."
            )
