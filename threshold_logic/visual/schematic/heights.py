"""The height of each block: in the chosen order, clear of the others, with short level wires."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .grid import Grid

_EFFORT = 400_000  # visits to a block or a link
_MOST_ROUNDS = 120
_GRAVITY = 0.03  # keeps unconnected pieces from drifting apart
_SMALL_BEND = 14.0
_MOST_MOVED = 40  # blocks that may shift to level one wire

Pulls = Sequence[Sequence[tuple[int, float]]]  # per block, each neighbour and its offset when level


def block_heights(
    grid: Grid,
    order: Sequence[int],
    room: Sequence[tuple[float, float]],
    pins: Mapping[tuple[int, int], float],
) -> list[float]:
    """The y of each block's middle.

    Args:
        grid: The blocks.
        order: The blocks from top to bottom.
        room: What each block keeps clear above and below its middle.
        pins: For each link between two blocks, how far below the middle it arrives.
    """
    stack = _Stack(grid, order, room)
    pulls: list[list[tuple[int, float]]] = [[] for _ in order]
    for (left, right), offset in pins.items():
        pulls[left].append((right, offset))
        pulls[right].append((left, -offset))
    heights = stack.spread([0.0] * len(order))
    for _ in range(min(_MOST_ROUNDS, _EFFORT // (1 + len(order) + len(pins)))):
        heights = stack.spread(_pulled(heights, pulls))

    leveller = _Leveller(stack, pulls, heights)
    plain = {*grid.lanes.values(), *(b for b, pull in enumerate(pulls) if len(pull) == 1)}
    # Lanes and ports first: a bend there has no reason that a reader could see.
    for (left, right), offset in sorted(pins.items(), key=lambda pin: pin[0][1] not in plain):
        rise = abs(heights[right] + offset - heights[left])
        if right in plain:
            leveller.level(left, right, offset, worth=60)
        elif rise < _SMALL_BEND or (left in plain and not _is_hub(pulls[right])):
            leveller.level(left, right, offset, worth=_SMALL_BEND)
    return heights


def _is_hub(pull: Sequence[tuple[int, float]]) -> bool:
    return len(pull) > _MOST_MOVED


def _pulled(heights: Sequence[float], pulls: Pulls) -> list[float]:
    """Each block moved toward its neighbours, and a little toward the middle."""
    middle = sum(heights) / max(1, len(heights))
    return [
        (own + _GRAVITY * middle + sum(heights[other] + offset for other, offset in pull))
        / (1 + _GRAVITY + len(pull))
        for own, pull in zip(heights, pulls, strict=True)
    ]


class _Stack:
    """Which blocks lie directly above and below which, and how far apart they must stay."""

    def __init__(
        self, grid: Grid, order: Sequence[int], room: Sequence[tuple[float, float]]
    ) -> None:
        self._order = order
        self.above: list[list[tuple[int, float]]] = [[] for _ in order]
        self.below: list[list[tuple[int, float]]] = [[] for _ in order]
        lowest: dict[int, int] = {}
        for block in order:
            for upper in {lowest[column] for column in grid.spans[block] if column in lowest}:
                gap = room[upper][1] + room[block][0]
                self.above[block].append((upper, gap))
                self.below[upper].append((block, gap))
            lowest.update(dict.fromkeys(grid.spans[block], block))

    def spread(self, wanted: Sequence[float]) -> list[float]:
        """Heights near those wanted: pushing down clears all, so does up, and so their mean."""
        down, up = list(wanted), list(wanted)
        for block in self._order:
            for upper, gap in self.above[block]:
                down[block] = max(down[block], down[upper] + gap)
        for block in reversed(self._order):
            for lower, gap in self.below[block]:
                up[block] = min(up[block], up[lower] - gap)
        return [(a + b) / 2 for a, b in zip(down, up, strict=True)]


class _Leveller:
    """Takes bends out of wires, in place. The ends of a levelled wire then move as one."""

    def __init__(self, stack: _Stack, pulls: Pulls, heights: list[float]) -> None:
        self._stack, self._pulls, self._heights = stack, pulls, heights
        self._tied: list[list[int]] = [[] for _ in heights]

    def level(self, left: int, right: int, offset: float, worth: float) -> None:
        """Level a link by moving either end, unless that strains the rest by more than `worth`."""
        rise = self._heights[right] + offset - self._heights[left]
        pushes = (self._push(left, rise, right), self._push(right, -rise, left))
        shifts = min(filter(None, pushes), key=self._strain, default=None)
        if shifts and self._strain(shifts) < worth:
            for block, shift in shifts.items():
                self._heights[block] += shift
            self._tied[left].append(right)
            self._tied[right].append(left)

    def _push(self, first: int, distance: float, anchor: int) -> dict[int, float] | None:
        """What must shift for one block to move, or `None` if the anchor or too many would."""
        sign = 1 if distance > 0 else -1
        ahead = self._stack.below if distance > 0 else self._stack.above
        moves, pending = {first: abs(distance)}, [first]
        for _ in range(4 * _MOST_MOVED):
            block = pending.pop()
            if _is_hub(self._pulls[block]):
                break  # moving a hub bends far more than it levels
            needs = [(other, moves[block]) for other in self._tied[block]]
            for other, gap in ahead[block]:
                slack = abs(self._heights[other] - self._heights[block]) - gap
                needs.append((other, moves[block] - slack))
            for other, need in needs:
                if need > moves.get(other, 0) + 1e-6:
                    moves[other] = need
                    pending.append(other)
            if anchor in moves or len(moves) > _MOST_MOVED:
                break
            if not pending:
                return {block: sign * move for block, move in moves.items()}
        return None

    def _strain(self, shifts: Mapping[int, float]) -> float:
        """How much steeper the wires get. A steep wire counts for more than two gentle ones."""
        strain = 0.0
        for block, shift in shifts.items():
            for other, offset in self._pulls[block]:
                before = self._heights[other] + offset - self._heights[block]
                after = before + shifts.get(other, 0) - shift
                strain += (after**2 - before**2) / (200 if other in shifts else 100)
            strain += abs(shift) / 20
        return strain
