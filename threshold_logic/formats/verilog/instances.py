"""Module instances. They are wired once every module's ports and their widths are known."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from threshold_logic.core.text import counted, name_list

from ..hierarchy import undefined
from ..netlist import Instance, Net, Netlist, quoted
from ..operations import PRIMITIVES
from .bits import ZERO, Logic
from .meaning import evaluate
from .module import Module
from .syntax import Node, nets_node, parse_expression, target_nets

Connections = dict[str | int, list[Node]]  # by port name or by place; no nodes if left open


class Use(NamedTuple):
    """An instance as it is written."""

    parent: Module
    model: str
    name: str
    connections: Connections
    position: int


def parse_connections(module: Module) -> Connections:
    """Read `(a, b)` or `(.p(a), .q(b))`, where `.p` is short for `.p(p)`."""
    scanner = module.scanner
    connections: Connections = {}
    scanner.expect("(")
    by_name = scanner.token == "."
    while not scanner.accept(")"):
        if connections:
            scanner.expect(",")
        if not by_name:
            connections[len(connections)] = _connection(module)
            continue
        scanner.expect(".")
        if scanner.token == "*":
            raise scanner.error("'.*' is not supported; list the ports, as in .a(a), .b(b)")
        if scanner.token.removeprefix("\\") in connections:
            raise scanner.error(f"port {quoted(scanner.token)} is connected twice")
        position, port = scanner.start, scanner.name()
        if scanner.accept("("):
            connections[port] = _connection(module)
            scanner.expect(")")
        else:
            connections[port] = [nets_node(module, port, None, position)]
    return connections


def _connection(module: Module) -> list[Node]:
    return [] if module.scanner.token in (",", ")") else parse_expression(module)


def link(modules: Mapping[str, Module], uses: Iterable[Use]) -> None:
    """Add each instance to its parent's netlist, bit by bit."""
    for use in uses:
        scanner = use.parent.scanner
        if use.model not in modules:
            raise scanner.error(_undefined(use.model, modules), use.position)
        line = scanner.line_at(use.position)
        wires = list(_wires(use, modules[use.model], Logic(use.parent, line)))
        use.parent.end_statement(use.position)
        use.parent.netlist.instances.append(Instance(use.model, use.name, wires, line))


def _undefined(model: str, modules: Iterable[str]) -> str:
    for known in (*modules, *PRIMITIVES):
        if known.lower() == model.lower():
            return f"{quoted(model)} is not defined; letter case matters, so write {quoted(known)}"
    return f"module {undefined(model)}"


def _wires(use: Use, model: Module, logic: Logic) -> Iterator[tuple[Net, Net]]:
    parent, ports = use.parent, iter(model.port_order)
    left_open = dict(model.directions)
    parent.budget.spend(len(left_open), use.position)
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
        del left_open[port]
        inner = model.nets(port, None, use.position)
        if model.directions[port] == "input":
            outer = list(map(logic.net, evaluate(parent, logic, nodes, len(inner))))
        else:
            _refuse_forgotten_range(parent, nodes, port, len(inner))
            outer = target_nets(parent, nodes)
            if port in model.signed:
                inner += inner[-1:] * (len(outer) - len(inner))
            for net in outer[len(inner) :]:
                logic.drive(net, ZERO)
        yield from zip(inner, outer, strict=False)
    for port, direction in left_open.items():
        if direction == "input":  # an undriven net, so that reading it is an error on this line
            nets = model.nets(port, None, use.position)
            yield from ((net, f".{port}() of {use.name}") for net in nets)


def _refuse_forgotten_range(parent: Module, nodes: list[Node], port: str, width: int) -> None:
    """Verilog would drop all bits but one, and other tools warn of it."""
    op, _, _, _, position, nets = nodes[-1]
    if width > 1 and op == "nets" and len(nets) == 1 and parent.is_inner_scalar(nets[0]):
        raise parent.scanner.error(
            f"{quoted(nets[0])} is one bit but port {quoted(port)} has {width:,}; "
            f"declare it as wire [{width - 1}:0]",
            position,
        )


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
