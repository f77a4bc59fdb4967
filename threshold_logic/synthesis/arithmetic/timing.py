"""Choosing a plan for each heap, so that the circuit is small and still shallow enough."""

from __future__ import annotations

from collections import defaultdict
from math import ceil, inf

from .heaps import Heap
from .network import Network, Step, outputs_of
from .summing import Plan

TICKS = 6  # per level: logic that the mapper will merge counts as part of one

_PRICES = [0, *(1.5**power / 4 for power in range(28))]  # of a level, in gates

Choice = dict[Heap, Plan]


class Timing:
    """The paths through heaps and the nodes between them.

    Args:
        network: The steps.
        ticks: For each node among them, its delay.
        plans: For each heap, its plans from the smallest to the fastest.
    """

    def __init__(
        self, network: Network, ticks: dict[int, int], plans: dict[Heap, list[Plan]]
    ) -> None:
        self._ticks, self._plans = ticks, plans
        self._order: list[Step] = []  # the heaps and what depends on them
        self._reads: dict[Step, list[int]] = {}
        self._early: defaultdict[int, int] = defaultdict(int)  # when the other nodes are ready
        varying: set[int] = set()
        for step in network.order:
            reads = [x >> 1 for x in network.reads(step)]
            if isinstance(step, int) and varying.isdisjoint(reads):
                start = max(map(self._early.__getitem__, reads), default=0)
                self._early[step] = start + ticks[step]
            else:
                self._order.append(step)
                self._reads[step] = reads
                varying.update(outputs_of(step))
        self._chosen_from = {node: heap for heap in plans for node in heap.chosen}

    def choose(self, max_depth: float) -> Choice:
        """The cheapest plans found that meet the depth, or come as near as any do."""
        smallest = self._priced(0)
        if max_depth == inf or self._arrivals(smallest) <= max_depth * TICKS:
            return smallest
        deadline = max(max_depth * TICKS, self._arrivals(self._priced(inf)))
        low, high = 0, len(_PRICES)
        while high - low > 1:  # one price for all shares the levels out evenly
            middle = (low + high) // 2
            meets = self._arrivals(self._priced(_PRICES[middle])) <= deadline
            low, high = (low, middle) if meets else (middle, high)
        choice = self._priced(_PRICES[high] if high < len(_PRICES) else inf)
        self._arrivals(choice, self._deadlines(choice, deadline))
        return choice

    def depth(self, choice: Choice) -> int:
        """The levels to expect with these plans."""
        return ceil(self._arrivals(choice) / TICKS)

    def _priced(self, price: float) -> Choice:
        return {
            heap: plans[-1] if price == inf else min(plans, key=lambda p: p.gates + price * p.delay)
            for heap, plans in self._plans.items()
        }

    def _arrivals(self, choice: Choice, deadlines: dict[int, float] | None = None) -> int:
        """When the last node is ready. With `deadlines`, spend each heap's slack on the way."""
        ready = self._early.copy()
        for step in self._order:
            start = max(map(ready.__getitem__, self._reads[step]), default=0)
            if isinstance(step, Heap):
                start = ceil(start / TICKS) * TICKS
                if deadlines is not None:
                    choice[step] = self._cheapest_in_time(step, choice[step], start, deadlines)
                for literal, delay in zip(step.outputs(), choice[step].delays, strict=True):
                    ready[literal >> 1] = start + delay * TICKS
                continue
            if (heap := self._chosen_from.get(step)) is not None:
                enabled = ceil(ready[heap.enable >> 1] / TICKS) + choice[heap].enable_delay
                start = max(start, enabled * TICKS)
            ready[step] = start + self._ticks[step]
        return max(ready.values(), default=0)

    def _deadlines(self, choice: Choice, deadline: float) -> dict[int, float]:
        """When each node must be ready."""
        due: defaultdict[int, float] = defaultdict(lambda: deadline)
        for step in reversed(self._order):
            if isinstance(step, Heap):
                delays = zip(step.outputs(), choice[step].delays, strict=True)
                start = min((due[x >> 1] // TICKS - delay for x, delay in delays), default=inf)
                start *= TICKS
            else:
                start = due[step] - self._ticks[step]
                if (heap := self._chosen_from.get(step)) is not None:
                    enabled = (start // TICKS - choice[heap].enable_delay) * TICKS
                    due[heap.enable >> 1] = min(due[heap.enable >> 1], enabled)
            for node in self._reads[step]:
                if start < due[node]:
                    due[node] = start
        return due

    def _cheapest_in_time(self, heap: Heap, now: Plan, start: int, due: dict[int, float]) -> Plan:
        for plan in self._plans[heap]:
            delays = zip(heap.outputs(), plan.delays, strict=True)
            in_time = all(start + delay * TICKS <= due[x >> 1] for x, delay in delays)
            if plan is now or (in_time and plan.enable_delay <= now.enable_delay):
                return plan
        return now
