"""Reading GraphML, as written here or as saved by another tool."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any, NamedTuple
from xml.parsers import expat

from threshold_logic.core import Circuit, ParseError
from threshold_logic.core.exact import Number

from .assembler import assemble
from .netlist import FlipFlop, Netlist, quoted
from .numbers import nearest_float, read_number
from .operations import threshold_gate


def parse_graphml(text: str, source: str = "<text>") -> Circuit:
    """Read a directed graph whose gates have a `threshold` and whose edges have a `weight`."""
    return _Reader(source).read(text)


class _Node(NamedTuple):
    line: int
    label: str
    threshold: Number | None
    port_data: dict[str, str] | None


class _Reader:
    def __init__(self, source: str) -> None:
        self.netlist = Netlist(source)
        self.parser = expat.ParserCreate("utf-8", " ")
        self.keys: dict[str, str] = {}
        self.defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
        self.open: list[tuple[str, dict[str, str], dict[str, str], int]] = []
        self.characters: list[str] = []
        self.graphs = 0
        self.named: bool | None = None  # only a file that was written here says
        self.nodes: dict[str, _Node] = {}
        self.wires: dict[str, list[Any]] = {}  # per target: source, weight, source, ...
        self.mentions: dict[str, int] = {}  # the line of an edge's end that is no node yet
        self.numbers: dict[tuple[str, str | None], Number] = {}

    def read(self, text: str) -> Circuit:
        parser = self.parser
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self.characters.append
        parser.EntityDeclHandler = self._refuse_entity
        try:
            parser.Parse(text, True)
        except expat.ExpatError as error:
            message = f"this is not valid XML, or it is cut off ({expat.ErrorString(error.code)})"
            raise ParseError(message, self.netlist.source, error.lineno, error.offset + 1) from None
        if not self.graphs:
            raise self.netlist.error("there is no <graph> element", 1)
        for node, line in self.mentions.items():
            if node not in self.nodes:
                raise self.netlist.error(f"an edge ends at {quoted(node)}, which is no node", line)
        self._fill_netlist()
        self.nodes.clear()  # to make room for the circuit
        return assemble(self.netlist, named=self.named is not False)

    def _refuse_entity(self, *_declaration: object) -> None:
        raise self.netlist.error("XML entities are not supported", self.parser.CurrentLineNumber)

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag, line = name.rpartition(" ")[2], self.parser.CurrentLineNumber
        self.characters.clear()
        self.open.append((tag, attributes, {}, line))
        self.graphs += tag == "graph"
        if self.graphs > 1 or tag == "hyperedge":
            raise self.netlist.error("a circuit is one flat graph, without hyperedges", line)
        if attributes.get("edgedefault") == "undirected" or attributes.get("directed") == "false":
            raise self.netlist.error(
                "the graph is undirected; a circuit's edges are directed", line
            )

    def _end(self, _name: str) -> None:
        tag, attributes, data, line = self.open.pop()
        if tag in ("data", "default") and self.open:
            key = self.keys.get(attributes.get("key", ""), tag)
            if text := "".join(self.characters):
                self.open[-1][2][key] = text
        elif tag == "key":
            name = self.keys[attributes.get("id", "")] = attributes.get("attr.name", "")
            for owner, defaults in self.defaults.items():
                if "default" in data and attributes.get("for", "all") in (owner, "all"):
                    defaults[name] = data["default"]
        elif tag == "node":
            self._add_node(attributes.get("id", ""), self.defaults[tag] | data, line)
        elif tag == "edge":
            self._add_edge(attributes, self.defaults[tag] | data, line)
        elif tag == "graph" and "named" in data:
            self.named = data["named"].strip().lower() not in ("false", "0")

    def _add_node(self, node: str, data: dict[str, str], line: int) -> None:
        if not node or node in self.nodes:
            raise self.netlist.error(f"node id {quoted(node)} is empty or repeated", line)
        threshold = self._number("threshold", data, line)
        is_port = threshold is None or "outputs" in data or "next" in data
        label = sys.intern(data.get("label", ""))
        self.nodes[sys.intern(node)] = _Node(line, label, threshold, data if is_port else None)

    def _add_edge(self, ends: dict[str, str], data: dict[str, str], line: int) -> None:
        source, target = ends.get("source", ""), ends.get("target", "")
        if (weight := self._number("weight", data, line)) is None:
            raise self.netlist.error(
                f"edge {quoted(source)} -> {quoted(target)} has no weight; set its 'weight'", line
            )
        for end in (source, target):
            if end not in self.nodes:
                self.mentions.setdefault(end, line)
        self.wires.setdefault(sys.intern(target), []).extend((sys.intern(source), weight))

    def _number(self, key: str, data: dict[str, str], line: int) -> Number | None:
        """The exact value, unless an editor has changed the rounded one beside it."""
        if key not in data:
            return None
        texts = data[key], data.get(f"exact_{key}")
        if texts not in self.numbers:
            rounded = read_number(texts[0], self.netlist, line)
            precise = read_number(texts[1] or texts[0], self.netlist, line)
            unchanged = nearest_float(precise) == nearest_float(rounded)
            self.numbers[texts] = precise if unchanged else rounded
        return self.numbers[texts]

    def _fill_netlist(self) -> None:
        nodes = self.nodes
        names = {key: node.label or key for key, node in nodes.items()}
        # Editors renumber the ids and keep the labels.
        labels = set(names.values())
        name = names.__getitem__ if len(labels) == len(names) else str
        gate = cache(threshold_gate)
        ports = []
        for key, (line, _, threshold, data) in nodes.items():
            wires = self.wires.pop(key, [])
            if threshold is not None and "next" not in (data or ()):
                operands = tuple(map(name, wires[::2]))
                self.netlist.drive(name(key), gate(tuple(wires[1::2]), threshold), operands, line)
            elif wires or threshold is not None:
                raise self.netlist.error(
                    f"node {quoted(name(key))} is neither a gate, with a threshold, nor an input "
                    "or latch, without threshold and incoming edges",
                    line,
                )
            if data is not None:
                if data.get("next") in nodes and data["next"] not in labels:
                    data["next"] = name(data["next"])
                ports.append((name(key), data, line))
        self._add_sources([port for port in ports if port[0] not in self.netlist.cells])
        outputs = [
            (place, net, line, o) for net, d, line in ports for o, place in self._outputs(d, line)
        ]
        for _, net, line, output in sorted(outputs):
            self.netlist.add_output(net, line, output)
        if not outputs and self.named is None:
            self._take_unread_gates_as_outputs()

    def _add_sources(self, sources: list[tuple[str, dict[str, str], int]]) -> None:
        last = len(self.nodes)
        sources.sort(key=lambda source: self._whole(source[1], "position", last, source[2]) or 0)
        for net, data, line in sources:
            if "next" not in data:
                self.netlist.add_input(net, line)
            elif (initial := self._whole(data, "initial", None, line)) in (0, 1, None):
                self.netlist.add_latch(FlipFlop(net, net, data["next"], initial, line))
            else:
                raise self.netlist.error("a latch's initial value is 0 or 1", line)

    def _take_unread_gates_as_outputs(self) -> None:
        read = {operand for _, operands, _ in self.netlist.cells.values() for operand in operands}
        read.update(latch.next for latch in self.netlist.latches)
        for net, (_, _, line) in self.netlist.cells.items():
            if net not in read:
                self.netlist.add_output(net, line)
        if not self.netlist.cells:  # gates without any that is unread are a loop, named later
            self.netlist.require_outputs("give each gate a 'threshold'")

    def _whole(self, data: dict[str, str], key: str, default: int | None, line: int) -> int | None:
        if key not in data:
            return default
        if type(value := read_number(data[key], self.netlist, line)) is not int:
            raise self.netlist.error(f"{key!r} must be a whole number", line)
        return value

    def _outputs(self, data: dict[str, str], line: int) -> Iterable[tuple[str, int]]:
        if "outputs" not in data:
            return ()
        try:
            outputs = json.loads(data["outputs"])
        except (ValueError, RecursionError):
            outputs = None
        if type(outputs) is not dict or not all(k and type(v) is int for k, v in outputs.items()):
            raise self.netlist.error("""'outputs' gives names and places, as in {"y": 0}""", line)
        return outputs.items()
