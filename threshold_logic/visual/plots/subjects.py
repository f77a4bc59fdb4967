"""The scene for each thing that can be plotted: a network, a verdict, a training run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, product
from operator import ne
from typing import Any, TypeVar

from ...convert import Function, as_function, select_output
from ...core import Circuit, Gate, InputError, LimitError
from ...core.circuit import node_values, refuse_latches
from ...core.ports import checked_count
from ...core.text import counted
from ...expressions import Expr
from ...separation import LabelledPoints, Separation, Training, separate
from ...separation.clouds import separate_points
from ...separation.gates import check_gate
from ...separation.points import read_grid
from .. import palette
from ..lettering import short_name, short_rule
from .framing import (
    bare_scene,
    boundary,
    check_plottable,
    moved_midway,
    padded,
    reaching,
    with_gate,
)
from .geometry import Point, mean, network_regions
from .scene import Boundary, Crossing, Scene

MAX_PLOT_PLANES = 12
_UPDATES_SAMPLED = 100

_Item = TypeVar("_Item")


def scene_of(
    f: Any,
    labels: Iterable[Any] | None,
    *,
    gate: Gate | None,
    midway: bool | None,
    update: int | None,
    output: str | None,
    inputs: str | Iterable[str] | None,
    dialect: str,
) -> Scene:
    """What `plot_boundary` shows for these arguments."""
    if update is not None and not isinstance(f, Training):
        raise InputError("update= picks a step of a training run; plot the result of train")
    if (gate is not None and labels is None) or (labels is not None and isinstance(f, Gate)):
        raise InputError(
            "to see a gate among points, call plot_boundary(points, labels, gate=gate)"
        )
    name = "output"
    if isinstance(f, Separation | Training):
        if not (labels is None and output is None and inputs is None):
            raise InputError("a result has its labels and ports; give them to separate or train")
        check_plottable(f.inputs)
    elif labels is not None or isinstance(f, list | tuple) or hasattr(f, "__array__"):
        data = read_grid(f, labels, inputs, output, dialect)
        check_plottable(data.inputs)
        if gate is not None:
            return _scored_scene(data.listed, gate, bool(midway))
        f = Separation(data, separate_points(data, None))
    else:
        function = select_output(as_function(f, inputs=inputs, dialect=dialect), output)
        if isinstance(function.form, Circuit):
            refuse_latches(function.form, "a plot")
        check_plottable(function.inputs)
        if _has_own_gates(function):
            return _network_scene(function.circuit, bool(midway))
        f, name = separate(function), function.outputs[0]
    scene = bare_scene(f.inputs, name, f.points, f.labels)
    if isinstance(f, Separation):
        return _verdict_scene(scene, f, midway is None or midway)
    if update is None:
        return _run_scene(scene, f, bool(midway))
    return _update_scene(scene, f, checked_count(update, "update", 1))


def _has_own_gates(function: Function) -> bool:
    """Whether the weights are the user's: a gate, a circuit, or text such as `[2a - b > 0]`."""
    form = function.form[0] if isinstance(function.form, tuple) else function.form
    if isinstance(form, Function):
        return _has_own_gates(form)
    return isinstance(form, Gate | Circuit) or (isinstance(form, Expr) and form.op == "gate")


def _network_scene(circuit: Circuit, midway: bool) -> Scene:
    """A one-output circuit with the boundary of each gate that reads an input."""
    inputs, (driver,) = circuit.inputs, circuit.structure.output_nodes
    corners: list[Point] = list(product((0, 1), repeat=len(inputs)))
    rows = [node_values(circuit, dict(zip(inputs, c, strict=True)), "a plot") for c in corners]
    scene = bare_scene(inputs, circuit.outputs[0], corners, [row[driver] for row in rows])
    scene = replace(scene, title=f"Where {scene.output} fires")
    if driver < len(inputs):
        return replace(scene, title=f"{scene.output} is the input {scene.inputs[driver]}")
    circuit = _centred(circuit, rows) if midway else circuit
    first_layer = dict(_first_layer(circuit))
    if driver in first_layer:
        return with_gate(reaching(scene, first_layer[driver]), first_layer[driver])
    if len(inputs) == 3:
        return _with_planes(scene, {circuit.node_names[n]: g for n, g in first_layer.items()})
    firing, edges = network_regions(circuit, scene.box)
    lines = [
        Boundary(
            _rule(circuit, node) + " (out of view)" * (node not in edges),
            colour,
            edges.get(node, ()),
        )
        for node, colour in zip(sorted({*edges, *first_layer}), cycle(palette.LINES))
    ]
    return replace(scene, boundaries=lines, firing=firing)


def _first_layer(circuit: Circuit) -> Iterator[tuple[int, Gate]]:
    """The gates that read only inputs, each with a weight for every input."""
    count = len(circuit.inputs)
    for node, (gate, fanins) in enumerate(circuit.structure.wired_gates(), count):
        if fanins and max(fanins) < count:
            weights = dict(zip(fanins, gate.weights, strict=True))
            yield node, Gate([weights.get(axis, 0) for axis in range(count)], gate.threshold)


