"""GraphML: the circuit's DAG, for networkx, Gephi, yEd and Cytoscape.

What makes a node a port is kept on that node, since some tools drop a graph's own attributes.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple
from xml.parsers import expat

from threshold_logic.core import Circuit, ParseError
from threshold_logic.core.exact import Number

from .assembler import assemble
from .names import Naming, distinct_names
from .netlist import FlipFlop, Netlist, quoted
from .numbers import read_number, written_number
from .operations import threshold_gate

_NAMING = Naming(
    "GraphML",
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]",
    "XML has no control characters",
)
_ESCAPES = str.maketrans({mark: f"&#{ord(mark)};" for mark in '&<>"\t\n\r'})
_KEYS = {  # what each attribute is on, and its type
    "named": ("graph", "boolean"),
    "label": ("node", "string"),
    "position": ("node", "int"),
    "next": ("node", "string"),
    "initial": ("node", "int"),
    "outputs": ("node", "string"),
    "threshold": ("node", "number"),
    "exact_threshold": ("node", "string"),
    "weight": ("edge", "number"),
    "exact_weight": ("edge", "string"),
}


def graphml_lines(circuit: Circuit) -> Iterator[str]:
    """The circuit as GraphML, with one line for each node and edge."""
    _NAMING.check(circuit.inputs + circuit.outputs)
    structure = circuit.structure
    fitted = distinct_names(_NAMING.fitted(circuit.node_names))
    names = [name.translate(_ESCAPES) for name in fitted]
    numbers = (n for gate in set(structure.gates) for n in (*gate.weights, gate.threshold))
    number_type = "long" if all(type(n) is int and abs(n) < 2**63 for n in numbers) else "double"
    number_data = cache(lambda key, value: _number_data(key, value, number_type))
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for key, (owner, kind) in _KEYS.items():
        kind = number_type if kind == "number" else kind
        yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>'
    yield f'<graph edgedefault="directed">{_data("named", json.dumps(structure.named))}'
    ports = _port_data(circuit, names)
    for node, name in enumerate(names):
        data = _data("label", name) + ports.get(node, "")
        if node >= structure.first_gate:
            data += number_data("threshold", structure.gates[node - structure.first_gate].threshold)
        yield f'<node id="{name}">{data}</node>'
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        for fanin, weight in zip(fanins, gate.weights, strict=True):
            data = number_data("weight", weight)
            yield f'<edge source="{names[fanin]}" target="{names[node]}">{data}</edge>'
    yield "</graph>\n</graphml>"


def _port_data(circuit: Circuit, names: list[str]) -> dict[int, str]:
    structure = circuit.structure
    data = {node: _data("position", node) for node in range(structure.first_gate)}
    latches = zip(structure.next_nodes, structure.initials, strict=True)
    for node, (following, initial) in enumerate(latches, len(circuit.inputs)):
        data[node] += _data("next", names[following])
        data[node] += "" if initial is None else _data("initial", initial)
    driven: dict[int, dict[str, int]] = {}
    for position, node in enumerate(structure.output_nodes):
        driven.setdefault(node, {})[circuit.outputs[position]] = position
    for node, outputs in driven.items():
        text = json.dumps(outputs, ensure_ascii=False).translate(_ESCAPES).replace("&#34;", '"')
        data[node] = data.get(node, "") + _data("outputs", text)
    return data


def _data(key: str, value: object) -> str:
    return f'<data key="{key}">{value}</data>'


def _number_data(key: str, value: Number, number_type: str) -> str:
    if number_type == "long":
        return _data(key, value)
    return _data(key, _nearest_float(value)) + _data(f"exact_{key}", written_number(value))


def _nearest_float(value: Number) -> float:
    return float(max(-sys.float_info.max, min(value, sys.float_info.max)))


def parse_graphml(text: str, source: str = "<text>") -> Circuit:
    """Read a directed graph whose gates have a `threshold` and whose edges have a `weight`."""
    return _Reader(source).read(text)


class _Node(NamedTuple):
    line: int
    label: str | None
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
        self.graphs, self.named = 0, True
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
        return assemble(self.netlist, named=self.named)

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
        elif tag == "graph":
            self.named = data.get("named", "").strip().lower() not in ("false", "0")

    def _add_node(self, node: str, data: dict[str, str], line: int) -> None:
        if not node or node in self.nodes:
            raise self.netlist.error(f"node id {quoted(node)} is empty or repeated", line)
        threshold = self._number("threshold", data, line)
        is_port = threshold is None or "outputs" in data or "next" in data
        self.nodes[node] = _Node(line, data.get("label"), threshold, data if is_port else None)

    def _add_edge(self, ends: dict[str, str], data: dict[str, str], line: int) -> None:
        source, target = ends.get("source", ""), ends.get("target", "")
        if (weight := self._number("weight", data, line)) is None:
            raise self.netlist.error(
                f"edge {quoted(source)} -> {quoted(target)} has no weight; set its 'weight'", line
            )
        for end in (source, target):
            if end not in self.nodes:
                self.mentions.setdefault(end, line)
        self.wires.setdefault(target, []).extend((sys.intern(source), weight))

    def _number(self, key: str, data: dict[str, str], line: int) -> Number | None:
        """The exact value, unless an editor has changed the rounded one beside it."""
        if key not in data:
            return None
        texts = data[key], data.get(f"exact_{key}")
        if texts not in self.numbers:
            rounded = read_number(texts[0], self.netlist, line)
            precise = read_number(texts[1] or texts[0], self.netlist, line)
            unchanged = _nearest_float(precise) == _nearest_float(rounded)
            self.numbers[texts] = precise if unchanged else rounded
        return self.numbers[texts]

    def _fill_netlist(self) -> None:
        netlist, nodes = self.netlist, self.nodes
        # Editors renumber the ids and keep the labels.
        labels = {node.label or key for key, node in nodes.items()}
        use_labels = len(labels) == len(nodes)
        name: Callable[[str], str] = (lambda key: nodes[key].label or key) if use_labels else str
        gate = cache(threshold_gate)
        sources, outputs = [], []
        for key, (line, _, threshold, data) in nodes.items():
            wires = self.wires.pop(key, [])
            if threshold is not None and "next" not in (data or ()):
                operands = tuple(map(name, wires[::2]))
                netlist.drive(name(key), gate(tuple(wires[1::2]), threshold), operands, line)
            elif wires or threshold is not None:
                raise netlist.error(
                    f"node {quoted(name(key))} is neither a gate, with a threshold, nor an input "
                    "or latch, without threshold and incoming edges",
                    line,
                )
            elif data is not None:
                sources.append(
                    (self._whole(data, "position", len(nodes), line), name(key), data, line)
                )
            for output, position in self._outputs(data or {}, line):
                outputs.append((position, name(key), line, output))
        for _, net, data, line in sorted(sources, key=lambda source: source[0] or 0):
            if "next" not in data:
                netlist.add_input(net, line)
            elif (initial := self._whole(data, "initial", None, line)) in (0, 1, None):
                netlist.add_latch(FlipFlop(net, net, data["next"], initial, line))
            else:
                raise netlist.error("a latch's initial value is 0 or 1", line)
        for _, net, line, output in sorted(outputs):
            netlist.add_output(net, line, output)
        if not outputs and not any("position" in data for _, _, data, _ in sources):
            self._take_unread_gates_as_outputs()

    def _take_unread_gates_as_outputs(self) -> None:
        read = {operand for _, operands, _ in self.netlist.cells.values() for operand in operands}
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
