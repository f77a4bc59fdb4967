"""Writing GraphML: the circuit's DAG, for networkx, Gephi, yEd and Cytoscape.

What makes a node a port is kept on that node, since some tools drop a graph's own attributes.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache

from threshold_logic.core import Circuit
from threshold_logic.core.exact import Number

from .names import Naming, distinct_names
from .numbers import nearest_float, written_number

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
    return _data(key, nearest_float(value)) + _data(f"exact_{key}", written_number(value))
