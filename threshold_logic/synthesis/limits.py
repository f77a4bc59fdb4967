"""The limits that an optimised circuit must keep."""

from __future__ import annotations

from dataclasses import dataclass

from threshold_logic.core import Gate
from threshold_logic.core.figures import largest_weight
from threshold_logic.core.ports import checked_count


@dataclass(frozen=True)
class Limits:
    """Bounds on the figures of `stats`; `None` leaves one free.

    Attributes:
        max_fan_in: The most inputs of one gate.
        max_weight: The largest |weight| or |threshold| of a gate in integers.
        max_depth: The largest `logic_depth`.
    """

    max_fan_in: int | None = None
    max_weight: int | None = None
    max_depth: int | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                vars(self)[name] = checked_count(value, name)

    def workable(self) -> Limits:
        """The nearest limits that allow an AND. Only circuits without gates meet tighter ones."""
        fan_in = None if self.max_fan_in is None else max(self.max_fan_in, 2)
        weight = None if self.max_weight is None else max(self.max_weight, 1)
        return Limits(fan_in, weight, self.max_depth)

    def allows(self, gate: Gate) -> bool:
        """Whether one gate is narrow and light enough."""
        if self.max_fan_in is not None and sum(map(bool, gate.weights)) > self.max_fan_in:
            return False
        return self.max_weight is None or largest_weight(gate) <= self.max_weight
