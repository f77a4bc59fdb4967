"""The immutable circuit and its topological evaluator."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from .errors import CircuitError, InputError, InputTypeError
from .exact import NumberLike
from .frozen import Frozen, FrozenDict
from .gate import Gate
from .ports import dict_or_keywords, input_bits, is_sequence
from .text import counted, name_list, quoted_if_odd, unused_name

if TYPE_CHECKING:
    import networkx as nx


class Latch(NamedTuple):
    """A flip-flop: node `state` takes the value of node `next` at each clock tick.

    `initial` is 0, 1, or `None` where the netlist gives no start value.
    """

    state: str
    next: str
    initial: int | None


class Structure(NamedTuple):
    """A circuit as flat tuples: the form that algorithms read.

    Nodes are numbered: the inputs, then the latch states, then the gates in topological order.
    A gate's fan-ins are distinct, earlier nodes, and none of its weights is zero.
    """

    inputs: tuple[str, ...]
    states: tuple[str, ...]
    gates: tuple[Gate, ...]
    fanins: tuple[tuple[int, ...], ...]  # per gate, the node behind each weight
    labels: tuple[str | None, ...]  # per gate, its name if it was given one
    outputs: tuple[str, ...]
    output_nodes: tuple[int, ...]
    next_nodes: tuple[int, ...]  # per state
    initials: tuple[int | None, ...]  # per state
    named: bool  # false where the input names are placeholders, matched by position

    @property
    def first_gate(self) -> int:
        """The node number of the first gate."""
        return len(self.inputs) + len(self.states)

    def wired_gates(self) -> Iterator[tuple[Gate, tuple[int, ...]]]:
        """Each gate with its fan-ins, in topological order."""
        return zip(self.gates, self.fanins, strict=True)


class Circuit(Frozen):
    """An immutable feed-forward network of gates, with named and ordered ports.

    Make one with `compile`, `read`, `CircuitBuilder` or `Circuit.from_networkx`. Two circuits
    are `==` when they have the same ports, gates and wires, whatever their inner gates are
    called; `check_equivalence` compares what they compute.

    Examples:
        >>> from threshold_logic import XOR
        >>> XOR.evaluate(a=1, b=0), XOR(1, 1)
        ({'y': 1}, 0)
        >>> print(XOR)
        g1 = [a + b > 0]
        g2 = [-a - b > -2]
        y = [g1 + g2 > 1]

    Attributes:
        inputs: The input names, in order.
        outputs: The output names, in order.
    """

    structure: Structure
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    derived: dict[object, Any]  # what other layers work out once and keep for the circuit's life

    def __init__(self, structure: Structure) -> None:
        if not isinstance(structure, Structure):
            raise InputTypeError(
                "make a Circuit with compile, read, CircuitBuilder or Circuit.from_networkx"
            )
        vars(self).update(
            structure=structure, inputs=structure.inputs, outputs=structure.outputs, derived={}
        )

    @cached_property
    def node_names(self) -> tuple[str, ...]:
        """The distinct name of each node: inputs, latch states, then gates in order."""
        structure = self.structure
        names = [*structure.inputs, *structure.states, *structure.labels]
        taken = {name for name in names if name is not None}
        for output, node in zip(self.outputs, structure.output_nodes, strict=True):
            if names[node] is None and output not in taken:
                names[node] = output
        taken.update(self.outputs)
        numbered = enumerate(names, 1 - structure.first_gate)
        return tuple(name or unused_name(f"g{number}", taken) for number, name in numbered)

    @cached_property
    def drivers(self) -> Mapping[str, str]:
        """For each output, the name of the node that it reads."""
        names = map(self.node_names.__getitem__, self.structure.output_nodes)
        return FrozenDict(zip(self.outputs, names, strict=True))

    @cached_property
    def latches(self) -> tuple[Latch, ...]:
        """The flip-flops, each as (state, next, initial value or `None`)."""
        structure = self.structure
        nexts = (self.node_names[node] for node in structure.next_nodes)
        return tuple(map(Latch, structure.states, nexts, structure.initials))

    @cached_property
    def graph(self) -> nx.DiGraph[str]:
        """The read-only networkx DAG: `threshold` on gate nodes, `weight` on edges."""
        from .graphs import frozen_graph

        return frozen_graph(self)

    @staticmethod
    def from_networkx(
        graph: nx.DiGraph[Any],
        *,
        inputs: Iterable[str] | None = None,
        outputs: Mapping[str, Any] | Iterable[Any] | None = None,
    ) -> Circuit:
        """Check a graph, such as an edited `circuit.graph.copy()`, and make it a circuit.

        Args:
            graph: Gate nodes have a `threshold`, and edges a `weight`. Other nodes are inputs.
            inputs: The order of the inputs. By default, as recorded in `graph.graph`, then
                in the graph's order.
            outputs: Nodes, or a dict from output name to node. By default, as recorded in
                `graph.graph`, or else the gates that nothing reads. So to make an added gate an
                output, pass `{**circuit.drivers, name: node}`.
        """
        from .graphs import circuit_from_graph

        return circuit_from_graph(graph, inputs, outputs)

    @staticmethod
    def from_gates(
        inputs: Iterable[str],
        gates: Mapping[str, tuple[Mapping[str, NumberLike], NumberLike]],
        outputs: Mapping[str, str],
        latches: Iterable[tuple[str, str, int | None]] = (),
    ) -> Circuit:
        """Make a circuit from plain data, as a failing property test prints it.

        Args:
            inputs: The input names.
            gates: For each gate, its weights by source name and its threshold. A gate comes
                after those that it reads.
            outputs: For each output, the node that it reads.
            latches: Each as (state, next, initial value or `None`).

        Examples:
            >>> Circuit.from_gates(["a", "b"], {"g": ({"a": 1, "b": -1}, 0)}, {"y": "g"})(1, 0)
            1
        """
        from .builder import circuit_from_gates

        return circuit_from_gates(inputs, gates, outputs, latches)

    def combinational(self) -> Circuit:
        """Cut the latches: states follow the inputs, and `<state>_next` follow the outputs."""
        if not self.structure.states:
            return self
        if "combinational" not in self.derived:
            outputs = dict.fromkeys(self.outputs)
            taken = {*self.outputs, *self.node_names}
            for state in self.structure.states:
                outputs[name := unused_name(f"{state}_next", taken)] = None
                taken.add(name)
            cut = self.structure._replace(
                inputs=self.inputs + self.structure.states,
                labels=self.node_names[self.structure.first_gate :],
                outputs=tuple(outputs),
                output_nodes=self.structure.output_nodes + self.structure.next_nodes,
                states=(),
                next_nodes=(),
                initials=(),
            )
            self.derived["combinational"] = Circuit(cut)
        result: Circuit = self.derived["combinational"]
        return result

    def evaluate(self, values: Mapping[str, Any] | None = None, /, **named: Any) -> dict[str, int]:
        """Run one row through the gates in topological order, and return each output.

        Give every input as 0 or 1, in a dict or as keywords.
        """
        if named or values is None:
            values = dict_or_keywords(values, named)
        nodes = node_values(self, values, "evaluate")
        outputs = zip(self.outputs, self.structure.output_nodes)  # noqa: B905 - a hot path
        return {name: nodes[node] for name, node in outputs}

    def __call__(self, *row: Any) -> int | tuple[int, ...]:
        """Evaluate with the inputs in port order; several outputs come as a tuple."""
        if len(row) == 1 and is_sequence(row[0]):
            row = tuple(row[0])
        if len(row) != len(self.inputs):
            raise InputError(
                f"the circuit has {counted(len(self.inputs), 'input')} ({name_list(self.inputs)}) "
                f"but was given {counted(len(row), 'value')}"
            )
        result = tuple(self.evaluate(dict(zip(self.inputs, row, strict=True))).values())
        return result[0] if len(result) == 1 else result

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Circuit):
            return NotImplemented
        ours, theirs = self.structure, other.structure
        if _outline(ours) != _outline(theirs):
            return False
        shapes: dict[object, int] = {}
        return ours == theirs or _shape(ours, shapes) == _shape(theirs, shapes)

    def __hash__(self) -> int:
        return hash(_outline(self.structure))

    def __reduce__(self) -> tuple[Any, ...]:
        from .pickling import pack, unpack

        return unpack, pack(self.structure)

    def __repr__(self) -> str:
        parts = [
            f"{name_list(self.inputs, 6)} -> {name_list(self.outputs, 6)}",
            counted(len(self.structure.gates), "gate"),
        ]
        if self.structure.states:
            parts.append(counted(len(self.structure.states), "latch"))
        return f"<Circuit {'; '.join(parts)}>"

    def __str__(self) -> str:
        if len(self.structure.gates) + len(self.outputs) + len(self.structure.states) > 48:
            return repr(self)
        return "\n".join(listing(self, most_terms=16)) or repr(self)

    def _repr_svg_(self) -> str:
        from threshold_logic.visual import notebook_svg

        return notebook_svg(self)


def checked_latches(latches: Iterable[Any]) -> list[Latch]:
    """Read latches that a user listed."""
    try:
        return [Latch(*latch) for latch in latches]
    except TypeError:
        raise InputTypeError("latches must be a list of (state, next, initial value)") from None


def refuse_latches(circuit: Circuit, operation: str) -> None:
    """Stop an operation that would give a misleading answer on a circuit with state."""
    if states := circuit.structure.states:
        raise CircuitError(
            f"{operation} needs a circuit without latches, and this one has {name_list(states)}. "
            "Use circuit.combinational() to make them ports, or simulate_cycles to clock them."
        )


def node_values(circuit: Circuit, values: Mapping[str, Any], operation: str) -> list[int]:
    """The topological evaluator: the value of every node on one row."""
    structure = circuit.structure
    if structure.states:
        refuse_latches(circuit, operation)
    nodes = input_bits(structure.inputs, values)
    for gate, fanins in zip(structure.gates, structure.fanins):  # noqa: B905 - a hot path
        total: Any = 0
        weights = gate.weights
        position = 0
        for fanin in fanins:
            if nodes[fanin]:
                total += weights[position]
            position += 1  # noqa: SIM113 - enumerate and zip double the time on narrow gates
        nodes.append(1 if total > gate.threshold else 0)
    return nodes


def listing(circuit: Circuit, most_terms: int | None = None) -> Iterator[str]:
    """A line for each gate, each output that renames a node, and each latch."""
    names, structure = list(map(quoted_if_odd, circuit.node_names)), circuit.structure
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        rule = gate.inequality([names[fanin] for fanin in fanins], most_terms)
        yield f"{names[node]} = [{rule}]"
    for output, driver in circuit.drivers.items():
        if output != driver:
            yield f"{quoted_if_odd(output)} = {quoted_if_odd(driver)}"
    for state, following, initial in circuit.latches:
        start = "" if initial is None else f", initial={initial}"
        yield f"{quoted_if_odd(state)} = latch({quoted_if_odd(following)}{start})"


def _outline(structure: Structure) -> tuple[object, ...]:
    ports = structure.inputs, structure.states, structure.outputs
    return *ports, structure.initials, len(structure.gates)


def _shape(structure: Structure, shapes: dict[object, int]) -> tuple[Sequence[int], ...]:
    """Number the nodes so that gates with equal weights on equal fan-ins get equal numbers."""
    numbers = [~source for source in range(structure.first_gate)]
    for gate, fanins in structure.wired_gates():
        terms = sorted(zip(map(numbers.__getitem__, fanins), gate.weights, strict=True))
        numbers.append(shapes.setdefault((gate.threshold, *terms), len(shapes)))
    sinks = structure.output_nodes + structure.next_nodes
    return sorted(numbers), [numbers[node] for node in sinks]
