"""Local search on a mapped netlist: gates are removed, and long paths are shortened."""

from __future__ import annotations

import random

from .editing import Editor
from .limits import Limits
from .netlist import Netlist
from .refitting import Reach, Refitter
from .resubstitution import collapse_gates, remove_gates
from .speeding import Means, speed_up

# Wide gates fit in no window, so the search keeps gates narrow for as long as it can.
NARROW = Reach()
WIDE = Reach(fan_in=1024)
# Successive shakes look at the circuit in different ways, since each way soon runs dry.
SHAKES = (
    Reach(siblings=3),
    Reach(leaves=15, siblings=4),
    Reach(leaves=13, siblings=6, columns=20, scarcity=3.0),
    Reach(leaves=16, cone=130, fan_in=15, siblings=4, columns=44),
)
_ESCALATION = (
    (NARROW, Means()),
    (WIDE, Means()),
    (WIDE, Means(lookahead=True)),
    (WIDE, Means(lookahead=True, cubes=4)),
    (WIDE._replace(leaves=14), Means(lookahead=True, cubes=16)),
)


class Polisher:
    """One netlist under local search, aiming at a depth of `depth` if there is one."""

    def __init__(self, netlist: Netlist, limits: Limits, depth: int | None, seed: int = 0) -> None:
        self.editor, self._depth = Editor(netlist), depth
        self.refitter = Refitter(self.editor, limits, NARROW, seed)
        self._chance = random.Random(seed)

    def shrink(self, reach: Reach, *, shake: bool = False) -> int:
        """Try once to remove each gate, and return how many went."""
        before = len(self.editor.live)
        self.refitter.set_reach(reach)
        horizon = self._depth if self._depth is not None else 2 * self.editor.depth()
        remove_gates(self.refitter, horizon, self._chance, shake=shake)
        return before - len(self.editor.live)

    def collapse(self) -> None:
        """Collapse gates into their readers, as wide as the limits allow."""
        collapse_gates(self.editor, self.refitter.limits)

    def hurry(self, steps: int = len(_ESCALATION)) -> bool:
        """Shorten the longest paths by ever dearer means, and say whether the depth is met."""
        if self._depth is None or self.editor.depth() <= self._depth:
            return True
        for reach, means in _ESCALATION[:steps]:
            self.refitter.set_reach(reach)
            if speed_up(self.refitter, self._depth, means) <= self._depth:
                return True
            if means.lookahead and self.editor.depth() > self._depth * 1.05 + 2:
                break  # too far for sums of products to bridge
        return False

    def is_near(self) -> bool:
        """Whether the depth aimed at seems within reach."""
        return self._depth is None or self.editor.depth() <= 2 * self._depth


def hurried(netlist: Netlist, limits: Limits, steps: int) -> Netlist:
    """A netlist made as shallow as the first steps of the escalation can make it."""
    polisher = Polisher(netlist, limits, 1)
    polisher.hurry(steps)
    return min(polisher.editor.netlist(), netlist, key=Netlist.depth)
