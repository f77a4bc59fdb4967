"""Names in files: making them distinct, and fitting a circuit's to what a format can hold."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from threshold_logic.core import Circuit, CircuitError
from threshold_logic.core.ports import positional_names

from .netlist import quoted

# No format that is written as UTF-8 holds half a surrogate pair.
CONTROL = r"\x00-\x1f\x7f-\x9f\ufeff\ud800-\udfff"


class Naming(NamedTuple):
    """The names that a format can hold."""

    format: str
    forbidden: str  # a regular expression for what no name may contain
    rule: str  # the same, in words

    def check(self, names: Iterable[str]) -> None:
        """Refuse the first name that the format cannot hold."""
        if bad := next(filter(re.compile(self.forbidden).search, names), None):
            raise CircuitError(
                f"{self.format} cannot hold the name {quoted(bad)}: {self.rule}. "
                "Rename the port, or write .json, which holds any name."
            )

    def fitted(self, names: Iterable[str]) -> list[str]:
        """The names, with an underscore for whatever the format cannot hold."""
        replace = re.compile(self.forbidden).sub
        return [replace("_", name) for name in names]


def distinct_names(names: Sequence[str], reserved: Iterable[str] = ()) -> list[str]:
    """The names, with `_1`, `_2`, ... after each that is reserved or has come before.

    Examples:
        >>> distinct_names(["a", "a", "a_1", "b"], reserved=["b"])
        ['a', 'a_2', 'a_1', 'b_1']
    """
    seen = set(reserved)
    taken = seen.union(names)
    if len(taken) == len(seen) + len(names):
        return list(names)
    suffixes: dict[str, int] = {}
    result = []
    for wanted in names:
        name = wanted
        if name in seen:
            while name in taken:
                suffixes[wanted] = suffixes.get(wanted, 0) + 1
                name = f"{wanted}_{suffixes[wanted]}"
            taken.add(name)
        seen.add(name)
        result.append(name)
    return result


def placeholder_outputs(count: int) -> tuple[str, ...]:
    """What outputs are called where a file does not say: `y`, or `y1` to `yn`."""
    return ("y",) if count == 1 else tuple(f"y{position + 1}" for position in range(count))


def has_placeholder_inputs(named: bool, inputs: tuple[str, ...]) -> bool:
    """Whether a reader would make up these very names, so that a writer can leave them out."""
    return not named and inputs == positional_names(len(inputs))


def check_ports(circuit: Circuit, naming: Naming) -> None:
    """Refuse ports that a format with one name per net cannot hold."""
    check_has_outputs(circuit, naming.format)
    naming.check(circuit.inputs + circuit.outputs)
    inputs = {name: node for node, name in enumerate(circuit.inputs)}
    for name, node in zip(circuit.outputs, circuit.structure.output_nodes, strict=True):
        if inputs.get(name, node) != node:
            raise CircuitError(
                f"{naming.format} cannot hold an input and a different output that are both "
                f"called {quoted(name)}. Rename one, or write .aig, .v or .json."
            )


def check_has_outputs(circuit: Circuit, format: str) -> None:
    """Refuse to write what would read as an empty file."""
    if not (circuit.outputs or circuit.structure.states):
        raise CircuitError(f"{format} needs at least one output; add one, or write .json")


def state_names(circuit: Circuit, naming: Naming) -> list[str]:
    """A net name for each latch: its own, unless that is illegal or a different output's."""
    structure = circuit.structure
    nodes = {state: node for node, state in enumerate(structure.states, len(circuit.inputs))}
    outputs = zip(circuit.outputs, structure.output_nodes, strict=True)
    others = [name for name, node in outputs if nodes.get(name) != node]
    changed = [state for state in structure.states if re.search(naming.forbidden, state)]
    kept = set(structure.states).difference(changed) if changed else ()
    fitted = distinct_names(naming.fitted(changed), [*circuit.inputs, *circuit.outputs, *kept])
    renamed = dict(zip(changed, fitted, strict=True))
    return distinct_names([renamed.get(s, s) for s in structure.states], [*circuit.inputs, *others])


def free_prefix(names: Sequence[str]) -> str:
    """A prefix for numbered nets, such that none of them is among the names."""
    taken = {match[1] for name in names if (match := re.match(r"(n_*)[0-9]", name))}
    prefix = "n"
    while prefix in taken:
        prefix += "_"
    return prefix
