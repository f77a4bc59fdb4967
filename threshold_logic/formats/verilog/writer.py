"""Writing Verilog, gate for gate: `wire g = 3'd2*a + b > c + 3'd1;`.

Negative terms go to the other side, so that everything is unsigned. Verilog works out both sides
at the width of the widest constant, and that width holds the largest sum.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from threshold_logic.core import Circuit, Gate, LimitError
from threshold_logic.core.limits import MAX_DIGITS

from ..names import CONTROL, Naming, check_has_outputs, distinct_names
from .scanner import KEYWORDS, SIMPLE_NAME

_NAMING = Naming("Verilog", rf"[\s`{CONTROL}]", "a name has no spaces or backticks")
_is_simple = re.compile(SIMPLE_NAME).fullmatch
_TERMS_PER_LINE = 8
_LONGEST_CHAIN = 64  # tools recurse along a chain of additions


def verilog_lines(circuit: Circuit, model: str) -> Iterator[str]:
    """The circuit as one module. Latches get a clock input, ahead of the other ports."""
    check_has_outputs(circuit, "Verilog")
    _NAMING.check(circuit.inputs + circuit.outputs)
    structure = circuit.structure
    # An output cannot share an input's name, so it gets a suffix that the reader takes off.
    ports = distinct_names([*circuit.inputs, *circuit.outputs])
    outputs = ports[len(circuit.inputs) :]
    inner = _NAMING.fitted(circuit.node_names[len(circuit.inputs) :])
    *nets, clock = distinct_names([*ports, *inner, "clk"])
    del nets[len(circuit.inputs) : len(ports)]
    own_outputs = set()  # the nodes that are declared as the output of their name
    for wanted, port, node in zip(circuit.outputs, outputs, structure.output_nodes, strict=True):
        if node >= len(circuit.inputs) and circuit.node_names[node] == wanted:
            nets[node] = port
            own_outputs.add(node)
    names = list(map(_identifier, nets))
    starts = {
        node: "" if initial is None else f" = 1'b{initial}"
        for node, initial in enumerate(structure.initials, len(circuit.inputs))
    }
    output_regs = {nets[node]: starts.pop(node) for node in own_outputs.intersection(starts)}
    yield from _header(circuit, model, outputs, clock, output_regs)
    yield from (f"  reg {names[node]}{start};" for node, start in starts.items())
    rules: dict[Gate, str] = {}
    for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate):
        if gate not in rules:
            rules[gate] = _rule(gate)
        rule = rules[gate].format(*[names[fanin] for fanin in fanins])
        yield f"  {'assign' if node in own_outputs else 'wire'} {names[node]} = {rule};"
    for port, node in zip(outputs, structure.output_nodes, strict=True):
        if port != nets[node]:
            yield f"  assign {_identifier(port)} = {names[node]};"
    states = names[len(circuit.inputs) : structure.first_gate]
    for state, node in zip(states, structure.next_nodes, strict=True):
        yield f"  always @(posedge {clock}) {state} <= {names[node]};"
    yield "endmodule"


def _header(
    circuit: Circuit, model: str, outputs: list[str], clock: str, regs: dict[str, str]
) -> Iterator[str]:
    """The ports. `regs` has the start value of each output that is a latch of its own name."""
    inputs = [clock, *circuit.inputs] if circuit.structure.states else circuit.inputs
    declarations = [f"  input {_identifier(name)}" for name in inputs]
    for wanted, port in zip(circuit.outputs, outputs, strict=True):
        mark = "" if port == wanted else f'(* added_suffix = "{port[len(wanted) :]}" *) '
        kind = "output reg" if port in regs else "output"
        declarations.append(f"  {mark}{kind} {_identifier(port)}{regs.get(port, '')}")
    yield f"module {_identifier(model)} ("
    yield ",\n".join(declarations)
    yield ");"


def _identifier(name: str) -> str:
    return name if _is_simple(name) and name not in KEYWORDS else f"\\{name} "


def _rule(gate: Gate) -> str:
    """The gate's comparison, with `{0}`, `{1}`, ... for its inputs."""
    weights, threshold = gate.integer_form()
    if not weights:
        return f"1'b{int(threshold < 0)}"
    raising = [(weight, index) for index, weight in enumerate(weights) if weight > 0]
    lowering = [(-weight, index) for index, weight in enumerate(weights) if weight < 0]
    totals = [sum(weight for weight, _ in side) for side in (raising, lowering)]
    width = max(totals[0] + max(-threshold, 0), totals[1] + max(threshold, 0)).bit_length()
    if width > 4 * MAX_DIGITS:
        raise LimitError(f"a weight has more than {MAX_DIGITS:,} digits, the limit for files")

    def constant(value: int) -> str:
        return f"{width}'d{value}" if value.bit_length() <= 128 else f"{width}'h{value:x}"

    left, right = (
        [f"{{{index}}}" if w == 1 else f"{constant(w)}*{{{index}}}" for w, index in side]
        for side in (raising, lowering)
    )
    (left if threshold < 0 else right).append(constant(abs(threshold)))
    return f"{_sum(left) or constant(0)} > {_sum(right) or constant(0)}"


def _sum(terms: list[str]) -> str:
    while len(terms) > _LONGEST_CHAIN:
        starts = range(0, len(terms), _LONGEST_CHAIN)
        terms = [f"({_sum(terms[start : start + _LONGEST_CHAIN])})" for start in starts]
    starts = range(0, len(terms), _TERMS_PER_LINE)
    return "\n    + ".join(" + ".join(terms[start : start + _TERMS_PER_LINE]) for start in starts)
