"""Binarised networks and linear classifiers as gates, with no rounding anywhere."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Any

from ..core.circuit import Circuit
from ..core.draft import Draft
from ..core.errors import InputError, InputTypeError, LimitError
from ..core.gate import Gate
from ..core.ports import check_choice, checked_bit, port_names, positional_names
from ..core.progress import Progress
from ..core.text import counted
from .arrays import Unit, as_array, binary_value, read_layer, vector
from .options import low_level

MAX_ARGMAX_WIRES = 50_000_000


def from_layers(
    layers: Any,
    *,
    signals: str = "01",
    input_signals: str | None = None,
    tie: int | None = None,
    last: str = "step",
    inputs: str | Iterable[str] | None = None,
    outputs: str | Iterable[str] | None = None,
) -> Circuit:
    """A network of step units, `h = (W @ h + b > 0)`, as a circuit with a gate for each unit.

    Floats are read at their binary value, and the gates agree with exact arithmetic on every
    row. The circuit's own ports are always 0 and 1.

    Args:
        layers: A list of `(W, b)` or `(W, b, batch_norm)`, as arrays, tensors or lists. `W` is
            (units, inputs), and `b` may be `None`. `batch_norm` is a `neural.BatchNorm` or a
            PyTorch `BatchNorm1d`. Or a fitted linear classifier, as for `from_classifier`; with
            `last="argmax"`, one of three or more classes.
        signals: `"01"`, or `"pm1"` where the network takes -1 for false.
        input_signals: The same choice for the inputs alone, where it differs.
        tie: What a unit gives when its sum is exactly 0: 0 for `> 0`, 1 for `>= 0`. By default
            0, or for a classifier what it predicts there.
        last: `"step"`, or `"argmax"` if the last layer holds class scores. Then exactly one
            output is 1: the highest score's, and of equal scores the first.
        inputs: The input names. By default they are unnamed, and match by position.
        outputs: The output names. By default `y`, or `y1`, `y2`, ...

    Examples:
        >>> layers = [([[1, 1], [-1, -1]], [-0.5, 1.5]), ([[1, 1]], [-1.5])]
        >>> print(from_layers(layers, inputs="a b"))
        g1 = [a + b > 0]
        g2 = [-a - b > -2]
        y = [g1 + g2 > 1]
    """
    check_choice("last", last, ("step", "argmax"))
    tie = _is_libsvm(layers) if tie is None else tie
    hidden_low, fires_on_tie = low_level(signals), checked_bit(tie, "tie")
    low = hidden_low if input_signals is None else low_level(input_signals, "input_signals")
    if hasattr(layers, "fit") or hasattr(layers, "coef_"):
        inputs = _feature_names(layers, inputs)
        layers = [_linear_layer(layers, several=last == "argmax")]
    network, width = _read_network(layers)
    draft = Draft()
    literals = [draft.input(name) for name in _names(inputs, positional_names(width), "input")]
    for units in network:
        if units is network[-1] and last == "argmax":
            literals = _add_argmax(draft, literals, units, low)
        else:
            literals = [draft.gate(literals, *_folded(unit, low, fires_on_tie)) for unit in units]
        low = hidden_low
    numbered = ["y"] if len(literals) == 1 else [f"y{n + 1}" for n in range(len(literals))]
    for name, literal in zip(_names(outputs, numbered, "output"), literals, strict=True):
        draft.output(name, literal)
    return draft.build(named=inputs is not None)


def from_classifier(classifier: Any) -> Gate:
    """A fitted binary linear classifier as one gate, which fires for `classes_[1]`.

    It reads `coef_` and `intercept_`, as scikit-learn's `Perceptron`, `LogisticRegression` and
    `LinearSVC` have them. The gate keeps the exact boundary, so it takes real points too. On
    the boundary it gives 0; an `SVC` predicts `classes_[1]` there, which `from_layers` follows.

    Examples:
        >>> from types import SimpleNamespace
        >>> from_classifier(SimpleNamespace(coef_=[[2.0, -0.5]], intercept_=[-1.0]))
        Gate(weights=(2, -0.5), threshold=1)
    """
    weights, intercept = _linear_layer(classifier, several=False)
    (bias,) = vector(intercept, 1, "intercept_")
    return Gate([binary_value(weight, "coef_") for weight in weights[0].tolist()], -bias)


def _feature_names(classifier: Any, inputs: str | Iterable[str] | None) -> Iterable[str] | None:
    """The names that a classifier was fitted with, or new ones, but never its own misplaced."""
    fitted = getattr(classifier, "feature_names_in_", None)
    if inputs is None:
        return fitted
    names, features = port_names(inputs), [] if fitted is None else list(map(str, fitted))
    for name, feature in zip(names, features, strict=False):
        if name != feature and name in features:
            raise InputError(
                f"inputs= would give the name {name!r} to the feature {feature!r}; keep the order "
                "of feature_names_in_, or leave inputs= out"
            )
    return names


def _linear_layer(classifier: Any, several: bool) -> tuple[Any, Any]:
    """A linear classifier's `(W, b)`: one unit, or with `several`, a score for each class."""
    if not (hasattr(classifier, "coef_") and hasattr(classifier, "intercept_")):
        raise InputTypeError(
            f"this {type(classifier).__name__} has no coef_ and intercept_; "
            "pass a linear classifier, after its fit"
        )
    if hasattr(classifier, "predict") and not hasattr(classifier, "classes_"):
        raise InputTypeError(
            f"this {type(classifier).__name__} has no classes_, so it is not a classifier; "
            "for a threshold of your own, use from_layers([(W, b)])"
        )
    weights = as_array(classifier.coef_)
    if weights.ndim == 1:
        weights = weights[None]
    if not several and weights.shape[:-1] != (1,):
        raise InputError(
            f"coef_ has the shape {weights.shape}, but one gate separates two classes; if its "
            "rows are class scores, use from_layers(classifier, last='argmax')"
        )
    if several and _is_libsvm(classifier):
        raise InputError(
            f"this {type(classifier).__name__} votes on pairs of classes, so its coef_ holds no "
            "class scores; fit a LinearSVC, or import each pair as a gate of its own"
        )
    return weights, classifier.intercept_