def _rule(circuit: Circuit, node: int) -> str:
    names, position = circuit.node_names, node - len(circuit.inputs)
    reads = [names[fanin] for fanin in circuit.structure.fanins[position]]
    return f"{short_name(names[node], 12)}: {short_rule(circuit.structure.gates[position], reads)}"


def _centred(circuit: Circuit, rows: Sequence[Sequence[int]]) -> Circuit:
    """The same function, with each gate that reads an input cutting midway between its rows."""
    gates = [
        moved_midway(gate, [tuple(row[fanin] for fanin in fanins) for row in rows])
        if any(fanin < len(circuit.inputs) for fanin in fanins)
        else gate
        for gate, fanins in circuit.structure.wired_gates()
    ]
    return Circuit(circuit.structure._replace(gates=tuple(gates)))


def _with_planes(scene: Scene, gates: dict[str, Gate]) -> Scene:
    if len(gates) > MAX_PLOT_PLANES:
        raise LimitError(
            f"the network's first layer has {len(gates):,} planes, and a cube holds "
            f"{MAX_PLOT_PLANES}. Plot a part of it, or its truth_table."
        )
    planes = [
        boundary(scene, gate, colour, f"{short_name(name, 12)}: ")
        for (name, gate), colour in zip(gates.items(), cycle(palette.LINES))
    ]
    return replace(scene, title=f"{scene.output} and the first layer's planes", boundaries=planes)


def _scored_scene(data: LabelledPoints, gate: Gate, midway: bool) -> Scene:
    """The user's own gate among labelled points."""
    check_gate(gate, "gate=")
    if len(gate.weights) != len(data.inputs):
        raise InputError(
            f"the gate has {counted(len(gate.weights), 'weight')}, but the points have "
            f"{counted(len(data.inputs), 'coordinate')}"
        )
    wrong = sum(map(ne, map(gate, data.points), data.labels))
    scene = bare_scene(data.inputs, "output", data.points, data.labels)
    scene = replace(scene, title=f"{wrong:,} of {counted(len(data.points), 'point')} wrong")
    gate = moved_midway(gate, data.points) if midway else gate
    return with_gate(reaching(scene, gate), gate)


def _verdict_scene(scene: Scene, result: Separation, midway: bool) -> Scene:
    """The line between the examples, or the proof that there is none."""
    divider = ("threshold", "line", "plane")[len(result.inputs) - 1]
    if witness := result.witness:
        ones, zeros = list(map(padded, witness.true_rows)), list(map(padded, witness.false_rows))
        crossing = Crossing(ones, zeros, mean(ones, witness.true_multipliers))
        return replace(scene, title=f"No {divider} separates 1 from 0", crossing=crossing)
    assert result.gate is not None
    mixed = len(set(result.labels)) > 1
    title = f"One {divider} separates 1 from 0" if mixed else "Nothing to separate"
    gate = moved_midway(result.gate, result.points) if midway else result.gate
    return with_gate(replace(scene, title=title), gate)


def _run_scene(scene: Scene, training: Training, midway: bool) -> Scene:
    """Where a run ended, and a few evenly spaced lines from along the way."""
    count = len(training.history)
    outcome = "Converged" if training.converged else "Not converged"
    gate = moved_midway(training.gate, training.points) if midway else training.gate
    scene = replace(scene, title=f"{outcome} after {counted(count, 'update')}")
    scene = with_gate(scene, gate, "result: ")
    # A line that is out of view, or lies on one that is drawn, would add only a legend entry.
    drawn, past = {_place(scene.boundaries[0]), frozenset()}, []
    for number in _spaced(range(1, count), _UPDATES_SAMPLED):
        line = boundary(scene, training.history[number - 1].gate, "", f"update {number:,}: ")
        if _place(line) not in drawn:
            drawn.add(_place(line))
            past.append(line)
    shown = _spaced(past, len(palette.PAST) if len(scene.inputs) < 3 else 2)
    past = [
        line._replace(colour=colour, past=True)
        for line, colour in zip(shown, palette.PAST, strict=False)
    ]
    return replace(scene, boundaries=[*past, *scene.boundaries])


def _place(line: Boundary) -> frozenset[Point]:
    return frozenset(corner for edge in line.edges for corner in edge.corners)


def _spaced(items: Sequence[_Item], most: int) -> list[_Item]:
    count = min(most, len(items))
    return [items[len(items) * k // count] for k in range(count)]


def _update_scene(scene: Scene, training: Training, number: int) -> Scene:
    """One update: the point that was wrong, and the line before and after."""
    history = training.history
    if number > len(history):
        raise InputError(
            f"there is no update {number}; the run made {counted(len(history), 'update')}"
        )
    step, old = history[number - 1], history[number - 2].gate if number > 1 else training.start
    scene = reaching(reaching(scene, old), step.gate)
    before = boundary(scene, old, palette.MUTED, "before: ")._replace(past=True)
    scene = replace(
        scene, title=f"Update {number}", boundaries=[before], mistake=padded(step.point)
    )
    return with_gate(scene, step.gate, "after: ")
