"""What `optimize` is asked for, and how it ranks two answers."""

from __future__ import annotations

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

    def rank(self, gates: int, depth: int) -> tuple[int, int, int]:
        """Less is better: the levels past the depth aimed at come first."""
        return (0 if self.depth is None else max(depth - self.depth, 0)), gates, depth
