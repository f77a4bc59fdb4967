"""A function as a problem for other solvers: DIMACS clauses, or OPB inequalities."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence

from threshold_logic.convert import FunctionLike
from threshold_logic.core import Gate
from threshold_logic.core.exact import number_text
from threshold_logic.lowering import TRUE, lower

from .clauses import node_clauses
from .satisfying import single_output


def to_dimacs(
    f: FunctionLike,
    *,
    output: str | None = None,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> str:
    """The DIMACS CNF text whose models are the rows on which a function is 1.

    Variables 1 to n are the inputs, in order. They fix every other variable, so a model counter
    counts rows. The options are those of `satisfy`.

    Examples:
        >>> print(to_dimacs("a & ~b"), end="")
        c input 1 "a"
        c input 2 "b"
        p cnf 3 4
        -3 1 0
        -3 -2 0
        3 -1 2 0
        3 0
    """
    function = single_output(f, output, inputs, dialect, "to_dimacs")
    network, _, (target,) = lower(function.circuit)
    # The constant never feeds a node; as the target, it needs a variable of its own.
    nodes = network.cone([target]) if target > TRUE else [0]
    kept = [*range(1, network.source_count + 1), *nodes]
    variables = {node: variable for variable, node in enumerate(kept, 1)}

    def signed(literal: int) -> int:
        return -variables[literal >> 1] if literal & 1 else variables[literal >> 1]

    clauses: list[tuple[int, ...]] = []
    for node in nodes:
        if node:
            operands = signed(network.left[node]), signed(network.right[node])
            clauses += node_clauses(network.kinds[node], variables[node], *operands)
        else:
            clauses.append((signed(TRUE),))
    clauses.append((signed(target),))
    lines = [*_legend("c input ", function.inputs), f"p cnf {len(kept)} {len(clauses)}"]
    lines += (" ".join(map(str, (*clause, 0))) for clause in clauses)
    return "\n".join([*lines, ""])


def to_opb(
    f: FunctionLike,
    *,
    output: str | None = None,
    inputs: str | Iterable[str] | None = None,
    dialect: str = "standard",
) -> str:
    """The pseudo-Boolean (OPB) text whose solutions are the rows on which a function is 1.

    `x1` to `xn` are the inputs, in order. Each gate is one more variable, fixed by two linear
    inequalities in integers. The options are those of `satisfy`.

    Examples:
        >>> print(to_opb("[2a + b > 1]"), end="")
        * #variable= 3 #constraint= 3
        * input x1 "a"
        * input x2 "b"
        +2 x1 +1 x2 -2 x3 >= 0 ;
        -2 x1 -1 x2 +2 x3 >= -1 ;
        +1 x3 >= 1 ;
    """
    function = single_output(f, output, inputs, dialect, "to_opb")
    structure = function.circuit.structure
    rules = [
        rule
        for node, (gate, fanins) in enumerate(structure.wired_gates(), structure.first_gate)
        for rule in _gate_rules(gate, fanins, node)
    ]
    rules.append(_inequality([1], structure.output_nodes, 1))
    variables = structure.first_gate + len(structure.gates)
    header = f"* #variable= {variables} #constraint= {len(rules)}"
    return "\n".join([header, *_legend("* input x", function.inputs), *rules, ""])


def _legend(prefix: str, names: Sequence[str]) -> Iterator[str]:
    """Comments that name the inputs; quoted, so that no name can end its line."""
    return (f"{prefix}{number} {json.dumps(name)}" for number, name in enumerate(names, 1))


def _gate_rules(gate: Gate, fanins: Sequence[int], node: int) -> list[str]:
    """If the gate fires, its sum is past the threshold; if it does not, the sum is not."""
    weights, threshold = gate.integer_form()
    least, most = sum(w for w in weights if w < 0), sum(w for w in weights if w > 0)
    if not least <= threshold < most:
        return [_inequality([1], [node], 1) if threshold < least else _inequality([-1], [node], 0)]
    nodes = [*fanins, node]
    return [
        _inequality([*weights, least - threshold - 1], nodes, least),
        _inequality([*(-w for w in weights), most - threshold], nodes, -threshold),
    ]


def _inequality(weights: Sequence[int], nodes: Sequence[int], bound: int) -> str:
    terms = (
        f"{'+' if weight > 0 else ''}{number_text(weight)} x{node + 1}"
        for weight, node in zip(weights, nodes, strict=True)
    )
    return f"{' '.join(terms)} >= {number_text(bound)} ;"
