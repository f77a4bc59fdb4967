"""Flattening models that use other models."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import count

from threshold_logic.core import InputError
from threshold_logic.core.text import name_list

from .netlist import Clock, FlipFlop, Instance, Net, Netlist, check_signal_count, quoted
from .operations import buffer

_LONGEST_PATH = 200  # names that spelled out any depth would take quadratic room


def flatten(models: Mapping[str, Netlist], top: str) -> Netlist:
    """Copy every instance under `top` into it, and return it."""
    flat = models[top]
    if not flat.instances:
        return flat
    _check_expansion(models, top)
    numbers = count(1)
    pending = [(instance, 0, "") for instance in reversed(flat.instances)]
    while pending:
        instance, parent, path = pending.pop()
        model, scope = models[instance.model], next(numbers)
        path = f"{path if len(path) < _LONGEST_PATH else ''}{instance.name}."
        _copy_contents(flat, model, scope, path)
        _connect(flat, model, instance, scope, parent)
        pending += [(inner, scope, path) for inner in reversed(model.instances)]
    return flat


def named_top(models: Mapping[str, Netlist], top: str) -> str:
    """Check the name that `top=` gives."""
    if top not in models:
        raise InputError(f"there is no model {top!r} to be the top; there are {name_list(models)}")
    return top


def undefined(model: str) -> str:
    """The message for a model that the file lacks."""
    in_yosys = "in Yosys, run techmap and dffunmap, and write without -noexpr and -icells"
    remedy = in_yosys if model[0] == "$" else "add it to this file"
    return f"{quoted(model)} is used but not defined; {remedy}"


def _copy_contents(flat: Netlist, model: Netlist, scope: int, path: str) -> None:
    for net, (operation, operands, line) in model.cells.items():
        flat.drive((scope, net), operation, [(scope, operand) for operand in operands], line)
    for name, state, following, initial, line, clock in model.latches:
        if clock is not None:
            clock = Clock((scope, clock.net), clock.rising)
        latch = FlipFlop(path + name, (scope, state), (scope, following), initial, line, clock)
        flat.add_latch(latch)


def _connect(flat: Netlist, model: Netlist, instance: Instance, scope: int, parent: int) -> None:
    inputs: set[Net] = {port.net for port in model.inputs}
    outputs: set[Net] = {port.net for port in model.outputs}
    for inner, net in instance.connections:
        outer = (parent, net) if parent else net
        if inner in inputs:
            flat.drive((scope, inner), buffer, (outer,), instance.line)
        elif inner in outputs:
            flat.drive(outer, buffer, ((scope, inner),), instance.line)
        else:
            ports = name_list(port.name for port in model.inputs + model.outputs)
            raise flat.error(
                f"{quoted(instance.model)} has no port {quoted(inner)}; its ports are {ports}",
                instance.line,
            )


def _check_expansion(models: Mapping[str, Netlist], top: str) -> None:
    """Count what flattening would make, visiting each model once."""
    sizes: dict[str, int] = {}
    path = [(top, iter(models[top].instances))]
    entered = {top}
    while path:
        name, unvisited = path[-1]
        model = models[name]
        for used, _, _, line in unvisited:
            if used in sizes:
                continue
            if used not in models:
                raise model.error(undefined(used), line)
            if used in entered:
                names = [step for step, _ in path]
                chain = name_list([*names[names.index(used) :], used])
                raise model.error(
                    f"{quoted(used)} is recursive: it contains itself ({chain})", line
                )
            entered.add(used)
            path.append((used, iter(models[used].instances)))
            break
        else:
            path.pop()
            size = 1 + len(model.source_lines) + len(model.outputs) + len(model.cells)
            for used, _, _, line in model.instances:
                size += sizes[used]
                check_signal_count(size, f"flattening {quoted(name)}", model.source, line)
            sizes[name] = size