def _is_libsvm(model: Any) -> bool:
    """Whether this is an `SVC` or `NuSVC`. Unlike other classifiers, they fire on a tie."""
    return hasattr(model, "support_")


def _read_network(layers: Any) -> tuple[list[list[Unit]], int]:
    """Each layer's units, and the number of inputs."""
    if not isinstance(layers, Iterable) or isinstance(layers, str | Mapping):
        raise InputTypeError(
            f"layers must be a list of (W, b), not {type(layers).__name__}; pair each layer's "
            "arrays, as in [(first.weight, first.bias), (second.weight, second.bias)]"
        )
    network: list[list[Unit]] = []
    widths = []
    for number, layer in enumerate(layers, 1):
        units, width = read_layer(layer, number, len(network[-1]) if network else None)
        network.append(units)
        widths.append(width)
    if not network:
        raise InputError("there are no layers; give at least one (W, b)")
    return network, widths[0]


def _names(given: str | Iterable[str] | None, default: Sequence[str], role: str) -> Sequence[str]:
    names = default if given is None else port_names(given, role)
    if len(names) != len(default):
        raise InputError(
            f"the network has {counted(len(default), role)}, but {role}s= names {len(names)}"
        )
    return names


def _on_bits(unit: Unit, low: int) -> tuple[Fraction, Fraction]:
    """The unit's sum as `slope * S + offset`, where S weighs inputs of 0 and 1."""
    return unit.step * (1 - low), unit.bias + low * unit.step * sum(unit.weights)


def _folded(unit: Unit, low: int, fires_on_tie: int) -> tuple[list[int], int]:
    """The whole weights and threshold of the gate that fires when the unit does."""
    slope, offset = _on_bits(unit, low)
    root = square = Fraction(0)
    if unit.norm:
        # Multiplying through by the standard deviation leaves one square root, in the offset.
        mean, variance, scale, shift = unit.norm
        slope, offset = scale * slope, scale * (offset - mean)
        root, square = shift, shift * shift * variance
    common = math.lcm(slope.denominator, offset.denominator, square.denominator)
    floor, is_whole = _floor_of_root(int(square * common**2), negative=root < 0)
    # The unit fires when factor * S > bound.
    factor = int(slope * common)
    bound = -int(offset * common) - floor - (fires_on_tie if is_whole else 1)
    if not factor:
        return [], -(bound < 0)
    weights = unit.weights if factor > 0 else [-weight for weight in unit.weights]
    return weights, _within_reach(bound // abs(factor), weights)


def _floor_of_root(square: int, negative: bool) -> tuple[int, bool]:
    """The floor of a square root of either sign, and whether the root is whole."""
    root = math.isqrt(square)
    is_whole = root * root == square
    return (-root - (not is_whole) if negative else root), is_whole


def _within_reach(threshold: int, weights: Sequence[int]) -> int:
    """Move the threshold of a unit that always or never fires to the edge of its sums."""
    most = sum([weight for weight in weights if weight > 0])
    return max(sum(weights) - most - 1, min(threshold, most))


def _add_argmax(draft: Draft, literals: list[int], units: Sequence[Unit], low: int) -> list[int]:
    """A gate compares each pair of scores, and an AND finds the one that wins them all."""
    if any(unit.norm for unit in units):
        raise InputError(
            "scores behind a batch norm cannot be compared exactly, since their scales are "
            "square roots; multiply the scales into W and b, and leave the batch norm out"
        )
    if len(units) < 2:
        raise InputError("last='argmax' needs two or more scores; for one, use last='step'")
    pairs = math.comb(len(units), 2)
    if pairs * (len(literals) + 2) > MAX_ARGMAX_WIRES:
        raise LimitError(
            f"comparing {len(units):,} scores of {len(literals):,} inputs in pairs passes the "
            f"limit of {MAX_ARGMAX_WIRES:,} wires; keep only the classes that you need"
        )
    wins: list[list[int]] = [[] for _ in units]
    with Progress("Comparing the scores", pairs) as progress:
        for first, second in combinations(range(len(units)), 2):
            lead = _difference(units[first], units[second])
            first_wins = draft.gate(literals, *_folded(lead, low, fires_on_tie=1))
            wins[first].append(first_wins)
            wins[second].append(first_wins ^ 1)
            progress.advance()
    return [draft.and_(each) for each in wins]


def _difference(first: Unit, second: Unit) -> Unit:
    ratio = first.step / second.step
    up, down = ratio.numerator, ratio.denominator
    weights = [up * a - down * b for a, b in zip(first.weights, second.weights, strict=True)]
    divisor = math.gcd(*weights) or 1
    step = second.step * divisor / down
    return Unit([weight // divisor for weight in weights], step, first.bias - second.bias)
