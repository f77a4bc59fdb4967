"""A quick way to add the two-input gates that make up most netlists."""

from __future__ import annotations

from threshold_logic.core import Gate
from threshold_logic.core.draft import Draft

from .netlist import Operation


class PairDraft(Draft):
    """A draft that remembers which gate an operation makes of two operands."""

    def __init__(self) -> None:
        super().__init__()
        self._pair_gates: dict[Operation, list[Gate | None]] = {}  # by the operands' inversions

    def pair(self, operation: Operation, a: int, b: int, name: str | None) -> int:
        """The same as `operation(self, [a, b], name)`, for a name that is free."""
        fanins, gates = (a >> 1, b >> 1), self._gates
        if a < 2 or b < 2 or a ^ b < 2:  # constants and repeats fold away
            return operation(self, [a, b], name)
        known = self._pair_gates.get(operation) or self._pair_gates.setdefault(
            operation, [None] * 4
        )
        inversions, literal = 2 * (a & 1) + (b & 1), 2 * len(gates)
        if (gate := known[inversions]) is None:
            result = operation(self, [a, b], name)
            if result == literal == 2 * len(gates) - 2 and self._fanins[-1] == fanins:
                known[inversions] = gates[-1]
            return result
        if name is not None:
            self.names.add(name)
        gates.append(gate)
        self._fanins.append(fanins)
        self._labels.append(name)
        return literal
