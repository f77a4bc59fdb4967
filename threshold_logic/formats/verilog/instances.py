"""Module instances. They are wired once every module's ports and their widths are known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from threshold_logic.core.text import counted, name_list

from ..hierarchy import undefined
from ..netlist import Instance, Net, Netlist, quoted
from .bits import ZERO, Logic
from .meaning import evaluate
from .module import Module
from .syntax import Node, parse_expression, target_nets

Connections = dict[str | int, list[Node]]  # by port name or by place; no nodes if left open


class Use(NamedTuple):
    """An instance as it is written."""

    parent: Module
    model: str
    name: str
    connections: Connections
    position: int


def parse_connections(module: Module) -> Connections:
    """Read `(a, b)` or `(.p(a), .q(b))`."""
    scanner = module.scanner
    connections: Connections = {}
    scanner.expect("(")
    by_name = scanner.token == "."
    while not scanner.accept(")"):
        if connections:
            scanner.expect(",")
        port: str | int = len(connections)
        if by_name:
            scanner.expect(".")
            if scanner.token.removeprefix("\\") in connections:
                raise scanner.error(f"port {quoted(scanner.token)} is connected twice")
            port = scanner.name()
            scanner.expect("(")
        connections[port] = [] if scanner.token in (",", ")") else parse_expression(module)
        if by_name:
            scanner.expect(")")
    return connections


def link(modules: Mapping[str, Module], uses: Iterable[Use]) -> None:
    """Add each instance to its parent's netlist, bit by bit."""
    for use in uses:
        scanner = use.parent.scanner
        if use.model not in modules:
            raise scanner.error(f"module {undefined(use.model)}", use.position)
        line = scanner.line_at(use.position)
        wires = list(_wires(use, modules[use.model], Logic(use.parent, line)))
        use.parent.netlist.instances.append(Instance(use.model, use.name, wires, line))


def _wires(use: Use, model: Module, logic: Logic) -> Iterator[tuple[Net, Net]]:
    parent, ports = use.parent, iter(model.port_order)
    for key, nodes in use.connections.items():
        port = key if isinstance(key, str) else next(ports, "")
        if port not in model.port_order:
            asked = f"no port {quoted(port)}" if port else counted(len(model.port_order), "port")
            raise parent.scanner.error(
                f"{quoted(use.model)} has {asked}; its ports are {name_list(model.port_order)}",
                use.position,
            )
        if not nodes:
            continue
        inner = model.nets(port, None, use.position)
        if model.directions[port] == "input":
            outer = list(map(logic.net, evaluate(parent, logic, nodes, len(inner))))
        else:
            outer = target_nets(parent, nodes)
            if port in model.signed:
                inner += inner[-1:] * (len(outer) - len(inner))
            for net in outer[len(inner) :]:
                logic.drive(net, ZERO)
        yield from zip(inner, outer, strict=False)


def only_top(models: Mapping[str, Netlist]) -> str:
    """The one module that no other uses."""
    used = {instance.model for model in models.values() for instance in model.instances}
    tops = [name for name in models if name not in used]
    if len(tops) > 1:
        raise models[tops[1]].error(
            f"several modules could be the top ({name_list(tops)}); pick one with top=",
            next((port.line for port in models[tops[1]].outputs), 1),
        )
    return tops[0] if tops else next(iter(models))  # with none, flattening names the recursion
