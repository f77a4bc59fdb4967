"""A small circuit for a whole table: outputs one after the other, each reading earlier gates."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from threshold_logic.blocks.digits import Style, Sums
from threshold_logic.blocks.intervals import changes_of, sum_function
from threshold_logic.core import Circuit, TruthTable, stats
from threshold_logic.core.draft import FALSE, Draft
from threshold_logic.core.figures import node_levels
from threshold_logic.core.table import input_mask
from threshold_logic.separation.tables import MAX_SEPARATED_INPUTS
from threshold_logic.simulation import simulate_ints
from threshold_logic.synthesis.limits import Limits
from threshold_logic.synthesis.proving import require
from threshold_logic.synthesis.weights import light_gate

from .rows import Rows, values_by_count, with_signals, without_input

_MOST_INPUTS = 12  # past this, only a single gate for each output is tried
_MOST_SIGNALS = 16  # inputs and earlier gates that one gate is fitted over
_MOST_OUTPUTS = 32


def smallest_circuit(table: TruthTable, limits: Limits) -> Circuit | None:
    """Search for a circuit of few gates that agrees with a table on the rows that it gives.

    A separable function is one gate. Without limits, a function of up to four inputs gets the
    least number of gates that there is. Outputs that depend on five or six inputs get a bounded
    search, symmetric ones a direct construction, and several outputs share gates.

    Returns:
        A checked circuit within the limits, with the table's ports, or `None` if none was found.
    """
    width, everywhere = len(table.inputs), (1 << len(table)) - 1
    if width > MAX_SEPARATED_INPUTS or len(table.outputs) > _MOST_OUTPUTS:
        return None
    wanted = {
        name: Rows(table.ones(name), everywhere ^ (table.ones(name) | table.dont_cares(name)))
        for name in table.outputs
    }
    found = [c for c in _candidates(table, wanted, limits) if c and _within(c, limits)]
    if not found:
        return None
    best = min(found, key=lambda c: (stats(c).logic_gates, stats(c).logic_depth, stats(c).wires))
    columns = simulate_ints(best, [input_mask(i, width) for i in range(width)], len(table))
    pairs = zip(columns, wanted.values(), strict=True)
    require(all(x & (ones | zeros) == ones for x, (ones, zeros) in pairs), "exact synthesis")
    return best


def _candidates(
    table: TruthTable, wanted: dict[str, Rows], limits: Limits
) -> Iterator[Circuit | None]:
    yield _Growing(table, limits).completed(wanted)
    if 4 < len(table.inputs) <= _MOST_INPUTS or (len(wanted) > 1 and 1 < len(table.inputs) <= 4):
        values = {name: values_by_count(rows, len(table.inputs)) for name, rows in wanted.items()}
        if symmetric := {name: changes_of(v) for name, v in values.items() if v is not None}:
            yield _Growing(table, limits).counted(symmetric).completed(wanted)
            if len(symmetric) == len(wanted):
                yield _Growing(table, limits).with_digits().completed(wanted)


def _within(circuit: Circuit, limits: Limits) -> bool:
    shallow = limits.max_depth is None or stats(circuit).logic_depth <= limits.max_depth
    return shallow and all(map(limits.allows, circuit.structure.gates))


class _Growing:
    """A circuit in the making, whose gates the outputs that are still missing may read."""

    def __init__(self, table: TruthTable, limits: Limits) -> None:
        self._table, self._limits, self._width = table, limits, len(table.inputs)
        self._draft = Draft(share=True)
        self._inputs = [self._draft.input(name) for name in table.inputs]
        self._columns = [input_mask(position, self._width) for position in range(self._width)]
        self._made: dict[str, int] = {}

    def counted(self, changes: dict[str, list[int]]) -> _Growing:
        """Make symmetric outputs, each from where it changes."""
        sums = Sums(self._draft, Style())
        self._made = {name: sum_function(sums, [self._inputs], c) for name, c in changes.items()}
        return self

    def with_digits(self) -> _Growing:
        """Offer the outputs the digits of the number of ones."""
        Sums(self._draft, Style()).digits([(x, 1) for x in self._inputs], self._width)
        return self

    def completed(self, wanted: dict[str, Rows]) -> Circuit | None:
        """Make the other outputs, first those that take just one more gate."""
        waiting = [name for name in wanted if name not in self._made]
        while waiting:
            signals = self._signals()
            fitted = ((name, self._one_gate(wanted[name], signals)) for name in waiting)
            name, literal = next((x for x in fitted if x[1] is not None), (waiting[0], None))
            if literal is None and (literal := self._searched(wanted[name])) is None:
                return None
            self._made[name] = literal
            waiting.remove(name)
        for name in wanted:
            self._draft.output(name, self._made[name])
        return self._draft.build(prune=True, named=self._table.named)

    def _signals(self) -> dict[int, int]:
        """The literals and the truth tables of the latest gates that another may still read."""
        circuit = self._draft.build()
        nodes = range(self._width, self._width + len(circuit.structure.gates))
        if not nodes or self._width > _MOST_INPUTS:
            return {}
        levels, most = node_levels(circuit, least_fan_in=2), self._limits.max_depth
        usable = [node for node in nodes if levels[node] and (most is None or levels[node] < most)]
        usable = usable[self._width - _MOST_SIGNALS :]
        probes = circuit.structure._replace(
            outputs=tuple(map(str, usable)), output_nodes=tuple(usable)
        )
        columns = simulate_ints(Circuit(probes), self._columns, len(self._table))
        return {2 * node + 2: column for node, column in zip(usable, columns, strict=True)}

    def _one_gate(self, rows: Rows, signals: dict[int, int]) -> int | None:
        """A signal that there is, a gate on the inputs, or one on the inputs and the signals."""
        everywhere = (1 << len(self._table)) - 1
        known = {FALSE: 0} | dict(zip(self._inputs, self._columns, strict=True)) | signals
        for literal, column in known.items():
            for flip in (0, 1):
                if (column ^ everywhere * flip) & (rows.ones | rows.zeros) == rows.ones:
                    return literal ^ flip
        if (fitted := self._fitted(self._inputs, rows)) is not None or not signals:
            return fitted
        wide = with_signals(rows, list(signals.values()), self._width)
        return self._fitted([*signals, *self._inputs], wide)

    def _fitted(self, literals: Sequence[int], rows: Rows) -> int | None:
        gate = light_gate(len(literals), *rows)
        if gate is None or not self._limits.allows(gate):
            return None
        return self._draft.gate(literals, gate.weights, gate.threshold)

    def _searched(self, rows: Rows) -> int | None:
        if self._width > _MOST_INPUTS:
            return None
        from .catalogue import MOST_COMPLETE_INPUTS, MOST_INPUTS
        from .search import smallest_tree

        inputs = list(self._inputs)
        # With open rows, an input that is not needed may still save a gate, so few are all kept.
        for position in reversed(range(self._width)):
            narrow = without_input(rows, position, len(inputs))
            if narrow is not None and len(inputs) > MOST_COMPLETE_INPUTS:
                rows = narrow
                del inputs[position]
        if len(inputs) > MOST_INPUTS:
            return None
        tree = smallest_tree(len(inputs), *rows, self._limits)
        return None if tree is None else tree.add_to(self._draft, inputs)
