"""What `optimize` is asked for, and how it ranks two answers."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

from threshold_logic.blocks.options import Objective

from .limits import Limits

Effort: TypeAlias = Literal["low", "medium", "high"]


class Goal(NamedTuple):
    """The checked options of `optimize`."""

    objective: Objective
    limits: Limits
    effort: Effort

    @property
    def depth(self) -> int | None:
        """The depth to aim at."""
        return 0 if self.objective == "depth" else self.limits.max_depth

    @property
    def has_room(self) -> bool:
        """Whether gates may be wide and heavy enough to add up the terms of their fan-ins."""
        fan_in, weight = self.limits.max_fan_in, self.limits.max_weight
        return (fan_in is None or fan_in >= 24) and (weight is None or weight >= 8)

    def within(self, depth: int) -> Goal:
        """The fewest gates at this depth."""
        return Goal("gates", replace(self.limits, max_depth=depth), self.effort)

    def rank(self, gates: int, depth: int) -> tuple[int, int, int]:
        """Less is better: the levels past the depth aimed at come first."""
        return (0 if self.depth is None else max(depth - self.depth, 0)), gates, depth
