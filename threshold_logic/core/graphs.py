"""Circuits to networkx graphs and back."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from typing import Any

import networkx as nx

from .circuit import Circuit, checked_latches
from .collector import collector_paused
from .draft import Draft
from .errors import CircuitError, InputTypeError, ReadOnlyError
from .exact import Number, exact
from .frozen import HOW_TO_EDIT, FrozenDict
from .ports import checked_bit, checked_name, port_names
from .text import name_list


@collector_paused()
def frozen_graph(circuit: Circuit) -> nx.DiGraph[str]:
    """The circuit's DAG, with every attribute read-only."""
    names, structure = circuit.node_names, circuit.structure
    graph: Any = nx.DiGraph()
    # Being read-only, equal attributes can be one object, which halves the graph's memory.
    node_with = cache(lambda threshold: FrozenDict(threshold=threshold))
    edge_with = cache(lambda weight: FrozenDict(weight=weight))
    nodes: list[Mapping[str, Number]] = [FrozenDict()] * structure.first_gate
    predecessors: list[Mapping[str, object]] = list(nodes)
    successors: list[dict[str, object]] = [{} for _ in names]
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        name, edges = names[node], {}
        for fanin, weight in zip(fanins, gate.weights, strict=True):
            successors[fanin][name] = edges[names[fanin]] = edge_with(weight)
        nodes.append(node_with(gate.threshold))
        predecessors.append(edges)
    # add_node and add_edge would copy the attributes into writable dicts.
    graph._node, graph._adj, graph._pred = (
        dict(zip(names, column, strict=True)) for column in (nodes, successors, predecessors)
    )
    graph.graph = FrozenDict(
        inputs=circuit.inputs, outputs=circuit.drivers, latches=circuit.latches
    )
    nx.freeze(graph)
    for method, value in list(vars(graph).items()):
        if getattr(value, "__name__", None) == "frozen":
            setattr(graph, method, _refuse_graph_edit)
    return graph  # type: ignore[no-any-return]


class _GraphEditError(ReadOnlyError, nx.NetworkXError):
    """Also the error that networkx raises for a frozen graph."""


def _refuse_graph_edit(*_args: object, **_kwargs: object) -> None:
    raise _GraphEditError(HOW_TO_EDIT)


@collector_paused()
def circuit_from_graph(
    graph: nx.DiGraph[Any],
    inputs: Iterable[str] | None,
    outputs: Mapping[str, Any] | Iterable[Any] | None,
) -> Circuit:
    """See `Circuit.from_networkx`."""
    if not isinstance(graph, nx.DiGraph):
        raise InputTypeError(f"a circuit needs a networkx DiGraph, not {type(graph).__name__}")
    if any("next" in data or "outputs" in data for data in graph.nodes.values()):
        raise CircuitError(
            "the nodes' 'next' and 'outputs' attributes are those of a GraphML file, and would be "
            "lost here; load the file with read(path)"
        )
    latches = checked_latches(graph.graph.get("latches", ()))
    draft = Draft()
    literals: dict[Hashable, int] = {}
    for node in _input_nodes(graph, inputs, {state for state, _, _ in latches}):
        literals[node] = draft.input(_name(node))
    for state, _, initial in latches:
        if state not in graph or "threshold" in graph.nodes[state]:
            raise CircuitError(f"latch state {state!r} must be a node without a threshold")
        start = None if initial is None else checked_bit(initial, f"{state!r}'s initial value")
        literals[state] = draft.latch(_name(state), start)
    for node in _gates_in_order(graph):
        wires: list[Any] = list(graph.in_edges(node, data="weight"))
        literals[node] = draft.gate(
            [literals[source] for source, _, _ in wires],
            [_weight(*wire) for wire in wires],
            exact(graph.nodes[node]["threshold"], f"the threshold of {node!r}"),
            _name(node),
        )

    def literal_of(node: Any, reader: str) -> int:
        if node not in graph:
            raise CircuitError(f"{reader} reads {node!r}, which is not a node of the graph")
        return literals[node]

    for name, node in _drivers(graph, outputs).items():
        draft.output(checked_name(name, "an output"), literal_of(node, f"output {name!r}"))
    for state, following, _ in latches:
        draft.set_next(literals[state], literal_of(following, f"latch {state!r}"))
    return draft.build()


def _name(node: Hashable) -> str:
    return checked_name(str(node), "a node")


def _weight(source: Hashable, target: Hashable, weight: object) -> Number:
    if weight is None:
        raise CircuitError(f"edge {source!r} -> {target!r} has no weight; set its 'weight'")
    return exact(weight, f"the weight of edge {source!r} -> {target!r}")


def _input_nodes(
    graph: nx.DiGraph[Any], order: Iterable[str] | None, states: set[Hashable]
) -> list[Hashable]:
    sources = [node for node, data in graph.nodes.items() if "threshold" not in data]
    if fed := [node for node in sources if graph.in_degree(node)]:
        raise CircuitError(f"node {fed[0]!r} has incoming edges but no threshold; set 'threshold'")
    found = {_name(node): node for node in sources if node not in states}
    if len(found) + len(states.intersection(sources)) < len(sources):
        raise CircuitError("two input nodes have the same name as text; rename one")
    if order is None:
        recorded = graph.graph.get("inputs", ())
        if not found.keys() >= set(recorded):  # renamed or removed: the nodes' order holds
            recorded = ()
        return [found[name] for name in dict.fromkeys([*recorded, *found])]
    names = port_names(order if isinstance(order, str) else map(str, order))
    if set(names) != set(found):
        raise CircuitError(f"inputs= must list the nodes without a threshold: {name_list(found)}")
    return [found[name] for name in names]


def _gates_in_order(graph: nx.DiGraph[Any]) -> list[Hashable]:
    position = {node: index for index, node in enumerate(graph)}
    order = list(graph)
    if any(position[source] >= position[target] for source, target in graph.edges()):
        try:
            order = list(nx.lexicographical_topological_sort(graph, key=position.__getitem__))
        except nx.NetworkXUnfeasible:
            raise CircuitError(
                f"the graph has a loop through {name_list(find_loop(graph), 12)}; "
                "remove one of its edges"
            ) from None
    return [node for node in order if "threshold" in graph.nodes[node]]


def find_loop(graph: nx.DiGraph[Any]) -> list[Any]:
    """The nodes of one loop, in the direction of its edges, from a graph that has one."""
    # find_cycle alone is quadratic when it starts outside the loops.
    for component in nx.strongly_connected_components(graph):
        start = min(component, key=str)
        if len(component) > 1 or graph.has_edge(start, start):
            return [edge[0] for edge in nx.find_cycle(graph.subgraph(component), start)]
    raise AssertionError("the graph has no loop")


def _drivers(
    graph: nx.DiGraph[Any], outputs: Mapping[str, Any] | Iterable[Any] | None
) -> Mapping[str, Any]:
    if outputs is None:
        outputs = graph.graph.get("outputs")
    if outputs is None:
        gates = (node for node, data in graph.nodes.items() if "threshold" in data)
        outputs = [node for node in gates if not graph.out_degree(node)]
    if isinstance(outputs, Mapping):
        return outputs
    nodes = port_names(outputs, "output") if isinstance(outputs, str) else list(outputs)
    return dict(zip(port_names(map(_name, nodes), "output"), nodes, strict=True))
